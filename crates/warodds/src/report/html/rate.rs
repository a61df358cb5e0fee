//! The page of a unit's rating: the unit among the known ones, and the curve through those.

use maud::{Markup, html};

use super::charts::plot::{plot, polygon_points, stretched};
use super::charts::scale::Scale;
use super::{Page, short, table_view};
use crate::report::numbers::{extent, significant};
use crate::study::rate::result::{Performance, Rating};

pub fn page(rating: &Rating) -> Page {
    let ([before, after], (titles, trials)) = (rating.verdict(), rating.tried());
    let answer = html! {
        p.verdict { (before) b #headline { (rating.value()) } (after) }
        @if let Some(setting) = rating.setting() { p.quiet { (setting) } }
        div.scroll.tall #nearest tabindex="0" { table {
            thead { tr { @for title in ["Nearest", rating.about.label(&rating.by)].into_iter().chain(Performance::TITLES) { th scope="col" { (short(title)) } } } }
            tbody { @for (is_own, row) in rating.neighbours() { tr {
                @for cell in row { td { @if is_own { b { (short(&cell)) } } @else { (short(&cell)) } } }
            } } }
        } }
        p.quiet { (Rating::KEY.join(" ")) }
    };
    let known =
        rating.nearest.iter().map(|it| vec![it.name.clone(), it.written.clone(), significant(it.showing.prowess, 3)]);
    let details = html! {
        section {
            h2 { "Among the known units" }
            p.quiet { "Each dot is a known unit, and the ring is this one. Prowess is 0 in an even fight, and goes by both the score and the health that is left." }
            figure { (scatter(rating)) }
            (table_view(&[&rating.about.heading("unit"), rating.about.label(&rating.by), "Prowess"], known))
        }
        @if !trials.is_empty() { section {
            h2 { "In each fight that was tried" }
            div.scroll.tall #trials tabindex="0" { table {
                thead { tr { @for title in &titles { th scope="col" { (short(title)) } } } }
                tbody { @for row in &trials { tr { @for cell in row { td { (short(cell)) } } } } }
            } }
        } }
    };
    super::page(&rating.about, "rate", &rating.method(), &rating.warnings, 2, [answer, details])
}

fn scatter(rating: &Rating) -> Markup {
    let points = || {
        rating
            .nearest
            .iter()
            .map(|it| [it.value, it.showing.prowess])
            .chain([[rating.rating.mean, rating.showing.prowess]])
    };
    let [x, y] =
        [0, 1].map(|axis| extent(points().map(|point| point[axis]))).map(|(low, high)| Scale::numbers(low, high, 0.0));
    let curve = polygon_points(rating.curve.iter().map(|&[value, prowess]| (x.share(value), y.share(prowess))));
    let marks = html! {
        (stretched(html! { polyline.curve.s0 points=(curve) {} }))
        @for unit in &rating.nearest {
            circle.dot.s0 cx=(x.x(unit.value)) cy=(y.y(unit.showing.prowess)) r="4" { title { (unit.name) ": " (unit.written) } }
        }
        circle.answer cx=(x.x(rating.rating.mean)) cy=(y.y(rating.showing.prowess)) r="7" { title { (rating.unit) ": " (rating.value()) } }
    };
    plot(260, (&x, rating.about.label(&rating.by)), (&y, "Prowess"), marks)
}
