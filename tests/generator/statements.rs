//! Accesses, branches, loops and the operations of blocks and warps.

use super::{Generator, INTEGERS};

const MAX_DEPTH: usize = 3;

fn mix(value: String) -> String {
    format!("hash = hash * 31 + {value} as u64;\n")
}

impl Generator {
    pub(super) fn statement(&mut self) -> String {
        let can_nest = self.scope.depth < MAX_DEPTH;
        match self.random.below(20) {
            0..4 if can_nest => self.repeat(),
            4 | 5 if can_nest => self.branch(),
            6 | 7 if self.scope.is_uniform => self.shared_memory(),
            8 if self.scope.is_uniform => self.warp_operation(),
            8 | 9 if self.scope.can_break => format!("if {} {{ break; }}\n", self.condition(1)),
            10 | 11 => self.counter(),
            12 => self.arithmetic(),
            13 => self.private_memory(),
            _ if self.unused.is_empty() || self.scope.depth == 0 && self.chance(2) => self.arithmetic(),
            _ => self.access(),
        }
    }

    fn block(&mut self, is_uniform: bool, can_break: bool, index: Option<&str>) -> String {
        let outer = self.scope.clone();
        (self.scope.is_uniform, self.scope.can_break) = (is_uniform, can_break);
        self.scope.indexes.extend(index.map(String::from));
        self.scope.depth += 1;
        let body = (0..1 + self.random.below(2)).map(|_| self.statement()).collect();
        self.scope = outer;
        body
    }

    /// The one access to a buffer.
    fn access(&mut self) -> String {
        let buffer = self.unused.swap_remove(self.random.below(self.unused.len()));
        let (index, other, step) = (self.typed_index(), self.index(0), self.small());
        match (buffer, self.random.below(6)) {
            ("marks", 0) => format!("*(marks + {index} + {other}) = 7;\n"),
            ("marks", _) => format!("marks[{index}] = 7;\n"),
            ("sums", _) => format!("{}(sums + {index}, Number::of(hash));\n", self.atomic),
            ("c", _) => mix(format!("c.at({}, {other})", self.index(1))),
            (_, 0) => {
                let pointer = self.name("pointer");
                let read = mix(format!("*{pointer}"));
                format!(
                    "let mut {pointer} = {buffer} + {index};\nfor _ in 0..m {{ {read}{pointer} = {pointer} + {step}; }}\n"
                )
            }
            (_, 1) => {
                let name = self.name("bounded");
                let read = mix(format!("{buffer}[{name} + {step}]"));
                format!(
                    "let {name} = {} - {other};\nif {name} >= 0 && {name} < n {{ {read}}}\n",
                    self.index(1)
                )
            }
            (_, 2) => mix(format!("{buffer}[4 * {other} + {}]", self.random.below(4))),
            _ => mix(format!("{buffer}[{index}]")),
        }
    }

    fn arithmetic(&mut self) -> String {
        let (name, ty) = (self.name("number"), self.random.pick(&INTEGERS));
        let (value, (old, old_type)) = (self.number(ty, 2), self.random.pick(&self.scope.numbers));
        let update = format!("{old} {}= {};\n", self.random.pick(&["+", "-", "^"]), self.number(old_type, 1));
        self.scope.numbers.push((name.clone(), ty));
        format!("let mut {name}: {ty} = {value};\n{update}{}{}", mix(old), mix(name.clone()))
    }

    fn counter(&mut self) -> String {
        if self.scope.counters.is_empty() || self.scope.depth == 0 {
            let (name, start) = (self.name("counter"), self.index(1));
            self.scope.indexes.push(name.clone());
            self.scope.counters.push(name.clone());
            return format!("let mut {name} = {start};\n");
        }
        let (name, step) = (self.random.pick(&self.scope.counters), self.small());
        match self.random.below(6) {
            0 => format!("advance(&mut {name}, {step});\n"),
            1 => format!("{name} = {} & 511;\n", self.index(1)),
            2 => format!("{name} += tid & 1;\n"),
            3 => format!("twice(|| {name} += {step});\n"),
            _ => format!("{name} += {step};\n"),
        }
    }

    fn private_memory(&mut self) -> String {
        let (name, first, second) = (self.name("array"), self.index_below(6), self.index_below(6));
        match self.random.below(3) {
            // The two may be one buffer.
            0 => format!("twin[gid] += 1;\nown[gid] += hash;\n{}", mix("twin[gid]".into())),
            1 => format!(
                "let mut {name} = [gid; 6];\n{name}[{first}] = n;\n{}",
                mix(format!("{name}[{second}]"))
            ),
            _ => format!(
                "let {name} = Local::new([gid; 6]);\n{name}[{first}] = n;\n{}",
                mix(format!("{name}[{second}]"))
            ),
        }
    }

