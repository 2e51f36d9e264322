//! Lays records out as the x86-64 C++ ABI does, in fields that `repr(C)` puts at the same offsets.

use std::rc::Rc;

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Declaration, Field, Location, RecordId, Spelling, Type};

/// Where the members of a record are among its IR fields.
#[derive(Default)]
pub struct Layout {
    /// For each field declaration, in order; none for an unnamed bit-field.
    pub slots: Vec<Option<Slot>>,
    /// The direct bases as written, each with its IR field unless it is empty.
    pub bases: Vec<(RecordId, Option<usize>)>,
    /// The IR field that tells the dynamic type, unless a base holds it.
    pub tag: Option<usize>,
    /// The offset of each IR field.
    pub offsets: Vec<u64>,
    /// The size without the padding at the end.
    data_size: u64,
    /// Whether a field or base is stored as bytes.
    pub is_packed: bool,
}

/// Where a field is.
#[derive(Clone)]
pub struct Slot {
    pub index: usize,
    pub is_reference: bool,
    pub bits: Option<Bits>,
    /// Its type, if it is stored as bytes.
    pub packed: Option<Type>,
}

/// The part of an unsigned IR field that a bit-field takes.
#[derive(Clone)]
pub struct Bits {
    pub shift: u64,
    pub width: u64,
    /// The declared type.
    pub ty: Type,
}

struct Builder {
    is_union: bool,
    at: Location,
    fields: Vec<Field>,
    layout: Layout,
    /// The bytes that the IR fields take.
    end: u64,
    /// The bits that the members take.
    used_bits: u64,
    align: u64,
    /// The greatest alignment that `#pragma pack` allows.
    limit: u64,
}

fn bytes(count: u64) -> Type {
    Type::Array(Box::new(Type::int(8, false)), count)
}

impl Builder {
    fn synthetic_field(&self, name: String, ty: Type) -> Field {
        Field {
            declaration: Declaration::synthetic(&name, Vec::new(), self.at),
            ty,
            spelling: Spelling::Canonical,
        }
    }

    /// Adds a field at an offset, after padding if its own alignment does not put it there.
    fn add_at(&mut self, field: Field, offset: u64, size: u64, natural_align: u64) -> usize {
        if offset > self.end.next_multiple_of(natural_align) {
            let padding = bytes(offset - self.end);
            self.layout.offsets.push(self.end);
            self.fields.push(self.synthetic_field(format!("padding{}", self.fields.len()), padding));
        }
        self.layout.offsets.push(offset);
        self.fields.push(field);
        self.end = self.end.max(offset + size);
        self.fields.len() - 1
    }

    /// Adds a whole member; nothing when it would start inside the storage of bit-fields.
    fn add(&mut self, field: Field, (size, natural_align): (u64, u64), align: u64) -> Option<usize> {
        let align = align.max(natural_align);
        let offset = if self.is_union { 0 } else { self.used_bits.div_ceil(8).next_multiple_of(align) };
        self.align = self.align.max(align);
        self.used_bits = offset.checked_add(size)?.checked_mul(8)?;
        (self.is_union || offset >= self.end).then(|| self.add_at(field, offset, size, natural_align))
    }

    /// Adds a bit-field, stored in the smallest aligned integer that holds it and its neighbours.
    fn add_bits(&mut self, ty: Type, size: u64, width: u64, is_named: bool) -> Option<Option<Slot>> {
        let mut start = if self.is_union { 0 } else { self.used_bits };
        if width == 0 || start / (size * 8) != (start + width - 1) / (size * 8) {
            start = start.next_multiple_of(size * 8);
        }
        self.used_bits = start + width;
        if !is_named {
            return Some(None);
        }
        self.align = self.align.max(size);
        let bytes = [1, 2, 4, 8]
            .into_iter()
            .find(|bytes| start / (bytes * 8) == (start + width - 1) / (bytes * 8))?;
        let mut offset = start / 8 / bytes * bytes;
        if !self.is_union && self.end >= offset + bytes {
            offset = *self.layout.offsets.last()?;
        } else {
            while !self.is_union && self.end > offset {
                self.absorb_last(offset)?;
            }
            let field =
                self.synthetic_field(format!("bits{}", self.fields.len()), Type::int(bytes as u8 * 8, false));
            let index = self.add_at(field, offset, bytes, bytes);
            self.layout
                .slots
                .iter_mut()
                .flatten()
                .filter(|slot| slot.index == usize::MAX)
                .for_each(|slot| slot.index = index);
        }
        let bits = Bits { shift: start - offset * 8, width, ty };
        Some(Some(Slot { index: self.fields.len() - 1, is_reference: false, bits: Some(bits), packed: None }))
    }

