//! A run's targets, its verdicts under the plausible rulings, and its ledgers.

use crate::chart::Axis;
use crate::content::amounts::Wording;
use crate::content::charts::{add_charts, bars};
use crate::content::columns::table_of;
use crate::content::conclusions::clause;
use crate::content::phrases::{agreeing, capitalised, counted, listed, names, only_if, place, spoken};
use crate::content::prose::{code, flag, strong};
use crate::content::readings;
use crate::content::rulings::{holds_or_flips, tornado, under_rulings};
use crate::{Chart, Document, Text, Topic};
use downtime_analysis::run::{
    CaseLedger, Review, RowEntry, Run, TableEntry, TargetCase, TargetResult, TriedVerdict, UnderRulings,
};
use downtime_analysis::{Figure, Metric, Verdict};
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
    let (verdict, expect) = (word(target.verdict), code(&target.expect));
    let what = if target.name == target.expect { expect } else { text!("{} ({})", &target.name, expect) };
    let deciding: Vec<&TargetCase> = target.cases.iter().filter(|case| case.verdict == target.verdict).collect();
    let opening = text!("{}{}.", strong(format!("{}: ", capitalised(verdict))), what);
    let text = deciding.iter().take(MOST_NAMED).map(|case| evidence(run, case)).fold(opening, Text::then);
    let others = deciding.len().saturating_sub(MOST_NAMED);
    let others = only_if(others > 0, format!(" It is also {verdict} for {}.", counted(others, "other case")));
    let is_cut_short = |case: &&TargetCase| case.figures.keys().any(|it| it.cut_short(&run.cases[case.case]).is_some());
    let is_solved = |case: &&TargetCase| {
        let mut involved = case.others.iter().chain([&case.case]).flat_map(|&it| &run.cases[it].figures);
        involved.all(|figures| figures.trials.is_none())
    };
    let advice = match deciding.iter().any(is_cut_short) {
        true => text!(" A longer horizon may settle it."),
        false if deciding.iter().all(is_solved) => text!(" Outcomes with minute chances may lie further out."),
        false => text!(" More trials, or {}, may settle it.", flag("--exact", "an exact solution")),
    };
    let text = text.plain(others).then(only_if(target.verdict == Verdict::TooCloseToCall, advice));
    text.then(target.plausible.as_ref().map(under_rulings).unwrap_or_default())
}

fn evidence(run: &Run, case: &TargetCase) -> Text {
    let (result, name) = (&run.cases[case.case], strong(name(run, case.case)));
    if let Some(reason) = &result.ineligible {
        return text!(" For {}, the character {reason}.", name);
    }
    let units = &run.provenance.units;
    let figures = case.figures.iter().map(|(figure, reading)| {
        format!("the {} is {}", readings::noun(units, figure), readings::with_interval(units, reading))
    });
    let unfinished = result.falls_short().filter(|_| !case.figures.contains_key(&Figure::of(Metric::Finished)));
    let unfinished =
        unfinished.map(|share| format!(", though the horizon stops {} of trials", display::share(1.0 - share)));
    text!(" For {}, {}{}.", name, listed(figures), unfinished.unwrap_or_default())
}

pub fn rulings(document: &mut Document, run: &Run, review: &Review) {
    let Some(UnderRulings { verdicts, tornado: swings, cases_left_out }) = &review.plausible else { return };
    if verdicts.is_empty() {
        return;
    }
    document.section_on(Topic::Rulings, "Would other rulings change the verdict?");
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
            Some(case) => strong(name(run, case)).plain(format!(": {}", clause(&tried.verdict))),
            None => strong(clause(&tried.verdict)),
        };
        text!("{}. This {}.", verdict, holds_or_flips(&tried.robustness))
    };
    let (rankings, mut held): (Vec<&TriedVerdict>, Vec<_>) = held.into_iter().partition(|tried| tried.case.is_none());
    held.sort_by_key(|tried| &tried.verdict);
    let alike = held.chunk_by(|a, b| a.verdict == b.verdict).map(|alike| {
        let cases = names(alike.iter().filter_map(|tried| Some(name(run, tried.case?))));
        let (each, first) = (agreeing(alike.len(), "", "for each, "), alike[0]);
        text!("{}: {each}{}. This {}.", cases, clause(&first.verdict), holds_or_flips(&first.robustness))
    });
    document.list(rankings.iter().chain(&turned).map(said).chain(alike));
    if *cases_left_out > 0 {
        document.paragraph(format!("To save time, {} went untried.", count_of(*cases_left_out as u64, "later case")));
    }
    let chart = swings.as_ref().and_then(|found| {
        let units = &run.provenance.units;
        let what = format!("the {} for {}", readings::noun(units, &found.figure), spoken(&name(run, found.case)));
        tornado(&what, readings::axis(units, &found.figure, found.unit), units, found.base, &found.swings)
    });
    add_charts(document, chart);
}

