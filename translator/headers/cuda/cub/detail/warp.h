/* CUB's collectives for a warp, or for each `Lanes` lanes of one. */
#pragma once

#include <cub/detail/common.h>

#ifdef __CUDACC__
namespace cub {

RUST("lane_id()") __device__ unsigned LaneId();

namespace detail {
using thrust::detail::is_number;

template <class T> RUST("@collective cuport_kernels::shuffle_among($0, $1, $2)") __device__ T shuffle_words(unsigned, T, unsigned);

template <class T> __device__ T shuffled(unsigned mask, T value, unsigned source) {
    if constexpr (__HOLDS(is_number<T>)) return (T)__shfl_sync(mask, value, source);
    else return detail::shuffle_words(mask, value, source);
}

/* Where the size is no power of two, a warp holds only one group. */
template <int Lanes> __device__ unsigned rank_among() { return Lanes & (Lanes - 1) ? LaneId() : LaneId() % Lanes; }
template <int Lanes> __device__ unsigned mask_of() { return 0xffffffffu >> (32 - Lanes) << (LaneId() - rank_among<Lanes>()); }

template <int Lanes, class T, class Op> __device__ T warp_reduce(T value, Op op, int count) {
    for (int distance = 1; distance < Lanes; distance *= 2) {
        T later = detail::shuffled(mask_of<Lanes>(), value, LaneId() + distance);
        if ((int)rank_among<Lanes>() + distance < count) value = op(value, later);
    }
    return value;
}

template <int Lanes, class T, class Op> __device__ T warp_scan(T value, Op op) {
    for (int distance = 1; distance < Lanes; distance *= 2) {
        T earlier = detail::shuffled(mask_of<Lanes>(), value, LaneId() - distance);
        if (rank_among<Lanes>() >= distance) value = op(earlier, value);
    }
    return value;
}
}

template <int Lanes, class T> __device__ T ShuffleIndex(T value, int source, unsigned mask) {
    return detail::shuffled(mask, value, LaneId() / Lanes * Lanes + source % Lanes);
}
template <int Lanes, class T> __device__ T ShuffleUp(T value, int distance, int first, unsigned mask) {
    return detail::shuffled(mask, value, (int)(LaneId() % Lanes) - distance >= first ? LaneId() - distance : LaneId());
}
template <int Lanes, class T> __device__ T ShuffleDown(T value, int distance, int last, unsigned mask) {
    return detail::shuffled(mask, value, (int)(LaneId() % Lanes) + distance <= last ? LaneId() + distance : LaneId());
}

template <class T, int Lanes = 32, int = 0> struct WarpReduce {
    struct TempStorage {};
    __device__ WarpReduce(TempStorage &) {}
    __device__ T Sum(T value, int count = Lanes) const { return detail::warp_reduce<Lanes>(value, cub::Sum(), count); }
    template <class Op> __device__ T Reduce(T value, Op op, int count = Lanes) const { return detail::warp_reduce<Lanes>(value, op, count); }
};

template <class T, int Lanes = 32, int = 0> struct WarpScan {
    struct TempStorage {};
    __device__ WarpScan(TempStorage &) {}
    __device__ T Broadcast(T value, unsigned source) const {
        return detail::shuffled(detail::mask_of<Lanes>(), value, LaneId() - detail::rank_among<Lanes>() + source);
    }
    template <class Op> __device__ void InclusiveScan(T value, T &result, Op op) const { result = detail::warp_scan<Lanes>(value, op); }
    template <class Op> __device__ void InclusiveScan(T value, T &result, Op op, T &total) const {
        result = detail::warp_scan<Lanes>(value, op);
        total = Broadcast(result, Lanes - 1);
    }
    template <class Op> __device__ void ExclusiveScan(T value, T &result, Op op) const {
        result = detail::shuffled(detail::mask_of<Lanes>(), detail::warp_scan<Lanes>(value, op), LaneId() - 1);
    }
    template <class Op> __device__ void ExclusiveScan(T value, T &result, T initial, Op op, T &total) const {
        T inclusive = detail::warp_scan<Lanes>(value, op), earlier = detail::shuffled(detail::mask_of<Lanes>(), inclusive, LaneId() - 1);
        total = Broadcast(inclusive, Lanes - 1);
        result = detail::rank_among<Lanes>() == 0 ? initial : (T)op(initial, earlier);
    }
    template <class Op> __device__ void ExclusiveScan(T value, T &result, T initial, Op op) const {
        T total = value;
        ExclusiveScan(value, result, initial, op, total);
    }
    __device__ void InclusiveSum(T value, T &result) const { InclusiveScan(value, result, cub::Sum()); }
    __device__ void InclusiveSum(T value, T &result, T &total) const { InclusiveScan(value, result, cub::Sum(), total); }
    __device__ void ExclusiveSum(T value, T &result) const { ExclusiveScan(value, result, T(), cub::Sum()); }
    __device__ void ExclusiveSum(T value, T &result, T &total) const { ExclusiveScan(value, result, T(), cub::Sum(), total); }
};

}
#endif
