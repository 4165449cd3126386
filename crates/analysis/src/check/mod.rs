//! Is my file right? Its problems, and its tables as they were understood.

mod proof;
mod trying;

use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};

pub(crate) use self::proof::proofs;
pub use self::proof::{Average, CellOdds, Odds, Proof, RowOdds, proofread};
use self::trying::faults;
use crate::Variant;
use crate::request::check_sections;
use downtime_rules::language::{Diagnostic, Diagnostics, Severity, Span};
use downtime_rules::rulebook::{Cell, Library, Rulebook, Slip, Table};
use downtime_rules::scenario::{Case, Files, Overrides, Scenario, is_markdown, open_rulebook};

#[derive(Debug, Serialize)]
pub struct Checked {
    /// As it was asked for.
    pub subject: String,
    pub passed: bool,
    #[serde(serialize_with = "problems")]
    pub problems: Diagnostics,
    /// The activities of a rulebook, or the cases of a scenario.
    pub activities: Option<usize>,
    pub cases: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<Vec<TableReading>>,
    /// One for each table. Their slips are among the problems too.
    pub proofs: Vec<Proof>,
}

#[derive(Debug, Serialize)]
pub struct TableReading {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<CellReading>>,
    /// Mistakes in its layout, which matter only if a rule reads it.
    pub faults: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct CellReading {
    pub text: String,
    /// What a rule gets by reading it.
    pub value: Option<String>,
    /// The numbers that find it in a lookup.
    pub numbers: Option<String>,
    /// Why it has no value.
    pub problem: Option<String>,
}

/// Checks a rulebook or a scenario. It is an `Err` only if there is no such thing, or its file cannot be read.
pub fn check(what: &Span, overrides: &Overrides, files: &dyn Files, with_tables: bool) -> Result<Checked, Diagnostics> {
    let (mut activities, mut cases) = (None, None);
    let opened = if is_rulebook(what.text(), files) {
        open_rulebook(what, overrides, files).map(|(library, book)| {
            activities = Some(book.activities.len());
            let mut found = library.warnings().clone();
            add(&mut found, book.drafts.iter().flat_map(|draft| draft.questions.clone()));
            if book.activities.is_empty() {
                add(&mut found, nothing_to_run(&book));
            } else {
                match Scenario::of_opened(what, (library, book.clone()), overrides, files) {
                    Ok(scenario) => add(&mut found, faults(&scenario, made_eligible)),
                    Err(problems) => add(&mut found, problems.0),
                }
            }
            (found, vec![book])
        })
    } else {
        Scenario::find(what, &Overrides { despite_errors: true, ..overrides.clone() }, files).map(|scenario| {
            cases = Some(scenario.cases().len());
            let mut found = scenario.warnings.clone();
            add(&mut found, faults(&scenario, |case| case));
            // Each analysis reads the scenario again, and would repeat its errors.
            let is_sound = !found.has_errors();
            add(&mut found, check_sections(what, &scenario, is_sound, files).err().unwrap_or_default().0);
            found.0.sort_by_cached_key(|problem| problem.span.as_ref().map_or(usize::MAX, Span::line));
            let books = scenario.library.books().filter(|book| book.parent.is_some());
            (found, books.cloned().collect())
        })
    };
    let in_a_file =
        |problem: &Diagnostic| problem.span.as_ref().is_some_and(|span| !Arc::ptr_eq(&span.source, &what.source));
    let (mut problems, books): (Diagnostics, Vec<Arc<Rulebook>>) = match opened {
        Ok(found) => found,
        Err(problems) if problems.0.iter().any(in_a_file) => {
            let faulty = faulty_files(&problems);
            (problems, faulty.iter().map(|file| Library::sketch(file).into()).collect())
        }
        Err(problems) => return Err(problems),
    };
    let proofs: Vec<Proof> = books.iter().flat_map(|book| proofs(book)).collect();
    let is_new = |slip: &&Slip| problems.0.iter().all(|known| known.span != slip.problem.span);
    let slips = proofs.iter().flat_map(|proof| &proof.slips).filter(is_new);
    let slips: Vec<Diagnostic> = slips.map(|slip| slip.problem.clone()).collect();
    problems.0.extend(slips);
    let tables =
        with_tables.then(|| books.iter().flat_map(|book| book.own_tables()).map(|table| reading(table)).collect());
    Ok(Checked {
        subject: what.text().into(),
        passed: !problems.has_errors(),
        problems,
        activities,
        cases,
        tables,
        proofs,
    })
}

/// A name that could be either is a scenario if there is a file for one, and otherwise a rulebook.
fn is_rulebook(what: &str, files: &dyn Files) -> bool {
    let exists = |ending: &str| files.exists(Path::new(&format!("{what}{ending}")));
    match Path::new(what).extension() {
        Some(_) => is_markdown(Path::new(what)),
        None => !exists(".toml") && (exists(".md") || Library::builtin_file(what).is_some()),
    }
}

/// The rules after a `requires` are tried only by a character who meets it.
fn made_eligible(case: Case) -> Case {
    Variant::of(case.clone()).made_eligible(true).and_then(|variant| variant.case().ok()).unwrap_or(case)
}

/// A rulebook without activities is of use only if it has routines for others to call.
fn nothing_to_run(book: &Rulebook) -> Option<Diagnostic> {
    let routines = |book: &Rulebook| book.procedures.len() + book.formulas.len();
    let file = &book.span.source.name;
    (book.parent.as_deref().map(routines) == Some(routines(book)) && book.drafts.is_empty()).then(|| {
        Diagnostic::new(format!("`{file}` has no activity, so there is nothing to run"))
            .help("write one in a ```downtime block; `downtime new --from FILE` drafts some in a copy")
            .warning()
    })
}

fn add(found: &mut Diagnostics, more: impl IntoIterator<Item = Diagnostic>) {
    for problem in more {
        let place = |problem: &Diagnostic| problem.span.as_ref().map(|span| (span.source.name.clone(), span.start));
        let is_repeat = |known: &Diagnostic| {
            let is_blamed = known.severity == Severity::Error && known.span.is_some() && known.span == problem.span;
            is_blamed || (known.message == problem.message && place(known) == place(&problem))
        };
        if !found.0.iter().any(is_repeat) {
            found.0.push(problem);
        }
    }
}

/// The whole of each Markdown file that has a problem.
fn faulty_files(problems: &Diagnostics) -> Vec<Span> {
    let spans = problems.0.iter().filter_map(|problem| problem.span.as_ref());
    let whole = spans.map(|span| Span { start: 0, end: span.source.text.len() as u32, ..span.clone() });
    let mut files: Vec<Span> = whole.filter(|file| !file.source.name.ends_with(".toml")).collect();
    files.dedup();
    files
}

fn reading(table: &Table) -> TableReading {
    let cell = |cell: &Cell| CellReading {
        text: cell.text.clone(),
        value: cell.value_in_words(),
        numbers: cell.key.numbers_in_words(),
        problem: cell.value.as_ref().err().map(|problem| problem.message.clone()),
    };
    let fault = |fault: &Diagnostic| format!("Line {}: {}.", fault.span.as_ref().map_or(0, Span::line), fault.message);
    TableReading {
        name: table.name.to_string(),
        file: table.span.source.name.clone(),
        line: table.span.line(),
        columns: table.columns.iter().map(|column| column.name.to_string()).collect(),
        rows: table.rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
        faults: table.faults.iter().take(10).map(fault).collect(),
    }
}

fn problems<S: Serializer>(problems: &Diagnostics, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(problems.0.iter().map(|problem| {
        serde_json::json!({
            "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
            "message": problem.message,
            "file": problem.span.as_ref().map(|span| &span.source.name),
            "line": problem.span.as_ref().map(Span::line),
            "help": problem.help,
        })
    }))
}
