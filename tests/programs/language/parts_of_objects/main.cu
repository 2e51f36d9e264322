// References to the parts of objects, and arrays of objects from new.
#include <array>
#include <cstdio>
#include <cstdlib>

struct Point {
    float e[3];
    __host__ __device__ Point() : e{1, 2, 3} {}
    __host__ __device__ float &operator[](int i) { return e[i]; }
    __host__ __device__ float &last() { return e[2]; }
    __host__ __device__ Point &operator+=(const Point &other) {
        for (int i = 0; i < 3; i++) e[i] += other.e[i];
        return *this;
    }
};

struct Body {
    Point place, speed;
    int grid[2][3] = {};
    int &cell(int row, int column) { return grid[row][column]; }
    __host__ __device__ void bounce() {
        place += speed;
        for (int axis = 0; axis < 3; axis++) {
            float &p = place[axis];
            if (p > 5) p = 10 - p, speed[axis] = -speed[axis];
        }
    }
};

struct Table {
    int grid[2][3];
    int &turned(int column, int row) { return grid[row][column]; }
};

static int made;

struct Numbered {
    int number;
    Numbered() : number(++made) {}
};

static void references() {
    Body body;
    int i = 0;
    // The reference stays with the first element.
    float &first = body.place[i];
    i = 2;
    first += 10;
    Point &speed = body.speed;
    float &fast = speed[i--];
    for (int i = 0; i < 2; i++) fast *= 2 + i;
    body.speed[i++] = 7;
    body.cell(1, 2) = 4;
    body.cell(1, 2)++;
    body.place.last() -= Point()[1];
    printf("%g %g %g %g %d %d\n", body.place[0], body.place[2], speed[1], fast, body.cell(1, 2), i);

    const int k = 1;
    for (int row = 0; row < 2; row++) {
        int &cell = body.grid[row][k];
        for (int row = 5; row < 7; row++) cell += row;
    }
    std::array<int, 4> counts = {};
    for (int n = 0; n < 10; n++) counts[n % 4] += n;
    printf("%d %d %d\n", body.grid[0][1], body.grid[1][1], counts[1]);
}

static void arrays(int n) {
    Body *bodies = new Body[n];
    Numbered *numbered;
    numbered = new Numbered[n];
    Point *points = new Point[n];
    for (int i = 0; i < n; i++) {
        Point &speed = bodies[i].speed;
        speed[i % 3] = numbered[i].number;
        bodies[i].bounce();
    }
    printf("%g %g %d %g\n", bodies[n - 1].place[0], bodies[n - 1].speed[2], made, points[1][1]);
    delete[] bodies;
    delete[] numbered;
    delete[] points;
}

static void kept_pointers() {
    Point *a = new Point[2], *b = new Point[2];
    float &x = a[1].e[0];
    a = b;
    x = 9;
    Point point;
    float *inside = &point[1];
    inside[1] = 8;
    Table table = {};
    table.turned(2, 1) = 6;
    printf("%g %g %g %d\n", x, a[1][0], point[2], table.grid[1][2]);
}

static void exchange(int &a, int &b) {
    int old = a;
    a = b, b = old;
}

struct Pair {
    int left, right;
};

static void neighbours(int n) {
    Body *bodies = new Body[n];
    for (int i = 0; i < n; i++) bodies[i].place += bodies[n - 1 - i].speed;
    Pair pair = {1, 2};
    exchange(pair.left, pair.right);
    sscanf("5", "%d %d", &pair.left, &pair.right);
    printf("%g %d %d\n", bodies[1].place[2], pair.left, pair.right);
    delete[] bodies;
}

struct Total {
    int value;
    void add_twice(const Total &other) { value += other.value, value += other.value; }
};

static void aliases(int i, int j) {
    struct {
        Total a, b;
    } rows[2] = {{{1}, {2}}, {{3}, {4}}};
    rows[i].a.add_twice(rows[j].a);
    printf("%d\n", rows[i].a.value);
}

int main() {
    references();
    arrays(4);
    kept_pointers();
    neighbours(3);
    aliases(1, 1);
}
