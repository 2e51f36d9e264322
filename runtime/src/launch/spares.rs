//! The heap memory of finished launches, which each thread uses again for its next ones.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::allocation::Allocation;
use crate::call::KernelCall;

#[derive(Default)]
struct Spares {
    /// One for each type of call, so no more than the program has kernels.
    calls: BTreeMap<TypeId, Option<Box<dyn KernelCall>>>,
    allocations: Vec<Arc<Allocation>>,
}

thread_local! {
    static SPARES: RefCell<Spares> = RefCell::default();
}

pub(super) fn boxed<C: KernelCall>(call: C) -> Box<dyn KernelCall> {
    // A call that owns something must not be kept, and so gets no entry.
    let take =
        |spares: &RefCell<Spares>| spares.borrow_mut().calls.entry(TypeId::of::<C>()).or_default().take();
    let spare = if std::mem::needs_drop::<C>() { None } else { SPARES.try_with(take).ok().flatten() };
    match spare.and_then(|spare| (spare as Box<dyn Any>).downcast::<C>().ok()) {
        Some(mut spare) => {
            *spare = call;
            spare
        }
        None => Box::new(call),
    }
}

pub(super) fn list() -> Vec<Arc<Allocation>> {
    SPARES.try_with(|spares| std::mem::take(&mut spares.borrow_mut().allocations)).unwrap_or_default()
}

pub(super) fn keep(call: Box<dyn KernelCall>, mut allocations: Vec<Arc<Allocation>>) {
    allocations.clear();
    let _ = SPARES.try_with(|spares| {
        let mut spares = spares.borrow_mut();
        spares.allocations = allocations;
        match spares.calls.get_mut(&(&*call as &dyn Any).type_id()) {
            Some(spare) => spare.replace(call),
            None => Some(call),
        }
    });
}
