use cuport::prelude::*;

#[derive(Clone, Copy, Device)]
struct Single<T>(T);

impl<T: Number> Single<T> {
    fn first(&self) -> T {
        T::ZERO
    }

    fn apply(&self, _: impl Fn(T) -> T) -> T {
        T::ZERO
    }

    fn count(&self) -> u32 {
        0
    }
}

#[device]
trait Holder<T: Number> {
    fn first(&self) -> T;
    fn apply(&self, function: impl Fn(T) -> T) -> T;

    fn count(&self) -> u32 {
        1
    }
}

#[device]
impl<T: Number> Holder<T> for Single<T> {
    fn first(&self) -> T {
        self.0
    }

    fn apply(&self, function: impl Fn(T) -> T) -> T {
        function(self.0)
    }
}

fn main() {}
