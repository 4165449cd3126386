//! The things in a case that an analysis can vary, and the values that it tries for them.

mod candidates;
mod column;
mod find;
mod scale;
mod values;

pub use candidates::Breadth;
pub use column::{Column, cell_changes};
pub use scale::{Literal, Scale};
pub use values::{Values, amount_of};

use std::sync::Arc;

use serde::Serialize;

use downtime_engine::{Knob, KnobChoices, Value};
use downtime_rules::language::syntax::{Expr, OptionDeclaration, Ruling};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::{Library, Rulebook, Table};
use downtime_rules::scenario::{Case, Changes, Overrides, Pair, Scenario, Setting, Step};

/// What an error calls the place of a value that an analysis made up.
const TRIED: &str = "the value tried";

#[derive(Clone, Debug, Serialize)]
pub struct Parameter {
    /// As a request names it.
    pub name: String,
    /// As a sentence calls it.
    #[serde(skip)]
    pub label: String,
    /// The value that it has before it is varied.
    pub now: Option<Literal>,
    #[serde(skip)]
    pub slot: Slot,
    /// `None` unless it holds an amount.
    #[serde(skip)]
    pub scale: Option<Scale>,
    /// An option's limits, or a ruling's plausible values.
    #[serde(skip)]
    pub choices: KnobChoices,
    /// The values that the designer asked for.
    #[serde(skip)]
    pub asked: Option<Values>,
    /// Where it was asked for, or else declared.
    #[serde(skip)]
    pub span: Span,
}

/// The part of a case that holds a parameter.
#[derive(Clone, Debug)]
pub enum Slot {
    Ruling {
        rulebook: Name,
        name: Name,
    },
    Cell {
        table: Arc<Table>,
        row: usize,
        column: usize,
    },
    /// The share of their printed values that its cells have.
    Column(Column),
    /// A `given` is a circumstance, and not the player's choice. The choices of a list are those of its items.
    Option {
        name: Name,
        given: bool,
        is_list: bool,
    },
    /// A key of every character, such as `level` or `has.lore`.
    Character(String),
    Price(Name),
    Horizon,
    /// `downtime` or `loot`.
    Campaign(Name),
}

impl Parameter {
    /// Reads `name`, `name=a..b` or `name=a, b, c`.
    pub fn parse(request: &Span, scenario: &Scenario) -> Result<Self, Diagnostic> {
        let text = request.text();
        let span = request.slice(0..text.find('=').unwrap_or(text.len()));
        let mut parameter = Self { span: span.clone(), ..find::parameter(&span, scenario)? };
        if let Some(at) = text.find('=') {
            let values = request.slice(at + 1..text.len());
            let asked = Values::parse(&values, &scenario.library)?;
            parameter.scale = asked.scale(&parameter, &values, &scenario.library)?;
            parameter.asked = Some(asked);
        }
        Ok(parameter)
    }

    /// Each option of a step, by its name.
    pub fn options(case: &Case, step: &Step) -> Result<Vec<(Name, Self)>, Diagnostic> {
        let Some(book) = case.library.get(&step.rulebook) else { return Ok(Vec::new()) };
        let declared = book.activities.get(&step.activity).into_iter().flat_map(|activity| &activity.options);
        let option = |(knob, option): (Knob, &OptionDeclaration)| {
            let (name, is_list) = (knob.name.clone(), matches!(knob.value, Some(Value::List(_))));
            let slot = Slot::Option { name: name.clone(), given: knob.given, is_list };
            let percentage = option.values().into_iter().find(|value| value.span.text().ends_with('%'));
            let written = percentage.unwrap_or(&option.default);
            (name.clone(), Self::of_knob(format!("with.{name}"), slot, knob, written, book, &case.library))
        };
        Ok(downtime_engine::options(case, step)?.into_iter().zip(declared).map(option).collect())
    }

    /// It is named after the rulebook that first declared it.
    pub fn ruling(case: &Case, book: &Arc<Rulebook>, ruling: &Arc<Ruling>) -> Result<Self, Diagnostic> {
        let name = ruling.name.name.clone();
        let rulebook = book.lineage().filter(|it| holds(it, ruling)).last().unwrap_or(book).name.clone();
        let (full, knob) = (format!("{rulebook}.{name}"), downtime_engine::ruling(case, book, ruling)?);
        Ok(Self::of_knob(full, Slot::Ruling { rulebook, name }, knob, &ruling.default, book, &case.library))
    }

