// Function-like macros that can become functions, beside those whose meaning is not a function's.
#include <stdio.h>

// The lesser of two.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) (a > b ? a : b)
#define SQR(x) ((x) * (x))
#define BARE_SQUARE(x) x * x
#define IDX(i, j) ((i) * columns + (j))
#define AT(i, j) grid[(i) * columns + (j)]
#define ROTATE(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
#define MIX(x) (ROTATE(x, 7) ^ ROTATE(x, 18) ^ ((x) >> 3))
#define EITHER(test, a, b) ((test) ? (a) : (b))
#define SWAP(a, b) do { int held = a; a = b; b = held; } while (0)
#define ROUND(a, b, k) { a += b; b = ROTATE(b, k) ^ a; }
#define ADD_TWICE(sum, step) sum += step; sum += step
#define STORE_THEN_ADD(p, value) { p[0] = 100; p[1] += value; }
#define LEAVE_IF(test) if (test) break
#define SHOW(value) printf(#value " = %d\n", value)
#define DECLARE(name, value) int name = value
#define JOIN(a, b) a##b
#define FIRST(x, ...) ((x) + 1)

static int calls;
static int next() { return ++calls; }

__global__ void fill(int *grid, int rows, int columns, unsigned *hashes) {
    int i = threadIdx.y, j = threadIdx.x;
    if (i >= rows) return;
    AT(i, j) = MIN(SQR(i + 1), MAX(j, 2)) + IDX(i, j);
    unsigned a = i, b = j + 77;
    ROUND(a, b, 13);
    ROUND(b, a, 5);
    hashes[IDX(i, j)] = MIX(a) + b;
}

int main() {
    int *grid, columns = 4;
    unsigned *hashes;
    cudaMallocManaged(&grid, 12 * sizeof(int));
    cudaMallocManaged(&hashes, 12 * sizeof(unsigned));
    fill<<<1, dim3(4, 4)>>>(grid, 3, columns, hashes);
    cudaDeviceSynchronize();
    for (int i = 0; i < 3; i++) printf("%d %d %u\n", AT(i, 0), AT(i, 3), hashes[IDX(i, 2)]);

    int x = 3, y = 8;
    float f = 2.5f;
    printf("%d %.2f %.2f %u\n", MIN(x, y), MIN(f, 1), MIN(x, f), MIN(-x, 5u));
    printf("%d\n", MIN(MIN(x, y), MIN(y, 2)));
    printf("%d %d\n", BARE_SQUARE(x), BARE_SQUARE(x + 1));
    printf("%d\n", 100 / BARE_SQUARE(y));
    printf("%d\n", MAX(x & 1, y));

    // An argument with an effect runs as often as the macro names it.
    int least = MIN(next(), 10);
    printf("%d after %d calls\n", least, calls);
    least = MIN(x++, 10);
    printf("%d %d\n", least, x);

    // An argument that would fail is not evaluated.
    int *nothing = NULL, zero = calls - 2;
    printf("%d %d\n", EITHER(nothing != NULL, *nothing, -1), EITHER(zero != 0, 10 / zero, -2));

    SWAP(x, y);
    SWAP(x, x);
    int pair[2] = {1, 2};
    SWAP(pair[0], pair[1]);
    printf("%d %d %d %d\n", x, y, pair[0], pair[1]);

    // An argument that the body changes is read again.
    int total = 1;
    ADD_TWICE(total, 5);
    ADD_TWICE(total, total);
    if (total < 0) ADD_TWICE(total, 1);
    STORE_THEN_ADD(grid, grid[0]);
    printf("%d %d\n", total, grid[1]);

    for (total = 0;; total++) {
        LEAVE_IF(total == 3);
    }
    DECLARE(declared, total + 1);
    SHOW(declared);
    SHOW(JOIN(to, tal));
    switch (total) {
    case MIN(3, 4): printf("%d\n", FIRST(x, y, total));
    }
}
