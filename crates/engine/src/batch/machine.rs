//! Takes a batch of trials through the blocks of a program.
//!
//! Each lane waits at one block. The machine sweeps the blocks in order, and runs each for the lanes that wait there, so
//! lanes that part at a branch meet again after it. A lane whose trial ends begins the next.

use std::borrow::Cow;

use fearless_simd::{Level, Simd, dispatch};
use smallvec::SmallVec;

use super::call::Caller;
use super::code::{Code, Exit, ONES, ZEROS};
use super::form::Kind;
use super::lanes::{Generators, LANES, Mask, Register};
use crate::program::{Program, Value, overflow, too_many_steps};
use crate::rolling::Roller;
use downtime_rules::language::{Cause, Diagnostic};

/// The ticks between checks for a stop, and those after which a trial is suspected of never ending.
const BETWEEN_CHECKS: u64 = 2_000_000;
const SUSPICIOUS: u64 = 300_000_000;
/// The weight of symbols at which those that no lane holds are forgotten.
const MOST_SYMBOLS: usize = 1_000_000;

/// How each of some trials ended.
#[derive(Default)]
pub struct Ended {
    pub endings: Vec<usize>,
    /// For each reported variable, its register and what that held.
    pub held: Vec<(usize, Vec<f64>)>,
}

