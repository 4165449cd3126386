//! What to change for each finding, and what a run showed of the change.

use super::figures::{does, repays, rung};
use crate::content::phrases::listed;
use downtime_analysis::audit::{Edit, Fault, FaultKind, Finding, GrowsWith, Place, Role};
use downtime_analysis::{Metric, Reward, label};
use downtime_rules::quantity::display::Units;

/// A sentence. With no cure that was checked, it is only advice.
pub fn change(finding: &Finding) -> String {
    let Some(cure) = &finding.cure else { return advice(finding).to_owned() };
    let Edit { place, old, new, .. } = &cure.edits[0];
    match (place, &finding.fault) {
        (Place::Rule { owner, .. }, Fault::KeptGoods { stock }) => {
            format!("Have {} use up the {}.", owner.words(), stock.words())
        }
        (Place::Rule { role: Role::Fixed, .. }, Fault::Unbounded(GrowsWith::Option(option))) => {
            format!("Limit the {} to {}.", option.words(), new.rsplit(" to ").next().unwrap_or(new))
        }
        (Place::Rule { owner, .. }, _) if old.is_empty() => {
            format!(
                "Make {} take {}.",
                owner.words(),
                new.trim_start_matches("spend ").trim_end_matches([' ', '\n', ';'])
            )
        }
        (Place::Rule { owner, role: Role::Fixed }, _) => {
            format!("Have the check in {} succeed on a high roll, and not a low one.", owner.words())
        }
        (Place::Rule { owner, role }, _) => {
            let thing = match role {
                Role::Pay if old.contains(char::is_alphabetic) => "the pay in ",
                Role::Cost if old.contains(char::is_alphabetic) => "the cost in ",
                Role::Time if old.contains(char::is_alphabetic) => "the time in ",
                Role::Target => "the target in ",
                Role::Chance => "the chance in ",
                Role::Ruling => "the ruling on ",
                _ => return format!("In {}, change the {old}{} to {new}.", owner.words(), purpose(&cure.edits[0])),
            };
            format!("Change {thing}{} from {old} to {new}.", owner.words())
        }
        (Place::Cell { table, column: 0, .. }, _) => {
            format!("In {}, make the last rows {}.", table.title, listed(cure.edits.iter().map(|it| it.new.clone())))
        }
        (Place::Cell { table, column, .. }, _) => {
            let cell = |edit: &Edit| match &edit.place {
                Place::Cell { row, .. } if cure.edits.len() <= 2 => {
                    format!("from {} to {} for {}", edit.old, shown(edit), table.rows[*row][0].text)
                }
                _ => shown(edit),
            };
            let (header, to) = (&table.columns[*column].header.text, cure.edits.len() > 2);
            let all = listed(cure.edits.iter().map(cell));
            format!("In {}, change {header} {}{all}.", table.title, if to { "to " } else { "" })
        }
    }
}

/// " that goes into the DC", for a number in a line that sets a variable.
fn purpose(edit: &Edit) -> String {
    let line = edit.at.source.text[..edit.at.start as usize].rsplit(['\n', ';', ':']).next().unwrap_or_default();
    let name = line.split_once('=').map(|(name, _)| name.trim()).filter(|name| !name.contains([' ', '<', '>', '!']));
    name.map(|name| format!(" that goes into the {}", label(name))).unwrap_or_default()
}

/// A cell's new text, with the signs that its table has.
fn shown(edit: &Edit) -> String {
    let sign = edit.old.chars().next().filter(|it| "×+".contains(*it) && edit.new.starts_with(char::is_numeric));
    format!("{}{}", String::from_iter(sign), edit.new.replace('*', "×"))
}

/// What the run with the change showed, as a clause.
pub fn outcome(units: &Units, finding: &Finding) -> Option<String> {
    let after = &finding.cure.as_ref()?.after;
    let figure = does(units, &finding.metric, &after[0]);
    Some(match &finding.fault {
        Fault::Payback(it) => format!("it {}", repays(units, &it.with(after))),
        Fault::Unbounded(GrowsWith::Purchases(both)) => format!("it {}", repays(units, &both[1].with(after))),
        Fault::OutOfOrder { rungs, .. } if finding.was_tried_under_rulings() => {
            format!("{} it {figure}", rung(&after[0], &rungs[0].0))
        }
        Fault::NeverEnough { .. } => "it gets further".to_owned(),
        Fault::KeptGoods { .. } => "each sale needs new goods".to_owned(),
        Fault::OutOfLine { .. } | Fault::Unreachable { .. } => "the rules still play through".to_owned(),
        Fault::Instant if after[0].mean(&Metric::Days) > 0.0 => "it takes time".to_owned(),
        _ => format!("it {figure}"),
    })
}

fn advice(finding: &Finding) -> &'static str {
    let is_score = finding.reward != Reward::Gold;
    match finding.fault.kind() {
        FaultKind::MoneyLoop if is_score => "Make it take time or cost something, or limit how often it can be done.",
        FaultKind::RuleError => "Give the rule an answer for this case, or rule the case out.",
        FaultKind::NeverFinishes => "Lower or cap what is asked, or let a failed try make some progress.",
        FaultKind::Stock => "Add a way to come by it, or say that it is found on adventures.",
        FaultKind::Unbounded => "Put a ceiling on the amount, or make larger amounts harder.",
        FaultKind::MoneyLoop => "Narrow the gap between cost and return, or limit how often it can be done.",
        FaultKind::OutOfOrder => "See whether two results have changed places, or a sign is the wrong way round.",
        FaultKind::TableSlip => "Mend the row.",
        FaultKind::Payback => "Set the price at some months of what it adds.",
        FaultKind::Dominates => "Bring the two closer, or give the worse one something of its own.",
        FaultKind::LosesMoney => "Lower the cost or raise the reward, unless the loss is the point.",
        FaultKind::Unreachable => "Bring the number within reach, or take the case out.",
        FaultKind::Outlier => "Check that the difference is meant, since players will compare the two.",
        FaultKind::SignFlip => {
            "If it should never be a sure living, let the difficulty rise with the stake or the skill."
        }
        FaultKind::FailureRisk => "Lower the odds, or give the player a way to guard against it.",
    }
}
