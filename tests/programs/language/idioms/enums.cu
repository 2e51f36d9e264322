#include <stdio.h>
#include <stdlib.h>

// How a sample is changed.
typedef enum {
    MODE_DOUBLE, // times two
    MODE_NEGATE,
    MODE_KEEP
} Mode;

enum class Level { Low = -1, High = 10, Unused = 11 };

// These stay numbers: flags, one made from an integer, and one in memory.
enum Flags { READ = 1, WRITE = 2 };
enum Corner { NORTH, SOUTH };
enum Colour { RED, GREEN };
struct Pixel { Colour colour; };

__device__ int changed(int value, Mode mode) {
    switch (mode) {
    case MODE_DOUBLE: return 2 * value;
    case MODE_NEGATE: return -value;
    case MODE_KEEP: return value;
    }
    return 0;
}

template <typename T> __global__ void change(T *samples, Mode mode) {
    if (mode != MODE_KEEP) samples[threadIdx.x] = changed(samples[threadIdx.x], mode) + mode;
}

static Level level_of(int value) { return value < 0 ? Level::Low : Level::High; }

static const char *name_of(Level level) {
    switch (level) {
    case Level::Low: return "low";
    default: return "other";
    }
}

static const char *name_of(Corner corner) {
    switch (corner) {
    case NORTH: return "north";
    case SOUTH: return "south";
    }
    return "nowhere";
}

void enums() {
    int *samples;
    cudaMallocManaged(&samples, 2 * sizeof(int));
    samples[0] = 3, samples[1] = -4;
    Mode mode = MODE_DOUBLE;
    while (mode != MODE_KEEP) {
        change<<<1, 2>>>(samples, mode);
        cudaDeviceSynchronize();
        Level level = level_of(samples[0]);
        printf("mode %d: %d %d, %s (%d)\n", mode, samples[0], samples[1], name_of(level), (int)level);
        mode = mode == MODE_DOUBLE ? MODE_NEGATE : MODE_KEEP;
    }
    Flags flags = WRITE;
    Pixel pixel = {GREEN};
    printf("%d %s %d\n", flags | READ, name_of((Corner)(samples[1] & 1)), pixel.colour == RED);
    cudaFree(samples);
}
