//! Flags that describe a character.

use std::sync::LazyLock;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::{pairs, typed};
use downtime_rules::language::Diagnostic;
use downtime_rules::language::syntax::PossessionKind;
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::Pair;

const HEADING: &str = "Character (changes each one in a scenario)";

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = HEADING)]
pub struct CharacterFlags {
    /// Start from a stock character, such as rogue, who grows with --level
    #[arg(long)]
    class: Option<String>,
    /// Start from a character exported from Foundry VTT
    #[arg(long, value_name = "FILE")]
    foundry: Option<String>,
    #[command(flatten)]
    numbers: Numbers,
    /// Set any number that a rulebook declares
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Skills and tools, with commas between them
    #[arg(long, value_name = "SKILLS")]
    proficient: Vec<String>,
    /// Skills and tools that have expertise
    #[arg(long, value_name = "SKILLS")]
    expert: Vec<String>,
    /// Traits and features, such as spellcaster or reliable_talent
    #[arg(long, value_name = "TRAITS", aliases = ["trait", "feature", "features"])]
    traits: Vec<String>,
    /// A flat bonus to one skill, or to all
    #[arg(long, value_name = "SKILL=BONUS")]
    bonus: Vec<String>,
    /// The purse at the start, such as "100 gp" [default: unlimited credit]
    #[arg(long, value_name = "MONEY", allow_hyphen_values = true)]
    gold: Option<String>,
    /// Stock at the start, such as rare_item=1
    #[arg(long, value_name = "STOCK=AMOUNT")]
    has: Vec<String>,
}

impl CharacterFlags {
    /// As the keys of a character in a scenario.
    pub fn pairs(&self) -> Result<Vec<Pair>, Diagnostic> {
        let single = [("class", &self.class), ("foundry", &self.foundry), ("gold", &self.gold)];
        let lists = [("proficient", &self.proficient), ("expert", &self.expert), ("traits", &self.traits)];
        let given = (single.into_iter().filter_map(|(flag, value)| Some((flag, value.as_ref()?))))
            .chain(lists.into_iter().flat_map(|(flag, values)| values.iter().map(move |value| (flag, value))))
            .chain(self.numbers.0.iter().map(|(flag, value)| (*flag, value)));
        let pair = |(flag, value): (&str, &String)| Pair::of(&typed("", flag), typed(&format!("--{flag}"), value));
        let mut all: Vec<Pair> = given.map(pair).collect();
        all.extend(pairs("--set", &self.set)?);
        for (flag, table, values) in [("--bonus", "bonuses", &self.bonus), ("--has", "has", &self.has)] {
            all.extend(pairs(flag, values)?.into_iter().map(|pair| Pair { owner: Some(typed("", table)), ..pair }));
        }
        Ok(all)
    }
}

/// A flag for each number and ability in the basics, with its help.
static DECLARED: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let Ok(library) = Library::load(&[], &[]) else { return Vec::new() };
    let declared = library.basics().possessions.values();
    let numbers = declared.filter(|found| matches!(found.kind, PossessionKind::Number | PossessionKind::Ability));
    let flags = numbers.map(|number| {
        let about = number.about.clone().unwrap_or_else(|| format!("The character's {}", number.name.name.words()));
        let start = number.start.as_ref().map_or("0", |start| start.span.text());
        (number.name.name.replace('_', "-"), format!("{about} [default: {start}]"))
    });
    flags.collect()
});

#[derive(Clone, Debug)]
struct Numbers(Vec<(&'static str, String)>);

impl Args for Numbers {
    fn augment_args(command: Command) -> Command {
        command.args(DECLARED.iter().map(|(flag, help)| {
            Arg::new(&**flag).long(&**flag).value_name("N").help(&**help).allow_negative_numbers(true)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Numbers {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = DECLARED.iter().filter_map(|(flag, _)| Some((&**flag, matches.get_one::<String>(flag)?.clone())));
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|numbers| *self = numbers)
    }
}
