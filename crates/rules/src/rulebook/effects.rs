//! What an activity may read and do, itself or through formulas, procedures, options and other activities.

use indexmap::{IndexMap, IndexSet};

use super::tree::{
    Adjustable, Body, Choices, Expr, ExprKind, Family, Id, Pattern, Statement, StatementKind, statements_in,
};
use super::{Library, Rulebook};
use crate::language::syntax::{self, Operator, PossessionKind};
use crate::language::{Function, Name, Span};

/// Something that a statement does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    Earn,
    /// Gives up gold or stock.
    Pay,
    /// `spend` or `wait`.
    PassTime,
    /// `spend`.
    Work,
    Learn,
    Require,
    /// A loop with a condition.
    Loop,
    /// Gains or sets something that the character keeps.
    Keep,
    /// Gains or sets this.
    Change(Name),
    /// Gains or uses a stated amount of a stock.
    Batch,
    Tally(Name),
    /// Counts a name that is worked out, as in `tally fish.species`.
    TallyAny,
}

/// Something that a value depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Purse,
    Clock,
    Training,
    FlatBonus,
    Tally,
    Possession(Name),
}

/// A summary of the rules as written. It lists whatever might happen, even in a branch that no character takes.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The stock that it adds to or sets.
    pub gives: IndexSet<Name>,
    /// The stock that it uses up or sets.
    pub takes: IndexSet<Name>,
    /// The stocks and the numbers that it changes.
    pub changes: IndexSet<Name>,
    pub rulings: IndexSet<Id>,
    pub tables: IndexSet<Id>,
    /// The possessions and the names that its rules write out, then the names in the tables that they read.
    pub names: IndexSet<Name>,
    /// The skills that it names through a list, such as `tools`.
    pub listed_skills: IndexSet<Name>,
    inputs: IndexSet<Input>,
    deeds: IndexMap<Deed, Span>,
}

impl Effects {
    /// The first statement that does this. The activity's own come before those that it calls.
    pub fn first(&self, deed: &Deed) -> Option<&Span> {
        self.deeds.get(deed)
    }

    pub fn does(&self, deed: &Deed) -> bool {
        self.deeds.contains_key(deed)
    }

    /// Whether it may change a stock or a number, or count a tally, of this name.
    pub fn moves(&self, name: &Name) -> bool {
        let may_count = self.does(&Deed::TallyAny) && self.names.contains(name);
        self.changes.contains(name) || self.does(&Deed::Tally(name.clone())) || may_count
    }

    pub fn reads(&self, input: &Input) -> bool {
        self.inputs.contains(input)
    }
}

/// Something that a rule can lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Declaration {
    Activity(Id),
    Procedure(Id),
    Formula(Id),
    Option(Id),
    Ruling(Id),
    Table(Id),
}

struct Summary<'a> {
    library: &'a Library,
    effects: Effects,
    /// Those that have been reached, in the order that they are gone through.
    reached: IndexSet<Declaration>,
    /// Whether it gains, and whether it uses, a stock whose name is worked out.
    gives_any: bool,
    takes_any: bool,
}

impl Library {
    pub fn effects(&self, book: &Rulebook, activity: &syntax::Activity) -> Effects {
        let mut summary = Summary::new(self);
        summary.reached.extend(self.id(book, &book.activities, &activity.name.name).map(Declaration::Activity));
        summary.follow();
        let Summary { mut effects, reached, gives_any, takes_any, .. } = summary;
        for declaration in reached {
            if let Declaration::Table(id) = declaration {
                effects.tables.insert(id);
                effects.names.extend(self.table(id).rows.iter().flatten().filter_map(|cell| cell.key.name.clone()));
            }
        }
        let stocks = || effects.names.iter().filter(|name| self.is_stock(name)).cloned();
        effects.gives.extend(stocks().filter(|_| gives_any));
        effects.takes.extend(stocks().filter(|_| takes_any));
        effects.changes.extend(stocks().filter(|_| gives_any || takes_any));
        effects
    }

    /// Whether a value reads the purse, the clock, a stock or a tally.
    pub(super) fn changes_in_play(&self, value: &Expr) -> bool {
        let mut summary = Summary::new(self);
        summary.value(value);
        summary.follow();
        summary.effects.inputs.iter().any(|input| match input {
            Input::Purse | Input::Clock | Input::Tally => true,
            Input::Possession(name) => self.is_stock(name),
            Input::Training | Input::FlatBonus => false,
        })
    }

