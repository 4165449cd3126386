//! Goes through an activity's rules without running them, for the places where they fork on a roll, and for the
//! numbers in them that a cure could change.

mod bands;
mod fork;
mod values;

pub use fork::{Branch, Fork};

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use self::bands::KeptRoll;
use super::edit::{Dial, Role};
use super::reach::Reach;
use crate::ActivityInfo;
use downtime_rules::language::syntax::{Operator, TallyKind};
use downtime_rules::language::{Name, Span};
use downtime_rules::rulebook::tree::{Arguments, Block, ExprKind, Id, Statement, StatementKind, statements_in};
use downtime_rules::rulebook::{Library, Table};
use downtime_rules::scenario::Case;

/// Calls are followed until so many values have been met. Anything after that could be anything.
const MOST_VALUES: usize = 50_000;

#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub forks: Vec<Fork>,
    /// The numbers that are written in its rules, as against its tables.
    pub dials: Vec<Dial>,
    /// The tables that it reads, each with whether it does so in any way but a fork.
    pub tables: IndexMap<Name, (Arc<Table>, bool)>,
    /// The names of the columns that it reads.
    pub columns: IndexSet<Name>,
    /// The names and the character's numbers that its own rules write out.
    pub mentions: IndexSet<Name>,
    /// Its `requires` lines.
    pub requirements: Vec<Span>,
}

struct Surveyor<'a> {
    library: &'a Library,
    case: &'a Case,
    /// All of the rulebook's.
    activities: &'a [ActivityInfo<'a>],
    /// The most training that a character is taken to have: 1 for proficiency and 2 for expertise.
    mastery: f64,
    found: Survey,
    values_left: usize,
    variables: IndexMap<Name, Reach>,
    /// The variables that hold a roll just as it was made.
    kept: IndexMap<Name, KeptRoll>,
    returned: Vec<Reach>,
    at: Context,
}

/// Where in the rules the surveyor is.
#[derive(Clone, Default)]
struct Context {
    /// The activity, procedure, formula or ruling.
    owner: Name,
    role: Role,
    /// In a value that decides nothing itself, such as one that is averaged.
    is_aside: bool,
    /// In a loop that might never end if a roll in it were fixed.
    may_spin: bool,
    /// Under a check that has been passed.
    has_passed: bool,
    /// Beside a branch that counts a failure.
    may_fail: bool,
}

impl Survey {
    pub fn new(activity: &ActivityInfo, activities: &[ActivityInfo], case: &Case, mastery: u8) -> Self {
        let (library, book) = (&case.library, activity.book);
        let (found, variables, kept, returned, at) = Default::default();
        let (mastery, values_left) = (mastery.into(), MOST_VALUES);
        let mut it = Surveyor { library, case, activities, mastery, found, values_left, variables, kept, returned, at };
        library.id(book, &book.activities, activity.name()).inspect(|id| it.activity(*id));
        if it.values_left == 0 {
            it.found.forks.clear();
        }
        it.found
    }
}

