//! Chains that turn gold into more gold, or nothing into the score, far faster than any one activity does.

use super::edit::{Edit, Role};
use super::subject::{PARTY, Subject};
use super::wages::{Wages, too_much};
use super::{Fault, Finding, Severity};
use crate::economy::{Economy, Mix};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{A_SLIPPED_DIGIT, FAR, RICHES, exactly};
use crate::{Attribute, Build, Metric, Reward, Tried};
use downtime_engine::parallel;
use downtime_rules::language::Name;
use downtime_rules::quantity::display::count_of;
use downtime_rules::rulebook::Deed;

/// How often what takes no time is done in a row, to see that it does not run out.
const REPEATS: u64 = 100;

/// `round` pays, and `often` is many rounds in a row. Neither may take any time.
fn instant_finding(seller: &Subject, reward: &Reward, metric: Metric, round: Tried, often: &Tried) -> Option<Finding> {
    let keeps_paying = AmongMany.above(round.get(&metric)?, exactly(0.0))
        && (often.variant == round.variant || often.mean(&metric) > round.mean(&metric) * REPEATS as f64 / 2.0);
    let is_free = metric == Metric::Gold || round.mean(&Metric::Gold) >= 0.0;
    let finding =
        Finding::new(Fault::Instant, reward, Severity::Serious, seller.activity.line_of(reward), vec![round.clone()]);
    let excess =
        |metric: Metric| move |runs: &[Tried]| if runs[0].takes_no_time() { runs[0].mean(&metric) } else { 0.0 };
    (keeps_paying && is_free).then(|| finding.by(metric.clone()).decided_by(vec![round], excess(metric)))
}

/// An activity that gives gold, the score or goods on its own, in no time and as often as one likes.
pub(super) fn instant(subject: &Subject, wages: &Wages) -> Option<Finding> {
    let goods = subject.yardstick.goods.iter().filter(|(name, _)| subject.activity.gathers().any(|it| it == name));
    let others = goods.map(|(name, _)| Reward::Score(name.to_string()));
    let rewards = Vec::from_iter([subject.reward.clone(), Reward::Gold].into_iter().chain(others));
    let rounds = subject.choices().into_iter().map(|it| subject.tried_by(&subject.party[1].variant.who, &it.times(1)));
    rounds.filter(|round| round.takes_no_time() && !subject.is_supplied()).find_map(|round| {
        let often = Some(subject.runner.run(&round.variant.times(REPEATS))).filter(Tried::takes_no_time)?;
        let finding = rewards.iter().find_map(|it| instant_finding(subject, it, it.total(), round.clone(), &often))?;
        let wage = wages.of(&finding.reward, 1, subject).map(|wage| wage.mean(&finding.reward.rate()));
        let days = wage.map_or(1.0, |wage| (7.0 * round.mean(&finding.metric) / wage).ceil());
        Some(finding.offering(Vec::from_iter(slowed(subject, days)), &round.variant))
    })
}

/// Has an activity that never lets time pass begin by doing so.
fn slowed(subject: &Subject, days: f64) -> Option<Edit> {
    let first = &subject.activity.syntax.body.first().filter(|_| !subject.activity.does(Deed::PassTime))?.span;
    let before = first.source.text[..first.start as usize].rsplit('\n').next()?;
    let gap = if before.trim().is_empty() { format!("\n{before}") } else { "; ".to_owned() };
    let (count, unit) = if days > 4.0 { ((days / 7.0).round(), "week") } else { (days, "day") };
    let new = format!("spend {}{gap}", count_of(count as u64, unit));
    Some(Edit::of_rule(&first.slice(0..0), subject.activity.name(), Role::Time, new))
}

/// The best mixes for each of the party, as findings where they pay far more than a living. Then any sale that loses
/// money for all of them.
pub(super) fn findings(wages: &Wages, reward: &Reward) -> Vec<Finding> {
    let Some(first) = wages.subjects.first() else { return Vec::new() };
    let trades = |it: &&Subject| {
        first.all.iter().any(|other| other.makes_for(it.activity).chain(it.activity.makes_for(other)).next().is_some())
    };
    let who = |rank: usize| {
        let all = wages.subjects.iter().filter(trades).flat_map(|it| it.gifts_at(rank).0);
        Build::default().and(all.filter(|it| !matches!(it, Attribute::Stock(..))))
    };
    // An ordinary character can do nothing that a skilled one cannot.
    let ranks = Vec::from_iter(
        (0..PARTY).filter(|rank| (who(*rank) == who(0)) == (*rank == 0) && (*rank > 0 || who(1) == who(0))),
    );
    let economies = parallel::each(&ranks, |&rank| {
        let start = first.usual().by(&who(rank)).lasting(None);
        let mut economy = Economy::new(first.runner, &start, first.all, |it| it.yields(reward), true);
        (economy.mixes(reward), economy)
    });
    let mixes =
        Vec::from_iter(ranks.iter().zip(&economies).flat_map(|(rank, (all, _))| all.iter().map(|it| (*rank, it))));
    let mut found = parallel::some(&mixes, |(rank, mix)| money_loop(wages, reward, *rank, mix));
    if let Some((_, economy)) = economies.last().filter(|_| *reward == Reward::Gold) {
        let pays = |seller: &Subject| {
            mixes.iter().any(|(_, mix)| mix.parts.iter().any(|(it, _)| it.activity() == seller.activity.name()))
        };
        let sellers = wages.subjects.iter().filter(|it| it.is_supplied() && it.activity.yields(reward) && !pays(it));
        found.extend(sellers.filter_map(|seller| losing_trade(seller, economy)));
    }
    found
}