    /// Those that a declaration names itself.
    pub(super) fn leads_to(&self, declaration: Declaration) -> IndexSet<Declaration> {
        let mut summary = Summary::new(self);
        summary.declaration(declaration);
        summary.reached
    }

    /// Whether some activity might count this name without writing it out, as `tally fish.species` does.
    pub fn may_tally(&self, name: &Name) -> bool {
        let tallied = |book: &Rulebook| {
            let all = book.activities.values().map(|activity| self.effects(book, activity));
            all.filter(|effects| effects.does(&Deed::TallyAny)).flat_map(|effects| effects.names).collect()
        };
        self.books().any(|book| self.resolved(book).tallied.get_or_init(|| tallied(book)).contains(name))
    }

    fn is_stock(&self, name: &Name) -> bool {
        self.books().any(|book| book.possessions.get(name).is_some_and(|found| found.kind == PossessionKind::Stock))
    }
}

impl<'a> Summary<'a> {
    fn new(library: &'a Library) -> Self {
        Self { library, effects: Effects::default(), reached: IndexSet::new(), gives_any: false, takes_any: false }
    }

    /// Goes through all that has been reached, and all that it leads to.
    fn follow(&mut self) {
        let mut next = 0;
        while let Some(&declaration) = self.reached.get_index(next) {
            self.declaration(declaration);
            next += 1;
        }
    }

    fn declaration(&mut self, declaration: Declaration) {
        let library = self.library;
        match declaration {
            Declaration::Activity(id) => {
                library.activity(id).options.iter().for_each(|option| self.option(id, option));
                self.body(&library.activity(id).body);
                self.values(&library.activity(id).works);
            }
            Declaration::Procedure(id) => {
                self.body(&library.procedure(id).body);
                self.values(library.procedure(id).parameters.iter().flat_map(|(_, default)| default));
            }
            Declaration::Formula(id) => {
                self.value(&library.formula(id).body);
                self.values(library.formula(id).parameters.iter().flat_map(|(_, default)| default));
            }
            Declaration::Ruling(id) => {
                self.effects.rulings.insert(id);
                self.value(&library.ruling(id).default);
                self.picked_tables(id, library.ruling(id));
            }
            Declaration::Option(id) => self.option(id, library.option(id)),
            Declaration::Table(_) => {}
        }
    }

    fn option(&mut self, owner: Id, option: &Adjustable) {
        self.picked_tables(owner, option);
        self.value(&option.default);
        self.values(option.choices.iter().flat_map(Choices::values));
    }

    /// The tables that are named among its choices.
    fn picked_tables(&mut self, owner: Id, declared: &Adjustable) {
        let book = self.library.book(owner);
        for choice in declared.choices.iter().flat_map(Choices::values) {
            if let ExprKind::Label(name) = &choice.kind {
                self.reached.extend(self.library.id(book, &book.tables, name).map(Declaration::Table));
            }
        }
    }

