// Where a Vec or an owner would do something else than the pointer did.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void set(int *value, int to) { *value = to; }

static int first(const int *values, int count) { return count > 0 ? *values : -1; }
static void maybe(int *result, bool is_wanted) {
    if (is_wanted) *result = 1;
}
static int next(int *ring) { return ring[0] = (ring[0] + 1) % 3; }

int main(int argc, char **) {
    std::vector<int> none(argc - 1);
    int *result = NULL;
    if (argc > 1) result = (int *)malloc(sizeof(int));
    maybe(result, argc > 1);
    free(result);
    int *ring = (int *)calloc(3, sizeof(int));
    ring[1] = 40;
    int found = ring[next(ring)];
    free(ring);

    int rows[2][3], counter = 0, total = 0;
    for (auto &row : rows)
        for (int &cell : row) cell = counter++;
    for (auto &row : rows)
        for (int cell : row) total += cell;
    printf("%d %d %d\n", first(none.data(), none.size()), found, total);

    cudaStream_t streams[2];
    int *values[2];
    for (auto &stream : streams) cudaStreamCreate(&stream);
    for (auto &value : values) cudaMalloc(&value, sizeof(int));
    for (int *value : values) set<<<1, 1, 0, streams[1]>>>(value, 5);
    for (auto &stream : streams) cudaStreamSynchronize(stream);
    cudaMemcpy(&total, values[1], sizeof(int), cudaMemcpyDeviceToHost);
    for (auto &stream : streams) cudaStreamDestroy(stream);
    for (auto &value : values) cudaFree(value);

    int devices, *spread[2];
    cudaGetDeviceCount(&devices);
    for (int i = 0; i < 2; i++) {
        cudaSetDevice(i % devices);
        cudaMalloc(&spread[i], sizeof(int));
    }
    cudaPointerAttributes where;
    cudaPointerGetAttributes(&where, spread[1]);
    printf("%d %d\n", total, where.device == 1 % devices);
    for (int i = 0; i < 2; i++) cudaFree(spread[i]);
}
