//! Which value gives the answer that I want?

mod house_rule;
mod search;

pub use house_rule::HouseRule;
use search::{Probe, Search};
use serde::Serialize;

use super::dial::{Dial, Kind, Pick, Position, Values, turned};
use super::measure::{self, Gauge, Reading, Verdict, figures_in};
use super::plausible::{Plausible, Swing};
use super::run::{self, CaseResult, Run, Settings, run_case};
use downtime_engine::parallel;
use downtime_engine::{KnobChoices, Watch};
use downtime_rules::language::syntax::{Expr, ExprKind, Operator};
use downtime_rules::language::{Diagnostic, Diagnostics, Span};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Scenario};

/// A figure within this share of what is wanted is equal to it, as no designer wants a price to six digits.
const NEAR_ENOUGH: f64 = 0.005;
/// The cases that are not tuned have no more trials than this.
const OTHERS_TRIALS: u64 = 10_000;

#[derive(Clone, Debug)]
pub struct Request {
    /// `name`, or `name=a..b` or `name=a, b, c` to limit the search.
    pub vary: Span,
    /// `gold_per_week = 14 gp`, or any condition that a target can have.
    pub target: Span,
    /// The case to tune is the first of these that the dial changes.
    pub pick: Pick,
    /// Whether to find how far the other rulings move the tuned figure.
    pub swings: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    /// In gp or days, or the text of a value that is not an amount. `None` if no value meets the target.
    pub value: Option<serde_json::Value>,
    pub met: bool,
    /// The value that meets the target, or else comes nearest.
    pub nearest: Position,
    pub vary: Dial,
    pub target: String,
    pub character: String,
    pub strategy: String,
    /// The first figure that the target names.
    pub figure: String,
    /// What that figure has to be, for a target that is an equation.
    pub wanted: Option<f64>,
    /// Whether the value is among the ruling's plausible ones, if it has any.
    pub plausible: Option<bool>,
    /// Each case of the scenario, before and after.
    pub cases: Vec<Effect>,
    /// The values that the search ran, and the figure at each.
    pub tried: Vec<(Position, Reading)>,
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

/// A target, as something to search for.
struct Aim<'a> {
    expect: &'a Expr,
    figure: &'a Expr,
    library: &'a Library,
}

impl Aim<'_> {
    fn sides(&self) -> Option<(&Expr, &Expr)> {
        let ExprKind::Binary(Operator::Equal, left, right) = &self.expect.kind else { return None };
        Some(if figures_in(left).is_empty() { (right, left) } else { (left, right) })
    }

    fn gauge<'b>(&'b self, result: &'b CaseResult) -> Gauge<'b> {
        Gauge { result, library: self.library }
    }

    fn probe(&self, value: &Position, result: &CaseResult) -> Result<Probe, Diagnostic> {
        let (gauge, value) = (self.gauge(result), value.clone());
        let figure = gauge.read(self.figure)?;
        // A time that the horizon cut short is not how long the project takes.
        let is_cut_short = result.falls_short().is_some() && self.figure.span.text() == "days";
        let Some((left, right)) = self.sides() else {
            let judged = gauge.judge(self.expect)?;
            let meets = judged.verdict == Verdict::Met && !is_cut_short;
            // The search closes in on where the target is surely met, which is just inside where it seems to be.
            let gap = if meets { judged.room.max(0.0) } else { -judged.room.abs().max(1e-9) };
            return Ok(Probe { value, figure, gap, meets, settled: meets && gap < NEAR_ENOUGH / 20.0 });
        };
        let (found, wanted) = gauge.alike(left, right)?;
        let (gap, noise) = (found.value - wanted.value, found.margin() + wanted.margin());
        let near = NEAR_ENOUGH * wanted.value.abs() + 1e-9;
        let meets = gap.abs() <= near.max(noise) && !is_cut_short;
        Ok(Probe { value, figure, gap, meets, settled: meets && gap.abs() <= (near / 10.0).max(noise / 3.0) })
    }
}

