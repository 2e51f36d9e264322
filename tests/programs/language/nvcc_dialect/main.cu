// What nvcc accepts and clang does not.
#include "shapes.cuh"
#include <cstdio>

void use_what_is_not_included();

// The definitions say less, or more, of where they run than the declarations.
Point::Point(float x, float y) : x(x), y(y) {}
float &Point::operator[](int axis) { return axis ? y : x; }
int Point::bits() const { return __popc((int)x); }
__host__ __device__ float Point::sum() const { return x + y; }
template <class T> T Box<T>::twice() const { return 2 * value; }
template <class T> T Box<T>::lane() const { return value + threadIdx.x; }
int square(int x) { return x * x; }
template <> int kind<int>(int) { return __popc(3); }

#define TRIPLE(T, value) Box<T>::times<3>(value)
template <class T> __device__ T scaled(T value) { return Box<T>::times<2>(value) + TRIPLE(T, value); }

int host_only() { return 2; }
__host__ __device__ int never_on_the_device(int x) {
#ifdef __CUDA_ARCH__
    x = 0;
#endif
    return x + host_only();
}

struct Counter {
    int count = 100;
};

template <class T> __global__ void shared_objects(float *out, void *bytes) {
    __shared__ T points[4], last;
    static __shared__ Counter counter;
    extern __shared__ int sized[4];
    if (threadIdx.x == 0) counter.count = 0;
    points[threadIdx.x] = T(threadIdx.x, 1);
    sized[threadIdx.x] = square(threadIdx.x);
    __syncthreads();
    auto count = [&] { atomicAdd(&counter.count, 1); };
    count();
    __syncthreads();
    if (threadIdx.x != 1 || !(out > 0)) return;
    last = points[3];
    out[0] = last.sum() + last[0] + last.bits();
    out[1] = counter.count + sized[3];
    out[2] = Box<int>{5}.twice() + Box<int>{5}.lane() + scaled(10);
    out[3] = kind(0) + 10 * kind(0.f);
    switch (counter.count) {
    case 4:
        int found = *static_cast<int *>(bytes + 4);
        out[4] = found;
        break;
    default:
        out[4] = -1;
    }
}

int main(int count, char **) {
    float *out;
    int *numbers;
    cudaMallocManaged(&out, 5 * sizeof(float));
    cudaMallocManaged(&numbers, 3 * sizeof(int));
    void *cursor = numbers;
    for (int i = 0; i < 3; i++, cursor += sizeof(int)) *(int *)cursor = 20 + i;
    shared_objects<Point><<<{1, 1}, {4, 1}>>>(out, numbers);
    cudaDeviceSynchronize();
    printf("%g %g %g %g %g\n", out[0], out[1], out[2], out[3], out[4]);

    int zeros[never_on_the_device(count)] = {0};
    printf("%d %d %g\n", zeros[2], *(int *)(cursor - 8 + 4), Point().sum());
    use_what_is_not_included();
}
