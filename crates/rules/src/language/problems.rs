//! Collects what is wrong, so that one reading reports all of it.

use super::{Diagnostic, Diagnostics, Severity};

/// More than anyone would read, and few enough that a file of nonsense is refused quickly.
const MOST: usize = 50;

/// Errors and warnings are kept apart, so that warnings never crowd out an error.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Problems {
    pub fn add(&mut self, problem: Diagnostic) {
        let list = if problem.severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.len() <= MOST && !list.contains(&problem) {
            list.push(problem);
        }
    }

    pub fn extend(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        problems.into_iter().for_each(|problem| self.add(problem));
    }

    /// The value, or else nothing, with its problem added.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// No more will be shown, so there is no use in looking further.
    pub fn is_full(&self) -> bool {
        self.errors.len() > MOST
    }

    /// By file and line.
    pub fn in_order(&self) -> Diagnostics {
        let mut shown: Vec<Diagnostic> = self.errors.iter().chain(&self.warnings).take(MOST).cloned().collect();
        shown.sort_by_key(|problem| problem.span.as_ref().map(|span| (span.source.name.clone(), span.start)));
        if self.errors.len() + self.warnings.len() > MOST {
            let more = Diagnostic::new(format!("only the first {MOST} problems are shown"));
            shown.push(more.help("put these right, then check again").warning());
        }
        Diagnostics(shown)
    }

    /// The warnings, or everything if there is an error.
    pub fn finish(&self) -> Result<Diagnostics, Diagnostics> {
        if self.errors.is_empty() { Ok(self.in_order()) } else { Err(self.in_order()) }
    }
}