pub fn tune(scenario: &Scenario, request: &Request, settings: &Settings, watch: &Watch) -> Result<Tuning, Diagnostics> {
    let (dial, expect) = (Dial::parse(&request.vary, scenario)?, measure::parse(&request.target)?);
    let figure = figures_in(&expect).first().copied().ok_or_else(|| {
        Diagnostic::at(&request.target, "this target names no figure").help("write it like `gold_per_week = 14 gp`")
    })?;
    let mut aim = Aim { expect: &expect, figure, library: &scenario.library };
    if let ExprKind::Binary(Operator::Equal, left, right) = &expect.kind {
        aim.figure = if figures_in(left).is_empty() { right } else { left };
    }
    let settings = Settings { timeline: false, ..*settings };
    let lighter = Settings { trials: settings.trials.min(OTHERS_TRIALS), precision: None, ..settings };
    let usual = scenario.cases();
    let places = request.pick.places(&usual)?;
    let before = run::run(&usual, &lighter, watch)?;
    aim.gauge(&before.cases[0]).judge(&expect)?;

    let probe_case = |place: usize, value: &Position, settings: &Settings| -> Result<Probe, Diagnostics> {
        Ok(aim.probe(value, &run_case(&turned(scenario, &[(&dial, value)])?[place], settings, watch)?)?)
    };
    let tuned = first_changed(&dial, &places, &usual, &before.cases, &aim, |place, value| {
        probe_case(place, value, &lighter.after(&before.cases[place]))
    });
    let settings = settings.after(&before.cases[tuned]);
    // The search has dice of its own, so that the figures given at the end are a fair test of what it found.
    let searching = Settings { seed: !settings.seed, trials: lighter.trials.max(settings.trials / 4), ..settings };
    let probe = |value: &Position| probe_case(tuned, value, &searching);
    let mut search = Search::new(&dial, &probe);
    let found = find(&mut search, &dial, &scenario.library)?;
    watch.advance(0)?;
    let found =
        found.ok_or_else(|| search.refusal.clone().unwrap_or_else(|| no_figure(&aim, &before.cases[tuned]).into()))?;

    let cases = turned(scenario, &[(&dial, &found.value)])?;
    let again = |&(place, case): &(usize, &Case)| {
        run_case(case, &if place == tuned { settings } else { lighter.after(&before.cases[place]) }, watch)
    };
    let results = parallel::try_each(&Vec::from_iter(cases.iter().enumerate()), again)?;
    let after = Run { cases: results, ..before.clone() };
    let read = |result: &CaseResult| aim.gauge(result).read(aim.figure);
    let effect = |(old, new): (&CaseResult, &CaseResult)| {
        let (character, strategy) = (new.character.clone(), new.strategy.clone());
        Ok(Effect { character, strategy, before: read(old)?, after: read(new)? })
    };
    let mut swings = Vec::new();
    if request.swings {
        let plausible = Plausible::new(&cases, &after.cases, &lighter, watch);
        swings = plausible.swings(&[tuned], |results| read(results[0]).ok()?.known())?;
        swings.retain(|swing| format!("{}.{}", swing.rulebook, swing.ruling) != dial.name);
    }
    let wanted = aim.sides().filter(|(_, right)| figures_in(right).is_empty());
    let far_crossings = search.crossings().into_iter().filter(|(a, b)| !a.meets && !b.meets).count();
    Ok(Tuning {
        value: found.meets.then(|| found.value.plain()),
        met: found.meets,
        plausible: is_plausible(&dial, &found.value, &scenario.library),
        nearest: found.value,
        target: request.target.text().trim().to_owned(),
        character: after.cases[tuned].character.clone(),
        strategy: after.cases[tuned].strategy.clone(),
        figure: aim.figure.span.text().to_owned(),
        wanted: wanted.and_then(|(_, right)| aim.gauge(&after.cases[tuned]).read(right).ok()?.known()),
        cases: before.cases.iter().zip(&after.cases).map(effect).collect::<Result<_, Diagnostic>>()?,
        tried: search.tried.iter().map(|probe| (probe.value.clone(), probe.figure)).collect(),
        other_solutions: found.meets && wanted.is_some() && dial.scale.is_some() && far_crossings > 0,
        vary: dial.clone(),
        swings,
        tuned,
        after,
    })
}

