//! A place in one line, and the lines indented under it.

use super::line::Line;
use super::token::{Token, TokenKind};
use super::{MOST_OPERATORS, Parsed, Rules};
use crate::language::syntax::{Expr, ExprKind, Word};
use crate::language::{Diagnostic, Span};

pub struct Cursor<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    /// Whatever has a body takes these. Any that are left are a mistake.
    pub under: &'a [Line],
    pub rules: &'a mut Rules,
    /// Where the body of the statement being read begins, once it has.
    pub body_start: Option<usize>,
    /// How many blocks, brackets and operators it is inside, each of which has a limit.
    pub blocks: usize,
    pub brackets: usize,
    pub operators: usize,
    /// Whether a comma here could be separating two values.
    pub in_list: bool,
}

/// Reads each of the least indented lines, and reports its mistake if it has one.
pub fn each_line(
    mut lines: &[Line],
    blocks: usize,
    rules: &mut Rules,
    mut read: impl FnMut(&mut Cursor) -> Parsed<()>,
) {
    let indent = lines.first().map_or(0, |line| line.indent);
    while let [line, rest @ ..] = lines
        && !rules.problems.is_full()
    {
        let (under, after) = rest.split_at(rest.iter().take_while(|next| next.indent > line.indent).count());
        lines = after;
        let outcome = match &line.fault {
            Some(fault) => Err(fault.clone()),
            // Declarations stand alone, so nothing depends on how far in they start.
            None if line.indent != indent && blocks > 0 => {
                Err(Diagnostic::at(&line.tokens[0].span, "this line does not line up with any line above it")
                    .help("indent it as far as the lines that it belongs with"))
            }
            None => {
                let mut cursor = Cursor::new(line, under, blocks, rules);
                read(&mut cursor).and_then(|()| cursor.finish())
            }
        };
        rules.problems.keep(outcome);
    }
}

