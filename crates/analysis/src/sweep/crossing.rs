//! Where does one strategy pass another?

use super::Sweep;
use crate::run::{CaseResult, yardstick};

/// More cases than this have too many pairs to tell.
const MOST_CASES: usize = 48;

/// Two neighbouring runs between which a case's figure rises above another's, for the same character.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub passer: usize,
    pub passed: usize,
    /// The places of the passer's last run that is shown to be below, and of its first that is shown to be above.
    pub between: [usize; 2],
}

impl Sweep {
    /// A result of each case.
    pub fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases[..self.names.len()].iter().map(|swept| &swept.result)
    }

    /// The case that this one is measured against: the yardstick's, for the same character.
    pub fn yardstick(&self, case: usize) -> Option<usize> {
        let results = Vec::from_iter(self.results().cloned());
        let name = yardstick(&results)?;
        results
            .iter()
            .position(|it| it.strategy == name && it.character == results[case].character)
            .filter(|it| *it != case)
    }

    /// Along the first parameter, at each value of any second. With a yardstick, only those with it are sought.
    pub fn crossings(&self) -> Vec<Crossing> {
        let (cases, lines) = (self.names.len(), self.vary.get(1).map_or(1, |second| second.values.len()));
        if cases > MOST_CASES || self.vary[0].values.iter().any(|value| value.number.is_none()) {
            return Vec::new();
        }
        let yardsticks = Vec::from_iter((0..cases).map(|case| self.yardstick(case)));
        let character = |case: usize| &self.cases[case].result.character;
        let are_rivals = |&(a, b): &(usize, usize)| match yardsticks.iter().any(Option::is_some) {
            true => yardsticks[a] == Some(b),
            false => a < b && character(a) == character(b),
        };
        let mut found = Vec::new();
        for (a, b) in (0..cases).flat_map(|a| (0..cases).map(move |b| (a, b))).filter(are_rivals) {
            for line in 0..lines {
                let ahead = |(a, b): (usize, usize)| {
                    let is_shown =
                        self.value(a).and(self.value(b)).is_some() && (self.exceeds(a, b) || self.exceeds(b, a));
                    is_shown.then(|| if self.exceeds(a, b) { (a, b) } else { (b, a) })
                };
                let orders =
                    Vec::from_iter(self.runs_of(a).zip(self.runs_of(b)).skip(line).step_by(lines).filter_map(ahead));
                for turn in orders.windows(2).filter(|it| it[0].0 % cases != it[1].0 % cases) {
                    found.push(Crossing {
                        passer: turn[1].0 % cases,
                        passed: turn[1].1 % cases,
                        between: [turn[0].1, turn[1].0],
                    });
                }
            }
        }
        found
    }
}
