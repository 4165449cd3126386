//! How does the answer move with a level, a DC or a price? Runs each case at each value of one or two parameters.

mod crossing;

pub use crossing::Crossing;

use indexmap::IndexMap;
use serde::Serialize;

use crate::request::Request;
use crate::run::{CaseResult, Inquiry, Settings, lower};
use crate::thresholds::ROUNDING;
use crate::{
    ByFigure, Evaluator, Figure, Literal, Metric, Parameter, Provenance, Reading, Unit, check_tallies, parse_figure,
    varied,
};
use downtime_engine::{Figures, parallel};
use downtime_rules::language::{Diagnostic, Diagnostics, Field, Span};
use downtime_rules::quantity::display::count;
use downtime_rules::scenario::{Case, Scenario};

const MOST_RUNS: usize = 10_000;
/// Unless a number of trials is asked for, this many are shared among the runs.
const TRIALS_IN_ALL: u64 = 2_000_000;
const FEWEST_TRIALS: u64 = 1_000;

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub vary: Vec<Varied>,
    pub figure: Figure,
    /// The figures that were asked for after the first.
    #[serde(skip)]
    pub also: Vec<Figure>,
    /// Every case at the first values, then at the next. The last parameter changes fastest.
    pub cases: Vec<Swept>,
    #[serde(flatten)]
    pub provenance: Provenance,
    /// The name of each case.
    #[serde(skip)]
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Varied {
    #[serde(flatten)]
    pub parameter: Parameter,
    pub values: Vec<Literal>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Swept {
    /// Each parameter's value: a number in gp or days, or else its text.
    pub at: IndexMap<String, serde_json::Value>,
    pub figure: Reading,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub also: IndexMap<Figure, Reading>,
    #[serde(flatten)]
    pub result: CaseResult,
}

/// How the figure moves over one case's runs. Each run is given by its place among the sweep's.
#[derive(Clone, Copy, Debug)]
pub enum Trend {
    Single(usize),
    /// The trials cannot tell any run from another.
    Flat(usize),
    Rises([usize; 2]),
    Falls([usize; 2]),
    /// The lowest and the highest.
    Uneven([usize; 2]),
}

impl Sweep {
    /// The same runs, as a sweep of one of the later figures.
    pub fn showing(&self, figure: &Figure) -> Self {
        let mut sweep = Self { figure: figure.clone(), ..self.clone() };
        sweep.cases.iter_mut().for_each(|swept| swept.figure = swept.also[figure]);
        sweep
    }

    /// The figure of a run, unless it would mislead.
    pub fn value(&self, place: usize) -> Option<f64> {
        let Swept { figure, result, .. } = &self.cases[place];
        figure.known().filter(|_| self.figure.cut_short(result).is_none())
    }

    /// Those of one case's runs that have a value.
    pub fn known(&self, case: usize) -> Vec<usize> {
        self.runs_of(case).filter(|&place| self.value(place).is_some()).collect()
    }

    /// The runs with the least and the most.
    pub fn extremes(&self, places: impl IntoIterator<Item = usize>) -> Option<[usize; 2]> {
        let known: Vec<(usize, f64)> = places.into_iter().filter_map(|it| Some((it, self.value(it)?))).collect();
        Some([known.iter().min_by_figure(|it| it.1)?.0, known.iter().min_by_figure(|it| -it.1)?.0])
    }

    /// Whether one run's whole interval is above another's.
    pub fn exceeds(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|place| self.cases[place].figure);
        a.low > b.high + ROUNDING * b.high.abs()
    }

    fn is_ordered(&self) -> bool {
        matches!(&self.vary[..], [only] if only.values.iter().all(|value| value.number.is_some()))
    }

    pub fn trend(&self, case: usize) -> Option<Trend> {
        let known = self.known(case);
        let ([least, most], first, last) = (self.extremes(known.clone())?, *known.first()?, *known.last()?);
        let spans = |low, high| {
            self.is_ordered() && self.exceeds(high, low) && !self.exceeds(low, least) && !self.exceeds(most, high)
        };
        Some(match known.len() {
            1 => Trend::Single(first),
            _ if !self.exceeds(most, least) => Trend::Flat(first),
            _ if spans(first, last) => Trend::Rises([first, last]),
            _ if spans(last, first) => Trend::Falls([first, last]),
            _ => Trend::Uneven([least, most]),
        })
    }

    /// The nearest runs that show a loss and a gain of money, if the figure changes sign just once.
    pub fn breaks_even(&self, case: usize) -> Option<[usize; 2]> {
        let figure = |place: usize| self.cases[place].figure;
        let is_money = |place| matches!(figure(place).unit, Some(Unit::Gp | Unit::GpPerWeek));
        let mut signed = self.known(case);
        signed.retain(|&it| is_money(it) && (figure(it).low >= 0.0 || figure(it).high < 0.0) && self.is_ordered());
        let turns: Vec<_> =
            signed.windows(2).filter(|it| (figure(it[0]).high < 0.0) != (figure(it[1]).high < 0.0)).collect();
        if let [&[before, after]] = turns[..] { Some([before, after]) } else { None }
    }

    /// The parameters' values for a place in `cases`.
    pub fn values_at(&self, place: usize) -> Vec<&Literal> {
        values_at(&self.vary, place / self.names.len())
    }

    /// The places of one case's runs, in order.
    pub fn runs_of(&self, case: usize) -> impl Iterator<Item = usize> {
        (case..self.cases.len()).step_by(self.names.len())
    }
}

