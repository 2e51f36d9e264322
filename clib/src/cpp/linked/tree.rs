//! A treap over the elements of a sorted list. It knows their order and digests, but not their keys.

use cuport::memory::{Access, CellOf, MemoryCell, zeroed};
use cuport::prelude::Device;

use super::Cursor;
use crate::Object;
use crate::cpp::vector::{Vector, VectorCell};
use crate::support::checked;

/// An element's link has its branch's number. Branch 0 belongs to the list's end: the root hangs on its
/// low side, and its `parent` starts the chain of unused branches. Elsewhere 0 stands for none.
#[derive(Clone, Copy, Debug, Device)]
pub struct Branch {
    digest: u64,
    element: Cursor,
    sides: [u32; 2],
    parent: u32,
}

impl Object for Branch {}

/// Empty until the first element comes.
pub(super) type Tree = Vector<Branch>;

const LOW: usize = 0;
const HIGH: usize = 1;

#[inline(always)]
fn branches<A: Access>(tree: &VectorCell<Branch, A>) -> &'static [CellOf<Branch>] {
    checked(tree.data().cells(tree.len() as usize))
}

/// A parent's rank is above its children's. Ranks are as good as random, which keeps the tree shallow.
fn rank(number: u32) -> u64 {
    let mixed = u64::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The first element that lies beyond a point, and its digest. `is_passed` decides between equal digests.
#[inline]
pub(super) fn first_beyond<A: Access>(
    tree: &VectorCell<Branch, A>,
    digest: u64,
    is_passed: impl Fn(Cursor) -> bool,
) -> Option<(Cursor, u64)> {
    let branches = branches(tree);
    let (mut at, mut found) = (branches.first()?.sides[LOW].get(), 0);
    while at != 0 {
        let branch = &branches[at as usize];
        let own = branch.digest.get();
        let is_passed = if own == digest { is_passed(branch.element.get()) } else { own < digest };
        found = std::hint::select_unpredictable(is_passed, found, at);
        at = std::hint::select_unpredictable(is_passed, branch.sides[HIGH].get(), branch.sides[LOW].get());
    }
    let branch = &branches[found as usize];
    (found != 0).then(|| (branch.element.get(), branch.digest.get()))
}

/// Adds an element that has been put in its place in the list.
pub(super) fn add(tree: &VectorCell<Branch>, element: Cursor, digest: u64) {
    if tree.is_empty() {
        tree.push_back(zeroed());
    }
    let mut number = tree[0].parent.get();
    if number == 0 {
        number = u32::try_from(tree.len()).expect("a map or a set has fewer than 2^32 elements");
        tree.push_back(zeroed());
    }
    let branches = branches(tree);
    let branch = &branches[number as usize];
    branches[0].parent.set(branch.parent.get());
    // Of two neighbours, one has no child on the side between them.
    let (parent, side) = match number_of(element.following()) {
        next if branches[next as usize].sides[LOW].get() == 0 => (next, LOW),
        _ => (number_of(element.preceding()), HIGH),
    };
    branch.set(Branch { digest, element, sides: [0; 2], parent });
    branches[parent as usize].sides[side].set(number);
    element.link().mark.set(number.into());
    while branch.parent.get() != 0 && rank(branch.parent.get()) < rank(number) {
        lift(branches, number);
    }
}

/// Takes out an element.
pub(super) fn remove(tree: &VectorCell<Branch>, element: Cursor) {
    let (branches, number) = (branches(tree), number_of(element));
    let branch = branches.get(number as usize).filter(|branch| branch.element.get() == element);
    let branch = branch.expect("the iterator is not in this container");
    loop {
        match branch.sides.get() {
            [0, only] | [only, 0] => {
                break hang(branches, branch.parent.get(), side_of(branches, number), only);
            }
            [low, high] => lift(branches, if rank(low) > rank(high) { low } else { high }),
        }
    }
    branch.set(Branch { parent: branches[0].parent.get(), ..zeroed() });
    branches[0].parent.set(number);
}

/// Turns a copy of another list's tree into that of a copy of the list, whose links have the same numbers.
pub(super) fn retarget(tree: &VectorCell<Branch>, elements: impl Iterator<Item = Cursor>) {
    let branches = branches(tree);
    elements.for_each(|element| branches[number_of(element) as usize].element.set(element));
}

fn number_of(element: Cursor) -> u32 {
    element.link().mark.get() as u32
}

fn side_of(branches: &[CellOf<Branch>], number: u32) -> usize {
    usize::from(branches[branches[number as usize].parent.get() as usize].sides[HIGH].get() == number)
}

fn hang(branches: &[CellOf<Branch>], parent: u32, side: usize, child: u32) {
    branches[parent as usize].sides[side].set(child);
    if child != 0 {
        branches[child as usize].parent.set(parent);
    }
}

/// Rotates a branch into its parent's place.
fn lift(branches: &[CellOf<Branch>], number: u32) {
    let (parent, side) = (branches[number as usize].parent.get(), side_of(branches, number));
    hang(branches, branches[parent as usize].parent.get(), side_of(branches, parent), number);
    hang(branches, parent, side, branches[number as usize].sides[1 - side].get());
    hang(branches, number, 1 - side, parent);
}