    fn branch(&mut self) -> String {
        let can_break = self.scope.can_break;
        let [then, otherwise] = [(); 2].map(|()| self.block(false, can_break, None));
        match self.random.below(4) {
            0 => format!("if {} {{\n{then}}} else {{\n{otherwise}}}\n", self.condition(1)),
            1 => format!(
                "match {} % 4 {{\n0 | 2 => {{ {then}}}\n1 => {{ {otherwise}}}\n_ => {{}}\n}}\n",
                self.index(1)
            ),
            _ => format!("if {} {{\n{then}{otherwise}}}\n", self.condition(1)),
        }
    }

    fn repeat(&mut self) -> String {
        let is_uniform = self.scope.is_uniform && self.chance(3);
        let (i, step, ty) = (self.name("i"), self.small(), self.random.pick(&INTEGERS));
        let start =
            if is_uniform || self.chance(2) { self.small() } else { format!("({} & 63)", self.index(1)) };
        let count =
            if is_uniform || !self.reads_keys { self.small() } else { "(keys[tid] as i32 & 7)".into() };
        let body = self.block(is_uniform, !is_uniform, Some(&i));
        let range =
            format!("({start} as {ty}{}({start} + {count}) as {ty})", self.random.pick(&["..", "..="]));
        let counted =
            |adaptors: &str| format!("for {i} in {range}{adaptors} {{\nlet {i} = {i} as i32;\n{body}}}\n");
        let open = |first: &str, test: String, next: &str| {
            format!("let mut {i} = {first};\nwhile {test} {{\n{body}{i} {next};\n}}\n")
        };
        match self.random.below(if is_uniform { 10 } else { 13 }) {
            0 | 1 => counted(""),
            2 => counted(".rev()"),
            3 => counted(&format!(".step_by({step} as usize)")),
            4 => counted(&format!(".rev().step_by({step} as usize)")),
            5 => open(&start, format!("{i} > 0"), self.random.pick(&[">>= 1", "/= 2"])),
            6 => open("1_i32", format!("{i} < threads"), self.random.pick(&["<<= 2", "*= 3"])),
            7 => open(&start, format!("{i} % 4 != 3"), "+= 1"),
            8 => open(&count, format!("{i} >= 0"), &format!("-= {step}")),
            9 => {
                format!("let mut {i} = 0_i32;\nloop {{\n{body}{i} += {step};\nif {i} >= m {{ break; }}\n}}\n")
            }
            10 => open("tid", format!("{i} < n"), "+= threads"),
            _ => open("gid", format!("{i} < n"), "+= threads * grid_dim().x as i32"),
        }
    }

    /// Writes and reads are a barrier apart.
    fn shared_memory(&mut self) -> String {
        let (name, ty) = (self.name("tile"), self.random.pick(&INTEGERS));
        let (declaration, write, read) = match self.random.below(4) {
            0 => (
                "Shared<[u32; 40]> = shared()".to_string(),
                format!("atomic_add(&raw mut {name}[{}], hash as u32)", self.index_below(40)),
                format!("{name}[{}]", self.index_below(40)),
            ),
            1 => (
                format!("Shared<[[{ty}; 9]; 16]> = shared()"),
                format!("{name}[tid / 8][tid % 8] = hash as {ty}"),
                format!("{name}[{}][{}]", self.index_below(16), self.index_below(9)),
            ),
            2 => (
                "PtrMut<u32> = dynamic_shared()".to_string(),
                format!("{name}[tid] = hash as u32"),
                format!("{name}[{}]", self.random.pick(&["threads - 1 - tid", "tid ^ m", "tid / 2 + m"])),
            ),
            _ => (
                format!("Shared<[{ty}; 128]> = shared()"),
                format!("{name}[tid] = hash as {ty}"),
                format!("{name}[{}]", self.index_below(128)),
            ),
        };
        let count = mix(format!("sync_threads_count({})", self.condition(0)));
        let barrier = if self.chance(3) { count } else { "sync_threads();\n".into() };
        format!("let {name}: {declaration};\n{write};\n{barrier}{}sync_threads();\n", mix(read))
    }

    fn warp_operation(&mut self) -> String {
        let ty = self.random.pick(&INTEGERS[4..8]);
        let (value, lane) = (self.number(ty, 1), self.index(0));
        mix(match self.random.below(5) {
            0 => format!("shfl_sync(FULL_MASK, {value}, {lane} & 31)"),
            1 => format!("shfl_xor_sync(FULL_MASK, {value}, m)"),
            2 => format!("shfl_up_sync(FULL_MASK, {value}, m as u32)"),
            3 => format!("shfl_down_sync(FULL_MASK, {value}, m as u32)"),
            _ => format!("ballot_sync(FULL_MASK, {})", self.condition(1)),
        })
    }
}
