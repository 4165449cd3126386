//! Checks a request and reads every file that it needs, so that a mistake costs no waiting.

use super::sections::{Section, sections};
use super::values::{chance, pace, word};
use super::{Ask, Byline, Request};
use crate::compare::Entrant;
use crate::run::{Approach, Settings};
use crate::{audit, best, compare, sweep, tune};
use downtime_rules::language::{Diagnostic, Diagnostics, Field, Name, Span};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Files, Overrides, Scenario, is_builtin, split_activity};

const USUAL_LINES: u64 = 200;
const MOST_LINES: u64 = 100_000;

/// A request that is ready to be answered, and needs no more files.
pub struct Prepared {
    pub settings: Settings,
    /// What is worth a look in the files that were read.
    pub warnings: Diagnostics,
    pub(super) byline: Byline,
    pub(super) question: Question,
}

#[allow(clippy::large_enum_variant, reason = "a request has only one")]
pub(super) enum Question {
    Run {
        scenario: Scenario,
        plausible: bool,
        ledger: bool,
        sections: Vec<Section>,
    },
    /// The first of the cases is the one that is shown.
    Trace {
        cases: Vec<Case>,
        lines: usize,
    },
    Sweep(Scenario, sweep::Request),
    Tune(Scenario, tune::Request),
    Best(Scenario, best::Request),
    Compare(compare::Request),
    Audit(Entrant),
}

/// Who is asking.
#[derive(Clone, Copy)]
pub(super) enum Asker<'a> {
    User,
    /// A scenario, about itself. What the user changed in it reaches this question too.
    OwnScenario(&'a Overrides),
    OtherScenario,
}

impl Request {
    pub fn prepare(&self, files: &dyn Files) -> Result<Prepared, Diagnostics> {
        self.prepare_for(Asker::User, files)
    }

    pub(super) fn prepare_for(&self, asker: Asker, files: &dyn Files) -> Result<Prepared, Diagnostics> {
        self.check_fields()?;
        let overrides = match asker {
            Asker::OwnScenario(changed) => changed.then(&self.overrides()?),
            _ => self.overrides()?,
        };
        let find = || Scenario::find(self.subject()?, &overrides, files);
        let either = Settings { approach: Approach::Either, ..Settings::default() };
        match self.ask {
            Ask::Run => self.about(find()?, Settings::default(), |scenario| {
                // Only the outermost scenario asks further questions, so none can ask itself for ever.
                let sections = if let Asker::User = asker { sections(self, &scenario, files)? } else { Vec::new() };
                let (plausible, ledger) = (self.is_on(Field::Plausible)?, self.is_on(Field::Ledger)?);
                Ok(Question::Run { scenario, plausible, ledger, sections })
            }),
            Ask::Trace => self.about(find()?, Settings::default(), |scenario| {
                let all = scenario.cases();
                let cases = self.pick().places(&all)?.into_iter().map(|place| all[place].clone()).collect();
                let lines = self.whole(Field::Lines, 1..=MOST_LINES)?.unwrap_or(USUAL_LINES) as usize;
                Ok(Question::Trace { cases, lines })
            }),
            Ask::Sweep => self.about(find()?, either, |scenario| {
                let (vary, show) = (self.all(Field::Vary), self.one(Field::Show));
                let all_trials = self.one(Field::Trials).is_some();
                Ok(Question::Sweep(scenario, sweep::Request { vary, show, pick: self.pick(), all_trials }))
            }),
            Ask::Tune => self.about(find()?, either, |scenario| {
                let (vary, target) = (self.needed(Field::Vary)?, self.needed(Field::Target)?);
                Ok(Question::Tune(scenario, tune::Request { vary, target, pick: self.pick(), swings: false }))
            }),
            Ask::Best => self.best(asker, &overrides, files),
            Ask::Compare => self.compare(overrides, files),
            Ask::Audit => {
                let scenario = Scenario::of_rulebook(self.subject()?, None, &overrides, files)?;
                self.about(scenario, audit::usual_settings(), |scenario| {
                    let (changes, prices) = (scenario.changes.clone(), scenario.prices.clone());
                    Ok(Question::Audit(Entrant { changes, prices, ..Entrant::of_scenario(&scenario) }))
                })
            }
        }
    }

