//! Gives options and rulings their values.

use std::sync::Arc;

use indexmap::IndexMap;

use super::scope::Frame;
use super::{Lowerer, Lowering};
use crate::figures::{Line, RulingUsed};
use crate::program::{Expr, Operation, Sheet, Value};
use downtime_rules::language::syntax::{self, Activity, Choices, ExprKind, OptionDeclaration, Ruling, Word};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, Dimension};
use downtime_rules::rulebook::{Meaning, Rulebook};
use downtime_rules::scenario::{Setting, Step};

/// An option or a ruling, for an analysis or a form to turn.
#[derive(Clone, Debug)]
pub struct Knob {
    pub name: Name,
    pub about: Option<String>,
    /// A circumstance, and not the player's choice.
    pub given: bool,
    /// `None` where it is dice.
    pub value: Option<Value>,
    /// The value as a scenario would write it.
    pub text: String,
    /// An option's limits, or a ruling's plausible values.
    pub choices: KnobChoices,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KnobChoices {
    Any,
    /// Each as a scenario would write it.
    Listed(Vec<String>),
    Range(Option<Amount>, Option<Amount>),
}

enum Allowed {
    Any,
    /// With the table that they are the keys of, if they are.
    Listed(Vec<Expr>, Option<Arc<Sheet>>),
    Range(Option<Expr>, Option<Expr>),
}

impl Allowed {
    fn listed(&self) -> &[Expr] {
        if let Self::Listed(values, _) = self { values } else { &[] }
    }

    fn named(&self, name: &Name) -> Option<Expr> {
        let label = Value::Label(name.clone());
        match self {
            Self::Listed(values, Some(sheet)) => sheet.find(&[label]).map(|row| values[row].clone()),
            _ => self.listed().iter().find(|value| value.constant() == Some(&label)).cloned(),
        }
    }

    /// The condition that a value is allowed.
    fn test(&self, value: &Expr, span: &Span) -> Expr {
        let compare = |test, limit: &Expr| Expr::apply(test, [value.clone(), limit.clone()], span);
        match self {
            Self::Any => Expr::Const(Value::Flag(true)),
            Self::Listed(values, _) if values.iter().any(|choice| choice.same_as(value)) => {
                Expr::Const(Value::Flag(true))
            }
            Self::Listed(..) | Self::Range(..) if value.rolls() => Expr::Const(Value::Flag(false)),
            Self::Listed(_, Some(sheet)) => compare(Operation::In, &Expr::Const(Value::Table(sheet.clone()))),
            Self::Listed(values, None) => {
                let known: Vec<Expr> = values.iter().filter(|choice| !choice.rolls()).cloned().collect();
                compare(Operation::In, &Expr::apply(Operation::List, known, span))
            }
            Self::Range(low, high) => {
                let low = low.iter().map(|low| compare(Operation::AT_LEAST, low));
                Lowerer::all_of(low.chain(high.iter().map(|high| compare(Operation::AT_MOST, high))).collect())
            }
        }
    }

    fn in_words(&self) -> String {
        const MOST_LISTED: usize = 20;
        match self {
            Self::Any | Self::Range(None, None) => "anything".into(),
            Self::Listed(values, _) => {
                let shown: Vec<String> = values.iter().take(MOST_LISTED).map(text).collect();
                shown.join(", ") + if values.len() > MOST_LISTED { ", …" } else { "" }
            }
            Self::Range(Some(low), Some(high)) => format!("{} to {}", text(low), text(high)),
            Self::Range(Some(low), None) => format!("{} or more", text(low)),
            Self::Range(None, Some(high)) => format!("{} or less", text(high)),
        }
    }

    fn refusal(&self, name: &Name, value: &Expr, span: &Span) -> Diagnostic {
        let nearest = Name::new(&text(value)).nearest(self.listed().iter().map(text));
        let help = match nearest.filter(|_| matches!(value.constant(), Some(Value::Label(_)))) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("choose from {}", self.in_words()),
        };
        Diagnostic::at(span, format!("`{name}` cannot be `{}`", text(value))).help(help)
    }

    /// Refuses a known value, or any item of a known list, that is not allowed.
    fn check(&self, name: &Name, value: &Expr, span: &Span) -> Lowering {
        let items = match value {
            Expr::Const(Value::List(items)) => items.iter().cloned().map(Expr::Const).collect(),
            Expr::Apply(Operation::List, items, _) => items.to_vec(),
            _ => vec![value.clone()],
        };
        let refused = |item: &&Expr| matches!(self.test(item, span), Expr::Const(Value::Flag(false)) | Expr::Fail(_));
        items.iter().find(refused).map_or(Ok(()), |item| Err(self.refusal(name, item, span)))
    }
}

