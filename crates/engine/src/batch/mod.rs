//! Runs any program quickly, by giving each instruction a whole batch of trials. This serves what fits no tables.
//!
//! Types are inferred once, so that no step checks a unit or reduces a fraction, and each value is one float in a lane.

mod arguments;
mod arithmetic;
mod call;
mod code;
mod compile;
mod expression;
mod form;
mod ladder;
mod lanes;
mod machine;
mod memory;
mod order;
mod step;
mod switches;
mod types;

pub use types::Type;

use std::borrow::Cow;
use std::sync::Arc;

use fearless_simd::Level;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::call::Caller;
use self::code::Code;
use self::form::{Form, Kind, Numbered, Symbols};
use self::lanes::LANES;
use self::machine::{Ended, Machine};
use self::memory::Memory;
use crate::budget::{Budget, Cost, Ticks};
use crate::column::{Column, tidy};
use crate::program::{CLOCK, Ending, GOLD, Odds, Program, Value, Var, overflow};
use crate::record::{BATCH, Sink, Source, Stream};
use crate::rolling::as_f64;
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::{Dimension, Number};

/// The lanes are drained after this many trials, which bounds the memory for their results.
const TRIALS_AT_ONCE: u64 = 16_384;

#[derive(Clone)]
pub struct Batches {
    program: Arc<Program>,
    code: Arc<Code>,
    columns: Vec<Column>,
    /// What the pilot has met so far.
    symbols: Numbered,
    memories: Vec<Memory>,
    piloted: u64,
    pub cost: Cost,
    /// The instructions to use.
    level: Level,
}

impl Batches {
    /// Compiles a program, and tries enough of its `trials` to know what one costs.
    pub fn new(program: &Program, columns: &[Column], trials: u64, stream: Stream) -> Result<Self, Diagnostic> {
        let mut program = program.clone();
        program.shorten_rolls();
        program.settle_waits();
        let (code, symbols) = compile::compile(&program);
        let mut batches = Self {
            memories: vec![Default::default(); code.calls.len()],
            program: program.into(),
            code: code.into(),
            columns: columns.to_vec(),
            symbols,
            piloted: 0,
            cost: Cost::ticks(1),
            level: Level::new(),
        };
        // One trial finds an endless loop far sooner than a full batch would.
        let alone = batches.pilot(1, trials, stream)?.work;
        batches.pilot((Budget::PILOT / alone.max(1)).clamp(1, LANES as u64).min(trials), trials, stream)?;
        Ok(batches)
    }

    /// Goes on with the pilot, for a small share of the `trials`, while it still meets much that is new.
    pub fn ready_for(mut self, trials: u64, stream: Stream) -> Result<Self, Diagnostic> {
        while !self.code.calls.is_empty() && 16 * self.piloted < trials {
            let Piloted { work, learnt } = self.pilot(self.piloted.min(TRIALS_AT_ONCE), trials, stream)?;
            if 32 * learnt <= work {
                break;
            }
        }
        Ok(self)
    }

    fn pilot(&mut self, count: u64, trials: u64, stream: Stream) -> Result<Piloted, Diagnostic> {
        let memories = Cow::Owned(std::mem::take(&mut self.memories));
        let mut machine = self.machine(memories, stream.random(self.piloted));
        machine.caller.odds.budget = Budget::for_odds(trials);
        machine.run(self.level, &mut Ended { endings: vec![0; count as usize], held: Vec::new() }, &|| Ok(()))?;
        let shared = machine.ticks_a_trial(count, trials);
        let Caller { memories, symbols, work, learnt, .. } = machine.caller;
        // What was learnt is not worked out again.
        let cost = Cost::ticks(shared + (work - learnt) / count + Ticks::RECORDING * self.columns.len() as u64);
        let piloted = Piloted { work: work + shared * count, learnt };
        let (mut memories, symbols) = (memories.into_owned(), symbols.own);
        memories.iter_mut().for_each(Memory::build_ladder);
        self.symbols.extend(symbols);
        (self.memories, self.cost, self.piloted) = (memories, cost, self.piloted + count);
        Ok(piloted)
    }

    fn machine<'a>(&'a self, memories: Cow<'a, [Memory]>, random: Xoshiro256PlusPlus) -> Machine<'a> {
        let arguments = self.code.calls.iter().map(|call| call.arguments.len()).max().unwrap_or(0);
        let odds = Odds { variables: vec![Value::Unset; self.program.variables.len() + arguments], budget: 0 };
        let symbols = Symbols::beyond(&self.symbols);
        let (calls, listed) = (&self.code.calls, [0; LANES + 8]);
        let caller = Caller { calls, memories, symbols, odds, random, work: 0, learnt: 0, listed };
        Machine::new(&self.program, &self.code, caller)
    }

    /// The variables that the columns are made of, each with its register and its form.
    fn reported(&self) -> impl Iterator<Item = (Var, usize, &Form)> {
        let outputs = self.code.variables.iter().enumerate().filter(|(var, _)| self.program.variables[*var].is_output);
        outputs.filter_map(|(var, held)| held.as_ref().map(|held| (var, held.register, &held.form)))
    }