pub fn ledgers(document: &mut Document, run: &Run, review: &Review) {
    if review.ledgers.is_empty() {
        return;
    }
    let money = run.provenance.units.money_noun();
    document.section_on(
        Topic::Gold,
        format!("Where the {money} {} from", if money.ends_with('s') { "come" } else { "comes" }),
    );
    for found in &review.ledgers {
        if run.cases.len() > 1 {
            document.subsection(name(run, found.case));
        }
        ledger(document, run, found);
    }
}

fn ledger(document: &mut Document, run: &Run, CaseLedger { case, ledger }: &CaseLedger) {
    let units = &run.provenance.units;
    let (purse, heading) = (units.money_noun(), capitalised(&units.money_noun()));
    let amount = |sign: f64| {
        let flows = ledger.rules.iter().map(|entry| entry.gold).filter(|gold| gold.mean * sign > 0.0);
        let (gold, margin) = flows.fold((0.0, 0.0), |sum, gold| (sum.0 + gold.mean.abs(), sum.1 + gold.margin()));
        if gold > 0.0 { units.money_within(gold, margin) } else { "nothing".into() }
    };
    let (earned, paid) = (strong(amount(1.0)), strong(amount(-1.0)));
    let source = format!(
        "These figures come from following {} roll by roll, apart from the others.",
        count_of(ledger.trials, "trial")
    );
    document.paragraph(text!("An average trial takes in {} and pays out {}. {source}", earned, paid));
    if let Some(gold) = Metric::Gold.of(&run.cases[*case]).filter(|gold| ledger.misses_rare_outcomes(gold)) {
        let too_few = "Those trials are too few to weigh the rare outcomes.";
        document.paragraph(format!("{too_few} Counting them, the average trial nets {}.", units.gold(gold)));
    }
    let mut table = table_of(ledger.rules.iter().take(MOST_ENTRIES))
        .left("Rule", |it| it.rule.as_ref().map_or("The cost of living".into(), |line| code(&line.text)))
        .left("Where", |it| it.rule.as_ref().map(place).unwrap_or_default())
        .right("Times", |it| display::number(it.times))
        .right(&heading, |it| units.gold_with_margin(it.gold))
        .built;
    if let Some(rest) = ledger.rules.get(MOST_ENTRIES..).filter(|rest| !rest.is_empty()) {
        let gold = units.money(rest.iter().map(|entry| entry.gold.mean).sum());
        table.row([counted(rest.len(), "other rule"), String::new(), String::new(), gold]);
    }
    document.table(table);
    let turnover: f64 = ledger.rules.iter().map(|entry| entry.gold.mean.abs()).sum();
    let matters = |table: &&TableEntry| table.weight() > 0.01 * turnover;
    let Some(TableEntry { table, rows }) = ledger.tables.first().filter(matters) else { return };
    let rows = &rows[..rows.len().min(MOST_ENTRIES)];
    let said = |entry: &RowEntry| {
        let verb = if entry.gold > 0.0 { "brings in" } else { "costs" };
        format!("{} {verb} {}", entry.row, units.money(entry.gold.abs()))
    };
    let plot = bars(
        Axis::money(format!("{heading} in a trial")),
        &heading,
        rows.iter().map(|entry| (entry.row.clone(), entry.gold)),
    );
    let title = format!("The weightiest row of {table} is {}, at {}", rows[0].row, units.money(rows[0].gold));
    let case = name(run, *case);
    let note =
        format!("For {case}. Each row has the {purse} of the rules whose payments turn on a look-up in this table.");
    document.paragraph(format!("In the table {table}, {}.", listed(rows.iter().take(MOST_NAMED).map(said))));
    document.chart(Chart::new(title, format!("{}.", listed(rows.iter().map(said))), plot).note(note));
}
