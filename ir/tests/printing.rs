//! What the validator refuses, and what the printer decides.

use cuport_ir::cuda::abi::{Binding, BoundPointer, MAX_PARAMETER_BYTES, OFFSET_BIAS, OFFSET_BITS};
use cuport_ir::cuda::{self, Cause, Program};
use cuport_ir::*;

/// A kernel `(p: PtrMut<i32>, n: i32)`.
fn module(name: &str, body: impl FnOnce(&mut Builder, Value, Value)) -> Result<Module, String> {
    let mut b = Builder::new();
    let (int, unit) = (b.scalar(Scalar::I32), b.unit_type());
    let pointer = b.ty(Type::Pointer(int));
    let kernel = b.declare_function(name, &[pointer, int], unit);
    let parameters = b.begin_function(kernel);
    body(&mut b, parameters[0], parameters[1]);
    b.end_function();
    b.finish(kernel)
}

fn program(body: impl FnOnce(&mut Builder, Value, Value)) -> Program {
    cuda::print(&module("k", body).unwrap()).unwrap()
}

fn refusal(body: impl FnOnce(&mut Builder, Value, Value)) -> String {
    module("k", body).unwrap_err()
}

/// `for (i = 0; i OP bound; i += 1) p[i] = i`, where the bound is worked out in each round.
fn count(b: &mut Builder, p: Value, op: BinaryOp, bound: impl FnOnce(&mut Builder) -> Value) {
    let (zero, one) = (b.literal(Scalar::I32, 0), b.literal(Scalar::I32, 1));
    let counter = b.bind("i", zero);
    let label = b.begin_loop(Unroll::Auto);
    let (i, bound) = (b.load(counter), bound(b));
    let goes_on = b.binary(op, i, bound);
    b.break_unless(goes_on, label);
    let element = b.element(p, i);
    b.store(element, i);
    let next = b.binary(BinaryOp::Add, i, one);
    b.store(counter, next);
    b.end();
}

fn first_element(b: &mut Builder, p: Value) -> Value {
    let place = b.deref(p);
    b.load(place)
}

/// How many tests for a fault the body has before its loop, and in it.
fn guards(program: &Program) -> (usize, usize) {
    let body = program.own_source().split_once("void body(").unwrap().1.split_once("extern").unwrap().0;
    let (before, after) = body.split_once("for (;;)").unwrap();
    (before.matches("stop(t)").count(), after.matches("stop(t)").count())
}

#[test]
fn only_loops_that_a_fault_could_prolong_test_for_one() {
    assert_eq!(guards(&program(|b, p, n| count(b, p, BinaryOp::Lt, |_| n))), (0, 0));
    assert_eq!(guards(&program(|b, p, n| count(b, p, BinaryOp::Ne, |_| n))), (0, 1));
    assert_eq!(guards(&program(|b, p, _| count(b, p, BinaryOp::Lt, |b| first_element(b, p)))), (0, 1));
    let loaded_before = program(|b, p, _| {
        let bound = first_element(b, p);
        count(b, p, BinaryOp::Lt, |_| bound);
    });
    assert_eq!(guards(&loaded_before), (1, 0));
}

#[test]
fn a_loop_that_waits_for_other_threads_watches_for_their_faults() {
    let volatile = Intrinsic { template: "*(volatile {R}*){0}", yields: true, ..Intrinsic::default() };
    let program = program(|b, p, n| count(b, p, BinaryOp::Lt, |b| b.intrinsic(volatile, &[p], b.type_of(n))));
    assert!(program.own_source().contains("another_has_faulted"));
}

#[test]
fn only_storage_whose_address_is_taken_can_be_found_from_one() {
    let program = program(|b, _, n| {
        let (_private, public, _printed, stored) = (b.local(n), b.local(n), b.text(b"a"), b.text(b"b"));
        b.address(stored);
        let address = b.address(public);
        b.pointer_from_address(address, b.type_of(n));
    });
    let resolve =
        program.own_source().split_once("resolve(Thread").unwrap().1.split_once("look_up").unwrap().0;
    assert!(resolve.contains("local1") && !resolve.contains("local0"), "{resolve}");
    assert_eq!(program.bindings, [Binding::Symbol("text3".into())]);
    assert!(program.needs_slots);
}

#[test]
fn names_and_strings_stay_text() {
    let hostile = "x\"; } /* \\\n#include <evil> ü";
    let module = module(hostile, |b, _, n| {
        b.bind(hostile, n);
        b.text(hostile.as_bytes());
    });
    let program = cuda::print(&module.unwrap()).unwrap();
    assert_eq!(program.entry, "kernel_x_include_evil");
    assert!(program.source(None).is_ascii());
    assert!(["#include", "<evil>", "/*"].iter().all(|piece| !program.source(None).contains(piece)));
}

#[test]
fn mistakes_are_errors_that_name_the_function() {
    assert_eq!(
        refusal(|b, p, n| _ = b.binary(BinaryOp::Mul, n, p)),
        "in `k`: expected `i32`, found `Pointer<i32>`"
    );
    let escaped = refusal(|b, p, n| {
        b.begin_block();
        let inner = b.unary(UnaryOp::Neg, n);
        b.end();
        let place = b.deref(p);
        b.store(place, inner);
    });
    assert_eq!(escaped, "in `k`: a value is used outside the block that computes it");
    let continued = refusal(|b, _, _| {
        let label = b.begin_block();
        b.continue_to(label);
        b.end();
    });
    assert_eq!(continued, "in `k`: a `continue` outside its loop");
    let returned = refusal(|b, _, n| {
        let handle = b.ty(Type::Handle(b.type_of(n)));
        let make = b.declare_function("make", &[b.type_of(n)], handle);
        let value = b.begin_function(make)[0];
        let local = b.local(value);
        b.return_value(local);
        b.end_function();
    });
    assert!(returned.starts_with("in `make`: a `Local` cannot be returned"), "{returned}");
}

