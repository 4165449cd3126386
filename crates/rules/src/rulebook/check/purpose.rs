//! What an activity says that it is `for`.

use super::Checker;
use crate::language::Diagnostic;
use crate::language::syntax::Activity;
use crate::quantity::Dimension;
use crate::rulebook::tree::{self, StatementKind, statements_in};

impl Checker<'_> {
    pub(super) fn purposes(&mut self, activity: &Activity, resolved: &tree::Activity) {
        let book = self.frame.book;
        let is_income = activity.is_income();
        let earns = statements_in(&resolved.body.statements).any(|line| matches!(line.kind, StatementKind::Earn(_)));
        for purpose in activity.purposes.iter().filter(|purpose| &*purpose.name != Activity::INCOME).take(100) {
            let name = &purpose.name;
            let is_coin = book.unit(name).is_some_and(|unit| unit.dimension == Dimension::MONEY);
            let means_income = !is_income
                && (is_coin
                    || strsim::damerau_levenshtein(&name[..name.floor_char_boundary(20)], Activity::INCOME) == 1);
            // Any cell makes a label, so one of the rulebook's own may match by chance.
            let labels = if earns && !is_income { &self.library.basics().labels } else { &book.labels };
            if labels.contains(name) && !means_income {
                continue;
            }
            let nearest = name.nearest(labels.iter().take(1000)).filter(|_| !means_income && !earns);
            let help = match nearest {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None if means_income => "write `income`: an activity for anything else is run only once".into(),
                None => "write `income` for a living, which is run again and again, or an outcome that the basics list"
                    .into(),
            };
            let message = format!("`{name}` is not a purpose that systems can be lined up by");
            let problem = Diagnostic::at(&purpose.span, message).help(help);
            self.problems.add(if means_income { problem } else { problem.warning() });
        }
    }
}
