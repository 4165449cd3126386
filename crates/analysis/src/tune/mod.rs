//! Which value gives the answer that I want?

mod house_rule;
mod solver;

pub use house_rule::HouseRule;
pub(crate) use house_rule::{changed_table, check_name, with_file};

use indexmap::IndexMap;
use serde::Serialize;
use solver::{Point, Solver};

use crate::request::Request;
use crate::run::{CaseResult, Inquiry, Run, Settings, subjects};
use crate::thresholds::{NEAR_ENOUGH, ROUNDING, SHOWN_NEAR};
use crate::{
    Evaluator, Figure, Literal, Parameter, Provenance, Reading, Sensitivity, Slot, Swing, Tried, Unit, Values, Verdict,
    activity_of, check_tallies, distinct, figures_in, parse_figure, varied,
};
use downtime_engine::{KnobChoices, parallel};
use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::language::{Diagnostic, Diagnostics, Field};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Scenario};

/// A search asks for this many times the usual margin, so that fresh dice bear out the value that it stops at.
const CAUTION: f64 = 2.0;
/// The cases that are not tuned have no more trials than this.
const OTHERS_TRIALS: u64 = 10_000;

#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    /// In gp or days, or the text of a value that is not an amount. `None` if no value meets the target.
    pub value: Option<serde_json::Value>,
    pub met: bool,
    /// Of the figures at `nearest`, from dice that the search did not use.
    pub verdict: Verdict,
    /// The value that meets the target, or else comes nearest.
    pub nearest: Literal,
    pub vary: Parameter,
    pub target: String,
    pub character: String,
    pub strategy: String,
    /// The first figure that the target names.
    pub figure: Figure,
    /// Whether that figure names its case, and so says nothing of the others.
    #[serde(skip)]
    pub names_its_case: bool,
    /// What that figure has to be, for a target that is an equation.
    pub wanted: Option<f64>,
    /// Whether the value is among the ruling's plausible ones, if it has any.
    pub plausible: Option<bool>,
    /// The figures of other cases that the target names, at `nearest`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub against: IndexMap<Figure, Reading>,
    /// The nearest value that a rulebook would print, if `nearest` is not one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<Round>,
    /// Each case of the scenario, before and after.
    pub cases: Vec<Effect>,
    /// The values that the search ran, and the figure at each.
    pub tried: Vec<(Literal, Reading)>,
    /// Whether the figure crosses the target somewhere else too.
    pub other_solutions: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub swings: Vec<Swing>,
    /// The tuned case's place in `cases`.
    #[serde(skip)]
    pub tuned: usize,
    /// Every case at the new value.
    #[serde(skip)]
    pub after: Run,
}

#[derive(Clone, Debug, Serialize)]
pub struct Round {
    pub value: Literal,
    pub figure: Reading,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    pub character: String,
    pub strategy: String,
    pub before: Reading,
    pub after: Reading,
}

impl Tuning {
    /// Whether the value is the one that it had, and the figure cannot be told from what it was.
    pub fn is_unchanged(&self) -> bool {
        let Effect { before, after, .. } = &self.cases[self.tuned];
        self.vary.now.as_ref() == Some(&self.nearest) && before.low <= after.high && after.low <= before.high
    }

    /// Whether every value that was tried gave the same figure.
    pub fn had_no_effect(&self) -> bool {
        self.tried.len() > 1 && self.tried.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }
}

/// A target, as something to search for.
struct Wanted<'a> {
    expect: &'a Expr,
    figure: &'a Expr,
    /// For an equation, the side that the figure has to equal.
    equals: Option<&'a Expr>,
    /// The size of the figure before it is tuned. Nearness to 0 is a share of that.
    usual: f64,
    library: &'a Library,
}

/// A case's result, and those of any cases that the target may name.
#[derive(Clone, Copy)]
struct Seen<'a>(&'a CaseResult, &'a [&'a CaseResult]);

