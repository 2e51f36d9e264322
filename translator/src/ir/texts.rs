//! The texts of the mappings that one place writes and another recognises.

/// The value of a `Result`, whose error leaves the function.
pub const PROPAGATE: &str = "$0?";
/// The same where the error cannot be returned.
pub const OR_EXIT: &str = "$0.or_exit()";
/// A `Result` that holds a value.
pub const OK: &str = "Ok($typed0)";
/// A value whose type is spelled out if it is a literal.
pub const TYPED: &str = "$typed0";
/// A copy of one whole buffer into another.
pub const COPY_FROM: &str = "$0.copy_from(&$1)";
/// A `memset` of a whole buffer.
pub const FILL_BYTES: &str = "$0.fill_bytes($typed1)";
/// A `Vec` of the type of its argument, which is not evaluated.
pub const EMPTY_VEC: &str = "Vec::<$type0>::new()";
/// A new `Buffer`, `Pinned` or `Managed`.
pub const NEW_MEMORY: &str = "$Path::new($len0)";
/// A float that prints as under `%f`.
pub const FIXED: &str = "Fixed($0)";
/// A float that prints as under `%e`.
pub const SCIENTIFIC: &str = "Scientific($0)";
/// A float that prints as under `%g`.
pub const GENERAL: &str = "General($0)";
/// Exchanges two variables.
pub const SWAP: &str = "std::mem::swap($out0, $out1)";
/// The length of a vector.
pub const LENGTH: &str = "$items0.len() as u64";
/// `cudaMemcpy` between elements of one type.
pub const TRANSFER: &str = "transfer($to0, $from1, $count2)";
/// `cudaMemcpyAsync` between elements of one type, on the current stream.
pub const TRANSFER_ASYNC: &str = "transfer_async($to0, $from1, $count2)";
/// Gives an owner's memory back.
pub const DROP: &str = "drop($0)";
/// What the one declaration of such a loop is given: references to the elements, in turn.
pub const EACH: &str = "/* each */ $from0";
/// The same, to change them.
pub const EACH_MUT: &str = "/* each */ $to0";
/// The values of an array, in turn.
pub const EACH_VALUE: &str = "/* each */ $0";
/// `memcpy` between elements of one type.
pub const COPY: &str = "copy_elements($to0, $from1, $count2)";
/// `std::sort` of integers.
pub const SORT: &str = "sort_first($len1, $to0)";
/// `memset` of whole elements.
pub const FILL: &str = "fill_elements($to0, $suffixed1, $count2)";
/// A pointer to the first element of owned memory.
pub const POINTER: &str = "$0.ptr_mut()";
/// What a typed call ends with when the original ignores its status.
pub const IGNORED: &str = ".ignore_error()";
/// `std::sort` with a comparison.
pub const SORT_BY: &str = "sort_first_by($len1, $to0, |&left, &right| { $typed2 })";
/// A `Vec` of equal elements.
pub const REPEATED_VEC: &str = "vec![$suffixed0; $len1]";
/// An array of equal elements.
pub const REPEATED_ARRAY: &str = "[$suffixed0; $len1]";
/// Whether a vector is empty.
pub const IS_EMPTY: &str = "$items0.is_empty()";
/// `push_back` on a `Vec`.
pub const PUSH: &str = "$changed0.push($typed1)";
/// `reserve` on a `Vec`.
pub const RESERVE: &str = "$changed0.reserve($len1)";
/// `resize` on a `Vec`.
pub const RESIZE: &str = "$changed0.resize($len1, $typed2)";

/// The type of a function that can fail.
pub const RESULT: &str = "Result<$C0>";
/// A host array with one owner.
pub const VEC: &str = "Vec<$C0>";
/// Device memory with one owner.
pub const BUFFER: &str = "Buffer<$C0>";
/// Pinned memory with one owner.
pub const PINNED: &str = "Pinned<$C0>";
/// Managed memory with one owner.
pub const MANAGED: &str = "Managed<$C0>";

/// Declares texts that the headers write. A test finds each there, so that no edit of a header turns a rewrite off.
macro_rules! from_headers {
    ($($(#[$doc:meta])* $name:ident = $text:literal;)*) => {
        $($(#[$doc])* pub const $name: &str = $text;)*

        #[test]
        fn the_headers_write_these_texts() {
            let mappings = super::mappings_in_headers();
            $(assert!(mappings.iter().any(|mapping| mapping == $text), "no header has `{}`", $text);)*
        }
    };
}

from_headers! {
    /// `std::vector`.
    VECTOR = "Vector<$C0>";
    /// `std::string`.
    CPP_STRING = "CppString";
    /// A string from C's text.
    STRING_OF_TEXT = "CppString::new($s0)";
    /// A copy of a string.
    STRING_COPY = "CppString::new($0)";
    /// A string's `c_str`.
    C_STR = "$this.c_str()";
    /// `std::to_string`.
    TO_STRING = "to_string($0)";
    /// A container's `size`.
    SIZE = "$this.len()";
    /// A container's `end`.
    END = "$this.end()";
    /// An element of a vector or a string.
    SUBSCRIPT = "$this[$0]";
    /// The lesser of two numbers.
    MIN = "$0.min($1)";
    /// The greater of two numbers.
    MAX = "$0.max($1)";
    /// The constructor of `dim3`.
    DIM3 = "Dim3::new($0, $1, $2)";
    /// `std::cout`.
    COUT = "*cout()";
    /// `std::cerr`.
    CERR = "*cerr()";
}
