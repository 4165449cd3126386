//! The rulings and stand-ins that a result rests on, and whether a verdict holds under other rulings.

use indexmap::IndexMap;

use super::Length;
use super::phrases::{capitalised, listed, only_if, sentence};
use super::prose::{code, strong};
use crate::chart::{Axis, Plot, TornadoRow};
use crate::{Chart, Document, Text, Topic};
use downtime_analysis::run::CaseResult;
use downtime_analysis::{Parameter, Robustness, Swing, When, distinct, label};
use downtime_engine::{RulingUsed, StandInUsed};
use downtime_rules::quantity::display::Units;

const MOST_SWINGS: usize = 12;
/// A longer list of rulings and stand-ins goes to the appendix.
const MOST_IN_THE_BODY: usize = 6;

/// Adds a section with each ruling and stand-in of these results once, apart from the rulings that are `varied`.
pub fn rests_on<'a>(
    document: &mut Document,
    results: impl Iterator<Item = &'a CaseResult> + Clone,
    varied: &[&Parameter],
    length: Length,
) {
    let is_fixed = |used: &&RulingUsed| varied.iter().all(|it| !it.is_ruling(&used.rulebook, &used.name));
    let rulings = distinct(results.clone().flat_map(|result| &result.rulings).filter(is_fixed));
    let stand_ins = distinct(results.flat_map(|result| &result.stand_ins));
    let is_long = rulings.len() + stand_ins.len() > MOST_IN_THE_BODY;
    document.section_on(
        if is_long { Topic::Appendix } else { Topic::Rulings },
        match (rulings.is_empty(), stand_ins.is_empty()) {
            (true, true) => return,
            (false, true) => "Rulings that this rests on",
            (true, false) => "Stand-ins that this rests on",
            (false, false) => "Rulings and stand-ins that this rests on",
        },
    );
    if !length.is_full() {
        let ruling = |it: &RulingUsed| text!("{}.{} = {}", &it.rulebook, &it.name, value(it));
        let stand_in = |it: &StandInUsed| {
            text!("The table {} in {} is a stand-in, not its author's", strong(&it.table), &it.rulebook)
        };
        document.list(rulings.into_iter().map(ruling).chain(stand_ins.into_iter().map(stand_in)));
        return;
    }
    if !rulings.is_empty() {
        document.paragraph("The rules leave these points open. A different ruling could change the figures.");
        document.list(explained(rulings));
    }
    if !stand_ins.is_empty() {
        document.paragraph("These tables are stand-ins. Their numbers do not come from the author of the rules.");
        document.list(stand_ins.iter().map(|it| text!("{}. {}", strong(&it.table), sentence(&it.because))));
    }
}

/// Each ruling with its value and its reason.
pub fn explained<'a>(rulings: impl IntoIterator<Item = &'a RulingUsed>) -> Vec<Text> {
    let told = rulings.into_iter().map(|it| {
        let why = it.because.as_deref().map(|why| format!(" {}", sentence(why))).unwrap_or_default();
        let plausible = it.plausible.as_ref().map(|values| format!(" (plausibly {})", setting(values)));
        let (name, changed) = (capitalised(&label(&it.name)), only_if(it.changed, ", changed for this run"));
        text!("{}{changed}{}.{why}", strong(format!("{name}: {}", setting(&it.value))), plausible.unwrap_or_default())
    });
    // Two versions of a rulebook each have their own copy of a ruling.
    told.map(|it| (it.to_string(), it)).collect::<IndexMap<_, _>>().into_values().collect()
}

/// A ruling's value as a sentence has it.
pub fn setting(value: &str) -> String {
    value.replace('_', " ")
}

fn value(ruling: &RulingUsed) -> Text {
    let plausible = ruling.plausible.as_ref().map(|values| format!(" (plausibly {values})")).unwrap_or_default();
    text!("{}{}{plausible}", strong(&ruling.value), only_if(ruling.changed, ", changed for this run"))
}

/// What follows a verdict: "holds under every plausible ruling", or "flips when `price` is below 2 cp (then it loses)".
pub fn holds_or_flips(robustness: &Robustness) -> Text {
    let mut text = match &robustness.flips[..] {
        [] if robustness.tried.is_empty() => return "rests on no ruling that has other plausible values".into(),
        [] if robustness.untried.is_empty() => return "holds under every plausible ruling".into(),
        [] => Text::from("holds under every plausible ruling that could be run"),
        _ => Text::from("flips"),
    };
    let mut link = "";
    for alike in robustness.flips.chunk_by(|a, b| a.becomes == b.becomes) {
        for flip in alike {
            let relation = match flip.when {
                When::Is => "is",
                When::Below => "is below",
                When::Above => "is above",
            };
            text = text!("{}{link} when {} {relation} {}", text, code(&flip.ruling), strong(setting(&flip.value.text)));
            link = ", or";
        }
        text = text.plain(format!(" (then {})", super::conclusions::clause(&alike[0].becomes)));
    }
    text.then(only_if(
        !robustness.untried.is_empty(),
        text!(", but the rules break at {}", listed(&robustness.untried)),
    ))
}

/// The same as a further sentence, or nothing if no ruling was tried.
pub fn under_rulings(robustness: &Robustness) -> Text {
    only_if(!robustness.tried.is_empty(), text!(" This {}.", holds_or_flips(robustness)))
}

/// Ranks the rulings by how far they move a figure from `base`. `what` names the figure within a sentence.
/// `None` if no ruling moves it.
pub fn tornado(what: &str, x: Axis, units: &Units, base: f64, swings: &[Swing]) -> Option<Chart> {
    let widest = swings.first().filter(|swing| swing.least.1 < swing.most.1)?;
    let [from, to] = [&widest.least, &widest.most].map(|(_, figure)| x.show(units, *figure, 0.0));
    let (name, most) = (|swing: &Swing| swing.ruling.replace('_', " "), only_if(swings.len() > 1, " most,"));
    let title = format!("The ruling on {} moves {what}{most} from {from} to {to}", name(widest));
    let shown = || swings.iter().take(MOST_SWINGS);
    let alt = format!("Rulings by how far they move {what}, widest first: {}.", listed(shown().map(name)));
    let end = |(value, figure): &(String, f64)| (setting(value), *figure);
    let swings = shown().map(|it| TornadoRow { name: name(it), low: end(&it.least), high: end(&it.most) });
    let note = "Each ruling is changed alone, to the plausible values that give the least and the most.";
    Some(Chart::new(title, alt, Plot::Tornado { x, base, swings: swings.collect() }).note(note))
}
