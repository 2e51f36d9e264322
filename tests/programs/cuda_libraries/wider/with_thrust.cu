#include <cstdio>
#include <thrust/binary_search.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/replace.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/unique.h>
#include <thrust/zip_function.h>

using namespace thrust::placeholders;

typedef thrust::device_vector<int> Ints;
typedef thrust::complex<float> Complex;

static void show(const char *name, const Ints &on_device, long count) {
    thrust::host_vector<int> values = on_device;
    printf("%-12s", name);
    for (long i = 0; i < count; i++) printf(" %d", values[i]);
    printf("\n");
}

struct store_product {
    __host__ __device__ void operator()(int a, int b, int &product) const { product = a * b; }
};
struct spiral {
    __host__ __device__ Complex operator()(long i) const {
        Complex z = thrust::exp(Complex(0.1f * i, 1.0f * i)) / Complex(2, -1);
        z *= 2;
        return 1.0 - thrust::conj(z) * z * z + thrust::abs(z);
    }
};
struct bell {
    __host__ __device__ int operator()(long i) const {
        thrust::default_random_engine engine(3);
        engine.discard(i + 2);
        return (int)thrust::normal_distribution<double>(50, 1000)(engine);
    }
};

void use_thrust() {
    Ints a(std::vector<int>{1, 2, 2, 2, 5, 7, 7, 9}), b(std::vector<int>{0, 2, 2, 6, 7, 7, 7, 9}), out(16), other(16);
    show("both", out, thrust::set_intersection(a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin());
    show("either", out, thrust::set_union(a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin());
    show("only one", out, thrust::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin());
    thrust::merge_by_key(a.begin(), a.end(), b.begin(), b.end(), b.begin(), a.begin(), other.begin(), out.begin());
    show("merged", out, 16);
    show("first values", out, thrust::unique_by_key_copy(a.begin(), a.end(), b.begin(), other.begin(), out.begin()).second - out.begin());
    show("even", other, thrust::partition_copy(a.begin(), a.end(), out.begin(), other.begin(), _1 % 2 == 1).second - other.begin());
    auto sevens = thrust::equal_range(b.begin(), b.end(), 7);
    printf("sevens %ld to %ld, kinds %ld, sorted to %ld, parted %d\n", sevens.first - b.begin(), sevens.second - b.begin(),
           (long)thrust::unique_count(b.begin(), b.end()), thrust::is_sorted_until(out.begin(), out.end()) - out.begin(),
           thrust::is_partitioned(a.begin(), a.end(), _1 < 5));

    thrust::transform(a.begin(), a.end(), b.begin(), out.begin(), 10 * _1 - (_2 << 1) + -_2);
    thrust::for_each(out.begin(), out.begin() + 3, _1 += 100);
    thrust::gather_if(a.begin(), a.begin() + 7, a.begin(), b.begin(), out.begin(), _1 > 2 && !(_1 == 7));
    show("expressions", out, 8);
    thrust::replace_copy(a.begin(), a.end(), thrust::make_transform_output_iterator(out.begin(), _1 * 3), 2, -1);
    show("replaced", out, 8);
    auto triples = thrust::make_zip_iterator(a.begin(), b.begin(), out.begin());
    thrust::for_each(triples, triples + 8, thrust::make_zip_function(store_product()));
    show("products", out, 8);

    thrust::tabulate(out.begin(), out.end(), bell());
    show("normal", out, 8);
    thrust::device_vector<Complex> points(9);
    thrust::tabulate(points.begin(), points.end(), spiral());
    Complex total = thrust::reduce(points.begin(), points.end());
    printf("complex %.2f %.2f, aligned to %d\n", total.real(), total.imag(), (int)alignof(Complex));
}
