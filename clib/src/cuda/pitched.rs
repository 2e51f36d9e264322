//! Two- and three-dimensional memory, whose rows are a pitch apart.

use cuport::memory::{AnyPtr, Out, Pointer, Ptr, PtrMut, Void};
use cuport::raw::{self, Extent, Pitched};
use cuport::{Device, Result, Storable, Stream};

use super::copy::copy_stream;
use super::error::{answer, require, status};
use super::handle::{CudaArray, CudaStream};
use super::stream_of;
use super::texture::ARRAYS;
use crate::Object;

/// `cudaExtent`.
#[derive(Clone, Copy, Device)]
pub struct CudaExtent {
    /// Bytes in a row.
    pub width: u64,
    /// Rows in a slice.
    pub height: u64,
    /// Slices.
    pub depth: u64,
}

/// `cudaPos`.
#[derive(Clone, Copy, Device)]
pub struct CudaPos {
    /// The byte in a row.
    pub x: u64,
    /// The row in a slice.
    pub y: u64,
    /// The slice.
    pub z: u64,
}

/// `cudaPitchedPtr`.
#[derive(Clone, Copy, Device)]
pub struct CudaPitchedPtr {
    /// The first byte.
    pub ptr: PtrMut<Void>,
    /// Bytes from one row to the next.
    pub pitch: u64,
    /// The logical width.
    pub xsize: u64,
    /// Rows from one slice to the next.
    pub ysize: u64,
}

/// `cudaMemcpy3DParms`.
#[derive(Clone, Copy, Storable)]
pub struct CudaMemcpy3dParms {
    /// The source, if it is an array. Its corner and the width then count texels.
    pub src_array: PtrMut<CudaArray>,
    /// The box's corner in the source.
    pub src_pos: CudaPos,
    /// The source.
    pub src_ptr: CudaPitchedPtr,
    /// The target, if it is an array.
    pub dst_array: PtrMut<CudaArray>,
    /// The box's corner in the target.
    pub dst_pos: CudaPos,
    /// The target.
    pub dst_ptr: CudaPitchedPtr,
    /// The box's size.
    pub extent: CudaExtent,
    /// A `cudaMemcpyKind`.
    pub kind: u32,
}

impl Object for CudaExtent {}
impl Object for CudaPos {}
impl Object for CudaPitchedPtr {}
impl Object for CudaMemcpy3dParms {}

/// `make_cudaExtent`.
pub fn make_cuda_extent(width: u64, height: u64, depth: u64) -> CudaExtent {
    CudaExtent { width, height, depth }
}

/// `make_cudaPos`.
pub fn make_cuda_pos(x: u64, y: u64, z: u64) -> CudaPos {
    CudaPos { x, y, z }
}

/// `make_cudaPitchedPtr`.
pub fn make_cuda_pitched_ptr(ptr: PtrMut<Void>, pitch: u64, xsize: u64, ysize: u64) -> CudaPitchedPtr {
    CudaPitchedPtr { ptr, pitch, xsize, ysize }
}

impl From<CudaExtent> for Extent {
    fn from(extent: CudaExtent) -> Self {
        Extent { width: extent.width as usize, height: extent.height as usize, depth: extent.depth as usize }
    }
}

impl CudaPitchedPtr {
    pub(super) fn at(self, corner: CudaPos) -> Pitched {
        // Saturates, so that a wild corner is out of bounds rather than wrapped.
        let row = corner.z.saturating_mul(self.ysize).saturating_add(corner.y);
        let offset = row.saturating_mul(self.pitch).saturating_add(corner.x);
        let pointer = self.ptr.raw().byte_add(i64::try_from(offset).unwrap_or(i64::MAX));
        Pitched { pointer, pitch: self.pitch as usize, rows_per_slice: self.ysize as usize }
    }
}

fn rows(pointer: impl AnyPtr, pitch: u64) -> Pitched {
    Pitched::rows(pointer.to_raw(), pitch as usize)
}

fn rectangle(width: u64, height: u64) -> Extent {
    Extent::rows(width as usize, height as usize)
}

/// `cudaMallocPitch`.
#[track_caller]
pub fn cuda_malloc_pitch<T, A>(
    out: impl Out<Pointer<T, A>>,
    mut pitch: impl Out<u64>,
    width: u64,
    height: u64,
) -> u32 {
    answer(out, || {
        let (pointer, row_bytes) = raw::allocate_pitched(width as usize, height as usize)?;
        pitch.put(row_bytes as u64);
        Ok(Pointer::from_raw(pointer))
    })
}

