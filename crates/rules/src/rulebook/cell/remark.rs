//! Whether the words after a number can be left out, as in `3 fish` or `50 gp, from a merchant`.

use super::Header;
use super::piece::{Piece, Piece::Mark, Piece::Word};
use crate::quantity::Dimension;

const ARITHMETIC: &str = "per each every times x plus minus half halved double doubled twice dozen hundred thousand \
    million percent keep drop reroll explode exploding advantage disadvantage daily weekly monthly";
const MULTIPLES: &str = "tens dozens hundreds thousands millions billion billions mil triple tripled treble trebled \
    thrice quadruple quadrupled quartered apiece hourly nightly fortnightly quarterly yearly annually";
/// These change an amount when they come first.
const OPENING: &str = "or and to an more less max min kh kl";
const DIRECTIONS: &str = "above below over under higher lower greater fewer more less least most minimum maximum \
    onward onwards upward upwards downward downwards beyond up down";
const LOSSES: &str = "loss losses lost lose loses debt debts owe owed owing fined penalty forfeit forfeited deducted \
    subtract subtracted negative";
/// These are a loss when they come last, unlike in `a fine ring`.
const CHARGES: &str = "fine fines fee fees cost costs expense expenses spent tax";
/// After `a`, these make a rate.
const SHARES: &str = "head piece person night fortnight season session level mile pound";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn words<'p>(pieces: &'p [Piece]) -> impl DoubleEndedIterator<Item = &'p str> {
    pieces.iter().filter_map(|piece| if let Word(word) = piece { Some(*word) } else { None })
}

fn is_set_apart(pieces: &[Piece]) -> bool {
    matches!(pieces, [Mark(_), ..])
}

/// Only words and punctuation, with no arithmetic among them.
pub fn is_prose(pieces: &[Piece]) -> bool {
    // A lone letter is a unit that is not known, and the O of `1O` is a slip for 0.
    let slip = |word: &str| word.len() == 1 || word.bytes().all(|letter| letter == b'o');
    let changes =
        |word: &str| (among(OPENING, word) || slip(word)) && !(is_set_apart(pieces) && matches!(word, "a" | "an"));
    !words(pieces).any(|word| among(ARITHMETIC, word))
        && !words(pieces).next().is_some_and(changes)
        && !matches!(pieces, [Mark('-')] | [Mark('!'), ..] | [Mark('.'), Mark('.'), ..])
        && pieces.iter().all(|piece| match piece {
            Mark(mark) => ",.;:()-'’\"“”!*&".contains(*mark),
            piece => matches!(piece, Word(_)),
        })
}

/// `5 below DC`, `5 thousands` and `2 (weeks)` are other numbers than they start as. `20 (above average)` is not.
pub fn changes_number(pieces: &[Piece], header: &Header) -> bool {
    let changes = |word: &str| among(DIRECTIONS, word) || among(MULTIPLES, word);
    let is_unit = |word: &str| header.unit(word).is_some();
    if is_set_apart(pieces) {
        let mut telling = words(pieces).filter(|word| !among("at in the dc", word)).peekable();
        telling.peek().is_some() && telling.all(|word| changes(word) || is_unit(word))
    } else {
        words(&pieces[..pieces.iter().take_while(|piece| !matches!(piece, Mark('(' | ':' | ','))).count()]).any(changes)
    }
}

/// Whether they make a value a loss, a multiple, a rate or a count of another unit.
pub fn changes_amount(pieces: &[Piece], has_unit: bool, header: &Header) -> bool {
    // The silver in `50 gp, a silver ring` is not a coin.
    let is_unit = |word: &str| header.unit(word).is_some_and(|unit| !has_unit || unit.dimension != Dimension::MONEY);
    let is_rate =
        pieces.windows(3).any(|three| matches!(three, [Mark(_), Word("a"), Word(noun)] if among(SHARES, noun)))
            && words(pieces).count() == 2;
    let says = |list: &str| words(pieces).any(|word| among(list, word));
    let is_loss = says(LOSSES)
        || (says("you") && says("pay paid stolen"))
        || (!says("after") && words(pieces).next_back().is_some_and(|word| among(CHARGES, word)));
    changes_number(pieces, header)
        || says(MULTIPLES)
        || (is_set_apart(pieces) && (is_rate || is_loss || words(pieces).any(is_unit)))
}
