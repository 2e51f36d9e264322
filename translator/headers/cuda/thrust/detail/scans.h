/* Scans. */
#pragma once

#include <thrust/detail/basics.h>
#include <thrust/detail/folds.h>

namespace thrust {
namespace detail {
template <class T, bool D, class In, class Heads, class Out, class Op, class... Initial>
Out complete_scan(policy<D> where, In in, long count, Heads heads, Out out, Op op, Initial... initial) {
    detail::scan_into<T>(where, detail::unwrapped(in), count, heads, detail::unwrapped(out), op, initial...);
    detail::finish(where);
    return out + count;
}
}

template <bool D, class In, class Out, class Op = plus<void>> Out inclusive_scan(detail::policy<D> where, In first, In last, Out out, Op op = Op()) {
    return detail::complete_scan<detail::value_of<In>>(where, first, last - first, detail::no_heads(), out, op);
}
template <bool D, class In, class Out, class T = detail::value_of<In>, class Op = plus<void>>
Out exclusive_scan(detail::policy<D> where, In first, In last, Out out, T initial = T(), Op op = Op()) {
    return detail::complete_scan<T>(where, first, last - first, detail::no_heads(), out, op, initial);
}

template <bool D, class In, class Out, class F, class Op>
Out transform_inclusive_scan(detail::policy<D> where, In first, In last, Out out, F function, Op op) {
    typedef detail::result_of<F, detail::element_of<In>> T;
    return detail::complete_scan<T>(where, detail::mapped<In, F>{first, function}, last - first, detail::no_heads(), out, op);
}
template <bool D, class In, class Out, class F, class T, class Op>
Out transform_exclusive_scan(detail::policy<D> where, In first, In last, Out out, F function, T initial, Op op) {
    return detail::complete_scan<T>(where, detail::mapped<In, F>{first, function}, last - first, detail::no_heads(), out, op, initial);
}

/* The heads are found first, since the results may overwrite the keys. */
template <bool D, class Keys, class In, class Out, class Equal = equal_to<void>, class Op = plus<void>>
Out inclusive_scan_by_key(detail::policy<D> where, Keys first, Keys last, In in, Out out, Equal equal = Equal(), Op op = Op()) {
    detail::temporary<D, bool> heads(where, last - first);
    detail::run_steps<detail::copying>(where, last - first, detail::key_changes<Keys, Equal>{first, equal}, heads.data);
    return detail::complete_scan<detail::value_of<In>>(where, in, last - first, heads.data, out, op);
}
template <bool D, class Keys, class In, class Out, class T = detail::value_of<In>, class Equal = equal_to<void>, class Op = plus<void>>
Out exclusive_scan_by_key(detail::policy<D> where, Keys first, Keys last, In in, Out out, T initial = T(), Equal equal = Equal(), Op op = Op()) {
    detail::temporary<D, bool> heads(where, last - first);
    detail::run_steps<detail::copying>(where, last - first, detail::key_changes<Keys, Equal>{first, equal}, heads.data);
    return detail::complete_scan<T>(where, in, last - first, heads.data, out, op, initial);
}

__WITHOUT_POLICY(inclusive_scan) __WITHOUT_POLICY(exclusive_scan)
__WITHOUT_POLICY(transform_inclusive_scan) __WITHOUT_POLICY(transform_exclusive_scan)
__WITHOUT_POLICY(inclusive_scan_by_key) __WITHOUT_POLICY(exclusive_scan_by_key)

}
