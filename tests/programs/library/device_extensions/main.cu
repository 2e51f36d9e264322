// Inline PTX beyond single instructions, and libcu++'s and the tensor cores' ways to work together.
#include <cooperative_groups/memcpy_async.h>
#include <cstdint>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;

__device__ inline uint32_t in_shared(const void *pointer) { return static_cast<uint32_t>(__cvta_generic_to_shared(pointer)); }

__global__ void assembly(const float4 *reals, unsigned *total) {
    __shared__ float4 staged[2];
    if (threadIdx.x == 0) {
        const uint32_t first = in_shared(staged);
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(first), "l"(reals));
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(first + 16), "l"(reals), "n"(16), "r"(8));
        asm volatile("cp.async.commit_group; cp.async.wait_group 0;");
    }
    asm volatile("bar.sync 0;");
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(total), "r"(threadIdx.x));

    float scan = 1;
    for (int step = 1; step < 8; step *= 2)
        asm("{ .reg .f32 other; .reg .pred is_there; // Segments of 8 lanes.\n"
            "shfl.sync.up.b32 other|is_there, %0, %1, 0x1800, 0xffffffff;\n"
            "@is_there add.f32 %0, %0, other; }"
            : "+f"(scan) : "r"(step));
    if (threadIdx.x != 13) return;

    uint32_t sum[3] = {~0u, ~0u, 5}, ones[3] = {1, 0, 0}, low, high, borrow, chosen;
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(sum[0]) : "r"(ones[0]));
    for (int i = 1; i < 3; i++) asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(sum[i]) : "r"(ones[i]));
    asm("mad.lo.cc.u32 %0, %2, %2, %2; madc.hi.u32 %1, %2, %2, 0;" : "=r"(low), "=r"(high) : "r"(~0u));
    asm("{ .reg .u32 t; sub.cc.u32 t, 1, %1; subc.u32 %0, 0, 0; }" : "=r"(borrow) : "r"(2));
    printf("%u %u %u, %x %x, %x\n", sum[0], sum[1], sum[2], high, low, borrow);

    double joined;
    float4 loaded;
    asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "d"(1.5));
    asm("mov.b64 %0, {%1, %2};" : "=d"(joined) : "r"(low), "r"(high + 0x100000));
    asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4+16];" : "=f"(loaded.x), "=f"(loaded.y), "=f"(loaded.z), "=f"(loaded.w) : "l"(reals));
    asm("{ .reg .pred p; setp.gt.f32 p, %1, 0f40A00000; selp.b32 %0, 010, -1, p; }" : "=r"(chosen) : "f"(loaded.y));
    printf("%x %g, %g %u, %g, %g %g %g\n", high, joined, loaded.w, chosen, scan, staged[0].w, staged[1].y, staged[1].z);
}

__global__ void copies(const int *in, int *out, cuda::atomic<int> *calls, float *halves) {
    __shared__ int tiles[2][64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    cg::thread_block block = cg::this_thread_block();
    int mine = threadIdx.x, other = 63 - mine, sum = 0;
    if (mine == 0) init(&barrier, block.size());

    cg::memcpy_async(block, tiles[0], in, sizeof tiles[0]);
    cg::wait(block);
    cuda::memcpy_async(block, tiles[1], in + 64, sizeof tiles[1], barrier);
    barrier.arrive_and_wait();
    sum += tiles[0][other] + tiles[1][other];
    barrier.wait(barrier.arrive());

    auto pipeline = cuda::make_pipeline(block, &state);
    for (int fetched = 0, used = 0; used < 4; used++) {
        for (; fetched < 4 && fetched < used + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + 64 * fetched, cuda::aligned_size_t<4>(256), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += tiles[used % 2][other];
        pipeline.consumer_release();
    }
    block.sync();
    __pipeline_memcpy_async(&tiles[0][mine], in + 200, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[mine] = sum + tiles[0][mine];
    ++*calls;
    cuda::atomic_ref<float, cuda::thread_scope_device>(*halves).fetch_add(0.5f, cuda::memory_order_relaxed);
}

// A is 32 by 16 in rows, and B is 16 by 8 in columns.
__global__ void product(const half *a, const half *b, float *c) {
    wmma::fragment<wmma::matrix_a, 32, 8, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 32, 8, 16, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 32, 8, 16, float> sums;
    wmma::fill_fragment(sums, 1.0f);
    wmma::load_matrix_sync(left, a, 16);
    wmma::load_matrix_sync(right, b, 16);
    wmma::mma_sync(sums, left, right, sums);
    for (int i = 0; i < sums.num_elements; i++) sums.x[i] *= 2;
    wmma::store_matrix_sync(c, sums, 32, wmma::mem_col_major);
}

template <class T> T *managed(int count) {
    T *memory;
    cudaMallocManaged(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    cudaDeviceSynchronize();
    return memory;
}

int main() {
    float4 *reals = managed<float4>(2);
    unsigned *total = managed<unsigned>(1);
    reals[0] = {1, 2, 3, 4}, reals[1] = {5, 6, 7, 8};
    assembly<<<1, 32>>>(reals, total);
    cudaDeviceSynchronize();

    int *in = managed<int>(256), *out = managed<int>(64);
    auto *calls = managed<cuda::atomic<int>>(1);
    float *halves = managed<float>(1), *c = managed<float>(256);
    for (int i = 0; i < 256; i++) in[i] = i;
    calls->store(1000);
    cudaLaunchConfig_t config = {};
    config.gridDim = 1, config.blockDim = 64;
    cudaLaunchKernelEx(&config, copies, in, out, calls, halves);
    cudaDeviceSynchronize();
    printf("%u, %d %d, %d %g\n", *total, out[0], out[63], calls->fetch_add(1), *halves);

    half *a = managed<half>(512), *b = managed<half>(128);
    for (int i = 0; i < 512; i++) a[i] = i % 7, b[i / 4] = i / 4 % 5;
    product<<<1, 32>>>(a, b, c);
    cudaDeviceSynchronize();
    int right = 0;
    for (int row = 0; row < 32; row++)
        for (int column = 0; column < 8; column++) {
            float sum = 1;
            for (int k = 0; k < 16; k++) sum += float(a[row * 16 + k]) * float(b[column * 16 + k]);
            right += c[column * 32 + row] == 2 * sum;
        }
    printf("%d of 256\n", right);
}
