/* The algorithms that keep some elements, in their order. */
#pragma once

#include <thrust/detail/basics.h>
#include <thrust/detail/selection.h>

namespace thrust {

template <bool D, class In, class Stencil, class Out, class P> Out copy_if(detail::policy<D> where, In first, In last, Stencil stencil, Out out, P holds) {
    if constexpr (D) {
        detail::selection<true> wanted(where, last - first, detail::mapped<Stencil, P>{stencil, holds});
        wanted.copy_marked(detail::unwrapped(first), detail::unwrapped(out));
        return out + wanted.marked_count();
    } else {
        for (; first != last; ++first, ++stencil)
            if (holds(*stencil)) *out = *first, ++out;
        return out;
    }
}
template <bool D, class In, class Out, class P> Out copy_if(detail::policy<D> where, In first, In last, Out out, P holds) {
    return thrust::copy_if(where, first, last, first, out, holds);
}
template <bool D, class In, class Out, class P> Out remove_copy_if(detail::policy<D> where, In first, In last, Out out, P holds) {
    return thrust::copy_if(where, first, last, out, thrust::not_fn(holds));
}
template <bool D, class In, class Stencil, class Out, class P> Out remove_copy_if(detail::policy<D> where, In first, In last, Stencil stencil, Out out, P holds) {
    return thrust::copy_if(where, first, last, stencil, out, thrust::not_fn(holds));
}
template <bool D, class In, class Out, class T> Out remove_copy(detail::policy<D> where, In first, In last, Out out, T value) {
    return thrust::remove_copy_if(where, first, last, out, detail::equal_to_value<T>{value});
}

template <bool D, class It, class Stencil, class P> It remove_if(detail::policy<D> where, It first, It last, Stencil stencil, P holds) {
    detail::selection<D> kept(where, last - first, detail::mapped<Stencil, detail::negation<P>>{stencil, {holds}});
    kept.keep_marked(detail::unwrapped(first));
    return first + kept.marked_count();
}
template <bool D, class It, class P> It remove_if(detail::policy<D> where, It first, It last, P holds) {
    return thrust::remove_if(where, first, last, first, holds);
}
template <bool D, class It, class T> It remove(detail::policy<D> where, It first, It last, T value) {
    return thrust::remove_if(where, first, last, detail::equal_to_value<T>{value});
}

template <bool D, class It, class Equal = equal_to<void>> It unique(detail::policy<D> where, It first, It last, Equal equal = Equal()) {
    detail::selection<D> heads(where, last - first, detail::key_changes<It, Equal>{first, equal});
    heads.keep_marked(detail::unwrapped(first));
    return first + heads.marked_count();
}
template <bool D, class In, class Out, class Equal = equal_to<void>> Out unique_copy(detail::policy<D> where, In first, In last, Out out, Equal equal = Equal()) {
    detail::selection<D> heads(where, last - first, detail::key_changes<In, Equal>{first, equal});
    heads.copy_marked(detail::unwrapped(first), detail::unwrapped(out));
    return out + heads.marked_count();
}
template <bool D, class Keys, class Values, class Equal = equal_to<void>>
pair<Keys, Values> unique_by_key(detail::policy<D> where, Keys first, Keys last, Values values, Equal equal = Equal()) {
    detail::selection<D> heads(where, last - first, detail::key_changes<Keys, Equal>{first, equal});
    heads.keep_marked(detail::unwrapped(first));
    heads.keep_marked(detail::unwrapped(values));
    long count = heads.marked_count();
    return {first + count, values + count};
}

template <bool D, class Keys, class Values, class KeysOut, class Out, class Equal = equal_to<void>>
pair<KeysOut, Out> unique_by_key_copy(detail::policy<D> where, Keys first, Keys last, Values values, KeysOut keys_out, Out out, Equal equal = Equal()) {
    detail::selection<D> heads(where, last - first, detail::key_changes<Keys, Equal>{first, equal});
    heads.copy_marked(detail::unwrapped(first), detail::unwrapped(keys_out));
    heads.copy_marked(detail::unwrapped(values), detail::unwrapped(out));
    long count = heads.marked_count();
    return {keys_out + count, out + count};
}
template <bool D, class It, class Equal = equal_to<void>> long unique_count(detail::policy<D> where, It first, It last, Equal equal = Equal()) {
    return detail::selection<D>(where, last - first, detail::key_changes<It, Equal>{first, equal}).marked_count();
}

template <bool D, class In, class Yes, class No, class P> pair<Yes, No> stable_partition_copy(detail::policy<D> where, In first, In last, Yes yes, No no, P holds) {
    return {thrust::copy_if(where, first, last, yes, holds), thrust::remove_copy_if(where, first, last, no, holds)};
}
template <bool D, class In, class Yes, class No, class P> pair<Yes, No> partition_copy(detail::policy<D> where, In first, In last, Yes yes, No no, P holds) {
    return thrust::stable_partition_copy(where, first, last, yes, no, holds);
}
template <bool D, class It, class Stencil, class P> It stable_partition(detail::policy<D> where, It first, It last, Stencil stencil, P holds) {
    detail::selection<D> front(where, last - first, detail::mapped<Stencil, P>{stencil, holds});
    detail::temporary<D, detail::value_of<It>> copies(where, last - first);
    detail::run_steps<detail::copying>(where, last - first, detail::unwrapped(first), copies.data);
    front.copy_marked(copies.data, detail::unwrapped(first));
    long count = front.marked_count();
    detail::run_steps<detail::rejecting>(where, last - first, copies.data, front.counts.data, detail::unwrapped(first), count, 1L);
    detail::finish(where);
    return first + count;
}
template <bool D, class It, class P> It stable_partition(detail::policy<D> where, It first, It last, P holds) {
    return thrust::stable_partition(where, first, last, first, holds);
}
template <bool D, class It, class... Rest> It partition(detail::policy<D> where, It first, It last, Rest... rest) {
    return thrust::stable_partition(where, first, last, rest...);
}

__WITHOUT_POLICY(copy_if) __WITHOUT_POLICY(remove_copy) __WITHOUT_POLICY(remove_copy_if) __WITHOUT_POLICY(remove)
__WITHOUT_POLICY(remove_if) __WITHOUT_POLICY(unique) __WITHOUT_POLICY(unique_copy) __WITHOUT_POLICY(unique_by_key)
__WITHOUT_POLICY(partition) __WITHOUT_POLICY(stable_partition) __WITHOUT_POLICY(partition_copy)
__WITHOUT_POLICY(stable_partition_copy) __WITHOUT_POLICY(unique_by_key_copy) __WITHOUT_POLICY(unique_count)

}
