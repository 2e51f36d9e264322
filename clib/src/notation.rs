//! Floats for `println!`, spelled as C spells them.

use std::fmt::{self, Alignment, Display, Formatter, Write};

use cuport::DeviceValue;
use cuport::printf::format;

/// C's `%f`. It differs from Rust's own format only in `nan`, and in how an infinity is padded.
#[derive(Clone, Copy, Debug, DeviceValue)]
pub struct Fixed<T>(pub T);

/// C's `%e`: `1.500000e+03`.
#[derive(Clone, Copy, Debug, DeviceValue)]
pub struct Scientific<T>(pub T);

/// C's `%g`, which is also what `cout` writes: the precision counts significant digits.
#[derive(Clone, Copy, Debug, DeviceValue)]
pub struct General<T>(pub T);

impl<T: Copy + Into<f64>> Display for Fixed<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let value: f64 = self.0.into();
        if value.is_finite() && f.precision().is_some() { value.fmt(f) } else { write_as(b'f', value, f) }
    }
}

impl<T: Copy + Into<f64>> Display for Scientific<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_as(b'e', self.0.into(), f)
    }
}

impl<T: Copy + Into<f64>> Display for General<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_as(b'g', self.0.into(), f)
    }
}

/// The precision is 6 unless the format gives one.
fn write_as(conversion: u8, value: f64, f: &mut Formatter<'_>) -> fmt::Result {
    let width = f.width().unwrap_or(0);
    let template = [b'%', if f.sign_plus() { b'+' } else { b'0' }, b'0', b'*', b'.', b'*', conversion];
    let zero_padded_width = if f.sign_aware_zero_pad() { width } else { 0 };
    let text =
        format(&template, &[zero_padded_width.into(), f.precision().unwrap_or(6).into(), value.into()]);

    // `Formatter::pad` would cut the text at the precision.
    let (gap, fill) = (width.saturating_sub(text.len()), f.fill());
    let before = match f.align() {
        Some(Alignment::Left) => 0,
        Some(Alignment::Center) => gap / 2,
        _ => gap,
    };
    (0..before).try_for_each(|_| f.write_char(fill))?;
    f.write_str(&String::from_utf8_lossy(&text))?;
    (before..gap).try_for_each(|_| f.write_char(fill))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_spelled_as_in_c() {
        assert_eq!(format!("{} {:.1} {:.0}", Fixed(1.5_f32), Fixed(-0.25), Fixed(2.5)), "1.500000 -0.2 2");
        assert_eq!(format!("{:5.2}|{:<5.2}|", Fixed(f64::NAN), Fixed(-f64::NAN)), "  nan|-nan |");
        assert_eq!(format!("{:06.1}|{:+07.1}", Fixed(f64::INFINITY), Fixed(2.0)), "   inf|+0002.0");
        assert_eq!(format!("{} {:010.1}", Scientific(1500.0), Scientific(-0.02)), "1.500000e+03 -002.0e-02");
        assert_eq!(
            format!("{} {:.2} {:*>5}", General(0.1_f32), General(1234.0), General(2.0)),
            "0.1 1.2e+03 ****2"
        );
    }
}
