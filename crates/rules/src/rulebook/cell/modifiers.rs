//! What follows dice in a cell, as in `4d6 drop lowest` or `4d6kh3`.

use super::piece::{Piece, Piece::Mark, Piece::Word};
use crate::language::syntax::{Dice, ExprKind};
use crate::language::{Span, parse_expression};

/// Adds the modifiers that these pieces start with, which can be in brackets, and gives the pieces after them.
/// Anything that the rule language would not take is left unread.
pub fn read<'p>(dice: &mut Dice, pieces: &'p [Piece<'p>]) -> &'p [Piece<'p>] {
    let bracketed = matches!(pieces, [Mark('('), ..]);
    let inside = &pieces[usize::from(bracketed)..];
    let words: Vec<&str> = inside.iter().map_while(spelt_out).collect();
    let rest = match (bracketed, &inside[words.len()..]) {
        _ if !matches!(inside, [Word(_), ..]) || words.is_empty() => return pieces,
        (true, [Mark(')'), rest @ ..]) | (false, rest) => rest,
        (true, _) => return pieces,
    };
    match parse_expression(&Span::whole("", format!("d6 {}", words.join(" ")))).map(|value| value.kind) {
        Ok(ExprKind::Dice(modified)) => {
            *dice = Dice { count: dice.count.clone(), sides: dice.sides.take(), ..*modified };
            rest
        }
        _ => pieces,
    }
}

fn spelt_out<'p>(piece: &Piece<'p>) -> Option<&'p str> {
    Some(match *piece {
        Piece::Number(ref number, digits) => number.to_whole().map(|_| digits)?,
        Word("kh") => "keep highest",
        Word("kl") => "keep lowest",
        Word("dh") => "drop highest",
        Word("dl") => "drop lowest",
        Word("exploding") => "explode",
        Word("the") => "",
        Word(word @ ("keep" | "drop" | "highest" | "lowest" | "middle" | "reroll" | "repeatedly")) => word,
        Word(word @ ("explode" | "on" | "to" | "or" | "more" | "less")) => word,
        _ => return None,
    })
}
