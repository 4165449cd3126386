//! Rolls dice one at a time: at random, or in every way that they can fall.

use downtime_rules::language::syntax::{Dice, Keep, Pattern};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::value::Value;
use super::{Exit, Played, Trial, fault};

/// Where the faces come from.
pub enum Chance {
    Random(Xoshiro256PlusPlus),
    /// Replays a path, and then shows the first outcome of each further roll.
    Path {
        turns: Vec<Turn>,
        next: usize,
    },
    /// Nothing may be rolled.
    Closed,
}

pub struct Turn {
    odds: Vec<f64>,
    taken: usize,
}

impl Chance {
    /// A path longer than this is taken for one that has no end.
    const LONGEST_PATH: usize = 200;

    pub fn seeded(seed: u64) -> Self {
        Self::Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn first_path() -> Self {
        Self::Path { turns: Vec::new(), next: 0 }
    }

    /// Moves on to the next path, as an odometer does. Gives the probability of the last, and whether any is left.
    pub fn advance(&mut self) -> (f64, bool) {
        let Self::Path { turns, next } = self else { return (1.0, true) };
        let probability = turns.iter().map(|turn| turn.odds[turn.taken]).product();
        while turns.pop_if(|turn| turn.taken + 1 == turn.odds.len()).is_some() {}
        *next = 0;
        (probability, turns.last_mut().map(|turn| turn.taken += 1).is_some())
    }

    /// Picks one of these outcomes, by its probability.
    fn pick<'a>(&mut self, odds: Vec<f64>) -> Played<'a, usize> {
        match self {
            Self::Closed => Err(Exit::Unforeseeable),
            Self::Random(random) => {
                let mut left: f64 = random.random();
                let reached = |share: &f64| {
                    left -= share;
                    left < 0.0
                };
                Ok(odds.iter().position(reached).unwrap_or(odds.len() - 1))
            }
            Self::Path { next, .. } if *next == Self::LONGEST_PATH => fault("too many rolls to follow every path"),
            Self::Path { turns, next } => {
                if *next == turns.len() {
                    turns.push(Turn { odds, taken: 0 });
                }
                *next += 1;
                Ok(turns[*next - 1].taken)
            }
        }
    }

    fn face<'a>(&mut self, sides: i64) -> Played<'a, i64> {
        Ok(1 + self.pick(vec![1.0 / sides as f64; sides as usize])? as i64)
    }

    pub fn happens<'a>(&mut self, probability: f64) -> Played<'a, bool> {
        match probability {
            0.0 | 1.0 => Ok(probability == 1.0),
            0.0..1.0 => Ok(self.pick(vec![probability, 1.0 - probability])? == 0),
            _ => fault("a chance outside 0 to 100%"),
        }
    }
}

/// One die, with what it does on certain faces.
#[derive(Clone, Debug)]
pub struct Die {
    /// `None` for a d66.
    sides: Option<i64>,
    rerolled: Vec<i64>,
    repeatedly: bool,
    exploding: Vec<i64>,
}

impl Die {
    fn throw<'a>(&self, chance: &mut Chance) -> Played<'a, i64> {
        match self.sides {
            Some(sides) => chance.face(sides),
            None => Ok(10 * chance.face(6)? + chance.face(6)?),
        }
    }

    pub fn roll<'a>(&self, chance: &mut Chance) -> Played<'a, i64> {
        let mut face = self.throw(chance)?;
        while self.rerolled.contains(&face) {
            face = self.throw(chance)?;
            if !self.repeatedly {
                break;
            }
        }
        let mut total = face;
        while self.exploding.contains(&face) {
            face = self.throw(chance)?;
            total += face;
        }
        Ok(total)
    }
}

/// Advantage and disadvantage that have yet to meet their roll.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub advantage: bool,
    pub disadvantage: bool,
}

impl<'a> Trial<'a, '_> {
    fn faces_matching(&mut self, pattern: &'a Pattern, top: i64) -> Played<'a, Vec<i64>> {
        let mut faces = Vec::new();
        for face in 1..=top {
            if self.fits(&Value::whole(face), pattern)? {
                faces.push(face);
            }
        }
        Ok(faces)
    }

    /// The dice that are kept, lowest first.
    pub(super) fn roll(&mut self, dice: &'a Dice, edge: Edge) -> Played<'a, (Vec<i64>, Die)> {
        let count = self.value(&dice.count)?.integer()?;
        let sides = dice.sides.as_ref().map(|sides| self.value(sides)?.integer()).transpose()?;
        let top = sides.unwrap_or(66);
        if count < 0 || top < 1 {
            return fault("impossible dice");
        }
        let rerolled = dice.reroll.as_ref().map_or(Ok(Vec::new()), |faces| self.faces_matching(faces, top))?;
        let exploding = match &dice.explode {
            None => Vec::new(),
            Some(None) => vec![top],
            Some(Some(faces)) => self.faces_matching(faces, top)?,
        };
        let die = Die { sides, rerolled, repeatedly: dice.reroll_repeatedly, exploding };
        let keep = match &dice.keep {
            Some((which, how_many)) => (*which, self.value(how_many)?.integer()?.min(count) as usize),
            None => (Keep::DropLowest, 0),
        };
        let mut once = || {
            let mut faces = (0..count).map(|_| die.roll(self.chance)).collect::<Played<Vec<i64>>>()?;
            faces.sort();
            Ok(kept(&faces, keep).to_vec())
        };
        let mut faces = once()?;
        if edge.advantage != edge.disadvantage {
            let second = once()?;
            if (second.iter().sum::<i64>() > faces.iter().sum()) == edge.advantage {
                faces = second;
            }
        }
        Ok((faces, die))
    }
}

fn kept(rising: &[i64], (which, how_many): (Keep, usize)) -> &[i64] {
    let others = rising.len() - how_many;
    match which {
        Keep::Highest => &rising[others..],
        Keep::Lowest => &rising[..how_many],
        Keep::Middle => &rising[others / 2..][..how_many],
        Keep::DropHighest => &rising[..others],
        Keep::DropLowest => &rising[how_many..],
    }
}
