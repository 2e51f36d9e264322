// Templates whose instances merge into one generic, beside those whose instances must stay apart.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

template <typename T> __host__ __device__ T squared(T x) { return x * x; }

// The constant is a double, so the instance for float computes in double.
template <typename T> __host__ __device__ T third(T x) { return x * 0.3333333333333333 + 1; }

template <typename T> __host__ __device__ T distance(T a, T b) { return sqrt(squared(a) + squared(b)); }

// With a NaN, `!(a < b)` is not `a >= b`.
template <typename T> __host__ __device__ int not_less(T a, T b) { return !(a < b) ? 1 : 0; }

template <typename T, int Steps> __global__ void walk(const T *in, T *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    T trail[Steps];
    T sum = 0;
    for (int step = 0; step < Steps; step++) trail[step] = in[i] * (T)step;
    for (int step = 0; step < Steps; step++) sum += trail[step];
    out[i] = sum;
    atomicAdd(&out[n], squared(in[i]));
}

template <typename T, int Steps> void run(const char *name, int n) {
    T *values = (T *)malloc((n + 1) * sizeof(T));
    for (int i = 0; i <= n; i++) values[i] = i < n ? i + 1 : 0;
    T *in, *out;
    cudaMalloc(&in, n * sizeof(T));
    cudaMalloc(&out, (n + 1) * sizeof(T));
    cudaMemcpy(in, values, n * sizeof(T), cudaMemcpyHostToDevice);
    cudaMemcpy(out, values, (n + 1) * sizeof(T), cudaMemcpyHostToDevice);
    walk<T, Steps><<<2, 4>>>(in, out, n);
    cudaMemcpy(values, out, (n + 1) * sizeof(T), cudaMemcpyDeviceToHost);
    printf("%s: %.1f %.1f, %zu bytes\n", name, (double)values[n - 1], (double)values[n], sizeof(T));
    cudaFree(in);
    cudaFree(out);
    free(values);
}

template <typename Index, bool Backwards> __global__ void number(int *out, Index n) {
    for (Index i = threadIdx.x; i < n; i += blockDim.x) out[i] += Backwards ? (n - i) << 1 : i & 3;
}

// Small integers are promoted: the sum is an int until it is stored.
template <typename T> T mean(T a, T b) { return (a + b) / 2; }
template <typename T> T wrapped(T a, T b) { return a * b + a; }
template <typename T> T opposite(T a) { return -a; }
template <typename T> T tenth(T a) { return a * (T)0.1; }

template <typename T> int kind(T) { return 0; }
template <> int kind<float>(float) { return 1; }
template <typename T> int kind_of(T value) { return 10 + kind(value); }

template <typename T> int count_calls(T) {
    static int calls;
    return ++calls;
}

template <int N> int padded() {
    int cells[N + 1] = {};
    cells[N] = N;
    return cells[N] + sizeof cells;
}

template <typename T> T total(const std::vector<T> &values) {
    T sum = T();
    for (size_t i = 0; i < values.size(); i++) sum += values[i];
    return sum;
}

template <typename T, int Rows, int Columns> struct Grid {
    T cells[Rows][Columns];
    int writes;

    __host__ __device__ void set(int row, int column, T value) {
        cells[row][column] = value;
        writes++;
    }
    __host__ __device__ T corner() const { return cells[Rows - 1][Columns - 1]; }
    template <typename U> U corner_as() const { return (U)corner(); }
    int kind_of_cell() const { return kind(cells[0][0]); }
};

template <typename T, int N> __global__ void mark(Grid<T, N, N> *grid, T value) {
    Grid<T, N, N> own = *grid;
    own.set(N - 1, N - 1, value);
    *grid = own;
}

template <typename T, int N> void try_grid(T value) {
    Grid<T, N, N> *grid;
    cudaMallocManaged(&grid, sizeof(*grid));
    grid->writes = 0;
    mark<<<1, 1>>>(grid, value);
    cudaDeviceSynchronize();
    Grid<T, N, N> copy = *grid;
    printf("%.2f %d %d %d\n", (double)copy.corner(), copy.template corner_as<int>(), copy.writes, copy.kind_of_cell());
}

struct Point {
    int x, y;
};
template <typename T> __global__ void move(const T *from, T *to) { to[threadIdx.x] = from[1 - threadIdx.x]; }

int main() {
    run<float, 4>("float", 7);
    run<double, 3>("double", 6);
    run<int, 4>("int", 5);

    printf("%.9f %.17f\n", third(16777215.0f), third(5.0));
    printf("%.9f %.17f\n", distance(1.0f, 2.0f), distance(1.0, 2.0));
    printf("%d %d %d\n", not_less(NAN, 1.0f), not_less(nan(""), 1.0), not_less(1, 2));
    printf("%d %d %.1f\n", mean<unsigned char>(200, 100), mean(7, 2), mean(7.0f, 2.0f));
    printf("%d %d %.1f\n", wrapped<short>(300, 300), wrapped(300, 300), wrapped(3.0f, 0.5f));
    printf("%u %d %.1f\n", opposite(1u), opposite(1), opposite(0.0f));
    printf("%.9f %.17f %d\n", tenth(3.0f), tenth(3.0), tenth(30));
    printf("%d %d %d\n", kind_of(1), kind_of(1.0f), kind_of(1.0));
    count_calls(1);
    int ints = count_calls(2), floats = count_calls(1.0f);
    printf("%d %d %d %d\n", ints, floats, padded<2>(), padded<5>());
    printf("%.1f %d\n", total(std::vector<float>(3, 1.5f)), total(std::vector<int>(4, 2)));

    int *numbers;
    cudaMallocManaged(&numbers, 8 * sizeof(int));
    for (int i = 0; i < 8; i++) numbers[i] = 0;
    number<int, true><<<1, 4>>>(numbers, 6);
    number<long, false><<<1, 4>>>(numbers, 6);
    cudaDeviceSynchronize();
    printf("%d %d\n", numbers[1], numbers[5]);

    try_grid<float, 2>(2.75f);
    try_grid<int, 3>(9);

    Point *points;
    cudaMallocManaged(&points, 4 * sizeof(Point));
    points[0] = {1, 2};
    points[1] = {3, 4};
    move<<<1, 2>>>(points, points + 2);
    move<<<1, 2>>>(numbers, numbers + 2);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", points[2].x, points[3].y, numbers[2]);
}
