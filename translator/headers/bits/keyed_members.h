/* The members of a map or a set whose keys are `K` and are compared by `Policy`. It also defines
   __IS_MAP, __IS_SORTED and __REPEATS as 0 or 1. */
    typedef typename Policy::Functor __Functor;
#if __IS_SORTED
    size_t words_[6];
#else
    size_t words_[8];
#endif
#include <bits/linked_members.h>

    typedef K key_type;
    RUST(__TYPE "::with($1)") __SELF(__first_then_second, __Functor functor) { __Functor copy(functor); }
    template <class It, class = decltype(*declval<It>())> __SELF(It first, It last) : __SELF() { insert(first, last); }
    __SELF(initializer_list<__ELEMENT> elements) : __SELF() { insert(elements); }
    RUST("$this.find($key0)") __Mutable find(const K &);
    RUST("$this.find($key0)") __Constant find(const K &) const;
    RUST("$this.contains($key0)") bool contains(const K &) const;
    RUST("$this.count($key0)") size_t count(const K &) const;
    RUST("$this.remove($key0)") size_t erase(const K &);

#if __IS_SORTED
    typedef Less key_compare;
    explicit __SELF(const Less &less) : __SELF(__first_then_second(), __Functor(0, less)) {}
    template <class It> __SELF(It first, It last, const Less &less) : __SELF(less) { insert(first, last); }
    __SELF(initializer_list<__ELEMENT> elements, const Less &less) : __SELF(less) { insert(elements); }
    RUST("$this.order().functor()") __Functor *__functor() const;
    Less key_comp() const {
        if constexpr (is_same<Policy, __natural>::value) return Less();
        else return __functor()->less;
    }
    RUST("$this.lower_bound($key0)") __Mutable lower_bound(const K &) const;
    RUST("$this.upper_bound($key0)") __Mutable upper_bound(const K &) const;
    pair<__Mutable, __Mutable> equal_range(const K &key) const { return pair<__Mutable, __Mutable>(lower_bound(key), upper_bound(key)); }
#else
    explicit __SELF(size_t buckets, const Hash &hash = Hash(), const Same &same = Same()) : __SELF(__first_then_second(), __Functor(0, hash, same)) {
        if (buckets > 0) __take_buckets(buckets);
    }
    RUST("$this.take_buckets($0)") void __take_buckets(size_t);
    RUST("$this.bucket_count()") size_t bucket_count() const;
    RUST("$this.load_factor()") float load_factor() const;
    RUST("$this.max_load_factor()") float max_load_factor() const;
    RUST("$this.set_max_load_factor($0)") void max_load_factor(float);
    RUST("$this.rehash($0)") void rehash(size_t);
    RUST("$this.reserve($0)") void reserve(size_t);
    pair<__Mutable, __Mutable> equal_range(const K &key) const {
        __Mutable first = ((__SELF *)this)->find(key);
        return pair<__Mutable, __Mutable>(first, first == end() ? first : std::next(first));
    }
#endif

#if __REPEATS
    typedef __Mutable __Insertion;
    RUST("$this.adopt_repeated($0)") __Mutable __adopt(const void *);
    RUST("$this.adopt_near($0, $1)") __Mutable __adopt(__Constant, const void *);
    template <class... A> __Mutable emplace(A &&...arguments) { return __adopt(__build(std::forward<A>(arguments)...)); }
    template <class... A> __Mutable emplace_hint(__Constant hint, A &&...arguments) { return __adopt(hint, __build(std::forward<A>(arguments)...)); }
    template <class E, __when<__is_constructible(__ELEMENT, E &&)> = 0> __Mutable insert(E &&element) { return emplace(std::forward<E>(element)); }
#else
    typedef pair<__Mutable, bool> __Insertion;
    RUST("$this.adopt($0)") __Mutable __adopt(const void *);
    template <class... A> __Insertion emplace(A &&...arguments) {
        size_t before = size();
        __Mutable place = __adopt(__build(std::forward<A>(arguments)...));
        return __Insertion(place, size() > before);
    }
    /* Builds an element only if its key is new. */
    template <class... A> __Insertion __add(const K &key, A &&...arguments) {
        __Mutable place = find(key);
        return place == end() ? emplace(std::forward<A>(arguments)...) : __Insertion(place, false);
    }
    template <class... A> __Mutable emplace_hint(__Constant, A &&...arguments) { return emplace(std::forward<A>(arguments)...).first; }
    template <class E, __when<__is_constructible(__ELEMENT, E &&)> = 0> __Insertion insert(E &&element) {
        if constexpr (bool_constant<__is_same(__decay(E), __ELEMENT) && !__is_trivially_copyable(__ELEMENT)>::value)
            return __add(std::__key_of<K>(element), std::forward<E>(element));
        else return emplace(std::forward<E>(element));
    }
#endif
    __Insertion insert(__ELEMENT &&element) { return insert<__ELEMENT>(std::move(element)); }
    __Mutable insert(__Constant hint, __ELEMENT element) { return emplace_hint(hint, std::move(element)); }
    void insert(initializer_list<__ELEMENT> elements) { insert(elements.begin(), elements.end()); }
    template <class It, class = decltype(*declval<It>())> void insert(It first, It last) {
        for (; first != last; ++first) insert(*first);
    }

#if __IS_MAP
    typedef V mapped_type;
#endif
#if __IS_MAP && !__REPEATS
    template <class U = V, __when<!__rust_constructs<U>> = 0> V &operator[](const K &key) { return try_emplace(key).first->second; }
    template <class U = V, __when<__rust_constructs<U>> = 0>
    RUST("$this.entry($key0)") V &operator[](const K &key) { __ELEMENT added(__first_then_second{}, key); return begin()->second; }
    V &at(const K &key) { return (V &)((const __SELF *)this)->at(key); }
    const V &at(const K &key) const {
        __Constant place = find(key);
#if __IS_SORTED
        if (place == end()) throw out_of_range("map::at");
#else
        if (place == end()) throw out_of_range("_Map_base::at");
#endif
        return place->second;
    }
    template <class... A> __Insertion try_emplace(const K &key, A &&...arguments) {
        return __add(key, __first_then_second(), key, std::forward<A>(arguments)...);
    }
    template <class M = V> __Insertion insert_or_assign(const K &key, M &&value) {
        __Insertion result = try_emplace(key, std::forward<M>(value));
        if (!result.second) result.first->second = std::forward<M>(value);
        return result;
    }
#endif
#undef __SELF
#undef __ELEMENT
#undef __TYPE
#undef __IS_MAP
#undef __IS_SORTED
#undef __REPEATS
