#pragma once
#include <thrust/detail/algorithms.h>

namespace thrust {

/* Elements are copied as bytes, so it makes no difference whether there was one before. */
template <class... A> void uninitialized_fill(A... arguments) { thrust::fill(arguments...); }
template <class... A> auto uninitialized_fill_n(A... arguments) { return thrust::fill_n(arguments...); }
template <class... A> auto uninitialized_copy(A... arguments) { return thrust::copy(arguments...); }
template <class... A> auto uninitialized_copy_n(A... arguments) { return thrust::copy_n(arguments...); }

}
