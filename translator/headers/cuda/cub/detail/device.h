/* CUB's device-wide algorithms. They take temporary memory from the runtime's pool, and ask for little. */
#pragma once

#include <cub/detail/common.h>
#include <thrust/detail/merging.h>
#include <thrust/detail/selection.h>

/* The two parameters that each starts with, and what it does with them. */
#define __SPACE void *space, size_t &bytes
#define __UNLESS_SIZING(...)   \
    if (space == nullptr) {    \
        bytes = 256;           \
    } else {                   \
        __VA_ARGS__;           \
    }                          \
    return cudaSuccess;

namespace cub {
namespace detail {
using namespace thrust::detail;

inline policy<true> on_stream(cudaStream_t stream) { return {stream}; }

/* What is written to `Out`, or read from `In` if `Out` takes anything. */
template <class Out, class In> using output_of = std::conditional_t<__is_same(value_of<Out>, thrust::discarded), value_of<In>, value_of<Out>>;
template <class Op, class T, class In> using accumulator_of = thrust::detail::result_of<Op, T, value_of<In>>;

template <class In> struct numbered {
    static constexpr int __space = anywhere;
    In in;
    __BOTH KeyValuePair<int, value_of<In>> __at(long i) const { return {(int)i, thrust::detail::element(in, i)}; }
};
/* The pair for no elements loses every tie, and has key 1 if it stays. */
template <class In, class Out, class T, class Op> void find_extreme(In in, Out out, long count, T worst, Op op, cudaStream_t stream) {
    fold_into(on_stream(stream), numbered<In>{in}, count, out, KeyValuePair<int, T>(count > 0 ? 0x7fffffff : 1, worst), op);
}
template <class T> T farthest(long count, bool is_low) {
    if (count > 0 && __HOLDS(__is_floating_point(T))) return is_low ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::infinity();
    return is_low ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
}

__STEP(folding_segments, class In, class Out, class Starts, class Ends, class T, class Op)(long segment, In in, Out out, Starts starts, Ends ends, T total, Op op) {
    long end = thrust::detail::element(ends, segment);
    for (long i = thrust::detail::element(starts, segment); i < end; i++) total = op(total, thrust::detail::element(in, i));
    thrust::detail::element(out, segment) = total;
} };

__STEP(subtracting, class In, class Out, class Op)(long i, long count, long side, In in, Out out, Op op) {
    if (i + side < 0 || i + side == count) thrust::detail::element(out, i) = thrust::detail::element(in, i);
    else thrust::detail::element(out, i) = op(thrust::detail::element(in, i), thrust::detail::element(in, i + side));
} };

template <class Marks, class In, class Out, class Count> void select_marked(Marks marks, In in, Out out, Count selected, long count, cudaStream_t stream) {
    selection<true> wanted(on_stream(stream), count, marks);
    wanted.copy_marked(in, out);
    run_steps<copying>(on_stream(stream), 1, wanted.counts.data + count, selected);
}
template <class Marks, class In, class Out, class Count> void partition_marked(Marks marks, In in, Out out, Count selected, long count, cudaStream_t stream) {
    selection<true> wanted(on_stream(stream), count, marks);
    wanted.copy_marked(in, out);
    run_steps<rejecting>(on_stream(stream), count, in, wanted.counts.data, out, count - 1, -1L);
    run_steps<copying>(on_stream(stream), 1, wanted.counts.data + count, selected);
}

/* The heads are found first, since the results may overwrite the keys. */
template <class T, class Keys, class Equal, class In, class Out, class Op, class... Initial>
void scan_by_key(Keys keys, Equal equal, In in, Out out, long count, cudaStream_t stream, Op op, Initial... initial) {
    temporary<true, bool> heads(on_stream(stream), count);
    run_steps<copying>(on_stream(stream), count, key_changes<Keys, Equal>{keys, equal}, heads.data);
    scan_into<T>(on_stream(stream), in, count, heads.data, out, op, initial...);
}

template <class K, class V> void radix_sort(const K *keys, K *sorted_keys, const V *values, V *sorted_values, long count, bool is_descending, int first_bit, int end_bit, cudaStream_t stream) {
    if constexpr (__HOLDS(is_number<V>)) {
        device_sort_pairs(keys, sorted_keys, values, sorted_values, count, is_descending, first_bit, end_bit, stream);
    } else {
        temporary<true, unsigned> order(on_stream(stream), count);
        run_steps<numbering>(on_stream(stream), count, order.data);
        device_sort_pairs(keys, sorted_keys, order.data, order.data, count, is_descending, first_bit, end_bit, stream);
        run_steps<gathering>(on_stream(stream), count, order.data, values, sorted_values);
    }
}

