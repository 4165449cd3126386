//! The controls for a scenario, built from what its rulebooks declare. The page's `types.js` has their shapes.

use std::cell::RefCell;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::drafts::DraftedFiles;
use super::game::Game;
use super::problem::problems;
use super::renaming::{Activities, follow};
use super::stops::stops;
use downtime_analysis::amount_of;
use downtime_analysis::list::{Listing, rulings_read};
use downtime_analysis::run::Settings;
use downtime_engine::{Knob, KnobChoices, Value};
use downtime_rules::language::syntax::{Expr, Possession, PossessionKind};
use downtime_rules::language::{Cause, Diagnostic, Span};
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::Rulebook;
use downtime_rules::scenario::{
    Case, Changes, Character, Files, Overrides, Scenario, Step, Strategy, is_markdown, open_rulebook,
};

/// A menu if it has choices, a slider if it has stops, and otherwise a box to type in.
#[derive(Serialize)]
pub struct Control {
    pub name: String,
    pub about: Option<String>,
    pub value: String,
    pub choices: Vec<String>,
    pub stops: Vec<String>,
}

/// A scenario that has an error has no form, but the files that it was found to read are still listed. If one of the
/// `known` activities has been renamed, `followed` is the scenario's text with the new name. One that has a rulebook
/// and no strategies yet is `unbuilt`, which is no error.
pub fn describe(path: &Path, known: &Activities, drafted: &DraftedFiles) -> Json {
    let files = RefCell::new(IndexSet::new());
    let noting =
        |path: &Path| drafted.read(path).inspect(|file| _ = files.borrow_mut().insert(file.source.name.clone()));
    let made = Scenario::open(path, &Overrides::default(), &noting)
        .and_then(|scenario| Ok((form(&scenario, &drafted.read(path)?)?, scenario.warnings)));
    let (form, mut found) = made.unwrap_or_else(|errors| (Json::Null, errors));
    let is_new = |problem: &mut Diagnostic| {
        problem.cause == Some(Cause::NoStrategies) && files.borrow().iter().any(|file| is_markdown(Path::new(file)))
    };
    let is_unbuilt = found.0.extract_if(.., is_new).count() > 0;
    let open = |path: &String| open_rulebook(&Span::whole("", path), &Overrides::default(), drafted).ok();
    let books = Vec::from_iter(drafted.rulebooks_beside(path).iter().filter_map(open));
    let broken = drafted.read(path).ok().filter(|_| form.is_null());
    json!({
        "followed": broken.and_then(|text| follow(text.text(), known, books.iter().map(|(_, book)| &**book))),
        "form": form,
        "unbuilt": is_unbuilt,
        "problems": problems(found),
        "files": files,
        "neighbours": Vec::from_iter(books.iter().map(|(library, book)| Listing::of_rulebook(library, book))),
    })
}

fn form(scenario: &Scenario, text: &Span) -> Result<Json, Diagnostic> {
    let (library, cases) = (&scenario.library, scenario.cases());
    let game = Game::of(scenario);
    let of_kind = |kind| game.possessions(kind).into_iter();
    let character = |character: &Character| {
        let numbers = of_kind(PossessionKind::Number).chain(of_kind(PossessionKind::Ability));
        let in_campaign = scenario.campaigns.contains_key(&character.name);
        let numbers = numbers.filter(|declared| !in_campaign || &*declared.name.name != "level");
        let numbers: Vec<_> = numbers.map(|declared| number(scenario, character, declared)).collect();
        let training: Json = character.training.iter().map(|(skill, level)| (skill.to_string(), *level)).collect();
        json!({ "name": character.name, "numbers": numbers, "training": training })
    };
    let strategy = |strategy: &Strategy| {
        let cast = Vec::from_iter(cases.iter().filter(|case| case.strategy.name == strategy.name));
        let steps = strategy.steps.iter().map(|each| step(&cast, each));
        Ok(json!({ "name": strategy.name, "steps": steps.collect::<Result<Json, Diagnostic>>()? }))
    };
    Ok(json!({
        "written": text.text().parse::<toml::Table>().ok(),
        "trials": scenario.trials.unwrap_or(Settings::default().trials),
        "characters": scenario.characters.iter().map(character).collect::<Json>(),
        "strategies": scenario.strategies.iter().map(strategy).collect::<Result<Json, Diagnostic>>()?,
        "rulings": rulings(&cases)?,
        "rulebooks": Vec::from_iter(library.books().map(|book| &*book.name)),
        "classes": game.classes(),
        "skills": game.skills(),
        "stocks": game.stocks(),
        "tallies": game.tallies(),
        "campaign": game.campaign(),
        "words": game.words(),
        "traits": Vec::from_iter(of_kind(PossessionKind::Trait).map(|found| &*found.name.name)),
    }))
}

