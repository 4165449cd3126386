//! The level at which a campaign finishes each of its projects.

use super::cases::{Case, Counted, in_common, ranked, read_out};
use crate::chart::{Axis, Estimate};
use crate::content::amounts::or_blank;
use crate::content::charts::dots;
use crate::content::columns::{grouped, table_of};
use crate::content::phrases::{capitalised, listed, names, only_if, percentage};
use crate::content::prose::strong;
use crate::{Chart, Table, Text};
use downtime_analysis::thresholds::{RELIABLE, ROUNDING};
use downtime_analysis::{ByFigure, Counter, distinct};
use downtime_engine::Level;
use downtime_rules::quantity::display::{fixed, share};

const MOST_PROJECTS: usize = 8;
/// The most characters that have a sentence each.
const MOST_CHARACTERS: usize = 3;
/// Cases tie unless one finishes a project sooner by this part of a level.
const TIE: f64 = 0.1;
/// A chart with more rows than this counts each case's projects instead.
const MOST_ROWS: usize = 16;

/// Something that is done once: a strategy's goal, a milestone, or the one item of its kind that a goal makes.
pub struct Project<'a> {
    /// Of its tally or its stock. `None` for the goal.
    pub name: Option<&'a str>,
    label: String,
}

/// Those that some case finishes, the soonest first. The goal is left out if it is one of several others.
pub fn of<'a>(cases: &[&Case<'a>]) -> Vec<Project<'a>> {
    let is_once = |(case, it): &Counted| it.is_milestone() || (case.result.has_goal && it.is_one_item());
    let once = in_common(cases).into_iter().filter(|counted| counted.iter().all(is_once));
    let found = once.map(|counted| Project { name: Some(counted[0].1.name), label: counted[0].1.label() });
    let done = |it: &Project| cases.iter().flat_map(|case| it.shares(case)).map(|(_, share)| share).sum::<f64>();
    let mut projects = found.sorted_by_figure(|it| -done(it));
    projects.truncate(MOST_PROJECTS);
    let goal = Project { name: None, label: "the goal".to_owned() };
    let reaching = || cases.iter().filter(|case| case.figures.finished.p > 0.0);
    let is_goal = |it: &Project, case: &Case| {
        let mut levels = case.figures.levels.iter();
        levels.all(|level| (it.share_at(level) - goal.share_at(level)).abs() < 1.0 - RELIABLE)
    };
    let is_told = projects.len() > 1 && reaching().all(|case| projects.iter().any(|it| is_goal(it, case)));
    if cases.iter().any(|case| case.result.has_goal) && !is_told {
        projects.push(goal);
    }
    projects
}

impl Project<'_> {
    fn share_at(&self, level: &Level) -> f64 {
        let Some(name) = self.name else { return level.finished.p };
        let held = || level.stocks.get(name).map_or(0.0, |stock| stock.end.mean);
        level.tallies.get(name).map_or_else(held, |tally| tally.any)
    }

    /// The share of trials that have finished it, by level. Empty if the case has no such project.
    fn shares(&self, case: &Case) -> Vec<(u32, f64)> {
        let has_it = self.name.map_or(case.result.has_goal, |name| Counter::named(case.figures, name).is_some());
        let levels = case.figures.levels.iter().filter(|_| has_it);
        levels.map(|level| (level.level, self.share_at(level))).collect()
    }

    /// The levels by which 1 trial in 20, half of them, and 19 in 20 have finished it, if they do.
    fn levels(&self, case: &Case) -> [Option<u32>; 3] {
        let shares = self.shares(case);
        [0.05, 0.5, 0.95].map(|wanted| Some(shares.iter().find(|(_, share)| *share >= wanted - ROUNDING)?.0))
    }

    /// "6", "6 (4 to 9)" or "30% by 11".
    fn cell(&self, case: &Case) -> Option<String> {
        let &(last, done) = self.shares(case).last()?;
        Some(match self.levels(case) {
            [Some(low), Some(half), Some(high)] if low == high => half.to_string(),
            [Some(low), Some(half), Some(high)] => format!("{half} ({low} to {high})"),
            [Some(low), Some(half), None] => format!("{half} ({low} to over {last})"),
            _ if done > 0.0 => format!("{} by {last}", share(done)),
            _ => format!("not by {last}"),
        })
    }

    fn clause(&self, case: &Case) -> Option<Text> {
        let (&(last, done), label) = (self.shares(case).last()?, &self.label);
        let label = if self.name.is_some() { format!("“{label}”") } else { label.clone() };
        let level = |level: u32| strong(format!("level {level}"));
        Some(match self.levels(case) {
            [low, Some(half), high] if low == high => text!("{label} at {}", level(half)),
            [_, Some(half), Some(high)] if half == high => text!("{label} by {} in 19 trials in 20", level(half)),
            [_, Some(half), Some(high)] => {
                text!("{label} by {} in half of the trials (19 in 20 by level {high})", level(half))
            }
            [_, Some(half), None] => text!("{label} by {} in half of the trials", level(half)),
            _ => text!("{label} by level {last} with a chance of {}", share(done)),
        })
    }
}

