mod ffi;

use std::ffi::{c_void, CStr};
use std::ptr::null_mut;

use ffi::*;

fn main() {
    let (input, mut output) = ([1.0f32, 2.0, 3.0, 4.0], [0.0f32; 4]);
    unsafe {
        let (mut x, mut stream, mut y) = (null_mut(), null_mut(), zeros(4));
        assert_eq!(cudaMalloc(&mut x, 16), 0);
        assert_eq!(cudaStreamCreate(&mut stream), 0);
        assert_eq!(cudaMemcpy(x, input.as_ptr().cast(), 16, cudaMemcpyHostToDevice), 0);
        launchSaxpy(3, 2.5, x.cast::<f32>().wrapping_add(1), y, stream);
        let mut arguments = [(&raw mut y).cast::<c_void>()];
        let (one, two) = (dim3(1, 1, 1), dim3(2, 1, 1));
        assert_eq!(cudaLaunchKernel(negate as *const c_void, one, two, arguments.as_mut_ptr(), 0, stream), 0);
        assert_eq!(cudaMemcpy(output.as_mut_ptr().cast(), y.cast(), 16, cudaMemcpyDeviceToHost), 0);
        println!("{output:?}");

        let (range, mut sum) = (input.as_ptr_range(), 0.0);
        let count = sum_on_device(range.start, range.end, &mut sum);
        println!("{count} values sum to {sum}");

        println!("freed: {} {}", release(x), release(y.cast()));
        let text = cudaGetErrorString(release(x));
        println!("again: {:?} ({} bytes)", CStr::from_ptr(text), strlen(text));
    }
}
