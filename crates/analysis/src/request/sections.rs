//! A scenario's `[[analyses]]`. Each is a request of its own, whose answer is a section of the scenario's report.

use std::path::Path;
use std::sync::Arc;

use super::prepare::Asker;
use super::{Ask, Depth, Prepared, Request, SectionAnswer};
use downtime_engine::Watch;
use downtime_rules::language::{Cause, Diagnostic, Diagnostics, Field, Span};
use downtime_rules::scenario::{Analysis, Files, Given, Scenario};

/// A scenario can come from a stranger, so only the command that is typed says what to write and how to run.
const ONLY_TYPED: [&str; 10] =
    ["json", "report", "homebrewery", "paper", "charts", "data", "watch", "each_trial", "write", "threads"];
const NAMING_FILES: [Field; 2] = [Field::Rulebook, Field::Foundry];

pub(super) struct Section {
    written: Written,
    prepared: Prepared,
}

/// An analysis as it stands in its scenario.
struct Written {
    analysis: Analysis,
    /// Each value whose text is not as the scenario has it, such as a path made relative, with its place there.
    rewritten: Vec<(Span, Span)>,
}

/// Prepares the analyses of the scenario that `outer` runs.
pub(super) fn sections(outer: &Request, scenario: &Scenario, files: &dyn Files) -> Result<Vec<Section>, Diagnostics> {
    all_or_every_problem(scenario.analyses.iter().map(|analysis| Section::new(analysis, outer, files)))
}

/// What is wrong with the analyses of the scenario that `what` names. If the rest of it is sound, each is begun and at
/// once stopped, which finds its unknown names and files.
pub fn check_sections(what: &Span, scenario: &Scenario, is_sound: bool, files: &dyn Files) -> Result<(), Diagnostics> {
    let (outer, stopped) = (Request::new(Ask::Run, vec![what.clone()]), Watch::default());
    stopped.cancel();
    let check = |analysis| {
        if !is_sound {
            return Written::read(analysis, &outer, files).map(drop);
        }
        match Section::new(analysis, &outer, files)?.execute(Depth::Summary, &stopped) {
            Err(problems) if !problems.0.iter().all(|problem| problem.is(Cause::Cancelled)) => Err(problems),
            _ => Ok(()),
        }
    };
    all_or_every_problem(scenario.analyses.iter().map(check)).map(drop)
}

fn all_or_every_problem<T>(results: impl Iterator<Item = Result<T, Diagnostics>>) -> Result<Vec<T>, Diagnostics> {
    let mut problems = Vec::new();
    let all = results.filter_map(|result| result.map_err(|found| problems.extend(found.0)).ok()).collect();
    if problems.is_empty() { Ok(all) } else { Err(Diagnostics(problems)) }
}

impl Section {
    fn new(analysis: &Analysis, outer: &Request, files: &dyn Files) -> Result<Self, Diagnostics> {
        let (written, mut request) = Written::read(analysis, outer, files)?;
        let is_about_itself = request.of.is_empty() && !matches!(request.ask, Ask::Compare | Ask::Audit);
        let (changed, mut asker) = (outer.overrides()?, Asker::OtherScenario);
        if is_about_itself {
            (request.of, asker) = (outer.of.clone(), Asker::OwnScenario(&changed));
        }
        let mut prepared = request.prepare_for(asker, files).map_err(|found| written.placed(found))?;
        if is_about_itself {
            // The report that this is a part of has the scenario's title and warnings already.
            (prepared.byline, prepared.warnings) = Default::default();
        }
        Ok(Self { prepared, written })
    }

    pub(super) fn warnings(&self) -> &[Diagnostic] {
        &self.prepared.warnings.0
    }

    pub(super) fn execute(&self, depth: Depth, watch: &Watch) -> Result<SectionAnswer, Diagnostics> {
        let Analysis { heading, notes, .. } = self.written.analysis.clone();
        let result = self.prepared.execute(depth, watch).map_err(|found| self.written.placed(found))?;
        Ok(SectionAnswer { ask: self.prepared.request.ask, heading, notes, result })
    }
}

impl Written {
    fn read(analysis: &Analysis, outer: &Request, files: &dyn Files) -> Result<(Self, Request), Diagnostics> {
        let mut written = Self { analysis: analysis.clone(), rewritten: Vec::new() };
        let request = written.request(outer, files).map_err(|problem| written.placed(problem.into()))?;
        Ok((written, request))
    }

    fn request(&mut self, outer: &Request, files: &dyn Files) -> Result<Request, Diagnostic> {
        let Analysis { ask, of, flags, .. } = &self.analysis;
        let folder = outer.of.first().and_then(|scenario| Path::new(scenario.text()).parent()).unwrap_or(Path::new(""));
        let mut value = |given: &Given| {
            if given.text == given.span.text() {
                return given.span.clone();
            }
            let text = Span::whole("", &given.text);
            self.rewritten.push((text.clone(), given.span.clone()));
            text
        };
        let located = |span: &Span| Given { text: Analysis::locate(span, folder, files), span: span.clone() };
        let unknown = || Diagnostic::unknown(&ask.span, "analysis", &ask.name, Analysis::COMMANDS);
        let subjects = of.iter().map(|span| value(&located(span))).collect();
        let mut request = Request::new(Ask::named(&ask.name).ok_or_else(unknown)?, subjects);
        for (key, values) in flags {
            if ONLY_TYPED.contains(&&*key.name) {
                return Err(Diagnostic::at(&key.span, format!("a scenario cannot set `{}`", key.name))
                    .help("remove it: only the command that is typed says what to write and how to run"));
            }
            if request.ask.fields().iter().any(|field| field.is_of_the_whole_report() && field.key() == *key.name) {
                return Err(Diagnostic::at(&key.span, format!("`{}` is about the whole report", key.name))
                    .help("move it to the top of the scenario"));
            }
            let names_a_file = NAMING_FILES.iter().any(|field| field.key() == *key.name);
            let each = |given: &Given| if names_a_file { value(&located(&given.span)) } else { value(given) };
            request.set(key, values.iter().map(each).collect())?;
        }
        // The user's own trials and seed reach each analysis that does not set its own.
        let own_fields = [&[Field::Trials, Field::Exact, Field::Precision][..], &[Field::Seed]];
        for (field, own_fields) in [Field::Trials, Field::Seed].into_iter().zip(own_fields) {
            if let Some(value) = outer.one(field).filter(|_| own_fields.iter().all(|own| request.one(*own).is_none())) {
                request.add(field, value);
            }
        }
        request.check_fields()?;
        Ok(request)
    }

    /// Gives a place in the scenario to each problem that has none in a file, and leaves its help in terms of keys.
    fn placed(&self, problems: Diagnostics) -> Diagnostics {
        let Analysis { ask, flags, .. } = &self.analysis;
        // A value that is in no file was made up by a sweep or a tuning, so `vary` is its place.
        let varied = flags.iter().map(|(key, _)| key).find(|key| *key.name == Field::Vary.key());
        let place = |span: Span| {
            if Arc::ptr_eq(&span.source, &ask.span.source) || Path::new(&span.source.name).extension().is_some() {
                return Some(span);
            }
            let rewritten = self.rewritten.iter().find(|(text, _)| Arc::ptr_eq(&text.source, &span.source));
            rewritten.map(|(_, place)| place).or(varied.map(|key| &key.span)).cloned()
        };
        let placed = |problem: Diagnostic| {
            Diagnostic { span: problem.span.and_then(place), fields: &[], ..problem }.or_at(&ask.span)
        };
        Diagnostics(problems.0.into_iter().map(placed).collect())
    }
}
