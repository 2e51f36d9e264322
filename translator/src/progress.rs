//! Tells a caller what a long run is doing.

use std::sync::Arc;

type Listener = dyn Fn(&str) + Send + Sync;

/// Who is told of each step. The default is nobody.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

impl Progress {
    /// Calls `listener`, from any thread, with a few words as each step starts.
    pub fn to(listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Progress(Some(Arc::new(listener)))
    }

    pub(crate) fn step(&self, words: &str) {
        self.0.iter().for_each(|listener| listener(words));
    }
}
