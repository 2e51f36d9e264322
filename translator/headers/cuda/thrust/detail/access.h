/* How Thrust's and CUB's algorithms see an iterator: by index, and where its elements are. */
#pragma once

#include <bits/iterator_base.h>
#include <cuda_extremes.h>
#include <cuda_runtime.h>
#include <utility>

#define __BOTH __host__ __device__

/* Only as a template argument does a condition on types reach the translator as a value. */
#define __HOLDS(...) std::bool_constant<(__VA_ARGS__)>::value

namespace thrust {
template <class T> class device_ptr;

namespace detail {

/* Iterators of these headers have `__space`, and `__at` for the element itself rather than a proxy. */
enum { anywhere = 0, on_host = 1, on_device = 2 };
template <class T, class = void> constexpr bool is_ours = false;
template <class T> constexpr bool is_ours<T, decltype((void)T::__space)> = true;
template <class T, class = void> constexpr bool is_iterator = __is_pointer(T) && !__is_function(__remove_pointer(T));
template <class T> constexpr bool is_iterator<T, std::void_t<typename T::iterator_category>> = true;
template <class T, bool = is_ours<T>> constexpr int space_of = is_iterator<T> ? on_host : anywhere;
template <class T> constexpr int space_of<T, true> = T::__space;

template <class It> __BOTH decltype(auto) element(It it, long index) {
    if constexpr (__HOLDS(is_ours<It>)) return it.__at(index);
    else return it[index];
}

template <class It> using value_of = typename std::iterator_traits<It>::value_type;
template <class It> using element_of = decltype(detail::element(std::declval<It>(), 0));

template <class T> T *unwrapped(device_ptr<T> pointer) { return pointer.get(); }
template <class It> It unwrapped(It it) { return it; }

/* What `cuport-kernels` takes. */
template <class T> constexpr bool is_number = __is_arithmetic(T) && !__is_same(T, bool) && sizeof(T) <= 8;
template <class It, class T> constexpr bool points_to = __is_same(It, T *) || __is_same(It, const T *);
template <class It> constexpr bool points_to_numbers = false;
template <class T> constexpr bool points_to_numbers<T *> = is_number<__remove_const(T)>;
template <template <class> class Object, class Op, class T>
constexpr bool is_operation = __is_same(Op, Object<T>) || __is_same(Op, Object<void>);

}
}
