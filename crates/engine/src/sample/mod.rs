//! Samples trials from outcome tables. It knows nothing of the language.

mod batch;
mod deferred;
mod schedule;
mod station;
mod summed;
mod sums;
mod timeline;
mod walk;

use std::sync::OnceLock;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::batch::Batch;
use self::schedule::Schedule;
use self::station::{OutcomeTable, Station};
use super::budget::SamplerBudget;
use super::column::Column;
use super::graph::{Graph, Junction, LANE_LIMIT, Limits, Pmf, Weight};
use super::program::Program;
use super::record::{BATCH, Sink, Source};
use downtime_rules::language::Diagnostic;

/// An outcome this unlikely is far below the step between two 64-bit draws, and is left out of a table.
const NEGLIGIBLE: f64 = 1e-22;

impl Weight for Pmf {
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

    fn add_product(&mut self, first: &Self, second: &Self, _: &mut usize) -> u64 {
        self.add_product(first, second, NEGLIGIBLE) / 16
    }
}

/// Tables are made when a trial first needs them. Each depends only on its place, so threads cannot change it.
pub struct Sampler<'a> {
    program: &'a Program,
    graph: &'a Graph,
    columns: &'a [Column],
    /// The lanes of each column.
    column_lanes: Vec<Vec<usize>>,
    schedule: Schedule,
    /// The length of a trial's row: the registers, the other cells, and last the number of its node.
    stride: usize,
    /// Nodes by their number in a row, with the stops first, and each node's number.
    nodes: Vec<usize>,
    numbers: Vec<usize>,
    stops: usize,
    /// The first draw, which knows every register and so may be the whole trial.
    first: OutcomeTable,
    stations: Vec<OnceLock<Station>>,
    largest_steps: Vec<i64>,
    /// For the tables of stations.
    limits: Limits,
    reach: i64,
}

impl<'a> Sampler<'a> {
    /// `None` if its tables could fill the memory.
    pub fn new(program: &'a Program, graph: &'a Graph, columns: &'a [Column], budget: SamplerBudget) -> Option<Self> {
        let schedule = Schedule::new(graph, budget);
        let network = &schedule.network;

        let is_stop = |node: &usize| matches!(network.nodes[*node], Junction::Stop(_));
        let (mut nodes, others): (Vec<usize>, Vec<usize>) = (0..network.nodes.len()).partition(is_stop);
        let (stops, mut numbers) = (nodes.len(), vec![0; network.nodes.len()]);
        // Each class of each station may hold a copy of the largest table.
        let size = |&node: &usize| network.links(node).iter().map(|link| link.weight.len()).sum::<usize>();
        let (limits, reach) = budget.stations(others.len(), others.iter().map(size).max().unwrap_or(0))?;
        nodes.extend(others);
        nodes.iter().enumerate().for_each(|(number, &node)| numbers[node] = number);

        let stride = (graph.registers + schedule.cells.len() + 1).next_multiple_of(2);
        let bounds = graph.lanes[..graph.registers].iter().map(|lane| (lane.start, lane.start)).collect();
        let whole_trial = budget.whole_trial();
        let mut first = network.propagate(graph.start, &bounds, whole_trial, &mut schedule.cells.len());
        if first.gave_up && first.links.iter().map(|link| link.weight.len()).sum::<usize>() > 1024 {
            first = network.propagate(
                graph.start,
                &bounds,
                Limits { outcomes: 512, least_mass: 1e-3, ..whole_trial },
                &mut schedule.cells.len(),
            );
        }
        Some(Self {
            program,
            graph,
            columns,
            column_lanes: columns.iter().map(|column| graph.lanes_of(&column.vars)).collect(),
            stride,
            first: OutcomeTable::new(&first.links, stride, |node| numbers[node]),
            stations: nodes.iter().map(|_| OnceLock::new()).collect(),
            largest_steps: (0..graph.registers)
                .map(|lane| network.all_links().map(|link| link.adds[lane].abs()).max().unwrap_or(0))
                .collect(),
            schedule,
            nodes,
            numbers,
            stops,
            limits,
            reach,
        })
    }

    #[cold]
    fn make_station(&self, number: usize) -> &Station {
        self.stations[number]
            .get_or_init(|| Station::new(&self.schedule.network, self.nodes[number], &self.largest_steps, self.reach))
    }

    #[cold]
    fn make_table<'s>(&self, number: usize, station: &'s Station, table: usize) -> &'s OutcomeTable {
        station.tables[table].get_or_init(|| {
            let (network, node) = (&self.schedule.network, self.nodes[number]);
            let mut bounds = network.bounds_at(node);
            station.narrow(table, &mut bounds);
            OutcomeTable::new(
                &network.propagate(node, &bounds, self.limits, &mut self.schedule.cells.len()).links,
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
}

impl Source for Sampler<'_> {
    const LEAST_CHUNK: u64 = 4096;
    const MOST_CHUNK: u64 = 1 << 21;

    fn trials<S: Sink>(&self, count: u64, random: &mut Xoshiro256PlusPlus, sink: &mut S) -> Result<u64, Diagnostic> {
        let (stride, start) = (self.stride, self.starting_row());
        let mut firsts: Vec<i64> = self.first.rows.chunks_exact(stride).flat_map(|_| &start).copied().collect();
        firsts
            .chunks_exact_mut(stride)
            .zip(self.first.rows.chunks_exact(stride))
            .for_each(|(row, outcome)| walk::apply(row, outcome));
        // Where the first draw is the whole trial, it is enough to count the hits on each outcome.
        let is_whole =
            |row: &[i64]| S::COUNTS && self.schedule.deferred.is_empty() && (row[stride - 1] as usize) < self.stops;
        let whole: Vec<bool> = firsts.chunks_exact(stride).map(is_whole).collect();
        let mut hits = vec![0u32; self.first.alias.len()];

        let (mut rows, mut batch, mut draws) = (Vec::new(), Batch::new(self), count);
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
                batch.begin(rows.len() / stride);
                draws += self.walk(&mut rows, &mut batch, random)?;
                sink.rows(batch.read(&rows, random)?)?;
            }
        }
        let hit: Vec<usize> = (0..hits.len()).filter(|&outcome| whole[outcome] && hits[outcome] > 0).collect();
        let rows: Vec<i64> = hit.iter().flat_map(|&outcome| &firsts[outcome * stride..][..stride]).copied().collect();
        batch.begin(hit.len());
        let values = batch.read(&rows, random)?;
        let mut row = Vec::new();
        for (place, &outcome) in hit.iter().enumerate() {
            row.clear();
            row.extend(values.iter().map(|column| column[place]));
            sink.repeated(&row, hits[outcome].into());
        }
        batch.endings().for_each(|ending| sink.ended(ending));
        // A longer row takes longer to add to.
        Ok(draws * (1 + stride as u64 / 16))
    }
}
