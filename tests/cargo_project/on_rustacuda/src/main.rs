#[macro_use]
extern crate rustacuda;
#[macro_use]
extern crate rustacuda_derive;
extern crate rustacuda_core;

use rustacuda::error::CudaResult;
use rustacuda::prelude::*;
use std::ffi::CString;

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Line {
    slope: i32,
    offset: i32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rustacuda::init(CudaFlags::empty())?;
    let _context = Context::create_and_push(ContextFlags::MAP_HOST | ContextFlags::SCHED_AUTO, Device::get_device(0)?)?;
    let module = Module::load_from_string(&CString::new(include_str!(concat!(env!("OUT_DIR"), "/scale.ptx")))?)?;
    let stream = Stream::new(StreamFlags::NON_BLOCKING, None)?;
    println!("non-blocking: {}", stream.get_flags()?.contains(StreamFlags::NON_BLOCKING));

    let mut values = DeviceBuffer::from_slice(&[1, 2, 3, 4])?;
    let mut unified = UnifiedBuffer::new(&5, 2)?;
    let line = Line { slope: 10, offset: 1 };
    unsafe {
        // The driver reads an `int` from the first bytes of this `usize`.
        launch!(module.scale<<<1, 32, 0, stream>>>(values[1..].as_device_ptr(), 2usize, line))?;
        launch!(module.scale<<<1, 32, 0, stream>>>(unified.as_unified_ptr(), 1, line))?;
    }
    stream.add_callback(Box::new(move |status: CudaResult<()>| println!("{:?}", status)))?;
    stream.synchronize()?;

    let mut host = [0; 4];
    values.copy_to(&mut host)?;
    println!("{:?} {:?}", host, unified.as_slice());
    Ok(())
}
