//! The process that does one job. It works in a scratch folder, and leaves its reply there.

use std::fs;
use std::io::{self, BufRead};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::desk::Desk;
use super::job::{ANSWER, Job, Order, Output, PROBLEMS, Source};
use super::problem::Problem;
use super::{form, live};
use crate::output::{Outputs, Style};
use downtime_report::write::html;
use downtime_rules::language::{Diagnostic, Diagnostics, Name};
use downtime_rules::scenario::is_builtin;

/// Does the job on standard input. `command` runs a command line on the desk's files.
pub fn work(command: impl FnOnce(Vec<String>, Desk) -> Result<(), Diagnostics>) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let Order { job, desk, scratch } = serde_json::from_str(&line)?;
    std::env::set_current_dir(&scratch)?;
    std::thread::spawn(move || {
        // The input closes only when the server has been stopped, and so cannot tidy up.
        io::copy(&mut io::stdin(), &mut io::sink()).and_then(|_| fs::remove_dir_all(scratch)).ok();
        std::process::exit(2);
    });
    match answer(job, desk, command) {
        Ok(answer) => fs::write(ANSWER, answer),
        Err(problems) => fs::write(PROBLEMS, serde_json::to_vec(&Problem::all(problems))?),
    }
}

fn answer(
    job: Job,
    desk: Desk,
    command: impl FnOnce(Vec<String>, Desk) -> Result<(), Diagnostics>,
) -> Result<Vec<u8>, Diagnostics> {
    let answer = match job {
        Job::Form { scenario } => serde_json::to_vec(&form::describe(&scenario, &desk)).map_err(io::Error::from),
        Job::Ask { question, format } => {
            let mut arguments = question.arguments()?;
            arguments.extend(format.flags().into_iter().map(str::to_owned));
            command(arguments, desk)?;
            collect(format)
        }
        Job::Glance { scenario, before } => {
            let before = before.map(|drafts| desk.with(drafts));
            Ok(html::fragment(&live::glance(&scenario, before.as_ref(), &desk)?).into())
        }
        Job::Pinned { scenario, before, format } => {
            let document = live::pinned(&scenario, &desk.with(before), &desk)?;
            let style = Style { homebrewery: format == Output::Homebrewery, ..Style::default() };
            let outputs = Outputs { reports: vec![format.file().into()], style, ..Outputs::default() };
            outputs.save(&document).map_err(|error| Diagnostic::new(error.to_string()))?;
            collect(format)
        }
        Job::Start { name, source } => {
            let name = Name::new(&name.replace(|letter: char| !letter.is_alphanumeric(), " ")).to_string();
            command(vec!["new".into(), format!("./{name}"), starting_flag(source)?], desk)?;
            started(&name)
        }
    };
    Ok(answer.map_err(lost)?)
}

fn lost(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("a temporary file could not be used: {}", error.kind()))
        .help("check that the disk has room")
}

fn starting_flag(source: Source) -> Result<String, Diagnostic> {
    const BREW: &str = "pasted text.txt";
    match source {
        Source::Template(template) => Ok(format!("--template={template}")),
        Source::Extends(book) if is_builtin(&Name::new(&book)) => Ok(format!("--extends={}", Name::new(&book))),
        Source::Extends(book) => Err(Diagnostic::new(format!("`{book}` is not a built-in rulebook"))),
        Source::Brew(text) => fs::write(BREW, text).map(|()| format!("--from={BREW}")).map_err(lost),
    }
}

fn started(name: &str) -> io::Result<Vec<u8>> {
    let file = |ending| {
        let path = format!("{name}.{ending}");
        fs::read_to_string(&path).map(|text| (path, text))
    };
    Ok(serde_json::to_vec(&[file("toml")?, file("md")?])?)
}

/// What a command wrote, as one file.
fn collect(format: Output) -> io::Result<Vec<u8>> {
    match format {
        Output::Fragment => {
            let page = fs::read_to_string(format.file())?;
            let body = page.split_once("<body>").and_then(|(_, rest)| rest.rsplit_once("</body>"));
            Ok(body.ok_or(io::ErrorKind::InvalidData)?.0.into())
        }
        // A download cannot bring a folder of charts with it, so they go inside.
        Output::Markdown => {
            let mut text = fs::read_to_string(format.file())?;
            for chart in Path::new("report-charts").read_dir().into_iter().flatten().flatten() {
                let picture = BASE64_STANDARD.encode(fs::read(chart.path())?);
                let link = format!("report-charts/{}", chart.file_name().to_string_lossy());
                text = text.replace(&link, &format!("data:image/svg+xml;base64,{picture}"));
            }
            Ok(text.into())
        }
        _ => fs::read(format.file()),
    }
}
