#include "signal.cuh"

__global__ void generate(float* signal, int seed) {
    int i = threadIdx.x;
    signal[i] = (i * seed) % 17;
}

// The mean of each sample and its two neighbours, with the middle one counted twice.
__global__ void smooth(const float* signal, float* smoothed) {
    int i = threadIdx.x;
    float left = signal[(i + SAMPLES - 1) % SAMPLES];
    float right = signal[(i + 1) % SAMPLES];
    smoothed[i] = (left + 2.0f * signal[i] + right) / 4.0f;
}

__global__ void amplify(float* signal, float gain) {
    int i = threadIdx.x;
    signal[i] = gain * signal[i] + 0.5f;
}

__global__ void quantize(const float* signal, int* levels) {
    int i = threadIdx.x;
    levels[i] = (int)signal[i];
}

__global__ void total(const int* levels, int* sum) {
    atomicAdd(sum, levels[threadIdx.x]);
}
