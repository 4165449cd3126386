//! Holds every value of a scenario to the same checks as a rule.

use super::{Scenario, Setting};
use crate::language::Problems;
use crate::language::syntax::{Expr, ExprKind, PossessionKind};
use crate::quantity::Dimension;
use crate::rulebook::tree::{Adjustable, Choices};
use crate::rulebook::{Rulebook, Wanted};

impl Scenario {
    pub(super) fn check_values(&self, problems: &mut Problems) {
        let library = &self.library;
        let mut check = |book: &Rulebook, value: Option<&Expr>, wanted| {
            let found =
                value.filter(|_| !problems.is_full()).and_then(|it| library.check_value(book, it, wanted).err());
            problems.extend(found.unwrap_or_default().0);
        };
        let mut first = None;
        for strategy in &self.strategies {
            let steps = || strategy.steps.iter().filter_map(|step| Some((step, library.get(&step.rulebook)?)));
            for (step, book) in steps() {
                first.get_or_insert(book);
                check(book, step.when.as_ref(), Wanted::Condition);
                let activity = library.id(book, &book.activities, &step.activity).map(|id| library.activity(id));
                for option in activity.iter().flat_map(|activity| &activity.options) {
                    let setting = step.options.iter().find(|(word, _)| word.name == option.name.name);
                    check(book, setting.and_then(|(_, setting)| surely_a_value(setting, option)), Wanted::Anything);
                }
            }
            let last = steps().next_back().map_or(library.basics(), |(_, book)| book);
            check(last, strategy.until.as_ref(), Wanted::Condition);
        }

        let book = first.unwrap_or(library.basics());
        let money = Wanted::Amount(Dimension::MONEY);
        check(book, self.horizon.as_ref(), Wanted::Amount(Dimension::TIME));
        for campaign in self.campaigns.values() {
            check(book, Some(&campaign.downtime), Wanted::Downtime);
            check(book, campaign.loot.as_ref(), money);
        }
        check(book, self.prices.lifestyle.as_ref(), Wanted::Anything);
        self.prices.tallies.values().for_each(|price| check(book, Some(price), Wanted::Anything));
        for character in &self.characters {
            check(book, character.gold.as_ref(), money);
            character.bonuses.values().for_each(|bonus| check(book, Some(bonus), Wanted::Amount(Dimension::PLAIN)));
            // A character can have what only a rulebook that is not in use declares.
            for (name, value) in &character.possessions {
                let kind = library.find_possession(book, name).map(|id| library.possession(id).declared.kind);
                let wanted = if kind == Some(PossessionKind::Stock) { Wanted::Stock } else { Wanted::Anything };
                check(book, kind.map(|_| value), wanted);
            }
        }
        for ((book, name), setting) in &self.changes.rulings {
            if let Some(book) = library.get(book)
                && let Some(id) = library.id(book, &book.rulings, name)
            {
                check(book, surely_a_value(setting, library.ruling(id)), Wanted::Anything);
            }
        }
        problems.extend(self.campaigns.values().filter_map(|campaign| campaign.check_levels(library, book).err()));
    }
}

/// `None` where it may be the name of a choice. The choices can depend on the character, so the engine judges those.
fn surely_a_value<'s>(setting: &'s Setting, declared: &Adjustable) -> Option<&'s Expr> {
    let value = setting.value.as_ref().ok()?;
    let has_names = matches!(declared.choices, Some(Choices::Listed(_) | Choices::Among(_)));
    let may_be_name = setting.label.is_some() || matches!(value.kind, ExprKind::List(_));
    (!has_names || !may_be_name).then_some(value)
}
