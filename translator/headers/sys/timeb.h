#pragma once
#include <time.h>

__BEGIN_DECLS
struct timeb { time_t time; unsigned short millitm; short timezone, dstflag; };
static inline int ftime(struct timeb *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    result->time = now.tv_sec, result->millitm = now.tv_nsec / 1000000, result->timezone = result->dstflag = 0;
    return 0;
}
__END_DECLS
