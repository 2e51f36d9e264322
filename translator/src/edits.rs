//! Changes parts of a Rust file and leaves every other byte as it is.

use std::ops::Range;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// Replacements of ranges of bytes.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// The text with the edits made. One that lies inside another is dropped with what it would have changed.
    pub fn applied(mut self, text: &[u8]) -> Vec<u8> {
        self.0.sort_by_key(|(range, _)| (range.start, !range.is_empty(), std::cmp::Reverse(range.end)));
        let (mut edited, mut end) = (Vec::new(), 0);
        for (range, replacement) in self.0 {
            if range.start >= end {
                edited.extend_from_slice(&text[end..range.start]);
                edited.extend(replacement.bytes());
                end = range.end;
            }
        }
        edited.extend_from_slice(&text[end..]);
        edited
    }
}

/// Items as formatted text, without the last line break.
pub fn printed(items: TokenStream) -> String {
    let text =
        syn::parse2(items.clone()).map_or_else(|_| items.to_string(), |file| prettyplease::unparse(&file));
    text.trim_end().to_owned()
}

/// The path of the module that a printed file is.
pub fn module_path(file: &Path) -> Option<TokenStream> {
    Some(match file.file_stem()?.to_str()? {
        "main" | "lib" => quote!(crate),
        name => {
            let name = syn::parse_str::<syn::Ident>(name).unwrap_or_else(|_| format_ident!("r#{name}"));
            quote!(crate::#name)
        }
    })
}
