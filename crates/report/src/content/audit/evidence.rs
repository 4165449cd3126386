//! A run that an audit quotes: who made it, and the command that makes it again.

use std::collections::BTreeMap;

use crate::content::phrases::listed;
use crate::content::strategies::strategy;
use downtime_analysis::audit::Audit;
use downtime_analysis::command::for_a_shell;
use downtime_analysis::{Action, Attribute, LEVEL, Tried, number_label};
use downtime_rules::language::Name;
use downtime_rules::rulebook::Library;

/// What the run's rulebook calls one of a character's numbers.
pub fn number_name(run: &Tried, name: &Name) -> String {
    run.variant.library().get(&run.variant.steps[0].rulebook).map_or(name.words(), |book| number_label(book, name))
}

/// A run's activities and their options, without what keeps a chain in step.
pub fn what(run: &Tried) -> String {
    let mut variant = run.variant.clone();
    variant
        .steps
        .iter_mut()
        .filter(|_| run.variant.steps.iter().any(|it| it.supplies))
        .for_each(|it| (it.when, it.times) = (None, None));
    strategy(&variant)
}

/// "a level 5 rogue with Intelligence 16 and training in arcana".
pub fn who(run: &Tried) -> String {
    let build = &run.variant.who;
    let (mut details, mut skills) = (Vec::new(), Vec::new());
    for attribute in &build.0 {
        match attribute {
            Attribute::Number(name, value) if &**name != LEVEL => {
                details.push(format!("{} {value}", number_name(run, name)))
            }
            Attribute::Class(_) | Attribute::Number(..) => {}
            Attribute::Stock(name, amount) => details.push(format!("{} {}", amount.text, name.words())),
            Attribute::Skill(skill) if skills.is_empty() => skills.push(format!("training in {}", skill.words())),
            Attribute::Skill(skill) => skills.push(skill.words()),
            Attribute::Trait(name) => details.push(format!("the {} trait", name.words())),
            Attribute::Bonus(bonus) => details.push(format!("+{bonus} on every check")),
            Attribute::Purse(gp) => {
                let book = run.variant.library().get(&run.variant.steps[0].rulebook);
                let units = book.map(|book| book.report_units()).unwrap_or_default();
                details.push(format!("a purse of {}", units.money(*gp as f64)))
            }
        }
    }
    details.append(&mut skills);
    let level = build.number(LEVEL).map_or(String::new(), |level| format!("level {level} "));
    let who = format!("a {level}{}", build.class().map_or("character", |class| &**class));
    match details[..] {
        [] if build.0.is_empty() => "an ordinary character".to_owned(),
        [] => who,
        _ => format!("{who} with {}", listed(details)),
    }
}

/// A scenario for a run that no command can ask for.
pub fn scenario(audit: &Audit, run: &Tried) -> Option<String> {
    let trials = run.figures().and_then(|figures| figures.trials);
    let trials = trials.map(|trials| format!("trials = {trials}\n")).unwrap_or_default();
    Some(format!("{trials}seed = {}\n{}", audit.provenance.seed, run.variant.case().ok()?.to_toml()))
}

/// `None` if its steps differ in a way that flags cannot say, since a flag goes for every step.
pub fn command(audit: &Audit, run: &Tried) -> Option<String> {
    let (variant, case, first) = (&run.variant, run.variant.base(), &run.variant.steps[0]);
    let options: BTreeMap<_, _> = variant.steps.iter().flat_map(|step| &step.options).collect();
    let fits = |step: &Action| {
        let declared = case.library.get(&step.rulebook).and_then(|book| book.activities.get(&step.activity));
        let mut names = declared.into_iter().flat_map(|activity| &activity.options).map(|option| &option.name.name);
        step.when.is_none()
            && step.times == first.times
            && names.all(|it| step.options.get(it) == options.get(it).copied())
    };
    variant.steps.iter().all(fits).then_some(())?;
    let mut words = vec!["downtime".to_owned(), "run".to_owned(), format!("{}.{}", first.rulebook, first.activity)];
    let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), for_a_shell(&value)]);
    variant.steps[1..].iter().for_each(|step| flag("else", step.activity.to_string()));
    for book in case.library.books() {
        if Library::builtin_file(&book.name).is_none_or(|file| file.text() != book.span.text()) {
            flag("rulebook", book.span.source.name.clone());
        }
    }
    for (name, value) in options {
        flag("with", format!("{name}={}", value.name().map_or(value.text.clone(), |name| name.to_string())));
    }
    first.times.inspect(|times| flag("times", times.to_string()));
    variant.weeks.inspect(|weeks| flag("horizon", format!("{weeks} weeks")));
    for ((book, name), setting) in &case.changes.rulings {
        flag("ruling", format!("{book}.{name}={}", setting.span.text()));
    }
    let lifestyle = case.prices.lifestyle.iter().map(|price| ("lifestyle", price));
    for (name, price) in lifestyle.chain(case.prices.tallies.iter().map(|(name, price)| (&**name, price))) {
        flag("price", format!("{name}={}", price.span.text()));
    }
    for attribute in &variant.who.0 {
        match attribute {
            Attribute::Class(class) => flag("class", class.to_string()),
            Attribute::Number(name, value) if case.library.basics().possessions.contains_key(name) => {
                flag(&name.replace('_', "-"), value.to_string())
            }
            Attribute::Number(name, value) => flag("set", format!("{name}={value}")),
            Attribute::Stock(name, amount) => flag("has", format!("{name}={}", amount.text)),
            Attribute::Skill(skill) => flag("proficient", skill.to_string()),
            Attribute::Trait(name) => flag("traits", name.to_string()),
            Attribute::Bonus(bonus) => flag("bonus", format!("all={bonus}")),
            Attribute::Purse(gp) => flag("gold", format!("{gp} gp")),
        }
    }
    match run.figures().map_or(Some(audit.trials), |figures| figures.trials) {
        Some(trials) => {
            flag("trials", trials.to_string());
            Some(audit.provenance.seed).filter(|seed| *seed != 1).inspect(|seed| flag("seed", seed.to_string()));
        }
        None => words.push("--exact".to_owned()),
    }
    Some(words.join(" "))
}
