//! The functions for warps and blocks.

use cuport::prelude::*;
use cuport_kernels::*;
use fastrand::Rng;

use crate::{Affine, compose, maps, random};

const SHAPES: [((u32, u32), u32); 5] =
    [((1, 1), 1), ((7, 3), 21), ((33, 1), 33), ((25, 4), 70), ((32, 32), 1024)];

/// Twice, since the second call reuses the shared memory of the first.
#[kernel]
fn fold_twice(
    values: Ptr<Affine>,
    count: u32,
    totals: PtrMut<Affine>,
    scans: PtrMut<Scanned<Affine>>,
    sum: PtrMut<u32>,
) {
    let rank = thread_rank();
    for round in 0..2u32 {
        let total = block_reduce(values[rank + round], count, |a: Affine, b: Affine| compose(a, b));
        let scanned = block_scan(values[rank + round], count, |a: Affine, b: Affine| compose(a, b));
        if rank == 0 {
            totals[round] = total;
        }
        if rank < count {
            scans[round * count + rank] = scanned;
        }
    }
    let partials: Shared<[u32; 32]> = shared();
    let total = block_sum(rank + 1, count, partials.ptr().cast::<u32>());
    if rank == 0 {
        sum[0] = total;
    }
}

#[test]
fn folds_keep_the_order_in_any_block_shape() -> Result<()> {
    let values = maps(1025, &mut Rng::with_seed(1));
    for (shape, count) in SHAPES {
        let len = count as usize;
        let (totals, scans, sum) = (Buffer::zeroed(2)?, Buffer::zeroed(2 * len)?, Buffer::zeroed(1)?);
        fold_twice(&Buffer::from_slice(&values)?, count, &totals, &scans, &sum).launch(1, shape)?;
        assert_eq!(sum.to_vec()?, [count * (count + 1) / 2]);
        for (round, scans) in scans.to_vec()?.chunks(len).enumerate() {
            let (total, mut running) = (totals.to_vec()?[round], None);
            for (scanned, &value) in scans.iter().zip(&values[round..]) {
                assert!(running.is_none_or(|before| before == scanned.exclusive), "{shape:?}");
                running = Some(running.map_or(value, |before| compose(before, value)));
                assert_eq!((Some(scanned.inclusive), scanned.total), (running, total), "{shape:?}");
            }
            assert_eq!(running, Some(total), "{shape:?}");
        }
    }
    Ok(())
}

#[kernel]
fn sort_block(values: PtrMut<u32>, count: u32) {
    let space: Shared<[u32; 3072]> = shared();
    let items = block_load::<u32, 3>(values.cast_const(), count, 0);
    let sorted = block_sort(items, count, space.ptr().cast::<u32>(), |a: u32, b: u32| a % 50 < b % 50);
    block_store(values, count, sorted);
}

#[test]
fn a_block_loads_sorts_and_stores() -> Result<()> {
    let mut rng = Rng::with_seed(2);
    for (shape, threads) in SHAPES {
        let count = 3 * threads as usize - rng.usize(..=3);
        let mut values = random(count + 1, || rng.u32(..));
        let buffer = Buffer::from_slice(&values)?;
        sort_block(&buffer, count as u32).launch(1, shape)?;
        values[..count].sort_by_key(|value| value % 50);
        assert_eq!(buffer.to_vec()?, values, "{shape:?}");
    }
    Ok(())
}

#[kernel]
fn sort_warps(values: PtrMut<f64>) {
    let i = thread_idx().x;
    values[i] = warp_sort(values[i], |a: f64, b: f64| a < b);
}

#[test]
fn each_warp_sorts_its_own() -> Result<()> {
    let mut rng = Rng::with_seed(3);
    let mut values = random(256, || rng.i32(-20..20) as f64);
    let buffer = Buffer::from_slice(&values)?;
    sort_warps(&buffer).launch(1, 256)?;
    values.chunks_mut(32).for_each(|warp| warp.sort_by(f64::total_cmp));
    assert_eq!(buffer.to_vec()?, values);
    Ok(())
}