#ifdef __CUDACC__
struct binning {
    template <class In, class Counter, class Level> static __device__ void step(long i, In in, Counter *bins, int count, Level low, Level high) {
        typedef decltype(low + thrust::detail::element(in, i)) T;
        T sample = thrust::detail::element(in, i);
        if (!(sample >= low && sample < high)) return;
        if constexpr (__HOLDS(__is_floating_point(T))) atomicAdd(bins + min((int)((sample - low) * ((T)count / (high - low))), count - 1), 1);
        else atomicAdd(bins + (unsigned long long)(sample - low) * count / (unsigned long long)(high - low), 1);
    }
};
struct binning_by_levels {
    template <class In, class Counter, class Level> static __device__ void step(long i, In in, Counter *bins, int count, const Level *levels) {
        int low = 0, high = count + 1;
        while (low < high) {
            int guess = (low + high) / 2;
            if ((Level)thrust::detail::element(in, i) < levels[guess]) high = guess;
            else low = guess + 1;
        }
        if (low > 0 && low <= count) atomicAdd(bins + low - 1, 1);
    }
};
#endif
}

struct DeviceReduce {
    template <class In, class Out, class Op, class T> static cudaError_t Reduce(__SPACE, In in, Out out, long count, Op op, T initial, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::fold_into(detail::on_stream(stream), detail::unwrapped(in), count, detail::unwrapped(out), (detail::accumulator_of<Op, T, In>)initial, op))
    }
    template <class In, class Out, class Op, class F, class T>
    static cudaError_t TransformReduce(__SPACE, In in, Out out, long count, Op op, F function, T initial, cudaStream_t stream = 0) {
        return Reduce(space, bytes, thrust::transform_iterator<F, In>(in, function), out, count, op, initial, stream);
    }
    template <class In, class Out> static cudaError_t Sum(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        typedef detail::accumulator_of<cub::Sum, detail::output_of<Out, In>, In> T;
        return Reduce(space, bytes, in, out, count, std::plus<T>(), T(), stream);
    }
    template <class In, class Out> static cudaError_t Min(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        return Reduce(space, bytes, in, out, count, cub::Min(), std::numeric_limits<detail::value_of<In>>::max(), stream);
    }
    template <class In, class Out> static cudaError_t Max(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        return Reduce(space, bytes, in, out, count, cub::Max(), std::numeric_limits<detail::value_of<In>>::lowest(), stream);
    }
    template <class In, class Out> static cudaError_t ArgMin(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::find_extreme(in, out, count, detail::farthest<detail::value_of<In>>(count, false), cub::ArgMin(), stream))
    }
    template <class In, class Out> static cudaError_t ArgMax(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::find_extreme(in, out, count, detail::farthest<detail::value_of<In>>(count, true), cub::ArgMax(), stream))
    }
    template <class Keys, class KeysOut, class In, class Out, class Count, class Op>
    static cudaError_t ReduceByKey(__SPACE, Keys keys, KeysOut keys_out, In in, Out out, Count run_count, Op op, long count, cudaStream_t stream = 0) {
        detail::key_changes<Keys, Equality> heads = {keys, {}};
        __UNLESS_SIZING(
            detail::selection<true> runs(detail::on_stream(stream), count, heads);
            runs.template fold_runs<detail::accumulator_of<Op, detail::value_of<In>, In>>(in, heads, out, op);
            runs.copy_marked(keys, keys_out);
            detail::run_steps<detail::copying>(detail::on_stream(stream), 1, runs.counts.data + count, run_count))
    }
};

struct DeviceAdjacentDifference {
    template <class In, class Out, class Op = Difference>
    static cudaError_t SubtractLeftCopy(__SPACE, In in, Out out, long count, Op op = Op(), cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::run_steps<detail::subtracting>(detail::on_stream(stream), count, count, -1L, in, out, op))
    }
    template <class In, class Out, class Op = Difference>
    static cudaError_t SubtractRightCopy(__SPACE, In in, Out out, long count, Op op = Op(), cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::run_steps<detail::subtracting>(detail::on_stream(stream), count, count, 1L, in, out, op))
    }
};

struct DeviceRunLengthEncode {
    template <class In, class Out, class Lengths, class Count>
    static cudaError_t Encode(__SPACE, In in, Out out, Lengths lengths, Count run_count, long count, cudaStream_t stream = 0) {
        return DeviceReduce::ReduceByKey(space, bytes, in, out, thrust::constant_iterator<int>(1), lengths, run_count, Sum(), count, stream);
    }
};

