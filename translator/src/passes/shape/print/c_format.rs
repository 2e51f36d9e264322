//! `printf`, `fprintf`, `puts`, `fputs`, `putchar` and `fputc`.

use super::{LARGEST_FIELD, Message, Notation, Target};
use crate::ir::forms::library_call;
use crate::ir::query::{as_local, assigned_place, root};
use crate::ir::walk::{EachExpr, Visit, any_expr};
use crate::ir::*;
use crate::passes::effects::Effects;
use crate::passes::shape::bounds::unwidened;
use crate::passes::shape::strings::{is_str, literal};

/// What a call writes, if Rust can write the same.
pub fn message(program: &Program, effects: &Effects, call: &Expr) -> Option<Message> {
    let (name, arguments) = library_call(program, call)?;
    let target = match (name, arguments) {
        ("printf" | "puts" | "putchar", _) => Target::Stdout,
        ("fprintf", [file, ..]) | ("fputs" | "fputc" | "putc", [_, file]) => standard_file(program, file)?,
        _ => return None,
    };
    let mut message = Message::new(target);
    match (name, arguments) {
        ("printf", [format, values @ ..]) | ("fprintf", [_, format, values @ ..]) => {
            if changes_another(effects, values) {
                return None;
            }
            formatted(program, &mut message, literal(format)?, values)?
        }
        ("puts", _) => formatted(program, &mut message, b"%s\n", arguments)?,
        ("fputs", _) => formatted(program, &mut message, b"%s", &arguments[..1])?,
        _ => formatted(program, &mut message, b"%c", arguments.get(..1)?)?,
    }
    (!message.format.is_empty()).then_some(message)
}

fn standard_file(program: &Program, file: &Expr) -> Option<Target> {
    let ExprKind::Global(global) = file.kind else { return None };
    match program[global].declaration.mapping.as_deref()? {
        "stdout()" => Some(Target::Stdout),
        "stderr()" => Some(Target::Stderr),
        _ => None,
    }
}

/// Whether one value may change a variable of another, which `println!` would have borrowed.
fn changes_another(effects: &Effects, values: &[Expr]) -> bool {
    values.iter().enumerate().filter(|(_, value)| effects.in_expr(value)).any(|(position, value)| {
        let mut changed = Vec::new();
        EachExpr(|part| {
            changed.extend(match &part.kind {
                ExprKind::AddressOf(place) | ExprKind::Decay(place) => as_local(root(place)),
                ExprKind::Local(local) if matches!(part.ty, Type::Pointer(_) | Type::Record(_)) => {
                    Some(*local)
                }
                _ => assigned_place(part).and_then(|place| as_local(root(place))),
            })
        })
        .expr(value);
        let is_changed = |part: &Expr| as_local(part).is_some_and(|local| changed.contains(&local));
        values.iter().enumerate().any(|(other, value)| other != position && any_expr(value, is_changed))
    })
}

fn formatted(program: &Program, message: &mut Message, format: &[u8], values: &[Expr]) -> Option<()> {
    let mut rest = std::str::from_utf8(format).ok()?.split('\0').next()?;
    let mut values = values.iter();
    while let Some((text, after)) = rest.split_once('%') {
        message.text(text.as_bytes())?;
        if let Some(after) = after.strip_prefix('%') {
            message.format.push('%');
            rest = after;
            continue;
        }
        let conversion;
        (conversion, rest) = Conversion::parse(after)?;
        conversion.add(program, message, values.next()?)?;
    }
    message.text(rest.as_bytes())?;
    values.next().is_none().then_some(())
}

/// What follows a `%`.
struct Conversion<'a> {
    flags: &'a str,
    width: Option<u32>,
    precision: Option<u32>,
    bits: u8,
    letter: char,
}

