#include <cstddef>
#include <cstdio>
#include <cuda/atomic>

extern "C" void report(void);

struct Totals { unsigned product, sums[2]; };
template <class T> constexpr size_t second_sum = offsetof(T, sums[1]);
static_assert(offsetof(Totals, sums) == 4);

__global__ void tally(Totals *totals) {
    cuda::atomic_ref<unsigned, cuda::thread_scope_device> sum(*(unsigned *)((char *)totals + second_sum<Totals>));
    cuda::atomic_ref<unsigned> product(totals->product);
    sum.fetch_add(threadIdx.x, cuda::memory_order_relaxed);
    for (unsigned seen = product; !product.compare_exchange_weak(seen, seen * 2);) {}
}

int main() {
    report();
    Totals *totals;
    cudaMallocManaged(&totals, sizeof *totals);
    *totals = {1, {0, 0}};
    tally<<<1, 8>>>(totals);
    cudaDeviceSynchronize();
    printf("%u %u\n", totals->product, totals->sums[1]);
}
