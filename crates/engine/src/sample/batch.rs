//! Turns the rows of trials that have stopped into the values of each column.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::Sampler;
use crate::graph::{Junction, Stop};
use crate::program::{Ending, overflow};
use downtime_rules::language::Diagnostic;

pub struct Batch<'s, 'a> {
    sampler: &'s Sampler<'a>,
    trials: usize,
    /// The change in each lane and counter, for all of the trials in turn.
    totals: Vec<i64>,
    /// Trials, each with the draws that it owes.
    owing: Vec<(usize, i64)>,
    values: Vec<Vec<f64>>,
    /// Whether any trial so far has come to each stop.
    stopped_at: Vec<bool>,
}

impl<'a> Sampler<'a> {
    /// How a trial that has stopped ended.
    #[inline]
    pub(super) fn ending(&self, stop: usize) -> Result<&'a Ending, Box<Diagnostic>> {
        match &self.schedule.network.nodes[self.nodes[stop]] {
            Junction::Stop(Stop::End(ending)) => Ok(&self.program.endings[*ending]),
            Junction::Stop(Stop::Fault(problem)) => Err(Box::new(problem.clone())),
            _ => {
                let problem = Diagnostic::new("a trial reached a rule that was thought unreachable");
                Err(Box::new(problem.help("please report this rulebook as a fault in downtime")))
            }
        }
    }
}

impl<'s, 'a> Batch<'s, 'a> {
    pub fn new(sampler: &'s Sampler<'a>) -> Self {
        Self {
            sampler,
            trials: 0,
            totals: Vec::new(),
            owing: Vec::new(),
            values: vec![Vec::new(); sampler.columns.len()],
            stopped_at: vec![false; sampler.stops],
        }
    }

    pub fn begin(&mut self, trials: usize) {
        self.trials = trials;
        self.totals.clear();
        self.totals.resize(trials * self.sampler.schedule.totals, 0);
    }

    /// Makes the draws that add to registers, for the rows that start at these places.
    pub fn settle_registers(&mut self, rows: &mut [i64], starts: &[u32], random: &mut Xoshiro256PlusPlus) {
        let (Sampler { graph, schedule, stride, .. }, trials) = (self.sampler, self.trials);
        for deferred in schedule.deferred.iter().filter(|deferred| deferred.is_prompt) {
            let Some(cell) = schedule.cells.iter().position(|&total| total == deferred.counter) else { continue };
            let places = || starts.iter().map(|&start| (start as usize, (start / *stride as u32) as usize));
            let owed =
                places().map(|(start, trial)| (trial, std::mem::take(&mut rows[start + graph.registers + cell])));
            self.owing.extend(owed);
            deferred.settle(self.owing.drain(..), &mut self.totals, trials, random);
            for lane in 1..graph.registers {
                places().for_each(|(start, trial)| {
                    rows[start + lane] += std::mem::take(&mut self.totals[lane * trials + trial])
                });
            }
        }
    }

    /// Moves the changes in each row's lanes into the totals, and makes the other draws that it owes.
    pub fn settle(&mut self, rows: &[i64], random: &mut Xoshiro256PlusPlus) -> Result<(), Diagnostic> {
        let (Sampler { graph, schedule, stride, program, .. }, trials) = (self.sampler, self.trials);
        for (cell, total) in (0..graph.registers).chain(schedule.cells.iter().copied()).enumerate() {
            let pairs = self.totals[total * trials..].iter_mut().zip(rows.chunks_exact(*stride).map(|row| row[cell]));
            if cell < graph.registers {
                let start = graph.lanes[cell].start;
                pairs.for_each(|(total, value)| *total = value - start);
            } else {
                pairs.for_each(|(total, value)| *total += value);
            }
        }
        for deferred in schedule.deferred.iter().rev().filter(|deferred| !deferred.is_prompt) {
            self.owing
                .extend(self.totals[deferred.counter * trials..][..trials].iter_mut().map(std::mem::take).enumerate());
            if self.owing.iter().fold(0, |all, (_, owed)| all | owed) >> 32 != 0 {
                return Err(overflow().or_at(&program.goal));
            }
            deferred.settle(self.owing.drain(..), &mut self.totals, trials, random);
        }
        Ok(())
    }

    /// Forgets the registers that [`Batch::settle`] took in, so that the trials can go on.
    pub fn resume(&mut self) {
        self.totals[..self.sampler.graph.registers * self.trials].fill(0);
    }

    /// The change in a column's variables, in each trial.
    pub fn changes(&mut self, column: usize) -> &mut [f64] {
        let (values, lanes) = (&mut self.values[column], &self.sampler.column_lanes[column]);
        values.clear();
        values.resize(self.trials, 0.0);
        for lane in lanes {
            values
                .iter_mut()
                .zip(&self.totals[lane * self.trials..])
                .for_each(|(value, total)| *value += *total as f64);
        }
        if let Some(scale @ 2..) = lanes.first().map(|&lane| self.sampler.graph.lanes[lane].scale) {
            values.iter_mut().for_each(|value| *value /= scale as f64);
        }
        values
    }

    /// Each way in which a trial has ended so far.
    pub fn endings(&self) -> impl Iterator<Item = &'a Ending> {
        (0..self.stopped_at.len())
            .filter(|&stop| self.stopped_at[stop])
            .filter_map(|stop| self.sampler.ending(stop).ok())
    }

    pub fn read(&mut self, rows: &[i64], random: &mut Xoshiro256PlusPlus) -> Result<&mut [Vec<f64>], Diagnostic> {
        let sampler = self.sampler;
        self.settle(rows, random)?;
        let mut endings = Vec::with_capacity(self.trials);
        for row in rows.chunks_exact(sampler.stride) {
            let stop = row[sampler.stride - 1] as usize;
            self.stopped_at[stop] = true;
            endings.push(sampler.ending(stop).map_err(|problem| *problem)?);
        }
        let scale = sampler.graph.lanes[0].scale as f64;
        let clocks: Vec<f64> = self.totals[..self.trials].iter().map(|&clock| clock as f64 / scale).collect();
        for (place, column) in sampler.columns.iter().enumerate() {
            column.finish(self.changes(place), &clocks, &endings, sampler.program);
        }
        Ok(&mut self.values)
    }
}
