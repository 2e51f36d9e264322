// Lanes that trade values through shared memory without a barrier, and the DPX functions.
#include <cassert>
#include <cstdio>

struct Twice {
    template <class T> static T of(T value);
};
template <> inline int Twice::of<int>(int value) { return 2 * value; }

__global__ void reverse(int *values) {
    __shared__ int tile[32];
    int *opposite = &tile[31 - threadIdx.x];
    tile[threadIdx.x] = values[threadIdx.x];
    values[threadIdx.x] = *opposite;
}

// The first lane announces what the whole warp wrote before the fence.
__global__ void publish(int *values) {
    values[threadIdx.x] += 1;
    __threadfence();
    if (threadIdx.x == 0) assert(values[31] == 1);
    __syncwarp();
    values[threadIdx.x] -= 1;
}

__global__ void extremes(int three) {
    bool high, low;
    unsigned picked = __vibmin_s16x2(0xffff0005, 0x00010002, &high, &low);
    printf("%d %d %u\n", __vimax3_s32(-7, three, 1), __viaddmin_s32_relu(-7, three, 1), __viaddmax_u32(1, three, 2));
    printf("%08x %08x %d %d\n", __vimin_s16x2_relu(0xffff0005, 0x00010002), picked, high, low);
}

int main() {
    int *values;
    cudaMallocManaged(&values, 32 * sizeof(int));
    for (int i = 0; i < 32; i++) values[i] = Twice::of(i);
    reverse<<<1, 32>>>(values);
    publish<<<1, 32>>>(values);
    extremes<<<1, 1>>>(3);
    cudaDeviceSynchronize();
    printf("%d %d %d\n", values[0], values[1], values[31]);
}
