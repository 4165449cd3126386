//! Goes through a plan from the top. Each part starts as the block has it, or else as it is proposed, and then takes
//! any answer that has been given. The questions are listed on the way.

mod asking;
mod bands;
mod choices;
mod closing;
mod disputes;
mod roll;
mod rows;
mod steps;

use std::sync::Arc;

use indexmap::IndexMap;

use super::form::{Answers, Choice, Form};
use super::paper::{Paper, Part};
use super::plan::{Backed, Goes, Plan, Reading, Step, Verb};
use super::propose::Proposer;
use super::terms::Terms;
use asking::{Blank, Card, question};
use downtime_rules::language::Name;
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::Table;

pub struct Interview<'a> {
    paper: &'a Paper,
    part: &'a Part,
    proposer: Proposer<'a>,
    pub form: Form,
    cards: Vec<Card>,
    /// The tables whose rows are being asked about, which those rows cannot roll on.
    rolling: Vec<String>,
    /// Each table that is rolled on, with what its rows do once that is known.
    read: IndexMap<Name, Option<Vec<Reading>>>,
    work: usize,
}

impl<'a> Interview<'a> {
    pub fn new(paper: &'a Paper, part: &'a Part, answers: &Answers) -> Self {
        let (proposer, form) = (Proposer::new(paper, part), Form { answers: answers.clone(), ..Form::default() });
        Self { paper, part, proposer, form, cards: Vec::new(), rolling: Vec::new(), read: IndexMap::new(), work: 0 }
    }

    /// `opened` is what the section's block says.
    pub fn plan(&mut self, opened: Option<Plan>) -> Plan {
        let (is_new, mut plan) = (opened.is_none(), opened.unwrap_or_default());
        plan.picks.or_proposed(self.proposer.picks(), |picks| picks.first().cloned());
        self.card(("pick", "Does the player choose a row of a table?", None), &mut plan.picks, Self::picks);
        let mut terms = self.terms(&plan.picks.value);
        plan.stake.or_proposed(self.proposer.stake(), Option::is_some);
        self.card(("stake", "Is there a stake?", None), &mut plan.stake, |this, stake| this.stake(&terms, stake));
        if plan.stake.value.is_some() {
            terms = terms.with("the stake", &["stake", "bet", "wager", "ante"], "stake", Dimension::MONEY);
        }

        plan.time.or_proposed(self.proposer.time(&terms), String::clone);
        self.card(("time", "How long does it take?", None), &mut plan.time, |this, time| {
            this.amount(question("time", "Time", "such as 5 days"), Blank::Missing, Dimension::TIME, &terms, time);
            terms.in_words(time)
        });
        terms = terms.with("the time spent", &[], "duration", Dimension::TIME);
        plan.cost.or_proposed(self.proposer.cost(&terms), String::clone);
        self.card(("cost", "What does it cost?", None), &mut plan.cost, |this, cost| {
            let asked = question("cost", "Cost", "such as 25 gp, or 2 gp per day");
            this.amount(asked, Blank::Means("nothing"), Dimension::MONEY, &terms, cost);
            if cost.is_empty() { "Nothing".into() } else { terms.in_words(cost) }
        });
        if !plan.cost.value.is_empty() {
            terms = terms.with("what was spent", &["expense", "your costs", "outlay"], "outlay", Dimension::MONEY);
        }
        plan.goes.or_proposed(self.proposer.goes(&terms), |goes| goes.times.clone());
        let title = "Is the roll made more than once in that time?";
        self.card(("goes", title, None), &mut plan.goes, |this, goes| this.goes(&terms, goes));

        let totals =
            |steps: &Vec<Step>| if let [Step::Roll(roll), ..] = &**steps { roll.totals.clone() } else { vec![] };
        plan.steps.or_proposed(self.proposer.steps(&terms), totals);
        let blank = if is_new { Blank::Missing } else { Blank::Skipped };
        self.card(("roll", "What do you roll?", None), &mut plan.steps, |this, steps| {
            this.steps("roll", blank, &terms, steps)
        });
        plan.complication.or_proposed(self.proposer.complication(), |(chance, _)| chance.clone());
        let title = "Is there a chance of a complication?";
        self.card(("complication", title, None), &mut plan.complication, |this, it| this.complication(&terms, it));
        plan.track.or_proposed(self.proposer.track(&terms), |track| track.goal.clone());
        terms.all.retain(|term| !matches!(&*term.rule, "duration" | "outlay"));
        self.track(&terms, &mut plan);
        if is_new {
            self.leftovers(&terms, &mut plan);
        }
        if self.work >= rows::MOST_WORK {
            let most = rows::MOST_WORK;
            self.form.problems.push(format!("This has more than {most} rows and steps. Write its rules by hand."));
        }
        plan
    }

    fn goes(&mut self, terms: &Terms, Goes { times, each }: &mut Goes) -> String {
        let asked = question("goes", "Times", "such as 3, or 2 × your level");
        self.amount(asked, Blank::Skipped, Dimension::PLAIN, terms, times);
        if times.is_empty() {
            each.clear();
            return "No".into();
        }
        self.amount(question("goes.each", "Each costs", "nothing"), Blank::Skipped, Dimension::MONEY, terms, each);
        format!("{} times", terms.in_words(times))
    }

    fn complication(&mut self, terms: &Terms, (chance, steps): &mut (String, Vec<Step>)) -> String {
        self.amount(question("complication", "Chance", "such as 10%"), Blank::Skipped, Dimension::PLAIN, terms, chance);
        if chance.is_empty() {
            steps.clear();
            return "No".into();
        }
        format!("{}: {}", terms.in_words(chance), self.steps("complication", Blank::Missing, terms, steps))
    }

    fn track(&mut self, terms: &Terms, plan: &mut Plan) {
        let makes_progress = plan.does(Verb::Progress);
        if !makes_progress && !plan.track.is_confirmed {
            plan.track = Backed::default();
        }
        self.card(("track", "Is it repeated until there is enough progress?", None), &mut plan.track, |this, track| {
            let blank = if makes_progress { Blank::Missing } else { Blank::Skipped };
            this.amount(
                question("track", "Progress needed", "such as 10"),
                blank,
                Dimension::PLAIN,
                terms,
                &mut track.goal,
            );
            if track.goal.is_empty() {
                *track = Default::default();
                return "No".into();
            } else if !makes_progress {
                this.form.problems.push("No result makes progress. Choose “Make progress” for one of them.".into());
            }
            let asked = question("track.outlay", "Paid once, at the start", "nothing");
            this.amount(asked, Blank::Skipped, Dimension::MONEY, terms, &mut track.outlay);
            format!(
                "At {}: {}",
                terms.in_words(&track.goal),
                this.steps("track", Blank::Skipped, terms, &mut track.reward)
            )
        });
    }

    /// Every table, with those of the section first.
    fn tables(&self) -> Vec<Choice> {
        let mut all: Vec<_> = self.paper.tables.iter().collect();
        all.sort_by_key(|table| !self.part.section.range.contains(&table.span.range().start));
        let choice = |table: &&Arc<Table>| {
            let headers = Vec::from_iter(table.columns.iter().take(2).map(|column| &*column.header.text)).join(", ");
            let has_namesake = all.iter().any(|other| other.title == table.title && other.name != table.name);
            let line = if has_namesake { format!(", line {}", table.span.line()) } else { String::new() };
            Choice::new(&*table.name, format!("{} ({headers}){line}", table.title))
        };
        all.iter().map(choice).collect()
    }
}
