//! The usual constants of the C and CUDA headers.
//!
//! The translator reads this file: a port uses a constant from here if its name, type and value are the
//! header's, and otherwise defines its own. So each stands on one line, with a decimal value.

#![expect(missing_docs, reason = "each is the header's constant of that name")]

// `<stdlib.h>`
pub const EXIT_SUCCESS: i32 = 0;
pub const EXIT_FAILURE: i32 = 1;
pub const RAND_MAX: i32 = 2_147_483_647;

// `<stdio.h>`
pub const EOF: i32 = -1;
pub const BUFSIZ: i32 = 8192;
pub const FILENAME_MAX: i32 = 4096;
pub const SEEK_SET: i32 = 0;
pub const SEEK_CUR: i32 = 1;
pub const SEEK_END: i32 = 2;

// `<limits.h>`
pub const CHAR_BIT: i32 = 8;
pub const PATH_MAX: i32 = 4096;

// `<time.h>`
pub const CLOCKS_PER_SEC: i64 = 1_000_000;
pub const CLOCK_REALTIME: i32 = 0;
pub const CLOCK_MONOTONIC: i32 = 1;
pub const CLOCK_PROCESS_CPUTIME_ID: i32 = 2;
pub const CLOCK_THREAD_CPUTIME_ID: i32 = 3;
pub const CLOCK_MONOTONIC_RAW: i32 = 4;

// `<errno.h>`
pub const ENOENT: i32 = 2;
pub const ENOMEM: i32 = 12;
pub const EEXIST: i32 = 17;
pub const EINVAL: i32 = 22;
pub const ERANGE: i32 = 34;

// `<getopt.h>`
pub const NO_ARGUMENT: i32 = 0;
pub const REQUIRED_ARGUMENT: i32 = 1;
pub const OPTIONAL_ARGUMENT: i32 = 2;

// `cudaError_t`
pub const CUDA_SUCCESS: u32 = 0;
pub const CUDA_ERROR_INVALID_VALUE: u32 = 1;
pub const CUDA_ERROR_MEMORY_ALLOCATION: u32 = 2;
pub const CUDA_ERROR_INVALID_CONFIGURATION: u32 = 9;
pub const CUDA_ERROR_PRIOR_LAUNCH_FAILURE: u32 = 53;
pub const CUDA_ERROR_NO_DEVICE: u32 = 100;
pub const CUDA_ERROR_INVALID_DEVICE: u32 = 101;
pub const CUDA_ERROR_INVALID_RESOURCE_HANDLE: u32 = 400;
pub const CUDA_ERROR_NOT_READY: u32 = 600;
pub const CUDA_ERROR_ILLEGAL_ADDRESS: u32 = 700;
pub const CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED: u32 = 704;
pub const CUDA_ERROR_ASSERT: u32 = 710;
pub const CUDA_ERROR_LAUNCH_FAILURE: u32 = 719;
pub const CUDA_ERROR_NOT_SUPPORTED: u32 = 801;
pub const CUDA_ERROR_UNKNOWN: u32 = 999;

// `cudaMemcpyKind`
pub const CUDA_MEMCPY_HOST_TO_HOST: u32 = 0;
pub const CUDA_MEMCPY_HOST_TO_DEVICE: u32 = 1;
pub const CUDA_MEMCPY_DEVICE_TO_HOST: u32 = 2;
pub const CUDA_MEMCPY_DEVICE_TO_DEVICE: u32 = 3;
pub const CUDA_MEMCPY_DEFAULT: u32 = 4;

// `cudaMemoryType`
pub const CUDA_MEMORY_TYPE_UNREGISTERED: u32 = 0;
pub const CUDA_MEMORY_TYPE_HOST: u32 = 1;
pub const CUDA_MEMORY_TYPE_DEVICE: u32 = 2;
pub const CUDA_MEMORY_TYPE_MANAGED: u32 = 3;

// `cudaMemoryAdvise`
pub const CUDA_MEM_ADVISE_SET_READ_MOSTLY: u32 = 1;
pub const CUDA_MEM_ADVISE_UNSET_READ_MOSTLY: u32 = 2;
pub const CUDA_MEM_ADVISE_SET_PREFERRED_LOCATION: u32 = 3;
pub const CUDA_MEM_ADVISE_UNSET_PREFERRED_LOCATION: u32 = 4;
pub const CUDA_MEM_ADVISE_SET_ACCESSED_BY: u32 = 5;
pub const CUDA_MEM_ADVISE_UNSET_ACCESSED_BY: u32 = 6;

// `cudaStreamCaptureMode`
pub const CUDA_STREAM_CAPTURE_MODE_GLOBAL: u32 = 0;
pub const CUDA_STREAM_CAPTURE_MODE_THREAD_LOCAL: u32 = 1;
pub const CUDA_STREAM_CAPTURE_MODE_RELAXED: u32 = 2;

// `cudaStreamCaptureStatus`
pub const CUDA_STREAM_CAPTURE_STATUS_NONE: u32 = 0;
pub const CUDA_STREAM_CAPTURE_STATUS_ACTIVE: u32 = 1;
pub const CUDA_STREAM_CAPTURE_STATUS_INVALIDATED: u32 = 2;

