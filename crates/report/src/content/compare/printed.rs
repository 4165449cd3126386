//! A comparison as a book would print it. A terminal keeps its names as they are typed, and every baseline's figures.

use indexmap::{IndexMap, IndexSet};

use crate::content::phrases::capitalised;
use downtime_analysis::Conclusion;
use downtime_analysis::compare::{Claim, Comparison, System};

/// Two versions go by their files, so those are left alone, as are names that would come out alike.
pub fn printed(typed: &Comparison) -> Comparison {
    let mut comparison = typed.clone();
    comparison.keep_what_is_compared();
    let names: IndexMap<&str, String> = typed.systems.iter().map(|it| (&*it.name, proper_name(it))).collect();
    if typed.versions.is_some() || names.values().collect::<IndexSet<_>>().len() < typed.systems.len() {
        return comparison;
    }
    let proper = |name: &str| names.get(name).map_or(name, String::as_str).to_owned();
    let rename = |name: &mut String| *name = proper(name);
    comparison.systems.iter_mut().for_each(|system| rename(&mut system.name));
    comparison.stand_ins.iter_mut().for_each(|table| rename(&mut table.rulebook));
    comparison
        .instant_incomes
        .iter_mut()
        .chain(&mut comparison.unstarted_incomes)
        .for_each(|(system, _)| rename(system));
    let outcomes = comparison.outcomes.iter_mut().chain(&mut comparison.others);
    outcomes.flat_map(|outcome| &mut outcome.routes).for_each(|route| rename(&mut route.system));
    comparison.scores.iter_mut().for_each(|way| rename(&mut way.system));
    for living in &mut comparison.livings {
        rename(&mut living.system);
        living.characters.iter_mut().for_each(|earning| earning.named = earning.named.replace('_', " "));
    }
    for verdict in &mut comparison.verdicts {
        match &mut verdict.claim {
            Claim::PaysMost { systems, .. } | Claim::ScoresMost { systems } => {
                systems.iter_mut().for_each(rename);
                for flip in &mut verdict.robustness.flips {
                    if let Conclusion::PaysMost(leaders) = &mut flip.becomes {
                        leaders.iter_mut().for_each(rename);
                    }
                }
            }
            Claim::Pace { system, against, .. } => [system, against].into_iter().for_each(rename),
            Claim::Moved => {}
        }
    }
    comparison
}

/// `old_road` is "Old Road", and `or` is "OR" if its title is "The Old Road". A path stays as it is.
fn proper_name(System { name, title, .. }: &System) -> String {
    let initials: String = title.split(' ').filter_map(|word| word.chars().next()).collect();
    match name {
        _ if name.contains(['.', '/']) => name.clone(),
        _ if name.len() > 1 && initials.ends_with(&name.to_uppercase()) => name.to_uppercase(),
        _ => name.split('_').map(capitalised).collect::<Vec<_>>().join(" "),
    }
}
