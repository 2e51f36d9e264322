//! Gives back the forms that the source had and clang took apart: macros, constructors, templates.

mod both_passes;
mod macro_functions;
mod macro_shape;
mod struct_literals;

use crate::ir::Program;

/// Undoes what the preprocessor did. It runs first, while expressions still know their origin.
pub fn restore_macros(program: &mut Program) {
    both_passes::run(program);
    macro_functions::run(program);
}

/// Gives classes the forms that Rust has for them.
pub fn shape_classes(program: &mut Program) {
    struct_literals::run(program);
}
