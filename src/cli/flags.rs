//! The fields of a request, as flags.

use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgMatches};

use downtime_analysis::request::{Ask, Request, declared_numbers};
use downtime_rules::language::syntax::Word;
use downtime_rules::language::{Diagnostic, Field, Name, Span};

pub const SAMPLING: &str = "Sampling";
const STRATEGY: &str = "Strategy (changes each one in a scenario)";
const CHARACTER: &str = "Character (changes each one in a scenario)";

/// The flag and the help of each number that the basics declare.
static NUMBERS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let flags = declared_numbers().iter().map(|number| {
        let about = number.about.clone().unwrap_or_else(|| format!("The character's {}", number.name.name.words()));
        let start = number.start.as_ref().map_or("0", |start| start.span.text());
        (number.name.name.replace('_', "-"), format!("{about} [default: {start}]"))
    });
    flags.collect()
});

/// A flag for each of these fields of a question.
pub fn flags(ask: Ask, fields: &[Field]) -> Vec<Arg> {
    let mut flags = Vec::new();
    for field in fields {
        flags.push(flag(ask, *field).required(ask.needs().contains(field)).hide(ask.refuses().contains(field)));
        if *field == Field::Foundry {
            let numbers = NUMBERS.iter().map(|(name, help)| once(name, "N", help).allow_negative_numbers(true));
            flags.extend(numbers.map(|flag| flag.help_heading(CHARACTER)));
        }
    }
    flags
}

/// The request that those flags make.
pub fn request(ask: Ask, fields: &[Field], of: Vec<Span>, matches: &ArgMatches) -> Result<Request, Diagnostic> {
    let mut request = Request::new(ask, of);
    for flag in flags(ask, fields) {
        let id = flag.get_id().as_str();
        let values: Vec<&str> = match flag.get_action() {
            ArgAction::SetTrue => matches.get_flag(id).then_some("true").into_iter().collect(),
            _ => matches.get_many::<String>(id).into_iter().flatten().map(String::as_str).collect(),
        };
        let values = values.into_iter().map(|value| typed(&format!("--{id}"), value)).collect();
        request.set(&Word { name: Name::new(id), span: typed("", id) }, values)?;
    }
    Ok(request)
}

/// A flag's value, placed so that a message about it shows the flag too.
pub fn typed(flag: &str, value: &str) -> Span {
    let whole = Span::whole("command line", if flag.is_empty() { value.to_owned() } else { format!("{flag} {value}") });
    whole.slice(whole.text().len() - value.len()..whole.text().len())
}

/// A problem whose help names flags.
pub fn in_flags(problem: Diagnostic) -> Diagnostic {
    problem.reworded(|field, value| {
        let flag = format!("--{}", field.key().replace('_', "-"));
        value.map_or_else(|| format!("`{flag}`"), |value| format!("`{flag} {value}`"))
    })
}

