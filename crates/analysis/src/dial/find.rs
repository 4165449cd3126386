//! Finds what a name after `--vary` stands for.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Dial, Kind, Position, Scale, amount_of};
use downtime_engine::{Knob, KnobChoices, Value};
use downtime_rules::language::syntax::{Expr, PossessionKind};
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::rulebook::{Cell, Rulebook, Table};
use downtime_rules::scenario::{Case, Scenario};

const FORMS: &str = "name a character's number (`level`), an option, a ruling or a table's cell \
                     (`table[row].column`); `downtime list` shows what a rulebook has";

pub(super) fn dial(span: &Span, scenario: &Scenario) -> Result<Dial, Diagnostic> {
    let finder = Finder { span, scenario, cases: scenario.cases() };
    let parts = parts(span.text());
    let names: Vec<Name> = parts.iter().map(|part| Name::new(part)).collect();
    let book = names.first().and_then(|name| scenario.library.get(name));
    match (&names[..], book) {
        ([name], _) => finder.bare(name),
        ([_, name], Some(book)) => (finder.ruling(book, name).or_else(|| finder.option(name, Some(book))))
            .unwrap_or_else(|| Err(Diagnostic::unknown(span, "ruling", name, book.rulings.keys()))),
        ([owner, name], None) => finder.within(owner, name),
        ([table, _, column], _) => finder.cell(None, table, parts[1], column),
        ([_, table, _, column], Some(book)) => finder.cell(Some(book), table, parts[2], column),
        ([book, _, _, _], None) => Err(finder.unknown_book(book)),
        _ => Err(Diagnostic::at(span, "this names nothing that can be varied").help(FORMS)),
    }
}

/// Splits at dots and brackets. What is inside brackets stays whole, as a row's name may have a dot.
fn parts(text: &str) -> Vec<&str> {
    let pieces = text.split(['[', ']']).enumerate();
    let parts = pieces.flat_map(|(place, piece)| piece.split(move |letter| letter == '.' && place % 2 == 0));
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

struct Finder<'a> {
    span: &'a Span,
    scenario: &'a Scenario,
    cases: Vec<Case>,
}

type Found = Result<Dial, Diagnostic>;

