/* Atomic read-modify-write operations, for the device, the block and the system. */
#pragma once

#include <host_defines.h>

#ifdef __CUDACC__

template <class T> struct __cuport_same { typedef T type; };

#define __ATOMIC(name, rust, T) RUST("@atomic " rust "($0, $1)") __device__ T name(T *, T);
#define __ATOMIC_SCOPE(name, rust) \
    template <class T> RUST("@atomic " rust "($0, $1)") __device__ T name(T *, typename __cuport_same<T>::type);
#define __ATOMICS(name, rust)                   \
    __ATOMIC(name, rust, unsigned int)          \
    __ATOMIC_SCOPE(name##_block, rust "_block") \
    __ATOMIC_SCOPE(name##_system, rust "_system")
#define __INTEGER_ATOMICS(name, rust) \
    __ATOMICS(name, rust) __ATOMIC(name, rust, int) __ATOMIC(name, rust, unsigned long long)
#define __SIGNED_ATOMICS(name, rust) __INTEGER_ATOMICS(name, rust) __ATOMIC(name, rust, long long)

__INTEGER_ATOMICS(atomicAdd, "atomic_add")
__ATOMIC(atomicAdd, "atomic_add", float)
/* A template, so that a program's own version for old GPUs is no redefinition. */
template <int = 0> __ATOMIC(atomicAdd, "atomic_add", double)
__ATOMICS(atomicSub, "atomic_sub")
__ATOMIC(atomicSub, "atomic_sub", int)
__INTEGER_ATOMICS(atomicExch, "atomic_exch")
__ATOMIC(atomicExch, "atomic_exch", float)
__SIGNED_ATOMICS(atomicMin, "atomic_min")
__SIGNED_ATOMICS(atomicMax, "atomic_max")
__SIGNED_ATOMICS(atomicAnd, "atomic_and")
__SIGNED_ATOMICS(atomicOr, "atomic_or")
__SIGNED_ATOMICS(atomicXor, "atomic_xor")
__ATOMICS(atomicInc, "atomic_inc")
__ATOMICS(atomicDec, "atomic_dec")

#define __ATOMIC_CAS(T) RUST("@atomic atomic_cas($0, $1, $2)") __device__ T atomicCAS(T *, T, T);
__ATOMIC_CAS(unsigned short)
__ATOMIC_CAS(int)
__ATOMIC_CAS(unsigned int)
__ATOMIC_CAS(unsigned long long)
template <class T> RUST("@atomic atomic_cas_block($0, $1, $2)")
__device__ T atomicCAS_block(T *, typename __cuport_same<T>::type, typename __cuport_same<T>::type);
template <class T> RUST("@atomic atomic_cas_system($0, $1, $2)")
__device__ T atomicCAS_system(T *, typename __cuport_same<T>::type, typename __cuport_same<T>::type);

#endif
