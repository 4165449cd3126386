//! Samples trials from outcome tables. It knows nothing of the language.

mod alias;
mod deferred;
mod station;
mod sums;
mod timeline;
mod walk;

use std::sync::OnceLock;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::deferred::Deferring;
use self::station::{Station, Table};
use super::column::Column;
use super::graph::{Graph, Junction, LANE_LIMIT, Limits, Network, Spread, Stop, Weight};
use super::program::{Ending, Program, overflow};
use super::record::{BATCH, Sink, Source};
use crate::language::Diagnostic;

/// An outcome this unlikely is far below the step between two 64-bit draws, and is left out of a table.
const NEGLIGIBLE: f64 = 1e-22;

impl Weight for Spread {
    /// The width of a row.
    type Context = usize;

    fn nothing(width: &usize) -> Self {
        Self::empty(*width)
    }

    fn certain(width: &usize) -> Self {
        Self::point(&vec![0; *width], 1.0)
    }

    fn mass(&self) -> f64 {
        self.total()
    }

    fn outcomes(&self) -> usize {
        self.len()
    }

    fn has_room(&self) -> bool {
        self.largest() <= LANE_LIMIT
    }

    fn add_product(&mut self, first: &Self, second: &Self, _: &mut usize) -> usize {
        self.add_product(first, second, NEGLIGIBLE) / 16
    }
}

/// Where a column's value comes from.
struct Reading {
    lanes: Vec<usize>,
    scale: f64,
    is_plain: bool,
}

/// Tables are made when a trial first needs them. Each depends only on its place, so threads cannot change it.
pub struct Sampler<'a> {
    program: &'a Program,
    graph: &'a Graph,
    columns: &'a [Column],
    readings: Vec<Reading>,
    plan: Deferring,
    /// The length of a trial's row: the registers, the other cells, and last the number of its node.
    stride: usize,
    /// Nodes by their number in a row, with the stops first, and each node's number.
    nodes: Vec<usize>,
    numbers: Vec<usize>,
    stops: usize,
    /// The first draw, which knows every register and so may be the whole trial.
    first: Table,
    stations: Vec<OnceLock<Station>>,
    largest_steps: Vec<i64>,
    /// For the tables of stations.
    limits: Limits,
    reach: i64,
}

impl<'a> Sampler<'a> {
    /// The more trials there are to come, the more work goes into the tables.
    pub fn new(program: &'a Program, graph: &'a Graph, columns: &'a [Column], trials: u64) -> Self {
        let trials = trials.min(1 << 32) as usize;
        let widest = if trials < 2_000_000 { 1024 } else { 4096 };
        let cells = (graph.registers..graph.lanes.len()).collect();
        let mut plan =
            Deferring { network: Network::new(graph), cells, totals: graph.lanes.len(), deferred: Vec::new() };
        plan.defer(widest);
        let loops = Limits { outcomes: 8192, work: (trials * 8).clamp(200_000, 4_000_000), least_mass: NEGLIGIBLE };
        plan.network.sum_up_loops(graph.start, loops, &mut plan.cells.len());
        plan.defer(widest);
        let network = &plan.network;

        let is_stop = |node: &usize| matches!(network.nodes[*node], Junction::Stop(_));
        let (mut nodes, others): (Vec<usize>, Vec<usize>) = (0..network.nodes.len()).partition(is_stop);
        let (stops, mut numbers) = (nodes.len(), vec![0; network.nodes.len()]);
        let outcomes = (trials / 1000 / (8 + others.len())).clamp(8, 128);
        let limits = Limits { outcomes, work: 16 * outcomes, least_mass: 1.0 / outcomes as f64 };
        let reach = if trials / (8 + others.len()) < 500 { 0 } else { 64 };
        nodes.extend(others);
        nodes.iter().enumerate().for_each(|(number, &node)| numbers[node] = number);

        let stride = (graph.registers + plan.cells.len() + 1).next_multiple_of(2);
        let bounds = graph.lanes[..graph.registers].iter().map(|lane| (lane.start, lane.start)).collect();
        let whole_trial = Limits {
            outcomes: (trials / 16).clamp(256, 32_768),
            work: trials.clamp(5000, 2_000_000),
            least_mass: 1e-7,
        };
        let mut first = network.sweep(graph.start, &bounds, whole_trial, &mut plan.cells.len());
        if first.gave_up && first.links.iter().map(|link| link.weight.len()).sum::<usize>() > 1024 {
            first = network.sweep(
                graph.start,
                &bounds,
                Limits { outcomes: 512, least_mass: 1e-3, ..whole_trial },
                &mut plan.cells.len(),
            );
        }
        let reading = |column: &Column| {
            let lanes = graph.lanes_of(&column.vars);
            Reading {
                scale: lanes.first().map_or(1.0, |&lane| graph.lanes[lane].scale as f64),
                lanes,
                is_plain: column.is_plain_change(program),
            }
        };
        Self {
            program,
            graph,
            columns,
            readings: columns.iter().map(reading).collect(),
            stride,
            first: Table::new(&first.links, stride, |node| numbers[node]),
            stations: nodes.iter().map(|_| OnceLock::new()).collect(),
            largest_steps: (0..graph.registers)
                .map(|lane| network.all_links().map(|link| link.adds[lane].abs()).max().unwrap_or(0))
                .collect(),
            plan,
            nodes,
            numbers,
            stops,
            limits,
            reach,
        }
    }

