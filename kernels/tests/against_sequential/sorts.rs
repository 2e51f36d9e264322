//! The radix sort and the comparison sort.

use cuport::prelude::*;
use cuport_kernels::*;

use crate::{for_sizes, random};

fn order_by<K: Copy, O: Ord>(keys: &[K], rank: impl Fn(K) -> O) -> Vec<u32> {
    let mut order = Vec::from_iter(0..keys.len() as u32);
    order.sort_by_key(|&i| rank(keys[i as usize]));
    order
}

fn indexes(len: usize) -> Result<Buffer<u32>> {
    Buffer::from_slice(&Vec::from_iter(0..len as u32))
}

#[test]
fn radix_sort_orders_integers_and_keeps_equal_keys_in_order() -> Result<()> {
    for_sizes(|len, rng| {
        let values = random(len, || [i16::MAX, i16::MIN, rng.i16(..), rng.i16(-9..9)][rng.usize(..4)]);
        let (keys, order) = (Buffer::from_slice(&values)?, indexes(len)?);
        radix_sort_pairs(&keys, &order)?;
        let expected = order_by(&values, |key| key);
        assert!(keys.to_vec()?.into_iter().eq(expected.iter().map(|&i| values[i as usize])));
        assert!(order.to_vec()? == expected);
        Ok(())
    })
}

#[test]
fn radix_sort_takes_some_bits_downwards() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, start) = (random(len, || rng.u64(..)), rng.u32(0..52));
        let end = start + rng.u32(0..12);
        let (keys, other) = (Buffer::from_slice(&values)?, Buffer::zeroed(len)?);
        let sorted = if rng.bool() { &keys } else { &other };
        RadixSort { descending: true, bits: Some(start..end) }.keys(&keys, sorted)?;
        let order = order_by(&values, |key| !key >> start & ((1 << (end - start)) - 1));
        assert!(sorted.to_vec()?.into_iter().eq(order.iter().map(|&i| values[i as usize])));
        Ok(())
    })
}

#[test]
fn radix_sort_moves_values_that_are_no_larger_than_their_keys() -> Result<()> {
    for_sizes(|len, rng| {
        let values = random(len, || rng.u32(..));
        let (keys, order) = (Buffer::from_slice(&values)?, indexes(len)?);
        RadixSort { descending: false, bits: Some(20..32) }.pairs(&keys, &keys, &order, &order)?;
        assert!(order.to_vec()? == order_by(&values, |key| key >> 20));
        Ok(())
    })
}

#[test]
fn radix_sort_orders_floats() -> Result<()> {
    let values = [1.5, 0.0, f32::NAN, -0.0, f32::NEG_INFINITY, -2.0, 1e-42, 0.0, f32::INFINITY];
    let (keys, order) = (Buffer::from_slice(&values)?, indexes(values.len())?);
    radix_sort_pairs(&keys, &order)?;
    assert_eq!(order.to_vec()?, [4, 5, 1, 3, 7, 6, 0, 8, 2]);
    let refused = RadixSort { descending: false, bits: Some(8..33) }.keys(&keys, &keys);
    assert!(refused.unwrap_err().to_string().contains("no bits 8..33"));
    Ok(())
}

#[test]
fn a_comparison_sort_keeps_equal_keys_in_order() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, modulus) = (random(len, || rng.u32(..)), rng.u32(2..500));
        let (keys, same_keys, order) =
            (Buffer::from_slice(&values)?, Buffer::from_slice(&values)?, indexes(len)?);
        let less = closure!(|a: u32, b: u32| a % modulus < b % modulus);
        sort_pairs_by(&keys, &order, less)?;
        sort_by(&same_keys, less)?;
        let expected = order_by(&values, |key| key % modulus);
        assert!(keys.to_vec()?.into_iter().eq(expected.iter().map(|&i| values[i as usize])));
        assert!(order.to_vec()? == expected && same_keys.to_vec()? == keys.to_vec()?);
        Ok(())
    })
}

#[test]
fn segmented_sorts_order_each_segment_and_leave_the_rest() -> Result<()> {
    for_sizes(|len, rng| {
        let values = random(len, || rng.i16(-40..40));
        let mut cuts = random(rng.usize(0..20 + len / 9), || rng.u32(0..=len as u32));
        cuts.sort();
        let offsets = Buffer::from_slice(&cuts)?;
        let expected = |rank: fn(i16) -> i16| {
            let mut order = Vec::from_iter(0..len as u32);
            for ends in cuts.windows(2) {
                order[ends[0] as usize..ends[1] as usize].sort_by_key(|&i| rank(values[i as usize]));
            }
            (Vec::from_iter(order.iter().map(|&i| values[i as usize])), order)
        };
        let (keys, order) = (Buffer::from_slice(&values)?, indexes(len)?);
        segmented_radix_sort_pairs(&keys, &order, &offsets)?;
        assert!((keys.to_vec()?, order.to_vec()?) == expected(|key| key));

        let (keys, order) = (Buffer::from_slice(&values)?, indexes(len)?);
        let less = closure!(|a: i16, b: i16| a % 7 < b % 7);
        segmented_sort_pairs_by(&keys, &order, &offsets, less)?;
        assert!((keys.to_vec()?, order.to_vec()?) == expected(|key| key % 7));
        if len < 300 {
            segmented_radix_sort(&keys, &offsets)?;
            assert!(keys.to_vec()? == expected(|key| key).0);
            keys.copy_from(&values[..])?;
            segmented_sort_by(&keys, &offsets, less)?;
            assert!(keys.to_vec()? == expected(|key| key % 7).0);
        }
        Ok(())
    })
}
