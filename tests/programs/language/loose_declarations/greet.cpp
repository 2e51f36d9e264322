#include <cstdio>

void greet() { puts("hello"); }
