//! Gaps, overlaps and repeats in the columns that rules look things up in.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::inferred::{Inferred, Type};
use super::lookup::TableUse;
use super::possible::Possible;
use crate::language::{Diagnostic, Span};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::seams::{self, End, SeamKind, intervals, seams};
use crate::rulebook::{Cell, Table};

/// Looking for more in one table would be slow, and they would not be shown.
const MOST_PROBLEMS: usize = 50;

/// One key column, and each key that is looked up in it.
struct Keys<'r, 'a> {
    table: &'a Table,
    column: usize,
    sought: Vec<(&'r Inferred<'a>, &'a Span)>,
    problems: &'r mut Vec<Diagnostic>,
}

pub fn judge(table_use: &TableUse) -> Vec<Diagnostic> {
    let (table, mut problems) = (table_use.table, odd_rows(table_use));
    let uses = || table_use.lookups.values().flat_map(|lookup| lookup.keys.iter().map(|keys| (keys, lookup.span)));
    // Rows must differ within the fewest keys that any rule gives.
    let Some(width) = uses().map(|(keys, _)| keys.len()).min() else { return problems };
    for column in 0..width {
        let sought = uses().map(|(keys, span)| (&keys[column], span)).take(200).collect();
        let mut keys = Keys { table, column, sought, problems: &mut problems };
        let mut groups: IndexMap<Vec<String>, Vec<&Cell>> = IndexMap::new();
        for row in &table.rows {
            let others = (0..width).filter(|other| *other != column).map(|other| row[other].text.to_lowercase());
            groups.entry(others.collect()).or_default().push(&row[column]);
        }
        let readable = keys.readable();
        for cells in groups.values().filter(|_| readable) {
            if column + 1 == width {
                keys.repeated_names(cells);
            }
            keys.neighbours(cells, width == 1 || column + 1 == width);
        }
        let before = keys.problems.len();
        if readable && before == 0 {
            keys.covered();
        }
        // Keys of the wrong kind would leave every row unreached.
        let comparable = readable && keys.problems.len() == before && keys.seeks_own_unit();
        if comparable && !table_use.whole && uses().nth(200).is_none() {
            keys.unreached();
        }
    }
    problems
}

/// A total that would be counted with the rows above it, and a row whose cells may have slipped to the left.
fn odd_rows(table_use: &TableUse) -> Vec<Diagnostic> {
    let rows = &table_use.table.rows;
    let is_total = |cell: &&Cell| matches!(cell.key.name.as_deref(), Some("total" | "totals" | "grand_total"));
    let total = rows.last().and_then(|row| row.first()).filter(is_total).filter(|_| table_use.whole).map(|cell| {
        Diagnostic::at(&cell.span, "this row is a total, but a rule goes through every row and would count it too")
            .help("move it out of the table")
    });
    let unread = |row: &'_ Vec<Cell>| {
        let first = row.iter().position(Cell::is_missing)?;
        row[first].value.clone().err().filter(|_| (first..row.len()).all(|column| !table_use.reads(column)))
    };
    total.into_iter().chain(rows.iter().find_map(unread).map(Diagnostic::warning)).collect()
}

