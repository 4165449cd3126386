//! Infers what each variable and expression can hold, and how finely its amounts are divided.

use std::sync::Arc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::program::{DEEPEST_LIST, Demand, Expr, Operation, RollKind, Sheet, Value, Var};
use downtime_rules::quantity::{Amount, Dimension, Number};

/// Amounts that are divided more finely than this are held as floats.
const FINEST: i64 = 1_000_000_000;

/// A set of values. The default is empty, which is the type of a fault.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Type {
    amounts: Option<Amounts>,
    flags: bool,
    names: bool,
    nothing: bool,
    /// The tables that it may be, and those that it may be a row of.
    tables: Vec<Arc<Sheet>>,
    rows: Vec<Arc<Sheet>>,
    /// Of the lists and pools that it may be.
    items: Option<Box<Self>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Amounts {
    /// What every one is a whole multiple of. `None` if there is no such number.
    pub step: Option<Number>,
    /// `None` if they differ.
    pub dimension: Option<Dimension>,
}

impl Amounts {
    /// A plain 0, which goes with any unit.
    pub const ZERO: Self = Self { step: Some(Number::ZERO), dimension: Some(Dimension::PLAIN) };
    const WHOLE: Self = Self { step: Some(Number::ONE), dimension: Some(Dimension::PLAIN) };

    fn new(step: Option<Number>, dimension: Option<Dimension>) -> Self {
        let is_coarse = |step: &Number| step.parts().is_some_and(|(_, bottom)| bottom <= FINEST);
        Self { step: step.map(|step| (-&step).max(step)).filter(is_coarse), dimension }
    }

    pub fn join(&self, other: &Self) -> Self {
        if *self == Self::ZERO || *other == Self::ZERO {
            return if *self == Self::ZERO { other } else { self }.clone();
        }
        let [ours, theirs] = [self, other].map(|amounts| amounts.step.as_ref()?.parts());
        let step = ours.zip(theirs).map(|((a, b), (c, d))| Number::fraction(a.gcd(&c), b.lcm(&d)));
        Self::new(step, self.dimension.filter(|_| self.dimension == other.dimension))
    }

    fn times(&self, other: &Self) -> Self {
        if *self == Self::ZERO || *other == Self::ZERO {
            return Self::ZERO;
        }
        let step = self.step.as_ref().zip(other.step.as_ref()).map(|(a, b)| a * b);
        Self::new(step, self.dimension.zip(other.dimension).map(|(a, b)| a.times(b)))
    }

    /// One over these amounts, which are `value` if that is known.
    fn inverse(&self, value: Option<&Value>) -> Self {
        let step = value.and_then(|value| Number::ONE.checked_div(&value.amount().ok()?.number));
        Self::new(step, self.dimension.map(|dimension| Dimension::PLAIN.over(dimension)))
    }

    /// These, and one of their unit.
    pub fn with_ones(&self) -> Self {
        self.join(&Self { dimension: self.dimension, ..Self::WHOLE })
    }

    pub fn are_whole(&self) -> bool {
        Self::WHOLE.join(self) == Self::WHOLE
    }
}

impl From<Amounts> for Type {
    fn from(amounts: Amounts) -> Self {
        Self { amounts: Some(amounts), ..Self::default() }
    }
}

impl Type {
    pub fn flag() -> Self {
        Self { flags: true, ..Self::default() }
    }

    fn list_of(items: Self) -> Self {
        Self { items: Some(Box::new(items)), ..Self::default() }
    }

    pub fn of(value: &Value) -> Self {
        let none = Self::default();
        match value {
            Value::Unset => none,
            Value::Nothing => Self { nothing: true, ..none },
            Value::Flag(_) => Self::flag(),
            Value::Amount(Amount { number, dimension }) => Amounts::new(Some(number.clone()), Some(*dimension)).into(),
            Value::Label(_) => Self { names: true, ..none },
            Value::List(_) | Value::Pool(_) => {
                Self::list_of(Self::any_of(value.items().into_iter().flatten().map(Self::of)))
            }
            Value::Table(sheet) => Self { tables: vec![sheet.clone()], ..none },
            Value::Row(sheet, _) => Self { rows: vec![sheet.clone()], ..none },
        }
    }

