/* std::allocator, and the vector that gets its memory from an allocator. */
#pragma once
#include <vector>

namespace std {
template <class T> struct allocator {
    typedef T value_type;
    typedef T *pointer;
    typedef const T *const_pointer;
    typedef size_t size_type;
    template <class U> struct rebind { typedef allocator<U> other; };

    allocator() = default;
    template <class U> allocator(const allocator<U> &) {}
    T *allocate(size_t count) { return (T *)::operator new(count * sizeof(T)); }
    void deallocate(T *memory, size_t) { ::operator delete(memory); }
};

#define __BY_MEMBERS template <int = 0>
template <class T, class Allocator> class vector {
    T *data_ = nullptr;
    size_t size_ = 0, capacity_ = 0;
    Allocator allocator_;

    vector __with_room(size_t count) const {
        vector other(allocator_);
        if (count > 0) other.data_ = other.allocator_.allocate(count);
        other.capacity_ = count;
        return other;
    }
    void __set_size(size_t count) { size_ = count; }
    void __erase(T *first, T *last) {
        for (size_ -= last - first; first != last; ++first) first->~T();
    }

public:
    __CONTAINER_TYPES(T, T *, const T *)
    typedef T *pointer;
    typedef Allocator allocator_type;

    explicit vector(const Allocator &allocator) : allocator_(allocator) {}
    vector() : allocator_() {}
    explicit vector(size_t count, const Allocator &allocator = Allocator()) : allocator_(allocator) { resize(count); }
    vector(size_t count, const T &value, const Allocator &allocator = Allocator()) : allocator_(allocator) { assign(count, value); }
    template <class It, __when<!__is_arithmetic(It)> = 0> vector(It first, It last) : vector() { assign(first, last); }
    vector(initializer_list<T> values) : vector(values.begin(), values.end()) {}
    vector(const vector &other) : allocator_(other.allocator_) { assign(other.begin(), other.end()); }
    vector(vector &&other) noexcept : allocator_(other.allocator_) { swap(other); }
    ~vector() {
        clear();
        if (data_) allocator_.deallocate(data_, capacity_);
    }
    vector &operator=(const vector &other) {
        if (this != &other) assign(other.begin(), other.end());
        return *this;
    }
    vector &operator=(vector &&other) noexcept { vector(std::move(other)).swap(*this); return *this; }
    void swap(vector &other) {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    Allocator get_allocator() const { return allocator_; }
    size_t size() const { return size_; }
    size_t capacity() const { return capacity_; }
    bool empty() const { return size_ == 0; }
    T &operator[](size_t index) { return data_[index]; }
    const T &operator[](size_t index) const { return data_[index]; }
    T *data() { return data_; }
    const T *data() const { return data_; }
    T *begin() { return data_; }
    T *end() { return data_ + size_; }
    const T *begin() const { return data_; }
    const T *end() const { return data_ + size_; }
    const T *cbegin() const { return data_; }
    const T *cend() const { return data_ + size_; }
    T &front() { return data_[0]; }
    const T &front() const { return data_[0]; }
    T &back() { return data_[size_ - 1]; }
    const T &back() const { return data_[size_ - 1]; }

    void clear() { __erase(begin(), end()); }
    void pop_back() { __erase(end() - 1, end()); }
    template <class... A> T &emplace_back(A &&...arguments) {
        __emplace(size_, std::forward<A>(arguments)...);
        return back();
    }
    template <class It, __when<!__is_arithmetic(It)> = 0> void assign(It first, It last) {
        clear();
        if constexpr (__iterates_as<forward_iterator_tag, It>::value) reserve(std::distance(first, last));
        for (; first != last; ++first) emplace_back(*first);
    }
    template <class It, __when<!__is_arithmetic(It)> = 0> T *insert(const T *place, It first, It last) {
        return __insert(place, last - first, [&](size_t index) -> decltype(auto) { return first[index]; });
    }
#include <bits/vector_moves.h>
};
#undef __BY_MEMBERS
}
