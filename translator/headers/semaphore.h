/* Semaphores among the threads of one process. */
#pragma once
#include <pthread.h>

__BEGIN_DECLS
typedef struct sem_t { pthread_mutex_t mutex; pthread_cond_t raised; int count; } sem_t;

static inline int sem_init(sem_t *semaphore, int is_shared, unsigned count) {
    semaphore->mutex = semaphore->raised = 0, semaphore->count = count;
    return 0;
}
static inline int sem_destroy(sem_t *semaphore) { return 0; }
static inline int sem_post(sem_t *semaphore) {
    pthread_mutex_lock(&semaphore->mutex);
    semaphore->count++;
    pthread_cond_signal(&semaphore->raised);
    return pthread_mutex_unlock(&semaphore->mutex);
}
static inline int sem_wait(sem_t *semaphore) {
    pthread_mutex_lock(&semaphore->mutex);
    while (semaphore->count == 0) pthread_cond_wait(&semaphore->raised, &semaphore->mutex);
    semaphore->count--;
    return pthread_mutex_unlock(&semaphore->mutex);
}
__END_DECLS
