//! The opening sentences, and the verdicts under them.

use super::routes::is_impossible;
use super::scores;
use crate::content::amounts::Wording;
use crate::content::columns::add_list;
use crate::content::phrases::{agreeing, capitalised, listed, names, only_if};
use crate::content::prose::strong;
use crate::content::rulings::{explained, under_rulings};
use crate::{Document, Text};
use downtime_analysis::compare::{Claim, Comparison, LivingKind, PartyPay, Route, TestedClaim};
use downtime_analysis::{ByFigure, Conclusion};
use downtime_rules::quantity::display::{Units, number_within, share};

const BY_STAND_IN: &str = " (with stand-in numbers)";

pub fn opening(document: &mut Document, comparison: &Comparison) {
    let pace = comparison.verdicts.iter().find(|verdict| matches!(verdict.claim, Claim::Pace { .. }));
    let parts = scores::opening(comparison)
        .into_iter()
        .chain(range_of_pay(comparison))
        .chain(for_some(comparison))
        .chain(pace.and_then(|it| claim(comparison, it)));
    let lead = parts.reduce(|first, next| first.plain(" ").then(next));
    document.lead(lead.unwrap_or_else(|| {
        let systems = names(comparison.systems.iter().map(|system| &system.name));
        systems.plain(if comparison.systems.len() == 1 {
            " is a game of its own, so it is shown alone. To set it beside another rulebook or a draft, name both."
        } else if comparison.has_common_ground() {
            " share a purpose, but no two give figures for it that can be set against each other."
        } else {
            " have no purpose in common, so each is shown on its own."
        })
    }));
}

pub fn list(document: &mut Document, comparison: &Comparison) {
    let verdict = |it: &TestedClaim| Some(claim(comparison, it)?.then(under_rulings(&it.robustness)));
    add_list(document, "Verdicts", comparison.verdicts.iter().filter_map(verdict));
}

/// The rulings that flip a verdict, which a reader has to meet before the verdicts do.
pub fn what_they_turn_on(document: &mut Document, comparison: &Comparison) {
    let flips = Vec::from_iter(comparison.verdicts.iter().flat_map(|verdict| &verdict.robustness.flips));
    let used = comparison.results().flat_map(|result| &result.rulings);
    let turning = explained(used.filter(|used| flips.iter().any(|flip| flip.ruling == used.name)));
    if !turning.is_empty() {
        document.subsection("What it depends on");
        document
            .paragraph("The rules leave these points open, and another reading would change a verdict.")
            .list(turning);
    }
}

/// " at level 5", or nothing for a character who was given no level.
pub fn at_level(level: u32) -> String {
    only_if(level > 0, format!(" at level {level}"))
}

pub fn living_words(kind: LivingKind) -> &'static str {
    match kind {
        LivingKind::Honest => "a steady living",
        LivingKind::Risky => "a risky living",
        LivingKind::Best => "the best living",
    }
}

/// The livings of a kind that the whole party earns at the verdicts' level, best paid first.
pub fn ranked(comparison: &Comparison, kind: LivingKind) -> Vec<&PartyPay> {
    comparison
        .livings_at(kind, comparison.level)
        .filter(|it| it.only.is_empty())
        .sorted_by_figure(|it| -it.gold_per_week.mean)
}

pub fn rate(comparison: &Comparison, living: &PartyPay) -> String {
    comparison.provenance.units.pay(living.gold_per_week)
}

/// "14 gp a week in srd", or without the system.
fn paid(comparison: &Comparison, living: &PartyPay, names_system: bool) -> Text {
    let stand_in = only_if(living.characters.iter().any(|earning| earning.source.stand_in), BY_STAND_IN);
    text!("{}{}{stand_in}", strong(rate(comparison, living)), only_if(names_system, format!(" in {}", living.system)))
}

/// What the first kind of living that several systems have pays in them.
fn range_of_pay(comparison: &Comparison) -> Option<Text> {
    let (kind, systems, are_alike) = comparison.verdicts.iter().find_map(|verdict| match &verdict.claim {
        Claim::PaysMost { kind, systems, are_alike } => Some((*kind, systems, *are_alike)),
        _ => None,
    })?;
    let livings = ranked(comparison, kind);
    let (most, least) = (livings.first()?, livings.last()?);
    let pay = match systems.len() == livings.len() {
        true if are_alike => text!("{} in every system that has one", strong(rate(comparison, most))),
        true => listed(livings.iter().map(|living| paid(comparison, living, true))),
        false => text!("from {} to {}", paid(comparison, least, true), paid(comparison, most, true)),
    };
    let level = only_if(comparison.level > 0, format!("at level {}, ", comparison.level));
    Some(text!("{} pays {}.", capitalised(&(level + living_words(kind))), pay))
}

