//! The least and the most that a value can come to. Every operation errs on the wide side, so whatever lies outside
//! is proven never to come up.

use downtime_rules::language::Function;
use downtime_rules::language::syntax::Operator;
use downtime_rules::rulebook::tree::Id;

/// Yes and no count as 1 and 0. For a list it covers the items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub low: f64,
    pub high: f64,
    pub rolls: bool,
    /// Whether it rises with one of the character's numbers, as a check does.
    pub is_skilled: bool,
    pub is_list: bool,
    /// The table that it is, or is a row of.
    pub table: Option<Id>,
}

impl Reach {
    pub const ANY: Self = Self::between(f64::NEG_INFINITY, f64::INFINITY);
    pub const YES_OR_NO: Self = Self::between(0.0, 1.0);

    pub const fn between(low: f64, high: f64) -> Self {
        Self { low, high, rolls: false, is_skilled: false, is_list: false, table: None }
    }

    pub const fn exactly(value: f64) -> Self {
        Self::between(value, value)
    }

    pub fn skilled(self) -> Self {
        Self { is_skilled: true, ..self }
    }

    /// Covers both.
    pub fn or(self, other: Self) -> Self {
        let table = self.table.filter(|_| self.table == other.table);
        Self { table, ..Self::between(self.low.min(other.low), self.high.max(other.high)).made_of(&[self, other]) }
    }

    pub fn covering(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().reduce(Self::or).unwrap_or(Self::ANY)
    }

    /// Its own ends, for a value that is worked out from these.
    pub fn made_of(self, parts: &[Self]) -> Self {
        let any = |has: fn(&Self) -> bool| has(&self) || parts.iter().any(has);
        Self { rolls: any(|it| it.rolls), is_skilled: any(|it| it.is_skilled), is_list: any(|it| it.is_list), ..self }
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, is_skilled: false, ..self }
    }

    pub fn meets(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// Yes or no, as far as each can come up.
    fn answer(can_be_no: bool, can_be_yes: bool) -> Self {
        Self::between(f64::from(!can_be_no), f64::from(can_be_yes))
    }

    pub fn apply(self, operator: Operator, right: Self) -> Self {
        let unskilled = Self { is_skilled: false, ..right };
        match operator {
            Operator::Add if self.is_list || right.is_list => self.or(right),
            Operator::Add => Self::between(self.low + right.low, self.high + right.high).made_of(&[self, right]),
            Operator::Subtract => self.apply(Operator::Add, right.negated()),
            Operator::Multiply => {
                let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
                let corners = [self.low, self.high].map(|a| [right.low, right.high].map(|b| times(a, b)));
                Self::covering(corners.into_iter().flatten().map(Self::exactly)).made_of(&[self, right])
            }
            Operator::Divide if right.low > 0.0 => {
                self.apply(Operator::Multiply, Self { low: 1.0 / right.high, high: 1.0 / right.low, ..unskilled })
            }
            Operator::AtLeast => {
                Self::answer(self.low < right.high, self.high >= right.low).made_of(&[self, unskilled])
            }
            Operator::Greater => {
                Self::answer(self.low <= right.high, self.high > right.low).made_of(&[self, unskilled])
            }
            Operator::AtMost => right.apply(Operator::AtLeast, self),
            Operator::Less => right.apply(Operator::Greater, self),
            Operator::Equal => Self::answer(true, self.meets(right)).unordered(&[self, right]),
            Operator::And => Self::answer(true, self.can_hold() && right.can_hold()).made_of(&[self, right]),
            Operator::Or => Self::YES_OR_NO.made_of(&[self, right]),
            Operator::NotEqual | Operator::In => Self::YES_OR_NO.unordered(&[self, right]),
            Operator::With | Operator::Where | Operator::RankedBy => self,
            Operator::Divide | Operator::Modulo => Self::ANY.unordered(&[self, right]),
        }
    }

    /// The same as `made_of`, where more of a part need not mean more of the whole.
    pub fn unordered(self, parts: &[Self]) -> Self {
        Self { is_skilled: false, ..self.made_of(parts) }
    }

    pub fn can_hold(self) -> bool {
        self.low != 0.0 || self.high != 0.0
    }

    /// For a function that does not ask about the character.
    pub fn of_function(function: Function, parts: &[Self]) -> Self {
        let fold = |pick: fn(f64, f64) -> f64| {
            let ends = parts.iter().map(|it| (it.low, it.high)).reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
            ends.map_or(Self::ANY, |(low, high)| Self::between(low, high))
        };
        let has_list = parts.iter().any(|part| part.is_list);
        let found = match (function, parts) {
            (Function::Pool, [dice]) => return Self { is_list: true, ..Self::between(-1.0, dice.high).made_of(parts) },
            (Function::Min, _) => fold(f64::min),
            (Function::Max, _) => fold(f64::max),
            (Function::Middle, _) => Self::covering(parts.iter().copied()),
            (Function::Sum, _) if !has_list => fold(|a, b| a + b),
            (Function::Count, _) if !has_list => Self::between(0.0, parts.len() as f64),
            (Function::RoundDown, [it]) => Self::between(it.low.floor(), it.high.floor()),
            (Function::RoundUp | Function::Round, [it]) => Self::between(it.low.floor(), it.high.ceil()),
            (Function::Chance, _) => return Self { rolls: true, ..Self::YES_OR_NO },
            (Function::Count | Function::Sum | Function::Size, _) => Self::ANY,
            _ => return Self::ANY,
        };
        Self { is_list: false, ..found.made_of(parts) }
    }
}
