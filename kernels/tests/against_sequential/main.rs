//! Each primitive gives what a plain loop gives, with the CPU's algorithms and with a GPU's.

mod collectives;
mod elementwise;
mod folds;
mod sorts;

use cuport::prelude::*;
use cuport::{Backend, Closure, DeviceData};
use fastrand::Rng;

/// Empty, tiny, around a warp, a block and a tile, and past a chunk of the CPU.
const SIZES: [usize; 11] = [0, 1, 2, 31, 33, 256, 257, 4096, 4097, 5889, 40_003];

/// Runs a check at each size and at a random one, with each kind of algorithm. A GPU also gets large sizes.
fn for_sizes(check: impl Fn(usize, &mut Rng) -> Result<()>) -> Result<()> {
    let mut rng = Rng::with_seed(8);
    let random = rng.usize(300..9000);
    let is_gpu = DeviceHandle::current()?.backend() != Backend::Cpu;
    for len in SIZES.into_iter().chain([random]) {
        println!("{len} elements");
        check(len, &mut rng)?;
        if !is_gpu && len < 6000 {
            cuport_kernels::with_gpu_algorithms(|| check(len, &mut rng))?;
        }
    }
    if is_gpu { check(3_200_007, &mut rng) } else { Ok(()) }
}

fn random<T>(len: usize, mut next: impl FnMut() -> T) -> Vec<T> {
    (0..len).map(|_| next()).collect()
}

/// The map `x -> scale * x + shift`. Composing such maps is associative, but not commutative.
#[derive(Clone, Copy, Debug, PartialEq, Device)]
struct Affine {
    scale: u32,
    shift: u16,
}

#[device]
fn compose(first: Affine, second: Affine) -> Affine {
    Affine { scale: first.scale * second.scale, shift: first.shift * second.scale as u16 + second.shift }
}

fn composition() -> Closure<impl DeviceData, impl Fn(Affine, Affine) -> Affine + Copy> {
    closure!(|first: Affine, second: Affine| compose(first, second))
}

/// Odd scales, so that no map hides the earlier ones.
fn maps(len: usize, rng: &mut Rng) -> Vec<Affine> {
    random(len, || Affine { scale: rng.u32(..) | 1, shift: rng.u16(..) })
}
