#pragma once
#include <time.h>

__BEGIN_DECLS
struct timezone { int tz_minuteswest, tz_dsttime; };

RUST("gettimeofday($out0, $1)") int gettimeofday(struct timeval *, void *);
__END_DECLS

#define timersub(a, b, result)                           \
    do {                                                 \
        (result)->tv_sec = (a)->tv_sec - (b)->tv_sec;    \
        (result)->tv_usec = (a)->tv_usec - (b)->tv_usec; \
        if ((result)->tv_usec < 0) {                     \
            (result)->tv_sec -= 1;                       \
            (result)->tv_usec += 1000000;                \
        }                                                \
    } while (0)
#define timeradd(a, b, result)                           \
    do {                                                 \
        (result)->tv_sec = (a)->tv_sec + (b)->tv_sec;    \
        (result)->tv_usec = (a)->tv_usec + (b)->tv_usec; \
        if ((result)->tv_usec >= 1000000) {              \
            (result)->tv_sec += 1;                       \
            (result)->tv_usec -= 1000000;                \
        }                                                \
    } while (0)
#define timercmp(a, b, op) ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec op (b)->tv_usec : (a)->tv_sec op (b)->tv_sec)
#define timerclear(time) ((time)->tv_sec = (time)->tv_usec = 0)
