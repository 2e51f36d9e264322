//! Loops.

use cuport_ir::{BinaryOp, Label, Message, Place, Scalar, Type, Value};

use super::{Lowering, Outcome, Target, TargetKind};
use crate::describe::syntax::{Loop, LoopKind, Pattern, Sequence};

/// A `for` loop's sequence, as a counter that goes from one bound to the other.
struct Counter {
    low: Value,
    /// An endless range has none.
    high: Option<Value>,
    inclusive: bool,
    descends: bool,
    /// A `u64`; none means 1.
    step: Option<Value>,
    /// The array that the counter indexes, and whether the loop gets references to the elements.
    array: Option<(Place, bool)>,
    enumerated: bool,
}

impl Lowering {
    pub(super) fn repeat(&mut self, repeat: &'static Loop) -> Value {
        let mut outcome = self.outcome();
        outcome.reached = !matches!(repeat.kind, LoopKind::Forever);
        if let LoopKind::For(pattern, sequence) = &repeat.kind {
            if let Some(counter) = self.counter(sequence) {
                self.count(repeat, pattern, &counter, outcome);
            }
            return self.ir().unit();
        }
        let exit = self.ir().begin_loop(repeat.unroll);
        let outcome = self.scoped(|this| {
            if let LoopKind::While(condition) = &repeat.kind {
                this.require(condition, exit);
            }
            this.round(repeat, exit, None, outcome)
        });
        self.ir().end();
        self.outcome_value(outcome)
    }

    /// The loop's body.
    fn round(
        &mut self,
        repeat: &'static Loop,
        exit: Label,
        round: Option<Label>,
        outcome: Outcome,
    ) -> Outcome {
        self.frame.targets.push(Target { kind: TargetKind::Loop(round), name: repeat.label, exit, outcome });
        self.value(&repeat.body);
        self.frame.targets.pop().map_or(outcome, |target| target.outcome)
    }

    fn counter(&mut self, sequence: &'static Sequence) -> Option<Counter> {
        let plain = |low, high, inclusive, array| {
            Some(Counter { low, high, inclusive, descends: false, step: None, array, enumerated: false })
        };
        let inner = match *sequence {
            Sequence::Range { start, end, inclusive } => {
                return plain(self.value(start), end.map(|end| self.value(end)), inclusive, None);
            }
            Sequence::Array(array) => {
                let array = self.value(array);
                let by_reference = matches!(self.shape(self.type_of(array)), Type::Reference(_));
                let array = self.ir().bind("array", array);
                let array = self.ir().follow(array, false);
                let length = self.part_count(self.place_type(array));
                let [low, high] = [0, length].map(|bound| self.ir().literal(Scalar::U32, bound as u128));
                return plain(low, Some(high), false, Some((array, by_reference)));
            }
            Sequence::Reversed(inner) | Sequence::Stepped(inner, _) | Sequence::Enumerated(inner) => inner,
        };
        let mut counter = self.counter(inner)?;
        match *sequence {
            _ if counter.enumerated => {
                self.error("`.enumerate()` must come last in a kernel's `for`");
                return None;
            }
            Sequence::Stepped(_, step) => {
                let step = self.value(step);
                self.require_positive(step);
                counter.step =
                    Some(counter.step.map_or(step, |earlier| self.ir().binary(BinaryOp::Mul, earlier, step)));
            }
            Sequence::Reversed(_) => self.reverse(&mut counter),
            _ => counter.enumerated = true,
        }
        Some(counter)
    }

    fn require_positive(&mut self, step: Value) {
        let zero = self.ir().literal(Scalar::U64, 0);
        let is_zero = self.ir().binary(BinaryOp::Eq, step, zero);
        self.ir().begin_if(is_zero);
        self.ir().fail(Message::Fixed("the step of a range is 0".into()), &[]);
        self.ir().end();
    }

    /// A stepped range need not reach its far bound, so that bound moves to the last value taken.
    fn reverse(&mut self, counter: &mut Counter) {
        if let (Some(step), Some(high)) = (counter.step, counter.high) {
            let (last, has_any) = (self.last(counter, high), self.has_any(counter, high));
            let (span, step) = self.span_and_step(counter.low, last, step);
            let spare = self.ir().binary(BinaryOp::Rem, span, step);
            let ty = self.type_of(high);
            let spare = self.ir().cast(spare, ty);
            let (bound, op) =
                if counter.descends { (counter.low, BinaryOp::Add) } else { (high, BinaryOp::Sub) };
            let moved = self.ir().bind("bound", bound);
            self.ir().begin_if(has_any);
            let nearer = self.ir().binary(op, bound, spare);
            self.ir().store(moved, nearer);
            self.ir().end();
            let moved = self.ir().load(moved);
            if counter.descends { counter.low = moved } else { counter.high = Some(moved) }
        }
        counter.descends = !counter.descends;
    }

    fn one(&mut self, like: Value) -> Value {
        let scalar = self.types.builder.types().scalar(self.type_of(like));
        self.ir().literal(scalar.unwrap_or(Scalar::I32), 1)
    }

