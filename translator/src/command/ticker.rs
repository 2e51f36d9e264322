//! Shows on stderr what a run is doing, once it has become a long one.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cuport_translator::Progress;

use super::say;

/// A terminal's line is redrawn, and a log gets a new one.
const ON_TERMINAL: Duration = Duration::from_secs(1);
const IN_LOG: Duration = Duration::from_secs(10);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Ticks until it is dropped.
pub struct Ticker(Option<(Sender<()>, JoinHandle<()>)>);

impl Ticker {
    pub fn start(prints_every_step: bool) -> (Ticker, Progress) {
        if prints_every_step {
            return (Ticker(None), Progress::to(|step| say(&format!("cuport: {step}\n"))));
        }
        let (step, (stop, stopped)) = (Arc::new(Mutex::new(String::from("starting"))), channel());
        let (shown, start, is_terminal) = (step.clone(), Instant::now(), stderr().is_terminal());
        let tick = move || {
            let (before, after, period) =
                if is_terminal { (CLEAR_LINE, "", ON_TERMINAL) } else { ("", "\n", IN_LOG) };
            let mut clear = "";
            while stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                let step = shown.lock().unwrap_or_else(PoisonError::into_inner);
                say(&format!("{before}cuport: {} s: {step}{after}", start.elapsed().as_secs()));
                clear = before;
            }
            say(clear);
        };
        let thread = std::thread::Builder::new().spawn(tick).ok();
        let progress =
            Progress::to(move |words| *step.lock().unwrap_or_else(PoisonError::into_inner) = words.into());
        (Ticker(thread.map(|thread| (stop, thread))), progress)
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
