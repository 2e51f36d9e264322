// Jacobi sweeps through row pointers, between two arrays that change places.
#include <stdio.h>

static void sweep(const double *from, double *to, int width, int height) {
    for (int y = 1; y < height - 1; y++) {
        const double *row = from + y * width;
        double *out = to + y * width;
        for (int x = 1; x < width - 1; x++) out[x] = 0.25 * (row[x - 1] + row[x + 1] + row[x - width] + row[x + width]);
    }
}

int main(int argc, char **argv) {
    const int width = 500 + argc, height = 400;
    double *now = new double[width * height](), *next = new double[width * height]();
    for (int x = 0; x < width; x++) now[x] = next[x] = 100;
    for (int step = 0; step < 2000; step++) {
        sweep(now, next, width, height);
        double *old = now;
        now = next;
        next = old;
    }
    printf("%.9f\n", now[20 * width + width / 2]);
    delete[] now;
    delete[] next;
}
