//! Marks each gap in the program that was lowered without it.

use std::collections::{BTreeSet, HashMap};

use super::{Cut, Cuts};
use crate::ir::forms::Forms;
use crate::ir::*;
use crate::outline::{ItemId, Kind};

impl Cuts<'_> {
    /// The functions whose bodies were cut, each with its item.
    pub fn emptied(&self, program: &Program) -> Vec<(FunctionId, ItemId)> {
        let cut_files: BTreeSet<_> = self.items.keys().map(|id| &id.file).collect();
        let real = |file: &SourceFile| file.path.canonicalize().ok().filter(|path| cut_files.contains(path));
        let files: Vec<_> = program.files.iter().map(real).collect();
        let emptied = |(index, function): (usize, &Function)| {
            let at = function.body.as_ref().map(|_| function.declaration.at)?;
            let (id, _) = self.outlines.at(files[at.file.0].as_ref()?, at.line, at.column)?;
            self.items.get(&id).filter(|cut| !cut.is_whole).map(|_| (FunctionId(index), id))
        };
        program.functions.iter().enumerate().filter_map(emptied).collect()
    }

    /// Makes each function that is a gap panic, and puts the original text there as a comment.
    pub fn mark_gaps(&self, program: &mut Program) {
        let mut forms = Forms::default();
        let mut unmarked: HashMap<_, _> =
            self.items.iter().map(|(id, cut)| ((&id.file, id.index), cut)).collect();
        let emptied = self.emptied(program);
        for (function, id) in emptied.iter().filter(|(_, id)| !self.items[id].causes.is_empty()) {
            let name = self
                .outlines
                .item(id)
                .qualified_name()
                .replace(|c: char| !c.is_alphanumeric() && c != ':', "_");
            let template = format!("panic!(\"`{name}` is not ported yet\")");
            let lines = self.comment(id, &self.items[id]);
            start_with(program, &mut forms, *function, &template, Vec::new(), lines);
            unmarked.remove(&(&id.file, id.index));
        }
        for file in program.files.iter_mut().filter(|file| !file.is_library) {
            let real = file.path.canonicalize().unwrap_or_default();
            for (id, cut) in self.items.iter().filter(|(id, _)| id.file == real) {
                let (first, last) = self.outlines.files[&real].lines(self.outlines.item(id));
                file.loose_comments.retain(|(line, _)| !(first..=last).contains(line));
                if !cut.causes.is_empty() && unmarked.contains_key(&(&id.file, id.index)) {
                    file.loose_comments.extend(self.comment(id, cut).into_iter().map(|line| (first, line)));
                }
            }
            file.loose_comments.sort_by_key(|(line, _)| *line);
        }
    }

    fn comment(&self, id: &ItemId, cut: &Cut) -> Vec<String> {
        let (outline, item) = (&self.outlines.files[&id.file], self.outlines.item(id));
        let is_function = matches!(item.kind, Kind::Function(_));
        let causes = cut.causes.iter().take(if is_function { 3 } else { 1 });
        let causes = causes.map(|cause| format!("CUPORT GAP {}: {}", cause.code.number(), cause.message));
        causes.chain(outline.text_of(item).lines().map(|line| format!(" | {line}"))).collect()
    }
}

/// Starts an emptied function with a mapped call, which takes `arguments` and then its pointer parameters, so that
/// no pass concludes that the function leaves them alone.
pub(crate) fn start_with(
    program: &mut Program,
    forms: &mut Forms,
    id: FunctionId,
    template: &str,
    mut arguments: Vec<Expr>,
    comment: Vec<String>,
) {
    let (function, at) = (&program[id], program[id].declaration.at);
    let pointers =
        function.parameters.iter().filter(|&&parameter| function[parameter].ty.as_pointer().is_some());
    arguments.extend(pointers.map(|&it| Expr::local(it, function[it].ty.clone(), at)));
    let call = forms.pure_call(program, template, arguments, Type::Void, at);
    let mut statement = Stmt::new(StmtKind::Expr(call), at);
    statement.comments.before = comment;
    if let Some(body) = &mut program[id].body {
        body.closing_comments.clear();
        body.statements.insert(0, statement);
    }
}
