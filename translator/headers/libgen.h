/* POSIX's forms, which may write to their argument. */
#pragma once
#include <string.h>

__BEGIN_DECLS
static inline char *basename(char *path) {
    if (!path || !*path) return (char *)".";
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/') path[--end] = 0;
    char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}
static inline char *dirname(char *path) {
    size_t end = path ? strlen(path) : 0;
    while (end > 1 && path[end - 1] == '/') end--;
    while (end > 0 && path[end - 1] != '/') end--;
    if (end == 0) return (char *)".";
    while (end > 1 && path[end - 1] == '/') end--;
    path[end] = 0;
    return path;
}
__END_DECLS
