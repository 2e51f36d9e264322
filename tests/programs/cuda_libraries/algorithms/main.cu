#include <thrust/random.h>
#include <thrust/tabulate.h>

#include "show.h"

struct draw {
    int range;
    __host__ __device__ int operator()(long index) const {
        thrust::default_random_engine engine(7);
        engine.discard(index + 5);
        return thrust::uniform_int_distribution<int>(0, range - 1)(engine);
    }
};

thrust::device_vector<int> scrambled(int count, int range) {
    thrust::device_vector<int> values(count);
    thrust::tabulate(values.begin(), values.end(), draw{range});
    return values;
}

int main() {
    use_thrust();
    use_cub();
}
