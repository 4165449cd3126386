//! How a figure moves across the values of one or two dials.

use super::phrases::{capitalised, listed, spoken};
use super::rulings::RestsOn;
use super::{Method, Workings, glossary, readings};
use crate::chart::{Axis, Categories, Curve, Estimate, Plot};
use crate::{Chart, Data, Document, Table, Text};
use downtime_analysis::dial::Position;
use downtime_analysis::measure::{Reading, Unit};
use downtime_analysis::run::Run;
use downtime_analysis::sweep::{Sweep, Swept, Varied};
use downtime_engine::stats::sort_by_figure;
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::count_of;

/// A grid shows no more values of a dial than this across the page, and spreads them evenly.
const MOST_COLUMNS: usize = 8;
const MOST_SENTENCES: usize = 12;
/// A second dial with this few values is drawn as curves, and not as a heat map.
const FEW_CURVES: usize = 6;

pub fn brief(sweep: &Sweep) -> Document {
    let mut document = View::new(sweep).document("", false);
    rests_on(sweep).brief(&mut document);
    document
}

pub fn full(sweep: &Sweep, method: &Method) -> Document {
    let mut document = findings(sweep);
    glossary::section(&mut document);
    method.section(&mut document, &workings(sweep));
    document
}

/// The report without its glossary and method, to be part of a larger one.
pub fn findings(sweep: &Sweep) -> Document {
    let dials = listed(sweep.vary.iter().map(|varied| &varied.dial.label));
    let title = format!("How the {} moves with {dials}", readings::noun(&sweep.figure));
    let mut document = View::new(sweep).document(&title, true);
    rests_on(sweep).full(&mut document);
    document
}

