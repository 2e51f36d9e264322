//! Carries a request out: the crate in memory, and what it does to the output folder.

use crate::diagnostic::{Diagnostic, sorted};
use crate::findings::Findings;
use crate::kept::KeepKernels;
use crate::output::{Destination, Files, Plan, Port};
use crate::parallel::on_big_stack;
use crate::pipeline::Pipeline;
use crate::project::cargo_project;
use crate::request::{Request, Translation};
use crate::{gaps, rust};

impl Request {
    /// Ports the input in memory, or gives every error. It writes nothing.
    pub fn port(&self, notes: &mut Vec<Diagnostic>) -> Result<Translation, Vec<Diagnostic>> {
        let outcome = on_big_stack(|| match cargo_project(&self.input) {
            Some(root) => {
                let mut findings = Findings::default();
                let outcome = rust::port(self, &root, &mut findings);
                notes.append(&mut findings.notes);
                outcome
            }
            None => self.port_sources(notes),
        });
        *notes = sorted(std::mem::take(notes));
        outcome.map_err(sorted)
    }

    /// Ports the input, and decides what that does to the output folder. [`Destination::apply`] then does it.
    pub fn plan(
        &self,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<(Translation, Destination, Plan), Vec<Diagnostic>> {
        self.destination()?;
        let translation = self.port(notes)?;
        // Opened again, since another run may have written there meanwhile.
        let destination = self.destination()?;
        let plan = destination.plan(&translation.port, &translation.rewritten)?;
        Ok((translation, destination, plan))
    }

    fn destination(&self) -> Result<Destination, Diagnostic> {
        if self.is_in_place() { Destination::in_project(&self.out) } else { Destination::open(&self.out) }
    }

    fn port_sources(&self, notes: &mut Vec<Diagnostic>) -> Result<Translation, Vec<Diagnostic>> {
        let (project, mut gaps) = (self.project(notes)?, Vec::new());
        let programs =
            Pipeline { project: &project, request: self, extension: &mut () }.run(&mut gaps, notes)?;
        let folder = self.out.canonicalize().or_else(|_| std::path::absolute(&self.out)).unwrap_or_default();
        let mut port =
            Port::new(&folder.file_name().unwrap_or_default().to_string_lossy(), programs, &self.runtime)?;
        if self.keep_kernels != KeepKernels::None {
            port.permit_unsafe();
        }
        if let Some(tests) = &self.snapshot_tests {
            port.add_snapshot_tests(tests);
        }
        if !gaps.is_empty() {
            port.files.insert("GAPS.md".into(), gaps::listing(&gaps, &project.root).into_bytes());
        }
        Ok(Translation { port, rewritten: Files::new(), gaps })
    }
}
