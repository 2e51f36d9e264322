// Elements, keys and comparisons that the containers' Rust types must make or call.
#include <cstdio>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_set>
#include <vector>

struct ByPointee {
    bool operator()(const std::unique_ptr<int> &a, const std::unique_ptr<int> &b) const { return *a < *b; }
};

struct LoudHash {
    size_t operator()(int key) const {
        if (key < 0) printf("hashing %d\n", key);
        return key;
    }
};

void greet() { puts("hello"); }

void cuda_types() {
    std::map<int, dim3> shapes;
    std::list<float4> points{make_float4(1, 2, 3, 4)};
    std::vector<std::vector<int2>> rows(1, std::vector<int2>(2));
    printf("%u %g %d\n", shapes[1].y, points.front().w, rows[0][1].x);
}

void values_in_memory() {
    std::map<int, void (*)()> actions{{1, greet}};
    for (int key = 0; key < 2; key++)
        if (actions[key]) actions[key]();
    std::map<int, long double> sums;
    sums[1] += 2.5;
    printf("%g %g %d %d\n", (double)sums[1], (float)sums[1], (int)sums[1], (bool)sums[2]);
}

void string_streams() {
    std::map<int, std::ostringstream> logs;
    std::vector<std::stringstream> parts(2);
    auto *more = new std::ostringstream[2];
    logs[1] << 5;
    parts[1] << "six";
    more[1] << 7;
    printf("%s %s %s\n", logs[1].str().c_str(), parts[1].str().c_str(), more[1].str().c_str());
    delete[] more;
}

void owned_keys() {
    std::map<std::unique_ptr<int>, char, ByPointee> names;
    names.emplace(std::make_unique<int>(4), 'a');
    names.emplace(std::make_unique<int>(3), 'b');
    printf("%c %d\n", names.begin()->second, names.begin()->first != names.rbegin()->first);
}

template <class Less> void hints() {
    std::multimap<int, int, Less> map;
    for (int i = 0; i < 24; i++) map.emplace_hint(std::next(map.begin(), i * 37 % 23 % (i + 1)), i % 3, i);
    for (auto &entry : map) printf("%d ", entry.second);
    puts("");
}

void zeros_and_room() {
    std::vector<std::vector<int>> rows{{0}, {0, 0}};
    std::string text;
    text.reserve(100);
    const char *start = text.data();
    text.append(100, 'x');
    printf("%zu %zu %d\n", rows[0].size(), rows[1].size(), start == text.data());
}

void prints_in_order(int count) {
    std::unordered_set<int, LoudHash> set;
    for (int i = 0; i < 30; i++) set.insert(i);
    for (int i = 0; i < count; i++) {
        printf("seeking\n");
        if (set.count(-1 - i)) break;
    }
    for (int i = 0; i < count; i++) printf("%d\n", printf("wrote "));
}

int main(int argc, char **) {
    cuda_types();
    values_in_memory();
    string_streams();
    owned_keys();
    hints<std::less<int>>();
    hints<std::greater<int>>();
    zeros_and_room();
    prints_in_order(argc + 1);
}
