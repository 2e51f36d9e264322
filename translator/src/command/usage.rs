//! Wrong usage: clap's errors, with tips for the slips of someone who is used to nvcc.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use super::cli::Command;

const NVCC_FLAGS: [&str; 10] =
    ["-I", "-D", "-U", "-O", "-X", "-l", "-arch", "-gencode", "-std", "--default-stream"];

/// The command line. The process ends if it is wrong, or asks for help.
pub fn parse() -> Command {
    Command::try_parse().unwrap_or_else(|mut error| {
        let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        if let Some(tip) = tip(&error, &Vec::from_iter(words.take_while(|word| word != "--"))) {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

/// `words` are those before `--`.
fn tip(error: &clap::Error, words: &[String]) -> Option<String> {
    let (command, rest) = words.split_first()?;
    let reads_a_project = ["assess", "translate", "verify"].contains(&command.as_str());
    let wrong = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    match error.kind() {
        ErrorKind::InvalidSubcommand if std::path::Path::new(command).exists() => {
            Some(format!("to port it, run `cuport translate {command} --out <DIR>`"))
        }
        ErrorKind::UnknownArgument if command == "profile" && !wrong.starts_with('-') => {
            Some(format!("the program goes after `--`: `cuport profile -- {wrong}`"))
        }
        _ if !reads_a_project => None,
        ErrorKind::UnknownArgument if !wrong.starts_with('-') => {
            let out = if command == "assess" { "" } else { "; the port's folder goes after --out" };
            Some(format!("there is one input, so give several sources as their folder{out}"))
        }
        ErrorKind::UnknownArgument => {
            let flag = rest.iter().find(|word| NVCC_FLAGS.iter().any(|flag| word.starts_with(flag)))?;
            Some(format!("nvcc's flags go last, after `--`: `-- {flag}`"))
        }
        ErrorKind::MissingRequiredArgument if rest.iter().any(|word| word == "--keep-kernels") => {
            Some("the word after --keep-kernels names a kernel, so put the input first".into())
        }
        _ => None,
    }
}

/// Ends the process with a message and the usage of one command.
pub fn refuse(command: &str, message: &str) -> ! {
    super::interrupt::clean_up();
    let mut root = Command::command();
    root.build();
    let mut command = root.find_subcommand(command).unwrap_or(&root).clone();
    command.error(ErrorKind::MissingRequiredArgument, message).exit()
}
