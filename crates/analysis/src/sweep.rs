//! How does the answer move with a level, a DC or a price? Runs each case at each value of one or two dials.

use indexmap::IndexMap;
use serde::Serialize;

use super::dial::{Dial, Pick, Position, turned};
use super::measure::{self, Gauge, Reading};
use super::run::{CaseResult, Settings, rules_hash, run_case, units};
use downtime_engine::parallel;
use downtime_engine::{Figures, Watch, fingerprint};
use downtime_rules::language::{Diagnostic, Diagnostics, Span};
use downtime_rules::quantity::display::{Units, count};
use downtime_rules::scenario::{Case, Scenario};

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

    let turns = |point| vary.iter().map(|varied| &varied.dial).zip(values_at(&vary, point)).collect::<Vec<_>>();
    let at_point = |&point: &usize| -> Result<Vec<(Case, [u8; 32])>, Diagnostics> {
        let cases = turned(scenario, &turns(point))?;
        let marked = |&place: &usize| Ok((cases[place].clone(), fingerprint(&cases[place], settings.days_worked)?));
        places.iter().map(marked).collect::<Result<_, _>>().map_err(|problem| when(problem, &turns(point)))
    };
    // A range that goes too far does so at an end, and is best refused at once.
    parallel::try_each(&[0, points - 1], at_point)?;
    let every_point = Vec::from_iter(0..points);
    let unless_stopped = |point| watch.advance(0).map_err(Diagnostics::from).and_then(|()| at_point(point));
    let planned: Vec<_> = parallel::try_each(&every_point, unless_stopped)?.into_iter().flatten().collect();
    // A run whose rules come out the same as an earlier one's takes its result.
    let mut firsts = IndexMap::new();
    let twin = |(run, (_, mark)): (usize, &(Case, _))| *firsts.entry((run % places.len(), *mark)).or_insert(run);
    let twins: Vec<usize> = planned.iter().enumerate().map(twin).collect();
    let run = |run: usize, settings: &Settings| -> Result<(Option<Reading>, CaseResult), Diagnostics> {
        let result = run_case(&planned[run].0, settings, watch);
        let mut result = result.map_err(|problem| when(problem, &turns(run / places.len())))?;
        let reading = asked.as_ref().map(|figure| Gauge { result: &result, library }.read(figure)).transpose()?;
        result.figures.iter_mut().for_each(forget_distributions);
        Ok((reading, result))
    };
    let distinct: Vec<usize> = firsts.into_values().collect();
    let (first, later) = distinct.split_at(places.len());
    let mut found = parallel::try_each(first, |&first| run(first, &settings))?;
    let one_of_each: Vec<CaseResult> = found.iter().map(|(_, result)| result.clone()).collect();
    found.extend(parallel::try_each(later, |&later| run(later, &settings.after(&one_of_each[later % places.len()])))?);

    let results = || found.iter().map(|(_, result)| result);
    let by_time = results().all(|result| result.has_goal) && results().any(CaseResult::is_project);
    let usual_figure = Span::whole("", if by_time { "days" } else { "gold_per_week" });
    let figure = asked.map_or_else(|| measure::parse(&usual_figure), Ok)?;
    let swept = |(run, twin): (usize, &usize)| {
        let (reading, result) = found[distinct.partition_point(|first| first < twin)].clone();
        let at =
            turns(run / places.len()).into_iter().map(|(dial, value)| (dial.name.clone(), value.plain())).collect();
        Ok(Swept { at, figure: reading.map_or_else(|| Gauge { result: &result, library }.read(&figure), Ok)?, result })
    };
    let cases = twins.iter().enumerate().map(swept).collect::<Result<_, Diagnostic>>()?;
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
