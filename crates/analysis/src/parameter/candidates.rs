//! The values of a parameter that are worth trying, when the designer has named none.

use indexmap::IndexSet;

use crate::thresholds::MOST_LISTED;
use crate::{Literal, Parameter, Slot};
use downtime_engine::KnobChoices;
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::scenario::Case;

/// A list of skills that is longer than this is cut to those that the character is trained in, and the abilities.
const MOST_SKILLS: usize = 12;
const MOST_WHOLE_VALUES: i64 = 13;

/// How widely a parameter is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Every listed value, or the ends of a range.
    Ends,
    /// Also two round values inside a range, since a verdict need not be at its worst at either end.
    Thirds,
    /// What a player might choose. An amount with no upper limit is left as it is.
    Modest,
    /// The same, and up to [`Breadth::BOLDEST`] times such an amount.
    Bold,
}

impl Breadth {
    pub const BOLDEST: i64 = 100;
}

impl Parameter {
    /// They may include the value that it has now.
    pub fn candidates(&self, case: &Case, breadth: Breadth) -> Vec<Literal> {
        let is_players = matches!(breadth, Breadth::Modest | Breadth::Bold);
        if is_players && matches!(self.slot, Slot::Option { is_list: true, .. }) {
            return Vec::new();
        }
        let (low, high) = match &self.choices {
            KnobChoices::Listed(texts) => {
                let texts = if is_players { worth_choosing(texts, case) } else { texts.iter().collect() };
                return texts.into_iter().map(|text| Literal::read(text, &case.library)).collect();
            }
            KnobChoices::Range(low, high) => (low.as_ref(), high.as_ref()),
            KnobChoices::Any => (None, None),
        };
        let Some(scale) = &self.scale else { return Vec::new() };
        let at = |amount: Option<&Amount>| amount.map(|amount| scale.at(amount.number.clone()));
        let values: Vec<Option<Literal>> = match (breadth, low, high) {
            (Breadth::Ends, ..) | (Breadth::Thirds, None, _) | (Breadth::Thirds, _, None) => vec![at(low), at(high)],
            (Breadth::Thirds, Some(from), Some(to)) => {
                let [from, to] = [from, to].map(|end| end.number.to_f64());
                let inner = |third: f64| {
                    let value = scale.rounded(from + (to - from) * third / 3.0, 2);
                    value.number.is_some_and(|number| from < number && number < to).then_some(value)
                };
                vec![at(low), inner(1.0), inner(2.0), at(high)]
            }
            _ if self.amount().is_none() => Vec::new(),
            (_, Some(from), Some(to)) => {
                let quarters = || quarters(&from.number, &to.number, self.is_whole()).map(|it| scale.at(it)).collect();
                let inner = self.whole_values(MOST_WHOLE_VALUES).unwrap_or_else(quarters);
                inner.into_iter().map(Some).chain([at(low)]).collect()
            }
            (_, None, Some(_)) => vec![at(high)],
            (Breadth::Bold, ..) => {
                [2, 4, 10, Breadth::BOLDEST].map(|by| self.times(by)).into_iter().chain([at(low)]).collect()
            }
            (Breadth::Modest, ..) => Vec::new(),
        };
        Vec::from_iter(values.into_iter().flatten().collect::<IndexSet<_>>())
    }

    /// Every value of a range of whole amounts, unless it has more than `most`.
    pub fn whole_values(&self, most: i64) -> Option<Vec<Literal>> {
        let KnobChoices::Range(Some(low), Some(high)) = &self.choices else { return None };
        let (low, high, scale) = (low.number.to_whole()?, high.number.to_whole()?, self.scale.as_ref()?);
        let values = (low..=high).map(|value| scale.at(Number::whole(value)));
        (self.is_whole() && high.saturating_sub(low) < most).then(|| values.collect())
    }

    /// A multiple of its usual size. `None` unless it is an amount with no upper limit.
    pub fn times(&self, factor: i64) -> Option<Literal> {
        let size = match (&self.choices, &self.amount()?.number) {
            (KnobChoices::Listed(_) | KnobChoices::Range(_, Some(_)), _) => return None,
            (_, usual) if *usual > Number::ZERO => usual.clone(),
            (KnobChoices::Range(Some(low), _), _) => low.number.clone().max(Number::ONE),
            _ => Number::ONE,
        };
        Some(self.scale.as_ref()?.at(&size * &Number::whole(factor)))
    }

    /// Half of the purse, for an amount of money that the rules do not list.
    pub fn share_of_purse(&self) -> Option<Literal> {
        const HALF: &str = "round_down(gold / 2)";
        match &self.choices {
            _ if !self.is_money() || self.is_listed() => None,
            KnobChoices::Range(_, Some(high)) => Some(Literal::named(format!("min({HALF}, {high})"))),
            _ => Some(Literal::named(HALF)),
        }
    }

    /// Whether the rulebook lists its values, and does not just bound them.
    pub fn is_listed(&self) -> bool {
        matches!(self.choices, KnobChoices::Listed(_))
    }

    pub fn is_money(&self) -> bool {
        self.amount().is_some_and(|amount| amount.dimension == Dimension::MONEY)
    }

    fn amount(&self) -> Option<&Amount> {
        self.now.as_ref()?.amount()
    }

    fn is_whole(&self) -> bool {
        self.amount().is_some_and(|amount| amount.number.to_whole().is_some())
    }
}

fn worth_choosing<'a>(texts: &'a [String], case: &Case) -> Vec<&'a String> {
    let is_skill = |text: &&String| case.library.books().any(|book| book.skills.contains_key(&***text));
    let is_cut = texts.iter().filter(is_skill).count() > MOST_SKILLS;
    let is_kept = |text: &&String| !is_cut || !is_skill(text) || case.character.training.contains_key(&***text);
    texts.iter().filter(is_kept).take(MOST_LISTED).collect()
}

/// The quarters of a range. Whole values are counted from 0 where that makes them rounder, and add a tenth of the top.
fn quarters(low: &Number, high: &Number, is_whole: bool) -> impl Iterator<Item = Number> {
    let part = |from: &Number, parts, of| from + &(&(high - from) * &Number::fraction(parts, of));
    let is_whole = is_whole && low.to_whole().and(high.to_whole()).is_some();
    let is_wide = is_whole && low * &Number::whole(10) <= *high;
    let from = if is_wide { low.clone().min(Number::ZERO) } else { low.clone() };
    let tenth = is_whole.then(|| part(&Number::ZERO, 1, 10));
    let values = tenth.into_iter().chain([1, 2, 3, 4].map(|quarter| part(&from, quarter, 4)));
    values
        .map(move |value| if is_whole { value.floor() } else { value })
        .filter(move |value| value > low && value <= high)
}
