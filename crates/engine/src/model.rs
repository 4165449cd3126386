//! A compiled case, and the ways to run it.

use std::sync::OnceLock;

use super::batch::Batches;
use super::budget::{Budget, Cost, SolverBudget, Ticks};
use super::column::{self, Column, DAYS_COLUMN, Found, GOLD_COLUMN};
use super::figures::{Figures, Sampling};
use super::graph::{Graph, TooLarge};
use super::lower::{Detail, Lowered, Overtime, lower};
use super::program::{GOLD, Var};
use super::record::{Chunks, Sink, Source, Stream, record};
use super::rolling::{Follower, Happening, Roller, as_f64};
use super::sample::Sampler;
use super::solve::{Unsolved, solve, solve_without_dice};
use super::{RulingUsed, StandInUsed, Watch};
use downtime_rules::language::{Cause, Diagnostic, Field, Name, Span};
use downtime_rules::quantity::Dimension;
use downtime_rules::scenario::Case;
use rustc_hash::FxHashMap;

/// What a case is being compiled for, which decides how much work its tables are worth.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Sampling {
        trials: u64,
    },
    Solving,
    /// No tables at all, so any sample is made in batches.
    Rolling,
    /// The same, and the result of each call that rolls is an event.
    Tracing,
}

/// Trials, as a column of values for each name. NaN is no value.
#[derive(Clone, Debug)]
pub struct Rows {
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
}

/// How a single trial ended.
#[derive(Clone, Copy, Debug)]
pub struct TrialEnd {
    pub finished: bool,
    pub gold: f64,
    pub days: f64,
}

/// What one run found.
pub(crate) struct Measured {
    /// For each column, unless no trial has a value in it.
    pub found: Vec<Option<Found>>,
    /// `None` if it was solved.
    pub trials: Option<u64>,
    pub sampled_by: Option<Sampling>,
    /// If it was solved, the probability in tails too thin to follow.
    pub cut_off: Option<f64>,
    /// The rules that some trial was part-way through as it ended.
    pub cuts: Vec<Span>,
    /// The variables that count something other than a plain number.
    pub units: FxHashMap<Var, Dimension>,
    /// Where a trial can end at any level of a campaign, the same for the trials that ended at each.
    pub levels: Vec<Measured>,
}

impl Measured {
    pub fn has_gold_distribution(&self) -> bool {
        self.found[GOLD_COLUMN].as_ref().is_some_and(|gold| gold.measure.distribution.is_some())
    }
}

pub struct Model {
    pub(crate) case: Case,
    purpose: Purpose,
    has_overtime: bool,
    pub(crate) lowered: Lowered,
    pub(crate) columns: Vec<Column>,
    pub(crate) graph: Result<Graph, TooLarge>,
    batches: OnceLock<Result<Batches, Diagnostic>>,
}

/// What makes the trials of a sample.
pub(crate) enum Trials<'a> {
    Tables(Box<Sampler<'a>>),
    Batches(Batches),
}

impl Model {
    pub fn compile(case: &Case, purpose: Purpose, days_worked: bool) -> Result<Self, Diagnostic> {
        let calls = matches!(purpose, Purpose::Tracing);
        Self::new(case, purpose, Detail { days_worked, calls, ..Detail::default() })
    }

    pub(crate) fn with_overtime(&self, overtime: Overtime) -> Result<Self, Diagnostic> {
        self.variant(self.purpose, Detail { overtime: Some(overtime), ..Detail::default() })
    }

    /// The same case, with its trials ending in another way.
    pub(crate) fn variant(&self, purpose: Purpose, detail: Detail) -> Result<Self, Diagnostic> {
        // The tables could only be larger than those that were too large already.
        let purpose = if self.has_tables() { purpose } else { Purpose::Rolling };
        Self::new(&self.case, purpose, Detail { known: self.lowered.known.clone(), ..detail })
    }

