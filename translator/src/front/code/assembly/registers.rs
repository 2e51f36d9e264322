//! The operands of one `asm` statement. A register holds bits, whatever type an instruction sees in it.

use super::syntax::Operand;
use crate::front::ast::Node;
use crate::front::lowering::Lowering;
use crate::ir::{Expr, ExprKind, LocalKind, Location, Stmt, Type};

/// Lowers the instructions of one statement. Where a method gives nothing, the instruction is not supported.
pub struct Assembler<'l, 'a> {
    pub lowering: &'l mut Lowering<'a>,
    pub node: Node<'a>,
    pub at: Location,
    pub given: Vec<Expr>,
    /// The declared registers, the innermost last.
    pub registers: Vec<(String, Expr)>,
    pub statements: Vec<Stmt>,
}

pub fn type_named(name: &str) -> Option<Type> {
    Some(match name {
        "pred" => Type::Bool,
        "f32" => Type::F32,
        "f64" => Type::F64,
        "f16" => Type::int(16, false),
        "f16x2" => Type::int(32, false),
        _ => {
            let bits = name.strip_prefix(['b', 'u', 's'])?.parse().ok();
            Type::int(bits.filter(|bits| [8, 16, 32, 64].contains(bits))?, name.starts_with('s'))
        }
    })
}

impl Assembler<'_, '_> {
    pub fn register(&self, name: &str) -> Option<Expr> {
        self.registers.iter().rev().find(|register| register.0 == name).map(|register| register.1.clone())
    }

    pub fn hold(&mut self, name: &str, value: Expr) -> Expr {
        self.lowering.hold(name, value, LocalKind::Variable, &mut self.statements)
    }

    /// Calls the headers' `__ptx_NAME` that takes so many values.
    pub fn call(&mut self, name: &str, values: Vec<Expr>) -> Option<Expr> {
        let mut declared = self.node.ast.root().members(&format!("__ptx_{name}"));
        let declaration = declared.find(|it| it.is_function() && it.parameters().count() == values.len())?;
        let id = self.lowering.function(declaration).ok()?;
        let function = &self.lowering.program[id];
        let types: Vec<Type> = function.parameters.iter().map(|it| function[*it].ty.clone()).collect();
        let values = values.into_iter().zip(&types).map(|(value, ty)| self.seen_as(value, ty));
        let values = values.collect::<Option<_>>()?;
        Some(self.lowering.call(id, values, self.at))
    }

    pub fn seen_as(&mut self, value: Expr, ty: &Type) -> Option<Expr> {
        let is_literal = matches!(value.kind, ExprKind::Int(..) | ExprKind::Float(_));
        let cast = match (&value.ty, ty) {
            (Type::Int(_) | Type::F64, Type::F32 | Type::F64) if is_literal => {
                return Some(value.convert(ty));
            }
            (Type::F32, Type::Int(int)) if int.bits == 32 => "bits_of_single",
            (Type::F64, Type::Int(int)) if int.bits == 64 => "bits_of_double",
            (Type::Int(int), Type::F32) if int.bits == 32 => "single_of_bits",
            (Type::Int(int), Type::F64) if int.bits == 64 => "double_of_bits",
            (from, to) if from == to => return Some(value),
            (Type::Int(_) | Type::Pointer(_), Type::Int(_) | Type::Pointer(_)) => {
                return Some(value.convert(ty));
            }
            _ => return None,
        };
        Some(self.call(cast, vec![value])?.convert(ty))
    }

    pub fn value(&mut self, operand: &Operand) -> Option<Expr> {
        match operand {
            Operand::Given(position) => self.given.get(*position).cloned(),
            Operand::Register("WARP_SZ") => Some(Expr::int(32, Type::I32, self.at)),
            Operand::Register(name) => self
                .register(name)
                .or_else(|| self.call(&format!("register_{}", name.replace('.', "_")), Vec::new())),
            Operand::Int(value) => Some(Expr::int(Type::I64.wrap(*value), Type::I64, self.at)),
            Operand::Single(value) if value.is_nan() => None,
            Operand::Double(value) if value.is_nan() => None,
            Operand::Single(value) => Some(Expr::new(ExprKind::Float((*value).into()), Type::F32, self.at)),
            Operand::Double(value) => Some(Expr::new(ExprKind::Float(*value), Type::F64, self.at)),
            Operand::Address(base, bytes) => {
                let (base, ty) = (self.value(base)?, Type::int(8, false).pointer(false));
                let is_wide =
                    base.ty.as_pointer().is_some() || matches!(base.ty, Type::Int(int) if int.bits == 64);
                is_wide.then(|| base.convert(&ty).shifted(*bytes, &ty))
            }
            Operand::Vector(_) | Operand::Pair(_) => None,
        }
    }

    pub fn typed(&mut self, operand: &Operand, ty: &Type) -> Option<Expr> {
        let value = self.value(operand)?;
        self.seen_as(value, ty)
    }

    pub fn write(&mut self, target: &Operand, value: Expr) -> Option<()> {
        let place = match target {
            Operand::Register("_") => self.hold("unused", Expr::zero(value.ty.clone(), self.at)),
            Operand::Register(name) => self.register(name)?,
            Operand::Given(position) if self.node.child(*position)?.is_glvalue() => self.value(target)?,
            _ => return None,
        };
        // A literal that was moved has taken the instruction's type, so it is bits by now.
        let is_recast = matches!(value.kind, ExprKind::Int(..)) && matches!(place.ty, Type::F32 | Type::F64);
        let value = if is_recast { self.hold("bits", value) } else { value };
        let value = self.seen_as(value, &place.ty)?;
        self.statements.push(place.assign(value).statement());
        Some(())
    }
}