/// The first of the picked cases that the dial can change, or failing that the first of them.
fn first_changed(
    dial: &Dial,
    places: &[usize],
    cases: &[Case],
    results: &[CaseResult],
    aim: &Aim,
    probe: impl Fn(usize, &Position) -> Result<Probe, Diagnostics>,
) -> usize {
    let changes = |place: &usize| match &dial.kind {
        Kind::Ruling { rulebook, name } => {
            results[*place].rulings.iter().any(|used| used.rulebook == **rulebook && used.name == **name)
        }
        Kind::Option(name) => cases[*place].strategy.steps.iter().any(|step| {
            let activity = aim.library.get(&step.rulebook).and_then(|book| book.activities.get(&step.activity));
            activity.is_some_and(|activity| activity.options.iter().any(|option| option.name.name == *name))
        }),
        _ => {
            let now = dial.now.as_ref().and_then(|now| now.number).zip(dial.scale.as_ref());
            let further = now.map(|(now, scale)| scale.rounded(if now == 0.0 { 4.0 } else { now * 2.0 }, 2));
            let usual = aim.gauge(&results[*place]).read(aim.figure).ok().and_then(|figure| figure.known());
            further.is_none_or(|value| probe(*place, &value).is_ok_and(|probe| probe.figure.known() != usual))
        }
    };
    places.iter().copied().find(|place| places.len() == 1 || changes(place)).unwrap_or(places[0])
}

fn find(search: &mut Search, dial: &Dial, library: &Library) -> Result<Option<Probe>, Diagnostic> {
    let is_listed = match (&dial.asked, &dial.choices) {
        (Some(asked), _) => !matches!(asked, Values::Range { step: None, .. }),
        (None, KnobChoices::Listed(_)) => !matches!(dial.kind, Kind::Ruling { .. }),
        (None, _) => false,
    };
    let Some(scale) = dial.scale.as_ref().filter(|_| !is_listed) else {
        search.try_each(dial.values(library)?);
        return Ok(search.best().cloned());
    };
    search.along(dial, scale);
    let whole = search.best().cloned();
    // A multiplier that happens to be whole can take a fraction. For a DC a fraction does no better, and is dropped.
    if scale.whole && !matches!(dial.kind, Kind::Character(_)) && whole.as_ref().is_some_and(|best| !best.meets) {
        let (fine, tried) = (scale.in_fractions(), search.tried.clone());
        search.refine(&fine);
        let found = search.roundest(&fine).or_else(|| search.best().filter(|best| best.meets).cloned());
        search.tried = tried;
        return Ok(found.or(whole));
    }
    Ok(search.roundest(scale).or(whole))
}

fn is_plausible(dial: &Dial, value: &Position, library: &Library) -> Option<bool> {
    match (&dial.kind, &dial.choices) {
        (Kind::Ruling { .. }, KnobChoices::Listed(texts)) => Some(texts.iter().any(|text| {
            *text == value.text || (value.number.is_some() && Position::read(text, library).number == value.number)
        })),
        (Kind::Ruling { .. }, KnobChoices::Range(low, high)) => {
            let number = &value.amount()?.number;
            Some(low.iter().all(|low| low.number <= *number) && high.iter().all(|high| *number <= high.number))
        }
        _ => None,
    }
}

fn no_figure(aim: &Aim, result: &CaseResult) -> Diagnostic {
    let problem =
        Diagnostic::at(&aim.figure.span, format!("`{}` has no such figure at any value tried", result.strategy));
    problem.help(match &result.ineligible {
        Some(reason) => format!("the character {reason}"),
        None => "no trial finishes, or no time passes: `downtime run` shows which".into(),
    })
}
