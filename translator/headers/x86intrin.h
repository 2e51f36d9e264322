/* What programs take from here for timing and aligned memory. The vector types are not supported. */
#pragma once
#include <stdlib.h>

__BEGIN_DECLS
RUST("cycle_count()") unsigned long long __rdtsc(void);
RUST("@allocates aligned_alloc($1, $0)") void *_mm_malloc(size_t, size_t);
RUST("free($0)") void _mm_free(void *);
__END_DECLS
