//! All that the commands print. Results go to standard output, and everything else to standard error.

use std::collections::BTreeSet;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::flags::in_flags;
use downtime_engine::Watch;
use downtime_report::Document;
use downtime_rules::language::{Diagnostic, Diagnostics};

pub fn print(text: &str) -> Result<(), Diagnostic> {
    send(anstream::stdout().lock(), text)
}

/// A reader that closes the pipe has seen enough, which is no fault.
fn send(mut out: impl Write, text: &str) -> Result<(), Diagnostic> {
    match out.write_all(disarmed(text).as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("cannot print the result: {}", error.kind())))
        }
        _ => Ok(()),
    }
}

/// Some terminals obey the C1 control characters, which JSON and TOML let through. These are their escapes in both.
fn disarmed(text: &str) -> String {
    let is_c1 = |letter: &char| ('\u{80}'..='\u{9f}').contains(letter);
    let found: BTreeSet<char> = text.chars().filter(is_c1).collect();
    found.into_iter().fold(text.to_owned(), |text, c1| text.replace(c1, &format!("\\u{:04x}", u32::from(c1))))
}

pub fn json(value: &impl Serialize) -> Result<(), Diagnostic> {
    let text = serde_json::to_string_pretty(value);
    let text = text.map_err(|error| Diagnostic::new(format!("cannot write the result as JSON: {error}")))?;
    // JSON has no colours to strip, and looking for them is slow.
    send(std::io::stdout().lock(), &(text + "\n"))
}

pub fn document(document: &Document) -> Result<(), Diagnostic> {
    const PIPED_WIDTH: usize = 120;
    let window = terminal_size::terminal_size_of(std::io::stdout());
    print(&downtime_report::terminal(document, window.map_or(PIPED_WIDTH, |(width, _)| width.0.into())))
}

pub fn note(text: &str) {
    // There is nowhere left to report a failure to write here.
    writeln!(anstream::stderr(), "{}", disarmed(text)).ok();
}

pub fn problems(problems: &Diagnostics) {
    if !problems.0.is_empty() {
        note(&Diagnostics(problems.0.iter().cloned().map(in_flags).collect()).render(true));
    }
}

/// Does some work, with a progress bar if it goes on long enough and there is a terminal to show one.
pub fn with_progress<T>(work: impl FnOnce(&Watch) -> T) -> T {
    let watch = &Watch::default();
    if !std::io::stderr().is_terminal() {
        return work(watch);
    }
    std::thread::scope(|scope| {
        let (_working, ended) = channel::<()>();
        scope.spawn(move || {
            let still_working =
                |wait| ended.recv_timeout(Duration::from_millis(wait)) == Err(RecvTimeoutError::Timeout);
            if !still_working(700) {
                return;
            }
            let style = ProgressStyle::with_template("{bar:30} {percent}% of {human_len} trials, {eta} left");
            let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while still_working(100) {
                let (done, planned) = watch.progress();
                if planned > 0 {
                    bar.set_length(planned);
                    bar.set_position(done);
                }
            }
            bar.finish_and_clear();
        });
        work(watch)
    })
}

pub fn wrote(path: &std::path::Path) {
    note(&format!("Wrote {}", path.display()));
}
