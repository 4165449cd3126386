//! Takes a batch of trials through the blocks of a program.
//!
//! Each lane waits at one block. The machine sweeps the blocks in order, and runs each for the lanes that wait there, so
//! lanes that part at a branch meet again after it. A lane whose trial ends begins the next.

use std::borrow::Cow;

use fearless_simd::{Level, Simd, dispatch};

use super::call::Caller;
use super::code::{Code, Exit, ONES, RUNNING, ZEROS};
use super::form::Kind;
use super::lanes::{Generators, LANES, Mask, Register};
use crate::budget::Ticks;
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
    /// The lanes at each block, and a bit for each block that has any.
    waiting: Vec<Mask>,
    occupied: Vec<u64>,
    /// Each lane's trial, and the work that had been done when it began.
    trials: [(usize, u64); LANES],
    begun: usize,
    /// The steps carried out for the whole batch.
    pub steps: u64,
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
            waiting: vec![Mask::default(); code.blocks.len()],
            occupied: vec![0; code.blocks.len().div_ceil(64)],
            trials: [(0, 0); LANES],
            begun: 0,
            steps: 0,
        }
    }

    /// In ticks.
    pub fn work(&self) -> u64 {
        self.steps * Ticks::BATCH + self.caller.work
    }

    /// Runs as many trials as `ended` has room for. `check` says now and then whether to go on.
    pub fn run(
        &mut self,
        level: Level,
        ended: &mut Ended,
        check: &dyn Fn() -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.begun = 0;
        self.begin(0..LANES, ended.endings.len());
        // When each block last began to run, and the work of a sweep that repeats no loop.
        let (mut entered, mut sweep, mut next_check) = (vec![0; self.code.blocks.len()], 0, self.work());
        while self.next_block(0).is_some() {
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

    /// Returns the work of running each block once, which `last_sweep` is for the sweep before.
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        ended: &mut Ended,
        entered: &mut [u64],
        last_sweep: u64,
    ) -> Result<u64, Box<Diagnostic>> {
        let (code, start) = (self.code, self.work());
        let busy = (LANES as u64).min(ended.endings.len() as u64);
        let (mut from, mut furthest, mut once) = (0, 0, 0);
        while let Some(place) = self.next_block(from) {
            let (block, lanes) = (&code.blocks[place], std::mem::take(&mut self.waiting[place]));
            self.occupied[place / 64] &= !(1 << (place % 64));
            (self.masks[RUNNING], entered[place], from) = (lanes, self.work(), place + 1);
            for step in &block.steps {
                self.carry_out(simd, step)?;
            }
            self.steps += 1 + block.steps.len() as u64;
            once += if place >= furthest { self.work() - entered[place] } else { 0 };
            furthest = furthest.max(from);
            match block.exit {
                Exit::End(ending) => self.end(lanes, ending, ended),
                Exit::Branch(taken, [yes, no]) => {
                    self.send(self.masks[taken], yes);
                    self.send(lanes.except(self.masks[taken]), no);
                    // Going round a loop at once saves each of its lanes a sweep, and keeps all the others waiting.
                    let head = yes.min(no);
                    if head <= place
                        && self.waiting[head].count() * last_sweep.max(once) > busy * (self.work() - entered[head])
                        && self.work() - start < BETWEEN_CHECKS
                    {
                        from = head;
                    }
                }
            }
        }
        Ok(once)
    }

    #[inline(always)]
    fn next_block(&self, from: usize) -> Option<usize> {
        // A processor guesses this test and runs ahead, where it would have to wait for the search below.
        if self.occupied.get(from / 64)? >> (from % 64) & 1 == 1 {
            return Some(from);
        }
        let (mut word, mut wanted) = (from / 64, u64::MAX << (from % 64));
        while self.occupied.get(word)? & wanted == 0 {
            (word, wanted) = (word + 1, u64::MAX);
        }
        Some(64 * word + (self.occupied[word] & wanted).trailing_zeros() as usize)
    }

    #[inline(always)]
    fn send(&mut self, lanes: Mask, block: usize) {
        self.waiting[block] = self.waiting[block].or(lanes);
        self.occupied[block / 64] |= u64::from(!lanes.is_empty()) << (block % 64);
    }

    /// Begins a trial in each of these lanes, until `all` have been begun.
    fn begin(&mut self, lanes: impl Iterator<Item = usize>, all: usize) {
        let (mut started, now) = (Mask::default(), self.work());
        for lane in lanes.take(all - self.begun) {
            self.code.starts.iter().for_each(|&(register, start)| self.registers[register][lane] = start);
            self.trials[lane] = (self.begun, now);
            self.begun += 1;
            started.insert(lane);
        }
        self.send(started, 0);
    }

    #[inline(never)]
    fn end(&mut self, lanes: Mask, ending: usize, ended: &mut Ended) {
        for lane in lanes.lanes() {
            let (trial, _) = self.trials[lane];
            ended.endings[trial] = ending;
            ended.held.iter_mut().for_each(|(register, values)| values[trial] = self.registers[*register][lane]);
        }
        self.begin(lanes.lanes(), ended.endings.len());
    }

    /// Hands the oldest trial to the roller if it has gone on for long, to be held to the limits on a single trial.
    fn look_for_endless_trial(&mut self) -> Result<(), Diagnostic> {
        let places = self.waiting.iter().zip(&self.code.blocks);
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
