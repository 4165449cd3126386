//! Writes an amount exactly, and so that a rulebook reads it back the same.

use super::{Amount, Dimension, Number};

#[derive(Clone, Debug, PartialEq)]
pub struct Notation {
    /// A rulebook's own coin: its singular, its plural and its worth in gp.
    pub coin: Option<([String; 2], Number)>,
    /// In days. An hour of a working day is longer than one on the clock.
    pub hour: Number,
}

impl Default for Notation {
    fn default() -> Self {
        Self { coin: None, hour: Number::fraction(1, 24) }
    }
}

impl Notation {
    /// In the largest unit of which it is a whole number, or else in the smallest.
    pub fn write(&self, amount: &Amount) -> String {
        let (number, is_small) = (&amount.number, amount.number.to_f64().abs() < 1.0 && !amount.number.is_zero());
        let coin = |name, in_a_gp| ([name, name], Number::fraction(1, in_a_gp));
        let (day, minute) = ((["day", "days"], Number::ONE), &self.hour * &Number::fraction(1, 60));
        let units = match (amount.dimension, &self.coin) {
            (Dimension::MONEY, Some(([one, many], size))) => vec![([&**one, &**many], size.clone())],
            (Dimension::MONEY, _) if is_small => vec![coin("sp", 10), coin("cp", 100)],
            (Dimension::MONEY, _) => vec![coin("gp", 1)],
            (Dimension::TIME, _) if is_small => {
                vec![(["hour", "hours"], self.hour.clone()), (["minute", "minutes"], minute)]
            }
            (Dimension::TIME, _) => vec![day],
            (Dimension::RATE, _) => return format!("{} per day", self.write(&Amount::gp(number.clone()))),
            (Dimension::PLAIN, _) => return number.to_string(),
            (Dimension { money, time }, _) => return format!("{number} gp^{money} days^{time}"),
        };
        let counts: Vec<_> =
            units.iter().filter_map(|(names, size)| Some((number.checked_div(size)?, names))).collect();
        let (count, names) =
            counts.iter().find(|(count, _)| count.to_whole().is_some()).unwrap_or(&counts[counts.len() - 1]);
        let name = names[usize::from(*count != Number::ONE)];
        let count = count.before_unit(name);
        if count.contains('/') { format!("({count}) {name}") } else { format!("{count} {name}") }
    }
}
