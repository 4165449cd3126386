//! From a section of a designer's document to a block of rules, by plain questions.
//!
//! `paper` finds the sections, `propose` reads likely answers from one, `interview` settles them into a `plan`, `write`
//! makes that a block, and `reopen` reads such a block back. Nothing is kept between calls but the [`Answers`].

mod form;
mod interview;
mod paper;
mod placing;
mod plan;
mod propose;
mod reopen;
mod skills;
mod story;
mod tables;
mod terms;
mod text;
mod write;

pub use form::{Answers, Choice, Form, Group, Input, Question, Section, State, Written};
pub use story::story;
pub(crate) use text::capitalised;

use std::path::Path;

use indexmap::IndexSet;

use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::{Amount, display};
use downtime_rules::rulebook::{Library, Rulebook};
use interview::Interview;
use paper::{Paper, Part};
use placing::Place;
use plan::{Backed, Plan};
use propose::Proposer;
use text::regex;

const CONFIRM: &str = "These lines are a first reading of the text. Do they say what it says?";

/// A section, as far as it has been answered.
struct Answered {
    form: Form,
    plan: Plan,
    /// What its block replaces.
    range: std::ops::Range<usize>,
}

pub fn sections(file: &Span) -> Vec<Section> {
    Paper::read(file, &[]).parts.into_iter().map(|part| part.section).collect()
}

/// The questions about a section, and its block once they are all settled.
pub fn form(file: &Span, section: &str, answers: &Answers) -> Result<Form, Diagnostic> {
    let Answered { mut form, plan, range } = answer(file, section, answers)?;
    if form.waiting == 0 && form.problems.is_empty() {
        let written = written(file, &plan, range, None);
        form.problems = problems(file, &written);
        form.written = form.problems.is_empty().then_some(written);
    }
    Ok(form)
}

/// The document with a block for a section, in which every doubt is an open question, and how many there are.
pub fn draft(file: &Span, section: &str) -> Result<(Written, usize), Diagnostic> {
    let Answered { plan, range, .. } = answer(file, section, &Answers::new())?;
    let written = written(file, &plan, range, Some(CONFIRM));
    let questions = written.block.lines().filter(|line| line.trim_start().starts_with('?')).count();
    Ok((written, questions))
}

fn answer(file: &Span, section: &str, answers: &Answers) -> Result<Answered, Diagnostic> {
    let mut paper = Paper::read(file, &[]);
    let missing = || Diagnostic::new("that section is no longer in the document").help("pick another");
    let at = paper.parts.iter().position(|part| part.section.id == section).ok_or_else(missing)?;
    let mut place = Place::of(&paper.parts[at], &paper);
    let is_new = place.opened.is_none();
    let own_coins = match is_new {
        true => Proposer::new(&paper, &paper.parts[at]).coins(),
        false => Backed::confirmed(place.declared("unit ").join(", ")),
    };
    let coins = coins(answers.get("coin").unwrap_or(&own_coins.value));
    let unknown: Vec<String> = coins.iter().filter(|coin| paper.book.unit(coin).is_none()).cloned().collect();
    if !unknown.is_empty() {
        paper = Paper::read(file, &unknown);
    }
    paper.parts[at].section.activity.take_if(|_| place.range.is_empty());

    let part = &paper.parts[at];
    let mut interview = Interview::new(&paper, part, answers);
    let mut plan = interview.plan(place.opened.take());
    interview.coins(own_coins, &mut plan);
    let mut picked = plan.picks.value.iter().filter_map(|pick| paper.table(&pick.table)).map(|it| it.span.text());
    let in_hours = |text: &str| regex!(r"(?i)\b(?:hour|minute)").is_match(text);
    let is_hourly = in_hours(&plan.time.value) || (plan.time.value.contains("chosen") && picked.any(in_hours));
    let hours = (is_hourly && !place.has_working_day())
        .then(|| interview.working_day(place.declared("works ").pop(), &mut plan));
    let disputes = interview.disputes(&place, &mut plan);
    let stocks = plan.stocks();
    let scores = if place.is_elsewhere("report score") { &[] } else { &*stocks };
    // A score holds for the whole document, so it is only proposed for the first activity.
    let only_gain = scores.first().filter(|_| is_new && place.is_only_block() && plan.is_for_a_stock());
    let mut score = place.declared("report score in ").pop().or(only_gain.map(|it| &**it)).unwrap_or("").to_owned();
    plan.name = part.section.activity.clone().unwrap_or_else(|| name_for(part, &paper.book));
    plan.title = part.section.title.replace(['"', '`'], "'");
    interview.naming(&mut plan.name, scores, &mut score);

    let is_inherited = |name: &str| paper.book.parent.iter().any(|parent| parent.possessions.contains_key(name));
    plan.declarations = place.declarations(
        (coins.iter().map(|coin| format!("unit {coin} = 1 gp")))
            .chain(coins.first().map(|coin| format!("report money in {coin}")))
            .chain(hours.map(|hours| format!("works {hours} hours a day")))
            .chain(disputes)
            .chain(stocks.iter().filter(|it| !is_inherited(it)).map(|stock| format!("stock {stock}")))
            .chain((!score.is_empty()).then(|| format!("report score in {score}"))),
    );
    let mut form = Form { notice: place.notice.map(Into::into), ..interview.form };
    form.waiting = form.groups.iter().filter(|group| !group.state.is_settled()).count();
    let proposed = form.groups.iter().filter(|group| group.state == State::Proposed);
    form.accept = proposed.flat_map(|group| group.accept.clone()).collect();
    Ok(Answered { form, plan, range: place.range })
}

