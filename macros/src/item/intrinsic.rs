//! `#[intrinsic]`: a function that is plain Rust on the CPU and a CUDA template on the GPU.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Attribute, Error, Expr, Ident, Result, Token};

use crate::probe::Body;
use crate::support::{Errors, generated, last_name};

const FLAGS: [&str; 4] = ["pure", "barrier", "warp", "yields"];

/// Removes the `#[intrinsic]` of a method, and gives its meaning.
pub fn take(attributes: &mut Vec<Attribute>, errors: &mut Errors) -> Option<Body> {
    let position = attributes.iter().position(|attribute| last_name(attribute.path()) == "intrinsic")?;
    Some(attributes.remove(position).parse_args_with(parse).unwrap_or_else(|error| {
        errors.push(error);
        Body::Given(TokenStream::new())
    }))
}

/// `unsafe "template", flags, means = Meaning, helper = "text"`. The runtime's own need no `unsafe`.
pub fn parse(input: ParseStream) -> Result<Body> {
    // With the span of the user's keyword, the block counts for `forbid(unsafe_code)`.
    let promise = match input.parse::<Option<Token![unsafe]>>()? {
        Some(keyword) => quote_spanned!(keyword.span=> unsafe {}),
        None => {
            quote_spanned!(generated(input.span())=> ::cuport::describe::WRITE_UNSAFE_BEFORE_THE_CUDA_TEMPLATE)
        }
    };
    let body = body(input)?;
    Ok(Body::Given(quote!({
        #[allow(clippy::undocumented_unsafe_blocks)]
        let () = #promise;
        #body
    })))
}

/// A template with its options; or, for the runtime's own use, `lower = function`.
fn body(input: ParseStream) -> Result<TokenStream> {
    if input.peek(Ident) && input.peek2(Token![=]) && input.fork().parse::<Ident>()? == "lower" {
        let syn::ExprAssign { right: lower, .. } = input.parse()?;
        return Ok(quote!(Body::Builtin(#lower)));
    }
    let template: Expr = input.parse()?;
    let (mut helper, mut meaning, mut flags) = (quote!(""), None, Vec::new());
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let option: Ident = input.parse()?;
        if option == "helper" {
            input.parse::<Token![=]>()?;
            let text: Expr = input.parse()?;
            helper = quote!(#text);
        } else if option == "means" {
            input.parse::<Token![=]>()?;
            meaning = Some(input.parse::<Expr>()?);
        } else if FLAGS.iter().any(|flag| option == flag) {
            flags.push(option);
        } else {
            return Err(Error::new(
                option.span(),
                "expected `pure`, `barrier`, `warp`, `yields`, `means = ..` or `helper = \"..\"`",
            ));
        }
    }
    let [pure, barrier, warp, yields] = FLAGS.map(|name| flags.iter().any(|flag| flag == name));
    // The CPU runs a `pure` body without telling it which thread it stands for.
    if pure && meaning.is_none() && quote!(#template #helper).to_string().contains("threadIdx") {
        return Err(Error::new_spanned(template, "what depends on `threadIdx` is not `pure`"));
    }
    let meaning = meaning.map_or(quote!(None), |meaning| quote!(Some(Meaning::#meaning)));
    Ok(quote! {
        Body::Intrinsic(Intrinsic {
            template: #template, helper: #helper, meaning: #meaning,
            pure: #pure, barrier: #barrier, warp: #warp, yields: #yields,
        })
    })
}

#[cfg(test)]
mod tests {
    use syn::parse::Parser;

    #[test]
    fn what_reads_the_threads_index_is_not_pure() {
        let is_accepted = |options: &str| super::parse.parse_str(options).is_ok();
        assert!(!is_accepted(r#"unsafe "threadIdx.x", pure"#));
        assert!(is_accepted(r#"unsafe "threadIdx.x""#) && is_accepted(r#"unsafe "blockIdx.x", pure"#));
    }
}