/// How many of the projects an average trial has finished by a level.
fn finished_by(projects: &[Project], level: &Level) -> f64 {
    projects.iter().map(|project| project.share_at(level)).sum()
}

/// When one case finishes each project, or how several cases compare.
pub fn sentence(projects: &[Project], cases: &[&Case]) -> Option<Text> {
    let first = projects.first()?;
    if let [case] = cases {
        return Some(text!("It finishes {}.", listed(projects.iter().filter_map(|project| project.clause(case)))));
    }
    if projects.len() == 1 {
        let mean = |case: &&&Case| first.shares(case).iter().map(|(_, share)| 1.0 - share).sum::<f64>();
        let ranked = cases.iter().filter(|case| !first.shares(case).is_empty()).sorted_by_figure(mean);
        let said = |case: &Case| Some(text!("{} finishes {}", strong(case.spoken()), first.clause(case)?));
        let latest = text!(" At the latest, {}.", said(ranked.last()?)?);
        return Some(text!("At the soonest, {}.{}", said(ranked.first()?)?, only_if(ranked.len() > 1, latest)));
    }
    // Characters can have campaigns of their own, at different paces.
    let mut groups = grouped(cases.iter().map(|case| (&*case.result.character, *case)));
    if !(2..=MOST_CHARACTERS).contains(&groups.len()) {
        groups = grouped(cases.iter().map(|case| ("", *case)));
    }
    let opening = text!("The projects are {}.", listed(projects.iter().map(|it| &it.label)));
    Some(groups.iter().map(|(character, cases)| progress(projects, character, cases)).fold(opening, Text::then))
}

/// " By level 17, Brisk finishes 2 to 3 of them", and which case is ahead. With no `character`, it is about them all.
fn progress(projects: &[Project], character: &str, cases: &[&Case]) -> Text {
    let ends = Vec::from_iter(cases.iter().filter_map(|case| case.figures.levels.last()));
    let counts = ends.iter().map(|it| finished_by(projects, it)).sorted_by_figure(|count| *count);
    let counts = distinct(counts.first().into_iter().chain(counts.last()).map(|count| fixed(*count, 1))).join(" to ");
    let last_level = ends.iter().map(|it| it.level).max().unwrap_or_default();
    let ahead = |case: &Case| case.figures.levels.iter().map(|level| finished_by(projects, level)).sum::<f64>();
    let ranked = cases.iter().sorted_by_figure(|case| -ahead(case));
    let tied = |with: &Case| {
        let tied = ranked.iter().filter(|case| (ahead(case) - ahead(with)).abs() < TIE);
        names(tied.map(|case| if character.is_empty() { &case.name } else { &case.result.strategy }))
    };
    let (first, last) = (ranked[0], ranked[ranked.len() - 1]);
    let order = only_if(
        ahead(first) - ahead(last) >= 2.0 * TIE,
        text!(", soonest with {} and latest with {}", tied(first), tied(last)),
    );
    let who = if character.is_empty() { "the average trial".into() } else { strong(capitalised(character)) };
    text!(" By level {last_level}, {} finishes {} of them{}.", who, strong(counts), order)
}

/// "2 (rare item)": how many an average trial has finished, and the last that most have.
pub fn count_cell(projects: &[Project], level: &Level) -> String {
    fixed(finished_by(projects, level), 1) + &latest(projects, level).map(|it| format!(" ({it})")).unwrap_or_default()
}

