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
/// A call that never happens.
pub const UNREACHABLE: &str = "unreachable!()";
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
/// What the headers map `std::vector` to.
pub const VECTOR: &str = "Vector<$C0>";
/// What the headers map `std::string` to.
pub const CPP_STRING: &str = "CppString";
