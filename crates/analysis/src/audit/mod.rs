//! What is broken in this rulebook? Runs each activity across characters, levels and options, with no scenario.

mod finding;
mod incomes;
mod loops;
mod outliers;
mod projects;
mod subject;

pub use finding::{Fault, FaultKind, Finding, Severity};
pub use subject::{Growth, Profile};

use serde::Serialize;

use self::subject::Subject;
use crate::compare::{Comparison, System, against_baselines};
use crate::run::Settings;
use crate::{ActivityInfo, Attribute, Conclusion, Provenance, Runner, Sensitivity, Tried, Variant, chains};
use downtime_engine::{Watch, parallel};
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::Deed;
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
    /// The trials that were asked for.
    pub trials: u64,
    pub provenance: Provenance,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "omitted", rename_all = "snake_case")]
pub enum Omission {
    /// There were more chains of activities than these.
    Chains { tried: usize },
    /// An option lists more values than these.
    Values { activity: String, option: String, tried: usize },
    /// An income hangs on outcomes too rare for the trials, so it is not known whether it pays.
    Pay { activity: String },
    /// Another game's coins and characters say nothing about the baselines' wages.
    BaselineWages,
    /// The rules went wrong when they were set beside the baselines.
    Baselines { problem: String },
}

pub fn audit(system: &System, settings: &Settings, watch: &Watch) -> Result<Audit, Diagnostics> {
    if let Some(extra) = system.book.activities.values().nth(MOST_ACTIVITIES) {
        let message = format!("this is past the limit of {MOST_ACTIVITIES} activities in an audit");
        return Err(Diagnostic::at(&extra.name.span, message).help("split the rulebook").into());
    }

    let (runner, systems) = (Runner::budgeted(*settings, watch), system.with_baselines()?);
    let nobody = Character { name: Character::UNNAMED.into(), ..Character::default() };
    let starts: Vec<Variant> = systems.iter().map(|system| system.start(nobody.clone())).collect();
    let activities = ActivityInfo::all(system.library(), &system.book);
    let subjects = parallel::each(&activities, |activity| Subject::new(&runner, &starts[0], activity));
    let mut omissions: Vec<Omission> = subjects.iter().flat_map(Subject::omissions).collect();

    // A comparison plays whole years, which need fewer trials than single attempts do. A rule that goes wrong is a
    // finding, so it must not stop the audit by stopping the comparison.
    let comparison = against_baselines(&systems, &Settings { trials: settings.trials.div_ceil(4), ..*settings }, watch);
    omissions.extend(comparison.as_ref().err().map(|it| Omission::Baselines { problem: it.0[0].message.clone() }));
    let comparison = comparison.ok();
    let is_baseline = system.baseline.is_some();
    let shares_economy = shares_economy(system, &subjects);
    omissions.extend((!shares_economy).then_some(Omission::BaselineWages));
    let with_wages = if shares_economy { systems.len() } else { 1 };
    let incomes: Vec<Vec<Variant>> =
        systems.iter().zip(&starts).take(with_wages).map(|(it, start)| it.incomes(start)).collect();

    let alone = |subject: &Subject| {
        let routes = comparison.as_ref().map(|it| outliers::routes(subject, it)).unwrap_or_default();
        let mut found = [projects::errors(subject), projects::never_finishes(subject, &routes, &activities)].concat();
        found.extend(projects::failure_risk(subject));
        found.extend(comparison.as_ref().filter(|_| !is_baseline).and_then(|it| outliers::project(subject, it)));
        if subject.activity.does(Deed::Earn) {
            found.extend(loops::instant(subject).into_iter().chain(incomes::unbounded(subject)));
        }
        if subject.activity.is_income() {
            found.extend(incomes::traps(subject));
            found.extend(incomes::always_loses(subject).into_iter().chain(incomes::sign_flip(subject, &incomes[0])));
            found.extend(incomes::dominates(subject, &subjects));
            found.extend((!is_baseline).then(|| outliers::income(subject, &incomes[1..].concat())).flatten());
        }
        found
    };
    let (chains, are_left_out) = chains(&activities, |last| last.does(Deed::Earn));
    omissions.extend(are_left_out.then_some(Omission::Chains { tried: chains.len() }));
    let subject_of =
        |activity: &&ActivityInfo| subjects.iter().find(|subject| subject.activity.usual == activity.usual);
    let looped =
        |chain: &Vec<&ActivityInfo>| loops::money_loop(&Vec::from_iter(chain.iter().filter_map(subject_of)), &incomes);
    let (found, looped) = rayon::join(|| parallel::each(&subjects, alone), || parallel::some(&chains, looped));
    let findings = parallel::try_each(&finding::ranked([found.concat(), looped].concat()), |it| tested(it, &runner))?;

    // Only one test hands a character a purse, so an activity that needs one has missed all the others.
    let has_no_purse = |run: &Tried| !run.variant.who.0.iter().any(|it| matches!(it, Attribute::Purse(_)));
    let evidence = findings.iter().flat_map(|it| it.evidence.clone());
    let runs = Vec::from_iter(runner.tried().into_iter().filter(has_no_purse).chain(evidence));
    let profiles = parallel::each(&subjects, |subject| subject.profile(&runs));
    watch.advance(0)?;
    Ok(Audit {
        rulebook: system.name.clone(),
        title: system.book.title.clone(),
        findings,
        activities: profiles,
        omissions,
        comparison: comparison.filter(|it| shares_economy && it.has_common_ground()),
        trials: settings.trials,
        provenance: Provenance::new(
            settings.seed,
            &[(system.library(), &system.book)],
            runner.tried().iter().filter_map(Tried::result),
        ),
    })
}

/// Whether the baselines' wages mean anything to a rulebook: it uses their characters, or has no numbers and no coins
/// of its own.
fn shares_economy(system: &System, subjects: &[Subject]) -> bool {
    let mut numbers =
        subjects.iter().flat_map(|it| it.needs.numbers.iter().map(|(name, _)| it.activity.is_basic(name)));
    let has_own_coins = system.book.units.values().any(|unit| unit.dimension == Dimension::MONEY);
    numbers.clone().any(|is_basic| is_basic) || (numbers.next().is_none() && !has_own_coins)
}

/// The finding, with what becomes of it under the plausible rulings.
fn tested(finding: &Finding, runner: &Runner) -> Result<Finding, Diagnostic> {
    let runs = finding.decisive();
    let trials = runs.iter().filter_map(|run| run.figures()?.trials).min().unwrap_or(u64::MAX);
    let cured = Conclusion::Cured(finding.fault.kind());
    let judge = |runs: &[Tried]| Some(if finding.stands(runs) { Conclusion::Stands } else { cured.clone() });
    let robustness = Sensitivity::new(runs.len(), trials, &runner.settings, runner.watch).verdict(runs, &judge)?;
    Ok(Finding { robustness, ..finding.clone() })
}
