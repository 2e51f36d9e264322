/* Private mappings, which are allocations. Shared ones are not supported, and their flag is not defined. */
#pragma once
#include <sys/types.h>

#define PROT_READ 1
#define PROT_WRITE 2
#define MAP_PRIVATE 2
#define MAP_ANONYMOUS 32
#define MAP_ANON MAP_ANONYMOUS
#define MAP_FAILED ((void *)-1)

#define MAP_POPULATE 0
#define MAP_NORESERVE 0
#define MADV_NORMAL 0
#define MADV_RANDOM 1
#define MADV_SEQUENTIAL 2
#define MADV_WILLNEED 3
#define MADV_HUGEPAGE 14

__BEGIN_DECLS
RUST("mmap($1, $3, $4, $5)") void *mmap(void *, size_t, int, int, int, long);
RUST("munmap($0, $1)") int munmap(void *, size_t);
static inline int madvise(void *memory, size_t bytes, int advice) { return 0; }
__END_DECLS
