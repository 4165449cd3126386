//! Rewrites a program so that it also adds up its gold by the rule that moves it, and by the row of a table behind that.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CLOCK, Expr, GOLD, Instruction, Op, Operation, Program, Role, Sheet, Value, Var, Variable};
use downtime_rules::language::Span;

/// A longer table is not divided by row.
const MOST_ROWS: usize = 120;

/// The variables that count one rule's payments.
pub struct Account {
    /// The step that it is first written out in.
    pub step: usize,
    pub payments: Var,
    /// Its gold, by the number of the row that decided it. 0 is no row.
    pub gold: IndexMap<usize, Var>,
}

#[derive(Default)]
pub struct Books {
    /// By their rules. `None` is the cost of living.
    pub accounts: IndexMap<Option<Span>, Account>,
    /// The tables that rows are picked from. Their rows are numbered in one series, from 1.
    sheets: Vec<Arc<Sheet>>,
}

impl Books {
    pub fn row(&self, number: usize) -> Option<(&Sheet, usize)> {
        let rows = self.sheets.iter().flat_map(|sheet| (0..sheet.cells.len()).map(move |row| (&**sheet, row)));
        rows.into_iter().nth(number.checked_sub(1)?)
    }

    /// The numbers of a table's rows.
    fn numbers(&mut self, sheet: &Arc<Sheet>) -> Rows {
        let place = self.sheets.iter().position(|it| Arc::ptr_eq(it, sheet)).unwrap_or_else(|| {
            self.sheets.push(sheet.clone());
            self.sheets.len() - 1
        });
        let first = 1 + self.sheets[..place].iter().map(|it| it.cells.len()).sum::<usize>();
        first..first + sheet.cells.len()
    }
}

type Rows = std::ops::Range<usize>;

/// The row that a variable's value comes from.
#[derive(Clone)]
struct Origin {
    /// Holds the row's number.
    mark: Var,
    /// The look-ups that can have found it: the variable that each sets, and the rows of its table.
    look_ups: IndexMap<Var, Rows>,
}

struct Itemiser<'a> {
    variables: &'a mut Vec<Variable>,
    books: Books,
    origins: FxHashMap<Var, Origin>,
    /// What goes before the instruction at hand.
    before: Vec<Op>,
}

impl Program {
    /// Nothing else that the program counts is reported any more.
    pub fn itemise(&mut self) -> Books {
        for variable in &mut self.variables {
            variable.is_output &= matches!(variable.role, Role::Clock | Role::Gold | Role::Worth | Role::LessLoot);
        }
        let is_living =
            |at: usize| self.lifestyle != 0.0 && at > 0 && matches!(self.code[at - 1].op, Op::Add(CLOCK, _));
        let is_living = Vec::from_iter((0..self.code.len()).map(is_living));
        let (books, origins, before) = Default::default();
        let mut itemiser = Itemiser { variables: &mut self.variables, books, origins, before };
        let (mut inserted, mut step, mut begun) = (Vec::new(), 0, 0);
        // For each instruction, the origin of the last test that decides whether it is reached.
        let mut deciders: FxHashMap<usize, Origin> = FxHashMap::default();
        for (at, is_living) in is_living.into_iter().enumerate() {
            let (span, known) = (self.code[at].span.clone(), itemiser.variables.len());
            match &mut self.code[at].op {
                Op::Begin(begins) => (step, begun) = (*begins, at),
                Op::Set(var, value) => {
                    let origin = itemiser.origin_of(value, &span);
                    itemiser.inherit(*var, origin);
                }
                Op::Add(GOLD, amount) => {
                    let origin = itemiser.origin_of(amount, &span).or_else(|| deciders.remove(&at));
                    let (rule, origin) = if is_living { (None, None) } else { (Some(span.clone()), origin) };
                    itemiser.book(rule, step, amount, origin, &span);
                }
                Op::Branch(condition, sides) => {
                    if let Some(origin) = itemiser.origin_of(condition, &span) {
                        let [yes, no] = (*sides).map(|side| reached(&self.code, side, at));
                        deciders.extend(yes.symmetric_difference(&no).map(|&place| (place, origin.clone())));
                    }
                }
                _ => {}
            }
            inserted.extend(itemiser.before.drain(..).map(|op| (at, op)));
            // An attempt forgets the rows of the one before.
            let marks = itemiser.origins.values().map(|origin| origin.mark).filter(|mark| *mark >= known);
            let mut marks = Vec::from_iter(marks);
            marks.sort_unstable();
            inserted.extend(marks.into_iter().map(|mark| (begun, Op::Set(mark, Expr::whole(0)))));
        }
        let mut books = itemiser.books;
        if self.lifestyle != 0.0 {
            let mut new = || new_variable(&mut self.variables, Role::Entry);
            let account = books.accounts.entry(None).or_insert(Account { step, payments: new(), gold: [].into() });
            let living = *account.gold.entry(0).or_insert_with(new);
            for ending in &mut self.endings {
                let rate = ending.carried.iter().find(|(var, _)| *var == GOLD).map(|(_, rate)| (living, *rate));
                ending.carried.extend(rate);
            }
        }
        self.insert_before(inserted);
        books
    }
}

