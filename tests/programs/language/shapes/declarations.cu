#include <stdio.h>
#include <stdlib.h>

static int calls;
static int next() { return ++calls; }

static int sign(double x) {
    if (x < 0) {
        return -1;
    } else if (x > 0) {
        return 1;
    } else {
        return 0;
    }
}

static int weight(char letter) {
    switch (letter) {
    case 'a': case 'b': case 'c': return 1;
    case 'z': return 26;
    default: exit(3);
    }
    return 0;
}

static int overwritten(int value, int other) {
    value = other * 2;
    int result = value + 1;
    return result;
}

static int is_even(int n) { return n % 2 == 0; }

void declarations() {
    float scale = 0; // of the result
    int low, high, unused = next(), kind, steps = 0;
    if (calls > 0) {
        low = 1;
        high = 9;
    } else {
        low = high = 0;
    }
    switch (high) {
    case 9: kind = 2; break;
    default: kind = 3;
    }
    scale = 1.5f;
    int spare = low;
    low = high;
    high = spare;
    steps++;
    printf("%d %d %d %.1f\n", low, high, kind, scale);

    int found = 0, last, total = 0, late;
    for (int i = 0; i < 5; i++) {
        if (i > 0) total += last;
        last = i;
        if (i > 2) {
            if (is_even(i)) found = 1;
        }
    }
    switch (kind) {
    case 2: late = 1;
    case 3: total++;
    }
    if (!found) puts("none");
    printf("%d %d %d %d %d\n", total, late, sign(-2), weight('b'), overwritten(1, 2));
}
