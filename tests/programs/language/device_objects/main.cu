// Destructors, `new` and `malloc` in device code.
#include <cstdio>

struct Loud {
    int id;
    __device__ Loud(int id = 0) : id(id) { printf("+%d ", id); }
    __device__ Loud(const Loud &other) : id(other.id + 100) { printf("+%d ", id); }
    __device__ ~Loud() { printf("-%d ", id); }
};
struct Couple {
    Loud first, second;
    __device__ Couple() : first(1), second(2) {}
};
struct Shape {
    __device__ virtual int sides() const = 0;
    __device__ virtual ~Shape() { printf("~shape "); }
};
struct Square : Shape {
    __device__ int sides() const override { return 4; }
    __device__ ~Square() { printf("~square "); }
};
// Named like a trait that Rust has in scope.
struct Sync {
    int value;
    ~Sync() { value = -1; }
};

__device__ Loud named(int id) {
    Loud other(id + 1), result(id);
    return result;
}
__device__ int by_value(Loud copy) { return copy.id; }
__device__ int by_reference(const Loud &object) { return object.id; }

__device__ int leaves(int n) {
    Loud outer(10);
    for (Loud counter(0); counter.id < 4; counter.id++) {
        Loud inner(20 + counter.id);
        if (counter.id == 0) continue;
        if (counter.id == n) break;
        if (counter.id == 2) goto done;
    }
    return outer.id;
done:
    return -outer.id;
}

__global__ void scopes(Sync handle) {
    printf("= %d\n", leaves(1));
    printf("= %d\n", leaves(3));
    {
        Couple couple;
        Loud row[2] = {3, 4};
        Loud kept = named(5);
        int copied = by_value(kept);
        int chosen = handle.value == 7 ? by_reference(Loud(8)) : by_reference(Loud(9));
        printf("= %d %d ", copied, chosen);
    }
    printf("\n");
    Shape *shape = new Square;
    printf("%d ", shape->sides());
    delete shape;
    delete[] new Loud[2]{6, 7};
    printf("\n");
}

// Together the rounds take more than the heap holds, so freed memory must be used again.
__global__ void churn(int *wrong) {
    int me = blockIdx.x * blockDim.x + threadIdx.x;
    for (int round = 0; round < 20; round++) {
        int *mine = (int *)malloc(65536);
        mine[0] = mine[16383] = me;
        __syncthreads();
        if (mine[0] != me || mine[16383] != me) atomicAdd(wrong, 1);
        free(mine);
    }
}

int main() {
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    scopes<<<1, 1>>>(Sync{7});
    int *wrong;
    cudaMallocManaged(&wrong, sizeof(int));
    *wrong = 0;
    churn<<<4, 32>>>(wrong);
    cudaDeviceSynchronize();
    printf("%d wrong\n", *wrong);
}
