#include <omp.h>

int triangle(int threads) {
    int thread = 100, sum = 0;
#pragma omp parallel num_threads(threads) private(thread) reduction(+ : sum)
    {
        thread = omp_get_thread_num();
        sum = thread;
    }
    return thread + sum;
}
