//! A case's strategy as a reader would tell it from another's: its steps, their options, and what it buys first.

use super::{Approach, Inquiry, Settings};
use crate::{Action, Literal, Metric, Parameter, Variant, distinct, label};
use downtime_rules::language::Name;
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Case, Step};

/// A price is only wanted to a digit or two.
const TRIALS_FOR_A_PRICE: u64 = 2_000;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub steps: Vec<PlannedStep>,
    /// The goal as it is written, and whether play is at its best.
    pub(super) terms: (Option<String>, bool),
}

#[derive(Clone, Debug)]
pub struct PlannedStep {
    pub rulebook: Name,
    pub activity: Name,
    pub options: Vec<Choice>,
    /// Its `when`, its `times`, and whether it is in the background.
    terms: (Option<String>, Option<u64>, bool),
    /// For a first step that is done once.
    pub(super) outlay: Option<Outlay>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub option: Name,
    /// As the rulebook's table spells it.
    pub value: String,
    /// Whether the scenario sets it. A default can follow from another option.
    pub(super) is_set: bool,
    /// For something that is owned already: what another activity of the rulebook charges for it.
    pub(super) price: Option<Outlay>,
}

/// What is spent once, in gp and days.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Outlay {
    pub gold: f64,
    pub days: f64,
}

impl PlannedStep {
    /// Whether the two differ at most in their options.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.rulebook, &self.activity, &self.terms) == (&other.rulebook, &other.activity, &other.terms)
    }
}

impl Plan {
    pub(super) fn of(case: &Case, settings: &Settings, inquiry: &Inquiry) -> Self {
        let usual = Settings { seed: settings.seed, approach: Approach::Either, ..Settings::default() };
        let settings = usual.with_fewer(TRIALS_FOR_A_PRICE.min(settings.trials));
        let outlay = |action: Action| {
            let alone = Variant::of(case.clone()).rebased(|case| {
                (case.strategy.until, case.strategy.plays_best, case.campaign) = (None, false, None);
                case.character.edit(|sheet| sheet.gold = None);
            });
            let result = inquiry.run(&alone.doing([action.once()]).case().ok()?, &settings).ok()?;
            Some(Outlay { gold: Metric::Cost.of(&result)?.mean, days: Metric::Duration.of(&result)?.mean })
                .filter(|it| it.gold >= 0.0 && it.gold + it.days > 0.0)
        };
        let planned = |(place, step): (usize, &Step)| {
            let choice = |(option, parameter): (Name, Parameter)| {
                let value = parameter.now.clone()?;
                let seller = seller(&case.library, step, &option, &value).filter(|_| parameter.is_given());
                Some(Choice {
                    is_set: step.options.iter().any(|(set, _)| set.name == option),
                    value: spelt(&case.library, &value),
                    price: seller.and_then(outlay),
                    option,
                })
            };
            let is_bought_first = place == 0 && case.strategy.steps.len() > 1 && step.times == Some(1);
            PlannedStep {
                rulebook: step.rulebook.clone(),
                activity: step.activity.clone(),
                options: Parameter::options(case, step).unwrap_or_default().into_iter().filter_map(choice).collect(),
                terms: (step.when.as_ref().map(|when| when.span.text().to_owned()), step.times, step.background),
                outlay: is_bought_first
                    .then(|| outlay(Action { when: None, ..Action::of(step, &case.library) }))
                    .flatten(),
            }
        };
        let until = case.strategy.until.as_ref().map(|until| until.span.text().to_owned());
        Self {
            steps: case.strategy.steps.iter().enumerate().map(planned).collect(),
            terms: (until, case.strategy.plays_best),
        }
    }

    /// Its one activity, apart from any that it does only a set number of times.
    pub fn activity(&self) -> Option<(&Name, &Name)> {
        let is_endless = |step: &PlannedStep| step.terms.1.is_none();
        let main = self.steps.iter().filter(|step| is_endless(step) || !self.steps.iter().any(is_endless));
        match distinct(main.map(|step| (&step.rulebook, &step.activity)))[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// The only activity that is no income and lets a player choose what this step takes as given.
fn seller(library: &Library, step: &Step, option: &Name, value: &Literal) -> Option<Action> {
    let mut sellers = library.get(&step.rulebook)?.activities.values().filter(|activity| {
        !activity.is_income()
            && activity.options.iter().any(|own| own.name.name == *option && !own.given && !own.shared)
    });
    let seller = sellers.next().filter(|_| sellers.next().is_none())?;
    Some(Action::new(&step.rulebook, &seller.name.name).with(option, value.clone()))
}

/// A table's own spelling of a name, where that is more than a matter of capitals, as "L.M. Bass" is.
pub(super) fn own_spelling<'a>(library: &'a Library, text: &str) -> Option<&'a String> {
    let name = Name::new(text);
    let tables = library.books().flat_map(|book| book.tables.values());
    let cell = tables.flat_map(|table| table.rows.iter().flatten()).find(|cell| cell.key.name.as_ref() == Some(&name));
    Some(&cell?.text).filter(|own| own.to_lowercase() != name.words())
}

fn spelt(library: &Library, value: &Literal) -> String {
    let words = |name: Name| own_spelling(library, &name).cloned().unwrap_or_else(|| label(&name));
    value.name().map_or_else(|| value.text.clone(), words)
}
