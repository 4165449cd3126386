//! Faults in getting something done: errors, projects that never end, and projects that usually go wrong.

use indexmap::IndexSet;

use super::subject::{PARTY, Subject};
use super::{Fault, Finding, Severity};
use crate::compare::{Outcome, Route};
use crate::run::{Approach, Settings};
use crate::thresholds::{RELIABLE, RISKY_FOR_A_MASTER, RISKY_FOR_THE_CAPABLE, RISKY_IF_REPEATED, SKILL_HELPS};
use crate::{ActivityInfo, Attribute, Breadth, ByFigure, Metric, OpenOption, Reward, Runner, Tried, Variant, whole};
use downtime_engine::{Line, TallyFigures, parallel};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::rulebook::Deed;

fn is_in_a_rulebook(subject: &Subject, line: &Line) -> bool {
    subject.usual().library().books().any(|book| book.span.source.name == line.file)
}

/// An error that a choice which the rulebook itself lists runs into, or that one of the party does. A number of the
/// rulebook's own may have been raised past any that it means to allow.
pub(super) fn errors(subject: &Subject) -> Vec<Finding> {
    let error = |(variant, severity): &(Variant, Severity)| {
        let run = subject.runner.run(variant);
        let line = Line::from(run.outcome.as_ref().err()?.span.as_ref()?);
        is_in_a_rulebook(subject, &line).then(|| subject.finding(Fault::RuleError, *severity, line, vec![run]))
    };
    let skilled = (1..PARTY).map(|rank| {
        let who = subject.usual().who.and(subject.gifts_at(rank).0);
        (
            subject.usual().by(&who),
            Severity::notable_if(subject.gifts_at(rank).0.iter().all(|it| matches!(it, Attribute::Bonus(_)))),
        )
    });
    let chosen = subject.choices().into_iter().map(|it| (it, Severity::Serious));
    parallel::some(&Vec::from_iter(chosen.chain(skilled)), error)
}

/// A project that takes time for some, and none at all with the right choice or the right score.
pub(super) fn takes_no_time(subject: &Subject) -> Option<Finding> {
    let chosen = subject.choices().into_iter().map(|it| subject.tried_by(&subject.master, &it.times(1)));
    let runs = Vec::from_iter(subject.party.iter().cloned().chain(chosen).filter(|run| run.completed().is_some()));
    let (free, slow) = (runs.iter().find(|run| run.takes_no_time())?, runs.iter().find(|run| !run.takes_no_time())?);
    let is_spared = free.mean(&Metric::Cost) <= slow.mean(&Metric::Cost);
    let severity = Severity::notable_if(is_spared && subject.activity.does(Deed::Work));
    let finding = subject.finding(
        Fault::TakesNoTime,
        severity,
        subject.activity.line(Deed::PassTime),
        vec![free.clone(), slow.clone()],
    );
    Some(finding.by(Metric::Days).while_figure(|days| 1e-3 - days))
}

/// `routes` are the activity's ways to the outcomes that the basics list.
pub(super) fn never_finishes(subject: &Subject, routes: &[(&Outcome, &Route)], all: &[ActivityInfo]) -> Vec<Finding> {
    let named = routes.iter().map(|(_, route)| subject.usual().doing([route.way.clone()]));
    let circumstances = OpenOption::circumstances(subject.usual(), Breadth::Modest).into_iter();
    let circumstances = circumstances.filter(|_| !subject.activity.is_income());
    let variants: IndexSet<Variant> =
        named.chain(subject.variants()).chain(circumstances).map(|it| it.times(1)).collect();
    let runs = parallel::each(&Vec::from_iter(variants), |variant| subject.tried_by(&subject.capable, variant));
    let mut lines = IndexSet::new();
    let stuck = runs.iter().filter(|run| run.played().is_some() && run.completed().is_none()).filter_map(|run| {
        let line = run.result()?.never_finishes.clone().filter(|line| is_in_a_rulebook(subject, line));
        let line = line.unwrap_or_else(|| subject.activity.line(Deed::Loop));
        let outcome = routes.iter().find(|(_, route)| route.way.options == run.variant.steps[0].options);
        lines.insert(line.clone()).then(|| blocked(subject, run, outcome.map(|(it, _)| it.label.clone()), line))?
    });
    stuck.chain(never_starts(subject, &runs, all)).collect()
}

