//! Tests that span the crates of cuport. This library's doctests are the Rust code of the manual.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    readme: "README.md",
    kernels: "docs/kernels.md",
    streams: "docs/streams.md",
    back_ends: "docs/reference/back-ends.md",
    interop: "docs/reference/interop.md",
    primitives: "docs/reference/primitives.md",
    proofs: "docs/internals/proofs.md",
}
