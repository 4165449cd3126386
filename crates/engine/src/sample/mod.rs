//! Samples trials from outcome tables. It knows nothing of the language.

mod batch;
mod compose;
mod deferred;
mod first;
mod grid;
mod owing;
mod schedule;
mod summed;
mod sums;
mod tables;
mod timeline;
mod walk;

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use self::batch::Batch;
use self::first::First;
use self::grid::{Grid, Terrain};
use self::owing::Drift;
use self::schedule::Schedule;
use self::tables::{LARGEST_STEP, MASK_BITS, NODE_BITS, Table, Tables};
use super::budget::Ticks;
use super::column::Column;
use super::graph::{Graph, Junction, LANE_LIMIT, Link, Network, Pmf, Weight};
use super::program::Program;
use super::record::{BATCH, Sink, Source};
use downtime_rules::language::Diagnostic;

const NANOSECONDS_A_DRAW: f64 = Ticks::SAMPLING as f64;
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

    fn clear(&mut self) {
        self.clear();
    }

    fn mass(&self) -> f64 {
        self.total()
    }

    fn outcomes(&self) -> usize {
        self.len()
    }

    fn branches(links: &[Link<Self>]) -> usize {
        links.iter().map(|link| link.weight.len()).sum()
    }

    fn has_room(&self) -> bool {
        self.largest() <= LANE_LIMIT
    }

    fn add_product(&mut self, first: &Self, second: &Self, _: &mut usize) -> u64 {
        self.add_product(first, second, NEGLIGIBLE) * Self::NANOSECONDS_A_ROW
    }
}

pub struct Sampler<'a> {
    program: &'a Program,
    graph: &'a Graph,
    columns: &'a [Column],
    /// The lanes of each column.
    column_lanes: Vec<Vec<usize>>,
    schedule: Schedule,
    drifts: Vec<Drift>,
    /// The schedule's network, with a link for each outcome.
    steps: Network<f64>,
    /// The total that each cell of a trial's row holds, with the registers first. The row ends with its node.
    cells: Vec<usize>,
    stride: usize,
    is_stop: Vec<bool>,
    terrains: Vec<Terrain>,
    first: First,
    grid: Grid,
    tables: Tables,
    /// The table of each square that trials often come to.
    by_square: Vec<Table>,
}

impl<'a> Sampler<'a> {
    /// Puts as much work into the tables as these trials repay. `None` if its numbers are too large to be packed.
    pub fn new(program: &'a Program, graph: &'a Graph, columns: &'a [Column], trials: u64) -> Option<Self> {
        let (mut sampler, trials) = (Self::plain(program, graph, columns, trials)?, trials as f64);
        let mut pilot = sampler.pilot(trials / 8.0);
        // A few long trials repay as much as many short ones.
        let like_short = pilot.as_ref().map_or(f64::MAX, |pilot| trials * pilot.draws_a_trial() / 50.0);
        if like_short > (4.0 * trials).max(1e6) {
            sampler = Self::plain(program, graph, columns, like_short as u64)?;
            pilot = sampler.pilot(trials / 8.0);
        }
        // Where a pilot goes wrong, the tables so far will do for the run to report it.
        pilot.and_then(|pilot| sampler.compose(trials, pilot));
        Some(sampler)
    }

