//! Gives options and rulings their values.

use std::rc::Rc;
use std::sync::Arc;

use super::scope::Frame;
use super::{Lowerer, Lowering};
use crate::figures::{Line, RulingUsed};
use crate::program::{Expr, Operation, Sheet, Value};
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, Dimension};
use downtime_rules::rulebook::tree::{self, Activity, Adjustable, Choices, ExprKind, Id};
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

pub enum Allowed {
    Any,
    /// With the table that they are the keys of, if they are.
    Listed(Vec<Expr>, Option<Arc<Sheet>>),
    Range(Option<Expr>, Option<Expr>),
}

impl Allowed {
    pub fn listed(&self) -> &[Expr] {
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
    pub fn test(&self, value: &Expr, span: &Span) -> Expr {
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

    fn in_words(&self, book: &Rulebook) -> String {
        let text = |value| text(value, book);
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

    fn refusal(&self, name: &Name, value: &Expr, span: &Span, book: &Rulebook) -> Diagnostic {
        let text = |value| text(value, book);
        let nearest = Name::new(&text(value)).nearest(self.listed().iter().map(text));
        let help = match nearest.filter(|_| matches!(value.constant(), Some(Value::Label(_)))) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("choose from {}", self.in_words(book)),
        };
        Diagnostic::at(span, format!("`{name}` cannot be `{}`", text(value))).help(help)
    }

    /// Refuses a known value, or any item of a known list, that is not allowed.
    fn check(&self, name: &Name, value: &Expr, span: &Span, book: &Rulebook) -> Lowering {
        let items = match value {
            Expr::Const(Value::List(items)) => items.iter().cloned().map(Expr::Const).collect(),
            Expr::Apply(Operation::List, items, _) => items.to_vec(),
            _ => vec![value.clone()],
        };
        let refused = |item: &&Expr| matches!(self.test(item, span), Expr::Const(Value::Flag(false)) | Expr::Fail(_));
        items.iter().find(refused).map_or(Ok(()), |item| Err(self.refusal(name, item, span, book)))
    }
}

/// As the rulebook would write it.
fn text(value: &Expr, book: &Rulebook) -> String {
    match value {
        Expr::Const(Value::Amount(amount)) => book.notation().write(amount),
        Expr::Const(value) => value.to_string(),
        Expr::Apply(_, _, span) | Expr::Roll(_, _, span) | Expr::Advantaged(_, _, span) => {
            span.text().trim().to_owned()
        }
        _ => "…".into(),
    }
}

/// Refuses a value of another kind or unit than the usual one.
pub fn check_kind(name: &Name, usual: &Expr, value: &Expr, span: &Span, book: &Rulebook) -> Lowering {
    let text = |value| text(value, book);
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
pub enum OptionValue<'s> {
    Setting(&'s Setting),
    /// With the scope of the rule that gives it.
    Rule(&'s tree::Expr, &'s Frame),
}

/// A condition that an option's value has to meet when its step comes up, and the reason to give if it does not.
pub type Proviso = (Expr, String);

impl Lowerer<'_> {
    pub fn allowed(&mut self, choices: Option<&Choices>) -> Lowering<Allowed> {
        Ok(match choices {
            None => Allowed::Any,
            Some(Choices::Listed(values)) => Allowed::Listed(self.exprs(values)?, None),
            Some(Choices::Range(low, high)) => Allowed::Range(self.exprs(low)?.pop(), self.exprs(high)?.pop()),
            Some(Choices::Among(source)) => {
                // Listing a stand-in's keys does not rest on its numbers.
                let stand_ins = self.sources.stand_ins.len();
                let values = self.pure(source).and_then(|values| self.named_table(values))?;
                self.sources.stand_ins.truncate(stand_ins);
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
    pub fn choice(&mut self, value: &tree::Expr, allowed: &Allowed) -> Lowering<Expr> {
        match &value.kind {
            ExprKind::Choice(name, otherwise) => allowed.named(name).map_or_else(|| self.pure(otherwise), Ok),
            ExprKind::List(items) => {
                let items = items.iter().map(|item| self.choice(item, allowed)).collect::<Lowering<Vec<_>>>()?;
                Ok(Expr::apply(Operation::List, items, &value.span))
            }
            _ => self.pure(value),
        }
    }

    fn setting(&mut self, name: &Name, setting: &Setting, allowed: &Allowed) -> Lowering<Expr> {
        if let Some(choice) = setting.label.as_ref().and_then(|label| allowed.named(label)) {
            return Ok(choice);
        }
        let value = setting.value.as_ref().map(|value| self.library.resolve_choice(&self.frame.book, value));
        value.map_err(Diagnostic::clone).and_then(|value| self.choice(&value, allowed)).or_else(|problem| {
            let Some(label) = &setting.label else { return Err(problem) };
            let as_label = Expr::Const(Value::Label(self.frame.book.short_name(label)));
            if self.library.books().any(|book| matches!(book.meaning(label), Some(Meaning::Label(_)))) {
                return Ok(as_label);
            }
            let takes_names = allowed.listed().iter().any(|choice| matches!(choice.constant(), Some(Value::Label(_))));
            Err(if takes_names { allowed.refusal(name, &as_label, &setting.span, &self.frame.book) } else { problem })
        })
    }

    /// Refuses a character's number that is outside its limits. Where those are whole, it has to be too.
    pub fn check_limits(&mut self, name: &Name, limits: &Choices, value: &Expr, span: &Span) -> Lowering {
        let allowed = self.allowed(Some(limits))?;
        allowed.check(name, value, span, &self.frame.book)?;
        let is_whole = |value: &Expr| {
            let amount = value.constant().and_then(|value| value.amount().ok());
            amount.is_some_and(|amount| amount.dimension == Dimension::PLAIN && amount.number.to_whole().is_some())
        };
        match &allowed {
            Allowed::Range(low, high) if low.iter().chain(high).all(is_whole) && !is_whole(value) => Err(allowed
                .refusal(name, value, span, &self.frame.book)
                .help(format!("choose a whole number, {}", allowed.in_words(&self.frame.book)))),
            _ => Ok(()),
        }
    }

    /// Its value in the attempt under way, or else its default.
    pub fn shared_option(&mut self, id: Id, span: &Span) -> Lowering<Expr> {
        let option = self.library.option(id);
        match self.frame.options.get(&option.name.name) {
            Some(value) => self.written_out(value.clone(), span),
            None => self.inside(id, |this| Ok(this.option_value(option, None)?.0)),
        }
    }

    fn option_value(&mut self, option: &Adjustable, given: Option<&OptionValue>) -> Lowering<(Expr, Allowed)> {
        let allowed = self.allowed(option.choices.as_ref())?;
        let used = (self.sources.rulings.len(), self.sources.stand_ins.len());
        let usual = self.choice(&option.default, &allowed)?;
        let Some(given) = given else { return Ok((usual, allowed)) };
        // The default is only a pattern now, so nothing rests on what it read.
        self.sources.rulings.truncate(used.0);
        self.sources.stand_ins.truncate(used.1);

        let name = &option.name.name;
        let (value, span) = match given {
            OptionValue::Setting(setting) => (self.setting(name, setting, &allowed)?, &setting.span),
            OptionValue::Rule(value, frame) => (self.within((*frame).clone(), |this| this.pure(value))?, &value.span),
        };
        if value.same_as(&usual) {
            return Ok((value, allowed));
        }
        if allowed.listed().is_empty() || matches!(value, Expr::Fail(_)) {
            check_kind(name, &usual, &value, span, &self.frame.book)?;
        }
        // Dice given for a plain amount are rolled once, like any variable.
        let stays_dice =
            usual.rolls() || allowed.listed().iter().any(Expr::rolls) || usual.constant() == Some(&Value::Nothing);
        let value = if value.rolls() && !stays_dice { self.hold(value) } else { value };
        allowed.check(name, &value, span, &self.frame.book).map(|()| (value, allowed))
    }

    /// Binds an activity's options in the current frame. `given` has a place for each.
    pub fn bind_options(&mut self, activity: &Activity, given: &[Option<OptionValue>]) -> Lowering<Vec<Proviso>> {
        let mut provisos = Vec::new();
        self.frame.options = Rc::default();
        for place in binding_order(activity, given) {
            let (option, given) = (&activity.options[place], given[place].as_ref());
            let (value, allowed) = self.option_value(option, given)?;
            // A value that depends on the purse or the stock is fixed as the attempt starts.
            let value = if value.rolls() || value.constant().is_some() { value } else { self.copy(value) };
            if given.is_some() && matches!(value, Expr::Var(_)) && !matches!(allowed, Allowed::Any) {
                let reason =
                    format!("its {} is outside {}", option.name.name.words(), allowed.in_words(&self.frame.book));
                provisos.push((allowed.test(&value, &option.name.span), reason));
                if let (&Expr::Var(var), Allowed::Range(_, Some(high))) = (&value, &allowed) {
                    self.code.variables[var].most = high.constant().cloned();
                }
            }
            self.bind_option(option, value);
        }
        Ok(provisos)
    }

    fn bind_option(&mut self, option: &Adjustable, value: Expr) {
        if !option.shared {
            self.frame.bound.insert(option.name.name.clone(), value.clone());
        }
        Rc::make_mut(&mut self.frame.options).insert(option.name.name.clone(), value);
    }

    fn ruling_value(&mut self, id: Id) -> Lowering<(Expr, Allowed)> {
        let (book, ruling) = (self.library.book(id), self.library.ruling(id));
        let name = &ruling.name.name;
        let holders = || {
            book.lineage()
                .filter(|holder| holder.rulings.get(name).is_some_and(|held| held.name.span == ruling.name.span))
        };
        let change = holders().find_map(|holder| self.changes.rulings.get(&(holder.name.clone(), name.clone())));
        let origin = holders().last().map_or(&book.name, |holder| &holder.name);
        self.inside(id, |this| {
            let plausible = this.allowed(ruling.choices.as_ref())?;
            let mut value = this.choice(&ruling.default, &plausible)?;
            if let Some(setting) = change {
                let changed = this.setting(name, setting, &plausible)?;
                match value.constant() {
                    Some(Value::Label(_)) if !changed.same_as(&value) => {
                        plausible.check(name, &changed, &setting.span, &this.frame.book)?
                    }
                    _ if plausible.listed().iter().any(|choice| choice.same_as(&changed)) => {}
                    _ => check_kind(name, &value, &changed, &setting.span, &this.frame.book)?,
                }
                value = changed;
            }
            let written = change.map_or(&ruling.default.span, |setting| &setting.span).text().trim_matches(['"', '\'']);
            this.sources.rulings.entry((origin.clone(), name.clone())).or_insert_with(|| RulingUsed {
                rulebook: origin.to_string(),
                name: name.to_string(),
                value: written.to_owned(),
                changed: change.is_some(),
                because: ruling.about.clone(),
                plausible: ruling
                    .choices
                    .as_ref()
                    .map(|choices| as_written(choices).unwrap_or_else(|| plausible.in_words(&this.frame.book))),
                line: Line::from(&ruling.name.span),
            });
            Ok((value, plausible))
        })
    }

    pub fn ruling(&mut self, id: Id) -> Lowering<Expr> {
        self.ruling_value(id).map(|(value, _)| value)
    }

    pub fn ruling_knob(&mut self, book: &Rulebook, Word { name, span }: &Word) -> Lowering<Knob> {
        let unknown = || Diagnostic::unknown(span, "ruling", name, book.rulings.keys());
        let id = self
            .library
            .get(&book.name)
            .and_then(|book| self.library.id(book, &book.rulings, name))
            .ok_or_else(unknown)?;
        let (value, plausible) = self.ruling_value(id)?;
        Ok(Knob::new(self.library.ruling(id), &value, &plausible, book))
    }

    pub fn option_knobs(&mut self, step: &Step) -> Lowering<Vec<Knob>> {
        let id = self.step_activity(step)?;
        let activity = self.library.activity(id);
        let (given, mut knobs) = (settings(step, activity)?, Vec::new());
        self.frame = Frame::new(self.library.book(id));
        for place in binding_order(activity, &given) {
            let option = &activity.options[place];
            let (value, allowed) = self.option_value(option, given[place].as_ref())?;
            knobs.push((place, Knob::new(option, &value, &allowed, &self.frame.book)));
            self.bind_option(option, value);
        }
        knobs.sort_by_key(|(place, _)| *place);
        Ok(knobs.into_iter().map(|(_, knob)| knob).collect())
    }

    pub fn step_activity(&self, step: &Step) -> Lowering<Id> {
        let known = || self.library.books().map(|book| &book.name);
        let book = self
            .library
            .get(&step.rulebook)
            .ok_or_else(|| Diagnostic::unknown(&step.span, "rulebook", &step.rulebook, known()))?;
        let unknown = || Diagnostic::unknown(&step.span, "activity", &step.activity, book.activities.keys());
        self.library.id(book, &book.activities, &step.activity).ok_or_else(unknown)
    }
}

/// What a step gives for each of its activity's options.
pub fn settings<'s>(step: &'s Step, activity: &Activity) -> Lowering<Vec<Option<OptionValue<'s>>>> {
    let known = || activity.options.iter().map(|option| &option.name.name);
    if let Some((word, _)) = step.options.iter().find(|(word, _)| !known().any(|name| *name == word.name)) {
        return Err(Diagnostic::unknown(&word.span, "option", &word.name, known()));
    }
    let setting = |name: &Name| step.options.iter().find(|(word, _)| word.name == *name);
    Ok(known().map(|name| setting(name).map(|(_, setting)| OptionValue::Setting(setting))).collect())
}

/// Shared options that are given a value come first, since the default of any other can read them.
fn binding_order(activity: &Activity, given: &[Option<OptionValue>]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..activity.options.len()).collect();
    places.sort_by_key(|&place| !(activity.options[place].shared && given[place].is_some()));
    places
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
    fn new(declared: &Adjustable, value: &Expr, allowed: &Allowed, book: &Rulebook) -> Self {
        let text = |value| text(value, book);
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
        let (name, span) = (declared.name.name.clone(), declared.name.span.clone());
        let (about, given) = (declared.about.clone(), declared.given);
        Self { name, about, given, value: value.constant().cloned(), text: text(value), choices, span }
    }
}
