// A reference matrix product and its comparison, on arrays from malloc.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void multiply(const float *a, const float *b, float *c, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

int main(int argc, char **argv) {
    int n = 600 + argc;
    float *a = (float *)malloc(n * n * sizeof(float)), *b = (float *)malloc(n * n * sizeof(float));
    float *c = (float *)malloc(n * n * sizeof(float));
    for (int i = 0; i < n * n; i++) a[i] = rand() % 16 / 8.0f, b[i] = rand() % 16 / 4.0f;
    double total = 0;
    for (int round = 0; round < 3; round++) {
        multiply(a, b, c, n);
        for (int i = 0; i < n * n; i++) total += fabs(c[i] - a[i]);
    }
    printf("%.1f\n", total);
    free(a), free(b), free(c);
}
