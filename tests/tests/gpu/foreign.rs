//! Kernels that stay CUDA, and handles that other libraries share.

use cuport::driver::Driver;
use cuport::foreign::{Kernel, Module};
use cuport::prelude::*;
use cuport::{Code, nvrtc};

use crate::{has_nvrtc, on_gpu, turn};

const SOURCE: &str = r#"
struct Span { char tag; float* start; int count; };
__constant__ float offset;
namespace math { template <int K> __global__ void scale(Span span) {
    if (threadIdx.x < span.count) span.start[threadIdx.x] = K * span.start[threadIdx.x] + offset + span.tag;
} }
extern "C" __global__ void fill(float* x, float value) { x[threadIdx.x] = value; }
"#;

const PTX: &str = "
.version 7.0
.target sm_70
.address_size 64
.visible .entry store(.param .u64 target, .param .f32 value) {
    .reg .u64 %target;
    .reg .f32 %value;
    ld.param.u64 %target, [target];
    ld.param.f32 %value, [value];
    st.f32 [%target], %value;
    ret;
}";

#[derive(Clone, Copy, Device)]
struct Span {
    tag: i8,
    start: PtrMut<f32>,
    count: i32,
}

static OFFSET: Constant<f32> = Constant::new(|| 0.5);
static CODE: Module = Module::cuda_with_uniforms(SOURCE, &["math::scale<3>"], &[("offset", OFFSET.symbol())]);
static FILL: Kernel<(PtrMut<f32>, f32)> = Kernel::new(&CODE, "fill");

fn skips() -> bool {
    if !on_gpu() {
        eprintln!("skipped: foreign kernels need a GPU");
    }
    !on_gpu()
}

#[test]
fn source_is_checked_without_a_gpu() {
    if has_nvrtc() {
        Module::check_cuda(SOURCE, &["math::scale<3>", "offset"], 90).unwrap();
        let error = Module::check_cuda(SOURCE, &["math::absent"], 90).unwrap_err();
        assert!(error.message().contains("absent"), "{error}");
    }
}

#[test]
fn a_launch_runs_on_a_gpu_and_is_refused_on_the_cpu() {
    let (_turn, x) = (turn(), Buffer::<f32>::zeroed(4).unwrap());
    // SAFETY: the threads write the first two elements.
    let outcome = unsafe { FILL.call((x.ptr_mut(), 1.5)) }.launch(1, 2);
    if on_gpu() {
        outcome.unwrap();
        assert_eq!(x.read().unwrap(), [1.5, 1.5, 0.0, 0.0]);
    } else {
        assert!(outcome.unwrap_err().message().contains("`fill` is CUDA code"));
        assert_eq!(x.device_address().unwrap_err().code(), Code::NOT_SUPPORTED);
    }
}

#[test]
fn templates_structs_and_uniforms_reach_the_kernel() -> Result<()> {
    if skips() {
        return Ok(());
    }
    let (_turn, x) = (turn(), Buffer::from_slice(&[1.0, 2.0, 3.0, 4.0])?);
    let scale = Kernel::<(Span,)>::new(&CODE, "math::scale<3>");
    for (start, offset) in [(1, 0.5), (2, 100.0)] {
        OFFSET.upload(offset)?;
        // SAFETY: the span is one element of the buffer.
        unsafe { scale.call((Span { tag: 10, start: x.ptr_mut() + start, count: 1 },)) }.launch(1, 32)?;
    }
    assert_eq!(x.read()?, [1.0, 16.5, 119.0, 4.0]);
    Ok(())
}

#[test]
fn ptx_and_cubins_load_and_a_wrong_signature_is_refused() -> Result<()> {
    if skips() {
        return Ok(());
    }
    let (_turn, x) = (turn(), Buffer::<f32>::zeroed(2)?);
    let (major, minor) = DeviceHandle::current()?.properties()?.compute_capability;
    let cubin = nvrtc::compile("fill", SOURCE, 10 * major + minor, Default::default())?;
    // SAFETY: both images are whole, each kernel writes one element, and the last two are never run.
    unsafe {
        let (ptx, cubin) = (Module::from_image(PTX.into()), Module::from_image(cubin));
        Kernel::new(ptx, "store").call((x.ptr_mut(), 7f32)).launch(1, 1)?;
        Kernel::new(cubin, "fill").call((x.ptr_mut() + 1, 8f32)).launch(1, 1)?;
        let error = Kernel::new(ptx, "store").call((x.ptr_mut(), 7f64)).launch(1, 1).unwrap_err();
        assert!(error.message().contains("[8, 4] bytes, not [8, 8]"), "{error}");
        assert_eq!(
            Kernel::new(ptx, "absent").call(()).launch(1, 1).unwrap_err().code(),
            Code::SYMBOL_NOT_FOUND
        );
    }
    assert_eq!(x.read()?, [7.0, 8.0]);
    Ok(())
}

#[test]
fn raw_handles_go_both_ways() -> Result<()> {
    if skips() {
        return Ok(());
    }
    let (_turn, driver) = (turn(), Driver::get()?);
    let (stream, bytes) = (Stream::non_blocking()?, Buffer::<u8>::zeroed(4)?);
    let (handle, address) = (stream.with_raw(|handle| handle)?, bytes.device_address()?);
    // SAFETY: each owner keeps its handle valid, and the fill stays within the buffer.
    let (same_stream, same_bytes) = unsafe {
        stream
            .with_raw(|handle| (driver.cuMemsetD8Async)(address, 7, 3, handle))?
            .check("cuMemsetD8Async")?;
        (Stream::from_raw(handle, stream)?, Buffer::<u8>::from_raw_parts(address, 4, bytes.share())?)
    };
    assert_eq!(bytes.read()?, [7, 7, 7, 0]);
    same_stream.fill_bytes(&same_bytes.slice(1..2)?, 9)?;
    assert!(same_stream.options().non_blocking);
    assert_eq!(same_bytes.read()?, [7, 9, 7, 0]);
    Ok(())
}
