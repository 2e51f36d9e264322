#include "timer.h"

// The processor's time stamp counter.
unsigned long long ticks() {
    unsigned low, high;
    asm volatile("lfence; rdtsc" : "=a"(low), "=d"(high));
    return (unsigned long long)high << 32 | low;
}
