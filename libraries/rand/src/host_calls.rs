//! The functions of `curand.h`. On a GPU they call NVIDIA's library.

use std::sync::{Arc, Mutex};

use cuport::memory::{Out, RawPtr};
use cuport::prelude::*;
use cuport_clib::cuda::{CudaStream, stream_of};
use cuport_native::{Call, DataType, Failure, Handles, Library, Native, Outcome, Statuses};
use cuport_native::{answer, lock, opaque};

use crate::ordering::{Distribution, Sequence, Shape};

static CURAND: Library = Library::new(&["libcurand.so.10"], "nvidia-curand");
static GENERATORS: Handles<Settings> = Handles::empty();

const STATUS: Statuses = Statuses {
    library: "cuRAND",
    not_initialized: 101,
    invalid: 104,
    unsupported: 103,
    execution_failed: 201,
};
const LENGTH_NOT_MULTIPLE: u32 = 105;

// Numbers of `curandRngType_t`.
const DEFAULT: u32 = 100;
const XORWOW: u32 = 101;
const PHILOX: u32 = 161;

opaque!(CurandGenerator "curandGenerator_t");
type Handle = PtrMut<CurandGenerator>;

#[derive(Clone)]
struct Settings {
    is_philox: bool,
    fills_host_memory: bool,
    seed: u64,
    offset: u64,
    /// The values, or for XORWOW the pairs, that calls have asked for since the offset.
    drawn: u64,
    stream: PtrMut<CudaStream>,
    /// A new seed or offset starts another, and work that is already queued keeps the old one.
    sequence: Arc<Mutex<Sequence>>,
    native: Option<Arc<Native>>,
}

fn create(kind: u32, fills_host_memory: bool) -> Outcome<Handle> {
    if ![DEFAULT, XORWOW, PHILOX].contains(&kind) {
        return Err(Failure::Unsupported(format!("cuport has XORWOW and Philox, but not generator {kind}")));
    }
    let native = match fills_host_memory {
        true => None,
        // SAFETY: the one takes a pointer to a handle and an enum, and the other that handle.
        false => unsafe {
            Native::on_gpu(&CURAND, "curandDestroyGenerator", |handle| {
                CURAND.call("curandCreateGenerator", (handle, kind))
            })
        }?,
    };
    let (is_philox, stream) = (kind == PHILOX, PtrMut::null());
    let sequence = Arc::new(Sequence::new(is_philox, 0, 0).into());
    Ok(GENERATORS.insert(Settings {
        is_philox,
        fills_host_memory,
        seed: 0,
        offset: 0,
        drawn: 0,
        stream,
        sequence,
        native,
    }))
}

/// `curandCreateGenerator`.
pub fn curand_create_generator(out: impl Out<Handle>, kind: u32) -> u32 {
    STATUS.of(|| answer(out, || create(kind, false)))
}

/// `curandCreateGeneratorHost`.
pub fn curand_create_generator_host(out: impl Out<Handle>, kind: u32) -> u32 {
    STATUS.of(|| answer(out, || create(kind, true)))
}

/// `curandDestroyGenerator`.
pub fn curand_destroy_generator(generator: Handle) -> u32 {
    STATUS.of(|| GENERATORS.remove(generator.address()).map(drop))
}

/// `curandSetStream`.
pub fn curand_set_stream(generator: Handle, stream: PtrMut<CudaStream>) -> u32 {
    STATUS.of(|| GENERATORS.update(generator.address(), |settings| settings.stream = stream))
}

/// `name` is the library's function, and `restarts` changes the settings and says whether the sequence starts again.
fn set(generator: Handle, name: &str, value: u64, restarts: impl FnOnce(&mut Settings) -> bool) -> u32 {
    STATUS.of(|| {
        let native = GENERATORS.update(generator.address(), |settings| {
            if restarts(settings) {
                settings.drawn = 0;
                settings.sequence =
                    Arc::new(Sequence::new(settings.is_philox, settings.seed, settings.offset).into());
            }
            settings.native.clone()
        })?;
        // SAFETY: both functions take a generator and an `unsigned long long`.
        native.map_or(Ok(()), |native| unsafe { native.call(name, |handle| (handle, value)) })
    })
}

