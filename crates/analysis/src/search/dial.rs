//! The values of an option that are worth trying.

use indexmap::{IndexMap, IndexSet};

use super::Plan;
use downtime_engine::{Knob, KnobChoices, Line, Value};
use downtime_rules::language::Name;
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::scenario::Case;

const MOST_LISTED: usize = 60;
/// A list of skills that is longer than this is cut to those that the character is trained in, and the abilities.
const MOST_SKILLS: usize = 12;
const MOST_WHOLE_STEPS: i64 = 12;

/// One choice for the player. Steps that have an option of the same name turn it together.
#[derive(Clone, Debug)]
pub struct Dial {
    pub name: Name,
    pub line: Line,
    /// Whether the rulebook lists its values, and does not just bound them.
    pub listed: bool,
    /// Whether it is an amount of money.
    pub money: bool,
    /// For an amount with no upper limit, a usual size to multiply.
    pub open: Option<Amount>,
    /// For each step that has it: the step's place, its default and the values to try.
    steps: Vec<(usize, String, Vec<String>)>,
}

/// How far to go with an amount that has no upper limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Daring {
    /// Leave it at its default.
    Modest,
    /// Up to [`Daring::MOST`] times that, or a share of the purse.
    Bold,
}

impl Daring {
    pub const MOST: i64 = 100;
}

impl Dial {
    /// The options that the plan leaves unset. Lists come before amounts, since a stake that is turned down to nothing
    /// would hide what the others do.
    pub fn all(plan: &Plan, base: &Case, daring: Daring) -> Vec<Self> {
        Self::among(plan, base, daring, false)
    }

    /// The circumstances, which are not the player's to choose.
    pub fn givens(plan: &Plan, base: &Case) -> Vec<Self> {
        Self::among(plan, base, Daring::Modest, true)
    }

    /// Whether the plan gives every step the same value, if it sets one at all.
    pub fn is_even(&self, plan: &Plan) -> bool {
        let set = |place: &usize| plan.steps[*place].options.get(&self.name);
        let Some(value) = self.steps.iter().find_map(|(place, ..)| set(place)) else { return true };
        self.steps.iter().all(|(place, usual, _)| set(place).unwrap_or(usual) == value)
    }

    fn among(plan: &Plan, base: &Case, daring: Daring, given: bool) -> Vec<Self> {
        let Ok(case) = plan.case(base) else { return Vec::new() };
        let mut dials: IndexMap<Name, Self> = IndexMap::new();
        for (place, step) in case.strategy.steps.iter().enumerate() {
            // A share of the purse is slow to run, and makes sense only where it is put to work.
            let activity = case.library.get(&step.rulebook).and_then(|book| book.activities.get(&step.activity));
            let can_stake = case.character.gold.is_some() && activity.is_some_and(|it| it.is_income());
            let knobs = downtime_engine::options(&case, step).unwrap_or_default();
            for knob in
                knobs.iter().filter(|knob| knob.given == given && !plan.steps[place].options.contains_key(&knob.name))
            {
                let usual = if let Some(Value::Amount(amount)) = &knob.value { Some(amount) } else { None };
                let dial = dials.entry(knob.name.clone()).or_insert_with(|| Self {
                    name: knob.name.clone(),
                    line: Line::from(&knob.span),
                    listed: matches!(knob.choices, KnobChoices::Listed(_)),
                    money: usual.is_some_and(|amount| amount.dimension == Dimension::MONEY),
                    open: usual.filter(|_| is_open(knob)).map(|usual| size(usual, knob)),
                    steps: Vec::new(),
                });
                dial.steps.push((place, knob.text.clone(), values(knob, usual, &case, daring, can_stake)));
            }
        }
        dials.sort_by_key(|_, dial| !dial.listed);
        dials.into_values().collect()
    }

    /// The plan at each value, the defaults first.
    pub fn turns(&self, plan: &Plan) -> Vec<Plan> {
        let all = self.steps.iter().flat_map(|(_, usual, values)| std::iter::once(usual).chain(values));
        let turn = |value: &String| {
            let mut plan = plan.clone();
            for (place, usual, values) in &self.steps {
                let options = &mut plan.steps[*place].options;
                if value != usual && values.contains(value) {
                    options.insert(self.name.clone(), value.clone());
                } else {
                    options.remove(&self.name);
                }
            }
            plan
        };
        all.map(turn).collect::<IndexSet<_>>().into_iter().collect()
    }
}

