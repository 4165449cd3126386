//! A campaign, level by level: wealth against the typical wealth, each measure, and the projects.

use std::collections::BTreeSet;

use super::cases::{Case, Cases, for_panels, in_common};
use super::projects::{self, Project};
use crate::chart::{Axis, Curve};
use crate::content::Length;
use crate::content::amounts::{Wording, or_blank, spread, unsigned, usual_range};
use crate::content::charts::{add_charts, lines};
use crate::content::columns::{Columns, table_of};
use crate::content::counters;
use crate::content::phrases::{capitalised, joined, only_if, spoken};
use crate::content::prose::strong;
use crate::{Chart, Document, Table, Text};
use downtime_analysis::thresholds::is_gain;
use downtime_analysis::{ByFigure, Counter, distinct};
use downtime_engine::Level;
use downtime_engine::stats::{Estimate, Measure};
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::{Units, share};

/// The most stocks and tallies that are told by level.
const MOST_MEASURES: usize = 3;

/// The cases that are campaigns.
struct Campaigns<'c, 'a> {
    units: &'a Units,
    cases: Vec<&'c Case<'a>>,
    /// The levels at which they are set side by side.
    marks: Vec<u32>,
    projects: Vec<Project<'a>>,
    /// Each as the first case that changes it leaves it, with any score first.
    measures: Vec<Counter<'a>>,
}

/// A report leaves wealth to its section, unless that is what the cases are judged by.
pub fn sentences(cases: &Cases, length: Length) -> Vec<Text> {
    let Some(all) = Campaigns::new(cases) else { return Vec::new() };
    projects::sentence(&all.projects, &all.cases)
        .into_iter()
        .chain(all.wealth_sentence().filter(|_| !length.is_full() || !cases.earners().is_empty()))
        .collect()
}

/// The chart that tells most: the lead or the projects by level, or else the wealth.
pub fn key_chart(cases: &Cases) -> Option<Chart> {
    let all = Campaigns::new(cases)?;
    let lead =
        all.measures.first().filter(|it| all.cases.iter().any(|case| case.leads_with(it) && !case.result.is_project()));
    match lead {
        Some(lead) => all.measure_chart(lead),
        None if all.cases.iter().any(|case| case.result.is_project()) => projects::chart(&all.projects, &all.cases),
        None if all.cases.len() == 1 => all.wealth_chart(),
        None => None,
    }
}

pub fn section(document: &mut Document, cases: &Cases, length: Length) {
    let Some(all) = Campaigns::new(cases) else { return };
    let charts = |document: &mut Document, chart: Option<Chart>| {
        let fresh = chart.filter(|chart| length.is_full() && !document.shows(chart));
        add_charts(document, fresh);
    };
    let several = all.cases.len() > 1;
    document.section("Level by level");
    all.wealth_sentence()
        .filter(|_| length.is_full() && cases.earners().is_empty())
        .into_iter()
        .fold(&mut *document, Document::paragraph);
    if let [case] = all.cases[..] {
        if all.has_wealth() || !all.measures.is_empty() {
            document.paragraph(all.how_to_read()).table(all.of_one(case, length));
        }
        if !all.projects.is_empty() {
            document
                .paragraph("The share of trials that have finished:")
                .table(projects::by_level(&all.projects, case));
        }
    }
    if several && !all.projects.is_empty() {
        document.paragraph(projects::HOW_TO_READ).table(projects::table(&all.projects, &all.cases));
    }
    // A report tells only the first of these in its body: the projects, the lead, or the wealth.
    let mut told = usize::from(!all.projects.is_empty());
    let mut next = |document: &mut Document| {
        if told == 1 && length.is_full() {
            document.appendix("More, level by level");
        }
        told += 1;
    };
    if several && all.projects.len() > 1 {
        next(document);
        let count = |level: &Level| Some(projects::count_cell(&all.projects, level));
        document
            .paragraph("How many projects an average trial has finished, and the latest that most trials have:")
            .table(all.side_by_side(count));
    }
    for measure in &all.measures {
        next(document);
        if several {
            let table = all.side_by_side(|level| all.measure_cell(measure, level));
            document.paragraph(format!("{}, on average:", capitalised(&measure.label()))).table(table);
        }
        charts(document, all.measure_chart(measure));
    }
    if all.has_wealth() {
        next(document);
        if several {
            document.paragraph(all.how_to_read()).table(all.wealth_table());
        }
        charts(document, all.wealth_chart());
        if several && all.has_loot() {
            let table = all.side_by_side(|level| Some(all.downtime_cell(level)));
            document
                .paragraph("What downtime has added or taken, with any gain as a share of that wealth:")
                .table(table);
        }
    }
}

