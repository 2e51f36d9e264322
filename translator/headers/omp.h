/* OpenMP for one thread: the pragmas are not followed, and these answer accordingly. */
#pragma once
#include <bits/c_linkage.h>

__BEGIN_DECLS
RUST("omp_get_wtime()") double omp_get_wtime(void);
static inline int omp_get_thread_num(void) { return 0; }
static inline int omp_get_num_threads(void) { return 1; }
static inline int omp_get_max_threads(void) { return 1; }
static inline int omp_get_num_procs(void) { return 1; }
static inline int omp_in_parallel(void) { return 0; }
static inline void omp_set_num_threads(int threads) {}
static inline void omp_set_dynamic(int enabled) {}
static inline int omp_get_dynamic(void) { return 0; }
static inline void omp_set_nested(int enabled) {}
static inline void omp_set_max_active_levels(int levels) {}
typedef unsigned long omp_lock_t;
static inline void omp_init_lock(omp_lock_t *lock) { *lock = 0; }
static inline void omp_destroy_lock(omp_lock_t *lock) {}
RUST("pthread_mutex_lock($0)") int omp_set_lock(omp_lock_t *);
RUST("pthread_mutex_unlock($0)") int omp_unset_lock(omp_lock_t *);
static inline double omp_get_wtick(void) { return 1e-9; }
__END_DECLS