    fn of_knob(name: String, slot: Slot, knob: Knob, written: &Expr, book: &Rulebook, library: &Library) -> Self {
        let amount = knob.value.as_ref().and_then(|value| value.amount().ok());
        let ends = if let KnobChoices::Range(low, high) = &knob.choices { [low, high] } else { [&None, &None] };
        let amounts: Vec<_> = amount.into_iter().chain(ends.into_iter().flatten()).collect();
        let books = std::iter::once(book).chain(library.books().map(|book| &**book));
        let scale = (!amounts.is_empty()).then(|| Scale::of(amounts, written.span.text(), books));
        let now = amount.zip(scale.as_ref()).map(|(amount, scale)| scale.at(amount.number.clone()));
        let (now, label) = (now.or(Some(Literal::named(knob.text))), knob.name.words());
        Self { name, label, now, slot, scale, choices: knob.choices, asked: None, span: knob.span }
    }

    /// Moves a problem with a value that was made up for it to the place where it was asked for.
    pub(crate) fn blamed(&self, problem: Diagnostic, value: &Literal) -> Diagnostic {
        let is_made_up = |span: &Span| span.source.name == TRIED && span.source.text.ends_with(&value.text);
        if problem.span.as_ref().is_some_and(is_made_up) {
            Diagnostic { span: Some(self.span.clone()), ..problem }
        } else {
            problem
        }
    }

    /// Whether it is this ruling.
    pub fn is_ruling(&self, book: &str, ruling: &str) -> bool {
        matches!(&self.slot, Slot::Ruling { rulebook, name } if **rulebook == *book && **name == *ruling)
    }

    pub fn is_column(&self) -> bool {
        matches!(self.slot, Slot::Column(_))
    }

    pub fn is_given(&self) -> bool {
        matches!(self.slot, Slot::Option { given: true, .. })
    }
}

/// The scenario's cases, with each parameter set to its value. The scenario is read again, so that a stock character
/// grows with their level.
pub fn varied(scenario: &Scenario, values: &[(&Parameter, &Literal)]) -> Result<Vec<Case>, Diagnostics> {
    let mut overrides = Overrides::default();
    for (parameter, value) in values {
        let pair = |key: &str| Pair::new(TRIED, key, &value.text);
        match &parameter.slot {
            Slot::Option { name, .. } => overrides.options.push(pair(name)),
            Slot::Character(key) => overrides.character.push(pair(key)),
            Slot::Price(name) => overrides.prices.push(pair(name)),
            Slot::Horizon => overrides.horizon = Some(pair("horizon").value),
            Slot::Campaign(key) => overrides.campaign.push(pair(key)),
            Slot::Ruling { .. } | Slot::Cell { .. } | Slot::Column(_) => {}
        }
    }
    let blamed = |problem| values.iter().fold(problem, |problem, (parameter, value)| parameter.blamed(problem, value));
    let mut scenario = scenario.vary(&overrides).map_err(|all| Diagnostics(all.0.into_iter().map(blamed).collect()))?;
    for (parameter, value) in values {
        let setting = value.setting(TRIED, &scenario.library);
        match &parameter.slot {
            Slot::Ruling { rulebook, name } => {
                set_ruling(&mut scenario.changes, &scenario.library, rulebook, name, setting)
            }
            &Slot::Cell { ref table, row, column } => {
                scenario.changes.cells.extend(cell_changes(table, row, column, setting.value.map_err(blamed)?));
            }
            Slot::Column(column) => {
                let changes = column.changes(value, &scenario.library);
                scenario.changes.cells.extend(changes.map_err(|problem| problem.or_at(&parameter.span))?);
            }
            _ => {}
        }
    }
    Ok(scenario.cases())
}

/// Sets a ruling in the rulebook that has it, and in each one that shares it.
pub fn set_ruling(changes: &mut Changes, library: &Library, rulebook: &Name, name: &Name, setting: Setting) {
    let Some(ruling) = library.get(rulebook).and_then(|book| book.rulings.get(name)) else { return };
    for book in library.books().filter(|book| holds(book, ruling)) {
        changes.rulings.insert((book.name.clone(), name.clone()), setting.clone());
    }
}

/// Whether a rulebook has this very ruling, and not one of its own with the same name.
pub fn holds(book: &Rulebook, ruling: &Arc<Ruling>) -> bool {
    book.rulings.get(&ruling.name.name).is_some_and(|held| Arc::ptr_eq(held, ruling))
}
