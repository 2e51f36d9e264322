/* Members of `vector` that copy, move and destroy elements one by one, as libstdc++ does. This text stands
   inside the class; __BY_MEMBERS starts a declaration that serves elements for which that can be seen. */
public:
    T &at(size_t index) { __check_index("vector", index, size()); return (*this)[index]; }
    const T &at(size_t index) const { __check_index("vector", index, size()); return (*this)[index]; }
    size_t max_size() const { return 9223372036854775807UL / sizeof(T); }

    __BY_MEMBERS void reserve(size_t count) {
        if (count <= capacity()) return;
        vector bigger = __with_room(count);
        __move_to(bigger, size(), 0, true);
    }
    __BY_MEMBERS void shrink_to_fit() {
        if (size() == capacity()) return;
        vector exact = __with_room(size());
        __move_to(exact, size(), 0, false);
    }
    __BY_MEMBERS void resize(size_t count) {
        size_t old = size();
        if (count <= old) return (void)__erase(begin() + count, end());
        vector bigger = __room_for(count - old);
        for (size_t i = old; i < count; i++) ::new ((count > capacity() ? bigger.data() : data()) + i) T();
        if (count > capacity()) __move_to(bigger, old, 0, true);
        __set_size(count);
    }
    __BY_MEMBERS void resize(size_t count, const T &value) {
        if (count <= size()) __erase(begin() + count, end());
        else insert(end(), count - size(), value);
    }
    __BY_MEMBERS void assign(size_t count, const T &value) {
        if (count > capacity()) {
            vector bigger = __with_room(count);
            while (bigger.size() < count) bigger.emplace_back(value);
            return swap(bigger);
        }
        std::fill_n(begin(), count < size() ? count : size(), value);
        while (size() < count) emplace_back(value);
        __erase(begin() + count, end());
    }

    __BY_MEMBERS void push_back(const T &value) { emplace_back(value); }
    __BY_MEMBERS void push_back(T &&value) { emplace_back(std::move(value)); }
    __BY_MEMBERS T *insert(const T *place, const T &value) { return emplace(place, value); }
    __BY_MEMBERS T *insert(const T *place, T &&value) {
        if (size() == capacity() || place == end()) return emplace(place, std::move(value));
        __shift((T *)place, 1);
        *(T *)place = std::move(value);
        return (T *)place;
    }
    __BY_MEMBERS T *insert(const T *place, size_t count, const T &value) {
        if (count == 0 || count > capacity() - size()) return __insert(place, count, [&](size_t) -> const T & { return value; });
        T copy(value);
        return __insert(place, count, [&](size_t) -> const T & { return copy; });
    }
    template <class... A> T *emplace(const T *place, A &&...arguments) {
        size_t at = place - data();
        if (at == size() || size() == capacity()) {
            __emplace(at, std::forward<A>(arguments)...);
        } else {
            T value(std::forward<A>(arguments)...);
            __shift(data() + at, 1);
            data()[at] = std::move(value);
        }
        return data() + at;
    }
    __BY_MEMBERS T *erase(const T *place) { return erase(place, place + 1); }
    __BY_MEMBERS T *erase(const T *first, const T *last) {
        T *start = (T *)first, *to = start;
        if (first == last) return start;
        for (T *from = (T *)last; from != end(); ++from) *to++ = std::move(*from);
        __erase(to, end());
        return start;
    }

private:
    /* The storage to grow into; none if the elements fit. */
    vector __room_for(size_t more) const {
        return __with_room(more <= capacity() - size() ? 0 : size() + (more > size() ? more : size()));
    }
    /* Builds an element at the end, or anywhere if the vector is full. */
    template <class... A> void __emplace(size_t at, A &&...arguments) {
        if (size() < capacity()) {
            ::new (data() + at) T(std::forward<A>(arguments)...);
            return __set_size(at + 1);
        }
        vector bigger = __room_for(1);
        ::new (bigger.data() + at) T(std::forward<A>(arguments)...);
        __move_to(bigger, at, 1, true);
    }
    /* Moves the elements from `place` on up by `count`, which is at most their number. */
    void __shift(T *place, size_t count) {
        T *old_end = end();
        for (size_t i = 0; i < count; i++) ::new (old_end + i) T(std::move(*(old_end - count + i)));
        __set_size(size() + count);
        for (T *from = old_end - count; from != place; --from) from[count - 1] = std::move(from[-1]);
    }
    template <class Source> T *__insert(const T *place, size_t count, Source source) {
        size_t at = place - data(), old = size(), replaced = old - at < count ? old - at : count;
        if (count > capacity() - old) {
            vector bigger = __room_for(count);
            for (size_t i = 0; i < count; i++) ::new (bigger.data() + at + i) T(source(i));
            __move_to(bigger, at, count, false);
            return data() + at;
        }
        if (count > 0 && old - at > count) {
            __shift(data() + at, count);
        } else if (count > 0) {
            for (size_t i = replaced; i < count; i++) ::new (data() + at + i) T(source(i));
            for (size_t i = at; i < old; i++) ::new (data() + i + count) T(std::move(data()[i]));
            __set_size(old + count);
        }
        for (size_t i = 0; i < replaced; i++) data()[at + i] = source(i);
        return data() + at;
    }
    /* Takes over the storage of `other`, around a gap that is filled. A move that may throw gives way to a copy. */
    void __move_to(vector &other, size_t gap, size_t gap_size, bool destroys_each) {
        typedef bool_constant<__is_nothrow_constructible(T, T &&)> IsSafe;
        size_t count = size();
        for (size_t i = 0; i < count; i++) {
            T *to = other.data() + (i < gap ? i : i + gap_size);
            if constexpr (bool_constant<IsSafe::value || !__is_constructible(T, const T &)>::value) ::new (to) T(std::move(data()[i]));
            else ::new (to) T((const T &)data()[i]);
            if (IsSafe::value && destroys_each) data()[i].~T();
        }
        if (IsSafe::value && destroys_each) __set_size(0);
        clear();
        other.__set_size(count + gap_size);
        swap(other);
    }
