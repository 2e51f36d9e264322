/* `cuda::minimum` and `cuda::maximum`, which Thrust and CUB have under their own names too. */
#pragma once

#include <cuda/std/functional>

#define __EXTREME_OBJECT(name, first_wins)                                                        \
    template <class T = void> struct name {                                                       \
        constexpr T operator()(const T &a, const T &b) const { return first_wins ? a : b; }       \
    };                                                                                            \
    template <> struct name<void> {                                                               \
        template <class A, class B> constexpr auto operator()(A a, B b) const { return first_wins ? a : b; } \
    };

namespace cuda {
__EXTREME_OBJECT(minimum, !(b < a))
__EXTREME_OBJECT(maximum, !(a < b))
}

#undef __EXTREME_OBJECT
