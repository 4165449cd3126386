//! Any answer as a summary, a report, JSON or a table of figures.

use serde_json::{Value, json};

use super::phrases::{capitalised, joined};
use super::{Length, audit, best, compare, glossary, method, run, sweep, trace, tune};
use crate::{Data, Document};
use downtime_analysis::label;
use downtime_analysis::request::{Answer, Answered, Byline, SectionAnswer};
use downtime_analysis::run::effects;
use downtime_rules::language::Name;

/// For a terminal.
pub fn summary(answer: &Answer) -> Document {
    document(answer, Length::Brief, parts(answer, Length::Brief))
}

/// The answer must have been worked out to the depth of a report. `command` makes it again, and may be empty.
pub fn report(answer: &Answer, command: &str) -> Document {
    let parts = parts(answer, Length::Full);
    let sources =
        parts.iter().zip(sections(answer)).map(|(part, it)| (part.title.clone(), it.result.provenance())).collect();
    let mut report = document(answer, Length::Full, parts).in_plain_words();
    if let Some(provenance) = answer.provenance() {
        glossary::section(&mut report);
        method::section(&mut report, provenance, sources, command);
    }
    report
}

fn document(answer: &Answer, length: Length, parts: Vec<Document>) -> Document {
    let byline = Byline { title: answer.byline.title.as_deref().map(printed), ..answer.byline.clone() };
    let titled = |document| if length.is_full() { under(&byline, document) } else { document };
    let title = answer.byline.title.as_deref();
    match &answer.answered {
        Answered::Run(it) if length.is_full() => titled(run::full(&it.run, &it.review_for_report, title, parts)),
        Answered::Run(it) => under(&answer.byline, run::brief(&it.run, &it.review, title, parts)),
        Answered::Trace(result) => trace::document(result),
        Answered::Sweep(result) => titled(sweep::document(result, length)),
        Answered::Tune(result) => titled(tune::document(result, length)),
        Answered::Best(result) => best::document(result, length),
        Answered::Compare(result) => compare::document(result, length),
        Answered::Audit(result) => audit::document(result, length),
    }
}

/// A title that is only the name of what was run, such as `old_road.buy_mule`, is "Old road: buy mule".
fn printed(title: &str) -> String {
    let is_typed = title.split('.').all(|part| !part.is_empty() && *Name::new(part) == *part);
    if is_typed { capitalised(&joined(title.split('.').map(label), ": ")) } else { title.to_owned() }
}

fn sections(answer: &Answer) -> &[SectionAnswer] {
    if let Answered::Run(run) = &answer.answered { &run.analyses } else { &[] }
}

/// A scenario's analyses, each under its own heading.
fn parts(answer: &Answer, length: Length) -> Vec<Document> {
    let part = |section: &SectionAnswer| {
        let part = document(&section.result, length, Vec::new());
        let title = Some(section.heading.clone().unwrap_or(part.title)).filter(|title| !title.is_empty());
        let notes = section.notes.clone().filter(|_| length.is_full());
        Document { title: title.unwrap_or_else(|| section.ask.to_string()), notes, ..part }
    };
    sections(answer).iter().map(part).collect()
}

/// A document under the designer's own title, name and notes.
pub fn under(byline: &Byline, document: Document) -> Document {
    let Byline { title, author, notes } = byline.clone();
    Document { title: title.unwrap_or(document.title), author, notes, ..document }
}

pub fn json(answer: &Answer) -> Value {
    let mut json = match &answer.answered {
        Answered::Run(result) => json!(result),
        Answered::Trace(result) => trace::json(result),
        Answered::Sweep(result) => json!(result),
        Answered::Tune(result) => json!(result),
        Answered::Best(result) => best::json(result),
        Answered::Compare(result) => json!(result),
        Answered::Audit(result) => audit::json(result),
    };
    if let Answered::Run(it) = &answer.answered
        && let found @ [_, ..] = &effects(&it.run.cases)[..]
    {
        json["effects"] = json!(found);
    }
    if !sections(answer).is_empty() {
        let section =
            |it: &SectionAnswer| json!({ "ask": it.ask, "heading": it.heading, "result": self::json(&it.result) });
        json["analyses"] = sections(answer).iter().map(section).collect();
    }
    json
}

pub fn data(answer: &Answer) -> Data {
    match &answer.answered {
        Answered::Run(result) => run::data(&result.run.cases),
        Answered::Trace(result) => trace::data(result),
        Answered::Sweep(result) => sweep::data(result),
        Answered::Tune(result) => tune::data(result),
        Answered::Best(result) => best::data(result),
        Answered::Compare(result) => compare::data(result),
        Answered::Audit(result) => audit::data(result),
    }
}
