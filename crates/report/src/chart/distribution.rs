//! How often each result came up, as bars.

use super::canvas::{Canvas, Rect};
use super::frame::{self, Frame};
use super::legend::{self, Swatch, baseline_dash};
use super::lettering::Lettering;
use super::palette::{INK, PAPER, blend};
use super::scale::{Scale, extremes};
use super::{Axis, Histogram};
use downtime_engine::stats::sort_by_figure;
use downtime_rules::quantity::display::share;

/// The share of trials at each end that may be left off, so that one jackpot does not flatten the rest.
const TAIL: f64 = 0.002;
const WIDEST_BAR: f64 = 30.0;

pub fn draw(canvas: &mut Canvas, x: &Axis, histograms: &[Histogram]) {
    let units = canvas.units;
    let y = Axis::share("Share of trials");
    let trimmed: Vec<Trimmed> = histograms.iter().map(Trimmed::new).collect();
    let ranges: Vec<(f64, f64)> = trimmed.iter().map(|body| body.range).collect();
    let whole = extremes(ranges.iter().flat_map(|&(low, high)| [low, high])).unwrap_or_default();
    let shared = frame::can_share(&ranges, 0.2);
    let counts = trimmed.iter().flat_map(|body| &body.shares).all(|bar| bar.0.fract() == 0.0);
    let across = |(low, high): (f64, f64), bar: f64| {
        let reach = (bar / 2.0).min((high - low) * 0.25).max((high - low) * 0.03);
        Scale::new(x, units, [low, high]).linear().widened(reach, counts)
    };
    let up = |bars: &Bars| Scale::new(&y, units, bars.shares.iter().map(|bar| bar.1).chain([0.0])).padded(0.06);
    let average = match histograms {
        [only] => only.mean.map(|mean| format!("Average ({})", x.show(units, mean, 0.0))),
        _ => histograms.iter().find_map(|histogram| histogram.mean).map(|_| "Average".to_owned()),
    };
    legend::draw(canvas, average.map(|name| (name, Swatch::Baseline(0))));

    if let [body] = &trimmed[..] {
        let bars = body.bars(whole, canvas.room() / 9.0);
        let frame = Frame::whole(canvas, across(whole, bars.width), up(&bars));
        paint(canvas, &frame, &histograms[0], &bars);
    } else {
        let names: Vec<&str> = histograms.iter().map(|histogram| histogram.name.as_str()).collect();
        for ((histogram, body), cell) in histograms.iter().zip(&trimmed).zip(frame::panels(canvas, &names)) {
            let range = if shared { whole } else { body.range };
            let bars = body.bars(range, cell.width() / 4.5);
            let frame = Frame::within(canvas, cell, across(range, 0.0), up(&bars), (!shared, false));
            paint(canvas, &frame, histogram, &bars);
        }
        frame::grid_caption(canvas, (&across(whole, 0.0), &Scale::new(&y, units, [])), (shared, true));
    }
    let left_off = trimmed.iter().map(|body| body.left_off).fold(0.0, f64::max);
    if left_off > 0.0 {
        canvas.y += 4.0;
        let most = if trimmed.len() > 1 { "at most " } else { "" };
        let note = format!("The most extreme trials ({most}{}) are left off.", share(left_off));
        canvas.paragraph(&note, Lettering::NOTE);
    }
}

fn paint(canvas: &mut Canvas, frame: &Frame, histogram: &Histogram, bars: &Bars) {
    let colour = blend(canvas.palette.look(&histogram.colour, 0).colour, PAPER, 0.3);
    let pitch = bars.shares.iter().map(|(at, _)| frame.x_at(at + bars.width / 2.0) - frame.x_at(at - bars.width / 2.0));
    let widest = WIDEST_BAR.min(frame.plot.width() * 0.07);
    let half = if bars.width > 0.0 { (pitch.fold(0.0, f64::max) * 0.85).clamp(1.5, widest) } else { widest } / 2.0;
    let floor = frame.plot.bottom;
    for &(at, share) in &bars.shares {
        let (x, top) = frame.at((at, share));
        canvas.fill(Rect::between((x - half, x + half), (top.min(floor - 0.75), floor)), colour);
    }
    if let Some(x) = histogram.mean.filter(|mean| mean.is_finite()).map(|mean| frame.x_at(mean)) {
        canvas.line([(x, frame.plot.top - 4.0), (x, floor)], INK, 1.25, baseline_dash(0));
    }
}

