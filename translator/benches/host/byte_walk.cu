// Run-length coding and a checksum, by pointers that walk.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static size_t encode(const uint8_t *input, size_t length, uint8_t *output) {
    const uint8_t *at = input, *end = input + length;
    uint8_t *out = output;
    while (at < end) {
        uint8_t value = *at++, run = 1;
        while (at < end && *at == value && run < 255) at++, run++;
        *out++ = run;
        *out++ = value;
    }
    return out - output;
}

static uint32_t checksum(const uint8_t *bytes, size_t length) {
    uint32_t hash = 2166136261u;
    while (length--) hash = (hash ^ *bytes++) * 16777619u;
    return hash;
}

int main(void) {
    size_t length = 1 << 22;
    uint8_t *input = (uint8_t *)malloc(length), *output = (uint8_t *)malloc(2 * length);
    for (size_t i = 0; i < length; i++) input[i] = i * i >> 13 & 3;
    uint32_t total = 0;
    for (int round = 0; round < 40; round++) {
        input[round] = round;
        total += checksum(output, encode(input, length, output));
    }
    printf("%u\n", total);
    free(input);
    free(output);
}
