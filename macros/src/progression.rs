//! `for` over `.stride(n)`, `.doubling()`, `.multiplying_by(n)` and `.halving()`, as the `while` loop that
//! it stands for.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::visit::Visit;
use syn::{Block, Expr, ExprContinue, ExprForLoop, RangeLimits};

use crate::support::{bare, generated, private};

/// The `while` loop for a `for` over one of these methods of a range.
pub fn as_while(repeat: &ExprForLoop) -> Option<TokenStream> {
    let Expr::MethodCall(call) = bare(&repeat.expr) else { return None };
    let Expr::Range(range) = bare(&call.receiver) else { return None };
    let (low, high) = (range.start.as_deref()?, range.end.as_deref()?);
    let is_closed = matches!(range.limits, RangeLimits::Closed(_));
    let span = generated(call.method.span());
    let [counter, bound, step] = ["__counter", "__bound", "__step"].map(|name| private(name, span));

    let declare = |name: &Ident, value: &Expr| quote_spanned!(span=> let #name = #value;);
    let first = |value: &Expr| quote_spanned!(span=> let mut #counter = #value;);
    let rising = || {
        let below = if is_closed { quote_spanned!(span=> <=) } else { quote_spanned!(span=> <) };
        ([first(low), declare(&bound, high)], below)
    };
    let ((bounds, test), advance) = match (call.method.to_string().as_str(), call.args.len()) {
        ("stride", 1) => (rising(), quote_spanned!(span=> #counter += #step;)),
        ("multiplying_by", 1) => (rising(), quote_spanned!(span=> #counter *= #step;)),
        ("doubling", 0) => (rising(), quote_spanned!(span=> #counter *= 2;)),
        ("halving", 0) if is_closed => (
            ([declare(&bound, low), first(high)], quote_spanned!(span=> >=)),
            quote_spanned!(span=> #counter /= 2;),
        ),
        _ => return None,
    };
    let step = call.args.first().map(|value| declare(&step, value));
    let ExprForLoop { attrs, label, pat, body, .. } = repeat;
    // A `continue` would skip a step at the end, which is where loop analyses look for it.
    let round = if continues(body) { quote!(#advance #body) } else { quote!(#body #advance) };
    Some(quote_spanned! {span=>
        { #(#bounds)* #step #(#attrs)* #label while #counter #test #bound { let #pat = #counter; #round } }
    })
}

fn continues(body: &Block) -> bool {
    struct Find(bool);
    impl Visit<'_> for Find {
        fn visit_expr_continue(&mut self, _: &ExprContinue) {
            self.0 = true;
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            // Any macro but these may expand to one.
            let name = crate::support::last_name(&call.path);
            self.0 |= !["assert", "panic", "print", "println", "printf"].contains(&name.as_str())
                || call.tokens.to_string().contains("continue");
        }
    }
    let mut find = Find(false);
    find.visit_block(body);
    find.0
}