    /// One that takes a step at a time.
    fn plain(program: &'a Program, graph: &'a Graph, columns: &'a [Column], trials: u64) -> Option<Self> {
        let schedule = Schedule::new(graph, trials);
        let stride = graph.registers + schedule.cells.len() + 1;
        let steps = schedule.network.with_tables(stride - 1, |_, links| {
            let outcomes = links.iter().flat_map(|link| link.weight.outcomes().map(move |outcome| (link, outcome)));
            let step = |(link, (cells, chance)): (&Link<Pmf>, (&[i64], f64))| {
                let adds = link.adds.iter().chain(cells).copied().collect();
                Link { adds, ..link.map(chance) }
            };
            outcomes.map(step).collect()
        });
        let terrain = |lane: usize| {
            let start = graph.lanes[lane].start;
            Terrain {
                thresholds: graph.thresholds(lane),
                grain: graph.grain(lane),
                seen: (start, start),
                reach: [0; 2],
            }
        };
        let (tables, terrains) = (Tables::new(&steps), Vec::from_iter((0..graph.registers).map(terrain)));
        let thresholds = terrains.iter().flat_map(|terrain| &terrain.thresholds);
        let largest = thresholds.fold(tables.largest, |largest, threshold| largest.max(threshold.abs()));
        if largest > LARGEST_STEP
            || !tables.has_room_for(0)
            || steps.nodes.len() >> NODE_BITS > 0
            || graph.registers > MASK_BITS as usize
        {
            return None;
        }
        Some(Self {
            program,
            graph,
            columns,
            column_lanes: columns.iter().map(|column| graph.lanes_of(&column.vars)).collect(),
            cells: (0..graph.registers).chain(schedule.cells.iter().copied()).collect(),
            drifts: Drift::all(&schedule.deferred, graph.registers),
            schedule,
            stride,
            is_stop: steps.nodes.iter().map(|node| matches!(node, Junction::Stop(_))).collect(),
            terrains,
            first: First::new(graph, [vec![0; stride - 1], vec![graph.start as i64]].concat(), &[1.0]),
            grid: Grid::new(steps.nodes.len(), &[], 0),
            by_square: (0..steps.nodes.len())
                .map(|node| if steps.links(node).is_empty() { (0, 0) } else { tables.plain[node] })
                .collect(),
            steps,
            tables,
        })
    }
}

impl Source for Sampler<'_> {
    const LEAST_CHUNK: u64 = 4096;
    const MOST_CHUNK: u64 = 1 << 21;

    fn trials<S: Sink>(&self, count: u64, random: &mut Xoshiro256PlusPlus, sink: &mut S) -> Result<u64, Diagnostic> {
        /// How many trials are drawn, at most, before those among them that go on are walked.
        const LONGEST_WAIT: u64 = 64 * BATCH as u64;
        let (first, mut batch) = (&self.first, Batch::new(self));
        let mut hits = vec![0u32; if first.stops.is_empty() { 0 } else { first.others + first.stops.len() }];
        let (mut drawn, mut left, mut draws) = (Vec::new(), count, count / 2);
        let (mut picks, mut others) = ([0; BATCH], [0; BATCH]);
        while left > 0 {
            drawn.clear();
            let (mut local, mut going, until) = (random.clone(), 0, left.saturating_sub(LONGEST_WAIT));
            while left > until && going < BATCH * 3 / 4 {
                let picks = &mut picks[..left.min((BATCH - going) as u64) as usize];
                picks.iter_mut().for_each(|outcome| *outcome = first.alias.pick(local.next_u64()));
                left -= picks.len() as u64;
                drawn.extend_from_slice(if S::COUNTS { &[] } else { picks });
                for &outcome in &*picks {
                    others[going % BATCH] = outcome;
                    going += usize::from(outcome < first.others);
                    hits.get_mut(outcome).into_iter().for_each(|hits| *hits += 1);
                }
            }
            *random = local;
            sink.check()?;
            batch.begin(&self.cells, &first.rows, &others[..going]);
            // A longer row takes longer to add to, and to record.
            draws += self.walk(&mut batch, random, None)? * (1 + self.stride as u64 / 16);
            draws += (going * (self.columns.len() / 2 + 2 * self.schedule.deferred.len())) as u64;
            batch.settle(random)?;
            batch.read()?;
            for (values, wholes) in batch.values.iter_mut().zip(&first.values).filter(|_| !S::COUNTS) {
                let mut walked = std::mem::take(values).into_iter();
                let whole = |outcome: usize| Some(wholes[outcome.checked_sub(first.others)?]);
                values.extend(drawn.iter().filter_map(|&outcome| whole(outcome).or_else(|| walked.next())));
            }
            sink.rows(&mut batch.values)?;
        }
        let mut row = Vec::new();
        for (whole, &hits) in hits.iter().skip(first.others).enumerate().filter(|(_, hits)| **hits > 0) {
            row.clear();
            row.extend(first.values.iter().map(|column| column[whole]));
            sink.repeated(&row, hits.into());
            batch.stop_at(first.stops[whole])?;
        }
        batch.endings().for_each(|ending| sink.ended(ending));
        Ok(draws)
    }
}
