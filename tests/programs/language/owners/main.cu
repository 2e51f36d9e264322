// Device memory, streams and events that can have an owner, beside their look-alikes that cannot.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) \
    do { cudaError_t status = (call); if (status != cudaSuccess) { fprintf(stderr, "%d\n", status); exit(7); } } while (0)

__global__ void fill(int *values, int count, int first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] = first + i;
}

__global__ void doubled(int *to, const int *from) { to[threadIdx.x] = 2 * from[threadIdx.x]; }

static int fetch(const int *device) {
    int value;
    CHECK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

// The buffer outlives the function on one way out.
static void make(bool keep, int **kept) {
    int *values;
    CHECK(cudaMalloc(&values, 4 * sizeof(int)));
    fill<<<1, 4>>>(values, 4, 30);
    if (keep) {
        *kept = values;
        return;
    }
    cudaFree(values);
}

static void release(int *device) { CHECK(cudaFree(device)); }

struct Guard {
    int *device;
    Guard() { CHECK(cudaMalloc(&device, sizeof(int))); }
    ~Guard() { CHECK(cudaFree(device)); }
};

// cudaFree waits for the kernel that writes the managed memory.
static void free_waits() {
    int *scratch, *managed;
    cudaMalloc(&scratch, 64);
    cudaMallocManaged(&managed, 1 << 22);
    fill<<<4096, 256>>>(managed, 1 << 20, 1);
    cudaFree(scratch);
    printf("after the free %d\n", managed[(1 << 20) - 1]);
    cudaFree(managed);
}

static void sizes(int count) {
    size_t bytes = count * sizeof(int);
    int *device, *host = (int *)calloc(2 * count, sizeof(int));
    cudaMalloc(&device, bytes);
    fill<<<1, 32>>>(device, count, 5);
    cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
    count /= 2;
    cudaMemset(device, 0, count * sizeof(int));
    cudaMemcpy(host + 2 * count, device + 1, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(host, device + 3, 2, cudaMemcpyDeviceToHost);
    printf("sizes %d %d %d %d\n", host[0], host[3], host[4], host[5]);
    cudaFree(device);
    free(host);
}

// CUDA refuses an empty grid, and a program that does not look goes on.
static void empty_grid(int count) {
    int *device;
    cudaMalloc(&device, sizeof(int));
    cudaMemset(device, 1, sizeof(int));
    fill<<<count, 32>>>(device, count, 0);
    printf("untouched %x\n", fetch(device));
    cudaFree(device);
}

static void pipeline() {
    cudaStream_t streams[2];
    cudaEvent_t filled;
    int *halves[2], *pinned;
    for (int i = 0; i < 2; i++) {
        CHECK(cudaStreamCreate(&streams[i]));
        CHECK(cudaMalloc(&halves[i], 8 * sizeof(int)));
    }
    CHECK(cudaEventCreateWithFlags(&filled, cudaEventDisableTiming));
    CHECK(cudaMallocHost(&pinned, 8 * sizeof(int)));
    fill<<<1, 8, 0, streams[0]>>>(halves[0], 8, 100);
    CHECK(cudaEventRecord(filled, streams[0]));
    CHECK(cudaStreamWaitEvent(streams[1], filled, 0));
    doubled<<<1, 8, 0, streams[1]>>>(halves[1], halves[0]);
    CHECK(cudaMemcpyAsync(pinned, halves[1], 8 * sizeof(int), cudaMemcpyDeviceToHost, streams[1]));
    CHECK(cudaStreamSynchronize(streams[1]));
    printf("pipeline %d %d\n", pinned[7], cudaEventQuery(filled) == cudaSuccess);
    for (int i = 0; i < 2; i++) {
        CHECK(cudaStreamDestroy(streams[i]));
        CHECK(cudaFree(halves[i]));
    }
    CHECK(cudaEventDestroy(filled));
    CHECK(cudaFreeHost(pinned));
}

int main() {
    int *kept;
    make(false, &kept);
    make(true, &kept);
    printf("kept %d\n", fetch(kept + 2));
    release(kept);

    int *handed;
    CHECK(cudaMalloc(&handed, sizeof(int)));
    release(handed);

    int *now, *next;
    CHECK(cudaMalloc(&now, 4 * sizeof(int)));
    CHECK(cudaMalloc(&next, 4 * sizeof(int)));
    fill<<<1, 4>>>(now, 4, 1);
    for (int step = 0; step < 3; step++) {
        doubled<<<1, 4>>>(next, now);
        int *old = now;
        now = next;
        next = old;
    }
    printf("swapped %d %d\n", fetch(now + 3), fetch(next));
    CHECK(cudaFree(now));
    CHECK(cudaFree(next));

    Guard guard;
    free_waits();
    sizes(4);
    pipeline();
    empty_grid(0);
}
