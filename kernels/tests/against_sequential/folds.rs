//! Reductions and scans.

use cuport::prelude::*;
use cuport_kernels::*;

use crate::{Affine, compose, composition, for_sizes, maps, random};

#[test]
fn reductions_of_integers() -> Result<()> {
    for_sizes(|len, rng| {
        let values = random(len, || rng.i32(..));
        let (buffer, result) = (Buffer::from_slice(&values)?, Buffer::zeroed(1)?);
        assert_eq!(sum(&buffer)?, values.iter().fold(0i32, |sum, &x| sum.wrapping_add(x)));
        assert_eq!(min(&buffer)?, values.iter().copied().min());
        assert_eq!(max(&buffer)?, values.iter().copied().max());
        let (widen, add) = (closure!(|x: i32| x as i64 * 3), closure!(|a: i64, b: i64| a + b));
        transform_reduce_into(&buffer, &result, Some(5), widen, add)?;
        assert_eq!(result.to_vec()?, [5 + values.iter().map(|&x| x as i64 * 3).sum::<i64>()]);
        Ok(())
    })
}

#[test]
fn reductions_of_floats_pass_over_nan() -> Result<()> {
    let buffer = Buffer::from_slice(&[f32::NAN, -2.5, -7.0, f32::NAN, -1.0])?;
    assert_eq!((min(&buffer)?, max(&buffer)?), (Some(-7.0), Some(-1.0)));
    Ok(())
}

#[test]
fn segments_are_reduced_apart() -> Result<()> {
    for_sizes(|len, rng| {
        let values = random(len, || rng.i64(-99..99));
        let mut offsets = random(rng.usize(1..12), || rng.u32(0..=len as u32));
        offsets.push(offsets[0]);
        offsets.sort();
        let (source, results) = (Buffer::from_slice(&values)?, Buffer::zeroed(offsets.len() - 1)?);
        segmented_reduce(
            &source,
            &Buffer::from_slice(&offsets)?,
            &results,
            1000,
            closure!(|a: i64, b: i64| a + b),
        )?;
        let total = |ends: &[u32]| 1000 + values[ends[0] as usize..ends[1] as usize].iter().sum::<i64>();
        assert_eq!(results.to_vec()?, offsets.windows(2).map(total).collect::<Vec<_>>());
        Ok(())
    })
}

fn scanned(values: &[Affine], is_head: impl Fn(usize) -> bool, initial: Option<Affine>) -> Vec<Affine> {
    let mut running = initial;
    let step = |(i, &value)| {
        let before = if is_head(i) { initial } else { running };
        running = Some(before.map_or(value, |before| compose(before, value)));
        if initial.is_some() { before } else { running }.unwrap()
    };
    values.iter().enumerate().map(step).collect()
}

#[test]
fn scans_keep_the_order() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, initial) = (maps(len, rng), maps(1, rng)[0]);
        let (source, target) = (Buffer::from_slice(&values)?, Buffer::zeroed(len)?);
        inclusive_scan(&source, &target, composition())?;
        assert!(target.to_vec()? == scanned(&values, |_| false, None));
        exclusive_scan(&source, &source, initial, composition())?;
        assert!(source.to_vec()? == scanned(&values, |_| false, Some(initial)));
        Ok(())
    })
}

#[test]
fn segments_are_scanned_apart() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, initial, rarity) = (maps(len, rng), maps(1, rng)[0], rng.usize(2..len + 3));
        let flags = random(len, || rng.usize(..rarity) == 0);
        let (source, heads) = (Buffer::from_slice(&values)?, Buffer::from_slice(&flags)?);
        let target = Buffer::zeroed(len)?;
        segmented_inclusive_scan(&source, &heads, &target, composition())?;
        assert!(target.to_vec()? == scanned(&values, |i| flags[i], None));
        segmented_exclusive_scan(&source, &heads, &source, initial, composition())?;
        assert!(source.to_vec()? == scanned(&values, |i| flags[i], Some(initial)));
        Ok(())
    })
}

/// Elements of 48 bytes make tiles of 256, so this many reach a second group of tiles.
#[test]
fn a_scan_carries_from_one_group_of_tiles_to_the_next() -> Result<()> {
    let len = 258 * 256 + 5;
    let values = Buffer::from_slice(&Vec::from_iter((1..=len).map(|i| [i; 6])))?;
    let add = closure!(|a: [u64; 6], b: [u64; 6]| [a[0] + b[0], a[1], b[2], 0, 0, 0]);
    with_gpu_algorithms(|| inclusive_scan(&values, &values, add))?;
    let expected = (1..=len).map(|i| [i * (i + 1) / 2, 1, i]);
    assert!(values.to_vec()?.into_iter().map(|value| [value[0], value[1], value[2]]).eq(expected));
    Ok(())
}
