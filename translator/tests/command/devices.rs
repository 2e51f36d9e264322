//! `cuport devices`.

use crate::support::{cuport, stderr};

#[test]
fn every_device_gets_a_line() {
    let output =
        cuport().arg("devices").env("CUPORT_DEVICE", "cpu").env("CUPORT_CPU_DEVICES", "2").output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    let listing = String::from_utf8(output.stdout).unwrap();
    let names: Vec<_> = listing.lines().filter_map(|line| line.split(',').next()).collect();
    assert_eq!(names, ["0: cuport CPU", "1: cuport CPU"]);
}

#[test]
fn asking_for_a_gpu_that_is_not_there_is_an_error() {
    let output = cuport()
        .arg("devices")
        .env("CUPORT_DEVICE", "cuda")
        .env("CUDA_VISIBLE_DEVICES", "")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        output.stdout.is_empty() && stderr(&output).matches("no GPU is usable").count() == 1,
        "{}",
        stderr(&output)
    );
}
