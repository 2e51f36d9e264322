//! Checks that a method's name reaches the same impl on both devices.
//!
//! Every function has a type of its own, so rustc can tell whether two paths name the same one.

/// The twin that a name reaches on a type, and the twin in the type's impl of a device trait.
pub struct Twins<Reached, Own>(pub Reached, pub Own);

/// The GPU calls the trait's method.
pub struct OfTrait;

/// The GPU calls an inherent method, and so does the CPU.
pub struct OfType;

impl<Own> Twins<Own, Own> {
    /// Goes before [`Inherent::reached`] where the two twins are one.
    pub fn reached(&self) -> OfTrait {
        OfTrait
    }
}

/// The case where the two twins differ.
pub trait Inherent {
    /// Whose method the GPU calls.
    fn reached(&self) -> OfType {
        OfType
    }
}

impl<Reached, Own> Inherent for Twins<Reached, Own> {}

/// Holds for a pair of one and the same function.
#[diagnostic::on_unimplemented(
    message = "the type has its own method of this name too; put `#[device]` on that impl, or rename it",
    label = "the CPU would call that method, and the GPU this one"
)]
pub trait OneFunction {}

impl<Own> OneFunction for (Own, Own) {}

impl OfTrait {
    /// Compiles only if the CPU calls the trait's method too.
    pub fn agrees_with(self, _: impl OneFunction) {}
}

impl OfType {
    /// Always compiles.
    pub fn agrees_with<Pair>(self, _: Pair) {}
}