impl<'a> Wanted<'a> {
    /// The figure is one of the tuned case's own, if the target has any.
    fn new(expect: &'a Expr, library: &'a Library, seen: Seen) -> Result<Self, Diagnostic> {
        let problem = || Diagnostic::at(&expect.span, "this target names no figure");
        let evaluator = Evaluator::new(seen.0, library).among(seen.1);
        let is_own = |side: &Expr| evaluator.cases_in(side).is_ok_and(|named| named.contains(&None));
        let first = figures_in(expect, library).into_iter().min_by_key(|figure| !is_own(figure));
        let first = first.ok_or_else(|| problem().help("write it like `gold_per_week = 14 gp`"))?;
        let (figure, equals) = match &expect.kind {
            ExprKind::Binary(Operator::Equal, left, right)
                if figures_in(left, library).is_empty() || (is_own(right) && !is_own(left)) =>
            {
                (&**right, Some(&**left))
            }
            ExprKind::Binary(Operator::Equal, left, right) => (&**left, Some(&**right)),
            _ => (first, None),
        };
        let usual = evaluator.read(figure)?.known().map_or(0.0, f64::abs);
        Ok(Self { expect, figure, equals, usual, library })
    }

    fn evaluator<'b>(&'b self, Seen(result, cases): Seen<'b>) -> Evaluator<'b> {
        Evaluator::new(result, self.library).among(cases)
    }

    fn read(&self, seen: Seen) -> Result<Reading, Diagnostic> {
        self.evaluator(seen).read(self.figure)
    }

    /// For an equation: how far the figure is above what is wanted, the margin of that, and the size of what is wanted.
    fn miss(&self, result: Seen) -> Result<Option<[f64; 3]>, Diagnostic> {
        let sides = self.equals.map(|other| self.evaluator(result).alike(self.figure, other)).transpose()?;
        // Nothing is near enough to "never" or "always", so those are judged as any other condition is.
        let is_fixed = self.equals.is_some_and(|other| figures_in(other, self.library).is_empty());
        let is_absolute = |(found, wanted): &(Reading, Reading)| match found.unit {
            _ if !is_fixed => false,
            Some(Unit::Share) => [0.0, 1.0].contains(&wanted.value),
            unit => wanted.value == 0.0 && unit.is_none_or(|unit| unit == Unit::Number),
        };
        Ok(sides
            .filter(|it| !is_absolute(it))
            .map(|(found, it)| [found.value - it.value, found.margin() + it.margin(), it.value.abs()]))
    }

    fn point(&self, value: &Literal, result: Seen) -> Result<Point, Diagnostic> {
        let (figure, value) = (self.read(result)?, value.clone());
        let knows_tallies = check_tallies(self.expect, self.library, result.1.iter().copied()).is_ok();
        let Some([gap, noise, size]) = self.miss(result)? else {
            let judged = self.evaluator(result).judge_widened(self.expect, CAUTION)?;
            let meets = judged.verdict == Verdict::Met;
            // The search closes in on where the target is surely met, which is just inside where it seems to be.
            // Failing that, a value that seems to meet it is nearer than any that does not.
            let gap = match judged.room {
                room if meets => room.max(0.0),
                room if room >= 0.0 && judged.verdict == Verdict::TooCloseToCall => ROUNDING * (room - 2.0),
                room => -room.abs() - 2.0 * ROUNDING,
            };
            return Ok(Point { value, figure, gap, meets, knows_tallies, settled: meets && gap < NEAR_ENOUGH / 20.0 });
        };
        let near = NEAR_ENOUGH * if size > 0.0 { size } else { self.usual / 10.0 } + ROUNDING;
        let meets =
            gap.abs() <= near.max(noise) && Figure::new(self.figure, self.library).cut_short(result.0).is_none();
        let settled = meets && gap.abs() <= (near / 10.0).max(noise / 3.0);
        Ok(Point { value, figure, gap, meets, knows_tallies, settled })
    }

