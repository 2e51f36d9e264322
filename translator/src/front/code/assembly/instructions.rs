//! The instructions. Most call the function of cuport's headers that is named after them:
//! `bfe.u32 d, a, b, c;` is `d = __ptx_bfe_u32(a, b, c)`. Those with many forms are put together here.

use super::registers::{Assembler, type_named};
use super::syntax::{Instruction, Operand};
use crate::ir::{BinaryOp, Block, Expr, LocalKind, Stmt, StmtKind, Type, UnaryOp};

/// What says where an access goes, who sees it, or how it is cached. A port's accesses serve for all of them.
const QUALIFIERS: &str = "global shared shared::cta nc ca cg cs lu cv wb wt weak volatile relaxed acquire release \
    acq_rel sc cta gpu sys L1 L2 L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate \
    L2::64B L2::128B L2::256B L2::evict_last L2::evict_normal";

impl Assembler<'_, '_> {
    pub fn instruction(&mut self, instruction: &Instruction) -> Option<()> {
        let Some((name, wanted)) = instruction.guard else { return self.unguarded(instruction) };
        let (predicate, outer) = (self.register(name)?, std::mem::take(&mut self.statements));
        self.unguarded(instruction)?;
        let inner = Block::new(std::mem::replace(&mut self.statements, outer));
        let condition = if wanted { predicate } else { predicate.unary(UnaryOp::Not) };
        self.statements.push(Stmt::new(StmtKind::If(condition, inner, None), self.at));
        Some(())
    }

    fn unguarded(&mut self, Instruction { words, operands, .. }: &Instruction) -> Option<()> {
        match (&words[..], &operands[..]) {
            (["ld" | "st" | "atom" | "red" | "cp" | "prefetch" | "fence", ..], _) => {
                self.access(words, operands)
            }
            (["addc" | "subc" | "madc", ..] | [.., "cc", _], [target, rest @ ..]) => {
                self.carry(words, target, rest)
            }
            (["mov", ty], [target, source]) => self.transfer(type_named(ty)?, target, source),
            (["setp", relation, ty], [target, left, right]) => {
                let ty = type_named(ty).filter(|_| !ty.starts_with("f16"))?;
                let holds = compare(relation, self.typed(left, &ty)?, self.typed(right, &ty)?)?;
                self.write(target, holds)
            }
            (["selp", ty], [target, yes, no, predicate]) => {
                let (ty, predicate) = (type_named(ty)?, self.typed(predicate, &Type::Bool)?);
                let choice = predicate.choose(self.typed(yes, &ty)?, self.typed(no, &ty)?);
                self.write(target, choice)
            }
            _ => self.by_name(&words.join("_"), operands),
        }
    }

    fn values(&mut self, operands: &[Operand]) -> Option<Vec<Expr>> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    fn by_name(&mut self, name: &str, operands: &[Operand]) -> Option<()> {
        let declaration = self.node.ast.root().members(&format!("__ptx_{name}")).next()?;
        if declaration.type_text().starts_with("void") {
            let values = self.values(operands)?;
            return self.call(name, values).map(|call| self.statements.push(call.statement()));
        }
        let (target, values) = (operands.first()?, self.values(operands.get(1..)?)?);
        let Operand::Pair(targets) = target else {
            let result = self.call(name, values)?;
            return self.write(target, result);
        };
        // The predicate first, since the value may replace an operand.
        let predicate = self.call(&format!("{name}_predicate"), values.clone())?;
        self.write(&targets[1], predicate)?;
        let result = self.call(name, values)?;
        self.write(&targets[0], result)
    }

    /// `mov`, which also joins the parts of a register and takes them apart.
    fn transfer(&mut self, ty: Type, target: &Operand, source: &Operand) -> Option<()> {
        let (Type::Int(whole), (Operand::Vector(parts), _) | (_, Operand::Vector(parts))) =
            (&ty, (target, source))
        else {
            let value = self.typed(source, &ty)?;
            return self.write(target, value);
        };
        let width =
            whole.bits.checked_div(parts.len().try_into().ok()?).filter(|it| [8, 16, 32].contains(it))?;
        let (part_type, at) = (Type::int(width, false), self.at);
        let shifts = (0..).map(|place| Expr::int(place * i128::from(width), Type::I32, at));
        if matches!(target, Operand::Vector(_)) {
            let bits = self.typed(source, &ty)?;
            let bits = self.hold("bits", bits);
            return parts.iter().zip(shifts).try_for_each(|(part, shift)| {
                self.write(part, bits.clone().binary(BinaryOp::Shr, shift).convert(&part_type))
            });
        }
        let mut bits = Vec::new();
        for (part, shift) in parts.iter().zip(shifts) {
            bits.push(self.typed(part, &part_type)?.convert(&ty).binary(BinaryOp::Shl, shift));
        }
        self.write(target, bits.into_iter().reduce(|low, high| low.binary(BinaryOp::BitOr, high))?)
    }

