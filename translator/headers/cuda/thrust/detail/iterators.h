/* Pointers to device memory, and the iterators that are made from others. */
#pragma once

#include <thrust/detail/policy.h>
#include <tuple>

/* What follows from `__advance(n)`, `__position()` and `operator*`. */
#define __RANDOM_ACCESS(Self, Value, Reference, space)                                                \
    static constexpr int __space = space;                                                             \
    typedef std::random_access_iterator_tag iterator_category;                                        \
    typedef Value value_type;                                                                         \
    typedef ptrdiff_t difference_type;                                                                \
    typedef Value *pointer;                                                                           \
    typedef Reference reference;                                                                      \
    __BOTH Self &operator+=(ptrdiff_t count) { __advance(count); return *this; }                      \
    __BOTH Self &operator-=(ptrdiff_t count) { __advance(-count); return *this; }                     \
    __BOTH Self &operator++() { __advance(1); return *this; }                                         \
    __BOTH Self &operator--() { __advance(-1); return *this; }                                        \
    __BOTH Self operator++(int) { Self old = *this; __advance(1); return old; }                       \
    __BOTH Self operator--(int) { Self old = *this; __advance(-1); return old; }                      \
    __BOTH Self operator+(ptrdiff_t count) const { Self moved = *this; moved.__advance(count); return moved; } \
    __BOTH Self operator-(ptrdiff_t count) const { return *this + -count; }                           \
    __BOTH reference operator[](ptrdiff_t index) const { return *(*this + index); }

namespace thrust {

using std::get;
using std::make_pair;
using std::make_tuple;
using std::pair;
using std::tie;
using std::tuple;
using std::tuple_element;
using std::tuple_size;
using std::iterator_traits;
using std::advance;
using std::distance;
using std::next;
using std::prev;

struct use_default {};
template <class It> struct iterator_value { typedef detail::value_of<It> type; };
template <class It> struct iterator_difference { typedef ptrdiff_t type; };

/* An element of device memory. On the host, each use of it is a copy. */
template <class T> class device_reference {
    typedef __remove_const(T) Value;
    T *address;

public:
    explicit __BOTH device_reference(T *address) : address(address) {}
    device_reference(const device_reference &) = default;
    __BOTH operator Value() const { return detail::read_element<Value>(address); }
    __BOTH device_ptr<T> operator&() const { return device_ptr<T>(address); }
    __BOTH device_reference operator=(Value value) const { detail::write_element<Value>(address, value); return *this; }
    __BOTH device_reference operator=(const device_reference &other) const { return *this = other.operator Value(); }
#define __REFERENCE_UPDATE(op)                                              \
    template <class U> __BOTH device_reference operator op(U operand) const { \
        Value value = *this;                                                \
        value op operand;                                                   \
        return *this = value;                                               \
    }
    __REFERENCE_UPDATE(+=) __REFERENCE_UPDATE(-=) __REFERENCE_UPDATE(*=) __REFERENCE_UPDATE(/=) __REFERENCE_UPDATE(%=)
    __REFERENCE_UPDATE(|=) __REFERENCE_UPDATE(&=) __REFERENCE_UPDATE(^=)
    __BOTH device_reference operator++() const { return *this += 1; }
    __BOTH device_reference operator--() const { return *this -= 1; }
    __BOTH Value operator++(int) const { Value old = *this; *this += 1; return old; }
    __BOTH Value operator--(int) const { Value old = *this; *this -= 1; return old; }
};

template <class Stream, class T, std::__when<__is_class(Stream)> = 0> Stream &operator<<(Stream &stream, device_reference<T> element) {
    __remove_const(T) value = element;
    stream << value;
    return stream;
}

template <class T> class device_ptr {
    T *address;

public:
    __BOTH device_ptr() : address(nullptr) {}
    __BOTH device_ptr(decltype(nullptr)) : address(nullptr) {}
    explicit __BOTH device_ptr(T *address) : address(address) {}
    template <class U, std::__when<__is_convertible(U *, T *)> = 0> __BOTH device_ptr(device_ptr<U> other) : address(other.get()) {}
    __BOTH T *get() const { return address; }
    __BOTH device_ptr base() const { return *this; }
    explicit __BOTH operator bool() const { return address != nullptr; }
    __BOTH device_reference<T> operator*() const { return device_reference<T>(address); }
    __BOTH T &__at(long index) const { return address[index]; }
    __BOTH void __advance(ptrdiff_t count) { address += count; }
    __BOTH T *__position() const { return address; }
    __RANDOM_ACCESS(device_ptr, __remove_const(T), device_reference<T>, detail::on_device)
};

template <class T> __BOTH device_ptr<T> device_pointer_cast(T *pointer) { return device_ptr<T>(pointer); }
template <class T> __BOTH device_ptr<T> device_pointer_cast(device_ptr<T> pointer) { return pointer; }
template <class T> __BOTH T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.get(); }
template <class T> __BOTH T *raw_pointer_cast(T *pointer) { return pointer; }

