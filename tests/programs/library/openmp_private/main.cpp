// Variables that are private to a loop or a region, in a program that asks for no number of threads.
#include <cstdio>

int main() {
    int i = -1, scratch = 5, step = 2, last = 0, unread, sum = 0, table[2] = {3, 4};
#pragma omp parallel for private(scratch, unread) firstprivate(step, table) lastprivate(last) reduction(+ : sum)
    for (i = 0; i < 4; i++) {
        unread = scratch = i * step + table[1];
        sum += last = unread;
    }
    printf("%d %d %d %d %d %d\n", i, scratch, step, last, sum, table[0]);

#pragma omp parallel firstprivate(step)
    {
        step = 9;
#pragma omp single private(scratch)
        sum = scratch = step;
    }
    printf("%d %d %d\n", scratch, step, sum);
}
