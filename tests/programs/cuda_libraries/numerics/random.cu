#include <curand.h>
#include <curand_kernel.h>

#include "support.h"

template <class State> __global__ void draw(unsigned *words, double *reals) {
    State state;
    unsigned i = threadIdx.x;
    curand_init(0x123456789abULL, i * 0x1f2e3d4c5bULL, i * i * 1000003ULL, &state);
    words[2 * i] = curand(&state);
    skipahead(i * 0x100000001ULL, &state);
    skipahead_sequence(3, &state);
    reals[6 * i] = curand_uniform(&state);
    reals[6 * i + 1] = curand_normal(&state);
    reals[6 * i + 2] = curand_uniform_double(&state);
    reals[6 * i + 3] = curand_normal(&state);
    reals[6 * i + 4] = curand_normal_double(&state);
    reals[6 * i + 5] = curand_log_normal(&state, 0.5f, 0.25f);
    words[2 * i + 1] = curand(&state);
}

__global__ void draw_fours(float4 *out) {
    curandStatePhilox4_32_10_t state;
    curand_init(5, 0, threadIdx.x, &state);
    out[threadIdx.x] = curand_uniform4(&state);
}

static void fill_from_the_host(curandRngType_t kind, unsigned *words, double *reals) {
    curandGenerator_t generator;
    OK(curandCreateGenerator(&generator, kind));
    OK(curandSetPseudoRandomGeneratorSeed(generator, 42));
    OK(curandSetGeneratorOffset(generator, 300002));
    OK(curandGenerate(generator, words, 270000));
    show("words", words, 270000);
    OK(curandGenerateNormal(generator, (float *)words, 10, 1.0f, 2.0f));
    show("normal", (float *)words, 10, 100);
    OK(curandGenerateUniformDouble(generator, reals, 270002));
    show("uniform double", reals, 270002, 1e9);
    OK(curandGenerateUniform(generator, (float *)words, 9001));
    show("uniform", (float *)words, 9001, 1 << 24);
    OK(curandSetPseudoRandomGeneratorSeed(generator, 43));
    OK(curandGenerateLogNormalDouble(generator, reals, 10, 0, 1));
    show("log-normal", reals, 10, 1e6);
    printf("an odd count of normals: %d\n", curandGenerateNormal(generator, (float *)words, 3, 0, 1));
    OK(curandDestroyGenerator(generator));
}

void use_curand() {
    unsigned *words;
    double *reals;
    cudaMalloc(&words, 300000 * sizeof *words);
    cudaMalloc(&reals, 300000 * sizeof *reals);
    printf("states of %zu and %zu bytes\n", sizeof(curandState), sizeof(curandStatePhilox4_32_10_t));
    draw<curandState><<<1, 8>>>(words, reals);
    show("xorwow", words, 16);
    show("xorwow", reals, 48, 100);
    draw<curandStatePhilox4_32_10_t><<<1, 8>>>(words, reals);
    show("philox", words, 16);
    show("philox", reals, 48, 100);
    draw_fours<<<1, 5>>>((float4 *)words);
    show("fours", (float *)words, 20, 1 << 24);
    fill_from_the_host(CURAND_RNG_PSEUDO_DEFAULT, words, reals);
    fill_from_the_host(CURAND_RNG_PSEUDO_PHILOX4_32_10, words, reals);
}
