/* What multimap and multiset share. Equal keys stay in the order of their insertion. */
#pragma once
#include <bits/sorted_index.h>

namespace std {
/* The index holds only the first element of each key. */
template <class K, class T, class Less> class __repeated_keys : public __indexed<K, T, __sorted_index<K, T, Less>> {
    typedef __linked_iterator<T, T> __Mutable;
    typedef __linked_iterator<T, const T> __Constant;

protected:
    template <class... F> explicit __repeated_keys(int, const F &...less) : __indexed<K, T, __sorted_index<K, T, Less>>(0, less...) {}

public:
    __KEYED_CHANGES(__Mutable)
    pair<__Mutable, __Mutable> equal_range(const K &key) const {
        return pair<__Mutable, __Mutable>(__Mutable(this->index_.place_for(key, this->end_)), __Mutable(this->index_.place_after(key, this->end_)));
    }
    size_t count(const K &key) const { return std::distance(equal_range(key).first, equal_range(key).second); }

    template <class E, __when<__is_constructible(T, E &&)> = 0> __Mutable insert(E &&element) { return emplace(std::forward<E>(element)); }
    template <class... A> __Mutable emplace(A &&...arguments) {
        __link *link = std::__new_node<T>(std::forward<A>(arguments)...);
        bool is_first = !this->contains(__key_at<K, T>(link));
        this->attach(link, this->index_.place_after(__key_at<K, T>(link), this->end_));
        if (is_first) this->index_.add(link);
        return __Mutable(link);
    }
    template <class... A> __Mutable emplace_hint(__Constant, A &&...arguments) { return emplace(std::forward<A>(arguments)...); }
    __Mutable erase(__Constant place) {
        if (this->locate(__key_at<K, T>(place.link)) == place.link) {
            __link *next = place.link->after;
            this->index_.remove(place.link, this->end_);
            if (next != this->end_ && !this->index_.precedes(place.link, next)) this->index_.add(next);
        }
        return __Mutable(this->discard(place.link));
    }
    size_t erase(const K &key) {
        size_t before = this->size_;
        pair<__Mutable, __Mutable> range = equal_range(key);
        erase(range.first, range.second);
        return before - this->size_;
    }
};
}