    fn any_of(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().fold(Self::default(), Self::join)
    }

    fn join(mut self, other: Self) -> Self {
        for (ours, theirs) in [(&mut self.tables, other.tables), (&mut self.rows, other.rows)] {
            let new: Vec<_> = theirs.into_iter().filter(|sheet| !ours.contains(sheet)).collect();
            ours.extend(new);
        }
        Self {
            amounts: self.amounts.into_iter().chain(other.amounts).reduce(|a, b| a.join(&b)),
            flags: self.flags || other.flags,
            names: self.names || other.names,
            nothing: self.nothing || other.nothing,
            items: self.items.into_iter().chain(other.items).reduce(|a, b| Box::new(a.join(*b))),
            ..self
        }
    }

    /// Without the lists that lie deeper than any can.
    fn within(self, depth: usize) -> Self {
        Self { items: self.items.filter(|_| depth > 0).map(|items| Box::new(items.within(depth - 1))), ..self }
    }

    /// The amounts that it stands for in a sum, where `none` counts as 0.
    pub fn amounts(&self) -> Amounts {
        self.amounts.clone().unwrap_or(Amounts::ZERO)
    }

    pub fn is_amount(&self) -> bool {
        Self { amounts: None, ..self.clone() } == Self::default()
    }

    /// Its amounts, if all that it can be besides is `none`.
    pub fn optional_amounts(&self) -> Option<&Amounts> {
        self.amounts.as_ref().filter(|_| Self { nothing: false, ..self.clone() }.is_amount())
    }

    pub fn may_be_list(&self) -> bool {
        self.items.is_some()
    }

    fn item(&self) -> Self {
        self.items.as_deref().cloned().unwrap_or_default()
    }

    /// Yes or no for itself, or for each of its items.
    fn verdicts(&self) -> Self {
        Self { items: self.items.as_ref().map(|items| Box::new(items.verdicts())), ..Self::flag() }
    }
}

/// The type of each variable so far.
pub struct Types {
    variables: Vec<Type>,
    /// By table and column, which is `None` where it could be any.
    cells: FxHashMap<(Arc<Sheet>, Option<Value>), Type>,
}

impl Types {
    /// Widens the types of the starting values until every assignment fits its variable.
    pub fn infer(starts: Vec<Type>, assignments: &[(Var, &Expr)]) -> Self {
        let mut types = Self { variables: starts, cells: FxHashMap::default() };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &(var, value) in assignments {
                let wider = types.variables[var].clone().join(types.of(value)).within(DEEPEST_LIST);
                has_grown |= wider != types.variables[var];
                types.variables[var] = wider;
            }
        }
        types
    }

    pub fn variable(&self, var: Var) -> &Type {
        &self.variables[var]
    }

    /// Gives the variable of a `Let` the type of its value.
    pub fn bind(&mut self, var: Var, value: &Expr) {
        self.variables[var] = self.of(value);
    }

    pub fn of(&mut self, expr: &Expr) -> Type {
        match expr {
            Expr::Const(value) => Type::of(value),
            Expr::Var(var) => self.variables[*var].clone(),
            Expr::Apply(operation, parts, _) => {
                let types: Vec<Type> = parts.iter().map(|part| self.of(part)).collect();
                result(*operation, parts, &types)
            }
            Expr::Roll(RollKind::Chance, ..) => Type::flag(),
            Expr::Roll(RollKind::Dice(shape), ..) if !shape.pool => Amounts::WHOLE.into(),
            Expr::Roll(..) => Type::list_of(Amounts::WHOLE.into()),
            Expr::If(parts) => self.of(&parts[1]).join(self.of(&parts[2])),
            Expr::Let(var, parts) => {
                self.bind(*var, &parts[0]);
                self.of(&parts[1])
            }
            Expr::Each(var, parts) => {
                self.variables[*var] = self.of(&parts[0]).item();
                Type::list_of(self.of(&parts[1]))
            }
            Expr::Advantaged(once, ..) => {
                let once = self.of(once);
                if once.nothing { once.join(Amounts::ZERO.into()) } else { once }
            }
            Expr::Cell { place, .. } => {
                let sheets = self.of(&place[0]).rows;
                Type::any_of(sheets.into_iter().map(|sheet| self.cells(sheet, place[1].constant())))
            }
            Expr::Pick { values, .. } => Type::any_of(values.values().map(|value| self.of(value))),
            Expr::Average(average) => Amounts::new(None, self.of(&average.value).amounts().dimension).into(),
            Expr::Drawn(drawn) => drawn.type_of_values.clone(),
            Expr::Fail(_) => Type::default(),
        }
    }

    fn cells(&mut self, sheet: Arc<Sheet>, column: Option<&Value>) -> Type {
        let key = (sheet.clone(), column.cloned());
        if !self.cells.contains_key(&key) {
            let columns = match column {
                Some(which) => sheet.find_column(which).map_or(0..0, |found| found..found + 1),
                None => 0..sheet.table.columns.len(),
            };
            let all = Type::any_of(sheet.cells.iter().flat_map(|row| &row[columns.clone()]).map(|cell| self.of(cell)));
            self.cells.insert(key.clone(), all);
        }
        self.cells[&key].clone()
    }
}

