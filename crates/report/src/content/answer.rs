//! Any answer as a summary, a report, JSON or a table of figures.

use serde_json::{Value, json};

use super::{Method, audit, best, compare, run, sweep, trace, tune};
use crate::{Data, Document};
use downtime_analysis::request::{Answer, Answered, Byline, RunAnswer, SectionAnswer};

/// For a terminal.
pub fn summary(answer: &Answer) -> Document {
    match &answer.answered {
        Answered::Run(RunAnswer { run, review, analyses, .. }) => {
            let mut document = run::brief_with(run, review);
            for section in analyses {
                document.include(Document { notes: None, ..headed(summary(&section.result), section) });
            }
            under(&answer.byline, document)
        }
        Answered::Trace(result) => trace::document(result),
        Answered::Sweep(result) => sweep::brief(result),
        Answered::Tune(result) => tune::brief(result),
        Answered::Best(result) => best::brief(result),
        Answered::Compare(result) => compare::brief(result),
        Answered::Audit(result) => audit::brief(result),
    }
}

/// The answer must have been worked out to the depth of a report.
pub fn report(answer: &Answer, method: &Method) -> Document {
    match &answer.answered {
        Answered::Run(RunAnswer { run, review_for_report, analyses, .. }) => {
            let parts = analyses.iter().map(|section| headed(report(&section.result, method), section)).collect();
            under(&answer.byline, run::full_with_parts(run, review_for_report, parts, method))
        }
        Answered::Trace(result) => trace::document(result),
        Answered::Sweep(result) => under(&answer.byline, sweep::full(result, method)),
        Answered::Tune(result) => under(&answer.byline, tune::full(result, method)),
        Answered::Best(result) => best::full(result, method),
        Answered::Compare(result) => compare::full(result, method),
        Answered::Audit(result) => audit::full(result, method),
    }
}

pub fn json(answer: &Answer) -> Value {
    match &answer.answered {
        Answered::Run(result) => {
            let section =
                |it: &SectionAnswer| json!({ "ask": it.ask, "heading": it.heading, "result": json(&it.result) });
            let mut run = json!(result);
            if !result.analyses.is_empty() {
                run["analyses"] = result.analyses.iter().map(section).collect();
            }
            run
        }
        Answered::Trace(result) => json!(result),
        Answered::Sweep(result) => json!(result),
        Answered::Tune(result) => json!(result),
        Answered::Best(result) => json!(result),
        Answered::Compare(result) => json!(result),
        Answered::Audit(result) => audit::json(result),
    }
}

pub fn data(answer: &Answer) -> Data {
    match &answer.answered {
        Answered::Run(result) => run::data(&result.run),
        Answered::Trace(result) => trace::data(result),
        Answered::Sweep(result) => sweep::data(result),
        Answered::Tune(result) => tune::data(result),
        Answered::Best(result) => best::data(result),
        Answered::Compare(result) => compare::data(result),
        Answered::Audit(result) => audit::data(result),
    }
}

/// A document under the designer's own title, name and notes.
pub fn under(byline: &Byline, document: Document) -> Document {
    let Byline { title, author, notes } = byline.clone();
    Document { title: title.unwrap_or(document.title), author, notes, ..document }
}

fn headed(document: Document, section: &SectionAnswer) -> Document {
    let title = Some(section.heading.clone().unwrap_or(document.title)).filter(|title| !title.is_empty());
    Document { title: title.unwrap_or_else(|| section.ask.to_string()), notes: section.notes.clone(), ..document }
}
