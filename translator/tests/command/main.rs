//! Tests of the `cuport` command, run as a user runs it.

mod bad_input;
mod coverage;
mod devices;
mod distributed;
mod doctor;
mod error_codes;
mod front_end;
mod hard_conditions;
mod hostile_text;
mod layers;
mod manual;
mod migration;
mod mutants;
mod mutated_sources;
mod openmp;
mod output_folder;
mod ownership;
mod profile;
mod programs;
mod projects;
mod random_programs;
mod random_source;
mod runtime_api;
mod snapshots;
mod spelling;
mod support;
