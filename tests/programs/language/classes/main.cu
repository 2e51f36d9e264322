// Operators, destructors and library calls that Rust has forms for, beside those that it has not.
#include <algorithm>
#include <stdexcept>
#include <stdio.h>
#include <string>
#include <vector>

struct Complex {
    float re, im;

    __host__ __device__ Complex() : re(1), im(0) {}
    __host__ __device__ explicit Complex(float real) : re(real), im(0) {}
    __host__ __device__ Complex(float real, float imaginary) : re(real), im(imaginary) {}

    __host__ __device__ Complex operator+(const Complex &other) const { return Complex(re + other.re, im + other.im); }
    __host__ __device__ Complex operator-() const { return Complex(-re, -im); }
    __host__ __device__ bool operator==(const Complex &other) const { return re == other.re && im == other.im; }
    __host__ __device__ bool operator!=(const Complex &other) const { return !(*this == other); }
    __host__ __device__ Complex &operator+=(Complex other) {
        re += other.re;
        im += other.im;
        return *this;
    }
    // With `z *= z`, the second line reads what the first has written.
    Complex &operator*=(const Complex &other) {
        re = re * other.re - im * other.im;
        im = re * other.im + im * other.re;
        return *this;
    }
};

__host__ __device__ Complex operator*(Complex z, float factor) { return Complex(z.re * factor, z.im * factor); }
__host__ __device__ Complex operator*(float factor, const Complex &z) { return z * factor; }
__host__ __device__ Complex operator*(Complex z, int factor) { return Complex(z.re * factor, 0); }

__global__ void mix(Complex *values) {
    Complex sum;
    sum += (values[0] + values[1]) * 2.0f;
    sum += -(0.5f * values[1]) + values[0] * 3;
    values[2] = sum != values[0] ? sum : Complex(7);
}

struct Guard {
    int id, steps;

    Guard(int number) : id(number), steps(0) { printf("+%d ", id); }
    Guard(Guard &&other) : id(other.id + 100), steps(other.steps) { other.steps = -1; }
    ~Guard() { printf("-%d/%d ", id, steps); }
    void step() { steps++; }
    int count() const { return steps; }
};

struct Pair {
    Guard first;
    int between;
    Guard second;

    Pair() : first(10), between(0), second(11) {}
    ~Pair() { printf("pair "); }
};

struct Outer {
    Guard only{20};
};

static Guard made(int id) {
    Guard guard(id);
    guard.step();
    return guard;
}

static int inspect(const Guard &guard) { return guard.count(); }

static int scopes(bool leaves_early) {
    Guard a(1);
    for (int i = 0; i < 2; i++) {
        Guard inner(2 + i);
        if (leaves_early) return inspect(a);
        a.step();
    }
    Pair pair;
    pair.second.step();
    Outer outer;
    Guard b = made(4);
    Guard c(static_cast<Guard &&>(b));
    return inspect(a) + c.count();
}

// Its objects are pointed to, so they stay in memory.
struct Listed {
    Listed *before;
    int id;
    ~Listed() { printf("listed %d after %d\n", id, before ? before->id : 0); }
};

struct Entry {
    int key, order;
};

static bool by_order(const Entry &a, const Entry &b) { return a.order > b.order; }

static void library(int count) {
    std::vector<Entry> entries(count);
    for (int i = 0; i < count; i++) entries[i] = {i * 7 % 5, i};
    int sign = -1;
    std::sort(entries.begin(), entries.end(), [sign](const Entry &a, const Entry &b) { return sign * a.key < sign * b.key; });
    for (int i = 0; i < count; i += 5) printf("%d ", entries[i].order);
    std::sort(entries.begin(), entries.end(), by_order);
    printf("%d\n", entries[0].order);

    float *floats = new float[count];
    int numbers[6] = {5, 3, 9, 1, 7, 2};
    std::fill(floats, floats + count, 2);
    for (int i = 0; i < count; i += 3) floats[i] = i % 2 ? 0.0f : -0.0f;
    std::sort(floats, floats + count);
    for (int i = 0; i < 8; i++) printf("%g ", floats[i]);
    std::sort(numbers, numbers + 5);
    std::copy(numbers + 1, numbers + 1 + 4, numbers);
    printf("%d %d %d %g\n", numbers[0], numbers[3], numbers[5], floats[count - 1]);
    delete[] floats;

    std::string text = " 42 apples";
    if (std::stoi(text) != 42) throw std::runtime_error("not " + text);
    printf("%d %.2f\n", std::stoi("-17"), std::stod("2.5e1"));
}

static void lambdas(int n) {
    int total = 0, scale = 3, offset = 1;
    auto scaled = [&](int x) { return x * scale + n; };
    auto add = [&](int x) {
        if (x < 0) return;
        total += scaled(x);
    };
    // It keeps the value that it captured.
    auto shifted = [offset](int x) { return x + offset; };
    offset = 50;
    auto counter = [calls = 0]() mutable { return ++calls; };
    auto halved = [](float x) -> int { return x / 2; };
    for (int i = -1; i < n; i++) add(i);
    counter();
    printf("%d %d %d %d %d\n", total, scaled(2), shifted(offset), counter(), halved(7));
}

int main() {
    Complex *values;
    cudaMallocManaged(&values, 3 * sizeof(Complex));
    values[0] = Complex(1, 2);
    values[1] = Complex(4, -8);
    mix<<<1, 1>>>(values);
    cudaDeviceSynchronize();
    Complex z(2, 3);
    z *= z;
    printf("%g %g, %g %g, %d\n", values[2].re, values[2].im, z.re, z.im, values[0] == Complex(1, 2));

    int early = scopes(true);
    printf("= %d\n", early);
    int late = scopes(false);
    printf("= %d\n", late);
    library(40);
    lambdas(4);

    Listed first = {nullptr, 1};
    Listed second = {&first, 2};
}
