#include <cub/cub.cuh>

#include "show.h"

typedef thrust::device_vector<int> Ints;

const int THREADS = 96, ITEMS = 3, TILE = THREADS * ITEMS;

struct Carry {
    int total;
    __device__ int operator()(int added) {
        int old = total;
        total += added;
        return old;
    }
};

__global__ void scan_tiles(const int *in, int *out, int count) {
    typedef cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE> Load;
    typedef cub::BlockScan<int, THREADS> Scan;
    typedef cub::BlockStore<int, THREADS, ITEMS> Store;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
        Store::TempStorage store;
    } space;
    Carry carry = {100};
    for (int start = 0; start < count; start += TILE) {
        int items[ITEMS], valid = min(count - start, TILE);
        Load(space.load).Load(in + start, items, valid, 0);
        __syncthreads();
        Scan(space.scan).ExclusiveSum(items, items, carry);
        __syncthreads();
        Store(space.store).Store(out + start, items, valid);
        __syncthreads();
    }
}

__global__ void sort_tile(const int *in, int *out) {
    typedef cub::BlockRadixSort<float, THREADS, ITEMS, int> Sort;
    typedef cub::BlockAdjacentDifference<int, THREADS> Difference;
    __shared__ Sort::TempStorage sort_space;
    __shared__ Difference::TempStorage difference_space;
    float keys[ITEMS];
    int origins[ITEMS], gaps[ITEMS];
    for (int i = 0; i < ITEMS; i++) origins[i] = threadIdx.x * ITEMS + i, keys[i] = in[origins[i]] % 50 - 20.5f;
    Sort(sort_space).SortDescending(keys, origins);
    Difference(difference_space).SubtractLeft(origins, gaps, cuda::std::minus<>());
    cub::StoreDirectStriped<THREADS>(threadIdx.x, out, gaps);
}

__global__ void fold_warps(const int *in, int *out) {
    typedef cub::KeyValuePair<int, int> Pair;
    typedef cub::BlockReduce<Pair, 32, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 3> Reduce;
    typedef cub::BlockScan<int, 32, cub::BLOCK_SCAN_WARP_SCANS, 3> Scan;
    __shared__ Reduce::TempStorage reduce_space;
    __shared__ Scan::TempStorage scan_space;
    __shared__ cub::WarpReduce<int, 8>::TempStorage octet_space[THREADS / 8];
    __shared__ cub::WarpScan<int>::TempStorage warp_space[THREADS / 32];
    int rank = threadIdx.y * 32 + threadIdx.x, value = in[rank], before, total, peak;
    int octet = cub::WarpReduce<int, 8>(octet_space[rank / 8]).Sum(value);
    cub::WarpScan<int>(warp_space[rank / 32]).ExclusiveSum(value, before, total);
    Scan(scan_space).InclusiveScan(value, peak, cuda::maximum<>());
    Pair best = Reduce(reduce_space).Reduce(Pair(rank, value), cub::ArgMax(), 70);
    out[rank] = rank == 0 ? best.key : rank % 8 == 0 ? octet : before + total + peak;
}

struct is_small {
    __host__ __device__ bool operator()(int x) const { return x < 300; }
};

// Calls an algorithm twice: for the size of its space, and with that space.
#define TWICE(algorithm, ...)                                 \
    do {                                                      \
        void *space = nullptr;                                \
        size_t bytes = 0;                                     \
        CubDebugExit(algorithm(space, bytes, __VA_ARGS__));   \
        cudaMalloc(&space, bytes);                            \
        CubDebugExit(algorithm(space, bytes, __VA_ARGS__));   \
        cudaFree(space);                                      \
    } while (0)

void use_cub() {
    const int count = 700;
    Ints input = scrambled(count, 1000), output(count), second(count), result(1);
    int *in = input.data().get(), *out = output.data().get(), *other = second.data().get(), *number = result.data().get();
    scan_tiles<<<1, THREADS>>>(in, out, count);
    show("block scan", output);
    sort_tile<<<1, THREADS>>>(in, out);
    show("block sort", output, TILE);
    fold_warps<<<1, dim3(32, 3)>>>(in, out);
    show("warp folds", output, THREADS);

    thrust::device_vector<cub::KeyValuePair<int, int>> least(1);
    TWICE(cub::DeviceReduce::ArgMin, in, least.data().get(), count);
    TWICE(cub::DeviceReduce::Min, in, number, count);
    cub::KeyValuePair<int, int> found = least[0];
    printf("least %d = %d at %d\n", (int)result[0], found.value, found.key);
    TWICE(cub::DeviceScan::ExclusiveSum, in, out, count);
    show("device scan", output);
    TWICE(cub::DevicePartition::If, in, out, number, count, is_small());
    show("partition", output);
    TWICE(cub::DeviceHistogram::HistogramEven, in, out, 8, 100, 900, count);
    show("histogram", output, 7);
    Ints offsets(std::vector<int>{0, 10, 10, 700});
    TWICE(cub::DeviceSegmentedReduce::Sum, in, out, 3, offsets.data().get(), offsets.data().get() + 1);
    show("segments", output, 3);

    TWICE(cub::DeviceRadixSort::SortPairsDescending, in, out, in, other, count, 4, 9);
    show("by some bits", second);
    cub::DoubleBuffer<int> keys(in, out);
    TWICE(cub::DeviceRadixSort::SortKeys, keys, count);
    TWICE(cub::DeviceRunLengthEncode::Encode, keys.Current(), keys.Alternate(), other, number, count);
    show("run lengths", second, result[0]);
}
