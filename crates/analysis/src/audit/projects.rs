//! Faults in getting something done: errors, projects that never end, and projects that usually go wrong.

use indexmap::IndexSet;

use super::lab::Probe;
use super::survey::Survey;
use super::{Finding, Kind, Severity};
use crate::run::CaseResult;
use crate::search::{Dial, Plan};
use crate::sketch::whole;
use downtime_engine::parallel;
use downtime_engine::{Line, TallyFigures};
use downtime_rules::language::syntax::{ExprKind, PossessionKind, StatementKind, TallyKind};
use downtime_rules::quantity::display::share;

/// The chance of a failure that is too high for a capable character with the default options.
const USUALLY: f64 = 0.6;
/// The chance that is too high for a master with any options.
const OFTEN: f64 = 0.4;
/// The same for a setback that can come several times in an attempt, and so adds up over any long one.
const NEARLY_ALWAYS: f64 = 0.75;

/// An error that the defaults, or a choice that the rulebook itself lists, runs into.
pub(super) fn errors(survey: &Survey) -> Vec<Finding> {
    let error = |plan: &Plan| {
        let probe = survey.lab.run(&survey.ordinary.who, plan);
        let problem = probe.tried.result.as_ref().err()?;
        let line = problem.span.as_ref().filter(|span| span.source.name != "option").map(Line::from)?;
        let summary = format!("{} cannot be played out: {}.", plan.in_words(), problem.message);
        Some(Finding {
            activities: vec![format!("{}.{}", survey.lab.book.name, survey.pursuit.name())],
            command: survey.lab.command(&probe),
            ..Finding::new(Kind::RuleError, Severity::Serious, summary, line, Vec::new())
        })
    };
    parallel::some(&survey.choices(), error)
}

fn is_stuck(result: &CaseResult) -> bool {
    result.has_goal && result.figures.as_ref().is_some_and(|figures| figures.finished.p < 0.5)
}

/// `named` are the variants that the basics list as outcomes, each with its label.
pub(super) fn never_finishes(survey: &Survey, named: &[(Plan, String)]) -> Vec<Finding> {
    let lab = survey.lab;
    let givens = Dial::givens(&survey.usual, &lab.case).into_iter().filter(|dial| dial.listed);
    let circumstances = givens.filter(|_| !survey.pursuit.is_income()).flat_map(|dial| dial.turns(&survey.usual));
    let all = named.iter().map(|(plan, _)| plan.clone()).chain(survey.variants()).chain(circumstances);
    let plans: IndexSet<Plan> = all.map(|plan| Plan::of([plan.steps[0].clone().once()])).collect();
    let probes: Vec<Probe> = parallel::each(&Vec::from_iter(plans), |it| survey.tried_by(&survey.capable, it));
    let stuck = |probe: &&Probe| probe.figures().is_some() && probe.tried.result.as_deref().is_ok_and(is_stuck);
    let mut lines = IndexSet::new();
    let blocked = probes.iter().filter(stuck).filter_map(|probe| {
        let line = probe.tried.result.as_ref().ok()?.never_finishes.clone();
        let line = line.filter(|line| line.file != "strategy");
        let line = line.unwrap_or_else(|| survey.line(|kind| matches!(kind, StatementKind::While { .. })));
        let label = named.iter().find(|(plan, _)| *plan == probe.tried.plan).map(|(_, label)| &**label);
        lines.insert(line.clone()).then(|| blocked(survey, probe, label, line))?
    });
    blocked.chain(never_starts(survey, &probes)).collect()
}

fn blocked(survey: &Survey, probe: &Probe, label: Option<&str>, line: Line) -> Option<Finding> {
    let (lab, plan) = (survey.lab, &probe.tried.plan);
    let finishes = |probe: &Probe| probe.figures().is_some_and(|figures| figures.finished.p >= 0.5);
    let held = probe.who.character(&lab.case.library).ok()?.possessions;
    let mut numbers: Vec<_> = survey.reads.numbers.iter().collect();
    numbers.sort_by_key(|(name, _)| lab.book.possessions.get(name).map(|it| it.kind) != Some(PossessionKind::Ability));
    let cure = numbers.into_iter().find_map(|(name, range)| {
        let at = |value: i64| lab.run(&probe.who.with(name, value), plan);
        let most = survey.master.get(name)?.parse().ok().filter(|&most| finishes(&at(most)))?;
        let least = (held.get(name).and_then(whole).unwrap_or(*range.start())..=most).find(|&it| finishes(&at(it)))?;
        Some((format!("{} {least}", survey.label(name)), at(least)))
    });
    let master = survey.tried_by(&survey.master, plan);
    let (severity, outlook, contrast) = match cure {
        Some((need, cured)) => (Severity::Notable, format!("It is out of reach below {need}."), cured),
        None if finishes(&master) => (Severity::Notable, format!("It takes {}.", lab.who(&master)), master),
        None if master.who == probe.who => (Severity::Serious, "Nothing about the character helps.".to_owned(), master),
        None => (Severity::Serious, format!("Nor does it for {}.", lab.who(&master)), master),
    };
    let result = probe.tried.result.as_ref().ok()?;
    let how = match result.never_finishes {
        Some(_) => "never finishes".to_owned(),
        None if probe.figures()?.finished.p == 0.0 => format!("never finishes in {}", lab.units.time(result.horizon)),
        None => format!("does not usually finish within {}", lab.units.time(result.horizon)),
    };
    let purpose = label.map_or(String::new(), |label| format!(", for {label},"));
    let summary = format!("{}{purpose} {how} for {}. {outlook}", plan.in_words(), lab.who(probe));
    let evidence = lab.evidence([probe].into_iter().chain((contrast.who != probe.who).then_some(&contrast)));
    let finding = Finding::new(Kind::NeverFinishes, severity, summary, line, evidence);
    lab.tested(finding, 1, "it finishes", |results| is_stuck(results[0]))
}

