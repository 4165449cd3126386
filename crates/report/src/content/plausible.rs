//! Whether a verdict holds under the plausible rulings, and which rulings matter most.

use super::phrases::listed;
use crate::chart::{self, Axis, Plot};
use crate::{Chart, Text};
use downtime_analysis::plausible::{Flip, Robustness, Swing, When};
use downtime_rules::quantity::display::Units;

const MOST_SWINGS: usize = 12;

/// What follows a verdict: "holds under every plausible ruling", or "flips when `price` is below 2 cp (then it loses)".
pub fn clause(robustness: &Robustness) -> Text {
    let mut text = match &robustness.flips[..] {
        [] if robustness.tried.is_empty() => return "rests on no ruling that has other plausible values".into(),
        [] if robustness.untried.is_empty() => return "holds under every plausible ruling".into(),
        [] => Text::from("holds under every plausible ruling that could be run"),
        _ => Text::from("flips"),
    };
    for (place, alike) in robustness.flips.chunk_by(|a, b| a.becomes == b.becomes).enumerate() {
        for (within, flip) in alike.iter().enumerate() {
            text = text.plain(if place + within == 0 { " when " } else { ", or when " }).then(condition(flip));
        }
        text = text.plain(format!(" (then {})", alike[0].becomes));
    }
    if robustness.untried.is_empty() {
        return text;
    }
    text.plain(", but the rules break at ").then(listed(&robustness.untried))
}

/// The same as a sentence: "This holds under every plausible ruling."
pub fn sentence(robustness: &Robustness) -> Text {
    Text::from("This ").then(clause(robustness)).plain(".")
}

/// "`price` is below 2 cp".
pub fn condition(flip: &Flip) -> Text {
    let relation = match flip.when {
        When::Is => " is ",
        When::Below => " is below ",
        When::Above => " is above ",
    };
    Text::new().code(&flip.ruling).plain(relation).strong(&flip.value.text)
}

/// Ranks the rulings by how far they move a figure from `base`. `what` names the figure within a sentence.
/// `None` if no ruling moves it.
pub fn tornado(what: &str, x: Axis, units: &Units, base: f64, swings: &[Swing]) -> Option<Chart> {
    let widest = swings.first().filter(|swing| swing.least.1 < swing.most.1)?;
    let [from, to] = [&widest.least, &widest.most].map(|(_, figure)| x.show(units, *figure, 0.0));
    let name = |swing: &Swing| swing.ruling.replace('_', " ");
    let title = match swings.len() {
        1 => format!("The ruling on {} moves {what} from {from} to {to}", name(widest)),
        _ => format!("The ruling on {} moves {what} most, from {from} to {to}", name(widest)),
    };
    let shown = || swings.iter().take(MOST_SWINGS);
    let alt = format!("Rulings by how far they move {what}, widest first: {}.", listed(shown().map(name)));
    let swings = shown().map(|swing| chart::TornadoRow {
        name: name(swing),
        low: swing.least.clone(),
        high: swing.most.clone(),
    });
    let note = "Each ruling is changed alone, to the plausible values that give the least and the most.";
    Some(Chart::new(title, alt, Plot::Tornado { x, base, swings: swings.collect() }).note(note))
}
