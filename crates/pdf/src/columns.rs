//! The widths of a table's columns on a page. Typst would measure every cell to find them, which is slow.

use downtime_engine::stats::sort_by_figure;
use downtime_report::chart::Lettering;
use downtime_report::{Align, Inline, Table};

/// The space at the two sides of a cell, in points, as the template sets it.
const INSET: f64 = 9.0;
/// A word longer than this many points may be broken, so that it does not starve the other columns.
const LONGEST_WORD: f64 = 120.0;

/// Shares out `room` as a browser does: each column gets what it cannot do without, and then its part of what would
/// save it from wrapping. Returns the size of the type and the widths, in points.
pub fn fit(table: &Table, room: f64) -> (f64, Vec<f64>) {
    let size = if table.columns.len() > 7 { 7.5 } else { 8.3 };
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
        return (size * room / least, needs.iter().map(|need| need.0 * room / least).collect());
    }
    if most <= room {
        return (size, needs.iter().map(|need| need.1 * room / most).collect());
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
    (size, widths)
}
