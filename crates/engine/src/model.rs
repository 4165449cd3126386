//! A compiled case, and the ways to run it.

use super::column::{self, Column, DAYS_COLUMN, GOLD_COLUMN};
use super::cost::Cost;
use super::figures::{Figures, Moment};
use super::graph::{Graph, TooLarge};
use super::lower::{Detail, Lowered, Overtime, lower};
use super::program::{GOLD, Program, Role};
use super::record::{Chunks, Sink, Source, Stream, record};
use super::rolling::{Event, Follower, Happening, Roller, Rolling, as_f64};
use super::sample::Sampler;
use super::solve::{Effort, Unsolved, solve};
use super::{RulingUsed, StandInUsed, Watch};
use crate::stats::Distribution;
use downtime_rules::language::{Cause, Diagnostic, Name, Span};
use downtime_rules::quantity::Dimension;
use downtime_rules::scenario::Case;

/// What a case is being compiled for, which decides how much work its tables are worth.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Sampling {
        trials: u64,
    },
    Solving,
    /// No tables at all.
    Rolling,
    /// The same, and the result of each call that rolls is an event.
    Tracing,
}

const FULL_EFFORT: Effort = Effort { work: 6_000_000, states: 250_000, quantiles: 25_000_000, needs_quantiles: false };
const LIGHT_EFFORT: Effort = Effort { work: 40_000, states: 20_000, quantiles: 200_000, needs_quantiles: true };

/// Trials, as a column of values for each name. NaN is no value.
#[derive(Clone, Debug)]
pub struct Rows {
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
}

/// How a single trial ended.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub finished: bool,
    pub gold: f64,
    pub days: f64,
}

/// Figures as they stand when the trials end, and the rules that some trial was then part-way through.
pub(crate) struct Measured {
    pub figures: Figures,
    pub cuts: Vec<Span>,
}

pub struct Model {
    case: Case,
    purpose: Purpose,
    lowered: Lowered,
    columns: Vec<Column>,
    graph: Result<Graph, TooLarge>,
    /// For a case that was to be sampled and has no tables: its program, made quicker to roll.
    shortened: Option<Program>,
}

impl Model {
    pub fn compile(case: &Case, purpose: Purpose, days_worked: bool) -> Result<Self, Diagnostic> {
        Self::new(case, purpose, Detail { days_worked, calls: matches!(purpose, Purpose::Tracing), overtime: None })
    }

    pub(crate) fn with_overtime(&self, overtime: Overtime) -> Result<Self, Diagnostic> {
        Self::new(&self.case, self.purpose, Detail { overtime: Some(overtime), ..Detail::default() })
    }

    /// The loop or the background step that one trial is still in when its overtime runs out.
    pub(crate) fn cut_in_one_trial(&self, overtime: Overtime) -> Option<Span> {
        let program = lower(&self.case, Detail { overtime: Some(overtime), ..Detail::default() }).ok()?.program;
        Roller::new(&program).trial(&mut self.stream(0, "probe").random(0), &mut ()).ok()?.cuts.clone()
    }

    fn new(case: &Case, purpose: Purpose, detail: Detail) -> Result<Self, Diagnostic> {
        let lowered = lower(case, detail)?;
        let budget = match purpose {
            _ if lowered.ineligible.is_some() => 0,
            // A long program is slow to roll, and so its tables are worth more.
            Purpose::Sampling { trials } => {
                (trials as usize).saturating_mul(10.max(lowered.program.code.len() / 100)).clamp(1_000_000, 3_000_000)
            }
            Purpose::Solving => 3_000_000,
            Purpose::Rolling | Purpose::Tracing => 0,
        };
        let (columns, graph) = (Column::all(&lowered.program), Graph::build(&lowered.program, budget));
        let mut shortened =
            (graph.is_err() && matches!(purpose, Purpose::Sampling { .. })).then(|| lowered.program.clone());
        shortened.iter_mut().for_each(Program::shorten_rolls);
        Ok(Self { case: case.clone(), purpose, lowered, columns, graph, shortened })
    }

    /// Why the character can never follow the strategy.
    pub fn ineligible(&self) -> Option<&str> {
        self.lowered.ineligible.as_deref()
    }

    pub fn has_goal(&self) -> bool {
        self.lowered.has_goal
    }

