//! The 8-bit floats, which are only stored and converted.

use cuport::prelude::*;

use crate::Half;

/// A format of 8 bits.
#[derive(Clone, Copy, Debug, Device, DevicePartialEq)]
pub enum Float8 {
    /// Four bits of exponent and three of fraction. It has no infinities.
    E4m3,
    /// Five and two: the upper half of a [`Half`].
    E5m2,
}

const NAN: u8 = 0x7f;

#[device]
impl Float8 {
    /// The format that CUDA's `__nv_fp8_interpretation_t` gives this number.
    pub fn numbered(number: u32) -> Float8 {
        if number == 0 { Float8::E4m3 } else { Float8::E5m2 }
    }

    /// The bits of the nearest value. Too large a value gives the largest finite one if it `saturates`,
    /// and else an infinity, or NaN where there is none.
    pub fn encode(self, value: f64, saturates: bool) -> u8 {
        let (fraction_bits, least_exponent, largest) =
            if self == Float8::E4m3 { (3i32, -6i32, 0x7ei32) } else { (2, -14, 0x7b) };
        if value.is_nan() {
            return NAN;
        }
        let magnitude = value.abs().min(1e6);
        let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(least_exponent);
        let steps_per_unit = f64::from_bits(((1023 + fraction_bits - exponent) as u64) << 52);
        // A fraction that rounds up to 2 carries into the exponent.
        let bits = ((exponent - least_exponent) << fraction_bits)
            + (magnitude * steps_per_unit).round_ties_even() as i32;
        let sign = (value.to_bits() >> 56) as u8 & 0x80;
        sign | bits.min(if saturates { largest } else { largest + 1 }) as u8
    }

    /// The value of these bits.
    pub fn decode(self, bits: u8) -> f32 {
        if self == Float8::E5m2 {
            return Half::from_bits((bits as u16) << 8).to_f32();
        }
        let scaled = Half::from_bits((bits as u16 & 0x80) << 8 | (bits as u16 & 0x7f) << 7);
        if bits & NAN == NAN { f32::NAN } else { scaled.to_f32() * 256.0 }
    }
}
