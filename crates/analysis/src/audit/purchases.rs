//! What lasts: goods that a sale never uses up, and how long a purchase takes to repay.

use super::edit::{Edit, Role};
use super::finding::GrowsWith;
use super::subject::Subject;
use super::wages::Wages;
use super::{Fault, Finding, Severity};
use crate::thresholds::Confidence::AmongMany;
use crate::thresholds::{AT_ONCE_IN_WEEKS, KEEPS_PACE, NEVER_IN_WEEKS, NOTICEABLE, QUICKLY_IN_WEEKS, exactly};
use crate::{Action, Attribute, ByFigure, Metric, Reward, Tried, Variant, quotient};
use downtime_engine::stats::Estimate;
use downtime_engine::{Line, parallel};
use downtime_rules::language::Name;
use downtime_rules::rulebook::Deed;

/// One attempt at an activity that changes how another pays from then on.
#[derive(Clone, Debug)]
pub struct Purchase {
    /// The purchase and then the other activity, the purchase alone, and what the character did before.
    pub runs: [Tried; 3],
    pub reward: Reward,
    /// Whether the other activity could be done without it.
    pub is_optional: bool,
    /// Whether it pays beside other work, and not in place of it.
    is_passive: bool,
}

impl Purchase {
    /// The same purchase, as other such runs show it.
    pub fn with(&self, runs: &[Tried]) -> Self {
        Self { runs: [0, 1, 2].map(|place| runs[place].clone()), ..self.clone() }
    }

    fn afterwards(&self, metric: &Metric) -> Estimate {
        let [both, alone] = [0, 1].map(|place| self.runs[place].get(metric).unwrap_or(exactly(0.0)));
        both.minus(&alone)
    }

    /// The reward in a week, without it.
    pub fn before(&self) -> Estimate {
        let is_beside = self.is_passive && !self.is_optional;
        self.reward
            .of(&self.runs[2])
            .filter(|_| !is_beside && self.runs[2].variant != self.runs[1].variant)
            .unwrap_or(exactly(0.0))
    }

    /// The same with it.
    pub fn after(&self) -> Estimate {
        let gain = self.afterwards(&self.reward.score().map_or(Metric::NetWorth, |_| self.reward.total()));
        quotient(gain, self.afterwards(&Metric::Days)).map_or(exactly(0.0), |daily| daily.scaled(7.0))
    }

    /// In gp, with the pay that is lost while it is bought.
    pub fn price(&self) -> f64 {
        let wage =
            self.runs[2].pay().filter(|_| self.runs[2].variant != self.runs[1].variant).map_or(0.0, |it| it.mean);
        self.runs[1].mean(&Metric::Cost) + self.runs[1].mean(&Metric::Days) / 7.0 * wage.max(0.0)
    }

    /// What it adds to a week.
    pub fn gain(&self) -> f64 {
        self.after().mean - self.before().mean
    }

    /// `None` if it never repays, or if it is for a score.
    pub fn weeks_to_repay(&self) -> Option<f64> {
        (self.reward == Reward::Gold && AmongMany.above(self.after(), self.before()))
            .then(|| self.price().max(0.0) / self.gain())
    }
}

/// Whether an activity changes a stock or a number that the other reads and leaves as it is.
fn improves(buyer: &Subject, user: &Subject) -> bool {
    let (buys, uses) = (buyer.activity, user.activity);
    // A score or a level of the basics is worth having for adventures, whatever it earns.
    let is_bought = |name: &Name| buys.changes(name) && buys.raises(name) && !buys.is_basic(name);
    let is_kept = |name: &Name| is_bought(name) && !uses.changes(name) && buyer.reward.score() != Some(name);
    let mut read = uses.draws_on().chain(user.needs.numbers.iter().map(|(name, _)| name));
    buys.usual != uses.usual && !buyer.activity.is_income() && read.any(is_kept)
}

/// `user` is the other activity, with its character and its options.
fn measured(buy: &Tried, user: &Variant, subject: &Subject, wages: &Wages) -> Option<Purchase> {
    let is_held = |it: &&Attribute| matches!(it, Attribute::Stock(..));
    let who = buy.variant.who.and(user.who.0.iter().filter(|it| !is_held(it)).cloned());
    let (runner, first) = (subject.runner, buy.variant.by(&who).lasting(None));
    let both = first.doing([first.steps[0].clone(), user.steps[0].once()]);
    let [both, alone, without] = [both, first, user.by(&who).times(1)].map(|it| runner.run(&it));
    both.completed().and(alone.completed())?;
    let is_optional = without.completed().is_some();
    let before = if is_optional { without } else { wages.of(&subject.reward, 0, subject).unwrap_or(alone.clone()) };
    let (reward, is_passive) = (subject.reward.clone(), subject.activity.is_passive());
    Some(Purchase { runs: [both, alone, before], reward, is_optional, is_passive })
}

