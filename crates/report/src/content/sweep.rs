//! How a figure moves across the values of one or two parameters.

use super::phrases::{capitalised, listed, spoken};
use super::rulings::RestsOn;
use super::{Method, Workings, readings};
use crate::chart::{Axis, Categories, Curve, Estimate, Plot};
use crate::{Chart, Data, Document, Table, Text};
use downtime_analysis::measure::Reading;
use downtime_analysis::metric::Unit;
use downtime_analysis::parameter::Literal;
use downtime_analysis::run::Run;
use downtime_analysis::sweep::{Sweep, Trend, Varied};
use downtime_engine::stats::sort_by_figure;
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::count_of;

/// A grid shows no more values of a parameter than this across the page, and spreads them evenly.
const MOST_COLUMNS: usize = 8;
const MOST_SENTENCES: usize = 12;
/// A second parameter with this few values is drawn as curves, and not as a heat map.
const FEW_CURVES: usize = 6;

pub fn brief(sweep: &Sweep) -> Document {
    let mut document = View::new(sweep).document("", false);
    rests_on(sweep).brief(&mut document);
    document
}

pub fn full(sweep: &Sweep, method: &Method) -> Document {
    let parameters = listed(sweep.vary.iter().map(|varied| &varied.parameter.label));
    let title = format!("How the {} moves with {parameters}", readings::noun(&sweep.figure));
    let mut document = View::new(sweep).document(&title, true);
    rests_on(sweep).full(&mut document);
    method.close(document, &workings(sweep))
}

/// A row for each case and value: the parameters, the figure that is shown, and then all that `run` has.
pub fn data(sweep: &Sweep) -> Data {
    let mut data = Data::new();
    for (parameter, varied) in sweep.vary.iter().enumerate() {
        let values = || (0..sweep.cases.len()).map(|place| sweep.values_at(place)[parameter]);
        data = match values().map(|value| value.number).collect() {
            Some(numbers) => data.numbers(&varied.parameter.name, numbers),
            None => data.text(&varied.parameter.name, values().map(|value| value.text.clone()).collect()),
        };
    }
    let cases = sweep.cases.iter().map(|swept| swept.result.clone()).collect();
    let run = Run { cases, seed: sweep.seed, rules_hash: sweep.rules_hash.clone(), units: sweep.units.clone() };
    data.numbers("figure", sweep.cases.iter().map(|swept| swept.figure.value).collect()).beside(super::run::data(&run))
}

fn workings(sweep: &Sweep) -> Workings<'_> {
    let trials = sweep.cases.iter().flat_map(|swept| &swept.result.figures).map(|figures| figures.trials).collect();
    Workings { seed: sweep.seed, rules_hash: &sweep.rules_hash, trials }
}

fn rests_on(sweep: &Sweep) -> RestsOn<'_> {
    let results = || sweep.cases.iter().map(|swept| &swept.result);
    let rulings = results()
        .flat_map(|result| &result.rulings)
        .filter(|used| sweep.vary.iter().all(|varied| !varied.parameter.is_ruling(&used.rulebook, &used.name)));
    RestsOn::new(rulings, results().flat_map(|result| &result.stand_ins))
}

/// The axis for a parameter whose values are all amounts.
pub(super) fn parameter_axis<'a>(label: &str, values: impl IntoIterator<Item = &'a Literal>) -> Option<(Axis, f64)> {
    let values: Vec<&Literal> = values.into_iter().collect();
    let dimensions = values.iter().map(|value| Some(value.amount()?.dimension)).collect::<Option<Vec<_>>>()?;
    let label = capitalised(label);
    Some(match dimensions.into_iter().find(|dimension| *dimension != Dimension::PLAIN) {
        Some(Dimension::MONEY) => (Axis::money(label), 1.0),
        Some(Dimension::TIME) => (Axis::time(label), 1.0),
        Some(Dimension::RATE) => (Axis::rate(label), 7.0),
        _ if values.iter().all(|value| value.text.ends_with('%')) => (Axis::share(label), 1.0),
        _ => (Axis::number(label), 1.0),
    })
}

/// A line through readings at places along an axis, with their intervals as a band.
pub(super) fn curve(name: &str, mut readings: Vec<(f64, &Reading)>) -> Curve {
    sort_by_figure(&mut readings, |it| it.0);
    let curve = Curve::new(name, readings.iter().map(|(at, reading)| (*at, reading.value)).collect());
    let is_sampled = readings.iter().any(|(_, reading)| reading.margin() > 0.0);
    if is_sampled {
        curve.band(readings.iter().map(|(at, found)| (*at, found.low, found.high)).collect())
    } else {
        curve
    }
}