/* Each segment gets one thread. */
struct DeviceSegmentedReduce {
    template <class In, class Out, class Starts, class Ends, class Op, class T>
    static cudaError_t Reduce(__SPACE, In in, Out out, long segments, Starts starts, Ends ends, Op op, T initial, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::run_steps<detail::folding_segments>(detail::on_stream(stream), segments, in, out, starts, ends, (detail::accumulator_of<Op, T, In>)initial, op))
    }
#define __SEGMENTED(name, initial)                                                                                          \
    template <class In, class Out, class Starts, class Ends>                                                                \
    static cudaError_t name(__SPACE, In in, Out out, long segments, Starts starts, Ends ends, cudaStream_t stream = 0) {    \
        typedef detail::output_of<Out, In> Output;                                                                          \
        return Reduce(space, bytes, in, out, segments, starts, ends, cub::name(), initial, stream);                         \
    }
    __SEGMENTED(Sum, Output())
    __SEGMENTED(Min, std::numeric_limits<detail::value_of<In>>::max())
    __SEGMENTED(Max, std::numeric_limits<detail::value_of<In>>::lowest())
};

struct DeviceScan {
    template <class In, class Out, class Op> static cudaError_t InclusiveScan(__SPACE, In in, Out out, Op op, long count, cudaStream_t stream = 0) {
        typedef detail::accumulator_of<Op, detail::value_of<In>, In> T;
        __UNLESS_SIZING(detail::scan_into<T>(detail::on_stream(stream), detail::unwrapped(in), count, detail::no_heads(), detail::unwrapped(out), op))
    }
    template <class In, class Out, class Op, class Initial>
    static cudaError_t ExclusiveScan(__SPACE, In in, Out out, Op op, Initial initial, long count, cudaStream_t stream = 0) {
        typedef detail::accumulator_of<Op, Initial, In> T;
        __UNLESS_SIZING(detail::scan_into<T>(detail::on_stream(stream), detail::unwrapped(in), count, detail::no_heads(), detail::unwrapped(out), op, (T)initial))
    }
    template <class In, class Out, std::__when<!__is_integral(Out)> = 0> static cudaError_t InclusiveSum(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        return InclusiveScan(space, bytes, in, out, Sum(), count, stream);
    }
    template <class In, class Out, std::__when<!__is_integral(Out)> = 0> static cudaError_t ExclusiveSum(__SPACE, In in, Out out, long count, cudaStream_t stream = 0) {
        return ExclusiveScan(space, bytes, in, out, Sum(), detail::value_of<In>(), count, stream);
    }
    template <class Keys, class In, class Out, class Op, class Equal = Equality>
    static cudaError_t InclusiveScanByKey(__SPACE, Keys keys, In in, Out out, Op op, long count, Equal equal = Equal(), cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::scan_by_key<detail::accumulator_of<Op, detail::value_of<In>, In>>(keys, equal, in, out, count, stream, op))
    }
    template <class Keys, class In, class Out, class Op, class Initial, class Equal = Equality>
    static cudaError_t ExclusiveScanByKey(__SPACE, Keys keys, In in, Out out, Op op, Initial initial, long count, Equal equal = Equal(), cudaStream_t stream = 0) {
        typedef detail::accumulator_of<Op, Initial, In> T;
        __UNLESS_SIZING(detail::scan_by_key<T>(keys, equal, in, out, count, stream, op, (T)initial))
    }
    template <class Keys, class In, class Out, class Equal = Equality>
    static cudaError_t InclusiveSumByKey(__SPACE, Keys keys, In in, Out out, long count, Equal equal = Equal(), cudaStream_t stream = 0) {
        return InclusiveScanByKey(space, bytes, keys, in, out, Sum(), count, equal, stream);
    }
    template <class Keys, class In, class Out, class Equal = Equality>
    static cudaError_t ExclusiveSumByKey(__SPACE, Keys keys, In in, Out out, long count, Equal equal = Equal(), cudaStream_t stream = 0) {
        return ExclusiveScanByKey(space, bytes, keys, in, out, Sum(), detail::value_of<In>(), count, equal, stream);
    }
    template <class It> static cudaError_t InclusiveSum(__SPACE, It it, long count, cudaStream_t stream = 0) { return InclusiveSum(space, bytes, it, it, count, stream); }
    template <class It> static cudaError_t ExclusiveSum(__SPACE, It it, long count, cudaStream_t stream = 0) { return ExclusiveSum(space, bytes, it, it, count, stream); }
};

