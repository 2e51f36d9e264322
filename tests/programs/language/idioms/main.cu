// Everyday C and C++ whose ports a reader should not stumble over, beside the near misses.
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

void enums();
void steps();

static void greet(const char *name) { printf("%s has %zu letters\n", name, strlen(name)); }

static std::string label(const std::string &name, int number) {
    return "#" + std::to_string(number) + ':' + name + "/" + std::to_string(0.5);
}

static std::string joined(const std::string &name, int number) {
    return "#" + std::to_string(number) + ':' + name + ".";
}

int main(int argc, char **argv) {
    if (argc != 2) return 1;
    const char *name = argv[1];
    greet(name);
    enums();
    steps();

    std::unique_ptr<int> number(new int(-12));
    printf("%s %s\n", label("a", *number).c_str(), joined("b", *number.get()).c_str());
    try {
        puts(std::string("abc").substr(4).c_str());
    } catch (...) {
        puts("out of range");
    }
}
