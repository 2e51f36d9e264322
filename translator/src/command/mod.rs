//! What `assess`, `translate` and `verify` do with their arguments, and what they print.

pub mod cli;
pub mod devices;
pub mod doctor;
pub mod interrupt;
pub mod profile;
mod ticker;
pub mod usage;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::CommandFactory;
use cuport_translator::output::{Plan, Port, Runtime};
use cuport_translator::report::{count, render, render_errors};
use cuport_translator::{
    Code, CompileCommands, Config, Diagnostic, KeepKernels, Request, Translation, Verification,
};
use ticker::Ticker;

const PARTIAL: u8 = 3;
const CONFLICTS: u8 = 4;
const NO_OUT: &str = "name the port's folder with --out <DIR>, or with `out` in cuport.toml";

type Outcome<T> = Result<T, Vec<Diagnostic>>;

pub fn assess(arguments: cli::Assess) -> ExitCode {
    let assessed = open(arguments.input).and_then(|(_, mut request, _ticker)| {
        keep_kernels(&mut request, arguments.kernels);
        request.assess()
    });
    let assessment = match assessed {
        Ok(assessment) => assessment,
        Err(errors) => return fail(&errors, "nothing was assessed"),
    };
    let text = match arguments.json {
        true => serde_json::to_string_pretty(&assessment).unwrap_or_default() + "\n",
        false => assessment.render(&here()),
    };
    print(text.as_bytes(), ExitCode::SUCCESS)
}

pub fn translate(arguments: cli::Translate) -> ExitCode {
    let (check, diff, mut notes) = (arguments.check, arguments.diff, Vec::new());
    let outcome = request_to_translate(arguments).and_then(|(request, _ticker)| {
        let (translation, destination, plan) = request.plan(&mut notes)?;
        interrupt::stop_if_asked();
        if !check && !diff {
            destination.apply(&plan)?;
        }
        Ok((request, translation, plan))
    });
    say(&render(&notes, "note", &here()));
    let (request, translation, plan) = match outcome {
        Ok(done) => done,
        Err(errors) => return fail(&errors, "nothing was written"),
    };
    let out = request.out.strip_prefix(".").ok().filter(|rest| *rest != "").unwrap_or(&request.out);
    let status = if diff { print(&plan.diff(), ExitCode::SUCCESS) } else { ExitCode::SUCCESS };
    if check {
        return report_drift(out, &plan);
    } else if diff {
        say(&format!("{} would change; nothing was written.\n", count(plan.changes.len(), "file")));
        return status;
    }
    report_port(&out.display().to_string(), &request, &translation, &plan)
}

fn request_to_translate(arguments: cli::Translate) -> Outcome<(Request, Ticker)> {
    let (config, mut request, ticker) = open(arguments.input)?;
    let own_folder = request.input.parent().filter(|_| request.input.is_file()).unwrap_or(&request.input);
    request.out = Path::new(".").join(own_folder);
    match arguments.out.or(config.out.clone()).filter(|_| !arguments.in_place) {
        Some(out) => request.out = out,
        None if request.is_in_place() && (arguments.in_place || arguments.diff || arguments.check) => {}
        None if request.is_in_place() => usage::refuse("translate", &format!("{NO_OUT}; or give --in-place")),
        None if arguments.in_place => usage::refuse(
            "translate",
            "--in-place is for a folder with a Cargo.toml; CUDA C++ is ported to a new folder, with --out <DIR>",
        ),
        None => usage::refuse("translate", NO_OUT),
    }
    if let Some(folder) = &arguments.runtime {
        request.runtime = Runtime::checkout(folder)?;
    }
    if arguments.snapshot_tests {
        request.snapshot_tests = Some(config.snapshot_tests());
    }
    keep_kernels(&mut request, arguments.kernels);
    request.partial |= arguments.partial;
    request.keep_ast = arguments.keep_ast;
    Ok((request, ticker))
}

fn report_drift(out: &Path, plan: &Plan) -> ExitCode {
    if plan.drifted.is_empty() {
        say(&format!("{} is up to date.\n", out.display()));
        return ExitCode::SUCCESS;
    } else if !out.exists() {
        let absent = Diagnostic::about(out, "there is no port here to check").with_code(Code::OutOfDate);
        return fail(&[absent], "nothing was written");
    }
    let drifted = |path: &PathBuf| {
        let what = if out.join(path).is_dir() { "this copy of the runtime" } else { "this file" };
        Diagnostic::about(out.join(path), format!("{what} has drifted from its source"))
            .with_code(Code::OutOfDate)
    };
    fail(&plan.drifted.iter().map(drifted).collect::<Vec<_>>(), "nothing was written")
}

/// Says that a port has no `unsafe`, or where its blocks are.
fn unsafe_listing(out: &str, port: &Port) -> String {
    let sources = port.files.iter().filter(|(path, _)| path.starts_with("src"));
    let blocks =
        sources.filter(|(path, _)| path.extension().is_some_and(|it| it == "rs")).flat_map(|(path, text)| {
            let lines = (1..).zip(text.split(|&byte| byte == b'\n'));
            let opening = lines.filter(|(_, line)| line.trim_ascii_start().starts_with(b"unsafe {"));
            opening.map(move |(line, _)| format!("  {}:{line}\n", Path::new(out).join(path).display()))
        });
    match blocks.collect::<String>() {
        blocks if blocks.is_empty() => "It has no `unsafe` code.\n".into(),
        blocks => format!(
            "It launches the kernels that stay CUDA in `unsafe` blocks, each with its reason:\n{blocks}"
        ),
    }
}

