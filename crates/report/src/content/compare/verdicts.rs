//! The opening sentences, and the verdicts under them.

use super::routes::is_impossible;
use crate::content::phrases::{agreeing, capitalised, names};
use crate::content::plausible;
use crate::{Document, Text};
use downtime_analysis::compare::{Claim, Comparison, Living, LivingKind, Outcome, Verdict};
use downtime_analysis::conclusion::Conclusion;
use downtime_engine::stats::sort_by_figure;
use downtime_rules::quantity::display::{number_within, share};

pub fn opening(document: &mut Document, comparison: &Comparison) {
    let pace = comparison.verdicts.iter().find(|verdict| matches!(verdict.claim, Claim::Pace { .. }));
    let parts: Vec<Text> = spread(comparison).into_iter().chain(pace.and_then(|it| claim(comparison, it))).collect();
    let lead = parts.into_iter().reduce(|first, next| first.plain(" ").then(next));
    document.lead(lead.unwrap_or_else(|| {
        let systems = names(comparison.systems.iter().map(|system| &system.name));
        systems.plain(if comparison.has_common_ground() {
            " share a purpose, but no two give figures for it that can be set against each other."
        } else {
            " have no purpose in common, so each is shown on its own."
        })
    }));
    let verdict = |verdict: &Verdict| {
        let claim = claim(comparison, verdict)?;
        Some(match verdict.robustness.tried[..] {
            [] => claim,
            _ => claim.plain(" ").then(plausible::sentence(&verdict.robustness)),
        })
    };
    if !comparison.verdicts.is_empty() {
        document.section("Verdicts").list(comparison.verdicts.iter().filter_map(verdict));
    }
}

pub fn living_words(kind: LivingKind) -> &'static str {
    match kind {
        LivingKind::Honest => "an honest living",
        LivingKind::Risky => "a risky living",
        LivingKind::Best => "the best living",
    }
}

/// The livings of a kind at the verdicts' level, best paid first.
pub fn ranked(comparison: &Comparison, kind: LivingKind) -> Vec<&Living> {
    let mut livings: Vec<&Living> = comparison.livings_at(kind, comparison.level).collect();
    sort_by_figure(&mut livings, |it| -it.gold_per_week.mean);
    livings
}

pub fn rate(comparison: &Comparison, living: &Living) -> String {
    comparison.units.rate_within(living.gold_per_week.mean, living.gold_per_week.margin())
}

fn paid(comparison: &Comparison, living: &Living) -> Text {
    let stand_in = living.characters.iter().any(|earning| earning.source.stand_in);
    Text::new().strong(rate(comparison, living)).plain(format!(" in {}{}", living.system, by_stand_in(stand_in)))
}

fn by_stand_in(stand_in: bool) -> &'static str {
    if stand_in { " (with stand-in numbers)" } else { "" }
}

fn spread(comparison: &Comparison) -> Option<Text> {
    let livings = LivingKind::ALL.into_iter().map(|kind| ranked(comparison, kind)).find(|livings| livings.len() > 1)?;
    let (most, least) = (livings[0], livings[livings.len() - 1]);
    let opening = Text::from(format!("At level {}, {} pays ", comparison.level, living_words(most.kind)));
    let are_tied = comparison.verdicts.iter().any(|verdict| {
matches!(&verdict.claim, Claim::PaysMost { kind, systems } if *kind == most.kind && systems.len() == livings.len())
});
    Some(if are_tied {
        opening.strong(rate(comparison, most)).plain(" in every system that has one.")
    } else {
        opening.plain("from ").then(paid(comparison, least)).plain(" to ").then(paid(comparison, most)).plain(".")
    })
}

fn claim(comparison: &Comparison, verdict: &Verdict) -> Option<Text> {
    match &verdict.claim {
        Claim::PaysMost { kind, systems } => {
            let livings = ranked(comparison, *kind);
            let pays = match kind {
                LivingKind::Best => format!("With the best options at level {}, ", comparison.level),
                _ => format!("For {} at level {}, ", living_words(*kind), comparison.level),
            };
            let stand_in = livings[0].characters.iter().any(|earning| earning.source.stand_in);
            let verb = agreeing(systems.len(), " pays most: ", " pay alike: ");
            let text = Text::from(pays).then(names(systems)).plain(verb).strong(rate(comparison, livings[0]));
            let text = text.plain(by_stand_in(stand_in));
            Some(match livings.iter().find(|living| !systems.contains(&living.system)) {
                Some(next) => text.plain(", against ").then(paid(comparison, next)).plain("."),
                None => text.plain("."),
            })
        }
        Claim::Pace { system, against, outcome, ratio, pace: found } => {
            let outcome = comparison.outcomes.iter().find(|it| it.outcome == *outcome)?;
            pace(comparison, outcome, [system, against], *ratio, found)
        }
        Claim::Moved => None,
    }
}

fn pace(
    comparison: &Comparison,
    outcome: &Outcome,
    [system, against]: [&str; 2],
    ratio: Option<f64>,
    pace: &Conclusion,
) -> Option<Text> {
    let own = outcome.route(system)?.effort.as_ref()?;
    let time =
        |name| outcome.route(name)?.first().map(|it| comparison.units.time_within(it.days.mean, it.days.margin()));
    let (theirs, stand_in) = (time(against)?, by_stand_in(own.source.stand_in));
    let subject = Text::from(format!("{} ", capitalised(&outcome.label)));
    let Some(ratio) = ratio else {
        let how = match own.finished {
            _ if is_impossible(outcome.route(system)?) => "is never finished".to_owned(),
            0.0 => format!("was not seen to finish within {}", comparison.units.time(own.horizon)),
            finished => format!("is finished in only {} of trials", share(finished)),
        };
        let text = subject.plain(format!("{how} in ")).strong(system);
        return Some(text.plain(format!("{stand_in}, and takes {theirs} in {against}.")));
    };
    let text = subject.plain("takes ").strong(time(system)?).plain(" in ").strong(system).plain(stand_in);
    Some(text.plain(match pace {
        Conclusion::Slower => format!(", {} times the {theirs} of {against}.", number_within(ratio, ratio / 20.0)),
        Conclusion::Quicker => format!(", only {} of the {theirs} of {against}.", share(ratio)),
        _ => format!(", close to the {theirs} of {against}, and no other time that could be compared is far off."),
    }))
}
