/* The algorithms that treat each element on its own. */
#pragma once

#include <thrust/detail/basics.h>

namespace thrust {
namespace detail {
__STEP(visiting, class It, class F)(long i, It it, F function) { function(detail::element(it, i)); } };
__STEP(generating, class Out, class F)(long i, Out out, F function) { detail::element(out, i) = function(); } };
__STEP(counting, class Out, class T)(long i, Out out, T first, T step) { detail::element(out, i) = (T)(first + step * (T)i); } };
__STEP(transforming, class In, class Out, class F)(long i, In in, Out out, F function) {
    detail::element(out, i) = function(detail::element(in, i));
} };
__STEP(combining, class A, class B, class Out, class F)(long i, A a, B b, Out out, F function) {
    detail::element(out, i) = function(detail::element(a, i), detail::element(b, i));
} };
__STEP(copying_marked, class In, class Marks, class Out)(long i, In in, Marks marks, Out out) {
    if (detail::element(marks, i)) detail::element(out, i) = detail::element(in, i);
} };
__STEP(replacing, class In, class Out, class P, class T)(long i, In in, Out out, P holds, T value) {
    if (holds(detail::element(in, i))) detail::element(out, i) = value;
    else detail::element(out, i) = detail::element(in, i);
} };
__STEP(swapping, class A, class B)(long i, A a, B b) {
    value_of<A> old = detail::element(a, i);
    detail::element(a, i) = detail::element(b, i);
    detail::element(b, i) = old;
} };
__STEP(differencing, class T, class Out, class F)(long i, T *in, Out out, F function) {
    if (i == 0) detail::element(out, 0) = in[0];
    else detail::element(out, i) = function(in[i], in[i - 1]);
} };

/* Runs a step whose arguments are the program's own, and waits for it. */
template <class Step, bool D, class... Arguments> void complete(policy<D> where, long count, Arguments... arguments) {
    detail::run_steps<Step>(where, count, detail::unwrapped(arguments)...);
    detail::finish(where);
}
}

template <bool D, class It, class F> It for_each_n(detail::policy<D> where, It first, long count, F function) {
    if constexpr (D) detail::complete<detail::visiting>(where, count, first, function);
    else for (long i = 0; i < count; i++) function(first[i]);
    return first + count;
}
template <bool D, class It, class F> It for_each(detail::policy<D> where, It first, It last, F function) {
    return thrust::for_each_n(where, first, last - first, function);
}

/* On the host one generator gives all the values, so it may have state. */
template <bool D, class It, class F> It generate_n(detail::policy<D> where, It first, long count, F function) {
    if constexpr (D) detail::complete<detail::generating>(where, count, first, function);
    else for (long i = 0; i < count; i++) first[i] = function();
    return first + count;
}
template <bool D, class It, class F> void generate(detail::policy<D> where, It first, It last, F function) {
    thrust::generate_n(where, first, last - first, function);
}

template <bool D, class It, class T = detail::value_of<It>> void sequence(detail::policy<D> where, It first, It last, T start = 0, T step = 1) {
    detail::complete<detail::counting>(where, last - first, first, start, step);
}
template <bool D, class It, class F> void tabulate(detail::policy<D> where, It first, It last, F function) {
    detail::complete<detail::transforming>(where, last - first, detail::indexes(), first, function);
}

template <bool D, class In, class Out, class F> Out transform(detail::policy<D> where, In first, In last, Out out, F function) {
    detail::complete<detail::transforming>(where, last - first, first, out, function);
    return out + (last - first);
}
template <bool D, class A, class B, class Out, class F> Out transform(detail::policy<D> where, A first, A last, B second, Out out, F function) {
    detail::complete<detail::combining>(where, last - first, first, second, out, function);
    return out + (last - first);
}
template <bool D, class In, class Stencil, class Out, class F, class P>
Out transform_if(detail::policy<D> where, In first, In last, Stencil stencil, Out out, F function, P holds) {
    detail::complete<detail::copying_marked>(where, last - first, detail::mapped<In, F>{first, function}, detail::mapped<Stencil, P>{stencil, holds}, out);
    return out + (last - first);
}
template <bool D, class In, class Out, class F, class P> Out transform_if(detail::policy<D> where, In first, In last, Out out, F function, P holds) {
    return thrust::transform_if(where, first, last, first, out, function, holds);
}

