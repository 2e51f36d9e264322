/* A port has the "C" locale, and no other. */
#pragma once
#include <string.h>

#define LC_CTYPE 0
#define LC_NUMERIC 1
#define LC_TIME 2
#define LC_COLLATE 3
#define LC_MONETARY 4
#define LC_MESSAGES 5
#define LC_ALL 6

__BEGIN_DECLS
static inline char *setlocale(int category, const char *name) {
    return !name || !*name || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0 ? (char *)"C" : NULL;
}
__END_DECLS
