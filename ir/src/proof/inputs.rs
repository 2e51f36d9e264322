//! The numbers of a launch that a proof may rest on.

use super::form::Interval;
use super::known::integer;
use crate::cuda::abi::window_element;
use crate::layout::WIDEST_ACCESS;
use crate::{Scalar, Ty, Type, Types};

/// Arguments after this many integers and pointers are taken to be anything.
const MAX_LEAVES: usize = 96;

pub(super) const BLOCK: usize = 0;
pub(super) const GRID: usize = 3;
pub(super) const SHARED_BYTES: usize = 6;
const FIRST_LEAF: usize = 7;

/// The inputs of a pointer, from its first: the bytes of its allocation before it and from it on, the
/// power of two that divides its address, 1 if no other argument points into the allocation, and 1 if
/// it is the start of 1 to 2^31 aligned elements.
pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;
pub(super) const ALIGN: usize = 2;
pub(super) const ALONE: usize = 3;
pub(super) const REGULAR: usize = 4;

/// The shape of a launch.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The blocks of the grid.
    pub grid: [u32; 3],
    /// The threads of a block.
    pub block: [u32; 3],
    /// The dynamic shared memory of a block.
    pub shared_bytes: u32,
}

/// An integer or pointer in the arguments, outside arrays and enums.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    pub parameter: usize,
    /// The fields that lead to it.
    pub path: Vec<usize>,
    /// Where it lies in its parameter.
    pub offset: usize,
    /// None for a pointer.
    pub scalar: Option<Scalar>,
    /// The size of what a pointer points to, if its indexes have a window.
    element: Option<u64>,
    /// The position of its first input.
    pub input: usize,
}

/// Where the inputs of a kernel come from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub leaves: Vec<Leaf>,
    /// Whether some pointer is no leaf, and so may point into the allocation of any.
    has_other_pointers: bool,
    /// Every value that each input can have.
    domains: Vec<Interval>,
    /// The inputs of which more is as good.
    is_floor: Vec<bool>,
}

/// A range for each input.
#[derive(Clone, Debug)]
pub(super) struct Region(pub Vec<Interval>);

impl Region {
    pub fn contains(&self, values: &[i128]) -> bool {
        // The shape comes first and differs least.
        self.0.iter().zip(values).rev().all(|(range, &value)| range.low <= value && value <= range.high)
    }
}

impl Inputs {
    pub fn of(types: &Types, parameters: &[Ty]) -> Inputs {
        let sizes = [1024, 1024, 64, i32::MAX.into(), 65535, 65535].map(|most| Interval::new(1, most));
        let mut inputs =
            Inputs { domains: sizes.into(), is_floor: vec![false; FIRST_LEAF], ..Inputs::default() };
        inputs.domains.push(Interval::of(Scalar::U32));
        inputs.is_floor[SHARED_BYTES] = true;
        for (parameter, &ty) in parameters.iter().enumerate() {
            inputs.add(
                types,
                ty,
                Leaf { parameter, path: Vec::new(), offset: 0, scalar: None, element: None, input: 0 },
            );
        }
        inputs
    }

    fn add(&mut self, types: &Types, ty: Ty, leaf: Leaf) {
        let is_pointer = |ty: &Type| matches!(ty, Type::Pointer(_) | Type::Handle(_));
        let (scalar, input) = (integer(types, ty), self.domains.len());
        if let Some(fields) = types.fields(ty) {
            for (n, (field, offset)) in fields.into_iter().zip(types.value_layout(ty).offsets).enumerate() {
                let (path, offset) = ([&leaf.path[..], &[n]].concat(), leaf.offset + offset as usize);
                self.add(types, field, Leaf { path, offset, ..leaf });
            }
        } else if self.leaves.len() < MAX_LEAVES && (scalar.is_some() || is_pointer(&types[ty])) {
            let bytes = Interval::new(-(1 << 64), 1 << 64);
            match scalar {
                Some(scalar) => self.domains.push(Interval::of(scalar)),
                None => self.domains.extend([
                    bytes,
                    bytes,
                    Interval::new(1, WIDEST_ACCESS.into()),
                    Interval::new(0, 1),
                    Interval::new(0, 1),
                ]),
            }
            self.is_floor.resize(self.domains.len(), scalar.is_none());
            self.leaves.push(Leaf {
                scalar,
                element: window_element(types, ty).map(|(size, _)| size),
                input,
                ..leaf
            });
        } else {
            self.has_other_pointers |= types.contains(ty, is_pointer);
        }
    }

    /// Reads a launch's inputs. `starts` tells where each parameter lies in the packed `bytes`.
    pub fn read(&self, shape: Shape, starts: &[usize], bytes: &[u8], values: &mut Vec<i128>) {
        let start = |leaf: &Leaf| starts[leaf.parameter] + leaf.offset;
        // The address, the offset and the length.
        let pointer = |leaf: &Leaf| {
            let words = bytes[start(leaf)..].as_chunks().0;
            [0, 1, 2].map(|n| i64::from_le_bytes(words[n]))
        };
        values.clear();
        values.extend(shape.block.into_iter().chain(shape.grid).chain([shape.shared_bytes]).map(i128::from));
        for leaf in &self.leaves {
            if let Some(scalar) = leaf.scalar {
                let (size, mut wide) = (scalar.size() as usize, [0; 16]);
                wide[16 - size..].copy_from_slice(&bytes[start(leaf)..][..size]);
                let value = i128::from_le_bytes(wide) >> (128 - 8 * size);
                values.push(if scalar.is_signed() { value } else { value & ((1 << (8 * size)) - 1) });
                continue;
            }
            let [at, offset, length] = pointer(leaf);
            let base = at.wrapping_sub(offset);
            let overlaps = |other: &Leaf| {
                let [at, offset, other_length] = pointer(other);
                (-other_length + 1..length).contains(&at.wrapping_sub(offset).wrapping_sub(base))
            };
            let mut others =
                self.leaves.iter().filter(|other| other.scalar.is_none() && other.input != leaf.input);
            let is_alone = !self.has_other_pointers && !others.any(overlaps);
            let align = 1 << (at | WIDEST_ACCESS as i64).trailing_zeros();
            let is_regular = offset == 0
                && leaf.element.is_some_and(|size| {
                    align >= WIDEST_ACCESS.into() && (size..size << 31).contains(&(length as u64))
                });
            values.extend([
                offset.into(),
                i128::from(length) - i128::from(offset),
                align,
                is_alone.into(),
                is_regular.into(),
            ]);
        }
    }

    /// Every launch.
    pub(super) fn everywhere(&self) -> Region {
        Region(self.domains.clone())
    }

    /// The launches that are like this one in every way that matters.
    pub(super) fn around(&self, values: &[i128]) -> Region {
        let range = |(n, &low): (usize, &i128)| Interval {
            low,
            high: if self.is_floor[n] { self.domains[n].high } else { low },
        };
        Region(values.iter().enumerate().map(range).collect())
    }
}
