//! One go at a command, which remembers the files that it reads, and `--watch`, which has another when they change.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use indexmap::IndexMap;

use super::{Outcome, console};
use crate::input::{Disk, EXAMPLES};
use crate::output::Outputs;
use crate::workbench::Desk;
use downtime_engine::Watch;
use downtime_report::Document;
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::{Examples, Files, Overrides};

/// In a process that works for the workbench, what stands in for the arguments and the disk.
static HOST: OnceLock<(Vec<String>, Desk)> = OnceLock::new();

/// When a file was saved and how long it is, or nothing if it is missing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Session {
    /// Each is stamped before it is read, so that a save during the analysis is not missed.
    seen: RefCell<IndexMap<PathBuf, Stamp>>,
    /// Set while one of a scenario's analyses is being answered.
    within: RefCell<Option<Within>>,
    answer: RefCell<Answer>,
}

/// What one of a scenario's analyses takes from the command that was typed.
#[derive(Clone)]
pub struct Within {
    pub outputs: Outputs,
    /// If it is an analysis of that scenario, the flags that were typed for it.
    pub scenario: Option<Overrides>,
    /// Whether it is only being checked, and so stops as its first case begins.
    pub is_rehearsal: bool,
}

/// What such an analysis would have printed and written.
#[derive(Default)]
pub struct Answer {
    pub result: serde_json::Value,
    pub brief: Document,
    pub full: Document,
}

impl Session {
    /// Runs a command as a part of this one, and takes its answer.
    pub fn within(&self, within: Within, command: impl FnOnce() -> Outcome) -> (Outcome, Answer) {
        self.within.replace(Some(within));
        let outcome = command();
        self.within.take();
        (outcome, self.answer.take())
    }

    /// Does the work of an analysis.
    pub fn work<T>(&self, work: impl FnOnce(&Watch) -> T) -> T {
        console::with_progress(|watch| {
            if self.outer().is_some_and(|within| within.is_rehearsal) {
                watch.cancel();
            }
            work(watch)
        })
    }

    pub fn outer(&self) -> Option<Within> {
        self.within.borrow().clone()
    }

    pub fn keep(&self, answer: Answer) {
        self.answer.replace(answer);
    }

    /// From now on, every session in this process reads the desk's files and no others.
    pub fn host(arguments: Vec<String>, desk: Desk) {
        HOST.get_or_init(|| (arguments, desk));
    }

    /// What came after `downtime`.
    pub fn arguments() -> Vec<String> {
        let typed = || std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
        HOST.get().map_or_else(typed, |(arguments, _)| arguments.clone())
    }

    /// Runs a command once or, when watching, again on each save until it is interrupted.
    pub fn run(watch: bool, command: impl Fn(&Self) -> Outcome) -> Outcome {
        let mut names: Vec<String> = Vec::new();
        loop {
            let session = Self::default();
            let outcome = command(&session);
            // A file that has been read once may be missing only while an editor saves it.
            if !session.inputs().is_empty() {
                names = session.inputs().iter().map(|path| path.display().to_string()).collect();
            }
            if !watch || (outcome.is_err() && names.is_empty()) {
                return outcome;
            }
            if let Err(problems) = &outcome {
                console::problems(problems);
            }
            if names.is_empty() {
                console::note("There is nothing to watch: all that this reads is built in.");
                return outcome;
            }
            console::note(&format!("\nWatching {}. Press Ctrl-C to stop.", names.join(", ")));
            session.wait_for_a_save();
            console::note(if std::io::stdout().is_terminal() {
                "\n────────────────────────────────────────\n"
            } else {
                ""
            });
        }
    }

    /// The files that have been read, which no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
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

fn source() -> &'static dyn Files {
    HOST.get().map_or(&Disk, |(_, desk)| desk)
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|found| found.is_file())?;
    Some((file.modified().ok()?, file.len()))
}

impl Files for Session {
    fn examples(&self) -> Examples {
        EXAMPLES
    }

    fn read(&self, path: &Path) -> Result<Span, Diagnostic> {
        let mut seen = self.seen.borrow_mut();
        let first = seen.entry(path.to_owned()).or_default();
        *first = first.or_else(|| stamp(path));
        source().read(path)
    }

    /// A file that is looked for in vain is watched too, since it may yet be saved.
    fn exists(&self, path: &Path) -> bool {
        let exists = source().exists(path);
        if !exists {
            self.seen.borrow_mut().entry(path.to_owned()).or_insert(None);
        }
        exists
    }

    /// A file that is only looked at is not an input: it may well be last time's report.
    fn holds_rules(&self, path: &Path) -> bool {
        source().holds_rules(path)
    }
}
