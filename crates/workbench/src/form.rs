//! The controls for a scenario, built from what its rulebooks declare.

use std::cell::RefCell;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::drafts::DraftedFiles;
use super::problem::Problem;
use super::stops::stops;
use downtime_analysis::list::{Listing, rulings_read};
use downtime_engine::{Knob, KnobChoices, Value};
use downtime_rules::language::syntax::{Expr, Possession, PossessionKind};
use downtime_rules::language::{Diagnostic, Diagnostics, Span};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::scenario::{
    Case, Changes, Character, Files, Overrides, Scenario, Step, Strategy, is_markdown, open_rulebook,
};

#[derive(Serialize)]
pub struct Description {
    /// `None` if the scenario has an error.
    form: Option<Form>,
    problems: Vec<Problem>,
    /// The files that the scenario reads.
    files: IndexSet<String>,
    /// The rulebooks beside the scenario, which a step can name without listing them.
    neighbours: Vec<Listing>,
}

#[derive(Serialize)]
struct Form {
    /// The scenario's own keys, apart from what classes and defaults add.
    written: Option<toml::Table>,
    trials: u64,
    characters: Vec<CharacterForm>,
    strategies: Vec<StrategyForm>,
    /// By rulebook.
    rulings: IndexMap<String, Vec<Control>>,
    /// Every rulebook in use, built in or not.
    rulebooks: Vec<String>,
    skills: IndexSet<String>,
    traits: IndexSet<String>,
}

#[derive(Serialize)]
struct CharacterForm {
    name: String,
    numbers: Vec<Control>,
    training: IndexMap<String, u8>,
}

#[derive(Serialize)]
struct StrategyForm {
    name: String,
    steps: Vec<StepForm>,
}

#[derive(Serialize)]
struct StepForm {
    action: String,
    options: Vec<Control>,
}

/// A menu if it has choices, a slider if it has stops, and otherwise a box to type in.
#[derive(Serialize)]
struct Control {
    name: String,
    about: Option<String>,
    value: String,
    choices: Vec<String>,
    stops: Vec<String>,
}

pub fn describe(path: &str, drafted: &DraftedFiles) -> Description {
    let files = RefCell::new(IndexSet::new());
    let noting =
        |path: &Path| drafted.read(path).inspect(|file| _ = files.borrow_mut().insert(file.source.name.clone()));
    let opened = Scenario::open(Path::new(path), &Overrides::default(), &noting);
    let made = opened.and_then(|scenario| Ok((form(&scenario, &drafted.read(Path::new(path))?)?, scenario.warnings)));
    let (form, problems): (_, Diagnostics) = match made {
        Ok((form, warnings)) => (Some(form), warnings),
        Err(problems) => (None, problems),
    };
    Description { form, problems: Problem::all(problems), files: files.take(), neighbours: neighbours(path, drafted) }
}

fn neighbours(scenario: &str, drafted: &DraftedFiles) -> Vec<Listing> {
    let paths: IndexSet<String> =
        drafted.storage.beside(Path::new(scenario)).into_iter().chain(drafted.drafts.keys().cloned()).collect();
    let is_neighbour =
        |path: &Path| path.parent() == Path::new(scenario).parent() && is_markdown(path) && drafted.holds_rules(path);
    let books = paths.iter().filter(|path| is_neighbour(Path::new(path)));
    let opened = books.filter_map(|path| open_rulebook(&Span::whole("", path), &Overrides::default(), drafted).ok());
    opened.map(|(library, book)| Listing::of_rulebook(&library, &book)).collect()
}

fn form(scenario: &Scenario, text: &Span) -> Result<Form, Diagnostic> {
    let (library, cases) = (&scenario.library, scenario.cases());
    let declared: IndexMap<_, _> = library.books().flat_map(|book| &book.possessions).collect();
    let of_kind = |kind| declared.values().map(|found| &***found).filter(move |found| found.kind == kind);
    let character = |character: &Character| CharacterForm {
        name: character.name.clone(),
        numbers: (of_kind(PossessionKind::Number).chain(of_kind(PossessionKind::Ability)))
            .map(|declared| number(scenario, character, declared))
            .collect(),
        training: character.training.iter().map(|(skill, level)| (skill.to_string(), *level)).collect(),
    };
    let strategy = |strategy: &Strategy| {
        let case = cases.iter().find(|case| case.strategy.name == strategy.name);
        let steps = case.into_iter().flat_map(|case| strategy.steps.iter().map(move |each| step(case, each)));
        Ok(StrategyForm { name: strategy.name.clone(), steps: steps.collect::<Result<_, Diagnostic>>()? })
    };
    Ok(Form {
        written: text.text().parse().ok(),
        trials: scenario.trials.unwrap_or(downtime_analysis::run::Settings::default().trials),
        characters: scenario.characters.iter().map(character).collect(),
        strategies: scenario.strategies.iter().map(strategy).collect::<Result<_, Diagnostic>>()?,
        rulings: rulings(&cases)?,
        rulebooks: library.books().map(|book| book.name.to_string()).collect(),
        skills: library.books().flat_map(|book| book.skills.keys()).map(ToString::to_string).collect(),
        traits: of_kind(PossessionKind::Trait).map(|found| found.name.name.to_string()).collect(),
    })
}

