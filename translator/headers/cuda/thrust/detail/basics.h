/* Execution policies, function objects and copies: what every header of Thrust brings. */
#pragma once

#include <bits/min_max.h>
#include <thrust/detail/iterators.h>

#define THRUST_VERSION 300001
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0
#define THRUST_SUBMINOR_VERSION 1

/* The form of an algorithm without a policy. It runs on the host only if its iterators are the host's. */
#define __WITHOUT_POLICY(name)                                                                      \
    template <class First, class... Rest, std::__when<detail::is_iterator<First>> = 0> auto name(First first, Rest... rest) { \
        return thrust::name(detail::policy_for<First, Rest...>{}, first, rest...);                  \
    }

namespace thrust {

constexpr detail::policy<false> host = {}, seq = {};
constexpr detail::policy<true> device = {};
namespace cuda {
constexpr detail::policy<true> par = {}, par_nosync = {};
}

using ::cuda::maximum;
using ::cuda::minimum;
using std::divides;
using std::equal_to;
using std::greater;
using std::greater_equal;
using std::less;
using std::less_equal;
using std::max;
using std::min;
using std::minus;
using std::multiplies;
using std::not_equal_to;
using std::plus;
using std::swap;

#define __UNARY_OBJECT(name, Result, result) \
    template <class T> struct name { __BOTH Result operator()(const T &x) const { return result; } };
#define __BINARY_OBJECT(name, Result, op) \
    template <class T> struct name { __BOTH Result operator()(const T &a, const T &b) const { return a op b; } };
__UNARY_OBJECT(identity, T, x)
__UNARY_OBJECT(negate, T, -x)
__UNARY_OBJECT(square, T, x * x)
__UNARY_OBJECT(logical_not, bool, !x)
__BINARY_OBJECT(modulus, T, %)
__BINARY_OBJECT(logical_and, bool, &&)
__BINARY_OBJECT(logical_or, bool, ||)
__BINARY_OBJECT(bit_and, T, &)
__BINARY_OBJECT(bit_or, T, |)
__BINARY_OBJECT(bit_xor, T, ^)

template <class A, class R> struct unary_function { typedef A argument_type; typedef R result_type; };
template <class A, class B, class R> struct binary_function { typedef A first_argument_type; typedef B second_argument_type; typedef R result_type; };

namespace detail {
template <class... Arguments> using policy_for = policy<(space_of<Arguments> | ...) != on_host>;
template <class It> constexpr bool is_on_device = space_of<It> & on_device;

template <class F> struct negation {
    mutable F function;
    template <class... A> __BOTH bool operator()(A &&...arguments) const { return !function(static_cast<A &&>(arguments)...); }
};
template <class T> struct equal_to_value {
    T value;
    template <class U> __BOTH bool operator()(const U &other) const { return other == value; }
};

__STEP(filling, class Out, class T)(long i, Out out, T value) { detail::element(out, i) = value; } };

template <class T> void copy_bytes(T *target, const T *source, long count) {
    if (count > 0) expect_success(cudaMemcpy(target, source, count * sizeof(T), cudaMemcpyDefault));
}

/* What is not a plain array of the same type passes through one on its side. */
template <class In, class Out> Out copy_to_host(In in, long count, Out out) {
    typedef value_of<In> T;
    if constexpr (__HOLDS(!__is_pointer(In))) {
        temporary<true, T> copies({}, count);
        detail::run_steps<copying>(device, count, in, copies.data);
        return detail::copy_to_host(copies.data, count, out);
    } else if constexpr (__HOLDS(__is_same(Out, T *))) {
        detail::copy_bytes<T>(out, in, count);
        return out + count;
    } else {
        temporary<false, T> copies({}, count);
        detail::copy_bytes<T>(copies.data, in, count);
        for (long i = 0; i < count; i++, ++out) *out = copies.data[i];
        return out;
    }
}

template <class In, class Out> void copy_to_device(In in, long count, Out out) {
    typedef value_of<Out> T;
    if constexpr (__HOLDS(!__is_pointer(Out))) {
        temporary<true, T> copies({}, count);
        detail::copy_to_device(in, count, copies.data);
        detail::run_steps<copying>(device, count, copies.data, out);
    } else if constexpr (__HOLDS(points_to<In, T>)) {
        detail::copy_bytes<T>(out, in, count);
    } else {
        temporary<false, T> copies({}, count);
        for (long i = 0; i < count; i++, ++in) copies.data[i] = *in;
        detail::copy_bytes<T>(out, copies.data, count);
    }
}
}

template <class F> __BOTH detail::negation<F> not_fn(F function) { return {function}; }

template <bool D, class In, class Out> Out copy(detail::policy<D> where, In first, In last, Out out) {
    if constexpr (D) {
        detail::run_steps<detail::copying>(where, last - first, detail::unwrapped(first), detail::unwrapped(out));
        detail::finish(where);
        return out + (last - first);
    } else {
        for (; first != last; ++first, ++out) *out = *first;
        return out;
    }
}

template <class In, class Out> Out copy(In first, In last, Out out) {
    if constexpr (__HOLDS(detail::is_on_device<In> && (!detail::is_ours<Out> || detail::space_of<Out> == detail::on_host))) {
        return detail::copy_to_host(detail::unwrapped(first), last - first, out);
    } else if constexpr (__HOLDS(detail::is_on_device<Out> && detail::space_of<In> == detail::on_host)) {
        long count = std::distance(first, last);
        detail::copy_to_device(first, count, detail::unwrapped(out));
        return out + count;
    } else {
        return thrust::copy(detail::policy<detail::is_on_device<In> || detail::is_on_device<Out>>{}, first, last, out);
    }
}

template <bool D, class In, class Out> Out copy_n(detail::policy<D> where, In first, long count, Out out) {
    return thrust::copy(where, first, first + count, out);
}
template <class In, class Out> Out copy_n(In first, long count, Out out) { return thrust::copy(first, first + count, out); }

template <bool D, class It, class T> It fill_n(detail::policy<D> where, It first, long count, T value) {
    detail::run_steps<detail::filling>(where, count, detail::unwrapped(first), (detail::value_of<It>)value);
    detail::finish(where);
    return first + count;
}
template <bool D, class It, class T> void fill(detail::policy<D> where, It first, It last, T value) {
    thrust::fill_n(where, first, last - first, value);
}
__WITHOUT_POLICY(fill_n)
__WITHOUT_POLICY(fill)

}
