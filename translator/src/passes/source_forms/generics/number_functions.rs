//! Which of cuport's traits has each Rust function on numbers.
//!
//! That is a fact about the Rust name, which many declarations share, so it is no mark in the headers. Code that
//! calls a function that is not here keeps one instance for each type.

use super::Bound;

/// The methods of `FloatMethods` that mappings call.
const FLOAT_METHODS: &str = "sqrt exp exp2 exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan sinh cosh tanh floor \
    ceil round round_ties_even trunc atan2 hypot powf copysign mul_add is_nan is_infinite is_finite is_sign_negative";

/// The functions that take any `Real`.
const REAL_FUNCTIONS: &str =
    "acosh asinh atanh cbrt erf erfc erfinv lgamma tgamma fdim fmod rsqrt normcdf sincos";

/// What a function on numbers asks of their type, and the position of the one argument that has it;
/// none if all that are of one type have it.
pub fn number_function(mapping: &str) -> Option<(&'static [Bound], Option<usize>)> {
    let (name, arguments) = mapping.split_once('(')?;
    let is_in = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
    if !arguments.ends_with(')') || arguments.contains(['.', ':']) {
        return None;
    }
    let scopeless = name.trim_end_matches("_block").trim_end_matches("_system");
    let bounds: &[Bound] = match (name.strip_prefix("$0."), scopeless) {
        (Some("min" | "max"), _) => &[Bound::Number, Bound::Extremes],
        (Some("abs"), _) => &[Bound::Number],
        (Some("wrapping_abs"), _) => &[Bound::Number],
        (Some(method), _) if is_in(FLOAT_METHODS, method) => &[Bound::Float],
        (None, _) if is_in(REAL_FUNCTIONS, name) => &[Bound::Real],
        (None, "atomic_add") => &[Bound::AtomicAdd],
        (None, "atomic_exch") => &[Bound::AtomicExchange],
        (None, "atomic_cas") if name == scopeless => &[Bound::AtomicCompare],
        (None, "atomic_sub" | "atomic_min" | "atomic_max" | "atomic_and" | "atomic_or" | "atomic_xor") => {
            &[Bound::AtomicInteger]
        }
        (None, _) if name.starts_with("shfl") => {
            return Some((&[Bound::Word], Some(usize::from(arguments.starts_with("$0")))));
        }
        _ => return None,
    };
    Some((bounds, None))
}

#[test]
fn the_headers_call_each_method_that_is_listed() {
    let mappings = crate::ir::mappings_in_headers();
    for start in FLOAT_METHODS.split_whitespace().map(|name| format!("$0.{name}(")) {
        assert!(mappings.iter().any(|mapping| mapping.starts_with(&start)), "no header has `{start}`");
    }
}
