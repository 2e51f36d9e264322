#include <float.h>
#include <stdio.h>

#define Real float

// Plain Rust, and one that wraps.
static Real halved(Real value) { return value < FLT_MAX ? value / 2 : -FLT_MAX; }
static unsigned mixed(unsigned value) { return value * 2654435761u; }

static int twice(int value) { return 2 * value; }

__global__ void mark(unsigned *cells, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    cells[y * width + x] = x > y ? 1 : 0;
}

static void extents(int width, int height) {
    unsigned *cells, total = 0;
    cudaMallocManaged(&cells, width * height * sizeof(unsigned));
    dim3 grid(width / 2, height / 2), block(2, 2), refused(-width), read(width);
    mark<<<grid, block>>>(cells, width);
    mark<<<dim3(1, height), read>>>(cells, read.x);
    mark<<<refused, 1>>>(cells, width);
    int status = cudaGetLastError();
    cudaDeviceSynchronize();
    for (int i = 0; i < width * height; i++) total += cells[i];
    printf("%u marked, refused %d\n", total, status != cudaSuccess);
    cudaFree(cells);
}

void steps() {
    static const int table[] = {5, 7, 11, 13};
    const int count = sizeof(table) / sizeof(table[0]), many = 1e3;
    int at = 0, sum = 0, side = 0;
    sum += twice(table[++at]);
    sum += many * ++at;
    int a, b, c;
    a = b = c = sum + 1;
    do {
        a += b--;
    } while (++at < count);
    for (int round = 0, weight = 1; round < 3; round++, side = 1 - side, weight *= 2) c += side * weight;
    // The second step reads the counter, and this `continue` must reach both.
    for (int round = 0; round < 3; round++, c += round) a++;
    for (int round = 0; round < 3; round++, c++) {
        if (round == 1) continue;
        b++;
    }
    for (int odd = 0; odd < count && sum > 0; odd++) {
        if (odd % 2 == 0) continue;
        c += odd;
    }
    printf("%d %d %d %d %g %u\n", a, b, c, side, halved(3), mixed(7));
    extents(4, 2);
}