pub struct Machine<'a> {
    program: &'a Program,
    code: &'a Code,
    pub registers: Vec<Register>,
    pub masks: Vec<Mask>,
    pub generators: Generators,
    pub caller: Caller<'a>,
    /// Each lane's trial, and the work that had been done when it began.
    trials: [(usize, u64); LANES],
    begun: usize,
    /// Those of the steps carried out for the whole batch.
    ticks: u64,
    /// How often each block has run.
    runs: Vec<u64>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, code: &'a Code, mut caller: Caller<'a>) -> Self {
        let mut registers = vec![Register::full_of(f64::NAN); code.registers];
        (registers[ZEROS], registers[ONES]) = (Register::full_of(0.0), Register::full_of(1.0));
        Self {
            program,
            code,
            registers,
            masks: vec![Mask::default(); code.masks],
            generators: Generators::new(&mut caller.random),
            caller,
            trials: [(0, 0); LANES],
            begun: 0,
            ticks: 0,
            runs: vec![0; code.blocks.len()],
        }
    }

    /// In ticks.
    pub fn work(&self) -> u64 {
        self.ticks + self.caller.work
    }

    /// What the steps would take for each of these `trials`, now that it has run a `few`. A step takes as long for one
    /// lane as for all of them. But with more lanes a rare block runs more often, up to as often as any other.
    pub fn ticks_a_trial(&self, few: u64, trials: u64) -> u64 {
        let (lanes, most) = (trials.min(LANES as u64).max(few), self.runs.iter().copied().max().unwrap_or(0));
        let blocks = self.code.blocks.iter().zip(&self.runs);
        blocks.map(|(block, runs)| block.ticks * (runs * lanes / few).min(most)).sum::<u64>() / lanes
    }

    /// Runs as many trials as `ended` has room for. `check` says now and then whether to go on.
    pub fn run(
        &mut self,
        level: Level,
        ended: &mut Ended,
        check: &dyn Fn() -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.begun = 0;
        self.begin(&Vec::from_iter(0..=u8::MAX), ended.endings.len());
        // When each block last began to run, and the ticks of a sweep that repeats no loop. Work that is done lane by lane
        // is the same in any order, and is left out of these.
        let (mut entered, mut sweep, mut next_check) = (vec![0; self.code.blocks.len()], 0, self.work());
        while self.masks[..self.code.blocks.len()].iter().any(|lanes| !lanes.is_empty()) {
            sweep =
                dispatch!(level, simd => self.sweep(simd, ended, &mut entered, sweep)).map_err(|problem| *problem)?;
            if self.work() >= next_check {
                check()?;
                self.look_for_endless_trial()?;
                next_check = self.work() + BETWEEN_CHECKS;
            }
            if self.caller.symbols.weight > MOST_SYMBOLS {
                self.forget_symbols();
            }
        }
        Ok(())
    }

    /// Returns the ticks of running each block once, which `last_sweep` is for the sweep before.
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        ended: &mut Ended,
        entered: &mut [u64],
        last_sweep: u64,
    ) -> Result<u64, Box<Diagnostic>> {
        let (code, start, next_check) = (self.code, self.ticks, self.work() + BETWEEN_CHECKS);
        let busy = (LANES as u64).min(ended.endings.len() as u64);
        let (mut next, mut repeated) = (0, 0);
        // Each block is looked at in turn. A processor guesses those tests and runs ahead, where it waits for a search.
        while let Some(block) = code.blocks.get(next) {
            let place = next;
            next += 1;
            entered[place] = self.ticks;
            if !self.masks[place].is_empty() {
                self.run_block(simd, place, ended)?;
            }
            // Going round a loop at once saves each of its lanes a sweep, and keeps all the others waiting.
            for &head in &block.closes {
                let (so_far, round) = (self.ticks - start, self.ticks - entered[head]);
                let sweep = last_sweep.max(so_far - repeated);
                if self.masks[head].count() * sweep > busy * round && self.work() < next_check {
                    (next, repeated) = (head, (repeated + round).min(so_far));
                    break;
                }
            }
        }
        self.ticks += code.blocks.len() as u64 / 2;
        Ok(self.ticks - start - repeated)
    }

    #[inline(always)]
    fn run_block<S: Simd>(&mut self, simd: S, place: usize, ended: &mut Ended) -> Result<(), Box<Diagnostic>> {
        let (block, lanes) = (&self.code.blocks[place], self.masks[place]);
        let groups = lanes.groups();
        for step in &block.steps {
            self.carry_out(simd, step, groups)?;
        }
        self.ticks += groups.share_of(block.ticks);
        self.runs[place] += 1;
        match block.exit {
            Exit::End(ending) => {
                self.masks[place] = Mask::default();
                self.end(lanes, ending, ended);
            }
            Exit::Jump(to) => {
                self.masks[place] = Mask::default();
                self.send(lanes, to);
            }
            Exit::Branch(taken, [yes, no]) => {
                let taken = lanes.and(self.masks[taken]);
                self.masks[place] = Mask::default();
                self.send(taken, yes);
                self.send(lanes.except(taken), no);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn send(&mut self, lanes: Mask, to: usize) {
        self.masks[to] = self.masks[to].or(lanes);
    }

    /// Begins a trial in each of these lanes, until `all` have been begun.
    fn begin(&mut self, lanes: &[u8], all: usize) {
        let (mut started, now, lanes) = (Mask::default(), self.work(), &lanes[..lanes.len().min(all - self.begun)]);
        for &(register, start) in &self.code.starts {
            let register = &mut self.registers[register];
            lanes.iter().for_each(|&lane| register[lane.into()] = start);
        }
        for (trial, &lane) in (self.begun..).zip(lanes) {
            self.trials[usize::from(lane)] = (trial, now);
            started.insert(lane.into());
        }
        self.begun += lanes.len();
        self.send(started, 0);
        for switch in self.code.switches.values() {
            switch.iter().for_each(|&(_, mask)| self.masks[mask] = self.masks[mask].except(started));
            self.send(started, switch[0].1);
        }
    }

    #[inline(never)]
    fn end(&mut self, lanes: Mask, ending: usize, ended: &mut Ended) {
        let lanes = SmallVec::<[u8; LANES]>::from_iter(lanes.lanes().map(|lane| lane as u8));
        let trials = || lanes.iter().map(|&lane| (usize::from(lane), self.trials[usize::from(lane)].0));
        trials().for_each(|(_, trial)| ended.endings[trial] = ending);
        for (register, values) in &mut ended.held {
            let (register, values) = (&self.registers[*register], &mut values[..]);
            trials().for_each(|(lane, trial)| values[trial] = register[lane]);
        }
        self.begin(&lanes, ended.endings.len());
    }

    /// Hands the oldest trial to the roller if it has gone on for long, to be held to the limits on a single trial.
    fn look_for_endless_trial(&mut self) -> Result<(), Diagnostic> {
        let places = self.masks.iter().zip(&self.code.blocks);
        let lanes = places.flat_map(|(lanes, block)| lanes.lanes().map(move |lane| (lane, block.at)));
        let oldest = lanes.min_by_key(|&(lane, _)| self.trials[lane].1);
        let Some((lane, at)) = oldest.filter(|&(lane, _)| self.work() - self.trials[lane].1 > SUSPICIOUS) else {
            return Ok(());
        };
        let mut roller = Roller::new(self.program);
        for held in &self.code.variables {
            let value =
                held.as_ref().map(|held| held.form.decode(self.registers[held.register][lane], &self.caller.symbols));
            let value = value.unwrap_or(Some(Value::Unset));
            roller.variables.push(value.ok_or_else(|| overflow().or_at(&self.program.code[at].span))?);
        }
        for (&var, switch) in &self.code.switches {
            let own = switch.iter().filter(|(_, mask)| self.masks[*mask].lanes().any(|other| other == lane));
            own.for_each(|(value, _)| roller.variables[var] = value.clone());
        }
        match roller.go_on_from(at, &mut self.caller.random, &mut ()) {
            Err(problem) if problem.is(Cause::Overflow) => {
                return Err(too_many_steps().or_at(&self.program.code[at].span));
            }
            outcome => outcome?,
        };
        let now = self.work();
        self.trials.iter_mut().for_each(|(_, begun)| *begun = now);
        Ok(())
    }

    /// Numbers afresh the symbols that variables hold. Between sweeps nothing else holds any.
    fn forget_symbols(&mut self) {
        let old = self.caller.symbols.forget_own();
        if let Cow::Owned(memories) = &mut self.caller.memories {
            memories.fill(Default::default());
        }
        for held in self.code.variables.iter().flatten().filter(|held| held.form.kind == Kind::Symbol) {
            for number in self.registers[held.register].0.as_flattened_mut() {
                let value = held.form.decode(*number, &old).unwrap_or(Value::Unset);
                *number = held.form.encode(value, &mut self.caller.symbols);
            }
        }
    }
}
