/* The index of the unordered containers. A bucket's elements are adjacent in the list, and they are
   placed as libstdc++ places them, so iteration has its order. */
#pragma once
#include <bits/keyed.h>
#include <vector>

namespace std {
RUST("bucket_count_for($0)") size_t __bucket_count_for(size_t least);

template <class K, class T, class Hash, class Same> class __hashed_index {
    /* The first link of each bucket, or null. No buckets stand for one empty bucket. */
    vector<__link *> buckets_;
    /* The size beyond which the buckets may be too few. */
    size_t limit_ = 0;
    Hash hash_;
    Same same_;

    size_t bucket_at(__link *link) const { return link->hash % buckets_.size(); }
    __link *front_for(__link *link, __link *end) const {
        __link *first = buckets_[bucket_at(link)];
        return first ? first : end->after;
    }

public:
    float load = 1;

    __hashed_index(const Hash &hash = Hash(), const Same &same = Same()) : hash_(hash), same_(same) {}
    /* Indexes a copy of the other's list. */
    __hashed_index(const __hashed_index &other, __link *end) : hash_(other.hash_), same_(other.same_), load(other.load) {
        if (end->after == end) return;
        buckets_.assign(other.buckets_.size(), nullptr);
        limit_ = other.limit_;
        for (__link *link = end->before; link != end; link = link->before) {
            link->hash = hash_(__key_at<K, T>(link));
            add(link);
        }
    }
    void swap(__hashed_index &other) {
        buckets_.swap(other.buckets_);
        std::swap(limit_, other.limit_);
        std::swap(load, other.load);
        std::__swap_functions(hash_, other.hash_);
        std::__swap_functions(same_, other.same_);
    }
    void clear() { buckets_.assign(buckets_.size(), nullptr); }
    size_t bucket_count() const { return buckets_.empty() ? 1 : buckets_.size(); }
    void set_load(float most) { load = most, limit_ = 0; }

    void rehash(size_t least, __link *end) {
        size_t count = __bucket_count_for(least);
        if (count == buckets_.size()) return;
        limit_ = count * double(load);
        buckets_.assign(count, nullptr);
        __link *link = end->after;
        end->before = end->after = end;
        while (link != end) {
            __link *following = link->after;
            link->put_before(front_for(link, end));
            add(link);
            link = following;
        }
    }
    size_t buckets_for(size_t size) const {
        size_t count = size / double(load);
        return count + (count < size / double(load));
    }

    __link *find(const K &key, __link *end) const {
        if (buckets_.empty()) return end;
        size_t hash = hash_(key), bucket = hash % buckets_.size();
        for (__link *link = buckets_[bucket]; link && link != end && bucket_at(link) == bucket; link = link->after)
            if (link->hash == hash && same_(key, __key_at<K, T>(link))) return link;
        return end;
    }
    __link *place_for(const K &, __link *end) const { return end; }
    /* Makes room for a new link, and gives the one to put it before. */
    __link *prepare(__link *link, size_t size, __link *end) {
        if (size >= limit_) {
            size_t needed = (limit_ == 0 && size < 11 ? 11 : size + 1) / double(load);
            if (needed >= buckets_.size()) rehash(std::max(needed + 1, 2 * bucket_count()), end);
            limit_ = buckets_.size() * double(load);
        }
        link->hash = hash_(__key_at<K, T>(link));
        return front_for(link, end);
    }
    void add(__link *link) { buckets_[bucket_at(link)] = link; }
    void remove(__link *link, __link *end) {
        size_t bucket = bucket_at(link);
        if (buckets_[bucket] != link) return;
        buckets_[bucket] = link->after != end && bucket_at(link->after) == bucket ? link->after : nullptr;
    }
};

template <class K, class T, class Hash, class Same> class __hashed : public __keyed<K, T, __hashed_index<K, T, Hash, Same>> {
protected:
    template <class... F> explicit __hashed(size_t buckets, const F &...functions) : __keyed<K, T, __hashed_index<K, T, Hash, Same>>(0, functions...) {
        if (buckets > 0) this->index_.rehash(buckets, this->end_);
    }

public:
    size_t bucket_count() const { return this->index_.bucket_count(); }
    float load_factor() const { return float(this->size_) / float(bucket_count()); }
    float max_load_factor() const { return this->index_.load; }
    void max_load_factor(float most) { this->index_.set_load(most); }
    void rehash(size_t count) { this->index_.rehash(std::max(count, this->index_.buckets_for(this->size_ + 1)), this->end_); }
    void reserve(size_t size) { rehash(this->index_.buckets_for(size)); }
};

template <class K, class T, class Hash, class Same> bool operator==(const __hashed<K, T, Hash, Same> &a, const __hashed<K, T, Hash, Same> &b) {
    for (const T &element : a)
        if (auto found = b.find(__key_of<K, T>(element)); found == b.end() || !(*found == element)) return false;
    return a.size() == b.size();
}
template <class K, class T, class Hash, class Same> bool operator!=(const __hashed<K, T, Hash, Same> &a, const __hashed<K, T, Hash, Same> &b) {
    return !(a == b);
}

#define __HASHED_CONSTRUCTORS(name, T)                                                            \
    __KEYED_CONSTRUCTORS(name, T)                                                                 \
    explicit name(size_t buckets, const Hash &hash = Hash(), const Same &same = Same()) : __Base(buckets, hash, same) {}
}
