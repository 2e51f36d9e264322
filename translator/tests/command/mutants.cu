// Correct uses of barriers, fences and waits. Each one is needed, unless its line says `spare`.
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <unistd.h>

#include <atomic>

const int N = 64;

__global__ void scan(const int *in, int *out) {
    __shared__ int s[N];
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    for (int step = 1; step < N; step *= 2) {
        int left = t >= step ? s[t - step] : 0;
        __syncthreads();
        s[t] += left;
        __syncthreads();
    }
    out[t] = s[t];
}

__global__ void transpose(const int *in, double *out) {
    __shared__ double tile[8][9];
    tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 8 + threadIdx.x];
    __syncthreads();
    out[threadIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void bitonic(int *data) {
    extern __shared__ int keys[];
    int t = threadIdx.x;
    keys[t] = data[t] * 37 % N;
    __syncthreads();
    for (int size = 2; size <= N; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
                int kept = keys[t];
                keys[t] = keys[other];
                keys[other] = kept;
            }
            __syncthreads();
        }
    }
    data[t] = keys[t] + 1;
}

// Neighbouring threads write neighbouring bytes.
__global__ void rotate_bytes(const int *in, unsigned char *out) {
    __shared__ unsigned char text[N];
    int t = threadIdx.x;
    text[t] = in[t];
    __syncthreads();
    unsigned char next = text[(t + 1) % N];
    __syncthreads();
    text[t] = next;
    out[t] = text[t];
}

__global__ void shift_global(int *data) {
    int next = data[(threadIdx.x + 1) % N];
    __syncthreads();
    data[threadIdx.x] = next;
}

__device__ int broadcast(int value) {
    __shared__ int chosen;
    if (threadIdx.x == 0) chosen = value;
    __syncthreads();
    int result = chosen;
    __syncthreads();
    return result;
}

__global__ void broadcast_twice(int *out) { out[threadIdx.x] = broadcast(3) + broadcast(4); }

__global__ void warp_rotate(int *data) {
    __shared__ int s[N];
    int t = threadIdx.x;
    s[t] = data[t];
    __syncwarp();
    int other = s[t ^ 1];
    __syncwarp();
    s[t] = other;
    data[t] = s[t];
}

__global__ void last_block_sums(const int *in, int *partial, unsigned *tickets, int *total) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = in[blockIdx.x];
        __threadfence();
        is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) atomicAdd(total, partial[threadIdx.x]);
}

__global__ void count_under_lock(int *lock, int *count) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void rotate_grid(int *data) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = 2 * i + 1;
    grid.sync();
    int other = data[(i + N / 2) % N];
    grid.sync();
    data[i] = other;
}

// Threads may agree on a value, and look before they compare and swap.
__global__ void largest(const int *in, int *best, int *is_found) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x], seen = *best;
    while (value > seen) seen = atomicCAS(best, seen, value);
    *is_found = 1;
}

__global__ void add(int *to, const int *from, int first, int stride) {
    int i = first + stride * threadIdx.x;
    to[i] += from[i];
}

static int calls;
static volatile int flag;
static std::atomic<int> atomic_flag;

static void CUDART_CB negate(void *values) {
    *(int *)values = -*(int *)values;
    calls++;
}

static void CUDART_CB raise_flag(void *) { flag = 1; }
static void CUDART_CB raise_atomic_flag(cudaStream_t, cudaError_t, void *) { atomic_flag.store(1); }

void kernels(int *ones, int *data, int *zeros) {
    double *wide;
    cudaMalloc(&wide, N * sizeof(double));
    scan<<<1, N>>>(ones, data);
    transpose<<<1, dim3(8, 8)>>>(data, wide);
    bitonic<<<1, N, N * sizeof(int)>>>(data);
    rotate_bytes<<<1, N>>>(data, (unsigned char *)wide);
    shift_global<<<1, N>>>(data);
    warp_rotate<<<1, N>>>(data);
    last_block_sums<<<4, 4>>>(data, zeros + 8, (unsigned *)zeros, zeros + 1);
    count_under_lock<<<4, 1>>>(zeros + 2, zeros + 3);
    largest<<<2, N / 2>>>(data, zeros + 4, zeros + 5);
    broadcast_twice<<<1, N>>>(data);
    void *arguments[] = {&data};
    cudaLaunchCooperativeKernel((void *)rotate_grid, 2, N / 2, arguments);
    cudaFree(wide);
}

