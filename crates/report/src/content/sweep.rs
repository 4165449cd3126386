//! How a figure moves across the values of one or two parameters.

use super::charts::{add_charts, dot, dots, line, lines, parameter_axis};
use super::columns::{Columns, data_of, grouped};
use super::method::sampling;
use super::phrases::{capitalised, counted, listed, names, only_if, spoken};
use super::prose::{flag, strong};
use super::rulings::rests_on;
use super::{Length, readings, run};
use crate::chart::{Axis, Categories, Curve, Estimate, Plot};
use crate::{Chart, Data, Document, Table, Text};
use downtime_analysis::sweep::{Crossing, Sweep, Trend, Varied};
use downtime_analysis::{Figure, Reading, Unit, distinct};
use downtime_rules::quantity::display::Units;

/// A grid shows no more values of a parameter than this across the page, and spreads them evenly.
const MOST_COLUMNS: usize = 8;
const MOST_SENTENCES: usize = 12;
const MOST_CROSSINGS: usize = 6;
const MOST_PANELS: usize = 4;
/// A second parameter with this few values is drawn as curves, and not as a heat map.
const FEW_CURVES: usize = 6;

pub fn document(sweep: &Sweep, length: Length) -> Document {
    let units = &sweep.provenance.units;
    let nouns = listed([&sweep.figure].into_iter().chain(&sweep.also).map(|figure| readings::noun(units, figure)));
    let parameters = Vec::from_iter(sweep.vary.iter().map(|varied| &varied.parameter));
    let moves = if sweep.also.is_empty() { "moves" } else { "move" };
    let title = format!("How the {nouns} {moves} with {}", listed(parameters.iter().map(|it| &it.label)));
    let mut document = length.document(title, units);
    document.colours = distinct(sweep.results().map(|it| it.strategy.clone()).filter(|_| sweep.names.len() > 1));
    let mut add = |sweep: &Sweep| {
        let (unit, noun) = (sweep.cases.iter().find_map(|it| it.figure.unit), readings::noun(units, &sweep.figure));
        if !sweep.also.is_empty() {
            document.section(capitalised(&noun));
        }
        View { sweep, units, unit, noun, crossings: sweep.crossings() }.add_to(&mut document, length.is_full());
    };
    add(sweep);
    sweep.also.iter().for_each(|figure| add(&sweep.showing(figure)));
    document.paragraph(sampling(&sweep.provenance.trials, sweep.provenance.seed, "run"));
    rests_on(&mut document, sweep.cases.iter().map(|swept| &swept.result), &parameters, length);
    document
}

/// A row for each case and value: the parameters, the figures that are shown, and then all that `run` has.
pub fn data(sweep: &Sweep) -> Data {
    let mut data = data_of(0..sweep.cases.len());
    for (parameter, varied) in sweep.vary.iter().enumerate() {
        data = match varied.values.iter().all(|value| value.number.is_some()) {
            true => data.number(&varied.parameter.name, |place| sweep.values_at(place)[parameter].number),
            false => data.text(&varied.parameter.name, |place| &sweep.values_at(place)[parameter].text),
        };
    }
    let own = data.number("figure", |place| Some(sweep.cases[place].figure.value));
    let later = |data: Columns<usize, Data>, (number, figure): (u32, &Figure)| {
        data.number(&format!("figure_{number}"), |place: usize| Some(sweep.cases[place].also[figure].value))
    };
    let own = (2..).zip(&sweep.also).fold(own, later);
    own.built.beside(run::data(sweep.cases.iter().map(|swept| &swept.result)))
}

struct View<'a> {
    sweep: &'a Sweep,
    units: &'a Units,
    unit: Option<Unit>,
    noun: String,
    crossings: Vec<Crossing>,
}

/// A name, and the places of its runs among the sweep's.
type Series = (String, Vec<usize>);

