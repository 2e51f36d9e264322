//! The functions that CUDA adds to C's math library. The CPU computes them in `f64`.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, PI, SQRT_2};

use cuport_macros::intrinsic;

use super::{Real, cbrt, erf, erfc};
use crate::memory::PtrMut;

macro_rules! in_double {
    ($($(#[$doc:meta])* $name:ident($($x:ident),*) $cuda:literal = $value:expr;)*) => {$(
        $(#[$doc])*
        #[intrinsic($cuda, pure)]
        #[inline]
        pub fn $name<T: Real>($($x: T),*) -> T {
            $(let $x = $x.to_double();)*
            T::from_double($value)
        }
    )*};
}

/// `1 / sqrt(x)`. It is the inner loop of many kernels, so the CPU keeps to the argument's precision, as a GPU does.
#[intrinsic("rsqrt({0})", pure)]
#[inline]
pub fn rsqrt<T: Real>(x: T) -> T {
    let x = x.to_double();
    T::from_double(if T::IS_SINGLE { (x as f32).sqrt().recip().into() } else { x.sqrt().recip() })
}

in_double! {
    /// `1 / cbrt(x)`.
    rcbrt(x) "rcbrt({0})" = cbrt(x).recip();
    /// `1 / hypot(x, y)`.
    rhypot(x, y) "(sizeof({0}) == 4 ? ({R})rhypotf({0}, {1}) : ({R})rhypot({0}, {1}))" = x.hypot(y).recip();
    /// The length of a vector.
    norm3d(x, y, z) "(sizeof({0}) == 4 ? ({R})norm3df({0}, {1}, {2}) : ({R})norm3d({0}, {1}, {2}))"
        = x.hypot(y).hypot(z);
    /// The reciprocal of the length of a vector.
    rnorm3d(x, y, z) "(sizeof({0}) == 4 ? ({R})rnorm3df({0}, {1}, {2}) : ({R})rnorm3d({0}, {1}, {2}))"
        = x.hypot(y).hypot(z).recip();
    /// The length of a vector.
    norm4d(x, y, z, w) "(sizeof({0}) == 4 ? ({R})norm4df({0}, {1}, {2}, {3}) : ({R})norm4d({0}, {1}, {2}, {3}))"
        = x.hypot(y).hypot(z.hypot(w));
    /// The reciprocal of the length of a vector.
    rnorm4d(x, y, z, w) "(sizeof({0}) == 4 ? ({R})rnorm4df({0}, {1}, {2}, {3}) : ({R})rnorm4d({0}, {1}, {2}, {3}))"
        = x.hypot(y).hypot(z.hypot(w)).recip();
    /// `sin(π x)`, exact at multiples of a half.
    sinpi(x) "sinpi({0})" = sin_cos_pi(x).0;
    /// `cos(π x)`, exact at multiples of a half.
    cospi(x) "cospi({0})" = sin_cos_pi(x).1;
    /// The inverse of [`erf`].
    erfinv(x) "erfinv({0})" = inverse_erf(x);
    /// The inverse of [`erfc`].
    erfcinv(x) "erfcinv({0})" = inverse_erfc(x);
    /// `exp(x²) erfc(x)`.
    erfcx(x) "erfcx({0})" = scaled_erfc(x);
    /// The distribution function of the standard normal distribution.
    normcdf(x) "normcdf({0})" = 0.5 * erfc(-x * FRAC_1_SQRT_2);
    /// The inverse of [`normcdf`].
    normcdfinv(x) "normcdfinv({0})" = 0.0 - SQRT_2 * inverse_erfc(2.0 * x);
    /// The modified Bessel function of order 0: `cyl_bessel_i0`.
    bessel_i0(x) "(sizeof({0}) == 4 ? ({R})cyl_bessel_i0f({0}) : ({R})cyl_bessel_i0({0}))"
        = modified_bessel(x, 0.0, 1.0);
    /// The modified Bessel function of order 1: `cyl_bessel_i1`.
    bessel_i1(x) "(sizeof({0}) == 4 ? ({R})cyl_bessel_i1f({0}) : ({R})cyl_bessel_i1({0}))"
        = modified_bessel(x, 1.0, x / 2.0);
}

/// Stores [`sinpi`] and [`cospi`].
#[intrinsic("sincospi({0}, {1}, {2})")]
#[inline]
pub fn sincospi<T: Real>(x: T, sine: PtrMut<T>, cosine: PtrMut<T>) {
    let (s, c) = sin_cos_pi(x.to_double());
    sine.write(T::from_double(s));
    cosine.write(T::from_double(c));
}

fn sin_cos_pi(x: f64) -> (f64, f64) {
    // Both reductions are exact, and leave at most an eighth of a turn.
    let within_turn = x % 2.0;
    let quarters = (2.0 * within_turn).round();
    let (s, c) = (PI * (within_turn - 0.5 * quarters)).sin_cos();
    let (s, c) = match quarters as i32 & 3 {
        0 => (s, c),
        1 => (c, -s),
        2 => (-s, -c),
        _ => (-c, s),
    };
    (if s == 0.0 { s.copysign(x) } else { s }, c + 0.0)
}

fn scaled_erfc(x: f64) -> f64 {
    if x > 25.0 {
        // `erfc` is about to underflow, and the asymptotic series has become exact.
        let series = (1..=8).rev().fold(1.0, |sum, n| 1.0 - sum * (f64::from(n) - 0.5) / (x * x));
        return series * (FRAC_2_SQRT_PI / 2.0) / x;
    }
    if x < -27.0 {
        return f64::INFINITY;
    }
    let square = x * x;
    square.exp() * (1.0 + x.mul_add(x, -square)) * erfc(x)
}

/// Newton's method, where `correction` is the function's value over its slope.
fn solve(mut x: f64, correction: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..20 {
        let step = correction(x);
        x -= step;
        if step.abs() <= x.abs() * 1e-9 {
            break;
        }
    }
    x
}

fn inverse_erf(y: f64) -> f64 {
    if y.abs() > 0.5 {
        return inverse_erfc(1.0 - y.abs()).copysign(y);
    }
    solve(y / FRAC_2_SQRT_PI, |x| (erf(x) - y) * (x * x).exp() / FRAC_2_SQRT_PI)
}

fn inverse_erfc(y: f64) -> f64 {
    match y {
        0.0 => f64::INFINITY,
        0.5..=1.5 => inverse_erf(1.0 - y),
        1.5..=2.0 => -inverse_erfc(2.0 - y),
        // `ln erfc` is concave and stays in range, so this converges from above.
        0.0..0.5 => solve((-y.ln()).sqrt(), |x| {
            let scaled = scaled_erfc(x);
            (x.mul_add(x, y.ln()) - scaled.ln()) * scaled / FRAC_2_SQRT_PI
        }),
        _ => f64::NAN,
    }
}

/// The power series, whose terms all have one sign.
fn modified_bessel(x: f64, order: f64, first_term: f64) -> f64 {
    let (mut sum, mut term, mut k) = (first_term, first_term, 0.0);
    loop {
        k += 1.0;
        term *= x * x / (4.0 * k * (k + order));
        sum += term;
        if !sum.is_finite() || term.abs() <= sum.abs() * f64::EPSILON / 4.0 {
            return sum;
        }
    }
}
