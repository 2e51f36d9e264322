//! Member access, bit-fields included.

use crate::front::ast::Node;
use crate::front::items::{Bits, Slot};
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Expr, ExprKind, Radix, Stmt, Type};

fn hexadecimal(value: i128, like: &Expr) -> Expr {
    Expr::new(ExprKind::Int(like.ty.wrap(value), Radix::Hexadecimal), like.ty.clone(), like.at)
}

fn shift(value: Expr, op: BinaryOp, by: u64) -> Expr {
    let amount = Expr::int(by.into(), Type::I32, value.at);
    if by == 0 { value } else { value.binary(op, amount) }
}

/// The unsigned type in which a bit-field's storage is worked on.
fn working_type(storage: &Type) -> Type {
    if *storage == Type::U64 { Type::U64 } else { Type::int(32, false) }
}

/// A bit-field's value in its position, with all other bits zero.
pub(super) fn positioned(value: Expr, bits: &Bits, storage: &Type) -> Expr {
    let value = value.convert(&working_type(storage));
    let mask = hexadecimal((1 << bits.width) - 1, &value);
    shift(value.binary(BinaryOp::BitAnd, mask), BinaryOp::Shl, bits.shift)
}

impl<'a> Lowering<'a> {
    /// The object on the left of `.` or `->`.
    pub(super) fn object_of(&mut self, member: Node<'a>) -> Outcome<Expr> {
        let base = self.part(member, 0)?;
        if member.flag("isArrow") { self.value(base).map(Expr::pointee) } else { self.place(base) }
    }

    pub(super) fn member(&mut self, node: Node<'a>, for_value: bool) -> Outcome<Expr> {
        if let Some((storage, bits)) = self.bit_field(node)? {
            let value = self.read_bits(storage, &bits);
            return Ok(if for_value { value } else { value.temporary() });
        }
        if for_value && node.is_glvalue() {
            return self.place(node);
        }
        let Some(member) = node.target("referencedMemberDecl") else { return self.unknown(node) };
        if member.is("FieldDecl") {
            let object = self.object_of(node)?;
            return self.field_value(object, member);
        }
        let (effects, named) = (self.effects(self.part(node, 0)?)?, self.named(member, node)?);
        let is_place = member.is_variable() && !effects.is_empty();
        Ok(if is_place {
            Expr::sequence(effects, self.address_of(named)).pointee()
        } else {
            Expr::sequence(effects, named)
        })
    }

    /// The IR field that holds a member.
    fn storage_of(&mut self, object: Expr, field: Node<'a>) -> Outcome<(Expr, Slot)> {
        let (record, slot) = self.slot(field)?;
        let object = if field.flag("mutable") { self.writable(object) } else { object };
        let object = if object.ty == Type::Record(record) {
            object
        } else {
            let pointer = self.address_of(object);
            let ty = Type::Record(record).pointer(pointer.ty.as_pointer().is_some_and(|to| to.is_const));
            self.upcast_pointer(pointer, &ty).pointee()
        };
        let stored = object.field(slot.index, self.program[record].fields[slot.index].ty.clone());
        Ok((if let Some(ty) = &slot.packed { self.viewed_as(stored, ty) } else { stored }, slot))
    }

    /// What a field of an object names: a place, or for a bit-field its value.
    pub fn field_value(&mut self, object: Expr, field: Node<'a>) -> Outcome<Expr> {
        let (storage, slot) = self.storage_of(object, field)?;
        Ok(match &slot.bits {
            Some(bits) => self.read_bits(storage, bits),
            None if slot.is_reference => storage.pointee(),
            None => storage,
        })
    }

    /// Gives a field of an object under construction its first value.
    pub fn initialize_field(
        &mut self,
        object: Expr,
        field: Node<'a>,
        value: Node<'a>,
    ) -> Outcome<Option<Stmt>> {
        let (storage, slot) = self.storage_of(object, field)?;
        let Some(bits) = &slot.bits else {
            let lowered = self.initial(value, &storage.ty)?;
            let is_idle = value.unwrapped().is("CXXConstructExpr") && lowered.is_zero();
            return Ok((!is_idle).then(|| storage.assign(lowered).statement()));
        };
        let value = self.initial(value, &bits.ty)?;
        Ok(Some(self.write_bits(storage, bits, value).statement()))
    }

    /// The storage and position of the bit-field that an expression names, if it names one.
    pub(super) fn bit_field(&mut self, node: Node<'a>) -> Outcome<Option<(Expr, Bits)>> {
        let node = node.unwrapped();
        let Some(field) = node.target("referencedMemberDecl").filter(|field| field.flag("isBitfield")) else {
            return Ok(None);
        };
        let object = self.object_of(node)?;
        let (storage, slot) = self.storage_of(object, field)?;
        Ok(slot.bits.map(|bits| (storage, bits)))
    }

    pub(super) fn read_bits(&self, storage: Expr, bits: &Bits) -> Expr {
        let ty = working_type(&storage.ty);
        let (size, storage) = (if ty == Type::U64 { 64 } else { 32 }, storage.convert(&ty));
        if matches!(bits.ty, Type::Int(int) if int.signed) {
            let at_top = shift(storage, BinaryOp::Shl, size - bits.shift - bits.width)
                .convert(&Type::int(size as u8, true));
            return shift(at_top, BinaryOp::Shr, size - bits.width).convert(&bits.ty);
        }
        let mask = hexadecimal((1 << bits.width) - 1, &storage);
        shift(storage, BinaryOp::Shr, bits.shift).binary(BinaryOp::BitAnd, mask).convert(&bits.ty)
    }

    /// Stores into a bit-field, and gives the new storage. `storage` is evaluated twice.
    pub(super) fn write_bits(&self, storage: Expr, bits: &Bits, value: Expr) -> Expr {
        let old = storage.clone().convert(&working_type(&storage.ty));
        let others = hexadecimal(!(((1 << bits.width) - 1) << bits.shift), &old);
        let new = old
            .binary(BinaryOp::BitAnd, others)
            .binary(BinaryOp::BitOr, positioned(value, bits, &storage.ty));
        storage.assign(new)
    }
}
