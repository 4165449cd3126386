//! Rulebooks and activities, in words.

use super::phrases::{capitalised, place, sentence};
use crate::{Document, Table, Text};
use downtime_analysis::list::{ActivityListing, BookListing, Listing, RulingListing};

pub fn document(listing: &Listing) -> Document {
    match listing {
        Listing::Library { rulebooks, classes } => library(rulebooks, classes),
        Listing::Rulebook(book) => rulebook(book),
        Listing::Activity(found) => activity(found),
    }
}

fn library(books: &[BookListing], classes: &[&str]) -> Document {
    let mut table = Table::new().left("Rulebook").left("Title").left("Activities");
    for book in books {
        let activities: Vec<&str> = book.activities.iter().map(|activity| &*activity.name).collect();
        table.row([&book.name, &book.title, &activities.join(", ")]);
    }
    let mut document = Document::new("Built-in rulebooks");
    document.table(table).paragraph(format!("Stock characters, for --class: {}.", classes.join(", ")));
    let next = Text::from("For more, try ").code("downtime list RULEBOOK").plain(" or ");
    document.paragraph(next.code("downtime list RULEBOOK.ACTIVITY").plain("."));
    document
}

fn rulebook(book: &BookListing) -> Document {
    let mut document = Document::new(format!("{} ({})", book.title, book.name));
    if let Some(parent) = &book.extends {
        document.paragraph(Text::from("A house rule that extends ").code(parent).plain("."));
    }
    let mut table = Table::new().left("Activity").left("For").left("Options").left("About");
    for activity in &book.activities {
        let options: Vec<&str> = activity.options.iter().map(|option| &*option.name).collect();
        table.row([&activity.name, &activity.purposes.join(", "), &options.join(", "), &or_blank(&activity.about)]);
    }
    document.table(table);
    rulings(&mut document, &book.rulings, &book.name);
    if !book.stand_ins.is_empty() {
        let explained =
            |(table, reason): (&String, &String)| Text::new().strong(table).plain(": ").plain(sentence(reason));
        document.section("Stand-in tables").list(book.stand_ins.iter().map(explained));
    }
    if !book.declares.is_empty() {
        let of_kind = |(kind, names): (&&str, &Vec<String>)| {
            Text::new().strong(capitalised(kind)).plain(": ").plain(names.join(", "))
        };
        document.section("It declares").list(book.declares.iter().map(of_kind));
    }
    document
}

fn activity(activity: &ActivityListing) -> Document {
    let mut document = Document::new(format!("{}.{}", activity.rulebook, activity.name));
    let purposes = (!activity.purposes.is_empty()).then(|| format!("It is for {}", activity.purposes.join(", ")));
    let facts = [activity.about.clone(), purposes, Some(format!("Its rules are in {}", place(&activity.rule)))];
    document.paragraph(facts.iter().flatten().map(|fact| sentence(fact)).collect::<Vec<_>>().join(" "));
    if !activity.requires.is_empty() {
        document.section("Requirements").list(activity.requires.iter().map(|reason| capitalised(reason)));
    }
    for (given, heading) in [(false, "Option"), (true, "Given")] {
        let mut table = Table::new().left(heading).left("Default").left("Choices").left("About");
        for option in activity.options.iter().filter(|option| option.given == given) {
            table.row([&option.name, &option.default, &option.choices.join(", "), &or_blank(&option.about)]);
        }
        document.table(table);
    }
    if !activity.options.is_empty() {
        let kinds = activity.options.iter().any(|option| option.given);
        let meaning = if kinds {
            "An option is the player's choice, and a given is a circumstance. Set either"
        } else {
            "Set an option"
        };
        document.paragraph(Text::from(meaning).plain(" with ").code("--with NAME=VALUE").plain("."));
    }
    rulings(&mut document, &activity.rulings, &activity.rulebook);
    document
}

fn rulings(document: &mut Document, rulings: &[RulingListing], home: &str) {
    let mut table = Table::new().left("Ruling").left("Default").left("Plausible").left("Because");
    for ruling in rulings {
        let name =
            if ruling.rulebook == home { ruling.name.clone() } else { format!("{}.{}", ruling.rulebook, ruling.name) };
        table.row([&name, &ruling.default, &ruling.plausible.join(", "), &or_blank(&ruling.because)]);
    }
    if !rulings.is_empty() {
        document.table(table).paragraph(Text::from("Change a ruling with ").code("--ruling NAME=VALUE").plain("."));
    }
}

fn or_blank(text: &Option<String>) -> String {
    text.clone().unwrap_or_default()
}