impl<'a> FromIterator<&'a Value> for Type {
    fn from_iter<I: IntoIterator<Item = &'a Value>>(values: I) -> Self {
        Self::any_of(values.into_iter().map(Self::of))
    }
}

/// What an operation can give, when its parts have these types.
fn result(operation: Operation, parts: &[Expr], types: &[Type]) -> Type {
    let any = || Type::any_of(types.iter().cloned());
    let amounts = |place: usize| types[place].amounts();
    match operation {
        Operation::Add => Type { items: any().items, ..any().amounts().into() },
        Operation::Subtract | Operation::Modulo | Operation::Negate | Operation::Abs => any().amounts().into(),
        Operation::Multiply => amounts(0).times(&amounts(1)).into(),
        Operation::Divide => amounts(0).times(&amounts(1).inverse(parts[1].constant())).into(),
        Operation::Power => Amounts::new(None, amounts(0).dimension.filter(|unit| *unit == Dimension::PLAIN)).into(),
        Operation::Round(_) if amounts(0) == Amounts::ZERO => Amounts::ZERO.into(),
        Operation::Round(_) => {
            let step = types.get(1).map_or(Some(Number::ONE), |step| step.amounts().step);
            Amounts::new(step, any().amounts().dimension).into()
        }
        Operation::Compare(_) if types.iter().all(|side| *side == Type::list_of(side.item())) => Type::flag(),
        Operation::Compare(_) | Operation::Not | Operation::And | Operation::Or => any().verdicts(),
        Operation::Min | Operation::Max | Operation::Sum => any().join(any().item()).amounts().into(),
        Operation::Middle => {
            let all = any().join(any().item());
            Type { nothing: all.nothing, ..all.amounts().into() }
        }
        Operation::Count | Operation::Size | Operation::Position | Operation::Sets => Amounts::WHOLE.into(),
        Operation::In | Operation::IsPart | Operation::HoldsDice => Type::flag(),
        Operation::List => Type::list_of(any()),
        Operation::Index => Type { rows: types[0].tables.clone(), ..Type::default() }.join(types[0].item()),
        Operation::SetItem => Type::list_of(types[0].item().join(types[2].clone()).join(types[2].amounts().into())),
        Operation::Filter | Operation::Rank | Operation::LargestSet | Operation::LongestStraight => {
            Type::list_of(types[0].item())
        }
        Operation::Demand(Demand::Times) => Amounts::WHOLE.into(),
        Operation::Demand(demand) => Amounts { dimension: demand.unit().or(amounts(0).dimension), ..amounts(0) }.into(),
        Operation::Show => any(),
    }
}
