/* POSIX threads, with plain mutexes, conditions and barriers. */
#pragma once
#include <time.h>

#define PTHREAD_CREATE_JOINABLE 0
#define PTHREAD_CREATE_DETACHED 1
#define PTHREAD_MUTEX_INITIALIZER 0
#define PTHREAD_COND_INITIALIZER 0
#define PTHREAD_BARRIER_SERIAL_THREAD (-1)

__BEGIN_DECLS
typedef int pthread_attr_t;

RUST("pthread_create($out0, $1, $2, $p3)") int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
RUST("pthread_join($0, $1)") int pthread_join(pthread_t, void **);
RUST("@ends pthread_exit($p0)") void pthread_exit(void *) __attribute__((noreturn));
RUST("pthread_detach($0)") int pthread_detach(pthread_t);
RUST("CppThread::current_id()") pthread_t pthread_self(void);
RUST("pthread_mutex_lock($0)") int pthread_mutex_lock(pthread_mutex_t *);
RUST("pthread_mutex_trylock($0)") int pthread_mutex_trylock(pthread_mutex_t *);
RUST("pthread_mutex_unlock($0)") int pthread_mutex_unlock(pthread_mutex_t *);
RUST("pthread_cond_wait($0, $1)") int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
RUST("pthread_cond_broadcast($0)") int pthread_cond_broadcast(pthread_cond_t *);
/* A waiter may wake for no reason, so waking all is a way to wake one. */
RUST("pthread_cond_broadcast($0)") int pthread_cond_signal(pthread_cond_t *);

static inline int pthread_equal(pthread_t a, pthread_t b) { return a == b; }
static inline int pthread_attr_init(pthread_attr_t *attributes) { return *attributes = PTHREAD_CREATE_JOINABLE; }
static inline int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) { *attributes = state; return 0; }
static inline int pthread_attr_destroy(pthread_attr_t *attributes) { return 0; }
static inline int pthread_mutex_init(pthread_mutex_t *mutex, const void *attributes) { return *mutex = 0; }
static inline int pthread_mutex_destroy(pthread_mutex_t *mutex) { return 0; }
static inline int pthread_cond_init(pthread_cond_t *condition, const void *attributes) { return *condition = 0; }
static inline int pthread_cond_destroy(pthread_cond_t *condition) { return 0; }
static inline int pthread_barrier_destroy(pthread_barrier_t *barrier) { return 0; }

static inline int pthread_barrier_init(pthread_barrier_t *barrier, const void *attributes, unsigned count) {
    barrier->mutex = barrier->opened = barrier->arrivals = 0;
    barrier->count = count;
    return count == 0 ? 22 /* EINVAL */ : 0;
}

static inline int pthread_barrier_wait(pthread_barrier_t *barrier) {
    pthread_mutex_lock(&barrier->mutex);
    unsigned long goal = (barrier->arrivals++ / barrier->count + 1) * barrier->count;
    int is_last = barrier->arrivals == goal;
    if (is_last) pthread_cond_broadcast(&barrier->opened);
    while (barrier->arrivals < goal) pthread_cond_wait(&barrier->opened, &barrier->mutex);
    pthread_mutex_unlock(&barrier->mutex);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
__END_DECLS
