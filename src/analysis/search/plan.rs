//! A strategy as plain text, which is cheap to change, compare and print.

use std::collections::BTreeMap;

use crate::language::{Diagnostic, Name, Span, parse_expression};
use crate::scenario::{Case, Pair, Step, Strategy};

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
}

impl Move {
    pub fn new(rulebook: &Name, activity: &Name) -> Self {
        let (rulebook, activity) = (rulebook.clone(), activity.clone());
        Self { rulebook, activity, options: BTreeMap::new(), when: None, times: None, background: false }
    }

    pub fn once(self) -> Self {
        Self { times: Some(1), ..self }
    }

    /// "crime (dc 20)".
    pub fn in_words(&self) -> String {
        let option = |(name, value): (&Name, &String)| match &**value {
            "true" => name.words(),
            "false" => format!("no {}", name.words()),
            _ if value.chars().all(|letter| letter.is_alphabetic() || letter == '_') => {
                format!("{} {}", name.words(), value.replace('_', " "))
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

    pub fn lasting(self, weeks: Option<u32>) -> Self {
        Self { weeks, ..self }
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