fn new_variable(variables: &mut Vec<Variable>, role: Role) -> Var {
    variables.push(Variable::new(role, Value::whole(0)));
    variables.len() - 1
}

/// The instructions that can follow from one side of a test, before the test or an attempt begins again.
fn reached(code: &[Instruction], side: usize, test: usize) -> FxHashSet<usize> {
    let (mut reached, mut open) = (FxHashSet::default(), vec![side]);
    while let Some(at) = open.pop() {
        if at != test && !matches!(code[at].op, Op::Begin(_)) && reached.insert(at) {
            open.extend(code[at].op.successors(at));
        }
    }
    reached
}

impl Itemiser<'_> {
    /// Works a value out beforehand, and leaves the variable that holds it in its place.
    fn hold(&mut self, value: &mut Expr) -> Var {
        let var = new_variable(self.variables, Role::Scratch);
        self.before.push(Op::Set(var, std::mem::replace(value, Expr::Var(var))));
        var
    }

    fn mark(&mut self, var: Var, number: Expr, look_ups: IndexMap<Var, Rows>) {
        let new = || Origin { mark: new_variable(self.variables, Role::Scratch), look_ups: IndexMap::new() };
        let origin = self.origins.entry(var).or_insert_with(new);
        origin.look_ups.extend(look_ups);
        self.before.push(Op::Set(origin.mark, number));
    }

    /// Follows the setting of a variable to a value with this origin.
    fn inherit(&mut self, var: Var, origin: Option<Origin>) {
        match origin {
            Some(origin) => self.mark(var, Expr::Var(origin.mark), origin.look_ups),
            None if self.origins.contains_key(&var) => self.mark(var, Expr::whole(0), IndexMap::new()),
            None => {}
        }
    }

    /// The first row that a value depends on, unless it also depends on another that was picked from the same table.
    fn origin_of(&mut self, value: &mut Expr, span: &Span) -> Option<Origin> {
        self.take_out_look_ups(value, span);
        let mut all = value.reads().into_iter().filter_map(|var| self.origins.get(&var));
        let first = all.next()?;
        let is_rival = |(var, rows): (&Var, &Rows)| {
            !first.look_ups.contains_key(var) && first.look_ups.values().any(|ours| ours == rows)
        };
        (!all.flat_map(|other| &other.look_ups).any(is_rival)).then(|| first.clone())
    }

    /// Makes each look-up that is sure to be reached beforehand, and marks its row. One that only follows from a row
    /// that is marked already stays where it is.
    fn take_out_look_ups(&mut self, value: &mut Expr, span: &Span) {
        match value {
            Expr::Let(var, parts) => {
                // The look-ups that are taken out of the second part need the variable too.
                let origin = self.origin_of(&mut parts[0], span);
                let held = self.hold(&mut parts[0]);
                self.before.push(Op::Set(*var, Expr::Var(held)));
                [held, *var].into_iter().for_each(|var| self.inherit(var, origin.clone()));
                self.take_out_look_ups(&mut parts[1], span);
            }
            Expr::If(parts) => self.take_out_look_ups(&mut parts[0], span),
            Expr::Apply(..) | Expr::Roll(..) | Expr::Cell { .. } => {
                value.parts_mut().iter_mut().for_each(|part| self.take_out_look_ups(part, span))
            }
            _ => {}
        }
        let Expr::Apply(Operation::Index, parts, _) = &*value else { return };
        let Expr::Const(Value::Table(sheet)) = &parts[0] else { return };
        let follows = !value.rolls() && value.reads().iter().any(|var| self.origins.contains_key(var));
        if !follows && sheet.cells.len() <= MOST_ROWS {
            let rows = self.books.numbers(sheet);
            let row = self.hold(value);
            let position = Expr::apply(Operation::Position, [Expr::Var(row)], span);
            let number = Expr::apply(Operation::Add, [position, Expr::whole(rows.start as i64 - 1)], span);
            self.mark(row, number, [(row, rows)].into());
        }
    }

    fn book(&mut self, rule: Option<Span>, step: usize, amount: &mut Expr, origin: Option<Origin>, span: &Span) {
        let amount = Expr::Var(self.hold(amount));
        let mut new = || new_variable(self.variables, Role::Entry);
        let account =
            self.books.accounts.entry(rule).or_insert_with(|| Account { step, payments: new(), gold: [].into() });
        let is = |value: Expr, number: usize| Expr::apply(Operation::EQUAL, [value, Expr::whole(number as i64)], span);
        self.before
            .push(Op::Add(account.payments, Expr::choose(is(amount.clone(), 0), Expr::whole(0), Expr::whole(1))));
        let mark = origin.as_ref().map_or(Expr::whole(0), |origin| Expr::Var(origin.mark));
        let tables = IndexSet::<Rows>::from_iter(origin.into_iter().flat_map(|it| it.look_ups.into_values()));
        for number in tables.into_iter().flatten().chain([0]) {
            let share = Expr::choose(is(mark.clone(), number), amount.clone(), Expr::whole(0));
            self.before.push(Op::Add(*account.gold.entry(number).or_insert_with(&mut new), share));
        }
    }
}
