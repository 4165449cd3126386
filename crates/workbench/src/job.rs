//! What the page can ask for, and how each is done.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::drafts::{DraftedFiles, Drafts, Storage};
use crate::{form, live, set_up};
use downtime_analysis::request::{Answer, Ask, Depth, Request};
use downtime_analysis::starter::{NewRulebook, Template};
use downtime_engine::Watch;
use downtime_report::content::{self, Method};
use downtime_report::write::{homebrewery, html, markdown};
use downtime_report::{Data, Document};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::scenario::NoFiles;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    /// The controls for a scenario.
    Form { scenario: String },
    /// The answer to a request. `scenario` is the one that is open in Set-up, if any is.
    Ask {
        request: Request,
        format: Format,
        #[serde(default)]
        scenario: String,
    },
    /// The report on a scenario beside an earlier state of it, whose files are all among `before`.
    Pinned { scenario: String, before: Drafts, format: Format },
    /// The top of either report on a scenario, as a fragment, while the whole is awaited.
    Glance { scenario: String, before: Option<Drafts> },
    /// The path and the text of a new scenario, and of its rulebook.
    Start { name: String, source: Source },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// HTML to go inside the page.
    Fragment,
    Html,
    Pdf,
    Markdown,
    Homebrewery,
    Csv,
    Parquet,
    Json,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Template(Template),
    /// A built-in rulebook.
    Extends(String),
    /// The text of a document that has no rules in it yet.
    Brew(String),
}

/// A PDF and the tables of data are left for the host to encode, since that takes typst or polars.
pub enum Reply {
    /// JSON, or a fragment of the page.
    Text(String),
    Html(String),
    Markdown(String),
    Pdf(Document),
    Csv(Data),
    Parquet(Data),
}

impl Job {
    pub fn reply(self, storage: &dyn Storage, drafts: &Drafts) -> Result<Reply, Diagnostics> {
        let drafted = &DraftedFiles { storage, drafts };
        match self {
            Self::Form { scenario } => json(&form::describe(&scenario, drafted)),
            Self::Ask { mut request, format, scenario } => {
                set_up::apply(&scenario, &mut request, drafted)?;
                let answer = |depth| answer(&request, depth, drafted);
                match format {
                    Format::Json => json(&downtime_report::content::answer::json(&answer(Depth::Summary)?)),
                    Format::Csv => Ok(Reply::Csv(content::answer::data(&answer(Depth::Summary)?))),
                    Format::Parquet => Ok(Reply::Parquet(content::answer::data(&answer(Depth::Summary)?))),
                    _ => report(
                        content::answer::report(&answer(Depth::Report)?, &Method { command: request.command() }),
                        format,
                    ),
                }
            }
            Self::Pinned { scenario, before, format } => {
                report(findings(&scenario, Some(&before), drafted, Depth::Cases)?, format)
            }
            Self::Glance { scenario, before } => {
                report(live::glance(findings(&scenario, before.as_ref(), drafted, Depth::Glance)?), Format::Fragment)
            }
            Self::Start { name, source } => start(&name, source),
        }
    }
}

fn answer(request: &Request, depth: Depth, drafted: &DraftedFiles) -> Result<Answer, Diagnostics> {
    request.prepare(drafted)?.execute(depth, &Watch::default())
}

fn findings(
    scenario: &str,
    before: Option<&Drafts>,
    now: &DraftedFiles,
    depth: Depth,
) -> Result<Document, Diagnostics> {
    let request = Request::new(Ask::Run, vec![Span::whole("", scenario)]);
    let under = |drafts| answer(&request, depth, &DraftedFiles { drafts, ..*now });
    let (before, now) = rayon::join(|| before.map(under), || under(now.drafts));
    let now = now?;
    Ok(live::findings(before.transpose()?.as_ref(), &now)?)
}

fn report(document: Document, format: Format) -> Result<Reply, Diagnostics> {
    let document = document.without_flags();
    Ok(match format {
        Format::Fragment => Reply::Text(html::fragment(&document)),
        Format::Html => Reply::Html(html::page(&document)),
        // A download cannot bring a folder of charts with it.
        Format::Markdown => Reply::Markdown(markdown(&document, None)),
        Format::Homebrewery => Reply::Markdown(homebrewery(&document)),
        Format::Pdf => Reply::Pdf(document),
        Format::Csv | Format::Parquet | Format::Json => {
            return Err(Diagnostic::new("a pinned report has no table of figures").help("unpin it first").into());
        }
    })
}

fn start(name: &str, source: Source) -> Result<Reply, Diagnostics> {
    let name = Name::new(&name.replace(|letter: char| !letter.is_alphanumeric(), " "));
    let new = NewRulebook::new(&Span::whole("", &*name))?;
    let starter = match source {
        Source::Template(template) => new.with_template(template),
        Source::Extends(book) => new.extending(&Span::whole("", book), Path::new(""), &NoFiles)?,
        Source::Brew(text) => {
            new.copying(&Span::whole("pasted text", text.trim_start_matches('\u{feff}')), &NoFiles)?.0
        }
    };
    json(&[(new.scenario_path(), starter.scenario), (new.path, starter.rulebook)])
}

fn json(value: &impl Serialize) -> Result<Reply, Diagnostics> {
    let text = serde_json::to_string_pretty(value);
    Ok(Reply::Text(text.map_err(|error| Diagnostic::new(format!("cannot write the result as JSON: {error}")))? + "\n"))
}
