/* What stands for OpenMP's directives calls these. See translator/src/clang/openmp/. */
#pragma once

RUST("omp_fork($0)") void __omp_fork(int);
#ifdef __cplusplus
RUST("omp_next_thread()") bool __omp_next_thread(void);
#else
RUST("omp_next_thread()") _Bool __omp_next_thread(void);
#endif
RUST("omp_get_thread_num()") int __omp_thread(void);
RUST("omp_get_max_threads()") int __omp_max_threads(void);
