//! What an activity takes and gives, as far as its rules show without running them, and so which ones chain.

use indexmap::IndexSet;

use super::{Move, Plan};
use crate::reach::Reach;
use downtime_rules::language::Name;
use downtime_rules::language::syntax::{Activity, Expr, ExprKind, Operator, PossessionKind, StatementKind};
use downtime_rules::rulebook::{Library, Rulebook};

const MOST_CHAINS: usize = 24;
const LONGEST_CHAIN: usize = 4;

pub struct Pursuit<'a> {
    pub book: &'a Rulebook,
    pub activity: &'a Activity,
    pub reach: Reach<'a>,
    /// How it is done unless a search says otherwise.
    pub usual: Move,
    /// The stock that it adds to or sets.
    pub gives: IndexSet<&'a Name>,
    /// The stock that it uses up or sets.
    takes: IndexSet<&'a Name>,
}

impl<'a> Pursuit<'a> {
    pub fn all(library: &'a Library, book: &'a Rulebook) -> Vec<Self> {
        book.activities.values().map(|activity| Self::new(library, book, activity)).collect()
    }

    pub fn new(library: &'a Library, book: &'a Rulebook, activity: &'a Activity) -> Self {
        let reach = Reach::of(library, book, activity);
        let is_stock = |name: &&Name| {
            library.books().any(|book| book.possessions.get(*name).is_some_and(|it| it.kind == PossessionKind::Stock))
        };
        let named = |what: &'a Expr| -> Vec<&'a Name> {
            let family = if let ExprKind::Index(family, _) = &what.kind { family } else { what };
            match &family.kind {
                ExprKind::Word(name) | ExprKind::Label(name) if is_stock(&name) => vec![name],
                _ => reach.names().into_iter().filter(is_stock).collect(),
            }
        };
        let (mut gives, mut takes) = (IndexSet::new(), IndexSet::new());
        for statement in &reach.statements {
            match &statement.kind {
                StatementKind::Gain { what, .. } => gives.extend(named(what)),
                StatementKind::Use { what, .. } => takes.extend(named(what)),
                StatementKind::Assign { target, operator, .. } if is_stock(&&target.name) => {
                    gives.extend((*operator != Some(Operator::Subtract)).then_some(&target.name));
                    takes.extend((*operator != Some(Operator::Add)).then_some(&target.name));
                }
                _ => {}
            }
        }
        Self { book, activity, usual: Move::new(&book.name, &activity.name.name), reach, gives, takes }
    }

    pub fn name(&self) -> &'a Name {
        &self.activity.name.name
    }

    pub fn is_income(&self) -> bool {
        self.activity.is_income()
    }

    pub fn earns(&self) -> bool {
        self.reach.first(|kind| matches!(kind, StatementKind::Earn(_))).is_some()
    }

    fn teaches(&self) -> bool {
        self.reach.first(|kind| matches!(kind, StatementKind::Learn { .. })).is_some()
    }

    /// Whether none of its time is work, so that it can run beside another activity.
    pub fn runs_itself(&self) -> bool {
        self.reach.first(|kind| matches!(kind, StatementKind::Spend { worked: true, .. })).is_none()
            && self.reach.first(|kind| matches!(kind, StatementKind::Spend { .. })).is_some()
    }

    /// The shortest run that shows its weekly rate: one attempt, unless an attempt can change the next.
    pub fn steady(&self) -> Plan {
        let lasting = |kind: &StatementKind| match kind {
            StatementKind::Assign { target, .. } => self.book.possessions.contains_key(&target.name),
            kind => matches!(kind, StatementKind::Gain { .. }),
        };
        let remembers = self.reach.first(lasting).is_some()
            || self.teaches()
            || ["gold", "elapsed"].iter().any(|word| self.reach.reads(word));
        Plan::of([if remembers && self.is_income() { self.usual.clone() } else { self.usual.clone().once() }])
    }

    /// Whether it gives something that `other` reads and does not use up, such as a tool or a shop.
    pub fn equips(&self, other: &Self) -> bool {
        let only_reads =
            |stock: &Name| other.reach.reads(stock) && !other.takes.contains(stock) && !other.gives.contains(stock);
        self.gives.iter().any(|stock| only_reads(stock))
    }

    pub fn teaches_for(&self, other: &Self) -> bool {
        self.usual != other.usual && self.teaches() && other.reach.reads("training")
    }

    /// What it adds to and never takes from.
    pub fn gathers(&self) -> impl Iterator<Item = &'a Name> {
        self.gives.difference(&self.takes).copied()
    }

    /// A stock that both of them raise and lower is only a record that they share, such as a clock.
    fn supplies(&self, other: &Self) -> bool {
        let is_record = |stock: &Name| self.takes.contains(stock) && other.gives.contains(stock);
        self.gives.intersection(&other.takes).any(|stock| !is_record(stock))
    }
}

/// Chains in which each activity uses up what the next one makes, such as selling and then crafting. That is the order
/// of a strategy's steps, since the first that can start does.
pub fn chains<'p, 'a>(all: &'p [Pursuit<'a>], ends: impl Fn(&Pursuit) -> bool) -> Vec<Vec<&'p Pursuit<'a>>> {
    let mut chains: Vec<Vec<&Pursuit>> = all.iter().filter(|last| ends(last)).map(|last| vec![last]).collect();
    let (alone, mut next) = (chains.len(), 0);
    while let Some(chain) = chains.get(next).filter(|_| chains.len() < alone + MOST_CHAINS).cloned() {
        next += 1;
        let is_new = |maker: &&Pursuit| chain.iter().all(|link| link.usual != maker.usual);
        let makers = all.iter().filter(is_new).filter(|maker| maker.supplies(chain[chain.len() - 1]));
        chains.extend(makers.filter(|_| chain.len() < LONGEST_CHAIN).map(|maker| [&chain[..], &[maker]].concat()));
    }
    chains.split_off(alone)
}
