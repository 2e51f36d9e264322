//! Makes the source of random kernels whose results do not depend on the order of their threads.
//!
//! A kernel is short, since rustc takes most of a test's time. Its sizes, steps and divisors come from its
//! arguments, so that each launch of it is another case.

mod expressions;
mod random;
mod statements;

use std::fmt::Write;
use std::ops::Range;

use random::Random;

const INTEGERS: [&str; 10] = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "isize", "usize"];

/// The names in scope.
#[derive(Clone)]
struct Scope {
    /// `i32`s that are usually small and not negative.
    indexes: Vec<String>,
    /// Those among them that may be assigned.
    counters: Vec<String>,
    /// Mutable integers, with their types.
    numbers: Vec<(String, &'static str)>,
    /// Whether all threads of a block get here together.
    is_uniform: bool,
    /// Whether `break` leaves a loop that has no barrier.
    can_break: bool,
    depth: usize,
}

struct Generator {
    random: Random,
    scope: Scope,
    names: usize,
    /// The buffers that no statement has used yet. Each has one access, so a test can tell if that is proved.
    unused: Vec<&'static str>,
    /// The one atomic operation on `sums`; different ones would not commute.
    atomic: &'static str,
    /// Whether indexes may depend on what memory holds.
    reads_keys: bool,
}

/// A kernel for each seed, and `KERNELS`, the list of what launches them.
pub fn kernels(seeds: Range<u64>) -> String {
    let mut text: String = seeds.clone().map(kernel).collect();
    text += "pub const KERNELS: &[Kernel] = &[\n";
    for seed in seeds {
        let arguments = "x.n, x.m, x.wide, x.keys, x.a.cast(), x.b.cast(), View { data: x.c.cast(), stride: x.m }, \
                         x.marks.cast(), x.sums.cast(), x.own, x.twin";
        let _ = writeln!(text, "    Kernel {{ seed: {seed}, call: |x| random_{seed}({arguments}) }},");
    }
    text + "];\n"
}

fn kernel(seed: u64) -> String {
    let mut random = Random(seed);
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
    let [a, b, c, marks] = [(); 4].map(|()| random.pick(&INTEGERS));
    let sums = random.pick(&["i32", "u32", "i64", "u64"]);
    let mut generator = Generator {
        atomic: random.pick(&["atomic_add", "atomic_xor", "atomic_max", "atomic_or"]),
        reads_keys: random.below(2) == 0,
        random,
        scope: Scope {
            indexes: names(&["tid", "gid", "gid", "row", "column", "n", "m", "block"]),
            counters: Vec::new(),
            numbers: vec![("hash".into(), "u64")],
            is_uniform: true,
            can_break: false,
            depth: 0,
        },
        names: 0,
        unused: vec!["a", "b", "c", "marks", "sums"],
    };
    let mut body: String = (0..5).map(|_| generator.statement()).collect();
    // From here on no barrier or shuffle needs the threads that leave.
    generator.scope.is_uniform = false;
    body += &format!("if {} {{ own[gid] ^= hash; return; }}\n", generator.condition(1));
    while !generator.unused.is_empty() {
        body += &generator.statement();
    }
    format!(
        "#[kernel]
fn random_{seed}(n: i32, m: i32, wide: i64, keys: Ptr<u8>, a: Ptr<{a}>, b: Ptr<{b}>, c: View<{c}>,
    marks: PtrMut<{marks}>, sums: PtrMut<{sums}>, own: PtrMut<u64>, twin: PtrMut<u64>) {{
let (column, row) = (thread_idx().x as i32, thread_idx().y as i32);
let threads = (block_dim().x * block_dim().y) as i32;
let (tid, block) = (row * block_dim().x as i32 + column, block_idx().x as i32);
let gid = block * threads + tid;
let mut hash = wide as u64;
{body}own[gid] ^= hash;
}}

"
    )
}

impl Generator {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn chance(&mut self, one_in: usize) -> bool {
        self.random.below(one_in) == 0
    }
}