    fn has_any(&mut self, counter: &Counter, high: Value) -> Value {
        self.ir().binary(if counter.inclusive { BinaryOp::Le } else { BinaryOp::Lt }, counter.low, high)
    }

    /// The greatest value of a range that has any.
    fn last(&mut self, counter: &Counter, high: Value) -> Value {
        let one = self.one(high);
        if counter.inclusive { high } else { self.ir().binary(BinaryOp::Sub, high, one) }
    }

    /// `high - low` and `step`, in an unsigned type that holds both.
    fn span_and_step(&mut self, low: Value, high: Value, step: Value) -> (Value, Value) {
        let (unsigned, wide) = match self.types.builder.types().scalar(self.type_of(low)).map(Scalar::size) {
            Some(1) => (Scalar::U8, Scalar::U64),
            Some(2) => (Scalar::U16, Scalar::U64),
            Some(4) => (Scalar::U32, Scalar::U64),
            Some(8) => (Scalar::U64, Scalar::U64),
            _ => (Scalar::U128, Scalar::U128),
        };
        let [unsigned, wide] = [unsigned, wide].map(|scalar| self.ir().scalar(scalar));
        let span = self.ir().binary(BinaryOp::Sub, high, low);
        let span = self.ir().cast(span, unsigned);
        (self.ir().cast(span, wide), self.ir().cast(step, wide))
    }

    /// The counter has another step to go while it is strictly before this. One comparison with a steady
    /// value is what compilers can count the rounds from.
    fn limit(&mut self, counter: &Counter, last: Value) -> Value {
        let far = if counter.descends { counter.low } else { last };
        let Some(step) = counter.step else { return far };
        let ty = self.type_of(last);
        let scalar = self.types.builder.types().scalar(ty).unwrap_or(Scalar::I32);
        let least = u128::from(scalar.is_signed()) << (8 * scalar.size() - 1);
        let never = self.ir().literal(scalar, if counter.descends { !least } else { least });
        let (span, wide_step) = if counter.descends {
            self.span_and_step(far, never, step)
        } else {
            self.span_and_step(never, far, step)
        };
        let (limit, has_room) =
            (self.ir().bind("limit", never), self.ir().binary(BinaryOp::Ge, span, wide_step));
        self.ir().begin_if(has_room);
        let (step, one) = (self.ir().cast(step, ty), self.one(last));
        let margin = self.ir().binary(BinaryOp::Sub, step, one);
        let nearer =
            self.ir().binary(if counter.descends { BinaryOp::Add } else { BinaryOp::Sub }, far, margin);
        self.ir().store(limit, nearer);
        self.ir().end();
        self.ir().load(limit)
    }

    fn count(
        &mut self,
        repeat: &'static Loop,
        pattern: &'static Pattern,
        counter: &Counter,
        outcome: Outcome,
    ) {
        // Counting up by one to an excluded bound cannot overflow, so it tests first, like C's `for`.
        let tests_first = !counter.inclusive && !counter.descends && counter.step.is_none();
        let last = counter.high.filter(|_| !tests_first).map(|high| {
            let has_any = self.has_any(counter, high);
            self.ir().begin_if(has_any);
            self.last(counter, high)
        });
        let position = counter.enumerated.then(|| {
            let zero = self.ir().literal(Scalar::U64, 0);
            self.ir().bind("position", zero)
        });
        let limit = last.map(|last| self.limit(counter, last));
        let variable = self.ir().bind("counter", last.filter(|_| counter.descends).unwrap_or(counter.low));
        let exit = self.ir().begin_loop(repeat.unroll);
        let current = self.ir().load(variable);
        if let (Some(high), true) = (counter.high, tests_first) {
            let goes_on = self.ir().binary(BinaryOp::Lt, current, high);
            self.ir().break_unless(goes_on, exit);
        }
        let item = self.item(counter, current, position);
        self.scoped(|this| {
            this.bind(pattern, item);
            let round = this.ir().begin_block();
            this.round(repeat, exit, Some(round), outcome);
            this.ir().end();
        });
        if let Some(limit) = limit {
            let goes_on =
                self.ir().binary(if counter.descends { BinaryOp::Gt } else { BinaryOp::Lt }, current, limit);
            self.ir().break_unless(goes_on, exit);
        }
        let (ty, step) = (self.type_of(current), counter.step.unwrap_or_else(|| self.one(current)));
        let step = self.ir().cast(step, ty);
        let next =
            self.ir().binary(if counter.descends { BinaryOp::Sub } else { BinaryOp::Add }, current, step);
        self.ir().store(variable, next);
        self.ir().end();
        if last.is_some() {
            self.ir().end();
        }
    }

    /// What one round gets.
    fn item(&mut self, counter: &Counter, current: Value, position: Option<Place>) -> Value {
        let item = counter.array.map_or(current, |(array, by_reference)| {
            let element = self.ir().index(array, current);
            if by_reference { self.ir().borrow(element) } else { self.ir().load(element) }
        });
        let Some(position) = position else { return item };
        let taken = self.ir().load(position);
        let one = self.one(taken);
        let next = self.ir().binary(BinaryOp::Add, taken, one);
        self.ir().store(position, next);
        self.ir().tuple(&[taken, item])
    }
}
