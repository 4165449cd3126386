//! What each way to the score gives, and what it costs.

use super::notes::mark;
use super::verdicts::at_level;
use crate::content::amounts::Wording;
use crate::content::charts::{add_charts, dot, dots};
use crate::content::columns::{grouped, table_of};
use crate::content::counters::{RewardWords, at_a_cost, cost_cell};
use crate::content::phrases::{capitalised, listed, names, only_if};
use crate::content::prose::strong;
use crate::content::strategies::action;
use crate::{Chart, Document, Text, Topic};
use downtime_analysis::Reward;
use downtime_analysis::compare::{Comparison, ScoreWay};

const MOST_CHARTED: usize = 24;

pub fn words<'a>(comparison: &'a Comparison, way: &ScoreWay) -> RewardWords<'a> {
    RewardWords::new(&comparison.provenance.units, &Reward::Score(way.score.clone()), way.runs[0].result())
}

/// "21 XP a week in tavern, by carouse (size 3), at 2 gp a point".
fn gives(comparison: &Comparison, way: &ScoreWay) -> Text {
    let (rate, cost) = (words(comparison, way).rate(way.per_week), way.cost_of_a_point);
    let cost = only_if(way.per_week.mean > 0.0, format!(", {}", at_a_cost(&comparison.provenance.units, cost)));
    text!("{} in {}, by {}{cost}", strong(rate), &way.system, action(&way.way))
}

/// Each system's best way.
pub fn opening(comparison: &Comparison) -> Option<Text> {
    let best = comparison.best_scores();
    let ways = best.iter().map(|way| gives(comparison, way)).reduce(|first, next| first.plain("; ").then(next))?;
    Some(text!("The most found{} is {}.", at_level(comparison.level), ways))
}

pub fn verdict(comparison: &Comparison, leaders: &[String]) -> Option<Text> {
    let words = words(comparison, comparison.scores.first()?);
    let most = format!("most {} {}", words.noun(), words.units.per_period());
    Some(match leaders {
        [_] => text!("With the best options found, {} gives the {most}.", names(leaders)),
        _ => text!("With the best options found, the trials cannot tell which of {} gives the {most}.", names(leaders)),
    })
}

pub fn add(document: &mut Document, comparison: &Comparison, with_chart: bool) {
    let units = &comparison.provenance.units;
    for ways in grouped(comparison.scores.iter().map(|way| (&way.score, way))).values() {
        let words = words(comparison, ways[0]);
        let party = text!(" Figures are averaged over the stock {}.", listed(&comparison.classes));
        document.section_on(Topic::Score, format!("Ways to gain {}", words.noun())).paragraph(text!(
            "Each activity is done on its own, on unlimited credit, with its default options and with those that were \
             found to give most. One that needs another to supply it is left out.{}",
            only_if(!comparison.classes.is_empty(), party),
        ));
        let moves_money = ways.iter().any(|way| way.gold_per_week.mean != 0.0);
        let money = format!("{} {}", capitalised(&units.money_noun()), units.per_period());
        let table = table_of(ways)
            .left("System", |it| format!("{}{}", it.system, mark([&it.source])))
            .left("How", |it| action(&it.way))
            .right_if(comparison.level > 0, "Level", |it| it.level.to_string())
            .right(words.heading(), |it| words.cell(words.each_period(it.per_week)))
            .right_if(moves_money, "Cost of a point", |it| cost_cell(units, it.cost_of_a_point))
            .right_if(moves_money, &money, |it| units.gold(words.each_period(it.gold_per_week)));
        add_charts(document.table(table.built), chart(comparison, ways).filter(|_| with_chart));
    }
}

fn chart(comparison: &Comparison, ways: &[&ScoreWay]) -> Option<Chart> {
    let ways = Vec::from_iter(ways.iter().filter(|it| it.level == comparison.level).take(MOST_CHARTED));
    let words = words(comparison, ways.get(1)?);
    let (axis, scale) = words.axis();
    let top = ways.iter().map(|it| it.per_week).reduce(|a, b| if b.mean > a.mean { b } else { a })?;
    let row = |it: &&&ScoreWay| dot(action(&it.way), it.per_week.scaled(scale)).colour(&it.system).group(&it.system);
    let title = format!("The most found{} is {}", at_level(comparison.level), words.rate(top));
    Some(Chart::new(&title, format!("The figures of the table above. {title}."), dots(axis, ways.iter().map(row))))
}
