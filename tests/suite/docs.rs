//! Follows every page of the manual as a reader would, each in an empty folder, and checks its links.
//!
//! A `markdown` or `toml` block is saved under the last file name in the paragraph above it, and a `diff` block changes
//! that file. Each `$` line of a `console` block is run, and must print the text under it, where `…` is a cut. An `sh`
//! block is for what cannot be run here, such as a server, and a `text` block is not an example.

use std::path::{Path, PathBuf};
use std::thread;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex_lite::Regex;

use crate::support::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
struct Page {
    /// From the project's folder.
    path: PathBuf,
    blocks: Vec<Block>,
    links: Vec<String>,
    anchors: Vec<String>,
}

struct Block {
    language: String,
    file: Option<String>,
    text: String,
}

impl Page {
    fn all() -> Vec<Self> {
        let names = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
        let paths = names.map(|name| Path::new("docs").join(name)).chain(["README.md".into(), "CHANGELOG.md".into()]);
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Self::read).collect()
    }

    fn read(path: PathBuf) -> Self {
        let source = std::fs::read_to_string(Path::new(ROOT).join(&path)).unwrap();
        let mut page = Self { path, ..Self::default() };
        let (mut file, mut language, mut text) = (None, String::new(), String::new());
        for event in Parser::new(&source) {
            match event {
                Event::Start(Tag::Paragraph) => file = None,
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Code(name) if !name.contains(' ') && (name.ends_with(".md") || name.ends_with(".toml")) => {
                    file = Some(name.to_string());
                }
                Event::Code(more) | Event::Text(more) => text.push_str(&more),
                Event::Start(Tag::CodeBlock(kind)) => {
                    language = if let CodeBlockKind::Fenced(name) = kind { name.to_string() } else { String::new() };
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push(Block { language: language.clone(), file: file.take(), text: text.clone() });
                }
                _ => {}
            }
        }
        page
    }

    fn follow(&self) {
        let (mut folder, mut untried) = (Folder::new(), None);
        for Block { language, file, text } in &self.blocks {
            match (&**language, file) {
                ("console", _) => {
                    for step in format!("\n{text}").split("\n$ ").skip(1) {
                        let (command, quoted) = step.split_once('\n').unwrap_or((step, ""));
                        run(&folder, command, quoted);
                    }
                    untried = None;
                }
                ("markdown" | "toml", Some(file)) => (folder, untried) = (folder.with(file, text), Some(file)),
                ("diff", Some(file)) => {
                    let text = changed(&folder.read(file), text);
                    (folder, untried) = (folder.with(file, text), Some(file));
                }
                ("sh", _) => text.lines().filter(|it| it.starts_with("downtime ")).for_each(|it| parse(&folder, it)),
                ("text", _) => {}
                _ => panic!("this example cannot be run:\n{text}"),
            }
        }
        assert_eq!(untried, None, "no command follows this file");
    }

    /// Why a link on this page leads nowhere.
    fn fault_in(&self, link: &str) -> Option<&'static str> {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { self.path.clone() } else { self.path.with_file_name(file) };
        if !Path::new(ROOT).join(&target).exists() {
            return Some("no such file");
        }
        (!anchor.is_empty() && !Self::read(target).anchors.iter().any(|it| it == anchor)).then_some("no such heading")
    }
}

/// A heading as GitHub spells it in a link.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// Wrapping and column widths depend on the terminal.
fn words(text: &str) -> String {
    text.replace('─', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What follows `downtime`, as far as a comment or a redirection.
fn arguments(command: &str) -> Vec<&str> {
    let rest = command.strip_prefix("downtime ").unwrap_or_else(|| panic!("`{command}` belongs in an `sh` block"));
    let argument = Regex::new(r#""[^"]*"|\S+"#).unwrap();
    let all = argument.find_iter(rest).map(|found| found.as_str());
    all.take_while(|word| !["#", ">"].contains(word)).map(|word| word.trim_matches('"')).collect()
}

/// Checks a command's name and flags without running it, since a mistake is reported before any help is.
fn parse(folder: &Folder, command: &str) {
    folder.run(&[arguments(command), vec!["--help"]].concat()).success();
}

fn run(folder: &Folder, command: &str, quoted: &str) {
    // Results and messages share one file, so that they come in the order that a terminal shows them.
    let screen = tempfile::NamedTempFile::new().unwrap();
    let [results, messages] = [(); 2].map(|()| screen.as_file().try_clone().unwrap());
    let status = folder.command(&arguments(command)).stdout(results).stderr(messages).status().unwrap();
    let printed = std::fs::read_to_string(&screen).unwrap();
    assert_eq!(!status.success(), quoted.contains("error:"), "{command}\n{printed}");
    let all = format!(" {} ", words(&printed));
    let mut rest = &*all;
    for part in quoted.split('…').map(words).filter(|part| !part.is_empty()) {
        let found = rest.find(&format!(" {part} "));
        let start = found.unwrap_or_else(|| panic!("`{command}` should print\n{quoted}\nbut prints\n{printed}"));
        rest = &rest[start + 1 + part.len()..];
    }
    for file in quoted.lines().filter_map(|line| line.strip_prefix("Wrote ")) {
        assert!(folder.path(file).exists(), "`{command}` did not write {file}");
    }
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

#[test]
fn every_example_prints_what_its_page_says() {
    // A failure is printed under the name of its thread, and does not hide those of other pages.
    let start = |page: Page| thread::Builder::new().name(page.path.display().to_string()).spawn(move || page.follow());
    let threads: Vec<_> = Page::all().into_iter().map(|page| start(page).unwrap()).collect();
    let failures = threads.into_iter().filter_map(|thread| thread.join().err()).count();
    assert_eq!(failures, 0, "some pages are wrong");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            broken.extend(page.fault_in(link).map(|fault| format!("{}: {link}: {fault}", page.path.display())));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_readme_lists_every_page() {
    let readme = Page::read("README.md".into());
    for Page { path, .. } in Page::all().iter().filter(|page| page.path != readme.path) {
        assert!(readme.links.iter().any(|link| Path::new(link) == path), "{} is not listed", path.display());
    }
}