/// A histogram without its far tails.
struct Trimmed {
    shares: Vec<(f64, f64)>,
    /// Covers the mean as well, which a jackpot can drag beyond the rest.
    range: (f64, f64),
    left_off: f64,
}

/// Bars of equal width, each with its middle and its share.
struct Bars {
    width: f64,
    shares: Vec<(f64, f64)>,
}

impl Trimmed {
    fn new(histogram: &Histogram) -> Self {
        let mut all: Vec<_> =
            histogram.shares.iter().copied().filter(|(x, share)| x.is_finite() && *share > 0.0).collect();
        sort_by_figure(&mut all, |it| it.0);
        let in_tail = |so_far: &mut f64, (_, share): &(f64, f64)| {
            *so_far += share;
            (*so_far <= TAIL).then_some(())
        };
        let (start, end) =
            (all.iter().scan(0.0, in_tail).count(), all.len() - all.iter().rev().scan(0.0, in_tail).count());
        let span =
            |shares: &[(f64, f64)]| extremes(shares.iter().map(|bar| bar.0)).map_or(0.0, |(low, high)| high - low);
        let body = all.get(start..end).filter(|body| span(body) > 0.0 && span(body) < 0.6 * span(&all)).unwrap_or(&all);
        let total = |shares: &[(f64, f64)]| shares.iter().map(|bar| bar.1).sum::<f64>();
        let range = extremes(body.iter().map(|bar| bar.0).chain(histogram.mean)).unwrap_or_default();
        Self { shares: body.to_vec(), range, left_off: total(&all) - total(body) }
    }

    /// At most `most` bars across `range`. Each spans as many possible values, so even odds give even bars.
    fn bars(&self, range: (f64, f64), most: f64) -> Bars {
        let span = range.1 - range.0;
        let first = self.shares.first().map_or(0.0, |bar| bar.0);
        let gaps = self.shares.windows(2).map(|pair| pair[1].0 - pair[0].0);
        let closest = gaps.clone().fold(f64::INFINITY, f64::min);
        if closest >= span / most {
            return Bars { width: if closest.is_finite() { closest } else { 0.0 }, shares: self.shares.clone() };
        }
        let step = gaps.fold(0.0, |step, gap| common_step(step, gap, span * 1e-9)).max(span * 1e-9);
        let width = (span / most / step).ceil() * step;
        let mut shares: Vec<(f64, f64)> = Vec::new();
        for (value, share) in &self.shares {
            let middle = first + ((value - first + step / 2.0) / width).floor() * width + (width - step) / 2.0;
            match shares.last_mut() {
                Some(last) if last.0 == middle => last.1 += share,
                _ => shares.push((middle, *share)),
            }
        }
        Bars { width, shares }
    }
}

/// Euclid's greatest common divisor, on lengths known only to a tolerance.
fn common_step(a: f64, b: f64, tolerance: f64) -> f64 {
    if b <= tolerance { a } else { common_step(b, (a - (a / b).round() * b).abs(), tolerance) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn even(values: impl Iterator<Item = f64> + Clone) -> Trimmed {
        let share = 1.0 / values.clone().count() as f64;
        Trimmed::new(&Histogram { shares: values.map(|value| (value, share)).collect(), ..Histogram::default() })
    }

    #[test]
    fn a_few_results_each_keep_their_own_bar() {
        let body = even([0.0, 50.0, 100.0, 250.0].into_iter());
        assert_eq!(body.bars(body.range, 60.0).shares, body.shares);
    }

    #[test]
    fn evenly_likely_results_give_level_bars_however_they_are_gathered() {
        let body = even((0..1000).map(|n| f64::from(n) * 0.07));
        let bars = body.bars(body.range, 73.0).shares;
        assert!(bars.len() <= 74);
        assert!(bars[..bars.len() - 1].iter().all(|bar| (bar.1 - bars[0].1).abs() < 1e-12));
        assert!((bars.iter().map(|bar| bar.1).sum::<f64>() - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_rare_jackpot_is_left_off_and_counted() {
        let body =
            Trimmed::new(&Histogram { shares: vec![(0.0, 0.5), (10.0, 0.499), (1e6, 0.001)], ..Histogram::default() });
        assert_eq!(body.range, (0.0, 10.0));
        assert!((body.left_off - 0.001).abs() < 1e-12);
    }
}
