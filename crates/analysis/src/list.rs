//! Which rulebooks, activities, options and rulings are there?

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use downtime_engine::Line;
use downtime_rules::language::syntax::{
    Activity, Choices, Expr, ExprKind, OptionDeclaration, PossessionKind, Ruling, StatementKind, TallyKind,
};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::{Library, Rulebook};
use downtime_rules::scenario::{builtin_library, class_names, find_activity};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Listing {
    Library { rulebooks: Vec<BookListing>, classes: Vec<&'static str> },
    Rulebook(BookListing),
    Activity(ActivityListing),
}

#[derive(Clone, Debug, Serialize)]
pub struct BookListing {
    pub name: String,
    pub title: String,
    pub extends: Option<String>,
    pub activities: Vec<ActivityListing>,
    pub rulings: Vec<RulingListing>,
    /// The reason for each table whose numbers are not the author's.
    pub stand_ins: IndexMap<String, String>,
    /// Its tables, numbers, skills, tallies and so on, by kind, leaving out what it has from the basics.
    pub declares: IndexMap<&'static str, Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ActivityListing {
    pub rulebook: String,
    pub name: String,
    pub about: Option<String>,
    pub purposes: Vec<String>,
    pub options: Vec<OptionListing>,
    pub requires: Vec<String>,
    /// Those that it can read, itself or through anything that it calls.
    pub rulings: Vec<RulingListing>,
    pub rule: Line,
}

#[derive(Clone, Debug, Serialize)]
pub struct OptionListing {
    pub name: String,
    pub default: String,
    /// Each value, or one range in words. Empty if any value will do.
    pub choices: Vec<String>,
    /// A circumstance, and not the player's choice.
    pub given: bool,
    pub about: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RulingListing {
    pub rulebook: String,
    pub name: String,
    pub default: String,
    pub plausible: Vec<String>,
    pub because: Option<String>,
}

impl Listing {
    pub fn of_builtins() -> Result<Self, Diagnostics> {
        let library = builtin_library()?;
        let books = Library::builtin_names().into_iter().filter_map(|name| library.get(&name));
        Ok(Self::Library {
            rulebooks: books.map(|book| rulebook(library, book)).collect(),
            classes: class_names(library),
        })
    }

    pub fn of_rulebook(library: &Library, book: &Rulebook) -> Self {
        Self::Rulebook(rulebook(library, book))
    }

    pub fn of_activity(library: &Library, book: &Rulebook, name: &Span) -> Result<Self, Diagnostic> {
        Ok(Self::Activity(activity(library, book, find_activity(book, name)?)))
    }
}

fn rulebook(library: &Library, book: &Rulebook) -> BookListing {
    let basics = library.basics();
    let own = declared(book).into_iter().zip(declared(basics)).map(|((kind, mut names), (_, basic))| {
        names.retain(|name| book.name == basics.name || !basic.contains(name));
        (kind, names)
    });
    BookListing {
        name: book.name.to_string(),
        title: book.title.clone(),
        extends: book.parent.iter().find(|parent| parent.name != basics.name).map(|parent| parent.name.to_string()),
        activities: book.activities.values().map(|found| activity(library, book, found)).collect(),
        rulings: book.rulings.values().map(|found| ruling(book, found)).collect(),
        stand_ins: book.stand_ins.iter().map(|(table, reason)| (table.to_string(), reason.clone())).collect(),
        declares: own.filter(|(_, names)| !names.is_empty()).collect(),
    }
}

fn declared(book: &Rulebook) -> [(&'static str, Vec<String>); 9] {
    let possessions = |kind| {
        book.possessions.iter().filter(|(_, found)| found.kind == kind).map(|(name, _)| name.to_string()).collect()
    };
    let tallies =
        |kind| book.tallies.iter().filter(|(_, found)| found.kind == kind).map(|(name, _)| name.to_string()).collect();
    [
        ("tables", book.tables.keys().map(Name::to_string).collect()),
        ("numbers", possessions(PossessionKind::Number)),
        ("abilities", possessions(PossessionKind::Ability)),
        ("skills", book.skills.keys().map(Name::to_string).collect()),
        ("traits", possessions(PossessionKind::Trait)),
        ("stock", possessions(PossessionKind::Stock)),
        ("failures", tallies(TallyKind::Failure)),
        ("milestones", tallies(TallyKind::Milestone)),
        ("tallies", tallies(TallyKind::Plain)),
    ]
}

fn activity(library: &Library, book: &Rulebook, activity: &Activity) -> ActivityListing {
    let home = |option: &OptionDeclaration| option.home.as_ref().and_then(|home| library.get(home));
    let option = |option: &OptionDeclaration| OptionListing {
        name: option.name.name.to_string(),
        default: written(&option.default),
        choices: choices(home(option).map_or(book, |home| home), option.choices.as_ref()),
        given: option.given,
        about: option.about.clone(),
    };
    let requires = activity.body.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Requires { condition, reason } => Some(reason.clone().unwrap_or_else(|| written(condition))),
        _ => None,
    });
    ActivityListing {
        rulebook: book.name.to_string(),
        name: activity.name.name.to_string(),
        about: activity.about.clone(),
        purposes: activity.purposes.iter().map(|purpose| purpose.name.to_string()).collect(),
        options: activity.options.iter().map(option).collect(),
        requires: requires.collect(),
        rulings: rulings_read(library, book, activity).iter().map(|(book, found)| ruling(book, found)).collect(),
        rule: Line::from(&activity.name.span),
    }
}

fn ruling(book: &Rulebook, ruling: &Ruling) -> RulingListing {
    RulingListing {
        rulebook: book.name.to_string(),
        name: ruling.name.name.to_string(),
        default: written(&ruling.default),
        plausible: choices(book, ruling.plausible.as_ref()),
        because: ruling.because.clone(),
    }
}

fn written(value: &Expr) -> String {
    tidied(value.span.text())
}

/// With single spaces, on one line.
pub(crate) fn tidied(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn choices(book: &Rulebook, choices: Option<&Choices>) -> Vec<String> {
    match choices {
        None | Some(Choices::Range(None, None)) => Vec::new(),
        Some(Choices::Listed(values)) => values.iter().map(written).collect(),
        Some(Choices::Range(Some(low), Some(high))) => vec![format!("{} to {}", written(low), written(high))],
        Some(Choices::Range(Some(low), None)) => vec![format!("{} or more", written(low))],
        Some(Choices::Range(None, Some(high))) => vec![format!("{} or less", written(high))],
        Some(Choices::Among(source)) => {
            column(book, source).unwrap_or_else(|| vec![format!("any of {}", written(source))])
        }
    }
}

/// The cells of `table` or `table.column`, as they would be typed.
fn column(book: &Rulebook, source: &Expr) -> Option<Vec<String>> {
    let (table, column) = match &source.kind {
        ExprKind::Field(table, column) => (&**table, Some(column)),
        _ => (source, None),
    };
    let ExprKind::Word(name) = &table.kind else { return None };
    let table = book.tables.get(name)?;
    let column = column.map_or(Some(0), |column| table.column(&column.name))?;
    let cells = table.rows.iter().map(|row| match &row[column].value {
        Ok(Expr { kind: ExprKind::Label(name), .. }) => name.to_string(),
        Ok(Expr { kind: ExprKind::Amount(amount), .. }) => amount.to_string(),
        _ => row[column].text.clone(),
    });
    Some(cells.collect::<IndexSet<_>>().into_iter().collect())
}

/// The rulings that an activity names, itself or through formulas, procedures, options and other activities.
pub fn rulings_read<'a>(
    library: &'a Library,
    book: &'a Rulebook,
    activity: &'a Activity,
) -> Vec<(&'a Rulebook, &'a Arc<Ruling>)> {
    let rulings = library.effects(book, activity).rulings.into_iter();
    rulings.map(|id| (&**library.book(id), &library.book(id).rulings[&library.ruling(id).name.name])).collect()
}
