//! What is broken in this rulebook? Runs each activity across characters, levels and options, with no scenario.

mod choices;
mod cure;
mod edit;
mod finding;
mod house_rule;
mod incomes;
mod loops;
mod order;
mod outliers;
mod projects;
mod purchases;
mod reach;
mod scores;
mod standing;
mod stocks;
mod subject;
mod survey;
mod tables;
mod wages;

pub use choices::MOST_SETTINGS;
pub use cure::Cure;
pub use edit::{Edit, Place, Role};
pub use finding::{Fault, FaultKind, Finding, GrowsWith, Rung, Severity};
pub use purchases::Purchase;
pub use subject::{Growth, Profile};

use serde::Serialize;

use self::finding::joined;
use self::subject::Subject;
use self::wages::Wages;
use crate::compare::{Comparison, System, against_baselines};
use crate::run::{Approach, Inquiry, Settings};
use crate::{ActivityInfo, Conclusion, Provenance, Reward, Runner, Sensitivity, Tried, Variant, distinct};
use downtime_engine::parallel;
use downtime_rules::language::{Diagnostic, Diagnostics};
use downtime_rules::scenario::Character;

const MOST_ACTIVITIES: usize = 200;
/// The most mistyped cells that are tried as the cause of each other finding.
const MOST_SLIPS: usize = 5;

#[derive(Clone, Debug)]
pub struct Audit {
    system: System,
    pub rulebook: String,
    pub title: String,
    /// The stock or the tally that the rulebook is about.
    pub score: Option<String>,
    /// Whether it is for the game of the basics, and so was set against the baselines.
    pub is_basic_game: bool,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub activities: Vec<Profile>,
    /// Each thing that can be bought to earn more by.
    pub purchases: Vec<Purchase>,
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

    // Nearly every test needs only means, which are far cheaper to solve for.
    let (shown, systems) = (Runner::budgeted(*settings, inquiry), system.with_baselines()?);
    let runner = shown.with_approach(Approach::Means);
    let nobody = Character { name: Character::UNNAMED.into(), ..Character::default() };
    let starts: Vec<Variant> = systems.iter().map(|system| system.start(nobody.clone())).collect();
    let activities = ActivityInfo::all(system.library(), &system.book);
    let subjects = parallel::each(&activities, |activity| Subject::new(&runner, &starts[0], activity, &activities));
    let mut omissions: Vec<Omission> = subjects.iter().flat_map(Subject::omissions).collect();

    // A comparison plays whole years, which need fewer trials than single attempts do. A rule that goes wrong is a
    // finding, so it must not stop the audit by stopping the comparison.
    let is_basic_game = system.is_basic_game();
    let few = Settings { trials: settings.trials.div_ceil(4), ..*settings };
    let comparison = is_basic_game.then(|| against_baselines(&systems, &few, inquiry)).transpose();
    omissions.extend(comparison.as_ref().err().map(|it| Omission::Baselines { problem: it.0[0].message.clone() }));
    let comparison = comparison.ok().flatten();
    let baselines = systems.iter().zip(&starts).skip(1).flat_map(|(it, start)| it.incomes(start)).collect();
    let wages = Wages { subjects: &subjects, baselines };

    let rewards = distinct([Reward::Gold].into_iter().chain(subjects.iter().map(|it| it.reward.clone())));
    let (alone, looped) = rayon::join(
        || {
            parallel::each(&subjects, |subject| {
                examine(subject, &wages, comparison.as_ref(), system.baseline.is_some())
            })
        },
        || parallel::each(&rewards, |reward| loops::findings(&wages, reward)),
    );
    let (found, purchases): (Vec<_>, Vec<_>) = alone.into_iter().unzip();
    let found = [found.concat(), looped.concat(), tables::findings(&subjects)].concat();
    let found = joined(found, Finding::shares_a_line);
    let slips =
        found.iter().filter_map(|it| if let Fault::OutOfLine { cells } = &it.fault { Some(&cells[..]) } else { None });
    let slips = Vec::from_iter(slips.take(MOST_SLIPS));
    let found = parallel::each(&found, |it| Finding { cure: cure::cure(it, &subjects, &slips), ..it.clone() });
    let findings = parallel::try_each(&joined(found, Finding::shares_a_cure), |it| tested(it, &runner))?;

