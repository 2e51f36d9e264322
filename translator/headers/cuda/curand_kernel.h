/* cuRAND's generators for kernels: XORWOW and Philox. */
#pragma once

#include <curand.h>
#include <math.h>

struct RUST("cuport_rand::Xorwow") curandStateXORWOW {
private:
    unsigned long long words[6];
};
struct RUST("cuport_rand::Philox") __align__(16) curandStatePhilox4_32_10 {
private:
    unsigned long long words[8];
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

#define __DRAW(Result, name, State) RUST("cuport_rand::" #name "($0)") __host__ __device__ Result name(State *);
#define __DRAWS(State)                                                                                               \
    RUST("cuport_rand::curand_init($0, $1, $2, $3)")                                                                 \
    __host__ __device__ void curand_init(unsigned long long, unsigned long long, unsigned long long, State *);       \
    RUST("cuport_rand::curand_skip($1, $0)") __host__ __device__ void skipahead(unsigned long long, State *);        \
    RUST("cuport_rand::curand_skip_subsequences($1, $0)") __host__ __device__ void skipahead_sequence(unsigned long long, State *); \
    RUST("cuport_rand::curand_log_normal($0, $1, $2)") __host__ __device__ float curand_log_normal(State *, float, float); \
    RUST("cuport_rand::curand_log_normal_double($0, $1, $2)") __host__ __device__ double curand_log_normal_double(State *, double, double); \
    __DRAW(unsigned, curand, State) __DRAW(float, curand_uniform, State) __DRAW(double, curand_uniform_double, State) \
    __DRAW(float, curand_normal, State) __DRAW(double, curand_normal_double, State)                                  \
    __DRAW(float2, curand_normal2, State) __DRAW(double2, curand_normal2_double, State)
__DRAWS(curandStateXORWOW)
__DRAWS(curandStatePhilox4_32_10)
__DRAW(uint4, curand4, curandStatePhilox4_32_10)
__DRAW(float4, curand_uniform4, curandStatePhilox4_32_10)
__DRAW(double2, curand_uniform2_double, curandStatePhilox4_32_10)
__DRAW(float4, curand_normal4, curandStatePhilox4_32_10)
