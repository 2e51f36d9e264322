// Cases in which naming a part, a range or a global in another way could change what is computed.
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

int cursor;
int level = 7;
int wide_shift = 40, one = 1, far = 9;
int history[4];
int width;
struct Entry { const int *link; int key; };
Entry entries[40] = {{nullptr, 3}, {nullptr, 4}};
int logged;
#define CELL(row, column) ((row) * width + (column))

int advance() { return ++cursor; }
void add_cursor(int &to) { to += cursor; }
void show_cursor(const int &seen, int *into) { *into = seen * 10 + cursor; }
int ticket() { static int ticket; return ++ticket; }
int evens() { static int count; return count += 2; }
int odds() { static int count = 1; return count += 2; }
int hides(int level) { ::level += level; return ::level; }
int record() { return ++history[1]; }
int cell(int row) { return CELL(row, 1); }
int sum_of(int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) logged += va_arg(list, int);
    va_end(list);
    return logged;
}

int divided_if(bool wanted) { return wanted ? 10 / (one - 1) : 0; }
int shifted_if(bool wanted) { return wanted ? 1 << wide_shift : 0; }

void globals_that_stay_the_same() {
    int few[3] = {1, 2, 3};
    int shifted = wide_shift < 32 ? 1 << wide_shift : -1;
    int divided = one > 1 ? 10 / (one - 1) : -2;
    int found = far < 3 ? few[far] : -3;
    printf("guarded %d %d\n", divided_if(false), shifted_if(false));
    printf("constants %d %d %d %d\n", shifted, divided, found, entries[one].key);
}

void globals_that_change() {
    int a[6] = {0, 1, 2, 3, 4, 5}, out = 0;
    std::vector<int> v(8, 1);
    add_cursor(a[advance()]);
    add_cursor(v[cursor++]);
    show_cursor(a[advance()], &out);
    cursor += advance();
    history[record()] += 5;
    history[1] += record();
    printf("changing %d %d %d %d %d\n", a[1], v[1], out, cursor, history[1]);
}

struct Grid {
    int e[3][3];
    __host__ __device__ int &at(int row, int column) { return e[row][column]; }
};
struct Triple {
    int e[3];
    int &operator[](size_t i) { return e[i]; }
    const int &operator[](size_t i) const { return e[i]; }
};
int &element(Triple &triple, int i) { return triple.e[i]; }
int step(int &counter) { return counter++; }
int plus(int number, const int &part) { return number + part; }
Triple make_triple() { return {{7, 8, 9}}; }
const int *second_of(const Triple *triple) { return &(*triple)[1]; }
const int *kept;
void keep(const int &value) { kept = &value; }

void accessors() {
    Grid grid = {{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}}};
    int i = 0, j = 0;
    int picked = grid.at(step(i), step(i));
    Triple triples[2] = {{{3, 1, 2}}, {{6, 5, 4}}};
    int other = element(triples[step(j)], step(j));
    Triple sorted = {{3, 1, 2}};
    std::sort(&sorted[0], &sorted[0] + 3);
    const Triple *fixed = triples;
    const int &part = fixed[1].e[2];
    keep(part);
    int k = 0;
    printf("argument %d\n", plus(step(k), sorted[k]));
    printf("accessors %d %d %d %d %d %d\n", picked, other, sorted[0], make_triple()[2], *second_of(triples), *kept);
}

void two_results(int *first, int *second) { *first = 2, *second = 1; }

void references() {
    int x = 1, a[3] = {10, 20, 30}, i = 1;
    int &r = x, &chosen = a[i];
    {
        int x = 5, a = 2;
        r += x;
        for (int i = 0; i < 3; i++) chosen += i + a;
    }
    int p = 0, q = 0;
    int &early = a[p];
    int *row = a + q;
    two_results(&p, &q);
    early += 100;
    row[0] += 1000;
    printf("references %d %d %d %d %d %d\n", x, a[0], a[1], a[2], p, q);
}

void swaps() {
    std::vector<int> lists[2] = {{1, 1}, {5, 5}};
    std::vector<int> which = {0, 0};
    int *first = which.data();
    std::swap(first[0], lists[first[0]][1]);
    int order[3] = {2, 0, 1};
    std::swap(order[0], order[order[0]]);
    printf("swaps %d %d %d %d %d\n", which[0], lists[0][1], lists[1][1], order[0], order[2]);
}

struct Cell {
    int value;
    Cell() : value(4) {}
};
struct Row { Cell cells[2]; };

void constructions(int count, int repeats) {
    Row *rows = (Row *)calloc(2, sizeof(Row));
    for (int i = 0; i < 2; i++) rows[0].cells[i] = Cell();
    rows[1].cells[0].value++;
    Cell *cells = (Cell *)calloc(count, sizeof(Cell));
    for (int i = 0; i < count; i++)
        for (int j = 0; j < repeats; j++) cells[i] = Cell();
    cells[0].value++;
    int *fresh = (int *)malloc(count * sizeof(int));
    for (int squares = 0; squares < count; squares++) fresh[squares] = squares * squares;
    int *squares = fresh;
    printf("constructions %d %d %d %d\n", rows[0].cells[1].value, rows[1].cells[1].value, cells[1].value, squares[2]);
    free(rows), free(cells), free(squares);
}

struct Named { int length; std::string name; };
struct Samples { int values[3 << 20]; };
struct Series { long total; Samples samples; };
struct Counted { int k; int e[3]; };
void measure(int &length, const std::string &name) { length += name.size(); }
void add_last(long &total, const Samples &samples) { total += samples.values[(3 << 20) - 1] + 1; }
void add_once(int &to, const int &amount) { to += amount; }
void add_twice(int &to, const int &amount) { to += amount, to += amount; }

void neighbours(int i) {
    Named names[2] = {{1, "ab"}, {2, "cde"}};
    measure(names[i].length, names[i].name);
    Series *series = (Series *)calloc(2, sizeof(Series));
    add_last(series[i].total, series[i].samples);
    Counted counted = {1, {4, 5, 6}};
    Counted apart = {1, {1, 1, 6}};
    add_once(apart.k, apart.e[apart.k]);
    add_once(apart.e[apart.k], apart.k);
    printf("apart %d %d\n", apart.k, apart.e[2]);
    add_twice(counted.k, counted.e[counted.k]);
    add_twice(counted.e[i], counted.e[1]);
    printf("neighbours %d %ld %d %d\n", names[1].length, series[1].total, counted.k, counted.e[1]);
    free(series);
}

void ranges() {
    std::vector<int> none, v = {2, 1, 2, 3, 2};
    int *null = nullptr;
    bool empty = std::max_element(none.begin(), none.end()) == none.end() && std::find(null, null, 1) == null;
    std::replace(v.begin(), v.end(), v[0], 9);
    int a[5] = {1, 2, 3, 4, 5}, b[5] = {0}, *from = a;
    int *found = std::find_if(from, from + 5, [&](int x) { from = b; return x == 3; });
    std::copy_backward(a, a + 2, b + 4);
    int m[2][2] = {{1, 2}, {3, 4}};
    printf("ranges %d %d %d %d %d\n", empty, v[2], *found, b[2], std::accumulate(m[1], m[1] + 2, 0));
}

int main() {
    globals_that_stay_the_same();
    globals_that_change();
    width = 3;
    ticket(), evens(), odds();
    int level = hides(2);
    printf("names %d %d %d %d %d %d\n", ticket(), evens(), odds(), level, ::level, cell(2));
    printf("varargs %d\n", sum_of(2, 3, 4));
    accessors();
    references();
    swaps();
    constructions(3, 0);
    neighbours(1);
    ranges();
}
