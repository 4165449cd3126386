//! Composed tables, and how a trial finds the one that suits its registers.
//!
//! A station is a node at which trials stop between draws. It sorts the clock and one other register into classes, by
//! their distance from the next threshold. Each pair of classes has a table that runs on for as long as every test has
//! one answer throughout those classes, so a trial far from its thresholds takes many steps in one draw.

use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::alias::Alias;
use crate::graph::{Bounds, Junction, LANE_LIMIT, Link, Network, Pmf};

/// An outcome table, ready to draw from.
pub struct OutcomeTable {
    pub alias: Alias,
    /// A row for each outcome: what it adds to the registers and to the other cells, and last its next node, with its
    /// resets in the upper half.
    pub rows: Box<[i64]>,
}

impl OutcomeTable {
    /// `number` gives a node's number in a trial's row.
    pub fn new(links: &[Link<Pmf>], stride: usize, number: impl Fn(usize) -> usize) -> Self {
        let (mut rows, mut chances) = (Vec::new(), Vec::new());
        for link in links {
            for (cells, chance) in link.weight.outcomes() {
                rows.extend(link.adds.iter().chain(cells));
                rows.resize(chances.len() * stride + stride - 1, 0);
                rows.push(number(link.next) as i64 | i64::from(link.resets) << 32);
                chances.push(chance);
            }
        }
        Self { alias: Alias::new(&chances), rows: rows.into() }
    }
}

/// A distance's sign, exponent and first binary place as a float: two codes for each doubling.
#[inline(always)]
fn code(distance: i64) -> usize {
    ((distance as f32).to_bits() >> 22) as usize
}

/// Sorts one register into classes, by its distance from a threshold.
struct Classifier {
    lane: usize,
    threshold: i64,
    /// The class of each code.
    classes: [u8; 1024],
    /// The least and the most distance in each class.
    ranges: Vec<(i64, i64)>,
}

impl Classifier {
    /// Tells distances apart up to `reach` of the largest `step`. With no threshold there is one class.
    fn new(lane: usize, threshold: Option<i64>, step: i64, reach: i64) -> Self {
        const OUTERMOST: i64 = 6 * LANE_LIMIT;
        // Classes start at distances of 2, 3, 4, 6, 8, 12 and so on. Near the threshold it pays to know just how many
        // steps are safe, so all are kept. From two steps away, and for the clock, only powers of 2 are kept, and from
        // four steps away only every other one of those.
        let is_wanted = |&(power, mark): &(u32, i64)| {
            let (whole, steps) = (mark.count_ones() == 1, mark / step.max(1));
            let is_fine = lane > 0 && steps < 2;
            mark >= step / 16 && steps < reach && (is_fine || (whole && (steps < 4 || power % 2 == 0)))
        };
        let marks = (0..56).flat_map(|power| [(power, 2 << power), (power, 3 << power)]).filter(is_wanted);
        let marks: Vec<i64> = marks.map(|(_, mark)| mark).collect();
        // Each class starts at one of these distances. The clock is only ever just past its threshold.
        let mut starts = vec![-OUTERMOST];
        if threshold.is_some() {
            starts.extend(
                marks.iter().rev().map(|mark| 1 - mark).chain([0, 1]).chain(marks.iter().copied().filter(|_| lane > 0)),
            );
        }
        let mut classes = [0; 1024];
        for power in 0..62 {
            for distance in [0, 1 << power, 3 << power >> 1].into_iter().flat_map(|size: i64| [size, -size]) {
                classes[code(distance)] = starts.partition_point(|&start| start <= distance).saturating_sub(1) as u8;
            }
        }
        // A float rounds a large distance, which may then fall in the next class.
        let slack = |distance: i64| distance.abs() >> 23;
        let ends = starts[1..].iter().map(|next| next - 1).chain([OUTERMOST]);
        let ranges = starts.iter().zip(ends).map(|(&low, high)| (low - slack(low), high + slack(high))).collect();
        Self { lane, threshold: threshold.unwrap_or(0), classes, ranges }
    }

    #[inline(always)]
    fn class(&self, row: &[i64]) -> usize {
        usize::from(self.classes[code(row[self.lane] - self.threshold)])
    }
}

pub struct Station {
    classifiers: [Classifier; 2],
    columns: usize,
    pub tables: Box<[OnceLock<OutcomeTable>]>,
}

impl Station {
    /// `steps` holds each register's largest step. Distances are told apart up to `reach` such steps.
    pub fn new(network: &Network<Pmf>, node: usize, steps: &[i64], reach: i64) -> Self {
        const FURTHEST_LOOK: usize = 64;
        let (mut clock, mut other) = (None, None);
        let (mut open, mut seen) = (VecDeque::from([node]), vec![node]);
        while let Some(here) = open.pop_front() {
            match &network.nodes[here] {
                Junction::Test(test) if test.lane == 0 => _ = clock.get_or_insert(test.threshold),
                Junction::Test(test) if here == node || network.zeroes[node] >> test.lane & 1 == 0 => {
                    _ = other.get_or_insert(*test)
                }
                _ => {}
            }
            for next in network.successors(here, |_| true) {
                if seen.len() < FURTHEST_LOOK && !seen.contains(&next) {
                    seen.push(next);
                    open.push_back(next);
                }
            }
        }
        let classifier = |lane: usize, threshold| Classifier::new(lane, threshold, steps[lane], reach);
        let classifiers =
            [classifier(0, clock), classifier(other.map_or(0, |test| test.lane), other.map(|test| test.threshold))];
        let columns = classifiers[1].ranges.len();
        Self {
            tables: (0..classifiers[0].ranges.len() * columns).map(|_| OnceLock::new()).collect(),
            classifiers,
            columns,
        }
    }

    /// Which table suits a trial.
    #[inline(always)]
    pub fn choose(&self, row: &[i64]) -> usize {
        self.classifiers[0].class(row) * self.columns + self.classifiers[1].class(row)
    }

    /// Narrows the bounds to what is known of a trial that chose this table.
    pub fn narrow(&self, table: usize, bounds: &mut Bounds) {
        for (classifier, class) in self.classifiers.iter().zip([table / self.columns, table % self.columns]) {
            let (low, high) = classifier.ranges[class];
            let known = &mut bounds[classifier.lane];
            *known = (known.0.max(classifier.threshold + low), known.1.min(classifier.threshold + high));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_distance_lies_in_the_range_of_its_class() {
        let classifier = Classifier::new(1, Some(200), 1 << 26, 64);
        let far = (20..50)
            .flat_map(|power| (-70..70).flat_map(move |off| [(1i64 << power) + off, (3 << power) + off * 1000]));
        for distance in (0..5000).chain(far).flat_map(|size| [size, -size]) {
            let (low, high) = classifier.ranges[classifier.class(&[0, 200 + distance])];
            assert!(low <= distance && distance <= high && (low >= 0 || high < 0), "{distance} in {low}..={high}");
        }
    }
}
