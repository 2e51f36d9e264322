use cuda_runtime_sys as sys;
use cuda_runtime_sys::cudaMemcpyKind::cudaMemcpyDeviceToHost;
use std::ptr::null_mut;
use sys::*;

fn main() {
    unsafe {
        let (mut device, mut pinned, mut stream) = (null_mut(), null_mut(), null_mut());
        assert_eq!(sys::cudaMalloc(&mut device, 4), cudaError::cudaSuccess);
        cudaMallocHost(&mut pinned, 4);
        cudaStreamCreateWithFlags(&mut stream, cudaStreamNonBlocking);
        cudaMemsetAsync(device, 7, 4, stream);
        cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
        println!("{:?} {:?}", cudaStreamSynchronize(stream), *pinned.cast::<[u8; 4]>());
        println!("{:?}", cudaSetDevice(99));
        cudaFreeHost(pinned);
        cudaFree(device);
    }
}
