//! A sweep, for a terminal: a list of points, or a grid for two varied values.

use super::*;
use crate::report::names::ShortNames;
use crate::report::numbers::{Digits, Shading};
use crate::study::base::target::Target;
use crate::study::base::vary::to_text;
use crate::study::sweep::result::{Point, Sweep};

/// A wider grid would wrap.
const WIDEST_GRID: usize = 24;

pub fn render(sweep: &Sweep) -> String {
    let targets = sweep.shown_targets();
    let body = match &sweep.axes[..] {
        [_, (_, columns)] if columns.len() <= WIDEST_GRID => {
            let mapped = targets.iter().filter(|target| target.is_outcome() || target.is_measure());
            mapped.map(|target| grid(sweep, target)).collect()
        }
        _ => format!("\n{}", table(&list(sweep, &targets))),
    };
    let notes = [sweep.unfinished_note(), sweep.zero_note()];
    heading(&sweep.about, &sweep.method())
        + &body
        + &footnotes(notes.into_iter().flatten().chain(sweep.condition_notes()))
}

fn list(sweep: &Sweep, targets: &[&Target]) -> Vec<Vec<Cell>> {
    let digits = Digits::for_runs(sweep.runs());
    let names = ShortNames::new(targets.iter().map(|target| target.name.as_str()), 24);
    let mut titles: Vec<Cell> = sweep.axes.iter().map(|(path, _)| right(shortened(path, LONGEST_NAME), BOLD)).collect();
    titles.extend([right(names.of(&targets[0].name), BOLD), Cell::default(), Cell::default()]);
    titles.extend(targets[1..].iter().map(|target| right(names.of(&target.name), DIM)));
    let is_judged = sweep.points.iter().flat_map(|point| &point.odds).any(|odds| odds.verdict.is_some());
    titles.extend(is_judged.then(|| left("verdict", DIM)));
    let row = |point: &Point| {
        let mut row: Vec<Cell> = point.set.values().map(|value| right(to_text(value), PLAIN)).collect();
        let Some(odds) = &point.odds else {
            return row.into_iter().chain([right("invalid", AnsiColor::Red.on_default())]).collect();
        };
        let (wins, shown) = (odds.wins[0], |target: &Target| {
            target.of(odds).map_or("–".into(), |figure| digits.figure(figure, target.is_chance)[0].clone())
        });
        let margin = if odds.runs.is_some() { digits.remark(wins.estimate()) } else { String::new() };
        row.extend([right(digits.percent(wins.p), BOLD), left(margin, DIM), left(bar(wins.p, 20), side_style(0))]);
        row.extend(targets[1..].iter().map(|target| right(shown(target), PLAIN)));
        row.extend(is_judged.then(|| left(odds.word(), PLAIN)));
        row
    };
    [titles].into_iter().chain(sweep.points.iter().map(row)).collect()
}

fn grid(sweep: &Sweep, target: &Target) -> String {
    let [(down, rows), (across, columns)] = &sweep.axes[..] else { return String::new() };
    let figure = |point: &Point| Some(point.figure(target)?.mean);
    let shading = Shading::over(sweep.points.iter().filter_map(figure));
    let mut cells: Vec<Vec<Cell>> = rows
        .iter()
        .map(|value| [right(value, BOLD)].into_iter().chain(columns.iter().map(|_| right("–", DIM))).collect())
        .collect();
    for (point, value) in sweep.points.iter().filter_map(|point| Some((point, figure(point)?))) {
        cells[point.places[0]][1 + point.places[1]] = match target.is_chance {
            true => shaded(&format!("{:.1}", 100.0 * value), value),
            false => shaded(&shading.label(value), shading.shade(value)),
        };
    }
    cells.insert(0, [Cell::default()].into_iter().chain(columns.iter().map(|value| right(value, BOLD))).collect());
    let what = if target.is_side() {
        "chance to win, %"
    } else if target.is_outcome() {
        "% of fights"
    } else if target.is_chance {
        "%"
    } else {
        "mean"
    };
    format!(
        "\n{} {}\n{}",
        styled(&target.name, BOLD),
        styled(&format!("({what}{}; {down} down, {across} across)", sweep.scope(target)), DIM),
        table(&cells)
    )
}
