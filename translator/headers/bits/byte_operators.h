#pragma once

namespace std {
template <class T> constexpr T to_integer(byte value) { return T(value); }
constexpr byte operator~(byte value) { return byte(~unsigned(value) & 255); }

#define __BYTE_OPERATOR(op, Right)                                                                  \
    constexpr byte operator op(byte a, Right b) { return byte((unsigned(a) op unsigned(b)) & 255); } \
    constexpr byte &operator op##=(byte &a, Right b) { return a = a op b; }
__BYTE_OPERATOR(|, byte)
__BYTE_OPERATOR(&, byte)
__BYTE_OPERATOR(^, byte)
__BYTE_OPERATOR(<<, int)
__BYTE_OPERATOR(>>, int)
#undef __BYTE_OPERATOR
}
