// The standard algorithms on vectors, allocations and arrays.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

static void on_vectors(int n) {
    std::vector<int> v(n), squares(n), none;
    std::iota(v.begin(), v.end(), 1);
    std::transform(v.begin(), v.end(), squares.begin(), [](int x) { return x * x; });
    std::reverse(v.begin() + 1, v.end() - 1);
    int most = *std::max_element(v.begin(), v.end() - 1);
    auto least = std::min_element(v.begin() + 1, v.end());
    *least = -1;
    printf("%d %d %d ", most, (int)(least - v.begin()), std::accumulate(squares.begin(), squares.end(), 0));
    printf("%d %d ", std::find(v.begin(), v.end(), 3) != v.end(), std::find(v.begin(), v.end(), 2) != v.end());
    printf("%d\n", std::max_element(none.begin(), none.end()) == none.end());
    std::mt19937 engine(7);
    std::shuffle(v.begin(), v.end(), engine);
    std::swap(v[0], v[n - 1]);
    int order[4] = {2, 0, 3, 1};
    std::swap(order[0], order[order[0]]);
    printf("%d %d, ", order[0], (order + 1)[1]);
    for (int x : v) printf("%d ", x);
    printf("%d\n", (int)std::count_if(v.begin(), v.end(), [n](int x) { return 2 * x > n; }));
}

static void on_arrays(int n) {
    float *a = (float *)malloc(n * sizeof(float));
    float b[8] = {};
    std::fill(a, a + n, 1.5f);
    std::fill(a + 2, a + 4, 3.0f);
    std::copy(a + 1, a + 5, b + 2);
    printf("%g %g ", std::accumulate(b, b + 8, 0.0), *std::max_element(&a[0], &a[n]));
    printf("%d\n", std::equal(a + 1, a + 5, b + 2));
    free(a);
}

static void overlapping() {
    short s[6] = {1, 2, 2, 4, 5, 6};
    short *end = std::copy(s + 1, s + 6, s);
    end = std::unique(s, end);
    std::replace(s, end, s[1], (short)9);
    printf("%d %d %d\n", (int)(end - s), s[1], s[2]);
    double d[5] = {5, 3, 4, 1, 2};
    std::copy(d + 2, d + 5, d + 1);
    std::sort(d + 1, d + 4);
    printf("%g %g %g %g\n", d[1], d[2], d[3], d[4]);
}

int main() {
    on_vectors(7);
    on_arrays(6);
    overlapping();
}
