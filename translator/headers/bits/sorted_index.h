/* The index of map and set: a treap over the links of a sorted list. */
#pragma once
#include <bits/keyed.h>

namespace std {
struct __branch {
    __link *link;
    __branch *sides[2];
    unsigned long rank;
};

/* Joins two treaps, all of whose keys are in order. */
inline __branch *__join(__branch *low, __branch *high) {
    if (!low || !high) return low ? low : high;
    if (low->rank > high->rank) return low->sides[1] = __join(low->sides[1], high), low;
    return high->sides[0] = __join(low, high->sides[0]), high;
}

inline void __delete_branches(__branch *root) {
    if (!root) return;
    __delete_branches(root->sides[0]);
    __delete_branches(root->sides[1]);
    __delete_node(root);
}

template <class K, class T, class Less> class __sorted_index {
    __branch *root_ = nullptr;
    unsigned long last_rank_ = 0;

    int side_of(__link *link, __branch *branch) const { return precedes(branch->link, link); }

    __branch *with(__branch *root, __branch *added) {
        if (!root) return added;
        int side = side_of(added->link, root);
        __branch *child = root->sides[side] = with(root->sides[side], added);
        if (child->rank <= root->rank) return root;
        root->sides[side] = child->sides[1 - side];
        child->sides[1 - side] = root;
        return child;
    }

public:
    Less less;

    __sorted_index(const Less &less = Less()) : less(less) {}
    /* Indexes the first element of each key in a copy of the other's list. */
    __sorted_index(const __sorted_index &other, __link *end) : less(other.less) {
        for (__link *link = end->after; link != end; link = link->after)
            if (link->before == end || precedes(link->before, link)) add(link);
    }
    ~__sorted_index() { clear(); }
    void swap(__sorted_index &other) {
        std::swap(root_, other.root_);
        std::swap(last_rank_, other.last_rank_);
        std::__swap_functions(less, other.less);
    }
    void clear() { __delete_branches(root_); root_ = nullptr; }
    bool precedes(__link *a, __link *b) const { return less(__key_at<K, T>(a), __key_at<K, T>(b)); }

    /* The first element that is not less than the key. */
    __link *place_for(const K &key, __link *end) const {
        for (__branch *branch = root_; branch;) {
            bool is_less = less(__key_at<K, T>(branch->link), key);
            if (!is_less) end = branch->link;
            branch = branch->sides[is_less];
        }
        return end;
    }
    /* The first element that is greater than the key. */
    __link *place_after(const K &key, __link *end) const {
        for (__branch *branch = root_; branch;) {
            bool is_greater = less(key, __key_at<K, T>(branch->link));
            if (is_greater) end = branch->link;
            branch = branch->sides[!is_greater];
        }
        return end;
    }
    __link *find(const K &key, __link *end) const {
        __link *place = place_for(key, end);
        return place == end || less(key, __key_at<K, T>(place)) ? end : place;
    }
    __link *prepare(__link *link, size_t, __link *end) const { return place_for(__key_at<K, T>(link), end); }
    void add(__link *link) {
        last_rank_ = last_rank_ * 6364136223846793005UL + 1442695040888963407UL;
        root_ = with(root_, ::new (__allocate_node(sizeof(__branch))) __branch{link, {nullptr, nullptr}, last_rank_});
    }
    void remove(__link *link, __link *) {
        __branch **place = &root_;
        while ((*place)->link != link) place = &(*place)->sides[side_of(link, *place)];
        __branch *removed = *place;
        *place = __join(removed->sides[0], removed->sides[1]);
        __delete_node(removed);
    }
};

#define __SORTED_MEMBERS(name, T)                                                               \
    __KEYED_CONSTRUCTORS(name, T)                                                               \
    explicit name(const Less &less) : __Base(0, less) {}                                          \
    template <class It> name(It first, It last, const Less &less) : __Base(0, less) { this->insert(first, last); } \
    name(initializer_list<T> elements, const Less &less) : __Base(0, less) { this->insert(elements); } \
    Less key_comp() const { return this->index_.less; }                                         \
    __linked_iterator<T, T> lower_bound(const K &key) const {                                   \
        return __linked_iterator<T, T>(this->index_.place_for(key, this->end_));                \
    }                                                                                           \
    __linked_iterator<T, T> upper_bound(const K &key) const {                                   \
        return __linked_iterator<T, T>(this->index_.place_after(key, this->end_));              \
    }
}
