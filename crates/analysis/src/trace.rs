//! Show me one trial, roll by roll, with the rule behind each line.

use serde::Serialize;

use crate::request::Request;
use downtime_engine::{Event, Happening, Line, Model, Purpose, Role, Value};
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::quantity::Notation;
use downtime_rules::quantity::display::Units;
use downtime_rules::scenario::{Case, Scenario};

#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    pub character: String,
    pub strategy: String,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ineligible: Option<String>,
    pub entries: Vec<Entry>,
    /// How many entries after these were left out.
    pub left_out: usize,
    pub finished: bool,
    /// The change in the purse, in gp.
    pub gold: f64,
    pub days: f64,
    #[serde(skip)]
    pub units: Units,
    #[serde(skip)]
    pub notation: Notation,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The clock and the purse after it.
    pub day: f64,
    pub purse: f64,
    /// Whether it begins an attempt.
    pub begins: bool,
    /// A report words it for the JSON.
    #[serde(skip)]
    pub what: What,
    pub rule: Line,
}

/// What a player would see happen. Dice and calls come with their text in the rule.
#[derive(Clone, Debug)]
pub enum What {
    Begins(Name, Name),
    Rolls { written: String, faces: Vec<i64>, result: Value },
    Calls { written: String, result: Value },
    Finds(Value),
    Sets(String, Value),
    Learns(Name),
    Earns(Value),
    Takes(Value),
    Idles(String),
    Tallies(String, Value),
    Adds(String, Value),
    Ends { finished: bool },
}

/// Follows the first of the cases that the request picks.
pub fn trace(scenario: &Scenario, request: &Request, seed: u64) -> Result<Trace, Diagnostic> {
    let cases = scenario.cases();
    let (case, most_entries) = (&cases[request.pick(&cases)?[0]], request.lines()?);
    let model = Model::compile(case, Purpose::Tracing, false)?;
    let (ineligible, mut entries, mut left_out) = (model.ineligible().map(str::to_owned), Vec::new(), 0);
    let see = |happening: Happening| match what(&happening, case) {
        Some(what) if entries.len() < most_entries => {
            let is_at_horizon = matches!(what, What::Ends { finished: false });
            let day = if is_at_horizon { model.horizon() } else { happening.day.min(model.horizon()) };
            let begins = matches!(what, What::Begins(..));
            entries.push(Entry { day, purse: happening.purse, begins, what, rule: Line::from(happening.rule) });
        }
        Some(_) => left_out += 1,
        None => {}
    };
    let end = ineligible.is_none().then(|| model.follow(seed, 0, see)).transpose()?;
    let (finished, gold, days) = end.map_or((false, 0.0, 0.0), |end| (end.finished, end.gold, end.days));
    let (character, strategy) = (case.character.name.clone(), case.strategy.name.clone());
    let book = case.strategy.steps.first().and_then(|step| case.library.get(&step.rulebook));
    let (units, notation) = book.map(|book| (book.report_units(), book.notation())).unwrap_or_default();
    Ok(Trace { character, strategy, seed, ineligible, entries, left_out, finished, gold, days, units, notation })
}

/// `None` for the engine's own bookkeeping.
fn what(happening: &Happening, case: &Case) -> Option<What> {
    let (written, steps) = (|| happening.part.text().trim().to_owned(), &case.strategy.steps);
    Some(match happening.event {
        Event::Begins(step) => What::Begins(steps[step].rulebook.clone(), steps[step].activity.clone()),
        Event::Rolled { faces, result } => {
            What::Rolls { written: written(), faces: faces.to_vec(), result: result.clone() }
        }
        Event::Called(result) => What::Calls { written: written(), result: result.clone() },
        Event::Found(row) => What::Finds(row.clone()),
        Event::Set(_, Value::Row(..)) => return None,
        Event::Set(Role::Local(name) | Role::Possession(name), value) => What::Sets(name.to_string(), value.clone()),
        Event::Set(Role::Training(skill), _) => What::Learns(skill.clone()),
        Event::Added(_, amount) if amount.holds() == Ok(false) => return None,
        Event::Added(Role::Gold, amount) => What::Earns(amount.clone()),
        Event::Added(Role::Clock, time) => What::Takes(time.clone()),
        Event::Added(Role::Idle(reason), _) => What::Idles(reason.clone()),
        Event::Added(Role::Tally { name, .. }, amount) => What::Tallies(name.to_string(), amount.clone()),
        Event::Added(Role::Local(name) | Role::Possession(name), amount) => {
            What::Adds(name.to_string(), amount.clone())
        }
        Event::Ends { finished } => What::Ends { finished },
        Event::Set(..) | Event::Added(..) => return None,
    })
}
