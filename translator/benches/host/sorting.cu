// Sorts, searches and sums with the standard algorithms.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    std::vector<unsigned> keys(2000000);
    unsigned state = 1;
    long long total = 0;
    for (int round = 0; round < 2; round++) {
        for (auto &key : keys) key = (state = state * 1664525u + 1013904223u) >> 8;
        std::sort(keys.begin(), keys.end());
        for (unsigned probe = 0; probe < 1 << 24; probe += 61) total += std::lower_bound(keys.begin(), keys.end(), probe) - keys.begin();
        total += std::accumulate(keys.begin(), keys.end(), 0LL);
    }
    std::printf("%lld\n", total);
}
