//! Which value gives the answer that I want?

mod house_rule;
mod solver;

pub use house_rule::HouseRule;

use serde::Serialize;
use solver::{Point, Solver};

use crate::request::Request;
use crate::run::{CaseResult, Run, Settings, run_case};
use crate::thresholds::{NEAR_ENOUGH, ROUNDING, SHOWN_NEAR};
use crate::{
    Evaluator, Figure, Literal, Parameter, Provenance, Reading, Sensitivity, Slot, Swing, Tried, Unit, Values, Verdict,
    activity_of, check_tallies, figures_in, parse_figure, varied,
};
use downtime_engine::{KnobChoices, Watch, parallel};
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
    /// What that figure has to be, for a target that is an equation.
    pub wanted: Option<f64>,
    /// Whether the value is among the ruling's plausible ones, if it has any.
    pub plausible: Option<bool>,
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
    library: &'a Library,
}

impl<'a> Wanted<'a> {
    fn new(expect: &'a Expr, library: &'a Library) -> Result<Self, Diagnostic> {
        let problem = || Diagnostic::at(&expect.span, "this target names no figure");
        let first = figures_in(expect, library).first().copied();
        let first = first.ok_or_else(|| problem().help("write it like `gold_per_week = 14 gp`"))?;
        let (figure, equals) = match &expect.kind {
            ExprKind::Binary(Operator::Equal, left, right) if figures_in(left, library).is_empty() => {
                (&**right, Some(&**left))
            }
            ExprKind::Binary(Operator::Equal, left, right) => (&**left, Some(&**right)),
            _ => (first, None),
        };
        Ok(Self { expect, figure, equals, library })
    }

    fn read(&self, result: &CaseResult) -> Result<Reading, Diagnostic> {
        Evaluator::new(result, self.library).read(self.figure)
    }

    /// For an equation: how far the figure is above what is wanted, the margin of that, and the size of what is wanted.
    fn miss(&self, result: &CaseResult) -> Result<Option<[f64; 3]>, Diagnostic> {
        let sides =
            self.equals.map(|other| Evaluator::new(result, self.library).alike(self.figure, other)).transpose()?;
        // Nothing is near enough to "never" or "always", so those are judged as any other condition is.
        let is_absolute = |(found, wanted): &(Reading, Reading)| match found.unit {
            Some(Unit::Share) => [0.0, 1.0].contains(&wanted.value),
            unit => wanted.value == 0.0 && unit.is_none_or(|unit| unit == Unit::Number),
        };
        Ok(sides
            .filter(|it| !is_absolute(it))
            .map(|(found, it)| [found.value - it.value, found.margin() + it.margin(), it.value.abs()]))
    }

    fn point(&self, value: &Literal, result: &CaseResult) -> Result<Point, Diagnostic> {
        let (figure, value) = (self.read(result)?, value.clone());
        let knows_tallies = check_tallies(self.expect, self.library, [result]).is_ok();
        let Some([gap, noise, size]) = self.miss(result)? else {
            let judged = Evaluator::new(result, self.library).judge_widened(self.expect, CAUTION)?;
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
        let near = NEAR_ENOUGH * size + ROUNDING;
        let meets = gap.abs() <= near.max(noise) && Figure::new(self.figure, self.library).cut_short(result).is_none();
        let settled = meets && gap.abs() <= (near / 10.0).max(noise / 3.0);
        Ok(Point { value, figure, gap, meets, knows_tallies, settled })
    }

    /// What a fresh run shows of the value that the search found. Nearness to 0 is a share of the figure `before`.
    fn verdict(&self, found: &Point, before: &CaseResult, after: &CaseResult) -> Result<Verdict, Diagnostic> {
        let Some([gap, noise, size]) = self.miss(after)? else {
            return Ok(Evaluator::new(after, self.library).judge(self.expect)?.verdict);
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
    watch: &Watch,
) -> Result<Tuning, Diagnostics> {
    let (vary, written) = (request.needed(Field::Vary)?, request.needed(Field::Target)?);
    let (parameter, expect) = (Parameter::parse(&vary, scenario)?, parse_figure(&written)?);
    let library = &scenario.library;
    let target = Wanted::new(&expect, library)?;
    let settings = Settings { timeline: false, ..*settings };
    let lighter = Settings { trials: settings.trials.min(OTHERS_TRIALS), precision: None, ..settings };
    let usual = scenario.cases();
    let places = request.pick(&usual)?;
    let before = crate::run::run(&usual, &lighter, watch)?;
    Evaluator::new(&before.cases[0], library).judge(&expect)?;

    let point_of = |place: usize, value: &Literal, settings: &Settings| -> Result<Point, Diagnostics> {
        let result = run_case(&varied(scenario, &[(&parameter, value)])?[place], settings, watch);
        Ok(target.point(value, &result.map_err(|problem| parameter.blamed(problem, value))?)?)
    };
    let tuned = first_changed(&parameter, &places, &usual, &before.cases, &target, |place, value| {
        point_of(place, value, &lighter.after(&before.cases[place]))
    });
    let settings = settings.after(&before.cases[tuned]);
    // The search has dice of its own, so that the figures given at the end are a fair test of what it found.
    let searching = Settings { seed: !settings.seed, trials: lighter.trials.max(settings.trials / 4), ..settings };
    let point = |value: &Literal| point_of(tuned, value, &searching);
    let mut solver = Solver::new(&parameter, &point);
    let found = find(&mut solver, &parameter, &scenario.library)?;
    watch.advance(0)?;
    // A tally may be counted at only some values.
    if !solver.tried.iter().any(|point| point.knows_tallies) {
        check_tallies(&expect, library, &before.cases)?;
    }
    let found = found
        .ok_or_else(|| solver.refusal.clone().unwrap_or_else(|| no_figure(&target, &before.cases[tuned]).into()))?;

    let cases = varied(scenario, &[(&parameter, &found.value)])?;
    let again = |&(place, case): &(usize, &Case)| {
        run_case(case, &if place == tuned { settings } else { lighter.after(&before.cases[place]) }, watch)
    };
    let results = parallel::try_each(&Vec::from_iter(cases.iter().enumerate()), again)?;
    let after = Run { provenance: Provenance::of_cases(settings.seed, &cases, &results), cases: results };

    let effect = |(old, new): (&CaseResult, &CaseResult)| {
        let (character, strategy) = (new.character.clone(), new.strategy.clone());
        Ok(Effect { character, strategy, before: target.read(old)?, after: target.read(new)? })
    };
    let mut swings = Vec::new();
    if with_swings {
        let (sensitivity, run) = (Sensitivity::new(cases.len(), OTHERS_TRIALS, &lighter, watch), &after.cases[tuned]);
        swings = sensitivity.swings(&Tried::of(&cases[tuned], run), |run| target.read(run.result()?).ok()?.known())?;
        swings.retain(|swing| !parameter.is_ruling(&swing.rulebook, &swing.ruling));
    }
    let wanted = target.equals.filter(|other| figures_in(other, library).is_empty());
    let verdict = target.verdict(&found, &before.cases[tuned], &after.cases[tuned])?;
    let met = verdict == Verdict::Met;
    let far_crossings = solver.crossings().into_iter().filter(|(a, b)| !a.meets && !b.meets).count();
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
        wanted: wanted.and_then(|other| Evaluator::new(&after.cases[tuned], library).read(other).ok()?.known()),
        cases: before.cases.iter().zip(&after.cases).map(effect).collect::<Result<_, Diagnostic>>()?,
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
    results: &[CaseResult],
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
            let usual = target.read(&results[*place]).ok().and_then(|figure| figure.known());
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
