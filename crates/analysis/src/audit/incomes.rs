//! Faults in the ways of earning: losses, an easy best choice, odds that turn, and no limit.

use super::lab::{Probe, is_above, mean_pay};
use super::survey::{Ladder, Survey};
use super::{Finding, Kind, Severity};
use crate::search::{Dial, Plan, times};
use downtime_engine::Line;
use downtime_engine::parallel;
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::display::number;

/// How many times as much an income must pay to leave no reason for another.
const DOMINANCE: f64 = 2.5;
/// The highest bonus that is tried on every check.
pub(super) const BEST_BONUS: i64 = 11;
/// An amount with no limit is tried at these multiples, each ten times the last.
const MULTIPLES: [i64; 3] = [10, 100, 1000];

/// An income that loses for everyone. One that also gathers something with no price may be worth its cost.
pub(super) fn always_loses(survey: &Survey) -> Option<Finding> {
    let lab = survey.lab;
    let is_priced = |stock| lab.book.possessions.get(stock).is_some_and(|found| found.worth.is_some());
    if !survey.ordinary.loses() || !survey.pursuit.gathers().all(is_priced) {
        return None;
    }
    let master = survey.tried_by(&survey.master, &survey.usual);
    if survey.grown().chain([&master, &survey.ordinary]).any(|probe| lab.at_best(probe).gains()) {
        return None;
    }
    let loss = -survey.ordinary.pay()?.mean;
    let summary = format!(
        "{} is meant as an income, but loses {} for {}, and no character or option that was tried makes it pay.",
        survey.usual.in_words(),
        lab.units.rate(loss),
        lab.who(&survey.ordinary),
    );
    let evidence =
        lab.evidence([&survey.ordinary].into_iter().chain((master.who != survey.ordinary.who).then_some(&master)));
    let finding = Finding::new(Kind::LosesMoney, Severity::Serious, summary, survey.line(|_| false), evidence);
    lab.tested(finding.sized(loss), 1, "it pays", |results| mean_pay(results[0]) < 0.0)
}

/// A choice that turns a paying income into a loss, and is never the better one. A hard choice that pays the skilled is
/// not a trap.
pub(super) fn traps(survey: &Survey) -> Vec<Finding> {
    let (lab, usual) = (survey.lab, &survey.ordinary);
    let trap = |(dial, plan): &(&Dial, Plan)| {
        let chosen = lab.run(&usual.who, plan);
        let master = survey.tried_by(&survey.master, &survey.usual);
        let has_niche = |probe: &Probe| {
            let gap = lab.run(&probe.who, plan).pay().zip(probe.pay());
            gap.is_some_and(|(other, default)| other.mean > default.mean.max(0.0))
        };
        if !chosen.loses() || is_purchase(&chosen, usual) || survey.grown().chain([&master]).any(has_niche) {
            return None;
        }
        let others = survey.dials.iter().filter(|other| other.listed && other.name != dial.name);
        let mut losses: Vec<Probe> = others.flat_map(|it| it.turns(plan)).map(|it| lab.run(&usual.who, &it)).collect();
        losses.retain(|probe| probe.tried.plan != *plan && probe.pay().is_some());
        if losses.iter().any(Probe::gains) {
            return None;
        }
        let loss = -chosen.pay()?.mean;
        let amounts = || losses.iter().filter_map(|probe| Some(-probe.pay()?.mean)).chain([loss]);
        let [least, most] =
            [f64::min, f64::max].map(|pick| lab.units.money(lab.units.each_period(amounts().fold(loss, pick))));
        let span = if least == most {
            String::new()
        } else {
            format!(" Over its other options, the loss runs from {least} to {most}.")
        };
        let summary = format!(
            "{} loses {} for {}, where the default earns {}. It was not the better choice for anyone.{span}",
            plan.in_words(),
            lab.units.rate(loss),
            lab.who(usual),
            lab.units.rate(usual.pay()?.mean),
        );
        let evidence = lab.evidence([&chosen].into_iter().chain(losses.iter().take(3)).chain([usual]));
        let finding = Finding::new(Kind::LosesMoney, Severity::Notable, summary, dial.line.clone(), evidence);
        lab.tested(finding.sized(loss), 1, "it pays", |results| mean_pay(results[0]) < 0.0)
    };
    let listed = survey.dials.iter().filter(|dial| dial.listed && usual.gains());
    let choices: Vec<_> =
        listed.flat_map(|dial| dial.turns(&survey.usual).into_iter().map(move |it| (dial, it))).collect();
    parallel::some(&choices, trap)
}

