/* CUB's reductions and scans for a block. The choice of algorithm changes nothing. */
#pragma once

#include <cub/detail/warp.h>

#ifdef __CUDACC__

/* The shared memory of a collective, and its constructors. */
#define __BLOCK_COLLECTIVE(Self, ...)                      \
    typedef __VA_ARGS__ TempStorage;                       \
    TempStorage *storage;                                  \
    __device__ Self(TempStorage &space) : storage(&space) {} \
    __device__ Self() {                                    \
        __shared__ TempStorage own;                        \
        storage = &own;                                    \
    }

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

namespace detail {
/* Room for elements in shared memory, where no constructor may run. */
template <class T, int Count, bool = __is_trivially_constructible(T)> struct slots { T values[Count]; };
template <class T, int Count> struct slots<T, Count, false> { alignas(T) char values[Count * sizeof(T)]; };

template <int X, int Y, int Z> __device__ unsigned thread_rank() {
    if constexpr (Y * Z == 1) return threadIdx.x;
    else return (threadIdx.z * Y + threadIdx.y) * X + threadIdx.x;
}

template <class T> RUST("@collective cuport_kernels::block_sum::<$T0>($0, $1, $2)") __device__ T block_sum(T, unsigned, T *);

template <class T, int N, class Op> __device__ T thread_total(T (&items)[N], Op op) {
    T total = items[0];
    for (int i = 1; i < N; i++) total = op(total, items[i]);
    return total;
}
}

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0> struct BlockReduce {
    __BLOCK_COLLECTIVE(BlockReduce, detail::slots<T, (X * Y * Z + 31) / 32>)

    template <class Op> __device__ T Reduce(T value, Op op, int count = X * Y * Z) const {
        T *partials = (T *)storage->values;
        int rank = detail::thread_rank<X, Y, Z>();
        if (count > X * Y * Z) count = X * Y * Z;
        int remaining = count - rank / 32 * 32;
        value = detail::warp_reduce<32>(value, op, remaining < 32 ? remaining : 32);
        if (rank % 32 == 0) partials[rank / 32] = value;
        __syncthreads();
        if (rank == 0)
            for (int warp = 1; warp * 32 < count; warp++) value = op(value, partials[warp]);
        return value;
    }
    template <int N, class Op> __device__ T Reduce(T (&items)[N], Op op) const { return Reduce(detail::thread_total(items, op), op); }
    __device__ T Sum(T value, int count = X * Y * Z) const {
        if constexpr (__HOLDS(detail::is_number<T>)) return detail::block_sum<T>(value, count < X * Y * Z ? count : X * Y * Z, storage->values);
        else return Reduce(value, cub::Sum(), count);
    }
    template <int N> __device__ T Sum(T (&items)[N]) const { return Sum(detail::thread_total(items, cub::Sum())); }
};

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0> struct BlockScan {
    __BLOCK_COLLECTIVE(BlockScan, detail::slots<T, (X * Y * Z + 31) / 32 + 1>)

    /* The combination of the earlier threads' values, which means nothing in thread 0. */
    template <class Op> __device__ T earlier_threads(T value, Op op, T &total) const {
        T *totals = (T *)storage->values + 1;
        int rank = detail::thread_rank<X, Y, Z>();
        T inclusive = detail::warp_scan<32>(value, op), earlier = detail::shuffled(0xffffffffu, inclusive, LaneId() - 1);
        if (rank % 32 == 31 || rank == X * Y * Z - 1) totals[rank / 32] = inclusive;
        __syncthreads();
        T running = totals[0];
        for (int warp = 1; warp * 32 < X * Y * Z; warp++) {
            if (warp == rank / 32) earlier = rank % 32 == 0 ? running : (T)op(running, earlier);
            running = op(running, totals[warp]);
        }
        total = running;
        return earlier;
    }
    /* `prefix` comes before all items, if the scan `has_prefix`. */
    template <bool Exclusive, int N, class Op> __device__ void finish(T (&in)[N], T (&out)[N], Op op, T earlier, bool has_prefix, T prefix) const {
        bool is_first = detail::thread_rank<X, Y, Z>() == 0;
        T running = is_first ? prefix : has_prefix ? (T)op(prefix, earlier) : earlier;
        for (int i = 0; i < N; i++) {
            T next = i == 0 && is_first && !has_prefix ? in[0] : (T)op(running, in[i]);
            out[i] = Exclusive ? running : next;
            running = next;
        }
    }
    template <bool Exclusive, int N, class Op> __device__ T scan(T (&in)[N], T (&out)[N], Op op, bool has_prefix, T prefix) const {
        T total = in[0], earlier = earlier_threads(detail::thread_total(in, op), op, total);
        finish<Exclusive>(in, out, op, earlier, has_prefix, prefix);
        return total;
    }
    /* The first warp gives the total to `callback`, and thread 0's answer is the prefix. */
    template <bool Exclusive, int N, class Op, class Callback> __device__ void scan_after(T (&in)[N], T (&out)[N], Op op, Callback &callback) const {
        T total = in[0], earlier = earlier_threads(detail::thread_total(in, op), op, total), *answer = (T *)storage->values;
        if (detail::thread_rank<X, Y, Z>() < 32) {
            T prefix = callback(total);
            if (detail::thread_rank<X, Y, Z>() == 0) *answer = prefix;
        }
        __syncthreads();
        finish<Exclusive>(in, out, op, earlier, true, *answer);
    }

#define __ITEMS T (&in)[N], T (&out)[N]
    template <int N> __device__ void InclusiveSum(__ITEMS) const { scan<false>(in, out, cub::Sum(), false, T()); }
    template <int N> __device__ void ExclusiveSum(__ITEMS) const { scan<true>(in, out, cub::Sum(), true, T()); }
    template <int N> __device__ void InclusiveSum(__ITEMS, T &total) const { total = scan<false>(in, out, cub::Sum(), false, T()); }
    template <int N> __device__ void ExclusiveSum(__ITEMS, T &total) const { total = scan<true>(in, out, cub::Sum(), true, T()); }
    template <int N, class C> __device__ void InclusiveSum(__ITEMS, C &callback) const { scan_after<false>(in, out, cub::Sum(), callback); }
    template <int N, class C> __device__ void ExclusiveSum(__ITEMS, C &callback) const { scan_after<true>(in, out, cub::Sum(), callback); }
    template <int N, class Op> __device__ void InclusiveScan(__ITEMS, Op op) const { scan<false>(in, out, op, false, in[0]); }
    template <int N, class Op> __device__ void InclusiveScan(__ITEMS, Op op, T &total) const { total = scan<false>(in, out, op, false, in[0]); }
    template <int N, class Op, class C> __device__ void InclusiveScan(__ITEMS, Op op, C &callback) const { scan_after<false>(in, out, op, callback); }
    template <int N, class Op> __device__ void ExclusiveScan(__ITEMS, T initial, Op op) const { scan<true>(in, out, op, true, initial); }
    template <int N, class Op> __device__ void ExclusiveScan(__ITEMS, T initial, Op op, T &total) const { total = scan<true>(in, out, op, true, initial); }
    template <int N, class Op, class C, std::__when<!__is_convertible(Op, T)> = 0>
    __device__ void ExclusiveScan(__ITEMS, Op op, C &callback) const { scan_after<true>(in, out, op, callback); }

/* The same for one item a thread. */
#define __ONE_ITEM(name)                                                                      \
    template <class... Rest> __device__ void name(T value, T &result, Rest &&...rest) const { \
        T items[1] = {value};                                                                 \
        name(items, items, rest...);                                                          \
        result = items[0];                                                                    \
    }
    __ONE_ITEM(InclusiveSum) __ONE_ITEM(ExclusiveSum) __ONE_ITEM(InclusiveScan) __ONE_ITEM(ExclusiveScan)
};

}
#endif
