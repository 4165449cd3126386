//! Checks a request and reads every file that it needs, so that a mistake costs no waiting.

use super::sections::{Section, sections};
use super::{Ask, Byline, Request};
use crate::compare::System;
use crate::distinct;
use crate::run::Settings;
use downtime_rules::language::{Diagnostic, Diagnostics, Field, Name, Span};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Contents, Files, Overrides, Scenario, is_builtin, split_activity};

/// A request that is ready to be answered, and needs no more files.
pub struct Prepared {
    pub settings: Settings,
    /// What is worth a look in the files that were read.
    pub warnings: Diagnostics,
    /// The sections that its report is to have.
    pub contents: Contents,
    pub(super) byline: Byline,
    pub(super) request: Request,
    pub(super) opened: Opened,
    /// The `[[analyses]]` of a scenario that is run.
    pub(super) sections: Vec<Section>,
}

/// What a question is asked of.
pub(super) enum Opened {
    Scenario(Box<Scenario>),
    /// Whole rulebooks: one for an audit, or several for a comparison.
    Systems(Vec<System>),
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
        let mut request = self.clone();
        let opened = match self.ask {
            Ask::Compare => Opened::Systems(System::open_all(&self.of, &overrides, files)?),
            Ask::Audit => Opened::Systems(vec![System::open(self.only_subject()?, &overrides, files)?]),
            Ask::Best => Opened::Scenario(request.open_for_search(asker, &overrides, files)?.into()),
            _ => Opened::Scenario(Scenario::find(self.only_subject()?, &overrides, files)?.into()),
        };
        let scenarios: Vec<&Scenario> = match &opened {
            Opened::Scenario(scenario) => vec![scenario],
            Opened::Systems(systems) => systems.iter().map(|system| &system.scenario).collect(),
        };
        // Only the outermost scenario asks further questions, so none can ask itself for ever.
        let sections = match (self.ask, asker) {
            (Ask::Run, Asker::User) => sections(self, scenarios[0], files)?,
            _ => Vec::new(),
        };
        let own_warnings = distinct(scenarios.iter().map(|scenario| &scenario.warnings.0)).into_iter().flatten();
        let warnings = Diagnostics(own_warnings.chain(sections.iter().flat_map(Section::warnings)).cloned().collect());
        let leading = Some(scenarios[0]).filter(|_| self.ask != Ask::Compare);
        let byline = leading.map_or_else(Byline::default, |Scenario { title, author, notes, .. }| Byline {
            title: title.clone(),
            author: author.clone(),
            notes: notes.clone(),
        });
        let contents = leading.map(|it| it.contents.clone()).unwrap_or_default().then(self.contents()?);
        Ok(Prepared { settings: self.settings(leading)?, warnings, contents, byline, request, opened, sections })
    }

    /// Finds the mistakes that show without reading a file.
    pub(super) fn check_fields(&self) -> Result<(), Diagnostic> {
        self.ask.needs().iter().try_for_each(|field| self.needed(*field).map(drop))?;
        self.settings(None)?;
        self.most_risk().and(self.pace()).and(self.lines())?;
        self.is_on(Field::Plausible).and(self.is_on(Field::Ledger))?;
        match self.ask.refuses().iter().find_map(|field| self.one(*field)) {
            Some(step) if self.ask == Ask::Best => Err(Diagnostic::at(&step, "a search chooses its own steps")
                .help("leave this out; `only` limits the activities, and `with` fixes an option")
                .naming(&[Field::Only, Field::With])),
            _ => Ok(()),
        }
    }

    fn only_subject(&self) -> Result<&Span, Diagnostic> {
        match &self.of[..] {
            [only] => Ok(only),
            [] => Err(Diagnostic::new(format!("this {} names no rulebook", self.ask))
                .help("add a line such as `of = \"my_rules.md\"`")),
            [_, extra, ..] => Err(Diagnostic::at(extra, format!("`{}` is asked of one thing at a time", self.ask))
                .help("give this its own `[[analyses]]`")),
        }
    }

    /// Here a built-in rulebook wins over the example of its name, and naming one activity limits the search to it.
    fn open_for_search(
        &mut self,
        asker: Asker,
        overrides: &Overrides,
        files: &dyn Files,
    ) -> Result<Scenario, Diagnostics> {
        let what = &self.only_subject()?.clone();
        let (text, (book, activity)) = (what.text(), split_activity(what));
        let is_scenario = matches!(asker, Asker::OwnScenario(_))
            || text.to_lowercase().ends_with(".toml")
            || [text, &format!("{text}.toml")].iter().any(|path| files.exists(path.as_ref()));
        if is_scenario || (activity.is_none() && !is_builtin(&Name::new(text))) {
            return Scenario::find(what, overrides, files);
        }
        activity.iter().for_each(|activity| self.add(Field::Only, activity.clone()));
        Scenario::of_rulebook(&book, activity.as_ref(), overrides, files)
    }
}

impl Prepared {
    /// `None` for a comparison or an audit.
    pub fn scenario(&self) -> Option<&Scenario> {
        if let Opened::Scenario(scenario) = &self.opened { Some(scenario) } else { None }
    }

    /// The library of each rulebook that is judged whole, by a comparison or an audit.
    pub fn judged_libraries(&self) -> Vec<&Library> {
        let Opened::Systems(systems) = &self.opened else { return Vec::new() };
        systems.iter().map(System::library).collect()
    }

    /// How many cases a trace could have shown.
    pub fn cases_to_trace(&self) -> usize {
        let traced = self.scenario().filter(|_| self.request.ask == Ask::Trace);
        traced.and_then(|scenario| self.request.pick(&scenario.cases()).ok()).map_or(0, |places| places.len())
    }
}
