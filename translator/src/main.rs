//! The `cuport` command.

mod command;

use std::process::ExitCode;

use command::interrupt::tidily;
use command::{cli, devices, doctor, profile, usage};

fn main() -> ExitCode {
    match usage::parse() {
        cli::Command::Assess(arguments) => tidily(|| command::assess(arguments)),
        cli::Command::Translate(arguments) => tidily(|| command::translate(arguments)),
        cli::Command::Verify(arguments) => tidily(|| command::verify(arguments)),
        cli::Command::Profile(arguments) => profile::run(arguments),
        cli::Command::Devices => devices::run(),
        cli::Command::Doctor => doctor::run(),
        cli::Command::Completions { shell } => command::completions(shell),
    }
}