/// The first living that only some of the party can earn, beside what the same characters get from a baseline.
fn for_some(comparison: &Comparison) -> Option<Text> {
    let living = comparison.livings.iter().find(|it| it.level == comparison.level && !it.only.is_empty())?;
    let against = comparison.yardstick_for(living).and_then(|other| {
        let pay = comparison.provenance.units.pay(other.for_classes(&living.only)?);
        Some(format!(
            ", against {pay} for the same {} in {}",
            agreeing(living.only.len(), "character", "characters"),
            other.system
        ))
    });
    let (kind, system) = (living_words(living.kind), &living.system);
    Some(text!(
        "In {system}, only the {} can earn {kind}: {}{}.",
        listed(&living.only),
        paid(comparison, living, false),
        against.unwrap_or_default()
    ))
}

fn claim(comparison: &Comparison, verdict: &TestedClaim) -> Option<Text> {
    match &verdict.claim {
        Claim::PaysMost { kind, systems, are_alike } => Some(pays_most(comparison, *kind, systems, *are_alike)),
        Claim::Pace { system, against, outcome, ratio, pace: found } => {
            let outcome = comparison.outcomes.iter().find(|it| it.outcome == *outcome)?;
            let routes = [outcome.route(system)?, outcome.route(against)?];
            let pace = pace(&comparison.provenance.units, routes, ratio.map(|ratio| (ratio, found)))?;
            Some(text!("{} {}.", capitalised(&outcome.label), pace))
        }
        Claim::ScoresMost { systems } => scores::verdict(comparison, systems),
        Claim::Moved => None,
    }
}

fn pays_most(comparison: &Comparison, kind: LivingKind, systems: &[String], are_alike: bool) -> Text {
    let (livings, level) = (ranked(comparison, kind), at_level(comparison.level));
    let how =
        if kind == LivingKind::Best { "With the best options".into() } else { format!("For {}", living_words(kind)) };
    if !are_alike {
        let leaders = livings.iter().filter(|it| systems.contains(&it.system)).map(|it| paid(comparison, it, true));
        return text!("{how}{level}, the trials cannot tell which is most of {}.", listed(leaders));
    }
    let verb = agreeing(systems.len(), "pays most", "pay alike");
    let next = livings.iter().find(|living| !systems.contains(&living.system));
    let next = next.map(|next| text!(", against {}", paid(comparison, next, true))).unwrap_or_default();
    let is_for_some = comparison.livings_at(kind, comparison.level).any(|it| !it.only.is_empty());
    let among = only_if(is_for_some, " that the whole party can earn");
    text!(
        "{how}{}{level}, {} {verb}: {}{}.",
        only_if(kind != LivingKind::Best, among),
        names(systems),
        paid(comparison, livings[0], false),
        next
    )
}

/// `found` is the ratio of the two times and what that comes to, if the first route reliably finishes.
fn pace(units: &Units, [own, other]: [&Route; 2], found: Option<(f64, &Conclusion)>) -> Option<Text> {
    let (effort, against, theirs) = (own.effort.as_ref()?, &other.system, units.duration(other.first()?.days));
    let place = text!("in {}{}", strong(&own.system), only_if(effort.source.stand_in, BY_STAND_IN));
    let Some((ratio, pace)) = found else {
        let how = match effort.finished {
            _ if is_impossible(own) => "is never finished".to_owned(),
            0.0 => format!("was not seen to finish within {}", units.time(effort.horizon)),
            finished => format!("is finished in only {} of trials", share(finished)),
        };
        return Some(text!("{how} {}, and takes {theirs} in {against}", place));
    };
    let gap = match pace {
        Conclusion::Slower => format!("{} times the {theirs} of {against}", number_within(ratio, ratio / 20.0)),
        Conclusion::Quicker => format!("only {} of the {theirs} of {against}", share(ratio)),
        _ => format!("close to the {theirs} of {against}, and no other time that could be compared is far off"),
    };
    Some(text!("takes {} {}, {gap}", strong(units.duration(own.first()?.days)), place))
}