void streams(int *ones, int *data, int *spare_data) {
    const size_t bytes = N * sizeof(int);
    cudaStream_t a, b;
    cudaEvent_t event;
    int *pinned, *managed, *temporary;
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaMallocHost(&pinned, bytes);
    cudaMallocManaged(&managed, bytes);
    for (int i = 0; i < N; i++) pinned[i] = managed[i] = i + 1;

    // Even and odd elements of one buffer, and then all of it.
    add<<<1, N / 2, 0, a>>>(data, ones, 0, 2);
    add<<<1, N / 2, 0, b>>>(data, ones, 1, 2);
    cudaEventRecord(event, a);
    cudaStreamWaitEvent(b, event, 0);
    add<<<1, N, 0, b>>>(spare_data, data, 0, 1);
    cudaEventRecord(event, b);
    cudaStreamWaitEvent(a, event, 0);
    cudaMemcpyAsync(data, pinned, bytes, cudaMemcpyHostToDevice, a);
    cudaStreamSynchronize(a);
    pinned[N - 1] = 7;

    cudaMemcpyAsync(pinned, data, bytes, cudaMemcpyDeviceToHost, a);
    cudaEventRecord(event, a);
    cudaStreamWaitEvent(b, event, 0);
    cudaLaunchHostFunc(b, negate, pinned);
    cudaEventRecord(event, b);
    usleep(10000);  // A host function that has already run is no reason to read.
    cudaEventSynchronize(event);
    int first = pinned[0];

    // A flag is one, once the host has looked at it.
    cudaMemcpyAsync(pinned, data, bytes, cudaMemcpyDeviceToHost, a);
    cudaLaunchHostFunc(a, raise_flag, NULL);
    usleep(10000);
    while (!flag) usleep(100);
    first += pinned[1];
    cudaMemcpyAsync(pinned, data, bytes, cudaMemcpyDeviceToHost, a);
    cudaStreamAddCallback(a, raise_atomic_flag, NULL, 0);
    usleep(10000);
    while (!atomic_flag.load()) usleep(100);
    first += pinned[2];

    // So is a query, if the program heeds its answer.
    cudaMemcpyAsync(pinned, data, bytes, cudaMemcpyDeviceToHost, a);
    usleep(10000);
    cudaStreamQuery(a);
    while (cudaStreamQuery(a) == cudaErrorNotReady) usleep(100);
    first += pinned[3];

    add<<<1, N, 0, b>>>(managed, ones, 0, 1);
    cudaDeviceSynchronize();
    int last = managed[N - 1];

    // The default stream does not cover non-blocking ones.
    cudaMemset(data, 0, bytes);
    cudaStreamSynchronize(0);
    cudaMemset2DAsync(data, 32, 1, 16, 8, a);
    cudaMemset2DAsync(data + 4, 32, 2, 16, 8, b);

    cudaMallocAsync(&temporary, bytes, a);
    cudaMemsetAsync(temporary, 0, bytes, a);
    cudaEventRecord(event, a);
    cudaStreamWaitEvent(b, event, 0);
    cudaFreeAsync(temporary, b);
    cudaDeviceSynchronize();  // spare
    printf("%d %d\n", first, last);
}

int main() {
    int host[N], *ones, *data, *zeros;
    for (int i = 0; i < N; i++) host[i] = 1;
    cudaMalloc(&ones, sizeof host);
    cudaMalloc(&data, sizeof host);
    cudaMalloc(&zeros, sizeof host);
    cudaMemcpy(ones, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(zeros, 0, sizeof host);
    kernels(ones, data, zeros);
    cudaDeviceSynchronize();  // spare
    streams(ones, data, zeros);
    return 0;
}
