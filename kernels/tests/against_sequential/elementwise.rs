//! Fills, transforms, moves by index, selections and histograms.

use cuport::prelude::*;
use cuport_kernels::*;

use crate::{for_sizes, random};

#[test]
fn fill_and_tabulate_set_exactly_their_elements() -> Result<()> {
    for_sizes(|len, _| {
        let buffer = Buffer::<Short2>::zeroed(len + 2)?;
        fill(&buffer.slice(1..=len)?, Short2::new(3, -4))?;
        let mut expected = vec![Short2::default(); len + 2];
        expected[1..=len].fill(Short2::new(3, -4));
        assert!(buffer.to_vec()? == expected);
        tabulate(&buffer.slice(..len)?, closure!(|i: usize| Short2::new(i as i16, 1)))?;
        (0..len).for_each(|i| expected[i] = Short2::new(i as i16, 1));
        assert!(buffer.to_vec()? == expected);
        Ok(())
    })
}

#[test]
fn transform_applies_a_capturing_closure() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, offset) = (random(len, || rng.i32(..)), len as f64);
        let target = Buffer::<f64>::zeroed(len)?;
        transform(&Buffer::from_slice(&values)?, &target, closure!(|x: i32| x as f64 + offset))?;
        assert!(target.to_vec()?.into_iter().eq(values.iter().map(|&x| x as f64 + offset)));
        Ok(())
    })
}

#[test]
fn wrong_lengths_are_refused() -> Result<()> {
    let refused = transform(&Buffer::<i32>::zeroed(3)?, &Buffer::<i32>::zeroed(4)?, closure!(|x: i32| x));
    assert!(refused.unwrap_err().to_string().contains("must have 3 elements, not 4"));
    let too_long = Span::<u32>::new(PtrMut::null(), (1 << 31) + 1);
    assert!(radix_sort(too_long).unwrap_err().to_string().contains("more than 2^31"));
    Ok(())
}

#[test]
fn scatter_undoes_gather() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, mut order) = (random(len, || rng.i64(..)), Vec::from_iter(0..len as u32));
        rng.shuffle(&mut order);
        let (indexes, gathered, back) =
            (Buffer::from_slice(&order)?, Buffer::zeroed(len)?, Buffer::zeroed(len)?);
        gather(&Buffer::from_slice(&values)?, &indexes, &gathered)?;
        scatter(&gathered, &indexes, &back)?;
        assert!(gathered.to_vec()?.into_iter().eq(order.iter().map(|&i| values[i as usize])));
        assert!(back.to_vec()? == values);
        Ok(())
    })
}

#[test]
fn selections_keep_the_order() -> Result<()> {
    for_sizes(|len, rng| {
        let (values, flags) = (random(len, || rng.u16(0..40)), random(len, || rng.bool()));
        let (source, target) = (Buffer::from_slice(&values)?, Buffer::zeroed(len)?);
        let count = Buffer::from_slice(&[7])?;
        let chosen = || target.slice(..count.to_vec()?[0] as usize)?.to_vec();

        select(&source, &target, &count, closure!(|x: u16| x > 25))?;
        assert!(chosen()?.into_iter().eq(values.iter().copied().filter(|&x| x > 25)));
        select_flagged(&source, &Buffer::from_slice(&flags)?, &target, &count)?;
        assert!(chosen()?.into_iter().eq((0..len).filter(|&i| flags[i]).map(|i| values[i])));
        unique(&source, &target, &count, closure!(|a: u16, b: u16| a / 20 == b / 20))?;
        assert!(chosen()?.into_iter().eq(values.chunk_by(|a, b| a / 20 == b / 20).map(|run| run[0])));
        Ok(())
    })
}

#[test]
fn histograms_count_what_falls_into_a_bin() -> Result<()> {
    for_sizes(|len, rng| {
        let bin_count = [7, 3000][len % 2];
        let values = random(len, || rng.i32(-3..bin_count + 3));
        let bins = Buffer::from_slice(&vec![9; bin_count as usize])?;
        histogram(&Buffer::from_slice(&values)?, &bins, closure!(|x: i32| x as u32))?;
        let mut expected = vec![0; bin_count as usize];
        values.iter().filter(|x| (0..bin_count).contains(x)).for_each(|&x| expected[x as usize] += 1);
        assert!(bins.to_vec()? == expected);
        Ok(())
    })
}