impl Surveyor<'_> {
    /// Whether it is written in the rulebook under audit, or in one that it extends other than the basics.
    fn is_own(&self, span: &Span) -> bool {
        self.activities[0].book.lineage().any(|book| book.parent.is_some() && book.span.is_beside(span))
    }

    fn within<T>(&mut self, change: impl FnOnce(&mut Context), visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at.clone();
        change(&mut self.at);
        let found = visit(self);
        self.at = outer;
        found
    }

    /// Goes through a declaration, which has variables of its own.
    fn inside<T>(&mut self, owner: &Name, bound: IndexMap<Name, Reach>, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.variables, bound), std::mem::take(&mut self.returned));
        let kept = std::mem::take(&mut self.kept);
        let visit = |this: &mut Self| {
            let found = visit(this);
            std::mem::replace(&mut this.kept, kept).into_values().for_each(|roll| this.fork_of_bands(roll));
            found
        };
        let owner = owner.clone();
        let found = self.within(|at| (at.owner, at.role, at.has_passed) = (owner, Role::Number, false), visit);
        (self.variables, self.returned) = outer;
        found
    }

    fn activity(&mut self, id: Id) {
        let (library, name) = (self.library, self.library.activity_name(id));
        self.inside(name, IndexMap::new(), |this| {
            for option in &library.activity(id).options {
                let reach = this.option(option);
                this.variables.insert(option.name.name.clone(), reach);
            }
            this.block(&library.activity(id).body.statements);
        });
    }

    fn procedure(&mut self, id: Id, given: &Arguments) -> Reach {
        let procedure = self.library.procedure(id);
        self.call(procedure, given, |this| {
            this.block(&procedure.body.statements);
            Reach::covering(this.returned.clone())
        })
    }

    fn block(&mut self, block: &Block) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    /// Goes through blocks of which one runs, each with whether it means that a check was passed.
    fn either(&mut self, blocks: &[(&Block, bool)]) {
        let (before, mut after) = (self.variables.clone(), IndexMap::<Name, Reach>::new());
        for (block, has_passed) in blocks {
            self.variables.clone_from(&before);
            self.within(|at| at.has_passed = *has_passed, |this| this.block(block));
            for (name, reach) in self.variables.drain(..) {
                after.entry(name).and_modify(|known| *known = known.or(reach)).or_insert(reach);
            }
        }
        self.variables = after;
    }

    /// Whatever a loop sets could be anything as a pass begins, and once it is over.
    fn repeated(&mut self, body: &Block, may_spin: bool) {
        let widen = |this: &mut Self| {
            for name in statements_in(body).filter_map(Statement::sets) {
                let known = this.variables.get(name).copied().unwrap_or(Reach::ANY);
                this.variables.insert(name.clone(), Reach { table: known.table, ..Reach::ANY.made_of(&[known]) });
            }
        };
        widen(self);
        self.within(|at| at.may_spin |= may_spin, |this| this.block(body));
        widen(self);
    }

    fn counts_failure(&self, block: &Block) -> bool {
        let tallies = &self.activities[0].book.tallies;
        statements_in(block).any(|statement| match &statement.kind {
            StatementKind::Tally { what, .. } if let ExprKind::Label(name) = &what.kind => {
                tallies.get(name).is_some_and(|tally| tally.kind == TallyKind::Failure)
            }
            _ => false,
        })
    }

    fn statement(&mut self, statement: &Statement) {
        let may_fail = statement.blocks().into_iter().any(|block| self.counts_failure(block));
        match &statement.kind {
            StatementKind::Assign { target, operator, value } => {
                let (at, mut value) = (value.span.clone(), self.value(value));
                let Some(name) = target.variable() else { return };
                self.kept.shift_remove(name).into_iter().for_each(|roll| self.fork_of_bands(roll));
                if operator.is_none() && value.rolls && !value.is_list {
                    self.kept.insert(name.clone(), KeptRoll { at, reach: value, tests: Vec::new() });
                }
                let known = self.variables.get(name).copied().unwrap_or(Reach::ANY);
                if self.at.has_passed && *operator == Some(Operator::Add) {
                    value = Reach { rolls: true, ..value.skilled() };
                }
                self.variables.insert(name.clone(), operator.map_or(value, |operator| known.apply(operator, value)));
            }
            StatementKind::Spend { time, cost, every, .. } => {
                self.value_as(Role::Time, time);
                cost.iter().for_each(|cost| _ = self.value_as(Role::Cost, cost));
                every.iter().for_each(|(_, body)| self.repeated(body, false));
            }
            StatementKind::Earn(value) => _ = self.value_as(Role::Pay, value),
            StatementKind::Pay(value) => _ = self.value_as(Role::Cost, value),
            StatementKind::Tally { amount, what }
            | StatementKind::Gain { amount, what }
            | StatementKind::Use { amount, what } => {
                amount.iter().chain([what]).for_each(|value| _ = self.value_as(Role::Amount, value))
            }
            StatementKind::Requires { condition, .. } => {
                self.found.requirements.push(statement.span.clone());
                self.within(|at| at.is_aside = true, |this| this.value(condition));
            }
            StatementKind::If { condition, then, otherwise } => {
                let test = self.within(|at| at.may_fail = may_fail, |this| this.value(condition));
                self.either(&[(then, test.rolls && test.is_skilled), (otherwise, false)]);
            }
            StatementKind::Match { value, arms } => {
                let reach = self.value(value);
                self.within(|at| at.may_fail = may_fail, |this| this.fork_of_arms(value, reach, arms));
                self.either(&Vec::from_iter(arms.iter().map(|(_, body)| (body, false))));
            }
            StatementKind::While { condition, body } => {
                let takes_time = body.iter().any(|it| matches!(it.kind, StatementKind::Spend { .. }));
                self.repeated(body, !takes_time);
                self.within(|at| at.is_aside = true, |this| this.value(condition));
            }
            StatementKind::Repeat { times, body } => {
                self.value(times);
                self.repeated(body, false);
            }
            StatementKind::For { item, items, last, body } => {
                let all = Vec::from_iter([items].into_iter().chain(last).map(|value| self.value(value)));
                self.variables.insert(item.clone(), Reach { is_list: false, ..Reach::covering(all) });
                self.repeated(body, false);
            }
            StatementKind::Return(value) => {
                let reach = value.as_ref().map_or(Reach::ANY, |value| self.value(value));
                self.returned.push(reach);
            }
            StatementKind::Do { activity, .. } if self.values_left > 0 => {
                self.values_left -= 1;
                self.activity(*activity)
            }
            StatementKind::Call(value) | StatementKind::Learn { what: value, .. } => _ = self.value(value),
            StatementKind::Scale { body, .. } => self.block(body),
            StatementKind::Reroll { .. } | StatementKind::Do { .. } | StatementKind::Break | StatementKind::Stop => {}
        }
    }
}