template <bool D, class It, class Stencil, class P, class T> void replace_if(detail::policy<D> where, It first, It last, Stencil stencil, P holds, T value) {
    detail::complete<detail::copying_marked>(where, last - first, constant_iterator<T>(value), detail::mapped<Stencil, P>{stencil, holds}, first);
}
template <bool D, class It, class P, class T> void replace_if(detail::policy<D> where, It first, It last, P holds, T value) {
    thrust::replace_if(where, first, last, first, holds, value);
}
template <bool D, class It, class T> void replace(detail::policy<D> where, It first, It last, T old, T value) {
    thrust::replace_if(where, first, last, detail::equal_to_value<T>{old}, value);
}

template <bool D, class In, class Out, class P, class T> Out replace_copy_if(detail::policy<D> where, In first, In last, Out out, P holds, T value) {
    detail::complete<detail::replacing>(where, last - first, first, out, holds, value);
    return out + (last - first);
}
template <bool D, class In, class Out, class T> Out replace_copy(detail::policy<D> where, In first, In last, Out out, T old, T value) {
    return thrust::replace_copy_if(where, first, last, out, detail::equal_to_value<T>{old}, value);
}

template <bool D, class Map, class In, class Out> Out gather(detail::policy<D> where, Map first, Map last, In in, Out out) {
    detail::complete<detail::gathering>(where, last - first, first, in, out);
    return out + (last - first);
}
template <bool D, class Map, class Stencil, class In, class Out, class P = identity<detail::value_of<Stencil>>>
Out gather_if(detail::policy<D> where, Map first, Map last, Stencil stencil, In in, Out out, P holds = P()) {
    detail::complete<detail::copying_marked>(where, last - first, permutation_iterator<In, Map>(in, first), detail::mapped<Stencil, P>{stencil, holds}, out);
    return out + (last - first);
}
template <bool D, class In, class Map, class Out> void scatter(detail::policy<D> where, In first, In last, Map map, Out out) {
    detail::complete<detail::copying>(where, last - first, first, permutation_iterator<Out, Map>(out, map));
}
template <bool D, class In, class Map, class Stencil, class Out, class P = identity<detail::value_of<Stencil>>>
void scatter_if(detail::policy<D> where, In first, In last, Map map, Stencil stencil, Out out, P holds = P()) {
    detail::complete<detail::copying_marked>(where, last - first, first, detail::mapped<Stencil, P>{stencil, holds}, permutation_iterator<Out, Map>(out, map));
}

template <bool D, class A, class B> B swap_ranges(detail::policy<D> where, A first, A last, B second) {
    detail::complete<detail::swapping>(where, last - first, first, second);
    return second + (last - first);
}
template <bool D, class It> void reverse(detail::policy<D> where, It first, It last) {
    detail::complete<detail::swapping>(where, (last - first) / 2, first, reverse_iterator<It>(last));
}
template <bool D, class In, class Out> Out reverse_copy(detail::policy<D> where, In first, In last, Out out) {
    detail::complete<detail::copying>(where, last - first, reverse_iterator<In>(last), out);
    return out + (last - first);
}

template <bool D, class In, class Out, class F = minus<detail::value_of<In>>>
Out adjacent_difference(detail::policy<D> where, In first, In last, Out out, F function = F()) {
    detail::temporary<D, detail::value_of<In>> copies(where, last - first);
    detail::run_steps<detail::copying>(where, last - first, detail::unwrapped(first), copies.data);
    detail::complete<detail::differencing>(where, last - first, copies.data, out, function);
    return out + (last - first);
}

__WITHOUT_POLICY(for_each) __WITHOUT_POLICY(for_each_n) __WITHOUT_POLICY(generate) __WITHOUT_POLICY(generate_n)
__WITHOUT_POLICY(sequence) __WITHOUT_POLICY(tabulate) __WITHOUT_POLICY(transform) __WITHOUT_POLICY(transform_if)
__WITHOUT_POLICY(replace) __WITHOUT_POLICY(replace_if) __WITHOUT_POLICY(gather) __WITHOUT_POLICY(scatter)
__WITHOUT_POLICY(scatter_if) __WITHOUT_POLICY(swap_ranges) __WITHOUT_POLICY(reverse) __WITHOUT_POLICY(reverse_copy)
__WITHOUT_POLICY(adjacent_difference) __WITHOUT_POLICY(gather_if) __WITHOUT_POLICY(replace_copy) __WITHOUT_POLICY(replace_copy_if)

}
