//! A scenario's `[[analyses]]`. Each becomes a command line, so it is read and answered just as if it were typed.

use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, CommandFactory, Parser};
use serde::Serialize;
use serde_json::{Value, json};

use super::flags::{COMMAND_LINE, SamplingFlags};
use super::session::{Answer, Session, Within};
use super::{Cli, Command, Status};
use crate::output::Outputs;
use downtime_report::Document;
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Cause, Diagnostic, Diagnostics, Name, Span};
use downtime_rules::scenario::{Analysis, Files, Given, Overrides, Scenario};

/// A scenario can come from a stranger, so only the command that is typed says what to write and how to run.
const ONLY_TYPED: [&str; 10] =
    ["json", "report", "homebrewery", "paper", "charts", "data", "watch", "each-trial", "write", "threads"];
const NAMING_FILES: [&str; 2] = ["rulebook", "foundry"];

/// An analysis that its command has accepted.
pub struct Question<'a> {
    analysis: &'a Analysis,
    command: Command,
    given: Vec<Given>,
}

#[derive(Serialize)]
pub struct Answered {
    ask: String,
    heading: Option<String>,
    result: Value,
    #[serde(skip)]
    pub brief: Document,
    #[serde(skip)]
    pub full: Document,
    #[serde(skip)]
    pub failed: bool,
}

/// Reads every analysis of the scenario that `what` names, so that a slip in the last costs no waiting.
pub fn questions<'a>(
    scenario: &'a Scenario,
    what: &str,
    sampling: &SamplingFlags,
    files: &dyn Files,
) -> Result<Vec<Question<'a>>, Diagnostics> {
    let mut problems = Vec::new();
    let read = |analysis| Question::new(analysis, what, sampling, files).map_err(|fault| problems.push(fault)).ok();
    let questions = scenario.analyses.iter().filter_map(read).collect();
    if problems.is_empty() { Ok(questions) } else { Err(Diagnostics(problems)) }
}

/// What is wrong with a scenario's analyses. If `thorough`, each is begun, which finds its unknown names and files.
pub fn check(scenario: &Scenario, what: &str, thorough: bool, session: &Session) -> Result<(), Diagnostics> {
    let questions = questions(scenario, what, &SamplingFlags::default(), session)?;
    let within = Within { outputs: Outputs::default(), scenario: None, is_rehearsal: true };
    let begun = questions.iter().filter(|_| thorough).map(|it| it.answer(&Overrides::default(), &within, session));
    let problems: Vec<Diagnostic> =
        begun.filter_map(Result::err).flat_map(|found| found.0).filter(|it| !it.is(Cause::Cancelled)).collect();
    if problems.is_empty() { Ok(()) } else { Err(Diagnostics(problems)) }
}

/// The keys that analyses take from their commands, for a JSON Schema.
pub fn schema() -> impl Iterator<Item = (String, Value)> {
    Analysis::COMMANDS.into_iter().flat_map(flags_of).map(|flag| {
        let about = flag.get_help().map(ToString::to_string).unwrap_or_default();
        (key_of(&flag).to_string(), json!({ "description": about }))
    })
}

fn flags_of(command: &str) -> Vec<Arg> {
    let open = |flag: &&Arg| !flag.is_hide_set() && flag.get_long().is_some_and(|long| !ONLY_TYPED.contains(&long));
    Cli::command().find_subcommand(command).iter().flat_map(|it| it.get_arguments()).filter(open).cloned().collect()
}

fn key_of(flag: &Arg) -> Name {
    Name::new(flag.get_long().unwrap_or_default())
}

impl<'a> Question<'a> {
    fn new(
        analysis: &'a Analysis,
        what: &str,
        sampling: &SamplingFlags,
        files: &dyn Files,
    ) -> Result<Self, Diagnostic> {
        let ask = &*analysis.ask.name;
        let folder = Path::new(what).parent().unwrap_or(Path::new(""));
        let located = |span: &Span| Given { text: Analysis::locate(span, folder, files), span: span.clone() };
        let known = flags_of(ask);
        let (mut line, mut given) = (vec!["downtime".to_owned(), ask.to_owned()], Vec::new());
        for (key, values) in &analysis.flags {
            let flag = known.iter().find(|flag| key_of(flag) == key.name).ok_or_else(|| unknown(key, ask, &known))?;
            let names_a_file = NAMING_FILES.contains(&&*key.name);
            let values: Vec<_> =
                values.iter().map(|it| if names_a_file { located(&it.span) } else { it.clone() }).collect();
            line.extend(arguments(flag, &values)?);
            given.extend(values);
        }
        line.extend(sampling.handed_down(|flag| analysis.flags.iter().any(|(key, _)| &*key.name == flag)));
        line.push("--".to_owned());
        let subjects: Vec<Given> = analysis.of.iter().map(located).collect();
        match (ask, &subjects[..]) {
            ("compare", _) | (_, [_]) => line.extend(subjects.iter().map(|subject| subject.text.clone())),
            ("audit", []) => {
                let problem = Diagnostic::at(&analysis.ask.span, "this audit names no rulebook");
                return Err(problem.help("add a line such as `of = \"my_rules.md\"`"));
            }
            (_, []) => line.push(what.to_owned()),
            (_, [_, extra, ..]) => {
                let problem = Diagnostic::at(&extra.span, format!("`{ask}` is asked of one thing at a time"));
                return Err(problem.help("give this its own `[[analyses]]`"));
            }
        }
        given.extend(subjects);
        let command = Cli::try_parse_from(line).map_err(|error| refused(&error, analysis))?.command;
        Ok(Self { analysis, command, given })
    }