fn text(value: &Expr) -> String {
    match value {
        Expr::Const(value) => value.to_string(),
        Expr::Apply(_, _, span) | Expr::Roll(_, _, span) => span.text().trim().to_owned(),
        _ => "…".into(),
    }
}

/// Refuses a value of another kind or unit than the usual one.
pub fn check_kind(name: &Name, usual: &Expr, value: &Expr, span: &Span) -> Lowering {
    let takes_any = |amount: &Amount| amount.dimension == Dimension::PLAIN && amount.number.is_zero();
    let wanted = match (usual.constant(), value) {
        (_, Expr::Fail(problem)) => return Err((**problem).clone()),
        (Some(Value::Amount(usual)), Expr::Const(Value::Amount(given))) if !takes_any(usual) && !takes_any(given) => {
            (usual.dimension != given.dimension).then(|| usual.dimension.noun())
        }
        (Some(Value::Amount(usual)), Expr::Const(Value::Label(_) | Value::Flag(_))) => Some(usual.dimension.noun()),
        (Some(Value::Flag(_)), Expr::Const(Value::Amount(_) | Value::Label(_))) => Some("true or false"),
        _ => None,
    };
    wanted.map_or(Ok(()), |wanted| {
        Err(Diagnostic::at(span, format!("`{name}` has to be {wanted}, not `{}`", text(value)))
            .help(format!("write it like its default, `{}`", text(usual))))
    })
}

/// A value for an option, from a scenario or from a `do` statement.
pub enum Given<'s> {
    Setting(&'s Setting),
    /// With the scope of the rule that gives it.
    Rule(&'s syntax::Expr, &'s Frame),
}

/// A condition that an option's value has to meet when its step comes up, and the reason to give if it does not.
pub type Proviso = (Expr, String);

