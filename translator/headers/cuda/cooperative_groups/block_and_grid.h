/* The groups that a launch defines. They hold nothing: the indices say everything. */
#pragma once

namespace cooperative_groups {

struct thread_block {
    RUST("@collective sync_block()") static __device__ void sync();
    static __device__ unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static __device__ unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static __device__ unsigned size() { return num_threads(); }
    RUST("block_idx().to_dim3()") static __device__ dim3 group_index();
    RUST("thread_idx().to_dim3()") static __device__ dim3 thread_index();
    RUST("block_dim()") static __device__ dim3 dim_threads();
    RUST("block_dim()") static __device__ dim3 group_dim();
};

struct grid_group {
    RUST("is_cooperative()") static __device__ bool is_valid();
    RUST("@collective sync_grid()") static __device__ void sync();
    static __device__ unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __device__ unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    static __device__ unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static __device__ unsigned long long size() { return num_threads(); }
    RUST("block_idx().to_dim3()") static __device__ dim3 block_index();
    RUST("grid_dim()") static __device__ dim3 dim_blocks();
    RUST("grid_dim()") static __device__ dim3 group_dim();
};

/* Tiles of several warps bring their own shared memory, so this stays unused. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

__device__ inline thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize> __device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) { return thread_block(); }
__device__ inline grid_group this_grid() { return grid_group(); }

}
