/* Reductions and scans. Sums and extremes of plain numbers go to `cuport-kernels`, and the rest is ported. */
#pragma once

#include <thrust/detail/policy.h>

namespace thrust {
namespace detail {

template <class S, class T> RUST("cuport_algorithms::device_sum::<$T0, $T1>($0, $1, $2, $3, $4)")
void device_sum(const S *, long, T *, T, cudaStream_t);
template <class T> RUST("cuport_algorithms::device_min($0, $1, $2, $3, $4)") void device_min(const T *, long, T *, T, cudaStream_t);
template <class T> RUST("cuport_algorithms::device_max($0, $1, $2, $3, $4)") void device_max(const T *, long, T *, T, cudaStream_t);
template <class T> RUST("cuport_algorithms::device_inclusive_sum($0, $1, $2, $3)")
void device_inclusive_sum(const T *, long, T *, cudaStream_t);
template <class T> RUST("cuport_algorithms::device_exclusive_sum($0, $1, $2, $3, $4)")
void device_exclusive_sum(const T *, long, T *, T, cudaStream_t);

template <class In, class Out, class T> constexpr bool is_direct = points_to_numbers<In> && is_number<T> && __is_same(Out, T *);

__STEP(folding, class In, class T, class Op)(long i, In in, long count, long stride, T *totals, Op op) {
    T total = detail::element(in, i);
    for (long next = i + stride; next < count; next += stride) total = op(total, detail::element(in, next));
    totals[i] = total;
} };
__STEP(folding_in_order, class In, class Out, class T, class Op)(long, In in, long count, Out out, T total, Op op) {
    for (long next = 0; next < count; next++) total = op(total, detail::element(in, next));
    detail::element(out, 0) = total;
} };

template <bool OnDevice, class In, class Out, class T, class Op>
void fold_into(policy<OnDevice> where, In in, long count, Out out, T initial, Op op) {
    if constexpr (!OnDevice) {
        folding_in_order::step(0, in, count, out, initial, op);
    } else if constexpr (__HOLDS(is_direct<In, Out, T> && (__is_same(Op, std::plus<T>) || is_operation<std::plus, Op, T> && points_to<In, T>))) {
        detail::device_sum(in, count, out, initial, where.stream);
    } else if constexpr (__HOLDS(is_direct<In, Out, T> && points_to<In, T> && is_operation<::cuda::minimum, Op, T>)) {
        detail::device_min(in, count, out, initial, where.stream);
    } else if constexpr (__HOLDS(is_direct<In, Out, T> && points_to<In, T> && is_operation<::cuda::maximum, Op, T>)) {
        detail::device_max(in, count, out, initial, where.stream);
    } else {
        long parts = (count + 62) / 63;
        temporary<true, T> totals(where, parts);
        detail::run_steps<folding>(where, parts, in, count, parts, totals.data, op);
        for (long fewer; parts > 32; parts = fewer) {
            fewer = (parts + 30) / 31;
            detail::run_steps<folding>(where, fewer, totals.data, parts, fewer, totals.data, op);
        }
        detail::run_steps<folding_in_order>(where, 1, totals.data, parts, out, initial, op);
    }
}

/* Whether an element starts a segment. */
struct no_heads {
    static constexpr int __space = anywhere;
    __BOTH bool __at(long) const { return false; }
};
template <class Keys, class Equal> struct key_changes {
    static constexpr int __space = anywhere;
    Keys keys;
    mutable Equal equal;
    __BOTH bool __at(long i) const { return i == 0 || !equal(detail::element(keys, i - 1), detail::element(keys, i)); }
};

/* A scan totals each chunk from its last head, scans the totals, and then scans each chunk. */
__STEP(totalling, class In, class Heads, class T, class Op)(long chunk, long size, In in, Heads heads, T *totals, bool *has_heads, Op op) {
    T total = detail::element(in, chunk * size);
    bool has_head = detail::element(heads, chunk * size);
    for (long i = chunk * size + 1; i < (chunk + 1) * size; i++) {
        T value = detail::element(in, i);
        bool is_head = detail::element(heads, i);
        total = is_head ? value : (T)op(total, value);
        has_head = has_head || is_head;
    }
    totals[chunk] = total;
    has_heads[chunk] = has_head;
} };

/* `initial` is one value for an exclusive scan, and none for an inclusive one. */
__STEP(scanning, class In, class Heads, class Out, class T, class Op, class... Initial)
(long chunk, long size, long count, In in, Heads heads, Out out, T *totals, Op op, Initial... initial) {
    T running = chunk > 0 ? totals[chunk - 1] : (T)detail::element(in, 0);
    if constexpr (sizeof...(Initial) == 1)
        if (chunk > 0) running = op(initial..., running);
    for (long i = chunk * size; i < (chunk + 1) * size && i < count; i++) {
        T value = detail::element(in, i);
        bool is_head = i == 0 || detail::element(heads, i);
        if constexpr (sizeof...(Initial) == 1) {
            if (is_head) running = T(initial...);
            detail::element(out, i) = running;
            running = op(running, value);
        } else {
            running = is_head ? value : (T)op(running, value);
            detail::element(out, i) = running;
        }
    }
} };

template <class T, bool OnDevice, class In, class Heads, class Out, class Op, class... Initial>
void scan_into(policy<OnDevice> where, In in, long count, Heads heads, Out out, Op op, Initial... initial) {
    if constexpr (__HOLDS(OnDevice && is_direct<In, Out, T> && points_to<In, T> && __is_same(Heads, no_heads) && is_operation<std::plus, Op, T>)) {
        if constexpr (sizeof...(Initial) == 1) detail::device_exclusive_sum<T>(in, count, out, initial..., where.stream);
        else detail::device_inclusive_sum<T>(in, count, out, where.stream);
    } else if (count > 0) {
        long size = OnDevice ? 32 : count, full = (count - 1) / size;
        temporary<OnDevice, T> totals(where, full);
        if constexpr (OnDevice) {
            temporary<true, bool> has_heads(where, full);
            detail::run_steps<totalling>(where, full, size, in, heads, totals.data, has_heads.data, op);
            detail::scan_into<T>(where, totals.data, full, has_heads.data, totals.data, op);
        }
        detail::run_steps<scanning>(where, full + 1, size, count, in, heads, out, totals.data, op, initial...);
    }
}

}
}
