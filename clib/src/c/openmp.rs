//! OpenMP's teams, whose threads run one after another on the thread that starts them.

use std::cell::{Cell, RefCell};

use cuport::DeviceHandle;

use crate::cpp::thread_variables::Variables;

/// What a thread of a team keeps from one region to the next.
#[derive(Default)]
struct Belongings {
    device: usize,
    variables: Variables,
}

impl Belongings {
    /// Changes places with what the calling thread has.
    fn swap_in(&mut self) {
        self.variables.swap_in();
        if let (Ok(old), Ok(new)) = (DeviceHandle::current(), DeviceHandle::get(self.device)) {
            self.device = old.ordinal();
            new.make_current();
        }
    }
}

struct Team {
    size: i32,
    /// The thread whose turn it is; -1 before the first.
    running: i32,
    /// Those of the threads after the first.
    others: Vec<Belongings>,
    /// What `omp_set_num_threads` said outside, which a region does not change.
    max_threads: i32,
}

impl Team {
    fn swap_running(&mut self) {
        if let Ok(other) = usize::try_from(self.running - 1) {
            self.others.resize_with(self.others.len().max(other + 1), Belongings::default);
            self.others[other].swap_in();
        }
    }
}

thread_local! {
    /// The teams that are at work, the innermost last.
    static TEAMS: RefCell<Vec<Team>> = const { RefCell::new(Vec::new()) };
    static IDLE: Cell<Vec<Belongings>> = const { Cell::new(Vec::new()) };
    static MAX_THREADS: Cell<i32> = const { Cell::new(1) };
    static MAX_ACTIVE_LEVELS: Cell<i32> = const { Cell::new(1) };
}

fn active_levels() -> i32 {
    TEAMS.with_borrow(|teams| teams.iter().filter(|team| team.size > 1).count() as i32)
}

/// Starts a parallel region. Run it for as long as [`omp_next_thread`] says.
pub fn omp_fork(threads: i32) {
    let size = if active_levels() < MAX_ACTIVE_LEVELS.get() { threads.max(1) } else { 1 };
    let team = Team { size, running: -1, others: IDLE.take(), max_threads: MAX_THREADS.get() };
    TEAMS.with_borrow_mut(|teams| teams.push(team));
}

/// Becomes the region's next thread, with its device and its `thread_local` variables; false when all have run.
pub fn omp_next_thread() -> bool {
    let Some(mut team) = TEAMS.with_borrow_mut(Vec::pop) else { return false };
    team.swap_running();
    MAX_THREADS.set(team.max_threads);
    team.running += 1;
    if team.running == team.size {
        IDLE.set(team.others);
        return false;
    }
    team.swap_running();
    TEAMS.with_borrow_mut(|teams| teams.push(team));
    true
}

/// `omp_get_thread_num`.
pub fn omp_get_thread_num() -> i32 {
    TEAMS.with_borrow(|teams| teams.last().map_or(0, |team| team.running))
}

/// `omp_get_num_threads`.
pub fn omp_get_num_threads() -> i32 {
    TEAMS.with_borrow(|teams| teams.last().map_or(1, |team| team.size))
}

/// `omp_get_max_threads`: 1 until the program sets it.
pub fn omp_get_max_threads() -> i32 {
    MAX_THREADS.get()
}

/// `omp_set_num_threads`.
pub fn omp_set_num_threads(threads: i32) {
    MAX_THREADS.set(threads.max(1));
}

/// `omp_in_parallel`.
pub fn omp_in_parallel() -> i32 {
    i32::from(active_levels() > 0)
}

/// `omp_set_max_active_levels`.
pub fn omp_set_max_active_levels(levels: i32) {
    MAX_ACTIVE_LEVELS.set(levels);
}
