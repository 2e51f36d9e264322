/* CUB's loads, stores, exchanges and sorts for a block. Loads and stores go straight to memory. */
#pragma once

#include <cub/detail/block_folds.h>

#ifdef __CUDACC__
namespace cub {

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace detail {
/* A thread's items lie `stride` apart from `first`, and those from `count` on are left out. */
template <class It, class T, int N> __device__ void load_items(It source, T (&items)[N], int first, int stride, int count) {
    for (int i = 0; i < N; i++)
        if (first + i * stride < count) items[i] = thrust::detail::element(source, first + i * stride);
}
template <class It, class T, int N> __device__ void store_items(It target, T (&items)[N], int first, int stride, int count) {
    for (int i = 0; i < N; i++)
        if (first + i * stride < count) thrust::detail::element(target, first + i * stride) = items[i];
}
template <class T, int N, class Filler> __device__ void fill_items(T (&items)[N], Filler filler) {
    for (int i = 0; i < N; i++) items[i] = filler;
}
constexpr int all_items = 0x7fffffff;
}

template <class It, class T, int N, class... Filler>
__device__ void LoadDirectBlocked(int rank, It source, T (&items)[N], int count = detail::all_items, Filler... filler) {
    (detail::fill_items(items, filler), ...);
    detail::load_items(source, items, rank * N, 1, count);
}
template <int Threads, class It, class T, int N, class... Filler>
__device__ void LoadDirectStriped(int rank, It source, T (&items)[N], int count = detail::all_items, Filler... filler) {
    (detail::fill_items(items, filler), ...);
    detail::load_items(source, items, rank, Threads, count);
}
template <class It, class T, int N> __device__ void StoreDirectBlocked(int rank, It target, T (&items)[N], int count = detail::all_items) {
    detail::store_items(target, items, rank * N, 1, count);
}
template <int Threads, class It, class T, int N> __device__ void StoreDirectStriped(int rank, It target, T (&items)[N], int count = detail::all_items) {
    detail::store_items(target, items, rank, Threads, count);
}

template <class T, int X, int N, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0> struct BlockLoad {
    struct TempStorage {};
    BlockLoad() = default;
    __device__ BlockLoad(TempStorage &) {}
    template <class It, class... Limit> __device__ void Load(It source, T (&items)[N], Limit... limit) const {
        if constexpr (Algorithm == BLOCK_LOAD_STRIPED) cub::LoadDirectStriped<X * Y * Z>(detail::thread_rank<X, Y, Z>(), source, items, limit...);
        else cub::LoadDirectBlocked(detail::thread_rank<X, Y, Z>(), source, items, limit...);
    }
};

template <class T, int X, int N, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0> struct BlockStore {
    struct TempStorage {};
    BlockStore() = default;
    __device__ BlockStore(TempStorage &) {}
    template <class It> __device__ void Store(It target, T (&items)[N], int count = detail::all_items) const {
        if constexpr (Algorithm == BLOCK_STORE_STRIPED) cub::StoreDirectStriped<X * Y * Z>(detail::thread_rank<X, Y, Z>(), target, items, count);
        else cub::StoreDirectBlocked(detail::thread_rank<X, Y, Z>(), target, items, count);
    }
};

template <class T, int X, int N, bool = false, int Y = 1, int Z = 1, int = 0> struct BlockExchange {
    __BLOCK_COLLECTIVE(BlockExchange, detail::slots<T, X * Y * Z * N>)

    __device__ void take(T (&out)[N], bool is_striped) const {
        int rank = detail::thread_rank<X, Y, Z>();
        __syncthreads();
        detail::load_items((T *)storage->values, out, is_striped ? rank : rank * N, is_striped ? X * Y * Z : 1, detail::all_items);
    }
    __device__ void BlockedToStriped(T (&in)[N], T (&out)[N]) const {
        cub::StoreDirectBlocked(detail::thread_rank<X, Y, Z>(), (T *)storage->values, in);
        take(out, true);
    }
    __device__ void StripedToBlocked(T (&in)[N], T (&out)[N]) const {
        cub::StoreDirectStriped<X * Y * Z>(detail::thread_rank<X, Y, Z>(), (T *)storage->values, in);
        take(out, false);
    }
    template <class Rank> __device__ void ScatterToBlocked(T (&in)[N], T (&out)[N], Rank (&ranks)[N]) const {
        for (int i = 0; i < N; i++) ((T *)storage->values)[ranks[i]] = in[i];
        take(out, false);
    }
    template <class Rank> __device__ void ScatterToStriped(T (&in)[N], T (&out)[N], Rank (&ranks)[N]) const {
        for (int i = 0; i < N; i++) ((T *)storage->values)[ranks[i]] = in[i];
        take(out, true);
    }
    __device__ void BlockedToStriped(T (&items)[N]) const { BlockedToStriped(items, items); }
    __device__ void StripedToBlocked(T (&items)[N]) const { StripedToBlocked(items, items); }
    template <class Rank> __device__ void ScatterToBlocked(T (&items)[N], Rank (&ranks)[N]) const { ScatterToBlocked(items, items, ranks); }
    template <class Rank> __device__ void ScatterToStriped(T (&items)[N], Rank (&ranks)[N]) const { ScatterToStriped(items, items, ranks); }
};

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockAdjacentDifference {
    __BLOCK_COLLECTIVE(BlockAdjacentDifference, detail::slots<T, X * Y * Z>)

    /* The block's first or last item is copied, unless its `neighbour` is given. */
    template <int N, class Out, class Op, class... Neighbour> __device__ void SubtractLeft(T (&in)[N], Out (&out)[N], Op op, Neighbour... neighbour) const {
        T *edges = (T *)storage->values;
        int rank = detail::thread_rank<X, Y, Z>();
        edges[rank] = in[N - 1];
        __syncthreads();
        for (int i = N - 1; i > 0; i--) out[i] = op(in[i], in[i - 1]);
        if (rank > 0) out[0] = op(in[0], edges[rank - 1]);
        else if constexpr (sizeof...(Neighbour) == 1) out[0] = op(in[0], T(neighbour...));
        else out[0] = in[0];
    }
    template <int N, class Out, class Op, class... Neighbour> __device__ void SubtractRight(T (&in)[N], Out (&out)[N], Op op, Neighbour... neighbour) const {
        T *edges = (T *)storage->values;
        int rank = detail::thread_rank<X, Y, Z>();
        edges[rank] = in[0];
        __syncthreads();
        for (int i = 0; i < N - 1; i++) out[i] = op(in[i], in[i + 1]);
        if (rank < X * Y * Z - 1) out[N - 1] = op(in[N - 1], edges[rank + 1]);
        else if constexpr (sizeof...(Neighbour) == 1) out[N - 1] = op(in[N - 1], T(neighbour...));
        else out[N - 1] = in[N - 1];
    }
};

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockDiscontinuity {
    __BLOCK_COLLECTIVE(BlockDiscontinuity, detail::slots<T, X * Y * Z>)

    template <int N, class Flag, class Op, class... Neighbour> __device__ void FlagHeads(Flag (&flags)[N], T (&in)[N], Op op, Neighbour... neighbour) const {
        T *edges = (T *)storage->values;
        int rank = detail::thread_rank<X, Y, Z>();
        edges[rank] = in[N - 1];
        __syncthreads();
        for (int i = 1; i < N; i++) flags[i] = op(in[i - 1], in[i]);
        if (rank > 0) flags[0] = op(edges[rank - 1], in[0]);
        else if constexpr (sizeof...(Neighbour) == 1) flags[0] = op(T(neighbour...), in[0]);
        else flags[0] = 1;
    }
};

namespace detail {
/* Sorts a block's items by merging runs of doubling width. Keys and values take turns in `space`. */
template <class K, int N, class Less, class... V> __device__ void block_sort(K *space, int rank, int count, Less less, K (&keys)[N], V (&...values)[N]) {
    for (int width = 1; width < count; width *= 2) {
        int origins[N];
        cub::StoreDirectBlocked(rank, space, keys);
        __syncthreads();
        for (int i = 0; i < N; i++) {
            int place = rank * N + i, start = place & -2 * width, taken = place - start;
            int middle = min(start + width, count), end = min(middle + width, count);
            int low = max(taken - (end - middle), 0), high = min(taken, middle - start);
            while (low < high) {
                int guess = (low + high) / 2;
                if (less(space[middle + taken - 1 - guess], space[start + guess])) high = guess;
                else low = guess + 1;
            }
            int left = start + low, right = middle + taken - low;
            origins[i] = left == middle || (right < end && less(space[right], space[left])) ? right : left;
            keys[i] = space[origins[i]];
        }
        __syncthreads();
        if constexpr (sizeof...(V) == 1) {
            (cub::StoreDirectBlocked(rank, (V *)space, values), ...);
            __syncthreads();
            for (int i = 0; i < N; i++) ((values[i] = ((V *)space)[origins[i]]), ...);
            __syncthreads();
        }
    }
}

template <class T, int N> __device__ void stripe(void *space, int rank, int threads, T (&items)[N]) {
    cub::StoreDirectBlocked(rank, (T *)space, items);
    __syncthreads();
    detail::load_items((T *)space, items, rank, threads, all_items);
    __syncthreads();
}

template <class K, class V, int Count> struct sort_space { alignas(K) alignas(V) char values[Count * (sizeof(K) > sizeof(V) ? sizeof(K) : sizeof(V))]; };

/* Orders keys by some bits of the unsigned number that has their order. */
template <class K, bool Descending> struct radix_order {
    int first_bit, end_bit;
    __device__ unsigned long long digits(K key) const {
        unsigned long long sign = 1ull << (8 * sizeof(K) - 1), bits;
        if constexpr (__HOLDS(__is_same(K, float))) bits = __float_as_uint(key);
        else if constexpr (__HOLDS(__is_same(K, double))) bits = __double_as_longlong(key);
        else bits = (unsigned long long)key ^ (__HOLDS(__is_signed(K)) ? sign : 0);
        if constexpr (__HOLDS(__is_floating_point(K))) bits = bits > sign ? ~bits : bits | sign;
        return end_bit == first_bit ? 0 : bits << (64 - end_bit) >> (64 - end_bit + first_bit);
    }
    __device__ bool operator()(K a, K b) const { return Descending ? digits(b) < digits(a) : digits(a) < digits(b); }
};
}

template <class K, int X, int N, class V = NullType, int Y = 1, int Z = 1> struct BlockMergeSort {
    __BLOCK_COLLECTIVE(BlockMergeSort, detail::sort_space<K, V, X * Y * Z * N>)

    template <class Less> __device__ void Sort(K (&keys)[N], Less less) const {
        detail::block_sort((K *)storage->values, detail::thread_rank<X, Y, Z>(), X * Y * Z * N, less, keys);
    }
    template <class Less> __device__ void Sort(K (&keys)[N], V (&values)[N], Less less) const {
        detail::block_sort((K *)storage->values, detail::thread_rank<X, Y, Z>(), X * Y * Z * N, less, keys, values);
    }
    template <class Less> __device__ void StableSort(K (&keys)[N], Less less) const { Sort(keys, less); }
    template <class Less> __device__ void StableSort(K (&keys)[N], V (&values)[N], Less less) const { Sort(keys, values, less); }
};

template <class K, int X, int N, class V = NullType, int = 4, bool = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int = 0, int Y = 1, int Z = 1>
struct BlockRadixSort {
    static_assert(detail::is_number<K>, "cuport's BlockRadixSort takes integers and floats");
    __BLOCK_COLLECTIVE(BlockRadixSort, detail::sort_space<K, V, X * Y * Z * N>)

