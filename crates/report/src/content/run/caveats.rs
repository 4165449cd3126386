//! What a reader must know before trusting the figures.

use indexmap::IndexMap;

use super::cases::{Case, Cases};
use crate::content::phrases::{names, place, sentence};
use crate::{Document, Text, Tone};
use downtime_engine::Unfinished;
use downtime_rules::quantity::display::{Units, share};

/// The most call-outs of one kind. Any more share the last.
const MOST_OF_A_KIND: usize = 4;

struct Caveat {
    tone: Tone,
    title: &'static str,
    text: Text,
}

/// A call-out for each caveat, naming together the cases that share it.
pub fn add(document: &mut Document, cases: &Cases) {
    let ineligible = cases.run.cases.iter().filter_map(|result| {
        let text = sentence(result.ineligible.as_ref()?).into();
        Some((result.name_among(&cases.run.cases), Caveat { tone: Tone::Note, title: "Not eligible", text }))
    });
    let found =
        cases.all.iter().flat_map(|case| of(cases.units, case).into_iter().map(|caveat| (case.name.clone(), caveat)));
    let mut kinds: IndexMap<&str, IndexMap<String, (Caveat, Vec<String>)>> = IndexMap::new();
    for (case, caveat) in found.chain(ineligible) {
        kinds
            .entry(caveat.title)
            .or_default()
            .entry(caveat.text.to_string())
            .or_insert((caveat, Vec::new()))
            .1
            .push(case);
    }
    for (title, groups) in kinds {
        let worded = |(caveat, named): &(Caveat, Vec<String>)| match cases.run.cases.len() {
            1 => caveat.text.clone(),
            _ => Text::from("For ").then(names(named)).plain(": ").then(caveat.text.clone()),
        };
        if groups.len() > MOST_OF_A_KIND {
            document.paragraph(Text::new().strong(title)).list(groups.values().map(worded));
        } else {
            for group in groups.values() {
                document.callout(group.0.tone, title, worded(group));
            }
        }
    }
}

fn of(units: &Units, case: &Case) -> Vec<Caveat> {
    let (result, figures) = (case.result, case.figures);
    let mut caveats = Vec::new();
    let mut add = |tone, title, text: Text| caveats.push(Caveat { tone, title, text });
    if let Some(line) = &result.never_finishes {
        let rule = Text::from(format!("No trial can get past the rule at {}: ", place(line))).code(&line.text);
        add(Tone::Bad, "Never finishes", rule);
    }
    if let Some(carried) = result.rare_variance {
        let text = format!(
            "A handful of extreme trials make {} of the variation in gold. The interval has been widened to allow for \
             more like them. More trials would narrow it.",
            share(carried)
        );
        add(Tone::Warning, "Rare outcomes weigh heavily", text.into());
    }
    if result.solved_for_rare_outcomes {
        let text =
            "Some outcomes are too rare for the trials to weigh fairly, so the figures were solved exactly instead.";
        add(Tone::Note, "Rare outcomes matter", text.into());
    }
    if let Some(Unfinished { gold, days }) = figures.unfinished {
        let text = format!(
            "The horizon falls part-way through an attempt. On average, finishing it takes another {} and {} {}. The \
             pay and the chance of a loss count that, and the total does not.",
            units.time_within(days.mean, days.margin()),
            if gold.mean < 0.0 { "costs" } else { "brings in" },
            units.money_within(gold.mean.abs(), gold.margin())
        );
        add(Tone::Note, "Unfinished work", text.into());
    }
    if let Some(reason) = &figures.pay_cut_because {
        let text = format!("The attempt under way at the horizon could not be played to its end: {reason}.");
        add(Tone::Warning, "Pay leaves out unfinished work", text.into());
    }
    for idle in figures.idle.iter().filter(|idle| idle.days > 0.0) {
        let text = format!(
            "The average trial spends {} idle, because {}.",
            units.time(idle.days),
            idle.reason.trim_end_matches('.')
        );
        add(Tone::Warning, "Idle time", text.into());
    }
    let among = if figures.trials.is_some() { " in the trials that were run" } else { "" };
    for (index, step) in result.unused_steps.iter().filter_map(|&index| Some((index, result.steps.get(index)?))) {
        let text = Text::from(format!("Step {}, ", index + 1)).code(step);
        add(
            Tone::Warning,
            "A step never got a turn",
            text.plain(format!(", was never the first that could start{among}.")),
        );
    }
    if let Some(reason) = &figures.quantiles_missing {
        add(Tone::Note, "The spread of gold is not known", sentence(reason).into());
    }
    caveats
}
