//! Sorts trials by how far each register is from the thresholds that it is tested against.
//!
//! Each combination of classes, with a node, is a *square* of the grid. A square's table runs on for as long as every
//! test has one answer throughout the square.

use super::tables::LARGEST_STEP;
use crate::graph::{Bounds, LANE_LIMIT};

const MOST_BUCKETS: i64 = 1 << 14;
const MOST_SQUARES: usize = 1 << 19;
const OUTERMOST: i64 = 4 * LANE_LIMIT;

/// What decides how a register is worth dividing.
#[derive(Clone)]
pub struct Terrain {
    pub thresholds: Vec<i64>,
    /// It holds only multiples of this.
    pub grain: i64,
    /// The least and the most that it was seen to hold.
    pub seen: (i64, i64),
    /// How far a draw may take it down, and how far up.
    pub reach: [i64; 2],
}

/// One register's classes.
pub struct Axis {
    pub lane: usize,
    /// Values go into buckets of 2^`shift` from `least` up, and each bucket's class adds its offset to a square's number.
    least: i64,
    shift: u32,
    offsets: Vec<u32>,
    /// The least and the most in each class.
    ranges: Vec<(i64, i64)>,
}

impl Axis {
    /// Classes widen with their distance from a threshold, and there are about `fineness` to each doubling of it.
    fn new(lane: usize, terrain: &Terrain, fineness: i64, stride: usize) -> Self {
        let Terrain { thresholds, grain, seen, reach } = terrain;
        // A threshold that no trial comes near needs no classes of its own.
        let margin = (seen.1 - seen.0).max(reach[0]).max(reach[1]).min(LANE_LIMIT) / grain * grain + grain;
        let (lowest, highest) = (seen.0 - margin, seen.1 + margin);
        let mut starts: Vec<i64> = thresholds.iter().map(|&threshold| threshold.clamp(lowest, highest)).collect();
        for (reach, sign) in reach.iter().zip([1, -1]).filter(|_| fineness > 0) {
            let wider = |distance: &i64| Some(distance + ((distance + reach / 3) / fineness / grain).max(1) * grain);
            for distance in std::iter::successors(wider(&0), wider).take_while(|distance| distance <= reach) {
                starts.extend(thresholds.iter().map(|at| (at + sign * distance).clamp(seen.0, seen.1 + grain)));
            }
        }
        starts.iter_mut().for_each(|start| *start = (*start).clamp(-LARGEST_STEP, LARGEST_STEP));
        let (first, last) = (starts.iter().copied().min().unwrap_or(0), starts.iter().copied().max().unwrap_or(0));
        let shift = (((last - first) / MOST_BUCKETS + 1) as u64).next_power_of_two().ilog2();
        let least = first - (1 << shift);
        // A threshold in the middle of a bucket leaves that bucket a class of its own.
        let buckets = starts.iter().flat_map(|start| {
            let (bucket, is_amid) = ((start - least) >> shift, (start - least) % (1 << shift) >= *grain);
            [bucket, bucket + i64::from(is_amid && thresholds.binary_search(start).is_ok())]
        });
        let (mut offsets, mut ranges, mut low) = (Vec::new(), Vec::new(), -OUTERMOST);
        for bucket in buckets.collect::<std::collections::BTreeSet<i64>>() {
            let start = least + (bucket << shift);
            offsets.resize(bucket as usize, (ranges.len() * stride) as u32);
            ranges.push((low, (start - 1).div_euclid(*grain) * grain));
            low = start + (-start).rem_euclid(*grain);
        }
        offsets.push((ranges.len() * stride) as u32);
        ranges.push((low, OUTERMOST));
        Self { lane, least, shift, offsets, ranges }
    }

    /// What each value adds to the number of a square.
    #[inline(always)]
    pub fn offset(&self) -> impl Fn(i64) -> u32 {
        let (least, shift, offsets) = (self.least, self.shift, &self.offsets[..]);
        assert!(!offsets.is_empty());
        move |value| offsets[(((value - least) >> shift).max(0) as usize).min(offsets.len() - 1)]
    }
}

/// A square's number is its node's, plus an offset from each axis.
pub struct Grid {
    pub axes: Vec<Axis>,
    pub nodes: usize,
    pub squares: usize,
}

impl Grid {
    /// One that would have too many squares is made coarser, and at last leaves registers out.
    pub fn new(nodes: usize, terrains: &[Terrain], fineness: i64) -> Self {
        let mut grid = Self { axes: Vec::new(), nodes, squares: nodes };
        for (lane, terrain) in terrains.iter().enumerate().filter(|(_, terrain)| !terrain.thresholds.is_empty()) {
            // A trial comes to the clock's threshold only once.
            let own = if lane == 0 { (fineness + 1) / 2 } else { fineness };
            let axis = Axis::new(lane, terrain, own, grid.squares);
            if grid.squares.saturating_mul(axis.ranges.len()) > MOST_SQUARES {
                if fineness > 0 {
                    return Self::new(nodes, terrains, fineness / 2);
                }
                continue;
            }
            grid.squares *= axis.ranges.len();
            grid.axes.push(axis);
        }
        grid
    }

    /// What the registers add to the number of a square.
    pub fn offset(&self, registers: &[i64]) -> usize {
        self.axes.iter().map(|axis| axis.offset()(registers[axis.lane]) as usize).sum()
    }

    /// Narrows the bounds to what is known of a trial in this square.
    pub fn narrow(&self, square: usize, mut bounds: Bounds) -> Bounds {
        let mut classes = square / self.nodes;
        for axis in &self.axes {
            let ((low, high), known) = (axis.ranges[classes % axis.ranges.len()], bounds[axis.lane]);
            bounds[axis.lane] = (known.0.max(low), known.1.min(high));
            classes /= axis.ranges.len();
        }
        bounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_lies_in_the_range_of_its_class() {
        for (grain, far, fineness) in [(1, 300, 0), (7, 364, 4), (1, 1_000_003, 2), (25, 50_000_000, 64)] {
            let terrain = Terrain { thresholds: vec![-2 * grain, far], grain, seen: (0, far), reach: [90, 500] };
            let grid = Grid::new(3, &[Terrain { thresholds: Vec::new(), ..terrain.clone() }, terrain], fineness);
            for value in (-2000..2000).flat_map(|steps| [steps * grain, far + steps * grain]) {
                let (low, high) = grid.narrow(2 + grid.offset(&[0, value]), [(i64::MIN, i64::MAX); 2][..].into())[1];
                assert!((low..=high).contains(&value), "{value} in {low}..={high}");
                assert!(far > 1000 || (low >= far) == (high >= far), "{low}..={high} has {far} in it");
            }
        }
    }
}
