/* std::exception, and what `new` throws. */
#pragma once

namespace std {
class exception {
public:
    virtual ~exception() {}
    virtual const char *what() const noexcept { return "std::exception"; }
};

struct bad_alloc : exception {
    const char *what() const noexcept override { return "std::bad_alloc"; }
};

/* The Rust side throws by calling back. The translator starts the `__cuport_..._errors` of a program that has a `try`. */
RUST("set_thrower($s0, $1)") int __set_thrower(const char *error, void (*)(const char *message));
inline void __throw_bad_alloc(const char *) { throw bad_alloc(); }
}

inline const int __cuport_memory_errors = std::__set_thrower("bad_alloc", std::__throw_bad_alloc);