    /// Removes the last field, whose bit-fields move into a wider one at `offset`.
    fn absorb_last(&mut self, offset: u64) -> Option<()> {
        let (old_offset, _) = self.layout.offsets.pop().zip(self.fields.pop())?;
        let mut moved =
            self.layout.slots.iter_mut().flatten().filter(|slot| slot.index == self.fields.len()).peekable();
        moved.peek()?;
        for slot in moved {
            slot.bits.as_mut()?.shift += old_offset.checked_sub(offset)? * 8;
            slot.index = usize::MAX;
        }
        self.end = old_offset;
        Some(())
    }
}

impl<'a> Lowering<'a> {
    /// Lays a record out, once, and fills in its fields, size and alignment.
    pub fn layout(&mut self, id: RecordId) -> Outcome<Rc<Layout>> {
        if let Some(known) = &self.tables.records[id.0].layout {
            return known.clone();
        }
        let node = self.record_node(id);
        self.tables.records[id.0].layout =
            Some(Err(self.unsupported(node, "a layout that depends on itself")));
        let layout = self.outside_function(|this| this.lay_out(id, node)).map(Rc::new);
        self.tables.records[id.0].layout = Some(layout.clone());
        layout
    }

    fn lay_out(&mut self, id: RecordId, node: Node<'a>) -> Outcome<Layout> {
        let (is_union, at) = (node.is_union(), self.at(node));
        let mut builder = Builder {
            is_union,
            at,
            fields: Vec::new(),
            layout: Layout::default(),
            end: 0,
            used_bits: 0,
            align: 1,
            limit: self.alignment_limit(node)?,
        };
        self.add_bases(&mut builder, id, node)?;
        if builder.align > builder.limit {
            return Err(self.unsupported(node, "a packed class with a base or virtual functions"));
        }
        for field in node.children_of("FieldDecl") {
            let slot = self.add_field(&mut builder, field)?;
            builder.layout.slots.push(slot);
        }
        builder.layout.data_size = builder.end.max(builder.used_bits.div_ceil(8));
        let align = builder.align.max(self.requested_alignment(node)?);
        let size = builder.end.max(builder.used_bits.div_ceil(8)).max(1).next_multiple_of(align);
        if builder.end > 0 && size > builder.end.next_multiple_of(align) {
            let padding = bytes(size - builder.end);
            builder.add_at(
                builder.synthetic_field("padding".into(), padding),
                builder.end,
                size - builder.end,
                1,
            );
        }
        let record = &mut self.program[id];
        (record.fields, record.size, record.align) = (builder.fields, size, align);
        Ok(builder.layout)
    }

    fn add_bases(&mut self, builder: &mut Builder, id: RecordId, node: Node<'a>) -> Outcome<()> {
        let bases = self.bases(node)?;
        let ids = bases.iter().map(|base| self.declare_record(*base)).collect::<Outcome<Vec<_>>>()?;
        let primary = ids.iter().position(|base| self.has_tag(*base));
        if self.has_tag(id) && primary.is_none() {
            builder.layout.tag =
                builder.add(builder.synthetic_field("dynamic_type".into(), Type::U64), (8, 8), 8);
        }
        builder.layout.bases = ids.iter().map(|base| (*base, None)).collect();
        for position in
            primary.into_iter().chain((0..ids.len()).filter(|position| Some(*position) != primary))
        {
            let mut ty = Type::Record(ids[position]);
            let mut extent = self.layout_of(&ty)?;
            let align = extent.1;
            builder.align = builder.align.max(align);
            if !bases[position].is_empty_class() {
                if let Some(size) = self.size_as_base(node, ids[position])? {
                    (ty, extent, builder.layout.is_packed) = (bytes(size), (size, 1), true);
                }
                let name = if ids.len() == 1 { "base" } else { self.name_of(bases[position]) };
                builder.layout.bases[position].1 =
                    builder.add(builder.synthetic_field(name.to_owned(), ty), extent, align);
            }
        }
        Ok(())
    }