/// `cudaMalloc3D`.
#[track_caller]
pub fn cuda_malloc_3d(out: impl Out<CudaPitchedPtr>, extent: CudaExtent) -> u32 {
    answer(out, || {
        let all_rows = extent.height.saturating_mul(extent.depth);
        let (pointer, pitch) = raw::allocate_pitched(extent.width as usize, all_rows as usize)?;
        Ok(make_cuda_pitched_ptr(Pointer::from_raw(pointer), pitch as u64, extent.width, extent.height))
    })
}

/// `cudaMemcpy2D`.
#[track_caller]
pub fn cuda_memcpy_2d(
    target: impl AnyPtr,
    target_pitch: u64,
    source: impl AnyPtr,
    source_pitch: u64,
    width: u64,
    height: u64,
    direction: u32,
) -> u32 {
    let (target, source) = (rows(target, target_pitch), rows(source, source_pitch));
    status(|| {
        raw::copy_pitched(target, source, rectangle(width, height), &copy_stream(direction, PtrMut::null())?)
    })
}

/// `cudaMemcpy2DAsync`.
#[expect(clippy::too_many_arguments, reason = "CUDA's signature")]
#[track_caller]
pub fn cuda_memcpy_2d_async(
    target: impl AnyPtr,
    target_pitch: u64,
    source: impl AnyPtr,
    source_pitch: u64,
    width: u64,
    height: u64,
    direction: u32,
    stream: PtrMut<CudaStream>,
) -> u32 {
    let (target, source) = (rows(target, target_pitch), rows(source, source_pitch));
    status(|| {
        raw::copy_pitched_async(target, source, rectangle(width, height), &copy_stream(direction, stream)?)
    })
}

/// `cudaMemcpy3D`.
#[track_caller]
pub fn cuda_memcpy_3d(parameters: Ptr<CudaMemcpy3dParms>) -> u32 {
    copy_box(parameters, PtrMut::null(), raw::copy_pitched)
}

/// `cudaMemcpy3DAsync`.
#[track_caller]
pub fn cuda_memcpy_3d_async(parameters: Ptr<CudaMemcpy3dParms>, stream: PtrMut<CudaStream>) -> u32 {
    copy_box(parameters, stream, raw::copy_pitched_async)
}

fn copy_box(
    parameters: Ptr<CudaMemcpy3dParms>,
    stream: PtrMut<CudaStream>,
    copy: fn(Pitched, Pitched, Extent, &Stream) -> Result<()>,
) -> u32 {
    status(|| {
        require(!parameters.is_null(), "the parameters of the copy are null")?;
        let parameters = parameters.read();
        let (target, target_unit) = box_corner(parameters.dst_array, parameters.dst_ptr, parameters.dst_pos)?;
        let (source, source_unit) = box_corner(parameters.src_array, parameters.src_ptr, parameters.src_pos)?;
        let width = parameters.extent.width.saturating_mul(target_unit.max(source_unit));
        let extent = CudaExtent { width, ..parameters.extent };
        copy(target, source, extent.into(), &copy_stream(parameters.kind, stream)?)
    })
}

/// Where a box starts, and the bytes in a unit of its width.
fn box_corner(array: PtrMut<CudaArray>, memory: CudaPitchedPtr, corner: CudaPos) -> Result<(Pitched, u64)> {
    if array.is_null() {
        return Ok((memory.at(corner), 1));
    }
    let array = ARRAYS.get(array)?;
    let x = corner.x.saturating_mul(array.texel_bytes);
    Ok((array.memory.at(CudaPos { x, ..corner }), array.texel_bytes))
}

/// `cudaMemset2D`.
#[track_caller]
pub fn cuda_memset_2d(target: impl AnyPtr, pitch: u64, byte: i32, width: u64, height: u64) -> u32 {
    status(|| {
        raw::fill_pitched(
            rows(target, pitch),
            byte as u8,
            rectangle(width, height),
            &stream_of(PtrMut::null())?,
        )
    })
}

/// `cudaMemset2DAsync`.
#[track_caller]
pub fn cuda_memset_2d_async(
    target: impl AnyPtr,
    pitch: u64,
    byte: i32,
    width: u64,
    height: u64,
    stream: PtrMut<CudaStream>,
) -> u32 {
    status(|| {
        raw::fill_pitched_async(
            rows(target, pitch),
            byte as u8,
            rectangle(width, height),
            &stream_of(stream)?,
        )
    })
}

/// `cudaMemset3D`.
#[track_caller]
pub fn cuda_memset_3d(target: CudaPitchedPtr, byte: i32, extent: CudaExtent) -> u32 {
    status(|| {
        raw::fill_pitched(
            target.at(make_cuda_pos(0, 0, 0)),
            byte as u8,
            extent.into(),
            &stream_of(PtrMut::null())?,
        )
    })
}
