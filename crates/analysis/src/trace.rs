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
    /// Which page these are, and how many there are in all.
    pub page: usize,
    pub pages: usize,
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
    Chooses(String, Value),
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
    let (ineligible, mut entries, mut left_out) = (model.ineligible().map(str::to_owned), Vec::new(), 0_usize);
    let (mut level_ends, mut level_began) = (model.level_ends().iter(), 0.0);
    let (wanted, mut page) = (request.page()?, 1);
    let see = |happening: Happening| match what(&happening, case) {
        None if matches!(happening.event, Event::Set(Role::Stage, _)) => {
            level_began = level_ends.next().map_or(level_began, |(_, day)| *day);
        }
        Some(What::Sets(name, _)) if matches!(entries.last(), Some(Entry { what: What::Chooses(chosen, _), .. }) if *chosen == name) =>
            {}
        Some(what) if entries.len() < most_entries || page < wanted => {
            if entries.len() == most_entries {
                entries.clear();
                page += 1;
            }
            let day = match what {
                What::Ends { finished: false } => model.horizon(),
                What::Ends { .. } => happening.day.min(model.horizon()),
                _ if case.campaign.as_ref().is_some_and(|campaign| campaign.span == *happening.rule) => level_began,
                _ => happening.day.min(model.horizon()),
            };
            let begins = matches!(what, What::Begins(..));
            entries.push(Entry { day, purse: happening.purse, begins, what, rule: Line::from(happening.rule) });
        }
        Some(_) => left_out += 1,
        None => {}
    };
    let end = ineligible.is_none().then(|| model.follow(seed, 0, see)).transpose()?;
    put_in_order(&mut entries);
    let (finished, gold, days) = end.map_or((false, 0.0, 0.0), |end| (end.finished, end.gold, end.days));
    let (character, strategy) = (case.character.name.clone(), case.strategy.name.clone());
    let book = case.strategy.steps.first().and_then(|step| case.library.get(&step.rulebook));
    let (units, notation) = book.map(|book| (book.report_units(), book.notation())).unwrap_or_default();
    let pages = page + left_out.div_ceil(most_entries);
    Ok(Trace {
        character,
        strategy,
        seed,
        ineligible,
        entries,
        page,
        pages,
        left_out,
        finished,
        gold,
        days,
        units,
        notation,
    })
}

/// The engine meets a new level and its loot only once the stretch of time that they fall in is over.
fn put_in_order(entries: &mut [Entry]) {
    if entries.is_sorted_by(|a, b| a.day <= b.day) {
        return;
    }
    let earned = |entry: &Entry| match &entry.what {
        What::Earns(Value::Amount(amount)) => amount.number.to_f64(),
        _ => 0.0,
    };
    let mut purse = entries[0].purse - earned(&entries[0]);
    entries.sort_by(|a, b| a.day.total_cmp(&b.day));
    for entry in entries {
        purse += earned(entry);
        entry.purse = purse;
    }
}

/// `None` for the engine's own bookkeeping.
pub(crate) fn what(happening: &Happening, case: &Case) -> Option<What> {
    let (written, steps) = (|| happening.part.text().trim().to_owned(), &case.strategy.steps);
    Some(match happening.event {
        Event::Begins(step) => What::Begins(steps[step].rulebook.clone(), steps[step].activity.clone()),
        Event::Rolled { faces, result } => {
            What::Rolls { written: written(), faces: faces.to_vec(), result: result.clone() }
        }
        Event::Called(result) => What::Calls { written: written(), result: result.clone() },
        Event::Found(row) => What::Finds(row.clone()),
        Event::Set(Role::Choice(name), value) => What::Chooses(name.to_string(), value.clone()),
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