    /// Turns what a variable's register held into the change in the variable.
    fn changes(&self, var: Var, form: &Form, held: &mut [f64]) -> Result<(), Diagnostic> {
        let start = form.count(&self.program.variables[var].start.amount()?.number);
        let (top, bottom) = form.unit.parts().map_or((1.0, 1.0), |(top, bottom)| (top as f64, bottom as f64));
        let fits = wide!({
            let (mut fits, is_float) = (true, form.is_float());
            for value in held {
                let change = (*value - start) * top / bottom;
                *value = if is_float { tidy(change) } else { change };
                fits &= change.abs() <= Number::LARGEST as f64;
            }
            fits
        });
        fits.then_some(()).ok_or_else(|| overflow().or_at(self.program.last_change_to(var)))
    }

    fn record(&self, ended: &mut Ended, symbols: &Symbols, sink: &mut impl Sink) -> Result<(), Diagnostic> {
        let mut changes: Vec<&[f64]> = vec![&[]; self.program.variables.len()];
        for ((var, _, form), (_, held)) in self.reported().zip(&mut ended.held) {
            match form.kind {
                Kind::Amount { dimension, .. } => {
                    self.changes(var, form, held)?;
                    if ![CLOCK, GOLD].contains(&var) && dimension != Dimension::PLAIN {
                        sink.counts_in(var, dimension);
                    }
                }
                _ => {
                    let start = as_f64(&self.program.variables[var].start);
                    let number = |held: f64| form.decode(held, symbols).map_or(0.0, |value| as_f64(&value));
                    held.iter_mut().for_each(|value| *value = number(*value) - start);
                }
            }
            changes[var] = held;
        }
        let mut is_met = vec![false; self.program.endings.len()];
        ended.endings.iter().for_each(|&ending| is_met[ending] = true);
        self.program
            .endings
            .iter()
            .zip(is_met)
            .filter(|(_, is_met)| *is_met)
            .for_each(|(ending, _)| sink.ended(ending));

        let mut rows = vec![Vec::new(); self.columns.len()];
        for (first, endings) in (0..).step_by(BATCH).zip(ended.endings.chunks(BATCH)) {
            let endings: Vec<&Ending> = endings.iter().map(|&ending| &self.program.endings[ending]).collect();
            let of = |var: Var| &changes[var][first..first + endings.len()];
            for (values, column) in rows.iter_mut().zip(&self.columns) {
                values.clear();
                values.resize(endings.len(), 0.0);
                for (place, &var) in column.vars.iter().filter(|&&var| !changes[var].is_empty()).enumerate() {
                    let pairs = values.iter_mut().zip(of(var));
                    match place {
                        0 => pairs.for_each(|(sum, change)| *sum = *change),
                        _ => wide!(for (sum, change) in pairs {
                            *sum = tidy(*sum + change);
                        }),
                    }
                }
                column.finish(values, of(CLOCK), &endings, &self.program);
            }
            sink.rows(&mut rows)?;
        }
        Ok(())
    }
}

/// The ticks that a part of the pilot took, and those of them that went on what it then remembered.
struct Piloted {
    work: u64,
    learnt: u64,
}

impl Source for Batches {
    const LEAST_CHUNK: u64 = 2048;
    const MOST_CHUNK: u64 = 1 << 20;

    fn trials<S: Sink>(&self, count: u64, random: &mut Xoshiro256PlusPlus, sink: &mut S) -> Result<u64, Diagnostic> {
        let mut machine = self.machine(Cow::Borrowed(&self.memories[..]), random.clone());
        let held = self.reported().map(|(_, register, _)| (register, Vec::new())).collect();
        let mut ended = Ended { endings: Vec::new(), held };
        for done in (0..count).step_by(TRIALS_AT_ONCE as usize) {
            let trials = TRIALS_AT_ONCE.min(count - done) as usize;
            ended.endings.resize(trials, 0);
            ended.held.iter_mut().for_each(|(_, values)| values.resize(trials, 0.0));
            machine.run(self.level, &mut ended, &|| sink.check())?;
            self.record(&mut ended, &machine.caller.symbols, sink)?;
        }
        Ok(machine.work())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::lower::{Detail, lower};
    use crate::record::record;
    use downtime_rules::language::Span;
    use downtime_rules::scenario::{Overrides, Scenario};

    #[test]
    fn the_narrowest_instructions_give_the_same_figures_as_the_widest() {
        let rules = "```downtime\nstock fame\nactivity job\n  spend d3 days costing round(gold / 7, 1 cp)\n  \
                     fame = max(0, min(fame + 2d6 - 7, 9))\n  earn gold * (fame)d4 / 90 + 10d10 * 1 sp\n```";
        let scenario = "rulebooks = ['a.md']\n[characters.a]\ngold = '9 gp'\n[strategies.a]\nsteps = ['a.job']";
        let files = |_: &Path| Ok(Span::whole("a.md", rules));
        let scenario = Scenario::parse(&Span::whole("a.toml", scenario), Path::new(""), &Overrides::default(), &files);
        let program = lower(&scenario.unwrap().cases()[0], Detail::default()).unwrap().program;
        let columns = Column::all(&program);
        let [narrow, wide] = [Level::baseline(), Level::new()].map(|level| {
            let batches = Batches { level, ..Batches::new(&program, &columns, 3000, Stream::probe()).unwrap() };
            let found = record(&batches, &columns, 3000, Stream::new(1), &Default::default()).unwrap().found;
            Vec::from_iter(found.into_iter().flatten().map(|found| found.measure))
        });
        assert!(wide[0].sd > 0.0 && narrow == wide);
    }
}
