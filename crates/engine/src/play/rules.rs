//! Finds a short list of rules that loses little against best play. The first rule that applies makes the choice, as in
//! Rivest's decision lists.
//!
//! A rule is judged by what its mistakes cost, and not by how often it agrees with best play, so choices that hardly
//! matter take no words.

use smallvec::SmallVec;

const MOST_RULES: usize = 8;
const MOST_BOUNDS: usize = 3;

/// A choice that best play comes to.
pub struct Situation {
    /// The place of each feature's value among all of its values. The first is for one that has not been set.
    pub ranks: SmallVec<[u32; 8]>,
    /// What each move loses there in an average trial. It is infinite for one that cannot be made.
    pub losses: Vec<f64>,
    /// The loss if no rule applies.
    pub otherwise: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    AtLeast,
    AtMost,
    Exactly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bound {
    pub feature: usize,
    pub side: Side,
    pub rank: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// An index into the moves.
    pub choice: usize,
    pub bounds: Vec<Bound>,
}

impl Bound {
    fn holds(&self, situation: &Situation) -> bool {
        let rank = situation.ranks[self.feature];
        match self.side {
            Side::AtLeast => rank >= self.rank,
            Side::AtMost => (1..=self.rank).contains(&rank),
            Side::Exactly => rank == self.rank,
        }
    }
}

impl Rule {
    /// How much a player has to be told.
    pub fn size(&self) -> usize {
        1 + self.bounds.len()
    }

    fn applies(&self, situation: &Situation) -> bool {
        situation.losses[self.choice].is_finite() && self.bounds.iter().all(|bound| bound.holds(situation))
    }
}

pub struct Learner {
    pub situations: Vec<Situation>,
    /// For each feature, how many ranks it has, and whether they are in order. A tie goes to the first feature.
    pub features: Vec<(usize, bool)>,
    /// The moves that a rule can make.
    pub choices: std::ops::Range<usize>,
}

/// Situations, each with what a rule would gain there.
type Gains<'a> = [(&'a Situation, f64)];

impl Learner {
    /// Adds every rule and every bound that saves more than `price`, and then fits each rule again beside the others.
    pub fn improve(&self, rules: &mut Vec<Rule>, price: f64) {
        for _ in 0..2 {
            while rules.len() < MOST_RULES
                && let Some((place, rule, _)) = self.best_addition(rules, self.choices.clone(), price)
            {
                rules.insert(place, rule);
            }
            let before = rules.clone();
            for old in &before {
                let Some(place) = rules.iter().position(|rule| rule == old) else { continue };
                rules.remove(place);
                let gains = self.gains(&self.standing(rules), place, old.choice);
                let kept = gain_within(&gains, &old.bounds) - price * old.size() as f64;
                match self.best_addition(rules, old.choice..old.choice + 1, price) {
                    Some((place, rule, gain)) if gain > kept + price / 100.0 => rules.insert(place, rule),
                    _ if kept > 0.0 => rules.insert(place, old.clone()),
                    _ => {}
                }
            }
            if *rules == before {
                break;
            }
        }
    }

    /// For each situation, the place of the rule that decides it, and the loss.
    fn standing(&self, rules: &[Rule]) -> Vec<(usize, f64)> {
        let of = |situation: &Situation| match rules.iter().position(|rule| rule.applies(situation)) {
            Some(place) => (place, situation.losses[rules[place].choice]),
            None => (rules.len(), situation.otherwise),
        };
        self.situations.iter().map(of).collect()
    }

    /// What a move would gain wherever a rule at this place could make it.
    fn gains(&self, standing: &[(usize, f64)], place: usize, choice: usize) -> Vec<(&Situation, f64)> {
        let open = self.situations.iter().zip(standing).filter(|(_, (decider, _))| *decider >= place);
        open.map(|(it, (_, loss))| (it, loss - it.losses[choice])).filter(|(_, gain)| gain.is_finite()).collect()
    }

    /// The rule that gains most beyond its price, with its place and that gain.
    fn best_addition(&self, rules: &[Rule], choices: std::ops::Range<usize>, price: f64) -> Option<(usize, Rule, f64)> {
        let (standing, mut best) = (self.standing(rules), None);
        for (place, choice) in (0..=rules.len()).rev().flat_map(|place| choices.clone().map(move |it| (place, it))) {
            let to_beat = best.as_ref().map_or(0.0, |(_, _, gain)| gain + price / 100.0);
            let gains = self.gains(&standing, place, choice);
            if gains.iter().map(|(_, gain)| gain.max(0.0)).sum::<f64>() - price <= to_beat {
                continue;
            }
            let rule = Rule { choice, bounds: self.fit(&gains, price) };
            let gain = gain_within(&gains, &rule.bounds) - price * rule.size() as f64;
            if gain > to_beat {
                best = Some((place, rule, gain));
            }
        }
        best
    }

    /// The bounds within which the gains add up to most. The earlier ones were chosen blind to the later, so each is
    /// chosen again.
    fn fit(&self, gains: &Gains, price: f64) -> Vec<Bound> {
        let mut bounds = Vec::new();
        while bounds.len() < MOST_BOUNDS
            && let Some(bound) = self.best_bound(gains, &bounds, price)
        {
            bounds.push(bound);
        }
        for _ in 1..bounds.len() {
            bounds.remove(0);
            bounds.extend(self.best_bound(gains, &bounds, price));
        }
        bounds.sort();
        bounds
    }

    fn best_bound(&self, gains: &Gains, bounds: &[Bound], price: f64) -> Option<Bound> {
        let mut sums = Vec::from_iter(self.features.iter().map(|(ranks, _)| vec![None; *ranks]));
        let mut to_beat = price;
        for (situation, gain) in gains.iter().filter(|(it, _)| bounds.iter().all(|bound| bound.holds(it))) {
            to_beat += gain;
            for (sums, rank) in sums.iter_mut().zip(&situation.ranks) {
                *sums[*rank as usize].get_or_insert(0.0) += gain;
            }
        }
        let mut best = None;
        for (feature, sums) in sums.iter().enumerate() {
            let seen = Vec::from_iter(sums.iter().enumerate().skip(1).filter_map(|(rank, sum)| Some((rank, (*sum)?))));
            let alone = |side, &(rank, sum): &(usize, f64)| (Bound { feature, side, rank: rank as u32 }, sum);
            let running = |total: &mut f64, (bound, sum)| Some((bound, std::mem::replace(total, *total + sum) + sum));
            // Of equal bounds the widest is taken, which comes last.
            let or_later =
                |one: (Bound, f64), other: (Bound, f64)| if other.1 >= one.1 - 1e-9 * price { other } else { one };
            let sides = match self.features[feature].1 {
                true => [
                    seen.iter().rev().map(|it| alone(Side::AtLeast, it)).scan(0.0, running).reduce(or_later),
                    seen.iter().map(|it| alone(Side::AtMost, it)).scan(0.0, running).reduce(or_later),
                ],
                false => [seen.iter().map(|it| alone(Side::Exactly, it)).reduce(or_later), None],
            };
            for (bound, gain) in sides.into_iter().flatten() {
                if gain > to_beat {
                    (best, to_beat) = (Some(bound), gain + price / 100.0);
                }
            }
        }
        best
    }
}

fn gain_within(gains: &Gains, bounds: &[Bound]) -> f64 {
    gains.iter().filter(|(it, _)| bounds.iter().all(|bound| bound.holds(it))).map(|(_, gain)| gain).sum()
}