    template <bool Descending, bool Striped, class... Values> __device__ void sort_items(int first_bit, int end_bit, K (&keys)[N], Values (&...values)[N]) const {
        int rank = detail::thread_rank<X, Y, Z>();
        detail::block_sort((K *)storage->values, rank, X * Y * Z * N, detail::radix_order<K, Descending>{first_bit, end_bit}, keys, values...);
        if constexpr (Striped) (detail::stripe(storage->values, rank, X * Y * Z, keys), ..., detail::stripe(storage->values, rank, X * Y * Z, values));
    }
#define __RADIX_SORT(name, ...)                                                                                 \
    __device__ void name(K (&keys)[N], int first_bit = 0, int end_bit = 8 * sizeof(K)) const {                  \
        sort_items<__VA_ARGS__>(first_bit, end_bit, keys);                                                      \
    }                                                                                                           \
    __device__ void name(K (&keys)[N], V (&values)[N], int first_bit = 0, int end_bit = 8 * sizeof(K)) const {  \
        sort_items<__VA_ARGS__>(first_bit, end_bit, keys, values);                                              \
    }
    __RADIX_SORT(Sort, false, false) __RADIX_SORT(SortBlockedToStriped, false, true)
    __RADIX_SORT(SortDescending, true, false) __RADIX_SORT(SortDescendingBlockedToStriped, true, true)
};

}
#endif
