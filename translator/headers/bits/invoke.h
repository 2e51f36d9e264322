/* Calls of anything that can be called, pointers to members included. */
#pragma once
#include <bits/reference_wrapper.h>
#include <bits/core_traits.h>

namespace std {
template <class F, class... A, __when<!__is_member_pointer(__decay(F))> = 0, class R = decltype(declval<F>()(declval<A>()...))>
R invoke(F &&function, A &&...arguments) {
    return static_cast<F &&>(function)(static_cast<A &&>(arguments)...);
}

template <class C, class O> auto &__object_of(O &object) {
    if constexpr (bool_constant<__is_base_of(C, O)>::value) return object;
    else return *object;
}
template <class C, class O> O &__object_of(reference_wrapper<O> &object) { return object.get(); }
template <class M, class C, class O, class... A> decltype(auto) invoke(M C::*member, O &&object, A &&...arguments) {
    if constexpr (bool_constant<__is_function(M)>::value) return (std::__object_of<C>(object).*member)(static_cast<A &&>(arguments)...);
    else return std::__object_of<C>(object).*member;
}
}
