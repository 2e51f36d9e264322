//! Reads nvcc's flags, and the host compiler's that a build passes along with them.

use std::path::{Path, PathBuf};

use super::Language;
use super::flag_table::{self, Valued};
use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::limits::{self, read_text};

const MAX_NESTING: usize = 8;
const MAX_RESPONSE_FILES: usize = 64;
const MAX_RESPONSE_FILE_MIB: u64 = 1;

/// How device code rounds. The default is nvcc's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode {
    /// `--use_fast_math`
    pub fast_math: bool,
    /// `--fmad`
    pub fmad: Option<bool>,
    /// `--ftz`
    pub ftz: Option<bool>,
    /// `--prec-div`
    pub precise_division: Option<bool>,
    /// `--prec-sqrt`
    pub precise_sqrt: Option<bool>,
}

/// What a command line says about how a source is read and run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// `-DNAME=VALUE` and `-UNAME`, in order.
    pub macros: Vec<String>,
    /// `-I`
    pub include_folders: Vec<PathBuf>,
    /// `-isystem`
    pub system_folders: Vec<PathBuf>,
    /// `-include`
    pub pre_includes: Vec<PathBuf>,
    /// Whether `-std` asks for C++20 rather than anything up to C++17.
    pub cpp20: bool,
    /// The year of the C standard that `-std` asks for, such as `99`.
    pub c_standard: Option<String>,
    /// `-x`
    pub language: Option<Language>,
    /// The highest compute capability named, such as 90.
    pub architecture: Option<u32>,
    /// `--default-stream per-thread`
    pub per_thread_default_stream: bool,
    /// `-fopenmp` or `-fno-openmp`, if either is given.
    pub openmp: Option<bool>,
    /// The float flags.
    pub floats: FloatMode,
    /// What the user should know about flags that are accepted but not followed.
    pub notes: Vec<String>,
}

impl Flags {
    /// Adds the flags in `words`, whose paths are relative to `folder`. Gives every cause for refusal.
    pub fn apply(&mut self, words: &[String], folder: &Path) -> Result<(), Vec<Diagnostic>> {
        let mut reader = Reader { flags: self, folder, response_files: 0, errors: Vec::new() };
        reader.read(words, 0);
        if reader.errors.is_empty() { Ok(()) } else { Err(reader.errors) }
    }
}

