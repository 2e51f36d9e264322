//! Number and string literals.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::code::{Binding, Code, ident};
use super::format::MACRO_BANG;
use super::types::primitive;
use crate::ir::{Radix, Type};

/// The constants of `std::f64::consts`.
pub const MATHEMATICAL: [(&str, f64); 19] = {
    use std::f64::consts::*;
    macro_rules! named {
        ($($name:ident)*) => { [$((stringify!($name), $name)),*] };
    }
    named!(E PI TAU SQRT_2 LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2 FRAC_1_PI FRAC_2_PI FRAC_1_SQRT_2 FRAC_2_SQRT_PI
        FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8)
};

/// How much the surroundings say about an expression's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// They fix it, so literals need no suffix.
    Typed,
    /// Nothing, so literals need a suffix unless Rust's default is right.
    Open,
    /// A method call needs it known at once, so every literal needs its suffix.
    Receiver,
}

fn number(digits: &str, is_negative: bool, ty: &Type, context: Context) -> Code {
    let is_default = *ty == Type::I32 || *ty == Type::F64;
    let needs_suffix = context == Context::Receiver || context == Context::Open && !is_default;
    let suffix = if needs_suffix { format!("_{}", primitive(ty)) } else { String::new() };
    let literal: Option<Literal> = format!("{digits}{suffix}").parse().ok();
    if is_negative { Code::prefix(quote!(-#literal)) } else { Code::postfix(quote!(#literal)) }
}

fn grouped(digits: &str, size: usize, from: usize) -> String {
    if digits.len() < from {
        return digits.to_owned();
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(size).rev().map(String::from_utf8_lossy).collect();
    groups.join("_")
}

pub fn integer(value: i128, radix: Radix, ty: &Type, context: Context) -> Code {
    let is_negative = value < 0 && matches!(ty, Type::Int(int) if int.signed);
    let magnitude = if is_negative { value.unsigned_abs() } else { value as u128 };
    match (ty, radix, u8::try_from(value)) {
        (Type::Bool, ..) => Code::postfix((value != 0).to_token_stream()),
        (_, Radix::Character, Ok(byte @ 1..=127)) => {
            let character = Code::postfix(Literal::byte_character(byte).into_token_stream());
            if *ty == Type::int(8, false) { character } else { character.cast(primitive(ty)) }
        }
        (_, Radix::Hexadecimal, _) => {
            number(&format!("0x{}", grouped(&format!("{magnitude:x}"), 4, 7)), is_negative, ty, context)
        }
        _ => number(&grouped(&magnitude.to_string(), 3, 6), is_negative, ty, context),
    }
}

pub fn float(value: f64, ty: &Type, context: Context) -> Code {
    let name = primitive(ty);
    if value.is_nan() {
        return Code::postfix(quote!(#name::NAN));
    }
    if value.is_infinite() {
        return Code::postfix(if value > 0.0 {
            quote!(#name::INFINITY)
        } else {
            quote!(#name::NEG_INFINITY)
        });
    }
    let greatest = if *ty == Type::F32 { f32::MAX.into() } else { f64::MAX };
    if value.abs() == greatest {
        return Code::postfix(if value > 0.0 { quote!(#name::MAX) } else { quote!(#name::MIN) });
    }
    let is_exact =
        |constant: f64| value == if *ty == Type::F32 { f64::from(constant as f32) } else { constant };
    if let Some((constant, _)) = MATHEMATICAL.iter().find(|constant| is_exact(constant.1)) {
        let constant = ident(constant);
        return Code::postfix(quote!(std::#name::consts::#constant));
    }
    if *ty == Type::F64 && was_single(value) {
        return float(value, &Type::F32, Context::Receiver).cast(name);
    }
    let digits =
        if *ty == Type::F32 { format!("{:?}", value.abs() as f32) } else { format!("{:?}", value.abs()) };
    let digits = match digits.strip_suffix("00000.0") {
        Some(_) if *ty == Type::F32 => format!("{:e}", value.abs() as f32),
        Some(_) => format!("{:e}", value.abs()),
        None => digits,
    };
    number(&digits, value.is_sign_negative(), ty, context)
}

/// Whether a `double` is a short `float` literal that C widened: `1e-6f` is 9.999999974752427e-7.
fn was_single(value: f64) -> bool {
    let digits =
        |text: String| text.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    f64::from(value as f32) == value
        && digits(format!("{:e}", value as f32)) <= 6
        && digits(format!("{value:e}")) > 12
        // Clippy would take the short form for a rough π.
        && MATHEMATICAL.iter().all(|constant| (value.abs() / constant.1 - 1.0).abs() > 0.01)
}

/// `"..."`, or `b"..."` for bytes that are not UTF-8.
pub fn string(bytes: &[u8]) -> TokenStream {
    match std::str::from_utf8(bytes) {
        Ok(text) => {
            let escaped = Literal::string(text)
                .to_string()
                .replace(MACRO_BANG, &MACRO_BANG.escape_unicode().to_string());
            escaped.parse().unwrap_or_default()
        }
        _ => Literal::byte_string(bytes).into_token_stream(),
    }
}

/// An integer that gives a length or a count.
pub fn count(value: u64) -> Code {
    Code::new(Literal::u64_unsuffixed(value).into_token_stream(), Binding::Postfix)
}