    /// The loop or the background step that each of a few trials is still in when its overtime runs out.
    pub(crate) fn cut_in_first_trials(&self, overtime: Overtime) -> Option<Span> {
        let program = lower(
            &self.case,
            Detail { overtime: Some(overtime), known: self.lowered.known.clone(), ..Detail::default() },
        )
        .ok()?
        .program;
        let stream = Stream::probe();
        let cut = |trial| Roller::new(&program).trial(&mut stream.random(trial), &mut ()).ok()?.cuts.clone();
        cut(0).filter(|first| (1..3).all(|trial| cut(trial).as_ref() == Some(first)))
    }

    pub(crate) fn new(case: &Case, purpose: Purpose, detail: Detail) -> Result<Self, Diagnostic> {
        let has_overtime = detail.overtime.is_some();
        Ok(Self::of(case.clone(), lower(case, detail)?, purpose, has_overtime))
    }

    /// The same program, for another purpose than it was lowered for. Neither can be tracing.
    pub fn prepared_for(self, purpose: Purpose) -> Self {
        Self::of(self.case, self.lowered, purpose, self.has_overtime)
    }

    pub(crate) fn of(case: Case, lowered: Lowered, purpose: Purpose, has_overtime: bool) -> Self {
        let steps = match purpose {
            _ if lowered.ineligible.is_some() => 0,
            Purpose::Sampling { .. } => Budget::FIRST_TABULATING,
            Purpose::Solving => Budget::TABULATING,
            Purpose::Rolling | Purpose::Tracing => 0,
        };
        let (columns, graph) = (Column::all(&lowered.program), Graph::build(&lowered.program, steps));
        let batches = OnceLock::new();
        let mut model = Self { case, purpose, has_overtime, lowered, columns, graph, batches };
        if let (Purpose::Sampling { trials }, Err(TooLarge { is_hopeless: false, .. }), 1..) =
            (purpose, &model.graph, steps)
            && let Some(steps) = model.run_in_batches(trials).and_then(Budget::for_tabulating)
        {
            model.graph = Graph::build(&model.lowered.program, steps);
        }
        model
    }

    /// Why the character can never follow the strategy.
    pub fn ineligible(&self) -> Option<&str> {
        self.lowered.ineligible.as_deref()
    }

    pub fn has_goal(&self) -> bool {
        self.lowered.has_goal
    }

    /// Whether it is sampled from tables, and not in batches.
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

