/* Thrust's vectors. The host's is the standard library's. */
#pragma once

#include <thrust/detail/algorithms.h>
#include <thrust/system_error.h>
#include <vector>

namespace thrust {

template <class T> using host_vector = std::vector<T>;

/* Elements are copied as bytes, and are never destroyed. */
template <class T> class device_vector {
    T *start;
    size_t count, room;

    /* Makes `added` places at `index`, whose contents are open. */
    void open_gap(size_t index, size_t added) {
        if (index == count && count + added <= room) {
            count += added;
            return;
        }
        size_t wanted = count + added <= room ? room : std::max(count + added, 2 * room);
        T *moved = device_malloc<T>(wanted).get();
        detail::copy_bytes(moved, start, index);
        detail::copy_bytes(moved + index + added, start + index, count - index);
        cudaFree(start);
        start = moved, count += added, room = wanted;
    }

public:
    typedef T value_type;
    typedef size_t size_type;
    typedef ptrdiff_t difference_type;
    typedef device_ptr<T> pointer, iterator;
    typedef device_ptr<const T> const_pointer, const_iterator;
    typedef device_reference<T> reference;
    typedef device_reference<const T> const_reference;
    typedef thrust::reverse_iterator<iterator> reverse_iterator;

    device_vector() : start(nullptr), count(0), room(0) {}
    explicit device_vector(size_t size) : device_vector() { resize(size); }
    device_vector(size_t size, T value) : device_vector() { resize(size, value); }
    template <class It, std::__when<!__is_arithmetic(It)> = 0> device_vector(It first, It last) : device_vector() { assign(first, last); }
    device_vector(std::initializer_list<T> values) : device_vector() { assign(values.begin(), values.end()); }
    template <class U> device_vector(const std::vector<U> &values) : device_vector() { assign(values.begin(), values.end()); }
    template <class U> device_vector(const device_vector<U> &other) : device_vector() { assign(other.begin(), other.end()); }
    device_vector(const device_vector &other) : device_vector() { *this = other; }
    device_vector(device_vector &&other) noexcept : device_vector() { swap(other); }
    ~device_vector() { if (start) cudaFree(start); }

    device_vector &operator=(const device_vector &other) {
        if (start == other.start) return *this;
        clear();
        open_gap(0, other.count);
        detail::copy_bytes(start, other.start, count);
        return *this;
    }
    device_vector &operator=(device_vector &&other) noexcept { device_vector(std::move(other)).swap(*this); return *this; }
    template <class U> device_vector &operator=(const std::vector<U> &values) { assign(values.begin(), values.end()); return *this; }
    template <class U> operator std::vector<U>() const {
        std::vector<U> values(count);
        thrust::copy(begin(), end(), values.data());
        return values;
    }

    size_t size() const { return count; }
    size_t capacity() const { return room; }
    bool empty() const { return count == 0; }
    iterator data() { return iterator(start); }
    const_iterator data() const { return const_iterator(start); }
    iterator begin() { return iterator(start); }
    iterator end() { return iterator(start + count); }
    const_iterator begin() const { return const_iterator(start); }
    const_iterator end() const { return const_iterator(start + count); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    reverse_iterator rbegin() { return reverse_iterator(end()); }
    reverse_iterator rend() { return reverse_iterator(begin()); }
    reference operator[](size_t index) { return reference(start + index); }
    const_reference operator[](size_t index) const { return const_reference(start + index); }
    reference front() { return (*this)[0]; }
    const_reference front() const { return (*this)[0]; }
    reference back() { return (*this)[count - 1]; }
    const_reference back() const { return (*this)[count - 1]; }

    void clear() { count = 0; }
    void swap(device_vector &other) { std::swap(start, other.start), std::swap(count, other.count), std::swap(room, other.room); }
    void shrink_to_fit() { device_vector(*this).swap(*this); }
    void reserve(size_t wanted) {
        size_t old = count;
        if (wanted > room) open_gap(old, wanted - old);
        count = old;
    }
    void resize(size_t size) {
        if constexpr (__HOLDS(__is_trivially_constructible(T))) {
            size_t old = count;
            if (size > old) open_gap(old, size - old), detail::expect_success(cudaMemset(start + old, 0, (size - old) * sizeof(T)));
            count = size;
            detail::finish(device);
        } else {
            resize(size, T());
        }
    }
    void resize(size_t size, T value) {
        if (size > count) insert(end(), size - count, value);
        count = size;
    }
    void assign(size_t size, T value) { clear(), resize(size, value); }
    template <class It, std::__when<!__is_arithmetic(It)> = 0> void assign(It first, It last) { clear(), insert(begin(), first, last); }
    void push_back(T value) { insert(end(), value); }
    void pop_back() { count--; }
    iterator insert(iterator place, T value) {
        size_t index = place - begin();
        open_gap(index, 1);
        (*this)[index] = value;
        return begin() + index;
    }
    void insert(iterator place, size_t added, T value) {
        size_t index = place - begin();
        open_gap(index, added);
        thrust::fill_n(device, start + index, added, value);
    }
    template <class It, std::__when<!__is_arithmetic(It)> = 0> void insert(iterator place, It first, It last) {
        size_t index = place - begin();
        open_gap(index, std::distance(first, last));
        thrust::copy(first, last, begin() + index);
    }
    iterator erase(iterator place) { return erase(place, place + 1); }
    iterator erase(iterator first, iterator last) {
        long later = end() - last;
        detail::temporary<true, T> copies({}, later);
        detail::copy_bytes(copies.data, last.get(), later);
        detail::copy_bytes(first.get(), copies.data, later);
        count -= last - first;
        return first;
    }
};

template <class T> void swap(device_vector<T> &a, device_vector<T> &b) { a.swap(b); }
template <class T> bool operator==(const device_vector<T> &a, const device_vector<T> &b) { return std::vector<T>(a) == std::vector<T>(b); }
template <class T> bool operator==(const device_vector<T> &a, const std::vector<T> &b) { return std::vector<T>(a) == b; }
template <class T> bool operator==(const std::vector<T> &a, const device_vector<T> &b) { return b == a; }

}
