/* Thrust's default engine and its distributions, for the host and for kernels. */
#pragma once

#include <thrust/detail/basics.h>

namespace thrust {
namespace random {

template <unsigned Multiplier> class minimal_standard_engine {
    unsigned state;

public:
    typedef unsigned result_type;
    static constexpr unsigned min = 1, max = 2147483646, default_seed = 1;

    explicit __BOTH minimal_standard_engine(unsigned value = 1) : state(1) { seed(value); }
    __BOTH void seed(unsigned value = 1) { state = value % 2147483647 == 0 ? 1 : value % 2147483647; }
    __BOTH unsigned operator()() { return state = (unsigned long long)state * Multiplier % 2147483647; }
    __BOTH void discard(unsigned long long count) {
        for (unsigned long long factor = Multiplier; count != 0; count /= 2, factor = factor * factor % 2147483647)
            if (count % 2 == 1) state = state * factor % 2147483647;
    }
};
typedef minimal_standard_engine<16807> minstd_rand0;
typedef minimal_standard_engine<48271> minstd_rand, default_random_engine;

template <class T = double> class uniform_real_distribution {
    T low, high;

public:
    typedef T result_type;
    explicit __BOTH uniform_real_distribution(T low = 0, T high = 1) : low(low), high(high) {}
    template <class Engine> __BOTH T operator()(Engine &engine) const {
        T unit = (T)(engine() - Engine::min) / (1 + (T)(Engine::max - Engine::min));
        return unit * (high - low) + low;
    }
};

template <class T = int> class uniform_int_distribution {
    uniform_real_distribution<double> reals;

public:
    typedef T result_type;
    __BOTH uniform_int_distribution(T low, T high) : reals(low, (double)high + 1) {}
    template <class Engine> __BOTH T operator()(Engine &engine) const { return (T)reals(engine); }
};

#ifdef __CUDACC__
/* Inverts the cumulative distribution, on whichever half of the engine's range a number falls in. */
template <class T = double> class normal_distribution {
    T center, spread;

public:
    typedef T result_type;
    explicit __BOTH normal_distribution(T mean = 0, T deviation = 1) : center(mean), spread(deviation) {}
    template <class Engine> __BOTH T operator()(Engine &engine) const {
        unsigned range = Engine::max - Engine::min, drawn = engine() - Engine::min;
        bool is_high = drawn > range / 2;
        T step = (T)(1.0 / range), tail = (is_high ? range - drawn : drawn) * step + step / 2;
        return center + spread * (T)(is_high ? 1.4142135623730951 : -1.4142135623730951) * erfcinv(2 * tail);
    }
};
#endif

}
using namespace random;
}
