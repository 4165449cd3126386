//! Commands for a reader to copy.

use super::search::Plan;
use super::sketch::Sketch;
use downtime_rules::language::syntax::Expr;
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::Case;

/// Double quotes work in every common shell, unless the text holds something that they leave active.
pub fn for_a_shell(argument: &str) -> String {
    if !argument.is_empty() && argument.chars().all(|letter| letter.is_alphanumeric() || "_-.,=/:%+".contains(letter)) {
        argument.to_owned()
    } else if argument.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", argument.replace('\'', r"'\''"))
    } else {
        format!("\"{argument}\"")
    }
}

/// The `run` that plays a plan under a case's rules. `sampling` is the trials and the seed, or `None` to solve it.
/// Its steps must share a rulebook and their `times`, and agree on any option that they share.
pub(super) fn run_command(case: &Case, plan: &Plan, who: &Sketch, sampling: Option<(u64, u64)>) -> String {
    let first = &plan.steps[0];
    let mut words = vec!["downtime".to_owned(), "run".to_owned(), format!("{}.{}", first.rulebook, first.activity)];
    let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), value]);
    plan.steps[1..].iter().for_each(|step| flag("else", step.activity.to_string()));
    let is_own = |book: &&std::sync::Arc<Rulebook>| {
        Library::builtin_file(&book.name).is_none_or(|file| file.text() != book.span.text())
    };
    case.library.books().filter(is_own).for_each(|book| flag("rulebook", book.span.source.name.clone()));
    let options: std::collections::BTreeMap<_, _> = plan.steps.iter().flat_map(|step| &step.options).collect();
    options.into_iter().for_each(|(name, value)| flag("with", format!("{name}={value}")));
    first.times.inspect(|times| flag("times", times.to_string()));
    plan.weeks.inspect(|weeks| flag("horizon", format!("{weeks} weeks")));
    for ((book, name), setting) in &case.changes.rulings {
        flag("ruling", format!("{book}.{name}={}", setting.span.text()));
    }
    let lifestyle = case.prices.lifestyle.iter().map(|price| ("lifestyle", price));
    let prices = lifestyle.chain(case.prices.tallies.iter().map(|(name, price)| (&**name, price)));
    prices.for_each(|(name, price): (&str, &Expr)| flag("price", format!("{name}={}", price.span.text())));
    words.extend(who.flags(&case.library));
    match sampling {
        Some((trials, 1)) => words.extend(["--trials".to_owned(), trials.to_string()]),
        Some((trials, seed)) => {
            words.extend(["--trials".into(), trials.to_string(), "--seed".into(), seed.to_string()])
        }
        None => words.push("--exact".to_owned()),
    }
    words.iter().map(|word| for_a_shell(word)).collect::<Vec<_>>().join(" ")
}