/// Requirements that nobody can meet, and that no other activity could help with.
fn never_starts(survey: &Survey, probes: &[Probe]) -> Option<Finding> {
    let lab = survey.lab;
    let is_stock = |name| lab.book.possessions.get(name).is_some_and(|found| found.kind == PossessionKind::Stock);
    let is_gained = |name| lab.pursuits.iter().any(|it| it.usual != survey.pursuit.usual && it.gives.contains(name));
    let has_excuse = survey
        .pursuit
        .reach
        .words()
        .any(|(_, name)| (is_stock(name) && is_gained(name)) || lab.book.tallies.contains_key(name))
        || survey.pursuit.activity.options.iter().any(|option| option.given);
    let reason = survey.ordinary.tried.result.as_ref().ok()?.ineligible.as_ref()?;
    if has_excuse || probes.iter().any(|probe| probe.tried.figures().is_some()) {
        return None;
    }
    let summary =
        format!("{} could not be started by any character that was tried: {reason}.", survey.usual.in_words());
    let line = survey.line(|kind| matches!(kind, StatementKind::Requires { .. }));
    Some(Finding::new(Kind::NeverFinishes, Severity::Notable, summary, line, lab.evidence([&survey.ordinary])))
}

/// A failure that a capable character usually meets, or that even a master often does.
pub(super) fn failure_risk(survey: &Survey) -> Option<Finding> {
    let (lab, is_income) = (survey.lab, survey.pursuit.is_income());
    let once = |plan: &Plan| Plan::of([plan.steps[0].clone().once()]);
    let worst = |probe: Probe, limit: f64, with_repeats: bool| {
        let counts = |(name, tally): &(&String, &TallyFigures)| {
            let is_shared = lab.case.library.basics().tallies.contains_key(&***name);
            let too_likely = match tally.count.max <= 1.0 {
                true => tally.any >= limit,
                false => with_repeats && !is_shared && tally.any >= NEARLY_ALWAYS,
            };
            tally.kind == TallyKind::Failure && too_likely
        };
        let tallies = probe.figures().filter(|figures| figures.finished.p >= 0.5)?.tallies.iter().filter(counts);
        let weight = |tally: &TallyFigures| tally.any + f64::from(tally.count.max <= 1.0);
        let (name, tally) = tallies.max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)))?;
        Some((weight(tally), name.clone(), tally.clone(), probe.clone()))
    };
    let plans = if is_income { Vec::new() } else { survey.choices() };
    let mut found = parallel::some(&plans, |plan| worst(survey.tried_by(&survey.master, &once(plan)), OFTEN, false));
    found.extend(worst(survey.tried_by(&survey.capable, &once(&survey.usual)), USUALLY, !is_income));
    let (_, name, tally, probe) = found.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let chance = |probe: &Probe| Some(probe.figures().filter(|it| it.finished.p >= 0.5)?.tallies.get(&name)?.any);
    let [ordinary, master] = [&survey.ordinary.who, &survey.master].map(|who| survey.tried_by(who, &probe.tried.plan));
    let skill_helps = chance(&ordinary).zip(chance(&master)).is_none_or(|(low, high)| (low - high).abs() > 0.04);
    let probe = lab.exactly(if skill_helps { probe } else { ordinary });
    let any = chance(&probe)?;
    let summary = format!(
        "{} has the failure \"{}\" {} of the time{}.",
        probe.tried.plan.in_words(),
        tally.label,
        share(any),
        if skill_helps { format!(", even for {}", lab.who(&probe)) } else { ", and no skill helps".to_owned() },
    );
    let line = survey.line(|kind| {
        matches!(kind, StatementKind::Tally { what, .. } if matches!(&what.kind, ExprKind::Word(it) if **it == *name))
    });
    let is_usual = probe.tried.plan == once(&survey.usual);
    let severity = if is_usual || !skill_helps { Severity::Notable } else { Severity::Minor };
    let finding = Finding::new(Kind::FailureRisk, severity, summary, line, lab.evidence([&probe]));
    lab.tested(finding.sized(any), 1, "it is rarer", |results| {
        results[0].figures.as_ref().and_then(|it| it.tallies.get(&name)).is_some_and(|it| it.any >= OFTEN.min(any))
    })
}
