//! What the page can ask for, and how each is done.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::drafts::{DraftedFiles, Drafts};
use crate::renaming::Activities;
use crate::storage::Storage;
use crate::{building, completion, form, granting, live, set_up, spreadsheet};
use downtime_analysis::builder::Answers;
use downtime_analysis::request::{Depth, Request};
use downtime_analysis::starter::{NewRulebook, Template};
use downtime_engine::Watch;
use downtime_report::chart::Picture;
use downtime_report::content::answer;
use downtime_report::write::{Manuscript, Paper, homebrewery, html, manuscript, markdown, pictures};
use downtime_report::{Data, Document};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::scenario::{Contents, NoFiles};

#[derive(Deserialize)]
struct Posted {
    #[serde(flatten)]
    job: Job,
    #[serde(default)]
    drafts: Drafts,
    /// The sections that are ticked for a download.
    #[serde(default)]
    contents: Contents,
}

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
enum Job {
    /// The controls for a scenario. `known` is what the rulebooks beside it held when they last had no errors.
    Form {
        scenario: String,
        #[serde(default)]
        known: Activities,
    },
    /// The changes that let a scenario's character try its activity.
    Needs { scenario: String },
    /// The words that could come next on a line of a rulebook, after the text `before`.
    Complete { file: String, line: usize, before: String },
    /// One page of the manual, and the titles of all.
    Manual { page: String },
    /// Those of the cookbook.
    Recipes,
    /// The answer to a request. `scenario` is the one that is open in Set-up, if any is.
    Ask { request: Request, format: Format, scenario: Option<String> },
    /// The report on a scenario beside an earlier state of it, whose files are all among `before`.
    Pinned { scenario: String, before: Drafts, format: Format },
    /// The top of either report on a scenario, as a fragment, while the whole is awaited.
    Glance { scenario: String, before: Option<Drafts> },
    /// A rulebook's sections, and the builder's questions about one of them.
    Build { scenario: String, file: String, section: String, answers: Answers },
    /// The proofreading of a rulebook's tables, or of one section's, as a fragment.
    Tables { file: String, section: String },
    /// The top of the report on one strategy, and one attempt in words, as a fragment.
    Preview {
        scenario: String,
        strategy: String,
        attempt: u64,
        #[serde(default)]
        quick: bool,
    },
    /// The path and the text of a new scenario, and of its rulebook.
    Start { name: String, source: Source },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    /// HTML to go inside the page.
    Fragment,
    Html,
    Pdf,
    /// The first chart.
    Png,
    Markdown,
    Homebrewery,
    Csv,
    Parquet,
    Json,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Template(Template),
    /// A built-in rulebook, or one of its activities.
    Extends(String),
}

/// Those that take typst, resvg or polars are left for the host to encode.
pub enum Reply {
    Text(String),
    Pdf(Manuscript),
    Png(Picture),
    Parquet(Data),
}

/// Does a job that the page has sent as JSON.
pub fn reply(job: &str, storage: &dyn Storage) -> Result<Reply, Diagnostics> {
    let Posted { job, drafts, contents } =
        serde_json::from_str(job).map_err(|error| Diagnostic::new(error.to_string()))?;
    let files = &DraftedFiles { storage, drafts: &drafts };
    match job {
        Job::Form { scenario, known } => data(form::describe(Path::new(&scenario), &known, files)),
        Job::Needs { scenario } => data(granting::changes(&scenario, files)?),
        Job::Complete { file, line, before } => data(completion::words(Path::new(&file), line, &before, files)?),
        Job::Manual { page } => data(storage.manual().page(&page)?),
        Job::Recipes => data(storage.manual().recipes()),
        Job::Ask { mut request, format, scenario } => {
            set_up::apply(&scenario.unwrap_or_default(), &mut request, files)?;
            let prepared = request.prepare(files)?;
            let to = |depth| prepared.execute(depth, &Watch::default());
            match format {
                Format::Json => Ok(Reply::Text(format!("{:#}\n", answer::json(&to(Depth::Summary)?)))),
                Format::Csv => Ok(Reply::Text(spreadsheet::csv(answer::data(&to(Depth::Summary)?)))),
                Format::Parquet => Ok(Reply::Parquet(answer::data(&to(Depth::Summary)?))),
                _ => {
                    let document = answer::report(&to(Depth::Report)?, &request.command());
                    report(document, prepared.contents.clone().then(contents), format)
                }
            }
        }
        Job::Pinned { scenario, before, format } => report(live::pinned(&scenario, &before, files)?, contents, format),
        Job::Glance { scenario, before } => {
            report(live::glance(&scenario, before.as_ref(), files)?, contents, Format::Fragment)
        }
        Job::Build { scenario, file, section, answers } => {
            data(building::ask(&scenario, &file, &section, &answers, files)?)
        }
        Job::Tables { file, section } => report(building::tables(&file, &section, files)?, contents, Format::Fragment),
        Job::Preview { scenario, strategy, attempt, quick } => {
            report(live::preview(&scenario, &strategy, attempt, quick, files)?, contents, Format::Fragment)
        }
        Job::Start { name, source } => start(&name, source),
    }
}

fn data(value: impl Serialize) -> Result<Reply, Diagnostics> {
    Ok(Reply::Text(json!(value).to_string()))
}

fn report(document: Document, contents: Contents, format: Format) -> Result<Reply, Diagnostics> {
    let contents = if matches!(format, Format::Fragment | Format::Html) { contents.folding() } else { contents };
    let document = document.with_only(&contents).without_flags();
    Ok(match format {
        Format::Fragment => Reply::Text(html::fragment(&document)),
        Format::Html => Reply::Text(html::page(&document)),
        // A download cannot bring a folder of charts with it.
        Format::Markdown => Reply::Text(markdown(&document, None)),
        Format::Homebrewery => Reply::Text(homebrewery(&document)),
        Format::Pdf => Reply::Pdf(manuscript(&document, Paper::A4)),
        Format::Png => {
            let none = || Diagnostic::new("this report has no chart").help("tick a section that has one");
            Reply::Png(pictures(&document).into_iter().next().ok_or_else(none)?.1)
        }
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
    };
    data([(new.scenario_path(), starter.scenario), (new.path, starter.rulebook)])
}
