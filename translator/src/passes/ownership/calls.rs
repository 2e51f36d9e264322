//! What a statement does with memory, streams and events of CUDA's.

use crate::ir::constant;
use crate::ir::forms::library_call;
use crate::ir::query::{as_local, borrowed_place, without_pointer_casts};
use crate::ir::*;
use crate::passes::errors::{Handling, handled_call};

/// What a variable can own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Buffer,
    Pinned,
    Managed,
    Stream,
    Event,
}

impl Resource {
    pub fn is_memory(self) -> bool {
        !matches!(self, Resource::Stream | Resource::Event)
    }

    pub fn type_template(self) -> &'static str {
        match self {
            Resource::Buffer => texts::BUFFER,
            Resource::Pinned => texts::PINNED,
            Resource::Managed => texts::MANAGED,
            Resource::Stream => "Stream",
            Resource::Event => "Event",
        }
    }
}

/// A call that puts a new resource in a variable or in an element of one.
pub struct Creation {
    pub resource: Resource,
    pub place: Expr,
    /// The Rust that gives a `Result` with it; `$len0` is the number of elements.
    pub template: &'static str,
    pub bytes: Option<Expr>,
    pub handling: Handling,
}

/// The variable that an expression is, or is an element of, with the index.
pub fn variable(place: &Expr) -> Option<(LocalId, Option<&Expr>)> {
    match &place.kind {
        ExprKind::Index(array, index) if matches!(array.ty, Type::Array(..)) => {
            Some((as_local(array)?, Some(index)))
        }
        _ => Some((as_local(place)?, None)),
    }
}

pub fn creation(program: &Program, stmt: &Stmt) -> Option<Creation> {
    use Resource::*;
    let (handling, call) = handled_call(program, stmt)?;
    let (name, [out, rest @ ..]) = library_call(program, call)? else { return None };
    let is_memory = name.contains("lloc");
    let flags =
        rest.get(usize::from(is_memory)).map_or(Some(0), |flags| constant::integer(program, flags))?;
    let (resource, template) = match (name, flags) {
        ("cudaMalloc", 0) => (Buffer, texts::NEW_MEMORY),
        ("cudaMallocHost" | "cudaHostAlloc", 0..8) => (Pinned, texts::NEW_MEMORY),
        ("cudaMallocManaged", 1 | 2) => (Managed, texts::NEW_MEMORY),
        ("cudaStreamCreate" | "cudaStreamCreateWithFlags", 0) => (Stream, "Stream::new()"),
        ("cudaStreamCreateWithFlags", 1) => (Stream, "Stream::non_blocking()"),
        ("cudaEventCreate" | "cudaEventCreateWithFlags", 0 | 1) => (Event, "Event::new()"),
        ("cudaEventCreate" | "cudaEventCreateWithFlags", 2 | 3) => (Event, "Event::without_timing()"),
        _ => return None,
    };
    let place = borrowed_place(out);
    let is_typed = place.ty.as_pointer().is_some_and(|pointer| pointer.pointee != Type::Void);
    variable(&place).filter(|_| is_typed)?;
    Some(Creation { resource, place, template, bytes: rest.first().filter(|_| is_memory).cloned(), handling })
}

/// What a statement frees or destroys, and the resources that it can do that to.
pub fn release<'a>(program: &'a Program, stmt: &'a Stmt) -> Option<(&'a Expr, &'static [Resource])> {
    let (name, [released]) = library_call(program, handled_call(program, stmt)?.1)? else { return None };
    let resources: &[Resource] = match name {
        "cudaFree" => &[Resource::Buffer, Resource::Managed],
        "cudaFreeHost" => &[Resource::Pinned],
        "cudaStreamDestroy" => &[Resource::Stream],
        "cudaEventDestroy" => &[Resource::Event],
        _ => return None,
    };
    Some((without_pointer_casts(released), resources))
}

/// The stream of a call that only puts work on it.
pub fn stream_operand<'a>(program: &'a Program, call: &'a Expr) -> Option<&'a Expr> {
    if let ExprKind::Launch(launch) = &call.kind {
        return launch.stream.as_ref();
    }
    let (name, arguments) = library_call(program, call)?;
    match name {
        "cudaStreamWaitEvent" | "cudaLaunchHostFunc" => arguments.first(),
        "cudaEventRecord" | "cudaGraphLaunch" => arguments.last(),
        _ if name.ends_with("Async") && name.starts_with("cudaMem") => arguments.last(),
        _ => None,
    }
}

/// The events of a call that has a typed form.
pub fn event_operands<'a>(program: &'a Program, call: &'a Expr) -> &'a [Expr] {
    match library_call(program, call) {
        Some(("cudaEventRecord" | "cudaEventSynchronize", arguments)) => &arguments[..1],
        Some(("cudaEventElapsedTime", arguments)) => &arguments[1..],
        Some(("cudaStreamWaitEvent", arguments)) if constant::integer(program, &arguments[2]) == Some(0) => {
            &arguments[1..2]
        }
        _ => &[],
    }
}

/// The stream or event that an expression asks about, and its result if that has finished.
pub fn query<'a>(program: &'a Program, expr: &'a Expr) -> Option<(&'a Expr, bool)> {
    const NOT_READY: i128 = 600;
    let ExprKind::Binary(op @ (BinaryOp::Eq | BinaryOp::Ne), left, right) = &expr.kind else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(call, status)| {
        let call = if let ExprKind::Cast(inner) = &call.kind { inner } else { call };
        let ("cudaStreamQuery" | "cudaEventQuery", [asked]) = library_call(program, call)? else {
            return None;
        };
        let status = constant::integer(program, status).filter(|status| [0, NOT_READY].contains(status))?;
        Some((asked, (status == 0) == (*op == BinaryOp::Eq)))
    })
}
