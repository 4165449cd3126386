//! Applies Set-up to a comparison or an audit, which are asked of rulebooks and so would not see the scenario.

use std::path::Path;

use downtime_analysis::request::{Ask, Request};
use downtime_rules::language::{Diagnostics, Field, Span};
use downtime_rules::scenario::{Files, Overrides, Scenario};

/// Adds those of the scenario's rulings and prices that mean something to the rulebooks that are judged.
pub fn apply(scenario: &str, request: &mut Request, files: &dyn Files) -> Result<(), Diagnostics> {
    if scenario.is_empty() || !matches!(request.ask, Ask::Compare | Ask::Audit) {
        return Ok(());
    }
    let Scenario { changes, prices, .. } = Scenario::open(Path::new(scenario), &Overrides::default(), files)?;
    let prepared = request.prepare(files)?;
    let books: Vec<_> = prepared.judged_libraries().into_iter().flat_map(|library| library.books()).collect();
    let mut add = |field: Field, name: &str, value: &Span| {
        request.add(field, Span::whole(field.key(), format!("{name}={}", value.text())));
    };
    for ((owner, name), setting) in &changes.rulings {
        if books.iter().any(|book| book.name == *owner && book.rulings.contains_key(name)) {
            add(Field::Ruling, &format!("{owner}.{name}"), &setting.span);
        }
    }
    for (tally, price) in &prices.tallies {
        if books.iter().any(|book| book.tallies.contains_key(tally)) {
            add(Field::Price, tally, &price.span);
        }
    }
    if let Some(price) = &prices.lifestyle {
        add(Field::Price, "lifestyle", &price.span);
    }
    Ok(())
}
