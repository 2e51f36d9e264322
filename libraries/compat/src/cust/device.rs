//! Devices.

use cuport::DeviceHandle;

use super::error::CudaResult;

macro_rules! attributes {
    ($($name:ident = $number:literal)*) => {
        #[repr(u32)]
        #[non_exhaustive]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum DeviceAttribute { $($name = $number),* }
    };
}

attributes! {
    MaxThreadsPerBlock = 1 MaxBlockDimX = 2 MaxBlockDimY = 3 MaxBlockDimZ = 4 MaxGridDimX = 5 MaxGridDimY = 6
    MaxGridDimZ = 7 MaxSharedMemoryPerBlock = 8 TotalConstantMemory = 9 WarpSize = 10 MaxPitch = 11
    MaxRegistersPerBlock = 12 ClockRate = 13 TextureAlignment = 14 MultiprocessorCount = 16 KernelExecTimeout = 17
    Integrated = 18 CanMapHostMemory = 19 ComputeMode = 20 ConcurrentKernels = 31 EccEnabled = 32 PciBusId = 33
    PciDeviceId = 34 MemoryClockRate = 36 GlobalMemoryBusWidth = 37 L2CacheSize = 38 MaxThreadsPerMultiprocessor = 39
    AsyncEngineCount = 40 UnifiedAddressing = 41 PciDomainId = 50 ComputeCapabilityMajor = 75
    ComputeCapabilityMinor = 76 StreamPrioritiesSupported = 78 MaxSharedMemoryPerMultiprocessor = 81
    MaxRegistersPerMultiprocessor = 82 ManagedMemory = 83 PageableMemoryAccess = 88 ConcurrentManagedAccess = 89
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Device(pub(super) usize);

#[derive(Clone, Debug)]
pub struct Devices(std::ops::Range<u32>);

impl Device {
    pub fn num_devices() -> CudaResult<u32> {
        Ok(DeviceHandle::count()? as u32)
    }

    pub fn get_device(ordinal: u32) -> CudaResult<Device> {
        Ok(Device(DeviceHandle::get(ordinal as usize)?.ordinal()))
    }

    pub fn devices() -> CudaResult<Devices> {
        Ok(Devices(0..Device::num_devices()?))
    }

    pub fn total_memory(self) -> CudaResult<usize> {
        Ok(self.native()?.properties()?.total_memory)
    }

    pub fn name(self) -> CudaResult<String> {
        Ok(self.native()?.properties()?.name)
    }

    pub fn get_attribute(self, attribute: DeviceAttribute) -> CudaResult<i32> {
        Ok(self.native()?.attribute(attribute as i32)?)
    }

    /// The same device, for cuport's own API.
    pub fn native(self) -> cuport::Result<DeviceHandle> {
        DeviceHandle::get(self.0)
    }
}

impl Iterator for Devices {
    type Item = CudaResult<Device>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(Device::get_device)
    }
}