    /// Whether it is sampled from tables, and not die by die.
    pub fn has_tables(&self) -> bool {
        self.graph.is_ok()
    }

    /// In days.
    pub fn horizon(&self) -> f64 {
        self.lowered.program.horizon
    }

    /// The cost of living, in gp a day.
    pub fn lifestyle(&self) -> f64 {
        self.lowered.program.lifestyle
    }

    pub(crate) fn backgrounds(&self) -> usize {
        self.case.strategy.steps.iter().filter(|step| step.background).count()
    }

    pub fn rulings(&self) -> &[RulingUsed] {
        &self.lowered.rulings
    }

    pub fn stand_ins(&self) -> &[StandInUsed] {
        &self.lowered.stand_ins
    }

    /// The loop or the goal that keeps every trial from finishing, however long it runs.
    pub fn never_finishes(&self) -> Option<Span> {
        self.graph.as_ref().ok().filter(|_| self.has_goal())?.never_finishes(&self.lowered.program)
    }

    /// `purpose` keeps one use of a seed, such as a pilot run, apart from the others.
    fn stream(&self, seed: u64, purpose: &str) -> Stream {
        [&self.case.character.name, &self.case.strategy.name]
            .map(|name| Name::new(name))
            .iter()
            .map(|name| &**name)
            .chain([purpose])
            .fold(Stream::new(seed), |stream, part| stream.then(part.as_bytes()))
    }

    fn is_money(&self, var: usize) -> bool {
        self.graph
            .iter()
            .flat_map(|graph| &graph.lanes)
            .any(|lane| lane.var == var && lane.dimension == Dimension::MONEY)
    }