fn money_loop(wages: &Wages, reward: &Reward, rank: usize, mix: &Mix) -> Option<Finding> {
    let earner = mix.parts.iter().map(|(it, _)| it).find(|it| it.gives(reward) > 0.0)?;
    let seller = wages.subjects.iter().find(|it| it.activity.name() == earner.activity())?;
    if mix.takes_no_time() {
        let often = mix.check(seller.runner, reward);
        // One of each step is no true round if the batches are uneven, or if it could live on stock that was lent.
        let is_even = often.variant.steps.windows(2).all(|pair| pair[0].times == pair[1].times);
        let round = (is_even && !mix.is_circular()).then(|| seller.runner.run(&often.variant.times(1)));
        let round = round.filter(Tried::takes_no_time);
        return instant_finding(seller, reward, reward.total(), round.unwrap_or(often.clone()), &often);
    }
    let wage = wages.of(reward, rank, seller)?;
    // What a tool is worth is a matter of how soon it repays, unless it pays out of all proportion.
    let is_a_tool = earner.needs.len() == earner.tools().count();
    let (least, bar) = (if is_a_tool { A_SLIPPED_DIGIT } else { RICHES }, reward.of(&wage)?);
    (mix.rate > least * bar.mean && !(is_a_tool && seller.is_living())).then_some(())?;
    let (run, metric) = (mix.check(seller.runner, reward), reward.rate_in_hand());
    let is_over = |times: f64| run.get(&metric).is_some_and(|pay| AmongMany.above(pay, bar.scaled(times)));
    (is_over(least) && !reward.is_bought(&run)).then_some(())?;
    let severity = if is_over(too_much(rank, &run).max(FAR)) { Severity::Serious } else { Severity::Minor };
    // A change that only spoils the seller's cleverest choice is no cure.
    let mut plain = run.variant.clone();
    let shared = Vec::from_iter(plain.steps[1..].iter().flat_map(|step| step.options.keys()).cloned());
    plain.steps[0].options.retain(|name, _| shared.contains(name));
    let mut runs = vec![run.clone(), seller.runner.run(&plain), wage.clone()];
    runs.dedup_by(|a, b| a.variant == b.variant);
    let finding = Finding::new(Fault::MoneyLoop, reward, severity, seller.activity.line_of(reward), vec![run, wage]);
    Some(finding.by(metric.clone()).decided_by(runs, move |runs| {
        let (wage, ways) = (runs[runs.len() - 1].mean(&metric), &runs[..runs.len() - 1]);
        ways.iter().map(|run| run.mean(&metric) - RICHES * wage).fold(f64::MIN, f64::max)
    }))
}

/// Goods of the rulebook's own that are good for nothing but a sale, and cost more to come by than that brings.
fn losing_trade(seller: &Subject, economy: &Economy) -> Option<Finding> {
    let (activity, library) = (seller.activity, seller.usual().library());
    let has_other_use = |stock: &Name| {
        let mut others = seller.all.iter().filter(|it| it.usual != activity.usual && !it.raises(stock));
        library.is_basic(activity.book, stock) || others.any(|it| it.draws_on().any(|it| it == stock))
    };
    let is_only_a_sale = !activity.takes().any(has_other_use) && activity.gathers().next().is_none();
    (activity.is_income() || is_only_a_sale).then_some(())?;
    let mix = economy.supplying(activity.name()).filter(|mix| mix.parts.iter().all(|(_, attempts)| *attempts > 0.0))?;
    let run = mix.check(seller.runner, &Reward::Gold);
    AmongMany.above(exactly(0.0), run.pay_in_coin()?).then_some(())?;
    let finding = seller.finding(Fault::AlwaysLoses, Severity::Notable, activity.line_of(&Reward::Gold), vec![run]);
    Some(finding.by(Metric::Pay).while_figure(|pay| 1e-3 - pay))
}
