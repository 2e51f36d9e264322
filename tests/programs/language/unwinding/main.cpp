// Which constructors, assignments and destructors run: in handlers, half-built arrays and vectors.
#include <cstdio>
#include <fstream>
#include <map>
#include <new>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

static int next_id, fails_at = -1;

struct Noisy {
    int id;
    Noisy() : id(next_id++) { if (id == fails_at) throw id; }
    Noisy(int id) : id(id) {}
    Noisy(const Noisy &other) : id(other.id) { printf("c%d ", id); }
    Noisy(Noisy &&other) noexcept : id(other.id) { printf("m%d ", id); other.id = -1; }
    Noisy &operator=(const Noisy &other) { printf("C%d ", id = other.id); return *this; }
    Noisy &operator=(Noisy &&other) noexcept { printf("M%d ", id = other.id); other.id = -1; return *this; }
    ~Noisy() { printf("~%d ", id); }
};
struct Both { Noisy first, second; };
struct Base { virtual ~Base() {} };
struct Derived : Base {};

static void attempt(void (*action)()) {
    next_id = 0;
    try {
        action();
    } catch (int id) {
        printf("threw %d", id);
    } catch (const std::ios::failure &error) {
        printf("stream: %s", error.what());
    } catch (const std::exception &error) {
        printf("%s", error.what());
    }
    puts("");
}

static void by_value() {
    try {
        try {
            throw Noisy(5);
        } catch (Noisy copy) {
            copy.id = 6;
            throw;
        }
    } catch (Noisy &original) {
        printf("still %d ", original.id);
    }
    try {
        throw std::runtime_error("whole");
    } catch (std::exception sliced) {
        puts(sliced.what());
    }
}

#define STEP(change) (change), puts("")

static void vectors() {
    std::vector<Noisy> all(2, 1);
    Noisy extra(9), more[3] = {6, 7, 8};
    STEP(all.insert(all.begin(), extra));
    STEP(all.insert(all.begin() + 1, extra));
    STEP(all.reserve(20));
    STEP(all.insert(all.begin(), Noisy(3)));
    STEP(all.emplace(all.begin() + 4, 4));
    STEP(all.insert(all.begin() + 1, 2, extra));
    STEP(all.insert(all.end() - 1, more, more + 3));
    STEP(all.resize(3, extra));
    STEP(all.shrink_to_fit());
    STEP(all.resize(5, extra));
    STEP(all.assign(2, more[0]));
    std::map<int, Noisy> by_key;
    STEP((by_key.emplace(1, 2), by_key.try_emplace(3, 4), by_key.insert({5, extra})));
    for (int key : {1, 3, 5}) by_key.erase(key);
}

int main() {
    by_value();
    fails_at = 2;
    attempt([] { Noisy few[3]; });
    attempt([] { Noisy many[20]; });
    attempt([] { Noisy listed[] = {Noisy(), Noisy(), Noisy()}; });
    attempt([] { new Noisy[4]; });
    attempt([] { std::vector<Noisy> filled(4); });
    attempt([] { Noisy lone; Both both{Noisy(), Noisy()}; });
    fails_at = -1;
    attempt([] { puts(std::string("abc").substr(4).c_str()); });
    attempt([] { std::string("abc").at(3); });
    attempt([] { std::string("abc").erase(5); });
    attempt([] { std::string("abc").insert(5, "x"); });
    attempt([] { printf("%p", new char[size_t(1) << 60]); });
    attempt([] { std::vector<int> huge(-1); printf("%p", &huge); });
    attempt([] { std::vector<char>().resize(size_t(1) << 60); });
    attempt([] { Base base; Base &any = base; (void)dynamic_cast<Derived &>(any); });
    attempt([] {
        std::ifstream file;
        file.exceptions(std::ios::failbit);
        file.open("no such file");
    });
    Noisy *volatile none = new (std::nothrow) Noisy[size_t(1) << 58];
    printf("%d\n", none == nullptr);
    vectors();
    puts("");
}
