//! What can be done with an answer. The page shows each offer as a button.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::edit::{self, Change};
use crate::house_rule::{Found, name_from};
use downtime_analysis::Slot;
use downtime_analysis::audit::{Audit, Finding};
use downtime_analysis::best::{Best, Search};
use downtime_analysis::request::Answered;
use downtime_analysis::starter::seen_from;
use downtime_analysis::tune::{HouseRule, Tuning};
use downtime_report::content::{finding_heading, scenario_of};
use downtime_rules::language::Name;
use downtime_rules::scenario::{Files, Scenario, Step, is_builtin};

#[derive(Serialize)]
pub struct Offer {
    label: String,
    /// The heading of the finding that it is for, or none if it is for the verdict.
    finding: Option<String>,
    #[serde(flatten)]
    deed: Deed,
}

#[derive(Serialize)]
#[serde(tag = "deed", rename_all = "snake_case")]
enum Deed {
    /// Changes the open scenario.
    Change { changes: Vec<Change> },
    /// Opens a new scenario beside the open one, under a free name like this.
    Show { name: String, text: String },
    /// Starts a house rule there.
    Keep { name: String, found: Found },
}

/// `open` is the scenario that is open in Set-up, and `asked` that scenario as the request read it.
pub fn of(answered: &Answered, asked: Option<&Scenario>, open: &Path, files: &dyn Files) -> Vec<Offer> {
    match (answered, asked) {
        (Answered::Tune(tuning), Some(scenario)) if tuning.met && !tuning.is_unchanged() => {
            tuned_house_rule(tuning, scenario, open, files).into_iter().chain(tuned_value(tuning, scenario)).collect()
        }
        (Answered::Best(best), Some(scenario)) => strategies(best, scenario),
        (Answered::Audit(audit), _) => {
            audit.findings.iter().zip(1..).flat_map(|(it, rank)| for_finding(audit, it, rank, open)).collect()
        }
        _ => Vec::new(),
    }
}

/// The first name like this that is free.
fn unused(name: &str, is_taken: impl Fn(&Name) -> bool) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name| !is_taken(&Name::new(name))).unwrap_or_default()
}

/// Only a ruling or a table can be a house rule.
fn tuned_house_rule(tuning: &Tuning, scenario: &Scenario, open: &Path, files: &dyn Files) -> Option<Offer> {
    let name = unused(&format!("tuned {}", tuning.vary.label), |name| scenario.library.get(name).is_some());
    let name = name_from(&name).to_string();
    let rule = HouseRule::new(tuning, scenario, &open.with_file_name(format!("{name}.md"))).ok()?;
    let found = Found {
        rulebook: rule.text,
        parent: rule.parent.to_string(),
        scenario: files.read(open).ok()?.text().to_owned(),
        strategy: tuning.strategy.clone(),
    };
    Some(Offer { label: "Keep as a house rule".into(), finding: None, deed: Deed::Keep { name, found } })
}

/// A table's cell has no place in a scenario.
fn tuned_value(tuning: &Tuning, scenario: &Scenario) -> Option<Offer> {
    let text = &tuning.nearest.text;
    let value = || text.parse::<i64>().map_or_else(|_| json!(text), Json::from);
    let changes = match &tuning.vary.slot {
        Slot::Ruling { rulebook, name } => vec![Change::new(["rulings", rulebook, name], value())],
        Slot::Character(key) => {
            let set = |who| Change::new(["characters", who].into_iter().chain(key.split('.')), value());
            scenario.characters.iter().map(|who| set(&*who.name)).collect()
        }
        Slot::Option { name, .. } => {
            let has_it = |step: &Step| {
                let activity = scenario.library.get(&step.rulebook).and_then(|it| it.activities.get(&step.activity));
                activity.is_some_and(|it| it.options.iter().any(|option| option.name.name == *name))
            };
            let steps = &scenario.strategies.iter().find(|it| it.name == tuning.strategy)?.steps;
            let places = (0..steps.len()).filter(|&place| has_it(&steps[place]));
            places.map(|place| Change::of_step(&tuning.strategy, place, &["with", name], value())).collect()
        }
        _ => return None,
    };
    Some(Offer { label: "Use it in this scenario".into(), finding: None, deed: Deed::Change { changes } })
}

/// Each character's winner, and any plain strategy that is told beside it.
fn strategies(best: &Best, scenario: &Scenario) -> Vec<Offer> {
    let mut offers = Vec::new();
    for search in &best.searches {
        let whole = json!(search.scenario.as_ref().and_then(|text| text.parse::<toml::Table>().ok()));
        for (kind, strategy) in whole["strategies"].as_object().into_iter().flatten() {
            // A strategy's dice come from its name, so under its own it gives the very same figures.
            let name = unused(kind, |name| scenario.strategies.iter().any(|it| Name::new(&it.name) == *name));
            let mut changes = vec![Change::new(["strategies", &name], strategy.clone())];
            changes.extend(settings(search, &whole, scenario));
            let mut label = format!("Add the {kind} strategy");
            if best.searches.len() > 1 {
                changes.push(Change::new(["strategies", &name, "characters"], [&*search.character]));
                label += &format!(" for {}", search.character);
            }
            offers.push(Offer { label, finding: None, deed: Deed::Change { changes } });
        }
    }
    offers
}

/// What the search's `whole` scenario settles that the open one leaves to its defaults, and the figures depend on.
fn settings(search: &Search, whole: &Json, open: &Scenario) -> Vec<Change> {
    // Left to itself, a strategy that runs out of steps has a far longer horizon than it was judged by.
    let runs_out = search.ranking[0].variant.steps.iter().all(|step| step.times.is_some());
    let needed = [("trials", open.trials.is_none()), ("horizon", open.horizon.is_none() && runs_out)];
    let needed = needed.into_iter().filter(|(key, is_needed)| *is_needed && !whole[key].is_null());
    needed.map(|(key, _)| Change::new([key], whole[key].clone())).collect()
}

fn for_finding(audit: &Audit, finding: &Finding, rank: usize, open: &Path) -> Vec<Offer> {
    let (run, heading) = (&finding.evidence[0], finding_heading(finding, rank));
    let own = run.variant.library().books().filter(|book| !is_builtin(&book.name));
    let rulebooks = Vec::from_iter(own.map(|book| seen_from(open, Path::new(&book.span.source.name))));
    let changes = [
        Change::new(["title"], heading.trim_start_matches(&format!("{rank}. "))),
        Change::new(["rulebooks"], Some(rulebooks).filter(|all| !all.is_empty())),
    ];
    let Some(text) = scenario_of(audit, run).and_then(|text| edit::apply(&text, &changes).ok()) else {
        return Vec::new();
    };
    let (parent, activity) = finding.activities()[0];
    let offer = |label: &str, deed| Offer { label: label.into(), finding: Some(heading.clone()), deed };
    let keep = audit.house_rule([finding]).zip(run.variant.case().ok()).map(|(rulebook, case)| {
        let strategy = case.strategy.name;
        let found = Found { rulebook, parent: parent.to_string(), scenario: text.clone(), strategy };
        offer("Keep the cure as a house rule", Deed::Keep { name: format!("mended_{activity}"), found })
    });
    keep.into_iter().chain([offer("Show its run", Deed::Show { name: format!("{activity}_finding"), text })]).collect()
}
