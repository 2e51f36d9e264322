#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "support.h"

const int CASES = 2048, KINDS = 12;

template <class T> __device__ unsigned bits_of(T value) { return __hisnan(value) ? 0x7fff : *(unsigned short *)&value; }

// Each kind of operation on scrambled bit patterns, subnormals and infinities among them.
template <class T, class Pair> __global__ void operate(unsigned *hashes, Pair *totals) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, word = (i + 1) * 0x9e3779b1u;
    unsigned short patterns[3] = {(unsigned short)(word >> 16), (unsigned short)((word >> 16) + (word % 0x1200)), (unsigned short)(word >> 7)};
    T a = *(T *)&patterns[0], b = *(T *)&patterns[1], c = *(T *)&patterns[2];
    Pair fused = __hfma2(Pair(a, b), Pair(b, c), Pair(c, a)), moved = __shfl_xor_sync(0xffffffff, Pair(a, b), 5);
    unsigned results[KINDS] = {
        bits_of(a + b), bits_of(a - c), bits_of(a * b), bits_of(__hfma(a, b, c)), bits_of(fused.x) + 3 * bits_of(fused.y),
        bits_of(__hmax(a, b)) + 3 * bits_of(__hmin(a, c)), bits_of(T((int)word >> (i % 24))), bits_of(T((double)(float)a * (1 + 1e-9 * i) * 1.00048828125)),
        (unsigned)((a < b) + 2 * (a != c) + 4 * __hgeu(a, b) + 8 * __hne(b, c)), __hisnan(a) ? 0u : (unsigned)(int)a, bits_of(moved.y),
        __hisnan(a) ? 0u : __nv_fp8_e4m3(a).__x + 256u * __nv_cvt_float_to_fp8((float)a, __NV_NOSAT, __NV_E5M2)};
    for (int kind = 0; kind < KINDS; kind++) atomicAdd(hashes + kind, results[kind] * word);
    if (i < 100) atomicAdd(totals, Pair(T(1), T(-2))), atomicAdd(&totals[1].y, T(0.5f));
}

template <class T, class Pair> void check(const char *name) {
    unsigned *hashes;
    Pair *totals;
    cudaMallocManaged(&hashes, KINDS * sizeof *hashes);
    cudaMallocManaged(&totals, 2 * sizeof *totals);
    cudaMemset(hashes, 0, KINDS * sizeof *hashes);
    cudaMemset(totals, 0, 2 * sizeof *totals);
    operate<T, Pair><<<CASES / 128, 128>>>(hashes, totals);
    cudaDeviceSynchronize();
    printf("%s", name);
    for (int kind = 0; kind < KINDS; kind++) printf(" %08x", hashes[kind]);
    totals[1].y /= T(3);
    printf("\n%g %g %g %g\n", __low2float(totals[0]), __high2float(totals[0]), (float)totals[1].x, (float)totals[1].y);
}

void use_small_floats() {
    check<__half, __half2>("half");
    check<__nv_bfloat16, __nv_bfloat162>("bfloat16");
    for (float x : {0.1f, -0.1f, 70000.0f, 1e-9f})
        printf("%04x %04x %04x %g\n", __half_as_ushort(__float2half_rz(x)), __half_as_ushort(__float2half_ru(x)),
               __bfloat16_as_ushort(__float2bfloat16_rd(x)), (float)__nv_fp8_e4m3(x));
}
