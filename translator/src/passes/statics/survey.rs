//! Who names each global, and how.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::query::{assigned_place, root, without_pointer_casts};
use crate::ir::walk::{Visit, walk_expr, walk_stmt};
use crate::ir::*;

/// What a program does with one global.
#[derive(Clone, Default)]
pub struct Uses {
    /// The functions that name it, and whether each may change it.
    pub functions: BTreeMap<FunctionId, bool>,
    pub in_loops: usize,
    /// A call is given a pointer to it that it may keep.
    pub may_be_kept: bool,
    /// It is volatile, in an initialiser, or pointed to otherwise.
    pub must_stay: bool,
}

/// Which globals and functions each function names.
pub struct Survey<'a> {
    program: &'a Program,
    /// None within an initialiser.
    function: Option<FunctionId>,
    loops: usize,
    pub uses: Vec<Uses>,
    pub callers: Vec<BTreeSet<FunctionId>>,
    /// Called other than by name from a function's body.
    pub is_called_otherwise: Vec<bool>,
}

impl Survey<'_> {
    pub fn of(program: &Program) -> Survey<'_> {
        let mut survey = Survey {
            program,
            function: None,
            loops: 0,
            uses: vec![Uses::default(); program.globals.len()],
            callers: vec![BTreeSet::new(); program.functions.len()],
            is_called_otherwise: vec![false; program.functions.len()],
        };
        program.globals.iter().flat_map(|global| &global.initializer).for_each(|value| survey.expr(value));
        for (index, function) in program.functions.iter().enumerate() {
            survey.function = Some(FunctionId(index));
            function.body.iter().for_each(|body| survey.list(&body.statements));
        }
        survey
    }

    /// The uses of the global that holds a place, which the current function may change.
    fn changed(&mut self, place: &Expr) -> Option<&mut Uses> {
        let ExprKind::Global(global) = root(place).kind else { return None };
        let uses = &mut self.uses[global.0];
        uses.functions.extend(self.function.map(|function| (function, true)));
        Some(uses)
    }

    fn argument(&mut self, callee: FunctionId, position: usize, argument: &Expr) {
        let pointer = without_pointer_casts(argument);
        let (ExprKind::AddressOf(place) | ExprKind::Decay(place)) = &pointer.kind else {
            return self.expr(argument);
        };
        let is_whole_array = matches!(
            (&pointer.kind, &place.kind, &place.ty),
            (ExprKind::AddressOf(_), ExprKind::Global(_), Type::Array(..))
        );
        let Function { declaration, role, .. } = &self.program[callee];
        let fills = |template: &Mapping| {
            mapping::takes_as(template, position, &["out"]) || mapping::has(template, &["outs"])
        };
        let only_fills = *role == Role::Free && declaration.mapping.as_ref().is_some_and(fills);
        if let Some(uses) = self.changed(place) {
            uses.may_be_kept |= !only_fills;
            uses.must_stay |= is_whole_array;
        }
        self.expr(place);
    }
}

impl Visit for Survey<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        let depth = usize::from(matches!(stmt.kind, StmtKind::Loop(_)));
        self.loops += depth;
        walk_stmt(self, stmt);
        self.loops -= depth;
    }

    fn expr(&mut self, expr: &Expr) {
        if expr.is_volatile
            && let Some(uses) = self.changed(expr)
        {
            uses.must_stay = true;
        }
        match &expr.kind {
            ExprKind::Global(global) => {
                let uses = &mut self.uses[global.0];
                uses.in_loops += self.loops;
                match self.function {
                    Some(function) => _ = uses.functions.entry(function).or_default(),
                    None => uses.must_stay = true,
                }
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                self.changed(place).into_iter().for_each(|uses| uses.must_stay = true);
            }
            ExprKind::Function(function) => self.is_called_otherwise[function.0] = true,
            ExprKind::Call(callee, arguments) => {
                match self.function {
                    Some(caller) => _ = self.callers[callee.0].insert(caller),
                    None => self.is_called_otherwise[callee.0] = true,
                }
                return arguments.iter().enumerate().for_each(|(at, it)| self.argument(*callee, at, it));
            }
            _ => _ = assigned_place(expr).map(|place| self.changed(place)),
        }
        walk_expr(self, expr);
    }
}
