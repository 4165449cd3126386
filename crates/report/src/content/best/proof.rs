//! How sure it is that the winner is best: what a proof ranges over, or what a search left untried.

use super::advice::{ENDLESS, part, rules_of_thumb};
use crate::Document;
use crate::content::phrases::{counted, listed, only_if};
use crate::content::prose::{code, strong};
use crate::content::readings;
use crate::content::strategies::entrant;
use downtime_analysis::Reading;
use downtime_analysis::best::{Best, Optimum, Sampled, Search, Unproved};
use downtime_rules::quantity::display::count;

/// An option with more values than this is told by its ends.
const MOST_VALUES: usize = 6;

/// What follows the verdict: whether it is proved, and how the plain strategy and the winner compare.
pub fn standing(document: &mut Document, best: &Best, search: &Search) {
    if search.unproved == Some(Unproved::Futile) {
        document.paragraph("Best play was worked out, and it does no better than doing nothing at all.");
    }
    let Some(winner) = search.ranking.first() else { return };
    let is_limited = |it: &Optimum| !it.sampled.is_empty() || !it.passive.is_empty() || it.might_pause;
    let limits = only_if(search.optimum.as_ref().is_some_and(is_limited), ", within the limits given below");
    let proved = only_if(search.proved, text!("This is {} best{limits}.", strong("proved")));
    let Some(plain) = &search.plain else {
        search.proved.then(|| document.paragraph(proved));
        return;
    };
    let gap = match plain.shortfall {
        gap if gap.low > 0.0 => {
            let share = only_if(plain.share.is_finite(), format!(" ({})", part(plain.share)));
            format!("by {}{share}", readings::phrase(&best.provenance.units, &gap))
        }
        _ => "by too little for these trials to show".to_owned(),
    };
    document.paragraph(if plain.is_close() {
        let top = if search.proved {
            text!("The {} optimum{limits}{}", strong("proved"), only_if(!limits.is_empty(), ","))
        } else {
            "The best strategy found".into()
        };
        text!("{} does better {gap}. It is {}.", top, strong(entrant(&winner.variant)))
    } else {
        let name = strong(entrant(&search.ranking[plain.place].variant));
        proved
            .plain(only_if(search.proved, " "))
            .then(text!("The best plain strategy found is {}, which falls short {gap}.", name))
    });
}

pub fn choices(document: &mut Document, best: &Best, search: &Search, optimum: &Optimum) {
    let (units, unit) = (&best.provenance.units, search.ranking[0].figure.unit);
    let amount = |value| readings::phrase(units, &Reading { value, low: value, high: value, unit });
    rules_of_thumb(document, &optimum.advice, &amount, units);
}

pub fn searched(document: &mut Document, search: &Search) {
    let searched = &search.searched;
    if let Some(optimum) = search.optimum.as_ref().filter(|_| search.proved) {
        ranges_over(document, optimum);
    }
    let mut text = format!(
        "{} tried {} built from {}, {} of them with more than one step, at up to {} trials each.",
        if search.proved { "For the other rows, a search" } else { "It" },
        counted(searched.strategies, "strategy"),
        counted(searched.activities, "activity"),
        if searched.combined == 0 { "none".to_owned() } else { count(searched.combined as u64) },
        count(searched.trials_each),
    );
    if !search.ranking.is_empty() {
        text += " The leaders were run again with fresh dice to rank them, and once more for the figures here.";
    }
    document.paragraph(text);
    if let Some(why) = search.unproved.as_ref().and_then(not_proved) {
        document.paragraph(why + " So a better strategy may exist.");
        untried(document, search);
    }
    let closed = searched.closed.iter().map(|(name, why)| text!("{} is left out: it {why}.", code(name)));
    let failed = counted(searched.failed, "strategy");
    let failed = searched.first_failure.iter().map(|why| text!("{failed} could not be run. The first reason: {why}."));
    document.list(closed.chain(failed));
}

fn ranges_over(document: &mut Document, optimum: &Optimum) {
    document.paragraph(format!(
        "The proof covers every way to play {}, each an activity with its options: in any order, with any choices, in \
         view of every roll so far, and stopping at any point. None does better on average.",
        counted(optimum.ways, "step"),
    ));
    let sampled = optimum.sampled.iter().map(|Sampled { activity, option, values }| match &values[..] {
        [low, .., high] if values.len() > MOST_VALUES => {
            text!(
                "In {activity}, it takes {} at only {} values, from {low} to {high}.",
                code(option),
                values.len().to_string()
            )
        }
        _ => text!("In {activity}, it takes {} only at {}.", code(option), listed(values.iter().cloned())),
    });
    let passive = (!optimum.passive.is_empty()).then(|| {
        text!("It does not weigh whether to run {} in the background.", listed(optimum.passive.iter().cloned()))
    });
    let pause = optimum.might_pause.then(|| "It does not try pausing and then carrying on.".into());
    document.list(sampled.chain(passive).chain(pause));
}

fn not_proved(why: &Unproved) -> Option<String> {
    let reason = match why {
        Unproved::Endless => return Some(ENDLESS.into()),
        Unproved::Futile => return None,
        Unproved::Combinations(most) => format!("the options have more than {} combinations", count(*most as u64)),
        Unproved::Refused(message) => message.clone(),
        Unproved::Heedless => "best play for this aim takes too much risk, misses the goal or ends owing gold".into(),
        Unproved::Beaten => "the winner does something that best play does not try".into(),
    };
    Some(format!("No proof was made, since {reason}."))
}

fn untried(document: &mut Document, search: &Search) {
    if search.optimum.as_ref().is_some_and(|optimum| optimum.has_every_activity) {
        return;
    }
    let partly = &search.searched.partly_combined;
    let options = (!partly.is_empty())
        .then(|| text!("The options of {} were changed only one or two at a time.", listed(partly.iter().cloned())));
    let adapting = match search.optimum {
        Some(_) => "Best play was worked out only among the leading steps.",
        None => "Each choice after a roll was made as it is written.",
    };
    let levels =
        search.levels.map(|_| "A change of play at some level was tried only once, between the leading ways.".into());
    let amounts = "Only the leaders had their amounts refined, and more than one helping step added.".into();
    document.list(options.into_iter().chain([amounts, adapting.into()]).chain(levels));
}
