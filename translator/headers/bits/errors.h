/* The classes of <stdexcept>, which <string> needs. */
#pragma once
#include <bits/string_class.h>
#include <exception>

#define __ERROR_WITH_MESSAGE(name)                                         \
    class name : public exception {                                        \
        string message_;                                                   \
                                                                           \
    public:                                                                \
        explicit name(const string &message) : message_(message) {}        \
        const char *what() const noexcept override { return message_.c_str(); } \
    };
#define __ERROR(name, base) \
    struct name : base { explicit name(const string &message) : base(message) {} };

namespace std {
__ERROR_WITH_MESSAGE(logic_error)
__ERROR_WITH_MESSAGE(runtime_error)
__ERROR(invalid_argument, logic_error)
__ERROR(domain_error, logic_error)
__ERROR(length_error, logic_error)
__ERROR(out_of_range, logic_error)
__ERROR(range_error, runtime_error)
__ERROR(overflow_error, runtime_error)
__ERROR(underflow_error, runtime_error)

inline void __check_index(const char *container, size_t index, size_t size) {
    if (index >= size) throw out_of_range(__range_message(container, index, size));
}
inline void __throw_out_of_range(const char *message) { throw out_of_range(message); }
inline void __throw_length_error(const char *message) { throw length_error(message); }
}

inline const int __cuport_logic_errors =
    std::__set_thrower("out_of_range", std::__throw_out_of_range) + std::__set_thrower("length_error", std::__throw_length_error);

#undef __ERROR
#undef __ERROR_WITH_MESSAGE