fn report_port(
    out: &str,
    request: &Request,
    Translation { port, gaps, .. }: &Translation,
    plan: &Plan,
) -> ExitCode {
    let causes: Vec<Diagnostic> = gaps.iter().flat_map(|gap| gap.causes.first().cloned()).collect();
    say(&(render(&plan.notes, "note", &here())
        + &render_errors(&[causes, plan.conflicts.clone()].concat(), &here())));
    if !gaps.is_empty() {
        say(&format!("Partly ported to {out}: its GAPS.md lists {}.\n", count(gaps.len(), "gap")));
    }
    if !plan.conflicts.is_empty() {
        say(&format!("Merged into {out}, with {} to resolve.\n", count(plan.conflicts.len(), "conflict")));
        return ExitCode::from(CONFLICTS);
    } else if !gaps.is_empty() {
        return ExitCode::from(PARTIAL);
    }
    say(&match &port.binaries[..] {
        _ if plan.changes.is_empty() => format!("{out} is up to date.\n"),
        [] => format!("Ported to {out}, as a library: there is no `main`.\n"),
        [_] => format!("Ported to {out}. Run it there with `cargo run --release`.\n"),
        several => {
            format!("Ported to {out}. `cargo run --release --bin NAME` runs: {}.\n", several.join(", "))
        }
    });
    // A Cargo project has code of its own.
    if !plan.changes.is_empty() && !request.is_cargo_project() {
        say(&unsafe_listing(out, port));
    }
    ExitCode::SUCCESS
}

pub fn verify(arguments: cli::Verify) -> ExitCode {
    let verdict = open(arguments.input).and_then(|(config, mut request, _ticker)| {
        let (settings, mut verification) = (config.verify, Verification::default());
        request.out = arguments
            .out
            .or(config.out)
            .or(arguments.binary.clone())
            .unwrap_or_else(|| usage::refuse("verify", NO_OUT));
        verification.arguments = match arguments.args {
            Some(words) => {
                shlex::split(&words).ok_or_else(|| Diagnostic::general("--args: a quote is not closed"))?
            }
            None => settings.args,
        };
        let tolerance = &mut verification.tolerance;
        tolerance.relative = arguments.tolerance.or(settings.tolerance).unwrap_or(tolerance.relative);
        tolerance.absolute = arguments.absolute.or(settings.absolute).unwrap_or(tolerance.absolute);
        verification.masks = [settings.masks, arguments.mask].concat();
        verification.stdin = arguments.stdin.or(settings.stdin);
        verification.recorded =
            arguments.recorded.or(settings.recorded).filter(|_| arguments.record.is_none());
        verification.recorded_status = arguments.status;
        verification.record = arguments.record;
        (verification.bin, verification.binary) = (arguments.bin, arguments.binary);
        verification.compares_launches = !arguments.output_only;
        verification.timeout = Duration::from_secs(arguments.timeout);
        verification.run(&request)
    });
    match verdict {
        Ok(verdict) => {
            let verb = if verdict.differs { "differs from" } else { "agrees with" };
            let text = format!("{}The port {verb} the original.\n", verdict.report);
            print(text.as_bytes(), u8::from(verdict.differs).into())
        }
        Err(errors) => fail(&errors, "nothing was compared"),
    }
}

pub fn completions(shell: clap_complete::Shell) -> ExitCode {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli::Command::command(), "cuport", &mut script);
    print(&script, ExitCode::SUCCESS)
}

/// The project's settings, and a request with those and the arguments that all commands share.
fn open(arguments: cli::Input) -> Outcome<(Config, Request, Ticker)> {
    let config = Config::of(&arguments.input)?;
    let mut request = config.request(&arguments.input)?;
    let (ticker, progress) = Ticker::start(arguments.progress);
    (request.flags, request.progress) = (arguments.flags, progress);
    if let Some(file) = arguments.compile_commands {
        request.compile_commands = CompileCommands::File(file);
    } else if arguments.no_compile_commands {
        request.compile_commands = CompileCommands::Ignore;
    }
    Ok((config, request, ticker))
}

fn keep_kernels(request: &mut Request, arguments: cli::Kernels) {
    if let Some(names) = arguments.keep_kernels {
        request.keep_kernels = if names.is_empty() { KeepKernels::All } else { KeepKernels::Named(names) };
    }
}

fn fail(errors: &[Diagnostic], consequence: &str) -> ExitCode {
    interrupt::stop_if_asked();
    say(&format!("{}{}; {consequence}.\n", render_errors(errors, &here()), count(errors.len(), "error")));
    ExitCode::FAILURE
}

fn here() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

// A closed pipe must not turn the outcome into a panic.
fn say(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Writes a result to stdout, and gives `status` unless it was lost. A reader that has seen enough loses nothing.
pub fn print(bytes: &[u8], status: ExitCode) -> ExitCode {
    match std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            say(&format!("error: cannot write to standard output: {error}\n"));
            ExitCode::FAILURE
        }
        _ => status,
    }
}
