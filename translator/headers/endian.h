#pragma once
#include <sys/types.h>

#define htobe16(value) __builtin_bswap16(value)
#define be16toh(value) __builtin_bswap16(value)
#define htole16(value) ((unsigned short)(value))
#define le16toh(value) ((unsigned short)(value))
#define htobe32(value) __builtin_bswap32(value)
#define be32toh(value) __builtin_bswap32(value)
#define htole32(value) ((unsigned)(value))
#define le32toh(value) ((unsigned)(value))
#define htobe64(value) __builtin_bswap64(value)
#define be64toh(value) __builtin_bswap64(value)
#define htole64(value) ((unsigned long)(value))
#define le64toh(value) ((unsigned long)(value))
