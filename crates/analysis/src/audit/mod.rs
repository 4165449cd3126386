//! What is broken in this rulebook? Runs each activity across characters, levels and options, with no scenario.

mod finding;
mod incomes;
mod loops;
mod outliers;
mod projects;
mod scores;
mod subject;

pub use finding::{Fault, FaultKind, Finding, Severity};
pub use subject::{Growth, Profile};

use serde::Serialize;

use self::subject::Subject;
use crate::compare::{Comparison, System, against_baselines};
use crate::run::{Inquiry, Settings};
use crate::{ActivityInfo, Attribute, Conclusion, Provenance, Reward, Runner, Sensitivity, Tried, Variant, distinct};
use downtime_engine::parallel;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::scenario::Character;

const MOST_ACTIVITIES: usize = 200;

#[derive(Clone, Debug)]
pub struct Audit {
    pub rulebook: String,
    pub title: String,
    /// The stock or the tally that the rulebook is about.
    pub score: Option<String>,
    /// Whether it is for the game of the basics, and so was set against the baselines.
    pub is_basic_game: bool,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub activities: Vec<Profile>,
    /// For the incomes among them whose pay takes a year to show.
    first_attempts: Vec<Tried>,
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
    /// An option lists more values than these.
    Values { activity: String, option: String, tried: usize },
    /// An income hangs on outcomes too rare for the trials, so it is not known whether it pays.
    Pay { activity: String },
    /// The rules went wrong when they were set beside the baselines.
    Baselines { problem: String },
}

impl Audit {
    /// The run itself if it is a single attempt, and otherwise the first attempt that it would make.
    pub fn one_attempt<'a>(&'a self, run: &'a Tried) -> Option<&'a Tried> {
        let first = run.variant.times(1);
        if run.has_goal() { Some(run) } else { self.first_attempts.iter().find(|it| it.variant == first) }
    }
}

