//! What a case changes apart from gold and time: a stock, one of the character's numbers, or a tally.

use downtime_engine::stats::{Estimate, Measure};
use downtime_engine::{Figures, StockFigures, TallyFigures};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::Dimension;

/// A stock or a tally, as a case's trials leave it.
#[derive(Clone, Copy, Debug)]
pub struct Counter<'a> {
    pub name: &'a str,
    pub dimension: Dimension,
    pub start: f64,
    pub end: &'a Measure,
    /// `None` for a stock.
    pub tally: Option<&'a TallyFigures>,
    /// Its change in a week. `None` if no time passes.
    pub per_week: Option<Estimate>,
}

impl<'a> Counter<'a> {
    pub fn of_stock(name: &'a str, stock: &'a StockFigures) -> Self {
        let StockFigures { ref end, start, dimension, per_week } = *stock;
        Self { name, dimension, start, end, tally: None, per_week }
    }

    pub fn of_tally(name: &'a str, tally: &'a TallyFigures) -> Self {
        let TallyFigures { count: ref end, dimension, per_week, .. } = *tally;
        Self { name, dimension, start: 0.0, end, tally: Some(tally), per_week }
    }

    /// The stocks, and then the tallies.
    pub fn all(figures: &'a Figures) -> impl Iterator<Item = Self> {
        let stocks = figures.stocks.iter().map(|(name, stock)| Self::of_stock(name, stock));
        let all = stocks.chain(figures.tallies.iter().map(|(name, tally)| Self::of_tally(name, tally)));
        all.map(|it| Self { per_week: it.per_week.or_else(|| it.spread_over(&figures.days)), ..it })
    }

    pub fn named(figures: &'a Figures, name: &str) -> Option<Self> {
        Self::all(figures).find(|it| it.name == name)
    }

    /// A label that only spells out its name is not kept, as it begins with a capital.
    pub fn label(&self) -> String {
        let own = self.tally.map(|tally| &tally.label).filter(|own| own.to_lowercase() != self.name.replace('_', " "));
        own.cloned().unwrap_or_else(|| label(self.name))
    }

    pub fn gain(&self) -> Estimate {
        Estimate { mean: self.end.mean - self.start, se: self.end.se }
    }

    /// Whether any trial ends with more or less than it began with.
    pub fn changes(&self) -> bool {
        self.end.min != self.start || self.end.max != self.start
    }

    pub fn is_milestone(&self) -> bool {
        self.tally.is_some_and(|tally| tally.kind == TallyKind::Milestone)
    }

    /// Whether it is a stock that trials begin without, and end with at most one of.
    pub fn is_one_item(&self) -> bool {
        let Self { tally, dimension, start, end, .. } = *self;
        tally.is_none() && dimension == Dimension::PLAIN && start == 0.0 && end.min >= 0.0 && end.max == 1.0
    }

    fn spread_over(&self, days: &Measure) -> Option<Estimate> {
        quotient(self.gain(), days.estimate()).map(|daily| daily.scaled(7.0))
    }
}

/// A name as a sentence has it. A word of consonants, such as `xp`, is taken for initials.
pub fn label(name: &str) -> String {
    let is_initials = |word: &str| word.chars().all(|it| it.is_ascii_lowercase() && !"aeiouy".contains(it));
    let word = |word: &str| if is_initials(word) { word.to_uppercase() } else { word.to_owned() };
    name.split(['_', ' ']).map(word).collect::<Vec<_>>().join(" ")
}

/// Its error holds however the two are correlated. `None` if the divisor may be 0.
pub fn quotient(amount: Estimate, divisor: Estimate) -> Option<Estimate> {
    let mean = amount.mean / divisor.mean;
    let se = (amount.se + mean.abs() * divisor.se) / divisor.mean.abs();
    (divisor.mean.abs() > divisor.margin()).then_some(Estimate { mean, se })
}
