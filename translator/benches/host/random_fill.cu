// Inputs drawn from rand and from <random>.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

int main() {
    const size_t n = 4000000;
    std::vector<float> even(n), bell(n);
    std::vector<int> counts(64);
    std::mt19937 engine(7);
    std::uniform_real_distribution<float> uniform(0, 1);
    std::normal_distribution<float> normal(0, 2);
    double total = 0;
    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < n; i++) {
            even[i] = uniform(engine);
            bell[i] = normal(engine);
            counts[rand() % 64]++;
        }
        for (size_t i = 0; i < n; i++) total += even[i] + bell[i];
    }
    std::printf("%.2f %d\n", total, counts[5]);
}
