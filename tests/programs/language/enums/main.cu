// Each enum meets one use that its Rust form must survive, or that must keep it a number.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

#define CHECK(call) if ((call) != cudaSuccess) exit(1)
#define IS_SAME(a, b) ((a) == (b))

enum Captured { C0, C1 };
enum Copied { P0, P1 };
enum Ordered { O0, O1, O2 };
enum Falling { F0, F1, F2 };
enum Late { L0, L1 };
enum Tested { T0, T1 };
enum Printed { R0 = 3, R1 };
enum Index { I0, I1 };
enum Listed { S0, S1 };
enum Checked { K0, K1 };
enum Out { U0, U1 };
enum Shared { G0, G1 };
enum Tried { Y0, Y1 };
enum InMacro { M0, M1 };
enum Virtual { V0, V1 };
enum Member { B0, B1 };
enum Argument { A0, A1 };
enum Swapped { W0, W1 };
enum Beside { D0, D1, D2 };
enum Chosen { H0, H1 };
enum Single { N0, N1 };
enum Counted { Z0, Z1, Z2 };
enum class Small : unsigned char { Host, Device, Some = 200 };
typedef enum { Q0, Q1 } First;
typedef First Second;

Shared shared_mode = G0;

struct Base {
    virtual Virtual kind(Virtual given) const { return given; }
};
struct Derived : Base {
    Virtual kind(Virtual) const override { return V1; }
};
struct Holder {
    int weight;
    explicit Holder(Member member = B1) : weight(member == B1 ? 5 : 6) {}
    __host__ __device__ int scaled(Member member) const { return member == B0 ? weight : 2 * weight; }
};

template <Argument argument> int fixed() { return argument == A0 ? 1 : 2; }

__global__ void store(int *to, Small small) { *to = Holder{*reinterpret_cast<Holder *>(to)}.scaled(B1) + (int)small; }

static int fall(Falling falling) {
    int sum = 0;
    switch (falling) {
    case F0: sum += 1;
    case F1: sum += 2; break;
    case F2: sum += 4;
    }
    return sum;
}

static Checked checked(int count) {
    CHECK(cudaDeviceSynchronize());
    return count > 0 ? K1 : K0;
}

static void choose(int count, Out *out) { *out = count > 0 ? U1 : U0; }

static Tried tried(int count) {
    try {
        if (count > 0) return Y1;
        printf("no arguments\n");
    } catch (...) {
    }
    return Y0;
}

static int beside(Beside value) {
    switch (value) {
    case D0: return 7;
    case D2: return 9;
    case D1:
    default: return 8;
    }
}

int main(int argc, char **) {
    Captured captured = C0;
    auto change = [&] { captured = C1; };
    change();
    Copied copied = argc ? P1 : P0;
    auto is_set = [copied](Copied other) { return copied == other; };
    Ordered ordered = argc ? O1 : O2;
    Late late;
    if (argc > 0) late = L1;
    else late = L0;
    Tested tested = argc ? T1 : T0;
    printf("%d %d %d %d %d %d\n", captured == C1, is_set(P1), ordered < O2, fall(F0), late == L1, tested ? 1 : !tested);

    Printed printed = argc ? R1 : R0;
    Index index = argc ? I1 : I0;
    const double table[] = {0.5, 1.5};
    std::cout << printed << ' ' << table[index] << ' ' << printed * 0.5 << ' ' << (double)index << '\n';
    for (Listed listed : {S0, S1}) printf("%d ", listed == S1);

    Out out;
    choose(argc, &out);
    if (argc > 0) shared_mode = G1;
    InMacro in_macro = argc ? M1 : M0;
    printf("%d %d %d %d %d\n", checked(argc) == K1, out == U1, shared_mode == G1, tried(argc) == Y1, IS_SAME(in_macro, M1));

    Derived derived;
    const Base &base = derived;
    Swapped left = W0, right = W1, spare = left;
    left = right;
    right = spare;
    Second second = Q1;
    printf("%d %d %d %d %d\n", base.kind(V0) == V1, fixed<A1>(), left == W1 && right == W0, beside(D1), second == Q1);

    Chosen chosen;
    switch (argc) {
    case 1: chosen = H1; break;
    default: chosen = H0;
    }
    Single single = argc ? N1 : N0;
    switch (single) {
    case N1: printf("single %d\n", chosen == H1);
    default: break;
    }
    for (Counted counted = Z0; counted != Z2; counted = Counted(counted + 1)) printf("%d ", counted);

    int *number, result = Holder().weight;
    CHECK(cudaMalloc(&number, sizeof(int)));
    CHECK(cudaMemcpy(number, &result, sizeof(int), cudaMemcpyHostToDevice));
    store<<<1, 1>>>(number, argc > 5 ? Small::Device : Small::Some);
    CHECK(cudaMemcpy(&result, number, sizeof(int), cudaMemcpyDeviceToHost));
    printf("%d\n", result);
    CHECK(cudaFree(number));
}
