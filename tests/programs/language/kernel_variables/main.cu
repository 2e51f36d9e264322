// Kernels in local variables, some of which keep their first value and some of which do not.
#include <cstdio>

template <int N> __global__ void add(int *total) { *total = *total * 10 + N; }

typedef void (*Kernel)(int *);

void launch(Kernel kernel, int *total) { kernel<<<1, 1>>>(total); }
void replace(Kernel &kernel) { kernel = add<5>; }

template <int N> void dispatch(int *total) {
    auto kernel = add<N>;
    void *arguments[] = {&total};
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
    cudaLaunchKernel((void *)kernel, 1, 1, arguments, 0, 0);
}

int main() {
    int *total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    dispatch<1>(total);
    dispatch<2>(total);

    Kernel fixed = &add<3>, assigned = add<1>, lent = add<1>, captured = add<1>;
    (fixed)<<<1, 1>>>(total);
    assigned = add<4>;
    assigned<<<1, 1>>>(total);
    replace(lent);
    lent<<<1, 1>>>(total);
    [&] { captured = add<6>; }();
    captured<<<1, 1>>>(total);
    [=] { launch(fixed, total); }();

    const void *untyped = (const void *)add<7>;
    void *arguments[] = {&total};
    cudaLaunchKernel(untyped, 1, 1, arguments, 0, 0);
    cudaDeviceSynchronize();
    printf("%d\n", *total);
}
