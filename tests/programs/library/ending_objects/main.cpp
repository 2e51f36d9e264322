// What a destructor prints keeps its place among the other output, whoever owns the object.
#include <cstdio>
#include <iostream>
#include <memory>
#include <vector>

struct Last {
    int value;
    ~Last() { std::cout << "[ended]"; }
};

int with_local() {
    Last last;
    return 3;
}

struct Holder {
    std::vector<Last> elements;
    Holder() : elements(1) {}
};

int in_member() { return Holder().elements.size(); }
int in_pointer() { return std::make_unique<Last>()->value; }
int in_vector() {
    std::vector<Last> elements(1);
    return 2;
}

// A loop that may print many lines collects them, unless something else in it prints.
template <int (*other)()> void long_loop(int lines) {
    for (int i = 0; i < lines; i++) {
        printf("line %d\n", i);
        other();
    }
}

int main(int count, char **) {
    int lines = count + 1;
    std::cout << "a" << in_member() << "b" << in_pointer() << "c" << in_vector() << "d\n";
    printf("%d\n", Last().value);
    long_loop<with_local>(lines);
    long_loop<in_member>(lines);
    long_loop<in_vector>(lines);
}
