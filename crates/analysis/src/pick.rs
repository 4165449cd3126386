//! Choosing some of a scenario's cases by name.

use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::scenario::Case;

/// Narrows a scenario's cases down. Each name that is left out matches them all.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    pub strategy: Option<Span>,
    pub character: Option<Span>,
}

impl Pick {
    /// The places of the cases that match, of which there is at least one.
    pub fn places(&self, cases: &[Case]) -> Result<Vec<usize>, Diagnostic> {
        let mut places: Vec<usize> = (0..cases.len()).collect();
        let strategy: fn(&Case) -> Name = |case| Name::new(&case.strategy.name);
        let character: fn(&Case) -> Name = |case| Name::new(&case.character.name);
        for (wanted, what, name_of) in
            [(&self.strategy, "strategy", strategy), (&self.character, "character", character)]
        {
            let Some(wanted) = wanted else { continue };
            let name = Name::new(wanted.text());
            let known: indexmap::IndexSet<Name> = places.iter().map(|&place| name_of(&cases[place])).collect();
            if !known.contains(&name) {
                return Err(Diagnostic::unknown(wanted, what, &name, known));
            }
            places.retain(|&place| name_of(&cases[place]) == name);
        }
        Ok(places)
    }
}