impl<'a> Conversion<'a> {
    /// Also gives the rest of the format.
    fn parse(mut rest: &'a str) -> Option<(Conversion<'a>, &'a str)> {
        let mut take = |characters: &str| {
            let taken;
            (taken, rest) = rest.split_at(rest.find(|c| !characters.contains(c)).unwrap_or(rest.len()));
            taken
        };
        let (flags, width, point) = (take("-+0"), take("0123456789"), take("."));
        let (precision, length) = (take("0123456789"), take("hljzt"));
        let number =
            |digits: &str| format!("0{digits}").parse().ok().filter(|&number| number <= LARGEST_FIELD);
        let conversion = Conversion {
            flags,
            width: if width.is_empty() { None } else { Some(number(width)?) },
            precision: match point {
                "" => None,
                "." => Some(number(precision)?),
                _ => return None,
            },
            bits: match length {
                "hh" => 8,
                "h" => 16,
                "" => 32,
                "l" | "ll" | "j" | "z" | "t" => 64,
                _ => return None,
            },
            letter: rest.chars().next().filter(char::is_ascii)?,
        };
        Some((conversion, &rest[1..]))
    }

    /// Rust's options for a number, up to the precision.
    fn options(&self, has_sign: bool) -> String {
        let sign = if has_sign && self.flags.contains('+') { "+" } else { "" };
        match self.width {
            Some(width) if self.flags.contains('-') => format!("<{sign}{width}"),
            Some(width) if self.flags.contains('0') => format!("{sign}0{width}"),
            Some(width) => format!("{sign}{width}"),
            None => sign.into(),
        }
    }

    fn add(&self, program: &Program, message: &mut Message, value: &Expr) -> Option<()> {
        match (self.letter, &value.ty) {
            ('d' | 'i' | 'u' | 'x' | 'X' | 'o', Type::Int(int))
                if self.precision.is_none() && (self.bits..=64).contains(&int.bits) =>
            {
                let (is_signed, is_decimal) = ("di".contains(self.letter), "diu".contains(self.letter));
                let radix = if is_decimal { String::new() } else { self.letter.into() };
                message.value(
                    &self.integer(program, value, is_signed, is_decimal),
                    &(self.options(is_signed) + &radix),
                );
            }
            ('f' | 'e' | 'g', Type::F64) if self.bits >= 32 => {
                let notation = match self.letter {
                    'f' => Notation::Fixed,
                    'e' => Notation::Scientific,
                    _ => Notation::General,
                };
                message.float(value, notation, &self.options(true), self.precision.unwrap_or(6));
            }
            ('c', _) if self.bits == 32 && self.width.is_none() => match unwidened(value).kind {
                ExprKind::Int(byte @ 1..=127, _) => message.text(&[byte as u8])?,
                _ => return None,
            },
            ('s', _) if self.bits == 32 => self.text(program, message, value)?,
            _ => return None,
        }
        Some(())
    }

    /// An argument as the number that the conversion takes its bits for.
    fn integer(&self, program: &Program, value: &Expr, is_signed: bool, is_decimal: bool) -> Expr {
        use crate::passes::shape::bounds;
        let (wanted, original) = (Type::int(self.bits, is_signed), unwidened(value));
        // In another radix, Rust too shows the bits of a negative number.
        let has_same_bits = !is_decimal && matches!(original.ty, Type::Int(int) if int.bits == self.bits);
        match original.kind {
            ExprKind::Int(number, radix) => {
                Expr::new(ExprKind::Int(wanted.wrap(number), radix), wanted, value.at)
            }
            _ if original.ty == Type::Bool => original.clone().cast(&Type::I32),
            _ if has_same_bits || bounds::fits(bounds::of(program, original), &wanted) => original.clone(),
            _ => original.clone().cast(&wanted),
        }
    }

    fn text(&self, program: &Program, message: &mut Message, value: &Expr) -> Option<()> {
        let is_left = self.flags.contains('-');
        if let Some(bytes) = literal(value) {
            let length = bytes.iter().take_while(|&&byte| byte != 0).count();
            let shown = &bytes[..length.min(self.precision.map_or(length, |precision| precision as usize))];
            let gap = &*vec![b' '; (self.width.unwrap_or(0) as usize).saturating_sub(shown.len())];
            return message.text(&if is_left { [shown, gap] } else { [gap, shown] }.concat());
        }
        let width = self.width.map(|width| format!("{}{width}", if is_left { '<' } else { '>' }));
        let precision = self.precision.map(|precision| format!(".{precision}"));
        is_str(program, &value.ty)
            .then(|| message.value(value, &(width.unwrap_or_default() + &precision.unwrap_or_default())))
    }
}
