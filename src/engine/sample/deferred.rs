//! Draws that nothing reads are only counted during a trial, and all made together at its end.
//!
//! The catch of a cast, say, changes only accumulators. A year of them is one multinomial draw over the kinds of
//! outcome, and one sum for each kind whose amount varies.

use indexmap::IndexMap;
use num_integer::Integer;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::alias::Alias;
use super::sums::Sums;
use crate::engine::graph::{Network, Spread};

/// Changes to totals, each by its index.
type Adds = Vec<(usize, i64)>;

/// A table whose draws are owed.
pub struct Deferred {
    /// The total that counts them.
    pub counter: usize,
    outcomes: Vec<Adds>,
    alias: Alias,
    /// Likeliest first.
    kinds: Vec<Kind>,
}

/// Outcomes that differ in one amount at most.
struct Kind {
    /// How many of the draws still open are of this kind. The last kind takes the rest.
    count: Option<Sums>,
    adds: Adds,
    /// A total, and the size and distribution of the steps that it takes besides.
    varying: Option<(usize, i64, Sums)>,
}

/// A network, with the total that each cell of its weights adds to.
pub struct Deferring {
    pub network: Network<Spread>,
    pub cells: Vec<usize>,
    /// The graph's lanes, then the counters.
    pub totals: usize,
    /// A later one may add to the counter of an earlier one.
    pub deferred: Vec<Deferred>,
}

impl Deferring {
    /// Defers the draws that a trial makes often, and drops the cells that nothing adds to any more.
    pub fn defer(&mut self, widest: usize) {
        const MOST_AT_ONCE: usize = 8;
        const LARGEST_AMOUNT: i64 = 1 << 24;
        const OFTEN: usize = 4;
        let repeats = self.network.repeats();
        let mut tables: IndexMap<Vec<i64>, (&Spread, usize)> = IndexMap::new();
        for (node, &repeats) in repeats.iter().enumerate() {
            for weight in self.network.links(node).iter().map(|link| &link.weight) {
                if weight.len() > 1 && weight.largest() < LARGEST_AMOUNT {
                    tables.entry(signature(weight)).or_insert((weight, 0)).1 += if repeats { OFTEN } else { 1 };
                }
            }
        }
        tables.retain(|_, (_, uses)| *uses >= OFTEN);
        tables.sort_by_cached_key(|_, (weight, uses)| std::cmp::Reverse(weight.len() * *uses));
        tables.truncate(MOST_AT_ONCE);

        let mut cells = self.cells.clone();
        for (weight, _) in tables.values() {
            self.deferred.push(Deferred::new(self.totals, weight, &self.cells, widest));
            cells.push(self.totals);
            self.totals += 1;
        }
        let wide = self.network.map(|_, link| {
            let table = if link.weight.len() > 1 { tables.get_index_of(&signature(&link.weight)) } else { None };
            let row = |own: &[i64]| -> Vec<i64> {
                (0..cells.len())
                    .map(|cell| {
                        table.map_or(own.get(cell).copied().unwrap_or(0), |table| i64::from(cell == own.len() + table))
                    })
                    .collect()
            };
            Spread::new(cells.len(), link.weight.outcomes().map(|(own, chance)| (row(own), chance)))
        });
        let is_used =
            |cell: &usize| wide.all_links().any(|link| link.weight.outcomes().any(|(row, _)| row[*cell] != 0));
        let used: Vec<usize> = (0..cells.len()).filter(is_used).collect();
        let narrow = |row: &[i64]| used.iter().map(|&cell| row[cell]).collect::<Vec<i64>>();
        self.network = wide
            .map(|_, link| Spread::new(used.len(), link.weight.outcomes().map(|(row, chance)| (narrow(row), chance))));
        self.cells = used.iter().map(|&cell| cells[cell]).collect();
    }
}

/// Equal for tables that differ only by their total weight, and by rounding in the last few bits.
fn signature(table: &Spread) -> Vec<i64> {
    let total = table.total();
    let rounded = |chance: f64| (((chance / total).to_bits() + 0x100) >> 9) as i64;
    table.outcomes().flat_map(|(row, chance)| row.iter().copied().chain([rounded(chance)])).collect()
}

impl Deferred {
    fn new(counter: usize, table: &Spread, cells: &[usize], widest: usize) -> Self {
        let adds = |row: &[i64]| -> Adds {
            cells.iter().copied().zip(row.iter().copied()).filter(|(_, add)| *add != 0).collect()
        };
        let variety =
            |cell: &usize| table.outcomes().map(|(row, _)| row[*cell]).collect::<rustc_hash::FxHashSet<i64>>().len();
        let varying = (0..table.width()).max_by_key(variety).unwrap_or(0);
        let mut groups: IndexMap<Vec<i64>, Vec<(&[i64], f64)>> = IndexMap::new();
        for (row, chance) in table.outcomes() {
            groups.entry([&row[..varying], &row[varying + 1..]].concat()).or_default().push((row, chance));
        }

        let mut kinds: Vec<(f64, Kind)> = Vec::new();
        for group in groups.values() {
            let least = group[0].0[varying];
            let step = group.iter().fold(0, |step, (row, _)| step.gcd(&(row[varying] - least))).max(1);
            let place = |row: &[i64]| ((row[varying] - least) / step) as usize;
            let (width, total) =
                (place(group[group.len() - 1].0) + 1, group.iter().map(|(_, chance)| chance).sum::<f64>());
            if group.len() == 1 || width > 16 * group.len() {
                kinds.extend(
                    group.iter().map(|(row, chance)| (*chance, Kind { count: None, adds: adds(row), varying: None })),
                );
                continue;
            }
            let mut chances = vec![0.0; width];
            group.iter().for_each(|(row, chance)| chances[place(row)] = chance / total);
            let varying = Some((cells[varying], step, Sums::new(&chances, widest)));
            kinds.push((total, Kind { count: None, adds: adds(group[0].0), varying }));
        }
        kinds.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut later = 0.0;
        for (chance, kind) in kinds.iter_mut().rev() {
            kind.count =
                (later > 0.0).then(|| Sums::new(&[later / (later + *chance), *chance / (later + *chance)], widest));
            later += *chance;
        }
        Self {
            counter,
            outcomes: table.outcomes().map(|(row, _)| adds(row)).collect(),
            alias: Alias::new(&table.outcomes().map(|(_, chance)| chance).collect::<Vec<f64>>()),
            kinds: kinds.into_iter().map(|(_, kind)| kind).collect(),
        }
    }

    /// Makes the draws that one trial owes.
    #[inline]
    pub fn settle(&self, totals: &mut [i64], random: &mut Xoshiro256PlusPlus) {
        let mut owed = std::mem::take(&mut totals[self.counter]);
        if owed <= self.kinds.len() as i64 {
            for _ in 0..owed {
                self.outcomes[self.alias.pick(random.next_u64())].iter().for_each(|&(total, add)| totals[total] += add);
            }
            return;
        }
        for kind in &self.kinds {
            let count = kind.count.as_ref().map_or(owed, |counts| counts.draw(owed as u64, random));
            kind.adds.iter().for_each(|&(total, add)| totals[total] += count * add);
            if let Some((total, step, sums)) = &kind.varying {
                totals[*total] += step * sums.draw(count as u64, random);
            }
            owed -= count;
            if owed == 0 {
                break;
            }
        }
    }
}
