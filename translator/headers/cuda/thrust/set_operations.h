/* Operations on sorted ranges. The nth of equal elements in one range is matched with the nth in the other. */
#pragma once

#include <thrust/detail/algorithms.h>

namespace thrust {
namespace detail {

/* Whether an element's having a match in the other range is as `wanted`. */
template <class A, class B, class Less> struct matches {
    static constexpr int __space = anywhere;
    A own;
    B other;
    long other_count;
    mutable Less less;
    bool wanted;
    __BOTH bool __at(long i) const {
        value_of<A> value = detail::element(own, i);
        long match = detail::searched<lower>(other, other_count, value, less) + i - detail::searched<lower>(own, i, value, less);
        return (match < other_count && !less(value, detail::element(other, match))) == wanted;
    }
};

template <bool D, class A, class B, class Out, class Less>
Out copy_by_match(policy<D> where, A first, A last, B second, B second_last, Out out, Less less, bool wanted) {
    selection<D> chosen(where, last - first, matches<A, B, Less>{first, second, second_last - second, less, wanted});
    chosen.copy_marked(detail::unwrapped(first), detail::unwrapped(out));
    return out + chosen.marked_count();
}
}

#define __SET_OPERATION(name)                                               \
    template <bool D, class A, class B, class Out, class Less = less<void>> \
    Out name(detail::policy<D> where, A first, A last, B second, B second_last, Out out, Less less = Less())

__SET_OPERATION(set_intersection) { return detail::copy_by_match(where, first, last, second, second_last, out, less, true); }
__SET_OPERATION(set_difference) { return detail::copy_by_match(where, first, last, second, second_last, out, less, false); }
__SET_OPERATION(set_union) {
    detail::temporary<D, detail::value_of<B>> added(where, second_last - second);
    return thrust::merge(where, first, last, added.data, thrust::set_difference(where, second, second_last, first, last, added.data, less), out, less);
}
__SET_OPERATION(set_symmetric_difference) {
    detail::temporary<D, detail::value_of<A>> kept(where, last - first);
    detail::temporary<D, detail::value_of<B>> added(where, second_last - second);
    return thrust::merge(where, kept.data, thrust::set_difference(where, first, last, second, second_last, kept.data, less),
                         added.data, thrust::set_difference(where, second, second_last, first, last, added.data, less), out, less);
}
#undef __SET_OPERATION

__WITHOUT_POLICY(set_intersection) __WITHOUT_POLICY(set_difference) __WITHOUT_POLICY(set_union) __WITHOUT_POLICY(set_symmetric_difference)

}
