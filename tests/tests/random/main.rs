//! Random kernels mean the same on every device, and the checks that a GPU leaves out cannot fail.
//!
//! `CUPORT_KERNELS=0..250` at build time picks the seeds; each kernel is launched in [`LAUNCHES`] cases.
//! `CUPORT_PART=K/N` at run time takes every Nth kernel, so that several processes can share them.

mod case;
mod kernels;
#[path = "../../generator/random.rs"]
mod random;

use std::process::Command;
use std::sync::{Mutex, PoisonError};

use case::{BUFFERS, Case};
use cuport::{Backend, DeviceHandle};
use kernels::{KERNELS, Kernel};
use random::Random;

const LAUNCHES: u64 = 4;

/// A fault stops the whole device, so tests take turns.
static DEVICE: Mutex<()> = Mutex::new(());

fn kernels() -> impl Iterator<Item = &'static Kernel> {
    let part = std::env::var("CUPORT_PART").unwrap_or("0/1".into());
    let (first, step) = part.split_once('/').expect("CUPORT_PART is K/N");
    KERNELS.iter().skip(first.parse().unwrap()).step_by(step.parse().unwrap())
}

/// The outcome of every case on the device in use. Most have one buffer that is just long enough, or not.
fn outcomes() -> Vec<String> {
    let _turn = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
    let outcome = |kernel: &'static Kernel, number| {
        let (case, mut random) = (Case::new(kernel, number), Random(kernel.seed * LAUNCHES + number));
        let (buffer, cut) = (random.below(BUFFERS), random.pick(&[0, 0, 1]));
        let bytes = case
            .proved_length(buffer)
            .map_or_else(|| random.pick(&[300, 4000, case::LONG]), |bytes| bytes - cut);
        let result =
            case.with_length(buffer, bytes).run().map_or("fault".into(), |hash| format!("{hash:016x}"));
        format!("case {}.{number}: {result}", kernel.seed)
    };
    kernels().flat_map(|kernel| (0..LAUNCHES).map(move |number| outcome(kernel, number))).collect()
}

#[test]
#[ignore = "`assert_same_as` runs it"]
fn print_outcomes() {
    println!("\n{}", outcomes().join("\n"));
}

/// Checks that a process with these environment variables has the outcomes of this one.
fn assert_same_as(variables: &[(&str, &str)]) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["print_outcomes", "--exact", "--ignored", "--nocapture"]).envs(variables.iter().copied());
    let (own, output) = std::thread::scope(|scope| {
        let other = scope.spawn(|| command.output().unwrap());
        (outcomes(), other.join().unwrap())
    });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let others: Vec<_> = printed.lines().filter(|line| line.starts_with("case ")).collect();
    let differences: Vec<_> = own.iter().zip(&others).filter(|(own, other)| own != other).collect();
    let faults = own.iter().filter(|outcome| outcome.ends_with("fault")).count();
    println!("{} cases, {faults} with a fault, {} differences", own.len(), differences.len());
    assert!(
        differences.is_empty() && own.len() == others.len(),
        "here, and with {variables:?}: {differences:#?}"
    );
    assert!(0 < faults && faults < own.len());
}

#[test]
fn the_gpu_computes_what_the_cpu_does() {
    if DeviceHandle::current().unwrap().backend() == Backend::Cpu {
        return eprintln!("skipped: there is no GPU");
    }
    assert_same_as(&[("CUPORT_DEVICE", "cpu")]);
}

#[test]
fn the_tiers_of_the_cpu_agree() {
    assert_same_as(&[("CUPORT_DEVICE", "cpu"), ("CUPORT_CPU_TIER", "fibers")]);
}

/// The CPU makes every check, so it shows a proof to be wrong.
#[test]
fn an_access_that_is_proved_never_faults() {
    let _turn = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut proved, mut exact) = (0, 0);
    for (kernel, number) in kernels().map(|kernel| (kernel, kernel.seed % LAUNCHES)) {
        let case = Case::new(kernel, number);
        if case.run().is_none() {
            assert!(case.checks() > 0, "case {}.{number} faults, and has no check", kernel.seed);
            continue;
        }
        for (buffer, bytes) in (0..BUFFERS).filter_map(|buffer| Some((buffer, case.proved_length(buffer)?))) {
            let outcome = case.with_length(buffer, bytes).run();
            assert!(
                outcome.is_some(),
                "case {}.{number} faults with {bytes} bytes in buffer {buffer}",
                kernel.seed
            );
            proved += 1;
            exact += usize::from(case.with_length(buffer, bytes - 1).run().is_none());
        }
    }
    println!("{proved} accesses were proved, {exact} of them to the byte");
    assert!(exact > 0);
}
