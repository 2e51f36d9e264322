//! The tables of a profile. They take memory for each name and line, and none for each operation.

use std::collections::BTreeMap;

use super::Event;
use super::overlap::{Activity, Overlap};

/// A table shows this many rows, and adds up the rest.
const ROWS: usize = 12;

#[derive(Clone, Copy, Default)]
struct Total {
    count: u64,
    time: f64,
    bytes: u64,
}

impl Total {
    fn add(&mut self, other: Total) {
        (self.count, self.time) = (self.count + other.count, self.time + other.time);
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

#[derive(Default)]
struct Table(BTreeMap<String, Total>);

#[derive(Default)]
pub struct Summary {
    kernels: Table,
    transfers: Table,
    host_functions: Table,
    compiles: Table,
    stream_waits: Table,
    host_waits: Table,
    overlap: Overlap,
}

impl Summary {
    pub(super) fn add(&mut self, event: &Event) {
        let Event { name, ts, dur, args, .. } = event;
        let located = || format!("{name}, at {}", args.line);
        let (table, row, activity) = match &*event.cat {
            _ if event.ph != "X" => return,
            "kernel" => (&mut self.kernels, name.clone(), Some(Activity::Kernel)),
            "copy" => (&mut self.transfers, name.clone(), Some(Activity::Transfer)),
            "compile" => (&mut self.compiles, name.clone(), None),
            _ if event.is_on_host_thread() => (&mut self.host_waits, located(), None),
            _ => (&mut self.host_functions, located(), None),
        };
        table.add(row, *dur, args.bytes);
        activity.into_iter().for_each(|activity| self.overlap.add(activity, *ts, *dur));
        if args.held_us > 0.0 {
            let way = if args.held_through == "event" { "an event" } else { "the default stream" };
            let row = format!("{name} for {} through {way}, at {}", args.held_by, args.line);
            self.stream_waits.add(row, args.held_us, 0);
        }
    }

    pub fn text(&mut self) -> String {
        let totals = self.overlap.finish();
        let part = |label: &str, time: f64| {
            let percent = 100.0 * time / totals.whole.max(f64::MIN_POSITIVE);
            format!("  {:>10}  {percent:>5.1} %  {label}\n", duration(time))
        };
        let busy = totals.kernels + totals.transfers - totals.both;
        let mut text = format!("From the first operation to the last: {}\n", duration(totals.whole));
        text += &part("kernel time", totals.kernels);
        text += &part("transfer time", totals.transfers);
        text += &part("overlap of kernels with transfers", totals.both);
        text += &part("overlap of any two operations", totals.several);
        text += &part("idle", (totals.whole - busy).max(0.0));
        text + &self.kernels.text("Kernels")
            + &self.transfers.text("Transfers")
            + &self.host_functions.text("Host functions")
            + &self.compiles.text("Compiling")
            + &self.stream_waits.text("Waits that serialised streams")
            + &self.host_waits.text("Waits of the host")
    }
}

impl Table {
    fn add(&mut self, row: String, time: f64, bytes: u64) {
        self.0.entry(row).or_default().add(Total { count: 1, time, bytes });
    }

    fn text(&self, heading: &str) -> String {
        let mut rows: Vec<(String, Total)> = self.0.clone().into_iter().collect();
        if rows.is_empty() {
            return String::new();
        }
        rows.sort_by(|a, b| b.1.time.total_cmp(&a.1.time));
        if rows.len() > ROWS {
            let (others, mut rest) = (rows.split_off(ROWS - 1), Total::default());
            others.iter().for_each(|(_, total)| rest.add(*total));
            rows.push((format!("{} others", others.len()), rest));
        }
        let has_bytes = rows.iter().any(|(_, total)| total.bytes > 0);
        let moved = |size: &str, rate: &str| {
            if has_bytes { format!("  {size:>10}  {rate:>11}") } else { String::new() }
        };
        let mut text = format!(
            "\n{heading}\n  {:>10}  {:>7}  {:>10}{}\n",
            "time",
            "count",
            "mean",
            moved("size", "bandwidth")
        );
        for (name, Total { count, time, bytes }) in rows {
            let rate = format!("{:.2} GB/s", bytes as f64 / time.max(1e-3) / 1e3);
            let (moved, mean) = (moved(&size(bytes), &rate), duration(time / count as f64));
            // A name must not steer the terminal.
            let name = name.replace(char::is_control, "\u{fffd}");
            text += &format!("  {:>10}  {count:>7}  {mean:>10}{moved}  {name}\n", duration(time));
        }
        text
    }
}

fn duration(micros: f64) -> String {
    match micros {
        ..1e3 => format!("{micros:.1} us"),
        ..1e6 => format!("{:.2} ms", micros / 1e3),
        _ => format!("{:.3} s", micros / 1e6),
    }
}

fn size(bytes: u64) -> String {
    match bytes as f64 {
        ..1e3 => format!("{bytes} B"),
        bytes @ ..1e6 => format!("{:.1} kB", bytes / 1e3),
        bytes @ ..1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}