    fn body(&mut self, body: &Body) {
        self.values(&body.copies);
        statements_in(&body.statements).for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        let mut deeds = Vec::new();
        let values: Vec<&Expr> = match kind {
            StatementKind::Assign { target, operator, value } => {
                if let Some(name) = self.possessed(target) {
                    deeds.extend([Deed::Keep, Deed::Change(name.clone())]);
                    self.moves(&name, *operator != Some(Operator::Subtract), *operator != Some(Operator::Add));
                }
                target.parts().into_iter().chain([value]).collect()
            }
            StatementKind::Spend { time, cost, worked, every } => {
                deeds.push(Deed::PassTime);
                deeds.extend(worked.then_some(Deed::Work));
                deeds.extend(cost.as_ref().map(|_| Deed::Pay));
                std::iter::once(time).chain(cost).chain(every.iter().map(|(period, _)| period)).collect()
            }
            StatementKind::Gain { amount, what } | StatementKind::Use { amount, what } => {
                let gains = matches!(kind, StatementKind::Gain { .. });
                deeds.push(if gains { Deed::Keep } else { Deed::Pay });
                deeds.extend(amount.as_ref().map(|_| Deed::Batch));
                match &what.kind {
                    ExprKind::Label(name) | ExprKind::Member(_, name, _) => {
                        deeds.extend(gains.then(|| Deed::Change(name.clone())));
                        self.moves(name, gains, !gains)
                    }
                    _ if gains => self.gives_any = true,
                    _ => self.takes_any = true,
                }
                amount.iter().chain([what]).collect()
            }
            StatementKind::Tally { amount, what } => {
                deeds.push(match &what.kind {
                    ExprKind::Label(name) | ExprKind::Member(_, name, _) => Deed::Tally(name.clone()),
                    _ => Deed::TallyAny,
                });
                // Counting one of a family does not read it.
                amount
                    .iter()
                    .chain(if let ExprKind::Member(_, _, key) = &what.kind { [&**key] } else { [what] })
                    .collect()
            }
            StatementKind::Earn(value) | StatementKind::Pay(value) => {
                deeds.push(if matches!(kind, StatementKind::Earn(_)) { Deed::Earn } else { Deed::Pay });
                vec![value]
            }
            StatementKind::Learn { what, .. } => {
                deeds.push(Deed::Learn);
                vec![what]
            }
            StatementKind::Requires { condition, .. } => {
                deeds.push(Deed::Require);
                vec![condition]
            }
            StatementKind::While { condition, .. } => {
                deeds.push(Deed::Loop);
                vec![condition]
            }
            StatementKind::Reroll { kept, most, .. } => std::iter::once(kept).chain(most).collect(),
            StatementKind::Call(value)
            | StatementKind::If { condition: value, .. }
            | StatementKind::Repeat { times: value, .. } => vec![value],
            StatementKind::Match { value, arms } => {
                let patterns = arms.iter().flat_map(|(patterns, _)| patterns).flat_map(Pattern::values);
                std::iter::once(value).chain(patterns).collect()
            }
            StatementKind::For { items, last, .. } => std::iter::once(items).chain(last).collect(),
            StatementKind::Break | StatementKind::Stop => Vec::new(),
            StatementKind::Return(value) => value.iter().collect(),
            StatementKind::Do { activity, options, .. } => {
                self.reached.insert(Declaration::Activity(*activity));
                options.iter().flatten().collect()
            }
            StatementKind::Scale { changes, .. } => changes.iter().map(|(_, to)| to).collect(),
        };
        for deed in deeds {
            self.effects.deeds.entry(deed).or_insert_with(|| span.clone());
        }
        self.values(values);
    }

    fn moves(&mut self, name: &Name, gives: bool, takes: bool) {
        self.effects.changes.insert(name.clone());
        if self.library.is_stock(name) {
            self.effects.gives.extend(gives.then(|| name.clone()));
            self.effects.takes.extend(takes.then(|| name.clone()));
        }
    }

    /// The possession, or the family of stocks, that a value is.
    fn possessed(&self, value: &Expr) -> Option<Name> {
        match &value.kind {
            ExprKind::Possession(id) => Some(self.library.possession(*id).declared.name.name.clone()),
            ExprKind::Member(Family::Stocks, name, _) => Some(name.clone()),
            _ => None,
        }
    }

    fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) {
        values.into_iter().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &Expr) {
        if let Some(name) = self.possessed(value) {
            self.effects.names.insert(name.clone());
            self.effects.inputs.insert(Input::Possession(name));
        }
        let (effects, reached) = (&mut self.effects, &mut self.reached);
        match &value.kind {
            ExprKind::Label(name) => _ = effects.names.insert(name.clone()),
            ExprKind::SkillList(skills) => effects.listed_skills.extend(skills.iter().cloned()),
            ExprKind::Option(id) => _ = reached.insert(Declaration::Option(*id)),
            ExprKind::Ruling(id) => _ = reached.insert(Declaration::Ruling(*id)),
            ExprKind::Tally(_) | ExprKind::Member(Family::Tallies, ..) => _ = effects.inputs.insert(Input::Tally),
            ExprKind::Gold => _ = effects.inputs.insert(Input::Purse),
            ExprKind::Elapsed => _ = effects.inputs.insert(Input::Clock),
            ExprKind::Function(Function::Training, _) => _ = effects.inputs.insert(Input::Training),
            ExprKind::Function(Function::FlatBonus, _) => _ = effects.inputs.insert(Input::FlatBonus),
            ExprKind::Function(Function::Has, stock) if let ExprKind::Label(name) = &stock[0].kind => {
                effects.inputs.insert(Input::Possession(name.clone()));
            }
            ExprKind::Table(id) => _ = reached.insert(Declaration::Table(*id)),
            ExprKind::Formula(id, _) => _ = reached.insert(Declaration::Formula(*id)),
            ExprKind::Procedure(id, _) => _ = reached.insert(Declaration::Procedure(*id)),
            _ => {}
        }
        self.values(value.parts());
    }
}
