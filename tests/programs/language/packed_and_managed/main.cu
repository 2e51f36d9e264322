// Packed structs in kernels, classes that allocate themselves in managed memory, and kernels behind pointers.
#include <cstdio>
#include <string>
#include <vector>

#define PI 3.14159265358979323846L

struct Managed {
    void *operator new(size_t bytes) {
        void *memory;
        cudaMallocManaged(&memory, bytes);
        return memory;
    }
    void operator delete(void *memory) { cudaFree(memory); }
};

template <class T> struct ManagedAllocator {
    typedef T value_type;
    T *allocate(size_t count) { return (T *)Managed::operator new(count * sizeof(T)); }
    void deallocate(T *memory, size_t) { cudaFree(memory); }
};

#pragma pack(push, 1)
struct Sample { char channel; float level; short counts[2]; };
#pragma pack(pop)
struct Body { float mass, charge; };
// Kernels leave the members of the host's library alone.
struct Totals : Managed {
    std::string name = "totals";
    std::vector<int> history;
    cudaStream_t stream = nullptr;
    cudaExtent extent = make_cudaExtent(1, 2, 3);
    float sum = 0;
};

__global__ void amplify(Sample *samples, Totals *totals) {
    Sample &own = samples[threadIdx.x];
    own.level *= 2 * PI;
    own.counts[1] = own.channel + own.counts[0]++;
    atomicAdd(&totals->sum, own.counts[1] * __builtin_popcount(totals->extent.width));
}

__global__ void add_to(Body *bodies, int count, bool to_mass) {
    float Body::*field = to_mass ? &Body::mass : &Body::charge;
    float *charge = &bodies[threadIdx.x].charge;
    if (threadIdx.x < count) bodies[threadIdx.x].*field += *charge;
}

__global__ void twice(float *value) { *value *= 2; }
__global__ void negate(float *value) { *value = -*value; }

int main() {
    std::vector<Sample, ManagedAllocator<Sample>> samples;
    for (int i = 0; i < 5; i++) samples.push_back({char(i), 0.5f * i, {10, 0}});
    Totals *totals = new Totals;
    amplify<<<1, samples.size()>>>(samples.data(), totals);
    std::vector<Body, ManagedAllocator<Body>> bodies(3, {1, 2});
    add_to<<<1, 32>>>(bodies.data(), 3, true);
    cudaDeviceSynchronize();
    printf("%zu %.4f %d %d %g %g\n", sizeof(Sample), samples[3].level, samples[4].counts[0], samples[4].counts[1], totals->sum, bodies[2].mass);

    float *sum = &totals->sum;
    void *arguments[] = {&sum};
    void (*kernels[])(float *) = {twice, negate};
    for (auto kernel : kernels) {
        void *untyped = (void *)kernel;
        cudaLaunchKernel(untyped, 1, 1, arguments, 0, 0);
        cudaLaunchKernel(kernel, 1, 1, arguments, 0, 0);
        ((void (*)(float *))untyped)<<<1, 1>>>(sum);
        cudaError_t status = cudaDeviceSynchronize();
        printf("%d %g\n", status, *sum);
    }
    printf("%d %d %x\n", __builtin_popcountll(samples.size()), __builtin_clz(samples.size()), __builtin_bswap32(samples[4].counts[1]));
    delete totals;
}