/// Coin and goods that have been gained, with loot.
fn wealth(level: &Level) -> &Measure {
    level.net_worth.as_ref().unwrap_or(&level.gold)
}

/// The part of that which is not loot.
fn from_downtime(level: &Level) -> Estimate {
    level.earned_worth.as_ref().or(level.earned.as_ref()).unwrap_or(wealth(level)).estimate()
}

/// `None` unless both downtime and loot have added something.
fn downtime_share(level: &Level) -> Option<f64> {
    Some(from_downtime(level))
        .filter(is_gain)
        .map(|added| added.mean / wealth(level).mean)
        .filter(|it| *it > 0.0 && *it <= 1.0 + 1e-9)
}

/// If the curve that ends highest is behind for most of the way: the last one that it passes, and where.
fn overtaking(curves: &[Curve]) -> Option<(&str, f64)> {
    let top = curves.iter().max_by_figure(|it| it.points[it.points.len() - 1].1.abs())?;
    let passed = curves.iter().filter(|it| it.points.len() == top.points.len()).filter_map(|other| {
        let is_behind = |(own, theirs): (&(f64, f64), &(f64, f64))| own.1 >= 0.0 && own.1 < theirs.1;
        let behind = Vec::from_iter(top.points.iter().zip(&other.points).map(is_behind));
        let level = top.points.get(behind.iter().rposition(|it| *it)? + 1)?.0;
        (2 * behind.iter().filter(|it| **it).count() > behind.len()).then_some((&*other.name, level))
    });
    passed.max_by_figure(|it| it.1)
}

fn measure_at<'l>(measure: &Counter, level: &'l Level) -> Option<&'l Measure> {
    level.stocks.get(measure.name).map(|it| &it.end).or_else(|| Some(&level.tallies.get(measure.name)?.count))
}

impl<'c, 'a> Campaigns<'c, 'a> {
    fn new(all: &'c Cases<'a>) -> Option<Self> {
        let cases = Vec::from_iter(all.all.iter().filter(|case| !case.figures.levels.is_empty()));
        let marks = BTreeSet::from_iter(cases.iter().flat_map(|case| case.result.landmarks.levels.clone()));
        let projects = projects::of(&cases);
        let mut measures = in_common(&cases);
        measures.retain(|counted| {
            let is_project = projects.iter().any(|project| project.name == Some(counted[0].1.name));
            !is_project
                && counted
                    .iter()
                    .any(|(case, it)| it.tally.is_none() || case.leads_with(it) || it.dimension != Dimension::MONEY)
        });
        measures.sort_by_key(|counted| !counted.iter().any(|(case, it)| case.leads_with(it)));
        let measures = measures.iter().take(MOST_MEASURES).map(|counted| counted[0].1).collect();
        (!cases.is_empty()).then(|| Self { units: all.units, marks: Vec::from_iter(marks), cases, projects, measures })
    }

