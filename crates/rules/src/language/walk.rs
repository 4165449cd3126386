//! The parts of each piece of syntax, for code that goes through a whole tree.

use super::syntax::{
    Block, Call, Choices, Dice, Expr, ExprKind, OptionDeclaration, Pattern, Possession, Statement, StatementKind,
};

impl Expr {
    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Amount(_) | ExprKind::Flag(_) | ExprKind::Nothing | ExprKind::Label(_) | ExprKind::Word(_) => {
                Vec::new()
            }
            ExprKind::InUnit(value, _) | ExprKind::Negate(value) | ExprKind::Not(value) | ExprKind::Field(value, _) => {
                vec![value]
            }
            ExprKind::List(items) => items.iter().collect(),
            ExprKind::Binary(_, left, right) => vec![left, right],
            ExprKind::If(parts) => parts.iter().collect(),
            ExprKind::Index(value, keys) => std::iter::once(&**value).chain(keys).collect(),
            ExprKind::Call(call) => call.values().collect(),
            ExprKind::Dice(dice) => dice.values(),
        }
    }
}

impl<E> Dice<E> {
    pub fn values(&self) -> Vec<&E> {
        let faces = self.reroll.iter().chain(self.explode.iter().flatten()).flat_map(Pattern::values);
        let kept = self.keep.iter().map(|(_, count)| count);
        std::iter::once(&self.count).chain(&self.sides).chain(faces).chain(kept).collect()
    }

    pub fn map<T>(&self, mut change: impl FnMut(&E) -> T) -> Dice<T> {
        Dice {
            count: change(&self.count),
            sides: self.sides.as_ref().map(&mut change),
            reroll: self.reroll.as_ref().map(|faces| faces.map(&mut change)),
            reroll_repeatedly: self.reroll_repeatedly,
            explode: self.explode.as_ref().map(|faces| faces.as_ref().map(|faces| faces.map(&mut change))),
            keep: self.keep.as_ref().map(|(keep, count)| (*keep, change(count))),
        }
    }
}

impl Call {
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().map(|(_, value)| value)
    }
}

impl<E> Pattern<E> {
    pub fn map<T>(&self, mut change: impl FnMut(&E) -> T) -> Pattern<T> {
        match self {
            Self::Is(value) => Pattern::Is(change(value)),
            Self::Range(low, high) => Pattern::Range(low.as_ref().map(&mut change), high.as_ref().map(change)),
        }
    }

    pub fn values(&self) -> Vec<&E> {
        match self {
            Self::Is(value) => vec![value],
            Self::Range(low, high) => low.iter().chain(high).collect(),
        }
    }
}

impl<E> Choices<E> {
    pub fn values(&self) -> Vec<&E> {
        match self {
            Self::Listed(values) => values.iter().collect(),
            Self::Range(low, high) => low.iter().chain(high).collect(),
            Self::Among(value) => vec![value],
        }
    }
}

impl OptionDeclaration {
    /// The default, then the choices.
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.default).chain(self.choices.iter().flat_map(Choices::values))
    }
}

impl Possession {
    /// Its start, its limits and its worth.
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        self.start.iter().chain(self.limits.iter().flat_map(Choices::values)).chain(&self.worth)
    }
}

impl Statement {
    /// Its own expressions, without those of the statements under it.
    pub fn values(&self) -> Vec<&Expr> {
        use StatementKind as Kind;
        match &self.kind {
            Kind::Assign { index, value, .. } => index.iter().chain([value]).collect(),
            Kind::Spend { time, cost, every, .. } => {
                std::iter::once(time).chain(cost).chain(every.iter().map(|(period, _)| period)).collect()
            }
            Kind::Earn(value)
            | Kind::Pay(value)
            | Kind::Learn { skill: value, .. }
            | Kind::Requires { condition: value, .. }
            | Kind::Reroll { which: value, .. }
            | Kind::If { condition: value, .. }
            | Kind::While { condition: value, .. }
            | Kind::Repeat { times: value, .. } => vec![value],
            Kind::Tally { amount, what } | Kind::Gain { amount, what } | Kind::Use { amount, what } => {
                amount.iter().chain([what]).collect()
            }
            Kind::Match { value, arms } => {
                let patterns = arms.iter().flat_map(|(patterns, _)| patterns).flat_map(Pattern::values);
                std::iter::once(value).chain(patterns).collect()
            }
            Kind::For { items, last, .. } => std::iter::once(items).chain(last).collect(),
            Kind::Break | Kind::Stop => Vec::new(),
            Kind::Return(value) => value.iter().collect(),
            Kind::Do(call) | Kind::Call(call) => call.values().collect(),
            Kind::Scale { changes, .. } => changes.iter().map(|(_, value)| value).collect(),
        }
    }

    /// The blocks directly under it.
    pub fn blocks(&self) -> Vec<&Block> {
        use StatementKind as Kind;
        match &self.kind {
            Kind::Spend { every, .. } => every.iter().map(|(_, body)| body).collect(),
            Kind::If { then, otherwise, .. } => vec![then, otherwise],
            Kind::Match { arms, .. } => arms.iter().map(|(_, body)| body).collect(),
            Kind::While { body, .. }
            | Kind::Repeat { body, .. }
            | Kind::For { body, .. }
            | Kind::Scale { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }
}
