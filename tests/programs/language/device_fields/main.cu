// The host takes the addresses of fields in device memory that helpers and Thrust have allocated.
#include <cstdio>
#include <thrust/device_vector.h>

struct Node { int value; Node *next; };
struct Counts { int hits; int bins[2]; };

void allocate(void **memory, size_t bytes) { cudaMalloc(memory, bytes); }

template <class T> T *on_device(int count) {
    T *memory;
    allocate((void **)&memory, count * sizeof(T));
    return memory;
}

template <class T> void set(T *place, T value) { cudaMemcpy(place, &value, sizeof value, cudaMemcpyHostToDevice); }

__global__ void walk(const Node *node, int *hits, int *bins) {
    for (; node; node = node->next) ++*hits, bins[node->value % 2] += node->value;
}

int main() {
    Node *pool = on_device<Node>(3);
    for (int i = 0; i < 3; i++) {
        Node *node = &pool[i];
        set(&node->value, i + 1);
        set<Node *>(&node->next, i < 2 ? &pool[i + 1] : nullptr);
    }
    thrust::device_vector<Counts> results(1);
    Counts *counts = thrust::raw_pointer_cast(results.data());
    walk<<<1, 1>>>(pool, &counts->hits, counts->bins);
    Counts result = results[0];
    printf("%d %d %d\n", result.hits, result.bins[0], result.bins[1]);
}
