#pragma once
#include <sys/types.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

#include <bits/abs.h>
#include <alloca.h>

__BEGIN_DECLS
/* Device code has its own, in <device_heap.h>. */
RUST("@allocates malloc($0)") void *malloc(size_t);
RUST("free($0)") void free(void *);
RUST("@allocates calloc($0, $1)") void *calloc(size_t, size_t);
RUST("@allocates realloc($0, $1)") void *realloc(void *, size_t);
RUST("@allocates aligned_alloc($0, $1)") void *aligned_alloc(size_t, size_t);
RUST("@allocates posix_memalign($out0, $1, $2)") int posix_memalign(void **, size_t, size_t);

RUST("@ends exit($0)") __NORETURN void exit(int);
RUST("@ends abort()") __NORETURN void abort(void);
RUST("atexit($0)") int atexit(void (*)(void));
RUST("getenv($s0)") char *getenv(const char *);
RUST("system($s0)") int system(const char *);
RUST("setenv($s0, $s1, $2)") int setenv(const char *, const char *, int);
RUST("unsetenv($s0)") int unsetenv(const char *);
RUST("mkstemp($0)") int mkstemp(char *);
RUST("realpath($s0, $1)") char *realpath(const char *, char *);
RUST("@ends exit_now($0)") __NORETURN void _Exit(int);
RUST("@allocates aligned_alloc(4096, $0)") void *valloc(size_t);
RUST("putenv($s0)") int putenv(char *);
RUST("@ends exit_now($0)") __NORETURN void quick_exit(int);

RUST("atoi($s0)") int atoi(const char *);
RUST("atol($s0)") long atol(const char *);
RUST("atol($s0)") long long atoll(const char *);
RUST("atof($s0)") double atof(const char *);
RUST("strtol($0, $out1, $2)") long strtol(const char *, char **, int);
RUST("strtol($0, $out1, $2)") long long strtoll(const char *, char **, int);
RUST("strtoul($0, $out1, $2)") unsigned long strtoul(const char *, char **, int);
RUST("strtoul($0, $out1, $2)") unsigned long long strtoull(const char *, char **, int);
RUST("strtod($0, $out1)") double strtod(const char *, char **);
RUST("strtold($0, $out1)") long double strtold(const char *, char **);
RUST("strtof($0, $out1)") float strtof(const char *, char **);

RUST("rand()") int rand(void);
RUST("srand($0)") void srand(unsigned);
RUST("rand_r($0)") int rand_r(unsigned *);
RUST("random()") long random(void);
RUST("srand($0)") void srandom(unsigned);
RUST("drand48()") double drand48(void);
RUST("lrand48()") long lrand48(void);
RUST("mrand48()") long mrand48(void);
RUST("erand48($0)") double erand48(unsigned short *);
RUST("srand48($0)") void srand48(long);

RUST("qsort($0, $1, $2, $3)") void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
RUST("bsearch($p0, $1, $2, $3, $4)")
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

typedef struct { int quot, rem; } div_t;
static inline div_t div(int dividend, int divisor) {
    div_t result = {dividend / divisor, dividend % divisor};
    return result;
}
typedef struct { long quot, rem; } ldiv_t;
static inline ldiv_t ldiv(long dividend, long divisor) {
    ldiv_t result = {dividend / divisor, dividend % divisor};
    return result;
}
#define lldiv_t ldiv_t
#define lldiv ldiv
__END_DECLS

#ifdef __cplusplus
using std::abs;
#endif