struct Reader<'a> {
    flags: &'a mut Flags,
    folder: &'a Path,
    response_files: usize,
    errors: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn read(&mut self, words: &[String], depth: usize) {
        if depth > MAX_NESTING {
            return self.refuse(Code::Limit, format!("response files nest more than {MAX_NESTING} deep"));
        }
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let outcome = if let Some((flag, value)) = flag_table::valued(word) {
                match value.or_else(|| words.next().map(String::as_str)) {
                    Some(value) => {
                        self.valued(flag, value, depth).map_err(|cause| format!("`{word}`: {cause}"))
                    }
                    None => Err(format!("`{word}` needs a value")),
                }
            } else {
                // nvcc's `-Werror` and `-O` take a word; the host compiler's do not.
                if word == "-Werror" || word == "-O" {
                    words.next_if(|next| !next.starts_with(['-', '@']));
                }
                self.plain(word, depth)
            };
            self.errors.extend(outcome.err().map(Diagnostic::general));
        }
    }

    fn refuse(&mut self, code: Code, cause: String) {
        self.errors.push(Diagnostic::general(cause).with_code(code));
    }

    fn plain(&mut self, word: &str, depth: usize) -> Result<(), String> {
        match word {
            "-use_fast_math" | "--use_fast_math" => self.flags.floats.fast_math = true,
            "-fopenmp" | "-fopenmp=libomp" | "-fopenmp=libgomp" => {
                self.flags.openmp = Some(true);
                self.flags.notes.push("-fopenmp: the port runs OpenMP's threads one after another".into());
            }
            "-fno-openmp" => self.flags.openmp = Some(false),
            _ if word.starts_with('@') => self.response_file(&word[1..], depth),
            _ if let Some(inner) = word.strip_prefix("-Wp,") => self.read(&list(inner), depth + 1),
            _ if flag_table::is_harmless(word) => {}
            _ if word.starts_with('-') => {
                return Err(format!(
                    "unknown compiler flag `{word}`; leave it out if it does not change results"
                ));
            }
            _ => {
                return Err(format!("`{word}` is not a flag; sources are found under the input, not listed"));
            }
        }
        Ok(())
    }

    fn valued(&mut self, flag: Valued, value: &str, depth: usize) -> Result<(), String> {
        let floats = &mut self.flags.floats;
        match flag {
            Valued::Define | Valued::Undefine => {
                for item in list(value) {
                    self.define(flag, &item)?;
                }
            }
            Valued::IncludeFolder | Valued::SystemFolder => {
                self.paths(value).into_iter().for_each(|folder| self.include_folder(flag, folder));
            }
            Valued::PreInclude => {
                // A name that is not a file here is looked up along the include path.
                let found = |name: String| {
                    Some(self.folder.join(&name)).filter(|p| p.exists()).unwrap_or(name.into())
                };
                self.flags.pre_includes.extend(list(value).into_iter().map(found));
            }
            Valued::Standard => self.standard(value)?,
            Valued::Language => {
                self.flags.language = Some(match value {
                    "c" => Language::C,
                    "c++" => Language::Cpp,
                    "cu" | "cuda" => Language::Cuda,
                    _ => return Err(format!("expected c, c++ or cu, not `{value}`")),
                });
            }
            Valued::Architecture | Valued::GenerateCode => {
                self.flags.architecture = self.flags.architecture.max(highest_architecture(value));
            }
            Valued::DefaultStream => {
                self.flags.per_thread_default_stream = match value {
                    "per-thread" => true,
                    "legacy" | "null" => false,
                    _ => return Err(format!("expected legacy, null or per-thread, not `{value}`")),
                };
            }
            Valued::HostOptions => {
                let words = shlex::split(value).ok_or("a quote is not closed")?;
                let split = |word: &String| if word.starts_with("-Wl,") { Vec::new() } else { list(word) };
                self.read(&words.iter().flat_map(split).collect::<Vec<_>>(), depth + 1);
            }
            Valued::OptionsFile => {
                for name in list(value) {
                    self.response_file(&name, depth);
                }
            }
            Valued::Fmad => floats.fmad = Some(boolean(value)?),
            Valued::Ftz => floats.ftz = Some(boolean(value)?),
            Valued::PreciseDivision => floats.precise_division = Some(boolean(value)?),
            Valued::PreciseSqrt => floats.precise_sqrt = Some(boolean(value)?),
            Valued::Harmless => {}
        }
        Ok(())
    }

    fn define(&mut self, flag: Valued, definition: &str) -> Result<(), String> {
        if !definition.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(format!("`{definition}` does not start with a macro's name"));
        }
        if definition.split('=').next() == Some("CUDA_API_PER_THREAD_DEFAULT_STREAM") {
            self.flags.per_thread_default_stream = flag == Valued::Define;
        }
        self.flags.macros.push(format!("{}{definition}", if flag == Valued::Define { "-D" } else { "-U" }));
        Ok(())
    }

    /// A comma separates paths, unless the whole value names one.
    fn paths(&self, value: &str) -> Vec<PathBuf> {
        let whole = self.folder.join(value);
        if whole.exists() {
            vec![whole]
        } else {
            list(value).iter().map(|name| self.folder.join(name)).collect()
        }
    }

    fn include_folder(&mut self, flag: Valued, folder: PathBuf) {
        // The real CUDA or C headers would hide ours, which carry the mappings.
        let holds = |names: [&str; 2]| names.iter().all(|name| folder.join(name).exists());
        if holds(["cuda_runtime_api.h", "driver_types.h"]) || holds(["features.h", "stdio.h"]) {
            let folder = folder.display();
            self.flags
                .notes
                .push(format!("{folder} is not searched: cuport brings its own CUDA and C headers"));
        } else if flag == Valued::IncludeFolder {
            self.flags.include_folders.push(folder);
        } else {
            self.flags.system_folders.push(folder);
        }
    }

    fn standard(&mut self, name: &str) -> Result<(), String> {
        match name.strip_prefix("gnu").or(name.strip_prefix('c')).unwrap_or_default() {
            "++98" | "++03" | "++0x" | "++11" | "++1y" | "++14" | "++1z" | "++17" => self.flags.cpp20 = false,
            "++2a" | "++20" => self.flags.cpp20 = true,
            year @ ("89" | "90" | "99" | "11" | "17" | "18") => self.flags.c_standard = Some(year.into()),
            _ => return Err(format!("`{name}` is not supported: the newest standards are c++20 and c17")),
        }
        Ok(())
    }

    fn response_file(&mut self, name: &str, depth: usize) {
        self.response_files += 1;
        if self.response_files > MAX_RESPONSE_FILES {
            return self.refuse(Code::Limit, format!("more than {MAX_RESPONSE_FILES} response files"));
        }
        let path = self.folder.join(name);
        let words = read_text(&path, MAX_RESPONSE_FILE_MIB).and_then(|text| {
            shlex::split(&text.replace('\r', ""))
                .ok_or_else(|| std::io::Error::other("a quote is not closed"))
        });
        match words {
            Ok(words) => self.read(&words, depth + 1),
            Err(error) => {
                self.refuse(limits::code_of(&error), format!("response file {}: {error}", path.display()))
            }
        }
    }
}

