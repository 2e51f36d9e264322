// Inline PTX, CUDA's small headers, and a kernel chosen by a generic lambda.
#include <cstdio>
#include <cuda_fp16.h>
#include <math_constants.h>
#include <math_functions.h>
#include <type_traits>

void on_the_host();

template <int Shift> __global__ void instructions(unsigned *words, float *reals) {
    unsigned word, thread;
    asm volatile("mov.u32 %0, %%ntid.x;" : "=r"(thread));
    asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(word) : "l"(words));
    asm("prmt.b32 %0, %1, %2, 0x7b40;" : "=r"(words[1]) : "r"(word), "r"(0x11223344));
    asm("mad.lo.u32 %0, %1, 2, %2;" : "=r"(words[2]) : "r"(word), "r"(thread));
    asm("shl.b32 %0, %1, %2;" : "=r"(word) : "r"(word), "n"(Shift));
    asm volatile("st.global.u32 [%0], %1;" ::"l"(words + 3), "r"(word));
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(reals[0]) : "f"(-140.0f));
    reals[1] = fminf(CUDART_INF_F, CUDART_PI_F);
}

template <class F> void with_shift(bool is_wide, F &&launch) {
    if (is_wide) launch(std::integral_constant<int, 32>());
    else launch(std::integral_constant<int, 4>());
}

int main() {
    on_the_host();
    unsigned *words;
    float *reals;
    cudaMallocManaged(&words, 4 * sizeof *words);
    cudaMallocManaged(&reals, 2 * sizeof *reals);
    words[0] = 0x80a0b0c0;
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        with_shift(is_wide, [&](auto shift) { instructions<decltype(shift)::value><<<1, 1>>>(words, reals); });
        cudaDeviceSynchronize();
        printf("%x %x %x %g %g\n", words[1], words[2], words[3], reals[0], reals[1]);
    }
    printf("%04x\n", __float2half(1.5f));
}
