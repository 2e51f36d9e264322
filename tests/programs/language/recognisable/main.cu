// What the original named, ordered and explained, the port must too.
#include <cstdio>
#include <vector>

#include "scale.cuh"

void shapes();
int area_of(int side);

int total;
static const int LIMIT = 10;
static int next(int value) { return value + LIMIT; }
static int area_of(int width, int height) { return width * height; }

struct Counter {
    int count, step;
    explicit Counter(int step) : count(1), step(step) {}
};
Counter counter(next(1));

__global__ void vote(int *result, int limit) { *result = scale(__syncthreads_count(limit > 2), limit); }

static float first_of(const void *values) { return *(float *)values; }

static int checked(int value) {
    try {
        if (value == 0) return -1;
        if (value < 0) throw value;
        total += value;
    } catch (int) {
        return -2;
    }
    return value;
}

static void fetch(std::vector<int> &to, const int *from) {
    cudaMemcpy(to.data(), from, to.size() * sizeof(int), cudaMemcpyDeviceToHost);
}

int main() {
    shapes();
    int *result;
    cudaMalloc(&result, sizeof(int));
    vote<<<1, 1>>>(result, 7);
    std::vector<int> votes(1);
    fetch(votes, result);
    cudaFree(result);

    int line = 0, kept = votes[0];
    printf("%d. vote %d\n", ++line, kept);
    // GCC reads `total` before the call that changes it.
    printf("%d. %d %d\n", ++line, checked(4), total);
    printf("%d. %d %d\n", ++line, checked(0), checked(-1));
    counter.count += counter.step;
    const float small = 1.5f;
    double nanoseconds = 2500.0;
    printf("%d %d %.12f %g\n", counter.count, area_of(area_of(2), 3), nanoseconds * 1e-6f, first_of(&small));
}
