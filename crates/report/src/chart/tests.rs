//! Every kind of chart, with the data that most often breaks a layout.

use super::palette::{SERIES, lightness};
use super::*;

const LONG: &str =
    "Brunhilde the Exceedingly Patient, fishing the deep northern lake with a masterwork rod and live bait";

/// One chart of each kind for these names, from values of about `size` that differ by about `spread`.
pub fn gallery(names: &[String], size: f64, spread: f64) -> Vec<Chart> {
    let value = |case: usize, step: usize| size + spread * ((case * 7 + step * 3) as f64).sin();
    let each = || names.iter().enumerate();
    let baselines = vec![Baseline::new("Honest work", size / 2.0), Baseline::new(&names[0], size * 0.51)];
    let histogram = |(case, name): (usize, &String)| Histogram {
        name: name.clone(),
        colour: None,
        shares: match spread {
            0.0 => vec![(size, 1.0)],
            _ => (-99..=99)
                .map(|n| (value(case, 0) + spread * f64::from(n) / 50.0, f64::from(100 - i32::abs(n)) / 1e4))
                .collect(),
        },
        mean: Some(value(case, 0)),
    };
    let fan = |(case, name): (usize, &String)| {
        let at = |week: u8, reach: f64| value(case, 0) * f64::from(week) + reach * spread * f64::from(week).sqrt();
        let band =
            |reach: f64| (0..=52).map(|week| (7.0 * f64::from(week), at(week, -reach), at(week, reach))).collect();
        Curve::new(name, (0..=52).map(|week| (7.0 * f64::from(week), at(week, 0.0))).collect())
            .band(band(4.0))
            .band(band(2.0))
    };
    let by_level = |(case, name): (usize, &String)| {
        Curve::new(name, (1..=20).map(|level| (f64::from(level), value(case, 0) * 1.3f64.powi(level))).collect())
            .colour(name)
    };
    let finishing = |(case, name): (usize, &String)| {
        let share = |week: i32| if spread == 0.0 { 0.0 } else { 1.0 - (0.95 - 0.1 * (case % 5) as f64).powi(week) };
        Curve::new(name, (0..30).map(|week| (7.0 * f64::from(week), share(week))).collect()).stepped().colour(name)
    };
    let estimate = |(case, name): (usize, &String)| {
        let middle = value(case, 0);
        let estimate = Estimate::new(name, middle).interval(middle - spread / 9.0, middle + spread / 9.0);
        Estimate { range: Some((middle - spread, middle + spread)), ..estimate }
    };
    let wait = |(case, name): (usize, &String)| match case % 5 {
        4 => Estimate::missing(name, "never finishes").group(format!("Tier {}", case / 5)),
        tier => {
            let days = 3.0 * 9f64.powi(tier as i32);
            let slow = if tier == 3 { f64::INFINITY } else { days * 2.0 };
            Estimate { range: Some((days / 2.0, slow)), ..Estimate::new(name, days) }
                .group(format!("Tier {}", case / 5))
                .colour(&names[tier])
        }
    };
    let series = |count: usize| {
        (0..count)
            .map(|step| BarSeries::new(format!("Rule {step}"), each().map(|(case, _)| value(case, step)).collect()))
            .collect()
    };
    let point = |(case, name): (usize, &String)| Point {
        highlight: case == 0,
        ..Point::new(name, (case as f64 * 0.37) % 1.0, value(case, 0))
    };
    let swing = |(case, name): (usize, &String)| TornadoRow {
        name: name.clone(),
        low: ("1 cp".into(), value(case, 1)),
        high: ("5 sp".into(), value(case, 2)),
    };
    let levels = Categories { label: "Level".into(), names: (1..=20).map(|level| level.to_string()).collect() };
    let cases = Categories { label: "Case".into(), names: names.to_vec() };
    let cells = |rows: usize, columns: usize| {
        (0..rows)
            .map(|row| (0..columns).map(|column| (row + column != 3).then(|| value(row, column))).collect())
            .collect()
    };
    let (gold, time, rate) = (|| Axis::money("Gold"), || Axis::time("Time"), || Axis::rate("Gold"));
    let plots = [
        Plot::Distribution { x: gold(), histograms: each().map(histogram).collect() },
        Plot::Curves { x: time(), y: gold(), curves: each().map(fan).collect(), baselines: vec![] },
        Plot::Curves {
            x: Axis::number("Level"),
            y: rate().log(),
            curves: each().map(by_level).collect(),
            baselines: baselines.clone(),
        },
        Plot::Curves {
            x: time(),
            y: Axis::share("Finished"),
            curves: each().map(finishing).collect(),
            baselines: vec![],
        },
        Plot::Estimates { x: rate(), rows: each().map(estimate).collect(), baselines: baselines.clone() },
        Plot::Estimates { x: time().log(), rows: each().map(wait).collect(), baselines: vec![] },
        Plot::Bars { x: gold(), categories: names.to_vec(), series: series(10), stacked: true },
        Plot::Bars { x: gold(), categories: names.to_vec(), series: series(2), stacked: false },
        Plot::HeatMap { x: levels.clone(), y: cases.clone(), value: rate(), cells: cells(names.len(), 20) },
        Plot::HeatMap { x: cases, y: levels, value: rate(), cells: cells(20, names.len()) },
        Plot::Scatter { x: Axis::share("Chance of a loss"), y: rate(), points: each().map(point).collect(), baselines },
        Plot::Tornado { x: rate(), base: size, swings: each().map(swing).collect() },
    ];
    plots
        .into_iter()
        .map(|plot| Chart::new(format!("{} leads", names[0]), &names[0], plot).note("How to read it."))
        .collect()
}

