#pragma once
#include <time.h>

__BEGIN_DECLS
RUST("std::thread::yield_now()") void __yield_thread(void);
static inline int sched_yield(void) { return __yield_thread(), 0; }
__END_DECLS
