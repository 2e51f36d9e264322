//! Ranges that advance like the counter of a C loop.

use std::iter::successors;
use std::ops::{Range, RangeInclusive};

use super::Integer;

/// Ways up a range. The counter wraps, and the first value past the end stops it.
///
/// In a kernel, write the range and the method in the `for` itself.
///
/// ```
/// use cuport::prelude::*;
///
/// assert!((1..10).stride(4).eq([1, 5, 9]));
/// assert!((1..=8).doubling().eq([1, 2, 4, 8]));
/// assert!((64..=1024).multiplying_by(4).eq([64, 256, 1024]));
/// ```
pub trait Progression<T: Integer>: Sized {
    /// The values from the start on, each made from the one before.
    fn advancing(self, next: impl Fn(T) -> T) -> impl Iterator<Item = T>;

    /// Adds `step` each time: a grid-stride loop. Unlike `step_by`, it takes the range's own type.
    fn stride(self, step: T) -> impl Iterator<Item = T> {
        self.advancing(move |value| value.wrapping_add(step))
    }

    /// Multiplies by `factor` each time.
    fn multiplying_by(self, factor: T) -> impl Iterator<Item = T> {
        self.advancing(move |value| value.wrapping_mul(factor))
    }

    /// Doubles each time.
    fn doubling(self) -> impl Iterator<Item = T> {
        self.advancing(|value| value.wrapping_add(value))
    }
}

impl<T: Integer> Progression<T> for Range<T> {
    fn advancing(self, next: impl Fn(T) -> T) -> impl Iterator<Item = T> {
        starting_at(self.start, next).take_while(move |value| *value < self.end)
    }
}

impl<T: Integer> Progression<T> for RangeInclusive<T> {
    fn advancing(self, next: impl Fn(T) -> T) -> impl Iterator<Item = T> {
        let (start, end) = self.into_inner();
        starting_at(start, next).take_while(move |value| *value <= end)
    }
}

/// The way down a range that a tree reduction takes.
///
/// ```
/// use cuport::prelude::*;
///
/// assert!((1..=20).halving().eq([20, 10, 5, 2, 1]));
/// ```
pub trait Halving<T: Integer> {
    /// Starts at the end, and halves while the value is not below the start.
    fn halving(self) -> impl Iterator<Item = T>;
}

impl<T: Integer> Halving<T> for RangeInclusive<T> {
    fn halving(self) -> impl Iterator<Item = T> {
        let (start, end) = self.into_inner();
        starting_at(end, |value| value / (T::ONE + T::ONE)).take_while(move |value| *value >= start)
    }
}

fn starting_at<T: Integer>(first: T, next: impl Fn(T) -> T) -> impl Iterator<Item = T> {
    successors(Some(first), move |&value| Some(next(value)))
}
