#include <stdio.h>

struct Queue {
    int count;
    int items[4];
};

void expressions() {
    unsigned char bytes[4] = {200, 3, 255, 0};
    signed char delta = -3;
    unsigned step = 4000000000u;
    int total = 1;
    float mean = 2;
    total = total * 5;
    total = bytes[bytes[1]] + total;
    total = total + step;
    mean = 0.5f * bytes[0] + mean;
    bytes[3] = bytes[0] ^ bytes[2];
    bytes[1] = bytes[1] + 300;
    bytes[0] = bytes[0] / 3;
    printf("%d %.1f %d %d %d\n", total, mean, bytes[3 + 0], bytes[1 * 1], bytes[0]);
    printf("%d %d %d %d\n", bytes[2] >= 200, bytes[2] > 255, delta < bytes[1], (unsigned)delta > 100u);
    unsigned groups = (bytes[2] + 31u) / 32u, wrapped = (step + 400000000u - 1) / 400000000u;
    printf("%u %u\n", groups, wrapped);

    Queue queue = {};
    queue.items[queue.count++] = total * -1;
    printf("%d %d\n", queue.count, queue.items[0]);
}