/// `curandSetPseudoRandomGeneratorSeed`. As in cuRAND, the same seed again changes nothing, and another
/// keeps the position, of which Philox counts only the fours.
pub fn curand_set_seed(generator: Handle, seed: u64) -> u32 {
    set(generator, "curandSetPseudoRandomGeneratorSeed", seed, |settings| {
        if std::mem::replace(&mut settings.seed, seed) == seed {
            return false;
        }
        let Settings { is_philox, offset, drawn, .. } = *settings;
        settings.offset = offset.wrapping_add(if is_philox { (offset % 4 + drawn) / 4 } else { drawn });
        true
    })
}

/// `curandSetGeneratorOffset`.
pub fn curand_set_offset(generator: Handle, offset: u64) -> u32 {
    set(generator, "curandSetGeneratorOffset", offset, |settings| {
        settings.offset = offset;
        true
    })
}

/// `name` is the library's function.
fn generate(
    generator: Handle,
    name: &'static str,
    target: RawPtr,
    count: u64,
    distribution: Distribution,
) -> u32 {
    STATUS.of(|| {
        let Settings { is_philox, fills_host_memory, stream, sequence, native, .. } =
            GENERATORS.get(generator.address())?;
        let Distribution { shape, is_double, mean, deviation } = distribution;
        if distribution.is_paired() && !is_philox && count % 2 == 1 {
            return Err(Failure::Status(LENGTH_NOT_MULTIPLE, "XORWOW gives normal numbers in pairs".into()));
        }
        let drawn = if distribution.is_paired() && !is_philox { count / 2 } else { count };
        GENERATORS
            .update(generator.address(), |settings| settings.drawn = settings.drawn.wrapping_add(drawn))?;
        let fill = move |start: RawPtr| {
            lock(&sequence).generate(distribution, count as usize, |index, value| match shape {
                Shape::Bits => (PtrMut::<u32>::from_raw(start) + index).write(value as u32),
                _ if is_double => (PtrMut::<f64>::from_raw(start) + index).write(value),
                _ => (PtrMut::<f32>::from_raw(start) + index).write(value as f32),
            });
            Ok(())
        };
        if fills_host_memory {
            return fill(target);
        }
        let mut call = Call::on(stream_of(stream)?);
        let ty = if is_double { DataType::F64 } else { DataType::F32 };
        let target = call.operand("outputPtr", PtrMut::<Void>::from_raw(target), ty, count as usize)?;
        call.enqueue(
            move || fill(target.start),
            // SAFETY: the target holds `count` elements. Functions for pairs also take two factors of their type.
            move |stream| unsafe {
                let (native, at) = (native.as_ref().ok_or(Failure::Handle)?, target.address);
                native.call("curandSetStream", |handle| (handle, stream))?;
                match (distribution.is_paired(), is_double) {
                    (false, _) => native.call(name, |handle| (handle, at, count)),
                    (true, false) => {
                        native.call(name, |handle| (handle, at, count, mean as f32, deviation as f32))
                    }
                    (true, true) => native.call(name, |handle| (handle, at, count, mean, deviation)),
                }
            },
        )
    })
}

macro_rules! fills {
    ($($name:ident $c_name:literal $shape:ident $ty:ident $(($mean:ident, $deviation:ident))?;)*) => {$(
        #[doc = concat!("`", $c_name, "`.")]
        pub fn $name(generator: Handle, target: PtrMut<$ty>, count: u64 $(, $mean: $ty, $deviation: $ty)?) -> u32 {
            let distribution = Distribution { shape: Shape::$shape, is_double: size_of::<$ty>() == 8, mean: 0.0, deviation: 1.0 };
            $(let distribution = Distribution { mean: $mean.into(), deviation: $deviation.into(), ..distribution };)?
            generate(generator, $c_name, target.raw(), count, distribution)
        }
    )*};
}

fills! {
    curand_generate "curandGenerate" Bits u32;
    curand_generate_uniform "curandGenerateUniform" Uniform f32;
    curand_generate_uniform_double "curandGenerateUniformDouble" Uniform f64;
    curand_generate_normal "curandGenerateNormal" Normal f32 (mean, deviation);
    curand_generate_normal_double "curandGenerateNormalDouble" Normal f64 (mean, deviation);
    curand_generate_log_normal "curandGenerateLogNormal" LogNormal f32 (mean, deviation);
    curand_generate_log_normal_double "curandGenerateLogNormalDouble" LogNormal f64 (mean, deviation);
}
