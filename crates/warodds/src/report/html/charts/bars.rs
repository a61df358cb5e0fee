//! Lists of bars, with one axis under them.

use maud::{Markup, html};

use super::labels;
use super::scale::{Scale, percent};
use crate::odds::figures::Mean;

/// A bar from `zero` to an estimate, with a whisker over its interval.
pub fn bar(scale: &Scale, zero: f64, figure: Mean, class: &str, hover: &str) -> Markup {
    bar_with_limits(scale, zero, figure, class, hover, &[])
}

/// As [`bar`], with a dashed line across it at each of `limits`.
pub fn bar_with_limits(scale: &Scale, zero: f64, figure: Mean, class: &str, hover: &str, limits: &[f64]) -> Markup {
    let (from, to) = (scale.share(zero.min(figure.mean)), scale.share(zero.max(figure.mean)));
    html! {
        svg.bar width="100%" height="18" role="img" {
            title { (hover) }
            rect.track width="100%" height="18" rx="3" {}
            rect class={ "fill " (class) } x=(percent(from)) width=(percent(to - from)) height="18" rx="3" {}
            @if scale.share(figure.high) - scale.share(figure.low) > 0.001 {
                line.whisker x1=(scale.x(figure.low)) x2=(scale.x(figure.high)) y1="9" y2="9" {}
            }
            @for &limit in limits { line.goal x1=(scale.x(limit)) x2=(scale.x(limit)) y1="-4" y2="22" {} }
        }
    }
}

/// The labelled axis under a list of bars.
pub fn axis(scale: &Scale, title: &str) -> Markup {
    html! { div.row.under {
        span {}
        span {}
        div.chart { svg width="100%" height="1" { (labels::numbers(scale)) } (labels::foot(scale, title)) }
    } }
}
