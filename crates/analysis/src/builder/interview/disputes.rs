//! Asks which row gets a number that two rows claim, or that falls between two.

use super::Interview;
use super::asking::question;
use crate::builder::form::Choice;
use crate::builder::placing::Place;
use crate::builder::plan::{Backed, Finds, Plan, Step};
use downtime_rules::language::syntax::{Dispute, Winner};
use downtime_rules::rulebook::Table;

impl Interview<'_> {
    /// The declarations that settle those, in each table that the plan looks things up in.
    pub fn disputes(&mut self, place: &Place, plan: &mut Plan) -> Vec<String> {
        let (paper, mut lines) = (self.paper, Vec::new());
        for (table, dispute) in paper.tables.iter().flat_map(|table| Dispute::ALL.map(|dispute| (table, dispute))) {
            let start = format!("table {} gives {} to the ", table.name, dispute.word());
            let answer = can_meet(plan, table, dispute).then(|| proposed(table, dispute, place.declared(&start).pop()));
            let Some(mut winner) = answer.flatten() else { continue };
            let id = format!("{}.{}", dispute.word(), table.name);
            let title = match dispute {
                Dispute::Overlaps => format!("Where two rows of {} claim a number, which counts?", table.title),
                Dispute::Gaps => format!("Where a number falls between two rows of {}, which counts?", table.title),
            };
            self.card((&id, &title, None), &mut winner, |this, winner| {
                let choices = ["earlier", "later"].map(|row| Choice::new(row, format!("The {row} row")));
                this.choose(question(&id, "It goes to", ""), choices.into(), winner);
                format!("The {winner} row")
            });
            plan.other_doubts.extend(winner.doubt);
            lines.push(format!("{start}{} row", winner.value));
        }
        lines
    }
}

/// A player chooses only rows that are there, and a d66 skips numbers of its own accord.
fn can_meet(plan: &Plan, table: &Table, dispute: Dispute) -> bool {
    let is_overlap = dispute == Dispute::Overlaps;
    let rolls = |step: &&Step| match step {
        Step::Roll(roll) if *roll.table == *table.name && matches!(roll.finds, Finds::Exactly | Finds::Nearest) => {
            is_overlap || !roll.totals.iter().any(|total| total.contains("d66"))
        }
        _ => false,
    };
    let mut picks = plan.picks.value.iter().filter(|pick| *pick.table == *table.name);
    plan.all_steps().iter().any(rolls) || picks.any(|pick| is_overlap || pick.option.is_none())
}

/// `known` is what the section's block says. There is nothing to ask if the table is sound.
fn proposed(table: &Table, dispute: Dispute, known: Option<&str>) -> Option<Backed<String>> {
    if let Some(known) = known {
        return Some(Backed::confirmed(known.into()));
    }
    let disputed = table.disputed(dispute);
    let mut winner = Backed::new(if disputed.first()?.likelier == Winner::Later { "later" } else { "earlier" }.into());
    for [first, second] in disputed.iter().map(|it| it.cells) {
        let fault = if dispute == Dispute::Overlaps { "overlap" } else { "leave a gap" };
        winner.doubt(format!("“{}” and “{}” {fault}.", first.text, second.text));
        winner.sources.extend([first.span.range(), second.span.range()]);
    }
    Some(winner)
}
