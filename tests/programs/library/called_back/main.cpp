// A container runs the program's comparisons and constructors, and a scope its destructors, though no call is written.
#include <cstdio>
#include <iostream>
#include <list>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

int budget;
int *watched;

void touch() {
    budget = 2;
    if (watched) *watched = 7;
}

struct Less {
    bool operator()(int a, int b) const { return touch(), a < b; }
};
struct Hash {
    size_t operator()(int a) const { return touch(), a; }
};
struct Copied {
    Copied() {}
    Copied(const Copied &) { touch(); }
};
struct Made {
    int value;
    Made() : value(1) { touch(); }
};

struct Ended {
    int value;
    ~Ended() { touch(); }
};

template <class Object> void destructor_ends_a_loop() {
    int turns = 0;
    budget = 10;
    for (int i = 0; i < budget; i++) {
        Object object;
        turns++;
    }
    printf("destructor: %d\n", turns);
}

int read_after_scope(const int &value) {
    { Ended ended; }
    return value;
}

int read_after_temporary(const int &value) {
    int zero = Ended().value;
    return value + zero;
}

void comparison_ends_a_loop(const std::set<int, Less> &keys) {
    int turns = 0;
    budget = 10;
    for (int i = 0; i < budget; i++) turns += keys.count(1);
    printf("comparison: %d\n", turns);
}

void hash_ends_a_loop(const std::unordered_set<int, Hash> &keys) {
    int turns = 0;
    budget = 10;
    for (int i = 0; i < budget; i++) turns += keys.count(1);
    printf("hash: %d\n", turns);
}

template <class Container> void copy_ends_a_loop(const Container &elements) {
    int turns = 0;
    budget = 10;
    for (int i = 0; i < budget; i++) {
        Container copy(elements);
        turns++;
    }
    printf("copy: %d\n", turns);
}

void construction_ends_a_loop() {
    int turns = 0;
    budget = 10;
    for (int i = 0; i < budget; i++) {
        const std::vector<Made> made(1);
        turns++;
    }
    printf("construction: %d\n", turns);
}

int read_after_search(const std::set<int, Less> &keys, const int &value) {
    int found = keys.count(1);
    return value + found;
}

int read_after_copy(const std::vector<Copied> &elements, const int &value) {
    const std::vector<Copied> copy(elements);
    return value;
}

struct Loud {
    Loud() {}
    Loud(const Loud &) { std::cout << "[copied]"; }
};

struct Last {
    int value;
    ~Last() { std::cout << "[ended]"; }
};

int with_local() {
    Last last;
    return 3;
}

size_t length(std::vector<Loud> elements) { return elements.size(); }

void members_print_between_values() {
    const std::vector<Loud> elements(1);
    std::cout << "before " << length(elements) << " after\n";
    std::cout << "before " << with_local() << " after\n";
    std::cout << "before " << Last().value << " and " << with_local() << " after\n";
    std::cout << Last().value << " after\n";
}

int main() {
    std::set<int, Less> sorted{1, 2};
    std::unordered_set<int, Hash> hashed{1, 2};
    std::vector<Copied> copied(1);
    comparison_ends_a_loop(sorted);
    hash_ends_a_loop(hashed);
    copy_ends_a_loop(copied);
    copy_ends_a_loop(std::list<Copied>(1));
    copy_ends_a_loop(std::vector<std::vector<Copied>>(1, copied));
    construction_ends_a_loop();
    destructor_ends_a_loop<Ended>();
    destructor_ends_a_loop<Ended[2]>();

    int value = 1;
    watched = &value;
    printf("search: %d\n", read_after_search(sorted, value));
    value = 1;
    printf("copy: %d\n", read_after_copy(copied, value));
    value = 1;
    printf("scope: %d\n", read_after_scope(value));
    value = 1;
    printf("temporary: %d\n", read_after_temporary(value));
    members_print_between_values();

    printf("%zu %zu %zu %zu\n", std::hash<std::string>()("key"), std::hash<float>()(1.5f), std::hash<double>()(-0.0), std::hash<int>()(-1));
}
