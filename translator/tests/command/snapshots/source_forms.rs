//! What macros, templates and classes become. `cargo insta review` shows a change.

use crate::support::Scratch;

fn port(source: &str) -> String {
    let scratch = Scratch::with(&[("main.cu", source)]);
    scratch.translate("main.cu --out port", "");
    assert!(!scratch.path("port/src/std_support.rs").exists());
    scratch.read("port/src/main.rs")
}

#[test]
fn macros_as_functions() {
    insta::assert_snapshot!(port(
        "// The lesser of two.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CELL(i, j) grid[(i) * columns + (j)]
#define MIX(a, b) do { a += b; b ^= a; } while (0)
#define SQUARE(x) x * x
__global__ void kernel(float *grid, int columns, int *next) {
    int i = MIN(columns, 8), j = SQUARE(i + 1);
    MIX(i, j);
    CELL(i, j) = MIN(grid[0], 0.5f) + MIN((*next)++, 3);
}
int main() { kernel<<<1, 1>>>(nullptr, 4, nullptr); }
",
    ));
}

#[test]
fn templates_as_generics() {
    insta::assert_snapshot!(port(
        "template <class T> struct Span {
    T low, high;
    __device__ T middle() const { return (low + high) / 2; }
};
template <class T, int Size> __global__ void sum(Span<T> span, T *total) {
    __shared__ T tile[Size];
    tile[threadIdx.x] = span.middle();
    __syncthreads();
    atomicAdd(total, tile[Size - 1 - threadIdx.x]);
}
template <int Pad> __global__ void padded(int *out) {
    int row[Pad + 1] = {};
    out[0] = row[Pad];
}
int main() {
    sum<float, 32><<<1, 32>>>({0, 1}, nullptr);
    sum<double, 64><<<1, 64>>>({0, 1}, nullptr);
    padded<4><<<1, 1>>>(nullptr);
}
",
    ));
}

#[test]
fn classes_as_impls() {
    insta::assert_snapshot!(port(
        r#"#include <stdio.h>
struct Money {
    long cents;
    Money() : cents(0) {}
    Money(long whole, long part) : cents(100 * whole + part) {}
    Money operator+(const Money &other) const { return Money(0, cents + other.cents); }
    bool operator==(const Money &other) const { return cents == other.cents; }
    bool operator!=(const Money &other) const { return !(*this == other); }
};
class Till {
    Money held;
public:
    // Says what is left.
    ~Till() { printf("%ld\n", held.cents); }
    void take(Money amount) { held = held + amount; }
    bool is_used() const { return held != Money(); }
};
static int never_called() { return 1; }
int main() {
    Till till;
    till.take(Money(2, 50));
    return till.is_used();
}
"#,
    ));
}

#[test]
fn lambdas_and_library_calls() {
    insta::assert_snapshot!(port(
        r#"#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>
int main() {
    int count = std::stoi("12");
    if (count < 1) throw std::invalid_argument("no elements");
    auto scattered = [&](int i) { return i * 7 % count * 0.5f; };
    std::vector<float> values(count);
    for (int i = 0; i < count; i++) values[i] = scattered(i);
    std::sort(values.begin(), values.end());
    return values[0] > 0;
}
"#,
    ));
}

#[test]
fn code_for_both_passes() {
    insta::assert_snapshot!(port(
        "__host__ __device__ void count(int *calls) {
    int step = calls[0] + 1;
#ifdef __CUDA_ARCH__
    calls[1] += step;
#else
    calls[2] += step;
#endif
    calls[0] = step;
}
__global__ void kernel(int *calls) { count(calls); }
int main() { kernel<<<1, 1>>>(nullptr); }
",
    ));
}

#[test]
fn the_report_says_that_there_is_no_unsafe() {
    let scratch = Scratch::with(&[("main.cu", "int main() {} // unsafe {")]);
    assert!(scratch.translate("main.cu --out port", "").contains("It has no `unsafe` code."));
}
