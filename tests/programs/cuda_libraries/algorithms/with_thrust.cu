#include <iostream>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include "show.h"

typedef thrust::device_vector<int> Ints;

// Named like one of Thrust's own.
template <class T> struct square {
    __host__ __device__ T operator()(T x) const { return x * x; }
};
struct is_odd {
    __device__ bool operator()(int x) const { return x % 2 == 1; }
};
struct Range {
    int low, high;
};
struct as_range {
    __host__ __device__ Range operator()(int x) const { return {x, x}; }
};
struct hull {
    __host__ __device__ Range operator()(const Range &a, const Range &b) const { return {min(a.low, b.low), max(a.high, b.high)}; }
};
struct add_product {
    template <class Tuple> __host__ __device__ void operator()(Tuple t) const { thrust::get<2>(t) += thrust::get<0>(t) * thrust::get<1>(t); }
};

static void vectors() {
    Ints v(3, 7);
    v.push_back(9);
    v[1] += 4;
    v[0] = v[3];
    v.resize(6);
    v.insert(v.begin() + 1, -2);
    v.erase(v.begin() + 3);
    Ints copy = v;
    copy.back() = 5;
    thrust::device_vector<double> widened(copy.begin(), copy.end());
    show("vector", v);
    show("widened", widened);
    std::cout << v[2] << " " << *(copy.end() - 1) << " " << (v == copy) << "\n";

    thrust::host_vector<int> on_host = scrambled(40, 100);
    thrust::sort(on_host.begin(), on_host.end(), thrust::greater<int>());
    thrust::exclusive_scan(thrust::host, on_host.data(), on_host.data() + 40, on_host.data(), 3);
    thrust::copy(on_host.begin(), on_host.begin() + 6, v.rbegin());
    printf("on the host %d\n", thrust::reduce(on_host.begin(), on_host.end()));
    show("reversed", v);
}

static void reductions() {
    Ints a = scrambled(5003, 1000), none;
    Range range = thrust::transform_reduce(a.begin(), a.begin() + 70, as_range(), Range{500, 500}, hull());
    auto squares = thrust::make_transform_iterator(a.begin(), square<long long>());
    auto extremes = thrust::minmax_element(a.begin(), a.end());
    printf("range %d %d, squares %lld %lld, empty %d\n", range.low, range.high, (long long)squares[2],
           thrust::reduce(squares, squares + 5003), thrust::reduce(none.begin(), none.end(), 4));
    printf("least at %ld, odd %ld, first 77 at %ld, all odd %d, dot %d\n", extremes.first - a.begin(),
           thrust::count_if(a.begin(), a.end(), is_odd()), thrust::find(a.begin(), a.end(), 77) - a.begin(),
           thrust::all_of(a.begin(), a.end(), is_odd()), thrust::inner_product(a.begin(), a.end(), thrust::counting_iterator<int>(-2500), 0));

    Ints keys = scrambled(5003, 2), out(5003);
    thrust::inclusive_scan(a.begin(), a.end(), out.begin(), thrust::maximum<int>());
    show("running maximum", out);
    thrust::exclusive_scan_by_key(keys.begin(), keys.end(), a.begin(), out.begin(), 10);
    show("scan by key", out);
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), thrust::make_constant_iterator(1), thrust::make_discard_iterator(), out.begin());
    show("run lengths", out, ends.second - out.begin());
}

static void rearrangements() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    Ints a = scrambled(1001, 300), order(1001), b(1001);
    int *raw = thrust::raw_pointer_cast(order.data()), modulus = 7;
    thrust::sequence(thrust::cuda::par.on(stream), raw, raw + 1001);
    Ints keys = a;
    thrust::stable_sort_by_key(thrust::cuda::par.on(stream), keys.begin(), keys.end(), order.begin(),
                               [=] __host__ __device__(int x, int y) { return x % modulus < y % modulus; });
    cudaStreamDestroy(stream);
    show("order", order);
    thrust::scatter(keys.begin(), keys.end(), order.begin(), b.begin());
    printf("scattered back %d\n", thrust::equal(a.begin(), a.end(), b.begin()));
    thrust::copy_n(thrust::make_permutation_iterator(a.begin(), order.begin()), 1001, b.begin());
    show("gathered", b);

    auto triples = thrust::make_zip_iterator(thrust::make_tuple(a.begin(), order.begin(), b.begin()));
    thrust::for_each(triples, triples + 1001, add_product());
    show("zipped", b);
    auto pairs = thrust::make_zip_iterator(thrust::make_tuple(a.begin(), b.begin()));
    thrust::sort(pairs, pairs + 1001);
    show("sorted pairs", b);

    thrust::lower_bound(a.begin(), a.end(), thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(300), b.begin());
    show("lower bounds", b, 300);
    printf("above 150 from %ld\n", thrust::upper_bound(a.begin(), a.end(), 150) - a.begin());
    thrust::merge(a.begin(), a.begin() + 500, a.begin() + 200, a.begin() + 701, b.begin());
    thrust::adjacent_difference(b.begin(), b.end(), b.begin());
    show("merged gaps", b);
    show("odd first", keys, thrust::stable_partition(keys.begin(), keys.end(), is_odd()) - keys.begin());
    thrust::reverse(keys.begin(), keys.end());
    thrust::replace_if(keys.begin(), keys.begin() + 800, is_odd(), 0);
    show("without zeros", keys, thrust::remove(keys.begin(), keys.end(), 0) - keys.begin());
    show("first of each", order, thrust::unique_by_key(a.begin(), a.end(), order.begin()).second - order.begin());
}

void use_thrust() {
    vectors();
    reductions();
    rearrangements();
}
