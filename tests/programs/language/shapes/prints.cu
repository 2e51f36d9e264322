#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int bump(int *counter) { return ++*counter; }

__global__ void report(int n, float x) {
    printf("kernel: %3d %.2f %g%%\n", n, x, x * 1e7);
}

void prints() {
    int n = -42, count = 0;
    unsigned big = UINT_MAX;
    short small = -2;
    long long wide = LLONG_MIN;
    printf("%d|%5d|%-5d|%05d|%+d|%-+6d|%u|%d\n", n, n, n, n, 7 - n, -n, n, big);
    printf("%x|%08X|%o|%x|%hx|%hhd|%lld|%zu\n", n, big, 8, small, small, 300 + count, wide, sizeof n);
    printf("{%s} %5s|%-5s|%.2s %c 100%%\n", "in", "ab", "cd", "efgh", '!');

    double values[] = {0.5, 2.5, -0.0, 1234567.891, 1e-5, INFINITY, NAN, -NAN};
    for (double value : values)
        printf("%f|%.0f|%9.2f|%-9.1f|%09.2f|%+.1f|%e|%g|%.3g\n", value, value, value, value, value, value, value, value, value);
    printf("%.3f %f\n", n * 0.125, M_PI);

    // Rust spells these differently, or cannot write the bytes.
    char letter = 'a' - n;
    printf("%#x % d %.3d %*d %c\n", count, -n, n, 4, n, letter - 42);
    printf("%d %d\n", count, bump(&count));
    count = printf("counted\n");

    puts("line");
    putchar('x');
    fputs("y", stdout);
    fprintf(stdout, "%d\n", count);
    fprintf(stderr, "status %d\n", EXIT_FAILURE);
    report<<<1, 1>>>(n, 1.5f);
    cudaDeviceSynchronize();
}
