//! Draws that nothing reads are only counted during a trial, and all made together at its end.
//!
//! The catch of a cast, say, changes only accumulators. A year of them is one multinomial draw over the families of
//! outcome, and one sum for each family whose amount varies.

use indexmap::IndexMap;
use num_integer::Integer;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::NEGLIGIBLE;
use super::sums::Sums;
use crate::alias::Alias;
use crate::graph::Pmf;

/// Changes to totals, each by its index.
type Adds = Vec<(usize, i64)>;

/// A table whose draws are owed.
pub struct Deferred {
    /// The total that counts them.
    pub counter: usize,
    /// Whether it adds to registers, so that its draws have to be made before they can turn a test.
    pub is_prompt: bool,
    /// The totals that it adds to.
    totals: Vec<usize>,
    /// What no draws add to them, and one draw, and so on for as long as that has few outcomes.
    few: Vec<(Pmf, Alias)>,
    /// Likeliest first.
    families: Vec<Family>,
}

/// Outcomes that differ in one amount at most.
struct Family {
    /// How many of the draws still open are of this family. The last family takes the rest.
    count: Option<Sums>,
    adds: Adds,
    /// A total, and the size and distribution of the steps that it takes besides.
    varying: Option<(usize, i64, Sums)>,
}

impl Deferred {
    /// It takes as much trouble as this many trials repay.
    pub fn new(counter: usize, table: &Pmf, cells: &[usize], trials: u64) -> Self {
        // The most outcomes in a table of the sum of many draws.
        let widest = if trials < 2_000_000 { 1024 } else { 4096 };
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

        let mut families: Vec<(f64, Family)> = Vec::new();
        for group in groups.values() {
            let least = group[0].0[varying];
            let step = group.iter().fold(0, |step, (row, _)| step.gcd(&(row[varying] - least))).max(1);
            let place = |row: &[i64]| ((row[varying] - least) / step) as usize;
            let (width, total) =
                (place(group[group.len() - 1].0) + 1, group.iter().map(|(_, chance)| chance).sum::<f64>());
            if group.len() == 1 || width > 16 * group.len() {
                families.extend(
                    group.iter().map(|(row, chance)| (*chance, Family { count: None, adds: adds(row), varying: None })),
                );
                continue;
            }
            let mut chances = vec![0.0; width];
            group.iter().for_each(|(row, chance)| chances[place(row)] = chance / total);
            let varying = Some((cells[varying], step, Sums::new(&chances, widest)));
            families.push((total, Family { count: None, adds: adds(group[0].0), varying }));
        }
        families.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut later = 0.0;
        for (chance, family) in families.iter_mut().rev() {
            family.count =
                (later > 0.0).then(|| Sums::new(&[later / (later + *chance), *chance / (later + *chance)], widest));
            later += *chance;
        }
        let used: Vec<usize> =
            (0..cells.len()).filter(|&cell| table.outcomes().any(|(row, _)| row[cell] != 0)).collect();
        let (narrow, all) = (|row: &[i64]| Vec::from_iter(used.iter().map(|&cell| row[cell])), table.total());
        let once = Pmf::new(used.len(), table.outcomes().map(|(row, chance)| (narrow(row), chance / all)));
        Self {
            counter,
            is_prompt: false,
            totals: used.iter().map(|&cell| cells[cell]).collect(),
            few: sums_of_few(once, trials / 16),
            families: families.into_iter().map(|(_, family)| family).collect(),
        }
    }

    /// What one draw adds to the first totals, unless it adds to any others.
    pub fn over_lanes(&self, lanes: usize) -> Option<Pmf> {
        let outcome = |(adds, chance): (&[i64], f64)| {
            let mut row = vec![0; lanes];
            self.totals.iter().zip(adds).try_for_each(|(&total, add)| row.get_mut(total).map(|cell| *cell += add))?;
            Some((row, chance))
        };
        Some(Pmf::new(lanes, self.few[1].0.outcomes().map(outcome).collect::<Option<Vec<_>>>()?))
    }

    /// What one draw can add to a total, with the chances.
    pub fn steps(&self, total: usize) -> impl Iterator<Item = (i64, f64)> {
        let cell = self.totals.iter().position(|&own| own == total);
        self.few[1].0.outcomes().filter_map(move |(adds, chance)| Some((adds[cell?], chance)))
    }

    /// Makes the draws that some trials owe. `totals` holds each total for all of the trials in turn.
    pub fn settle(
        &self,
        owing: impl Iterator<Item = (usize, i64)>,
        totals: &mut [i64],
        trials: usize,
        random: &mut Xoshiro256PlusPlus,
    ) {
        let (mut local, mut open) = (random.clone(), Vec::with_capacity(trials));
        let at_once = self.few.len() as i64 - 1;
        for (trial, mut owed) in owing {
            if owed > at_once * self.families.len() as i64 {
                open.push(Owing { trial, owed, count: 0 });
                continue;
            }
            loop {
                let (sums, alias) = &self.few[owed.min(at_once) as usize];
                let adds = sums.row(alias.pick(local.next_u64()));
                self.totals.iter().zip(adds).for_each(|(total, add)| totals[total * trials + trial] += add);
                owed -= at_once;
                if owed <= 0 {
                    break;
                }
            }
        }
        for family in &self.families {
            match &family.count {
                Some(counts) => {
                    open.iter_mut().for_each(|owing| owing.count = counts.draw(owing.owed as u64, &mut local))
                }
                None => open.iter_mut().for_each(|owing| owing.count = owing.owed),
            }
            for &(total, add) in &family.adds {
                open.iter().for_each(|owing| totals[total * trials + owing.trial] += owing.count * add);
            }
            if let Some((total, step, sums)) = &family.varying {
                open.iter().for_each(|owing| {
                    totals[total * trials + owing.trial] += step * sums.draw(owing.count as u64, &mut local)
                });
            }
            open.retain_mut(|owing| {
                owing.owed -= owing.count;
                owing.owed > 0
            });
        }
        *random = local;
    }
}

/// The sums of no draws, of one, and so on, until they have many outcomes or have gone through these `rows`.
fn sums_of_few(once: Pmf, mut rows: u64) -> Vec<(Pmf, Alias)> {
    const MOST_OUTCOMES: usize = 256;
    let mut sums = vec![Pmf::point(&vec![0; once.width()], 1.0), once];
    while let Some(last) = sums.last().filter(|last| last.len().max(sums.len() * 4) <= MOST_OUTCOMES)
        && let Some(left) = rows.checked_sub(((8 + last.len()) * (8 + sums[1].len())) as u64)
    {
        let mut sum = Pmf::empty(last.width());
        sum.add_product(last, &sums[1], NEGLIGIBLE);
        sums.push(sum);
        rows = left;
    }
    let alias = |sum: &Pmf| Alias::new(&sum.outcomes().map(|(_, chance)| chance).collect::<Vec<f64>>());
    sums.into_iter().map(|sum| (alias(&sum), sum)).map(|(alias, sum)| (sum, alias)).collect()
}

/// A trial's draws that are still open, and how many of them are of the family at hand.
struct Owing {
    trial: usize,
    owed: i64,
    count: i64,
}
