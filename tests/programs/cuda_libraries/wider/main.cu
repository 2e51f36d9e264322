#include <algorithm>
#include <cstdio>
#include <execution>
#include <limits>
#include <numeric>
#include <vector>

void use_thrust();
void use_cub();
void use_solvers();

// Constants that come from library functions, and from other variables of device memory.
template <int N> struct Tuning {
    static constexpr int bytes = std::min(N * 4, 100);
    static constexpr int rounds = N * 4 / bytes;
};
constexpr float FAR = std::numeric_limits<float>::infinity();
constexpr int LAST = std::numeric_limits<short>::max() - 1;
static __device__ const unsigned char LOW_BITS = 15;
static __device__ const unsigned char HIGH_BITS = LOW_BITS << 4;
__constant__ int LIMITS[2] = {HIGH_BITS + 1, LAST};

__global__ void read_constants(int *out) {
    out[0] = Tuning<75>::rounds, out[1] = HIGH_BITS, out[2] = LIMITS[0], out[3] = LIMITS[1], out[4] = FAR > 1e38f;
}

int main() {
    int *on_device;
    std::vector<int> values(5);
    cudaMalloc(&on_device, 5 * sizeof(int));
    read_constants<<<1, 1>>>(on_device);
    cudaMemcpy(values.data(), on_device, 5 * sizeof(int), cudaMemcpyDeviceToHost);
    // The host may read a constant of device memory, whose value the compiler knows.
    values[0] += (values[1] & HIGH_BITS) - (LOW_BITS << 4);
    std::sort(std::execution::par, values.begin(), values.end());
    std::for_each(std::execution::seq, values.begin(), values.end(), [](int value) { printf("%d ", value); });
    printf("sum %d\n", std::reduce(std::execution::par_unseq, values.begin(), values.end()));

    use_thrust();
    use_cub();
    use_solvers();
}
