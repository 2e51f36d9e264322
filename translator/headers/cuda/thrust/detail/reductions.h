/* Reductions, and the searches that are made of them. */
#pragma once

#include <thrust/detail/basics.h>
#include <thrust/detail/selection.h>

namespace thrust {
namespace detail {
template <bool D, class In, class T, class Op> T fold(policy<D> where, In in, long count, T initial, Op op) {
    temporary<D, T> result(where, 1);
    detail::fold_into(where, in, count, result.data, initial, op);
    return detail::fetch(where, result.data);
}

template <class Marks> struct ones_where {
    static constexpr int __space = anywhere;
    Marks marks;
    __BOTH long __at(long i) const { return detail::element(marks, i) ? 1 : 0; }
};
template <class Marks> struct indexes_where {
    static constexpr int __space = anywhere;
    Marks marks;
    long count;
    __BOTH long __at(long i) const { return detail::element(marks, i) ? i : count; }
};
template <bool D, class Marks> long first_marked(policy<D> where, Marks marks, long count) {
    return detail::fold(where, indexes_where<Marks>{marks, count}, count, count, minimum<long>());
}

/* Of two indexes, that of the lesser or the greater element. The lower one wins a tie. */
template <bool Greatest, class It, class Less> struct better_index {
    It it;
    mutable Less less;
    __BOTH long operator()(long a, long b) const {
        long low = a < b ? a : b, high = a < b ? b : a;
        return less(detail::element(it, Greatest ? low : high), detail::element(it, Greatest ? high : low)) ? high : low;
    }
};
}

template <bool D, class It, class T = detail::value_of<It>, class Op = plus<T>>
T reduce(detail::policy<D> where, It first, It last, T initial = T(), Op op = Op()) {
    return detail::fold(where, detail::unwrapped(first), last - first, initial, op);
}
template <bool D, class It, class F, class T, class Op> T transform_reduce(detail::policy<D> where, It first, It last, F function, T initial, Op op) {
    return detail::fold(where, detail::mapped<It, F>{first, function}, last - first, initial, op);
}
template <bool D, class A, class B, class T, class Op = plus<T>, class F = multiplies<T>>
T inner_product(detail::policy<D> where, A first, A last, B second, T initial, Op op = Op(), F function = F()) {
    return detail::fold(where, detail::combined<A, B, F>{first, second, function}, last - first, initial, op);
}

template <bool D, class Keys, class In, class KeysOut, class Out, class Equal = equal_to<detail::value_of<Keys>>, class Op = plus<detail::value_of<In>>>
pair<KeysOut, Out> reduce_by_key(detail::policy<D> where, Keys first, Keys last, In in, KeysOut keys_out, Out out, Equal equal = Equal(), Op op = Op()) {
    detail::key_changes<Keys, Equal> heads = {first, equal};
    detail::selection<D> runs(where, last - first, heads);
    runs.template fold_runs<detail::value_of<In>>(detail::unwrapped(in), heads, detail::unwrapped(out), op);
    if constexpr (__HOLDS(__is_same(Keys, KeysOut))) {
        if (first == keys_out) runs.keep_marked(first);
        else runs.copy_marked(detail::unwrapped(first), detail::unwrapped(keys_out));
    } else {
        runs.copy_marked(detail::unwrapped(first), detail::unwrapped(keys_out));
    }
    long count = runs.marked_count();
    return {keys_out + count, out + count};
}

template <bool D, class It, class P> long count_if(detail::policy<D> where, It first, It last, P holds) {
    return detail::fold(where, detail::ones_where<detail::mapped<It, P>>{{first, holds}}, last - first, 0L, plus<long>());
}
template <bool D, class It, class T> long count(detail::policy<D> where, It first, It last, T value) {
    return thrust::count_if(where, first, last, detail::equal_to_value<T>{value});
}

template <bool D, class It, class Less = less<detail::value_of<It>>> It min_element(detail::policy<D> where, It first, It last, Less less = Less()) {
    return first + detail::fold(where, detail::indexes(), last - first, 0L, detail::better_index<false, It, Less>{first, less});
}
template <bool D, class It, class Less = less<detail::value_of<It>>> It max_element(detail::policy<D> where, It first, It last, Less less = Less()) {
    return first + detail::fold(where, detail::indexes(), last - first, 0L, detail::better_index<true, It, Less>{first, less});
}
template <bool D, class It, class Less = less<detail::value_of<It>>>
pair<It, It> minmax_element(detail::policy<D> where, It first, It last, Less less = Less()) {
    return {thrust::min_element(where, first, last, less), thrust::max_element(where, first, last, less)};
}

template <bool D, class It, class P> It find_if(detail::policy<D> where, It first, It last, P holds) {
    return first + detail::first_marked(where, detail::mapped<It, P>{first, holds}, last - first);
}
template <bool D, class It, class P> It find_if_not(detail::policy<D> where, It first, It last, P holds) {
    return thrust::find_if(where, first, last, thrust::not_fn(holds));
}
template <bool D, class It, class T> It find(detail::policy<D> where, It first, It last, T value) {
    return thrust::find_if(where, first, last, detail::equal_to_value<T>{value});
}
template <bool D, class It, class P> bool any_of(detail::policy<D> where, It first, It last, P holds) {
    return thrust::find_if(where, first, last, holds) != last;
}
template <bool D, class It, class P> bool none_of(detail::policy<D> where, It first, It last, P holds) {
    return thrust::find_if(where, first, last, holds) == last;
}
template <bool D, class It, class P> bool all_of(detail::policy<D> where, It first, It last, P holds) {
    return thrust::find_if_not(where, first, last, holds) == last;
}

template <bool D, class A, class B, class Equal = equal_to<void>>
pair<A, B> mismatch(detail::policy<D> where, A first, A last, B second, Equal equal = Equal()) {
    long index = detail::first_marked(where, detail::combined<A, B, detail::negation<Equal>>{first, second, {equal}}, last - first);
    return {first + index, second + index};
}
template <bool D, class A, class B, class Equal = equal_to<void>> bool equal(detail::policy<D> where, A first, A last, B second, Equal equal = Equal()) {
    return thrust::mismatch(where, first, last, second, equal).first == last;
}
template <bool D, class It, class Less = less<detail::value_of<It>>> bool is_sorted(detail::policy<D> where, It first, It last, Less less = Less()) {
    long pairs = last - first - 1;
    return pairs <= 0 || detail::first_marked(where, detail::combined<It, It, Less>{first + 1, first, less}, pairs) == pairs;
}
template <bool D, class It, class Less = less<detail::value_of<It>>> It is_sorted_until(detail::policy<D> where, It first, It last, Less less = Less()) {
    if (first == last) return last;
    return first + (1 + detail::first_marked(where, detail::combined<It, It, Less>{first + 1, first, less}, last - first - 1));
}
template <bool D, class It, class P> It partition_point(detail::policy<D> where, It first, It last, P holds) {
    return thrust::find_if_not(where, first, last, holds);
}
template <bool D, class It, class P> bool is_partitioned(detail::policy<D> where, It first, It last, P holds) {
    return thrust::none_of(where, thrust::find_if_not(where, first, last, holds), last, holds);
}

__WITHOUT_POLICY(reduce) __WITHOUT_POLICY(transform_reduce) __WITHOUT_POLICY(inner_product) __WITHOUT_POLICY(reduce_by_key)
__WITHOUT_POLICY(count) __WITHOUT_POLICY(count_if) __WITHOUT_POLICY(min_element) __WITHOUT_POLICY(max_element)
__WITHOUT_POLICY(minmax_element) __WITHOUT_POLICY(find) __WITHOUT_POLICY(find_if) __WITHOUT_POLICY(find_if_not)
__WITHOUT_POLICY(any_of) __WITHOUT_POLICY(none_of) __WITHOUT_POLICY(all_of) __WITHOUT_POLICY(mismatch)
__WITHOUT_POLICY(equal) __WITHOUT_POLICY(is_sorted) __WITHOUT_POLICY(is_sorted_until)
__WITHOUT_POLICY(partition_point) __WITHOUT_POLICY(is_partitioned)

}
