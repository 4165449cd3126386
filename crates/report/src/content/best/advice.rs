//! The rules of thumb that sum best play up.

use crate::content::phrases::{capitalised, counted, only_if, sentence};
use crate::content::prose::strong;
use crate::{Document, Table};
use downtime_engine::{Advice, ChoiceAdvice, Circumstance, Guide, PlayRule};
use downtime_rules::quantity::display::{NamedUnit, Units, share};

const MOST_CHOICES: usize = 8;
pub const ENDLESS: &str = "Rolls or steps can go on without end. Best play followed them until going twice as far \
                           changed nothing, which is not a proof.";

/// The fewest rules that come close, and then any that come closer. `amount` words some of the aim's figure.
pub fn rules_of_thumb(document: &mut Document, advice: &Advice, amount: &dyn Fn(f64) -> String, units: &Units) {
    let closeness = |guide: &Guide| match (guide.shortfall, advice.optimum.filter(|whole| *whole != 0.0)) {
        (Some(0.0), _) => "do as well as best play".to_owned(),
        (Some(less), _) if advice.figure == "finished" => {
            format!("fall short of best play by {} of trials", part(less))
        }
        (Some(less), whole) => {
            let share = whole.map(|whole| format!(" ({})", part(less / whole.abs())));
            format!("fall short of best play by {}{}", amount(less), share.unwrap_or_default())
        }
        (None, _) => "are only a rough guide to best play".to_owned(),
    };
    if let Some(simplest) = &advice.simplest {
        document.paragraph(format!("The simplest rules that come close {}:", closeness(simplest)));
        tell(document, simplest, None, units);
        document.paragraph(format!("Fuller rules {}. They change this:", closeness(&advice.guide)));
    } else if !advice.guide.choices.is_empty() {
        document.paragraph(format!("These rules {}:", closeness(&advice.guide)));
    }
    tell(document, &advice.guide, advice.simplest.as_ref(), units);
}

/// A share of a figure, which is no chance and so is never "1 in 2,000".
pub fn part(of_the_whole: f64) -> String {
    if of_the_whole < 0.001 { "under 0.1%".into() } else { share(of_the_whole) }
}

/// Leaves out the choices that an `earlier` guide makes in the same way, and says once what several steps share.
fn tell(document: &mut Document, guide: &Guide, earlier: Option<&Guide>, units: &Units) {
    let all = &guide.choices;
    let is_agreed =
        |choice: &ChoiceAdvice| all.iter().all(|it| it.question != choice.question || it.rules == choice.rules);
    let is_news = |(place, choice): &(usize, &ChoiceAdvice)| {
        let is_repeat = is_agreed(choice) && all[..*place].iter().any(|it| it.question == choice.question);
        !is_repeat && earlier.is_none_or(|earlier| earlier.choices[*place].rules != choice.rules)
    };
    let news = Vec::from_iter(all.iter().enumerate().filter(is_news));
    news.iter().take(MOST_CHOICES).for_each(|(_, choice)| choose(document, choice, !is_agreed(choice), units));
    if news.len() > MOST_CHOICES {
        document.paragraph(format!("The JSON result has {} more.", counted(news.len() - MOST_CHOICES, "choice")));
    }
}

fn choose(document: &mut Document, choice: &ChoiceAdvice, names_step: bool, units: &Units) {
    let question = capitalised(choice.question.as_deref().unwrap_or("What to do next?"));
    let colon = only_if(!question.ends_with(['?', '.', ':']), ":");
    let title = strong(format!("{}{question}{colon}", only_if(names_step, format!("{}. ", capitalised(&choice.step)))));
    let when = |rule: &PlayRule| Vec::from_iter(rule.when.iter().map(|it| circumstance(it, units))).join(", ");
    let said = |rule: &PlayRule| format!("{} {}", rule.choice, when(rule)).trim_end().to_owned();
    let answer = match &choice.rules[..] {
        [] => "it hardly matters".to_owned(),
        [only] if only.when.is_empty() => format!("{}, always", only.choice),
        [first, other] if choice.question.is_some() && !first.when.is_empty() => {
            format!("{}, and otherwise {}", said(first), said(other))
        }
        rules if rules.len() <= 2 || rules.iter().all(|rule| rule.when.is_empty()) => {
            Vec::from_iter(rules.iter().map(said)).join(", or else ")
        }
        rules => {
            let mut table = Table::new().left("Choice").left("When");
            for (place, rule) in rules.iter().enumerate() {
                let always = if place + 1 == rules.len() { "otherwise" } else { "whenever possible" };
                table.row([capitalised(&rule.choice), if rule.when.is_empty() { always.into() } else { when(rule) }]);
            }
            document.paragraph(title.plain(" Take the first row that applies and is possible.")).table(table);
            return;
        }
    };
    document.paragraph(text!("{} {}", title, sentence(&answer)));
}

fn circumstance(circumstance: &Circumstance, units: &Units) -> String {
    let span = |least: &Option<String>, most: &Option<String>| match (least, most) {
        (Some(least), Some(most)) if least == most => least.clone(),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (None, Some(most)) if most == "0" => most.clone(),
        (None, most) => format!("{} or less", most.as_deref().unwrap_or_default()),
    };
    // A rounded time would move the rule, so an odd one is told in days.
    let time = |days: f64| {
        let is_round = (days / units.time_unit(days).size).fract() == 0.0;
        if is_round { units.time(days) } else { NamedUnit::new("day", 1.0).show(days, 0.0) }
    };
    match circumstance {
        Circumstance::Time { from, before } => match [from, before].map(|days| days.map(time)) {
            [Some(from), Some(before)] => format!("from {from} until {before}"),
            [Some(from), None] => format!("from {from} on"),
            [None, before] => format!("in the first {}", before.unwrap_or_default()),
        },
        Circumstance::Purse { least, most } => format!("with {} in hand", span(least, most)),
        Circumstance::Amount { name, least, most } if name == "round" => {
            format!("in round {}", span(least, most).replace("more", "later").replace("less", "earlier"))
        }
        Circumstance::Amount { name, least, most } => format!("with {name} at {}", span(least, most)),
        Circumstance::Value { name, value } => format!("with {name} {value}"),
    }
}