/// Splits one of nvcc's comma-separated lists. `\,` and commas in brackets or quotes stay.
fn list(value: &str) -> Vec<String> {
    let (mut items, mut item) = (Vec::new(), String::new());
    let (mut depth, mut quoted) = (0i32, false);
    let mut characters = value.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.next_if_eq(&',').is_some() => {
                item.push(',');
                continue;
            }
            ',' if depth == 0 && !quoted => {
                items.push(std::mem::take(&mut item));
                continue;
            }
            '"' => quoted = !quoted,
            '(' | '{' if !quoted => depth += 1,
            ')' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        item.push(character);
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// The largest number in the likes of `sm_90a` and `arch=compute_80,code=sm_80`.
fn highest_architecture(value: &str) -> Option<u32> {
    let number = |part: &str| part.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u16>().ok();
    value.split('_').skip(1).filter_map(number).max().map(u32::from)
}

fn boolean(value: &str) -> Result<bool, String> {
    value.parse().map_err(|_| format!("expected true or false, not `{value}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_in(line: &str, folder: &Path) -> Result<Flags, Vec<String>> {
        let mut flags = Flags::default();
        flags
            .apply(&shlex::split(line).unwrap(), folder)
            .map(|()| flags)
            .map_err(|errors| errors.into_iter().map(|it| it.message).collect())
    }

    fn parse(line: &str) -> Result<Flags, Vec<String>> {
        parse_in(line, Path::new("/project"))
    }

    #[test]
    fn values_are_joined_separate_or_listed() {
        let flags =
            parse(r"-DA=1,B -D C --define-macro=D=x=y '-DF(a,b)=a' '-DG=1\,2' -UA -Ia,b -I /c").unwrap();
        assert_eq!(flags.macros, ["-DA=1", "-DB", "-DC", "-DD=x=y", "-DF(a,b)=a", "-DG=1,2", "-UA"]);
        assert_eq!(flags.include_folders, ["/project/a", "/project/b", "/c"].map(PathBuf::from));
    }

    #[test]
    fn build_flags_change_nothing() {
        let line =
            "-O3 -g -Xcompiler -Wall,-fPIC -Xptxas -v -lm -l pthread -o main -std=c++14 -Werror all-warnings";
        assert_eq!(parse(line), Ok(Flags::default()));
        let line = "-flto=auto -fno-fat-lto-objects -fno-plt -fcf-protection -fdebug-prefix-map=a=b -gdwarf-4 \
                    -fsanitize=address -static-libstdc++ --compress-mode=size";
        assert_eq!(parse(line), Ok(Flags::default()));
        assert_eq!(parse("-Wp,-D_FORTIFY_SOURCE=2,-UA").unwrap().macros, ["-D_FORTIFY_SOURCE=2", "-UA"]);
    }

    #[test]
    fn flags_that_change_meaning_are_kept() {
        let line =
            "--default-stream per-thread -fmad=false -gencode arch=compute_80,code=sm_86 -arch=sm_60 -x cu";
        let flags = parse(line).unwrap();
        assert!(flags.per_thread_default_stream);
        assert_eq!(flags.floats.fmad, Some(false));
        assert_eq!((flags.architecture, flags.language), (Some(86), Some(Language::Cuda)));
    }

    #[test]
    fn every_bad_flag_is_reported() {
        let errors = parse("-m32 -Xcompiler -funsigned-char --ftz=maybe -std=c++26 main.cu -I").unwrap_err();
        let named = ["-m32", "-funsigned-char", "maybe", "c++26", "main.cu", "-I"];
        assert_eq!(errors.len(), named.len());
        assert!(errors.iter().zip(named).all(|(error, name)| error.contains(name)), "{errors:?}");
    }

    #[test]
    fn response_files_are_read_but_not_forever() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("good"), "\u{feff}-DA\r\n\"-DB=x y\"\r\n").unwrap();
        std::fs::write(folder.path().join("endless"), "@endless @endless @endless").unwrap();
        assert_eq!(parse_in("--options-file good", folder.path()).unwrap().macros, ["-DA", "-DB=x y"]);
        assert!(parse_in("@endless", folder.path()).unwrap_err()[0].contains("nest"));
    }
}
