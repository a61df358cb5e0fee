//! One sentence on how a side's chance moves over a sweep.

use maud::{Markup, html};

use warodds_lang::order::Order;

use crate::odds::figures::Mean;
use crate::report::html::charts::scale::sizes;
use crate::report::html::short;
use crate::report::names::shortened;
use crate::report::numbers::Digits;
use crate::study::base::target::Target;
use crate::study::base::vary::{assignments, to_text};
use crate::study::sweep::result::{Point, Sweep};

type Figure<'a> = (&'a Point, Mean);

pub fn of(sweep: &Sweep, side: &Target, digits: Digits) -> Markup {
    let mut figures: Vec<Figure> = sweep.points.iter().filter_map(|point| Some((point, point.figure(side)?))).collect();
    // Only numbers along one axis have a direction.
    let sizes = sizes(&sweep.axes[0].1).filter(|_| sweep.axes.len() == 1);
    if let Some(sizes) = &sizes {
        figures.order_by(|a, b| sizes[a.0.places[0]].total_cmp(&sizes[b.0.places[0]]));
    }
    let by_chance = |a: &&Figure, b: &&Figure| a.1.mean.total_cmp(&b.1.mean);
    let (Some(lowest), Some(highest)) = (figures.iter().min_by(by_chance), figures.iter().rev().max_by(by_chance))
    else {
        return html! {};
    };
    let (first, last) = (&figures[0], &figures[figures.len() - 1]);
    let chance = |figure: &Figure| digits.percent(figure.1.mean);
    let place = |figure: &Figure| {
        assignments(&figure.0.set).iter().map(|setting| shortened(setting, 56)).collect::<Vec<_>>().join(", ")
    };
    let is_above = |a: &Figure, b: &Figure| a.1.low > b.1.high && chance(a) != chance(b);
    let has_peak = is_above(highest, first) && is_above(highest, last);
    let has_dip = is_above(first, lowest) && is_above(last, lowest);
    let verb = match (is_above(last, first), is_above(first, last)) {
        _ if has_peak || has_dip => "goes",
        (true, _) => "rises",
        (_, true) => "falls",
        _ => "goes",
    };
    html! { p.verdict {
        "The chance of victory for " b { (short(&side.name)) }
        @if chance(lowest) == chance(highest) {
            " is " b #headline { (chance(first)) } " at every point"
            @if figures.len() < sweep.points.len() { " that has an answer, which is " (figures.len()) " of " (sweep.points.len()) } "."
        } @else if sizes.is_some() {
            " " (verb) " from " b #headline { (chance(first)) } " to " b { (chance(last)) }
            " as " (short(&sweep.axes[0].0)) " goes from " (to_text(&first.0.set[0])) " to " (to_text(&last.0.set[0])) "."
            @if has_peak { " It peaks at " b { (chance(highest)) } ", at " (to_text(&highest.0.set[0])) "." }
            @if has_dip { " It dips to " b { (chance(lowest)) } ", at " (to_text(&lowest.0.set[0])) "." }
        } @else {
            " lies between " b #headline { (chance(lowest)) } " and " b { (chance(highest)) } "."
            span.quiet.extremes { "Lowest at " (place(lowest)) ". Highest at " (place(highest)) "." }
        }
    } }
}
