// Lists, maps and sets with the program's own comparisons, inside other objects, and with elements that count their copies.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Point {
    int x, y;
    bool operator<(const Point &other) const { return x != other.x ? x < other.x : y < other.y; }
    bool operator==(const Point &other) const { return x == other.x && y == other.y; }
};
struct PointHash {
    size_t operator()(const Point &p) const { return p.x * 31 + p.y; }
};
struct ByRemainder {
    int divisor = 5;
    bool operator()(int a, int b) const { return a % divisor < b % divisor; }
};
struct Noisy {
    int id;
    Noisy(int id = -1) : id(id) { printf("[+%d]", id); }
    Noisy(const Noisy &other) : id(other.id) { printf("[c%d]", id); }
    Noisy(Noisy &&other) noexcept : id(other.id) { printf("[m%d]", id); }
    ~Noisy() { printf("[-%d]", id); }
};
struct Trie {
    std::map<char, Trie> next;
    int words = 0;
};
struct alignas(32) Wide {
    double part[4];
};
struct Map {
    std::set<int> List;
};
std::map<std::string, int> registry = {{"one", 1}, {"two", 2}};

template <class C> void show(const char *name, const C &numbers) {
    printf("%s:", name);
    for (int number : numbers) printf(" %d", number);
    printf("\n");
}
template <class K, class V> V total(const std::map<K, V> &entries) {
    V sum = 0;
    for (const auto &[key, value] : entries) sum += value;
    return sum;
}
int words_in(const Trie &trie) {
    int count = trie.words;
    for (auto &branch : trie.next) count += words_in(branch.second);
    return count;
}
bool longer(const std::string &a, const std::string &b) { return a.size() > b.size(); }

void orders() {
    std::set<int, std::greater<int>> falling = {3, -9, 27, 0};
    show("falling", falling);
    std::vector<std::multiset<int, ByRemainder>> groups(2);
    for (int n : {7, 12, 3, 10, 2, 5}) groups[1].insert(n);
    groups.push_back(groups[1]);
    printf("%zu %zu\n", groups[2].count(17), groups[2].erase(0));
    show("by remainder", groups[1]), show("copy", groups[2]);
    std::set<int, ByRemainder> thirds(ByRemainder{3}), moved = std::move(thirds);
    for (int n = 4; n < 9; n++) moved.insert(n), thirds.insert(-n);
    show("thirds", moved), printf("%d %zu\n", moved.key_comp().divisor, thirds.size());

    std::vector<int> weight = {5, 1, 9, 3};
    auto lighter = [&](int a, int b) { return weight[a] < weight[b]; };
    std::set<int, decltype(lighter)> queue(lighter);
    queue.insert({0, 1, 2, 3});
    queue.erase(queue.begin());
    show("by weight", queue);
    std::set<std::string, bool (*)(const std::string &, const std::string &)> lengths(longer);
    std::set<int, std::function<bool(int, int)>> wrapped(lighter);
    for (const char *word : {"a", "ccc", "bb", "dd"}) lengths.insert(word), wrapped.insert(word[0] - 'a');
    for (auto &word : lengths) printf("%s ", word.c_str());
    show("wrapped", wrapped);

    std::map<std::pair<int, int>, double> edges;
    edges[{2, 1}] = 0.5, edges[{1, 9}] += 2, edges[{2, 1}] *= 3;
    std::map<Point, Wide> wide;
    wide[{4, 4}].part[3] = 8;
    printf("%g %d %g %d\n", total(edges), edges.begin()->first.second, wide.at({4, 4}).part[3], int((size_t)&wide[{4, 4}] % 32));
    std::map<double, unsigned char> reals = {{-0.0, 1}, {2.5, 2}, {-7, 3}};
    std::map<unsigned long, int> huge = {{~0UL, 1}, {1, 2}};
    printf("%d %g %d\n", reals[0.0], reals.begin()->first, huge.rbegin()->second);
}

void hashes() {
    std::unordered_map<Point, std::string, PointHash> names;
    std::unordered_set<std::string> words;
    std::unordered_map<float, int> reals(40);
    for (int i = 0; i < 30; i++) names[{i % 7, i % 5}] += char('a' + i % 26), words.insert("w" + std::to_string(i * i % 17)), reals[i * 0.5f - 3] = i;
    for (auto it = names.begin(); it != names.end();) it = it->first.x > 1 ? names.erase(it) : std::next(it);
    auto copy = names;
    copy[{9, 9}] = "new";
    for (auto &entry : copy) printf("%d,%d=%s ", entry.first.x, entry.first.y, entry.second.c_str());
    for (auto &word : words) printf("%s ", word.c_str());
    for (auto entry : reals) printf("%d ", entry.second);
    printf("%d %d %zu %zu\n", copy == names, copy.erase({9, 9}) && copy == names, reals.bucket_count(), names.bucket_count());
}

void elements() {
    {
        std::map<int, Noisy> noisy;
        noisy[1], noisy[1];
        noisy.try_emplace(2, 20), noisy.try_emplace(2, 21);
        noisy.erase(1);
        std::map<int, Noisy> copy(noisy), moved(std::move(noisy));
        std::list<Noisy> chain;
        chain.push_back(Noisy(5)), chain.emplace_front(4), chain.push_back(chain.front());
        chain.pop_front();
    }
    std::map<std::string, std::unique_ptr<int>> owned;
    owned["a long key that shares its start 2"] = std::make_unique<int>(2);
    owned.emplace("a long key that shares its start 1", std::make_unique<int>(1));
    printf("\n%d %zu\n", *owned.begin()->second, owned.erase(owned.begin()->first));

    Trie trie;
    for (std::string word : {"to", "tea", "ten", "to"}) {
        Trie *at = &trie;
        for (char letter : word) at = &at->next[letter];
        at->words++;
    }
    Trie other = trie;
    other.next['x'].words = 10;
    Map own{{2, 1}};
    printf("%d %d %d %d\n", words_in(other), *own.List.begin(), total(registry), int(other.next.size()));

    std::list<int> numbers = {1, 2, 3};
    for (int &number : numbers)
        if (number < 3 && numbers.size() < 6) numbers.push_back(number * 10), number++;
    std::multimap<int, int> repeated;
    for (int number : numbers) repeated.emplace(number % 2, number);
    repeated.erase(std::next(repeated.find(0)));
    auto last = --repeated.end();
    for (auto it = repeated.cbegin(); it != last; it++) printf("%d ", it->second);
    show("numbers", numbers);
    try {
        const auto &fixed = registry;
        fixed.at("three");
    } catch (const std::out_of_range &error) {
        printf("%s\n", error.what());
    }
}

int main() {
    orders();
    hashes();
    elements();
}