    /// Finds the mistakes that show without reading a file.
    pub(super) fn check_fields(&self) -> Result<(), Diagnostic> {
        self.ask.needs().iter().try_for_each(|field| self.needed(*field).map(drop))?;
        self.settings(None, Settings::default())?;
        self.one(Field::MaxRisk).as_ref().map(chance).transpose()?;
        match self.ask.refuses().iter().find_map(|field| self.one(*field)) {
            Some(step) if self.ask == Ask::Best => Err(Diagnostic::at(&step, "a search chooses its own steps")
                .help("leave this out; `only` limits the activities, and `with` fixes an option")
                .naming(&[Field::Only, Field::With])),
            _ => Ok(()),
        }
    }

    fn subject(&self) -> Result<&Span, Diagnostic> {
        match &self.of[..] {
            [only] => Ok(only),
            [] => Err(Diagnostic::new(format!("this {} names no rulebook", self.ask))
                .help("add a line such as `of = \"my_rules.md\"`")),
            [_, extra, ..] => Err(Diagnostic::at(extra, format!("`{}` is asked of one thing at a time", self.ask))
                .help("give this its own `[[analyses]]`")),
        }
    }

    /// A question about a scenario, under that scenario's own settings and title.
    fn about(
        &self,
        scenario: Scenario,
        usual: Settings,
        question: impl FnOnce(Scenario) -> Result<Question, Diagnostics>,
    ) -> Result<Prepared, Diagnostics> {
        let (settings, mut warnings) = (self.settings(Some(&scenario), usual)?, scenario.warnings.clone());
        let byline =
            Byline { title: scenario.title.clone(), author: scenario.author.clone(), notes: scenario.notes.clone() };
        let question = question(scenario)?;
        if let Question::Run { sections, .. } = &question {
            warnings.0.extend(sections.iter().flat_map(Section::warnings).cloned());
        }
        Ok(Prepared { settings, warnings, byline, question })
    }

    /// Here a built-in rulebook wins over the example of its name, and naming one activity limits the search to it.
    fn best(&self, asker: Asker, overrides: &Overrides, files: &dyn Files) -> Result<Prepared, Diagnostics> {
        let what = self.subject()?;
        let (text, (book, activity)) = (what.text(), split_activity(what));
        let is_scenario = matches!(asker, Asker::OwnScenario(_))
            || text.to_lowercase().ends_with(".toml")
            || [text, &format!("{text}.toml")].iter().any(|path| files.exists(path.as_ref()));
        let (scenario, activity) = if is_scenario || (activity.is_none() && !is_builtin(&Name::new(text))) {
            (Scenario::find(what, overrides, files)?, None)
        } else {
            (Scenario::of_rulebook(&book, activity.as_ref(), overrides, files)?, activity)
        };
        let request = best::Request {
            only: activity.map(word).into_iter().chain(self.words(Field::Only)).collect(),
            fixed: self.overrides()?.options,
            most_risk: self.one(Field::MaxRisk).as_ref().map(chance).transpose()?,
            risk_of: self.one(Field::RiskOf).map(word),
        };
        self.about(scenario, best::usual_settings(), |scenario| Ok(Question::Best(scenario, request)))
    }

    fn compare(&self, mut overrides: Overrides, files: &dyn Files) -> Result<Prepared, Diagnostics> {
        let request = compare::Request {
            character: std::mem::take(&mut overrides.character),
            pace: self.one(Field::Pace).as_ref().map(pace).transpose()?,
            entrants: Entrant::open_all(&self.of, &overrides, files)?,
        };
        Ok(Prepared {
            settings: self.settings(None, compare::usual_settings())?,
            warnings: Diagnostics(request.entrants.iter().flat_map(|entrant| entrant.warnings.0.clone()).collect()),
            byline: Byline::default(),
            question: Question::Compare(request),
        })
    }
}

impl Prepared {
    /// The scenario that is run, swept, tuned or searched.
    pub fn scenario(&self) -> Option<&Scenario> {
        match &self.question {
            Question::Run { scenario, .. }
            | Question::Sweep(scenario, _)
            | Question::Tune(scenario, _)
            | Question::Best(scenario, _) => Some(scenario),
            Question::Trace { .. } | Question::Compare(_) | Question::Audit(_) => None,
        }
    }

    /// The library of each rulebook that is judged whole, by a comparison or an audit.
    pub fn judged_libraries(&self) -> Vec<&Library> {
        match &self.question {
            Question::Compare(request) => request.entrants.iter().map(|entrant| &entrant.library).collect(),
            Question::Audit(entrant) => vec![&entrant.library],
            _ => Vec::new(),
        }
    }

    /// How many cases a trace could have shown.
    pub fn cases_to_trace(&self) -> usize {
        if let Question::Trace { cases, .. } = &self.question { cases.len() } else { 0 }
    }
}