fn names(count: usize, stem: &str) -> Vec<String> {
    (1..=count).map(|number| format!("{stem} {number}")).collect()
}

fn document(charts: Vec<Chart>) -> Document {
    let mut document = Document::new("Gallery");
    for chart in charts {
        document.chart(chart);
    }
    document
}

#[test]
fn no_label_overlaps_another_or_is_clipped() {
    let unbroken = "W".repeat(90);
    let cases = [
        (names(1, "Vex"), 14.0, 0.0),
        (names(1, LONG), 0.0, 0.0),
        (names(3, &unbroken), -0.03, 0.01),
        (names(5, "Vex"), 10.0, 25.0),
        (names(7, LONG), 2e9, 5e9),
        (names(12, "Vex"), 1e6, 1.0),
        (names(2, "Vex"), f64::NAN, f64::INFINITY),
        (names(40, LONG), 300.0, 900.0),
    ];
    for (names, size, spread) in cases {
        let document = document(gallery(&names, size, spread));
        let painter = Painter::new(&document);
        for (chart, width) in document.charts().flat_map(|chart| [(chart, WIDE), (chart, NARROW)]) {
            let canvas = painter.lay_out(chart, width);
            let labels: Vec<_> = canvas.labels().collect();
            let context = format!("{} of {} at {size}, {width} wide", chart.plot.kind(), names.len());
            for (index, (text, rect)) in labels.iter().enumerate() {
                assert!(canvas.bounds().holds(rect), "{text:?} is clipped in {context}");
                let other = labels[..index].iter().find(|(_, other)| other.overlaps(rect));
                assert!(other.is_none(), "{text:?} overlaps {other:?} in {context}");
            }
        }
    }
}

#[test]
fn a_chart_of_nothing_still_has_its_title() {
    let (x, y) = (Axis::money("Gold"), Axis::time("Time").log());
    let plots = [
        Plot::Distribution { x: x.clone(), histograms: vec![] },
        Plot::Distribution { x: x.clone(), histograms: vec![Histogram::default()] },
        Plot::Curves { x: x.clone(), y: y.clone(), curves: vec![Curve::default()], baselines: vec![] },
        Plot::Estimates { x: y.clone(), rows: vec![], baselines: vec![] },
        Plot::Bars { x: x.clone(), categories: vec!["a".into()], series: vec![BarSeries::default()], stacked: true },
        Plot::HeatMap { x: Categories::default(), y: Categories::default(), value: x.clone(), cells: vec![] },
        Plot::Scatter { x: x.clone(), y, points: vec![], baselines: vec![] },
        Plot::Tornado { x, base: f64::NAN, swings: vec![] },
    ];
    let document = document(plots.into_iter().map(|plot| Chart::new("Nothing happened", "", plot)).collect());
    assert!(document.charts().all(|chart| Painter::new(&document).draw(chart, WIDE).svg.contains("Nothing happened")));
}

#[test]
fn a_tall_chart_is_cut_into_pages_that_lose_nothing() {
    let document = document(gallery(&names(40, LONG), 300.0, 900.0));
    let (painter, chart) = (Painter::new(&document), document.charts().nth(4).unwrap());
    let pages = painter.draw_in_pages(chart);
    assert!(pages.len() > 1 && pages.iter().all(|page| page.height < 1100.0));
    let marks = |picture: &Picture| picture.svg.matches("<text").count() + picture.svg.matches("<circle").count();
    assert_eq!(pages.iter().map(marks).sum::<usize>(), marks(&painter.draw(chart, WIDE)));
}

#[test]
fn ticks_are_round_in_the_readers_units() {
    let units = Units::default();
    let ticks = |axis: &Axis, values: [f64; 2]| {
        let scale = scale::Scale::new(axis, &units, values);
        let labels: Vec<String> = scale.ticks(300.0, false, |_| 50.0).into_iter().map(|tick| tick.1).collect();
        format!("{}: {}", scale.title(), labels.join(", "))
    };
    assert_eq!(ticks(&Axis::time("Time"), [0.0, 364.0]), "Time (weeks): 0, 10, 20, 30, 40, 50");
    assert_eq!(ticks(&Axis::rate("Pay"), [0.0, 0.6]), "Pay a week (sp): 0, 2, 4, 6");
    assert_eq!(
        ticks(&Axis::time("Time").log(), [1.0, 900.0]),
        "Time (logarithmic scale): 1 day, 1 week, 10 weeks, 100 weeks"
    );
}

#[test]
fn a_system_keeps_its_colour_from_chart_to_chart() {
    let chart = |keys: &[&str]| {
        let rows = keys.iter().map(|key| Estimate::new(*key, 1.0).colour(*key)).collect();
        Chart::new("", "", Plot::Estimates { x: Axis::money(""), rows, baselines: vec![] })
    };
    let document = document(vec![chart(&["first", "second"]), chart(&["second"])]);
    let svg = Painter::new(&document).draw(&chart(&["second"]), WIDE).svg;
    assert!(svg.contains("#DDAA33") && !svg.contains("#004488"));
}

#[test]
fn neighbouring_colours_differ_in_greyscale() {
    assert!(SERIES.windows(2).all(|pair| (lightness(pair[0]) - lightness(pair[1])).abs() > 0.1));
}

#[test]
fn long_names_that_differ_only_at_the_end_still_differ() {
    let cut = |number: u8| Lettering::LABEL.wrap(&format!("{LONG} {number}"), 120.0, 2);
    assert_ne!(cut(1), cut(2));
}