fn values_at(vary: &[Varied], point: usize) -> Vec<&Literal> {
    let faster = |parameter: usize| vary[parameter + 1..].iter().map(|later| later.values.len()).product::<usize>();
    (0..).zip(vary).map(|(place, it)| &it.values[point / faster(place) % it.values.len()]).collect()
}

pub fn sweep(
    scenario: &Scenario,
    request: &Request,
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Sweep, Diagnostics> {
    let vary = parameters(scenario, request)?;
    let usual = scenario.cases();
    let picked = request.pick(&usual)?;
    let is_yardstick = |case: &Case| {
        case.strategy.is_yardstick && picked.iter().any(|&it| usual[it].character.name == case.character.name)
    };
    let places = Vec::from_iter((0..usual.len()).filter(|it| picked.contains(it) || is_yardstick(&usual[*it])));
    let points: usize = vary.iter().map(|varied| varied.values.len()).product();
    let runs = points * places.len();
    if runs > MOST_RUNS {
        let [runs, most] = [runs, MOST_RUNS].map(|runs| count(runs as u64));
        return Err(Diagnostic::new(format!("this sweep needs {runs} runs, and the most is {most}"))
            .help("take larger steps, or pick fewer cases with `strategy` or `character`")
            .naming(&[Field::Strategy, Field::Character])
            .into());
    }
    let share = (TRIALS_IN_ALL / runs as u64 / FEWEST_TRIALS).max(1) * FEWEST_TRIALS;
    let trials = if request.one(Field::Trials).is_some() { settings.trials } else { settings.trials.min(share) };
    let settings = Settings { trials, timeline: false, ..*settings };
    let asked = request
        .all(Field::Show)
        .iter()
        .flat_map(each_figure)
        .map(|it| parse_figure(&it))
        .collect::<Result<Vec<_>, _>>()?;
    let library = &scenario.library;

    let values = |point| vary.iter().map(|varied| &varied.parameter).zip(values_at(&vary, point)).collect::<Vec<_>>();
    let at_point = |&point: &usize| -> Result<Vec<(Case, _)>, Diagnostics> {
        let cases = varied(scenario, &values(point))?;
        let marked = |&place: &usize| {
            let model = lower(&cases[place], &settings)?;
            let rulings = Vec::from_iter(model.rulings().iter().map(|used| used.value.clone()));
            Ok((cases[place].clone(), (model.fingerprint(), rulings)))
        };
        places.iter().map(marked).collect::<Result<_, _>>().map_err(|problem| at_values(problem, &values(point)))
    };
    // A range that goes too far does so at an end, and is best refused at once.
    parallel::try_each(&[0, points - 1], at_point)?;
    let every_point = Vec::from_iter(0..points);
    let unless_stopped = |point| inquiry.watch.advance(0).map_err(Diagnostics::from).and_then(|()| at_point(point));
    let planned: Vec<_> = parallel::try_each(&every_point, unless_stopped)?.into_iter().flatten().collect();
    // A run whose rules come out the same as an earlier one's takes its result.
    let mut firsts = IndexMap::new();
    let marks = planned.iter().map(|(_, mark)| mark).enumerate();
    let twins = Vec::from_iter(marks.map(|(run, mark)| *firsts.entry((run % places.len(), mark)).or_insert(run)));
    let run = |run: usize, settings: &Settings| -> Result<(Vec<Reading>, CaseResult), Diagnostics> {
        let result = inquiry.run(&planned[run].0, settings);
        let mut result = result.map_err(|problem| at_values(problem, &values(run / places.len())))?;
        let readings = asked.iter().map(|it| Evaluator::new(&result, library).read(it)).collect::<Result<_, _>>()?;
        // Thousands of distributions would fill the memory.
        result.figures.iter_mut().flat_map(Figures::measures_mut).for_each(|measure| measure.distribution = None);
        Ok((readings, result))
    };
    let distinct: Vec<usize> = firsts.into_values().collect();
    let (first, later) = distinct.split_at(places.len());
    let mut found = parallel::try_each(first, |&first| run(first, &settings))?;
    let one_of_each: Vec<CaseResult> = found.iter().map(|(_, result)| result.clone()).collect();
    found.extend(parallel::try_each(later, |&later| run(later, &settings.after(&one_of_each[later % places.len()])))?);

    let found_for = |twin: &usize| &found[distinct.partition_point(|first| first < twin)];
    let results = || found.iter().map(|(_, result)| result);
    asked.iter().try_for_each(|figure| check_tallies(figure, library, results()))?;
    // Unless a figure is named, it is the time for projects, and otherwise the income. A score comes before pay.
    let by_time = results().all(|result| result.has_goal) && results().any(CaseResult::is_project);
    let provenance = Provenance::of_cases(settings.seed, &usual[places[0]..], twins.iter().map(|it| &found_for(it).1));
    let leading = results().filter(|result| result.figures.is_some()).min_by_key(|result| match result.lead() {
        Some(lead) if result.score.as_deref() == Some(lead.name) => 0,
        None if Metric::Pay.of(result).is_some_and(|pay| pay.mean != 0.0) => 1,
        lead => 2 + u8::from(lead.is_none()),
    });
    let income = Figure::income_of(leading.unwrap_or(&one_of_each[0]), &provenance.units.period());
    let usual_figure = Span::whole("", if by_time { "days" } else { &income });
    let figure = asked.first().cloned().map_or_else(|| parse_figure(&usual_figure), Ok)?;
    let also = Vec::from_iter(asked.iter().skip(1).map(|it| Figure::new(it, library)));
    let swept = |(run, twin): (usize, &usize)| {
        let (readings, result) = found_for(twin).clone();
        let at = values(run / places.len()).into_iter().map(|(it, value)| (it.name.clone(), value.plain())).collect();
        let figure = readings.first().copied().map_or_else(|| Evaluator::new(&result, library).read(&figure), Ok)?;
        Ok(Swept { at, figure, also: also.iter().cloned().zip(readings.into_iter().skip(1)).collect(), result })
    };
    let cases: Vec<Swept> = twins.iter().enumerate().map(swept).collect::<Result<_, Diagnostic>>()?;
    Ok(Sweep {
        vary,
        figure: Figure::new(&figure, library),
        also,
        provenance,
        cases,
        names: one_of_each.iter().map(|result| result.name_among(&one_of_each)).collect(),
    })
}

/// Splits a list at its commas, but for those that mark thousands.
fn each_figure(list: &Span) -> Vec<Span> {
    let text = list.text();
    let commas = text.match_indices(',').map(|(at, _)| at).filter(|at| !text[at + 1..].starts_with(char::is_numeric));
    commas.chain([text.len()]).scan(0, |start, end| Some(list.slice(std::mem::replace(start, end + 1)..end))).collect()
}

fn parameters(scenario: &Scenario, request: &Request) -> Result<Vec<Varied>, Diagnostic> {
    let (asked, mut vary) = (request.all(Field::Vary), Vec::<Varied>::new());
    if !(1..=2).contains(&asked.len()) {
        return Err(Diagnostic::new("a sweep varies one or two things")
            .help("give `vary` once or twice")
            .naming(&[Field::Vary]));
    }
    for text in &asked {
        let parameter = Parameter::parse(text, scenario)?;
        if vary.iter().any(|earlier| earlier.parameter.name == parameter.name) {
            return Err(Diagnostic::at(text, format!("`{}` is varied twice", parameter.name)).help("leave one out"));
        }
        vary.push(Varied { values: parameter.values(&scenario.library)?, parameter });
    }
    Ok(vary)
}

fn at_values(problem: Diagnostic, values: &[(&Parameter, &Literal)]) -> Diagnostics {
    let each: Vec<String> =
        values.iter().map(|(parameter, value)| format!("`{}` is {}", parameter.name, value.text)).collect();
    let problem = values.iter().fold(problem, |problem, (parameter, value)| parameter.blamed(problem, value));
    Diagnostic { message: format!("when {}, {}", each.join(" and "), problem.message), ..problem }.into()
}
