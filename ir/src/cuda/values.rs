//! The statement that computes each kind of value.

use super::places::guarded;
use super::reports::Site;
use super::scalars::{self, scalar_name, wrapping_name};
use super::{Printer, names};
use crate::proof::Doubt;
use crate::{BinaryOp, Intrinsic, Operation, Scalar, Ty, Type, UnaryOp, Value, ValueInfo};

fn list(values: &[Value]) -> Vec<String> {
    values.iter().map(|&value| names::value(value)).collect()
}

impl Printer<'_> {
    pub(super) fn compute(&mut self, value: Value) {
        let module = self.module;
        let ValueInfo { ty, operation } = &module.values[value];
        let (name, type_name) = (names::value(value), self.type_name(*ty));
        self.state.depths.insert(value, self.state.loop_depth);
        self.state.line = module.line(value).or(self.state.line);
        let mut then = Vec::new();
        let initial = match operation {
            Operation::Parameter(n) if self.function == module.kernel => {
                then = self.improve_pointers(*n, &name);
                format!("parameters.{}", names::parameter(*n))
            }
            Operation::Parameter(n) => names::parameter(*n),
            Operation::Literal(bits) => scalars::literal(self.scalar_of(value), *bits),
            Operation::Zero => "{}".into(),
            Operation::Aggregate(parts) if matches!(module.types[*ty], Type::Array(..)) => {
                format!("{{{{{}}}}}", list(parts).join(", "))
            }
            Operation::Aggregate(parts) => format!("{{{}}}", list(parts).join(", ")),
            Operation::Repeat(element) => {
                if let Type::Array(_, length) = module.types[*ty]
                    && !self.is_zero(*element)
                {
                    then.push(format!(
                        "for (int n = 0; n < {length}; n++) {name}.e[n] = {};",
                        names::value(*element)
                    ));
                }
                "{}".into()
            }
            Operation::Variant(position, fields) => {
                let first = module.types.first_part(*ty, *position);
                then.extend(
                    list(fields).iter().zip(first..).map(|(field, n)| format!("{name}.f{n} = {field};")),
                );
                format!("{{{position}}}")
            }
            Operation::VariantIndex(of) => format!("{}.tag", names::value(*of)),
            Operation::Unary(op, a) => scalars::unary(*op, self.scalar_of(*a), &names::value(*a)),
            Operation::Binary(op, a, b) => self.binary(value, *op, *a, *b),
            Operation::Cast(a) => self.cast(*a, *ty),
            Operation::Bitcast(a) => {
                scalars::bitcast(self.scalar_of(*a), self.scalar_of(value), &names::value(*a))
            }
            Operation::Load(place) => self.load(*place),
            Operation::Borrow(place) => format!("&{}", self.access(*place).target),
            Operation::AddressOf(place) => {
                self.address_of(*place, matches!(module.types[*ty], Type::Pointer(_)))
            }
            Operation::Offset(pointer, count) => {
                format!(
                    "cuport::moved({}, {})",
                    names::value(*pointer),
                    self.stride(*count, self.pointee_of(*pointer))
                )
            }
            Operation::Distance(a, b) => {
                let size = module.types.memory_layout(self.pointee_of(*a)).size.max(1);
                format!(
                    "(i64)(cuport::address({}) - cuport::address({})) / {size}",
                    names::value(*a),
                    names::value(*b)
                )
            }
            Operation::Address(pointer) => format!("cuport::address({})", names::value(*pointer)),
            Operation::FromAddress(address) => self.resolve(&names::value(*address)),
            Operation::Storage(id) => self.storage_pointer(*id),
            Operation::Call(callee, arguments) => {
                if *callee == module.kernel {
                    self.refuse("a kernel cannot be called".into());
                }
                let arguments: String =
                    list(arguments).iter().map(|argument| format!(", {argument}")).collect();
                format!("{}(t{arguments})", names::function(module, *callee))
            }
            Operation::Intrinsic(intrinsic, arguments) => self.intrinsic(value, intrinsic, arguments),
            Operation::Print(message, arguments) => {
                self.print_message(*message, arguments);
                arguments.len().saturating_sub(1).to_string()
            }
        };
        self.line(format!("{type_name} {name} = {initial};"));
        then.into_iter().for_each(|line| self.line(line));
    }

    fn binary(&mut self, value: Value, op: BinaryOp, left: Value, right: Value) -> String {
        let constant = self.proof.constant(value).filter(|_| !self.state.is_speculating);
        let literal = |constant: i128| {
            format!(
                "({}){}",
                scalar_name(self.scalar_of(right)),
                scalars::literal(self.scalar_of(right), constant as u128)
            )
        };
        let (a, b) = (names::value(left), constant.map_or_else(|| names::value(right), literal));
        let Some(scalar) = self.module.types.scalar(self.type_of(left)) else {
            return format!("cuport::address({a}) {} cuport::address({b})", scalars::symbol(op));
        };
        if scalar.is_float() && matches!(op, BinaryOp::Add | BinaryOp::Sub) {
            return format!("{} {} {}", self.term(left), scalars::symbol(op), self.term(right));
        }
        if let Some(plain) = self.proved_binary(value, op, scalar, &a, &b) {
            return plain;
        }
        if scalar.is_float() || !matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            return scalars::binary(op, scalar, &a, self.scalar_of(right), &b);
        }
        let function = if op == BinaryOp::Div { "divide" } else { "remainder" };
        let site = self.check_site(Site::Division);
        format!(
            "cuport::{function}<{}, {}>(t.fault, {site}, {a}, {b})",
            scalar_name(scalar),
            wrapping_name(scalar)
        )
    }

    /// An integer operator as C++ has it, where that is known to be defined. The compiler may then assume
    /// that signed indexes do not wrap, as it does in CUDA.
    fn proved_binary(&self, value: Value, op: BinaryOp, scalar: Scalar, a: &str, b: &str) -> Option<String> {
        use BinaryOp::*;
        let (name, wide, symbol) = (scalar_name(scalar), wrapping_name(scalar), scalars::symbol(op));
        let is_proved = |doubt| !self.proof.doubts(value, doubt);
        let operands = match op {
            _ if !scalar.is_integer() || self.state.is_speculating => return None,
            Add | Sub | Mul if scalar.is_signed() && is_proved(Doubt::OVERFLOW) => name,
            Shl if is_proved(Doubt::OVERFLOW) => wide,
            Shr if is_proved(Doubt::OVERFLOW) => name,
            Div | Rem if !is_proved(Doubt::CHECK) => return None,
            Div | Rem if !is_proved(Doubt::NEGATIVE) => name,
            Div | Rem if is_proved(Doubt::WIDE) => "u32",
            Div | Rem => wide,
            _ => return None,
        };
        Some(format!("({name})(({operands}){a} {symbol} ({operands}){b})"))
    }

    /// One side of a sum of floats. A product is written out again here: it contracts only within one basic
    /// block, and any checked access since has started another.
    fn term(&self, value: Value) -> String {
        let operation = |value| &self.module.values[self.aliases.resolve(value)].operation;
        let (sign, inner) = match *operation(value) {
            Operation::Unary(UnaryOp::Neg, inner) => ("-", inner),
            _ => ("", value),
        };
        match *operation(inner) {
            Operation::Binary(BinaryOp::Mul, a, b) => {
                format!("{sign}({} * {})", names::value(a), names::value(b))
            }
            _ => names::value(value),
        }
    }

    fn cast(&mut self, value: Value, ty: Ty) -> String {
        let (types, name) = (&self.module.types, names::value(value));
        match (&types[self.type_of(value)], &types[ty]) {
            (Type::Scalar(from), Type::Scalar(to)) => scalars::cast(*from, *to, &name),
            (Type::Enum { variants, .. }, Type::Scalar(to)) => {
                let mask = u128::MAX >> (128 - 8 * to.size());
                let odd = variants.iter().zip(0..).filter(|(variant, n)| variant.discriminant != *n);
                let tests = odd.map(|(variant, n)| {
                    format!(
                        "{name}.tag == {n} ? {} : ",
                        scalars::literal(*to, variant.discriminant as u128 & mask)
                    )
                });
                format!("{}({}){name}.tag", tests.collect::<String>(), scalar_name(*to))
            }
            _ => name,
        }
    }

    pub(super) fn intrinsic(&mut self, value: Value, intrinsic: &Intrinsic, arguments: &[Value]) -> String {
        let (types, result) = (&self.module.types, self.type_of(value));
        if !intrinsic.helper.is_empty() && !self.out.helpers.contains(&intrinsic.helper) {
            self.out.helpers.push(intrinsic.helper);
        }
        let (mut texts, mut checks) = (Vec::new(), Vec::new());
        for &argument in arguments {
            let name = names::value(argument);
            let Some(pointee) = types.pointee(self.type_of(argument)) else {
                texts.push(name);
                continue;
            };
            let ty = match types[pointee] {
                _ if types.is_plain(pointee) => self.type_name(pointee),
                Type::Scalar(Scalar::Bool) => "u8".into(),
                _ => {
                    self.refuse(format!("a builtin cannot take a pointer to `{}`", types.describe(pointee)));
                    continue;
                }
            };
            texts.push(format!("(({ty}*){name}.at)"));
            if self.proof.doubts(value, Doubt::CHECK) {
                checks.extend(self.checked_pointer(&name, pointee).checks);
            }
        }
        let ty = self.type_name(result);
        let expression = expand(intrinsic.template, &texts, &ty).unwrap_or_else(|| {
            self.refuse(format!("`{}` names an argument that it does not have", intrinsic.template));
            String::new()
        });
        match &types[result] {
            Type::Never => format!("(({expression}), {ty}{{}})"),
            Type::Tuple(fields) if fields.is_empty() => {
                guarded(&checks, &ty, format!("(({expression}), {ty}{{}})"))
            }
            _ => guarded(&checks, &ty, format!("({ty})({expression})")),
        }
    }

    fn is_zero(&self, value: Value) -> bool {
        match self.module.values[self.aliases.resolve(value)].operation {
            Operation::Zero | Operation::Literal(0) => true,
            Operation::Repeat(element) => self.is_zero(element),
            _ => false,
        }
    }

    /// The builder has checked that the value is a scalar wherever this is asked.
    pub(super) fn scalar_of(&self, value: Value) -> Scalar {
        self.module.types.scalar(self.type_of(value)).unwrap_or(Scalar::U8)
    }

    fn pointee_of(&self, pointer: Value) -> Ty {
        let ty = self.type_of(pointer);
        self.module.types.pointee(ty).unwrap_or(ty)
    }
}

/// Fills the holes of a template; none if one is past the arguments.
fn expand(template: &str, arguments: &[String], result: &str) -> Option<String> {
    let mut pieces = template.split('{');
    let mut text = pieces.next()?.to_string();
    for piece in pieces {
        let hole = piece.split_once('}');
        match (hole, hole.and_then(|(inside, _)| inside.parse::<usize>().ok())) {
            (Some(("R", rest)), _) => text.extend([result, rest]),
            (Some((_, rest)), Some(n)) => text.extend([arguments.get(n)?.as_str(), rest]),
            _ => text.extend(["{", piece]),
        }
    }
    Some(text)
}