struct View<'a> {
    sweep: &'a Sweep,
    unit: Option<Unit>,
    noun: String,
}

/// A name, and the places of its runs among the sweep's.
type Series = (String, Vec<usize>);

impl<'a> View<'a> {
    fn new(sweep: &'a Sweep) -> Self {
        Self {
            sweep,
            unit: sweep.cases.iter().find_map(|swept| swept.figure.unit),
            noun: readings::noun(&sweep.figure),
        }
    }

    fn document(&self, title: &str, with_charts: bool) -> Document {
        let (sweep, cases) = (self.sweep, 0..self.sweep.names.len());
        let mut document = Document::new(title).with_units(sweep.units.clone());
        if cases.len() == 1 {
            document.lead(self.sentence(0));
        } else {
            document.lead(self.overview());
            document.list(cases.clone().take(MOST_SENTENCES).map(|case| self.sentence(case)));
        }
        let heading = readings::heading(&sweep.units, &sweep.figure, self.unit);
        match &sweep.vary[..] {
            [only] => {
                let series: Vec<_> =
                    cases.map(|case| (sweep.names[case].clone(), sweep.runs_of(case).collect())).collect();
                if with_charts {
                    self.add_chart(&mut document, self.lines(only, &series), 0..sweep.cases.len());
                }
                let series = match series.len() {
                    1 => series.into_iter().map(|(_, points)| (heading.clone(), points)).collect(),
                    _ => series,
                };
                self.add_grid(&mut document, &heading, only, ("Case", &series));
            }
            [first, second, ..] => {
                for case in cases.clone() {
                    let points: Vec<usize> = sweep.runs_of(case).collect();
                    let of = |(place, value): (usize, &Literal)| {
                        (value.text.clone(), points.iter().copied().skip(place).step_by(second.values.len()).collect())
                    };
                    let series: Vec<_> = second.values.iter().enumerate().map(of).collect();
                    if cases.len() > 1 {
                        document.section(&sweep.names[case]);
                    }
                    if with_charts && case < MOST_SENTENCES {
                        self.add_chart(&mut document, self.map(first, second, &series), points.iter().copied());
                    }
                    let what = format!("{heading}, by {} and {}", first.parameter.label, second.parameter.label);
                    self.add_grid(&mut document, &what, first, (&capitalised(&second.parameter.label), &series));
                }
            }
            [] => {}
        }
        document.paragraph(workings(sweep).summary().replace("case", "run"));
        document
    }