// `cudaFuncCache`
pub const CUDA_FUNC_CACHE_PREFER_NONE: u32 = 0;
pub const CUDA_FUNC_CACHE_PREFER_SHARED: u32 = 1;
pub const CUDA_FUNC_CACHE_PREFER_L1: u32 = 2;
pub const CUDA_FUNC_CACHE_PREFER_EQUAL: u32 = 3;

// `cudaFuncAttribute`
pub const CUDA_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_MEMORY_SIZE: u32 = 8;
pub const CUDA_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: u32 = 9;

// `cudaComputeMode`
pub const CUDA_COMPUTE_MODE_DEFAULT: u32 = 0;
pub const CUDA_COMPUTE_MODE_EXCLUSIVE: u32 = 1;
pub const CUDA_COMPUTE_MODE_PROHIBITED: u32 = 2;
pub const CUDA_COMPUTE_MODE_EXCLUSIVE_PROCESS: u32 = 3;

// `cudaLimit`
pub const CUDA_LIMIT_STACK_SIZE: u32 = 0;
pub const CUDA_LIMIT_PRINTF_FIFO_SIZE: u32 = 1;
pub const CUDA_LIMIT_MALLOC_HEAP_SIZE: u32 = 2;
pub const CUDA_LIMIT_MAX_L2_FETCH_GRANULARITY: u32 = 5;
pub const CUDA_LIMIT_PERSISTING_L2_CACHE_SIZE: u32 = 6;

// `cudaDeviceAttr`
pub const CUDA_DEV_ATTR_MAX_THREADS_PER_BLOCK: u32 = 1;
pub const CUDA_DEV_ATTR_MAX_SHARED_MEMORY_PER_BLOCK: u32 = 8;
pub const CUDA_DEV_ATTR_WARP_SIZE: u32 = 10;
pub const CUDA_DEV_ATTR_CLOCK_RATE: u32 = 13;
pub const CUDA_DEV_ATTR_MULTI_PROCESSOR_COUNT: u32 = 16;
pub const CUDA_DEV_ATTR_COMPUTE_MODE: u32 = 20;
pub const CUDA_DEV_ATTR_MEMORY_CLOCK_RATE: u32 = 36;
pub const CUDA_DEV_ATTR_GLOBAL_MEMORY_BUS_WIDTH: u32 = 37;
pub const CUDA_DEV_ATTR_L2_CACHE_SIZE: u32 = 38;
pub const CUDA_DEV_ATTR_MAX_THREADS_PER_MULTI_PROCESSOR: u32 = 39;
pub const CUDA_DEV_ATTR_COMPUTE_CAPABILITY_MAJOR: u32 = 75;
pub const CUDA_DEV_ATTR_COMPUTE_CAPABILITY_MINOR: u32 = 76;
pub const CUDA_DEV_ATTR_CONCURRENT_MANAGED_ACCESS: u32 = 89;
pub const CUDA_DEV_ATTR_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: u32 = 97;
pub const CUDA_DEV_ATTR_MAX_PERSISTING_L2_CACHE_SIZE: u32 = 108;

// Flags of the CUDA runtime
pub const CUDA_HOST_ALLOC_DEFAULT: u32 = 0;
pub const CUDA_HOST_ALLOC_PORTABLE: u32 = 1;
pub const CUDA_HOST_ALLOC_MAPPED: u32 = 2;
pub const CUDA_HOST_ALLOC_WRITE_COMBINED: u32 = 4;
pub const CUDA_HOST_REGISTER_DEFAULT: u32 = 0;
pub const CUDA_HOST_REGISTER_PORTABLE: u32 = 1;
pub const CUDA_HOST_REGISTER_MAPPED: u32 = 2;
pub const CUDA_MEM_ATTACH_GLOBAL: u32 = 1;
pub const CUDA_MEM_ATTACH_HOST: u32 = 2;
pub const CUDA_MEM_ATTACH_SINGLE: u32 = 4;
pub const CUDA_STREAM_DEFAULT: u32 = 0;
pub const CUDA_STREAM_NON_BLOCKING: u32 = 1;
pub const CUDA_EVENT_DEFAULT: u32 = 0;
pub const CUDA_EVENT_BLOCKING_SYNC: u32 = 1;
pub const CUDA_EVENT_DISABLE_TIMING: u32 = 2;
pub const CUDA_EVENT_WAIT_DEFAULT: u32 = 0;
pub const CUDA_DEVICE_SCHEDULE_AUTO: u32 = 0;
pub const CUDA_DEVICE_SCHEDULE_SPIN: u32 = 1;
pub const CUDA_DEVICE_SCHEDULE_YIELD: u32 = 2;
pub const CUDA_DEVICE_SCHEDULE_BLOCKING_SYNC: u32 = 4;
pub const CUDA_DEVICE_BLOCKING_SYNC: u32 = 4;
pub const CUDA_DEVICE_MAP_HOST: u32 = 8;
pub const CUDA_DEVICE_LMEM_RESIZE_TO_MAX: u32 = 16;
pub const CUDA_CPU_DEVICE_ID: i32 = -1;
