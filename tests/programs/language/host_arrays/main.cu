// Arrays that can be Vecs and slices, beside their look-alikes that cannot.
#include <algorithm>
#include <array>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

static void show(const char *label, const int *values, int count) {
    printf("%s:", label);
    for (int i = 0; i < count; i++) printf(" %d", values[i]);
    printf("\n");
}

static int *counting(int count) {
    int *values = (int *)malloc(count * sizeof *values);
    assert(values);
    for (int i = 0; i < count; i++) values[i] = i;
    return values;
}

static void running_sum(int *to, const int *from, int count) {
    for (int i = 1; i < count; i++) to[i] = to[i - 1] + from[i - 1];
}

static int before_and_after(const int *middle) { return middle[-1] * 10 + middle[1]; }
static int at(const int *values, int index) { return values[index]; }
static int bump(int *values) { return ++values[0]; }
static int first_plus(const int *values, int more) { return values[0] + more; }
static void add_to_all(int *values, int count, const int &amount) {
    for (int i = 0; i < count; i++) values[i] += amount;
}

static void aliases() {
    int same[5] = {1, 2, 3, 4, 5};
    running_sum(same, same, 5);
    printf("in place %d\n", same[4]);
    int *offset = (int *)calloc(6, sizeof(int));
    for (int i = 0; i < 6; i++) offset[i] = i * i;
    printf("backwards %d %d\n", before_and_after(offset + 2), at(&offset[3], -2));
    free(offset);
    int own[3] = {2, 3, 4};
    add_to_all(own, 3, own[0]);
    printf("own element %d %d\n", own[1], own[2]);
    int nested[2] = {5, 0};
    printf("nested %d\n", first_plus(nested, bump(nested)));
    int rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
    printf("past a row %d\n", at(rows[0], 4));
    int *chain = new int[4]{2, 0, 3, 1};
    chain[chain[0]] = chain[chain[3]] + 7;
    chain[chain[1]] += chain[2];
    printf("chain %d %d\n", chain[0], chain[2]);
    delete[] chain;
}

static int squeeze(const char *text, size_t length, char *packed) {
    const char *at = text, *end = text + length;
    char *out = packed;
    while (at < end) {
        char letter = *at++;
        while (at != end && *at == letter) ++at;
        *out++ = letter;
    }
    return out - packed;
}

static int walk(const int *values, int count) {
    int total = 0;
    for (; count > 0; count -= 2, values += 2) total += *values * values[1];
    return total;
}

static void derived() {
    char text[8] = {'a', 'a', 'b', 'c', 'c', 'c', 'a', 'd'}, packed[8];
    int length = squeeze(text, 8, packed);
    printf("squeezed %d %c%c\n", length, packed[0], packed[length - 1]);
    int *grid = counting(12);
    for (int y = 1; y < 3; y++) {
        int *row = grid + y * 4;
        row[1] += row[-4] + row[2];
        int &corner = grid[y];
        corner = -corner;
    }
    show("grid", grid, 12);
    int index = 2, *kept = &grid[index];
    index = 5;
    printf("kept %d %d, walked %d\n", *kept, index, walk(grid, 6));
    free(grid);
    int a[2] = {1, 2}, b[2] = {3, 4}, *either = a;
    if (length > 2) either = b;
    printf("either %d\n", either[1]);
}

static void lifetimes() {
    float *now = new float[3](), *next = new float[3];
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 3; i++) next[i] = now[(i + 1) % 3] + i;
        float *old = now;
        now = next;
        next = old;
    }
    std::swap(now, next);
    printf("swapped %g %g\n", now[0], next[2]);
    delete[] now;
    delete[] next;
    int *maybe = NULL;
    if (rand() < 0) maybe = (int *)malloc(4);
    printf("maybe %d\n", maybe != NULL);
    int *outer;
    {
        int *inner = (int *)calloc(3, sizeof(int));
        inner[2] = 2;
        outer = inner + 1;
    }
    printf("outlives %d\n", outer[1]);
    size_t bytes = 3 * sizeof(short);
    short *first = (short *)malloc(bytes);
    bytes *= 2;
    short *second = (short *)malloc(bytes);
    if (!first || second == NULL) exit(3);
    memset(second, 0xfe, bytes);
    memset(first, 0, bytes / 2);
    memcpy(second + 1, first, 2 * sizeof(short));
    printf("bytes %d %d %d %d\n", second[0], second[2], second[5], memcmp(first, second + 1, 4));
    free(first);
    first = (short *)malloc(7);
    first[2] = 9;
    printf("again %d\n", first[2]);
}

struct Cell {
    double weight, spare[3];
};

static std::vector<int> squares(int count) {
    std::vector<int> result;
    for (int i = 0; i < count; i++) result.emplace_back(i * i);
    return result;
}

static void extend(std::vector<int> &values, const std::vector<int> &more) {
    for (size_t i = 0, count = more.size(); i < count; i++) values.push_back(more[i] + values.back());
}

static void append_last(std::vector<long> &values) { values.push_back(values.back() + values.front()); }

static void vectors() {
    std::vector<int> twice = {0, 1, 4};
    extend(twice, twice);
    printf("itself:");
    for (int value : twice) printf(" %d", value);
    printf("\n");
    std::vector<long> listed = {4, 5}, copy(listed);
    append_last(listed);
    listed.resize(5, 1);
    copy = std::vector<long>(3, 8);
    long total = 0;
    for (long value : listed) total = total * 10 + value;
    for (long &value : listed) value += listed[0];
    for (const long &value : listed) total += value * copy.at(2);
    for (int value : {1, 2, 3}) total -= value;
    for (long value : copy) total += ++value;
    printf("vectors %ld %zu\n", total, listed.size());
    std::vector<int> made = squares(4);
    show("made", made.data() + 1, made.size() - 1);
    std::vector<Cell> cells(2);
    for (Cell &cell : cells) cell.weight += 1.5;
    for (const auto &cell : cells) {
        if (cell.spare[0] == 0) continue;
        printf("never\n");
    }
    std::array<short, 2> pair = {7, 8};
    for (auto &part : pair) part *= 2;
    printf("cells %g %d\n", cells[1].weight, pair[1]);
    std::vector<int> from(2, 6);
    int *inside = from.data();
    std::vector<int> to = std::move(from);
    inside[1] = 7;
    printf("moved %d %zu\n", to[1], from.size());
}

static void extremes(const int *values, int count, int *least, int &greatest) {
    *least = values[0];
    greatest = values[0];
    for (int i = 1; i < count; i++) {
        if (values[i] < *least) *least = values[i];
        if (values[i] > greatest) greatest = values[i];
    }
}

static void halve(int value, double *half) { *half = value / 2.0; }
static void if_even(int value, int *half) {
    if (value % 2) return;
    *half = value / 2;
}
static void both(int *first, int *second) {
    *first = 1;
    *second = *first + 1;
    *first += 10;
}

static void results() {
    int values[4] = {3, -1, 8, 2}, least, greatest, kept = 5, shared;
    extremes(values, 4, &least, greatest);
    double half;
    halve(greatest + least, &half);
    if_even(3, &kept);
    both(&shared, &shared);
    printf("results %d %d %g %d %d\n", least, greatest, half, kept, shared);
}

int main() {
    aliases();
    derived();
    lifetimes();
    vectors();
    results();
}
