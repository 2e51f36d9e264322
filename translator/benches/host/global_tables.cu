// An edit distance in arrays outside any function.
#include <stdio.h>
#include <stdlib.h>

#define LENGTH 2000
static char first[LENGTH], second[LENGTH];
static int cost[LENGTH + 1][LENGTH + 1];

static int least(int a, int b) { return a < b ? a : b; }

static int distance(void) {
    for (int i = 0; i <= LENGTH; i++) cost[i][0] = cost[0][i] = i;
    for (int i = 1; i <= LENGTH; i++)
        for (int j = 1; j <= LENGTH; j++)
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (first[i - 1] != second[j - 1]));
    return cost[LENGTH][LENGTH];
}

int main(void) {
    int total = 0;
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < LENGTH; i++) first[i] = "ACGT"[rand() % 4], second[i] = "ACGT"[rand() % 4];
        total += distance();
    }
    printf("%d\n", total);
}
