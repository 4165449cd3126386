//! The builder, as the page needs it: beside the document, and with a scenario that runs what has been built.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::drafts::{DraftedFiles, Drafts};
use crate::edit::{self, Change};
use crate::problem::problems;
use crate::renaming::{Activities, follow};
use crate::{brew, trying};
use downtime_analysis::builder::{self, Answers, Section};
use downtime_analysis::check::{self, Proof};
use downtime_report::content::phrases::capitalised;
use downtime_report::{Document, content};
use downtime_rules::language::{Cause, Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::{Files, Overrides, Scenario, Strategy};

/// With no such section, there are no questions and the whole document is shown.
pub fn ask(
    scenario: &str,
    path: &str,
    section: &str,
    answers: &Answers,
    files: &DraftedFiles,
) -> Result<Json, Diagnostics> {
    let file = files.read(Path::new(path))?;
    let sections = builder::sections(&file);
    let Some(picked) = sections.iter().find(|other| other.id == section) else {
        return Ok(json!({ "sections": sections, "document": brew::view(&file, &[file.range()], &[]) }));
    };
    let form = builder::form(&file, section, answers)?;
    let sources = form.groups.iter().flat_map(|group| group.sources.iter().map(|words| (words.clone(), &*group.id)));
    let sources = Vec::from_iter(sources);
    let document = brew::view(&file, &parts(picked, &sections, &sources), &sources);
    // Merely opening a block must not rewrite it.
    let built = form.written.as_ref().map(|written| {
        let text = if answers.is_empty() && picked.activity.is_some() { file.text() } else { &written.text };
        built(scenario, &file, text, &Name::new(&written.activity), files)
    });
    let slips = proofs(&file, &picked.range).into_iter().flat_map(|proof| proof.slips).map(|slip| slip.problem);
    let slips = problems(Diagnostics(slips.collect()));
    Ok(json!({ "sections": sections, "document": document, "form": form, "slips": slips, "built": built.transpose()? }))
}

/// The section, and then the smallest one around each answer that came from outside it.
fn parts(picked: &Section, sections: &[Section], sources: &[brew::Source]) -> Vec<Range<usize>> {
    let mut parts = vec![picked.range.clone()];
    for (words, _) in sources {
        let Some(place) = sections.iter().rposition(|section| section.range.contains(&words.start)) else { continue };
        let Range { start, end } = sections[place].range;
        if !parts.iter().any(|part| part.contains(&words.start)) {
            parts.push(start..sections.get(place + 1).map_or(end, |next| next.range.start));
        }
    }
    parts
}

/// The new text of the rulebook and of the scenario, the strategy that runs the activity, and the controls that bear on it.
fn built(scenario: &str, file: &Span, text: &str, activity: &Name, files: &DraftedFiles) -> Result<Json, Diagnostics> {
    let (path, name) = (&file.source.name, Library::name_of(Path::new(&file.source.name)));
    let read = |file: Span| Library::unchecked(&[file]).swap_remove(&name).unwrap_or_default();
    let (before, book) = (read(file.clone()), read(Span::whole(path, text)));
    let known = Activities::from([(name.to_string(), before.activities.keys().map(Name::to_string).collect())]);
    let old = files.read(Path::new(scenario))?;
    let pruned = match Scenario::open(Path::new(scenario), &Overrides::default(), files) {
        Ok(opened) if text != file.text() => {
            let changes = trying::left_over(&opened, &before, &book);
            edit::apply(old.text(), &Vec::from_iter(changes.into_iter().chain(retimed(&opened, &before, &book))))?
        }
        _ => old.text().to_owned(),
    };
    let plan = follow(&pruned, &known, [&*book].into_iter()).unwrap_or(pruned);

    let mut texts = Drafts::from([(path.clone(), text.to_owned()), (scenario.to_owned(), plan)]);
    let open = |texts: &Drafts| {
        let drafts = &files.drafts.clone().into_iter().chain(texts.clone()).collect();
        Scenario::open(Path::new(scenario), &Overrides::default(), &DraftedFiles { drafts, ..*files })
    };
    let trial = |opened: &Scenario| trying::controls(opened, &name, activity);
    let taken = match open(&texts) {
        Ok(opened) => match trial(&opened) {
            Some(trial) => return Ok(json!({ "texts": texts, "trial": trial })),
            None => opened.strategies.iter().map(|strategy| Name::new(&strategy.name)).collect(),
        },
        Err(faults) if faults.0.iter().any(|fault| fault.cause == Some(Cause::NoStrategies)) => Vec::new(),
        // The answer says what is wrong.
        Err(_) => return Ok(json!({ "texts": texts })),
    };
    texts.insert(scenario.to_owned(), with_strategy(&texts[scenario], &book, activity, &taken)?);
    Ok(json!({ "trial": open(&texts).ok().as_ref().and_then(trial), "texts": texts }))
}

/// An income goes on until the horizon, as does what the rulebook keeps a score of. Anything else is tried once.
fn usual_times(book: &Rulebook, activity: &Name) -> Option<u64> {
    (book.score.is_none() && !book.activities.get(activity)?.is_income()).then_some(1)
}

/// A new answer can make an income of what was tried once. Its own strategy follows, unless that has been changed.
fn retimed(scenario: &Scenario, before: &Rulebook, now: &Rulebook) -> Vec<Change> {
    let change = |strategy: &Strategy| {
        let [step] = &*strategy.steps else { return None };
        let [old, new] = [before, now].map(|book| usual_times(book, &step.activity));
        let is_kept = step.rulebook == now.name && now.activities.contains_key(&step.activity);
        let path = [json!("strategies"), json!(strategy.name), json!("steps"), json!(0), json!("times")];
        (is_kept && step.times == old && old != new).then(|| Change::new(path, new))
    };
    scenario.strategies.iter().filter_map(change).collect()
}

fn with_strategy(scenario: &str, book: &Rulebook, activity: &Name, taken: &[Name]) -> Result<String, Diagnostic> {
    let mut name = capitalised(&activity.words());
    while taken.contains(&Name::new(&name)) {
        name += " alone";
    }
    let step = json!({ "do": format!("{}.{activity}", book.name), "times": usual_times(book, activity) });
    edit::apply(scenario, &[Change::new(["strategies", &*name], json!({ "steps": [step] }))])
}

/// Those of one section, or of the whole document if it has no such section.
pub fn tables(path: &str, section: &str, files: &DraftedFiles) -> Result<Document, Diagnostic> {
    let file = files.read(Path::new(path))?;
    let picked = builder::sections(&file).into_iter().find(|other| other.id == section);
    Ok(content::check::proofs(&proofs(&file, &picked.map_or(file.range(), |section| section.range))))
}

fn proofs(file: &Span, part: &Range<usize>) -> Vec<Proof> {
    check::proofread(file).into_iter().filter(|proof| part.contains(&proof.span.range().start)).collect()
}
