//! A strategy as plain text, which is cheap to change, compare and print.

use std::collections::BTreeMap;

use downtime_rules::language::{Diagnostic, Name, Span, parse_expression};
use downtime_rules::scenario::{Case, Pair, Step, Strategy};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plan {
    pub steps: Vec<Move>,
    /// A horizon in place of the case's.
    pub weeks: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub rulebook: Name,
    pub activity: Name,
    pub options: BTreeMap<Name, String>,
    pub when: Option<String>,
    pub times: Option<u64>,
    pub background: bool,
    /// Whether it makes what the step before it uses up, and so comes first in words.
    pub supplies: bool,
}

impl Move {
    pub fn new(rulebook: &Name, activity: &Name) -> Self {
        let (rulebook, activity) = (rulebook.clone(), activity.clone());
        Self {
            rulebook,
            activity,
            options: BTreeMap::new(),
            when: None,
            times: None,
            background: false,
            supplies: false,
        }
    }

    pub fn once(self) -> Self {
        Self { times: Some(1), ..self }
    }

    pub fn is_same_activity(&self, other: &Self) -> bool {
        (&self.rulebook, &self.activity) == (&other.rulebook, &other.activity)
    }

    /// "crime (dc 20)".
    pub fn in_words(&self) -> String {
        let option = |(name, value): (&Name, &String)| match &**value {
            "true" => name.words(),
            "false" => format!("no {}", name.words()),
            _ if value.chars().all(|letter| letter.is_alphabetic() || letter == '_') => {
                format!("{}: {}", name.words(), value.replace('_', " "))
            }
            _ => format!("{} {value}", name.words()),
        };
        let options: Vec<String> = self.options.iter().map(option).collect();
        let activity = self.activity.words();
        if options.is_empty() { activity } else { format!("{activity} ({})", options.join(", ")) }
    }

    fn step(&self, case: &Case) -> Result<Step, Diagnostic> {
        let action = Span::whole("strategy", format!("{}.{}", self.rulebook, self.activity));
        let options: Vec<Pair> = self.options.iter().map(|(name, value)| Pair::new("option", name, value)).collect();
        let step = Step::from_pairs(&action, &options, &case.library).map_err(|mut problems| problems.0.remove(0))?;
        let when = self.when.as_ref().map(|when| parse_expression(&Span::whole("strategy", when))).transpose()?;
        Ok(Step { when, times: self.times, background: self.background, ..step })
    }
}

impl Plan {
    pub fn of(steps: impl IntoIterator<Item = Move>) -> Self {
        Self { steps: steps.into_iter().collect(), weeks: None }
    }

    /// Each step after the first makes what the one before it uses up.
    pub fn chain(steps: impl IntoIterator<Item = Move>) -> Self {
        Self::of(steps.into_iter().enumerate().map(|(place, step)| Move { supplies: place > 0, ..step }))
    }

    pub fn lasting(self, weeks: Option<u32>) -> Self {
        Self { weeks, ..self }
    }

    /// Its activities, in order.
    pub fn family(&self) -> Vec<(&Name, &Name)> {
        self.steps.iter().map(|step| (&step.rulebook, &step.activity)).collect()
    }

    /// How much there is to tell a player.
    pub fn intricacy(&self) -> usize {
        self.steps.iter().map(|step| 2 + step.options.len() + usize::from(step.when.is_some())).sum()
    }

    /// "crime (dc 20) when gold >= 200 gp, or else work".
    pub fn in_words(&self) -> String {
        let mixes_books = self.steps.iter().any(|step| step.rulebook != self.steps[0].rulebook);
        let rounds = self.steps.chunk_by(|_, next| next.supplies);
        let (mut words, mut link) = (String::new(), "");
        for (place, step) in rounds.flat_map(|round| round.iter().enumerate().rev()) {
            words += link;
            words += &step.in_words();
            words.extend(mixes_books.then(|| format!(" in {}", step.rulebook)));
            words.extend(step.when.iter().map(|when| format!(" when {when}")));
            link = match step {
                _ if place > 0 || step.times.is_some() => ", then ",
                Move { background: true, .. } => ", beside ",
                _ => ", or else ",
            };
        }
        words
    }

    /// With one more step, for when no other can start.
    pub fn or_else(&self, last: Option<&Move>) -> Self {
        Self { steps: self.steps.iter().chain(last).cloned().collect(), ..*self }
    }

    /// Sets an option of the first step.
    pub fn with(&self, option: &Name, value: impl Into<String>) -> Self {
        let mut plan = self.clone();
        plan.steps[0].options.insert(option.clone(), value.into());
        plan
    }

    /// `base` with these steps. A strategy with no name takes its first activity's, as on the command line.
    pub fn case(&self, base: &Case) -> Result<Case, Diagnostic> {
        let steps = self.steps.iter().map(|step| step.step(base)).collect::<Result<_, _>>()?;
        let name = match self.steps.first() {
            Some(first) if base.strategy.name.is_empty() => first.activity.to_string(),
            _ => base.strategy.name.clone(),
        };
        let horizon = self.weeks.map(|weeks| parse_expression(&Span::whole("horizon", format!("{weeks} weeks"))));
        Ok(Case {
            strategy: Strategy { name, steps, until: base.strategy.until.clone() },
            horizon: horizon.transpose()?.or_else(|| base.horizon.clone()),
            ..base.clone()
        })
    }
}