impl Finder<'_> {
    fn books(&self) -> impl Iterator<Item = &Arc<Rulebook>> {
        let library = &self.scenario.library;
        let steps = self.cases.iter().flat_map(|case| &case.strategy.steps);
        let in_use: IndexSet<&Name> = steps.map(|step| &step.rulebook).collect();
        in_use.into_iter().filter_map(|name| library.get(name)).chain(library.books())
    }

    fn new_dial(&self, name: String, label: String, kind: Kind, now: Option<(Option<Amount>, &str)>) -> Dial {
        let scale = now.as_ref().and_then(|(amount, text)| Some(Scale::of([amount.as_ref()?], text, self.books())));
        let now = now.map(|(amount, text)| match amount.zip(scale.as_ref()) {
            Some((amount, scale)) => scale.at(amount.number),
            None => Position::named(text),
        });
        Dial { name, label, now, kind, scale, choices: KnobChoices::Any, asked: None, span: self.span.clone() }
    }

    fn of_expr(&self, name: String, label: String, kind: Kind, now: Option<&Expr>) -> Dial {
        let now =
            now.map(|now| (amount_of(now, &self.scenario.library).ok(), now.span.text().trim_matches(['"', '\''])));
        self.new_dial(name, label, kind, now)
    }

    fn of_knob(&self, name: String, kind: Kind, knob: Knob, written: &str) -> Dial {
        let amount = if let Some(Value::Amount(amount)) = &knob.value { Some(amount.clone()) } else { None };
        let text = if amount.is_some() { written } else { &knob.text };
        let mut dial = self.new_dial(name, knob.name.words(), kind, Some((amount.clone(), text)));
        if let KnobChoices::Range(low, high) = &knob.choices {
            dial.scale = Some(Scale::of([&amount, low, high].into_iter().flatten(), written, self.books()));
        }
        Dial { choices: knob.choices, ..dial }
    }

    /// A character's number wins, as it does for the flag of the same name.
    fn bare(&self, name: &Name) -> Found {
        if let Some(dial) = self.character(name) {
            return Ok(dial);
        }
        let mut found: Vec<Dial> = self.books().filter_map(|book| self.ruling(book, name)).collect::<Result<_, _>>()?;
        found.extend(self.option(name, None).transpose()?);
        let names: IndexSet<String> = found.iter().map(|dial| format!("`{}`", dial.name)).collect();
        match (found.into_iter().next(), &**name) {
            (Some(dial), _) if names.len() == 1 => Ok(dial),
            (Some(_), _) => Err(Diagnostic::at(self.span, format!("more than one thing is called `{name}`"))
                .help(format!("write {}", Vec::from_iter(names).join(" or ")))),
            (None, "horizon") => {
                Ok(self.of_expr(name.to_string(), name.words(), Kind::Horizon, self.scenario.horizon.as_ref()))
            }
            (None, "lifestyle") => self.within(&Name::new("prices"), name),
            (None, _) => {
                let steps = self.cases.iter().flat_map(|case| &case.strategy.steps);
                let activities =
                    steps.filter_map(|step| self.scenario.library.get(&step.rulebook)?.activities.get(&step.activity));
                let options = activities.flat_map(|activity| &activity.options).map(|option| &option.name.name);
                let declared = self.books().flat_map(|book| book.rulings.keys().chain(book.possessions.keys()));
                let help = name
                    .nearest(options.chain(declared))
                    .map_or(FORMS.into(), |near| format!("did you mean `{near}`?"));
                Err(Diagnostic::at(self.span, format!("there is nothing called `{name}` to vary")).help(help))
            }
        }
    }

    fn character(&self, name: &Name) -> Option<Dial> {
        let character = &self.cases.first()?.character;
        if &**name == "gold" {
            let kind = Kind::Character(name.to_string());
            return Some(self.of_expr(name.to_string(), "starting gold".into(), kind, character.gold.as_ref()));
        }
        let found = self.books().find_map(|book| book.possessions.get(name).or_else(|| book.ability(name)))?;
        let name = &found.name.name;
        let key = if found.kind == PossessionKind::Stock { format!("has.{name}") } else { name.to_string() };
        let label = found.about.clone().filter(|_| found.kind == PossessionKind::Ability).unwrap_or(name.words());
        let zero = Expr::whole(0, self.span);
        let now = character.possessions.get(name).or(found.start.as_ref()).unwrap_or(&zero);
        let dial = self.of_expr(key.clone(), label, Kind::Character(key), Some(now));
        let amount = |whole| Some(Amount::plain(Number::whole(whole)));
        Some(match (found.kind, &**name) {
            (PossessionKind::Trait, _) => {
                let choices = KnobChoices::Listed(vec!["false".into(), "true".into()]);
                Dial { choices, scale: None, now: None, ..dial }
            }
            (_, "level") => Dial { choices: KnobChoices::Range(amount(1), amount(20)), ..dial },
            _ => dial,
        })
    }

    /// `with.rod`, `has.lore`, `bonuses.stealth` or `prices.complication`.
    fn within(&self, owner: &Name, name: &Name) -> Found {
        let zero = Expr::whole(0, self.span);
        let character = self.cases.first().map(|case| &case.character);
        match &**owner {
            "with" | "option" => self.option(name, None).unwrap_or_else(|| {
                Err(Diagnostic::at(self.span, format!("no step has an option called `{name}`")).help(FORMS))
            }),
            "has" => {
                let (key, now) = (format!("has.{name}"), character.and_then(|found| found.possessions.get(name)));
                Ok(self.of_expr(key.clone(), name.words(), Kind::Character(key), now.or(Some(&zero))))
            }
            "bonus" | "bonuses" => {
                let (key, now) = (format!("bonuses.{name}"), character.and_then(|found| found.bonuses.get(name)));
                let label = if &**name == "all" { "check bonus".into() } else { format!("{} bonus", name.words()) };
                Ok(self.of_expr(key.clone(), label, Kind::Character(key), now.or(Some(&zero))))
            }
            "price" | "prices" => {
                let prices = &self.scenario.prices;
                let now = if &**name == "lifestyle" { prices.lifestyle.as_ref() } else { prices.tallies.get(name) };
                let free = parse_expression(&Span::whole("", "0 gp"))?;
                let (label, kind) = (format!("{} cost", name.words()), Kind::Price(name.clone()));
                Ok(self.of_expr(format!("prices.{name}"), label, kind, now.or(Some(&free))))
            }
            _ if self.books().any(|book| book.tables.contains_key(owner)) => {
                Err(Diagnostic::at(self.span, "a cell needs both a row and a column")
                    .help(format!("write it like `{owner}[row].column`")))
            }
            _ => Err(self.unknown_book(owner)),
        }
    }

    fn unknown_book(&self, name: &Name) -> Diagnostic {
        Diagnostic::unknown(self.span, "rulebook in use", name, self.scenario.library.books().map(|book| &book.name))
    }

    fn ruling(&self, book: &Arc<Rulebook>, name: &Name) -> Option<Found> {
        let (ruling, case) = (book.rulings.get(name)?, self.cases.first()?);
        let holders =
            book.lineage().filter(|holder| holder.rulings.get(name).is_some_and(|held| Arc::ptr_eq(held, ruling)));
        let rulebook = holders.last()?.name.clone();
        let (full, kind) = (format!("{rulebook}.{name}"), Kind::Ruling { rulebook, name: name.clone() });
        Some(
            downtime_engine::ruling(case, book, ruling)
                .map(|knob| self.of_knob(full, kind, knob, ruling.default.span.text())),
        )
    }

    fn option(&self, name: &Name, book: Option<&Arc<Rulebook>>) -> Option<Found> {
        let steps = self.cases.iter().flat_map(|case| case.strategy.steps.iter().map(move |step| (case, step)));
        steps.filter(|(_, step)| book.is_none_or(|book| book.name == step.rulebook)).find_map(|(case, step)| {
            let activity = case.library.get(&step.rulebook)?.activities.get(&step.activity)?;
            let place = activity.options.iter().position(|option| option.name.name == *name)?;
            let written = activity.options[place].default.span.text();
            let dial = |mut knobs: Vec<Knob>| {
                self.of_knob(format!("with.{name}"), Kind::Option(name.clone()), knobs.swap_remove(place), written)
            };
            Some(downtime_engine::options(case, step).map(dial))
        })
    }

    fn cell(&self, book: Option<&Arc<Rulebook>>, name: &Name, row: &str, column: &Name) -> Found {
        let books: Vec<&Arc<Rulebook>> = book.map_or_else(|| self.books().collect(), |book| vec![book]);
        let table = self.table(&books, name)?;
        let number = parse_expression(&Span::whole("", row)).and_then(|key| amount_of(&key, &self.scenario.library));
        let by_name = table.rows.iter().position(|cells| Name::new(&cells[0].text) == Name::new(row));
        let by_number = || table.rows.iter().position(|cells| number.as_ref().is_ok_and(|key| cells[0].key.holds(key)));
        let holds_name = |cells: &Vec<Cell>| cells.iter().any(|cell| cell.key.name == Some(Name::new(row)));
        let found = by_name.or_else(by_number).or_else(|| table.rows.iter().position(holds_name));
        let keys = table.rows.iter().map(|cells| &cells[0].text);
        let place = found.ok_or_else(|| Diagnostic::unknown(self.span, "row", &Name::new(row), keys))?;
        let columns = table.columns.iter().map(|column| &column.name);
        let across = table.column(column).ok_or_else(|| Diagnostic::unknown(self.span, "column", column, columns))?;
        if across == 0 {
            let message = "the first column is what finds a row, so it cannot be varied";
            return Err(Diagnostic::at(self.span, message).help("vary a cell in another column"));
        }
        let full = format!("{}.{name}[{row}].{column}", table.origin);
        let label = format!("{} for {row} in {}", table.columns[across].header.text, table.title);
        let (cell, kind) =
            (&table.rows[place][across], Kind::Cell { table: table.clone(), row: place, column: across });
        let amount = cell.value.as_ref().ok().and_then(|value| amount_of(value, &self.scenario.library).ok());
        Ok(self.new_dial(full, label, kind, Some((amount, &cell.text))))
    }

    fn table<'b>(&self, books: &[&'b Arc<Rulebook>], name: &Name) -> Result<&'b Arc<Table>, Diagnostic> {
        let tables = || books.iter().filter_map(|book| book.tables.get(name));
        let origins: IndexSet<String> = tables().map(|table| format!("`{}.`", table.origin)).collect();
        if origins.len() > 1 {
            return Err(Diagnostic::at(self.span, format!("more than one rulebook has a table called `{name}`"))
                .help(format!("begin with {}", Vec::from_iter(origins).join(" or "))));
        }
        let known: IndexSet<&Name> = books.iter().flat_map(|book| book.tables.keys()).collect();
        tables().next().ok_or_else(|| Diagnostic::unknown(self.span, "table", name, known))
    }
}