/// Each choice of what to buy, with the activity that it does most for, and any fault in it.
pub(super) fn weighed(buyer: &Subject, subjects: &[Subject], wages: &Wages) -> Vec<(Purchase, Option<Finding>)> {
    let users = Vec::from_iter(subjects.iter().filter(|user| improves(buyer, user)));
    let (earners, others): (Vec<&Subject>, Vec<_>) = users.iter().partition(|it| it.yardstick.is_rated);
    let is_sold = buyer.activity.gathers().any(|stock| buyer.all.iter().any(|it| it.uses_up().any(|it| it == stock)));
    let weigh = |choice: &Variant| {
        let buy = buyer.tried_by(&buyer.usual().who, &choice.times(1));
        let best = |variants: &dyn Fn(&Subject) -> Vec<Variant>| {
            let uses = earners.iter().flat_map(|user| variants(user).into_iter().map(move |it| (it, *user)));
            uses.filter_map(|(it, user)| Some((measured(&buy, &it, user, wages)?, user)))
                .max_by_figure(|it| it.0.gain())
        };
        let (usual, user) = best(&|user| vec![user.usual().clone()])?;
        if usual.weeks_to_repay().is_some_and(|weeks| weeks < QUICKLY_IN_WEEKS) {
            let finding = too_good(&usual, buyer, user);
            return Some((usual, finding));
        }
        // It may be meant for another choice, or for someone more skilled.
        let (most, user) = best(&|user| {
            user.party
                .iter()
                .flat_map(|it| user.choices().into_iter().map(|choice| choice.by(&it.variant.who)))
                .collect()
        })?;
        let finding =
            too_poor(&most, buyer, user).filter(|_| others.is_empty() && !is_sold && !buyer.activity.does(Deed::Learn));
        Some((if finding.is_some() { most } else { usual }, finding))
    };
    if earners.is_empty() { Vec::new() } else { parallel::some(&buyer.choices(), weigh) }
}

fn found(purchase: &Purchase, buyer: &Subject, severity: Severity, excess: fn(&Purchase) -> f64) -> Finding {
    let (fault, known) = (Fault::Payback(Box::new(purchase.clone())), purchase.clone());
    let evidence = vec![purchase.runs[0].clone(), purchase.runs[2].clone()];
    let finding = Finding::new(fault, &purchase.reward, severity, buyer.activity.line(Deed::Pay), evidence);
    finding.decided_by(purchase.runs.to_vec(), move |runs| excess(&known.with(runs)))
}

fn too_good(purchase: &Purchase, buyer: &Subject, user: &Subject) -> Option<Finding> {
    let (runner, [both, alone, _]) = (buyer.runner, &purchase.runs);
    let repeated = |times: u64| {
        let first = Action { times: Some(times), ..both.variant.steps[0].clone() };
        let steps = [vec![first.clone(), both.variant.steps[1].clone()], vec![first]];
        let [both, alone] = steps.map(|steps| runner.run(&both.variant.doing(steps)));
        both.completed().is_some().then(|| purchase.with(&[both, alone, purchase.runs[2].clone()]))
    };
    let often = repeated(10).zip(repeated(100));
    if let Some((_, most)) = often
        .clone()
        .filter(|(some, most)| some.gain() > KEEPS_PACE * purchase.gain() && most.gain() > KEEPS_PACE * some.gain())
    {
        let fault = Fault::Unbounded(GrowsWith::Purchases(Box::new([most.clone(), purchase.clone()])));
        let finding = found(purchase, buyer, Severity::Notable, |it| it.gain() * QUICKLY_IN_WEEKS - it.price());
        return Some(Finding { fault, evidence: vec![most.runs[0].clone(), both.clone()], ..finding });
    }
    // What can be made over and over, and pays for itself in one attempt, is meant to be sold.
    let is_repaid_by_one = purchase.afterwards(&Metric::Gold).mean >= alone.mean(&Metric::Cost).max(0.0);
    let is_a_sale =
        purchase.afterwards(&Metric::Days).mean < alone.mean(&Metric::Days) || purchase.gain() > purchase.before().mean;
    let sold =
        buyer.activity.makes_for(user.activity).find(|it| !purchase.is_optional && !buyer.activity.reads_stock(it));
    let is_quick = purchase.weeks_to_repay()? <= AT_ONCE_IN_WEEKS;
    if let Some((stock, at)) =
        sold.zip(user.survey.requirements.iter().find(|it| sold.is_some_and(|stock| it.text().contains(&**stock))))
        && is_repaid_by_one
        && is_a_sale
    {
        let fault = Fault::KeptGoods { stock: stock.clone() };
        let severity = if is_quick { Severity::Serious } else { Severity::Notable };
        let finding = user
            .finding(fault, severity, Line::from(at), vec![user.ordinary.clone()])
            .by(Metric::Gain(stock.to_string()));
        let edit = Edit::of_rule(at, user.activity.name(), Role::Amount, format!("use {stock}"));
        return Some(finding.offering(vec![edit], &user.usual().times(1)));
    }
    let matters = purchase.gain() > purchase.before().mean.abs() / if purchase.is_optional { 4.0 } else { 1.0 };
    (is_quick && purchase.price() >= 0.0).then(|| {
        found(purchase, buyer, Severity::notable_if(matters), |it| it.gain() * 4.0 * AT_ONCE_IN_WEEKS - it.price())
    })
}

fn too_poor(purchase: &Purchase, buyer: &Subject, user: &Subject) -> Option<Finding> {
    let (before, after) = (purchase.before(), purchase.after());
    let is_known = after.minus(&before).margin() <= NOTICEABLE * before.mean.abs();
    let is_useless = AmongMany.above(before, after) || (is_known && !AmongMany.above(after, before));
    let weeks = purchase.weeks_to_repay().or(is_useless.then_some(f64::INFINITY))?;
    // Rest and the like change nothing for someone who starts fresh, and a living need not be the best that there is.
    let is_paid_for = purchase.runs[1].mean(&Metric::Cost) > 0.0 || AmongMany.above(before, after);
    let is_cheap = purchase.price() < 52.0 * after.mean && weeks.is_infinite();
    let is_meant = !purchase.is_optional && (is_cheap || user.activity.gathers().next().is_some());
    (weeks > 52.0 && is_paid_for && !is_meant).then(|| {
        found(purchase, buyer, Severity::notable_if(weeks > NEVER_IN_WEEKS), |it| match it.reward {
            Reward::Gold => it.price().max(1e-3) - it.gain() * 52.0,
            _ => 1e-3 - it.gain(),
        })
    })
}