    /// "level 5 and dc 15".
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
        Text::new().strong(readings::phrase_with_margin(&self.sweep.units, self.figure(place)))
    }

    fn reading(&self, place: usize) -> Text {
        self.amount(place).plain(format!(" when {}", self.place(place)))
    }

    fn overview(&self) -> Text {
        let (sweep, noun) = (self.sweep, &self.noun);
        let Some([least, most]) = sweep.extremes(0..sweep.cases.len()) else {
            return format!("No case has a {noun} to show at any of these values.").into();
        };
        let end = |place| self.reading(place).plain(" for ").strong(&sweep.names[place % sweep.names.len()]);
        Text::from(format!("The {noun} runs from ")).then(end(least)).plain(" up to ").then(end(most)).plain(".")
    }

    fn sentence(&self, case: usize) -> Text {
        let sweep = self.sweep;
        let text = Text::from("For ").strong(&sweep.names[case]).plain(", ");
        let results = || sweep.runs_of(case).map(|place| &sweep.cases[place].result);
        let gap = match results().find_map(|result| result.ineligible.as_ref()) {
            Some(reason) => format!("the character {reason}"),
            None if results().any(|result| sweep.figure.cut_short(result).is_some()) => "too few trials finish".into(),
            None => format!("there is no {}", self.noun),
        };
        let ends = |opening: &str, [a, b]: [usize; 2], link| {
            Text::from(opening).then(self.reading(a)).plain(link).then(self.reading(b))
        };
        let movement = match sweep.trend(case) {
            None => return text.plain(format!("{gap}.")),
            Some(Trend::Single(only)) => Text::from("is ").then(self.reading(only)),
            Some(Trend::Flat(first)) if self.figure(first).margin() == 0.0 => {
                Text::from("stays at ").then(self.amount(first))
            }
            Some(Trend::Flat(first)) => {
                Text::from("shows no change beyond the margins. It is ").then(self.reading(first))
            }
            Some(Trend::Rises(both)) => ends("rises from ", both, " to "),
            Some(Trend::Falls(both)) => ends("falls from ", both, " to "),
            Some(Trend::Uneven(both)) => ends("is lowest, ", both, ", and highest, "),
        };
        let mut text = text.plain(format!("the {} ", self.noun)).then(movement).plain(".");
        if let Some([from, to]) = sweep.breaks_even(case).map(|both| both.map(|it| &sweep.values_at(it)[0].text)) {
            let label = &sweep.vary[0].parameter.label;
            text = text.plain(format!(" It breaks even when {label} is between {from} and {to}."));
        }
        match results().count() - sweep.known(case).len() {
            0 => text,
            missing => text.plain(format!(" In {}, {gap}.", count_of(missing as u64, "other run"))),
        }
    }

    /// The longer side runs down the page.
    fn add_grid(&self, document: &mut Document, what: &str, varied: &Varied, (kind, series): (&str, &[Series])) {
        let cell = |row: usize, column: usize| {
            let place = series[column].1[row];
            self.instead(place).unwrap_or_else(|| readings::cell_with_margin(&self.sweep.units, self.figure(place)))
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
            let text = format!("{what}. The table shows {shown} of {} columns, and ", across.1.len());
            document.paragraph(Text::from(text).flag("--data", "the download of the figures").plain(" has them all."));
        } else if series.len() > 1 {
            document.paragraph(format!("{what}:"));
        }
        document.table(table);
    }

    fn axis(&self, series: &[Series]) -> Axis {
        let axis = readings::axis(&self.sweep.figure, self.unit);
        let ends = self.sweep.extremes(series.iter().flat_map(|(_, points)| points).copied());
        let ends = ends.map(|ends| ends.map(|place| self.figure(place).value));
        let spans_much = ends.is_some_and(|[least, most]| least > 0.0 && most > 100.0 * least);
        if spans_much { axis.log() } else { axis }
    }

    fn lines(&self, varied: &Varied, series: &[Series]) -> Plot {
        let Some((x, by)) = parameter_axis(&varied.parameter.label, &varied.values) else {
            let rows = series.iter().flat_map(|(name, points)| {
                varied.values.iter().zip(points).map(move |(value, &place)| {
                    let Reading { value: figure, low, high, .. } = *self.figure(place);
                    let row = match self.instead(place) {
                        Some(why) => Estimate::missing(&value.text, why),
                        None => Estimate::new(&value.text, figure).interval(low, high),
                    };
                    if series.len() > 1 { row.group(name) } else { row }
                })
            });
            return Plot::Estimates { x: self.axis(series), rows: rows.collect(), baselines: Vec::new() };
        };
        let line = |(name, points): &Series| {
            let known = varied.values.iter().zip(points).filter(|(_, place)| self.sweep.value(**place).is_some());
            curve(name, known.filter_map(|(value, &place)| Some((value.number? * by, self.figure(place)))).collect())
        };
        let curves = series.iter().map(line).filter(|curve| !curve.points.is_empty()).collect();
        Plot::Curves { x, y: self.axis(series), curves, baselines: Vec::new() }
    }

    fn map(&self, first: &Varied, second: &Varied, series: &[Series]) -> Plot {
        if series.len() <= FEW_CURVES && parameter_axis("", &first.values).is_some() {
            let named =
                series.iter().map(|(value, points)| (format!("{} {value}", second.parameter.label), points.clone()));
            return self.lines(first, &named.collect::<Vec<_>>());
        }
        let side = |varied: &Varied| Categories {
            label: capitalised(&varied.parameter.label),
            names: varied.values.iter().map(|value| value.text.clone()).collect(),
        };
        let cells = series.iter().map(|(_, points)| points.iter().map(|&place| self.sweep.value(place)).collect());
        Plot::HeatMap { x: side(first), y: side(second), value: self.axis(series), cells: cells.collect() }
    }

    fn add_chart(&self, document: &mut Document, plot: Plot, points: impl Iterator<Item = usize>) {
        let Some([least, most]) = self.sweep.extremes(points) else { return };
        let (noun, names) = (&self.noun, &self.sweep.names);
        let whose =
            if names.len() > 1 { format!(" for {}", spoken(&names[most % names.len()])) } else { String::new() };
        let title = match self.sweep.exceeds(most, least) {
            true => format!("The {noun}{whose} reaches {}", self.reading(most)),
            false if self.figure(most).margin() == 0.0 => format!("The {noun} stays at {}", self.amount(most)),
            false => format!("The {noun} shows no change from {}", self.amount(most)),
        };
        let alt = format!("The {noun} runs from {} to {}.", self.reading(least), self.reading(most));
        document.chart(Chart::new(title, alt, plot));
    }
}
