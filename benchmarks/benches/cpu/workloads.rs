//! What `kernels.cu small` does on the host, for the OpenCL kernels: the same inputs, shapes and timing.

use crate::opencl::Argument::{Array, Float, Int};
use crate::opencl::{Argument, Memory, Pocl};
use crate::{Measurement, Result};

const BLOCK: usize = 256;
const TILE: usize = 32;
const TILE_ROWS: usize = 8;
const BINS: usize = 256;

const VECTOR: usize = 1 << 20;
const IMAGE: usize = 1024;
const MATRIX: usize = 256;
const BODIES: usize = 1 << 11;
const SPARSE_ROWS: usize = 1 << 15;
const SOFTMAX_ROWS: usize = 256;
const SOFTMAX_COLUMNS: usize = 1024;
const STRIDE_BLOCKS: usize = 64;
const REPEATS: usize = 5;

struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 32) as u32
    }
}

fn random<T>(count: usize, seed: u64, convert: impl Fn(u32) -> T) -> Vec<T> {
    let mut rng = Rng(seed);
    (0..count).map(|_| convert(rng.next())).collect()
}

/// Where each row starts, and the columns of its entries.
fn random_pattern(rows: usize, seed: u64) -> (Vec<u32>, Vec<u32>) {
    let (mut rng, mut starts, mut columns, mut count) = (Rng(seed), vec![0], Vec::new(), 0);
    for row in 0..rows {
        count = if row % 2 == 0 { 4 + rng.next() % 25 } else { 32 - count };
        let first = columns.len();
        columns.extend((0..count).map(|_| ((row + rows - 2048 + rng.next() as usize % 4096) % rows) as u32));
        columns[first..].sort_unstable();
        starts.push(columns.len() as u32);
    }
    (starts, columns)
}

/// Runs each kernel. Its last array is its output.
pub fn measure(pocl: &Pocl) -> Result<Vec<Measurement>> {
    let floats =
        |count, seed| pocl.upload(&random(count, seed, |bits| (bits >> 8) as f32 / 16777216.0)).map(Array);
    let zeros = |count| pocl.upload(&vec![0u32; count]).map(Array);
    let (pixels, entries, line) = (IMAGE * IMAGE, MATRIX * MATRIX, [BLOCK, 1]);
    let along = |threads: usize| [threads.div_ceil(BLOCK), 1];
    let bytes = Array(pocl.upload(&random(VECTOR, 5, |bits| (bits >> 24) as u8))?);
    let matrices =
        || Result::Ok(vec![Int(MATRIX), floats(entries, 7)?, floats(entries, 8)?, zeros(entries)?]);
    let image = |seed| Result::Ok(vec![Int(IMAGE), Int(IMAGE), floats(pixels, seed)?, zeros(pixels)?]);
    let (starts, columns) = random_pattern(SPARSE_ROWS, 10);
    let sparse = vec![
        Int(SPARSE_ROWS),
        Array(pocl.upload(&starts)?),
        Array(pocl.upload(&columns)?),
        floats(columns.len(), 11)?,
        floats(SPARSE_ROWS, 12)?,
        zeros(SPARSE_ROWS)?,
    ];
    let logits = SOFTMAX_ROWS * SOFTMAX_COLUMNS;
    let workloads = [
        ("saxpy", along(VECTOR), line, vec![Int(VECTOR), Float(2.5), floats(VECTOR, 1)?, floats(VECTOR, 2)?]),
        ("transpose", [IMAGE / TILE; 2], [TILE, TILE_ROWS], image(3)?),
        ("reduce", [STRIDE_BLOCKS, 1], line, vec![Int(VECTOR), floats(VECTOR, 4)?, zeros(STRIDE_BLOCKS)?]),
        ("histogram", [STRIDE_BLOCKS, 1], line, vec![Int(VECTOR), bytes, zeros(BINS)?]),
        ("stencil", [IMAGE / 32, IMAGE / 8], [32, 8], image(6)?),
        ("matmul_naive", [MATRIX / 16; 2], [16, 16], matrices()?),
        ("matmul_tiled", [MATRIX / TILE; 2], [TILE; 2], matrices()?),
        ("nbody", along(BODIES), line, vec![Int(BODIES), floats(4 * BODIES, 9)?, zeros(4 * BODIES)?]),
        ("spmv", along(SPARSE_ROWS), line, sparse),
        ("softmax", [SOFTMAX_ROWS, 1], line, vec![Int(SOFTMAX_COLUMNS), floats(logits, 13)?, zeros(logits)?]),
    ];
    workloads
        .into_iter()
        .map(|(name, grid, block, arguments)| time(pocl, name, grid, block, &arguments))
        .collect()
}

fn time(
    pocl: &Pocl,
    name: &str,
    grid: [usize; 2],
    block: [usize; 2],
    with: &[Argument],
) -> Result<Measurement> {
    let launch = pocl.launch(name, grid, block, with)?;
    pocl.run(&launch)?;
    let Some(&Array(output)) = with.last() else { return Err(format!("{name} has no output").into()) };
    let checksum = checksum(pocl, output, name == "histogram")?;
    pocl.run(&launch)?;
    let mut times = (0..REPEATS).map(|_| pocl.run(&launch)).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(Measurement { name: name.into(), microseconds: times[REPEATS / 2], checksum })
}

fn checksum(pocl: &Pocl, output: Memory, holds_counts: bool) -> Result<f64> {
    let magnitude = |word| if holds_counts { f64::from(word) } else { f64::from(f32::from_bits(word)).abs() };
    let words = pocl.download(output)?.into_iter().enumerate();
    Ok(words.map(|(position, word)| magnitude(word) * (1 + position % 251) as f64).sum())
}
