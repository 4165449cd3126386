//! Follows the manual's pages as a reader would, each in an empty folder.
//!
//! A `markdown` or `toml` block is saved under the last file name in the paragraph above it, and a `diff` block changes
//! that file. Each `$` line of a `console` block is run, and must print the text under it, where `…` is a cut.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex_lite::Regex;

use crate::support::Folder;

struct Block {
    language: String,
    file: Option<String>,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut file, mut open) = (Vec::new(), None, None::<Block>);
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Paragraph) => file = None,
            Event::Code(name) if !name.contains(' ') && (name.ends_with(".md") || name.ends_with(".toml")) => {
                file = Some(name.to_string());
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                open = Some(Block { language: language.to_string(), file: file.take(), text: String::new() });
            }
            Event::Text(text) => open.iter_mut().for_each(|block| block.text.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

/// Wrapping and column widths depend on the terminal.
fn words(text: &str) -> String {
    text.replace('─', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn run(folder: &Folder, command: &str, quoted: &str) {
    let argument = Regex::new(r#""[^"]*"|\S+"#).unwrap();
    let arguments: Vec<&str> = argument.find_iter(command).map(|found| found.as_str().trim_matches('"')).collect();
    assert_eq!(arguments[0], "downtime");
    let output = folder.run(&arguments[1..]);
    let printed = output.stderr + &output.stdout;
    assert_eq!(output.status != Some(0), quoted.contains("error:"), "{command}\n{printed}");
    let all = format!(" {} ", words(&printed));
    quoted.split('…').map(words).filter(|part| !part.is_empty()).fold(&*all, |rest, part| {
        let at = rest.find(&format!(" {part} "));
        &rest[at.unwrap_or_else(|| panic!("`{command}` should print\n{quoted}\nbut prints\n{printed}"))
            + 1
            + part.len()..]
    });
}

fn changed(text: &str, diff: &str) -> String {
    let without = |mark: char| -> String {
        diff.lines()
            .filter(|line| !line.starts_with(mark))
            .map(|line| format!("{}\n", line.get(1..).unwrap_or("")))
            .collect()
    };
    assert!(text.contains(&without('+')), "these lines are not there to change:\n{diff}");
    text.replacen(&without('+'), &without('-'), 1)
}

fn follow(page: &str) -> Folder {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page)).unwrap();
    let (mut folder, mut untried) = (Folder::new(), None);
    for Block { language, file, text } in blocks(&text) {
        match (&*language, file) {
            ("console", _) => {
                for step in format!("\n{text}").split("\n$ ").skip(1) {
                    let (command, quoted) = step.split_once('\n').unwrap_or((step, ""));
                    run(&folder, command, quoted);
                }
                untried = None;
            }
            ("markdown" | "toml" | "diff", Some(file)) => {
                let text = if language == "diff" { changed(&folder.read(&file), &text) } else { text };
                (folder, untried) = (folder.with(&file, text), Some(file));
            }
            _ => panic!("{page} has an example that cannot be run:\n{text}"),
        }
    }
    assert_eq!(untried, None, "no command follows this file");
    folder
}

#[test]
fn the_tutorial_followed_word_for_word_ends_with_a_report() {
    let folder = follow("tutorial.md");
    assert!(folder.read("port.html").contains("Does smuggling pay?"));
    assert!(std::fs::read(folder.path("port.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn each_recipe_prints_what_the_cookbook_says() {
    follow("cookbook.md");
}

#[test]
fn the_language_references_examples_print_what_it_says() {
    follow("language.md");
}

#[test]
fn the_scenario_references_examples_run() {
    follow("scenarios.md");
}
