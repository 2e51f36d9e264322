//! Makes a package load the ports of its `.cu` files where it loaded their PTX or cubins.

use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

use super::kernels::{Sources, Wanted, macro_name};
use super::paths::Aliases;
use super::source::{File, is_punctuation};

const CONSTRUCTORS: &str =
    "from_ptx from_ptx_cstr from_str from_cubin from_fatbin from_file load_from_string load_from_file";

pub fn rewrite(files: &mut [File], aliases: &Aliases, sources: &Sources) -> Wanted {
    let mut wanted = Wanted::default();
    let loads_by_path = |file: &File| file.text.contains("from_file");
    let reads_itself = |file: &File| file.text.contains("fs::read") || file.text.contains("read_to_");
    let takes_paths = files.iter().any(loads_by_path)
        && !files.iter().any(|it| reads_itself(it) && it.text.contains(".ptx"));
    for file in files.iter_mut() {
        let mut edits = Vec::new();
        // What stands inside a replaced macro is not looked at again.
        let is_done = |edits: &[(std::ops::Range<usize>, String)], token: &TokenTree| {
            edits.iter().any(|(range, _)| range.contains(&token.span().byte_range().start))
        };
        file.each_level(|tokens| {
            for (at, token) in tokens.iter().enumerate() {
                let arguments = match (token, tokens.get(at + 2)) {
                    _ if is_done(&edits, token) => continue,
                    (TokenTree::Ident(_), Some(TokenTree::Group(it)))
                        if is_punctuation(tokens.get(at + 1), '!') =>
                    {
                        it
                    }
                    (TokenTree::Literal(_), _) => {
                        wanted.note(image_in(token.clone().into()), sources, takes_paths);
                        continue;
                    }
                    _ => continue,
                };
                let (name, image) = (token.to_string(), image_in(arguments.stream()));
                // An earlier run has been here.
                wanted.stems.extend(
                    sources
                        .stems()
                        .filter(|it| ["ptx", "image"].map(|kind| macro_name(kind, it)).contains(&name)),
                );
                let text = match (name.as_str(), &image) {
                    ("include_str", Some((stem, _))) => format!("cuda_port::{}!()", macro_name("ptx", stem)),
                    ("include_bytes", Some((stem, _))) => {
                        format!("cuda_port::{}!()", macro_name("image", stem))
                    }
                    ("concat", Some((_, file))) if takes_paths && arguments.to_string().contains("env") => {
                        format!("{file:?}")
                    }
                    _ => continue,
                };
                if wanted.note(image, sources, true) {
                    edits.push((token.span().byte_range().start..arguments.span().byte_range().end, text));
                }
            }
        });
        edits.into_iter().for_each(|(range, text)| file.edits.replace(range, text));
    }
    for file in files.iter_mut().filter(|_| !wanted.stems.is_empty()) {
        for path in file.paths().into_iter().filter(|path| path.segments.len() > 1) {
            let last = &path.segments[path.segments.len() - 1];
            let is_module =
                |resolved: Vec<String>| resolved.iter().rev().nth(1).is_some_and(|it| it == "Module");
            if CONSTRUCTORS.split(' ').any(|it| last == it)
                && aliases.resolve(file, &path.segments).is_some_and(is_module)
            {
                let start = last.span().byte_range().start;
                file.edits.replace(start..start, "among(&cuda_port::MODULES).");
            }
        }
    }
    wanted
}

/// The stem and the name of the PTX file or cubin that the last string among these tokens names.
fn image_in(tokens: TokenStream) -> Option<(String, String)> {
    tokens.into_iter().collect::<Vec<_>>().into_iter().rev().find_map(|token| match token {
        TokenTree::Group(group) => image_in(group.stream()),
        TokenTree::Literal(literal) => {
            let text = match syn::Lit::new(literal) {
                syn::Lit::Str(text) => text.value(),
                syn::Lit::CStr(text) => text.value().into_string().ok()?,
                _ => return None,
            };
            let path = Path::new(text.trim_end_matches('\0'));
            let is_image =
                ["ptx", "cubin", "fatbin"].contains(&path.extension()?.to_str()?) && !text.contains(' ');
            Some((path.file_stem()?.to_str()?.to_owned(), path.file_name()?.to_str()?.to_owned()))
                .filter(|_| is_image)
        }
        _ => None,
    })
}

impl Wanted {
    /// Notes that the package names an image, and tells whether a ported source takes its place.
    fn note(&mut self, image: Option<(String, String)>, sources: &Sources, can_be_replaced: bool) -> bool {
        let Some((stem, name)) = image else { return false };
        let is_ported = can_be_replaced && sources.stems().any(|it| it == stem);
        if is_ported {
            self.stems.insert(stem)
        } else {
            self.foreign_images.insert(name)
        };
        is_ported
    }
}