pub fn roll_on(table: &str) -> String {
    format!("to roll on a table, put the dice in square brackets, like `row = {table}[d20]`")
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a Line, under: &'a [Line], blocks: usize, rules: &'a mut Rules) -> Self {
        let tokens = &line.tokens;
        Self { tokens, at: 0, under, rules, body_start: None, blocks, brackets: 0, operators: 0, in_list: false }
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a Token> {
        self.tokens.get(self.at + ahead)
    }

    pub fn kind(&self, ahead: usize) -> Option<&'a TokenKind> {
        self.peek(ahead).map(|token| &token.kind)
    }

    pub fn spelling(&self, ahead: usize) -> &'a str {
        self.peek(ahead).map_or("", Token::spelling)
    }

    /// Whether that token is there, with no space before it.
    pub fn touches(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|token| !token.spaced)
    }

    pub fn at_end(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Passes over a word or a symbol, if it is next.
    pub fn eat(&mut self, spelling: &str) -> bool {
        self.eat_all(&[spelling])
    }

    pub fn eat_all(&mut self, spellings: &[&str]) -> bool {
        let found = spellings.iter().enumerate().all(|(ahead, spelling)| self.spelling(ahead) == *spelling);
        self.at += if found { spellings.len() } else { 0 };
        found
    }

    /// `example` shows the whole form.
    pub fn expect(&mut self, spelling: &str, example: &str) -> Parsed<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.expected(&format!("`{spelling}`"), example)) }
    }

    pub fn word(&mut self, example: &str) -> Parsed<Word> {
        let Some(Token { kind: TokenKind::Word(name), span, .. }) = self.peek(0) else {
            return Err(self.expected("a name", example));
        };
        self.at += 1;
        Ok(Word { name: name.clone(), span: span.clone() })
    }

    /// Quoted words, which can go on in further quotes on the next line.
    pub fn text(&mut self) -> Option<String> {
        let mut pieces = Vec::new();
        while let Some(TokenKind::Text(piece)) = self.kind(0) {
            pieces.push(piece.trim());
            self.at += 1;
        }
        (!pieces.is_empty()).then(|| pieces.join(" "))
    }

    /// The next token, or the last one at the end of the line.
    pub fn here(&self) -> &'a Span {
        &self.tokens[self.at.min(self.tokens.len() - 1)].span
    }

    /// From an earlier place up to this one.
    pub fn since(&self, start: usize) -> Span {
        self.tokens[start].span.to(&self.tokens[self.at.max(start + 1) - 1].span)
    }

    /// An expression that holds others, and so makes the tree taller.
    pub fn node(&mut self, start: usize, kind: ExprKind) -> Parsed<Expr> {
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return Err(Diagnostic::at(self.here(), format!("this has more than {MOST_OPERATORS} operations"))
                .help("split it into several lines, giving each part a name"));
        }
        Ok(Expr { kind, span: self.since(start) })
    }

    /// Values with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let (was_in_list, before) = (std::mem::replace(&mut self.in_list, true), self.operators);
        let (mut items, mut most) = (Vec::new(), before);
        loop {
            self.operators = before;
            items.push(item(self)?);
            most = most.max(self.operators);
            if !self.eat(",") || matches!(self.spelling(0), ")" | "]") {
                (self.in_list, self.operators) = (was_in_list, most);
                return Ok(items);
            }
        }
    }

    pub fn expected(&self, wanted: &str, example: &str) -> Diagnostic {
        let found = self.here().text();
        let message = if self.at_end() {
            format!("{wanted} is missing after `{found}`")
        } else {
            format!("{wanted} should come here, not `{found}`")
        };
        Diagnostic::at(self.here(), message).help(self.cure().unwrap_or_else(|| format!("write it like `{example}`")))
    }

    /// The cure for a common slip, if the next token looks like one.
    pub fn cure(&self) -> Option<String> {
        let before = self.at.checked_sub(1).map(|at| &self.tokens[at]);
        let earlier = |back: usize| self.at.checked_sub(back).map(|at| &self.tokens[at]);
        if self.at_end() && matches!(earlier(3)?.spelling(), "tally" | "gain" | "use") {
            let (TokenKind::Word(first), TokenKind::Word(second)) = (&earlier(2)?.kind, &before?.kind) else {
                return None;
            };
            return Some(format!("if this is one name, write `{first}_{second}`"));
        }
        let cure = match (before.map(|token| &token.kind), self.kind(0)?, self.spelling(0)) {
            (_, _, "=") if matches!(before?.spelling(), "*" | "/") => "write it in full, like `x = x * 2`",
            (_, _, "=") => "to compare two values, write `==`",
            (_, _, "else") => "start `else` on a line of its own, lined up with its `if`",
            (_, _, "of") => "to take a share of a value, multiply: `50% * loot`",
            (_, _, "x" | "times") => "to multiply, write `*`",
            (Some(TokenKind::Number(_)), _, ",") if matches!(self.kind(1), Some(TokenKind::Number(_))) => {
                "write a decimal with a point, like `1.5`, and thousands like `1500` or `1_500`"
            }
            (Some(TokenKind::Number(_)), TokenKind::Number(_), _) => {
                "write a number without spaces, like `1500` or `1_500`"
            }
            (Some(TokenKind::Word(_)), TokenKind::Number(_), _) if self.at > 1 => match earlier(2)?.spelling() {
                "<" | "<=" | ">" | ">=" | "==" | "is" | "=" => {
                    return Some(format!("write the number alone, without `{}`", before?.span.text()));
                }
                _ => "to add two amounts, write `1 gp + 5 sp`",
            },
            (Some(TokenKind::Word(on)), TokenKind::Word(table), _) if &**on == "on" => return Some(roll_on(table)),
            (Some(TokenKind::Word(first)), TokenKind::Word(second), _) if self.at > 1 || self.tokens.len() == 2 => {
                return Some(format!("if this is one name, write `{first}_{second}`; if not, an operator is missing"));
            }
            _ => return None,
        };
        Some(cure.into())
    }

    pub fn finish(&mut self) -> Parsed<()> {
        if !self.at_end() {
            let problem = Diagnostic::at(self.here(), format!("`{}` was not expected here", self.here().text()));
            return Err(
                problem.help(self.cure().unwrap_or_else(|| "remove it, or add what is missing before it".into()))
            );
        }
        match self.under.first() {
            None => Ok(()),
            Some(Line { fault: Some(fault), .. }) => Err(fault.clone()),
            Some(line) => Err(Diagnostic::at(&line.tokens[0].span, "this line is indented too far")
                .help("line it up with the line above, which takes no lines under it")),
        }
    }
}
