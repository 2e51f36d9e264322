/* std::ref, for <functional> and <thread>. */
#pragma once

namespace std {
template <class T> class reference_wrapper {
    T *referent_;

public:
    reference_wrapper(T &referent) : referent_(&referent) {}
    operator T &() const { return *referent_; }
    T &get() const { return *referent_; }
    template <class... A> decltype(auto) operator()(A &&...arguments) const { return get()(static_cast<A &&>(arguments)...); }
};
template <class T> reference_wrapper<T> ref(T &referent) { return referent; }
template <class T> reference_wrapper<const T> cref(const T &referent) { return referent; }
}
