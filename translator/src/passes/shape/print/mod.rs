//! Turns output to the standard streams into `println!` and its kin, where Rust writes the same bytes.
//!
//! Text that may not be UTF-8 stays with `printf!` and `cout()`. Both kinds share one buffer.

mod buffering;
mod c_format;
mod streams;
mod style;

use super::bounds::is_never_nan;
use crate::ir::forms::Forms;
use crate::ir::walk::{RewriteLists, VisitMut, each_body};
use crate::ir::*;
use crate::passes::effects::Effects;

/// Ends the template of a call whose arguments are a Rust format, with `{}` for each value, and the values.
pub const FORMAT: &str = "!($format)";

/// Rust's formats take no more.
const LARGEST_FIELD: u32 = 1000;

pub fn run(program: &mut Program, forms: &mut Forms) {
    let flushing = buffering::flushing_functions(program);
    streams::run(program, forms);
    let effects = Effects::of(program);
    each_body(program, |program, _, body| {
        RewriteLists(|list| {
            for stmt in list {
                if let StmtKind::Expr(call) = &mut stmt.kind
                    && let Some(message) = c_format::message(program, &effects, call)
                {
                    *call = message.into_call(program, forms, call.at);
                }
            }
        })
        .list(&mut body.statements);
    });
    buffering::run(program, &flushing);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Stdout,
    Stderr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    Fixed,
    Scientific,
    General,
}

/// What one `print!` writes.
struct Message {
    target: Target,
    format: String,
    /// Each with the adaptor that spells it, if it needs one.
    values: Vec<(Expr, Option<Notation>)>,
}

impl Message {
    fn new(target: Target) -> Message {
        Message { target, format: String::new(), values: Vec::new() }
    }

    /// Adds text, unless it is not UTF-8. C's text ends at a zero.
    fn text(&mut self, bytes: &[u8]) -> Option<()> {
        let text = std::str::from_utf8(bytes).ok()?.split('\0').next()?;
        self.format += &text.replace('{', "{{").replace('}', "}}");
        Some(())
    }

    /// Adds a value that Rust spells as it should with these options.
    fn value(&mut self, value: &Expr, options: &str) {
        match value.kind {
            ExprKind::Int(number, _) if options.is_empty() && value.ty != Type::Bool => {
                self.format += &number.to_string()
            }
            _ => self.hole(value, options, None),
        }
    }

    /// Adds a float. The options end before the precision.
    fn float(&mut self, value: &Expr, notation: Notation, options: &str, precision: u32) {
        let value = match &value.kind {
            ExprKind::Cast(inner) if inner.ty == Type::F32 => inner,
            _ => value,
        };
        let pads_with_zeros = options.trim_start_matches('+').starts_with('0');
        let is_native = notation == Notation::Fixed && is_never_nan(value) && !pads_with_zeros;
        let precision = if notation == Notation::Fixed || precision != 6 {
            format!(".{precision}")
        } else {
            String::new()
        };
        self.hole(value, &format!("{options}{precision}"), (!is_native).then_some(notation));
    }

    fn hole(&mut self, value: &Expr, options: &str, notation: Option<Notation>) {
        self.format += &if options.is_empty() { "{}".into() } else { format!("{{:{options}}}") };
        self.values.push((value.clone(), notation));
    }

    fn into_call(self, program: &mut Program, forms: &mut Forms, at: Location) -> Expr {
        let prefix = if self.target == Target::Stderr { "e" } else { "" };
        let (format, suffix) =
            self.format.strip_suffix('\n').map_or((&*self.format, ""), |line| (line, "ln"));
        let format = Expr::new(ExprKind::String(format.into()), Type::int(8, true).pointer(true), at);
        let mut arguments = vec![format];
        for (value, notation) in self.values {
            let template = notation.map(|notation| match notation {
                Notation::Fixed => texts::FIXED,
                Notation::Scientific => texts::SCIENTIFIC,
                Notation::General => texts::GENERAL,
            });
            arguments.push(match template {
                Some(template) => forms.pure_call(program, template, vec![value], Type::F64, at),
                None => value,
            });
        }
        forms.call(program, &format!("{prefix}print{suffix}{FORMAT}"), arguments, Type::Void, at)
    }
}
