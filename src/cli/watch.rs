//! The files that a command reads, and `--watch`, which runs it again when they change.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use indexmap::IndexMap;

use super::{Ending, console};
use crate::input::Disk;
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::{Examples, Files};

/// When a file was saved and how long it is, or nothing if it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// The disk, with a note of each file that is asked for.
#[derive(Default)]
pub struct Inputs {
    /// Each is stamped before it is read, so that a save during the analysis is not missed.
    seen: RefCell<IndexMap<PathBuf, Stamp>>,
}

/// Runs a command once or, when watching, again on each save until it is interrupted.
pub fn repeat(watch: bool, command: impl Fn(&Inputs) -> Ending) -> Ending {
    let mut names: Vec<String> = Vec::new();
    loop {
        let inputs = Inputs::default();
        let ending = command(&inputs);
        // A file that has been read once may be missing only while an editor saves it.
        if !inputs.paths().is_empty() {
            names = inputs.paths().iter().map(|path| path.display().to_string()).collect();
        }
        if !watch || (ending.is_err() && names.is_empty()) {
            return ending;
        }
        if let Err(problems) = &ending {
            console::problems(problems);
        }
        if names.is_empty() {
            console::note("There is nothing to watch: all that this reads is built in.");
            return ending;
        }
        console::note(&format!("\nWatching {}. Press Ctrl-C to stop.", names.join(", ")));
        inputs.wait_for_a_save();
        console::note(if std::io::stdout().is_terminal() {
            "\n────────────────────────────────────────\n"
        } else {
            ""
        });
    }
}

impl Inputs {
    /// The files that have been read, which no output may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.seen.borrow().iter().filter(|(_, stamp)| stamp.is_some()).map(|(path, _)| path.clone()).collect()
    }

    /// An editor can save in several steps, so this returns only once the files have changed and then held still.
    fn wait_for_a_save(self) {
        let (paths, first): (Vec<PathBuf>, Vec<Stamp>) = self.seen.into_inner().into_iter().unzip();
        let mut last = first.clone();
        loop {
            std::thread::sleep(Duration::from_millis(100));
            let now: Vec<Stamp> = paths.iter().map(|path| stamp(path)).collect();
            if now != first && now == last {
                return;
            }
            last = now;
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|found| found.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

impl Files for Inputs {
    fn examples(&self) -> Examples {
        Disk.examples()
    }

    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let mut seen = self.seen.borrow_mut();
        let first = seen.entry(path.to_owned()).or_default();
        *first = first.or_else(|| stamp(path));
        Disk.read(path)
    }

    /// A file that is looked for in vain is watched too, since it may yet be saved.
    fn exists(&self, path: &Path) -> bool {
        let exists = Disk.exists(path);
        if !exists {
            self.seen.borrow_mut().entry(path.to_owned()).or_insert(None);
        }
        exists
    }

    /// A file that is only looked at is not an input: it may well be last time's report.
    fn holds_rules(&self, path: &Path) -> bool {
        Disk.holds_rules(path)
    }
}
