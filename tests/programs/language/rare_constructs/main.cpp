// long double, packed structs, members by pointer, thread_local, nested cases, variable-length arrays
// and a class's own allocator.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <limits>
#include <sstream>
#include <thread>
#include <typeinfo>
#include <vector>

#define PI 3.14159265358979323846264338327950288L
const long double third = 1.0L / 3;

static void wide_numbers() {
    long double sum = 0, values[3] = {0.1L, 1e-4000L, -2.5};
    for (int i = 1; i <= 1000; i++) sum += 1.0L / i / i;
    double narrow = 1;
    narrow *= third;
    values[2]++;
    printf("%.22Lf %.20Le %Lg %Lg %.17g\n", sum, sqrtl(6 * sum), values[1], values[2], narrow);
    printf("%d %d %lld %zu\n", 1 + LDBL_EPSILON > 1, values[0] == 0.1, (long long)(PI * 1e18L), sizeof values);
    printf("%.0Lf %.0Lf %.0Lf %Lg\n", floorl(-PI), std::round(2.5L), (long double)UINT64_MAX, std::numeric_limits<long double>::max());
    uint64_t bits = 1;
    long double mixed = 1;
    for (int i = 0; i < 2000; i++) {
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        long double other = (long double)(int64_t)bits / (1 + (bits >> (i % 64)));
        mixed = std::sqrt(std::abs(mixed * other - third)) + other / 7;
        if (i % 500 == 0) printf("%.21Lg %.9g\n", mixed, (float)mixed);
    }
    long double read[2];
    sscanf("2.718281828459045235360287", "%Lf", &read[0]);
    std::istringstream("-1.25e300") >> read[1];
    std::cout << std::setprecision(21) << read[0] << ' ' << read[1] << ' ' << std::to_string(strtold("0.5x", nullptr)) << '\n';
}

struct Size { int32_t width, height; };
#pragma pack(push, 2)
struct Header { char magic[2]; uint32_t bytes; uint16_t reserved; Size size; double scale[2]; };
#pragma pack(pop)
struct __attribute__((packed)) Record { uint8_t tag; uint64_t value; };

static void packing() {
    Header header = {{'B', 'M'}, 70, 1, {3, 4}, {0.5, 1.5}};
    header.bytes += header.size.height++;
    header.scale[1] *= 3;
    Size size = header.size;
    printf("%zu %zu %zu %u %d %g\n", sizeof header, alignof(Header), offsetof(Header, size), header.bytes, size.height, header.scale[1]);
    Record records[3] = {};
    for (int i = 0; i < 3; i++) records[i].value = records[i].tag = 100 + i;
    unsigned char bytes[64];
    memcpy(bytes, records, sizeof records);
    *(uint32_t *)&bytes[2] |= 7;
    const uint16_t *halves = (const uint16_t *)(bytes + 9);
    printf("%zu %u %u %d\n", sizeof records, *(uint32_t *)(bytes + 1), halves[0], (int)((Record *)(bytes + 18))->value);
}

struct Shape {
    int id = 1;
    virtual ~Shape() {}
    virtual int sides() const { return 0; }
    int scaled(int by) { return id * by; }
};
struct Square : Shape {
    int side = 2;
    int sides() const override { return 4; }
};
struct Point { int x, y; };

static void members() {
    Square square;
    Shape plain;
    plain.id = 7;
    static_cast<Shape &>(square) = plain;
    int (Shape::*ask)() const = &Shape::sides;
    auto scale = &Shape::scaled;
    Shape *shape = &square;
    int Square::*field = nullptr;
    printf("%zu %d %d %d %d\n", sizeof square, square.side, (shape->*ask)(), (plain.*scale)(3), !field);
    field = &Shape::id;
    Point points[3] = {{1, 2}, {3, 4}, {5, 6}};
    for (int Point::*axis : {&Point::x, &Point::y}) points[1].*axis += square.*field;
    int total = 0, count = 3, grid[2][2] = {{1, 2}, {3, 4}};
    for (int *at = &points[0].x, *end = &points[count].x; at != end; at++) total += *at;
    printf("%d %d %zu\n", total, *std::max_element(&grid[0][0], &grid[2][0]), (size_t)&((Point *)0)->y);
    printf("%s %d %d\n", typeid(*shape).name(), typeid(*shape) == typeid(Square), dynamic_cast<Square &>(*shape).side);
}

struct Tally {
    int count = 10;
    ~Tally() { printf("tally %d\n", count); }
};
thread_local Tally tally;
static int next_number() {
    thread_local int last;
    static thread_local std::vector<int> seen{5};
    seen.push_back(++last);
    tally.count++;
    return last * 100 + seen.size();
}

static int copy_unrolled(int *to, const int *from, int count) {
    int rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
    }
    return to[-1];
}

static void variable_arrays(int rows, int columns) {
    int table[rows][columns][2];
    auto row = table;
    for (int i = 0; i < rows * columns; i++) table[i / columns][i % columns][1] = i;
    rows = columns = 1;
    row++;
    printf("%zu %zu %d %d\n", sizeof table, sizeof table[0], (*row)[2][1], (row + 1)[0][0][1]);
}

// The lambdas of the two instances have one name.
struct Called {
    int result;
    template <class F> Called(F function) : result(function()) {}
};
template <int N> int through_constructor() { return Called([] { return N; }).result; }

struct Counted {
    static void *operator new(size_t bytes) { return printf("new %zu\n", bytes), malloc(bytes); }
    static void *operator new[](size_t bytes, const char *why) { return printf("%s %zu\n", why, bytes), malloc(bytes); }
    static void operator delete(void *memory, size_t bytes) { printf("delete %zu\n", bytes), free(memory); }
    static void operator delete[](void *memory) { puts("delete[]"), free(memory); }
};
struct Disc : Shape, Counted {
    double radius = 1;
    ~Disc() { puts("~Disc"); }
};

int main() {
    wide_numbers();
    packing();
    members();
    variable_arrays(3, 4);
    printf("%d %d\n", through_constructor<1>(), through_constructor<2>());
    next_number();
    std::thread([] { printf("%d\n", next_number()); }).join();
    printf("%d\n", next_number());
    int from[7] = {1, 2, 3, 4, 5, 6, 7}, to[7];
    for (int count = 4; count <= 6; count++) printf("%d\n", copy_unrolled(to, from, count));
    Shape *disc = new Disc;
    delete disc;
    delete[] new ("array") Disc[2];
}
