// Parts that must keep their place in a whole: keys that are bases of larger objects, and fields in device memory.
#include <stdint.h>
#include <stdio.h>

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

struct Key {
    int number;
    explicit Key(int number) : number(number) {}
    virtual ~Key() {}
    virtual int rank() const { return number; }
    bool operator<(const Key &other) const { return rank() < other.rank(); }
    bool operator==(const Key &other) const { return rank() == other.rank(); }
};

struct Shifted : Key {
    long shift[3];
    Shifted(int number, long by) : Key(number), shift{0, 0, by} {}
    int rank() const override { return number + shift[2]; }
};

struct RankHash {
    size_t operator()(const Key &key) const { return key.rank(); }
};

void derived_keys() {
    std::map<Key, int> sorted;
    std::unordered_map<Key, int, RankHash> hashed;
    std::multiset<Key> repeated;
    for (int i = 0; i < 6; i++) {
        sorted[Key(i)] = hashed[Key(i)] = 10 * i;
        repeated.insert(Key(i / 2));
    }
    Shifted four(1, 3);
    printf("%d %d %d %d %d ", sorted.find(four)->second, sorted[four], sorted.at(four), hashed[four], hashed.find(four)->second);
    printf("%d %d %zu %zu ", sorted.lower_bound(four)->second, sorted.upper_bound(four)->second, sorted.count(Shifted(1, 9)), repeated.count(Shifted(7, -5)));
    size_t erased = sorted.erase(four) + hashed.erase(four);
    printf("%zu %zu\n", erased, sorted.count(Key(4)));
}

#ifdef __CUDACC__
struct Inner {
    short tag;
    int bins[3];
};

struct Outer {
    double weight;
    Inner inner[2];
    __host__ __device__ int *bin(int which, int at) { return &inner[which].bins[at]; }
};

struct Handle {
    Outer *outer;
};

__host__ __device__ int *bins_of(Outer *all, int at) { return all[at].inner[1].bins; }
int *first_bin(Inner &inner) { return &inner.bins[0]; }
__global__ void bump(int *bin, Outer *all) { *bin += *bins_of(all, 2) + *all->bin(0, 1); }
void set(int *place, int value) { cudaMemcpy(place, &value, sizeof value, cudaMemcpyHostToDevice); }

void device_parts() {
    Outer *allocated, all[3];
    cudaMalloc(&allocated, sizeof all);
    cudaMemset(allocated, 0, sizeof all);
    std::vector<Outer *> list = {allocated};
    std::map<int, Handle> handles = {{1, {allocated + 1}}};
    uintptr_t number = (uintptr_t)allocated;
    set(bins_of(list[0], 2), 5);
    set(list.back()->bin(0, 1), 20);
    set(&handles[1].outer->inner[0].bins[2], 300);
    set(first_bin(((Outer *)number)[1].inner[1]), 4000);
    bump<<<1, 1>>>(&handles[1].outer->inner[0].bins[2], allocated);
    cudaMemcpy(all, allocated, sizeof all, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d ", all[2].inner[1].bins[0], all[0].inner[0].bins[1], all[1].inner[0].bins[2], all[1].inner[1].bins[0]);
    printf("%ld\n", (char *)&list[0][2].inner[1].tag - (char *)allocated);
    cudaFree(allocated);
}
#endif

int main() {
    derived_keys();
#ifdef __CUDACC__
    device_parts();
#endif
}
