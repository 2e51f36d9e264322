/* cuRAND's host calls, for the generators that the CPU has too. */
#pragma once

#define CURAND_H_

#include <cuda_runtime.h>

typedef enum curandStatus {
    CURAND_STATUS_SUCCESS = 0, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED,
    CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE,
    CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED, CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH,
    CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW = 101, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161
} curandRngType_t;

struct RUST("cuport_rand::CurandGenerator") curandGenerator_st;
typedef struct curandGenerator_st *curandGenerator_t;

RUST("cuport_rand::curand_create_generator($out0, $1)") curandStatus_t curandCreateGenerator(curandGenerator_t *, curandRngType_t);
RUST("cuport_rand::curand_create_generator_host($out0, $1)") curandStatus_t curandCreateGeneratorHost(curandGenerator_t *, curandRngType_t);
RUST("cuport_rand::curand_destroy_generator($0)") curandStatus_t curandDestroyGenerator(curandGenerator_t);
RUST("cuport_rand::curand_set_stream($0, $1)") curandStatus_t curandSetStream(curandGenerator_t, cudaStream_t);
RUST("cuport_rand::curand_set_seed($0, $1)") curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t, unsigned long long);
RUST("cuport_rand::curand_set_offset($0, $1)") curandStatus_t curandSetGeneratorOffset(curandGenerator_t, unsigned long long);

RUST("cuport_rand::curand_generate($0, $1, $2)") curandStatus_t curandGenerate(curandGenerator_t, unsigned *, size_t);
RUST("cuport_rand::curand_generate_uniform($0, $1, $2)") curandStatus_t curandGenerateUniform(curandGenerator_t, float *, size_t);
RUST("cuport_rand::curand_generate_uniform_double($0, $1, $2)") curandStatus_t curandGenerateUniformDouble(curandGenerator_t, double *, size_t);
RUST("cuport_rand::curand_generate_normal($0, $1, $2, $3, $4)")
curandStatus_t curandGenerateNormal(curandGenerator_t, float *, size_t, float, float);
RUST("cuport_rand::curand_generate_normal_double($0, $1, $2, $3, $4)")
curandStatus_t curandGenerateNormalDouble(curandGenerator_t, double *, size_t, double, double);
RUST("cuport_rand::curand_generate_log_normal($0, $1, $2, $3, $4)")
curandStatus_t curandGenerateLogNormal(curandGenerator_t, float *, size_t, float, float);
RUST("cuport_rand::curand_generate_log_normal_double($0, $1, $2, $3, $4)")
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t, double *, size_t, double, double);
