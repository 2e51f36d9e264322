//! Where the elements of a batch of transforms lie.

use cuport_native::DataType;

use crate::Embedding;

/// One side of a transform. Fewer than three dimensions are the last ones, after ones of size 1.
#[derive(Clone, Copy)]
pub struct Layout {
    pub ty: DataType,
    pub sizes: [usize; 3],
    /// The elements between neighbours in each dimension.
    steps: [usize; 3],
    distance: usize,
    batch: usize,
}

impl Layout {
    /// The places of one transform's elements, with the last dimension running fastest.
    pub fn places(&self, transform: usize) -> impl Iterator<Item = usize> {
        let Layout { sizes: [planes, rows, columns], steps, distance, .. } = *self;
        let starts = (0..planes * rows)
            .map(move |row| transform * distance + row / rows * steps[0] + row % rows * steps[1]);
        starts.flat_map(move |start| (0..columns).map(move |column| start + column * steps[2]))
    }

    /// How many elements the batch spans.
    pub fn reach(&self) -> usize {
        let spans = self.sizes.iter().zip(self.steps).chain([(&self.batch, self.distance)]);
        spans.fold(1, |reach: usize, (size, step)| reach.saturating_add((size - 1).saturating_mul(step)))
    }
}

/// What a plan is for.
pub struct Problem {
    pub sizes: [usize; 3],
    pub batch: usize,
    types: [DataType; 2],
    /// For each side: the sizes of the array that it lies in, its stride and its distance.
    embeddings: Option<[([usize; 3], usize, usize); 2]>,
}

fn positive(number: i32) -> Option<usize> {
    usize::try_from(number).ok().filter(|&number| number > 0)
}

fn padded(sizes: &[i32], convert: fn(i32) -> Option<usize>) -> Option<[usize; 3]> {
    let mut all = [1; 3];
    let first = 3usize.checked_sub(sizes.len()).filter(|&first| first < 3)?;
    for (place, &size) in all[first..].iter_mut().zip(sizes) {
        *place = convert(size)?;
    }
    Some(all)
}

impl Problem {
    /// None if a number is out of range.
    pub fn new(
        sizes: &[i32],
        batch: i32,
        types: [DataType; 2],
        embeddings: Option<&[Embedding; 2]>,
    ) -> Option<Self> {
        let natural = |number| usize::try_from(number).ok();
        let side = |(array, stride, distance): &Embedding| {
            Some((padded(array, natural)?, positive(*stride)?, natural(*distance)?))
        };
        let embeddings = match embeddings {
            Some([input, output]) => Some([side(input)?, side(output)?]),
            None => None,
        };
        Some(Problem { sizes: padded(sizes, positive)?, batch: positive(batch)?, types, embeddings })
    }

    /// The input and the output. A real transform keeps half of the last dimension, and in place its
    /// real rows are as long as its complex ones.
    pub fn layouts(&self, is_in_place: bool) -> [Layout; 2] {
        let [planes, rows, columns] = self.sizes;
        let (is_real, half) = (self.types[0] != self.types[1], columns / 2 + 1);
        [0, 1].map(|side| {
            let ty = self.types[side];
            let sizes = [planes, rows, if is_real && ty.is_complex() { half } else { columns }];
            let row = if is_in_place && !ty.is_complex() { 2 * half } else { sizes[2] };
            let dense = ([planes, rows, row], 1, (planes * rows).saturating_mul(row));
            let (array, stride, distance) = self.embeddings.map_or(dense, |both| both[side]);
            let steps = [(array[1] * array[2]).saturating_mul(stride), array[2] * stride, stride];
            Layout { ty, sizes, steps, distance, batch: self.batch }
        })
    }
}
