//! The lines that stand outside any activity.

use super::cursor::Cursor;
use super::operand::RESERVED;
use super::statement::{OpenBlock, STATEMENTS};
use super::{Parsed, dice};
use crate::language::syntax::{
    Activity, Choices, Declaration, Dispute, Expr, ExprKind, Formula, OptionDeclaration, Parameter, Possession,
    PossessionKind, Procedure, Ruling, Tally, TallyKind, Winner, Word,
};
use crate::language::{Diagnostic, Name};

pub const DECLARATIONS: [&str; 20] = [
    "activity",
    "procedure",
    "define",
    "option",
    "given",
    "ruling",
    "stand_in",
    "table",
    "stock",
    "number",
    "ability",
    "trait",
    "skill",
    "failure",
    "milestone",
    "tally",
    "unit",
    "report",
    "works",
    "extends",
];

impl Cursor<'_> {
    pub fn declaration(&mut self) -> Parsed<Declaration> {
        let (keyword, at) = (self.spelling(0), self.here());
        self.at += 1;
        Ok(match keyword {
            "activity" => Declaration::Activity(self.activity()?),
            "procedure" => {
                let name = self.new_name("procedure reel_in(size)")?;
                if STATEMENTS.contains(&&*name.name) || &*name.name == "scale" {
                    return Err(taken(&name));
                }
                Declaration::Procedure(Procedure { name, parameters: self.parameters()?, body: self.body()? })
            }
            "define" => {
                const EXAMPLE: &str = "define dc(value) = 10 + value / 50 gp";
                let (name, parameters) = (self.new_name(EXAMPLE)?, self.parameters()?);
                Declaration::Formula(Formula { name, parameters, value: self.value(EXAMPLE)? })
            }
            "option" | "given" => Declaration::Option(self.option(keyword == "given")?),
            "ruling" => Declaration::Ruling(self.ruling()?),
            "stand_in" => self.stand_in()?,
            "table" if self.spelling(0) != "=" => self.disputes()?,
            "stock" => self.possession(PossessionKind::Stock)?,
            "number" => self.possession(PossessionKind::Number)?,
            "ability" => self.possession(PossessionKind::Ability)?,
            "trait" => self.possession(PossessionKind::Trait)?,
            "skill" => self.skills()?,
            "failure" => self.tally(TallyKind::Failure)?,
            "milestone" => self.tally(TallyKind::Milestone)?,
            "tally" => self.tally(TallyKind::Plain)?,
            "unit" => {
                const EXAMPLE: &str = "unit respite = 3 days";
                Declaration::Unit { name: self.new_name(EXAMPLE)?, size: self.value(EXAMPLE)? }
            }
            "report" if self.eat_all(&["money", "in"]) => Declaration::ReportMoney(self.word("report money in sp")?),
            "report" if self.eat_all(&["time", "in"]) => Declaration::ReportTime(self.word("report time in days")?),
            "report" if self.eat_all(&["score", "in"]) => Declaration::ReportScore(self.word("report score in xp")?),
            "report" => return Err(self.expected("`money in`, `time in` or `score in`", "report time in days")),
            "works" => self.works()?,
            "extends" => Declaration::Extends(self.word("extends game_master")?),
            _ => {
                let help = match Name::new(keyword).nearest(DECLARATIONS) {
                    _ if STATEMENTS.contains(&keyword) => "indent it under an `activity` line".into(),
                    _ if self.spelling(0) == "=" => {
                        "indent it under an `activity` line, or start it with `define`".into()
                    }
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => {
                        "start with `activity`, `define`, `procedure` or `ruling`, or with `#` for a comment".into()
                    }
                };
                let message = format!("a line outside an activity cannot start with `{}`", at.text());
                return Err(Diagnostic::at(at, message).help(help));
            }
        })
    }

    /// A name that is being given to something, and that rules must be able to read again.
    pub fn new_name(&mut self, example: &str) -> Parsed<Word> {
        let word = self.word(example)?;
        let literal = matches!(&*word.name, "true" | "false" | "none") || dice::faces(&word.name).is_some();
        if literal || RESERVED.contains(&&*word.name) { Err(taken(&word)) } else { Ok(word) }
    }

    fn value(&mut self, example: &str) -> Parsed<Expr> {
        self.expect("=", example)?;
        self.expression()
    }

    fn words(&mut self, example: &str) -> Parsed<Vec<Word>> {
        self.list(|item| item.word(example))
    }

    fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        const EXAMPLE: &str = "(skill, ability = int)";
        if !self.eat("(") || self.eat(")") {
            return Ok(Vec::new());
        }
        let parameters = self.list(|item| {
            let name = item.new_name(EXAMPLE)?;
            Ok(Parameter { name, default: if item.eat("=") { Some(item.expression()?) } else { None } })
        })?;
        self.expect(")", EXAMPLE)?;
        Ok(parameters)
    }

    fn activity(&mut self) -> Parsed<Activity> {
        const EXAMPLE: &str = "activity odd_jobs for income";
        let name = self.word(EXAMPLE)?;
        let purposes = if self.eat("for") { self.words(EXAMPLE)? } else { Vec::new() };
        let mut activity =
            Activity { name, purposes, about: self.text(), options: Vec::new(), works: None, body: Vec::new() };
        if self.under.is_empty() {
            activity.body = self.body()?;
            return Ok(activity);
        }
        self.eat(":");
        let mut open = OpenBlock::default();
        self.each_under(|line| {
            let keyword = line.spelling(0);
            if line.assigns() || !matches!(keyword, "option" | "given" | "works") {
                return line.add_to(&mut open);
            }
            line.at += 1;
            if keyword != "works" {
                let option = line.option(keyword == "given")?;
                line.finish()?;
                activity.options.push(option);
                return Ok(());
            }
            let (message, help) = match line.works()? {
                Declaration::Works(time) if activity.works.is_none() => {
                    activity.works = Some(time);
                    return Ok(());
                }
                Declaration::Works(_) => ("`works` is given twice", "remove one of them"),
                _ => ("a whole rulebook has one working day", "put this line outside any activity"),
            };
            Err(Diagnostic::at(&line.since(0), message).help(help))
        })?;
        Ok(Activity { body: open.block, ..activity })
    }

    fn option(&mut self, given: bool) -> Parsed<OptionDeclaration> {
        const EXAMPLE: &str = "option hours = 8 from 1 to 16";
        let (name, mut default) = (self.new_name(EXAMPLE)?, self.value(EXAMPLE)?);
        let choices = if self.eat("from") { Some(self.choices()?) } else { None };
        if let (ExprKind::Word(word), Some(Choices::Listed(values))) = (&default.kind, &choices)
            && values.iter().any(|value| matches!(&value.kind, ExprKind::Label(label) if label == word))
        {
            default.kind = ExprKind::Label(word.clone());
        }
        Ok(OptionDeclaration {
            name,
            default,
            choices,
            given,
            about: self.text(),
            shared: self.blocks == 0,
            home: None,
        })
    }

    fn ruling(&mut self) -> Parsed<Ruling> {
        const EXAMPLE: &str = "ruling sale_price = 1 sp";
        let mut ruling =
            Ruling { name: self.new_name(EXAMPLE)?, default: self.value(EXAMPLE)?, because: None, plausible: None };
        self.clauses(|clause| {
            if ruling.because.is_none() && clause.eat("because") {
                ruling.because = Some(clause.reason()?);
            } else if ruling.plausible.is_none() && clause.eat("plausible") {
                ruling.plausible = Some(clause.choices()?);
            } else {
                return Err(clause.expected("one `because` or `plausible`", "plausible 2 cp to 25 cp"));
            }
            Ok(())
        })?;
        if let (ExprKind::Word(word), Some(Choices::Listed(values))) = (&ruling.default.kind, &ruling.plausible)
            && values.iter().any(|value| matches!(value.kind, ExprKind::Label(_)))
        {
            ruling.default.kind = ExprKind::Label(word.clone());
        }
        Ok(ruling)
    }

    fn stand_in(&mut self) -> Parsed<Declaration> {
        const EXAMPLE: &str = "stand_in wages because \"the book's table is not public\"";
        let table = self.word(EXAMPLE)?;
        let mut because = None;
        self.clauses(|clause| {
            clause.expect("because", EXAMPLE)?;
            because = Some(clause.reason()?);
            Ok(())
        })?;
        Ok(Declaration::StandIn { table, because: because.ok_or_else(|| self.expected("`because`", EXAMPLE))? })
    }

    fn disputes(&mut self) -> Parsed<Declaration> {
        const EXAMPLE: &str = "table wages gives overlaps to the later row";
        let table = self.word(EXAMPLE)?;
        self.expect("gives", EXAMPLE)?;
        let dispute = Dispute::ALL.into_iter().find(|it| self.eat_all(&[it.word(), "to", "the"]));
        let dispute = dispute.ok_or_else(|| self.expected("`overlaps to the` or `gaps to the`", EXAMPLE))?;
        let winner = [("earlier", Winner::Earlier), ("later", Winner::Later)]
            .into_iter()
            .find(|(it, _)| self.eat_all(&[it, "row"]));
        let (_, winner) = winner.ok_or_else(|| self.expected("`earlier row` or `later row`", EXAMPLE))?;
        Ok(Declaration::Disputes { table, dispute, winner })
    }

    /// Clauses on the rest of this line, and on the lines under it.
    fn clauses(&mut self, mut read: impl FnMut(&mut Cursor) -> Parsed<()>) -> Parsed<()> {
        self.eat(":");
        let mut rest_of = |line: &mut Cursor| {
            while !line.at_end() {
                read(line)?;
                line.eat(";");
            }
            Ok(())
        };
        rest_of(self)?;
        self.each_under(rest_of)
    }

    fn possession(&mut self, kind: PossessionKind) -> Parsed<Declaration> {
        let name = self.new_name("stock lore = 0")?;
        let start = if self.eat("=") { Some(self.expression()?) } else { None };
        let limited = matches!(kind, PossessionKind::Number | PossessionKind::Ability) && self.eat("from");
        let limits = if limited { Some(self.choices()?) } else { None };
        let worth = if kind == PossessionKind::Stock && self.eat("worth") { Some(self.expression()?) } else { None };
        Ok(Declaration::Possession(Possession { name, kind, start, limits, worth, about: self.text() }))
    }

    fn skills(&mut self) -> Parsed<Declaration> {
        const EXAMPLE: &str = "skill lute, drum uses cha in instruments";
        let names = self.words(EXAMPLE)?;
        let ability = if self.eat("uses") { Some(self.word(EXAMPLE)?) } else { None };
        let lists = if self.eat("in") { self.words(EXAMPLE)? } else { Vec::new() };
        Ok(Declaration::Skills { names, ability, lists })
    }

    fn tally(&mut self, kind: TallyKind) -> Parsed<Declaration> {
        Ok(Declaration::Tally(Tally { name: self.new_name("failure jailed \"Jailed\"")?, kind, label: self.text() }))
    }

    fn works(&mut self) -> Parsed<Declaration> {
        let time = self.expression()?;
        if self.eat_all(&["a", "week"]) {
            Ok(Declaration::Works(time))
        } else if self.eat_all(&["a", "day"]) {
            Ok(Declaration::WorkingDay(time))
        } else {
            Err(self.expected("`a week` or `a day`", "works 5 days a week"))
        }
    }
}

fn taken(word: &Word) -> Diagnostic {
    Diagnostic::at(&word.span, format!("`{}` already has a meaning in rules", word.name)).help("choose another name")
}
