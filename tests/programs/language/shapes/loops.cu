#include <limits.h>
#include <stdio.h>
#include <vector>

static int limit = 3;
static int shrinking = 6;
static void shrink() { shrinking--; }

__global__ void fold(int n, int *out) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x + 2) {
        if (i == 3) continue;
        sum += i;
    }
    for (unsigned s = 16; s > 0; s >>= 1) sum = sum * 3 + s;
    for (int d = 1; d < n; d *= 2) sum = sum * 3 + d;
    for (int i = n - 1; i >= 0; i--) sum ^= i << i;
    *out = sum;
}

void loops() {
    int i, n = 10;
    for (i = 0; i < n; i += 4) printf("%d ", i);
    for (i = n; i > 0; i -= 3) printf("%d ", i);
    for (unsigned u = 3; u >= 1; --u) printf("%u ", u);
    for (int size = 64; size <= 1024; size <<= 2) printf("%d ", size);
    for (int k = 0; limit > k; k = k + 1) printf("%d ", k);
    int left = 3;
    while (left--) printf("%d ", left);
    printf("%d\n", left);

    std::vector<int> items(3, 5);
    for (int k = 0; k < items.size(); k++) items[k] += k;
    for (int k = 0; k < items.size(); k++)
        if (items[k] < 0) break;
    int position = 0;
    while (position < 3) {
        printf("%d ", items[position]);
        position++;
    }

    // Each of these changes its bound, wraps, or leaves its counter to be read.
    for (size_t k = 0; k < items.size(); k++)
        if (k == 1) items.push_back(9);
    for (int k = 0; k < shrinking; k++) shrink();
    int rounds = 0;
    for (unsigned u = UINT_MAX - 4; u < UINT_MAX && rounds < 5; u += 3) rounds++;
    for (unsigned u = UINT_MAX - 4; u < UINT_MAX; u += 3)
        if (++rounds > 9) break;
    for (unsigned u = 1, none = 0; u >= none; u--)
        if (++rounds > 14) break;
    for (int k = 0; k < items.size() - 5; k++)
        if (++rounds > 20) break;
    for (i = 0; i < n; i++)
        if (i * i > n) break;
    printf("%zu %d %d %d\n", items.size(), shrinking, rounds, i);

    int *out, sum;
    cudaMalloc(&out, sizeof(int));
    fold<<<1, 1>>>(n, out);
    cudaMemcpy(&sum, out, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(out);
    printf("%d\n", sum);
}