/// Whether a choice never pays, and counts something that the default does not, which is then what it is for.
fn is_purchase(chosen: &Probe, usual: &Probe) -> bool {
    chosen.figures().zip(usual.figures()).is_some_and(|(chosen, usual)| {
        let mut bought = chosen.tallies.iter().filter(|(_, it)| it.kind != TallyKind::Failure && it.any > 0.0);
        chosen.gold.max < 0.0 && bought.any(|(name, _)| usual.tallies.get(name).is_none_or(|it| it.any == 0.0))
    })
}

/// An income that pays several times what another does, risks no more gold, and is never the worse for anyone.
pub(super) fn dominates(survey: &Survey, all: &[Survey]) -> Option<Finding> {
    let lab = survey.lab;
    let beaten = |other: &Survey| {
        let (ours, theirs) = (lab.run(&other.ordinary.who, &survey.usual), lab.at_best(&other.ordinary));
        let is_safe = |probe: &Probe| Some(probe.figures()?.gold.min >= theirs.figures()?.gold.min.min(0.0));
        let ours = [lab.at_best(&ours), ours].into_iter().find(|probe| is_safe(probe) == Some(true))?;
        let keeps_up = |probe: &Probe| {
            let rates = lab.run(&probe.who, &ours.tried.plan).pay().zip(lab.at_best(probe).pay());
            rates.is_some_and(|(ours, theirs)| ours.mean >= theirs.mean)
        };
        let margin = ours.pay()?.minus(&theirs.pay()?.scaled(DOMINANCE));
        (theirs.gains() && is_above(margin, 0.0) && other.grown().all(keeps_up)).then_some((ours, theirs))
    };
    let is_steady = |probe: &Probe| probe.figures().is_some_and(|figures| figures.gold.min >= 0.0);
    let is_rival = |other: &&Survey| {
        other.pursuit.is_income() && other.usual != survey.usual && other.pursuit.gathers().next().is_none()
    };
    let rate = |probe: &Probe| probe.pay().map_or(0.0, |pay| pay.mean);
    let (ours, theirs) = all
        .iter()
        .filter(is_rival)
        .filter_map(beaten)
        .max_by(|a, b| is_steady(&a.1).cmp(&is_steady(&b.1)).then(rate(&a.1).total_cmp(&rate(&b.1))))?;
    let ratio = rate(&ours) / rate(&theirs);
    let summary = format!(
        "{} pays {} times what {} does, {}: {} against {} for {}.",
        ours.tried.plan.in_words(),
        number((ratio * 10.0).round() / 10.0),
        theirs.tried.plan.in_words(),
        if ours.figures()?.gold.min >= 0.0 { "with no stake" } else { "and risks no more gold" },
        lab.units.money(lab.units.each_period(rate(&ours))),
        lab.units.rate(rate(&theirs)),
        lab.who(&ours),
    );
    let evidence = lab.evidence([&ours, &theirs]);
    let activities = evidence.iter().flat_map(|it| it.result.steps.clone()).collect();
    let finding = Finding::new(Kind::Dominates, Severity::Notable, summary, survey.earning_line(), evidence);
    lab.tested(Finding { activities, ..finding }.sized(ratio), 2, "the gap is ordinary", |results| {
        mean_pay(results[0]) > DOMINANCE * mean_pay(results[1])
    })
}

