/* How a declaration in these headers names its Rust counterpart. See docs/internals/mappings.md. */
#pragma once

/* The Rust expression, type or field name that stands for the declaration.
   Of the attributes whose text clang dumps, this one takes the least room. */
#define RUST(text) __attribute__((deprecated(text, "rust")))

/* For a function that returns a reference: the expression gives the referent's bytes. */
#define RUST_VALUE(text) __attribute__((deprecated(text, "rust value")))

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))

/* What `new` and `delete` become. The array forms remember their length, for destructors. */
RUST("@allocates allocate($0)") void *__cuport_new(unsigned long bytes);
RUST("@allocates malloc($0)") void *__cuport_try_new(unsigned long bytes);
RUST("free($0)") void __cuport_delete(const void *object);
RUST("allocation_size($0)") unsigned long __cuport_allocation_size(const void *object);

/* What `alloca` becomes. */
RUST("VariableArray::alloca($0, $1)") void *__cuport_alloca(void *frame, unsigned long bytes);

/* How the destructor of a static local is registered. */
RUST("atexit($0)") int __cuport_at_exit(void (*)(void));

/* What a `thread_local` variable becomes: zeroed bytes for each thread, under a key. */
RUST("thread_variable($0, $1)") void *__cuport_thread_variable(const void *key, unsigned long bytes);
RUST("is_first_on_thread($0) as i32") int __cuport_is_first_on_thread(const void *key);
RUST("at_thread_exit($0)") void __cuport_at_thread_exit(void (*)(void));

/* What `long double`, its literals and x86's `rdtsc` become. */
struct RUST("LongDouble") __cuport_long_double { __int128 bits; };
RUST("LongDouble::parse($s0)") struct __cuport_long_double __cuport_long_double_literal(const char *digits);
RUST("cycle_count()") unsigned long __cuport_cycles(void);

/* What the translator calls where control cannot come, and where `__CUDA_ARCH__` matters. */
#ifdef __CUDACC__
RUST("@ends unreachable!()") __host__ __device__ void __cuport_unreachable(void);
RUST("on_device()") __host__ __device__ bool __cuport_on_device(void);
#else
RUST("@ends unreachable!()") void __cuport_unreachable(void);
#endif
