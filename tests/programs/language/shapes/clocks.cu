#include <chrono>
#include <cstdio>
#include <thread>

using namespace std::chrono;

// An `Instant` cannot give a negative span.
static bool backwards() {
    auto start = steady_clock::now();
    std::this_thread::sleep_for(milliseconds(1));
    auto end = steady_clock::now();
    return (start - end).count() < 0;
}

void clocks() {
    auto start = steady_clock::now();
    std::this_thread::sleep_for(milliseconds(2));
    auto end = steady_clock::now();
    auto time = duration_cast<nanoseconds>(end - start).count();

    auto later = steady_clock::now();
    duration<double, std::milli> span = later - start;
    long whole = duration_cast<microseconds>(later - start).count();
    printf("%d %d %d %d\n", time >= 2000000, span.count() >= 2, whole >= 2000, backwards());
}
