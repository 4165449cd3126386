//! What the page can ask for, and how each is done.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::drafts::{DraftedFiles, Drafts};
use crate::house_rule::{self, Found};
use crate::renaming::Activities;
use crate::storage::Storage;
use crate::{building, completion, form, granting, live, offers, set_up, spreadsheet};
use downtime_analysis::builder::Answers;
use downtime_analysis::request::{Answered, Depth, Request};
use downtime_analysis::starter::{NewRulebook, Template};
use downtime_engine::Watch;
use downtime_report::chart::Picture;
use downtime_report::content::answer;
use downtime_report::write::{Manuscript, Paper, homebrewery, html, manuscript, markdown, pictures};
use downtime_report::{Data, Document};
use downtime_rules::language::{Diagnostic, Diagnostics, Span};
use downtime_rules::scenario::{Contents, Files};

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
    /// The text of each file that a scenario needs, by its path.
    Files { scenario: String },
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
    /// The path and the text of a new scenario, and of its rulebook. `scenario` is the one that is open, if any is.
    Start { name: String, source: Source, scenario: Option<String> },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    /// JSON, with `html` to go inside the page. An answer adds its `offers`, and a trace how many `pages` it has.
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
    Found(Found),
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
        Job::Files { scenario } => data(files.read_by(&scenario)),
        Job::Complete { file, line, before } => data(completion::words(Path::new(&file), line, &before, files)?),
        Job::Manual { page } => data(storage.manual().page(&page)?),
        Job::Recipes => data(storage.manual().recipes()),
        Job::Ask { mut request, format, scenario } => {
            let open = scenario.unwrap_or_default();
            set_up::apply(&open, &mut request, files)?;
            let prepared = request.prepare(files)?;
            let to = |depth| prepared.execute(depth, &Watch::default());
            match format {
                Format::Json => Ok(Reply::Text(format!("{:#}\n", answer::json(&to(Depth::Summary)?)))),
                Format::Csv => Ok(Reply::Text(spreadsheet::csv(answer::data(&to(Depth::Summary)?)))),
                Format::Parquet => Ok(Reply::Parquet(answer::data(&to(Depth::Summary)?))),
                Format::Fragment => {
                    let answer = to(Depth::Report)?;
                    data(json!({
                        "html": fragment(answer::report(&answer, ""), prepared.contents.clone().then(contents)),
                        "offers": offers::of(&answer.answered, prepared.scenario(), Path::new(&open), files),
                        "pages": if let Answered::Trace(trace) = &answer.answered { Some(trace.pages) } else { None },
                    }))
                }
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
        Job::Start { name, source, scenario } => start(Path::new(&name), source, &scenario.unwrap_or_default(), files),
    }
}

fn data(value: impl Serialize) -> Result<Reply, Diagnostics> {
    Ok(Reply::Text(json!(value).to_string()))
}

/// The page has buttons in place of any text to copy.
fn fragment(document: Document, contents: Contents) -> String {
    html::fragment(&document.without_code().with_only(&contents.folding()).without_flags())
}

fn report(document: Document, contents: Contents, format: Format) -> Result<Reply, Diagnostics> {
    let printed = |contents: Contents| document.with_only(&contents).without_flags();
    Ok(match format {
        Format::Fragment => return data(json!({ "html": fragment(document, contents) })),
        Format::Html => Reply::Text(html::page(&printed(contents.folding()))),
        // A download cannot bring a folder of charts with it.
        Format::Markdown => Reply::Text(markdown(&printed(contents), None)),
        Format::Homebrewery => Reply::Text(homebrewery(&printed(contents))),
        Format::Pdf => Reply::Pdf(manuscript(&printed(contents), Paper::A4)),
        Format::Png => {
            let none = || Diagnostic::new("this report has no chart").help("tick a section that has one");
            Reply::Png(pictures(&printed(contents)).into_iter().next().ok_or_else(none)?.1)
        }
        Format::Csv | Format::Parquet | Format::Json => {
            return Err(Diagnostic::new("a pinned report has no table of figures").help("unpin it first").into());
        }
    })
}

/// `path` has no ending.
fn start(path: &Path, source: Source, open: &str, files: &dyn Files) -> Result<Reply, Diagnostics> {
    let name = house_rule::name_from(&path.file_name().unwrap_or_default().to_string_lossy());
    let new = NewRulebook::new(&Span::whole("", path.with_file_name(&*name).to_string_lossy()))?;
    let starter = match source {
        Source::Template(template) => new.with_template(template),
        Source::Extends(action) => house_rule::extending(&action, &new, Path::new(open), files)?,
        Source::Found(found) => found.named(&new, files)?,
    };
    data([(new.scenario_path(), starter.scenario), (new.path, starter.rulebook)])
}
