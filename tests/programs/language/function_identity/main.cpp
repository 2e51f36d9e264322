// A function has one address in every file, and two functions with the same body have two.
#include <cstdio>

#include "steps.h"

int main(int argc, char **) {
    Step first = chosen(argc - 1), second = chosen(argc);
    printf("%d %d %d %d %d\n", first == same, second == twin, first == second, first != twin, first(7));
}
