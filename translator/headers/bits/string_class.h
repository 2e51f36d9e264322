/* std::string without what throws, since the exceptions hold one. */
#pragma once
#include <bits/iterator_base.h>
#include <initializer_list>

/* Declares a function for each kind of text, by a macro that takes its type and its placeholder. */
#define __EACH_TEXT(declare, n) declare(const string &, "$" #n) declare(const char *, "$s" #n) declare(char, "$" #n)

namespace std {
template <class Char> struct char_traits;

class RUST("@elements CppString") string {
    char *data_;
    size_t size_, capacity_;

public:
    __CONTAINER_TYPES(char, char *, const char *)
    static constexpr size_t npos = 18446744073709551615UL;
    typedef char_traits<char> traits_type;
    size_t max_size() const { return 4611686018427387903UL; }

    RUST("CppString::new(\"\")") string();
    RUST("CppString::new($s0)") string(const char *);
    RUST("CppString::new($0)") string(const string &);
    RUST("CppString::take($p0)") string(string &&) noexcept;
    RUST("CppString::new(characters($0, $1))") string(const char *, size_t);
    RUST("CppString::repeat($0, $1)") string(size_t, char);
    string(const string &other, size_t start, size_t count = npos) : string(other.substr(start, count)) {}
    template <class It, __when<!__is_integral(It)> = 0> string(It first, It last) : string() {
        for (; first != last; ++first) push_back(*first);
    }
    string(initializer_list<char> characters) : string(characters.begin(), characters.size()) {}
    template <class V, class = typename V::__is_string_view> explicit string(V view) : string(view.data(), view.size()) {}
    RUST("") ~string();

    RUST("$this.len()") size_t size() const;
    RUST("$this.len()") size_t length() const;
    RUST("$this.capacity()") size_t capacity() const;
    RUST("$this.is_empty()") bool empty() const;
    RUST("$this.c_str()") const char *c_str() const;
    RUST("$this.c_str()") const char *data() const;
    RUST("$this.begin()") char *data();
    RUST("$this.begin()") char *begin();
    RUST("$this.end()") char *end();
    RUST("$this.c_str()") const char *begin() const;
    RUST("$this.end().cast_const()") const char *end() const;
    RUST("$this.c_str()") const char *cbegin() const;
    RUST("$this.end().cast_const()") const char *cend() const;
    RUST("$this[$0]") char &operator[](size_t);
    RUST("$this[$0]") const char &operator[](size_t) const;
    RUST("@stops $this.at($0)") char &at(size_t);
    RUST("@stops $this.at($0).cast_const()") const char &at(size_t) const;
    RUST("$this.begin()") char &front();
    RUST("$this.c_str()") const char &front() const;
    RUST("$this.back()") char &back();
    RUST("$this.back().cast_const()") const char &back() const;
    RUST("$this.substr($0, $1)") string substr(size_t = 0, size_t = npos) const;