template <class T> device_ptr<T> device_malloc(size_t count) {
    T *address = nullptr;
    detail::expect_success(cudaMalloc(&address, count * sizeof(T)));
    return device_ptr<T>(address);
}
template <class T> void device_free(device_ptr<T> pointer) { cudaFree(pointer.get()); }

#define __ITERATOR_RELATION(op)                                                            \
    template <class A, class B, std::__when<detail::is_ours<A> && detail::is_ours<B>> = 0> \
    __BOTH bool operator op(A a, B b) { return a.__position() op b.__position(); }
__ITERATOR_RELATION(==) __ITERATOR_RELATION(!=) __ITERATOR_RELATION(<)
__ITERATOR_RELATION(<=) __ITERATOR_RELATION(>) __ITERATOR_RELATION(>=)
template <class A, class B, std::__when<detail::is_ours<A> && detail::is_ours<B>> = 0> __BOTH ptrdiff_t operator-(A a, B b) {
    return (ptrdiff_t)(a.__position() - b.__position());
}
template <class It, std::__when<detail::is_ours<It>> = 0> __BOTH It operator+(ptrdiff_t count, It it) { return it + count; }

template <class T, class = use_default> class counting_iterator {
    T value;

public:
    __BOTH counting_iterator() : value() {}
    explicit __BOTH counting_iterator(T value) : value(value) {}
    __BOTH T operator*() const { return value; }
    __BOTH T __at(long index) const { return value + index; }
    __BOTH void __advance(ptrdiff_t count) { value += count; }
    __BOTH long __position() const { return value; }
    __RANDOM_ACCESS(counting_iterator, T, T, detail::anywhere)
};

template <class T, class = use_default> class constant_iterator {
    T value;
    long position;

public:
    __BOTH constant_iterator(T value = T(), long position = 0) : value(value), position(position) {}
    __BOTH T operator*() const { return value; }
    __BOTH T __at(long) const { return value; }
    __BOTH void __advance(ptrdiff_t count) { position += count; }
    __BOTH long __position() const { return position; }
    __RANDOM_ACCESS(constant_iterator, T, T, detail::anywhere)
};

struct discarded {
    template <class T> __BOTH void operator=(const T &) const {}
};

template <class = use_default> class discard_iterator {
    long position;

public:
    __BOTH discard_iterator(long position = 0) : position(position) {}
    __BOTH discarded operator*() const { return {}; }
    __BOTH discarded __at(long) const { return {}; }
    __BOTH void __advance(ptrdiff_t count) { position += count; }
    __BOTH long __position() const { return position; }
    __RANDOM_ACCESS(discard_iterator, discarded, discarded, detail::anywhere)
};

namespace detail {
/* Asked in a function for both sides, so that the answer is there for a functor of either. */
template <class F, class... A> __BOTH auto result_of_call(F function, A &&...arguments) { return function(static_cast<A &&>(arguments)...); }
template <class F, class... A> using result_of = decltype(detail::result_of_call(std::declval<F>(), std::declval<A>()...));
}

template <class F, class It, class = use_default, class = use_default> class transform_iterator {
    typedef detail::result_of<F, detail::element_of<It>> Value;
    It inner;
    mutable F function;

public:
    __BOTH transform_iterator(It inner, F function = F()) : inner(inner), function(function) {}
    __BOTH It base() const { return inner; }
    __BOTH Value operator*() const { detail::value_of<It> value = *inner; return function(value); }
    __BOTH Value __at(long index) const { return function(detail::element(inner, index)); }
    __BOTH void __advance(ptrdiff_t count) { inner += count; }
    __BOTH It __position() const { return inner; }
    __RANDOM_ACCESS(transform_iterator, Value, Value, detail::space_of<It>)
};

