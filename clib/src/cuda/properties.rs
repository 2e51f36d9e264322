//! A device's properties and attributes.

use cuport::memory::Out;
use cuport::{DeviceHandle, Dim3, Result, Storable};

use super::device::device;
use super::error::answer;
use crate::Object;

/// Defines the struct from its fields that are attributes, each with its `cudaDeviceAttr` number.
macro_rules! device_properties {
    ($($field:ident: $ty:ty = $attribute:literal,)* ; $($extra:ident: $extra_ty:ty = $extra_attribute:literal,)*
        ; $($sides:ident: $count:literal = $first:literal,)*) => {
        /// `cudaDeviceProp`.
        #[derive(Clone, Copy, Storable)]
        pub struct CudaDeviceProp {
            /// The product name, ended by a zero.
            pub name: [i8; 256],
            /// The largest block.
            pub max_threads_dim: [i32; 3],
            /// The largest grid.
            pub max_grid_size: [i32; 3],
            /// Bytes of global memory.
            pub total_global_mem: u64,
            $(#[doc = concat!("The attribute numbered ", $attribute, ".")] pub $field: $ty,)*
            $(#[doc = concat!("The attribute numbered ", $extra_attribute, ", or 0.")] pub $extra: $extra_ty,)*
            $(#[doc = concat!("The attributes from number ", $first, " on.")] pub $sides: [i32; $count],)*
        }

        fn describe(device: DeviceHandle) -> Result<CudaDeviceProp> {
            let properties = device.properties()?;
            let axes = |size: Dim3| [size.x, size.y, size.z].map(u32::cast_signed);
            let or_zero = |attribute| device.attribute(attribute).unwrap_or(0);
            let mut name = [0; 256];
            name[..255].iter_mut().zip(properties.name.bytes()).for_each(|(to, byte)| *to = byte.cast_signed());
            Ok(CudaDeviceProp {
                name,
                max_threads_dim: axes(properties.limits.block),
                max_grid_size: axes(properties.limits.grid),
                total_global_mem: properties.total_memory as u64,
                $($field: device.attribute($attribute)? as $ty,)*
                $($extra: or_zero($extra_attribute) as $extra_ty,)*
                $($sides: std::array::from_fn(|side| or_zero($first + side as i32)),)*
            })
        }
    };
}

device_properties! {
    shared_mem_per_block: u64 = 8,
    total_const_mem: u64 = 9,
    mem_pitch: u64 = 11,
    texture_alignment: u64 = 14,
    shared_mem_per_multiprocessor: u64 = 81,
    shared_mem_per_block_optin: u64 = 97,
    major: i32 = 75,
    minor: i32 = 76,
    multi_processor_count: i32 = 16,
    warp_size: i32 = 10,
    max_threads_per_block: i32 = 1,
    max_threads_per_multi_processor: i32 = 39,
    max_blocks_per_multi_processor: i32 = 106,
    regs_per_block: i32 = 12,
    regs_per_multiprocessor: i32 = 82,
    clock_rate: i32 = 13,
    memory_clock_rate: i32 = 36,
    memory_bus_width: i32 = 37,
    l2_cache_size: i32 = 38,
    device_overlap: i32 = 15,
    async_engine_count: i32 = 40,
    concurrent_kernels: i32 = 31,
    kernel_exec_timeout_enabled: i32 = 17,
    integrated: i32 = 18,
    can_map_host_memory: i32 = 19,
    unified_addressing: i32 = 41,
    compute_mode: i32 = 20,
    ecc_enabled: i32 = 32,
    tcc_driver: i32 = 35,
    pci_bus_id: i32 = 33,
    pci_device_id: i32 = 34,
    pci_domain_id: i32 = 50,
    is_multi_gpu_board: i32 = 84,
    stream_priorities_supported: i32 = 78,
    managed_memory: i32 = 83,
    concurrent_managed_access: i32 = 89,
    pageable_memory_access: i32 = 88,
    compute_preemption_supported: i32 = 90,
    cooperative_launch: i32 = 95,
    memory_pools_supported: i32 = 115,
    persisting_l2_cache_max_size: i32 = 108,
    access_policy_max_window_size: i32 = 109,
    host_register_supported: i32 = 99,
    host_native_atomic_supported: i32 = 86,
    // Those that a driver may lack.
    ;
    global_l1_cache_supported: i32 = 79,
    local_l1_cache_supported: i32 = 80,
    multi_gpu_board_group_id: i32 = 85,
    single_to_double_precision_perf_ratio: i32 = 87,
    can_use_host_pointer_for_registered_mem: i32 = 91,
    pageable_memory_access_uses_host_page_tables: i32 = 100,
    direct_managed_mem_access_from_host: i32 = 101,
    texture_pitch_alignment: u64 = 51,
    surface_alignment: u64 = 30,
    reserved_shared_mem_per_block: u64 = 111,
    max_texture_1d: i32 = 21,
    max_texture_1d_linear: i32 = 69,
    ;
    max_texture_2d: 2 = 22,
    max_texture_3d: 3 = 24,
    max_texture_1d_layered: 2 = 42,
    max_texture_2d_layered: 3 = 27,
}

impl Object for CudaDeviceProp {}

/// `cudaGetDeviceProperties`.
pub fn cuda_get_device_properties(out: impl Out<CudaDeviceProp>, ordinal: i32) -> u32 {
    answer(out, || describe(device(ordinal)?))
}

/// `cudaDeviceGetAttribute`.
pub fn cuda_device_get_attribute(out: impl Out<i32>, attribute: u32, ordinal: i32) -> u32 {
    answer(out, || device(ordinal)?.attribute(attribute.cast_signed()))
}
