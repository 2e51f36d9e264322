/* Exceptions that outlive their handler. */
#pragma once
#include <cstddef>

namespace std {
class RUST("ExceptionPtr") exception_ptr {
    unsigned long number_;

public:
    RUST("zeroed::<ExceptionPtr>()") exception_ptr();
    RUST("zeroed::<ExceptionPtr>()") exception_ptr(nullptr_t);
    RUST("ExceptionPtr::copy($p0)") exception_ptr(const exception_ptr &);
    RUST("") ~exception_ptr();
    RUST("move_assign($pthis, $p0)") exception_ptr &operator=(exception_ptr &&);
    exception_ptr &operator=(const exception_ptr &other) { return *this = exception_ptr(other); }
    RUST("$this.is_set()") explicit operator bool() const;
    RUST("!$this.is_set()") bool operator==(nullptr_t) const;
    RUST("$this.is_set()") bool operator!=(nullptr_t) const;
};

RUST("ExceptionPtr::current()") exception_ptr current_exception();
RUST("ExceptionPtr::rethrow($0)") __NORETURN void rethrow_exception(const exception_ptr &);
template <class E> exception_ptr make_exception_ptr(E error) {
    try {
        throw error;
    } catch (...) {
        return current_exception();
    }
}

}
