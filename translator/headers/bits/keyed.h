/* How maps and sets compare their keys. clib/src/cpp/linked/keys.rs is the other side. */
#pragma once
#include <bits/errors.h>
#include <bits/function_objects.h>
#include <bits/linked.h>
#include <tuple>

namespace std {
template <class K> constexpr bool __is_plain_key = __is_arithmetic(K) && __is_same(K, __remove_cv(K)) && sizeof(conditional_t<__is_arithmetic(K), K, char>) <= 8;
template <> constexpr bool __is_plain_key<string> = true;

struct RUST("Natural") __natural {
    typedef __natural Functor;
    size_t room_;
    RUST("Natural::default()") __natural();
    template <class... F> RUST("Natural::default()") __natural(int, const F &...);
};

template <class F> struct RUST("@calls Custom<$C0>") __custom {
    typedef F Functor;
    F *functor_;
};

template <class K, class Less> struct __ordering {
    bool (*test)(void *, const K *, const K *) = precedes;
    Less less;

    __ordering() : less() {}
    __ordering(int, const Less &less) : less(less) {}
    static bool precedes(void *self, const K *a, const K *b) { return ((__ordering *)self)->less(*a, *b); }
};
template <class K, class Less>
using __order_of = conditional_t<__is_plain_key<K> && (__is_same(Less, less<K>) || __is_same(Less, less<void>)), __natural, __custom<__ordering<K, Less>>>;

template <class K, class Hash, class Same> struct __hashing {
    bool (*test)(void *, const K *, const K *) = matches;
    size_t (*hash)(void *, const K *) = hash_of;
    Hash hasher;
    Same same;

    __hashing() : hasher(), same() {}
    __hashing(int, const Hash &hasher, const Same &same) : hasher(hasher), same(same) {}
    static bool matches(void *self, const K *a, const K *b) { return ((__hashing *)self)->same(*a, *b); }
    static size_t hash_of(void *self, const K *key) { return ((__hashing *)self)->hasher(*key); }
};
template <class K, class Hash, class Same>
using __hashing_of = conditional_t<__is_plain_key<K> && __is_same(Hash, hash<K>) && __is_same(Same, equal_to<K>), __natural, __custom<__hashing<K, Hash, Same>>>;

/* The key of a set's or a map's element. */
template <class K, class T> const K &__key_of(const T &element) {
    if constexpr (is_same<K, T>::value) return element;
    else return element.first;
}

#define __COMPARED_BY_KEY(Self)                                                                                  \
    template <class... A> constexpr bool __moves_show<Self<A...>> = false;                                       \
    template <class K, class... A> bool operator==(const Self<K, A...> &a, const Self<K, A...> &b) {             \
        for (const auto &element : a)                                                                            \
            if (auto found = b.find(std::__key_of<K>(element)); found == b.end() || !(*found == element)) return false; \
        return a.size() == b.size();                                                                             \
    }                                                                                                            \
    template <class... A> bool operator!=(const Self<A...> &a, const Self<A...> &b) { return !(a == b); }
}
