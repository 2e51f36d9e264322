#pragma once

const int SAMPLES = 64;

__global__ void generate(float* signal, int seed);
__global__ void smooth(const float* signal, float* smoothed);
__global__ void amplify(float* signal, float gain);
__global__ void quantize(const float* signal, int* levels);
__global__ void total(const int* levels, int* sum);