    let profiles = parallel::each(&subjects, |subject| subject.profile(&shown));
    let years = profiles.iter().map(|it| &it.usual).filter(|run| !run.has_goal());
    let first_attempts = shown.run_all(&Vec::from_iter(years.map(|run| run.variant.times(1))));
    inquiry.watch.advance(0)?;
    Ok(Audit {
        system: system.clone(),
        purchases: purchases.concat(),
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
            [runner.tried(), shown.tried()].concat().iter().filter_map(Tried::result),
        ),
    })
}

/// Every test that is of one activity, and what it can buy.
fn examine(
    subject: &Subject,
    wages: &Wages,
    comparison: Option<&Comparison>,
    is_baseline: bool,
) -> (Vec<Finding>, Vec<Purchase>) {
    let Subject { activity, reward, .. } = subject;
    let routes = comparison.map(|it| outliers::routes(subject, it)).unwrap_or_default();
    let (purchases, of_purchases): (Vec<_>, Vec<_>) =
        purchases::weighed(subject, wages.subjects, wages).into_iter().unzip();
    let mut found = [projects::errors(subject), projects::never_finishes(subject, &routes, subject.all)].concat();
    found.extend(order::findings(subject).into_iter().chain(choices::findings(subject)));
    found.extend(of_purchases.into_iter().flatten().chain(stocks::findings(subject, wages.subjects)));
    found.extend(projects::failure_risk(subject).into_iter().chain(wages.paid_project(subject, !purchases.is_empty())));
    found.extend(comparison.filter(|_| !is_baseline).and_then(|it| outliers::project(subject, it)));
    found.extend(loops::instant(subject, wages).or_else(|| projects::takes_no_time(subject)));
    // A way to the score may cost any gold, but it may no more make gold without end than any other activity may.
    let rewards = distinct([Reward::Gold, reward.clone()]).into_iter().filter(|it| activity.yields(it));
    let unbounded =
        Vec::from_iter(rewards.filter_map(|it| incomes::unbounded(subject, &it)).chain(incomes::compounds(subject)));
    if !subject.yardstick.is_rated || !unbounded.is_empty() {
        return ([found, unbounded].concat(), purchases);
    }
    // What gives the score as well as gold may be worth a loss of either.
    if subject.is_living() && (*reward == Reward::Gold || !Reward::Gold.is_gained(&subject.ordinary)) {
        found.extend(incomes::always_loses(subject).or_else(|| incomes::sign_flip(subject, wages)));
    }
    let costs_score = activity.book.score.as_ref().is_some_and(|score| activity.moves(score));
    if *reward != Reward::Gold {
        found.extend(scores::against_the_rest(subject, wages.subjects));
    } else if !costs_score && !subject.is_supplied() {
        let far = || outliers::income(subject, &wages.baselines).filter(|_| !is_baseline);
        let is_told = |it: &Finding| {
            it.severity == Severity::Minor && found.iter().any(|it| it.fault.kind() == FaultKind::SignFlip)
        };
        found.extend(
            wages
                .too_rich(subject)
                .filter(|it| !is_told(it))
                .or_else(far)
                .or_else(|| wages.too_poor(subject).filter(|_| activity.is_income())),
        );
    }
    (found, purchases)
}

/// The finding, with what becomes of it under the plausible rulings.
fn tested(finding: &Finding, runner: &Runner) -> Result<Finding, Diagnostic> {
    let Some(claim) = &finding.claim else { return Ok(finding.clone()) };
    let trials = claim.runs.iter().filter_map(|run| run.figures()?.trials).min().unwrap_or(u64::MAX);
    let cured = Conclusion::Cured(finding.fault.kind());
    let judge = |runs: &[Tried]| Some(if claim.excess(runs) > 0.0 { Conclusion::Stands } else { cured.clone() });
    let sensitivity = Sensitivity::new(claim.runs.len(), trials, &runner.settings, runner.inquiry);
    Ok(Finding { robustness: sensitivity.verdict(&claim.runs, &judge)?, ..finding.clone() })
}