pub fn number(scenario: &Scenario, character: &Character, declared: &Possession) -> Control {
    let notation = scenario.library.books_by_units().next().map(Rulebook::notation).unwrap_or_default();
    let worked_out = |written: Option<&Expr>| match written {
        Some(written) => amount_of(written, &scenario.library).ok(),
        None => Some(Amount::plain(Number::ZERO)),
    };
    let written = character.possessions.get(&declared.name.name).or(declared.start.as_ref());
    let (value, usual) = (worked_out(written), worked_out(declared.start.as_ref()));
    let stops = value.as_ref().zip(usual).map(|(value, usual)| stops(value, &usual, None, None)).unwrap_or_default();
    let as_written = || written.map_or("", |written| written.span.text()).to_owned();
    Control {
        name: declared.name.name.to_string(),
        about: declared.about.clone(),
        value: value.map_or_else(as_written, |value| notation.write(&value)),
        choices: Vec::new(),
        stops: stops.iter().map(|stop| notation.write(stop)).collect(),
    }
}

/// An option is left blank if it is not set, and its default is not the same for all of the `cast`.
fn step(cast: &[&Case], step: &Step) -> Result<Json, Diagnostic> {
    let all = cast.iter().map(|case| options(case, step)).collect::<Result<Vec<_>, _>>()?;
    let control = |(place, control): (usize, &Control)| {
        let is_set = step.options.iter().any(|(word, _)| *word.name == *control.name);
        let mut described = json!(control);
        if !is_set && all.iter().any(|other| other[place].value != control.value) {
            described["value"] = "".into();
            described["blank"] = "Each character's best".into();
        }
        described
    };
    let options: Json = all.iter().take(1).flatten().enumerate().map(control).collect();
    Ok(json!({ "action": format!("{}.{}", step.rulebook, step.activity), "options": options }))
}

pub fn options(case: &Case, step: &Step) -> Result<Vec<Control>, Diagnostic> {
    let usual = downtime_engine::options(case, &Step { options: Vec::new(), ..step.clone() }).unwrap_or_default();
    let knobs = downtime_engine::options(case, step)?;
    let book = case.library.get(&step.rulebook).unwrap_or(case.library.basics());
    let activity = book.activities.get(&step.activity);
    let options = knobs.iter().zip(activity.iter().flat_map(|found| &found.options)).enumerate();
    let options =
        options.map(|(place, (knob, option))| control(knob, usual.get(place).unwrap_or(knob), &option.default, book));
    Ok(options.collect())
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
                book,
            ));
        }
    }
    let uses = |book: &str| steps.clone().filter(|step| *step.rulebook == *book).count();
    all.sort_by_cached_key(|book, _| std::cmp::Reverse(uses(book)));
    Ok(all)
}

/// `usual` is the same knob at its default, which the rulebook writes as `default`.
fn control(knob: &Knob, usual: &Knob, default: &Expr, book: &Rulebook) -> Control {
    let notation = book.notation();
    let shown = |amount: &Amount| match amount.dimension {
        Dimension::PLAIN if default.span.text().ends_with('%') => format!("{}%", &amount.number * &Number::whole(100)),
        _ => notation.write(amount),
    };
    let value = amount(&knob.value);
    let slider = |low, high| {
        value.map(|value| stops(value, amount(&usual.value).unwrap_or(value), low, high)).unwrap_or_default()
    };
    let (choices, stops) = match (&knob.choices, &knob.value) {
        (_, Some(Value::List(_))) => Default::default(),
        (KnobChoices::Listed(choices), _) => (choices.clone(), Vec::new()),
        (_, Some(Value::Flag(_))) => (vec!["true".into(), "false".into()], Vec::new()),
        (KnobChoices::Range(low, high), _) => (Vec::new(), slider(low.as_ref(), high.as_ref())),
        (KnobChoices::Any, _) => (Vec::new(), slider(None, None)),
    };
    let value = value.filter(|_| !stops.is_empty()).map_or_else(|| knob.text.clone(), shown);
    let stops = stops.iter().map(shown).collect();
    Control { name: knob.name.to_string(), about: knob.about.clone(), value, choices, stops }
}

fn amount(value: &Option<Value>) -> Option<&Amount> {
    if let Some(Value::Amount(amount)) = value { Some(amount) } else { None }
}