impl<'a> Keys<'_, 'a> {
    fn cells(&self) -> impl Iterator<Item = &'a Cell> + use<'a> {
        let column = self.column;
        self.table.rows.iter().map(move |row| &row[column])
    }

    fn report(&mut self, span: &Span, message: String, help: &str, certain: bool) {
        let problem = Diagnostic::at(span, message).help(help);
        self.problems.push(if certain { problem } else { problem.warning() });
    }

    fn is_full(&self) -> bool {
        self.problems.len() >= MOST_PROBLEMS
    }

    fn seeks_numbers(&self) -> bool {
        self.sought.iter().any(|(key, _)| {
            matches!(key.kind, Type::Number(_)) || !matches!(key.possible, Possible::Unknown | Possible::Names(_))
        })
    }

    fn seeks_own_unit(&self) -> bool {
        let own = self.dimension();
        self.sought.iter().all(|(key, _)| !matches!(key.kind, Type::Number(given) if given != own))
    }

    fn dimension(&self) -> Dimension {
        let mut dimensions = self.cells().map(|cell| cell.key.dimension);
        dimensions.find(|dimension| *dimension != Dimension::PLAIN).unwrap_or_default()
    }

    /// Reports cells that no key could find, and gives whether there were none.
    fn readable(&mut self) -> bool {
        let numbered = self.cells().filter(|cell| !cell.key.ranges.is_empty()).count();
        let by_number = self.seeks_numbers() || 2 * numbered > self.table.rows.len();
        let (before, dimension) = (self.problems.len(), self.dimension());
        for cell in self.cells().take_while(|_| numbered > 0 || !by_number) {
            let zero = cell.key.holds(&Amount::plain(Number::ZERO));
            if cell.text.is_empty() {
                let message = "this row has nothing to look it up by".into();
                self.report(&cell.span, message, "fill in the cell, even if it is the same as the one above", true);
            } else if cell.key.ranges.is_empty() && cell.value.is_err() && (by_number || cell.key.name.is_none()) {
                self.problems.push(seams::unreadable(cell));
            } else if !cell.key.ranges.is_empty() && cell.key.dimension != dimension && !zero && by_number {
                let message = format!("this key is {}, but others are {}", cell.key.dimension.noun(), dimension.noun());
                self.report(&cell.span, message, "give every key in the column the same kind of unit", true);
            }
        }
        self.problems.len() == before
    }

    fn repeated_names(&mut self, cells: &[&'a Cell]) {
        let mut seen = FxHashSet::default();
        for cell in cells.iter().filter(|cell| cell.key.ranges.is_empty()) {
            if cell.key.name.as_ref().is_some_and(|name| !seen.insert(name)) {
                self.problems.push(seams::repeated(self.table, cell));
            }
        }
    }

    fn neighbours(&mut self, cells: &[&'a Cell], report_repeats: bool) {
        let all = intervals(cells.iter().copied());
        let (ranged, numeric) = (all.iter().any(|(low, high, _)| low != high), self.seeks_numbers());
        for seam in seams(&all) {
            // `+1 sword` and `+1 shield` differ, when they are found by name.
            let [other, cell] = seam.cells;
            let by_name = !numeric && cell.key.name.is_some() && cell.key.name != other.key.name;
            let is_certain = match &seam.kind {
                _ if self.is_full() => return,
                SeamKind::Gap(first, last) => self.lands_in(first, last, ranged),
                SeamKind::Repeat => (report_repeats && !by_name).then_some(true),
                SeamKind::Overlap => (!by_name).then_some(true),
            };
            let mut problem = seam.problem(self.table);
            if let Some((dispute, help)) = seam.kind.dispute().zip(problem.help.as_mut()).filter(|_| self.column == 0) {
                let (table, dispute) = (&self.table.name, dispute.word());
                *help += &format!("; or write `table {table} gives {dispute} to the earlier row`, or `later`");
            }
            let problem = |certain| if certain { problem } else { problem.warning() };
            self.problems.extend(is_certain.map(problem));
        }
    }

    /// `Some(true)` if a key surely lands in a gap, and `Some(false)` if one might.
    fn lands_in(&self, first: &Number, last: &Number, ranged: bool) -> Option<bool> {
        let within = |number: &Number| (first..=last).contains(&number);
        let lands = self.sought.iter().filter_map(|(key, _)| match &key.possible {
            Possible::Modified { .. } => Some(true),
            Possible::Among(numbers) if numbers.list.iter().any(within) => {
                let rolled = numbers.sure && numbers.list.len() > 1;
                (rolled || ranged).then_some(rolled)
            }
            Possible::Among(numbers) if numbers.complete => None,
            _ => (ranged && !matches!(key.kind, Type::Name(_))).then_some(false),
        });
        lands.max()
    }

    /// Reports keys that are sure to be looked up and have no row.
    fn covered(&mut self) {
        let (all, dimension, name) = (intervals(self.cells()), self.dimension(), &self.table.name);
        let holds = |number: &Number| {
            let point = End::At(number, 0);
            all[..all.partition_point(|(low, ..)| *low <= point)].last().is_some_and(|(_, high, _)| point <= *high)
        };
        for (key, span) in self.sought.clone() {
            match (&key.kind, &key.possible, &*all) {
                (Type::Name(Some(label)), ..) if !self.cells().any(|cell| cell.key.is_called(label)) => {
                    let known = self.cells().filter_map(|cell| cell.key.name.as_ref());
                    self.problems.push(Diagnostic::unknown(span, &format!("row of `{name}`"), label, known));
                }
                (Type::Number(_), _, []) => {
                    let message = format!("this looks up a number, but the rows of `{name}` have none");
                    self.report(span, message, "put the numbers or ranges in the table's first column", true);
                }
                (Type::Number(given), ..) if *given != dimension => {
                    let message = format!("this looks up {}, but `{name}` goes by {}", given.noun(), dimension.noun());
                    self.report(span, message, "give the key the same unit as the table's column", true);
                }
                (_, Possible::Among(numbers), [_, ..]) if numbers.sure => {
                    if let Some(number) = numbers.list.iter().find(|number| !holds(number)) {
                        let amount = Amount { number: number.clone(), dimension };
                        let message = format!("this can look up {amount}, and `{name}` has no row for it");
                        self.report(span, message, "add a row, or widen the first or the last, like `21+`", true);
                    }
                }
                (_, Possible::Modified { capped: false }, [(low, _, first), ..]) => {
                    let (_, high, last) = all[all.len() - 1];
                    if let End::At(number, _) = low {
                        let message =
                            format!("with a penalty, a check can come below {number}, where `{name}` has no row");
                        self.report(&first.span, message, "leave the range open, like `9 or less`", false);
                    }
                    if let End::At(number, _) = high {
                        let message = format!("with a bonus, a check can go above {number}, where `{name}` has no row");
                        self.report(&last.span, message, "leave the range open, like `21+`", false);
                    }
                }
                _ => {}
            }
        }
    }

    /// Warns of rows that none of the rolls made on the table can reach.
    fn unreached(&mut self) {
        let lists = self.sought.iter().map(|(key, _)| key.possible.numbers().filter(|numbers| numbers.complete));
        let rolled =
            self.sought.iter().any(|(key, _)| key.possible.numbers().is_some_and(|n| n.sure && n.list.len() > 1));
        let lists = lists.collect::<Option<Vec<_>>>().filter(|_| rolled);
        let mut numbers: Vec<&Number> = lists.iter().flatten().flat_map(|numbers| &*numbers.list).collect();
        numbers.sort_unstable();
        for cell in self.cells().filter(|_| lists.is_some()) {
            let reached = intervals(std::iter::once(cell)).iter().any(|(low, high, _)| {
                let first = numbers.get(numbers.partition_point(|number| End::At(number, 0) < *low));
                first.is_some_and(|number| End::At(number, 0) <= *high)
            });
            if !reached && !self.is_full() {
                let help = format!("change the row, or the roll on line {}", self.sought[0].1.line());
                self.report(&cell.span, format!("no roll reaches the row `{}`", cell.text), &help, false);
            }
        }
    }
}