/// A row for each case and value: the dials, the figure that is shown, and then all that `run` has.
pub fn data(sweep: &Sweep) -> Data {
    let mut data = Data::new();
    for (dial, varied) in sweep.vary.iter().enumerate() {
        let values = || (0..sweep.cases.len()).map(|place| sweep.values_at(place)[dial]);
        data = match values().map(|value| value.number).collect() {
            Some(numbers) => data.numbers(&varied.dial.name, numbers),
            None => data.text(&varied.dial.name, values().map(|value| value.text.clone()).collect()),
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
        .filter(|used| sweep.vary.iter().all(|varied| varied.dial.name != format!("{}.{}", used.rulebook, used.name)));
    RestsOn::new(rulings, results().flat_map(|result| &result.stand_ins))
}

/// The axis for a dial whose values are all amounts.
pub(super) fn dial_axis<'a>(label: &str, values: impl IntoIterator<Item = &'a Position>) -> Option<(Axis, f64)> {
    let values: Vec<&Position> = values.into_iter().collect();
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

/// A run, and its place among the sweep's.
type Point<'a> = (usize, &'a Swept);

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
                    self.add_chart(&mut document, self.lines(only, &series), sweep.cases.iter().enumerate());
                }
                let series = match series.len() {
                    1 => series.into_iter().map(|(_, points)| (heading.clone(), points)).collect(),
                    _ => series,
                };
                self.add_grid(&mut document, &heading, only, ("Case", &series));
            }
            [first, second, ..] => {
                for case in cases.clone() {
                    let points: Vec<Point> = sweep.runs_of(case).collect();
                    let of = |(place, value): (usize, &Position)| {
                        (value.text.clone(), points.iter().copied().skip(place).step_by(second.values.len()).collect())
                    };
                    let series: Vec<_> = second.values.iter().enumerate().map(of).collect();
                    if cases.len() > 1 {
                        document.section(&sweep.names[case]);
                    }
                    if with_charts && case < MOST_SENTENCES {
                        self.add_chart(&mut document, self.map(first, second, &series), points.iter().copied());
                    }
                    let what = format!("{heading}, by {} and {}", first.dial.label, second.dial.label);
                    self.add_grid(&mut document, &what, first, (&capitalised(&second.dial.label), &series));
                }
            }
            [] => {}
        }
        document.paragraph(workings(sweep).summary().replace("case", "run"));
        document
    }

    /// The figure, unless it would mislead.
    fn value(&self, swept: &Swept) -> Option<f64> {
        swept.figure.known().filter(|_| readings::instead(&self.sweep.figure, &swept.result).is_none())
    }

    fn extremes(&self, points: impl Iterator<Item = Point<'a>>) -> Option<[Point<'a>; 2]> {
        let known: Vec<Point> = points.filter(|(_, swept)| self.value(swept).is_some()).collect();
        let order = |a: &&Point, b: &&Point| a.1.figure.value.total_cmp(&b.1.figure.value);
        Some([*known.iter().min_by(order)?, *known.iter().rev().max_by(order)?])
    }

    /// "level 5 and dc 15".
    fn place(&self, place: usize) -> String {
        let values = self.sweep.vary.iter().zip(self.sweep.values_at(place));
        listed(values.map(|(varied, value)| format!("{} is {}", varied.dial.label, value.text))).to_string()
    }

    fn reading(&self, (place, swept): Point) -> Text {
        Text::new()
            .strong(readings::phrase(&self.sweep.units, &swept.figure))
            .plain(format!(" when {}", self.place(place)))
    }

    fn overview(&self) -> Text {
        let (sweep, noun) = (self.sweep, &self.noun);
        let Some([least, most]) = self.extremes(sweep.cases.iter().enumerate()) else {
            return format!("No case has a {noun} to show at any of these values.").into();
        };
        let end = |point: Point| self.reading(point).plain(" for ").strong(&sweep.names[point.0 % sweep.names.len()]);
        Text::from(format!("The {noun} runs from ")).then(end(least)).plain(" up to ").then(end(most)).plain(".")
    }

    fn sentence(&self, case: usize) -> Text {
        let points: Vec<Point> = self.sweep.runs_of(case).collect();
        let known: Vec<Point> = points.iter().copied().filter(|(_, swept)| self.value(swept).is_some()).collect();
        let text = Text::from("For ").strong(&self.sweep.names[case]).plain(", ");
        let reason = points.iter().find_map(|(_, swept)| swept.result.ineligible.as_ref());
        let gap = reason.map_or_else(
            || {
                if self.sweep.figure == "days" {
                    "too few trials finish".into()
                } else {
                    format!("there is no {}", self.noun)
                }
            },
            |reason| format!("the character {reason}"),
        );
        let Some([least, most]) = self.extremes(known.iter().copied()) else { return text.plain(format!("{gap}.")) };
        let (first, last) = (known[0], known[known.len() - 1]);
        let exceeds = |a: Point, b: Point| a.1.figure.low > b.1.figure.high + 1e-9 * b.1.figure.high.abs();
        let is_ordered =
            matches!(&self.sweep.vary[..], [only] if only.values.iter().all(|value| value.number.is_some()));
        let spans = |low: Point, high: Point| is_ordered && !exceeds(low, least) && !exceeds(most, high);
        let from_to = |verb: &str, a, b| {
            Text::from(format!("{verb} from ")).then(self.reading(a)).plain(" to ").then(self.reading(b))
        };
        let movement = match () {
            () if known.len() == 1 => Text::from("is ").then(self.reading(first)),
            () if !exceeds(most, least) => {
                Text::from("stays at ").strong(readings::phrase(&self.sweep.units, &first.1.figure))
            }
            () if spans(first, last) => from_to("rises", first, last),
            () if spans(last, first) => from_to("falls", first, last),
            () => Text::from("is lowest, ").then(self.reading(least)).plain(", and highest, ").then(self.reading(most)),
        };
        let mut text = text.plain(format!("the {} ", self.noun)).then(movement).plain(".");
        let is_gain = |point: &Point| point.1.figure.value > 0.0;
        let turns: Vec<&[Point]> = known.windows(2).filter(|pair| is_gain(&pair[0]) != is_gain(&pair[1])).collect();
        if let ([[before, after]], true, Some(Unit::Gp | Unit::GpPerWeek)) =
            (&turns[..], is_ordered && least.1.figure.high < 0.0, self.unit)
        {
            let [from, to] = [before, after].map(|point| &self.sweep.values_at(point.0)[0].text);
            let label = &self.sweep.vary[0].dial.label;
            text = text.plain(format!(" It breaks even when {label} is between {from} and {to}."));
        }
        match points.len() - known.len() {
            0 => text,
            missing => text.plain(format!(" In {}, {gap}.", count_of(missing as u64, "other run"))),
        }
    }

    /// The longer side runs down the page.
    fn add_grid(
        &self,
        document: &mut Document,
        what: &str,
        dial: &Varied,
        (kind, series): (&str, &[(String, Vec<Point>)]),
    ) {
        let cell = |row: usize, column: usize| {
            let swept = series[column].1[row].1;
            readings::instead(&self.sweep.figure, &swept.result)
                .unwrap_or_else(|| readings::cell(&self.sweep.units, &swept.figure))
        };
        let values = (capitalised(&dial.dial.label), dial.values.iter().map(|value| &value.text).collect::<Vec<_>>());
        let names = (kind.to_owned(), series.iter().map(|(name, _)| name).collect::<Vec<_>>());
        let is_wordy = names.1.iter().map(|name| name.len()).sum::<usize>() > 80 && self.sweep.vary.len() == 1;
        let is_turned = series.len() > dial.values.len().max(MOST_COLUMNS) || is_wordy;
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
            document.paragraph(Text::from(text).code("--data").plain(" has them all."));
        } else if series.len() > 1 {
            document.paragraph(format!("{what}:"));
        }
        document.table(table);
    }

    fn axis(&self, series: &[(String, Vec<Point>)]) -> Axis {
        let axis = readings::axis(&self.sweep.figure, self.unit);
        let ends = self.extremes(series.iter().flat_map(|(_, points)| points).copied());
        let spans_much = ends.is_some_and(|[least, most]| {
            least.1.figure.value > 0.0 && most.1.figure.value > 100.0 * least.1.figure.value
        });
        if spans_much { axis.log() } else { axis }
    }

    fn lines(&self, dial: &Varied, series: &[(String, Vec<Point>)]) -> Plot {
        let Some((x, by)) = dial_axis(&dial.dial.label, &dial.values) else {
            let rows = series.iter().flat_map(|(name, points)| {
                dial.values.iter().zip(points).map(move |(value, (_, swept))| {
                    let row = match readings::instead(&self.sweep.figure, &swept.result) {
                        Some(why) => Estimate::missing(&value.text, why),
                        None => {
                            Estimate::new(&value.text, swept.figure.value).interval(swept.figure.low, swept.figure.high)
                        }
                    };
                    if series.len() > 1 { row.group(name) } else { row }
                })
            });
            return Plot::Estimates { x: self.axis(series), rows: rows.collect(), baselines: Vec::new() };
        };
        let line = |(name, points): &(String, Vec<Point>)| {
            let known = dial.values.iter().zip(points).filter(|(_, (_, swept))| self.value(swept).is_some());
            curve(name, known.filter_map(|(value, (_, swept))| Some((value.number? * by, &swept.figure))).collect())
        };
        let curves = series.iter().map(line).filter(|curve| !curve.points.is_empty()).collect();
        Plot::Curves { x, y: self.axis(series), curves, baselines: Vec::new() }
    }

    fn map(&self, first: &Varied, second: &Varied, series: &[(String, Vec<Point>)]) -> Plot {
        if series.len() <= FEW_CURVES && dial_axis("", &first.values).is_some() {
            let named = series.iter().map(|(value, points)| (format!("{} {value}", second.dial.label), points.clone()));
            return self.lines(first, &named.collect::<Vec<_>>());
        }
        let side = |varied: &Varied| Categories {
            label: capitalised(&varied.dial.label),
            names: varied.values.iter().map(|value| value.text.clone()).collect(),
        };
        let cells = series.iter().map(|(_, points)| points.iter().map(|(_, swept)| self.value(swept)).collect());
        Plot::HeatMap { x: side(first), y: side(second), value: self.axis(series), cells: cells.collect() }
    }

    fn add_chart(&self, document: &mut Document, plot: Plot, points: impl Iterator<Item = Point<'a>>) {
        let Some([least, most]) = self.extremes(points) else { return };
        let (noun, names) = (&self.noun, &self.sweep.names);
        let whose =
            if names.len() > 1 { format!(" for {}", spoken(&names[most.0 % names.len()])) } else { String::new() };
        let title = match most.1.figure.low > least.1.figure.high {
            true => format!("The {noun}{whose} reaches {}", self.reading(most)),
            false => format!("The {noun} stays at {}", readings::phrase(&self.sweep.units, &most.1.figure)),
        };
        let alt = format!("The {noun} runs from {} to {}.", self.reading(least), self.reading(most));
        document.chart(Chart::new(title, alt, plot));
    }
}
