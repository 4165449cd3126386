//! Some trials under way, and the values of each column once they have stopped.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::Sampler;
use super::tables::node_of;
use crate::graph::{Junction, Stop};
use crate::program::{Ending, overflow};
use downtime_rules::language::Diagnostic;

pub struct Batch<'s, 'a> {
    sampler: &'s Sampler<'a>,
    /// Where each trial is.
    pub nodes: Vec<usize>,
    /// Each register, and the change in each other lane and counter, for all of the trials in turn.
    totals: Vec<i64>,
    /// Trials, each with the draws that it owes.
    owing: Vec<(usize, i64)>,
    pub values: Vec<Vec<f64>>,
    /// How trials have ended at each node, if any has so far.
    endings: Vec<Option<&'a Ending>>,
}

impl<'a> Sampler<'a> {
    /// How a trial that has stopped ended.
    pub(super) fn ending(&self, stop: usize) -> Result<&'a Ending, Diagnostic> {
        match &self.steps.nodes[stop] {
            Junction::Stop(Stop::End(ending)) => Ok(&self.program.endings[*ending]),
            Junction::Stop(Stop::Fault(problem)) => Err(problem.clone()),
            _ => Err(Diagnostic::new("a trial reached a rule that was thought unreachable")
                .help("please report this rulebook as a fault in downtime")),
        }
    }
}

impl<'s, 'a> Batch<'s, 'a> {
    pub fn new(sampler: &'s Sampler<'a>) -> Self {
        let (values, endings) = (vec![Vec::new(); sampler.columns.len()], vec![None; sampler.is_stop.len()]);
        Self { sampler, nodes: Vec::new(), totals: Vec::new(), owing: Vec::new(), values, endings }
    }

    /// Begins a trial with each of the chosen rows. A row has a cell for each of these totals, and then a node.
    pub fn begin(&mut self, totals: &[usize], rows: &[i64], chosen: &[usize]) {
        let stride = totals.len() + 1;
        self.nodes.clear();
        self.nodes.extend(chosen.iter().map(|row| node_of(&rows[row * stride..][..stride])));
        self.totals.clear();
        for total in 0..self.sampler.schedule.totals {
            match totals.iter().position(|&other| other == total) {
                Some(cell) => self.totals.extend(chosen.iter().map(|row| rows[row * stride + cell])),
                None => self.totals.resize(self.totals.len() + chosen.len(), 0),
            }
        }
    }

    /// One total of every trial.
    pub fn total(&mut self, total: usize) -> &mut [i64] {
        &mut self.totals[total * self.nodes.len()..][..self.nodes.len()]
    }

    pub fn registers(&self, trial: usize) -> impl Iterator<Item = i64> {
        self.totals[trial..].iter().step_by(self.nodes.len()).take(self.sampler.graph.registers).copied()
    }

    /// Makes the draws that add to these trials' registers.
    pub fn settle_registers(&mut self, live: &[usize], random: &mut Xoshiro256PlusPlus) {
        let trials = self.nodes.len();
        for deferred in self.sampler.schedule.deferred.iter().filter(|deferred| deferred.is_prompt) {
            let counts = &mut self.totals[deferred.counter * trials..];
            self.owing.extend(live.iter().map(|&trial| (trial, std::mem::take(&mut counts[trial]))));
            deferred.settle(self.owing.drain(..), &mut self.totals, trials, random);
        }
    }

    /// Makes all the draws that the trials owe.
    pub fn settle(&mut self, random: &mut Xoshiro256PlusPlus) -> Result<(), Diagnostic> {
        let (Sampler { schedule, program, .. }, trials) = (self.sampler, self.nodes.len());
        for deferred in schedule.deferred.iter().rev() {
            self.owing
                .extend(self.totals[deferred.counter * trials..][..trials].iter_mut().map(std::mem::take).enumerate());
            if self.owing.iter().fold(0, |all, (_, owed)| all | owed) >> 32 != 0 {
                return Err(overflow().or_at(&program.goal));
            }
            deferred.settle(self.owing.drain(..), &mut self.totals, trials, random);
        }
        Ok(())
    }

    /// The change in a column's variables, in each trial.
    pub fn changes(&mut self, column: usize) -> &mut [f64] {
        let (Sampler { graph, column_lanes, .. }, trials) = (self.sampler, self.nodes.len());
        let (values, lanes) = (&mut self.values[column], &column_lanes[column]);
        values.clear();
        values.resize(trials, 0.0);
        wide!({
            for &lane in lanes {
                let start = if lane < graph.registers { graph.lanes[lane].start } else { 0 };
                for (value, total) in values.iter_mut().zip(&self.totals[lane * trials..]) {
                    *value += (total - start) as f64;
                }
            }
            if let Some(scale @ 2..) = lanes.first().map(|&lane| graph.lanes[lane].scale) {
                for value in values.iter_mut() {
                    *value /= scale as f64;
                }
            }
        });
        values
    }

    /// Notes that a trial has stopped at this node.
    #[inline]
    pub fn stop_at(&mut self, node: usize) -> Result<&'a Ending, Diagnostic> {
        Ok(match self.endings[node] {
            Some(ending) => ending,
            None => *self.endings[node].insert(self.sampler.ending(node)?),
        })
    }

    /// Each way in which a trial has ended so far.
    pub fn endings(&self) -> impl Iterator<Item = &'a Ending> {
        self.endings.iter().flatten().copied()
    }

    /// Works out the values of trials that have stopped and owe nothing.
    pub fn read(&mut self) -> Result<(), Diagnostic> {
        let (sampler, mut endings) = (self.sampler, Vec::with_capacity(self.nodes.len()));
        for trial in 0..self.nodes.len() {
            endings.push(self.stop_at(self.nodes[trial])?);
        }
        let scale = sampler.graph.lanes[0].scale as f64;
        let clocks: Vec<f64> = self.total(0).iter().map(|&clock| clock as f64 / scale).collect();
        for (place, column) in sampler.columns.iter().enumerate() {
            column.finish(self.changes(place), &clocks, &endings, sampler.program);
        }
        Ok(())
    }
}
