//! The `cuport` command.

mod cli;
mod command;
mod devices;
mod profile;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match cli::Command::parse() {
        cli::Command::Assess(arguments) => command::assess(arguments),
        cli::Command::Translate(arguments) => command::translate(arguments),
        cli::Command::Verify(arguments) => command::verify(arguments),
        cli::Command::Profile(arguments) => profile::run(arguments),
        cli::Command::Devices => devices::run(),
    }
}
