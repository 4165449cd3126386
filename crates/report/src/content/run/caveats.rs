//! What a reader must know before trusting the figures.

use super::cases::{Case, Cases};
use crate::content::Length;
use crate::content::amounts::{Wording, unsigned};
use crate::content::columns::grouped;
use crate::content::phrases::{names, only_if, place, sentence};
use crate::content::prose::{code, strong};
use crate::{Document, Text, Tone};
use downtime_analysis::ByFigure;
use downtime_analysis::thresholds::ROUNDING;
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
pub fn add(document: &mut Document, cases: &Cases, length: Length) {
    let ineligible = cases.run.cases.iter().filter_map(|result| {
        let text = sentence(result.ineligible.as_ref()?).into();
        Some((result.name_among(&cases.run.cases), Caveat { tone: Tone::Note, title: "Not eligible", text }))
    });
    let found = cases
        .all
        .iter()
        .flat_map(|case| of(cases.units, case, length).into_iter().map(|caveat| (case.name.clone(), caveat)));
    for (title, all) in grouped(found.chain(ineligible).map(|it| (it.1.title, it))) {
        let groups = grouped(all.iter().map(|it| (it.1.text.to_string(), it)));
        let worded = |alike: &Vec<&(String, Caveat)>| {
            let whose = text!("For {}: ", names(alike.iter().map(|(case, _)| case)));
            only_if(cases.run.cases.len() > 1, whose).then(alike[0].1.text.clone())
        };
        if groups.len() > MOST_OF_A_KIND {
            document.paragraph(strong(title)).list(groups.values().map(worded));
        } else {
            for group in groups.values() {
                document.callout(group[0].1.tone, title, worded(group));
            }
        }
    }
}

fn of(units: &Units, case: &Case, length: Length) -> Vec<Caveat> {
    let (result, figures) = (case.result, case.figures);
    let (mut caveats, purse) = (Vec::new(), units.money_noun());
    // Such a case has no pay to qualify, and its levels show which steps it comes to.
    let is_told_by_level = result.is_campaign && result.is_project();
    let mut add = |tone, title, text: Text| caveats.push(Caveat { tone, title, text });
    if let Some(line) = &result.never_finishes {
        let rule = text!(
            "No trial can get past the rule at {}{}",
            place(line),
            if length.is_full() { ".".into() } else { text!(": {}", code(&line.text)) }
        );
        add(Tone::Bad, "Never finishes", rule);
    }
    if let Some(carried) = result.rare_variance {
        let text = format!(
            "A handful of extreme trials make {} of the variation in {purse}. The interval has been widened to allow for \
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
    if let Some(Unfinished { gold, days }) = figures.unfinished.filter(|_| !is_told_by_level) {
        let money =
            format!(" and {} {}", if gold.mean < 0.0 { "costs" } else { "brings in" }, units.gold(unsigned(gold)));
        let text = format!(
            "The horizon falls part-way through an attempt. On average, finishing it takes another {}{}. The \
             pay and the chance of a loss count that, and the total does not.",
            units.duration(days),
            only_if(gold.mean.abs() > ROUNDING, money),
        );
        add(Tone::Note, "Unfinished work", text.into());
    }
    if let Some(reason) = &figures.pay_cut_because {
        let text = format!("The attempt under way at the horizon could not be played to its end: {reason}.");
        add(Tone::Warning, "Pay leaves out unfinished work", text.into());
    }
    let idle = Vec::from_iter(figures.idle.iter().filter(|idle| idle.days > 0.0));
    for together in idle.chunk_by(|_, _| is_told_by_level) {
        let time = units.time(together.iter().map(|idle| idle.days).sum());
        let reason = together.iter().max_by_figure(|idle| idle.days).map_or("", |it| it.reason.trim_end_matches('.'));
        let chiefly = only_if(together.len() > 1, "above all ");
        add(Tone::Warning, "Idle time", text!("The average trial spends {time} idle, {chiefly}because {reason}."));
    }
    let among = only_if(figures.trials.is_some(), " in the trials that were run");
    let never = if result.best_play.is_some() { "picked by best play" } else { "the first that could start" };
    for (index, step) in result
        .unused_steps
        .iter()
        .filter(|_| !is_told_by_level)
        .filter_map(|&index| Some((index, result.steps.get(index)?)))
    {
        let step = step.split_once('.').filter(|_| length.is_full()).map_or(&**step, |(_, activity)| activity);
        let text = text!("Step {}, {}, was never {never}{among}.", (index + 1).to_string(), code(step));
        add(Tone::Warning, "A step never got a turn", text);
    }
    if let Some(reason) = &figures.quantiles_missing {
        add(Tone::Note, "The spread is not known", sentence(&reason.replace("gold", "the purse")).into());
    }
    caveats
}
