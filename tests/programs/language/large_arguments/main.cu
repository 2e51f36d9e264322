// Arguments may take more than the 4 KiB of older CUDA versions. A kernel can be asked about, and can read the time.
#include <cstdio>

struct Table { int values[2000]; };

__global__ void pick(const Table table, int index) {
    unsigned long long before, after;
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(before));
    int value = table.values[index];
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(after));
    printf("%d\n", before <= after ? value : -1);
}

int main() {
    cudaFuncAttributes attributes;
    if (cudaFuncGetAttributes(&attributes, pick) != cudaSuccess || attributes.maxThreadsPerBlock < 32) return 1;
    Table table;
    for (int n = 0; n < 2000; n++) table.values[n] = 3 * n;
    pick<<<1, 1>>>(table, 1999);
    return cudaDeviceSynchronize();
}
