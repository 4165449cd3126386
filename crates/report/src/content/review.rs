//! A run's targets, its verdicts under the plausible rulings, and its ledgers.

use super::phrases::{agreeing, capitalised, listed, names, place, spoken};
use super::{plausible, readings};
use crate::chart::{Axis, BarSeries, Plot};
use crate::{Chart, Document, Table, Text};
use downtime_analysis::ledger::{RowEntry, RuleEntry, TableEntry};
use downtime_analysis::measure::{Shown, Verdict};
use downtime_analysis::metric::Metric;
use downtime_analysis::review::{CaseLedger, Review, TargetCase, TargetResult, TriedVerdict, UnderRulings};
use downtime_analysis::run::Run;
use downtime_rules::quantity::display::{self, count_of};

const MOST_NAMED: usize = 3;
const MOST_ENTRIES: usize = 12;

fn name(run: &Run, case: usize) -> String {
    run.cases[case].name_among(&run.cases)
}

pub fn targets(document: &mut Document, run: &Run, review: &Review) {
    if review.targets.is_empty() {
        return;
    }
    let with = |verdict| review.targets.iter().filter(|target| target.verdict == verdict).count();
    let verdicts =
        [Verdict::Met, Verdict::Missed, Verdict::TooCloseToCall].into_iter().filter(|verdict| with(*verdict) > 0);
    let counts =
        verdicts.map(|verdict| format!("{} {} {}", with(verdict), agreeing(with(verdict), "is", "are"), word(verdict)));
    document.section("Targets");
    if review.targets.len() > 1 {
        document.paragraph(format!("Of {} targets, {}.", review.targets.len(), listed(counts)));
    }
    document.list(review.targets.iter().map(|found| target(run, found)));
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Met => "met",
        Verdict::Missed => "missed",
        Verdict::TooCloseToCall => "too close to call",
    }
}

fn target(run: &Run, target: &TargetResult) -> Text {
    let mut text = Text::new().strong(format!("{}: ", capitalised(word(target.verdict))));
    if target.name == target.expect {
        text = text.code(&target.expect).plain(".");
    } else {
        text = text.plain(format!("{} (", target.name)).code(&target.expect).plain(").");
    }
    let deciding: Vec<&TargetCase> = target.cases.iter().filter(|case| case.verdict == target.verdict).collect();
    for case in deciding.iter().take(MOST_NAMED) {
        text = text.plain(" ").then(evidence(run, case));
    }
    if let Some(others) = deciding.len().checked_sub(MOST_NAMED).filter(|others| *others > 0) {
        text =
            text.plain(format!(" It is also {} for {}.", word(target.verdict), count_of(others as u64, "other case")));
    }
    let is_cut_short = |case: &&TargetCase| case.figures.keys().any(|it| it.cut_short(&run.cases[case.case]).is_some());
    if target.verdict == Verdict::TooCloseToCall && deciding.iter().any(is_cut_short) {
        text = text.plain(" A longer horizon may settle it.");
    } else if target.verdict == Verdict::TooCloseToCall {
        text = text.plain(" More trials, or ").flag("--exact", "an exact solution").plain(", may settle it.");
    }
    match target.plausible.as_ref().filter(|robustness| !robustness.tried.is_empty()) {
        Some(robustness) => text.plain(" ").then(plausible::sentence(robustness)),
        None => text,
    }
}

fn evidence(run: &Run, case: &TargetCase) -> Text {
    let (result, text) = (&run.cases[case.case], Text::from("For ").strong(name(run, case.case)));
    if let Some(reason) = &result.ineligible {
        return text.plain(format!(", the character {reason}."));
    }
    let figures = case.figures.iter().map(|(figure, reading)| {
        format!("the {} is {}", readings::noun(figure), readings::with_interval(&run.units, reading))
    });
    let unfinished = result.falls_short().filter(|_| !case.figures.contains_key(&Shown::of(Metric::Finished)));
    let unfinished =
        unfinished.map(|share| format!(", though the horizon stops {} of trials", display::share(1.0 - share)));
    text.plain(", ").then(listed(figures)).plain(unfinished.unwrap_or_default() + ".")
}

