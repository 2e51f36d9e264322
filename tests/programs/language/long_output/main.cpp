// Loops that may print many lines. Those that are buffered keep their order with all other output.
#include <cstdio>
#include <cstdlib>
#include <iostream>

static int square(int n) { return n * n; }
static int announced(int n) {
    printf("(%d) ", n);
    return n;
}

int table(int count, const char *label) {
    for (int i = 0; i < count; i++) {
        printf("%s %d", label, square(i));
        if (i % 2) continue;
        if (i == 4) return i;
        printf(" is even\n");
    }
    return -1;
}

void stream(int count) {
    for (int i = 0; i < count; i++) std::cout << i << '\n';
}

void flushed(int count) {
    for (int i = 0; i < count; i++) std::cout << i << std::endl;
}

void through_a_call(int count) {
    for (int i = 0; i < count; i++) {
        printf("before ");
        int n = announced(i);
        printf("after %d\n", n);
    }
}

void to_the_end(int count) {
    for (int i = 0; i < count; i++) {
        printf("last %d\n", i);
        if (i == 1) exit(0);
    }
}

int main(int argc, char **) {
    char label[] = "?ow";
    label[0] = 'q' + argc;
    printf("\nleft at %d\n", table(argc * 2000, label));
    for (int i = 0; i < 2; i++) printf("short %d\n", i);
    stream(argc + 1), flushed(argc + 1), through_a_call(argc + 1), to_the_end(argc + 5);
}