/// The names among some words that a game's own coin could have.
fn coins(words: &str) -> Vec<String> {
    let names = words.split(',').map(|name| Name::new(&display::singular(&name.trim().to_lowercase())));
    names.filter(|name| is_unused(name) && Amount::unit(name).is_none()).take(5).map(|name| name.to_string()).collect()
}

/// Whether a rule can give this name to something, without hiding a variable of the blocks that are written here.
fn is_unused(name: &Name) -> bool {
    let own = regex!(concat!(
        r"^(?:stake|row|chosen|total|reached|margin|successes|goes|progress|duration|outlay|",
        r"money|time|number|share|rate|it)\d*$"
    ));
    crate::starter::is_word(name) && !own.is_match(name)
}

fn is_taken(name: &Name, book: &Rulebook, own: &Option<String>) -> bool {
    own.as_deref() != Some(&**name)
        && (book.activities.contains_key(name) || book.drafts.iter().any(|it| it.name == *name))
}

fn name_for(part: &Part, book: &Rulebook) -> String {
    let title = Name::new(part.section.title.rsplit(':').next().unwrap_or_default());
    let words = title.split('_').skip_while(|word| !word.starts_with(char::is_alphabetic)).take(4);
    let name = Some(Name::new(&Vec::from_iter(words).join(" ")))
        .filter(crate::starter::is_word)
        .unwrap_or(Name::new("activity"));
    let mut names = (0..).map(|place| plan::numbered(&name, place));
    names.find(|name| !is_taken(&Name::new(name), book, &None)).unwrap_or_default()
}

fn written(file: &Span, plan: &Plan, range: std::ops::Range<usize>, question: Option<&str>) -> Written {
    let (whole, block) = (file.text(), write::block(plan, question));
    let (before, after) = (&whole[..range.start], &whole[range.end..]);
    let fenced = format!("{}{}", if range.is_empty() { "\n\n" } else { "" }, block.trim_end());
    let fenced = fenced + if after.is_empty() { "\n" } else { "" };
    let text = [before, &fenced.replace('\n', if whole.contains("\r\n") { "\r\n" } else { "\n" }), after].concat();
    let rules: String = block.split('"').step_by(2).collect();
    let read = regex!(r"\b(?:modifier|score|ability_check)\((\w+)\)|[ (\[](level)\b").captures_iter(&rules);
    let reads = IndexSet::<String>::from_iter(read.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str().into())));
    let checks = regex!(r"check\(|bonus\(").is_match(&rules);
    Written { activity: plan.name.clone(), block, range, text, checks, reads: reads.into_iter().collect() }
}

/// The mistakes of the document with the block in it, such as a roll that has no row.
fn problems(file: &Span, written: &Written) -> Vec<String> {
    let file = Span::whole(&*file.source.name, &*written.text);
    let told = |problem: &Diagnostic| {
        let line = problem.span.as_ref().map(|span| format!("Line {}: ", span.line())).unwrap_or_default();
        let help = problem.help.as_ref().map(|help| format!(" To mend it, {help}.")).unwrap_or_default();
        format!("{line}{}.{help}", problem.message)
    };
    match Library::load(std::slice::from_ref(&file), &[]) {
        Err(problems) => {
            problems.0.iter().filter(|it| it.severity == downtime_rules::language::Severity::Error).map(told).collect()
        }
        Ok(library) => match library.get(&Library::name_of(Path::new(&file.source.name))) {
            Some(book) if book.activities.contains_key(&*written.activity) => Vec::new(),
            _ => vec![
                "A block cannot be added here. Close any ``` fence or <!-- comment that is left open above.".into(),
            ],
        },
    }
}