pub fn under_rulings(document: &mut Document, run: &Run, review: &Review) {
    let Some(UnderRulings { verdicts, tornado, cases_left_out }) = &review.plausible else { return };
    if verdicts.is_empty() {
        return;
    }
    document.section("Would other rulings change the verdict?");
    let (held, turned): (Vec<&TriedVerdict>, Vec<&TriedVerdict>) =
        verdicts.iter().partition(|tried| tried.robustness.holds && tried.robustness.untried.is_empty());
    let summary = match (verdicts.len(), verdicts.iter().filter(|tried| !tried.robustness.holds).count()) {
        (1, 0) => "The verdict stands.".to_owned(),
        (_, 0) => "Every verdict stands.".to_owned(),
        (1, _) => "The verdict turns on a ruling.".to_owned(),
        (all, some) => format!("Of {all} verdicts, {some} {} on a ruling.", agreeing(some, "turns", "turn")),
    };
    document.paragraph(format!("{summary} Each ruling was tried alone, across its plausible values."));
    let said = |tried: &&TriedVerdict| {
        let verdict = match tried.case {
            Some(case) => Text::new().strong(name(run, case)).plain(format!(": {}", tried.verdict)),
            None => Text::new().strong(tried.verdict.to_string()),
        };
        verdict.plain(". ").then(plausible::sentence(&tried.robustness))
    };
    let (rankings, mut held): (Vec<&TriedVerdict>, Vec<_>) = held.into_iter().partition(|tried| tried.case.is_none());
    held.sort_by_key(|tried| &tried.verdict);
    let alike = held.chunk_by(|a, b| a.verdict == b.verdict).map(|alike| {
        let cases = names(alike.iter().filter_map(|tried| Some(name(run, tried.case?))));
        let each = agreeing(alike.len(), "", "for each, ");
        cases.plain(format!(": {each}{}. ", alike[0].verdict)).then(plausible::sentence(&alike[0].robustness))
    });
    document.list(rankings.iter().chain(&turned).map(said).chain(alike));
    if *cases_left_out > 0 {
        document.paragraph(format!("To save time, {} went untried.", count_of(*cases_left_out as u64, "later case")));
    }
    let chart = tornado.as_ref().and_then(|found| {
        let unit = found.figure.metric.as_ref().map(Metric::unit);
        let what = format!("the {} for {}", readings::noun(&found.figure), spoken(&name(run, found.case)));
        plausible::tornado(&what, readings::axis(&found.figure, unit), &run.units, found.base, &found.swings)
    });
    if let Some(chart) = chart {
        document.chart(chart);
    }
}

pub fn ledgers(document: &mut Document, run: &Run, review: &Review) {
    if review.ledgers.is_empty() {
        return;
    }
    document.section("Where the gold comes from");
    for found in &review.ledgers {
        if run.cases.len() > 1 {
            document.subsection(name(run, found.case));
        }
        ledger(document, run, found);
    }
}

fn ledger(document: &mut Document, run: &Run, CaseLedger { case, ledger }: &CaseLedger) {
    let units = &run.units;
    let amount = |sign: f64| {
        let flows = ledger.rules.iter().map(|entry| entry.gold).filter(|gold| gold.mean * sign > 0.0);
        let (gold, margin) = flows.fold((0.0, 0.0), |sum, gold| (sum.0 + gold.mean.abs(), sum.1 + gold.margin()));
        if gold > 0.0 { units.money_within(gold, margin) } else { "nothing".into() }
    };
    document.paragraph(
        Text::from("An average trial takes in ")
            .strong(amount(1.0))
            .plain(" and pays out ")
            .strong(amount(-1.0))
            .plain(format!(
                ". These figures come from following {} roll by roll, apart from the others.",
                count_of(ledger.trials, "trial")
            )),
    );
    if let Some(gold) = run.cases[*case].figures.as_ref().map(|figures| figures.gold.estimate()) {
        let gap = gold.minus(&ledger.total);
        if gap.mean.abs() > 2.0 * gap.margin() + 1e-6 * gold.mean.abs().max(1.0) {
            document.paragraph(format!(
                "Those trials are too few to weigh the rare outcomes. Counting them, the average trial nets {}.",
                units.money_within(gold.mean, gold.margin())
            ));
        }
    }
    let mut table = Table::new().left("Rule").left("Where").right("Times").right("Gold");
    for RuleEntry { rule, gold, times } in ledger.rules.iter().take(MOST_ENTRIES) {
        let written = rule.as_ref().map_or("The cost of living".into(), |line| Text::new().code(&line.text));
        let cells = [
            rule.as_ref().map(place).unwrap_or_default(),
            display::number(*times),
            units.money_with_margin(gold.mean, gold.margin()),
        ];
        table.row([written].into_iter().chain(cells.map(Text::from)));
    }
    if let Some(rest) = ledger.rules.get(MOST_ENTRIES..).filter(|rest| !rest.is_empty()) {
        let gold = units.money(rest.iter().map(|entry| entry.gold.mean).sum());
        table.row([count_of(rest.len() as u64, "other rule"), String::new(), String::new(), gold]);
    }
    document.table(table);
    let turnover: f64 = ledger.rules.iter().map(|entry| entry.gold.mean.abs()).sum();
    let matters = |table: &&TableEntry| table.weight() > 0.01 * turnover;
    let Some(TableEntry { table, rows }) = ledger.tables.first().filter(matters) else { return };
    let rows = &rows[..rows.len().min(MOST_ENTRIES)];
    let said = |entry: &RowEntry| {
        format!(
            "{} {} {}",
            entry.row,
            if entry.gold > 0.0 { "brings in" } else { "costs" },
            units.money(entry.gold.abs())
        )
    };
    let plot = Plot::Bars {
        x: Axis::money("Gold in a trial"),
        categories: rows.iter().map(|entry| entry.row.clone()).collect(),
        series: vec![BarSeries::new("Gold", rows.iter().map(|entry| entry.gold).collect())],
        stacked: false,
    };
    let title = format!("The weightiest row of {table} is {}, at {}", rows[0].row, units.money(rows[0].gold));
    let note = format!(
        "For {}. Each row has the gold of the rules that always follow a look-up in this table.",
        name(run, *case)
    );
    document.paragraph(format!("In the table {table}, {}.", listed(rows.iter().take(MOST_NAMED).map(said))));
    document.chart(Chart::new(title, format!("{}.", listed(rows.iter().map(said))), plot).note(note));
}
