//! Fills in the `RUST("...")` templates of cuport's headers.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;

use super::code::{Binding, Code, ident};
use super::format::MACRO_BANG;
use crate::ir::mapping;

/// Stands for `$`, so that a template is valid Rust.
const SIGIL: &str = "__placeholder_";

/// One use of a placeholder.
pub struct Placeholder {
    /// Its letters: `out` in `$out1`.
    pub kind: String,
    /// Its number, if it has one.
    pub number: Option<usize>,
    /// Whether a field, method or index follows it.
    pub is_receiver: bool,
}

/// A parsed template.
pub struct Template(TokenStream);

impl Template {
    pub fn parse(text: &str) -> Option<Template> {
        text.replace('$', SIGIL).parse().ok().map(Template)
    }

    fn expression(&self) -> Option<syn::Expr> {
        syn::parse2(self.0.clone()).ok()
    }

    /// Whether it is written as a place rather than a pointer or a value.
    pub fn is_place(&self) -> bool {
        use syn::{Expr, ExprUnary, UnOp};
        matches!(
            self.expression(),
            Some(Expr::Index(_) | Expr::Field(_) | Expr::Unary(ExprUnary { op: UnOp::Deref(_), .. }))
        )
    }

    /// The expression that it stands for, given what each placeholder does.
    pub fn expression_with(&self, fill: &mut dyn FnMut(Placeholder) -> Code) -> Code {
        use syn::Expr;
        let binding = match self.expression() {
            Some(Expr::Path(_)) if let Some(only) = placeholder(&self.0.to_string(), true) => {
                return fill(only);
            }
            Some(
                Expr::Call(_)
                | Expr::MethodCall(_)
                | Expr::Path(_)
                | Expr::Field(_)
                | Expr::Index(_)
                | Expr::Macro(_)
                | Expr::Paren(_)
                | Expr::Lit(_)
                | Expr::Try(_)
                | Expr::Repeat(_)
                | Expr::Tuple(_),
            ) => Binding::Postfix,
            Some(Expr::Unary(_) | Expr::RawAddr(_)) => Binding::Prefix,
            Some(Expr::Cast(_)) => Binding::Cast,
            Some(Expr::Binary(binary)) if !matches!(*binary.right, Expr::Cast(_) | Expr::Binary(_)) => {
                match binary.op {
                    syn::BinOp::Add(_) | syn::BinOp::Sub(_) => Binding::Sum,
                    syn::BinOp::Mul(_) | syn::BinOp::Div(_) => Binding::Product,
                    syn::BinOp::Eq(_) | syn::BinOp::Ne(_) | syn::BinOp::Lt(_) | syn::BinOp::Gt(_) => {
                        Binding::Comparison
                    }
                    syn::BinOp::Le(_) | syn::BinOp::Ge(_) => Binding::Comparison,
                    _ => Binding::Loose,
                }
            }
            _ => Binding::Loose,
        };
        Code::new(substitute(self.0.clone(), fill), binding)
    }

    /// The type that it stands for.
    pub fn type_with(&self, fill: &mut dyn FnMut(Placeholder) -> Code) -> TokenStream {
        substitute(self.0.clone(), fill)
    }
}

fn placeholder(word: &str, is_receiver: bool) -> Option<Placeholder> {
    let name = word.strip_prefix(SIGIL).filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric()))?;
    let mapping::Placeholder { kind, number } = mapping::Placeholder::parse(name);
    Some(Placeholder { kind: kind.to_owned(), number, is_receiver })
}

fn substitute(tokens: TokenStream, fill: &mut dyn FnMut(Placeholder) -> Code) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |index: usize, symbols: &str| matches!(tokens.get(index), Some(TokenTree::Punct(punct)) if symbols.contains(punct.as_char()));
    let opens = |index: usize, delimiter| matches!(tokens.get(index), Some(TokenTree::Group(group)) if group.delimiter() == delimiter);
    let mut result = TokenStream::new();
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        match token {
            TokenTree::Group(group) => result
                .extend([TokenTree::from(Group::new(group.delimiter(), substitute(group.stream(), fill)))]),
            TokenTree::Ident(word) => {
                let is_receiver = is(index + 1, ".?") || opens(index + 1, Delimiter::Bracket);
                if let Some(found) = placeholder(&word.to_string(), is_receiver) {
                    let is_alone = (index == 0 || is(index - 1, ",;"))
                        && (index + 1 == tokens.len() || is(index + 1, ",;"));
                    let needed = if is_receiver {
                        Binding::Postfix
                    } else if is_alone {
                        Binding::Loose
                    } else if index == 2 && tokens.len() == 3 && is(0, ".") && is(1, ".") {
                        Binding::Or
                    } else {
                        Binding::Prefix
                    };
                    result.extend(fill(found).at_least(needed));
                } else if is(index + 1, "!") && opens(index + 2, Delimiter::Parenthesis) && word != "if" {
                    ident(&format!("{word}{MACRO_BANG}")).to_tokens(&mut result);
                    index += 1;
                } else {
                    word.to_tokens(&mut result);
                }
            }
            other => other.to_tokens(&mut result),
        }
        index += 1;
    }
    result
}

/// The names that a template takes from the prelude: no fields, methods, macros or later segments.
pub fn free_names(template: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    // The words of an annotation are no variables.
    let template =
        template.strip_prefix("#[").and_then(|rest| rest.split_once(']')).map_or(template, |(_, rest)| rest);
    let starts = template.char_indices().filter(|&(at, c)| {
        is_word(c)
            && !template[..at].ends_with(|c| is_word(c) || matches!(c, '.' | '$'))
            && !template[..at].ends_with("::")
    });
    let words = starts.map(|(at, _)| {
        template[at..].split_at(template[at..].find(|c| !is_word(c)).unwrap_or(template.len() - at))
    });
    words
        .filter(|(_, rest)| !rest.starts_with("!(") && !rest.starts_with("!["))
        .map(|(word, _)| word.to_owned())
        .collect()
}
