/* OpenMP, whose threads run one after another. A team has one unless the program asks for more. */
#pragma once
#include <bits/c_linkage.h>

__BEGIN_DECLS
RUST("omp_get_wtime()") double omp_get_wtime(void);
RUST("omp_get_thread_num()") int omp_get_thread_num(void);
RUST("omp_get_num_threads()") int omp_get_num_threads(void);
RUST("omp_get_max_threads()") int omp_get_max_threads(void);
static inline int omp_get_num_procs(void) { return 1; }
RUST("omp_in_parallel()") int omp_in_parallel(void);
RUST("omp_set_num_threads($0)") void omp_set_num_threads(int);
static inline void omp_set_dynamic(int enabled) {}
static inline int omp_get_dynamic(void) { return 0; }
RUST("omp_set_max_active_levels($0)") void omp_set_max_active_levels(int);
static inline void omp_set_nested(int enabled) { omp_set_max_active_levels(enabled ? 255 : 1); }
typedef unsigned long omp_lock_t;
static inline void omp_init_lock(omp_lock_t *lock) { *lock = 0; }
static inline void omp_destroy_lock(omp_lock_t *lock) {}
RUST("pthread_mutex_lock($0)") int omp_set_lock(omp_lock_t *);
RUST("pthread_mutex_unlock($0)") int omp_unset_lock(omp_lock_t *);
static inline double omp_get_wtick(void) { return 1e-9; }
__END_DECLS
