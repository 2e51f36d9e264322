//! Numbers that have more digits than an `f64`.

/// A finite number other than zero, by its exact decimal digits.
#[derive(Clone, Debug)]
pub struct Decimal {
    /// The nearest `f64`, which has its sign.
    pub nearest: f64,
    /// The digits in ASCII, of which the first is not zero.
    pub digits: Vec<u8>,
    /// How many digits stand before the point; negative if zeros follow the point.
    pub point: i64,
}

impl Decimal {
    /// The whole number that the first `count` digits make, rounded to even; empty for zero.
    fn leading(&self, count: i64) -> String {
        let Ok(count) = usize::try_from(count) else { return String::new() };
        let (kept, rest) = self.digits.split_at(count.min(self.digits.len()));
        let mut digits: Vec<u8> = [b"0", kept, &b"0".repeat(count - kept.len())].concat();
        let is_odd = digits[count] % 2 == 1;
        let rounds_up = match rest {
            [b'5', further @ ..] => is_odd || further.iter().any(|&digit| digit != b'0'),
            _ => rest.first() > Some(&b'5'),
        };
        if let Some(last) = digits.iter().rposition(|&digit| digit != b'9').filter(|_| rounds_up) {
            digits[last] += 1;
            digits[last + 1..].fill(b'0');
        }
        digits.into_iter().skip_while(|&digit| digit == b'0').map(char::from).collect()
    }

    pub(super) fn fixed(&self, precision: usize) -> String {
        let digits = self.leading(self.point + precision as i64);
        with_point("0".repeat((precision + 1).saturating_sub(digits.len())) + &digits, precision)
    }

    /// The digits and the power of ten.
    pub(super) fn scientific(&self, precision: usize) -> (String, i64) {
        let mut digits = self.leading(precision as i64 + 1);
        let power = self.point - 1 + i64::from(digits.len() > precision + 1);
        digits.truncate(precision + 1);
        (with_point(digits, precision), power)
    }
}

fn with_point(mut digits: String, precision: usize) -> String {
    if precision > 0 {
        digits.insert(digits.len().saturating_sub(precision), '.');
    }
    digits
}
