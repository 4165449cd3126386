//! The few controls of a scenario that bear on one activity: its options, and the bonuses that its rolls add.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use crate::edit::Change;
use crate::form::{self, Control};
use downtime_analysis::amount_of;
use downtime_rules::language::syntax::{Activity, PossessionKind, Statement};
use downtime_rules::language::{Name, Span, parse_expression};
use downtime_rules::rulebook::{Input, Rulebook};
use downtime_rules::scenario::{Case, Scenario, Step, Strategy};

const USUAL_BONUSES: std::ops::RangeInclusive<i64> = -2..=15;

#[derive(Serialize)]
pub struct Trial {
    strategy: String,
    character: String,
    options: Vec<Bound>,
    sheet: Vec<Bound>,
}

/// A control, and the key of the scenario that it sets.
#[derive(Serialize)]
struct Bound {
    path: Vec<Json>,
    control: Control,
    /// A skill's control shows its whole bonus. This is the part that comes from scores and training, and not the key.
    base: Option<i64>,
}

/// For the first strategy that does the activity and nothing else, and the first character who follows it.
pub fn controls(scenario: &Scenario, book: &Name, activity: &Name) -> Option<Trial> {
    let does_only =
        |it: &Strategy| matches!(&it.steps[..], [only] if only.rulebook == *book && only.activity == *activity);
    let case = scenario.cases().into_iter().find(|case| does_only(&case.strategy))?;
    let (book, strategy) = (scenario.library.get(book)?, case.strategy.name.clone());
    let option = |control: Control| Bound { path: option_path(&strategy, 0, &control.name), control, base: None };
    // The answer says what is wrong with a value, and the box must stay so that it can be put right.
    let step = &case.strategy.steps[0];
    let usual = || form::options(&case, &Step { options: Vec::new(), ..step.clone() });
    let options = form::options(&case, step).or_else(|_| usual()).unwrap_or_default().into_iter().map(option).collect();
    let sheet = sheet(scenario, &case, book, book.activities.get(activity)?);
    Some(Trial { strategy, character: case.character.name, options, sheet })
}

/// Removes each of a scenario's values that was for something that a rulebook declared `before`, and does not `now`.
pub fn left_over(scenario: &Scenario, before: &Rulebook, now: &Rulebook) -> Vec<Change> {
    let mut paths = Vec::new();
    for strategy in &scenario.strategies {
        for (place, step) in strategy.steps.iter().enumerate().filter(|(_, step)| step.rulebook == now.name) {
            let Some(activity) = now.activities.get(&step.activity) else { continue };
            let is_gone = |name: &&Name| activity.options.iter().all(|option| option.name.name != **name);
            let gone = step.options.iter().map(|(word, _)| &word.name).filter(is_gone);
            paths.extend(gone.map(|name| option_path(&strategy.name, place, name)));
        }
    }
    for who in &scenario.characters {
        let numbers = before.possessions.keys().filter(|name| !now.possessions.contains_key(*name));
        paths.extend(numbers.map(|name| keys(&["characters", &who.name, name])));
        let skills = before.skills.keys().filter(|name| !now.skills.contains_key(*name));
        paths.extend(skills.map(|name| keys(&["characters", &who.name, "bonuses", name])));
    }
    paths.into_iter().map(|path| Change::new(path, Json::Null)).collect()
}

fn keys(names: &[&str]) -> Vec<Json> {
    names.iter().map(|name| Json::from(*name)).collect()
}

fn option_path(strategy: &str, step: usize, option: &str) -> Vec<Json> {
    Change::of_step(strategy, step, &["with", option], Json::Null).path
}

fn sheet(scenario: &Scenario, case: &Case, book: &Arc<Rulebook>, activity: &Activity) -> Vec<Bound> {
    let (effects, who) = (scenario.library.effects(book, activity), &case.character.name);
    let value = |case: &Case, formula: String| {
        let formula = parse_expression(&Span::whole("", formula)).ok()?;
        downtime_engine::value_for(case, book, &formula).ok()?.amount().ok()?.number.to_whole()
    };
    let bonus = |label: &str, key: &str, whole: i64, base: i64| {
        let (value, stops) = (format!("{whole:+}"), USUAL_BONUSES.map(|bonus| format!("{bonus:+}")).collect());
        let control = Control { name: label.to_owned(), about: None, value, choices: Vec::new(), stops };
        Bound { path: keys(&["characters", who, "bonuses", key]), control, base: Some(base) }
    };
    let skill = |name: &Name| {
        let mut unaided = case.clone();
        unaided.character.edit(|sheet| drop(sheet.bonuses.shift_remove(name)));
        let [whole, base] = [case, &unaided].map(|case| value(case, format!("bonus({name})")));
        Some(bonus(name, name, whole?, base?))
    };
    // Every check reads the level, which is worth a control only where the activity's own lines do.
    let lines = Vec::from_iter(activity.body.iter().flat_map(Statement::flattened).map(|line| line.span.text()));
    let number = |name: &Name| {
        let declared = book.ability(name).or(book.possessions.get(name))?;
        let mut control = form::number(scenario, &case.character, declared);
        let path = keys(&["characters", who, &control.name]);
        match declared.kind {
            PossessionKind::Ability => {
                let modifier = value(case, format!("modifier({name})")).map(|it| format!(" ({it:+})"));
                control.name = control.about.take().unwrap_or(control.name) + &modifier.unwrap_or_default();
            }
            PossessionKind::Number if lines.iter().any(|line| line.contains(&**name)) => {}
            _ => return None,
        }
        Some(Bound { path, control, base: None })
    };
    let takes_bonus = |name: &Name| book.skills.contains_key(name) && effects.reads(&Input::FlatBonus);
    let named = effects.names.iter().filter_map(|name| if takes_bonus(name) { skill(name) } else { number(name) });
    // A check of no named skill takes only the bonus that goes to every check.
    let unnamed = (effects.reads(&Input::FlatBonus) && !effects.names.iter().any(takes_bonus)).then(|| {
        let given = case
            .character
            .bonuses
            .get("all")
            .map_or(Some(0), |bonus| amount_of(bonus, &scenario.library).ok()?.number.to_whole());
        Some(bonus("Check bonus", "all", given?, 0))
    });
    named.chain(unnamed.flatten()).collect()
}
