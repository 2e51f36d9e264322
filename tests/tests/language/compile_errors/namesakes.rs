use cuport::prelude::*;

#[derive(Clone, Copy, Device)]
struct Square(f32);

impl Square {
    fn area(&self) -> f32 {
        0.0
    }

    fn corners(&self) -> u32 {
        4
    }

    fn scaled(&self, _: f32) -> f32 {
        0.0
    }
}

#[device]
impl Square {
    fn side(&self) -> f32 {
        self.0
    }
}

#[device]
trait Shape {
    fn area(&self) -> f32;
    fn side(&self) -> f32;
    fn clone(&self) -> f32;
    fn scaled<T: Number>(&self, by: T) -> T;

    fn corners(&self) -> u32 {
        0
    }
}

#[device]
impl Shape for Square {
    fn area(&self) -> f32 {
        self.0 * self.0
    }

    fn side(&self) -> f32 {
        Square::side(self)
    }

    fn clone(&self) -> f32 {
        self.0
    }

    fn scaled<T: Number>(&self, by: T) -> T {
        by
    }
}

#[device]
trait Root {
    fn isqrt(self) -> Self;
}

#[device]
impl Root for u32 {
    fn isqrt(self) -> u32 {
        0
    }
}

fn main() {}
