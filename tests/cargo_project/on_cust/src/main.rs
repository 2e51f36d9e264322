extern crate cust as gpu;
mod device;

use std::ffi::CString;
use std::sync::atomic::{AtomicU32, Ordering};

use gpu::memory::{AsyncCopyDestination, DeviceBox, LockedBuffer};
use gpu::prelude::*;
use gpu::stream::StreamWaitEventFlags;

use crate::device::{Code, Field, Particle, PTX};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let _context = gpu::quick_init()?;
    let module = Code::from_ptx(PTX, &[])?;
    let first = Stream::new(StreamFlags::NON_BLOCKING, None)?;
    let second = Stream::new(StreamFlags::NON_BLOCKING, None)?;
    println!("non-blocking: {}", first.get_flags()?.contains(StreamFlags::NON_BLOCKING));

    module.get_global::<f32>(&CString::new("drift")?)?.copy_from(&0.25)?;
    let speeds = [1.0f32, 2.0, 3.0, 4.0].as_dbuf()?;
    let particles = DeviceBuffer::from_slice(&[Particle::default(); 4])?;
    let field = Field { speeds: speeds.index(1..).as_device_ptr(), count: 3 };
    let advance = module.get_function("advance")?;
    let (_, block) = advance.suggested_launch_configuration(0, 64.into())?;
    for time in [0.5f32, 2.0] {
        unsafe { launch!(advance<<<1, block, 0, first>>>(particles.as_device_ptr(), field, time))? };
    }

    let advanced = Event::new(EventFlags::DISABLE_TIMING)?;
    advanced.record(&first)?;
    second.wait_event(advanced, StreamWaitEventFlags::DEFAULT)?;
    let total = DeviceBox::new(&0i32)?;
    let mut host = LockedBuffer::new(&Particle::default(), 4)?;
    unsafe {
        gpu::launch!(module.countSteps<<<1, (4, 1), 0, second>>>(particles.as_device_ptr(), total.as_device_ptr()))?;
        particles.async_copy_to(&mut host, &second)?;
    }
    let calls = AtomicU32::new(0);
    second.add_callback(Box::new(|| _ = calls.fetch_add(1, Ordering::SeqCst)))?;
    second.add_callback(Box::new(move || println!("called back, with blocks of {block}")))?;
    second.synchronize()?;

    println!("{:?}", host.iter().map(|particle| particle.position).collect::<Vec<_>>());
    println!("{} steps, {} call", total.as_host_value()?, calls.into_inner());
    println!("{:?}", module.get_function("absent").err());
    Ok(())
}
