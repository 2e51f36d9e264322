// Functions whose host side does what no kernel can, and objects that change while they are indexed.
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

struct Notes {
    std::vector<std::string> lines;
};
static Notes notes;

__host__ __device__ inline void count(int *counter) {
#ifdef __CUDA_ARCH__
    atomicAdd(counter, 10);
#else
    Notes more = {{"call " + std::to_string(++*counter)}};
    notes.lines.push_back(more.lines[0]);
#endif
}

template <class T> struct View {
    T *data;
    int size;

    __host__ __device__ View(T *data = nullptr, int size = 0) : data(data), size(size) {
#ifndef __CUDA_ARCH__
        if (!data) std::cout << "empty" << std::endl;
#endif
    }
    __host__ __device__ T &operator[](int index) const {
#ifdef __CUDA_ARCH__
        return data[index % size];
#else
        if (index >= size) throw std::out_of_range("past the end");
        return data[index];
#endif
    }
    __host__ __device__ T sum(int end, int *counter) const {
        T total = 0;
        for (int i = 0; i < end; i++) total += (*this)[i], count(counter);
        return total;
    }
};

struct Cursor {
    int slots[4], used;

    __host__ __device__ int next() { return used++ % 4; }
    __host__ __device__ int *take() { return &slots[used++ % 4]; }
    __host__ __device__ int walk() {
        slots[next()] = used + 5;
        slots[next()] += 7;
        *take() = 9;
        next();
        return 100 * slots[next()] + slots[1] + slots[2];
    }
};

template <class T> __global__ void report(View<T> view, int *counter) {
    Cursor cursor = {};
    double sum = View<T>(view.data, 2).sum(3, counter);
    printf("%g %d\n", sum, cursor.walk());
}

int main() {
    int *numbers;
    float *reals;
    cudaMallocManaged(&numbers, 3 * sizeof(int));
    cudaMallocManaged(&reals, 2 * sizeof(float));
    numbers[0] = 1, numbers[1] = 2, numbers[2] = 0, reals[0] = 0.5, reals[1] = 4;
    View<int> view(numbers, 2);
    report<<<1, 1>>>(view, numbers + 2);
    report<<<1, 1>>>(View<float>(reals, 2), numbers + 2);
    cudaDeviceSynchronize();

    std::vector<View<float>> empty(1);
    try {
        view.sum(3, numbers + 2);
    } catch (const std::out_of_range &error) {
        Cursor cursor = {};
        std::cout << error.what() << " after " << notes.lines.back() << ", " << cursor.walk() << std::endl;
    }
}
