/* GCC's functions that count and reorder bits. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
RUST("$0.count_ones() as i32") __host__ __device__ int __builtin_popcount(unsigned);
RUST("$0.count_ones() as i32") __host__ __device__ int __builtin_popcountl(unsigned long);
RUST("$0.count_ones() as i32") __host__ __device__ int __builtin_popcountll(unsigned long long);
RUST("$0.leading_zeros() as i32") __host__ __device__ int __builtin_clz(unsigned);
RUST("$0.leading_zeros() as i32") __host__ __device__ int __builtin_clzl(unsigned long);
RUST("$0.leading_zeros() as i32") __host__ __device__ int __builtin_clzll(unsigned long long);
RUST("$0.trailing_zeros() as i32") __host__ __device__ int __builtin_ctz(unsigned);
RUST("$0.trailing_zeros() as i32") __host__ __device__ int __builtin_ctzl(unsigned long);
RUST("$0.trailing_zeros() as i32") __host__ __device__ int __builtin_ctzll(unsigned long long);
RUST("($0.count_ones() & 1) as i32") __host__ __device__ int __builtin_parity(unsigned);
RUST("($0.count_ones() & 1) as i32") __host__ __device__ int __builtin_parityll(unsigned long long);
RUST("(($0.trailing_zeros() + 1) % 33) as i32") __host__ __device__ int __builtin_ffs(int);
RUST("(($0.trailing_zeros() + 1) % 65) as i32") __host__ __device__ int __builtin_ffsl(long);
RUST("(($0.trailing_zeros() + 1) % 65) as i32") __host__ __device__ int __builtin_ffsll(long long);
RUST("$0.swap_bytes()") __host__ __device__ unsigned short __builtin_bswap16(unsigned short);
RUST("$0.swap_bytes()") __host__ __device__ unsigned __builtin_bswap32(unsigned);
RUST("$0.swap_bytes()") __host__ __device__ unsigned long __builtin_bswap64(unsigned long);
#ifdef __cplusplus
}
#endif
