//! The settings of a C++ stream, and the calls that change them.

use crate::ir::constant;
use crate::ir::forms::library_call;
use crate::ir::*;

/// The class of `std::hex`, `std::setw(3)` and their kin in the headers.
const MANIPULATOR: &str = "__manipulator";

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
            && let Function { role: Role::Method(class), declaration, .. } = &program[*callee]
            && declaration.mapping.is_some()
            && let class @ ("ios" | MANIPULATOR) = &*program[*class].declaration.name
            && let Some((stream, rest)) = arguments.split_first()
        {
            // A stream that a manipulator is called with comes second.
            steps.push(if class == MANIPULATOR { Step::Unknown } else { step(program, declaration, rest) });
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

fn step<'a>(program: &Program, method: &Declaration, arguments: &'a [Expr]) -> Step<'a> {
    let is_manipulator =
        |ty: &Type| ty.record().is_some_and(|it| program[it].declaration.name == MANIPULATOR);
    match (&*method.name, arguments) {
        (_, [value]) if is_manipulator(&value.ty) => manipulator(program, value),
        (_, [value]) if method.is(Mark::Puts) => Step::Value(value),
        ("precision", [value]) => Step::Set(Setting::Precision, number(program, value)),
        ("fill", [value]) => Step::Set(Setting::Fill, number(program, value)),
        ("width", [value]) => Step::Width(number(program, value)),
        ("clear", [state]) if number(program, state) == Some(0) => Step::Other,
        ("flags" | "setf" | "unsetf" | "clear" | "setstate" | "exceptions" | "rdbuf", [_, ..]) => {
            Step::Unknown
        }
        _ => Step::Other,
    }
}

/// The standard's name of a variable of the headers. `endl` is a function, for which they have `__endl`.
pub fn manipulator_name(global: &Global) -> Option<&str> {
    let Declaration { name, mapping, .. } = &global.declaration;
    mapping.as_ref().map(|_| name.trim_start_matches('_'))
}

fn manipulator<'a>(program: &Program, value: &Expr) -> Step<'a> {
    let set = |setting, value: u8| Step::Set(setting, Some(value.into()));
    match (&value.kind, library_call(program, value)) {
        (_, Some(("setw", [value]))) => Step::Width(number(program, value)),
        (_, Some(("setprecision", [value]))) => Step::Set(Setting::Precision, number(program, value)),
        (_, Some(("setfill", [value]))) => Step::Set(Setting::Fill, number(program, value)),
        (ExprKind::Global(global), _) => match manipulator_name(&program[*global]).unwrap_or_default() {
            "endl" => Step::EndLine,
            "flush" | "ws" | "skipws" | "noskipws" | "unitbuf" => Step::Other,
            "fixed" => set(Setting::Notation, b'f'),
            "scientific" => set(Setting::Notation, b'e'),
            "defaultfloat" => set(Setting::Notation, b'g'),
            "dec" => set(Setting::Radix, 10),
            "hex" => set(Setting::Radix, 16),
            "oct" => set(Setting::Radix, 8),
            "left" => set(Setting::Alignment, 1),
            "right" => set(Setting::Alignment, 0),
            "boolalpha" => set(Setting::Booleans, 1),
            "noboolalpha" => set(Setting::Booleans, 0),
            _ => Step::Unknown,
        },
        _ => Step::Unknown,
    }
}
