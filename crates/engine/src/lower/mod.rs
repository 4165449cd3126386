//! Specialises a case to its character, options and rulings, and lowers it to a [`Program`].

mod advantage;
mod attempt;
mod background;
mod builder;
mod campaign;
mod character;
mod choose;
mod control;
mod dice;
mod effects;
mod expression;
mod fingerprint;
mod functions;
mod growth;
mod holdings;
mod horizon;
mod measures;
mod options;
mod picking;
mod scope;
mod settled;
mod strategy;
mod time;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use choose::Form;
pub use dice::outcomes;
pub use fingerprint::Fingerprint;
pub use horizon::Overtime;
use indexmap::IndexMap;
pub use options::{Knob, KnobChoices};

use self::attempt::{Attempt, Rehearsal};
use self::builder::Builder;
use self::character::Kept;
use self::holdings::Holdings;
use self::scope::Frame;
use self::strategy::StrategyState;
use super::figures::{RulingUsed, StandInUsed};
use super::play::{Policy, Site};
use super::program::{Program, Sheet, Value, Var};
use downtime_rules::language::syntax;
use downtime_rules::language::{Cause, Diagnostic, Name, Span};
use downtime_rules::quantity::Amount;
use downtime_rules::rulebook::{Library, Rulebook, Wanted};
use downtime_rules::scenario::{Case, Changes, Character, Prices, Step};

type Lowering<T = ()> = Result<T, Diagnostic>;

/// A case, compiled.
#[derive(Debug)]
pub struct Lowered {
    pub program: Program,
    /// Where best play chooses.
    pub sites: Vec<Site>,
    /// What to call those of the engine's own counts that a choice may depend on.
    pub counts: Vec<(Var, String)>,
    /// The tables that lowering read.
    sheets: Vec<Arc<Sheet>>,
    /// What the passes have shown to change.
    pub known: Kept,
    /// Why the character can never follow the strategy.
    pub ineligible: Option<String>,
    pub has_goal: bool,
    /// Each level of a campaign, with the day on which its downtime ends.
    pub level_ends: Vec<(u32, f64)>,
    /// The stocks to report that no rule changes.
    pub unchanged_stocks: Vec<(Name, Amount)>,
    /// The stocks that a `use` can be reached for.
    pub uses_up: Vec<Name>,
    pub rulings: Vec<RulingUsed>,
    pub stand_ins: Vec<StandInUsed>,
}

/// What a program records besides the usual.
#[derive(Clone, Debug, Default)]
pub struct Detail {
    pub days_worked: bool,
    /// The result of each call to a formula that rolls.
    pub calls: bool,
    /// For pay, which plays the last attempt to its end.
    pub overtime: Option<Overtime>,
    /// For the figures of a campaign's earlier levels: each trial ends at one of them, by the roll of a die.
    pub ends_at_any_level: bool,
    /// What lowering the same case has shown to change, which saves the passes that found it.
    pub known: Kept,
}

pub fn lower(case: &Case, mut detail: Detail) -> Lowering<Lowered> {
    let policy = detail.known.policy.take();
    let mut lowered = lower_with_sites(case, detail)?;
    if case.strategy.plays_best {
        let policy = policy.map_or_else(|| Policy::find(case, &lowered), Ok)?;
        policy.freeze(&mut lowered.program, &lowered.sites);
        lowered.known.policy = Some(policy);
    }
    Ok(lowered)
}

/// Leaves the choices of best play open. Whatever no rule changes is a constant, and only a finished pass knows what
/// changes. So passes are repeated until one finds nothing new.
pub fn lower_with_sites(case: &Case, mut detail: Detail) -> Lowering<Lowered> {
    let mut kept = std::mem::take(&mut detail.known);
    loop {
        let learnt = kept.learnt();
        let mut lowerer = Lowerer { kept, ..Lowerer::for_case(case) };
        lowerer.plan.detail = detail.clone();
        let lowered = lowerer.strategy(case);
        kept = lowerer.kept.for_next_pass();
        if kept.learnt() == learnt {
            return Ok(Lowered { known: kept, ..lowered? });
        }
    }
}

/// The value of an expression that involves no character and no dice, such as `52 weeks`.
pub fn constant(library: &Library, expr: &syntax::Expr) -> Lowering<Value> {
    let ((character, changes, prices), book) = (Default::default(), library.basics());
    library.check_value(book, expr, Wanted::Anything).map_err(|mut problems| problems.0.remove(0))?;
    Lowerer::new(library, &character, &changes, &prices, book).fixed(&library.resolve(book, expr))
}