fn number(scenario: &Scenario, character: &Character, declared: &Possession) -> Control {
    let amount =
        |written: Option<&Expr>| match written.map(|written| downtime_engine::constant(&scenario.library, written)) {
            None => Some(Amount::plain(Default::default())),
            Some(Ok(Value::Amount(amount))) => Some(amount),
            Some(_) => None,
        };
    let written = character.possessions.get(&declared.name.name).or(declared.start.as_ref());
    let (value, usual) = (amount(written), amount(declared.start.as_ref()));
    Control {
        name: declared.name.name.to_string(),
        about: declared.about.clone(),
        value: (value.as_ref().map(Amount::to_string))
            .or_else(|| written.map(|written| written.span.text().to_owned()))
            .unwrap_or_default(),
        choices: Vec::new(),
        stops: value
            .zip(usual)
            .iter()
            .flat_map(|(value, usual)| stops(value, usual, None, None))
            .map(|stop| stop.to_string())
            .collect(),
    }
}

fn step(case: &Case, step: &Step) -> Result<StepForm, Diagnostic> {
    let usual = downtime_engine::options(case, &Step { options: Vec::new(), ..step.clone() }).unwrap_or_default();
    let knobs = downtime_engine::options(case, step)?;
    let activity = case.library.get(&step.rulebook).and_then(|book| book.activities.get(&step.activity));
    let options = knobs.iter().zip(activity.iter().flat_map(|found| &found.options)).enumerate();
    let options =
        options.map(|(place, (knob, option))| control(knob, usual.get(place).unwrap_or(knob), &option.default));
    Ok(StepForm { action: format!("{}.{}", step.rulebook, step.activity), options: options.collect() })
}

/// The rulings that any step can read, with those of the most used rulebook first.
fn rulings(cases: &[Case]) -> Result<IndexMap<String, Vec<Control>>, Diagnostic> {
    let mut all: IndexMap<String, Vec<Control>> = IndexMap::new();
    let Some(case) = cases.first() else { return Ok(all) };
    let (library, unchanged) = (&case.library, Case { changes: Changes::default(), ..case.clone() });
    let steps = cases.iter().flat_map(|case| &case.strategy.steps);
    let actions: IndexSet<_> = steps.clone().map(|step| (&step.rulebook, &step.activity)).collect();
    let activities = actions
        .into_iter()
        .filter_map(|(book, name)| library.get(book).and_then(|book| Some((book, book.activities.get(name)?))));
    for (book, ruling) in activities.flat_map(|(book, activity)| rulings_read(library, book, activity)) {
        let controls = all.entry(book.name.to_string()).or_default();
        let is_new = controls.iter().all(|control| control.name != *ruling.name.name);
        if let Some(book) = library.get(&book.name).filter(|_| is_new) {
            controls.push(control(
                &downtime_engine::ruling(case, book, ruling)?,
                &downtime_engine::ruling(&unchanged, book, ruling)?,
                &ruling.default,
            ));
        }
    }
    let uses = |book: &str| steps.clone().filter(|step| *step.rulebook == *book).count();
    all.sort_by_cached_key(|book, _| std::cmp::Reverse(uses(book)));
    Ok(all)
}

/// `usual` is the same knob at its default, which the rulebook writes as `default`.
fn control(knob: &Knob, usual: &Knob, default: &Expr) -> Control {
    let shown = |amount: &Amount| match amount.dimension {
        Dimension::PLAIN if default.span.text().ends_with('%') => format!("{}%", &amount.number * &Number::whole(100)),
        _ => amount.to_string(),
    };
    let amount = |knob: &Knob| if let Some(Value::Amount(amount)) = &knob.value { Some(amount.clone()) } else { None };
    let slider = |low, high| {
        amount(knob).map(|value| stops(&value, &amount(usual).unwrap_or(value.clone()), low, high)).unwrap_or_default()
    };
    let (choices, stops) = match (&knob.choices, &knob.value) {
        (_, Some(Value::List(_))) => Default::default(),
        (KnobChoices::Listed(choices), _) => (choices.clone(), Vec::new()),
        (_, Some(Value::Flag(_))) => (vec!["true".into(), "false".into()], Vec::new()),
        (KnobChoices::Range(low, high), _) => (Vec::new(), slider(low.as_ref(), high.as_ref())),
        (KnobChoices::Any, _) => (Vec::new(), slider(None, None)),
    };
    let value = amount(knob).filter(|_| !stops.is_empty()).map_or_else(|| knob.text.clone(), |value| shown(&value));
    let stops = stops.iter().map(shown).collect();
    Control { name: knob.name.to_string(), about: knob.about.clone(), value, choices, stops }
}