struct DeviceSelect {
    template <class In, class Flags, class Out, class Count> static cudaError_t Flagged(__SPACE, In in, Flags flags, Out out, Count selected, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::select_marked(flags, in, out, selected, count, stream))
    }
    template <class In, class Out, class Count, class P> static cudaError_t If(__SPACE, In in, Out out, Count selected, long count, P holds, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::select_marked(detail::mapped<In, P>{in, holds}, in, out, selected, count, stream))
    }
    template <class In, class Out, class Count> static cudaError_t Unique(__SPACE, In in, Out out, Count selected, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::select_marked(detail::key_changes<In, Equality>{in, {}}, in, out, selected, count, stream))
    }
};

struct DevicePartition {
    template <class In, class Flags, class Out, class Count> static cudaError_t Flagged(__SPACE, In in, Flags flags, Out out, Count selected, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::partition_marked(flags, in, out, selected, count, stream))
    }
    template <class In, class Out, class Count, class P> static cudaError_t If(__SPACE, In in, Out out, Count selected, long count, P holds, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::partition_marked(detail::mapped<In, P>{in, holds}, in, out, selected, count, stream))
    }
};

struct DeviceRadixSort {
#define __BITS int first_bit = 0, int end_bit = 8 * sizeof(K), cudaStream_t stream = 0
#define __DEVICE_SORTS(Keys, Pairs, is_descending)                                                                                     \
    template <class K, std::__when<detail::is_number<K>> = 0> static cudaError_t Keys(__SPACE, const K *keys, K *sorted, long count, __BITS) { \
        __UNLESS_SIZING(detail::device_sort_keys(keys, sorted, count, is_descending, first_bit, end_bit, stream))                      \
    }                                                                                                                                  \
    template <class K, class V, std::__when<detail::is_number<K>> = 0>                                                                 \
    static cudaError_t Pairs(__SPACE, const K *keys, K *sorted_keys, const V *values, V *sorted_values, long count, __BITS) {          \
        __UNLESS_SIZING(detail::radix_sort(keys, sorted_keys, values, sorted_values, count, is_descending, first_bit, end_bit, stream)) \
    }                                                                                                                                  \
    template <class K> static cudaError_t Keys(__SPACE, DoubleBuffer<K> &keys, long count, __BITS) {                                   \
        if (space) keys.selector ^= 1;                                                                                                 \
        return Keys(space, bytes, keys.Alternate(), keys.Current(), count, first_bit, end_bit, stream);                                \
    }                                                                                                                                  \
    template <class K, class V> static cudaError_t Pairs(__SPACE, DoubleBuffer<K> &keys, DoubleBuffer<V> &values, long count, __BITS) { \
        if (space) keys.selector ^= 1, values.selector ^= 1;                                                                           \
        return Pairs(space, bytes, keys.Alternate(), keys.Current(), values.Alternate(), values.Current(), count, first_bit, end_bit, stream); \
    }
    __DEVICE_SORTS(SortKeys, SortPairs, false)
    __DEVICE_SORTS(SortKeysDescending, SortPairsDescending, true)
};

struct DeviceMergeSort {
    template <class Keys, class Less> static cudaError_t StableSortKeys(__SPACE, Keys keys, long count, Less less, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::sort_keys(detail::on_stream(stream), detail::unwrapped(keys), count, less))
    }
    template <class Keys, class Values, class Less> static cudaError_t StableSortPairs(__SPACE, Keys keys, Values values, long count, Less less, cudaStream_t stream = 0) {
        __UNLESS_SIZING(detail::sort_pairs(detail::on_stream(stream), detail::unwrapped(keys), count, detail::unwrapped(values), less))
    }
    template <class Keys, class Less> static cudaError_t SortKeys(__SPACE, Keys keys, long count, Less less, cudaStream_t stream = 0) {
        return StableSortKeys(space, bytes, keys, count, less, stream);
    }
    template <class Keys, class Values, class Less> static cudaError_t SortPairs(__SPACE, Keys keys, Values values, long count, Less less, cudaStream_t stream = 0) {
        return StableSortPairs(space, bytes, keys, values, count, less, stream);
    }
};

#ifdef __CUDACC__
struct DeviceHistogram {
    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(__SPACE, In in, Counter *bins, int levels, Level low, Level high, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(
            detail::expect_success(cudaMemsetAsync(bins, 0, (levels - 1) * sizeof(Counter), stream));
            detail::run_steps<detail::binning>(detail::on_stream(stream), count, in, bins, levels - 1, low, high))
    }
    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(__SPACE, In in, Counter *bins, int level_count, const Level *levels, long count, cudaStream_t stream = 0) {
        __UNLESS_SIZING(
            detail::expect_success(cudaMemsetAsync(bins, 0, (level_count - 1) * sizeof(Counter), stream));
            detail::run_steps<detail::binning_by_levels>(detail::on_stream(stream), count, in, bins, level_count - 1, levels))
    }
};
#endif

}
