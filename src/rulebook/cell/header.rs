//! What a column's header says about the cells under it.

use super::Units;
use super::piece::{self, Piece};
use crate::language::Name;
use crate::quantity::{Amount, Dimension, Number};

pub struct Context<'a> {
    pub header: &'a str,
    name: Name,
    units: &'a Units,
    /// What a bare number is counted in.
    pub implied: Option<Amount>,
}

/// `Cost (gp)` is `cost`.
pub fn column_name(header: &str) -> Name {
    let name = Name::new(&piece::normalise(header.split(['(', '[']).next().unwrap_or(header)));
    if name.is_empty() { Name::new(header) } else { name }
}

impl<'a> Context<'a> {
    pub fn new(header: &'a str, units: &'a Units) -> Self {
        let mut context = Self { header, name: column_name(header), units, implied: None };
        context.implied = context.header_unit(&piece::split(&piece::normalise(header)));
        context
    }

    pub fn unit(&self, word: &str) -> Option<Amount> {
        let short = match word {
            "min" | "mins" => "minute",
            "hr" | "hrs" => "hour",
            "wk" | "wks" => "week",
            _ => word,
        };
        self.units.get(word).cloned().or_else(|| Amount::unit(short))
    }

    /// The unit that these pieces start with, and how many it takes: `gp`, `gold pieces`, `sp per day`, `%`.
    pub fn unit_at(&self, pieces: &[Piece]) -> Option<(Amount, usize)> {
        use Piece::{Mark, Word};
        let (unit, length) = match pieces {
            [Mark('%') | Word("percent"), ..] => return Some((Amount::plain(Number::fraction(1, 100)), 1)),
            [Word(metal), Word("piece" | "pieces" | "coin" | "coins"), ..] => (self.unit(metal)?, 2),
            [Word("work"), Word("week" | "weeks"), ..] => (Amount::unit("workweek")?, 2),
            [Word(word), ..] => (self.unit(word)?, 1),
            _ => return None,
        };
        if let [Mark('/') | Word("per" | "a" | "an" | "each"), Word(period), ..] = &pieces[length..]
            && let Some(period) = self.unit(period).filter(|period| period.dimension == Dimension::TIME)
        {
            let number = unit.number.checked_div(&period.number)?;
            return Some((Amount { number, dimension: unit.dimension.over(period.dimension) }, length + 2));
        }
        Some((unit, length))
    }

    fn header_unit(&self, pieces: &[Piece]) -> Option<Amount> {
        use Piece::{Mark, Word};
        let (title, note) =
            pieces.split_at(pieces.iter().take_while(|piece| !matches!(piece, Mark('(' | '['))).count());
        if let [_, Word("in"), note @ .., Mark(')' | ']')] | [_, note @ .., Mark(')' | ']')] = note {
            match self.unit_at(note) {
                Some((unit, length)) if length == note.len() => return Some(unit),
                // `Gold (thousands)` or `(x100)` changes what a number means, in a way that is not guessed.
                _ => return None,
            }
        }
        // `Fish per day` is not counted in days, and `3 days` and `d%` are not units at all.
        let counted = title.split(|piece| matches!(piece, Word("per" | "each" | "a") | Mark('/'))).next()?;
        if counted.iter().any(|piece| matches!(piece, Piece::Number(..) | Word("d" | "multiplier" | "factor" | "dc"))) {
            return None;
        }
        let mut units = (0..counted.len()).filter_map(|at| {
            let (unit, length) = self.unit_at(&counted[at..])?;
            // `Week` numbers the weeks, and `Silver` may be a rank or an ore.
            let counts = match counted[at] {
                Word(word) if self.units.contains_key(word) => {
                    word.ends_with('s') || unit.dimension == Dimension::MONEY
                }
                Word(word) => length > 1 || word.ends_with('s') || word.len() == 2 || word == "gold",
                _ => counted.len() > 1,
            };
            counts.then_some(unit)
        });
        let first = units.next()?;
        units.all(|other| other == first).then_some(first)
    }

    /// `Cr1,000` is `1,000 cr`, in a rulebook with such a coin of its own.
    pub fn put_coin_last(&self, pieces: &mut [Piece]) {
        if let [Piece::Word(coin), Piece::Number(..)] = pieces
            && self.units.get(*coin).is_some_and(|unit| unit.dimension == Dimension::MONEY)
        {
            pieces.reverse();
        }
    }

    /// Passes over the `DC` in `DC 15`, or the header's own word in `Level 3`.
    pub fn without_prefix<'p>(&self, pieces: &'p [Piece<'p>]) -> &'p [Piece<'p>] {
        match pieces {
            [Piece::Word(word), Piece::Number(..), ..] if *word == "dc" || (*word == &*self.name && word.len() > 1) => {
                &pieces[1..]
            }
            _ => pieces,
        }
    }
}
