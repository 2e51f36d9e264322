pub use gpu::module::Module as Code;
use gpu::{memory as mem, DeviceCopy};

pub static PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/particles.ptx"));

#[derive(Clone, Copy, Debug, Default, DeviceCopy)]
#[repr(C)]
pub struct Particle { pub position: f32,   pub steps: i32 } // cust::kept as it is

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
pub struct Field {
    pub speeds: mem::DevicePointer<f32>,
    pub count: u32,
}
