//! How best play chooses, and what it gains over the written play.

use super::cases::{Case, Cases};
use crate::Document;
use crate::content::amounts::in_unit;
use crate::content::best::advice::{ENDLESS, rules_of_thumb};
use crate::content::phrases::only_if;
use crate::content::prose::strong;
use downtime_analysis::run::BestPlay;
use downtime_engine::stats::Estimate;
use downtime_rules::quantity::display::{Units, share_within};

const MOST_CASES: usize = 6;

pub fn section(document: &mut Document, cases: &Cases) {
    let all = Vec::from_iter(cases.all.iter().filter_map(|case| Some((case, case.result.best_play.as_ref()?))));
    if all.is_empty() {
        return;
    }
    document.section("Best play");
    for (place, (case, play)) in all.iter().enumerate() {
        let whose = only_if(cases.all.len() > 1, text!("{}: ", strong(&case.name)));
        document.paragraph(whose.then(gain(case, play, cases.units)));
        if place < MOST_CASES {
            let amount = |less: f64| amount(play, Estimate { mean: less, se: 0.0 }, cases.units);
            rules_of_thumb(document, &play.advice, &amount, cases.units);
        }
        if !play.advice.is_proved {
            document.paragraph(ENDLESS);
        }
    }
    if all.len() > MOST_CASES {
        document.paragraph("The JSON result has the rules for the other cases.");
    }
}

fn amount(play: &BestPlay, value: Estimate, units: &Units) -> String {
    match play.advice.figure.as_str() {
        "finished" => share_within(value.mean, value.margin()),
        "days" => in_unit(&units.time_unit(play.best.mean), value),
        _ => units.amount_within(value.mean, value.margin(), play.dimension),
    }
}

fn gain(case: &Case, play: &BestPlay, units: &Units) -> String {
    let (figure, most) = (play.advice.figure.as_str(), play.advice.most);
    let amount = |value| amount(play, value, units);
    let aim = match (figure, most) {
        ("finished", true) => "the best chance of finishing".into(),
        ("days", _) => format!("the {} time", if most { "most" } else { "least" }),
        _ => {
            let noun = if figure == "gold" { units.money_noun() } else { figure.replace('_', " ") };
            format!("the {} {noun}", if most { "most" } else { "least" })
        }
    };
    let best = format!("Playing for {aim} gives {}{}", amount(play.best), only_if(figure != "finished", " on average"));
    let is_capped = figure == "days" && case.result.falls_short().is_some();
    let best = format!("{best}{}.", only_if(is_capped, ", counting a trial that does not finish as the whole horizon"));
    let Some(written) = play.written else { return best };
    let gain = play.best.minus(&written).scaled(if most { 1.0 } else { -1.0 });
    if gain.low() > 1e-9 * written.mean.abs() {
        let by = if figure == "finished" {
            String::new()
        } else {
            format!(", so best play {} {}", if most { "gains" } else { "saves" }, amount(gain))
        };
        format!("{best} The written play gives {}{by}.", amount(written))
    } else if gain.high() < -1e-9 * written.mean.abs() {
        format!("{best} The written play gives {}, by choices that best play does not try.", amount(written))
    } else {
        format!("{best} The written play does as well{}.", only_if(gain.se > 0.0, ", as far as these trials show"))
    }
}