fn once(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

fn repeated(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    once(name, value, help).action(ArgAction::Append)
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

fn flag(ask: Ask, field: Field) -> Arg {
    use Field::*;
    let flag = match (ask, field) {
        (Ask::Compare, Class) => once(
            "class",
            "CLASSES",
            "The stock characters, with commas between them [default: the basics' stock party]",
        ),
        (Ask::Compare, Set) => {
            repeated("set", "NAME=VALUE", "Change every character, such as int=18 or proficient=arcana")
        }
        (Ask::Trace, Character) => once("character", "NAME", "Which of the scenario's characters [default: the first]"),
        (Ask::Trace, Strategy) => once("strategy", "NAME", "Which of the scenario's strategies [default: the first]"),
        (Ask::Trace, Seed) => once("seed", "N", "Another seed shows another trial [default: the scenario's, or 1]"),
        (Ask::Tune, Vary) => once(
            "vary",
            "NAME[=VALUES]",
            "What to change: a ruling, an option, a character's number or \"table[row].column\", with a \
             range if you like",
        ),

        (_, With) => repeated("with", "OPTION=VALUE", "Set an option of the activity, such as rod=good"),
        (_, Horizon) => {
            once("horizon", "TIME", "When the clock stops [default: \"52 weeks\", or 100 years where there is a goal]")
                .allow_hyphen_values(true)
        }
        (_, Times) => once(
            "times",
            "N",
            "How many attempts to make [default: no limit for an income, or for what moves the score within \
             --horizon or --levels; otherwise 1]",
        ),
        (_, Until) => once("until", "CONDITION", "Stop once this holds, such as \"gold >= 500 gp\""),
        (_, When) => once("when", "CONDITION", "Start an attempt only while this holds"),
        (_, Else) => repeated(
            "else",
            "ACTIVITY",
            "Another activity of the rulebook, for when those before it cannot start; this can be repeated",
        ),

        (_, Levels) => once("levels", "RANGE", "The levels that the character rises through, such as \"1 to 11\""),
        (_, Downtime) => once(
            "downtime",
            "TIME",
            "Granted at each level: a time such as \"2 weeks\", or a pace such as brisk, steady or leisurely",
        )
        .allow_hyphen_values(true),
        (_, Loot) => once(
            "loot",
            "MONEY",
            "From adventuring, at each level: typical, or a value such as \"level * 100 gp\" [default: none]",
        )
        .allow_hyphen_values(true),

        (_, Class) => once("class", "CLASS", "Start from a stock character, such as rogue, who grows with --level"),
        (_, Foundry) => once("foundry", "FILE", "Start from a character exported from Foundry VTT"),
        (_, Set) => repeated("set", "NAME=VALUE", "Set any number that a rulebook declares"),
        (_, Proficient) => repeated("proficient", "SKILLS", "Skills and tools, with commas between them"),
        (_, Expert) => repeated("expert", "SKILLS", "Skills and tools that have expertise"),
        (_, Traits) => repeated("traits", "TRAITS", "Traits and features, such as spellcaster or reliable_talent")
            .aliases(["trait", "feature", "features"]),
        (_, Bonus) => repeated("bonus", "SKILL=BONUS", "A flat bonus to one skill, or to all"),
        (_, Gold) => once("gold", "MONEY", "The purse at the start, such as \"100 gp\" [default: unlimited credit]")
            .allow_hyphen_values(true),
        (_, Has) => repeated("has", "STOCK=AMOUNT", "Stock at the start, such as rare_item=1"),

        (_, Rulebook) => repeated("rulebook", "FILE", "Load a rulebook of your own"),
        (_, Ruling) => repeated("ruling", "NAME=VALUE", "Change a ruling, such as \"fish_price=5 cp\""),
        (_, Price) => repeated(
            "price",
            "NAME=PRICE",
            "Charge for a tally or for living, such as \"complication=50 gp\" or lifestyle=modest",
        ),

        (_, Trials) => once("trials", "N", "How many trials of each case [default: the scenario's, or 100,000]"),
        (_, Seed) => once("seed", "N", "The same seed gives the same result [default: the scenario's, or 1]"),
        (_, Exact) => switch("exact", "Work the answer out exactly, with no sampling"),
        (_, Precision) => once(
            "precision",
            "MARGIN",
            "Sample until the 95% interval is this tight either way, such as 1%, \"0.5 gp\" or \"1 day\"",
        ),

        (_, Strategy) => once("strategy", "NAME", "Take only the cases with this strategy"),
        (_, Character) => once("character", "NAME", "Take only the cases with this character"),
        (_, Plausible) => {
            switch("plausible", "Try each verdict under the other plausible rulings, as a report always does")
        }
        (_, Ledger) => switch("ledger", "Show which rules and table rows make and lose the gold"),
        (_, Sections) => repeated(
            "sections",
            "NAMES",
            "Keep a report to its answer and these, with commas between them: findings, gold, time, score, failures, \
             rulings, analyses, method or appendix",
        ),
        (_, Appendix) => switch("appendix", "Print a report's appendix too. A web page has it anyway, folded away"),
        (_, Lines) => once("lines", "N", "The most lines to show [default: 200]"),
        (_, Page) => once("page", "N", "Which page of that many lines to show [default: 1]"),
        (_, Vary) => repeated(
            "vary",
            "NAME=VALUES",
            "What to vary, once or twice: level=1..20, \"fish_price=2..25 cp\", rod or \
             \"table[row].column=1, 2, 3\"",
        ),
        (_, Show) => repeated(
            "show",
            "FIGURES",
            "The figures to show, with commas between them, such as gold, days.p95, a stock or a tally [default: \
             the rulebook's score, gold_per_week, or days for projects]",
        ),
        (_, Target) => {
            once("target", "CONDITION", "What you want, such as \"gold_per_week = 14 gp\" or \"days.p95 <= 1 year\"")
        }
        (_, Play) => once("play", "HOW", "best, to make every choice as well as it can be [default: written]"),
        (_, Aim) => once(
            "aim",
            "AIM",
            "What to seek, such as \"most xp\" or \"least days\" [default: least days with --until, then the \
             rulebook's score, then most gold]",
        ),
        (_, MaxRisk) => {
            once("max-risk", "CHANCE", "Keep the chance of ending poorer, or of missing the goal, to this, such as 10%")
        }
        (_, RiskOf) => once("risk-of", "TALLY", "Take the risk to be the chance of this tally instead, such as jailed"),
        (_, Only) => repeated("only", "ACTIVITIES", "Search only these activities, with commas between them"),
        (_, Level) => {
            once("level", "LEVELS", "Their levels, with commas between them [default: the basics' compared levels]")
        }
        (_, Pace) => once(
            "pace",
            "TIME",
            "The downtime that a campaign grants at each level, such as \"30 days\" [default: the basics' \
             campaign pace]",
        ),
    };
    flag.help_heading(match (ask, field) {
        (Ask::Compare, Class | Set) | (Ask::Trace, Seed) => None,
        (Ask::Best, Aim) => None,
        (_, With | Horizon | Times | Until | When | Else | Play | Aim) => Some(STRATEGY),
        (_, Levels | Downtime | Loot) => Some("Campaign (in place of a horizon)"),
        (_, Class | Foundry | Set | Proficient | Expert | Traits | Bonus | Gold | Has) => Some(CHARACTER),
        (_, Rulebook | Ruling | Price) => Some("Rules"),
        (_, Trials | Seed | Exact | Precision) => Some(SAMPLING),
        (_, Plausible | Ledger | Sections | Appendix) => Some("Output"),
        _ => None,
    })
}
