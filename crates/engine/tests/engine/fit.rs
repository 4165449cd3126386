//! Whether two samples came from one distribution.

use downtime_engine::stats::Distribution;
use statrs::distribution::{ChiSquared, ContinuousCDF};

/// The p-value of Pearson's chi-squared test of homogeneity. Each sample comes with its number of trials.
///
/// Neighbouring values are pooled until each class expects at least 20 trials from the smaller sample.
pub fn same_distribution_p_value(samples: [(&Distribution, u64); 2]) -> f64 {
    let sizes = samples.map(|(_, trials)| trials as f64);
    let total = sizes[0] + sizes[1];
    let mut counts: Vec<(f64, usize, f64)> = Vec::new();
    for (side, (sample, _)) in samples.iter().enumerate() {
        // Single precision joins values that differ only by how they were rounded.
        counts
            .extend(sample.points().iter().map(|&(value, share)| (f64::from(value as f32), side, share * sizes[side])));
    }
    counts.sort_by(|a, b| a.0.total_cmp(&b.0));

    let least = (20.0 * total / sizes[0].min(sizes[1])).max(total / 50.0);
    let (mut classes, mut open) = (Vec::<[f64; 2]>::new(), [0.0; 2]);
    for same_value in counts.chunk_by(|a, b| a.0 == b.0) {
        same_value.iter().for_each(|&(_, side, count)| open[side] += count);
        if open[0] + open[1] >= least {
            classes.push(std::mem::take(&mut open));
        }
    }
    match classes.last_mut() {
        Some(last) if open[0] + open[1] < 20.0 => *last = [last[0] + open[0], last[1] + open[1]],
        _ => classes.push(open),
    }

    let misfit = |class: &[f64; 2], side: usize| {
        let expected = (class[0] + class[1]) * sizes[side] / total;
        (class[side] - expected).powi(2) / expected
    };
    let statistic: f64 = classes.iter().map(|class| misfit(class, 0) + misfit(class, 1)).sum();
    ChiSquared::new(classes.len() as f64 - 1.0).map_or(1.0, |curve| curve.sf(statistic))
}

#[test]
fn a_loaded_coin_is_told_from_a_fair_one() {
    let coin = |heads: f64| Distribution::new([(0.0, 1.0 - heads), (1.0, heads)]);
    assert!(same_distribution_p_value([(&coin(0.5), 10_000), (&coin(0.505), 10_000)]) > 0.4);
    assert!(same_distribution_p_value([(&coin(0.5), 10_000), (&coin(0.55), 10_000)]) < 1e-10);
}
