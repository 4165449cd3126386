//! Text to syntax tree. A line with a mistake is reported and passed over, so that all mistakes show at once.

mod cursor;
mod declaration;
mod dice;
mod expression;
mod line;
mod operand;
mod pattern;
mod slips;
mod statement;
mod token;

use super::syntax::{Declaration, Expr};
use super::{Diagnostic, Span};
use cursor::Cursor;
use line::Line;

type Parsed<T> = Result<T, Diagnostic>;

/// Later phases recurse on the tree, so these three bound its height.
const DEEPEST_BRACKETS: usize = 40;
const MOST_OPERATORS: usize = 200;
/// Each `else if` is one level deeper than the branch before it.
const DEEPEST_BLOCKS: usize = 100;
/// Words, numbers and symbols in one statement or value.
const MOST_TOKENS: usize = 10_000;
/// After this many, the text is unlikely to be rules at all.
const MOST_MISTAKES: usize = 100;

/// One value, such as a condition in a scenario.
pub fn parse_expression(text: &Span) -> Result<Expr, Diagnostic> {
    let mut tokens = Vec::new();
    token::scan(text, &mut tokens)?;
    if tokens.is_empty() {
        return Err(Diagnostic::at(text, "a value is missing here").help("write one, such as `3`, `25 gp` or a name"));
    }
    let line = Line { indent: 0, tokens, fault: None };
    let mut problems = Vec::new();
    let mut cursor = Cursor::new(&line, &[], 0, &mut problems);
    let value = cursor.expression()?;
    cursor.finish()?;
    Ok(value)
}

/// The declarations on the lines of one fenced block. Mistakes are added to `problems`.
pub fn parse_block(lines: &[Span], problems: &mut Vec<Diagnostic>) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    cursor::each_line(&line::join(lines), 0, problems, |line| {
        let declaration = line.declaration()?;
        line.finish()?;
        declarations.push(declaration);
        Ok(())
    });
    declarations
}
