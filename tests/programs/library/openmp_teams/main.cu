// Regions whose work depends on the number of threads.
#include <omp.h>
#include <stdio.h>

#include <vector>

extern "C" int triangle(int threads);

#ifdef __CUDACC__
__global__ void add(int *part, int value) { part[threadIdx.x] += value; }
#endif

void add_on_a_stream(int *part, int length, int value) {
#ifdef __CUDACC__
    cudaStream_t stream;
    int *on_device;
    cudaSetDevice(0);
    cudaStreamCreate(&stream);
    cudaMalloc(&on_device, length * sizeof(int));
    cudaMemcpyAsync(on_device, part, length * sizeof(int), cudaMemcpyHostToDevice, stream);
    add<<<1, length, 0, stream>>>(on_device, value);
    cudaMemcpyAsync(part, on_device, length * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    cudaFree(on_device);
#else
    for (int i = 0; i < length; i++) part[i] += value;
#endif
}

int who() { return omp_get_thread_num(); }

thread_local int visits = 0;

void regions() {
    int data[12] = {0}, size = 0, seen[4] = {0};
    omp_set_num_threads(4);
#pragma omp parallel
    {
        int thread = omp_get_thread_num();
#pragma omp single
        size = omp_get_num_threads();
        add_on_a_stream(data + 3 * thread, 3, 10 * size + thread);
        visits += thread + 1;
    }
#pragma omp parallel
    seen[who()] = ++visits;
    for (int value : data) printf("%d ", value);
    printf("of %d, %d, in %d; %d %d %d %d\n", size, omp_get_max_threads(), omp_in_parallel(), seen[0], seen[1], seen[2], seen[3]);
}

void clauses(bool wanted) {
    int own = 7, start = 100, largest = -5, runs = 0, firsts = 0;
    long sum = 1000, product = 2;
    std::vector<int> list = {1, 2};
    if (wanted)
#pragma omp parallel num_threads(size_t(3)) private(own, list) firstprivate(start) \
    reduction(+ : sum) reduction(* : product) reduction(max : largest)
    {
        own = omp_get_thread_num();
        list.push_back(own);
        start += own;
        sum = start + list.size();
        product = own + 2;
        largest = 10 - own;
    }
    else
        own = -1;
#pragma omp parallel if (wanted) num_threads(5)
    {
#pragma omp atomic
        runs++;
#pragma omp master
        firsts++;
    }
    printf("%d %d %zu %ld %ld %d %d %d\n", own, start, list.size(), sum, product, largest, runs, firsts);
}

void shared_work() {
    int total = 0, inner = 0, squares[10];
#pragma omp parallel num_threads(3)
    {
        int mine = who();
#pragma omp for nowait
        for (int i = 0; i < 10; i++) mine += squares[i] = i * i;
#pragma omp critical
        total += mine;
#pragma omp parallel num_threads(2)
#pragma omp atomic
        inner += 1 + 10 * omp_get_thread_num();
    }
#ifdef NEVER
#pragma omp parallel num_threads(9)
#endif
    total++;
    printf("%d %d %d %d\n", total, inner, triangle(5), _OPENMP > 0);
}

int main() {
    regions();
    clauses(true);
    clauses(false);
    shared_work();
}
