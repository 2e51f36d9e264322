//! `cuport doctor`: what this machine has, and the command that installs what it lacks.

use std::ffi::OsString;
use std::process::{Command, ExitCode, Stdio};

use cuport::driver::Driver;

const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// What was found, or why nothing was and what to run.
type Finding = Result<String, (String, String)>;

/// Exits with 1 if a port could not be made, built or run. A GPU is not needed for that.
pub fn run() -> ExitCode {
    let driver = Driver::get().and_then(Driver::version).map_err(|error| error.message().to_owned());
    let needed = [
        ("clang", clang()),
        ("rustc", rustc()),
        (
            "rustfmt",
            version_of("RUSTFMT", "rustfmt").map_err(|it| (it, "rustup component add rustfmt".into())),
        ),
        ("linker", version_of("", "cc").map_err(|it| (it, install("gcc libc6-dev", "gcc")))),
    ];
    let for_a_gpu = [("driver", describe_driver(&driver)), ("NVRTC", nvrtc(driver.ok()))];
    let nvcc = version_of("CUPORT_NVCC", "nvcc")
        .map_err(|it| (it, "conda install -c conda-forge cuda-nvcc cuda-cudart-dev".into()));
    let devices = super::devices::listing();

    let mut text = format!("cuport {}\n", env!("CARGO_PKG_VERSION"));
    text += &section("To translate, and to build ports", &needed);
    text += &section("To run on a GPU", &for_a_gpu);
    text += &section("To build originals for `cuport verify`", &[("nvcc", nvcc)]);
    text += "\nDevices:\n";
    let listing = devices.clone().unwrap_or_else(|error| format!("none: {}", error.message()));
    text.extend(listing.lines().map(|line| format!("  {line}\n")));

    let is_ready = needed.iter().all(|(_, finding)| finding.is_ok()) && devices.is_ok();
    text += if is_ready { "\nPorts can be made, built and run here.\n" } else { "\nNot ready: see above.\n" };
    super::print(text.as_bytes(), u8::from(!is_ready).into())
}

fn section(heading: &str, findings: &[(&str, Finding)]) -> String {
    let line = |(name, finding): &(&str, Finding)| match finding {
        Ok(found) => format!("  ok       {name:8} {found}\n"),
        Err((cause, command)) => format!("  missing  {name:8} {cause}\n{:20}run: {command}\n", ""),
    };
    format!("\n{heading}:\n{}", findings.iter().map(line).collect::<String>())
}

fn clang() -> Finding {
    let (program, version) = cuport_translator::find_clang().map_err(|cause| {
        let is_chosen = std::env::var_os("CUPORT_CLANG").is_some_and(|path| !path.is_empty());
        let command = if is_chosen { "unset CUPORT_CLANG".into() } else { install("clang-19", "clang") };
        (without_remedy(&cause), command)
    })?;
    Ok(format!("version {version}, as {}", program.display()))
}

fn rustc() -> Finding {
    let installer = "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";
    let found = version_of("RUSTC", "rustc").map_err(|cause| (cause, installer.into()))?;
    let numbers = |text: &str| Vec::from_iter(text.split('.').take(2).map(|part| part.parse::<u32>().ok()));
    if numbers(found.trim_start_matches("rustc ")) >= numbers(RUST_VERSION) {
        return Ok(found);
    }
    let command =
        if version_of("", "rustup").is_ok() { "rustup default stable && rustup update" } else { installer };
    Err((format!("{found} is older than {RUST_VERSION}"), command.into()))
}

fn describe_driver(version: &Result<i32, String>) -> Finding {
    let command = || match system() {
        System::Ubuntu => "sudo ubuntu-drivers install".into(),
        System::Fedora => "sudo dnf install akmod-nvidia xorg-x11-drv-nvidia-cuda  # from RPM Fusion".into(),
        System::Arch => "sudo pacman -S nvidia-open".into(),
        System::Debian => "sudo apt install nvidia-driver libcuda1  # from non-free".into(),
        System::Other => "the installer from https://www.nvidia.com/drivers".into(),
    };
    let version = version.clone().map_err(|cause| (cause, command()))?;
    Ok(format!("for CUDA {}.{}", version / 1000, version % 1000 / 10))
}

fn nvrtc(driver: Option<i32>) -> Finding {
    let found = cuport::nvrtc::version().and_then(|version| Ok((version, cuport::nvrtc::path()?)));
    let ((major, minor), path) =
        found.map_err(|error| (without_remedy(error.message()), cuport::nvrtc::install_command(driver)))?;
    Ok(format!("version {major}.{minor}, at {}", path.display()))
}

fn without_remedy(message: &str) -> String {
    message.split("; install it").next().unwrap_or(message).to_owned()
}

/// The line with the version of a program, which `variable` may name instead.
fn version_of(variable: &str, name: &str) -> Result<String, String> {
    let program = std::env::var_os(variable).unwrap_or_else(|| OsString::from(name));
    let output = Command::new(&program).arg("--version").stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot run {} ({error})", program.display()))?;
    let text = String::from_utf8_lossy(&output.stdout);
    let line = text.lines().find(|line| line.contains('.')).filter(|_| output.status.success());
    let release = text.lines().find(|line| line.contains(", release "));
    release.or(line).map(str::to_owned).ok_or_else(|| format!("`{} --version` fails", program.display()))
}

enum System {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    Other,
}

fn system() -> System {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let names = release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let known = |name| match name {
        "debian" => Some(System::Debian),
        "ubuntu" => Some(System::Ubuntu),
        "fedora" => Some(System::Fedora),
        "arch" => Some(System::Arch),
        _ => None,
    };
    names.flat_map(|names| names.trim_matches('"').split(' ')).find_map(known).unwrap_or(System::Other)
}

/// The command that installs packages with these names in apt and elsewhere.
fn install(apt: &str, others: &str) -> String {
    let sudo = if rustix::process::geteuid().is_root() { "" } else { "sudo " };
    match system() {
        System::Debian | System::Ubuntu => format!("{sudo}apt install {apt}"),
        System::Fedora => format!("{sudo}dnf install {others}"),
        System::Arch => format!("{sudo}pacman -S {others}"),
        System::Other => format!("conda install -c conda-forge {others}"),
    }
}
