// pthread_exit gives a result from any depth, runs destructors, and in main waits for the other threads.
#include <cstdio>
#include <pthread.h>
#include <unistd.h>

struct Noisy {
    ~Noisy() { puts("destroyed"); }
};

static void finish(int *number) {
    if (*number > 0) pthread_exit(number);
}

static void *twice(void *argument) {
    Noisy noisy;
    *(int *)argument *= 2;
    finish((int *)argument);
    puts("not reached");
    return NULL;
}

static void *late(void *) {
    usleep(50000);
    puts("late");
    pthread_exit(NULL);
}

int main() {
    int number = 21;
    void *result;
    pthread_t thread;
    pthread_create(&thread, NULL, twice, &number);
    pthread_join(thread, &result);
    printf("%d\n", *(int *)result);
    pthread_create(&thread, NULL, late, NULL);
    pthread_detach(thread);
    pthread_exit(NULL);
}
