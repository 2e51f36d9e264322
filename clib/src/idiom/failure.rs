//! How a failed CUDA call ends a port.

use std::fmt;
use std::io::Write;
use std::panic::Location;
use std::sync::OnceLock;

use cuport::{Code, Error};

use crate::c::process::{abort, exit};
use crate::cuda::launch_status;

/// The result of a function that a failed CUDA call leaves.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// An error, and the `?` that first passed it on.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What failed.
    pub error: Error,
    /// Where.
    pub at: &'static Location<'static>,
}

impl From<Error> for Failure {
    #[track_caller]
    fn from(error: Error) -> Failure {
        Failure { error, at: Location::caller() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.at.file(), self.at.line(), self.error)
    }
}

impl std::error::Error for Failure {}

/// How the process ends when a [`Failure`] reaches `main`.
#[derive(Clone, Copy, Debug)]
pub enum ErrorStatus {
    /// With this status.
    Number(u8),
    /// With the error's code as its status.
    Code,
    /// By `abort`.
    Abort,
}

static ERROR_STATUS: OnceLock<ErrorStatus> = OnceLock::new();

impl ErrorStatus {
    /// Makes this the process's way. The first call counts; without one, the status is 1.
    pub fn choose(self) {
        ERROR_STATUS.get_or_init(|| self);
    }
}

impl Failure {
    /// Reports it on stderr and ends the process.
    pub fn exit(&self) -> ! {
        let _ = writeln!(std::io::stderr(), "error: {self}");
        match ERROR_STATUS.get().unwrap_or(&ErrorStatus::Number(1)) {
            ErrorStatus::Number(status) => exit((*status).into()),
            ErrorStatus::Code => exit(self.error.code().0 as i32),
            ErrorStatus::Abort => abort(),
        }
    }
}

/// What `main` can return.
pub trait Ending {
    /// The exit status.
    fn status(self) -> i32;
}

impl Ending for () {
    fn status(self) -> i32 {
        0
    }
}

impl Ending for i32 {
    fn status(self) -> i32 {
        self
    }
}

impl<T: Ending> Ending for Result<T> {
    fn status(self) -> i32 {
        self.unwrap_or_else(|failure| failure.exit()).status()
    }
}

/// The code that a function of the [C interface](crate::cuda) gives.
pub trait Status {
    /// An error, unless it is success.
    fn check(self) -> cuport::Result<()>;
}

impl Status for u32 {
    fn check(self) -> cuport::Result<()> {
        if Code(self) == Code::SUCCESS { Ok(()) } else { Err(Code(self).into()) }
    }
}

/// What a port does with an error that it does not pass on.
pub trait Handle<T> {
    /// Ends the process as if the error had reached `main`.
    fn or_exit(self) -> T;

    /// Goes on, as C does when it drops a status: the error becomes the thread's last one, and gets a
    /// line on stderr.
    fn ignore_error(self) -> T
    where
        T: Default;
}

impl<T, E> Handle<T> for Result<T, E>
where
    Failure: From<E>,
{
    #[track_caller]
    fn or_exit(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => Failure::from(error).exit(),
        }
    }

    fn ignore_error(self) -> T
    where
        T: Default,
    {
        self.unwrap_or_else(|error| {
            launch_status(|| Err(Failure::from(error).error));
            T::default()
        })
    }
}