/// The value of an expression with no dice, for a case's character as the trial starts.
pub fn value_for(case: &Case, book: &Arc<Rulebook>, expr: &syntax::Expr) -> Lowering<Value> {
    let Case { library, character, changes, prices, .. } = case;
    library.check_value(book, expr, Wanted::Anything).map_err(|mut problems| problems.0.remove(0))?;
    Lowerer::new(library, character, changes, prices, book).fixed(&library.resolve(book, expr))
}

/// A step's options, with the values that they have as the trial starts.
pub fn options(case: &Case, step: &Step) -> Lowering<Vec<Knob>> {
    Lowerer::for_case(case).option_knobs(step)
}

/// One of a rulebook's rulings, with the value that it has in this case.
pub fn ruling(case: &Case, rulebook: &Arc<Rulebook>, ruling: &Arc<syntax::Ruling>) -> Lowering<Knob> {
    Lowerer::for_case(case).ruling_knob(rulebook, &ruling.name)
}

struct Lowerer<'a> {
    library: &'a Library,
    character: &'a Character,
    changes: &'a Changes,
    prices: &'a Prices,
    code: Builder,
    plan: StrategyState,
    /// The scope of the rule being lowered.
    frame: Frame,
    attempt: Option<Attempt>,
    rehearsal: Option<Rehearsal>,
    /// Which of the background steps is being lowered.
    background: Option<usize>,
    kept: Kept,
    holdings: Holdings,
    sources: Sources,
    /// The loops around the rule being lowered, through every call.
    loops: Vec<Span>,
    depth: usize,
    effort: usize,
}

/// What the results rest on, by rulebook and name.
#[derive(Default)]
struct Sources {
    rulings: IndexMap<(Name, Name), RulingUsed>,
    stand_ins: IndexMap<(Name, Name), StandInUsed>,
    uses_up: BTreeSet<Name>,
}

impl<'a> Lowerer<'a> {
    const DEEPEST: usize = 250;
    const MOST_EFFORT: usize = 500_000;
    /// Tallies, stocks and the like, each of which costs something in every trial.
    const MOST_COUNTED: usize = 2000;

    fn for_case(case: &'a Case) -> Self {
        let first = case.strategy.steps.first().and_then(|step| case.library.get(&step.rulebook));
        let book = first.unwrap_or(case.library.basics());
        Self::new(&case.library, &case.character, &case.changes, &case.prices, book)
    }

    fn new(
        library: &'a Library,
        character: &'a Character,
        changes: &'a Changes,
        prices: &'a Prices,
        book: &Arc<Rulebook>,
    ) -> Self {
        Self {
            library,
            character,
            changes,
            prices,
            code: Builder::new(book.span.clone()),
            plan: StrategyState::default(),
            frame: Frame::new(book),
            attempt: None,
            rehearsal: None,
            background: None,
            kept: Kept::default(),
            holdings: Holdings::default(),
            sources: Sources::default(),
            loops: Vec::new(),
            depth: 0,
            effort: 0,
        }
    }

    /// Runs one level deeper, within the limits on nesting and on size.
    fn nested<T>(&mut self, span: &Span, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        Self::check_depth(self.depth + 1, span)?;
        self.exert(1, span)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn check_depth(depth: usize, span: &Span) -> Lowering {
        if depth > Self::DEEPEST {
            return Err(Diagnostic::at(span, "the rules nest too deeply here, once every call is written out")
                .help("hold part of the working in a variable, or use a loop in place of calls that go round"));
        }
        Ok(())
    }

    /// Counts working that was done in advance, such as a sum of constants, in a trial's steps.
    fn exert_steps(&mut self, steps: usize, span: &Span) -> Lowering {
        self.exert(steps / 32, span)
    }

    fn exert(&mut self, effort: usize, span: &Span) -> Lowering {
        self.effort += effort;
        if self.effort > Self::MOST_EFFORT {
            return Err(Diagnostic::at(span, "the rules grow past 500,000 parts once every call is written out")
                .help("hold a value that is used many times in a variable, or use `repeat` in place of `for`")
                .caused_by(Cause::TooMuchWork));
        }
        if self.kept.count() > Self::MOST_COUNTED {
            return Err(Diagnostic::at(span, "the rules keep more than 2,000 tallies and stocks")
                .help("count things by their kind, and not each by its own name"));
        }
        Ok(())
    }
}
