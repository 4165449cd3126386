//! Faults in getting something done: errors, projects that never end, and projects that usually go wrong.

use indexmap::IndexSet;

use super::survey::Survey;
use super::{Fault, Finding, Severity};
use crate::compare::{Outcome, Route};
use crate::metric::Metric;
use crate::parameter::Breadth;
use crate::run::{Approach, Settings};
use crate::runner::{Runner, Tried};
use crate::search::{OpenOption, Pursuit};
use crate::sketch::{Attribute, whole};
use crate::thresholds::{RISKY_FOR_A_MASTER, RISKY_FOR_THE_CAPABLE, RISKY_IF_REPEATED, SKILL_HELPS};
use crate::variant::Variant;
use downtime_engine::{Line, TallyFigures, parallel};
use downtime_rules::language::Name;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::rulebook::Deed;

fn is_in_a_rulebook(survey: &Survey, line: &Line) -> bool {
    survey.usual().library().books().any(|book| book.span.source.name == line.file)
}

/// An error that the defaults, or a choice that the rulebook itself lists, runs into.
pub(super) fn errors(survey: &Survey) -> Vec<Finding> {
    let error = |variant: &Variant| {
        let run = survey.runner.run(variant);
        let line = Line::from(run.outcome.as_ref().err()?.span.as_ref()?);
        is_in_a_rulebook(survey, &line).then(|| Finding::new(Fault::RuleError, Severity::Serious, line, vec![run], 0.0))
    };
    parallel::some(&survey.choices(), error)
}

/// `routes` are the activity's ways to the outcomes that the basics list.
pub(super) fn never_finishes(survey: &Survey, routes: &[(&Outcome, &Route)], all: &[Pursuit]) -> Vec<Finding> {
    let named = routes.iter().map(|(_, route)| survey.usual().doing([route.way.clone()]));
    let mut givens = OpenOption::with_givens(survey.usual(), Breadth::Modest);
    givens.retain(|it| it.parameter.is_given() && it.parameter.is_listed() && !survey.pursuit.is_income());
    let circumstances = givens.iter().flat_map(|given| given.variants(survey.usual()));
    let variants: IndexSet<Variant> =
        named.chain(survey.variants()).chain(circumstances).map(|it| it.times(1)).collect();
    let runs = parallel::each(&Vec::from_iter(variants), |variant| survey.tried_by(&survey.capable, variant));
    let mut lines = IndexSet::new();
    let stuck = runs.iter().filter(|run| run.busy().is_some() && run.completed().is_none()).filter_map(|run| {
        let line = run.result()?.never_finishes.clone().filter(|line| is_in_a_rulebook(survey, line));
        let line = line.unwrap_or_else(|| survey.pursuit.line(&Deed::Loop));
        let outcome = routes.iter().find(|(_, route)| route.way.options == run.variant.steps[0].options);
        lines.insert(line.clone()).then(|| blocked(survey, run, outcome.map(|(it, _)| it.label.clone()), line))?
    });
    stuck.chain(never_starts(survey, &runs, all)).collect()
}

fn blocked(survey: &Survey, stuck: &Tried, outcome: Option<String>, line: Line) -> Option<Finding> {
    let held = stuck.variant.case().ok()?.character.possessions;
    let mut numbers: Vec<_> = survey.needs.numbers.iter().collect();
    numbers.sort_by_key(|(name, _)| !survey.is_ability(name));
    let cured = numbers.into_iter().find_map(|(name, range)| {
        let at = |value| survey.runner.run(&stuck.variant.given(Attribute::Number(name.clone(), value)));
        let finishes = |value: &i64| at(*value).completed().is_some();
        let most = survey.master.number(name).filter(finishes)?;
        let least = (held.get(name).and_then(whole).unwrap_or(*range.start())..=most).find(finishes)?;
        Some(((name.clone(), least), at(least)))
    });
    let (cure, contrast) = cured.unzip();
    let contrast = contrast.unwrap_or_else(|| survey.tried_by(&survey.master, &stuck.variant));
    let severity = if contrast.completed().is_some() { Severity::Notable } else { Severity::Serious };
    let mut evidence = vec![stuck.clone(), contrast];
    evidence.dedup_by(|a, b| a.variant == b.variant);
    Some(Finding::new(Fault::NeverFinishes { outcome, cure }, severity, line, evidence, 0.0))
}

/// Requirements that nobody can meet, and that no other activity or circumstance could help with.
fn never_starts(survey: &Survey, runs: &[Tried], all: &[Pursuit]) -> Option<Finding> {
    let pursuit = survey.pursuit;
    let has_excuse = pursuit.follows_from(all) || pursuit.activity.options.iter().any(|option| option.given);
    let is_barred = survey.ordinary.ineligible().is_some() && runs.iter().all(|run| run.figures().is_none());
    let (line, evidence) = (pursuit.line(&Deed::Require), survey.ordinary.clone());
    (is_barred && !has_excuse).then(|| Finding::new(Fault::NeverStarts, Severity::Notable, line, vec![evidence], 0.0))
}

/// A failure that a capable character usually meets, or that even a master often does.
pub(super) fn failure_risk(survey: &Survey) -> Option<Finding> {
    let is_income = survey.pursuit.is_income();
    let worst = |run: Tried, limit: f64, with_repeats: bool| {
        let is_too_likely = |(name, tally): &(&String, &TallyFigures)| match tally.count.max <= 1.0 {
            _ if tally.kind != TallyKind::Failure => false,
            true => tally.any >= limit,
            false => {
                let is_shared = survey.usual().library().basics().tallies.contains_key(&***name);
                with_repeats && !is_shared && tally.any >= RISKY_IF_REPEATED
            }
        };
        let weight = |tally: &TallyFigures| tally.any + f64::from(tally.count.max <= 1.0);
        let tallies = run.completed()?.tallies.iter().filter(is_too_likely);
        let (name, tally) = tallies.max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)))?;
        Some((weight(tally), name.clone(), run.clone()))
    };
    let (usual, choices) = (survey.usual().times(1), if is_income { Vec::new() } else { survey.choices() });
    let by_a_master =
        |choice: &Variant| worst(survey.tried_by(&survey.master, &choice.times(1)), RISKY_FOR_A_MASTER, false);
    let mut found = parallel::some(&choices, by_a_master);
    found.extend(worst(survey.tried_by(&survey.capable, &usual), RISKY_FOR_THE_CAPABLE, !is_income));
    let (_, tally, run) = found.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;

    let chance = |run: &Tried| run.completed().map(|_| run.mean(&Metric::Any(tally.clone())));
    let [ordinary, master] = [&usual.who, &survey.master].map(|who| survey.tried_by(who, &run.variant));
    let skill_helps = chance(&ordinary).zip(chance(&master)).is_none_or(|(low, high)| (low - high).abs() > SKILL_HELPS);
    let run = if skill_helps { run } else { ordinary };
    // The finding quotes the chance, so it is worth solving.
    let solver = Runner::new(Settings { approach: Approach::Solve, ..survey.runner.settings }, survey.runner.watch);
    let run = solver.run(&run.variant).checked().unwrap_or(run);
    let line = survey.pursuit.line(&Deed::Tally(Name::new(&tally)));
    let severity = if run.variant.steps == usual.steps || !skill_helps { Severity::Notable } else { Severity::Minor };
    let size = chance(&run)?;
    Some(Finding::new(Fault::FailureRisk { tally, skill_helps }, severity, line, vec![run], size))
}
