//! Show me one trial, roll by roll, with the rule behind each line.

use serde::Serialize;

use downtime_engine::{Event, Happening, Line, Model, Purpose, Role, TrialEnd, Value};
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::Number;
use downtime_rules::scenario::Case;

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
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The clock and the purse after it.
    pub day: f64,
    pub purse: f64,
    /// Whether it begins an attempt.
    pub begins: bool,
    /// In words: "d20: 14", "earns 50 gp".
    pub what: String,
    pub rule: Line,
}

pub fn trace(case: &Case, seed: u64, most_entries: usize) -> Result<Trace, Diagnostic> {
    let model = Model::compile(case, Purpose::Tracing, false)?;
    let (mut entries, mut left_out) = (Vec::new(), 0);
    let mut outcome = TrialEnd { finished: false, gold: 0.0, days: 0.0 };
    if model.ineligible().is_none() {
        outcome = model.follow(seed, 0, |happening| match in_words(&happening, case) {
            Some(what) if entries.len() < most_entries => entries.push(Entry {
                day: happening.day.min(model.horizon()),
                purse: happening.purse,
                begins: matches!(happening.event, Event::Begins(_)),
                what,
                rule: Line::from(happening.rule),
            }),
            Some(_) => left_out += 1,
            None => {}
        })?;
    }
    let (character, strategy) = (case.character.name.clone(), case.strategy.name.clone());
    let TrialEnd { finished, gold, days } = outcome;
    Ok(Trace {
        character,
        strategy,
        seed,
        ineligible: model.ineligible().map(str::to_owned),
        entries,
        left_out,
        finished,
        gold,
        days,
    })
}

/// `None` for the engine's own bookkeeping.
fn in_words(happening: &Happening, case: &Case) -> Option<String> {
    let written = happening.part.text().trim();
    let size = |amount: &Value| amount.to_string().replacen('-', "", 1);
    let is_loss = |amount: &Value| amount.amount().is_ok_and(|amount| amount.number < Number::ZERO);
    Some(match happening.event {
        Event::Begins(step) => {
            format!("begins {}.{}", case.strategy.steps[step].rulebook, case.strategy.steps[step].activity)
        }
        Event::Rolled { result: Value::Flag(happens), .. } => {
            format!("{written}: {}", if *happens { "yes" } else { "no" })
        }
        Event::Rolled { result: result @ Value::Pool(_), .. } => format!("the dice show {result}"),
        Event::Rolled { faces: [_], result } => format!("{written}: {result}"),
        Event::Rolled { faces, result } => {
            format!("{written}: {result} ({})", faces.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
        }
        Event::Called(result) => format!("{written} comes to {result}"),
        Event::Found(row) => format!("finds {row}"),
        Event::Set(_, Value::Row(..)) => return None,
        Event::Set(Role::Local(name) | Role::Possession(name), value) => format!("{name} is {value}"),
        Event::Set(Role::Training(skill), _) => format!("learns {}", skill.words()),
        Event::Added(_, amount) if amount.holds() == Ok(false) => return None,
        Event::Added(Role::Gold, amount) => {
            format!("{} {}", if is_loss(amount) { "pays" } else { "earns" }, size(amount))
        }
        Event::Added(Role::Clock, time) => format!("takes {time}"),
        Event::Added(Role::Idle(reason), _) => format!("is idle, as {reason}"),
        Event::Added(Role::Tally { name, .. }, amount) if *amount == Value::whole(1) => format!("tallies {name}"),
        Event::Added(Role::Tally { name, .. }, amount) => format!("tallies {amount} of {name}"),
        Event::Added(Role::Local(name) | Role::Possession(name), amount) => {
            format!("{name} {} by {}", if is_loss(amount) { "falls" } else { "rises" }, size(amount))
        }
        Event::Ends { finished: true } => "finishes".into(),
        Event::Ends { finished: false } => "stops at the horizon".into(),
        Event::Set(..) | Event::Added(..) => return None,
    })
}
