//! What C++ does to an object when it is made, copied, moved and destroyed.

use cuport::memory::{Access, FnPtr, Pointer, Ptr, PtrMut, Storable, Void};
use cuport::prelude::*;

/// The special member functions of a C++ type. The defaults are the trivial ones.
///
/// An object is a bit pattern that can be moved by copying its bytes, so Rust's `Copy` runs none of
/// these: ports and containers call them where C++ would.
pub trait Object: Storable {
    /// A value-initialised object.
    fn construct() -> Self {
        Self::ZERO
    }

    /// The copy constructor.
    fn copy(source: Ptr<Self>) -> Self {
        source.read()
    }

    /// The move constructor.
    fn take(source: PtrMut<Self>) -> Self {
        Self::copy(source.cast_const())
    }

    /// The destructor.
    fn destroy(_this: PtrMut<Self>) {}
}

macro_rules! trivial {
    ($($ty:ty),*) => {$(impl Object for $ty {})*};
}

trivial!(bool, i8, i16, i32, i64, i128, u8, u16, u32, u64, u128, f32, f64, Void);
trivial!(Char1, Char2, Char3, Char4, Uchar1, Uchar2, Uchar3, Uchar4);
trivial!(Short1, Short2, Short3, Short4, Ushort1, Ushort2, Ushort3, Ushort4);
trivial!(Int1, Int2, Int3, Int4, Uint1, Uint2, Uint3, Uint4);
trivial!(Long1, Long2, Long3, Long4, Ulong1, Ulong2, Ulong3, Ulong4);
trivial!(Float1, Float2, Float3, Float4, Double1, Double2, Double3, Double4);

impl Object for Dim3 {
    fn construct() -> Self {
        Dim3::new(1, 1, 1)
    }
}

impl<T: 'static, A: Access> Object for Pointer<T, A> {}

impl<F: Copy + Send + Sync + 'static> Object for FnPtr<F> {}

impl<T: Object, const N: usize> Object for [T; N] {
    fn construct() -> Self {
        std::array::from_fn(|_| T::construct())
    }

    fn copy(source: Ptr<Self>) -> Self {
        std::array::from_fn(|index| T::copy(source.cast() + index))
    }

    fn take(source: PtrMut<Self>) -> Self {
        std::array::from_fn(|index| T::take(source.cast() + index))
    }

    fn destroy(this: PtrMut<Self>) {
        (0..N).rev().for_each(|index| T::destroy(this.cast() + index));
    }
}
