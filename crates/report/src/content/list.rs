//! Rulebooks and activities, in words.

use super::columns::{add_list, table_of};
use super::phrases::{capitalised, joined, only_if, place, sentence};
use super::prose::{code, strong};
use crate::Document;
use downtime_analysis::list::{ActivityListing, BookListing, Listing, RulingListing};

pub fn document(listing: &Listing) -> Document {
    match listing {
        Listing::Library { rulebooks, classes } => library(rulebooks, classes),
        Listing::Rulebook(book) => rulebook(book),
        Listing::Activity(found) => activity(found),
    }
}

fn library(books: &[BookListing], classes: &[&str]) -> Document {
    let table = table_of(books)
        .left("Rulebook", |book| &book.name)
        .left("Title", |book| &book.title)
        .left("Activities", |book| joined(book.activities.iter().map(|it| &it.name), ", "));
    let mut document = Document::new("Built-in rulebooks");
    document.table(table.built).paragraph(format!("Stock characters, for --class: {}.", classes.join(", ")));
    let [book, activity] = ["downtime list RULEBOOK", "downtime list RULEBOOK.ACTIVITY"].map(code);
    document.paragraph(text!("For more, try {} or {}.", book, activity));
    document
}

fn rulebook(book: &BookListing) -> Document {
    let mut document = Document::new(format!("{} ({})", book.title, book.name));
    if let Some(parent) = &book.extends {
        document.paragraph(text!("A house rule that extends {}.", code(parent)));
    }
    let table = table_of(&book.activities)
        .left("Activity", |it| &it.name)
        .left("For", |it| it.purposes.join(", "))
        .left("Options", |it| joined(it.options.iter().map(|option| &option.name), ", "))
        .left("About", |it| it.about.as_deref().unwrap_or(""));
    rulings(document.table(table.built), &book.rulings, &book.name);
    let explained = book.stand_ins.iter().map(|(table, reason)| text!("{}: {}", strong(table), sentence(reason)));
    add_list(&mut document, "Stand-in tables", explained);
    let kinds = book.declares.iter().map(|(kind, names)| text!("{}: {}", strong(capitalised(kind)), names.join(", ")));
    add_list(&mut document, "It declares", kinds);
    document
}

fn activity(activity: &ActivityListing) -> Document {
    let mut document = Document::new(format!("{}.{}", activity.rulebook, activity.name));
    let purposes = (!activity.purposes.is_empty()).then(|| format!("It is for {}", activity.purposes.join(", ")));
    let facts = [activity.about.clone(), purposes, Some(format!("Its rules are in {}", place(&activity.rule)))];
    document.paragraph(joined(facts.iter().flatten().map(|fact| sentence(fact)), " "));
    add_list(&mut document, "Requirements", activity.requires.iter().map(|reason| capitalised(reason)));
    for (given, heading) in [(false, "Option"), (true, "Given")] {
        let table = table_of(activity.options.iter().filter(|option| option.given == given))
            .left(heading, |it| &it.name)
            .left("Default", |it| &it.default)
            .left("Choices", |it| it.choices.join(", "))
            .left("About", |it| it.about.as_deref().unwrap_or(""));
        document.table(table.built);
    }
    if !activity.options.is_empty() {
        let advice = match activity.options.iter().any(|option| option.given) {
            true => "An option is the player's choice, and a given is a circumstance. Set either",
            false => "Set an option",
        };
        document.paragraph(text!("{advice} with {}.", code("--with NAME=VALUE")));
    }
    rulings(&mut document, &activity.rulings, &activity.rulebook);
    document
}

fn rulings(document: &mut Document, rulings: &[RulingListing], home: &str) {
    let table = table_of(rulings)
        .left("Ruling", |it| only_if(it.rulebook != home, format!("{}.", it.rulebook)) + &it.name)
        .left("Default", |it| &it.default)
        .left("Plausible", |it| it.plausible.join(", "))
        .left("Because", |it| it.because.as_deref().unwrap_or(""));
    if !rulings.is_empty() {
        document.table(table.built).paragraph(text!("Change a ruling with {}.", code("--ruling NAME=VALUE")));
    }
}
