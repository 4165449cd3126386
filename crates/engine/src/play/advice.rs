//! What best play comes to, and how a player can come close, in the rulebook's own names.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Site;
use super::guide::{Draft, drafts};
use super::rules::{Bound, Rule, Side};
use super::states::States;
use super::terms::{Move, Terms};
use super::values::Solution;
use crate::figures::Line;
use crate::lower::Lowered;
use crate::program::{Operation, Role, Value};
use crate::rolling::as_f64;
use downtime_rules::language::Diagnostic;
use downtime_rules::quantity::Notation;
use downtime_rules::scenario::Case;

/// Longer rules are given only for each of these shares of best play's figure that they gain.
const WORTH_A_WORD: f64 = 2e-4;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Advice {
    /// The aim.
    pub most: bool,
    pub figure: String,
    /// Its exact mean under best play. `None` if no choice bears on it.
    pub optimum: Option<f64>,
    /// It is not if rolls can go on without end, and nothing bounds what a player might gain by them.
    #[serde(rename = "proved")]
    pub is_proved: bool,
    /// The rules that come closest while they are still few.
    #[serde(flatten)]
    pub guide: Guide,
    /// The fewest rules that come close, if they are fewer than those.
    pub simplest: Option<Guide>,
    /// The places of the steps that best play picks.
    #[serde(skip)]
    pub steps: BTreeSet<usize>,
    /// Whether it ever stops while a step could start.
    #[serde(skip)]
    pub stops: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Guide {
    pub choices: Vec<ChoiceAdvice>,
    /// How much worse the aim's figure is for a player who follows them. `None` if that could not be worked out.
    pub shortfall: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChoiceAdvice {
    /// The `choose`'s question, or else its name. `None` for the pick of a step and its options.
    pub question: Option<String>,
    /// The step that it is part of, with the options that were picked.
    pub step: String,
    pub line: Line,
    /// The first that applies, and whose choice can be made, decides.
    pub rules: Vec<PlayRule>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayRule {
    pub choice: String,
    pub when: Vec<Circumstance>,
    /// The place of the step that it picks.
    #[serde(skip)]
    pub step: Option<usize>,
}

/// Amounts are as the rulebook would write them. A limit that is `None` is open.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum Circumstance {
    /// In days.
    Time {
        from: Option<f64>,
        before: Option<f64>,
    },
    Purse {
        least: Option<String>,
        most: Option<String>,
    },
    Amount {
        name: String,
        least: Option<String>,
        most: Option<String>,
    },
    Value {
        name: String,
        value: String,
    },
}

impl Advice {
    /// Rules come close if they give up no more than this share of best play's figure.
    pub const CLOSE: f64 = 0.01;

    pub(super) fn on(
        self,
        case: &Case,
        lowered: &Lowered,
        states: &States,
        best: &Solution,
    ) -> Result<Self, Diagnostic> {
        let (terms, drafts) = drafts(states, best, lowered)?;
        let size = |draft: &Draft| {
            draft.rules.iter().flatten().map(Rule::size).sum::<usize>() + draft.fallbacks.iter().flatten().count()
        };
        let share_lost = |draft: &Draft| draft.shortfall.map_or(f64::MAX, |less| less / best.value.abs().max(1e-9));
        let cost = |draft: &Draft| share_lost(draft) + WORTH_A_WORD * size(draft) as f64;
        let exact = drafts.iter().find(|draft| draft.shortfall == Some(0.0) && size(draft) <= 12 * terms.len());
        let closest = exact.or(drafts.iter().min_by(|one, other| cost(one).total_cmp(&cost(other))));
        let simplest = drafts.iter().filter(|draft| share_lost(draft) <= Self::CLOSE).min_by_key(|draft| size(draft));

        let book = case.strategy.steps.first().and_then(|step| case.library.get(&step.rulebook));
        let namer = Namer { lowered, notation: book.map(|book| book.notation()).unwrap_or_default() };
        let guide = |draft: &Draft| Guide {
            choices: (0..terms.len())
                .map(|it| namer.choice(&terms[it], &draft.rules[it], &draft.fallbacks[it]))
                .collect(),
            shortfall: draft.shortfall,
        };
        let picks = lowered.sites.iter().zip(&best.visits).filter(|(site, _)| site.question.is_none());
        let picks = picks.flat_map(|(site, visits)| visits.iter().map(move |visit| (site, usize::from(visit.pick))));
        Ok(Self {
            optimum: Some(states.goal.sign * best.value),
            is_proved: best.is_proved,
            guide: closest.map(guide).unwrap_or_default(),
            simplest: simplest.filter(|draft| Some(size(draft)) < closest.map(size)).map(guide),
            steps: picks.clone().filter_map(|(site, pick)| Some(site.steps.get(pick)?.0)).collect(),
            stops: picks.clone().any(|(site, pick)| pick > site.steps.len()),
            ..self
        })
    }
}

struct Namer<'a> {
    lowered: &'a Lowered,
    notation: Notation,
}

impl Namer<'_> {
    fn choice(&self, terms: &Terms, rules: &[Rule], fallbacks: &[Move]) -> ChoiceAdvice {
        let site = &self.lowered.sites[terms.site];
        let is_open = rules.iter().all(|rule| !rule.bounds.is_empty());
        let last = terms.otherwise.filter(|_| is_open).map(|choice| &terms.moves[choice]);
        let rule = |(made, bounds): (&Move, &[Bound])| {
            let (step, choice) = self.made(site, made);
            let by_feature = bounds.chunk_by(|one, other| one.feature == other.feature);
            PlayRule { choice, when: by_feature.map(|bounds| self.circumstance(terms, bounds)).collect(), step }
        };
        let learnt = rules.iter().map(|rule| (&terms.moves[rule.choice], &rule.bounds[..]));
        let rules = learnt.chain(last.into_iter().chain(fallbacks).map(|made| (made, &[][..]))).map(rule).collect();
        ChoiceAdvice { question: site.question.clone(), step: site.step.clone(), line: Line::from(&site.span), rules }
    }

    /// The step that a move picks, and its name.
    fn made(&self, site: &Site, made: &Move) -> (Option<usize>, String) {
        let name = match made {
            Move::Exactly(number) if site.question.is_none() => match site.steps.get(as_f64(number) as usize) {
                Some((step, words)) => return (Some(*step), words.clone()),
                None => "do nothing".into(),
            },
            Move::Exactly(value) => self.written(value),
            Move::Most => "the most allowed".into(),
            Move::Least => "the least allowed".into(),
            Move::All => "all".into(),
            Move::Part(part) => format!("the {}", reading_in_words(*part)),
            Move::From(least) => format!("each of {least} or more"),
            Move::Written => "as written".into(),
        };
        (None, name)
    }

    /// The bounds are all on one feature.
    fn circumstance(&self, terms: &Terms, bounds: &[Bound]) -> Circumstance {
        let (feature, values) = &terms.features[bounds[0].feature];
        let ranks = |side: Side| bounds.iter().filter(move |it| it.side == side).map(|it| it.rank as usize);
        let (low, high) = (ranks(Side::AtLeast).max(), ranks(Side::AtMost).min());
        let [least, most] = [low, high].map(|rank| Some(self.written(&values[rank?])));
        let role = &self.lowered.program.variables[feature.var].role;
        let counted = self.lowered.counts.iter().find(|(count, _)| *count == feature.var).map(|(_, name)| name.clone());
        let name = counted.unwrap_or_else(|| role.in_words().replace('`', "").replace('_', " "));
        let name = feature.reading.map_or(name.clone(), |it| format!("the {} of {name}", reading_in_words(it)));
        match role {
            _ if bounds[0].side == Side::Exactly => {
                Circumstance::Value { name, value: self.written(terms.value(&bounds[0])) }
            }
            Role::Clock => Circumstance::Time {
                from: low.map(|rank| as_f64(&values[rank])),
                before: high.and_then(|rank| values.get(rank + 1)).map(as_f64),
            },
            Role::Gold => Circumstance::Purse { least, most },
            _ => Circumstance::Amount { name, least, most },
        }
    }

    fn written(&self, value: &Value) -> String {
        match value {
            Value::Amount(amount) => self.notation.write(amount),
            Value::Flag(yes) => if *yes { "yes" } else { "no" }.into(),
            Value::Label(name) => name.words(),
            Value::Row(sheet, row) => sheet.table.rows[*row][0].text.clone(),
            _ if value.items().is_some_and(<[Value]>::is_empty) => "none".into(),
            _ => value.to_string(),
        }
    }
}

fn reading_in_words(reading: Operation) -> &'static str {
    match reading {
        Operation::LargestSet => "largest set",
        Operation::LongestStraight => "longest straight",
        _ => "total",
    }
}