/// The finding for a run that is stuck, with the least score that would finish it if there is one.
fn blocked(subject: &Subject, stuck: &Tried, outcome: Option<String>, line: Line) -> Option<Finding> {
    let held = stuck.variant.case().ok()?.character.possessions;
    let mut numbers: Vec<_> = subject.needs.numbers.iter().collect();
    numbers.sort_by_key(|(name, _)| !subject.is_ability(name));
    let cured = numbers.into_iter().find_map(|(name, range)| {
        let at = |value| subject.runner.run(&stuck.variant.given(Attribute::Number(name.clone(), value)));
        let finishes = |value: &i64| at(*value).completed().is_some();
        let most = subject.master.number(name).filter(finishes)?;
        let least = (held.get(name).and_then(whole).unwrap_or(*range.start())..=most).find(finishes)?;
        Some(((name.clone(), least), at(least)))
    });
    let (least, contrast) = cured.unzip();
    let contrast = contrast.unwrap_or_else(|| subject.tried_by(&subject.master, &stuck.variant));
    let severity = if contrast.completed().is_some() { Severity::Notable } else { Severity::Serious };
    let mut evidence = vec![stuck.clone(), contrast];
    evidence.dedup_by(|a, b| a.variant == b.variant);
    let finding = subject.finding(Fault::NeverFinishes { outcome, least }, severity, line, evidence);
    Some(finding.by(Metric::Finished).while_figure(|share| RELIABLE - share))
}

/// Requirements that nobody can meet, and that no other activity or circumstance could help with.
fn never_starts(subject: &Subject, runs: &[Tried], all: &[ActivityInfo]) -> Option<Finding> {
    let activity = subject.activity;
    let has_excuse = activity.follows_from(all) || activity.syntax.options.iter().any(|option| option.given);
    let is_barred = subject.ordinary.ineligible().is_some() && runs.iter().all(|run| run.figures().is_none());
    let (line, evidence) = (activity.line(Deed::Require), subject.ordinary.clone());
    (is_barred && !has_excuse).then(|| subject.finding(Fault::NeverStarts, Severity::Notable, line, vec![evidence]))
}

/// A failure that a capable character usually meets, or that even a master often does.
pub(super) fn failure_risk(subject: &Subject) -> Option<Finding> {
    let is_income = subject.activity.is_income() || (subject.yardstick.is_rated && subject.reward == Reward::Gold);
    let worst = |run: Tried, limit: f64, with_repeats: bool| {
        let is_too_likely = |(name, tally): &(&String, &TallyFigures)| match tally.count.max <= 1.0 {
            _ if tally.kind != TallyKind::Failure => false,
            true => tally.any >= limit,
            false => {
                let is_shared = subject.usual().library().basics().tallies.contains_key(&***name);
                with_repeats && !is_shared && tally.any >= RISKY_IF_REPEATED
            }
        };
        let weight = |tally: &TallyFigures| tally.any + f64::from(tally.count.max <= 1.0);
        let tallies = run.completed()?.tallies.iter().filter(is_too_likely);
        let (name, tally) = tallies.max_by_figure(|it| weight(it.1))?;
        Some((weight(tally), name.clone(), run.clone()))
    };
    let (usual, choices) = (subject.usual().times(1), if is_income { Vec::new() } else { subject.choices() });
    let by_a_master =
        |choice: &Variant| worst(subject.tried_by(&subject.master, &choice.times(1)), RISKY_FOR_A_MASTER, false);
    let mut found = parallel::some(&choices, by_a_master);
    found.extend(worst(subject.tried_by(&subject.capable, &usual), RISKY_FOR_THE_CAPABLE, !is_income));
    let (_, tally, run) = found.into_iter().rev().max_by_figure(|it| it.0)?;

    let chance = |run: &Tried| run.completed().map(|_| run.mean(&Metric::Any(tally.clone())));
    let [ordinary, master] = [&usual.who, &subject.master].map(|who| subject.tried_by(who, &run.variant));
    let skill_helps = chance(&ordinary).zip(chance(&master)).is_none_or(|(low, high)| (low - high).abs() > SKILL_HELPS);
    let run = if skill_helps { run } else { ordinary };
    // The finding quotes the chance, so it is worth solving.
    let solver = Runner::new(Settings { approach: Approach::Solve, ..subject.runner.settings }, subject.runner.inquiry);
    let run = solver.run(&run.variant).checked().unwrap_or(run);
    let line = subject.activity.line(Deed::Tally(Name::new(&tally)));
    let severity = if run.variant.steps == usual.steps || !skill_helps { Severity::Notable } else { Severity::Minor };
    let most = if run.variant.steps == usual.steps { 0.5 } else { RISKY_FOR_A_MASTER - SKILL_HELPS };
    let finding = subject.finding(Fault::FailureRisk { tally: tally.clone(), skill_helps }, severity, line, vec![run]);
    Some(finding.by(Metric::Any(tally)).while_figure(move |chance| chance - most))
}
