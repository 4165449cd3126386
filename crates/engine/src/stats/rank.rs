//! Puts things in order by a figure.

/// Sorts from the least figure to the greatest, and leaves ties in their order.
///
/// Only whole-number keys are ever sorted, so the sort is compiled once for all of its callers.
pub fn sort_by_figure<T>(items: &mut [T], figure: impl Fn(&T) -> f64) {
    items.sort_by_cached_key(|item| {
        // The order of `f64::total_cmp`: a negative float's other bits count backwards.
        let bits = figure(item).to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_of_either_sign_rise_and_ties_keep_their_order() {
        let mut items = [(2.5, 'a'), (-1.0, 'b'), (f64::NEG_INFINITY, 'c'), (2.5, 'd'), (0.0, 'e'), (-30.0, 'f')];
        sort_by_figure(&mut items, |(figure, _)| *figure);
        assert_eq!(String::from_iter(items.map(|(_, name)| name)), "cfbead");
    }
}
