//! A roll that is kept in a variable and tested several times. Holding one of those tests to an answer would set it
//! at odds with the others, so the roll itself is held, to each band of numbers that the tests mark out.

use super::Surveyor;
use super::fork::Branch;
use crate::ByFigure;
use crate::audit::reach::Reach;
use downtime_rules::language::Span;
use downtime_rules::language::syntax::Operator;
use downtime_rules::rulebook::tree::{Expr, ExprKind};

/// The most single numbers that a roll is held to, where its targets vary.
const MOST_NUMBERS: f64 = 60.0;

pub(super) struct KeptRoll {
    pub at: Span,
    pub reach: Reach,
    /// Each with the numbers at which its answer changes, if its target is fixed.
    pub tests: Vec<(Span, Option<Vec<f64>>)>,
}

impl Surveyor<'_> {
    pub(super) fn note_test(&mut self, test: &Expr, operator: Operator, sides: [(&Expr, Reach); 2]) {
        for (side, other, is_left) in [(sides[0].0, sides[1].1, true), (sides[1].0, sides[0].1, false)] {
            let ExprKind::Variable(name, _) = &side.kind else { continue };
            let Some(roll) = self.kept.get_mut(name).filter(|_| !self.at.is_aside) else { continue };
            let turns = match (operator, is_left) {
                (Operator::Equal, _) => vec![other.low, other.low + 1.0],
                (Operator::AtLeast | Operator::Less, true) | (Operator::AtMost | Operator::Greater, false) => {
                    vec![other.low.ceil()]
                }
                _ => vec![other.low.floor() + 1.0],
            };
            roll.tests.push((test.span.clone(), (other.low == other.high).then_some(turns)));
        }
    }

    /// Once the roll's variable is set again, or its declaration ends.
    pub(super) fn fork_of_bands(&mut self, KeptRoll { at, reach, tests }: KeptRoll) {
        if tests.len() < 2 {
            return;
        }
        let is_its_test = |span: &Span| tests.iter().any(|(test, _)| test == span);
        let may_spin = self.found.forks.iter().any(|fork| is_its_test(&fork.at) && fork.may_spin);
        self.found.forks.iter_mut().filter(|fork| is_its_test(&fork.at)).for_each(|fork| fork.can_fix = false);
        let turns = match tests.iter().map(|(_, turns)| turns.clone()).collect::<Option<Vec<_>>>() {
            Some(turns) => turns.concat(),
            None if reach.high - reach.low <= MOST_NUMBERS => {
                Vec::from_iter((reach.low as i64..=reach.high as i64).map(|number| number as f64))
            }
            None => return,
        };
        let mut starts = turns.into_iter().chain([f64::NEG_INFINITY, f64::INFINITY]).sorted_by_figure(|it| *it);
        starts.dedup();
        let bands = starts.windows(2).map(|pair| Reach::between(pair[0], pair[1] - 1.0));
        let branches = bands.filter(|band| band.meets(reach)).filter_map(|band| Branch::of(&at, band, reach));
        self.add(&at, reach, branches.collect(), |fork| fork.can_fix &= !may_spin);
    }
}