    pub(crate) fn is_cut_at_horizon(&self) -> bool {
        !self.has_overtime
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

    pub fn uses_up(&self) -> &[Name] {
        &self.lowered.uses_up
    }

    /// The loop or the goal that keeps every trial from finishing, however long it runs.
    pub fn never_finishes(&self) -> Option<Span> {
        self.graph.as_ref().ok().filter(|_| self.has_goal())?.never_finishes(&self.lowered.program)
    }

    /// `purpose` keeps one use of a seed, such as a pilot run, apart from the others.
    pub(crate) fn stream(&self, seed: u64, purpose: &str) -> Stream {
        [&self.case.character.name, &self.case.strategy.name]
            .map(|name| Name::new(name))
            .iter()
            .map(|name| &**name)
            .chain([purpose])
            .fold(Stream::new(seed), |stream, part| stream.then(part.as_bytes()))
    }

    /// The program compiled for batches, with the first part of its pilot run.
    fn batches(&self, trials: u64) -> Result<&Batches, Diagnostic> {
        let trials = if let Purpose::Sampling { trials } = self.purpose { trials } else { trials };
        let compile = || Batches::new(&self.lowered.program, &self.columns, trials, Stream::probe());
        self.batches.get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    /// What these trials would take in batches. `None` if the rules go wrong.
    fn run_in_batches(&self, trials: u64) -> Option<Budget> {
        match self.batches(trials) {
            Ok(batches) => Some(batches.cost.times(trials)),
            Err(problem) => problem.is(Cause::TooMuchWork).then_some(Budget::ENDLESS),
        }
    }

    /// Readies the cheaper way to make these trials, and finds what one costs.
    pub(crate) fn ready(&self, trials: u64) -> Result<(Trials<'_>, Cost), Diagnostic> {
        let is_best = |run: Budget| {
            let has_rival = matches!(self.purpose, Purpose::Sampling { .. }) && run.is_worth_beating();
            !has_rival || self.run_in_batches(trials).is_none_or(|rival| run <= rival)
        };
        if let Some((sampler, cost)) = self.sampler(trials)?.filter(|(_, cost)| is_best(cost.times(trials))) {
            return Ok((Trials::Tables(sampler.into()), cost));
        }
        let batches = self.batches(trials)?.clone().ready_for(trials, Stream::probe())?;
        let cost = batches.cost;
        Ok((Trials::Batches(batches), cost))
    }

    /// Readies the tables, if there are any. A rule that goes wrong only rarely is an error too, if the solver can show
    /// that it is reached.
    pub(crate) fn sampler(&self, trials: u64) -> Result<Option<(Sampler<'_>, Cost)>, Diagnostic> {
        let (program, probe) = (&self.lowered.program, Stream::probe());
        let Ok(graph) = &self.graph else { return Ok(None) };
        if graph.faults().any(|problem| !problem.is(Cause::Overflow))
            && let Err(Unsolved::Fault(problem)) = solve(program, graph, &[], SolverBudget::FOR_FAULTS)
            && !problem.is(Cause::Overflow)
        {
            return Err(problem);
        }
        let Some(sampler) = Sampler::new(program, graph, &self.columns, trials) else { return Ok(None) };
        match Cost::of(&sampler, trials, probe) {
            // Rolling names the line best.
            Err(problem) if !problem.is(Cause::TooMuchWork) => self.find_fault_by_rolling().and(Err(problem)),
            cost => Ok(Some((sampler, cost?))),
        }
    }

    /// The same, unless the trials would take too long.
    fn ready_or_refuse(&self, trials: u64) -> Result<(Trials<'_>, Cost), Diagnostic> {
        let (source, cost) = self.ready(trials)?;
        self.refusal(cost, trials).map_or(Ok((source, cost)), Err)
    }

    fn refusal(&self, cost: Cost, trials: u64) -> Option<Diagnostic> {
        cost.refusal(trials).map(|problem| problem.or_at(&self.lowered.program.goal))
    }

    /// Why this many trials would be refused as too slow. An `Err` is a fault in the rules.
    pub fn too_slow_for(&self, trials: u64) -> Result<Option<Diagnostic>, Diagnostic> {
        Ok(self.refusal(self.ready(trials)?.1, trials))
    }

    /// How many of these trials fit into so many ticks, each about a nanosecond. None is worth making if the goal is
    /// out of reach.
    pub fn affordable(&self, trials: u64, ticks: u64) -> Result<u64, Diagnostic> {
        // Any method is many times quicker than rolling, so a short trial saves readying one.
        let mut roller = Roller::within(&self.lowered.program, (ticks / trials * 8 / Ticks::ROLLING) as usize);
        Ok(match roller.trial(&mut Stream::probe().random(0), &mut ()) {
            Ok(_) => trials,
            Err(_) if self.never_finishes().is_some() => 0,
            Err(_) => self.ready(trials)?.1.trials_within(ticks).min(trials),
        })
    }

    fn find_fault_by_rolling(&self) -> Result<(), Diagnostic> {
        Roller::find_fault(&self.lowered.program, &mut Stream::probe().random(0))
    }

    pub(crate) fn figures(&self, measured: &Measured) -> Figures {
        column::figures(&self.lowered, &self.columns, measured, self.case.strategy.steps.len())
    }

    /// Samples from the tables or in batches, whichever is cheaper. `purpose` is empty for the run that is reported.
    /// The errors are those of the trials alone: [`Model::estimate`] also allows for what they missed.
    pub fn sample(&self, trials: u64, seed: u64, purpose: &str, watch: &Watch) -> Result<Figures, Diagnostic> {
        let again = |model: &Self, name: &str| {
            Ok(model.sample_once(self.trials_for_pay(trials), seed, &format!("{purpose} {name}"), watch)?.0)
        };
        self.with_pay(self.sample_once(trials, seed, purpose, watch)?.0, &again, watch)
    }

    /// What the trials found, and what they cost.
    pub(crate) fn sample_once(
        &self,
        trials: u64,
        seed: u64,
        purpose: &str,
        watch: &Watch,
    ) -> Result<(Measured, Budget), Diagnostic> {
        let ((source, cost), stream) = (self.ready_or_refuse(trials)?, self.stream(seed, purpose));
        let (sampling, measured) = match source {
            Trials::Tables(sampler) => (Sampling::Tables, record(&*sampler, &self.columns, trials, stream, watch)?),
            Trials::Batches(batches) => (Sampling::Batches, record(&batches, &self.columns, trials, stream, watch)?),
        };
        let mut measured = Measured { sampled_by: Some(sampling), ..measured };
        measured.units.extend(self.graph.iter().flat_map(Graph::units));
        measured.levels.iter_mut().for_each(|level| level.units.clone_from(&measured.units));
        Ok((measured, cost.times(trials)))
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
        match self.ready_or_refuse(trials)?.0 {
            Trials::Tables(sampler) => all(&*sampler, trials, self.stream(seed, ""), &mut sink),
            Trials::Batches(batches) => all(&batches, trials, self.stream(seed, ""), &mut sink),
        }
    }

    /// The exact figures, or why there are none.
    pub fn solve(&self) -> Result<Figures, Diagnostic> {
        if self.graph.as_ref().map_or(true, Graph::loops_without_time) {
            self.find_fault_by_rolling()?;
        }
        match self.solve_within(SolverBudget::FULL) {
            Ok(solved) => self.with_solved_pay(solved),
            Err(Unsolved::Fault(problem)) => Err(problem),
            Err(Unsolved::TooLarge(TooLarge { why, at, .. })) => {
                Err(Diagnostic::at(&at, format!("this case is too large to solve exactly: {why}"))
                    .help("leave out `exact` to sample it, or shorten the horizon")
                    .naming(&[Field::Exact]))
            }
        }
    }

    /// The exact figures, if they and the distribution of gold cost no more than sampling would.
    pub fn solve_if_cheap(&self) -> Option<Figures> {
        self.with_solved_pay(self.solve_within(SolverBudget::CHEAP).ok().filter(Measured::has_gold_distribution)?).ok()
    }

    pub(crate) fn solve_within(&self, budget: SolverBudget) -> Result<Measured, Unsolved> {
        let (program, graph) =
            (&self.lowered.program, self.graph.as_ref().map_err(|why| Unsolved::TooLarge(why.clone())));
        match graph.and_then(|graph| solve(program, graph, &self.columns, budget)) {
            Err(refusal @ Unsolved::TooLarge(_)) => solve_without_dice(program, &self.columns, budget).ok_or(refusal),
            found => found,
        }
    }

    pub(crate) fn cost_of_following(&self) -> Result<Cost, Diagnostic> {
        let mut roller = Roller::new(&self.lowered.program);
        roller.trial(&mut Stream::probe().random(0), &mut ())?;
        Ok(Cost::ticks(Ticks::ROLLING * roller.steps()))
    }

    /// Rolls one trial die by die, and reports all that happens in it. Each `trial` number has its own dice.
    pub fn follow(&self, seed: u64, trial: u64, report: impl FnMut(Happening)) -> Result<TrialEnd, Diagnostic> {
        let program = &self.lowered.program;
        let mut roller = Roller::new(program);
        let mut follower =
            Follower { report, statement: &program.goal, day: 0.0, purse: as_f64(&program.variables[GOLD].start) };
        let ending = roller.trial(&mut self.stream(seed, "follow").random(trial), &mut follower)?;
        let [gold, days] = [GOLD_COLUMN, DAYS_COLUMN].map(|column| roller.value(&self.columns[column], ending));
        Ok(TrialEnd { finished: ending.finished, gold, days })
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
