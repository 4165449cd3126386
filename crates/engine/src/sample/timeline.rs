//! Follows a trial's gold or another measure through time, one plain table after another.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::batch::Batch;
use super::station::OutcomeTable;
use super::{Sampler, walk};
use crate::column::GOLD_COLUMN;
use crate::graph::Junction;
use downtime_rules::language::Diagnostic;

impl Sampler<'_> {
    /// For each of some trials, the change in a column by each of these days. Long trials are fewer.
    pub fn change_by_day(
        &self,
        column: usize,
        days: &[f64],
        trials: usize,
        random: &mut Xoshiro256PlusPlus,
    ) -> Result<Vec<Vec<f64>>, Diagnostic> {
        const ENOUGH_STEPS: usize = 5_000_000;
        let (network, stride) = (&self.schedule.network, self.stride);
        let tables: Vec<Option<OutcomeTable>> = (self.nodes.iter().map(|&node| network.links(node)))
            .map(|links| (!links.is_empty()).then(|| OutcomeTable::new(links, stride, |node| self.numbers[node])))
            .collect();
        let (mut paths, mut steps) = (Vec::new(), 0);
        while paths.len() < trials && (steps < ENOUGH_STEPS || paths.len() < trials / 20) {
            let (mut row, mut batch) = (self.starting_row(), Batch::new(self));
            row[stride - 1] = self.numbers[self.graph.start] as i64;
            batch.begin(1);
            let (mut path, mut drawn) = (Vec::new(), None);
            for &day in days {
                let clock = |row: &[i64]| row[0] as f64 / self.graph.lanes[0].scale as f64;
                while row[stride - 1] as usize >= self.stops && clock(&row) <= day {
                    let number = row[stride - 1] as usize;
                    steps += 1;
                    if let Junction::Test(test) = &network.nodes[self.nodes[number]] {
                        row[stride - 1] = self.numbers[test.next[usize::from(row[test.lane] >= test.threshold)]] as i64;
                    } else if let Some(table) = &tables[number] {
                        let outcome = &table.rows
                            [*drawn.get_or_insert_with(|| table.alias.pick(random.next_u64())) * stride..][..stride];
                        // A stretch that begins at this very moment is not paid for yet. Its draw is kept for later.
                        if outcome[0] > 0 && clock(&row) == day {
                            break;
                        }
                        walk::apply(&mut row, outcome);
                        batch.settle_registers(&mut row, &[0], random);
                        drawn = None;
                    }
                    if steps > 20 * ENOUGH_STEPS {
                        return Ok(paths);
                    }
                }
                batch.settle(&row, random)?;
                row[self.graph.registers..stride - 1].fill(0);
                let node = row[stride - 1] as usize;
                let finished = node < self.stops && self.ending(node).map_err(|problem| *problem)?.finished;
                let unpaid_days = if finished || column != GOLD_COLUMN { 0.0 } else { day - clock(&row) };
                path.push(batch.changes(column)[0] - self.program.lifestyle * unpaid_days);
                batch.resume();
            }
            paths.push(path);
        }
        Ok(paths)
    }
}
