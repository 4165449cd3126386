//! Names for the strategies that an analysis makes up.

use super::phrases::{joined, only_if};
use downtime_analysis::{Action, Condition, Literal, Variant};
use downtime_rules::language::Name;
use downtime_rules::quantity::display::Units;

/// "crime (dc 20) when gold >= 200 gp, or else work".
pub fn strategy(variant: &Variant) -> String {
    let mixes_books = variant.steps.iter().any(|step| step.rulebook != variant.steps[0].rulebook);
    let rounds = variant.steps.chunk_by(|_, next| next.supplies);
    let (mut name, mut link) = (String::new(), "");
    for (place, step) in rounds.flat_map(|round| round.iter().enumerate().rev()) {
        let units = || variant.library().get(&step.rulebook).map(|book| book.report_units()).unwrap_or_default();
        name.extend([link.to_owned(), action(step), only_if(mixes_books, format!(" in {}", step.rulebook))]);
        name.extend(step.times.filter(|times| *times > 1).map(|times| format!(" {times} times")));
        name.extend(step.when.as_ref().map(|when| format!(" {}", condition(when, &units()))));
        link = match step {
            _ if place > 0 || step.times.is_some() => ", then ",
            Action { background: true, .. } => ", beside ",
            _ => ", or else ",
        };
    }
    name
}

/// The same among the strategies of a search, where one that stops after an attempt is told from one that goes on.
pub fn entrant(variant: &Variant) -> String {
    if variant.plays_best() {
        let mut activities = Vec::from_iter(variant.steps.iter().map(|step| step.activity.words()));
        activities.dedup();
        return format!("best play ({})", activities.join(", "));
    }
    strategy(variant) + only_if(variant.steps.last().is_some_and(|step| step.times == Some(1)), " once")
}

/// "crime (dc 20)".
pub fn action(action: &Action) -> String {
    action.activity.words() + &only_if(!action.options.is_empty(), format!(" ({})", choices(action)))
}

/// "dc 20, no cheat".
pub fn choices(action: &Action) -> String {
    let option = |(name, value): (&Name, &Literal)| match value.name().as_deref() {
        Some("true") => name.words(),
        Some("false") => format!("no {}", name.words()),
        Some(choice) => format!("{}: {}", name.words(), choice.replace('_', " ")),
        None => format!("{} {}", name.words(), value.text),
    };
    joined(action.options.iter().map(option), ", ")
}

/// A game with its own money or time is told in that.
fn condition(when: &Condition, units: &Units) -> String {
    match *when {
        Condition::GoldAtLeast(gp) if units.money.is_some() => format!("with {} in hand", units.money(gp as f64)),
        Condition::ElapsedAtMost(days) if units.time.is_some() => format!("for the first {}", units.time(days as f64)),
        Condition::LevelAtLeast(level) => format!("from level {level}"),
        _ => format!("when {}", when.expr().span.text()),
    }
}
