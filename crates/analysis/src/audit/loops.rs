//! Chains that turn gold into more gold, far faster than a living pays.

use super::incomes::BEST_BONUS;
use super::lab::{Lab, Probe, is_above};
use super::survey::Survey;
use super::{Finding, Kind, Severity};
use crate::run::CaseResult;
use crate::search::{Daring, Dial, Move, Plan, Tried};
use crate::sketch::Sketch;
use downtime_engine::stats::Estimate;
use downtime_rules::language::syntax::StatementKind;

/// How many times a wage a chain must pay.
const RICHES: f64 = 2.0;
/// The bonus on every check of a character who is good at the job.
const SKILLED: i64 = 5;
/// Long enough that a last, unfinished round hardly counts.
const LONG_RUN_WEEKS: u32 = 20 * 52;

/// Gold that takes no time to make.
fn is_instant(tried: &Tried) -> bool {
    tried.busy().is_some_and(|it| it.days.max == 0.0 && is_above(it.gold.estimate(), 0.0))
}

fn rate(result: &CaseResult) -> f64 {
    result.figures.as_ref().map_or(0.0, |it| it.gold_per_week.map_or(it.gold.mean * f64::MAX, |rate| rate.mean))
}

/// An activity that pays in no time, and can be done again at once.
pub(super) fn instant(survey: &Survey) -> Option<Finding> {
    let lab = survey.lab;
    let is_endless = |probe: &Probe| {
        let often = Plan::of([Move { times: Some(20), ..probe.tried.plan.steps[0].clone() }]);
        is_instant(&probe.tried) && is_instant(&lab.run(&probe.who, &often).tried)
    };
    let once = |plan: &Plan| survey.tried_by(&survey.capable, &Plan::of([plan.steps[0].clone().once()]));
    let probe = survey.choices().iter().map(once).find(is_endless)?;
    report(survey, &probe, None)
}

/// `chain` has the activity that sells first.
pub(super) fn money_loop<'a>(chain: &[&Survey<'a>], baselines: &[Lab<'a>]) -> Option<Finding> {
    let lab = chain[0].lab;
    let join =
        |sketch: Sketch, more: &Sketch| more.keys().iter().fold(sketch, |all, (key, value)| all.with(key, value));
    let people = match chain.iter().any(|link| link.pursuit.reach.reads("flat_bonus")) {
        true => {
            let level = chain.iter().find_map(|link| link.master.get("level")).unwrap_or("1");
            let bare = Sketch::default();
            // The level brings no bonus to someone who is trained in nothing, but it opens the dearest items.
            [bare.with("bonuses.all", SKILLED), bare.with("level", level).with("bonuses.all", BEST_BONUS)]
        }
        false => [false, true].map(|late| {
            chain.iter().fold(Sketch::default(), |all, it| join(all, if late { &it.master } else { &it.capable }))
        }),
    };
    let round = Plan::chain(chain.iter().map(|link| link.pursuit.usual.clone().once()));
    let cycle = Plan::chain(chain.iter().map(|link| link.pursuit.usual.clone())).lasting(Some(LONG_RUN_WEEKS));
    let is_batch = |kind: &StatementKind| {
        matches!(kind, StatementKind::Gain { amount: Some(_), .. } | StatementKind::Use { amount: Some(_), .. })
    };
    let has_batches = chain.iter().any(|link| link.pursuit.reach.first(is_batch).is_some());
    people.iter().find_map(|who| {
        let Probe { who, tried: first } = lab.qualified(who, &round, true);
        if lab.run(&who, &Plan::of([round.steps[0].clone()])).gains() {
            return None;
        }
        // One round is exact, but stalls if a step can fail, and misses what is made in batches.
        let once = richest(lab, &who, &round);
        let often = (has_batches || first.busy().is_none()).then(|| richest(lab, &who, &cycle));
        let worth = |probe: &Probe| probe.figures().and(probe.tried.result.as_deref().ok()).map_or(0.0, rate);
        let best = often.filter(|often| worth(often) > 1.1 * worth(&once).max(0.0)).unwrap_or(once);
        if is_instant(&best.tried) {
            return report(chain[0], &best, None);
        }
        let mut labs = std::iter::once(lab).chain(baselines);
        let (home, wage) = labs.find_map(|lab| Some((lab, lab.wage(&who)?)))?;
        let bar = wage.pay()?.scaled(RICHES);
        let is_rich = |probe: &Probe| probe.tried.rate().is_some_and(|rate| is_above(rate.minus(&bar), 0.0));
        // The fault is plainest if it takes no cunning, so lead with the seller's defaults where those show it.
        let mut plan = best.tried.plan.clone();
        let is_shared = |name: &_| chain[1].dials.iter().any(|dial| dial.name == *name);
        plan.steps[0].options.retain(|name, _| is_shared(name));
        let plain = Some(lab.run(&who, &plan)).filter(|plain| plan != best.tried.plan && is_rich(plain));
        let mut finding =
            is_rich(&best).then(|| report(chain[0], plain.as_ref().unwrap_or(&best), Some((home, &wage))))??;
        if plain.is_some() {
            let (rate, sale) = (best.tried.rate()?, best.tried.plan.steps[0].in_words());
            finding.summary += &format!(" With {sale}, it makes {}.", lab.units.rate_within(rate.mean, rate.margin()));
            finding.evidence.extend(lab.evidence([&best]));
        }
        Some(finding)
    })
}

fn richest(lab: &Lab, who: &Sketch, plan: &Plan) -> Probe {
    let bench = lab.bench(who);
    let dials = Dial::all(plan, &bench.case, Daring::Modest);
    // A command sets an option for every step that has it, so only such plans can be reproduced.
    let score = |tried: &Tried| match dials.iter().all(|dial| dial.is_even(&tried.plan)) {
        true if is_instant(tried) => Some(Estimate { mean: 1e15 + tried.busy()?.gold.mean, se: 0.0 }),
        true => tried.rate(),
        false => None,
    };
    Probe { who: who.clone(), tried: bench.climb(plan, &dials, &score) }
}

fn report(seller: &Survey, best: &Probe, wage: Option<(&Lab, &Probe)>) -> Option<Finding> {
    let (lab, figures) = (seller.lab, best.figures()?);
    let (plan, mut evidence) = (&best.tried.plan, lab.evidence([best]));
    let (takings, size) = match wage {
        Some((home, wage)) => {
            let (rate, usual) = (figures.gold_per_week?, wage.pay()?.mean);
            let place = if home.book.name == lab.book.name { String::new() } else { format!(" in {}", home.book.name) };
            evidence.extend(home.evidence([wage]));
            let (ours, theirs) = (lab.units.rate_within(rate.mean, rate.margin()), lab.units.rate(usual));
            let work = wage.tried.plan.in_words();
            (format!("{ours} for {}, where {work}{place} pays {theirs}", lab.who(best)), rate.mean)
        }
        None => (
            format!("{} in no time at all, as often as the player likes", lab.units.money(figures.gold.mean)),
            f64::MAX,
        ),
    };
    let summary = format!("{}{} makes {takings}.", plan.in_words(), if plan.steps.len() > 1 { "," } else { "" });
    let count = evidence.len();
    let mut finding = Finding::new(Kind::MoneyLoop, Severity::Serious, summary, seller.earning_line(), evidence);
    finding.activities.reverse();
    lab.tested(finding.sized(size), count, "it pays no more than a living", |results| {
        rate(results[0]) > results.get(1).map_or(0.0, |wage| RICHES * rate(wage))
    })
}
