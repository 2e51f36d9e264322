/* gcc and nvcc count in bytes on a `void *`. Where clang refuses that, the translator puts `__in_bytes` around the pointer. */
#pragma once
#include <bits/core_traits.h>

template <class Place> struct __void_pointer {
    typedef __decay(Place) Pointer;
    Place place;
    constexpr Pointer operator+(long count) const { return (char *)place + count; }
    constexpr Pointer operator-(long count) const { return (char *)place - count; }
    template <class Other> constexpr long operator-(__void_pointer<Other> other) const { return (char *)place - (char *)other.place; }
    constexpr Pointer operator+=(long count) const { return place = *this + count; }
    constexpr Pointer operator-=(long count) const { return place = *this - count; }
    constexpr Pointer operator++() const { return *this += 1; }
    constexpr Pointer operator++(int) const { return (char *)++*this - 1; }
};

template <class Place> constexpr __void_pointer<Place> __in_bytes(Place &&place) { return {place}; }
