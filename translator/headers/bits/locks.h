/* The less used parts of <mutex>. */
#pragma once
#include <mutex>

namespace std {
RUST("CppThread::current_id()") unsigned long __current_thread();

class recursive_mutex {
    mutex inner_;
    unsigned long owner_ = 0, depth_ = 0;

public:
    void lock() {
        if (owner_ != __current_thread()) inner_.lock();
        owner_ = __current_thread();
        ++depth_;
    }
    void unlock() {
        if (--depth_ > 0) return;
        owner_ = 0;
        inner_.unlock();
    }
};

template <class... M> class scoped_lock;
template <class M> class scoped_lock<M> : lock_guard<M> {
public:
    explicit scoped_lock(M &mutex) : lock_guard<M>(mutex) {}
};
template <class A, class B> class scoped_lock<A, B> {
    A *first_;
    B *second_;

public:
    scoped_lock(A &first, B &second) : first_(&first), second_(&second) { std::lock(first, second); }
    scoped_lock(const scoped_lock &) = delete;
    ~scoped_lock() { first_->unlock(), second_->unlock(); }
};
template <class... M> scoped_lock(M &...) -> scoped_lock<M...>;

struct once_flag {
    mutex guard;
    bool is_done = false;
};
template <class F, class... A> void call_once(once_flag &flag, F &&action, A &&...arguments) {
    lock_guard<mutex> held(flag.guard);
    if (!flag.is_done) action(std::forward<A>(arguments)...);
    flag.is_done = true;
}
}