    RUST("$this.clear()") void clear();
    RUST("$this.reserve($0)") void reserve(size_t);
    void shrink_to_fit() {}
    RUST("$this.resize($0, $1)") void resize(size_t, char = 0);
    RUST("$this.push_back($0)") void push_back(char);
    RUST("$this.pop_back()") void pop_back();
    RUST("swap_objects($pthis, $p0)") void swap(string &);
    RUST("move_assign($pthis, $p0)") string &operator=(string &&) noexcept;
    RUST("$pthis.assign(characters($0, $1))") string &assign(const char *, size_t);
    RUST("$pthis.append(characters($0, $1))") string &append(const char *, size_t);
    string &assign(size_t count, char character) { return *this = string(count, character); }
    string &append(size_t count, char character) { return *this += string(count, character); }
    string &append(const string &other, size_t start, size_t count = npos) { return *this += other.substr(start, count); }
    string &assign(const string &other, size_t start, size_t count = npos) { return *this = other.substr(start, count); }
    template <class It, __when<!__is_integral(It)> = 0> string &assign(It first, It last) { return *this = string(first, last); }
    template <class It, __when<!__is_integral(It)> = 0> string &append(It first, It last) { return *this += string(first, last); }
    template <class V, class = typename V::__is_string_view> string &append(V view) { return append(view.data(), view.size()); }
    template <class V, class = typename V::__is_string_view> string &operator+=(V view) { return append(view); }
    template <class V, class = typename V::__is_string_view> string &operator=(V view) { return assign(view.data(), view.size()); }
    string &replace(size_t at, size_t replaced, size_t count, char character) { return replace(at, replaced, string(count, character)); }
    size_t copy(char *target, size_t count, size_t start = 0) const {
        string part = substr(start, count);
        for (char character : part) *target++ = character;
        return part.size();
    }
    size_t find(const char *text, size_t from, size_t count) const { return find(string(text, count), from); }
    bool starts_with(const string &part) const { return compare(0, part.size(), part) == 0; }
    bool ends_with(const string &part) const { return part.size() <= size() && compare(size() - part.size(), npos, part) == 0; }
    string &insert(size_t at, size_t count, char character) { return insert(at, string(count, character)); }
    string &insert(size_t at, const char *text, size_t count) { return insert(at, string(text, count)); }
    string &insert(size_t at, const string &other, size_t start, size_t count = npos) { return insert(at, other.substr(start, count)); }
    string &replace(size_t at, size_t replaced, const char *text, size_t count) { return replace(at, replaced, string(text, count)); }
    int compare(size_t start, size_t count, const char *text, size_t length) const { return compare(start, count, string(text, length)); }
    RUST("$pthis.replace($0, 0, $1)") string &insert(size_t, const string &);
    RUST("$pthis.replace($0, 0, $s1)") string &insert(size_t, const char *);
    RUST("$pthis.replace($0, $1, $s2)") string &replace(size_t, size_t, const char *);
    RUST("$pthis.replace($0, $1, $2)") string &replace(size_t, size_t, const string &);
    RUST("$pthis.erase_at($0, $1)") string &erase(size_t = 0, size_t = npos);
    /* Templates, so that a literal 0 is a position. */
    template <class C> RUST("$this.erase_range($0, $1)") char *erase(C *, C *);
    template <class C> char *erase(C *place) { return erase(place, place + 1); }
    template <class C> char *insert(C *place, char character) { return insert(place, 1, character); }
    template <class C, class A, class B> char *insert(C *place, A a, B b) {
        size_t at = place - begin();
        return insert(at, string(a, b)).begin() + at;
    }
    template <class C> string &replace(C *first, C *last, const string &text) { return replace(first - begin(), last - first, text); }
    RUST("compare_text($self, $0)") int compare(const string &) const;
    RUST("compare_text($self, $s0)") int compare(const char *) const;
    int compare(size_t start, size_t count, const string &other) const { return substr(start, count).compare(other); }
    int compare(size_t start, size_t count, const string &other, size_t other_start, size_t other_count) const {
        return compare(start, count, other.substr(other_start, other_count));
    }

#define __STRING_MEMBERS(Text, text)                                                              \
    RUST("$pthis.assign(" text ")") string &operator=(Text);                                      \
    RUST("$pthis.append(" text ")") string &operator+=(Text);                                     \
    RUST("$pthis.assign(" text ")") string &assign(Text);                                         \
    RUST("$pthis.append(" text ")") string &append(Text);                                         \
    RUST("$this.find(" text ", $1)") size_t find(Text, size_t = 0) const;                         \
    RUST("$this.rfind(" text ", $1)") size_t rfind(Text, size_t = npos) const;                    \
    RUST("$this.find_first_of(" text ", $1)") size_t find_first_of(Text, size_t = 0) const;       \
    RUST("$this.find_last_of(" text ", $1)") size_t find_last_of(Text, size_t = npos) const;      \
    RUST("$this.find_first_not_of(" text ", $1)") size_t find_first_not_of(Text, size_t = 0) const; \
    RUST("$this.find_last_not_of(" text ", $1)") size_t find_last_not_of(Text, size_t = npos) const;
    __EACH_TEXT(__STRING_MEMBERS, 0)
#undef __STRING_MEMBERS
};

template <> constexpr bool __moves_show<string> = false;
template <class Char, class = void, class = void> using basic_string = enable_if_t<__is_same(Char, char), string>;

inline namespace literals {
inline namespace string_literals {
RUST("CppString::new(characters($0, $1))") string operator""s(const char *, size_t);
}
}

RUST("@joins CppString::concat($0, $1)") string operator+(const string &, const string &);
RUST("@joins CppString::concat($0, $s1)") string operator+(const string &, const char *);
RUST("@joins CppString::concat($0, $1)") string operator+(const string &, char);
RUST("@joins CppString::concat($s0, $1)") string operator+(const char *, const string &);
RUST("@joins CppString::concat($0, $1)") string operator+(char, const string &);

#define __STRING_COMPARISON(op)                                                                  \
    RUST("@compares compare_text($0, $1) " #op " 0") bool operator op(const string &, const string &);    \
    RUST("@compares compare_text($0, $s1) " #op " 0") bool operator op(const string &, const char *);     \
    RUST("@compares compare_text($s0, $1) " #op " 0") bool operator op(const char *, const string &);
__STRING_COMPARISON(==)
__STRING_COMPARISON(!=)
__STRING_COMPARISON(<)
__STRING_COMPARISON(>)
__STRING_COMPARISON(<=)
__STRING_COMPARISON(>=)
#undef __STRING_COMPARISON

RUST("range_message($s0, $1, $2)") string __range_message(const char *container, size_t index, size_t size);
}