pub fn times(amount: &Amount, factor: i64) -> Amount {
    Amount { number: &amount.number * &Number::whole(factor), dimension: amount.dimension }
}

fn is_open(knob: &Knob) -> bool {
    matches!(knob.choices, KnobChoices::Any | KnobChoices::Range(_, None))
}

fn size(usual: &Amount, knob: &Knob) -> Amount {
    match &knob.choices {
        _ if usual.number > Number::ZERO => usual.clone(),
        KnobChoices::Range(Some(low), _) if low.number > Number::ONE => low.clone(),
        _ => Amount { number: Number::ONE, dimension: usual.dimension },
    }
}

fn values(knob: &Knob, usual: Option<&Amount>, case: &Case, daring: Daring, can_stake: bool) -> Vec<String> {
    let (usual, low, high) = match (&knob.choices, usual) {
        // Its choices are those of the list's items.
        _ if matches!(knob.value, Some(Value::List(_))) => return Vec::new(),
        (KnobChoices::Listed(values), _) => return listed(values, case),
        (KnobChoices::Range(low, high), Some(usual)) => (usual, low.as_ref(), high.as_ref()),
        (KnobChoices::Any, Some(usual)) => (usual, None, None),
        _ => return Vec::new(),
    };
    let mut amounts: Vec<Amount> = match (low, high) {
        (Some(low), Some(high)) => between(low, high, usual),
        (None, Some(high)) => vec![high.clone()],
        (_, None) if daring == Daring::Bold => [2, 4, 10, Daring::MOST].map(|by| times(&size(usual, knob), by)).into(),
        (_, None) => return Vec::new(),
    };
    amounts.extend(low.cloned());
    let mut values: Vec<String> = amounts.iter().map(|amount| as_declared(amount, usual, knob)).collect();
    if daring == Daring::Bold && usual.dimension == Dimension::MONEY && can_stake {
        let capped = |share: &str| high.map_or(share.to_owned(), |high| format!("min({share}, {high})"));
        values.push(capped("round_down(gold / 2)"));
    }
    values
}

/// A percentage, if the option's line has one.
fn as_declared(amount: &Amount, usual: &Amount, knob: &Knob) -> String {
    let rest = &knob.span.source.text[knob.span.range().end..];
    let is_share = rest.split(['\n', '"']).next().is_some_and(|line| line.contains('%'));
    match is_share && amount.dimension == Dimension::PLAIN && amount != usual {
        true => format!("{}%", times(amount, 100)),
        false => amount.to_string(),
    }
}

fn listed(values: &[String], case: &Case) -> Vec<String> {
    let is_skill = |value: &&String| case.library.books().any(|book| book.skills.contains_key(&***value));
    let cut = values.iter().filter(is_skill).count() > MOST_SKILLS;
    let worth_trying = |value: &&String| !cut || !is_skill(value) || case.character.training.contains_key(&***value);
    values.iter().filter(worth_trying).take(MOST_LISTED).cloned().collect()
}

/// Every whole value of a short range, or else its quarters, and a tenth of its top for a wide one.
fn between(low: &Amount, high: &Amount, usual: &Amount) -> Vec<Amount> {
    let dimension = if high.number.is_zero() { low.dimension } else { high.dimension };
    let whole = [low, high, usual].map(|amount| amount.number.to_whole());
    let numbers: Vec<Number> = match whole {
        [Some(low), Some(high), Some(_)] if high - low <= MOST_WHOLE_STEPS => (low..=high).map(Number::whole).collect(),
        [Some(low), Some(high), Some(_)] => {
            let from = if low * 10 <= high { low.min(0) } else { low };
            let quarters = (1..=4).map(|quarter| from + (high - from) * quarter / 4);
            std::iter::once(high / 10).chain(quarters).filter(|&value| value > low).map(Number::whole).collect()
        }
        _ => (1..=4).map(|part| &low.number + &(&(&high.number - &low.number) * &Number::fraction(part, 4))).collect(),
    };
    numbers.into_iter().map(|number| Amount { number, dimension }).collect()
}
