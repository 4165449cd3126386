//! The reports that only the page asks for: a quick look, the builder's preview, and a scenario beside an earlier
//! state of itself.

use std::path::Path;

use crate::drafts::{DraftedFiles, Drafts};
use downtime_analysis::builder::story;
use downtime_analysis::request::{Answered, Ask, Byline, Depth, Request, RunAnswer, TRIALS_AT_A_GLANCE};
use downtime_analysis::run::{Approach, Review, Settings, run};
use downtime_engine::Watch;
use downtime_report::content::answer::under;
use downtime_report::{Block, Document, content};
use downtime_rules::language::{Diagnostic, Diagnostics, Span};
use downtime_rules::scenario::{Overrides, Scenario};

/// The verdict, the chart and the table of the findings, from a few trials.
pub fn glance(scenario: &str, before: Option<&Drafts>, now: &DraftedFiles) -> Result<Document, Diagnostics> {
    let (before, (after, byline)) = runs(scenario, before, now, Depth::Glance)?;
    let alone = || under(&byline, content::run::glance(&after.run, &after.review, byline.title.as_deref()));
    Ok(before.map_or_else(alone, |before| content::run::before_and_after(&before, &after)).in_plain_words())
}

/// The top of the findings on one strategy, exact where that is cheap, with one attempt told after the verdict.
pub fn preview(
    scenario: &str,
    strategy: &str,
    attempt: u64,
    quick: bool,
    files: &DraftedFiles,
) -> Result<Document, Diagnostics> {
    let scenario = Scenario::open(Path::new(scenario), &Overrides::default(), files)?;
    let cases = Vec::from_iter(scenario.cases().into_iter().filter(|case| case.strategy.name == strategy));
    let gone = || Diagnostic::new(format!("nobody follows the strategy `{strategy}`")).help("add it under Set-up");
    let story = story(cases.first().ok_or_else(gone)?, attempt)?;
    let usual = Settings::default();
    let (trials, seed) = (scenario.trials.unwrap_or(usual.trials), scenario.seed.unwrap_or(usual.seed));
    let (trials, approach) =
        if quick { (trials.min(TRIALS_AT_A_GLANCE), Approach::Sample) } else { (trials, Approach::Either) };
    let settings = Settings { trials, seed, approach, ..usual };
    let run = run(&cases, &settings, &Watch::default())?;
    let mut document = content::run::glance(&run, &Review::default(), None).in_plain_words();
    let verdict = document.blocks.iter().take_while(|block| matches!(block, Block::Lead(_))).count();
    let rest = document.blocks.split_off(verdict);
    content::run::besides(&run).into_iter().fold(&mut document, Document::lead);
    document.subsection("One attempt").list(story).subsection("The figures").blocks.extend(rest);
    Ok(Document { title: String::new(), ..document })
}

/// What changed since an earlier state of a scenario, and then its findings as they are now.
pub fn pinned(scenario: &str, before: &Drafts, now: &DraftedFiles) -> Result<Document, Diagnostics> {
    let (before, (after, byline)) = runs(scenario, Some(before), now, Depth::Cases)?;
    let mut document = before.map(|before| content::run::before_and_after(&before, &after)).unwrap_or_default();
    let findings = content::run::full(&after.run, &after.review, byline.title.as_deref(), Vec::new());
    document.include(Document { title: "As it is now".to_owned(), ..findings });
    Ok(document.in_plain_words())
}

/// The scenario's cases as they were, if there is an earlier state, and as they are.
fn runs(
    scenario: &str,
    before: Option<&Drafts>,
    now: &DraftedFiles,
    depth: Depth,
) -> Result<(Option<RunAnswer>, (RunAnswer, Byline)), Diagnostics> {
    let request = Request::new(Ask::Run, vec![Span::whole("", scenario)]);
    let run_under = |drafts| -> Result<_, Diagnostics> {
        let answer = request.prepare(&DraftedFiles { drafts, ..*now })?.execute(depth, &Watch::default())?;
        let Answered::Run(answered) = answer.answered else { unreachable!("a run was asked for") };
        Ok((answered, answer.byline))
    };
    // A pin does not hold the files that only the scenario's analyses read.
    let before = before.map(|before| Drafts::from_iter(now.drafts.clone().into_iter().chain(before.clone())));
    let (before, after) = rayon::join(|| before.as_ref().map(run_under), || run_under(now.drafts));
    let after = after?;
    Ok((before.transpose()?.map(|(before, _)| before), after))
}