    /// C++ may put later members in the padding at the end of a base that is not plain data.
    /// Only a program that measures the class can tell, so for others the base stays a plain field.
    fn size_as_base(&mut self, derived: Node<'a>, base: RecordId) -> Outcome<Option<u64>> {
        let is_plain = self.record_node(base).get("definitionData").is_none_or(|data| data.flag("isPOD"));
        let size = self.layout(base)?.data_size;
        let has_room =
            !is_plain && size < self.program[base].size && self.program[base].declaration.mapping.is_none();
        Ok((has_room && self.is_measured(derived)).then_some(size))
    }

    fn add_field(&mut self, builder: &mut Builder, field: Node<'a>) -> Outcome<Option<Slot>> {
        let written = self.ctype_of(field)?;
        let ty = self.ir_type(&written, field)?;
        let extent = self.layout_of(&ty)?;
        let is_packed = field.has("PackedAttr") || field.parent().is_some_and(|it| it.has("PackedAttr"));
        let natural = if is_packed { 1 } else { extent.1 };
        let slot = if field.flag("isBitfield") {
            if natural.min(builder.limit) < extent.1 {
                return Err(self.unsupported(field, "a packed bit-field of a type wider than a byte"));
            }
            let width = self.constant(self.part(field, 0)?)?;
            builder.add_bits(ty, extent.0, width as u64, !field.name().is_empty())
        } else {
            let mut align = self.requested_alignment(field)?;
            if let Some(typedef) =
                field.get("type").and_then(|ty| field.ast.declaration(ty.get("typeAliasDeclId")?.id()?))
            {
                align = align.max(self.requested_alignment(typedef)?);
            }
            let mut declaration = self.declaration(field)?;
            if field.parent().is_some_and(Node::is_lambda) {
                declaration.name = self.capture_name(field);
            }
            let spelling = self.spelling_of(field, &written);
            let align = align.max(natural).min(builder.limit);
            let packed = (align < extent.1).then(|| ty.clone());
            let index = if packed.is_none() {
                builder.add(Field { declaration, ty, spelling }, extent, align)
            } else if self.needs_destruction(&ty) {
                return Err(self.unsupported(field, "a packed field with a destructor"));
            } else {
                builder.layout.is_packed = true;
                let stored = Field { declaration, ty: bytes(extent.0), spelling: Spelling::Canonical };
                builder.add(stored, (extent.0, 1), align)
            };
            index.map(|index| Some(Slot { index, is_reference: written.is_reference(), bits: None, packed }))
        };
        slot.ok_or_else(|| self.unsupported(field, "a field that shares a storage unit with bit-fields"))
    }

    /// The largest `alignas` on a declaration.
    fn requested_alignment(&mut self, node: Node<'a>) -> Outcome<u64> {
        let mut align = 1;
        for attribute in node.children_of("AlignedAttr") {
            align = align.max(match attribute.child(0) {
                Some(value) if value.is_expression() => self.constant(value)? as u64,
                Some(ty) if !ty.kind().is_empty() => {
                    let ty = self.type_of(ty)?;
                    self.layout_of(&ty)?.1
                }
                _ => 16,
            });
        }
        Ok(align)
    }

    /// Where a field declaration is in its record, which may come from another unit's tree.
    pub fn slot(&mut self, field: Node<'a>) -> Outcome<(RecordId, Slot)> {
        let record = field.parent().unwrap_or(field);
        let id = self.declare_record(record)?;
        let (layout, position) =
            (self.layout(id)?, record.children_of("FieldDecl").position(|it| it == field));
        let slot = position.and_then(|position| layout.slots.get(position)?.clone());
        slot.map(|slot| (id, slot))
            .ok_or_else(|| self.unsupported(field, format!("the field `{}`", field.name())))
    }

    /// The steps from a class down to one of its bases: each a class and its field in the last.
    pub fn base_path(&mut self, derived: RecordId, base: RecordId) -> Option<Vec<(RecordId, Option<usize>)>> {
        if derived == base {
            return Some(Vec::new());
        }
        let layout = self.layout(derived).ok()?;
        layout.bases.iter().find_map(|&step| Some([vec![step], self.base_path(step.0, base)?].concat()))
    }

    pub fn base_offset(&mut self, mut derived: RecordId, base: RecordId) -> Option<u64> {
        let mut offset = 0;
        for (next, field) in self.base_path(derived, base)? {
            let layout = self.layout(derived).ok()?;
            offset += field.map_or(0, |field| layout.offsets[field]);
            derived = next;
        }
        Some(offset)
    }
}