    #[cold]
    fn make_station(&self, number: usize) -> &Station {
        self.stations[number]
            .get_or_init(|| Station::new(&self.plan.network, self.nodes[number], &self.largest_steps, self.reach))
    }

    #[cold]
    fn make_table<'s>(&self, number: usize, station: &'s Station, table: usize) -> &'s Table {
        station.tables[table].get_or_init(|| {
            let (network, node) = (&self.plan.network, self.nodes[number]);
            let mut bounds = network.bounds_at(node);
            station.narrow(table, &mut bounds);
            Table::new(
                &network.sweep(node, &bounds, self.limits, &mut self.plan.cells.len()).links,
                self.stride,
                |node| self.numbers[node],
            )
        })
    }

    fn starting_row(&self) -> Vec<i64> {
        (0..self.stride)
            .map(|cell| if cell < self.graph.registers { self.graph.lanes[cell].start } else { 0 })
            .collect()
    }

    /// How a trial that has stopped ended.
    #[inline]
    fn ending(&self, row: &[i64]) -> Result<&'a Ending, Diagnostic> {
        match &self.plan.network.nodes[self.nodes[row[self.stride - 1] as usize]] {
            Junction::Stop(Stop::End(ending)) => Ok(&self.program.endings[*ending]),
            Junction::Stop(Stop::Fault(problem)) => Err(problem.clone()),
            _ => Err(Diagnostic::new("a trial reached a rule that was thought unreachable")
                .help("please report this rulebook as a fault in downtime")),
        }
    }

    /// Adds the changes in a row to a trial's totals, and makes the draws that it owes.
    #[inline]
    fn settle(&self, row: &[i64], totals: &mut [i64], random: &mut Xoshiro256PlusPlus) -> Result<(), Diagnostic> {
        let (registers, cells) = row.split_at(self.graph.registers);
        for ((total, value), lane) in totals.iter_mut().zip(registers).zip(&self.graph.lanes) {
            *total = value - lane.start;
        }
        self.plan.cells.iter().zip(cells).for_each(|(&total, value)| totals[total] += value);
        for deferred in self.plan.deferred.iter().rev() {
            if totals[deferred.counter] > i64::from(u32::MAX) {
                return Err(overflow().or_at(&self.program.goal));
            }
            deferred.settle(totals, random);
        }
        Ok(())
    }

    /// Fills each column with the values of trials that have stopped.
    fn read(
        &self,
        rows: &[i64],
        random: &mut Xoshiro256PlusPlus,
        totals: &mut Vec<i64>,
        values: &mut [Vec<f64>],
    ) -> Result<(), Diagnostic> {
        let (width, count) = (self.plan.totals, rows.len() / self.stride);
        totals.clear();
        totals.resize(count * width, 0);
        let mut endings = Vec::with_capacity(count);
        for (row, totals) in rows.chunks_exact(self.stride).zip(totals.chunks_exact_mut(width)) {
            self.settle(row, totals, random)?;
            endings.push((self.ending(row)?, totals[0] as f64 / self.graph.lanes[0].scale as f64));
        }
        for ((column, reading), values) in self.columns.iter().zip(&self.readings).zip(values) {
            values.clear();
            values.resize(count, 0.0);
            for &lane in &reading.lanes {
                values
                    .iter_mut()
                    .zip(totals.chunks_exact(width))
                    .for_each(|(value, totals)| *value += totals[lane] as f64);
            }
            if reading.scale != 1.0 {
                values.iter_mut().for_each(|value| *value /= reading.scale);
            }
            if !reading.is_plain {
                let finish = |(value, (ending, clock)): (&mut f64, &(&Ending, f64))| {
                    *value = column.value(*value, *clock, ending, self.program.horizon)
                };
                values.iter_mut().zip(&endings).for_each(finish);
            }
        }
        Ok(())
    }
}

