//! cust and cuport take turns on one buffer and one stream, with no copy. It needs a GPU, and a toolkit to build:
//!
//! `CUDA_LIBRARY_PATH=$CONDA_PREFIX cargo run --example cust_interop --features cust`

use std::sync::Arc;

use cuport::prelude::*;
use cust::launch;
use cust::memory::{CopyDestination, DeviceBuffer};
use cust::stream::StreamFlags;

/// `values[threadIdx.x] += 1`
const INCREMENT: &str = "
.version 7.0
.target sm_70
.address_size 64
.visible .entry increment(.param .u64 values) {
    .reg .u32 %i, %value;
    .reg .u64 %address;
    ld.param.u64 %address, [values];
    mov.u32 %i, %tid.x;
    mad.wide.u32 %address, %i, 4, %address;
    ld.u32 %value, [%address];
    add.u32 %value, %value, 1;
    st.u32 [%address], %value;
    ret;
}";

#[kernel]
fn double(values: PtrMut<u32>) {
    values[thread_idx().x] *= 2;
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let _context = cust::quick_init()?;
    let module = cust::module::Module::from_ptx(INCREMENT, &[])?;
    let theirs = Arc::new(cust::stream::Stream::new(StreamFlags::DEFAULT, None)?);
    let ours = Stream::from_cust(&theirs)?;

    let from_cust = Buffer::from_cust(DeviceBuffer::from_slice(&[1u32, 2, 3, 4])?)?;
    let from_cuport = Buffer::from_slice(&[1u32, 2, 3, 4])?;
    for (maker, values) in [("cust", &from_cust), ("cuport", &from_cuport)] {
        // SAFETY: the buffer outlives the slice, whose launch goes through `with_raw`.
        let slice = unsafe { values.as_cust() }?;
        double(values).on(&ours).launch(1, 4)?;
        // SAFETY: the four threads write the four elements.
        ours.with_raw(|_| unsafe { launch!(module.increment<<<1, 4, 0, theirs>>>(slice.as_device_ptr())) })??;
        double(values).on(&ours).launch(1, 4)?;

        let (seen_by_cuport, mut seen_by_cust) = (values.read()?, [0; 4]);
        slice.copy_to(&mut seen_by_cust)?;
        println!("{maker}'s buffer: cuport reads {seen_by_cuport:?}, cust reads {seen_by_cust:?}");
        assert!(seen_by_cuport == [6, 10, 14, 18] && seen_by_cust == [6, 10, 14, 18]);
    }
    Ok(())
}