pub fn audit(system: &System, settings: &Settings, inquiry: &Inquiry) -> Result<Audit, Diagnostics> {
    if let Some(extra) = system.book.activities.values().nth(MOST_ACTIVITIES) {
        let message = format!("this is past the limit of {MOST_ACTIVITIES} activities in an audit");
        return Err(Diagnostic::at(&extra.name.span, message).help("split the rulebook").into());
    }

    let (runner, systems) = (Runner::budgeted(*settings, inquiry), system.with_baselines()?);
    let nobody = Character { name: Character::UNNAMED.into(), ..Character::default() };
    let starts: Vec<Variant> = systems.iter().map(|system| system.start(nobody.clone())).collect();
    let activities = ActivityInfo::all(system.library(), &system.book);
    let subjects = parallel::each(&activities, |activity| Subject::new(&runner, &starts[0], activity));
    let mut omissions: Vec<Omission> = subjects.iter().flat_map(Subject::omissions).collect();

    // A comparison plays whole years, which need fewer trials than single attempts do. A rule that goes wrong is a
    // finding, so it must not stop the audit by stopping the comparison.
    let is_basic_game = system.is_basic_game();
    let few = Settings { trials: settings.trials.div_ceil(4), ..*settings };
    let comparison = is_basic_game.then(|| against_baselines(&systems, &few, inquiry)).transpose();
    omissions.extend(comparison.as_ref().err().map(|it| Omission::Baselines { problem: it.0[0].message.clone() }));
    let comparison = comparison.ok().flatten();
    let is_baseline = system.baseline.is_some();
    let incomes: Vec<Vec<Variant>> = systems.iter().zip(&starts).map(|(it, start)| it.incomes(start)).collect();
    let is_scorer = |subject: &&Subject| subject.reward != Reward::Gold;
    let scorers = [Vec::from_iter(subjects.iter().filter(is_scorer).map(|it| it.usual().clone()))];
    let rivals = |reward: &Reward| if *reward == Reward::Gold { &incomes[..] } else { &scorers[..] };

    // A way to the score may cost any gold, but it may no more make gold without end than any other activity may.
    let judged_by = |subject: &Subject<'_>, reward: &Reward| {
        let subject = &Subject { reward: reward.clone(), ..subject.clone() };
        let found = || loops::instant(subject).into_iter().chain(incomes::unbounded(subject)).collect();
        if subject.activity.yields(reward) { found() } else { Vec::new() }
    };
    let rewards = distinct([Reward::Gold].into_iter().chain(subjects.iter().map(|it| it.reward.clone())));
    let alone = |subject: &Subject| {
        let routes = comparison.as_ref().map(|it| outliers::routes(subject, it)).unwrap_or_default();
        let mut found = [projects::errors(subject), projects::never_finishes(subject, &routes, &activities)].concat();
        found.extend(projects::failure_risk(subject));
        found.extend(comparison.as_ref().filter(|_| !is_baseline).and_then(|it| outliers::project(subject, it)));
        found.extend(rewards.iter().flat_map(|reward| judged_by(subject, reward)));
        // What gives the score as well as gold may be worth a loss of either.
        let pays_too = is_scorer(&subject) && Reward::Gold.is_gained(&subject.ordinary);
        if subject.is_rated() && !pays_too {
            found.extend(incomes::traps(subject).into_iter().chain(incomes::always_loses(subject)));
            found.extend(incomes::sign_flip(subject, &rivals(&subject.reward)[0]));
        }
        if is_scorer(&subject) {
            found.extend(scores::against_the_rest(subject, &subjects));
        } else if subject.is_rated() {
            let costs_score = system.book.score.as_ref().is_some_and(|score| subject.activity.moves(score));
            found.extend((!costs_score).then(|| incomes::dominates(subject, &subjects)).flatten());
            found.extend((!is_baseline).then(|| outliers::income(subject, &incomes[1..].concat())).flatten());
        }
        found
    };
    let looped = |reward: &Reward| loops::money_loops(&subjects, &activities, reward, rivals(reward));
    let (found, looped) =
        rayon::join(|| parallel::each(&subjects, alone), || parallel::each(&rewards, looped).concat());
    let findings = parallel::try_each(&finding::ranked([found.concat(), looped].concat()), |it| tested(it, &runner))?;

    // Only one test hands a character a purse, so an activity that needs one has missed all the others.
    let has_no_purse = |run: &Tried| !run.variant.who.0.iter().any(|it| matches!(it, Attribute::Purse(_)));
    let evidence = findings.iter().flat_map(|it| it.evidence.clone());
    let runs = Vec::from_iter(runner.tried().into_iter().filter(has_no_purse).chain(evidence));
    let profiles = parallel::each(&subjects, |subject| subject.profile(&runs));
    let years = profiles.iter().filter(|it| it.is_income).flat_map(Profile::runs).filter(|run| !run.has_goal());
    let first_attempts = runner.run_all(&Vec::from_iter(years.map(|run| run.variant.times(1))));
    inquiry.watch.advance(0)?;
    Ok(Audit {
        rulebook: system.name.clone(),
        title: system.book.title.clone(),
        score: system.book.score.as_ref().map(ToString::to_string),
        is_basic_game,
        findings,
        activities: profiles,
        first_attempts,
        omissions,
        comparison: comparison.filter(|it| it.has_common_ground()),
        trials: settings.trials,
        provenance: Provenance::new(
            settings.seed,
            &[(system.library(), &system.book)],
            runner.tried().iter().filter_map(Tried::result),
        ),
    })
}

/// The finding, with what becomes of it under the plausible rulings.
fn tested(finding: &Finding, runner: &Runner) -> Result<Finding, Diagnostic> {
    let runs = finding.decisive();
    let trials = runs.iter().filter_map(|run| run.figures()?.trials).min().unwrap_or(u64::MAX);
    let cured = Conclusion::Cured(finding.fault.kind());
    let judge = |runs: &[Tried]| Some(if finding.stands(runs) { Conclusion::Stands } else { cured.clone() });
    let robustness = Sensitivity::new(runs.len(), trials, &runner.settings, runner.inquiry).verdict(runs, &judge)?;
    Ok(Finding { robustness, ..finding.clone() })
}