impl Source for Sampler<'_> {
    const LEAST_CHUNK: u64 = 4096;
    const MOST_CHUNK: u64 = 1 << 21;

    fn trials<S: Sink>(&self, count: u64, random: &mut Xoshiro256PlusPlus, sink: &mut S) -> Result<(), Diagnostic> {
        let (stride, start) = (self.stride, self.starting_row());
        let mut firsts: Vec<i64> = self.first.rows.chunks_exact(stride).flat_map(|_| &start).copied().collect();
        firsts
            .chunks_exact_mut(stride)
            .zip(self.first.rows.chunks_exact(stride))
            .for_each(|(row, outcome)| walk::apply(row, outcome));
        // Where the first draw is the whole trial, it is enough to count the hits on each outcome.
        let is_whole =
            |row: &[i64]| S::COUNTS && self.plan.deferred.is_empty() && (row[stride - 1] as usize) < self.stops;
        let whole: Vec<bool> = firsts.chunks_exact(stride).map(is_whole).collect();
        let mut hits = vec![0u32; self.first.alias.len()];

        let (mut rows, mut totals, mut values) = (Vec::new(), Vec::new(), vec![Vec::new(); self.columns.len()]);
        for done in (0..count).step_by(BATCH) {
            rows.clear();
            let mut local = random.clone();
            for _ in 0..(count - done).min(BATCH as u64) {
                let outcome = self.first.alias.pick(local.next_u64());
                hits[outcome] += 1;
                if !whole[outcome] {
                    rows.extend_from_slice(&firsts[outcome * stride..][..stride]);
                }
            }
            *random = local;
            if !rows.is_empty() {
                sink.check()?;
                self.walk(&mut rows, random)?;
                self.read(&rows, random, &mut totals, &mut values)?;
                sink.rows(&mut values)?;
            }
        }
        let hit: Vec<usize> = (0..hits.len()).filter(|&outcome| whole[outcome] && hits[outcome] > 0).collect();
        let rows: Vec<i64> = hit.iter().flat_map(|&outcome| &firsts[outcome * stride..][..stride]).copied().collect();
        self.read(&rows, random, &mut totals, &mut values)?;
        let mut row = Vec::new();
        for (place, &outcome) in hit.iter().enumerate() {
            row.clear();
            row.extend(values.iter().map(|column| column[place]));
            sink.repeated(&row, hits[outcome].into());
        }
        Ok(())
    }
}
