/* The circular list that list, map, set and the unordered containers keep their elements in.
   The links are on the heap, so that a container can be moved by copying its bytes. */
#pragma once
#include <bits/algorithm_base.h>
#include <new>

namespace std {
/* Nodes share allocations, of which a port can have only so many. */
RUST("@allocates allocate_node($0)") void *__allocate_node(size_t bytes);
RUST("free_node($0, $1)") void __free_node(void *node, size_t bytes);

template <class T> void __delete_node(T *node) {
    node->~T();
    __free_node(node, sizeof(T));
}

struct __link {
    __link *before, *after;
    /* Of the key, in an unordered container. */
    size_t hash;

    void put_before(__link *place) {
        before = place->before;
        after = place;
        before->after = this;
        place->before = this;
    }
    void take_out() {
        before->after = after;
        after->before = before;
    }
};

template <class T> struct __node {
    __link link;
    T value;
};
template <class T> T &__value_at(__link *link) { return ((__node<T> *)(void *)link)->value; }
template <class T, class... A> __link *__new_node(A &&...arguments) {
    __node<T> *node = (__node<T> *)__allocate_node(sizeof(__node<T>));
    ::new ((void *)__builtin_addressof(node->value)) T(std::forward<A>(arguments)...);
    return (__link *)(void *)node;
}

/* Element is T or const T. */
template <class T, class Element> struct __linked_iterator {
    __ITERATOR_TYPES(bidirectional_iterator_tag, Element)
    __link *link;

    __linked_iterator() : link(nullptr) {}
    explicit __linked_iterator(__link *link) : link(link) {}
    template <class Other> __linked_iterator(const __linked_iterator<T, Other> &other) : link(other.link) {}
    Element &operator*() const { return std::__value_at<T>(link); }
    Element *operator->() const { return &**this; }
    __linked_iterator &operator++() { link = link->after; return *this; }
    __linked_iterator &operator--() { link = link->before; return *this; }
    bool operator==(const __linked_iterator &other) const { return link == other.link; }
    __ITERATOR_STEPS(__linked_iterator)
};

template <class T> class __chain {
protected:
    __link *end_;
    size_t size_;
    typedef __linked_iterator<T, T> __Mutable;
    typedef __linked_iterator<T, const T> __Constant;

    __link *attach(__link *link, __link *place) {
        link->put_before(place);
        ++size_;
        return link;
    }
    /* Gives the link that followed. */
    __link *discard(__link *link) {
        __link *after = link->after;
        link->take_out();
        std::__delete_node((__node<T> *)(void *)link);
        --size_;
        return after;
    }
    void discard_all() { while (size_ > 0) discard(end_->after); }
    void swap_links(__chain &other) {
        std::swap(end_, other.end_);
        std::swap(size_, other.size_);
    }

    __chain() : end_((__link *)__allocate_node(sizeof(__link))), size_(0) { end_->before = end_->after = end_; }
    __chain(const __chain &other) : __chain() {
        for (const T &value : other) attach(std::__new_node<T>(value), end_);
    }
    ~__chain() {
        discard_all();
        __free_node(end_, sizeof(__link));
    }

public:
    __CONTAINER_TYPES(T, __Mutable, __Constant)
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    __Mutable begin() { return __Mutable(end_->after); }
    __Mutable end() { return __Mutable(end_); }
    __Constant begin() const { return __Constant(end_->after); }
    __Constant end() const { return __Constant(end_); }
    __Constant cbegin() const { return __Constant(end_->after); }
    __Constant cend() const { return __Constant(end_); }
};

template <class T> bool operator==(const __chain<T> &a, const __chain<T> &b) {
    return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin());
}
template <class T> bool operator<(const __chain<T> &a, const __chain<T> &b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
}
__DERIVED_COMPARISONS(template <class T>, __chain<T>)
}