impl<'a> View<'a> {
    fn add_to(&self, document: &mut Document, with_charts: bool) {
        let (sweep, cases) = (self.sweep, 0..self.sweep.names.len());
        let crossings = Vec::from_iter(self.crossings.iter().take(MOST_CROSSINGS).map(|it| self.crossing(it)));
        match &crossings[..] {
            _ if cases.len() == 1 => document.lead(self.sentence(0)),
            [] => document.lead(self.never_passes().unwrap_or_else(|| self.overview())),
            [first, rest @ ..] => document.lead(first.clone()).list(rest.to_vec()),
        };
        let sentences = cases.clone().take(MOST_SENTENCES).filter(|_| cases.len() > 1).map(|case| self.sentence(case));
        let heading = readings::heading(self.units, &sweep.figure, self.unit);
        let first = &sweep.vary[0];
        let Some(second) = sweep.vary.get(1) else {
            let series = |case: usize| (sweep.names[case].clone(), sweep.runs_of(case).collect());
            for own in self.panels().iter().filter(|_| with_charts) {
                let plot = self.curves(first, &Vec::from_iter(own.iter().map(|&case| series(case))));
                add_charts(document, self.chart(plot, own.iter().flat_map(|&case| sweep.runs_of(case))));
            }
            let mut series = Vec::from_iter(cases.clone().map(series));
            if let [(name, _)] = &mut series[..] {
                name.clone_from(&heading);
            }
            return self.add_grid(document.list(sentences), &heading, first, ("Case", &series));
        };
        document.list(sentences);
        let at_each = |case: usize| -> Vec<Series> {
            let runs_at = |place| sweep.runs_of(case).skip(place).step_by(second.values.len()).collect();
            (0..).zip(&second.values).map(|(at, it)| (it.text.clone(), runs_at(at))).collect()
        };
        let yardsticks =
            Vec::from_iter(cases.clone().map(|case| (case < MOST_SENTENCES).then(|| sweep.yardstick(case)).flatten()));
        for case in cases.clone() {
            if cases.len() > 1 {
                match sweep.also.is_empty() {
                    true if yardsticks.contains(&Some(case)) => document.appendix(&sweep.names[case]),
                    true => document.section(&sweep.names[case]),
                    false => document.subsection(&sweep.names[case]),
                };
            }
            if with_charts && case < MOST_SENTENCES && !yardsticks.contains(&Some(case)) {
                let mut plot = self.map(first, second, &at_each(case));
                if let Some(mark) = yardsticks[case] {
                    self.add_yardstick(&mut plot, mark, &at_each(mark));
                }
                add_charts(document, self.chart(plot, sweep.runs_of(case)));
            }
            let what = format!("{heading}, by {} and {}", first.parameter.label, second.parameter.label);
            self.add_grid(document, &what, first, (&capitalised(&second.parameter.label), &at_each(case)));
        }
    }

    /// The cases of each chart: one character's strategies, if there are a few characters with several each.
    fn panels(&self) -> Vec<Vec<usize>> {
        let by_character = grouped(self.sweep.results().enumerate().map(|(case, it)| (&it.character, case)));
        let is_split = by_character.len() <= MOST_PANELS && by_character.values().all(|own| own.len() > 1);
        if is_split { by_character.into_values().collect() } else { vec![(0..self.sweep.names.len()).collect()] }
    }

    /// Draws the yardstick among another case's curves, once for each way that it comes out.
    fn add_yardstick(&self, plot: &mut Plot, mark: usize, series: &[Series]) {
        let (sweep, Plot::Curves { curves, .. }) = (self.sweep, plot) else { return };
        let is_same = |(_, runs): &Series| {
            runs.iter().zip(&series[0].1).all(|(&a, &b)| !sweep.exceeds(a, b) && !sweep.exceeds(b, a))
        };
        let named = |(value, runs): &Series| (format!("{}, at {value}", sweep.names[mark]), runs.clone());
        let own = match series.iter().all(is_same) {
            true => vec![(sweep.names[mark].clone(), series[0].1.clone())],
            false => series.iter().map(named).collect(),
        };
        if let Plot::Curves { curves: more, .. } = self.curves(&sweep.vary[0], &own) {
            curves.extend(more);
        }
    }

    /// For a sweep in which every case is on the same side of its yardstick throughout.
    fn never_passes(&self) -> Option<Text> {
        let sweep = self.sweep;
        let cases = 0..sweep.names.len().min(MOST_SENTENCES + 1);
        let pairs = Vec::from_iter(cases.filter_map(|case| Some((case, sweep.yardstick(case)?))));
        let runs = || pairs.iter().flat_map(|&(case, mark)| sweep.runs_of(case).zip(sweep.runs_of(mark)));
        let side = match (runs().all(|(a, b)| sweep.exceeds(a, b)), runs().all(|(a, b)| sweep.exceeds(b, a))) {
            (true, false) => "above",
            (false, true) => "below",
            _ => return None,
        };
        let (whose, mark) =
            (names(pairs.iter().map(|it| &sweep.names[it.0])), &sweep.cases[pairs[0].1].result.strategy);
        Some(text!(
            "At every value tried, the {} for {} stays {side} that for {}.",
            &self.noun,
            whose,
            strong(spoken(mark))
        ))
    }