impl Lowerer<'_> {
    fn allowed(&mut self, choices: Option<&Choices>) -> Lowering<Allowed> {
        Ok(match choices {
            None => Allowed::Any,
            Some(Choices::Listed(values)) => Allowed::Listed(self.exprs(values)?, None),
            Some(Choices::Range(low, high)) => Allowed::Range(self.exprs(low)?.pop(), self.exprs(high)?.pop()),
            Some(Choices::Among(source)) => {
                // Listing a stand-in's keys does not rest on its numbers.
                let stand_ins = self.stand_ins.len();
                let book = self.frame.book.clone();
                let values = match &source.kind {
                    ExprKind::Word(name) if book.tables.contains_key(name) => {
                        Expr::Const(Value::Table(self.sheet(&book, &book.tables[name])?))
                    }
                    _ => self.pure(source)?,
                };
                self.stand_ins.truncate(stand_ins);
                match values {
                    Expr::Const(Value::Table(sheet)) => {
                        Allowed::Listed(sheet.cells.iter().map(|row| row[0].clone()).collect(), Some(sheet))
                    }
                    Expr::Const(Value::List(items)) => {
                        Allowed::Listed(items.iter().cloned().map(Expr::Const).collect(), None)
                    }
                    Expr::Apply(Operation::List, items, _) => Allowed::Listed(items.into(), None),
                    Expr::Const(only) => Allowed::Listed(vec![Expr::Const(only)], None),
                    _ => Allowed::Any,
                }
            }
        })
    }

    /// Lowers a value in which a bare word may be one of the choices.
    fn choice(&mut self, value: &syntax::Expr, allowed: &Allowed) -> Lowering<Expr> {
        match &value.kind {
            ExprKind::Word(name) | ExprKind::Label(name) if !self.frame.has(name) => {
                allowed.named(name).map_or_else(|| self.pure(value), Ok)
            }
            ExprKind::List(items) => {
                let items = items.iter().map(|item| self.choice(item, allowed)).collect::<Lowering<Vec<_>>>()?;
                Ok(Expr::apply(Operation::List, items, &value.span))
            }
            _ => self.pure(value),
        }
    }

    fn setting(&mut self, name: &Name, setting: &Setting, allowed: &Allowed) -> Lowering<Expr> {
        let Some(label) = &setting.label else {
            return self.in_scenario(|this| this.choice(setting.value.as_ref().map_err(Diagnostic::clone)?, allowed));
        };
        let lowered = allowed.named(label).map(Ok).unwrap_or_else(|| {
            self.in_scenario(|this| this.choice(setting.value.as_ref().map_err(Diagnostic::clone)?, allowed))
        });
        lowered.or_else(|problem| {
            let as_label = Expr::Const(self.label(label));
            if self.library.books().any(|book| matches!(book.meaning(label), Some(Meaning::Label(_)))) {
                return Ok(as_label);
            }
            let takes_names = allowed.listed().iter().any(|choice| matches!(choice.constant(), Some(Value::Label(_))));
            Err(if takes_names { allowed.refusal(name, &as_label, &setting.span) } else { problem })
        })
    }

    /// Refuses a character's number that is outside its limits. Where those are whole, it has to be too.
    pub fn check_limits(&mut self, name: &Name, limits: &Choices, value: &Expr, span: &Span) -> Lowering {
        let allowed = self.allowed(Some(limits))?;
        allowed.check(name, value, span)?;
        let is_whole = |value: &Expr| {
            let amount = value.constant().and_then(|value| value.amount().ok());
            amount.is_some_and(|amount| amount.dimension == Dimension::PLAIN && amount.number.to_whole().is_some())
        };
        match &allowed {
            Allowed::Range(low, high) if low.iter().chain(high).all(is_whole) && !is_whole(value) => {
                Err(allowed.refusal(name, value, span).help(format!("choose a whole number, {}", allowed.in_words())))
            }
            _ => Ok(()),
        }
    }

    /// Works in the scope that an option was declared in.
    fn at_home<T>(&mut self, option: &OptionDeclaration, work: impl FnOnce(&mut Self) -> Lowering<T>) -> Lowering<T> {
        match option.home.as_ref().and_then(|home| self.library.get(home)) {
            Some(book) => self.within(Frame { book: book.clone(), ..self.frame.clone() }, work),
            None => work(self),
        }
    }

    pub fn option_default(&mut self, option: &OptionDeclaration) -> Lowering<Expr> {
        let allowed = self.allowed(option.choices.as_ref())?;
        self.choice(&option.default, &allowed)
    }

    fn option_value(&mut self, option: &OptionDeclaration, given: Option<&Given>) -> Lowering<(Expr, Allowed)> {
        let allowed = self.at_home(option, |this| this.allowed(option.choices.as_ref()))?;
        let used = (self.rulings.len(), self.stand_ins.len());
        let usual = self.at_home(option, |this| this.choice(&option.default, &allowed))?;
        let Some(given) = given else { return Ok((usual, allowed)) };
        // The default is only a pattern now, so nothing rests on what it read.
        self.rulings.truncate(used.0);
        self.stand_ins.truncate(used.1);

        let name = &option.name.name;
        let (value, span) = match given {
            Given::Setting(setting) => (self.setting(name, setting, &allowed)?, &setting.span),
            Given::Rule(value, frame) => (
                self.within((*frame).clone(), |this| this.pure(value).or_else(|_| this.choice(value, &allowed)))?,
                &value.span,
            ),
        };
        if value.same_as(&usual) {
            return Ok((value, allowed));
        }
        if allowed.listed().is_empty() || matches!(value, Expr::Fail(_)) {
            check_kind(name, &usual, &value, span)?;
        }
        // Dice given for a plain amount are rolled once, like any variable.
        let stays_dice =
            usual.rolls() || allowed.listed().iter().any(Expr::rolls) || usual.constant() == Some(&Value::Nothing);
        let value = if value.rolls() && !stays_dice { self.hold(value) } else { value };
        allowed.check(name, &value, span).map(|()| (value, allowed))
    }

    /// Binds an activity's options in the current frame.
    pub fn bind_options(
        &mut self,
        activity: &Activity,
        given: &[(&Word, Given)],
    ) -> Lowering<(IndexMap<Name, Expr>, Vec<Proviso>)> {
        let known = || activity.options.iter().map(|option| &option.name.name);
        if let Some((word, _)) = given.iter().find(|(word, _)| !known().any(|name| *name == word.name)) {
            return Err(Diagnostic::unknown(&word.span, "option", &word.name, known()));
        }
        let (mut values, mut provisos) = (IndexMap::new(), Vec::new());
        for option in &activity.options {
            let name = &option.name.name;
            let given = given.iter().find(|(word, _)| word.name == *name).map(|(_, value)| value);
            let (value, allowed) = self.option_value(option, given)?;
            // A value that depends on the purse or the stock is fixed as the attempt starts.
            let value = if value.rolls() || value.constant().is_some() { value } else { self.copy(value) };
            if given.is_some() && matches!(value, Expr::Var(_)) {
                let reason = format!("its {} is outside {}", name.words(), allowed.in_words());
                provisos.push((allowed.test(&value, &option.name.span), reason));
            }
            self.frame.bound.insert(name.clone(), value.clone());
            values.insert(name.clone(), value);
        }
        Ok((values, provisos))
    }

    fn ruling_value(&mut self, book: &Arc<Rulebook>, ruling: &Arc<Ruling>) -> Lowering<(Expr, Allowed)> {
        let name = &ruling.name.name;
        let holders =
            || book.lineage().filter(|holder| holder.rulings.get(name).is_some_and(|held| Arc::ptr_eq(held, ruling)));
        let change = holders().find_map(|holder| self.changes.rulings.get(&(holder.name.clone(), name.clone())));
        let origin = holders().last().map_or(&book.name, |holder| &holder.name);
        self.within(Frame::new(book), |this| {
            let plausible = this.allowed(ruling.plausible.as_ref())?;
            let mut value = this.choice(&ruling.default, &plausible)?;
            if let Some(setting) = change {
                let changed = this.setting(name, setting, &plausible)?;
                match value.constant() {
                    Some(Value::Label(_)) if !changed.same_as(&value) => {
                        plausible.check(name, &changed, &setting.span)?
                    }
                    _ if plausible.listed().iter().any(|choice| choice.same_as(&changed)) => {}
                    _ => check_kind(name, &value, &changed, &setting.span)?,
                }
                value = changed;
            }
            let written = change.map_or(&ruling.default.span, |setting| &setting.span).text().trim_matches(['"', '\'']);
            this.rulings.entry((origin.clone(), name.clone())).or_insert_with(|| RulingUsed {
                rulebook: origin.to_string(),
                name: name.to_string(),
                value: written.to_owned(),
                changed: change.is_some(),
                because: ruling.because.clone(),
                plausible: ruling
                    .plausible
                    .as_ref()
                    .map(|choices| as_written(choices).unwrap_or_else(|| plausible.in_words())),
                line: Line::from(&ruling.name.span),
            });
            Ok((value, plausible))
        })
    }

    pub fn ruling(&mut self, book: &Arc<Rulebook>, ruling: &Arc<Ruling>) -> Lowering<Expr> {
        self.ruling_value(book, ruling).map(|(value, _)| value)
    }

    pub fn ruling_knob(&mut self, book: &Arc<Rulebook>, ruling: &Arc<Ruling>) -> Lowering<Knob> {
        let (value, plausible) = self.ruling_value(book, ruling)?;
        Ok(Knob::new(&ruling.name, &ruling.because, false, &value, &plausible))
    }

    pub fn option_knobs(&mut self, step: &Step) -> Lowering<Vec<Knob>> {
        let (book, activity) = self.step_activity(step)?;
        self.frame = Frame::new(&book);
        let knobs = activity.options.iter().map(|option| {
            let setting = step.options.iter().find(|(word, _)| word.name == option.name.name);
            let (value, allowed) =
                self.option_value(option, setting.map(|(_, setting)| Given::Setting(setting)).as_ref())?;
            self.frame.bound.insert(option.name.name.clone(), value.clone());
            Ok(Knob::new(&option.name, &option.about, option.given, &value, &allowed))
        });
        knobs.collect()
    }
}

