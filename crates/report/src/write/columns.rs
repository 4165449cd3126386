//! The widths of a table's columns on a page. Typst would be slow to find them, and a brew's page breaks depend on them.

use crate::chart::Lettering;
use crate::{Align, Inline, Table};
use downtime_engine::stats::sort_by_figure;

/// The space at the two sides of a cell, as the PDF's template and the brew's style set it.
pub const INSET: f64 = 9.0;
/// A word wider than this may be broken, so that it does not starve the other columns.
const LONGEST_WORD: f64 = 120.0;

/// In the unit of the room that was shared out.
pub struct Fit {
    /// Of the type. It is smaller than was asked for if the table would not fit otherwise.
    pub size: f64,
    pub widths: Vec<f64>,
}

/// Shares out `room` as a browser does: each column gets what it cannot do without, and then its part of what would
/// save it from wrapping.
pub fn fit(table: &Table, size: f64, room: f64) -> Fit {
    let (plain, bold) = (Lettering { size, ..Lettering::LABEL }, Lettering { size, ..Lettering::HEADING });
    let needs = table.columns.iter().enumerate().map(|(index, column)| {
        let cells: Vec<String> = table.rows.iter().map(|row| row[index].to_string()).collect();
        let has_markup =
            table.rows.iter().flat_map(|row| &row[index].0).any(|inline| !matches!(inline, Inline::Plain(_)));
        let style = if has_markup { bold } else { plain };
        let whole = style.widest(&cells);
        // A figure stays on one line.
        let unbroken = match column.align {
            Align::Right => whole,
            Align::Left => style.widest(cells.iter().flat_map(|cell| cell.split(' '))).min(LONGEST_WORD),
        };
        let least = unbroken.max(bold.widest(column.heading.split(' ')).min(LONGEST_WORD));
        (least + INSET, whole.max(bold.width(&column.heading)).min(room) + INSET)
    });
    let needs: Vec<(f64, f64)> = needs.collect();
    let (least, most) = needs.iter().fold((0.0, 0.0), |(least, most), need| (least + need.0, most + need.1));
    if least >= room {
        return Fit { size: size * room / least, widths: needs.iter().map(|need| need.0 * room / least).collect() };
    }
    if most <= room {
        return Fit { size, widths: needs.iter().map(|need| need.1 * room / most).collect() };
    }
    // Columns that lack only a little are satisfied first, so that it is the prose that wraps.
    let mut order: Vec<usize> = (0..needs.len()).collect();
    sort_by_figure(&mut order, |&it| needs[it].1 - needs[it].0);
    let (mut widths, mut spare) = (vec![0.0; needs.len()], room - least);
    for (done, index) in order.into_iter().enumerate() {
        let (least, most) = needs[index];
        let extra = (most - least).min(spare / (needs.len() - done) as f64);
        (widths[index], spare) = (least + extra, spare - extra);
    }
    Fit { size, widths }
}
