//! The charts of a sweep of one value.

use maud::{Markup, html};

use warodds_lang::order::Order;

use crate::odds::figures::Mean;
use crate::report::html::charts::plot::{plot, polygon_points, stretched};
use crate::report::html::charts::scale::Scale;
use crate::report::html::colours::{no_winner, series};
use crate::report::html::{LONGEST_NAME, named, short, summarised};
use crate::report::names::ShortNames;
use crate::report::numbers::Digits;
use crate::study::base::target::Target;
use crate::study::base::vary::to_text;
use crate::study::sweep::result::Sweep;

const MOST_ON_CURVE: usize = 400;

pub fn of(sweep: &Sweep, targets: &[&Target], digits: Digits) -> Markup {
    let (outcomes, rest): (Vec<&Target>, Vec<_>) = targets.iter().partition(|target| target.is_outcome());
    let (chances, amounts): (Vec<&Target>, Vec<_>) = rest.into_iter().partition(|target| target.is_chance);
    let first = if outcomes.iter().all(|target| target.is_side()) {
        "Chance to win"
    } else {
        "Chance to win, and other outcomes"
    };
    let mut groups = vec![(first.to_owned(), outcomes), ("Measures".into(), chances)];
    groups.extend(amounts.into_iter().map(|target| (format!("Mean {}", short(&target.name)), vec![target])));
    html! { @for (title, group) in groups.iter().filter(|(_, group)| !group.is_empty()) {
        section { h2 { (title) (sweep.scope(group[0])) } (chart(sweep, group, digits)) }
    } }
}

fn class(sweep: &Sweep, target: &Target) -> String {
    if target.is_side() || target.is_measure() {
        series(sweep.targets.iter().position(|other| std::ptr::eq(other, target)).unwrap_or(0))
    } else if target.is_outcome() {
        no_winner(target.is_unfinished())
    } else {
        "neutral".into()
    }
}

fn chart(sweep: &Sweep, targets: &[&Target], digits: Digits) -> Markup {
    let ((path, values), is_chance) = (&sweep.axes[0], targets[0].is_chance);
    let ((x, places), stride) = (Scale::of_values(values), sweep.points.len().div_ceil(MOST_ON_CURVE));
    let mut points: Vec<_> = sweep.points.iter().map(|point| (places[point.places[0]], point)).collect();
    points.order_by(|a, b| a.0.total_cmp(&b.0));
    let curve = |target: &Target| -> Vec<_> {
        let kept = points.iter().enumerate().filter(|(number, _)| number % stride == 0 || number + 1 == points.len());
        kept.filter_map(|(_, &(at, point))| Some((at, point.figure(target)?, point))).collect()
    };
    let curves: Vec<_> = targets.iter().map(|target| curve(target)).collect();
    let y = Scale::fitting(curves.iter().flatten().map(|(_, value, _)| *value), is_chance);
    let names = ShortNames::new(targets.iter().map(|target| target.name.as_str()), LONGEST_NAME);
    let marks = html! { @for (target, curve) in targets.iter().zip(&curves) {
        @let class = class(sweep, target);
        @let edge = |end: fn(&Mean) -> f64| curve.iter().map(|(at, value, _)| (x.share(*at), y.share(end(value)))).collect::<Vec<_>>();
        (stretched(html! {
            polygon class={ "band " (class) } points=(polygon_points(edge(|value| value.high).into_iter().chain(edge(|value| value.low).into_iter().rev()))) {}
            polyline class={ "curve " (class) } points=(polygon_points(edge(|value| value.mean).into_iter())) {}
        }))
        @for (at, value, point) in curve {
            circle class={ "fill " (class) } cx=(x.x(*at)) cy=(y.y(value.mean)) r=(if curve.len() > 60 { 1.5 } else { 3.5 }) {
                title { (short(&format!("{path}={}", to_text(&point.set[0])))) ": " (names.of(&target.name)) " " (digits.figure(*value, is_chance).join(" ")) }
            }
        }
    } };
    html! {
        ul.key { @for target in targets.iter().filter(|_| is_chance) { li {
            svg width="28" height="10" { line class={ "curve " (class(sweep, target)) } x1="0" x2="24" y1="5" y2="5" {} }
            (named(&names.of(&target.name), &target.name))
        } } }
        (plot(240, (&x, path), (&y, if is_chance { "Chance" } else { "Mean" }), marks))
        @if stride > 1 { (summarised(&format!("the curves have one point in every {stride}."))) }
    }
}
