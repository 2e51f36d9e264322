//! Conversions, written or implicit.

use super::kernel_pointers::fixed_kernel;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Expr, ExprKind, LocalKind, RecordId, Type};

fn pointed_record(ty: &Type) -> Option<RecordId> {
    if let Type::Record(id) = ty.as_pointer()?.pointee { Some(id) } else { None }
}

impl<'a> Lowering<'a> {
    /// A cast that gives a value.
    pub(super) fn cast(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let (operand, at) = (self.part(node, 0)?, self.at(node));
        match node.text("castKind") {
            "LValueToRValue" => match fixed_kernel(operand) {
                Some(kernel) => self.value(kernel),
                None => self.value(operand).map(|value| self.read_from_host(value)),
            },
            "ConstructorConversion" | "UserDefinedConversion" => self.value(operand),
            "FunctionToPointerDecay" | "BuiltinFnToFnPtr" => self.value(operand),
            "ArrayToPointerDecay" => {
                let array = self.place(operand)?;
                Ok(self.past_the_end(self.decay(array), node))
            }
            "BaseToDerivedMemberPointer" => self.inherited_member(node),
            "ToVoid" => Ok(Expr::sequence(self.effects(operand)?, Expr::zero(Type::Void, at))),
            "NullToPointer" | "NullToMemberPointer" => {
                let is_implicit = node.is("ImplicitCastExpr");
                let ty = self
                    .type_of(node)
                    .or_else(|error| if is_implicit { Ok(Type::Void.pointer(false)) } else { Err(error) })?;
                Ok(Expr::sequence(self.effects(operand)?, Expr::zero(ty, at)))
            }
            "NoOp" => {
                let value = self.value(operand)?;
                Ok(if value.ty.as_pointer().is_some() { value.convert(&self.type_of(node)?) } else { value })
            }
            "BitCast"
            | "IntegralCast"
            | "IntegralToBoolean"
            | "IntegralToFloating"
            | "FloatingToIntegral"
            | "FloatingToBoolean"
            | "FloatingCast"
            | "PointerToBoolean"
            | "MemberPointerToBoolean"
            | "IntegralToPointer"
            | "PointerToIntegral" => {
                let (value, ty) = (self.value(operand)?, self.type_of(node)?);
                let changes_signature =
                    matches!((&value.ty, &ty), (Type::Function(from), Type::Function(to)) if from != to);
                if changes_signature {
                    return Err(self.unsupported(node, "a cast between different function pointer types"));
                }
                self.convert_kernel_pointer(value, &ty, node)
            }
            "DerivedToBase" | "UncheckedDerivedToBase" | "BaseToDerived" | "Dynamic" => {
                let (value, ty) = (self.value(operand)?, self.type_of(node)?);
                match ty {
                    Type::Record(_) => self
                        .class_cast(node, self.address_of(value.temporary()), &ty.pointer(false), false)
                        .map(Expr::pointee),
                    _ => self.class_cast(node, value, &ty, node.text("castKind") != "UncheckedDerivedToBase"),
                }
            }
            "LValueToRValueBitCast" => {
                let (address, ty) = (self.address(operand)?, self.type_of(node)?);
                Ok(address.convert(&ty.pointer(true)).pointee())
            }
            other => Err(self.unsupported(node, format!("this conversion (clang's {other})"))),
        }
    }

