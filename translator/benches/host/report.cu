// Prints a long table.
#include <stdio.h>

int main(void) {
    double value = 1;
    for (int i = 0; i < 1000000; i++) {
        value = value * 1.00001 + 0.125;
        printf("row %7d: %12.4f %s\n", i, value, i % 2 ? "odd" : "even");
    }
}
