//! Rewrites shorthands into the few forms that the later stages know.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::BinOp::{Shl, ShlAssign, Shr, ShrAssign};
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprLit, ExprMacro, Item, Lit, LitInt, Macro, Pat, Result, Stmt, Token};

use crate::support::{Errors, bare, generated, last_name, private};

/// Desugars the body of a `#[host]` function: destructuring assignments and bare counts.
pub fn host(body: &mut Block) {
    Desugar { macros: false, errors: &mut Errors::default() }.visit_block_mut(body);
}

/// Desugars device code: also asserts, `unreachable!` and `matches!`.
pub fn device(body: &mut Block, errors: &mut Errors) {
    Desugar { macros: true, errors }.visit_block_mut(body);
}

struct Desugar<'a> {
    macros: bool,
    errors: &'a mut Errors,
}

impl VisitMut for Desugar<'_> {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let (true, Stmt::Macro(call)) = (self.macros, &*statement) {
            let expr = Expr::Macro(ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() });
            *statement = Stmt::Expr(expr, call.semi_token);
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Index(index) => settle_type(&mut index.index),
            Expr::Binary(shift) if matches!(shift.op, Shl(_) | Shr(_) | ShlAssign(_) | ShrAssign(_)) => {
                settle_type(&mut shift.right)
            }
            _ => {}
        }
        let replacement = match expr {
            Expr::Macro(call) if self.macros => standard_macro(&call.mac),
            Expr::Assign(assign) => Ok(destructure(&assign.left, &assign.right, assign.eq_token.span)),
            Expr::ForLoop(repeat) => Ok(crate::progression::as_while(repeat)),
            _ => Ok(None),
        };
        match replacement.and_then(|tokens| tokens.map(syn::parse2).transpose()) {
            Ok(Some(replacement)) => *expr = replacement,
            Ok(None) => {}
            Err(error) => self.errors.push(error),
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

/// Writes out the `i32` that a bare index or shift count would get at the end of inference. Until then
/// rustc would revisit it at every step, which takes quadratic time.
fn settle_type(count: &mut Expr) {
    if is_bare_number(count) {
        SuffixLiterals.visit_expr_mut(count);
    }
}

/// Whether an expression is arithmetic on unsuffixed literals that fit an `i32`.
fn is_bare_number(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(ExprLit { lit: Lit::Int(literal), .. }) => {
            literal.suffix().is_empty() && literal.base10_parse::<i32>().is_ok()
        }
        Expr::Binary(binary) => is_bare_number(&binary.left) && is_bare_number(&binary.right),
        _ => false,
    }
}

struct SuffixLiterals;

impl VisitMut for SuffixLiterals {
    fn visit_lit_int_mut(&mut self, literal: &mut LitInt) {
        *literal = LitInt::new(&format!("{}i32", literal.base10_digits()), literal.span());
    }
}

/// `(a, b) = value` as one assignment for each part.
fn destructure(left: &Expr, right: &Expr, span: Span) -> Option<TokenStream> {
    let parts = match bare(left) {
        Expr::Tuple(tuple) => &tuple.elems,
        Expr::Array(array) => &array.elems,
        Expr::Infer(_) => return Some(quote_spanned!(generated(span)=> { let _ = #right; })),
        _ => return None,
    };
    let names: Vec<_> = (0..parts.len()).map(|n| private(&format!("__part{n}"), span)).collect();
    let pattern = match bare(left) {
        Expr::Tuple(_) => quote!((#(#names,)*)),
        _ => quote!([#(#names),*]),
    };
    let parts = parts.iter();
    Some(quote_spanned!(generated(span)=> { let #pattern = #right; #(#parts = #names;)* }))
}

fn standard_macro(call: &Macro) -> Result<Option<TokenStream>> {
    let span = generated(call.bang_token.span);
    let name = last_name(&call.path);
    let tokens = &call.tokens;
    Ok(Some(match name.as_str() {
        "assert" | "debug_assert" => {
            let ([condition], message) = call.parse_body_with(leading_expressions)?;
            let text = quoted(call);
            let message = if message.is_empty() { quote!("{}", #text) } else { message };
            quote_spanned!(span=> if (#condition) {} else { panic!(#message) })
        }
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => {
            let ([left, right], message) = call.parse_body_with(leading_expressions)?;
            let operator =
                if name.ends_with("eq") { quote_spanned!(span=> ==) } else { quote_spanned!(span=> !=) };
            let text = quoted(call);
            let standard = quote_spanned!(span=> "{} with left {:?} and right {:?}", #text, __left, __right);
            let message = if message.is_empty() { standard } else { message };
            quote_spanned! {span=>
                match (#left, #right) {
                    (__left, __right) => if __left #operator __right {} else { panic!(#message) }
                }
            }
        }
        "unreachable" | "unimplemented" | "todo" | "panic" if tokens.is_empty() => {
            let text = format!("reached `{name}!()`");
            quote_spanned!(span=> panic!(#text))
        }
        "unreachable" | "unimplemented" | "todo" => quote_spanned!(span=> panic!(#tokens)),
        "matches" => {
            let (value, pattern, guard) = call.parse_body_with(matches_arguments)?;
            quote_spanned!(span=> match (#value) { #pattern #guard => true, _ => false })
        }
        _ => return Ok(None),
    }))
}

/// A macro call as the user wrote it, on one line.
pub fn quoted(call: &Macro) -> String {
    let text = call.delimiter.span().join().source_text().unwrap_or_else(|| format!("({})", call.tokens));
    format!("{}!{}", last_name(&call.path), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// `N` expressions, and whatever follows them.
fn leading_expressions<const N: usize>(input: ParseStream) -> Result<([Expr; N], TokenStream)> {
    let mut expressions = [Expr::PLACEHOLDER; N];
    for expression in &mut expressions {
        *expression = input.parse()?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok((expressions, input.parse()?))
}

fn matches_arguments(input: ParseStream) -> Result<(Expr, Pat, Option<TokenStream>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = match input.parse::<Option<Token![if]>>()? {
        Some(keyword) => Some(input.parse::<Expr>().map(|condition| quote!(#keyword #condition))?),
        None => None,
    };
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}