    /// A cast that names an object.
    pub(super) fn cast_place(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let operand = self.part(node, 0)?;
        match node.text("castKind") {
            "NoOp"
                if !node.type_text().starts_with("const ") && operand.type_text().starts_with("const ") =>
            {
                self.place(operand).map(|it| self.writable(it))
            }
            "NoOp" | "UserDefinedConversion" | "ConstructorConversion" => self.place(operand),
            "Dynamic" => {
                let (address, ty, mut statements) = (self.address(operand)?, self.type_of(node)?, Vec::new());
                let object = self.class_cast(node, address, &ty.pointer(false), false)?;
                let object = self.hold("object", object, LocalKind::Variable, &mut statements);
                let (check, at) = (self.library_function("__cuport_check_cast", node)?, object.at);
                statements.push(self.call(check, vec![object.clone()], at).statement());
                Ok(Expr::sequence(statements, object).pointee())
            }
            kind @ ("LValueBitCast" | "DerivedToBase" | "UncheckedDerivedToBase" | "BaseToDerived") => {
                let (address, written) = (self.address(operand)?, self.ctype_of(node)?);
                let ty = self.ir_type(&written, node)?.pointer(written.is_const);
                Ok(if kind == "LValueBitCast" {
                    address.convert(&ty)
                } else {
                    self.class_cast(node, address, &ty, false)?
                }
                .pointee())
            }
            other => Err(self.unsupported(node, format!("this conversion (clang's {other})"))),
        }
    }

    /// The part of an object that is one of its direct bases.
    pub fn base_step(
        &self,
        object: Expr,
        record: RecordId,
        (base, field): (RecordId, Option<usize>),
    ) -> Expr {
        let is_mapped = self.program[record].declaration.mapping.is_some();
        if let Some(index) = field.filter(|_| !is_mapped) {
            let stored = object.field(index, self.program[record].fields[index].ty.clone());
            return self.viewed_as(stored, &Type::Record(base));
        }
        self.viewed_as(object, &Type::Record(base))
    }

    /// The bytes of a place as an object of a type.
    pub(super) fn viewed_as(&self, place: Expr, ty: &Type) -> Expr {
        if place.ty == *ty {
            return place;
        }
        let address = self.address_of(place);
        let is_const = address.ty.as_pointer().is_some_and(|pointer| pointer.is_const);
        address.convert(&ty.clone().pointer(is_const)).pointee()
    }

    /// Converts a pointer that is not null to one of its class's bases, if that is what `ty` is.
    pub fn upcast_pointer(&mut self, pointer: Expr, ty: &Type) -> Expr {
        let classes = pointed_record(&pointer.ty).zip(pointed_record(ty));
        let Some((mut class, path)) = classes.and_then(|(from, to)| Some((from, self.base_path(from, to)?)))
        else {
            return pointer.convert(ty);
        };
        let mut object = pointer.pointee();
        for step in path {
            (object, class) = (self.base_step(object, class, step), step.0);
        }
        self.address_of(object).convert(ty)
    }

    fn class_cast(&mut self, node: Node<'a>, pointer: Expr, ty: &Type, may_be_null: bool) -> Outcome<Expr> {
        let classes = pointed_record(&pointer.ty).zip(pointed_record(ty));
        let (from, to) = classes.ok_or_else(|| self.unsupported(node, "this class conversion"))?;
        for class in [from, to] {
            self.layout(class)?;
        }
        let offset = match node.text("castKind") {
            "Dynamic" if self.has_tag(from) => None,
            "BaseToDerived" => Some(self.base_offset(to, from).map(|offset| -(offset as i64))),
            _ => Some(self.base_offset(from, to).map(|offset| offset as i64)),
        };
        let offset = offset
            .map(|offset| offset.ok_or_else(|| self.unsupported(node, "this class conversion")))
            .transpose()?;
        let may_be_null = may_be_null && !matches!(pointer.kind, ExprKind::AddressOf(_));
        match offset {
            Some(_) if !may_be_null && node.text("castKind") != "BaseToDerived" => {
                return Ok(self.upcast_pointer(pointer, ty));
            }
            Some(offset) if offset == 0 || !may_be_null => return Ok(pointer.shifted(offset, ty)),
            _ => {}
        }
        let (at, mut statements) = (pointer.at, Vec::new());
        let pointer = self.reusable("object", pointer, &mut statements);
        let converted = match offset {
            Some(offset) => pointer.clone().shifted(offset, ty),
            None => self
                .dynamic_cast(from, to)
                .map(|function| self.call(function, vec![pointer.clone()], at).convert(ty))?,
        };
        Ok(Expr::sequence(
            statements,
            pointer.convert(&Type::Bool).choose(converted, Expr::zero(ty.clone(), at)),
        ))
    }
}