    /// What a fresh run shows of the value that the search found. Nearness to 0 is a share of the figure `before`.
    fn verdict(&self, found: &Point, before: Seen, after: Seen) -> Result<Verdict, Diagnostic> {
        let Some([gap, noise, size]) = self.miss(after)? else {
            return Ok(self.evaluator(after).judge(self.expect)?.verdict);
        };
        let size = if size > 0.0 { size } else { self.read(before)?.known().map_or(0.0, f64::abs) };
        let is_possible = found.meets || self.point(&found.value, after)?.meets;
        Ok(match gap.abs() + noise <= SHOWN_NEAR * size + ROUNDING {
            _ if !is_possible => Verdict::Missed,
            true => Verdict::Met,
            false => Verdict::TooCloseToCall,
        })
    }
}

/// Tunes the first case that the parameter changes. `with_swings` also finds how far the other rulings move the figure.
pub fn tune(
    scenario: &Scenario,
    request: &Request,
    with_swings: bool,
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Tuning, Diagnostics> {
    let (vary, written) = (request.needed(Field::Vary)?, request.needed(Field::Target)?);
    let (parameter, expect) = (Parameter::parse(&vary, scenario)?, parse_figure(&written)?);
    let library = &scenario.library;
    let asked = Settings { timeline: false, ..*settings };
    let lighter = Settings { trials: asked.trials.min(OTHERS_TRIALS), precision: None, ..asked };
    let usual = scenario.cases();
    let places = request.pick(&usual)?;
    let results = parallel::try_each(&usual, |case| inquiry.run(case, &lighter))?;
    let before = &Vec::from_iter(&results)[..];
    let was = |place: usize| Seen(before[place], before);
    let target = Wanted::new(&expect, library, was(places[0]))?;
    let places = subjects(places, |place| target.evaluator(was(place)).is_subject(&expect))?;
    target.evaluator(was(places[0])).judge(&expect)?;

    // A case comes first, and then any that the target measures it against, as the value may change those too.
    let involved = |place: usize| -> Result<Vec<usize>, Diagnostic> {
        Ok(distinct([Some(place)].into_iter().chain(target.evaluator(was(place)).cases_in(&expect)?).flatten()))
    };
    let runs_at = |place: usize, value: &Literal, settings: &Settings| -> Result<Vec<CaseResult>, Diagnostics> {
        let cases = varied(scenario, &[(&parameter, value)])?;
        let run = |&it: &usize| inquiry.run(&cases[it], &settings.after(before[it]));
        Ok(parallel::try_each(&involved(place)?, run).map_err(|problem| parameter.blamed(problem, value))?)
    };
    let point_of = |place: usize, value: &Literal, settings: &Settings| -> Result<Point, Diagnostics> {
        let results = runs_at(place, value, settings)?;
        Ok(target.point(value, Seen(&results[0], &Vec::from_iter(&results)))?)
    };
    let tuned = first_changed(&parameter, &places, &usual, before, &target, |it, value| point_of(it, value, &lighter));
    // The search has dice of its own, so that the figures given at the end are a fair test of what it found.
    let searching = Settings { seed: !asked.seed, trials: lighter.trials.max(asked.trials / 4), ..asked };
    let point = |value: &Literal| point_of(tuned, value, &searching);
    let mut solver = Solver::new(&parameter, &point);
    let found = find(&mut solver, &parameter, &scenario.library)?;
    inquiry.watch.advance(0)?;
    // A tally may be counted at only some values.
    if !solver.tried.iter().any(|point| point.knows_tallies) {
        check_tallies(&expect, library, before.iter().copied())?;
    }
    let found =
        found.ok_or_else(|| solver.refusal.clone().unwrap_or_else(|| no_figure(&target, before[tuned]).into()))?;

    let (cases, involved) = (varied(scenario, &[(&parameter, &found.value)])?, involved(tuned)?);
    let again = |&(place, case): &(usize, &Case)| {
        inquiry.run(case, &if involved.contains(&place) { asked } else { lighter }.after(before[place]))
    };
    let results = parallel::try_each(&Vec::from_iter(cases.iter().enumerate()), again)?;
    let after = Run { provenance: Provenance::of_cases(asked.seed, &cases, &results), cases: results };
    let all_after = Vec::from_iter(&after.cases);
    let now = |place: usize| Seen(all_after[place], &all_after);

    let effect = |(place, new): (usize, &CaseResult)| {
        let (character, strategy) = (new.character.clone(), new.strategy.clone());
        Ok(Effect { character, strategy, before: target.read(was(place))?, after: target.read(now(place))? })
    };
    let mut swings = Vec::new();
    if with_swings {
        let sensitivity = Sensitivity::new(cases.len(), OTHERS_TRIALS, &lighter, inquiry);
        let read = |run: &Tried| {
            let all = Vec::from_iter([run.result()?].into_iter().chain(all_after.iter().copied()));
            target.read(Seen(all[0], &all)).ok()?.known()
        };
        swings = sensitivity.swings(&Tried::of(&cases[tuned], all_after[tuned]), read)?;
        swings.retain(|swing| !parameter.is_ruling(&swing.rulebook, &swing.ruling));
    }
    let evaluator = target.evaluator(now(tuned));
    let named = figures_in(&expect, library).into_iter().zip(evaluator.cases_in(&expect)?);
    let others = named.filter(|(_, case)| case.is_some_and(|case| case != tuned));
    let against = others.map(|(it, _)| Ok((Figure::new(it, library), evaluator.read(it)?)));
    let against = against.collect::<Result<_, Diagnostic>>()?;
    let wanted = target.equals.filter(|other| evaluator.cases_in(other).is_ok_and(|named| !named.contains(&None)));
    let verdict = target.verdict(&found, was(tuned), now(tuned))?;
    let round_at = |value: Literal| {
        let results = runs_at(tuned, &value, &asked).ok()?;
        let seen = Seen(&results[0], &Vec::from_iter(&results));
        let point = target.point(&value, seen).ok()?;
        Some(Round { value, figure: point.figure, verdict: target.verdict(&point, was(tuned), seen).ok()? })
    };
    let rounds = printable(&parameter, &found.value).into_iter().filter(|_| verdict != Verdict::Missed);
    let round = rounds.filter_map(round_at).min_by_key(|round| round.verdict != Verdict::Met);
    let met = verdict == Verdict::Met;
    let is_far = |(a, b): &(&Point, &Point)| !a.meets && !b.meets && !(a.at()..=b.at()).contains(&found.at());
    let far_crossings = solver.crossings().into_iter().filter(is_far).count();
    Ok(Tuning {
        value: met.then(|| found.value.plain()),
        met,
        verdict,
        plausible: is_plausible(&parameter, &found.value, &scenario.library),
        nearest: found.value,
        target: written.text().trim().to_owned(),
        character: after.cases[tuned].character.clone(),
        strategy: after.cases[tuned].strategy.clone(),
        figure: Figure::new(target.figure, library),
        names_its_case: !evaluator.cases_in(target.figure)?.contains(&None),
        wanted: wanted.and_then(|other| evaluator.read(other).ok()?.known()),
        against,
        round,
        cases: after.cases.iter().enumerate().map(effect).collect::<Result<_, Diagnostic>>()?,
        tried: solver.tried.iter().map(|point| (point.value.clone(), point.figure)).collect(),
        other_solutions: met && wanted.is_some() && parameter.scale.is_some() && far_crossings > 0,
        vary: parameter.clone(),
        swings,
        tuned,
        after,
    })
}

/// The first of the picked cases that the parameter can change, or failing that the first of them.
fn first_changed(
    parameter: &Parameter,
    places: &[usize],
    cases: &[Case],
    results: &[&CaseResult],
    target: &Wanted,
    point: impl Fn(usize, &Literal) -> Result<Point, Diagnostics>,
) -> usize {
    let changes = |place: &usize| match &parameter.slot {
        Slot::Ruling { .. } => {
            results[*place].rulings.iter().any(|used| parameter.is_ruling(&used.rulebook, &used.name))
        }
        Slot::Option { name, .. } => cases[*place].strategy.steps.iter().any(|step| {
            let activity = activity_of(target.library, step);
            activity.is_some_and(|activity| activity.options.iter().any(|option| option.name.name == *name))
        }),
        _ => {
            let now = parameter.now.as_ref().and_then(|now| now.number).zip(parameter.scale.as_ref());
            let further = now.map(|(now, scale)| scale.rounded(if now == 0.0 { 4.0 } else { now * 2.0 }, 2));
            let usual = target.read(Seen(results[*place], results)).ok().and_then(|figure| figure.known());
            further.is_none_or(|value| point(*place, &value).is_ok_and(|point| point.figure.known() != usual))
        }
    };
    places.iter().copied().find(|place| places.len() == 1 || changes(place)).unwrap_or(places[0])
}

fn find(solver: &mut Solver, parameter: &Parameter, library: &Library) -> Result<Option<Point>, Diagnostic> {
    let is_listed = match (&parameter.asked, &parameter.choices) {
        (Some(asked), _) => !matches!(asked, Values::Range { step: None, .. }),
        (None, KnobChoices::Listed(_)) => !matches!(parameter.slot, Slot::Ruling { .. }),
        (None, _) => false,
    };
    let Some(scale) = parameter.scale.as_ref().filter(|_| !is_listed) else {
        solver.try_each(parameter.values(library)?);
        return Ok(solver.best().cloned());
    };
    solver.along(parameter, scale);
    solver.approach(scale);
    let whole = solver.best().cloned();
    // A multiplier that happens to be whole can take a fraction. For a DC a fraction does no better, and is dropped.
    if scale.whole && !matches!(parameter.slot, Slot::Character(_)) && whole.as_ref().is_some_and(|best| !best.meets) {
        let (fine, tried) = (scale.in_fractions(), solver.tried.clone());
        solver.refine(&fine);
        let found = solver.roundest(&fine).or_else(|| solver.best().filter(|best| best.meets).cloned());
        solver.tried = tried;
        return Ok(found.or(whole));
    }
    Ok(solver.roundest(scale).or(whole))
}

/// The round values beside one that a search found. There are none if it is round, or if the values were listed.
fn printable(parameter: &Parameter, value: &Literal) -> Vec<Literal> {
    let Some((scale, number)) = parameter.scale.as_ref().zip(value.number) else { return Vec::new() };
    let scale = if number.fract() == 0.0 { scale.clone() } else { scale.in_fractions() };
    let sides = scale.printable(number);
    let is_searched = parameter.asked.as_ref().is_none_or(|asked| matches!(asked, Values::Range { step: None, .. }));
    if is_searched && !sides.contains(value) && parameter.now.as_ref() != Some(value) { sides } else { Vec::new() }
}

fn is_plausible(parameter: &Parameter, value: &Literal, library: &Library) -> Option<bool> {
    match (&parameter.slot, &parameter.choices) {
        (Slot::Ruling { .. }, KnobChoices::Listed(texts)) => {
            Some(texts.iter().any(|text| Literal::read(text, library) == *value))
        }
        (Slot::Ruling { .. }, KnobChoices::Range(low, high)) => {
            let number = &value.amount()?.number;
            Some(low.iter().all(|low| low.number <= *number) && high.iter().all(|high| *number <= high.number))
        }
        _ => None,
    }
}

fn no_figure(target: &Wanted, result: &CaseResult) -> Diagnostic {
    let problem =
        Diagnostic::at(&target.figure.span, format!("`{}` has no such figure at any value tried", result.strategy));
    problem.help(match &result.ineligible {
        Some(reason) => format!("the character {reason}"),
        None => "no trial finishes, or no time passes: run the case to see which".into(),
    })
}
