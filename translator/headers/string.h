#pragma once
#include <stddef.h>

__BEGIN_DECLS
RUST("memcpy($0, $1, $2)") __host__ __device__ void *memcpy(void *, const void *, size_t);
RUST("memset($0, $1, $2)") __host__ __device__ void *memset(void *, int, size_t);
RUST("memmove($0, $1, $2)") void *memmove(void *, const void *, size_t);
RUST("memcmp($from0, $from1, $2)") int memcmp(const void *, const void *, size_t);
RUST("memchr($0, $1, $2)") void *memchr(const void *, int, size_t);
RUST("bzero($0, $1)") void bzero(void *, size_t);
RUST("ffs($0)") int ffs(int);

RUST("strlen($s0)") size_t strlen(const char *);
RUST("strnlen($0, $1)") size_t strnlen(const char *, size_t);
RUST("strcpy($0, $s1)") char *strcpy(char *, const char *);
RUST("strncpy($0, $s1, $2)") char *strncpy(char *, const char *, size_t);
RUST("strcat($0, $s1)") char *strcat(char *, const char *);
RUST("strncat($0, $s1, $2)") char *strncat(char *, const char *, size_t);
RUST("strdup($s0)") char *strdup(const char *);
RUST("strndup($s0, $1)") char *strndup(const char *, size_t);
RUST("strcmp($s0, $s1)") int strcmp(const char *, const char *);
RUST("strncmp($s0, $s1, $2)") int strncmp(const char *, const char *, size_t);
RUST("strcasecmp($s0, $s1)") int strcasecmp(const char *, const char *);
RUST("strncasecmp($s0, $s1, $2)") int strncasecmp(const char *, const char *, size_t);
RUST("strchr($0, $1)") char *strchr(const char *, int);
RUST("strrchr($0, $1)") char *strrchr(const char *, int);
RUST("strrchr($0, $1)") char *rindex(const char *, int);
static inline void bcopy(const void *source, void *target, size_t bytes) { memmove(target, source, bytes); }
RUST("memcmp($from0, $from1, $2)") int bcmp(const void *, const void *, size_t);
RUST("strstr($0, $s1)") char *strstr(const char *, const char *);
RUST("strpbrk($0, $s1)") char *strpbrk(const char *, const char *);
RUST("strspn($s0, $s1)") size_t strspn(const char *, const char *);
RUST("strcspn($s0, $s1)") size_t strcspn(const char *, const char *);
RUST("strtok($0, $s1)") char *strtok(char *, const char *);
RUST("strtok_r($0, $s1, $2)") char *strtok_r(char *, const char *, char **);
static inline char *strsep(char **rest, const char *separators) {
    char *field = *rest, *end = field ? strpbrk(field, separators) : NULL;
    if (end) *end++ = 0;
    *rest = end;
    return field;
}
RUST("strerror($0)") char *strerror(int);
RUST("strcmp($s0, $s1)") int strcoll(const char *, const char *);
RUST("stpcpy($0, $s1)") char *stpcpy(char *, const char *);
RUST("strcasestr($0, $s1)") char *strcasestr(const char *, const char *);
__END_DECLS
