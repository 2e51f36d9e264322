#pragma once

struct Point {
    float x, y;
    __host__ __device__ Point(float x = 7, float y = 7);
    __host__ __device__ float &operator[](int axis);
    __device__ int bits() const;
    float sum() const;
};

template <class T> struct Box {
    T value;
    __host__ __device__ T twice() const;
    __device__ T lane() const;
    template <int N> __host__ __device__ static T times(T value) { return N * value; }
};

__host__ __device__ int square(int x);
template <class T> __device__ T kind(T) { return 1; }
