//! Text for a terminal. Each result has a file with its `render`, built from the cells, tables and bars in this one.

pub(crate) mod advise;
pub(crate) mod balance;
mod board;
pub(crate) mod compare;
pub(crate) mod credit;
pub(crate) mod expect;
mod histogram;
pub(crate) mod matrix;
pub(crate) mod odds;
pub(crate) mod plan;
pub(crate) mod profile;
pub(crate) mod rate;
pub(crate) mod replay;
pub(crate) mod roll;
pub(crate) mod sweep;
pub(crate) mod teams;
pub(crate) mod tune;

use anstyle::{Ansi256Color, AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::names::shortened;
use crate::common::text::visible;
use crate::run::about::About;

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const BAR_WIDTH: usize = 30;
const LONGEST_LABEL: usize = 56;
/// This leaves a label room for a number or a count.
const LONGEST_NAME: usize = 40;

fn side_style(side: usize) -> Style {
    use AnsiColor::*;
    let colours = [Blue, Yellow, Magenta, Cyan, Green, Red];
    if let Some(colour) = colours.get(side) {
        return colour.on_default();
    }
    // The rest stride through the middle of the colour cube, which shows on both light and dark.
    let place = (side * 23 % 64) as u8;
    Ansi256Color(16 + 36 * (1 + place / 16) + 6 * (1 + place / 4 % 4) + 1 + place % 4).on_default()
}

/// Every piece of text reaches the terminal through this, so none can steer it.
fn styled(text: &str, style: Style) -> String {
    if text.is_empty() { String::new() } else { format!("{style}{}{style:#}", visible(text)) }
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    style: Style,
    right_aligned: bool,
}

fn left(text: impl AsRef<str>, style: Style) -> Cell {
    Cell { text: visible(text.as_ref()).into(), style, right_aligned: false }
}

fn right(text: impl AsRef<str>, style: Style) -> Cell {
    Cell { right_aligned: true, ..left(text, style) }
}

/// A user's name for something, as a row's first cell.
fn label(name: &str, style: Style) -> Cell {
    left(format!("  {}", shortened(name, LONGEST_LABEL)), style)
}

/// What follows the tables, after a blank line.
fn footnotes(notes: impl IntoIterator<Item = String>) -> String {
    let lines: String = notes.into_iter().map(|note| styled(&note, DIM) + "\n").collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

/// Rows whose columns line up. A row of one cell is a heading, and takes no part in that.
fn table(rows: &[Vec<Cell>]) -> String {
    let mut widths = Vec::new();
    for row in rows.iter().filter(|row| row.len() > 1) {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.text.width().max(*width);
        }
    }
    let line = |row: &Vec<Cell>| {
        let cells =
            row.iter().enumerate().filter(|&(column, _)| row.len() == 1 || widths[column] > 0).map(|(column, cell)| {
                let (text, padding) = (
                    styled(&cell.text, cell.style),
                    " ".repeat(widths.get(column).unwrap_or(&0).saturating_sub(cell.text.width())),
                );
                if cell.right_aligned { padding + &text } else { text + &padding }
            });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// A bar that is `share` of `width` cells long, to an eighth of a cell.
fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// A cell for each share. Nothing at all is a dot.
fn sparkline(shares: impl Iterator<Item = f64>) -> String {
    shares
        .map(|share| ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(share.clamp(0.0, 1.0) * 8.0).ceil() as usize])
        .collect()
}

/// A number with a block before it, so that the shading shows without colour too.
fn shaded(text: &str, share: f64) -> Cell {
    let level = ((share * 5.0) as usize).min(4);
    let style = [
        AnsiColor::Yellow.on_default(),
        AnsiColor::Yellow.on_default(),
        PLAIN,
        AnsiColor::Blue.on_default(),
        AnsiColor::Blue.on_default(),
    ][level];
    right(format!("{}{text:>5}", [' ', '░', '▒', '▓', '█'][level]), style)
}

fn heading(about: &About, method: &str) -> String {
    let settings = if about.settings.is_empty() {
        String::new()
    } else {
        format!("with {}\n", styled(&about.settings.join(", "), PLAIN))
    };
    let lines = about.play.iter().flat_map(|play| [play.method(), play.sees.clone()]);
    let play: String = lines.map(|line| styled(&line, PLAIN) + "\n").collect();
    format!("{}  {}\n{settings}{play}", styled(&about.title, BOLD), styled(&format!("({method})"), DIM))
}

#[cfg(test)]
mod tests {
    #[test]
    fn seventy_sides_have_a_colour_each() {
        let styles: std::collections::HashSet<_> = (0..70).map(super::side_style).collect();
        assert_eq!(styles.len(), 70);
    }
}
