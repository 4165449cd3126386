//! How a report was made, and how to make it again.

use super::phrases::only_if;
use super::prose::code;
use crate::{Document, Table, Topic};
use downtime_analysis::Provenance;
use downtime_engine::Sampling;
use downtime_rules::quantity::display::count;

/// "100,000", or a range if the cases differ. `None` if none was sampled.
fn trials_each(trials: &[Option<u64>]) -> Option<String> {
    let (least, most) = (*trials.iter().flatten().min()?, *trials.iter().flatten().max()?);
    Some(if least == most { count(most) } else { format!("{} to {}", count(least), count(most)) })
}

/// One sentence on where the figures come from. `trials` has those of each case, and `case` is what to call one.
pub fn sampling(trials: &[Option<u64>], seed: u64, case: &str) -> String {
    let Some(each) = trials_each(trials) else { return "The figures are solved exactly, with no sampling.".to_owned() };
    let sampled = format!("{each} {} (seed {seed})", if each == "1" { "trial" } else { "trials" });
    match trials.iter().filter(|trials| trials.is_none()).count() as u64 {
        _ if trials.len() == 1 => format!("The figures come from {sampled}."),
        0 => format!("Each {case} had {sampled}."),
        solved => format!("Exact solutions cover {} of the {case}s, and the rest had {sampled}.", count(solved)),
    }
}

/// The section that lets a reader check a report. `parts` are the other analyses in it, by their titles.
pub fn section(document: &mut Document, own: &Provenance, parts: Vec<(String, Option<&Provenance>)>, command: &str) {
    let played = match trials_each(&own.trials) {
        _ if !parts.is_empty() => {
            "A computer played these rules many times over with fair dice, or worked out every way that the dice can \
             fall. The same rules and seed always give the same figures."
        }
        Some(_) => {
            "A computer played these rules many times over, with fair dice. The seed fixes the rolls, so the same \
             rules and seed always give the same figures."
        }
        None => "A computer worked out the chance of every way that the dice can fall, so the figures are exact.",
    };
    let sampled = match own.samplings[..] {
        [] => "",
        [Sampling::Tables] => " Trials were drawn from tables of how each stretch of the rules can turn out.",
        [Sampling::Batches] => " Trials were played rule by rule.",
        _ => " Some cases were played rule by rule, and others drawn from tables of how their rules can turn out.",
    };
    let cells = |it: &Provenance| match trials_each(&it.trials) {
        Some(each) => [each.into(), it.seed.to_string().into(), code(&it.rules_hash)],
        None => ["none: solved exactly".into(), "none".into(), code(&it.rules_hash)],
    };
    let table = if parts.is_empty() { Table::new() } else { Table::new().left("Part") };
    let mut table = table.left("Trials of each case").left("Seed").left("Hash of the rules");
    table.row((!parts.is_empty()).then(|| "The cases at the top".into()).into_iter().chain(cells(own)));
    for (title, part) in parts {
        table.row([title.into()].into_iter().chain(part.into_iter().flat_map(cells)));
    }
    let made = format!("This report was made with downtime {}.", env!("CARGO_PKG_VERSION"));
    document
        .section_on(Topic::Method, "Method")
        .paragraph(format!("{played}{sampled} The hash is a fingerprint, which changes if any rule does."));
    document.table(table).paragraph(made + only_if(!command.is_empty(), " To make it again:"));
    if !command.is_empty() {
        document.code(command);
    }
}
