//! The bodies of the special members that a class does not write: each builds or destroys member by member.

use super::Special;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Block, Expr, FunctionId, LocalId, Location, RecordId, Stmt, StmtKind, Type};

impl<'a> Lowering<'a> {
    pub fn write_special(&mut self, id: FunctionId, record: RecordId, special: Special) -> Outcome<()> {
        let (node, at) = (self.record_node(record), self.program[id].declaration.at);
        self.frame.locals = self.program[id].locals.clone();
        self.frame.function = Some((id, node));
        let operand = (special != Special::Default).then(|| self.local_place(LocalId(0), at).pointee());
        let statements =
            match (self.special_declaration(node, special).filter(|it| !it.is_defaulted()), operand) {
                (_, Some(object)) if special == Special::Destructor => {
                    self.destroy_members(object, record)?
                }
                (Some(written), source) => vec![self.call_with_defaults(written, source, at)?],
                (None, source) => self.construct_members(record, special, source, at)?,
            };
        self.program[id].body = Some(Block::new(statements));
        self.program[id].locals = std::mem::take(&mut self.frame.locals);
        Ok(())
    }

    /// Returns what a constructor makes whose further parameters have default values.
    fn call_with_defaults(
        &mut self,
        constructor: Node<'a>,
        source: Option<Expr>,
        at: Location,
    ) -> Outcome<Stmt> {
        let function = self.function(constructor)?;
        let mut arguments: Vec<Expr> = source.map(|source| self.address_of(source)).into_iter().collect();
        for parameter in constructor.parameters().skip(arguments.len()) {
            let default = parameter
                .initializer()
                .ok_or_else(|| self.unsupported(parameter, "this default argument"))?;
            let ty = self.type_of(parameter)?;
            arguments.push(self.initial(default, &ty)?);
        }
        Ok(Stmt::new(StmtKind::Return(Some(self.call(function, arguments, at))), at))
    }

    fn construct_members(
        &mut self,
        record: RecordId,
        special: Special,
        source: Option<Expr>,
        at: Location,
    ) -> Outcome<Vec<Stmt>> {
        let layout = self.layout(record)?;
        let (object, start) = self.start_object(record, None, at);
        let mut statements = vec![start];
        for &base in &layout.bases {
            let part = source.clone().map(|source| self.base_step(source, record, base));
            let value = self.special_value(&Type::Record(base.0), special, part, at)?;
            statements.extend(self.initialize_base(&object, base, value));
        }
        statements.extend(self.store_tags(object.clone(), record)?);
        for (field, slot) in self.record_node(record).children_of("FieldDecl").zip(&layout.slots) {
            let Some(slot) = slot else { continue };
            if let Some(value) = field.initializer().filter(|_| special == Special::Default) {
                statements.extend(self.initialize_field(object.clone(), field, value)?);
                continue;
            }
            let ty = self.program[record].fields[slot.index].ty.clone();
            let value = self.special_value(
                &ty,
                special,
                source.clone().map(|it| it.field(slot.index, ty.clone())),
                at,
            )?;
            statements.extend(
                (!value.is_zero()).then(|| object.clone().field(slot.index, ty).assign(value).statement()),
            );
        }
        statements.push(Stmt::new(StmtKind::Return(Some(object)), at));
        Ok(statements)
    }

    /// A new object of any type: a default one, or one copied or moved from a place.
    pub fn special_value(
        &mut self,
        ty: &Type,
        special: Special,
        source: Option<Expr>,
        at: Location,
    ) -> Outcome<Expr> {
        let Some(function) = ty.record().map(|id| self.special(id, special)).transpose()?.flatten() else {
            return Ok(source.unwrap_or_else(|| Expr::zero(ty.clone(), at)));
        };
        if let Type::Array(element, _) = ty {
            return self.filled_array(ty, Vec::new(), at, &mut |this, index| {
                this.special_value(element, special, source.clone().map(|array| array.index(index)), at)
            });
        }
        let arguments = source.map(|source| self.address_of(source)).into_iter().collect();
        Ok(self.call(function, arguments, at))
    }

    /// Destroys the fields and bases of an object, last first.
    pub(super) fn destroy_members(&mut self, object: Expr, record: RecordId) -> Outcome<Vec<Stmt>> {
        let (layout, mut statements) = (self.layout(record)?, Vec::new());
        for slot in layout.slots.iter().flatten().rev() {
            let ty = self.program[record].fields[slot.index].ty.clone();
            if !self.program[record].is_union {
                statements.extend(self.destroy(object.clone().field(slot.index, ty))?);
            }
        }
        for &base in layout.bases.iter().rev() {
            let part = self.base_step(object.clone(), record, base);
            statements.extend(self.destroy(part)?);
        }
        Ok(statements)
    }

    /// Runs the destructor of the object or array in a place, if it has one.
    pub fn destroy(&mut self, place: Expr) -> Outcome<Option<Stmt>> {
        let Some(destructor) =
            place.ty.record().map(|id| self.special(id, Special::Destructor)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let at = place.at;
        if let Type::Array(_, length) = place.ty {
            return self.destroy_elements(place, Expr::int(length.into(), Type::U64, at)).map(Some);
        }
        Ok(Some(self.call(destructor, vec![self.address_of(place)], at).statement()))
    }
}
