//! The arguments of the `cuport` command.

use std::path::PathBuf;

use clap::{Args, Parser};

/// Moves CUDA C++ programs to safe Rust that runs on NVIDIA GPUs and on the CPU.
#[derive(Parser)]
#[command(
    name = "cuport",
    version,
    after_help = "\
Examples:
  cuport doctor                                 see what this machine lacks
  cuport assess solver -- -Isolver/include      see what would port
  cuport translate solver --out solver-rs       write the crate
  cuport verify solver --out solver-rs          compare it with the original

CUPORT_DEVICE=cpu or cuda picks where ports run. `cuport help COMMAND` has more examples."
)]
pub enum Command {
    /// Say what would port and what would not, by file and function. Writes nothing
    #[command(after_help = "\
Examples:
  cuport assess solver -- -Isolver/include -DSIZE=64
  cuport assess solver --json > report.json")]
    Assess(Assess),
    /// Translate a CUDA source file or project folder into a Cargo crate, or move a Cargo project to cuport
    #[command(after_help = "\
Examples:
  cuport translate saxpy.cu --out saxpy-rs
  cuport translate solver --out solver-rs -- -Isolver/include -DSIZE=64
  cuport translate solver --out solver-rs --partial     leave stubs for what does not port
  cuport translate solver --out solver-rs --check       in CI: has the source changed?
  cuport translate cust-project --in-place --diff       preview the rewrite of a Cargo project

Exit status: 0 all is ported; 1 errors, or --check found drift; 2 wrong usage; 3 a partial port; 4 merge conflicts.")]
    Translate(Translate),
    /// Run the original and the port, and compare their output, exit status and buffers
    #[command(after_help = "\
Examples:
  cuport verify solver --out solver-rs --args '--steps 10' --mask '[0-9.]+ ms'
  cuport verify solver --out solver-rs --record run       with nvcc and a GPU: keep the original's run
  cuport verify solver --out solver-rs --recorded run     anywhere: compare with that run

Exit status: 0 they agree; 1 they differ, or one could not be run; 2 wrong usage.")]
    Verify(Verify),
    /// Run a program built on cuport, and show where its time goes
    #[command(after_help = "\
Examples:
  cuport profile -- target/release/solver --steps 10
  cuport profile --trace run.json -o run.html     read what CUPORT_TRACE=run.json wrote

Ctrl-C ends the program, and the profile shows what it had done.")]
    Profile(super::profile::Profile),
    /// List the devices that a port would run on here
    Devices,
    /// Show the clang, Rust, driver, NVRTC and devices that are found, and how to install what is missing
    #[command(
        after_help = "Exit status: 0 if ports can be made, built and run here, if only on the CPU; else 1."
    )]
    Doctor,
    /// Print a script that completes cuport's commands and options in a shell
    #[command(after_help = "\
Examples:
  echo 'source <(cuport completions bash)' >> ~/.bashrc
  cuport completions zsh > \"${fpath[1]}/_cuport\"
  cuport completions fish > ~/.config/fish/completions/cuport.fish")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// What every command that reads a project takes.
#[derive(Args)]
pub struct Input {
    /// A source file, a folder to search for .cu, .cpp, .cc, .cxx and .c files, or a Cargo project. A cuport.toml there is read
    pub input: PathBuf,

    /// Take sources and flags from this file [default: the one in INPUT or INPUT/build]
    #[arg(long, value_name = "FILE")]
    pub compile_commands: Option<PathBuf>,

    /// Do not use a compile_commands.json
    #[arg(long, conflicts_with = "compile_commands")]
    pub no_compile_commands: bool,

    /// Print every step [default: only those of a long run]
    #[arg(long)]
    pub progress: bool,

    /// The flags that nvcc is given, such as -I, -D and --default-stream
    #[arg(last = true, value_name = "NVCC FLAGS")]
    pub flags: Vec<String>,
}

#[derive(Args)]
pub struct Kernels {
    /// Leave all kernels, or the named ones, as CUDA. They then need a GPU
    #[arg(long, value_name = "NAME", num_args = 0..=1, value_delimiter = ',')]
    pub keep_kernels: Option<Vec<String>>,
}

#[derive(Args)]
pub struct Assess {
    /// Print JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub kernels: Kernels,

    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Translate {
    /// Where the crate goes: a new or empty folder, or an earlier port, whose edits are kept
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Rewrite a Cargo project where it is
    #[arg(long, conflicts_with = "out")]
    pub in_place: bool,

    /// Depend on the `runtime` folder of a cuport checkout, instead of carrying a copy in the crate
    #[arg(long, value_name = "DIR")]
    pub runtime: Option<PathBuf>,

    /// Write a crate even if parts cannot be ported, with a marked stub for each
    #[arg(long)]
    pub partial: bool,

    #[command(flatten)]
    pub kernels: Kernels,

    /// Add insta tests that pin what the port prints
    #[arg(long)]
    pub snapshot_tests: bool,

    /// Write nothing, and fail if the port is not that of the present source
    #[arg(long)]
    pub check: bool,

    /// Write nothing, and print what would change
    #[arg(long)]
    pub diff: bool,

    /// Save clang's syntax trees in this folder, for work on the translator
    #[arg(long, value_name = "DIR", hide = true)]
    pub keep_ast: Option<PathBuf>,

    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Verify {
    /// The folder of the port
    #[arg(short, long, visible_alias = "port", value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Which program, if there are several
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,

    /// Run this executable as the port, instead of building it
    #[arg(long, value_name = "FILE")]
    pub binary: Option<PathBuf>,

    /// Instead of building the original, use a folder that --record wrote, or a file with its output
    #[arg(long, value_name = "PATH")]
    pub recorded: Option<PathBuf>,

    /// The original's exit status, where --recorded names a file
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub status: i32,

    /// Save the original's output, exit status and launches in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "recorded")]
    pub record: Option<PathBuf>,

    /// The programs' arguments, quoted as in a shell
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    pub args: Option<String>,

    /// The programs' standard input
    #[arg(long, value_name = "FILE")]
    pub stdin: Option<PathBuf>,

    /// Do not compare text that matches, such as '[0-9.]+ ms'. May be repeated
    #[arg(long, value_name = "REGEX")]
    pub mask: Vec<String>,

    /// How far floats may differ, relative to the larger [default: 1e-4]
    #[arg(long, value_name = "X")]
    pub tolerance: Option<f64>,

    /// How far floats may differ on top of that [default: 1e-6]
    #[arg(long, value_name = "X")]
    pub absolute: Option<f64>,

    /// Do not compare the buffers of launches
    #[arg(long)]
    pub output_only: bool,

    /// How long each run may take
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    pub timeout: u64,

    #[command(flatten)]
    pub input: Input,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_examples_in_the_help_are_valid_commands() {
        let root = Command::command();
        let helps = root.get_subcommands().chain([&root]).filter_map(clap::Command::get_after_help);
        let text: String = helps.map(|help| format!("{help}\n")).collect();
        let examples = Vec::from_iter(text.lines().filter(|line| line.starts_with("  cuport ")));
        assert!(examples.len() > 15);
        for example in examples {
            let command = example.trim().split("  ").next().unwrap().split(" > ").next().unwrap();
            assert!(Command::try_parse_from(shlex::split(command).unwrap()).is_ok(), "{command}");
        }
    }
}
