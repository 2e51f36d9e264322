//! How launches share proofs and code.

use cuport_ir::cuda::Program;
use cuport_ir::cuda::abi::{BoundPointer, OFFSET_BIAS, OFFSET_BITS};
use cuport_ir::*;

/// Plans launches of `fn k(p: PtrMut<i32>, at: i32, divisor: i32) { p[at] = at / divisor }`.
struct Launcher(Planner, Program);

impl Launcher {
    fn new() -> Launcher {
        let mut b = Builder::new();
        let (int, unit) = (b.scalar(Scalar::I32), b.unit_type());
        let pointer = b.ty(Type::Pointer(int));
        let kernel = b.declare_function("k", &[pointer, int, int], unit);
        let [p, at, divisor] = b.begin_function(kernel)[..] else { unreachable!() };
        let (element, quotient) = (b.element(p, at), b.binary(BinaryOp::Div, at, divisor));
        b.store(element, quotient);
        b.end_function();
        let (planner, general) = Planner::new(b.finish(kernel).unwrap()).unwrap();
        Launcher(planner, general)
    }

    fn plan(&mut self, threads: u32, length: u64, at: i32, divisor: i32) -> Option<usize> {
        let mut bytes = vec![0; self.1.parameters.size()];
        let mut packer = self.1.parameters.pack(&mut bytes);
        packer.pointer(BoundPointer {
            base: 1 << 44,
            length: 4 * length,
            address: (1 << OFFSET_BITS) + OFFSET_BIAS,
        });
        [at, divisor].iter().for_each(|number| packer.scalar(&number.to_le_bytes()));
        assert!(packer.finish());
        self.0.plan(Shape { grid: [1; 3], block: [threads, 1, 1], shared_bytes: 0 }, &bytes)
    }

    fn program(&mut self, length: u64, at: i32, divisor: i32) -> Program {
        let variant = self.plan(1, length, at, divisor);
        self.0.program(variant, true).unwrap()
    }
}

#[test]
fn a_sweep_takes_few_proofs_and_ends_where_the_buffer_does() {
    let mut launcher = Launcher::new();
    assert!((0..10_000).all(|at| launcher.plan(1, 10_000, at, 3) == Some(0)));
    assert!(launcher.0.regions() < 40, "{}", launcher.0.regions());
    assert_eq!([9_999, 10_000, -1].map(|at| launcher.program(10_000, at, 3).checks), [0, 1, 1]);
    assert_eq!(launcher.program(9_000, 9_000, 3).checks, 1);
}

#[test]
fn a_divisor_that_keeps_changing_is_compiled_in_twice() {
    let mut launcher = Launcher::new();
    let is_literal =
        |divisor: i32| launcher.program(1, 0, divisor).own_source().contains(&divisor.to_string());
    assert_eq!([7001, 7002, 7003, 7004].map(is_literal), [true, true, false, false]);
    assert!((1..5000).all(|divisor| launcher.plan(1, 1, 0, divisor) == Some(2)));
    assert_eq!(launcher.program(1, 0, 0).checks, 1);
}

#[test]
fn past_the_last_variant_launches_get_the_general_code() {
    let mut launcher = Launcher::new();
    let variants =
        Vec::from_iter((1..=MAX_VARIANTS as u32 + 2).map(|threads| launcher.plan(threads, 1, 0, 1)));
    assert_eq!(variants, Vec::from_iter((0..MAX_VARIANTS).map(Some).chain([None, None])));
    assert_eq!(launcher.plan(1, 1, 1, 1), None);
    assert_eq!(launcher.1.checks, 2);
}

#[test]
fn no_order_of_launches_drops_a_check_that_fails() {
    let (mut launcher, mut state) = (Launcher::new(), 1u64);
    let mut below = |end: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % end
    };
    for _ in 0..2000 {
        let (length, at, divisor) = (below(40), below(50) as i32 - 5, below(9) as i32 - 1);
        let source = launcher.program(length, at, divisor).own_source().to_string();
        assert!(source.contains("check_narrow") || (0..length as i32).contains(&at), "{length} {at}");
        assert!(source.contains("cuport::divide") || divisor > 0, "{divisor}");
    }
}
