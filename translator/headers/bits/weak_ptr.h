/* Pointers to a shared object that do not keep it alive. */
#pragma once
#include <memory>

namespace std {
template <class T> class weak_ptr {
    template <class> friend class weak_ptr;
    T *object_ = nullptr;
    __owners *owners_ = nullptr;

    weak_ptr(T *object, __owners *owners) : object_(object), owners_(owners) {
        if (owners_) __add_to_count(owners_->watchers, 1);
    }

public:
    weak_ptr() {}
    template <class U> weak_ptr(const shared_ptr<U, U> &owner) : weak_ptr(owner.object_, owner.owners_) {}
    weak_ptr(const weak_ptr &other) : weak_ptr(other.object_, other.owners_) {}
    ~weak_ptr() { if (owners_) owners_->forget(); }
    weak_ptr &operator=(weak_ptr other) {
        std::swap(object_, other.object_);
        std::swap(owners_, other.owners_);
        return *this;
    }

    void reset() { *this = weak_ptr(); }
    long use_count() const { return owners_ ? owners_->count : 0; }
    bool expired() const { return use_count() == 0; }
    shared_ptr<T> lock() const {
        shared_ptr<T> owner;
        if (owners_ && __add_to_count(owners_->count, 1) > 0) owner.object_ = object_, owner.owners_ = owners_;
        return owner;
    }
};

template <class T> class enable_shared_from_this : public __knows_its_owners {
    mutable weak_ptr<T> self_;

protected:
    enable_shared_from_this() {}
    enable_shared_from_this(const enable_shared_from_this &) {}
    enable_shared_from_this &operator=(const enable_shared_from_this &) { return *this; }

public:
    template <class U> void __owned_by(const shared_ptr<U, U> &owner) const { self_ = owner; }
    shared_ptr<T> shared_from_this() { return self_.lock(); }
    shared_ptr<const T> shared_from_this() const { return self_.lock(); }
    weak_ptr<T> weak_from_this() { return self_; }
};
}
