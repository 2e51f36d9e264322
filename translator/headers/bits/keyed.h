/* The interface that maps and sets share. The elements are in a list; an index finds their links. */
#pragma once
#include <bits/function_objects.h>
#include <bits/linked.h>
#include <bits/errors.h>
#include <tuple>

namespace std {
/* The key of a set's or a map's element. */
template <class K, class T> const K &__key_of(const T &element) {
    if constexpr (is_same<K, T>::value) return element;
    else return element.first;
}
template <class K, class T> const K &__key_at(__link *link) { return __key_of<K, T>(std::__value_at<T>(link)); }

/* A lambda cannot be assigned, and one type of lambda compares in one way. */
template <class F> void __swap_functions(F &a, F &b) {
    if constexpr (bool_constant<!__is_empty(F) && __is_assignable(F &, F &&)>::value) std::swap(a, b);
}

template <class K, class T, class Index> class __indexed : public __chain<T> {
protected:
    Index index_;
    typedef __linked_iterator<T, T> __Mutable;
    typedef __linked_iterator<T, const T> __Constant;

    __link *locate(const K &key) const { return index_.find(key, this->end_); }
    template <class... F> explicit __indexed(int, const F &...functions) : index_(functions...) {}
    __indexed(const __indexed &other) : __chain<T>(other), index_(other.index_, this->end_) {}
    __indexed(__indexed &&other) noexcept : index_(other.index_, this->end_) { swap(other); }
    __indexed &operator=(__indexed other) { swap(other); return *this; }

public:
    typedef K key_type;

    void swap(__indexed &other) {
        this->swap_links(other);
        index_.swap(other.index_);
    }
    __Mutable find(const K &key) { return __Mutable(locate(key)); }
    __Constant find(const K &key) const { return __Constant(locate(key)); }
    bool contains(const K &key) const { return locate(key) != this->end_; }
    void clear() {
        index_.clear();
        this->discard_all();
    }
};

/* What follows from `emplace` and from `erase` of one element. */
#define __KEYED_CHANGES(Result)                                                                   \
    Result insert(T &&element) { return insert<T>(std::move(element)); }                          \
    __Mutable insert(__Constant, T element) { return emplace_hint(__Constant(), std::move(element)); }  \
    void insert(initializer_list<T> elements) { insert(elements.begin(), elements.end()); }       \
    template <class It, class = decltype(*declval<It>())> void insert(It first, It last) {        \
        for (; first != last; ++first) insert(*first);                                            \
    }                                                                                             \
    __Mutable erase(__Mutable place) { return erase(__Constant(place)); }                               \
    __Mutable erase(__Constant first, __Constant last) {                                                \
        while (first != last) first = erase(first);                                               \
        return __Mutable(last.link);                                                                \
    }

/* Each key at most once. */
template <class K, class T, class Index> class __keyed : public __indexed<K, T, Index> {
protected:
    typedef __linked_iterator<T, T> __Mutable;
    typedef __linked_iterator<T, const T> __Constant;

    template <class... F> explicit __keyed(int, const F &...functions) : __indexed<K, T, Index>(0, functions...) {}
    __link *adopt(__link *link) {
        this->attach(link, this->index_.prepare(link, this->size_, this->end_));
        this->index_.add(link);
        return link;
    }
    /* Builds an element only if its key is new. */
    template <class... A> pair<__Mutable, bool> add(const K &key, A &&...arguments) {
        __link *link = this->locate(key);
        bool is_new = link == this->end_;
        return pair<__Mutable, bool>(__Mutable(is_new ? adopt(std::__new_node<T>(std::forward<A>(arguments)...)) : link), is_new);
    }
    T &existing(const K &key, const char *complaint) const {
        __link *link = this->locate(key);
        if (link == this->end_) throw out_of_range(complaint);
        return std::__value_at<T>(link);
    }

public:
    typedef pair<__Mutable, bool> __insertion;
    __KEYED_CHANGES(__insertion)
    size_t count(const K &key) const { return this->contains(key); }
    pair<__Mutable, __Mutable> equal_range(const K &key) const {
        __link *link = this->locate(key);
        if (link == this->end_) return pair<__Mutable, __Mutable>(__Mutable(this->index_.place_for(key, link)), __Mutable(this->index_.place_for(key, link)));
        return pair<__Mutable, __Mutable>(__Mutable(link), __Mutable(link->after));
    }
    template <class E, __when<__is_constructible(T, E &&)> = 0> __insertion insert(E &&element) {
        if constexpr (is_same<__decay(E), T>::value) return add(__key_of<K, T>(element), std::forward<E>(element));
        else return emplace(std::forward<E>(element));
    }
    template <class... A> __insertion emplace(A &&...arguments) {
        __link *link = std::__new_node<T>(std::forward<A>(arguments)...), *found = this->locate(__key_at<K, T>(link));
        if (found == this->end_) return __insertion(__Mutable(adopt(link)), true);
        std::__delete_node((__node<T> *)(void *)link);
        return __insertion(__Mutable(found), false);
    }
    template <class... A> __Mutable emplace_hint(__Constant, A &&...arguments) { return emplace(std::forward<A>(arguments)...).first; }
    __Mutable erase(__Constant place) {
        this->index_.remove(place.link, this->end_);
        return __Mutable(this->discard(place.link));
    }
    size_t erase(const K &key) {
        __link *link = this->locate(key);
        if (link == this->end_) return 0;
        erase(__Constant(link));
        return 1;
    }
};

/* The constructors of a map or a set, whose base class is `__Base`. */
#define __KEYED_CONSTRUCTORS(name, T)                                                             \
    name() : __Base(0) {}                                                                           \
    template <class It, class = decltype(*declval<It>())> name(It first, It last) : __Base(0) { this->insert(first, last); } \
    name(initializer_list<T> elements) : __Base(0) { this->insert(elements); }

/* What a map adds to a set. */
#define __MAP_ACCESS(missing)                                                                     \
    typedef V mapped_type;                                                                        \
    V &operator[](const K &key) { return this->add(key, __first_then_second(), key).first->second; } \
    V &at(const K &key) { return this->existing(key, missing).second; }                           \
    const V &at(const K &key) const { return this->existing(key, missing).second; }               \
    template <class... A> auto try_emplace(const K &key, A &&...arguments) {                      \
        return this->add(key, __first_then_second(), key, std::forward<A>(arguments)...);         \
    }                                                                                             \
    template <class M = V> auto insert_or_assign(const K &key, M &&value) {                       \
        auto result = try_emplace(key, std::forward<M>(value));                                   \
        if (!result.second) result.first->second = std::forward<M>(value);                        \
        return result;                                                                            \
    }
}
