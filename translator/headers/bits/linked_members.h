/* The members of every linked container; see <bits/linked.h>. The body of a mapped member is not ported.
   It makes clang define the special members that the Rust side calls. */
    static_assert(__is_usual_allocator<Allocator>, "an allocator of the program's own is not supported in this container");
    typedef __cursor<__ELEMENT, false> __Mutable;
    typedef __cursor<__ELEMENT, true> __Constant;

    RUST("$this.new_element()") void *__new_element();
    template <class... A> __ELEMENT *__build(A &&...arguments) { return ::new (__new_element()) __ELEMENT(std::forward<A>(arguments)...); }

public:
    __CONTAINER_TYPES(__ELEMENT, __Mutable, __Constant)
    RUST(__TYPE "::new()") __SELF() { __Functor(); }
    RUST(__TYPE "::copy($p0)") __SELF(const __SELF &other) { __ELEMENT copy(*other.begin()); }
    RUST(__TYPE "::take($p0)") __SELF(__SELF &&) noexcept;
    RUST("") ~__SELF() { std::__destroy(*begin()); std::__destroy(*(__Functor *)this); }
    RUST("copy_assign($pthis, $p0)") __SELF &operator=(const __SELF &other) { __SELF copy(other); return *this; }
    RUST("move_assign($pthis, $p0)") __SELF &operator=(__SELF &&) noexcept;
    RUST("swap_objects($pthis, $p0)") void swap(__SELF &);

    RUST("$this.len()") size_t size() const;
    RUST("$this.is_empty()") bool empty() const;
    RUST("$this.begin()") __Mutable begin();
    RUST("$this.end()") __Mutable end();
    RUST("$this.begin()") __Constant begin() const;
    RUST("$this.end()") __Constant end() const;
    RUST("$this.begin()") __Constant cbegin() const;
    RUST("$this.end()") __Constant cend() const;
    RUST("$this.clear()") void clear();
    RUST("$this.erase($0)") __Mutable erase(__Mutable);
    RUST("$this.erase($0)") __Mutable erase(__Constant);
    RUST("$this.erase_range($0, $1)") __Mutable erase(__Constant, __Constant);
