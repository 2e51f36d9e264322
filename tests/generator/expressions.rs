//! Indexes, conditions and numbers.

use super::{Generator, INTEGERS};

impl Generator {
    /// A positive `i32` that all threads share.
    pub(super) fn small(&mut self) -> String {
        self.random.pick(&["1_i32", "2_i32", "3_i32", "4_i32", "7_i32", "8_i32", "m", "m"]).into()
    }

    /// An `i32` that is usually a valid index of a long buffer.
    pub(super) fn index(&mut self, depth: usize) -> String {
        if depth == 0 {
            // The latest names are those of the loops around.
            let recent = self.scope.indexes.len() - if self.chance(2) { 2 } else { self.scope.indexes.len() };
            return self.random.pick(&self.scope.indexes[recent..]);
        }
        let (a, b, small) = (self.index(depth - 1), self.index(depth / 2), self.small());
        match self.random.below(24) {
            0..4 => format!("({a} + {b})"),
            4..7 => format!("({a} * {small} + {b})"),
            7 => format!("({a} / {small})"),
            8 => format!("({a} % {small} + {b})"),
            9 => format!("({a} - {a} / {small} * {small})"),
            10 => format!("({a} & {})", self.random.pick(&["31", "-4", "0x55", "255", "m"])),
            11 => format!(
                "({a} {} {})",
                self.random.pick(&[">>", "<<"]),
                self.random.pick(&["1", "3", "(m & 3)"])
            ),
            12 => format!("({a} {} {b})", self.random.pick(&["|", "^"])),
            13 => format!("{a}.min({b})"),
            14 => format!("({a} - {b}).max(0)"),
            15 => format!("(if {a} >= {small} {{ {a} - {small} }} else {{ {b} }})"),
            16 => format!("(if {} {{ {a} }} else {{ {b} }})", self.condition(0)),
            17 => format!("({a} as {} as i32)", self.random.pick(&INTEGERS[1..])),
            18 => format!("(({a} as {0} - {b} as {0} + 300) as i32)", self.random.pick(&INTEGERS[2..])),
            19 => format!("({a} * (tid & 3))"),
            20 if self.chance(3) => format!("({a} - {small})"),
            21 if self.chance(3) => {
                format!("(({a} * 0x3000_0000 + {b}) >> {})", self.random.pick(&["22", "26"]))
            }
            _ if self.reads_keys => format!("(keys[{a} & 255] as i32)"),
            _ => a,
        }
    }

    /// An index of any integer type.
    pub(super) fn typed_index(&mut self) -> String {
        let depth = self.random.below(3);
        match (self.index(depth), self.chance(3)) {
            (index, true) => format!("({index} as {})", self.random.pick(&INTEGERS[1..])),
            (index, false) => index,
        }
    }

    /// An index that is nearly always below `length`.
    pub(super) fn index_below(&mut self, length: usize) -> String {
        let index = self.index(1);
        match self.random.below(12) {
            0 => format!("({index} % {})", length + 1),
            1..5 => format!("({index} % {length})"),
            5..8 => format!("{index}.min({})", length - 1),
            _ => format!("({index} as u32 % {length})"),
        }
    }

    pub(super) fn condition(&mut self, depth: usize) -> String {
        match self.random.below(if depth == 0 { 1 } else { 6 }) {
            0..3 => {
                let (a, b) = (self.index(depth), self.index(0));
                let order = self.random.pick(&["<", "<", "<=", ">", ">=", "!=", "=="]);
                match self.chance(4) {
                    true => format!("((({a} - 5) as {0}) {order} ({b} as {0}))", self.random.pick(&INTEGERS)),
                    false => format!("({a} {order} {b})"),
                }
            }
            3 => format!("!{}", self.condition(depth - 1)),
            _ => {
                let operator = self.random.pick(&["&&", "&&", "||", "&", "|"]);
                format!("({} {operator} {})", self.condition(depth), self.condition(depth - 1))
            }
        }
    }

    /// Any value of an integer type.
    pub(super) fn number(&mut self, ty: &str, depth: usize) -> String {
        if depth == 0 {
            return match self.random.below(6) {
                0 => format!("{ty}::{}", self.random.pick(&["MIN", "MAX"])),
                1 => format!("(wide as {ty})"),
                2 | 3 => format!("({} as {ty})", self.index(0)),
                _ => format!("({} as {ty})", self.random.pick(&self.scope.numbers).0),
            };
        }
        let (a, b) = (self.number(ty, depth - 1), self.number(ty, depth / 2));
        match self.random.below(12) {
            0..6 => format!("({a} {} {b})", self.random.pick(&["+", "-", "*", "^", "&", "|"])),
            6 => format!(
                "({a} {} {})",
                self.random.pick(&["<<", ">>"]),
                self.random.pick(&["m", "3", "(tid - 2)"])
            ),
            7 => format!("({a} {} ({b} | 1))", self.random.pick(&["/", "%"])),
            8 => format!("({a} {} {} as {ty})", self.random.pick(&["/", "%"]), self.small()),
            9 if self.chance(4) => format!("({a} / {b})"),
            10 => {
                let other = self.random.pick(&["i8", "u16", "i32", "u32", "i64", "u64", "i128", "u128"]);
                format!("({} as {ty})", self.number(other, depth))
            }
            _ => format!("(if {a} < {b} {{ {b} }} else {{ !{a} }})"),
        }
    }
}