    fn levels(&self) -> impl Iterator<Item = &'a Level> {
        self.cases.iter().flat_map(|case| &case.figures.levels)
    }

    fn has_wealth(&self) -> bool {
        self.levels().any(|level| !wealth(level).is_zero())
    }

    fn has_loot(&self) -> bool {
        self.cases.iter().any(|case| case.has_loot())
    }

    /// `None` if the game has none, or the cases do not agree on it.
    fn typical(&self, level: u32) -> Option<f64> {
        let mut each = self.cases.iter().filter_map(|case| case.result.landmarks.typical_wealth.get(&level));
        each.next().copied().filter(|first| each.all(|other| other == first))
    }

    fn has_typical(&self) -> bool {
        self.has_wealth() && self.levels().any(|level| self.typical(level.level).is_some())
    }

    fn how_to_read(&self) -> String {
        let goods =
            only_if(self.levels().any(|level| level.net_worth.is_some()), ", counting finished goods at their worth");
        let typical = only_if(self.has_typical(), " The typical wealth is what adventuring usually brings in by then.");
        let wealth = format!(" Wealth is what has been gained since the campaign began{goods}.{typical}");
        format!("Averages as each level's downtime ends.{}", only_if(self.has_wealth(), wealth))
    }

    fn wealth_sentence(&self) -> Option<Text> {
        let units = self.units;
        let ends = self.cases.iter().filter_map(|case| Some((*case, case.figures.levels.last()?)));
        let ranked = ends.filter(|_| self.has_wealth()).sorted_by_figure(|it| from_downtime(it.1).mean);
        let ((poorest, least), (richest, most)) = (*ranked.first()?, *ranked.last()?);
        let against =
            |level: &Level| self.typical(level.level).map(|it| format!(", against a typical {}", units.money(it)));
        let effect = |level: &Level| {
            let (added, whole) = (from_downtime(level), units.gold(wealth(level).estimate()));
            let (verb, link) = if added.mean < 0.0 { ("costs", "") } else { ("adds", " to wealth") };
            let part = match downtime_share(level) {
                _ if !self.has_loot() => Text::new(),
                Some(part) => text!(", or {} of the {whole} gained", strong(share(part))),
                None => text!(", which leaves {whole}"),
            };
            let (amount, against, last) =
                (strong(units.gold(unsigned(added))), against(level).unwrap_or_default(), level.level);
            let link = if level.net_worth.is_some() { " in coin and goods" } else { link };
            text!("downtime {verb} {}{link} by level {last}{}", amount, part.plain(against))
        };
        let said = |case: &Case, level: &Level| text!("for {}, {}", strong(case.spoken()), effect(level));
        Some(match ranked.len() {
            1 => text!("In all, {}.", effect(most)),
            _ => text!("At best, {}. At worst, {}.", said(richest, most), said(poorest, least)),
        })
    }

    fn downtime_cell(&self, level: &Level) -> String {
        let part = downtime_share(level).map(|part| format!(" ({})", share(part)));
        self.units.gold(from_downtime(level)) + &part.unwrap_or_default()
    }

    fn measure_cell(&self, measure: &Counter, level: &Level) -> Option<String> {
        Some(counters::cell(self.units, measure, measure_at(measure, level)?.estimate()))
    }

    /// A row for each level.
    fn of_one(&self, case: &Case, length: Length) -> Table {
        let (units, has_wealth) = (self.units, self.has_wealth());
        let varies = has_wealth && length.is_full() && self.levels().any(|level| wealth(level).sd > 0.0);
        let table = table_of(&case.figures.levels).right("Level", |it| it.level.to_string()).right_if(
            length.is_full(),
            "Downtime so far",
            |it| units.time(it.day),
        );
        let with = |table: Columns<_, _>, measure: &Counter| {
            table.right(capitalised(&measure.label()), |it| or_blank(self.measure_cell(measure, it)))
        };
        let table = self
            .measures
            .iter()
            .fold(table, with)
            .right_if(has_wealth, "Wealth", |it| units.gold(wealth(it).estimate()))
            .right_if(varies, "9 in 10 trials", |it| spread(&units.money_unit(wealth(it).mean), wealth(it)))
            .right_if(self.has_typical(), "Typical", |it| or_blank(self.typical(it.level).map(|gp| units.money(gp))))
            .right_if(self.has_loot(), "From downtime", |it| self.downtime_cell(it));
        table.built
    }

    /// A row for each case, and a column for each of the levels that are compared.
    fn side_by_side(&self, cell: impl Fn(&Level) -> Option<String>) -> Table {
        let rows = table_of(self.cases.iter().copied()).left("Case", |case| &case.name);
        let at = |case: &Case, level| or_blank(case.figures.levels.iter().find(|it| it.level == level).and_then(&cell));
        self.marks.iter().fold(rows, |rows, &level| rows.right(format!("Level {level}"), |case| at(case, level))).built
    }

    fn wealth_table(&self) -> Table {
        let mut table = self.side_by_side(|level| Some(self.units.gold(wealth(level).estimate())));
        if self.has_typical() {
            let cells = self.marks.iter().map(|&level| or_blank(self.typical(level).map(|gp| self.units.money(gp))));
            table.row(["Typical wealth".to_owned()].into_iter().chain(cells));
        }
        table
    }

    /// A line for each case that has a `value`: a mean, with any range that holds 9 in 10 trials.
    fn chart(
        &self,
        y: Axis,
        value: impl Fn(&'a Level) -> Option<(Estimate, Option<(f64, f64)>)>,
        beside: Option<Curve>,
    ) -> Option<Chart> {
        let (shown, cut) = for_panels(&self.cases);
        let has_bands = shown.len() == 1;
        let curve = |case: &&Case<'a>| {
            let points = || case.figures.levels.iter().filter_map(|it| Some((f64::from(it.level), value(it)?)));
            let band = Vec::from_iter(points().filter_map(|(at, (_, usual))| usual.map(|(low, high)| (at, low, high))));
            let curve = Curve::new(&case.name, points().map(|(at, (it, _))| (at, it.mean)).collect());
            let curve = Curve { colour: case.colour.clone(), ..curve };
            if has_bands && band.iter().any(|(_, low, high)| low < high) { curve.band(band) } else { curve }
        };
        let curves = Vec::from_iter(shown.iter().map(curve).filter(|curve| curve.points.len() > 1));
        let end =
            |case: &&Case<'a>| case.figures.levels.last().and_then(|it| Some((case.spoken(), it.level, value(it)?.0)));
        let ends = shown.iter().filter_map(end).filter(|_| !curves.is_empty()).sorted_by_figure(|it| -it.2.mean.abs());
        let said = |(name, level, value): &(String, u32, Estimate)| {
            let whose = only_if(self.cases.len() > 1, format!(" for {name}"));
            format!("{} by level {level}{whose}", y.show(self.units, value.mean, value.margin()))
        };
        let is_alike = distinct(shown.iter().map(|case| &case.result.character)).len() == 1;
        let passes = overtaking(&curves)
            .filter(|_| is_alike)
            .map(|(next, level)| format!(", which passes {} only at level {level}", spoken(next)));
        let title = format!("{} comes to {}{}", y.label, said(ends.first()?), passes.unwrap_or_default());
        let alt = format!("{} comes to {}.", y.label, joined(ends.iter().map(said), "; "));
        let bands = only_if(curves.iter().any(|it| !it.bands.is_empty()), " Its band holds 9 in 10 trials.");
        let plot = lines(Axis::number("Level"), y, curves.into_iter().chain(beside));
        Some(Chart::new(title, alt, plot).note(format!("Each line is an average.{bands}{cut}")))
    }

    fn measure_chart(&self, measure: &Counter) -> Option<Chart> {
        let y = counters::axis(measure, capitalised(&measure.label()));
        self.chart(y, |level| measure_at(measure, level).map(|it| (it.estimate(), usual_range(it))), None)
    }

    fn wealth_chart(&self) -> Option<Chart> {
        let levels = BTreeSet::from_iter(self.levels().map(|level| level.level)).into_iter();
        let typical = levels.filter_map(|level| Some((f64::from(level), self.typical(level)?))).collect();
        let value = |level| Some((wealth(level).estimate(), usual_range(wealth(level))));
        self.chart(Axis::money("Wealth"), value, Some(Curve::new("Typical wealth", typical)))
    }
}
