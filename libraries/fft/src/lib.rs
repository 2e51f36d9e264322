//! cuFFT under its own names. On a GPU each transform goes to NVIDIA's library, once its data is known
//! to be in bounds. On the CPU it goes to `rustfft`, in `f64`.

mod layout;
mod on_cpu;

use std::sync::Arc;

use cuport::memory::Out;
use cuport::prelude::*;
use cuport_clib::cuda::{CudaStream, stream_of};
use cuport_native::{Call, DataType, Failure, Handles, Library, Native, Outcome, Statuses, answer, require};

use layout::{Layout, Problem};

static CUFFT: Library = Library::new(&["libcufft.so.12", "libcufft.so.11"], "nvidia-cufft");
static PLANS: Handles<Plan> = Handles::empty();

const STATUS: Statuses =
    Statuses { library: "cuFFT", not_initialized: 1, invalid: 4, unsupported: 16, execution_failed: 6 };
const INVALID_TYPE: u32 = 3;
const INVALID_SIZE: u32 = 8;
const FORWARD: i32 = -1;
const INVERSE: i32 = 1;

/// Each `cufftType`: its number, its name, and the types of its input and its output.
const KINDS: [(u32, &str, DataType, DataType); 6] = [
    (0x29, "C2C", DataType::C32, DataType::C32),
    (0x2a, "R2C", DataType::F32, DataType::C32),
    (0x2c, "C2R", DataType::C32, DataType::F32),
    (0x69, "Z2Z", DataType::C64, DataType::C64),
    (0x6a, "D2Z", DataType::F64, DataType::C64),
    (0x6c, "Z2D", DataType::C64, DataType::F64),
];

#[derive(Clone)]
struct Plan {
    name: &'static str,
    problem: Arc<Problem>,
    stream: PtrMut<CudaStream>,
    native: Option<Arc<Native<i32>>>,
}

/// The sizes of an array that the data lies in, its stride, and the distance between transforms.
type Embedding = (Vec<i32>, i32, i32);

fn plan(mut sizes: Vec<i32>, embeddings: Option<[Embedding; 2]>, kind: u32, batch: i32) -> Outcome<i32> {
    let known = KINDS.iter().find(|known| known.0 == kind);
    let &(_, name, input, output) =
        known.ok_or(Failure::Status(INVALID_TYPE, "there is no such type of transform".into()))?;
    let bad_size = || Failure::Status(INVALID_SIZE, "a size, a stride or the batch is out of range".into());
    let problem = Problem::new(&sizes, batch, [input, output], embeddings.as_ref()).ok_or_else(bad_size)?;
    let none = (std::ptr::null(), 1, 0);
    let [a, b] =
        embeddings.as_ref().map_or([none; 2], |both| both.each_ref().map(|it| (it.0.as_ptr(), it.1, it.2)));
    let (rank, sizes) = (sizes.len() as i32, sizes.as_mut_ptr());
    // SAFETY: these are their parameters, and each array has an element for each dimension.
    let native = unsafe {
        Native::on_gpu(&CUFFT, "cufftDestroy", |plan| {
            CUFFT.call("cufftPlanMany", (plan, rank, sizes, a.0, a.1, a.2, b.0, b.1, b.2, kind, batch))
        })
    }?;
    Ok(PLANS.insert_numbered(Plan { name, problem: problem.into(), stream: PtrMut::null(), native }) as i32)
}

/// `cufftPlan1d`, `cufftPlan2d` and `cufftPlan3d`.
pub fn cufft_plan<const RANK: usize>(out: impl Out<i32>, sizes: [i32; RANK], kind: u32, batch: i32) -> u32 {
    STATUS.of(|| answer(out, || plan(sizes.into(), None, kind, batch)))
}

/// `cufftPlanMany`. Each layout is an embedding, a stride and a distance.
pub fn cufft_plan_many(
    out: impl Out<i32>,
    rank: i32,
    sizes: PtrMut<i32>,
    input: (PtrMut<i32>, i32, i32),
    output: (PtrMut<i32>, i32, i32),
    kind: u32,
    batch: i32,
) -> u32 {
    let read = |array: PtrMut<i32>| Vec::from_iter((0..rank.min(4)).map(|index| (array + index).read()));
    let is_embedded = !input.0.is_null() && !output.0.is_null();
    let embeddings =
        is_embedded.then(|| [input, output].map(|(array, stride, distance)| (read(array), stride, distance)));
    STATUS.of(|| answer(out, || plan(read(sizes), embeddings, kind, batch)))
}

/// `cufftSetStream`.
pub fn cufft_set_stream(plan: i32, stream: PtrMut<CudaStream>) -> u32 {
    STATUS.of(|| PLANS.update(plan as u64, |plan| plan.stream = stream))
}

/// `cufftDestroy`.
pub fn cufft_destroy(plan: i32) -> u32 {
    STATUS.of(|| PLANS.remove(plan as u64).map(drop))
}

fn execute(plan: i32, wanted: &str, input: PtrMut<Void>, output: PtrMut<Void>, direction: i32) -> Outcome {
    let Plan { name, problem, stream, native } = PLANS.get(plan as u64)?;
    require(name == wanted, "the plan is for another type of transform")?;
    require([FORWARD, INVERSE].contains(&direction), "there is no such direction")?;
    let layouts = problem.layouts(input == output);
    let mut call = Call::on(stream_of(stream)?);
    let mut operand = |name, start, layout: &Layout| call.operand(name, start, layout.ty, layout.reach());
    let (input, output) = (operand("idata", input, &layouts[0])?, operand("odata", output, &layouts[1])?);
    let on_cpu = move || {
        on_cpu::transform(&problem, &layouts, input, output, direction == INVERSE);
        Ok(())
    };
    call.enqueue(on_cpu, move |stream| {
        let handle = native.as_ref().ok_or(Failure::Handle)?.lock();
        // SAFETY: these are their parameters, and the data is in bounds. Only complex transforms take a direction.
        unsafe {
            CUFFT.call("cufftSetStream", (*handle, stream))?;
            match input.ty == output.ty {
                true => CUFFT
                    .call(&format!("cufftExec{name}"), (*handle, input.address, output.address, direction)),
                false => CUFFT.call(&format!("cufftExec{name}"), (*handle, input.address, output.address)),
            }
        }
    })
}

macro_rules! transforms {
    ($($function:ident $name:literal ($($parameter:ident)?) => $direction:expr;)*) => {$(
        #[doc = concat!("`cufftExec", $name, "`.")]
        pub fn $function(plan: i32, input: impl AnyPtr, output: impl AnyPtr $(, $parameter: i32)?) -> u32 {
            STATUS.of(|| execute(plan, $name, input.to_void(), output.to_void(), $direction))
        }
    )*};
}

transforms! {
    cufft_exec_c2c "C2C" (direction) => direction;
    cufft_exec_z2z "Z2Z" (direction) => direction;
    cufft_exec_r2c "R2C" () => FORWARD;
    cufft_exec_d2z "D2Z" () => FORWARD;
    cufft_exec_c2r "C2R" () => INVERSE;
    cufft_exec_z2d "Z2D" () => INVERSE;
}
