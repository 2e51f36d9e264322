//! The settings of a C++ stream, and the calls that change them.

use crate::ir::constant;
use crate::ir::forms::mapped_call;
use crate::ir::*;

/// A setting that lasts until it is changed.
#[derive(Clone, Copy)]
pub enum Setting {
    /// `b'f'`, `b'e'` or `b'g'`.
    Notation,
    Precision,
    Radix,
    /// 1 for `left`.
    Alignment,
    Fill,
    /// 1 for `boolalpha`.
    Booleans,
}

/// What is known of each setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Style([Option<u32>; 6]);

impl Style {
    pub const INITIAL: Style =
        Style([Some(b'g' as u32), Some(6), Some(10), Some(0), Some(b' ' as u32), Some(0)]);

    pub fn get(self, setting: Setting) -> Option<u32> {
        self.0[setting as usize]
    }

    pub fn set(&mut self, setting: Setting, value: Option<u32>) {
        self.0[setting as usize] = value;
    }

    /// Allows for a change that may or may not have happened.
    pub fn blur(&mut self, setting: Setting, value: Option<u32>) {
        self.set(setting, value.filter(|_| value == self.get(setting)));
    }
}

/// One call on a stream.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Writes a value, which uses up the width.
    Value(&'a Expr),
    EndLine,
    Width(Option<u32>),
    Set(Setting, Option<u32>),
    /// Leaves the settings and the width alone.
    Other,
    /// May change anything.
    Unknown,
}

/// Calls on a stream, each on the result of the one before.
pub struct Chain<'a> {
    /// A pointer to the stream.
    pub stream: &'a Expr,
    pub steps: Vec<Step<'a>>,
    /// The arguments of all the calls.
    pub arguments: Vec<&'a Expr>,
}

impl<'a> Chain<'a> {
    pub fn of(program: &'a Program, mut expr: &'a Expr) -> Option<Chain<'a>> {
        let (mut steps, mut all) = (Vec::new(), Vec::new());
        while let ExprKind::Call(callee, arguments) = &expr.kind
            && let (Role::Method(record), Some(template)) =
                (program[*callee].role, &program[*callee].declaration.mapping)
            && (program[record].declaration.name == "ios" || template == "$p0.put($self)")
            && let Some((stream, rest)) = arguments.split_first()
        {
            steps.push(step(program, template, rest));
            all.extend(rest);
            expr = stream;
        }
        steps.reverse();
        (!steps.is_empty()).then_some(Chain { stream: expr, steps, arguments: all })
    }

    /// Whether it may leave a width behind, or does something else that is not followed.
    pub fn is_obscure(&self) -> bool {
        let last = self.steps.iter().rfind(|step| matches!(step, Step::Value(_) | Step::Width(_)));
        matches!(last, Some(Step::Width(_))) || self.steps.iter().any(|step| matches!(step, Step::Unknown))
    }

    pub fn changes(&self) -> impl Iterator<Item = (Setting, Option<u32>)> {
        self.steps.iter().filter_map(|step| match step {
            Step::Set(setting, value) => Some((*setting, *value)),
            _ => None,
        })
    }
}

fn number(program: &Program, value: &Expr) -> Option<u32> {
    constant::integer(program, value)?.try_into().ok().filter(|&number| number <= super::LARGEST_FIELD)
}

fn step<'a>(program: &Program, template: &str, arguments: &'a [Expr]) -> Step<'a> {
    match (template, arguments) {
        ("$pthis.put($0)" | "$pthis.put($s0)", [value]) => match value.ty {
            Type::Record(record) if program[record].declaration.name == "__manipulator" => {
                manipulator(program, value)
            }
            _ => Step::Value(value),
        },
        ("$this.set_precision($0)", [value]) => Step::Set(Setting::Precision, number(program, value)),
        ("$this.set_fill($0)", [value]) => Step::Set(Setting::Fill, number(program, value)),
        ("$this.set_width($0)", [value]) => Step::Width(number(program, value)),
        // Each `set` call changes flags or state, and a stream that is applied to a manipulator comes second.
        _ if template.contains("set") || template.starts_with("$p0") => Step::Unknown,
        _ => Step::Other,
    }
}

fn manipulator<'a>(program: &Program, value: &Expr) -> Step<'a> {
    let set = |setting, value: u8| Step::Set(setting, Some(value.into()));
    match (&value.kind, mapped_call(program, value)) {
        (_, Some(("ios::setw($0)", [value]))) => Step::Width(number(program, value)),
        (_, Some(("ios::setprecision($0)", [value]))) => {
            Step::Set(Setting::Precision, number(program, value))
        }
        (_, Some(("ios::setfill($0)", [value]))) => Step::Set(Setting::Fill, number(program, value)),
        (ExprKind::Global(global), _) => {
            match program[*global].declaration.mapping.as_deref().unwrap_or_default() {
                "ios::ENDL" => Step::EndLine,
                "ios::FLUSH" | "ios::WS" | "ios::SKIPWS" | "ios::NOSKIPWS" | "ios::UNITBUF" => Step::Other,
                "ios::FIXED" => set(Setting::Notation, b'f'),
                "ios::SCIENTIFIC" => set(Setting::Notation, b'e'),
                "ios::DEFAULTFLOAT" => set(Setting::Notation, b'g'),
                "ios::DEC" => set(Setting::Radix, 10),
                "ios::HEX" => set(Setting::Radix, 16),
                "ios::OCT" => set(Setting::Radix, 8),
                "ios::LEFT" => set(Setting::Alignment, 1),
                "ios::RIGHT" => set(Setting::Alignment, 0),
                "ios::BOOLALPHA" => set(Setting::Booleans, 1),
                "ios::NOBOOLALPHA" => set(Setting::Booleans, 0),
                _ => Step::Unknown,
            }
        }
        _ => Step::Unknown,
    }
}