    /// `overrides` are the flags that were typed for the scenario, which reach each analysis of it.
    pub fn answer(&self, overrides: &Overrides, within: &Within, session: &Session) -> Result<Answered, Diagnostics> {
        let Analysis { ask, of, heading, notes, .. } = self.analysis;
        let within = Within { scenario: of.is_empty().then(|| overrides.clone()), ..within.clone() };
        let (outcome, Answer { result, brief, full }) = session.within(within, || self.command.once(session));
        let status = outcome.map_err(|found| Diagnostics(found.0.into_iter().map(|it| self.placed(it)).collect()))?;
        let headed = |document: Document| {
            let title = [heading.clone().unwrap_or(document.title), full.title.clone(), format!("{}", ask.name)];
            let title = title.into_iter().find(|title| !title.is_empty()).unwrap_or_default();
            Document { title, notes: None, ..document }
        };
        Ok(Answered {
            ask: ask.name.to_string(),
            heading: heading.clone(),
            result,
            brief: headed(brief),
            full: Document { notes: notes.clone(), ..headed(full.clone()) },
            failed: status == Status::Failed,
        })
    }

    /// Moves a problem from the command line, which nobody typed, to its place in the scenario.
    fn placed(&self, problem: Diagnostic) -> Diagnostic {
        let Some(typed) = problem.span.as_ref().filter(|span| span.source.name == COMMAND_LINE) else {
            let flag = problem.span.as_ref().and_then(|span| span.source.name.strip_prefix("--")).map(Name::new);
            let key = self.analysis.flags.iter().find(|(key, _)| Some(&key.name) == flag.as_ref());
            let span = key.map(|(key, _)| key.span.clone()).or(problem.span);
            return Diagnostic { span, ..problem }.or_at(&self.analysis.ask.span);
        };
        let line = &typed.source.text;
        let value = self.given.iter().filter(|it| line.ends_with(&it.text)).max_by_key(|it| it.text.len());
        let span = value.map_or(self.analysis.ask.span.clone(), |value| {
            match typed.range().start.checked_sub(line.len() - value.text.len()) {
                Some(start) if value.span.text() == value.text => value.span.slice(start..start + typed.text().len()),
                _ => value.span.clone(),
            }
        });
        Diagnostic { span: Some(span), ..problem }
    }
}

fn arguments(flag: &Arg, values: &[Given]) -> Result<Vec<String>, Diagnostic> {
    let long = flag.get_long().unwrap_or_default();
    let texts: Vec<&str> = values.iter().map(|value| &*value.text).collect();
    match (flag.get_action(), &texts[..]) {
        (_, []) | (ArgAction::SetTrue, ["false"]) => Ok(Vec::new()),
        (ArgAction::SetTrue, ["true"]) => Ok(vec![format!("--{long}")]),
        (ArgAction::SetTrue, _) => {
            Err(Diagnostic::at(&values[0].span, "this should be true or false").help("write it like `true`"))
        }
        (ArgAction::Append, _) => Ok(texts.iter().map(|text| format!("--{long}={text}")).collect()),
        _ => Ok(vec![format!("--{long}={}", texts.join(", "))]),
    }
}

fn unknown(key: &Word, ask: &str, known: &[Arg]) -> Diagnostic {
    if ONLY_TYPED.iter().any(|flag| Name::new(flag) == key.name) {
        let message = format!("a scenario cannot set `{}`", key.name);
        return Diagnostic::at(&key.span, message).help("remove it, and give it as a flag when you type the command");
    }
    let keys = Analysis::KEYS.into_iter().map(Name::new).chain(known.iter().map(key_of));
    let help = key.name.nearest(keys.map(|key| key.to_string())).map_or_else(
        || format!("`downtime {ask} --help` lists its flags, each of which can be a key here"),
        |nearest| format!("did you mean `{nearest}`?"),
    );
    Diagnostic::at(&key.span, format!("`{ask}` takes no key called `{}`", key.name)).help(help)
}

/// The command's own complaint about a flag, in terms of the key that stands for it.
fn refused(error: &clap::Error, analysis: &Analysis) -> Diagnostic {
    let key = |context| {
        let usage = error.get(context).map(ToString::to_string).unwrap_or_default();
        Name::new(usage.trim_start_matches('-').split([' ', ',']).next().unwrap_or_default())
    };
    let (ask, name) = (&analysis.ask, key(ContextKind::InvalidArg));
    let written = analysis.flags.iter().find(|(key, _)| key.name == name).map_or(&ask.span, |(key, _)| &key.span);
    let lookup = format!("`downtime {} --help` says what it takes", ask.name);
    let (message, help) = match error.kind() {
        ErrorKind::MissingRequiredArgument => {
            (format!("`{}` needs a `{name}`", ask.name), format!("add one: {lookup}"))
        }
        ErrorKind::ArgumentConflict => {
            (format!("`{name}` cannot go with `{}`", key(ContextKind::PriorArg)), "remove one of them".to_owned())
        }
        _ => (
            format!("this is not a value that `{name}` can have"),
            std::error::Error::source(error).map_or(lookup, ToString::to_string),
        ),
    };
    Diagnostic::at(written, message).help(help)
}
