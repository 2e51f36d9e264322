/* Products of small matrices by a warp, with shuffles and plain arithmetic in place of the tensor cores. */
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

#ifdef __CUDACC__
namespace nvcuda {
namespace wmma {

struct matrix_a {};
struct matrix_b {};
struct accumulator {};
struct row_major {};
struct col_major {};
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32 {};
}

/* Rounds to 10 bits of mantissa, halves away from zero. */
__device__ inline float __float_to_tf32(float value) {
    return isfinite(value) ? __uint_as_float((__float_as_uint(value) + 0x1000) & 0xffffe000) : value;
}

__device__ inline int __lane() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }

/* A matrix in blocks of 8 by 8, counted down the columns. Of each block a lane has two neighbours in a row, as in
   the accumulators of current GPUs. The second factor is kept transposed. */
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    static_assert(K % 8 == 0, "cuport supports fragments whose sides are multiples of 8");
    static constexpr int __rows = std::is_same<Use, matrix_b>::value ? N : M;
    static constexpr int num_elements = __rows * (std::is_same<Use, accumulator>::value ? N : K) / 32, num_storage_elements = num_elements;
    typedef std::conditional_t<__is_same(T, precision::tf32), float, T> element_type, storage_element_type;
    element_type x[num_elements];

    static __device__ size_t __offset(int element, unsigned stride, bool by_rows) {
        size_t row = element / 2 % (__rows / 8) * 8 + __lane() / 4, column = element / 2 / (__rows / 8) * 8 + __lane() % 4 * 2 + element % 2;
        return by_rows ? row * stride + column : column * stride + row;
    }
    /* The element in a column of one of the eight rows of a band. */
    template <class Sum> __device__ Sum __fetch(int band, int row, int column) const {
        Sum value = x[(column / 8 * (__rows / 8) + band) * 2 + column % 2];
        if constexpr (std::is_same<T, precision::tf32>::value) value = __uint_as_float(__float_as_uint(value) & 0xffffe000);
        return __shfl_sync(0xffffffff, value, row * 4 + column % 8 / 2);
    }
};

template <class Fragment, class T> __device__ void fill_fragment(Fragment &part, T value) {
    for (int i = 0; i < Fragment::num_elements; i++) part.x[i] = value;
}
template <class Fragment, class T> __device__ void load_matrix_sync(Fragment &part, const T *source, unsigned stride, layout_t layout) {
    __syncwarp();
    for (int i = 0; i < Fragment::num_elements; i++) part.x[i] = source[Fragment::__offset(i, stride, layout == mem_row_major)];
    __syncwarp();
}
template <class Use, int M, int N, int K, class T, class Layout, class Element>
__device__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &part, const Element *source, unsigned stride) {
    bool by_rows = std::is_same<Layout, row_major>::value == std::is_same<Use, matrix_a>::value;
    wmma::load_matrix_sync(part, source, stride, by_rows ? mem_row_major : mem_col_major);
}
template <class Fragment, class T> __device__ void store_matrix_sync(T *target, const Fragment &part, unsigned stride, layout_t layout) {
    __syncwarp();
    for (int i = 0; i < Fragment::num_elements; i++) target[Fragment::__offset(i, stride, layout == mem_row_major)] = part.x[i];
    __syncwarp();
}

template <int M, int N, int K, class T, class A, class B, class C>
__device__ void mma_sync(fragment<accumulator, M, N, K, T> &result, const A &a, const B &b, const C &addend) {
    typedef std::conditional_t<__is_integral(T), int, float> Sum;
    for (int i = 0; i < M * N / 32; i++) {
        Sum sum = addend.x[i];
        for (int k = 0; k < K; k++)
            sum += a.template __fetch<Sum>(i / 2 % (M / 8), __lane() / 4, k) * b.template __fetch<Sum>(i / 2 / (M / 8), __lane() % 4 * 2 + i % 2, k);
        result.x[i] = sum;
    }
}

}
}
#endif
