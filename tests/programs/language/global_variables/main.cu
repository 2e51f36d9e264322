// Globals that become constants, variables of main and parameters, and those that must stay.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 70

// Never changed.
int rounds = 3;
static const short squares[200] = {0, 1, 4, 9, 16, 25};

static int grid[SIDE][SIDE];  // too large for the stack
static double sums[4];
static float *samples;
static int sample_count;

static void fill(void) {
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) grid[i][j] = i * j + squares[j % 7];
}

static void add_rows(int depth) {
    if (depth == 0) return;
    for (int j = 0; j < SIDE; j++) sums[depth % 4] += grid[depth][j];
    add_rows(depth - 1);
}

static float mean(void) {
    float total = 0;
    for (int i = 0; i < sample_count; i++) total += samples[i];
    return total / sample_count;
}

// Read and changed within one expression.
static int ticket = 5, slots[8];
static int next_ticket(void) { return slots[ticket % 8] += 2, ticket++; }
static int plus_ticket(int value) { return value * 100 + ticket; }

// Changed through a parameter while it is also named.
static int shared_count, line[6];
static int bump(int *count) { return *count += 1, shared_count * 10; }
static void shift(const int *from) {
    for (int i = 1; i < 6; i++) line[i] = from[i - 1] + 1;
}

// A pointer to it is kept, or a callback names it.
static int kept, comparisons;
static int *keeper;
static void keep(int *pointer) { keeper = pointer; }
static int compare(const void *a, const void *b) { return comparisons++, *(const int *)a - *(const int *)b; }
static void farewell(void) { printf("kept %d\n", *keeper); }

struct Tally {
    int hits;
    double weight;
} tally = {1, 0.5};
static void hit(double weight) { tally.hits++, tally.weight += weight; }

static unsigned draw(void) {
    static unsigned state = 7;
    return (state = state * 1103515245u + 12345u) >> 20;
}

static long *pool;
static void open_pool(int count) { pool = (long *)calloc(count, sizeof(long)); }

static float *on_device;
__global__ void halve(float *values) { values[threadIdx.x] /= 2; }
static void halve_samples(void) {
    cudaMemcpy(on_device, samples, sample_count * sizeof(float), cudaMemcpyHostToDevice);
    halve<<<1, sample_count>>>(on_device);
    cudaMemcpy(samples, on_device, sample_count * sizeof(float), cudaMemcpyDeviceToHost);
}

int main(void) {
    fill();
    add_rows(rounds * 3);
    printf("%.0f %.0f %zu\n", sums[0], sums[1], sizeof grid);
    memset(grid, 0, sizeof grid);
    printf("%d\n", grid[5][5]);

    sample_count = 4;
    samples = (float *)malloc(sample_count * sizeof(float));
    for (int i = 0; i < sample_count; i++) samples[i] = i * 3;
    cudaMalloc(&on_device, sample_count * sizeof(float));
    halve_samples();
    printf("%.2f\n", mean());
    cudaFree(on_device);
    free(samples);

    printf("%d\n", plus_ticket(next_ticket()));
    slots[next_ticket() % 8] += 10;
    slots[1] = next_ticket();
    ticket += next_ticket();
    printf("%d: %d %d %d %d\n", ticket, slots[0], slots[1], slots[6], slots[7]);

    printf("%d\n", bump(&shared_count));
    shift(line);
    printf("%d\n", line[5]);

    int pair[2] = {9, 2};
    qsort(pair, 2, sizeof(int), compare);
    keep(&kept);
    atexit(farewell);
    kept = pair[0] + comparisons;

    hit(2), hit(0.25);
    printf("%d %.2f\n", tally.hits, tally.weight);
    unsigned first = draw();
    printf("%u %u\n", first, draw());
    open_pool(3);
    pool[2] = 11;
    printf("%ld\n", pool[0] + pool[2]);
}