fn latest(projects: &[Project], level: &Level) -> Option<String> {
    projects.iter().rfind(|project| project.share_at(level) >= 0.5 - ROUNDING).map(|project| project.label.clone())
}

pub const HOW_TO_READ: &str = "The level by which half of the trials have finished each project. Where luck matters, \
                               the levels between which 9 in 10 do so follow in brackets.";

pub fn table(projects: &[Project], cases: &[&Case]) -> Table {
    let rows = table_of(cases.iter().copied()).left("Case", |case| &case.name);
    projects.iter().fold(rows, |rows, it| rows.right(capitalised(&it.label), |case| or_blank(it.cell(case)))).built
}

pub fn by_level(projects: &[Project], case: &Case) -> Table {
    let rows = table_of(&case.figures.levels).right("Level", |level| level.level.to_string());
    let cell = |project: &Project, level: &Level| match project.share_at(level) {
        done if project.name.is_none() && done > 0.0 => percentage(level.finished),
        done => share(done),
    };
    projects.iter().fold(rows, |rows, it| rows.right(capitalised(&it.label), |level| cell(it, level))).built
}

pub fn chart(projects: &[Project], cases: &[&Case]) -> Option<Chart> {
    let row = |project: &Project, case: &Case| {
        let label = capitalised(&project.label);
        let name = if cases.len() > 1 { &case.name } else { &label };
        let row = match project.levels(case).map(|level| level.map(f64::from)) {
            [Some(low), Some(half), high] => {
                Estimate { range: Some((low, high.unwrap_or(f64::INFINITY))), ..Estimate::new(name, half) }
            }
            _ => Estimate::missing(name, project.cell(case)?),
        };
        let group = (cases.len() > 1 && projects.len() > 1).then_some(label);
        Some(Estimate { colour: case.colour.clone(), group, ..row })
    };
    let rows = Vec::from_iter(projects.iter().flat_map(|it| cases.iter().filter_map(|case| row(it, case))));
    if rows.len() > MOST_ROWS {
        return counts(projects, cases);
    }
    let [first, last] = [1.0, -1.0].map(|sign| rows.iter().filter_map(|it| it.value).min_by_figure(|it| sign * it));
    let (first, last) = first.zip(last).filter(|_| rows.len() > 1)?;
    let when = if first == last { format!("at level {first}") } else { format!("from level {first} to level {last}") };
    let title = format!("The projects that most trials finish are done {when}");
    let alt = format!("{title}. The table of levels has every figure.");
    let note = "The point is the level by which half of the trials finish, and the pale bar holds 9 in 10 of them.";
    Some(Chart::new(title, alt, dots(Axis::number("Level"), rows)).note(note))
}

/// How many projects each case has finished when its campaign ends, with each character's cases together.
fn counts(projects: &[Project], cases: &[&Case]) -> Option<Chart> {
    let done = |case: &Case| case.figures.levels.last().map_or(0.0, |level| finished_by(projects, level));
    let groups = grouped(cases.iter().map(|case| (&case.result.character, *case)));
    let ranked = Vec::from_iter(groups.values().flat_map(|own| ranked(own, |case| -done(case))));
    let row = |case: &&Case| Estimate {
        colour: case.colour.clone(),
        group: (groups.len() > 1).then(|| case.result.character.clone()),
        remark: case.figures.levels.last().and_then(|level| latest(projects, level)),
        ..Estimate::new(&case.result.strategy, (done(case) * 10.0).round() / 10.0)
    };
    let [least, most] = [1.0, -1.0].map(|sign| cases.iter().map(|it| done(it)).min_by_figure(|it| sign * it));
    let (least, most) = least.zip(most).filter(|(least, most)| most - least >= TIE)?;
    let title = format!("A campaign ends with {} to {} of its projects done", fixed(least, 1), fixed(most, 1));
    let alt = read_out("Projects finished", &ranked, |case| fixed(done(case), 1));
    let note = "The point is the average. In brackets is the latest project that most campaigns finish.";
    Some(Chart::new(title, alt, dots(Axis::number("Projects finished"), ranked.iter().map(row))).note(note))
}