/// An income that loses below some skill and wins above it, or the reverse. It matters most where the player sets the
/// stake, since whoever has the edge can then press it.
pub(super) fn sign_flip(survey: &Survey) -> Option<Finding> {
    let lab = survey.lab;
    let by_bonus = survey.pursuit.reach.reads("flat_bonus");
    let steps = |(name, range): &(_, std::ops::RangeInclusive<i64>)| {
        let top = if survey.is_basic(name) { *range.end() } else { range.start() + 4 };
        (name.to_string(), survey.label(name), *range.start()..=top)
    };
    let numbers = survey.reads.numbers.iter().filter(|(name, _)| !by_bonus || !survey.is_basic(name)).map(steps);
    let bonus = by_bonus.then(|| ("bonuses.all".to_owned(), String::new(), 0..=BEST_BONUS));
    let turns = |(key, label, values): (String, String, std::ops::RangeInclusive<i64>)| {
        let [low, high] =
            [values.start(), values.end()].map(|end| lab.run(&survey.ordinary.who.with(&key, end), &survey.usual));
        ((!low.gains() && high.gains()) || (low.gains() && high.loses())).then(|| survey.ladder(&key, label, values))
    };
    let Ladder { label, rungs } = bonus.into_iter().chain(numbers).find_map(turns)?;
    let ((_, first), (top, last)) = (rungs.first()?, rungs.last()?);
    let rises = last.gains();
    let turn = rungs.iter().position(|(_, probe)| if rises { probe.gains() } else { probe.loses() })?;
    let (before, earlier) =
        rungs[..turn].iter().rfind(|(_, probe)| if rises { probe.loses() } else { probe.gains() })?;
    let (after, later) = &rungs[turn];
    let has_stake = survey.dials.iter().any(|dial| dial.money);
    let swing = (last.pay()?.mean - first.pay()?.mean).abs();
    if !has_stake && lab.wage(&first.who).and_then(|wage| wage.pay()).is_some_and(|wage| swing < 2.0 * wage.mean) {
        return None;
    }
    let at = |value: &i64| if label.is_empty() { format!("+{value}") } else { format!("{label} {value}") };
    let says = |value: &i64, probe: &Probe| {
        let rate = probe.pay()?.mean;
        Some(format!("{} {} at {}", if rate < 0.0 { "loses" } else { "earns" }, lab.units.rate(rate.abs()), at(value)))
    };
    let summary = format!(
        "{} turns {} at {}. It {}, and {}.",
        survey.usual.in_words(),
        if rises { "profitable" } else { "into a loss" },
        at(after),
        says(&rungs[0].0, first)?,
        says(top, last)?,
    );
    let ends = [(*before != rungs[0].0).then_some(first), (after != top).then_some(last)];
    let evidence = lab.evidence([later, earlier].into_iter().chain(ends.into_iter().flatten()));
    let severity = if has_stake || !rises { Severity::Notable } else { Severity::Minor };
    let finding = Finding::new(Kind::SignFlip, severity, summary, survey.earning_line(), evidence);
    lab.tested(finding.sized(swing), 2, "it turns elsewhere, or not at all", |results| {
        mean_pay(results[0]) * mean_pay(results[1]) < 0.0
    })
}

/// A weekly return that keeps pace with an amount that has no limit: an option, or the purse itself.
pub(super) fn unbounded(survey: &Survey) -> Option<Finding> {
    let lab = survey.lab;
    let open: Vec<&Dial> = survey.dials.iter().filter(|dial| dial.open.is_some()).collect();
    let reads_purse = survey.pursuit.reach.reads("gold");
    if open.is_empty() && !reads_purse {
        return None;
    }
    let grows = |probes: [Probe; 3], what: String, line: Line| {
        let keeps_pace = |pair: &[Probe]| Some(is_above(pair[1].pay()?.minus(&pair[0].pay()?.scaled(3.0)), 0.0));
        (probes[1].gains() && probes.windows(2).all(|pair| keeps_pace(pair) == Some(true)))
            .then_some((probes, what, line))
    };
    let scales = |base: &Probe| {
        let once = Plan::of([base.tried.plan.steps[0].clone().once()]);
        let by_option = open.iter().find_map(|dial| {
            let size = dial.open.as_ref()?;
            let probes =
                MULTIPLES.map(|by| lab.run(&base.who, &base.tried.plan.with(&dial.name, times(size, by).to_string())));
            grows(probes, format!("its {}", dial.name.words()), dial.line.clone())
        });
        by_option.or_else(|| {
            let purses = reads_purse.then(|| MULTIPLES.map(|by| base.who.with("gold", format!("{} gp", by * 100))))?;
            grows(purses.map(|who| lab.run(&who, &once)), "the purse".to_owned(), survey.earning_line())
        })
    };
    let master = survey.tried_by(&survey.master, &survey.usual);
    let mut people = [&survey.ordinary].into_iter().chain(survey.grown()).chain([&master]);
    let ([small, middle, large], what, line) = people.find_map(|it| scales(it).or_else(|| scales(&lab.at_best(it))))?;
    let summary = format!(
        "The return on {} grows with {what}, without limit. For {}, it goes from {} to {} when that is 100 times as large.",
        survey.usual.in_words(),
        lab.who(&small),
        lab.units.money(lab.units.each_period(small.pay()?.mean)),
        lab.units.rate(large.pay()?.mean),
    );
    let finding =
        Finding::new(Kind::Unbounded, Severity::Serious, summary, line, lab.evidence([&large, &middle, &small]));
    lab.tested(finding.sized(large.pay()?.mean), 2, "it stops growing", |results| {
        mean_pay(results[0]) > 3.0 * mean_pay(results[1]).max(0.0)
    })
}
