//! What is broken in this rulebook? Runs each activity across characters, levels and options, with no scenario.

mod finding;
mod incomes;
mod lab;
mod loops;
mod outliers;
mod profile;
mod projects;
mod survey;

pub use finding::{Evidence, Finding, Kind, Severity};
pub use profile::{Growth, Profile};
use serde::Serialize;

use self::lab::Lab;
use self::survey::Survey;
use super::compare::{Comparison, Entrant, against_baselines};
use super::run::{Approach, Settings, rules_hash};
use super::search::chains;
use downtime_engine::Watch;
use downtime_engine::parallel;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::quantity::display::Units;

const MOST_ACTIVITIES: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    pub rulebook: String,
    pub title: String,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub activities: Vec<Profile>,
    /// The rulebook beside the baselines, unless it has nothing in common with them.
    pub comparison: Option<Comparison>,
    pub cases_run: usize,
    pub seed: u64,
    pub rules_hash: String,
    /// The trials of each case, or `None` for one that was solved exactly.
    #[serde(skip)]
    pub trials: Vec<Option<u64>>,
    #[serde(skip)]
    pub units: Units,
}

pub fn usual_settings() -> Settings {
    Settings { trials: 4000, approach: Approach::Either, ..Settings::default() }
}

/// Of the settings, only the trials and the seed are read: an audit solves what it cheaply can, and samples the rest.
pub fn audit(entrant: &Entrant, settings: &Settings, watch: &Watch) -> Result<Audit, Diagnostics> {
    if let Some(extra) = entrant.book.activities.values().nth(MOST_ACTIVITIES) {
        let message = format!("this is past the limit of {MOST_ACTIVITIES} activities in an audit");
        return Err(Diagnostic::at(&extra.name.span, message).help("split the rulebook").into());
    }
    let settings = Settings { trials: settings.trials, seed: settings.seed, ..usual_settings() };
    let entrants = entrant.clone().with_baselines()?;
    let labs: Vec<Lab> = entrants.iter().map(|entrant| Lab::new(entrant, &settings, watch)).collect();
    let lab = &labs[0];
    // A comparison plays whole years, which need fewer trials than single attempts do.
    let yearly = Settings { trials: settings.trials.div_ceil(4), ..settings };
    // A rule that goes wrong is a finding, so it must not stop the audit by stopping the comparison.
    let (comparison, is_compared) = match against_baselines(entrant.clone(), &yearly, watch) {
        Ok(comparison) => (comparison, true),
        Err(_) => (against_baselines(entrants[entrants.len() - 1].clone(), &yearly, watch)?, false),
    };
    let surveys: Vec<Survey> = parallel::each(&lab.pursuits, |pursuit| Survey::new(lab, pursuit, &comparison));
    // Another game's coins and characters say nothing about the baselines' wages.
    let has_own_numbers = surveys.iter().any(|it| it.reads.numbers.iter().any(|(name, _)| !it.is_basic(name)));
    let has_stock_party = surveys.iter().any(|it| it.reads.numbers.iter().any(|(name, _)| it.is_basic(name)));
    let shares_economy = lab.units.money.is_none() && (has_stock_party || !has_own_numbers);
    let wages = if shares_economy { &labs[1..] } else { &[] };
    let measured = Some(&comparison).filter(|it| is_compared && it.systems[0].baseline.is_none());

    let alone = |survey: &Survey| {
        let named = if is_compared { outliers::named(survey, &comparison) } else { Vec::new() };
        let mut found = [projects::errors(survey), projects::never_finishes(survey, &named)].concat();
        found.extend(projects::failure_risk(survey));
        found.extend(measured.and_then(|comparison| outliers::project(survey, comparison, &labs[1..])));
        if survey.pursuit.earns() {
            found.extend(loops::instant(survey).into_iter().chain(incomes::unbounded(survey)));
        }
        if survey.pursuit.is_income() {
            found.extend(incomes::traps(survey));
            found.extend(incomes::always_loses(survey).into_iter().chain(incomes::sign_flip(survey)));
            found.extend(incomes::dominates(survey, &surveys));
            found.extend(measured.and_then(|_| outliers::income(survey, wages)));
        }
        found
    };
    let survey_of = |pursuit: &&_| surveys.iter().find(|survey| std::ptr::eq(survey.pursuit, *pursuit));
    let chains: Vec<Vec<&Survey>> =
        chains(&lab.pursuits, |last| last.earns()).iter().map(|it| it.iter().filter_map(survey_of).collect()).collect();
    let (found, looped) = rayon::join(
        || parallel::each(&surveys, alone),
        || parallel::each(&chains, |chain| loops::money_loop(chain, wages)),
    );
    let findings: Vec<Finding> = found.into_iter().flatten().chain(looped.into_iter().flatten()).collect();
    let activities = parallel::each(&surveys, Profile::of);
    watch.advance(0)?;
    let (trials, units) = (lab.trials(), lab.units.clone());
    Ok(Audit {
        rulebook: entrant.name.clone(),
        title: entrant.book.title.clone(),
        findings: finding::ranked(findings),
        activities,
        cases_run: trials.len(),
        seed: settings.seed,
        rules_hash: rules_hash([&entrant.library]),
        comparison: (is_compared && shares_economy && comparison.has_common_ground()).then(|| comparison.clone()),
        trials,
        units,
    })
}
