//! The integer and floating-point conversions.

use super::Argument;
use super::specification::Specification;

/// No `f64` has a digit other than zero beyond this many.
const EXACT_DIGITS: usize = 1100;

/// `%d`, `%i`, `%u`, `%o`, `%x`, `%X` and `%b`.
pub(super) fn integer(out: &mut Vec<u8>, spec: &Specification, bits: u64) {
    let unused = 64 - spec.bits;
    let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
    let marked = |prefix| if spec.alternate && unsigned != 0 { prefix } else { "" };
    let (prefix, mut digits) = match spec.conversion {
        b'u' => ("", unsigned.to_string()),
        b'o' => ("", format!("{unsigned:o}")),
        b'x' => (marked("0x"), format!("{unsigned:x}")),
        b'X' => (marked("0X"), format!("{unsigned:X}")),
        b'b' => (marked("0b"), format!("{unsigned:b}")),
        _ => (spec.sign(signed < 0), signed.unsigned_abs().to_string()),
    };
    if let Some(precision) = spec.precision {
        if unsigned == 0 {
            digits.clear();
        }
        digits.insert_str(0, &"0".repeat(precision.saturating_sub(digits.len())));
    }
    if spec.conversion == b'o' && spec.alternate && !digits.starts_with('0') {
        digits.insert(0, '0');
    }
    spec.pad(out, prefix, digits.as_bytes(), spec.precision.is_none());
}

/// `%f`, `%e`, `%g`, `%a` and their capitals.
pub(super) fn float(out: &mut Vec<u8>, spec: &Specification, argument: &Argument) {
    let value = argument.float();
    let is_finite = value.is_finite() || matches!(argument, Argument::Decimal(_));
    let mut prefix = spec.sign(value.is_sign_negative()).to_owned();
    let (magnitude, precision) = (value.abs(), spec.precision.unwrap_or(6));
    let (mut digits, exponent) = match spec.conversion.to_ascii_lowercase() {
        _ if value.is_nan() => ("nan".to_owned(), String::new()),
        _ if !is_finite => ("inf".to_owned(), String::new()),
        b'f' => (fixed(argument, precision), String::new()),
        b'e' => {
            let (digits, power) = scientific(argument, precision);
            (digits, format!("e{power:+03}"))
        }
        b'g' => general(argument, precision.max(1), spec.alternate),
        _ => {
            prefix.push_str("0x");
            hexadecimal(magnitude, spec.precision)
        }
    };
    if spec.alternate && is_finite && !digits.contains('.') {
        digits.push('.');
    }
    digits.push_str(&exponent);
    if spec.conversion.is_ascii_uppercase() {
        prefix.make_ascii_uppercase();
        digits.make_ascii_uppercase();
    }
    spec.pad(out, &prefix, digits.as_bytes(), is_finite);
}

fn fixed(value: &Argument, precision: usize) -> String {
    if let Argument::Decimal(value) = value {
        return value.fixed(precision);
    }
    let (value, exact) = (value.float().abs(), precision.min(EXACT_DIGITS));
    format!("{value:.exact$}") + &"0".repeat(precision - exact)
}

/// The digits and the power of ten.
fn scientific(value: &Argument, precision: usize) -> (String, i64) {
    if let Argument::Decimal(value) = value {
        return value.scientific(precision);
    }
    let (value, exact) = (value.float().abs(), precision.min(EXACT_DIGITS));
    let text = format!("{value:.exact$e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned() + &"0".repeat(precision - exact), power.parse().unwrap_or(0))
}

fn general(value: &Argument, significant: usize, keep_zeros: bool) -> (String, String) {
    let (digits, power) = scientific(value, significant - 1);
    let (mut digits, exponent) = if (-4..significant as i64).contains(&power) {
        (fixed(value, (significant as i64 - 1 - power) as usize), String::new())
    } else {
        (digits, format!("e{power:+03}"))
    };
    if !keep_zeros && digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    (digits, exponent)
}

fn hexadecimal(value: f64, precision: Option<usize>) -> (String, String) {
    const FRACTION_DIGITS: usize = 13;
    let (biased, fraction) = ((value.to_bits() >> 52) as i32, value.to_bits() & ((1 << 52) - 1));
    let (mut significand, power) = match biased {
        0 => (fraction, if fraction == 0 { 0 } else { -1022 }),
        _ => (fraction | 1 << 52, biased - 1023),
    };
    if let Some(kept @ ..FRACTION_DIGITS) = precision {
        // To nearest, ties to even; a carry shows in the leading digit.
        let dropped = 4 * (FRACTION_DIGITS - kept);
        significand += (1 << (dropped - 1)) - 1 + (significand >> dropped & 1);
    }
    let all = format!("{:013x}", significand & ((1 << 52) - 1));
    let shown = match precision {
        None => all.trim_end_matches('0').to_owned(),
        Some(kept) => {
            all[..kept.min(FRACTION_DIGITS)].to_owned() + &"0".repeat(kept.saturating_sub(FRACTION_DIGITS))
        }
    };
    let point = if shown.is_empty() { "" } else { "." };
    (format!("{}{point}{shown}", significand >> 52), format!("p{power:+}"))
}
