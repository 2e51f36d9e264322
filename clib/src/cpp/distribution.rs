//! The distributions of `<random>`. They draw from an engine exactly as libstdc++ 12 does.

use std::ops::{Add, Div, Mul, Sub};

use cuport::memory::{Integer, MemoryCell, PtrMut};
use cuport::prelude::{Device, Storable};

use super::engine::Engine;
use crate::Object;

/// An evenly spread integer from 0 to `most`.
pub fn random_up_to<E: Engine>(engine: PtrMut<E>, most: u64) -> u64 {
    let (range, draw) = (E::MAX - E::MIN, || E::draw(engine) - E::MIN);
    if most == range {
        return draw();
    }
    if most > range {
        loop {
            let high = range.wrapping_add(1).wrapping_mul(random_up_to(engine, most / range.wrapping_add(1)));
            if let Some(value) = high.checked_add(draw()).filter(|&value| value <= most) {
                return value;
            }
        }
    }
    let count = most + 1;
    if range == u64::MAX || range == u32::MAX.into() {
        // Lemire's method: the high half of a product, unless the low half shows a bias.
        loop {
            let product = u128::from(draw()) * u128::from(count);
            let low = product as u64 & range;
            if low >= count || low >= (range - most) % count {
                return (product >> range.count_ones()) as u64;
            }
        }
    }
    loop {
        let value = draw() / (range / count);
        if value < count {
            return value;
        }
    }
}

/// `f32` or `f64`.
pub trait RealNumber:
    Storable + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The bits of its significand.
    const DIGITS: u32;
    /// The greatest value below 1.
    const BELOW_ONE: Self;

    /// The nearest value.
    fn from_integer(value: u64) -> Self;
    /// The nearest value.
    fn from_double(value: f64) -> Self;
    /// The natural logarithm.
    fn logarithm(self) -> Self;
    /// The square root.
    fn root(self) -> Self;
    /// `e` to this power.
    fn exponential(self) -> Self;
}

macro_rules! reals {
    ($($ty:ty),*) => {$(
        impl RealNumber for $ty {
            const DIGITS: u32 = <$ty>::MANTISSA_DIGITS;
            const BELOW_ONE: Self = <$ty>::next_down(1.0);

            fn from_integer(value: u64) -> Self {
                value as $ty
            }

            fn from_double(value: f64) -> Self {
                value as $ty
            }

            fn logarithm(self) -> Self {
                self.ln()
            }

            fn root(self) -> Self {
                self.sqrt()
            }

            fn exponential(self) -> Self {
                self.exp()
            }
        }
    )*};
}

reals!(f32, f64);

/// `std::generate_canonical`: a value from 0 up to but without 1, from at least `bits` bits.
pub fn generate_canonical<T: RealNumber>(engine: PtrMut<impl Engine>, bits: u64) -> T {
    fn outcomes<E: Engine>(_: PtrMut<E>) -> (u64, u128) {
        (E::MIN, u128::from(E::MAX - E::MIN) + 1)
    }
    let (least, count) = outcomes(engine);
    let (mut sum, mut scale) = (T::ZERO, T::from_integer(1));
    for _ in 0..bits.min(T::DIGITS.into()).div_ceil(count.ilog2().into()).max(1) {
        sum = sum + T::from_integer(Engine::draw(engine) - least) * scale;
        scale = scale * T::from_double(count as f64);
    }
    if sum < scale { sum / scale } else { T::BELOW_ONE }
}

fn unit<T: RealNumber>(engine: PtrMut<impl Engine>) -> T {
    generate_canonical(engine, u64::MAX)
}

/// An integer that a distribution can give.
pub trait WholeNumber: Storable + Integer {
    /// The greatest value.
    const GREATEST: Self;

    /// The value with these low bits.
    fn from_bits(bits: u64) -> Self;
}

macro_rules! wholes {
    ($($ty:ty),*) => {$(
        impl WholeNumber for $ty {
            const GREATEST: Self = <$ty>::MAX;

            fn from_bits(bits: u64) -> Self {
                bits as $ty
            }
        }
    )*};
}

wholes!(i8, i16, i32, i64, u8, u16, u32, u64);

/// `std::uniform_int_distribution`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = UniformIntCell)]
pub struct UniformInt<T> {
    /// The least value.
    pub low: T,
    /// The greatest value.
    pub high: T,
}

impl<T: WholeNumber> UniformInt<T> {
    /// From `low` to `high`.
    pub fn new(low: T, high: T) -> Self {
        UniformInt { low, high }
    }
}

impl<T: WholeNumber> Object for UniformInt<T> {
    fn construct() -> Self {
        Self::new(T::ZERO, T::GREATEST)
    }
}

impl<T: WholeNumber> UniformIntCell<T> {
    /// The next value.
    pub fn sample(&self, engine: PtrMut<impl Engine>) -> T {
        let [low, high] = [&self.low, &self.high].map(|end| end.get().to_i64() as u64);
        T::from_bits(low.wrapping_add(random_up_to(engine, high.wrapping_sub(low))))
    }
}

