//! The page that draws a trace. It needs no other file and no network.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Event;

/// The page holds this many spans, and as many arrows and lanes.
const MAX_SPANS: usize = 50_000;

#[derive(Default)]
pub struct Timeline {
    /// By process and thread.
    lanes: BTreeMap<(u64, u64), String>,
    processes: BTreeMap<u64, String>,
    spans: Vec<Value>,
    left_out: u64,
    arrows: Vec<Value>,
    tail: Option<Event>,
}

impl Timeline {
    pub(super) fn add(&mut self, event: Event) {
        let (lane, is_full) = (|it: &Event| format!("{}.{}", it.pid, it.tid), self.spans.len() == MAX_SPANS);
        match (&*event.ph, &*event.name) {
            ("X", _) if is_full => self.left_out += 1,
            _ if is_full || self.lanes.len().max(self.processes.len()) == MAX_SPANS => {}
            ("M", "process_name") => drop(self.processes.insert(event.pid, event.args.name)),
            ("M", "thread_name") => drop(self.lanes.insert((event.pid, event.tid), event.args.name)),
            ("X", name) => {
                let (Event { cat, ts, dur, .. }, args) = (&event, &event.args);
                self.spans.push(json!([
                    lane(&event),
                    cat,
                    name,
                    ts,
                    dur,
                    args.line,
                    args.bytes,
                    args.held_us,
                    args.held_by
                ]));
            }
            ("s", _) => self.tail = Some(event),
            ("f", _) if self.arrows.len() < MAX_SPANS => {
                let tail = self.tail.take().filter(|tail| tail.id == event.id);
                self.arrows.extend(tail.map(|tail| json!([lane(&tail), tail.ts, lane(&event), event.ts])));
            }
            _ => {}
        }
    }

    pub fn page(self, title: &str, summary: &str) -> String {
        let lane = |(&(process, thread), name)| {
            json!([format!("{process}.{thread}"), self.processes.get(&process), name])
        };
        let lanes: Vec<Value> = self.lanes.iter().map(lane).collect();
        let Timeline { spans, arrows, left_out, .. } = self;
        let data = json!({
            "title": title, "summary": summary, "lanes": lanes, "spans": spans, "arrows": arrows, "leftOut": left_out,
        });
        // With no `<` in it, no name can end the element that holds it.
        include_str!("timeline.html").replacen("/*DATA*/", &data.to_string().replace('<', "\\u003c"), 1)
    }
}
