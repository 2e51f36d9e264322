/* Operations among the lanes of a warp. The spellings without a mask use the active lanes. */
#pragma once

#include <host_defines.h>

#ifdef __CUDACC__

RUST("@collective sync_warp($0)") __device__ void __syncwarp(unsigned int = 0xffffffff);
RUST("active_mask()") __device__ unsigned int __activemask();

RUST("@collective ballot_sync($0, $1 != 0)") __device__ unsigned int __ballot_sync(unsigned int, int);
RUST("@collective all_sync($0, $1 != 0) as i32") __device__ int __all_sync(unsigned int, int);
RUST("@collective any_sync($0, $1 != 0) as i32") __device__ int __any_sync(unsigned int, int);
RUST("@collective uni_sync($0, $1 != 0) as i32") __device__ int __uni_sync(unsigned int, int);
RUST("@collective ballot_sync(active_mask(), $0 != 0)") __device__ unsigned int __ballot(int);
RUST("@collective all_sync(active_mask(), $0 != 0) as i32") __device__ int __all(int);
RUST("@collective any_sync(active_mask(), $0 != 0) as i32") __device__ int __any(int);

/* Declares a function for int, which narrower types are promoted to, and for the wider numbers. */
template <class T, bool = __is_arithmetic(T) && sizeof(T) >= 4> struct __cuport_lane {};
template <class T> struct __cuport_lane<T, true> { typedef T type; };
#define __FOR_LANE_TYPES(declare, ...) \
    declare(int, __VA_ARGS__)          \
    template <class T, class = typename __cuport_lane<T>::type> declare(T, __VA_ARGS__)

#define __SHUFFLE(T, name, rust, ...) RUST("@collective " rust) __device__ T name(unsigned int, T, __VA_ARGS__);
#define __OLD_SHUFFLE(T, name, rust, ...) RUST("@collective " rust) __device__ T name(T, __VA_ARGS__);
#define __SHUFFLES(name, Lane)                                                                    \
    __FOR_LANE_TYPES(__SHUFFLE, __##name##_sync, #name "_sync($0, $1, $2)", Lane)                 \
    __FOR_LANE_TYPES(__SHUFFLE, __##name##_sync, #name "_sync_width($0, $1, $2, $3)", Lane, int)  \
    __FOR_LANE_TYPES(__OLD_SHUFFLE, __##name, #name "_sync(active_mask(), $0, $1)", Lane)         \
    __FOR_LANE_TYPES(__OLD_SHUFFLE, __##name, #name "_sync_width(active_mask(), $0, $1, $2)", Lane, int)
__SHUFFLES(shfl, int)
__SHUFFLES(shfl_up, unsigned int)
__SHUFFLES(shfl_down, unsigned int)
__SHUFFLES(shfl_xor, int)

#define __MATCH(T, name, rust, ...) RUST("@collective " rust) __device__ unsigned int name(unsigned int, T, ##__VA_ARGS__);
__FOR_LANE_TYPES(__MATCH, __match_any_sync, "match_any_sync($0, $1)")
__FOR_LANE_TYPES(__MATCH, __match_all_sync, "match_all_sync_flag($0, $1, $2)", int *)

#define __REDUCE(name, T) RUST("@collective " #name "($0, $1)") __device__ T __##name(unsigned int, T);
__REDUCE(reduce_add_sync, int)
__REDUCE(reduce_add_sync, unsigned int)
__REDUCE(reduce_min_sync, int)
__REDUCE(reduce_min_sync, unsigned int)
__REDUCE(reduce_max_sync, int)
__REDUCE(reduce_max_sync, unsigned int)
__REDUCE(reduce_and_sync, unsigned int)
__REDUCE(reduce_or_sync, unsigned int)
__REDUCE(reduce_xor_sync, unsigned int)

#endif