template <class It, class Map> class permutation_iterator {
    It elements;
    Map map;

public:
    __BOTH permutation_iterator(It elements, Map map) : elements(elements), map(map) {}
    __BOTH typename std::iterator_traits<It>::reference operator*() const { return elements[(detail::value_of<Map>)*map]; }
    __BOTH detail::element_of<It> __at(long index) const { return detail::element(elements, detail::element(map, index)); }
    __BOTH void __advance(ptrdiff_t count) { map += count; }
    __BOTH Map __position() const { return map; }
    __RANDOM_ACCESS(permutation_iterator, detail::value_of<It>, typename std::iterator_traits<It>::reference,
                    detail::space_of<It> | detail::space_of<Map>)
};

template <class It> class reverse_iterator {
    It start;
    long steps;

public:
    explicit __BOTH reverse_iterator(It after) : start(after), steps(0) {}
    __BOTH It base() const { return start - steps; }
    __BOTH typename std::iterator_traits<It>::reference operator*() const { return start[-1 - steps]; }
    __BOTH detail::element_of<It> __at(long index) const { return detail::element(start, -1 - steps - index); }
    __BOTH void __advance(ptrdiff_t count) { steps += count; }
    struct backwards {
        It it;
        __BOTH ptrdiff_t operator-(backwards other) const { return other.it - it; }
#define __REVERSED_RELATION(op) __BOTH bool operator op(backwards other) const { return other.it op it; }
        __REVERSED_RELATION(==) __REVERSED_RELATION(!=) __REVERSED_RELATION(<)
        __REVERSED_RELATION(<=) __REVERSED_RELATION(>) __REVERSED_RELATION(>=)
    };
    __BOTH backwards __position() const { return {base()}; }
    __RANDOM_ACCESS(reverse_iterator, detail::value_of<It>, typename std::iterator_traits<It>::reference, detail::space_of<It>)
};

template <class Tuple> class zip_iterator;
template <class... Its> class zip_iterator<std::tuple<Its...>> {
    typedef std::tuple<detail::value_of<Its>...> Values;
    typedef std::tuple<detail::element_of<Its>...> Elements;
    typedef std::tuple<typename std::iterator_traits<Its>::reference...> References;
    typedef std::make_index_sequence<sizeof...(Its)> Positions;
    std::tuple<Its...> starts;
    long steps;

    template <size_t... I> __BOTH Elements elements(long index, std::index_sequence<I...>) const {
        return Elements(detail::element(std::get<I>(starts), steps + index)...);
    }
    template <size_t... I> __BOTH References references(std::index_sequence<I...>) const { return References(std::get<I>(starts)[steps]...); }
    template <size_t... I> __BOTH std::tuple<Its...> current(std::index_sequence<I...>) const {
        return std::tuple<Its...>(std::get<I>(starts) + steps...);
    }

public:
    __BOTH zip_iterator(std::tuple<Its...> starts) : starts(starts), steps(0) {}
    __BOTH std::tuple<Its...> get_iterator_tuple() const { return current(Positions()); }
    __BOTH References operator*() const { return references(Positions()); }
    __BOTH Elements __at(long index) const { return elements(index, Positions()); }
    __BOTH void __advance(ptrdiff_t count) { steps += count; }
    __BOTH __type_pack_element<0, Its...> __position() const { return starts.head + steps; }
    __RANDOM_ACCESS(zip_iterator, Values, References, (detail::space_of<Its> | ...))
};

template <class T> __BOTH counting_iterator<T> make_counting_iterator(T value) { return counting_iterator<T>(value); }
template <class T> __BOTH constant_iterator<T> make_constant_iterator(T value, long position = 0) { return {value, position}; }
__BOTH inline discard_iterator<> make_discard_iterator(long position = 0) { return {position}; }
template <class It, class F> __BOTH transform_iterator<F, It> make_transform_iterator(It it, F function) { return {it, function}; }
template <class It, class Map> __BOTH permutation_iterator<It, Map> make_permutation_iterator(It it, Map map) { return {it, map}; }
template <class It> __BOTH reverse_iterator<It> make_reverse_iterator(It it) { return reverse_iterator<It>(it); }
template <class... Its> __BOTH zip_iterator<std::tuple<Its...>> make_zip_iterator(std::tuple<Its...> its) { return {its}; }
template <class A, class B, class... Its> __BOTH zip_iterator<std::tuple<A, B, Its...>> make_zip_iterator(A a, B b, Its... its) {
    return {std::tuple<A, B, Its...>(a, b, its...)};
}

}
