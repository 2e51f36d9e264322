/* No include guard around the macro: each inclusion looks at NDEBUG again. */
#include <bits/c_linkage.h>

#ifndef _ASSERT_H
#define _ASSERT_H 1
#if !defined(__cplusplus)
RUST("@stops assert!($0)") void __cuport_assert(_Bool holds);
#define static_assert _Static_assert
#elif __cplusplus >= 201402L
/* The body only lets constant expressions assert. */
RUST("@stops assert!($0)") __host__ __device__ constexpr void __cuport_assert(bool holds) {}
#else
RUST("@stops assert!($0)") __host__ __device__ void __cuport_assert(bool holds);
#endif
#endif

#undef assert
#if defined(NDEBUG)
#define assert(...) ((void)0)
#elif defined(__cplusplus)
#define assert(...) __cuport_assert(static_cast<bool>(__VA_ARGS__))
#else
#define assert(...) __cuport_assert((__VA_ARGS__))
#endif