/// Keeps the designer's own units and percentages.
fn as_written(choices: &Choices) -> Option<String> {
    match choices {
        Choices::Listed(values) => Some(values.iter().map(|value| value.span.text()).collect::<Vec<_>>().join(", ")),
        Choices::Range(Some(low), Some(high)) => Some(format!("{} to {}", low.span.text(), high.span.text())),
        _ => None,
    }
}

impl Knob {
    fn new(word: &Word, about: &Option<String>, given: bool, value: &Expr, allowed: &Allowed) -> Self {
        let limit = |limit: &Option<Expr>| limit.as_ref()?.constant()?.amount().ok().cloned();
        let choices = match allowed {
            Allowed::Any if matches!(value.constant(), Some(Value::Flag(_))) => {
                KnobChoices::Listed(vec!["false".into(), "true".into()])
            }
            Allowed::Any => KnobChoices::Any,
            Allowed::Listed(values, _) => {
                KnobChoices::Listed(values.iter().map(text).collect::<indexmap::IndexSet<_>>().into_iter().collect())
            }
            Allowed::Range(low, high) => KnobChoices::Range(limit(low), limit(high)),
        };
        let (name, span) = (word.name.clone(), word.span.clone());
        Self { name, about: about.clone(), given, value: value.constant().cloned(), text: text(value), choices, span }
    }
}
