//! The charts of a sweep of several values: a heat map for each figure, over the first two.

use maud::{Markup, html};

use warodds_lang::order::Order;

use crate::odds::figures::Mean;
use crate::report::html::charts::heat_map::{Palette, Tile, heat_map, ramp};
use crate::report::html::charts::scale::{Scale, sizes};
use crate::report::html::{short, summarised};
use crate::report::names::ShortNames;
use crate::report::numbers::{Digits, Shading, are_equal};
use crate::study::base::target::Target;
use crate::study::sweep::result::{Point, Sweep};

const MOST_ON_SIDE: usize = 40;
/// In all the maps of a page.
const MOST_TILES: usize = 14_400;

/// The values along one side of a map.
struct Edge<'a> {
    path: &'a str,
    /// Their places in the sweep's axis. Numbers rise, however they were listed.
    places: Vec<usize>,
    labels: Vec<String>,
    is_thinned: bool,
}

impl<'a> Edge<'a> {
    fn new((path, values): &'a (String, Vec<String>), most: usize) -> Self {
        let mut places: Vec<usize> = (0..values.len()).collect();
        if let Some(sizes) = sizes(values) {
            places.order_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
        }
        let places: Vec<usize> = places.into_iter().step_by(values.len().div_ceil(most)).collect();
        let labels = places.iter().map(|&place| values[place].clone()).collect();
        Self { path, is_thinned: places.len() < values.len(), places, labels }
    }

    fn find(&self, place: usize) -> Option<usize> {
        self.places.iter().position(|&shown| shown == place)
    }

    /// Whether a label that is dropped can be worked out from its neighbours.
    fn is_evenly_spaced(&self) -> bool {
        let is_even = |sizes: Vec<f64>| sizes.windows(3).all(|run| are_equal(run[1] - run[0], run[2] - run[1]));
        sizes(&self.labels).is_some_and(is_even)
    }
}

pub fn of(sweep: &Sweep, targets: &[&Target], digits: Digits) -> Markup {
    let most = (MOST_TILES / targets.len()).isqrt().min(MOST_ON_SIDE);
    let [up, across] = [0, 1].map(|axis| Edge::new(&sweep.axes[axis], most));
    // With more than two varied values, the rest stand at their middles.
    let middles: Vec<usize> = sweep.axes[2..].iter().map(|(_, values)| values.len() / 2).collect();
    let fixed: Vec<String> = sweep.axes[2..]
        .iter()
        .zip(&middles)
        .map(|((path, values), &middle)| format!("{path}={}", values[middle]))
        .collect();
    let in_plane = sweep.points.iter().filter(|point| point.places[2..] == middles);
    let cells: Vec<_> =
        in_plane.filter_map(|point| Some((up.find(point.places[0])?, across.find(point.places[1])?, point))).collect();
    html! { @for target in targets { section {
        h2 {
            @if target.is_side() { "Chance to win: " } @else if target.is_outcome() { "Share of fights: " } @else if !target.is_chance { "Mean " }
            (short(&target.name)) (sweep.scope(target))
        }
        (map([&up, &across], &cells, target, digits))
        @if up.is_thinned || across.is_thinned { (summarised(&format!("the map has at most {most} evenly spaced values on each side."))) }
        @if !fixed.is_empty() { (summarised(&format!("the map is at {}.", fixed.join(", ")))) }
    } } }
}

/// Each cell has its place on the two edges, and its point.
fn map([up, across]: [&Edge; 2], cells: &[(usize, usize, &Point)], target: &Target, digits: Digits) -> Markup {
    let figures = cells.iter().filter_map(|&(level, column, point)| Some((level, column, point.figure(target)?)));
    let shading = Shading::over(figures.clone().map(|(.., figure)| figure.mean));
    let setting = |edge: &Edge, place: usize| short(&format!("{}={}", edge.path, edge.labels[place]));
    let tile = |(level, column, figure): (usize, usize, Mean)| Tile {
        column,
        row: up.labels.len() - 1 - level,
        shade: if target.is_chance { figure.mean } else { shading.shade(figure.mean) },
        label: if target.is_chance { format!("{:.0}", 100.0 * figure.mean) } else { shading.label(figure.mean) },
        hover: format!(
            "{}, {}: {}",
            setting(up, level),
            setting(across, column),
            digits.figure(figure, target.is_chance).join(" ")
        ),
        is_marked: false,
    };
    let tiles: Vec<Tile> = figures.map(tile).collect();
    let names = ShortNames::new(up.labels.iter().map(String::as_str), 30);
    let rows: Vec<Markup> = up.labels.iter().rev().map(|value| html! { span { (names.of(value)) } }).collect();
    // An even chance is a turning point for a side or a measure, but not for draws.
    let has_middle = target.is_chance && (target.is_side() || target.is_measure());
    let palette = if has_middle { Palette::Chances } else { Palette::Amounts };
    let x = Scale::categories(&across.labels, !across.is_evenly_spaced());
    html! {
        (heat_map((&x, across.path), (&rows, up.path), &tiles, palette))
        @if target.is_chance {
            (ramp(palette, ["0%", "100%"]))
        } @else if shading.is_constant() {
            p.legend { (shading.label(shading.low)) " at every point" }
        } @else if !tiles.is_empty() {
            (ramp(palette, [&shading.label(shading.low), &shading.label(shading.high)]))
        }
    }
}
