/* `abs` and its overloads, which both <cstdlib> and <cmath> declare. */
#pragma once

#include <cuport_mapping.h>

#ifdef __cplusplus
extern "C" {
#endif
RUST("$0.wrapping_abs()") __host__ __device__ int abs(int);
RUST("$0.wrapping_abs()") __host__ __device__ long labs(long);
RUST("$0.wrapping_abs()") __host__ __device__ long long llabs(long long);
#ifdef __cplusplus
}

namespace std {
using ::abs;
using ::labs;
using ::llabs;
RUST("$0.wrapping_abs()") __host__ __device__ long abs(long);
RUST("$0.wrapping_abs()") __host__ __device__ long long abs(long long);
RUST("$0.abs()") __host__ __device__ float abs(float);
RUST("$0.abs()") __host__ __device__ double abs(double);
RUST("$0.abs()") long double abs(long double);
}
#endif
