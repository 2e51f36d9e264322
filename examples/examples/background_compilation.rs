//! A kernel compiles on another thread while the host prepares its input.

use cuport::prelude::*;

const BLOCK: u32 = 64;

#[kernel]
fn negate(values: PtrMut<i32>) {
    let i = thread_idx().x;
    values[i] = -values[i];
}

fn main() -> Result<()> {
    // The code depends on the sizes of the launch and of its buffers, and not on what those hold.
    let buffer = Buffer::zeroed(BLOCK as usize)?;
    let compiled = negate(&buffer).compile(1, BLOCK)?;
    buffer.copy_from(&Vec::from_iter(0..BLOCK as i32))?;

    // A failure arrives here, with the compiler's log.
    compiled.synchronize()?;
    negate(&buffer).launch(1, BLOCK)?;

    let last = buffer.to_vec()?[63];
    println!("the last value is {last}");
    assert_eq!(last, -63);
    Ok(())
}

#[test]
fn runs() -> Result<()> {
    main()
}
