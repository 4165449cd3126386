//! How does the answer move with a level, a DC or a price? Runs each case at each value of one or two dials.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;

use super::dial::{Dial, Pick, Position, turned};
use super::measure::{self, Gauge, Reading};
use super::run::{CaseResult, Settings, rules_hash, run_case, units};
use crate::engine::{Figures, Watch};
use crate::language::{Diagnostic, Diagnostics, Span};
use crate::quantity::display::{Units, count};
use crate::scenario::Scenario;

const MOST_RUNS: usize = 10_000;
/// Unless a number of trials is asked for, this many are shared among the runs.
const TRIALS_IN_ALL: u64 = 2_000_000;
const FEWEST_TRIALS: u64 = 1_000;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// One or two of `name`, `name=a..b` or `name=a, b, c`.
    pub vary: Vec<Span>,
    /// The figure to show. Without one it is the time for projects, and otherwise the pay.
    pub show: Option<Span>,
    pub pick: Pick,
    /// Whether each run must have all of the trials in the settings, however many runs there are.
    pub all_trials: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub vary: Vec<Varied>,
    /// The figure that is shown, as an expression.
    pub figure: String,
    /// Every case at the first values, then at the next. The last dial turns fastest.
    pub cases: Vec<Swept>,
    pub seed: u64,
    pub rules_hash: String,
    /// The name of each case.
    #[serde(skip)]
    pub names: Vec<String>,
    #[serde(skip)]
    pub units: Units,
}

#[derive(Clone, Debug, Serialize)]
pub struct Varied {
    #[serde(flatten)]
    pub dial: Dial,
    pub values: Vec<Position>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Swept {
    /// Each dial's value: a number in gp or days, or else its text.
    pub at: IndexMap<String, serde_json::Value>,
    pub figure: Reading,
    #[serde(flatten)]
    pub result: CaseResult,
}

impl Sweep {
    /// The dials' values for a place in `cases`.
    pub fn values_at(&self, place: usize) -> Vec<&Position> {
        values_at(&self.vary, place / self.names.len())
    }

    /// One case's runs in order, each with its place in `cases`.
    pub fn runs_of(&self, case: usize) -> impl Iterator<Item = (usize, &Swept)> {
        self.cases.iter().enumerate().skip(case).step_by(self.names.len())
    }
}

fn values_at(vary: &[Varied], point: usize) -> Vec<&Position> {
    let faster = |dial: usize| vary[dial + 1..].iter().map(|later| later.values.len()).product::<usize>();
    vary.iter().enumerate().map(|(dial, varied)| &varied.values[point / faster(dial) % varied.values.len()]).collect()
}

pub fn sweep(scenario: &Scenario, request: &Request, settings: &Settings, watch: &Watch) -> Result<Sweep, Diagnostics> {
    let vary = dials(scenario, request)?;
    let usual = scenario.cases();
    let places = request.pick.places(&usual)?;
    let points: usize = vary.iter().map(|varied| varied.values.len()).product();
    let runs = points * places.len();
    if runs > MOST_RUNS {
        let [runs, most] = [runs, MOST_RUNS].map(|runs| count(runs as u64));
        return Err(Diagnostic::new(format!("this sweep needs {runs} runs, and the most is {most}"))
            .help("take larger steps, or pick fewer cases with `--strategy` or `--character`")
            .into());
    }
    let share = (TRIALS_IN_ALL / runs as u64 / FEWEST_TRIALS).max(1) * FEWEST_TRIALS;
    let trials = if request.all_trials { settings.trials } else { settings.trials.min(share) };
    let settings = Settings { trials, timeline: false, ..*settings };
    let asked = request.show.as_ref().map(measure::parse).transpose()?;
    let library = &scenario.library;

    let at_point = |point: usize| -> Result<Vec<(Option<Reading>, CaseResult)>, Diagnostics> {
        let turns: Vec<_> = vary.iter().map(|varied| &varied.dial).zip(values_at(&vary, point)).collect();
        let cases = turned(scenario, &turns)?;
        let run = |&place: &usize| {
            let mut result = run_case(&cases[place], &settings, watch).map_err(|problem| when(problem, &turns))?;
            let reading = asked.as_ref().map(|figure| Gauge { result: &result, library }.read(figure)).transpose()?;
            result.figures.iter_mut().for_each(forget_distributions);
            Ok((reading, result))
        };
        places.par_iter().map(run).collect::<Vec<_>>().into_iter().collect()
    };
    // The ends go first, so that a mistake in the request is found before the long wait.
    let (first, last) = (at_point(0)?, (points > 1).then(|| at_point(points - 1)).transpose()?);
    let between: Vec<_> = (1..points.saturating_sub(1)).into_par_iter().map(at_point).collect();
    let found = [Ok(first)].into_iter().chain(between).chain(last.map(Ok)).collect::<Result<Vec<_>, _>>()?;

    let results = || found.iter().flatten().map(|(_, result)| result);
    let by_time = results().all(|result| result.has_goal) && results().any(CaseResult::is_project);
    let usual_figure = Span::whole("", if by_time { "days" } else { "gold_per_week" });
    let figure = asked.map_or_else(|| measure::parse(&usual_figure), Ok)?;
    let one_of_each: Vec<CaseResult> = results().take(places.len()).cloned().collect();
    let mut cases = Vec::new();
    for (point, results) in found.into_iter().enumerate() {
        let names = vary.iter().map(|varied| varied.dial.name.clone());
        let at: IndexMap<_, _> = names.zip(values_at(&vary, point).into_iter().map(Position::plain)).collect();
        for (reading, result) in results {
            let figure = reading.map_or_else(|| Gauge { result: &result, library }.read(&figure), Ok)?;
            cases.push(Swept { at: at.clone(), figure, result });
        }
    }
    Ok(Sweep {
        vary,
        figure: figure.span.text().to_owned(),
        cases,
        seed: settings.seed,
        rules_hash: rules_hash([library]),
        names: one_of_each.iter().map(|result| result.name_among(&one_of_each)).collect(),
        units: units(&usual[places[0]]),
    })
}

fn dials(scenario: &Scenario, request: &Request) -> Result<Vec<Varied>, Diagnostic> {
    let mut vary: Vec<Varied> = Vec::new();
    if !(1..=2).contains(&request.vary.len()) {
        return Err(Diagnostic::new("a sweep varies one or two things").help("give `--vary` once or twice"));
    }
    for text in &request.vary {
        let dial = Dial::parse(text, scenario)?;
        if vary.iter().any(|earlier| earlier.dial.name == dial.name) {
            return Err(Diagnostic::at(text, format!("`{}` is varied twice", dial.name)).help("leave one out"));
        }
        vary.push(Varied { values: dial.values(&scenario.library)?, dial });
    }
    Ok(vary)
}

fn when(problem: Diagnostic, turns: &[(&Dial, &Position)]) -> Diagnostics {
    let values: Vec<String> = turns.iter().map(|(dial, value)| format!("`{}` is {}", dial.name, value.text)).collect();
    Diagnostic { message: format!("when {}, {}", values.join(" and "), problem.message), ..problem }.into()
}

/// Thousands of them would fill the memory.
fn forget_distributions(figures: &mut Figures) {
    let Figures { gold, days, failures, time_to_finish, net_worth, tallies, .. } = figures;
    let of_tallies = tallies.values_mut().flat_map(|tally| [Some(&mut tally.count), tally.day.as_mut()]);
    let own = [Some(gold), Some(days), Some(failures), time_to_finish.as_mut(), net_worth.as_mut()];
    own.into_iter().chain(of_tallies).flatten().for_each(|measure| measure.distribution = None);
}
