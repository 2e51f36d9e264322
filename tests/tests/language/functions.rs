//! Device functions: generics, traits, modules and recursion.

use cuport::prelude::*;

use crate::harness::{kernel_test, output};

mod far {
    use cuport::prelude::*;

    #[device]
    pub fn multiply_add<T>(a: T, b: T, c: T) -> T
    where
        T: std::ops::Add<Output = T> + std::ops::Mul<Output = T>,
    {
        a * b + c
    }
}
use far::multiply_add as renamed;

/// Shadows a function of the prelude.
#[device]
fn lane_id() -> u32 {
    77
}

#[device]
fn exchange<T: Copy>(a: &mut T, b: &mut T) {
    (*a, *b) = (*b, *a);
}

#[device]
fn total<const N: usize>(values: &[i32; N], extra: impl Number) -> i32 {
    let mut sum = i32::of(extra);
    for value in values {
        sum += *value;
    }
    sum * N as i32
}

kernel_test! {
    fn generic_functions_from_anywhere() {
        assert_eq!((renamed(2.0, 3.0, 1.0), far::multiply_add::<u8>(16, 16, 1)), (7.0, 1));
        let (mut a, mut b) = (Some(1), None);
        exchange(&mut a, &mut b);
        assert_eq!((a, b, lane_id()), (None, Some(1), 77));
        assert_eq!((total(&[1, 2], 0.5), total(&[1, 2, 3], 4u8)), (6, 30));
    }
}

macro_rules! with_own_variable {
    ($parameter:ident) => {
        #[device]
        fn hygienic($parameter: i32) -> f32 {
            let x = 0.5;
            x + ($parameter << 1) as f32
        }
    };
}
with_own_variable!(x);

kernel_test! {
    fn macros_keep_their_variables_apart() {
        assert_eq!(hygienic(2), 4.5);
    }
}

#[device]
fn fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

#[device]
fn is_even(n: u32) -> bool {
    n == 0 || is_odd(n - 1)
}

#[device]
fn is_odd(n: u32) -> bool {
    n != 0 && is_even(n - 1)
}

kernel_test! {
    fn recursion() {
        assert_eq!((fibonacci(10), is_even(7), is_odd(7)), (55, false, true));
    }
}

#[test]
fn device_functions_run_on_the_host() {
    assert_eq!((fibonacci(10), renamed(i32::MAX, 2, 2)), (55, 0));
}

#[device]
trait Fold: Copy {
    type Value: Number;
    const START: Self::Value;

    fn combine(&self, a: Self::Value, b: Self::Value) -> Self::Value;

    fn finish(value: Self::Value) -> Self::Value {
        value
    }
}

#[derive(Clone, Copy, Device)]
struct Sum;

#[derive(Clone, Copy, Device)]
struct Norm {
    weight: f32,
}

#[device]
impl Fold for Sum {
    type Value = i32;
    const START: i32 = 100;

    fn combine(&self, a: i32, b: i32) -> i32 {
        a + b
    }
}

#[device]
impl Fold for Norm {
    type Value = f32;
    const START: f32 = 0.0;

    fn combine(&self, a: f32, b: f32) -> f32 {
        a + self.weight * b * b
    }

    fn finish(value: f32) -> f32 {
        value.sqrt()
    }
}

#[kernel]
fn fold<F: Fold, const N: usize>(folder: F, values: [F::Value; N], out: PtrMut<F::Value>) {
    let mut result = F::START;
    for value in values {
        result = folder.combine(result, value);
    }
    *out = F::finish(result);
}

#[test]
fn traits_pick_the_instance() {
    assert_eq!(output(1, 1, |out| fold(Sum, [1, 2, 3], out)), [106]);
    assert_eq!(output(1, 1, |out| fold(Norm { weight: 4.0 }, [3.0, 4.0], out)), [10.0]);
}

#[derive(Clone, Copy, Device)]
struct Single<T>(T);

#[device]
impl<T: Number> Single<T> {
    fn count(&self) -> u32 {
        7
    }
}

#[device]
pub(crate) trait Holder<T: Number> {
    fn apply(&self, function: impl Fn(T) -> T) -> T;

    fn count(&self) -> u32 {
        1
    }
}

#[device]
impl<T: Number> Holder<T> for Single<T> {
    fn apply(&self, function: impl Fn(T) -> T) -> T {
        function(self.0)
    }
}

#[kernel]
fn namesakes(single: Single<u32>, out: PtrMut<[u32; 3]>) {
    *out = [single.count(), <Single<u32> as Holder<u32>>::count(&single), single.apply(|x| x + 1)];
}

#[test]
fn a_marked_inherent_method_goes_before_a_traits() {
    assert_eq!(output(1, 1, |out| namesakes(Single(4), out)), [[7, 1, 5]]);
}

#[test]
fn each_instance_has_one_identity() {
    let buffer = Buffer::<i32>::zeroed(1).unwrap();
    let instance = |launch: Launch| launch.call().instance();
    assert_eq!(instance(fold(Sum, [1], &buffer)), instance(fold(Sum, [2], buffer.ptr_mut())));
    assert_ne!(instance(fold(Sum, [1], &buffer)), instance(fold(Sum, [1, 2], &buffer)));
}
