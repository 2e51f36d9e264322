//! Choosing, waiting for and configuring devices.

use cuport::memory::Out;
use cuport::{Code, DeviceHandle, Error, Result};

use super::error::{answer, require, require_flags, status};
use super::event::EVENTS;
use super::stream::STREAMS;
use super::texture::forget_freed_textures;

/// The version of the API that the translator's headers declare.
const API_VERSION: i32 = 13_000;

pub(super) fn device(ordinal: i32) -> Result<DeviceHandle> {
    let negative = |_| Error::new(Code::INVALID_DEVICE, format!("there is no device {ordinal}"));
    DeviceHandle::get(usize::try_from(ordinal).map_err(negative)?)
}

/// `cudaGetDeviceCount`.
pub fn cuda_get_device_count(mut out: impl Out<i32>) -> u32 {
    out.put(0);
    answer(out, || Ok(DeviceHandle::count()? as i32))
}

/// `cudaGetDevice`.
pub fn cuda_get_device(out: impl Out<i32>) -> u32 {
    answer(out, || Ok(DeviceHandle::current()?.ordinal() as i32))
}

/// `cudaSetDevice`.
pub fn cuda_set_device(ordinal: i32) -> u32 {
    status(|| device(ordinal).map(DeviceHandle::make_current))
}

/// `cudaDeviceSynchronize`.
#[track_caller]
pub fn cuda_device_synchronize() -> u32 {
    status(cuport::device_synchronize)
}

/// `cudaDeviceReset`. It destroys the device's streams and events too.
#[track_caller]
pub fn cuda_device_reset() -> u32 {
    status(|| {
        let device = DeviceHandle::current()?;
        device.reset()?;
        STREAMS.remove_where(|stream| stream.device() == device);
        EVENTS.remove_where(|event| event.device() == device);
        forget_freed_textures();
        Ok(())
    })
}

/// `cudaDeviceGetLimit`.
pub fn cuda_device_get_limit(out: impl Out<u64>, limit: u32) -> u32 {
    answer(out, || Ok(DeviceHandle::current()?.limit(limit)? as u64))
}

/// `cudaDeviceSetLimit`.
pub fn cuda_device_set_limit(limit: u32, bytes: u64) -> u32 {
    status(|| DeviceHandle::current()?.set_limit(limit, bytes as usize))
}

/// `cudaDeviceGetStreamPriorityRange`. Either pointer may be null.
pub fn cuda_device_get_stream_priority_range(mut least: impl Out<i32>, mut greatest: impl Out<i32>) -> u32 {
    status(|| {
        let range = DeviceHandle::current()?.priority_range()?;
        least.put(range.0);
        greatest.put(range.1);
        Ok(())
    })
}

/// `cudaDeviceCanAccessPeer`.
pub fn cuda_device_can_access_peer(out: impl Out<i32>, ordinal: i32, peer: i32) -> u32 {
    answer(out, || Ok(device(ordinal)?.can_access_peer(device(peer)?)?.into()))
}

/// `cudaDeviceEnablePeerAccess`.
pub fn cuda_device_enable_peer_access(peer: i32, flags: u32) -> u32 {
    status(|| {
        require_flags(flags, 0)?;
        DeviceHandle::current()?.enable_peer_access(device(peer)?)
    })
}

/// `cudaDeviceDisablePeerAccess`.
pub fn cuda_device_disable_peer_access(peer: i32) -> u32 {
    status(|| DeviceHandle::current()?.disable_peer_access(device(peer)?))
}

/// `cudaRuntimeGetVersion`.
pub fn cuda_runtime_get_version(out: impl Out<i32>) -> u32 {
    answer(out, || Ok(API_VERSION))
}

/// `cudaDriverGetVersion`: the version of the API that the port is given, whatever driver is beneath.
pub fn cuda_driver_get_version(out: impl Out<i32>) -> u32 {
    cuda_runtime_get_version(out)
}

/// `cudaSetDeviceFlags`. They only tune waiting, and host memory is always mapped, so they are just checked.
pub fn cuda_set_device_flags(flags: u32) -> u32 {
    status(|| require_flags(flags, 0xff))
}

/// `cudaDeviceSetCacheConfig` and `cudaFuncSetCacheConfig`: a hint, which is checked and not followed.
pub fn cuda_set_cache_config(preference: u32) -> u32 {
    status(|| require(preference <= 3, "there is no such cache configuration"))
}

/// `cudaDeviceSetSharedMemConfig` and `cudaFuncSetSharedMemConfig`. Current GPUs have one bank size.
pub fn cuda_set_shared_mem_config(bank_size: u32) -> u32 {
    status(|| require(bank_size <= 2, "there is no such bank size"))
}

/// `cudaProfilerStart`, as it is when no profiler is attached.
pub fn cuda_profiler_start() -> u32 {
    status(|| DeviceHandle::current().map(drop))
}

/// `cudaProfilerStop`, likewise.
pub fn cuda_profiler_stop() -> u32 {
    cuda_profiler_start()
}

/// `cudaCtxResetPersistingL2Cache`. No line persists, since access policies are not followed.
pub fn cuda_ctx_reset_persisting_l2_cache() -> u32 {
    status(|| DeviceHandle::current().map(drop))
}