/// `std::uniform_real_distribution`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = UniformRealCell)]
pub struct UniformReal<T> {
    /// The least value.
    pub low: T,
    /// The bound above.
    pub high: T,
}

impl<T: RealNumber> UniformReal<T> {
    /// From `low` up to `high`.
    pub fn new(low: T, high: T) -> Self {
        UniformReal { low, high }
    }
}

impl<T: RealNumber> Object for UniformReal<T> {
    fn construct() -> Self {
        Self::new(T::ZERO, T::from_integer(1))
    }
}

impl<T: RealNumber> UniformRealCell<T> {
    /// The next value.
    pub fn sample(&self, engine: PtrMut<impl Engine>) -> T {
        unit::<T>(engine) * (self.high.get() - self.low.get()) + self.low.get()
    }
}

/// `std::normal_distribution`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = NormalCell)]
pub struct Normal<T> {
    mean: T,
    deviation: T,
    spare: T,
    has_spare: bool,
}

impl<T: RealNumber> Normal<T> {
    /// With this mean and standard deviation.
    pub fn new(mean: T, deviation: T) -> Self {
        Normal { mean, deviation, spare: T::ZERO, has_spare: false }
    }
}

impl<T: RealNumber> Object for Normal<T> {
    fn construct() -> Self {
        Self::new(T::ZERO, T::from_integer(1))
    }
}

impl<T: RealNumber> NormalCell<T> {
    /// The next value.
    pub fn sample(&self, engine: PtrMut<impl Engine>) -> T {
        self.has_spare.set(!self.has_spare.get());
        let standard = if self.has_spare.get() { self.draw_pair(engine) } else { self.spare.get() };
        standard * self.deviation.get() + self.mean.get()
    }

    /// Marsaglia's polar method. Keeps one of its two values for the next call.
    fn draw_pair(&self, engine: PtrMut<impl Engine>) -> T {
        let one = T::from_integer(1);
        loop {
            let [x, y] = [(); 2].map(|()| T::from_integer(2) * unit(engine) - one);
            let square = x * x + y * y;
            if square <= one && square != T::ZERO {
                let factor = (T::from_double(-2.0) * square.logarithm() / square).root();
                self.spare.set(x * factor);
                return y * factor;
            }
        }
    }

    /// Forgets the value kept for the next call.
    pub fn reset(&self) {
        self.has_spare.set(false);
    }

    /// `mean()`.
    pub fn mean(&self) -> T {
        self.mean.get()
    }

    /// `stddev()`.
    pub fn deviation(&self) -> T {
        self.deviation.get()
    }
}

/// `std::lognormal_distribution`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = LogNormalCell)]
pub struct LogNormal<T> {
    logarithm: Normal<T>,
}

impl<T: RealNumber> LogNormal<T> {
    /// With this mean and standard deviation of the logarithm.
    pub fn new(mean: T, deviation: T) -> Self {
        LogNormal { logarithm: Normal::new(mean, deviation) }
    }
}

impl<T: RealNumber> Object for LogNormal<T> {
    fn construct() -> Self {
        LogNormal { logarithm: Normal::construct() }
    }
}

impl<T: RealNumber> LogNormalCell<T> {
    /// The next value.
    pub fn sample(&self, engine: PtrMut<impl Engine>) -> T {
        self.logarithm.sample(engine).exponential()
    }

    /// Forgets the value kept for the next call.
    pub fn reset(&self) {
        self.logarithm.reset();
    }
}

/// `std::exponential_distribution`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = ExponentialCell)]
pub struct Exponential<T> {
    rate: T,
}

impl<T: RealNumber> Exponential<T> {
    /// With this rate.
    pub fn new(rate: T) -> Self {
        Exponential { rate }
    }
}

impl<T: RealNumber> Object for Exponential<T> {
    fn construct() -> Self {
        Self::new(T::from_integer(1))
    }
}

impl<T: RealNumber> ExponentialCell<T> {
    /// The next value.
    pub fn sample(&self, engine: PtrMut<impl Engine>) -> T {
        T::from_double(-1.0) * (T::from_integer(1) - unit(engine)).logarithm() / self.rate.get()
    }
}

/// `std::bernoulli_distribution`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = BernoulliCell)]
pub struct Bernoulli {
    chance: f64,
}

impl Bernoulli {
    /// With this chance of `true`.
    pub fn new(chance: f64) -> Self {
        Bernoulli { chance }
    }
}

impl Object for Bernoulli {
    fn construct() -> Self {
        Self::new(0.5)
    }
}

impl BernoulliCell {
    /// The next value.
    pub fn sample(&self, engine: PtrMut<impl Engine>) -> bool {
        unit::<f64>(engine) < self.chance.get()
    }
}
