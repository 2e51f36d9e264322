#pragma once
#include <sys/types.h>

#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_BOOTTIME 7
#define TIME_UTC 1

__BEGIN_DECLS
struct RUST("CalendarTime") tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

RUST("unix_time($out0)") time_t time(time_t *);
RUST("processor_clock()") clock_t clock(void);
RUST("difftime($0, $1)") double difftime(time_t, time_t);
RUST("clock_gettime($0, $out1)") int clock_gettime(clockid_t, struct timespec *);
RUST("nanosleep($0, $out1)") int nanosleep(const struct timespec *, struct timespec *);
RUST("localtime($0)") struct tm *localtime(const time_t *);
RUST("gmtime($0)") struct tm *gmtime(const time_t *);
RUST("asctime($0)") char *asctime(const struct tm *);
RUST("ctime($0)") char *ctime(const time_t *);
RUST("strftime($0, $1, $s2, $3)") size_t strftime(char *, size_t, const char *, const struct tm *);
RUST("mktime($0)") time_t mktime(struct tm *);
RUST("timegm($0)") time_t timegm(struct tm *);
RUST("localtime_r($0, $1)") struct tm *localtime_r(const time_t *, struct tm *);
RUST("gmtime_r($0, $1)") struct tm *gmtime_r(const time_t *, struct tm *);
static inline int timespec_get(struct timespec *now, int base) { return clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0; }
static inline int clock_getres(clockid_t clock, struct timespec *step) {
    if (step) step->tv_sec = 0, step->tv_nsec = 1;
    return 0;
}
__END_DECLS
