//! Finds the parameter that a name stands for.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Column;
use crate::{Benchmarks, LEVEL, Literal, Parameter, Scale, Slot, activity_of, amount_of, number_label};
use downtime_engine::KnobChoices;
use downtime_rules::language::syntax::{Expr, PossessionKind};
use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::quantity::{Amount, Number};
use downtime_rules::rulebook::{Cell, Rulebook, Table};
use downtime_rules::scenario::{Case, Scenario, Step};

const FORMS: &str = "name a character's number (`level`), an option, a ruling, a table's cell \
                     (`table[row].column`) or a whole column (`table.column`)";

pub(super) fn parameter(span: &Span, scenario: &Scenario) -> Result<Parameter, Diagnostic> {
    let finder = Finder { span, scenario, cases: scenario.cases() };
    let parts = parts(span.text());
    let names: Vec<Name> = parts.iter().map(|part| Name::new(part)).collect();
    let book = names.first().and_then(|name| scenario.library.get(name));
    match (&names[..], book) {
        ([name], _) => finder.bare(name),
        ([table, column], _) if finder.is_column(table, column) => finder.column(None, table, column),
        ([_, table, column], Some(book)) if book.tables.contains_key(table) && !span.text().contains('[') => {
            finder.column(Some(book), table, column)
        }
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

type Found = Result<Parameter, Diagnostic>;

impl Finder<'_> {
    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.cases.iter().flat_map(|case| &case.strategy.steps)
    }

    /// Those in use come first.
    fn books(&self) -> impl Iterator<Item = &Arc<Rulebook>> {
        let (library, in_use) =
            (&self.scenario.library, IndexSet::<_>::from_iter(self.steps().map(|step| &step.rulebook)));
        in_use.into_iter().filter_map(|name| library.get(name)).chain(library.books())
    }

    fn with_value(&self, name: String, label: String, slot: Slot, now: Option<(Option<Amount>, &str)>) -> Parameter {
        let scale = now.as_ref().and_then(|(amount, text)| {
            Some(Scale::of([amount.as_ref()?], text, self.scenario.library.books_by_units()))
        });
        let now = now.map(|(amount, text)| match amount.zip(scale.as_ref()) {
            Some((amount, scale)) => scale.at(amount.number),
            None => Literal::named(text),
        });
        Parameter { name, label, now, slot, scale, choices: KnobChoices::Any, asked: None, span: self.span.clone() }
    }

    fn of_expr(&self, name: String, label: String, slot: Slot, now: Option<&Expr>) -> Parameter {
        let now =
            now.map(|now| (amount_of(now, &self.scenario.library).ok(), now.span.text().trim_matches(['"', '\''])));
        self.with_value(name, label, slot, now)
    }

    /// A character's number wins over an option or a ruling of the same name.
    fn bare(&self, name: &Name) -> Found {
        if let Some(parameter) = self.character(name) {
            return Ok(parameter);
        }
        let mut found: Vec<Parameter> =
            self.books().filter_map(|book| self.ruling(book, name)).collect::<Result<_, _>>()?;
        found.extend(self.option(name, None).transpose()?);
        let names: IndexSet<String> = found.iter().map(|parameter| format!("`{}`", parameter.name)).collect();
        match (found.into_iter().next(), &**name) {
            (Some(parameter), _) if names.len() == 1 => Ok(parameter),
            (Some(_), _) => Err(Diagnostic::at(self.span, format!("more than one thing is called `{name}`"))
                .help(format!("write {}", Vec::from_iter(names).join(" or ")))),
            (None, "horizon") => {
                Ok(self.of_expr(name.to_string(), name.words(), Slot::Horizon, self.scenario.horizon.as_ref()))
            }
            (None, key @ ("downtime" | "loot")) if let Some(campaign) = self.scenario.campaigns.values().next() => {
                let now = if key == "loot" { campaign.loot.as_ref() } else { Some(&campaign.downtime) };
                Ok(self.of_expr(name.to_string(), name.words(), Slot::Campaign(name.clone()), now))
            }
            (None, "lifestyle") => self.within(&Name::new("prices"), name),
            (None, _) => {
                let activities = self.steps().filter_map(|step| activity_of(&self.scenario.library, step));
                let options = activities.flat_map(|activity| &activity.options).map(|option| &option.name.name);
                let declared = self.books().flat_map(|book| book.rulings.keys().chain(book.possessions.keys()));
                let help = name
                    .nearest(options.chain(declared))
                    .map_or(FORMS.into(), |near| format!("did you mean `{near}`?"));
                Err(Diagnostic::at(self.span, format!("there is nothing called `{name}` to vary")).help(help))
            }
        }
    }

    fn character(&self, name: &Name) -> Option<Parameter> {
        let character = &self.cases.first()?.character;
        if &**name == "gold" {
            let slot = Slot::Character(name.to_string());
            return Some(self.of_expr(name.to_string(), "starting gold".into(), slot, character.gold.as_ref()));
        }
        let (book, found) =
            self.books().find_map(|book| Some((book, book.possessions.get(name).or_else(|| book.ability(name))?)))?;
        let name = &found.name.name;
        let key = if found.kind == PossessionKind::Stock { format!("has.{name}") } else { name.to_string() };

        let zero = Expr::whole(0, self.span);
        let now = character.possessions.get(name).or(found.start.as_ref()).unwrap_or(&zero);
        let parameter = self.of_expr(key.clone(), number_label(book, name), Slot::Character(key), Some(now));
        let amount = |whole| Some(Amount::plain(Number::whole(whole)));
        Some(match (found.kind, &**name) {
            (PossessionKind::Trait, _) => {
                let choices = KnobChoices::Listed(vec!["false".into(), "true".into()]);
                Parameter { choices, scale: None, now: None, ..parameter }
            }
            (_, LEVEL) => {
                let top = Benchmarks(&self.scenario.library).ceilings().level;
                Parameter { choices: KnobChoices::Range(amount(1), amount(top)), ..parameter }
            }
            _ => parameter,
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
                Ok(self.of_expr(key.clone(), name.words(), Slot::Character(key), now.or(Some(&zero))))
            }
            "bonus" | "bonuses" => {
                let (key, now) = (format!("bonuses.{name}"), character.and_then(|found| found.bonuses.get(name)));
                let label = if &**name == "all" { "check bonus".into() } else { format!("{} bonus", name.words()) };
                Ok(self.of_expr(key.clone(), label, Slot::Character(key), now.or(Some(&zero))))
            }
            "price" | "prices" => {
                let prices = &self.scenario.prices;
                let now = if &**name == "lifestyle" { prices.lifestyle.as_ref() } else { prices.tallies.get(name) };
                let free = parse_expression(&Span::whole("", "0 gp"))?;
                let (label, slot) = (format!("{} cost", name.words()), Slot::Price(name.clone()));
                Ok(self.of_expr(format!("prices.{name}"), label, slot, now.or(Some(&free))))
            }
            _ if self.books().any(|book| book.tables.contains_key(owner)) => self.column(None, owner, name),
            _ => Err(self.unknown_book(owner)),
        }
    }

    fn unknown_book(&self, name: &Name) -> Diagnostic {
        Diagnostic::unknown(self.span, "rulebook in use", name, self.scenario.library.books().map(|book| &book.name))
    }

    fn ruling(&self, book: &Arc<Rulebook>, name: &Name) -> Option<Found> {
        Some(Parameter::ruling(self.cases.first()?, book, book.rulings.get(name)?))
    }

    fn option(&self, name: &Name, book: Option<&Arc<Rulebook>>) -> Option<Found> {
        let steps = self.cases.iter().flat_map(|case| case.strategy.steps.iter().map(move |step| (case, step)));
        steps.filter(|(_, step)| book.is_none_or(|book| book.name == step.rulebook)).find_map(|(case, step)| {
            let activity = activity_of(&case.library, step)?;
            let place = activity.options.iter().position(|option| option.name.name == *name)?;
            Some(Parameter::options(case, step).map(|mut options| options.swap_remove(place).1))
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
        let across = self.amount_in(table, place, self.across(table, column)?)?;
        let full = format!("{}.{name}[{row}].{column}", table.origin);
        let spelt =
            table.rows[place].iter().find(|cell| cell.key.name == Some(Name::new(row))).map_or(row, |cell| &cell.text);
        let label = format!("{} for {spelt} in {}", table.columns[across].header.text, table.title);
        let (cell, slot) =
            (&table.rows[place][across], Slot::Cell { table: table.clone(), row: place, column: across });
        let amount = cell.value.as_ref().ok().and_then(|value| amount_of(value, &self.scenario.library).ok());
        Ok(self.with_value(full, label, slot, Some((amount, &cell.text))))
    }

    /// A sentence that a rule reads stands for the one amount in it.
    fn amount_in(&self, table: &Table, row: usize, column: usize) -> Result<usize, Diagnostic> {
        let own = table.columns[column].excerpt.as_ref().map(|excerpt| (column, excerpt));
        let parts: Vec<_> = table.excerpts_of(column).chain(own).collect();
        let held: Vec<usize> =
            parts.iter().filter(|(_, it)| it.ranges[row].is_some()).map(|(place, _)| *place).collect();
        let names = Vec::from_iter(held.iter().map(|place| format!("`.{}`", table.columns[*place].name))).join(" or ");
        match held[..] {
            [] if parts.is_empty() => Ok(column),
            [only] => Ok(only),
            [] => Err(Diagnostic::at(self.span, "this cell has no such amount").help("vary a row that has one")),
            _ => Err(Diagnostic::at(self.span, "this cell has several amounts").help(format!("end it with {names}"))),
        }
    }

    /// A table can have the name of its rulebook, whose rulings are written in the same way.
    fn is_column(&self, table: &Name, column: &Name) -> bool {
        self.books().filter_map(|book| book.tables.get(table)).any(|table| table.column(column).is_some())
    }

    fn column(&self, book: Option<&Arc<Rulebook>>, name: &Name, column: &Name) -> Found {
        let books: Vec<&Arc<Rulebook>> = book.map_or_else(|| self.books().collect(), |book| vec![book]);
        let table = self.table(&books, name)?;
        let found = Column { table: table.clone(), place: self.across(table, column)? };
        if found.amounts().next().is_none() {
            let problem = Diagnostic::at(self.span, format!("the column `{column}` holds no amounts to multiply"));
            return Err(problem.help(format!("vary one cell, like `{name}[row].{column}`")));
        }
        let label = format!("the {} column", table.columns[found.place].header.text);
        let (full, whole) = (format!("{}.{name}.{column}", table.origin), Amount::plain(Number::ONE));
        Ok(self.with_value(full, label, Slot::Column(found), Some((Some(whole), "100%"))))
    }

    fn across(&self, table: &Table, column: &Name) -> Result<usize, Diagnostic> {
        let columns = table.columns.iter().map(|column| &column.name);
        let across = table.column(column).ok_or_else(|| Diagnostic::unknown(self.span, "column", column, columns))?;
        if across == 0 {
            let message = "the first column is what finds a row, so it cannot be varied";
            return Err(Diagnostic::at(self.span, message).help("vary a cell in another column"));
        }
        Ok(across)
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