    fn access(&mut self, all_words: &[&str], operands: &[Operand]) -> Option<()> {
        let says = |word| all_words.iter().any(|it| it.starts_with(word));
        let first_address =
            operands.iter().find_map(|it| if let Operand::Address(base, _) = it { Some(base) } else { None });
        // A number for shared memory is an offset into it, which a port does not have.
        if says("shared") && self.value(first_address?)?.ty.as_pointer().is_none() {
            return None;
        }
        let is_qualifier = |word: &&str| QUALIFIERS.split_whitespace().any(|known| known == *word);
        let words: Vec<&str> = all_words.iter().copied().filter(|word| !is_qualifier(word)).collect();
        let is_ordered = says("acq") || says("release");
        if is_ordered {
            self.by_name("fence", &[])?;
        }
        match (&words[..], operands) {
            (["ld", ty] | ["ld", "v2" | "v4", ty], [registers, address])
            | (["st", ty] | ["st", "v2" | "v4", ty], [address, registers]) => {
                self.load_or_store(words[0] == "ld", type_named(ty)?, registers, address)?
            }
            (["red", rest @ ..], _) => {
                let values = self.values(operands)?;
                let update = self.call(&format!("atom_{}", rest.join("_")), values)?;
                self.statements.push(update.statement());
            }
            _ => self.by_name(&words.join("_"), operands)?,
        }
        if is_ordered { self.by_name("fence", &[]) } else { Some(()) }
    }

    /// The instruction is never dropped or merged if the `asm` is volatile, so every access is.
    fn load_or_store(&mut self, loads: bool, ty: Type, registers: &Operand, address: &Operand) -> Option<()> {
        let first = self.value(address).filter(|_| matches!(address, Operand::Address(..)))?;
        let first = self.hold("address", first.convert(&ty.clone().pointer(false)));
        let parts =
            if let Operand::Vector(parts) = registers { parts } else { std::slice::from_ref(registers) };
        for (part, index) in parts.iter().zip(0..) {
            let place =
                Expr { is_volatile: true, ..first.clone().index(Expr::int(index, Type::I32, self.at)) };
            if loads {
                self.write(part, place)?;
            } else {
                let value = self.typed(part, &ty)?;
                self.statements.push(place.assign(value).statement());
            }
        }
        Some(())
    }

    /// Sums that take or leave the carry flag, which is a variable of the function.
    fn carry(&mut self, words: &[&str], target: &Operand, operands: &[Operand]) -> Option<()> {
        let (takes, is_borrow, ty) = (words[0].ends_with('c'), words[0].starts_with("sub"), *words.last()?);
        let mut values = self.values(operands)?;
        match words.iter().copied().filter(|word| *word != "cc").collect::<Vec<_>>()[..] {
            ["add" | "addc" | "sub" | "subc", _] => {}
            ["mad" | "madc", half @ ("lo" | "hi"), _] => {
                let addend = values.pop()?;
                values = vec![self.call(&format!("mul_{half}_{ty}"), values)?, addend];
            }
            _ => return None,
        }
        let zero = Expr::zero(Type::int(32, false), self.at);
        // The flag of another function is out of reach, and GPUs do not read a borrow as a carry.
        let flag = match self.lowering.frame.carry.clone() {
            Some((_, was_borrow)) if takes && was_borrow != is_borrow => return None,
            Some((flag, _)) => flag,
            None if takes || !self.lowering.reads_carry(self.node) => return None,
            None => {
                let mut prologue = std::mem::take(&mut self.lowering.frame.prologue);
                let flag = self.lowering.hold("carry", zero.clone(), LocalKind::Variable, &mut prologue);
                self.lowering.frame.prologue = prologue;
                flag
            }
        };
        values.push(if takes { flag.clone() } else { zero });
        let name =
            format!("{}_{}", if is_borrow { "difference" } else { "sum" }, ty.strip_prefix(['u', 's'])?);
        let result = self.call(&name, values.clone())?;
        let result = self.hold("result", result);
        if words.contains(&"cc") {
            let carry = self.call(&format!("{name}_carry"), values)?;
            self.statements.push(flag.clone().assign(carry).statement());
            self.lowering.frame.carry = Some((flag, is_borrow));
        }
        self.write(target, result)
    }
}

fn compare(relation: &str, left: Expr, right: Expr) -> Option<Expr> {
    let op = match relation {
        // Unlike C's, it does not hold for NaN.
        "ne" if matches!(left.ty, Type::F32 | Type::F64) => {
            let is_less = left.clone().binary(BinaryOp::Lt, right.clone());
            return Some(is_less.binary(BinaryOp::Or, left.binary(BinaryOp::Gt, right)));
        }
        "eq" => BinaryOp::Eq,
        "ne" | "neu" => BinaryOp::Ne,
        "lt" | "lo" => BinaryOp::Lt,
        "le" | "ls" => BinaryOp::Le,
        "gt" | "hi" => BinaryOp::Gt,
        "ge" | "hs" => BinaryOp::Ge,
        _ => return None,
    };
    Some(left.binary(op, right))
}