    /// "The pay for Fishing passes that for Working as Strength goes from 12 to 16.".
    fn crossing(&self, Crossing { passer, passed, between }: &Crossing) -> Text {
        let (sweep, [from, to]) = (self.sweep, between.map(|place| self.sweep.values_at(place)));
        let [passer, passed] = [passer, passed].map(|case| strong(spoken(&sweep.names[*case])));
        let at = sweep.vary.get(1).map(|second| format!(", if {} is {}", second.parameter.label, to[1].text));
        let (noun, label, from, to) = (&self.noun, &sweep.vary[0].parameter.label, &from[0].text, &to[0].text);
        text!(
            "The {noun} for {} passes that for {} as {label} goes from {from} to {to}{}.",
            passer,
            passed,
            at.unwrap_or_default()
        )
    }

    /// "level is 5 and dc is 15".
    fn place(&self, place: usize) -> String {
        let values = self.sweep.vary.iter().zip(self.sweep.values_at(place));
        listed(values.map(|(varied, value)| format!("{} is {}", varied.parameter.label, value.text))).to_string()
    }

    fn figure(&self, place: usize) -> &'a Reading {
        &self.sweep.cases[place].figure
    }

    /// What stands in the place of a figure that would mislead.
    fn instead(&self, place: usize) -> Option<String> {
        readings::instead(&self.sweep.figure, &self.sweep.cases[place].result)
    }

    fn amount(&self, place: usize) -> Text {
        strong(readings::phrase_with_margin(self.units, self.figure(place)))
    }

    fn reading(&self, place: usize) -> Text {
        self.amount(place).plain(format!(" when {}", self.place(place)))
    }

    fn overview(&self) -> Text {
        let (sweep, noun) = (self.sweep, &self.noun);
        let Some([least, most]) = sweep.extremes(0..sweep.cases.len()) else {
            return format!("No case has a {noun} to show at any of these values.").into();
        };
        let end = |place| text!("{} for {}", self.reading(place), strong(&sweep.names[place % sweep.names.len()]));
        text!("The {noun} runs from {} up to {}.", end(least), end(most))
    }

    fn sentence(&self, case: usize) -> Text {
        let sweep = self.sweep;
        let name = strong(&sweep.names[case]);
        let results = || sweep.runs_of(case).map(|place| &sweep.cases[place].result);
        let gap = match results().find_map(|result| result.ineligible.as_ref()) {
            Some(reason) => format!("the character {reason}"),
            None if results().any(|result| sweep.figure.cut_short(result).is_some()) => "too few trials finish".into(),
            None => format!("there is no {}", self.noun),
        };
        let at = |place| self.reading(place);
        let movement = match sweep.trend(case) {
            None => return text!("For {}, {gap}.", name),
            Some(Trend::Single(only)) => text!("is {}", at(only)),
            Some(Trend::Flat(first)) if self.figure(first).margin() == 0.0 => text!("stays at {}", self.amount(first)),
            Some(Trend::Flat(first)) => text!("shows no change beyond the margins. It is {}", at(first)),
            Some(Trend::Rises([first, last])) => text!("rises from {} to {}", at(first), at(last)),
            Some(Trend::Falls([first, last])) => text!("falls from {} to {}", at(first), at(last)),
            Some(Trend::Uneven([least, most])) => text!("is lowest, {}, and highest, {}", at(least), at(most)),
        };
        let mut text = text!("For {}, the {} {}.", name, &self.noun, movement);
        if let Some([from, to]) = sweep.breaks_even(case).map(|both| both.map(|it| &sweep.values_at(it)[0].text)) {
            let label = &sweep.vary[0].parameter.label;
            text = text.plain(format!(" It breaks even when {label} is between {from} and {to}."));
        }
        let missing = results().count() - sweep.known(case).len();
        text.plain(only_if(missing > 0, format!(" In {}, {gap}.", counted(missing, "other run"))))
    }

    /// The longer side runs down the page.
    fn add_grid(&self, document: &mut Document, what: &str, varied: &Varied, (kind, series): (&str, &[Series])) {
        let cell = |row: usize, column: usize| {
            let place = series[column].1[row];
            self.instead(place).unwrap_or_else(|| readings::cell_with_margin(self.units, self.figure(place)))
        };
        let values =
            (capitalised(&varied.parameter.label), varied.values.iter().map(|value| &value.text).collect::<Vec<_>>());
        let names = (kind.to_owned(), series.iter().map(|(name, _)| name).collect::<Vec<_>>());
        let is_wordy = names.1.iter().map(|name| name.len()).sum::<usize>() > 80 && self.sweep.vary.len() == 1;
        let is_turned = series.len() > varied.values.len().max(MOST_COLUMNS) || is_wordy;
        let (down, across) = if is_turned { (names, values) } else { (values, names) };
        let shown = across.1.len().min(MOST_COLUMNS);
        let columns: Vec<usize> = (0..shown).map(|column| column * (across.1.len() - 1) / (shown - 1).max(1)).collect();
        let mut table = columns.iter().fold(Table::new().left(down.0), |table, &column| table.right(across.1[column]));
        for (row, name) in down.1.into_iter().enumerate() {
            let cells = columns.iter().map(|&column| if is_turned { cell(column, row) } else { cell(row, column) });
            table.row([name.clone()].into_iter().chain(cells));
        }
        if shown < across.1.len() {
            let (all, download) = (across.1.len(), flag("--data", "the download of the figures"));
            document
                .paragraph(text!("{what}. The table shows {shown} of {all} columns, and {} has them all.", download));
        } else if series.len() > 1 {
            document.paragraph(format!("{what}:"));
        }
        document.table(table);
    }

    fn axis(&self, series: &[Series]) -> Axis {
        let axis = readings::axis(self.units, &self.sweep.figure, self.unit);
        let ends = self.sweep.extremes(series.iter().flat_map(|(_, points)| points).copied());
        let ends = ends.map(|ends| ends.map(|place| self.figure(place).value));
        let spans_much = ends.is_some_and(|[least, most]| least > 0.0 && most > 100.0 * least);
        if spans_much { axis.log() } else { axis }
    }

    fn curves(&self, varied: &Varied, series: &[Series]) -> Plot {
        let Some((x, by)) = parameter_axis(&varied.parameter.label, &varied.values) else {
            let rows = series.iter().flat_map(|(name, points)| {
                varied.values.iter().zip(points).map(move |(value, &place)| {
                    let missing = self.instead(place).map(|why| Estimate::missing(&value.text, why));
                    let row = missing.unwrap_or_else(|| dot(&value.text, *self.figure(place)));
                    if series.len() > 1 { row.group(name) } else { row }
                })
            });
            return dots(self.axis(series), rows);
        };
        let curve = |(name, points): &Series| {
            let known = varied.values.iter().zip(points).filter(|(_, place)| self.sweep.value(**place).is_some());
            let curve = line(name, known.filter_map(|(value, &place)| Some((value.number? * by, *self.figure(place)))));
            // A curve that is a whole case has its strategy's colour.
            let case =
                self.sweep.results().zip(&self.sweep.names).find(|(it, own)| *own == name && **own != it.character);
            Curve { colour: case.map(|(it, _)| it.strategy.clone()), ..curve }
        };
        lines(x, self.axis(series), series.iter().map(curve))
    }

    fn map(&self, first: &Varied, second: &Varied, series: &[Series]) -> Plot {
        if series.len() <= FEW_CURVES && parameter_axis("", &first.values).is_some() {
            let named =
                series.iter().map(|(value, points)| (format!("{} {value}", second.parameter.label), points.clone()));
            return self.curves(first, &named.collect::<Vec<_>>());
        }
        let side = |varied: &Varied| Categories {
            label: capitalised(&varied.parameter.label),
            names: varied.values.iter().map(|value| value.text.clone()).collect(),
        };
        let cells = series.iter().map(|(_, points)| points.iter().map(|&place| self.sweep.value(place)).collect());
        Plot::HeatMap { x: side(first), y: side(second), value: self.axis(series), cells: cells.collect() }
    }

    fn chart(&self, plot: Plot, points: impl Iterator<Item = usize>) -> Option<Chart> {
        let points = Vec::from_iter(points);
        let crossing = self.crossings.iter().find(|it| points.contains(&it.between[0]));
        let ([least, most], noun, names) = (self.sweep.extremes(points)?, &self.noun, &self.sweep.names);
        let whose = only_if(names.len() > 1, format!(" for {}", spoken(&names[most % names.len()])));
        let title = match self.sweep.exceeds(most, least) {
            _ if let Some(it) = crossing => self.crossing(it).to_string().trim_end_matches('.').to_owned(),
            true => format!("The {noun}{whose} reaches {}", self.reading(most)),
            false if self.figure(most).margin() == 0.0 => format!("The {noun} stays at {}", self.amount(most)),
            false => format!("The {noun} shows no change from {}", self.amount(most)),
        };
        let alt = format!("The {noun} runs from {} to {}.", self.reading(least), self.reading(most));
        Some(Chart::new(title, alt, plot))
    }
}
