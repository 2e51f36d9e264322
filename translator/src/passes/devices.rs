//! What kernels use, and whether a kernel can.

use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::ir::query::{copy_entry, needs_destroy};
use crate::ir::walk::{EachExpr, EachStmt, Visit};
use crate::ir::*;

/// The functions and records that device code needs.
#[derive(Debug)]
pub struct Devices {
    functions: Vec<bool>,
    records: Vec<bool>,
}

impl Devices {
    /// Analyses a program.
    pub fn of(program: &Program) -> Devices {
        let mut devices = Devices {
            functions: vec![false; program.functions.len()],
            records: vec![false; program.records.len()],
        };
        let mut pending: Vec<FunctionId> = (0..program.functions.len()).map(FunctionId).collect();
        pending.retain(|&id| matches!(program[id].space, Space::Kernel | Space::Device));
        while let Some(id) = pending.pop() {
            let function = &program[id];
            if function.space == Space::Host || std::mem::replace(&mut devices.functions[id.0], true) {
                continue;
            }
            let Some(body) = &function.body else { continue };
            devices.add_type(program, &function.result);
            function.locals.iter().for_each(|local| devices.add_type(program, &local.ty));
            if let Role::Static(record) = function.role {
                devices.add_type(program, &Type::Record(record));
            }
            EachExpr(|expr| {
                devices.add_type(program, &expr.ty);
                match &expr.kind {
                    ExprKind::Call(callee, _) => pending.push(*callee),
                    ExprKind::SizeOf(ty, _) => devices.add_type(program, ty),
                    _ => {}
                }
            })
            .list(&body.statements);
        }
        for global in
            program.globals.iter().filter(|global| !matches!(global.storage, Storage::Value | Storage::Host))
        {
            devices.add_type(program, &global.ty);
        }
        devices
    }

    fn add_type(&mut self, program: &Program, ty: &Type) {
        match ty {
            Type::Pointer(pointer) => self.add_type(program, &pointer.pointee),
            Type::Array(element, _) => self.add_type(program, element),
            Type::Record(record) if !std::mem::replace(&mut self.records[record.0], true) => {
                program[*record].fields.iter().for_each(|field| self.add_type(program, &field.ty));
            }
            _ => {}
        }
    }

    /// Notes a function that was added since, and that runs where another does.
    pub fn copy(&mut self, from: FunctionId, to: FunctionId) {
        copy_entry(&mut self.functions, from.0, to.0);
    }

    /// Notes that device code uses a record that was added since.
    pub fn hold(&mut self, record: RecordId) {
        self.records.resize(self.records.len().max(record.0 + 1), false);
        self.records[record.0] = true;
    }

    /// Whether a function is device code.
    pub fn runs(&self, function: FunctionId) -> bool {
        self.functions.get(function.0) == Some(&true)
    }

    /// Whether device code uses a record.
    pub fn holds(&self, record: RecordId) -> bool {
        self.records.get(record.0) == Some(&true)
    }

    /// The places where device code does what a kernel cannot.
    pub fn check(&self, program: &Program) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let mut refuse = |at: Location, what: &str| {
            diagnostics.push(
                program
                    .diagnostic(at, format!("{what} in device code is not supported"))
                    .with_code(Code::InDeviceCode),
            );
        };
        for (_, function) in program.functions.iter().enumerate().filter(|(index, _)| self.functions[*index])
        {
            let Some(body) = &function.body else { continue };
            EachExpr(|expr| match &expr.kind {
                ExprKind::Call(callee, _) if program[*callee].space == Space::Host => {
                    refuse(
                        expr.at,
                        &format!("a call of the host function `{}`", program[*callee].declaration.name),
                    );
                }
                ExprKind::Global(global)
                    if program[*global].storage == Storage::Host
                        && program[*global].declaration.mapping.is_none() =>
                {
                    refuse(expr.at, &format!("the host variable `{}`", program[*global].declaration.name));
                }
                ExprKind::Launch(_) => refuse(expr.at, "a kernel launch"),
                ExprKind::Throw(_) => refuse(expr.at, "`throw`"),
                ExprKind::Function(_) | ExprKind::CallPointer(..) => refuse(expr.at, "a function pointer"),
                ExprKind::Temporary(value) if needs_destroy(program, &value.ty) => {
                    refuse(expr.at, "an object with a destructor")
                }
                _ => {}
            })
            .list(&body.statements);
            let destroyed =
                |local: &Local| local.kind == LocalKind::Variable && needs_destroy(program, &local.ty);
            EachStmt(|stmt| match stmt.kind {
                StmtKind::Let(local, _) if destroyed(&function[local]) => {
                    refuse(stmt.at, "an object with a destructor")
                }
                StmtKind::Let(local, _) if function[local].kind == LocalKind::VariableArray => {
                    refuse(stmt.at, "a variable-length array")
                }
                StmtKind::Try(..) => refuse(stmt.at, "`try`"),
                _ => {}
            })
            .list(&body.statements);
            if function.parameters.iter().any(|&parameter| destroyed(&function[parameter])) {
                refuse(function.declaration.at, "a parameter with a destructor");
            }
        }
        for (_, record) in program.records.iter().enumerate().filter(|(index, _)| self.records[*index]) {
            for field in record.fields.iter().filter(|field| matches!(field.ty, Type::Function(_))) {
                refuse(field.declaration.at, "a struct with a function pointer");
            }
        }
        diagnostics
    }
}
