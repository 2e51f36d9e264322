//! The headers that are left out whole unless a project names something of theirs.

/// Headers that stay or go whole, with how the words start that need them. The front end builds the
/// names of the PTX functions from the text of an `asm`.
pub const FAMILIES: &[(&str, &[&str])] = &[
    ("bits/allocator.h", &["allocat"]),
    ("bits/bind.h", &["bind", "placeholders", "mem_fn", "not_fn"]),
    ("bits/byte_operators.h", &["to_integer"]),
    ("bits/char_traits.h", &["char_traits", "traits_type"]),
    ("bits/distributions.h", DISTRIBUTIONS),
    ("bits/exception_pointer.h", &["exception_ptr", "current_exception", "future"]),
    ("bits/locks.h", &["recursive_mutex", "scoped_lock", "once_flag"]),
    (
        "bits/more_operators.h",
        &["modulus", "logical_", "bit_", "negate", "unary_function", "binary_function"],
    ),
    ("bits/more_traits.h", RARE_TRAITS),
    ("bits/move_iterator.h", &["move_iterator", "make_move_iterator"]),
    ("bits/weak_ptr.h", &["weak_ptr", "enable_shared_from_this"]),
    (
        "cuda/cub/detail/threads.h",
        &["ThreadLoad", "ThreadStore", "BlockHistogram", "Cache", "LOAD_", "STORE_"],
    ),
    (
        "cuda/cuda_launch_config.h",
        &["cudaLaunchKernelEx", "cudaLaunchConfig", "cudaLaunchAttr", "cudaGridDep", "cudaTrigger"],
    ),
    ("cuda/device_dpx_functions.h", &["__vi"]),
    ("cuda/device_ordered_atomics.h", &["__nv_", "__NV_"]),
    ("cuda/device_ptx_functions.h", &["asm", "__asm"]),
    ("cuda/small_floats/ptx.h", &["asm", "__asm"]),
    ("cuda/texture_fetch_functions.h", &["tex1", "tex2", "tex3"]),
    ("cuda/texture_types.h", TEXTURE_WORDS),
];
/// The same for those that other headers may need too.
pub const SHARED_FAMILIES: &[(&str, &[&str])] = &[
    ("bits/limits_of_numbers.h", &["numeric_limits"]),
    ("bits/backwards.h", &["reverse_iterator", "rbegin", "crend"]),
];
const DISTRIBUTIONS: &[&str] = &[
    "binomial_d",
    "cauchy_d",
    "chi_squared_d",
    "discrete_d",
    "extreme_value_d",
    "gamma_d",
    "geometric_d",
    "poisson_d",
    "student_t_d",
    "weibull_d",
];
const RARE_TRAITS: &[&str] = &[
    "add_const",
    "add_lvalue",
    "add_rvalue",
    "aligned_storage_t",
    "alignment_of_v",
    "has_virtual_",
    "is_aggregate",
    "is_final",
    "is_null_pointer",
    "is_trivially_co",
    "is_trivially_def",
    "is_trivially_m",
    "conjunction",
    "disjunction",
    "extent",
    "is_abstract",
    "is_constructible_v",
    "is_copy_",
    "is_destructible",
    "is_empty",
    "is_function",
    "is_invocable",
    "is_lvalue",
    "is_member",
    "is_move_",
    "is_nothrow_",
    "is_object",
    "is_polymorphic",
    "is_rvalue",
    "is_union",
    "is_volatile",
    "negation",
    "remove_cvref",
];
const TEXTURE_WORDS: &[&str] =
    &["tex1", "tex2", "tex3", "texture", "cudaTexture", "cudaArray", "cudaChannel"];
