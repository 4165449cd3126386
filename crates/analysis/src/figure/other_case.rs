//! A figure of another case, such as `work.gold_per_week` or `vex.work.xp per week`.

use super::names::{is_declared, is_figure, is_statistic, per_period};
use crate::distinct;
use crate::run::CaseResult;
use downtime_rules::language::syntax::{Expr, ExprKind, Word};
use downtime_rules::language::{Diagnostic, Name};
use downtime_rules::rulebook::Library;

/// A figure, apart from the characters and strategies that are named before it.
pub struct Qualified {
    pub owners: Vec<Word>,
    pub figure: Expr,
}

impl Qualified {
    /// `None` unless it is one figure that names a case. A word before a figure is taken for a case, known or not.
    pub fn new(expr: &Expr, cases: &[&CaseResult], library: &Library) -> Option<Self> {
        let (owner, next, figure) = without_first_word(expr, library)?;
        let is_case = cases.iter().any(|case| answers_to(case, &owner.name));
        let is_prefix = is_figure(&owner.name) || matches!(&*owner.name, "tallies" | "stocks");
        let precedes_figure = !is_prefix && (is_figure(&next) || is_declared(&next, library));
        if is_statistic(&next) || !(is_case || precedes_figure) {
            return None;
        }
        let mut rest = Self::new(&figure, cases, library).unwrap_or(Self { owners: Vec::new(), figure });
        rest.owners.insert(0, owner);
        Some(rest)
    }

    /// Its case's place. Whichever of the character and the strategy it leaves unsaid is that of `own`.
    pub fn case(&self, own: &CaseResult, cases: &[&CaseResult]) -> Result<usize, Diagnostic> {
        let mut places = Vec::from_iter(0..cases.len());
        for Word { name, span } in &self.owners {
            let names = places.iter().flat_map(|&it| [&cases[it].strategy, &cases[it].character]);
            let known = distinct(names.map(|known| Name::new(known)));
            if cases.is_empty() {
                let problem = Diagnostic::at(span, "only a target can name another case");
                return Err(problem.help(format!("leave out `{name}.`")));
            } else if !known.contains(name) {
                return Err(Diagnostic::unknown(span, "strategy or character", name, known));
            }
            places.retain(|&it| answers_to(cases[it], name));
        }
        let is_near = |&it: &usize| cases[it].character == own.character || cases[it].strategy == own.strategy;
        let only = (places.len() == 1).then(|| places[0]);
        only.or_else(|| places.iter().copied().find(is_near)).ok_or_else(|| {
            let [character, strategy] =
                [&cases[places[0]].character, &cases[places[0]].strategy].map(|it| Name::new(it));
            Diagnostic::at(&self.figure.span, format!("more than one case is called `{}`", self.owners[0].name))
                .help(format!("name both its character and its strategy, as in `{character}.{strategy}.gold`"))
        })
    }
}

fn answers_to(case: &CaseResult, name: &Name) -> bool {
    [&case.strategy, &case.character].iter().any(|own| Name::new(own) == *name)
}

/// The first word of `a.b.c`, the second, and `b.c`.
fn without_first_word(expr: &Expr, library: &Library) -> Option<(Word, Name, Expr)> {
    let rebuilt = |kind| Expr { kind, span: expr.span.clone() };
    match &expr.kind {
        ExprKind::Field(owner, word) if let ExprKind::Word(name) = &owner.kind => {
            let first = Word { name: name.clone(), span: owner.span.clone() };
            Some((first, word.name.clone(), rebuilt(ExprKind::Word(word.name.clone()))))
        }
        ExprKind::Field(owner, word) => {
            let (first, next, rest) = without_first_word(owner, library)?;
            Some((first, next, rebuilt(ExprKind::Field(rest.into(), word.clone()))))
        }
        ExprKind::Binary(per, total, period) if per_period(expr, library).is_some() => {
            let (first, next, rest) = without_first_word(total, library)?;
            Some((first, next, rebuilt(ExprKind::Binary(*per, rest.into(), period.clone()))))
        }
        _ => None,
    }
}
