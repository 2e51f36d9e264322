/* Thrust's complex numbers, for the host and for kernels. */
#pragma once

#include <complex>
#include <thrust/detail/access.h>

namespace thrust {

template <class T> struct complex {
    typedef T value_type;

    complex() = default;
    __BOTH complex(T real, T imag = T()) : real_(real), imag_(imag) {}
    template <class U> __BOTH complex(const complex<U> &other) : real_(other.real()), imag_(other.imag()) {}
    template <class U> __BOTH complex(const std::complex<U> &other) : real_(other.real()), imag_(other.imag()) {}
    operator std::complex<T>() const { return {real_, imag_}; }
    __BOTH T real() const { return real_; }
    __BOTH T imag() const { return imag_; }
    __BOTH void real(T value) { real_ = value; }
    __BOTH void imag(T value) { imag_ = value; }
    template <class U> __BOTH complex &operator+=(U other) { return *this = *this + other; }
    template <class U> __BOTH complex &operator-=(U other) { return *this = *this - other; }
    template <class U> __BOTH complex &operator*=(U other) { return *this = *this * other; }
    template <class U> __BOTH complex &operator/=(U other) { return *this = *this / other; }

private:
    alignas(2 * sizeof(T)) T real_;
    T imag_;
};

/* Operands of different types give the wider one. */
#define __COMPLEX_OPERATOR(op, Left, Right) \
    template <class A, class B, std::__when<__is_arithmetic(A) && __is_arithmetic(B)> = 0, class T = decltype(A() + B())> \
    __BOTH complex<T> operator op(Left a, Right b)
__COMPLEX_OPERATOR(+, complex<A>, complex<B>) { return {a.real() + b.real(), a.imag() + b.imag()}; }
__COMPLEX_OPERATOR(-, complex<A>, complex<B>) { return {a.real() - b.real(), a.imag() - b.imag()}; }
__COMPLEX_OPERATOR(*, complex<A>, complex<B>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
/* Both are scaled first, which keeps the divisor's square from overflowing. */
__COMPLEX_OPERATOR(/, complex<A>, complex<B>) {
    T shrink = T(1) / (T)(::fabs(b.real()) + ::fabs(b.imag()));
    complex<T> top(a.real() * shrink, a.imag() * shrink), bottom(b.real() * shrink, b.imag() * shrink);
    T scale = T(1) / (bottom.real() * bottom.real() + bottom.imag() * bottom.imag());
    return {(top.real() * bottom.real() + top.imag() * bottom.imag()) * scale, (top.imag() * bottom.real() - top.real() * bottom.imag()) * scale};
}
__COMPLEX_OPERATOR(+, complex<A>, B) { return {a.real() + b, (T)a.imag()}; }
__COMPLEX_OPERATOR(-, complex<A>, B) { return {a.real() - b, (T)a.imag()}; }
__COMPLEX_OPERATOR(*, complex<A>, B) { return {a.real() * b, a.imag() * b}; }
__COMPLEX_OPERATOR(/, complex<A>, B) { return {a.real() / b, a.imag() / b}; }
__COMPLEX_OPERATOR(+, A, complex<B>) { return b + a; }
__COMPLEX_OPERATOR(-, A, complex<B>) { return {a - b.real(), -(T)b.imag()}; }
__COMPLEX_OPERATOR(*, A, complex<B>) { return b * a; }
__COMPLEX_OPERATOR(/, A, complex<B>) { return complex<T>(a) / b; }
#undef __COMPLEX_OPERATOR

template <class T> __BOTH complex<T> operator-(complex<T> a) { return a * -T(1); }
template <class A, class B> __BOTH bool operator==(complex<A> a, complex<B> b) { return a.real() == b.real() && a.imag() == b.imag(); }
template <class A, class B> __BOTH bool operator!=(complex<A> a, complex<B> b) { return !(a == b); }
template <class T> __BOTH complex<T> conj(complex<T> a) { return {a.real(), -a.imag()}; }
template <class T> __BOTH T norm(complex<T> a) { return a.real() * a.real() + a.imag() * a.imag(); }
template <class T> __BOTH T abs(complex<T> a) { return ::hypot(a.real(), a.imag()); }
template <class T> __BOTH T arg(complex<T> a) { return ::atan2(a.imag(), a.real()); }
template <class A, class B = A, class T = decltype(A() + B())> __BOTH complex<T> polar(A length, B angle = B()) {
    return {(T)(length * ::cos(angle)), (T)(length * ::sin(angle))};
}
template <class T> __BOTH complex<T> exp(complex<T> a) {
    return a.imag() == 0 ? complex<T>(::exp(a.real()), a.imag()) : thrust::polar((T)::exp(a.real()), a.imag());
}
template <class T> std::ostream &operator<<(std::ostream &out, complex<T> a) { return out << '(' << a.real() << ',' << a.imag() << ')'; }

}