    fn rolling(&self) -> Rolling<'_> {
        Rolling { program: self.shortened.as_ref().unwrap_or(&self.lowered.program), columns: &self.columns }
    }

    /// Readies the tables, if there are any, and finds what a trial costs. A rule that goes wrong only rarely is an
    /// error too, if the solver can show that it is reached.
    fn ready(&self, trials: u64) -> Result<(Option<Sampler<'_>>, Cost), Diagnostic> {
        let (program, probe) = (&self.lowered.program, self.stream(0, "probe"));
        let rolled = || Ok((None, Cost::of(&self.rolling(), trials, probe)?));
        let Ok(graph) = &self.graph else { return rolled() };
        if graph.faults().any(|problem| !problem.is(Cause::Overflow))
            && let Err(Unsolved::Fault(problem)) = solve(program, graph, &[], Effort { work: 500_000, ..LIGHT_EFFORT })
            && !problem.is(Cause::Overflow)
        {
            return Err(problem);
        }
        let Some(sampler) = Sampler::new(program, graph, &self.columns, trials) else { return rolled() };
        match Cost::of(&sampler, trials, probe) {
            Ok(cost) => Ok((Some(sampler), cost)),
            Err(problem) if problem.is(Cause::TooMuchWork) => Err(problem),
            // Rolling names the line best.
            Err(problem) => self.probe().and(Err(problem)),
        }
    }

    fn sampler(&self, trials: u64) -> Result<Option<Sampler<'_>>, Diagnostic> {
        let (sampler, cost) = self.ready(trials)?;
        self.refusal(cost, trials).map_or(Ok(sampler), Err)
    }

    fn refusal(&self, cost: Cost, trials: u64) -> Option<Diagnostic> {
        cost.refusal(trials).map(|problem| problem.or_at(&self.lowered.program.goal))
    }

    /// Why this many trials would be refused as too slow. An `Err` is a fault in the rules.
    pub fn too_slow_for(&self, trials: u64) -> Result<Option<Diagnostic>, Diagnostic> {
        Ok(self.refusal(self.ready(trials)?.1, trials))
    }

    fn probe(&self) -> Result<(), Diagnostic> {
        Roller::probe(&self.lowered.program, &mut self.stream(0, "probe").random(0))
    }

    fn figures_from(
        &self,
        source: &impl Source,
        trials: u64,
        stream: Stream,
        watch: &Watch,
    ) -> Result<Measured, Diagnostic> {
        let record = record(source, &self.columns, trials, stream, watch)?;
        let is_money = |var| self.is_money(var) || record.money.contains(&var);
        let figures =
            column::figures(&self.columns, record.found(), Some(trials), self.case.strategy.steps.len(), is_money);
        Ok(Measured { figures, cuts: record.cuts })
    }

    /// Samples from the tables, or die by die where the case has none. `purpose` is empty for the run that is reported.
    pub fn sample(&self, trials: u64, seed: u64, purpose: &str, watch: &Watch) -> Result<Figures, Diagnostic> {
        let runs = std::cell::Cell::new(seed);
        let again = |model: &Self| {
            model.sample_once(trials, runs.replace(runs.get().wrapping_add(1)), &format!("{purpose} pay"), watch)
        };
        self.with_pay(self.sample_once(trials, seed, purpose, watch)?, &again, watch)
    }

    fn sample_once(&self, trials: u64, seed: u64, purpose: &str, watch: &Watch) -> Result<Measured, Diagnostic> {
        match self.sampler(trials)? {
            Some(sampler) => self.figures_from(&sampler, trials, self.stream(seed, purpose), watch),
            None => self.figures_from(&self.rolling(), trials, self.stream(seed, purpose), watch),
        }
    }

    /// The very trials that [`Model::sample`] reports, in batches.
    pub fn each_trial(
        &self,
        trials: u64,
        seed: u64,
        take: &mut dyn FnMut(&Rows) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        fn all<S: Source>(source: &S, trials: u64, stream: Stream, sink: &mut Forward) -> Result<(), Diagnostic> {
            let chunks = Chunks::new::<S>(trials, stream);
            (0..chunks.count()).try_for_each(|chunk| chunks.run(chunk, source, sink).map(drop))
        }
        let mut sink = Forward {
            rows: Rows { names: self.columns.iter().map(Column::name).collect(), columns: Vec::new() },
            take,
        };
        match self.sampler(trials)? {
            Some(sampler) => all(&sampler, trials, self.stream(seed, ""), &mut sink),
            None => all(&self.rolling(), trials, self.stream(seed, ""), &mut sink),
        }
    }

    /// The exact figures, or why there are none.
    pub fn solve(&self) -> Result<Figures, Diagnostic> {
        if self.graph.as_ref().map_or(true, Graph::loops_without_time) {
            self.probe()?;
        }
        let program = &self.lowered.program;
        let (why, at) = match self.graph.as_ref().map(|graph| (graph, self.solve_within(graph, FULL_EFFORT))) {
            Ok((_, Ok(solved))) => return self.with_solved_pay(solved),
            Ok((_, Err(Unsolved::Fault(problem)))) => return Err(problem),
            Ok((graph, Err(Unsolved::TooLarge(lane)))) => (
                format!("{} can take too many values", program.variables[graph.lanes[lane].var].role.in_words()),
                &program.goal,
            ),
            Err(TooLarge { why, at }) => (why.clone(), at),
        };
        Err(Diagnostic::at(at, format!("this case is too large to solve exactly: {why}"))
            .help("leave out `--exact` to sample it, or shorten the horizon"))
    }

    /// The exact figures, if they and the distribution of gold cost no more than sampling would.
    pub fn solve_if_cheap(&self) -> Option<Figures> {
        self.solve_within(self.graph.as_ref().ok()?, LIGHT_EFFORT)
            .ok()
            .filter(|solved| solved.figures.quantiles_missing.is_none())
            .and_then(|solved| self.with_solved_pay(solved).ok())
    }

    /// Pay is sampled if the last attempt alone makes the case too large to solve.
    fn with_solved_pay(&self, solved: Measured) -> Result<Figures, Diagnostic> {
        let watch = Watch::default();
        let again = |model: &Self| match model.graph.as_ref().map(|graph| model.solve_within(graph, FULL_EFFORT)) {
            Ok(Ok(solved)) => Ok(solved),
            _ => model.sample_once(100_000, 1, "pay", &watch),
        };
        self.with_pay(solved, &again, &watch)
    }

    fn solve_within(&self, graph: &Graph, effort: Effort) -> Result<Measured, Unsolved> {
        let solution = solve(&self.lowered.program, graph, &self.columns, effort)?;
        let steps = self.case.strategy.steps.len();
        let mut figures = column::figures(&self.columns, solution.found, None, steps, |var| self.is_money(var));
        figures.cut_off = Some(solution.cut_off);
        let why = "gold takes too many different values to list them all; sample it for its quantiles";
        figures.quantiles_missing = figures.gold.distribution.is_none().then(|| why.into());
        Ok(Measured { figures, cuts: solution.cuts })
    }

    /// Rolls one trial die by die, and reports all that happens in it. Each `trial` number has its own dice.
    pub fn follow(&self, seed: u64, trial: u64, report: impl FnMut(Happening)) -> Result<Outcome, Diagnostic> {
        let program = &self.lowered.program;
        let mut roller = Roller::new(program);
        let mut follower =
            Follower { report, statement: &program.goal, day: 0.0, purse: as_f64(&program.variables[GOLD].start) };
        let ending = roller.trial(&mut self.stream(seed, "follow").random(trial), &mut follower)?;
        let [gold, days] = [GOLD_COLUMN, DAYS_COLUMN].map(|column| roller.value(&self.columns[column], ending));
        Ok(Outcome { finished: ending.finished, gold, days })
    }

    /// Gold over time up to `last_day`, from a fixed number of trials, or fewer if they are heavy.
    pub fn timeline(&self, seed: u64, last_day: f64) -> Result<Vec<Moment>, Diagnostic> {
        const TRIALS: u64 = 1000;
        const STEPS: u64 = 50_000_000;
        const MOST_MOMENTS: f64 = 60.0;
        // Whole days or weeks line the moments up with the ends of attempts.
        let unit = [7.0, 1.0].into_iter().find(|unit| last_day >= 9.0 * unit).unwrap_or(1.0f64.min(last_day));
        let gap = (last_day / MOST_MOMENTS / unit).ceil() * unit;
        let days: Vec<f64> =
            (0..).map(|step| f64::from(step) * gap).take_while(|&day| day < last_day).chain([last_day]).collect();
        let (sampler, cost) = self.ready(TRIALS)?;
        let trials = cost.trials_in(STEPS).clamp(20, TRIALS);
        let paths = match sampler {
            Some(sampler) => {
                sampler.gold_by_day(&days, trials as usize, &mut self.stream(seed, "timeline").random(0))?
            }
            None => (0..trials).map(|trial| self.rolled_gold_by_day(&days, seed, trial)).collect::<Result<_, _>>()?,
        };
        let moment = |(place, &day): (usize, &f64)| {
            let gold = Distribution::new(paths.iter().map(|path| (path[place], 1.0)));
            let [p5, p25, p50, p75, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| gold.quantile(share));
            Some(Moment { day, mean: gold.mean(), p5: p5?, p25: p25?, p50: p50?, p75: p75?, p95: p95? })
        };
        Ok(days.iter().enumerate().filter_map(moment).collect())
    }

    fn rolled_gold_by_day(&self, days: &[f64], seed: u64, trial: u64) -> Result<Vec<f64>, Diagnostic> {
        let program = &self.lowered.program;
        let start = as_f64(&program.variables[GOLD].start);
        // The day, and the purse then and before the attempt under way was paid for.
        let (mut path, mut day, mut purse, mut unpaid) = (Vec::new(), 0.0, start, start);
        let outcome = self.follow(seed, trial, |happening| {
            if let Event::Added(Role::Clock, _) = happening.event {
                for &moment in days[path.len()..].iter().take_while(|&&moment| moment < happening.day) {
                    path.push(if moment == day { unpaid } else { purse - program.lifestyle * (moment - day) } - start);
                }
            }
            (day, purse) = (happening.day, happening.purse);
            unpaid = if matches!(happening.event, Event::Begins(_)) { purse } else { unpaid };
        })?;
        let at_rest = |moment: &f64| {
            outcome.gold + if outcome.finished { 0.0 } else { program.lifestyle * (outcome.days - moment) }
        };
        path.extend(days[path.len()..].iter().map(at_rest));
        Ok(path)
    }
}

struct Forward<'a> {
    rows: Rows,
    take: &'a mut dyn FnMut(&Rows) -> Result<(), Diagnostic>,
}

impl Sink for Forward<'_> {
    const COUNTS: bool = false;

    fn rows(&mut self, columns: &mut [Vec<f64>]) -> Result<(), Diagnostic> {
        self.rows.columns = columns.to_vec();
        (self.take)(&self.rows)
    }
}
