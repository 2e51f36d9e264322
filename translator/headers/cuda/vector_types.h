/* The vector types with their `make_` functions, and dim3. */
#pragma once

#include <host_defines.h>

#ifdef __cplusplus
#define __VECTOR_NAME(name)
#else
#define __VECTOR_NAME(name) typedef struct name name;
#endif

#define __VECTOR(name, rust, alignment, fields, parameters, arguments) \
    struct RUST(rust) __align__(alignment) name { fields; };           \
    __VECTOR_NAME(name)                                                \
    RUST(rust "::new" arguments) __host__ __device__ name make_##name parameters;

#define __VECTOR_FIELDS(...) __VA_ARGS__
#define __VECTORS(name, rust, T, align1, align2, align4)                                      \
    __VECTOR(name##1, rust "1", align1, T x, (T), "($0)")                                     \
    __VECTOR(name##2, rust "2", align2, __VECTOR_FIELDS(T x, y), (T, T), "($0, $1)")          \
    __VECTOR(name##3, rust "3", align1, __VECTOR_FIELDS(T x, y, z), (T, T, T), "($0, $1, $2)") \
    __VECTOR(name##4, rust "4", align4, __VECTOR_FIELDS(T x, y, z, w), (T, T, T, T), "($0, $1, $2, $3)")

__VECTORS(char, "Char", signed char, 1, 2, 4)
__VECTORS(uchar, "Uchar", unsigned char, 1, 2, 4)
__VECTORS(short, "Short", short, 2, 4, 8)
__VECTORS(ushort, "Ushort", unsigned short, 2, 4, 8)
__VECTORS(int, "Int", int, 4, 8, 16)
__VECTORS(uint, "Uint", unsigned int, 4, 8, 16)
__VECTORS(long, "Long", long, 8, 16, 16)
__VECTORS(ulong, "Ulong", unsigned long, 8, 16, 16)
__VECTORS(longlong, "Long", long long, 8, 16, 16)
__VECTORS(ulonglong, "Ulong", unsigned long long, 8, 16, 16)
__VECTORS(float, "Float", float, 4, 8, 16)
__VECTORS(double, "Double", double, 8, 16, 16)

#define long4_16a long4
#define ulong4_16a ulong4
#define longlong4_16a longlong4
#define ulonglong4_16a ulonglong4
#define double4_16a double4
#define make_long4_16a make_long4
#define make_ulong4_16a make_ulong4
#define make_longlong4_16a make_longlong4
#define make_ulonglong4_16a make_ulonglong4
#define make_double4_16a make_double4

struct RUST("Dim3") dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    RUST("Dim3::new($0, $1, $2)")
    __host__ __device__ constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1)
        : x(x), y(y), z(z) {}
    RUST("$0.to_dim3()") __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    RUST("$self.to_uint3()") __host__ __device__ operator uint3() const;
#endif
};
__VECTOR_NAME(dim3)
