/* The less used part of <type_traits>, whose macros it uses. */
#pragma once

namespace std {
__TRAIT(is_function, __is_function(T))
__TRAIT(is_union, __is_union(T))
__TRAIT(is_object, __is_object(T))
__TRAIT(is_volatile, __is_volatile(T))
__TRAIT(is_empty, __is_empty(T))
__TRAIT(is_abstract, __is_abstract(T))
__TRAIT(is_polymorphic, __is_polymorphic(T))
__TRAIT(is_lvalue_reference, __is_lvalue_reference(T))
__TRAIT(is_rvalue_reference, __is_rvalue_reference(T))
__TRAIT(is_member_pointer, __is_member_pointer(T))
__TRAIT(is_destructible, __is_destructible(T))
__TRAIT(is_copy_constructible, __is_constructible(T, const T &))
__TRAIT(is_move_constructible, __is_constructible(T, T &&))
__TRAIT(is_copy_assignable, __is_assignable(T &, const T &))
__TRAIT(is_move_assignable, __is_assignable(T &, T &&))
__TRAIT(is_nothrow_move_constructible, __is_nothrow_constructible(T, T &&))
__TRAIT(is_nothrow_move_assignable, __is_nothrow_assignable(T &, T &&))
__TRAIT(is_nothrow_copy_constructible, __is_nothrow_constructible(T, const T &))
__TRAIT(is_nothrow_default_constructible, __is_nothrow_constructible(T))
__TRAIT(is_nothrow_destructible, __is_nothrow_destructible(T))
__TRAIT(is_member_function_pointer, __is_member_function_pointer(T))
__TRAIT(is_member_object_pointer, __is_member_object_pointer(T))
__TRAIT(is_null_pointer, __is_same(__remove_cv(T), nullptr_t))
__TRAIT(is_aggregate, __is_aggregate(T))
__TRAIT(is_final, __is_final(T))
__TRAIT(is_trivially_default_constructible, __is_trivially_constructible(T))
__TRAIT(is_trivially_copy_constructible, __is_trivially_constructible(T, const T &))
__TRAIT(is_trivially_move_constructible, __is_trivially_constructible(T, T &&))
__TRAIT(is_trivially_copy_assignable, __is_trivially_assignable(T &, const T &))
__TRAIT(has_virtual_destructor, __has_virtual_destructor(T))
template <class T, class... A> struct is_trivially_constructible : bool_constant<__is_trivially_constructible(T, A...)> {};
template <class T, class... A> struct is_nothrow_constructible : bool_constant<__is_nothrow_constructible(T, A...)> {};
template <size_t size, size_t align = 16> using aligned_storage_t = typename aligned_storage<size, align>::type;
template <class T> constexpr size_t alignment_of_v = alignof(T);
__TRANSFORM(remove_cvref)
__TRANSFORM(add_lvalue_reference)
__TRANSFORM(add_rvalue_reference)

template <class T> struct add_const { typedef const T type; };
template <class T> using add_const_t = const T;
template <class T, unsigned I = 0> struct extent : integral_constant<size_t, __array_extent(T, I)> {};
template <class T, unsigned I = 0> constexpr size_t extent_v = extent<T, I>::value;
template <class T, class... A> constexpr bool is_constructible_v = is_constructible<T, A...>::value;

template <class... B> struct conjunction : bool_constant<(bool(B::value) && ...)> {};
template <class... B> struct disjunction : bool_constant<(bool(B::value) || ...)> {};
template <class B> struct negation : bool_constant<!bool(B::value)> {};
template <class... B> constexpr bool conjunction_v = conjunction<B...>::value;
template <class... B> constexpr bool disjunction_v = disjunction<B...>::value;
template <class B> constexpr bool negation_v = negation<B>::value;

template <class, class F, class... A> struct __can_call : false_type {};
template <class F, class... A> struct __can_call<void_t<invoke_result_t<F, A...>>, F, A...> : true_type {};
template <class F, class... A> struct is_invocable : __can_call<void, F, A...> {};
template <class F, class... A> constexpr bool is_invocable_v = is_invocable<F, A...>::value;
}
