//! What is broken in this rulebook? Runs each activity across characters, levels and options, with no scenario.

mod finding;
mod incomes;
mod loops;
mod outliers;
mod projects;
mod survey;

pub use finding::{Fault, FaultKind, Finding, Severity};
use serde::Serialize;
pub use survey::{Growth, Profile};

use self::survey::Survey;
use super::compare::{Comparison, Entrant, against_baselines};
use super::conclusion::Conclusion;
use super::plausible::Plausible;
use super::run::{Approach, Settings, rules_hash, units};
use super::runner::{Runner, Tried};
pub use super::search::{LONGEST_CHAIN, MOST_COMBINATIONS};
use super::search::{Pursuit, chains};
use super::variant::Variant;
use downtime_engine::{Watch, parallel};
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::Units;
use downtime_rules::scenario::Character;

const MOST_ACTIVITIES: usize = 200;

#[derive(Clone, Debug)]
pub struct Audit {
    pub rulebook: String,
    pub title: String,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub activities: Vec<Profile>,
    /// The tests that were left out.
    pub omissions: Vec<Omission>,
    /// The rulebook beside the baselines, unless it has nothing in common with them.
    pub comparison: Option<Comparison>,
    pub settings: Settings,
    pub rules_hash: String,
    /// The trials of each case, or `None` for one that was solved exactly.
    pub trials: Vec<Option<u64>>,
    pub units: Units,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "omitted", rename_all = "snake_case")]
pub enum Omission {
    /// There were more chains of activities than these.
    Chains { tried: usize },
    /// Another game's coins and characters say nothing about the baselines' wages.
    BaselineWages,
    /// The rules went wrong when they were set beside the baselines.
    Baselines { problem: String },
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
    let (runner, entrants) = (Runner::thrifty(settings, watch), entrant.clone().with_baselines()?);
    let nobody = Character { name: Character::UNNAMED.into(), ..Character::default() };
    let starts: Vec<Variant> = entrants.iter().map(|entrant| entrant.start(nobody.clone())).collect();
    let pursuits = Pursuit::all(&entrant.library, &entrant.book);
    let surveys = parallel::each(&pursuits, |pursuit| Survey::new(&runner, &starts[0], pursuit));
    let mut omissions = Vec::new();

    // A comparison plays whole years, which need fewer trials than single attempts do. A rule that goes wrong is a
    // finding, so it must not stop the audit by stopping the comparison.
    let comparison = against_baselines(&entrants, &Settings { trials: settings.trials.div_ceil(4), ..settings }, watch);
    omissions.extend(comparison.as_ref().err().map(|it| Omission::Baselines { problem: it.0[0].message.clone() }));
    let comparison = comparison.ok();
    let is_baseline = entrant.baseline().is_some();
    let shares_economy = shares_economy(entrant, &surveys);
    omissions.extend((!shares_economy).then_some(Omission::BaselineWages));
    let systems = if shares_economy { entrants.len() } else { 1 };
    let incomes: Vec<Vec<Variant>> =
        entrants.iter().zip(&starts).take(systems).map(|(it, start)| it.incomes(start)).collect();

    let alone = |survey: &Survey| {
        let routes = comparison.as_ref().map(|it| outliers::routes(survey, it)).unwrap_or_default();
        let mut found = [projects::errors(survey), projects::never_finishes(survey, &routes, &pursuits)].concat();
        found.extend(projects::failure_risk(survey));
        found.extend(comparison.as_ref().filter(|_| !is_baseline).and_then(|it| outliers::project(survey, it)));
        if survey.pursuit.earns() {
            found.extend(loops::instant(survey).into_iter().chain(incomes::unbounded(survey)));
        }
        if survey.pursuit.is_income() {
            found.extend(incomes::traps(survey));
            found.extend(incomes::always_loses(survey).into_iter().chain(incomes::sign_flip(survey, &incomes[0])));
            found.extend(incomes::dominates(survey, &surveys));
            found.extend((!is_baseline).then(|| outliers::income(survey, &incomes[1..].concat())).flatten());
        }
        found
    };
    let (chains, are_left_out) = chains(&pursuits, |last| last.earns());
    omissions.extend(are_left_out.then_some(Omission::Chains { tried: chains.len() }));
    let survey_of = |pursuit: &&Pursuit| surveys.iter().find(|survey| survey.pursuit.usual == pursuit.usual);
    let looped =
        |chain: &Vec<&Pursuit>| loops::money_loop(&Vec::from_iter(chain.iter().filter_map(survey_of)), &incomes);
    let (found, looped) = rayon::join(|| parallel::each(&surveys, alone), || parallel::some(&chains, looped));
    let findings = parallel::try_each(&finding::ranked([found.concat(), looped].concat()), |it| tested(it, &runner))?;

    let runs = runner.tried();
    let activities = parallel::each(&surveys, |survey| survey.profile(&runs));
    watch.advance(0)?;
    Ok(Audit {
        rulebook: entrant.name.clone(),
        title: entrant.book.title.clone(),
        findings,
        activities,
        omissions,
        comparison: comparison.filter(|it| shares_economy && it.has_common_ground()),
        settings,
        rules_hash: rules_hash([&entrant.library]),
        trials: runner.tried().iter().filter_map(|run| Some(run.figures()?.trials)).collect(),
        units: surveys.first().and_then(|it| it.usual().case().ok()).as_ref().map(units).unwrap_or_default(),
    })
}

/// Whether the baselines' wages mean anything to a rulebook: it uses their characters, or has no numbers and no coins
/// of its own.
fn shares_economy(entrant: &Entrant, surveys: &[Survey]) -> bool {
    let mut numbers = surveys.iter().flat_map(|it| it.needs.numbers.iter().map(|(name, _)| it.pursuit.is_basic(name)));
    let has_own_coins = entrant.book.units.values().any(|unit| unit.dimension == Dimension::MONEY);
    numbers.clone().any(|is_basic| is_basic) || (numbers.next().is_none() && !has_own_coins)
}

/// The finding, with what becomes of it under the plausible rulings.
fn tested(finding: &Finding, runner: &Runner) -> Result<Finding, Diagnostic> {
    let runs = finding.decisive();
    let trials = runs.iter().filter_map(|run| run.figures()?.trials).min().unwrap_or(u64::MAX);
    let cured = Conclusion::Cured(finding.fault.kind());
    let judge = |runs: &[Tried]| Some(if finding.stands(runs) { Conclusion::Stands } else { cured.clone() });
    let robustness = Plausible::new(runs.len(), trials, &runner.settings, runner.watch).verdict(runs, &judge)?;
    Ok(Finding { robustness, ..finding.clone() })
}