#[test]
fn limits_are_named() {
    let shared = refusal(|b, _, n| {
        let ty = b.ty(Type::Array(b.type_of(n), u64::MAX));
        b.shared(ty);
    });
    assert!(shared.contains("limit of 49152"), "{shared}");
    let nested = refusal(|b, _, _| {
        (0..300).for_each(|_| _ = b.begin_block());
        (0..300).for_each(|_| b.end());
    });
    assert!(nested.contains("nested more than 200"), "{nested}");
    let cyclic = refusal(|b, _, _| {
        let ty = b.declare_struct("Endless");
        b.define_struct(ty, vec![("inner".into(), ty)], 1);
    });
    assert!(cyclic.contains("nested more than 64"), "{cyclic}");
}

#[test]
fn memory_has_the_layout_of_c() {
    let mut b = Builder::new();
    let (flag, short, ty) = (b.scalar(Scalar::Bool), b.scalar(Scalar::I16), b.declare_struct("Node"));
    let (next, shorts) = (b.ty(Type::Pointer(ty)), b.ty(Type::Array(short, 3)));
    b.define_struct(ty, [flag, next, flag, shorts].map(|field| (String::new(), field)).into(), 32);
    assert_eq!(b.types().memory_layout(ty), Layout { size: 32, align: 32, offsets: vec![0, 8, 16, 18] });
}

#[test]
fn the_window_of_a_parameter_holds_exactly_the_valid_indexes() {
    let program = program(|_, _, _| {});
    let far = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into()];
    for length in [0, 3, 4, 41, 1 << 34, 1 << 38] {
        for offset in [-(1i64 << 35), -8, -3, 0, 2, 12, 40, 44, 1 << 33, 1 << 36] {
            let mut bytes = [0; MAX_PARAMETER_BYTES];
            let mut packer = program.parameters.pack(&mut bytes);
            let address = ((7 << OFFSET_BITS) + OFFSET_BIAS).wrapping_add_signed(offset);
            packer.pointer(BoundPointer { base: 1 << 44, length, address });
            packer.scalar(&[0; 4]);
            assert!(packer.finish());
            let word = |n: usize| u32::from_le_bytes(bytes.as_chunks().0[16 + n]);
            for index in (-14..14i64).chain(far) {
                let at = offset + 4 * index;
                let is_valid = at >= 0 && at + 4 <= length as i64 && at % 4 == 0;
                let windows = [(0, u32::try_from(index).is_ok()), (3, i32::try_from(index).is_ok())];
                for (w, _) in windows.into_iter().filter(|(_, fits)| *fits) {
                    let is_covered = (index as u32).wrapping_sub(word(w)) <= word(w + 1) && word(w + 2) != 0;
                    assert_eq!(is_covered, is_valid, "length {length}, offset {offset}, index {index}");
                }
            }
        }
    }
}

#[test]
fn arguments_that_do_not_match_are_refused() {
    let program = program(|_, _, _| {});
    for scalars in [&[][..], &[8], &[4, 4]] {
        let mut bytes = [0; MAX_PARAMETER_BYTES];
        let mut packer = program.parameters.pack(&mut bytes);
        packer.pointer(BoundPointer::default());
        scalars.iter().for_each(|&size| packer.scalar(&vec![0; size]));
        assert!(!packer.finish());
    }
}

#[test]
fn a_fault_names_the_line_of_its_check() {
    let program = program(|b, p, _| {
        for line in [7, 9] {
            b.set_line(Some(("a \"b\".rs", line)));
            first_element(b, p);
        }
    });
    assert!(program.source(None).contains("#line 9 \"a _b_.rs\"\n"));
    let checks = program.own_source().split("check_pointer(t.fault, ").skip(1);
    let sites = checks.map(|rest| rest.split_once(',').unwrap().0.parse().unwrap());
    let lines = sites.map(|site| program.reports.fault([site, 0, 0, 0, 0, 0]).unwrap().line.unwrap().1);
    assert_eq!(Vec::from_iter(lines), [7, 9]);
}

#[test]
fn a_fault_is_told_in_elements() {
    let program = program(|b, p, _| _ = first_element(b, p));
    let cause = |offset: i64, length: u64| {
        program.reports.fault([1, 0, offset as u64, 5 << OFFSET_BITS | length, 0, 0]).unwrap().cause
    };
    assert_eq!(cause(40, 40), Cause::OutOfBounds { index: 10, length: 10 });
    assert_eq!(cause(-4, 40), Cause::OutOfBounds { index: -1, length: 10 });
    assert_eq!(cause(2, 40), Cause::Misaligned);
    assert_eq!(cause(8, 0), Cause::Unreachable { allocation: (5 << OFFSET_BITS) + OFFSET_BIAS, index: 2 });
    assert_eq!(program.reports.fault([2, 0, 0, 0, 0, 0]), None);
}
