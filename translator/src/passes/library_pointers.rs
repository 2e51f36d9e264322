//! Gives each library function whose address is taken a function of the port's own to point to.

use std::collections::BTreeMap;

use crate::ir::walk::rewrite_code;
use crate::ir::*;

pub fn run(program: &mut Program) {
    let is_mapped: Vec<bool> = program.functions.iter().map(|function| function.body.is_none()).collect();
    let mut wrappers: BTreeMap<FunctionId, FunctionId> = BTreeMap::new();
    let mut wrapped = Vec::new();
    rewrite_code(program, |_, expr| {
        if let ExprKind::Function(function) = &mut expr.kind
            && is_mapped[function.0]
        {
            *function = *wrappers.entry(*function).or_insert_with(|| {
                wrapped.push(*function);
                FunctionId(is_mapped.len() + wrapped.len() - 1)
            });
        }
    });
    for function in wrapped {
        program.functions.push(wrapper(program, function));
    }
}

fn wrapper(program: &Program, id: FunctionId) -> Function {
    let mut function = program[id].clone();
    let at = function.declaration.at;
    let arguments = function
        .parameters
        .iter()
        .map(|&parameter| Expr::local(parameter, function[parameter].ty.clone(), at));
    let call = Expr::call(id, arguments.collect(), function.result.clone(), at);
    function.body = Some(Block::new(vec![Stmt::new(StmtKind::Return(Some(call)), at)]));
    function.declaration.name = format!("call_{}", function.declaration.name);
    (function.declaration.mapping, function.role) = (None, Role::Free);
    function
}
