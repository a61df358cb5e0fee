//! One fight in a page: a player, every unit's health over time, and the log.

use maud::{Markup, html};

use warodds_lang::order::Order;

use super::charts::bars;
use super::charts::plot::{polygon_points, stretched};
use super::charts::scale::{Scale, percent};
use super::colours::series;
use super::thinning::{self, thinned};
use super::{LONGEST_NAME, Page, board, named, short, summarised, table_view};
use crate::common::text::grouped;
use crate::replay::board::Moment;
use crate::replay::story::{Line, LineKind, Replay, UnitStory};
use crate::report::names::{ShortNames, shortened};
use crate::report::numbers::of_one_fight;

const MOST_UNITS: usize = 60;
const MOST_NAMES: usize = 1000;
const MOST_FRAMES: usize = 400;
const MOST_LINES: usize = 4000;
const MOST_MARKS: usize = 40;
/// What is still longer, once its names are short, loses its middle.
const LONGEST_LINE: usize = 300;

pub fn page(replay: &Replay) -> Page {
    let answer = html! {
        p.verdict { b #headline { (sides(replay).within(&replay.verdict())) } "." }
        ul.key { @for (name, value) in &replay.measures { li { (short(name)) " " b { (of_one_fight(value)) } } } }
        @if let Some(error) = &replay.error { pre { (error) } }
        (player(replay, 1))
    };
    let details = html! {};
    let colours = replay.side_numbers().last().map_or(0, |last| last + 1);
    super::page(&replay.about, replay.about.verb, &replay.method(), &replay.warnings, colours, [answer, details])
}

fn sides(replay: &Replay) -> ShortNames<'_> {
    ShortNames::new(replay.units.iter().map(|unit| unit.side.as_str()), LONGEST_NAME)
}

fn roster(replay: &Replay) -> impl Iterator<Item = (&str, &str)> {
    replay.units.iter().map(|unit| (unit.side.as_str(), unit.name.as_str()))
}

/// What the parts of a player share.
struct Player<'a> {
    replay: &'a Replay,
    /// The places of the units that have a row.
    units: Vec<usize>,
    /// The rounds that it stops at.
    rounds: Vec<u64>,
    /// Where it stops: at the end of each of those, or on a board at each line.
    frames: Vec<Moment>,
    /// For each unit, what its token says. It is empty without a board.
    tags: Vec<String>,
    time: Scale,
    names: ShortNames<'a>,
    most_marks: usize,
}

/// `sharing` is how many players the page has room for.
pub(super) fn player(replay: &Replay, sharing: usize) -> Markup {
    let units = thinned(roster(replay), MOST_UNITS, MOST_NAMES);
    // More names than usual get less detail each, so that the page stays small.
    let share = |most: usize| most * MOST_UNITS / units.len().max(MOST_UNITS);
    let steps = replay.rounds.min(share(MOST_FRAMES) as u64);
    let rounds = Vec::from_iter((0..=steps).map(|step| step * replay.rounds / steps.max(1)));
    let most_lines = (MOST_FRAMES * MOST_UNITS / units.len().max(1)).min(MOST_LINES / sharing);
    let is_by_line = replay.map.is_some() && steps == replay.rounds && replay.log.len() <= most_lines;
    let player = Player {
        replay,
        frames: frames(replay, &rounds, is_by_line),
        rounds,
        tags: if replay.map.is_some() { replay.tags() } else { Vec::new() },
        time: Scale::numbers(0.0, replay.rounds.max(1) as f64, 1.0),
        names: replay.short_names(LONGEST_NAME),
        most_marks: share(MOST_MARKS),
        units,
    };
    let (side_names, side_numbers) = (sides(replay), replay.side_numbers());
    let (last, step) = (player.frames.len() - 1, if is_by_line { "step" } else { "round" });
    let lines = is_by_line.then(|| joined(player.frames.iter().map(|&(_, lines)| lines)));
    html! { div.player data-rounds=(joined(player.frames.iter().map(|&(round, _)| round))) data-lines=[lines] tabindex="0" aria-label="Fight player" {
        div.controls hidden {
            button data-step="-1" aria-label={ "Back a " (step) } { "Back" }
            button.play { "Play" }
            button data-step="1" aria-label={ "Next " (step) } { "Next" }
            input type="range" min="0" max=(last) value=(last) aria-label=(if is_by_line { "Step" } else { "Round" });
            output { "Round " (replay.rounds) }
        }
        p.quiet.keys hidden {
            "Keys, once the player is clicked: " kbd { "←" } " " kbd { "→" } " step, " kbd { "Home" } " " kbd { "End" } " jump, " kbd { "Space" } " plays."
        }
        div.stage.mapped[replay.map.is_some()] {
            @if let Some(map) = &replay.map { (board::board(replay, map, &player.frames, &player.tags)) }
            div.now aria-live="polite" tabindex="0" hidden {}
            div.fighters {
                ul.key { @for (side, units) in replay.units.chunk_by(|a, b| a.side == b.side).enumerate() {
                    li { span class={ "swatch " (series(side)) } {} (side_names.of(&units[0].side)) }
                } }
                p.quiet { (replay.about.heading("health")) ", now and over time: ✕\u{a0}falls, ▲\u{a0}enters or is back, ◆\u{a0}skill or other moment" }
                @for &place in &player.units { (player.row(place, &series(side_numbers[place]))) }
                div.fighter { (bars::axis(&player.time, "Round")) }
            }
        }
        @if let Some(summary) = thinning::summary(roster(replay), &player.units) { (summarised(&summary)) }
        @if steps < replay.rounds { (summarised(&format!("{} of the {} rounds are shown, evenly spaced.", steps, grouped(replay.rounds)))) }
        (player.log(MOST_LINES / sharing, sharing == 1 && replay.log.len() <= 200))
        (player.table())
    } }
}

fn frames(replay: &Replay, rounds: &[u64], is_by_line: bool) -> Vec<Moment> {
    let of_round = |&round: &u64| {
        let start = replay.log.partition_point(|line| line.round < round);
        let end = replay.log.partition_point(|line| line.round <= round);
        // The first frame is the board as it is set out.
        let first = if is_by_line { end.min(start + usize::from(round > 0)) } else { end };
        (first..=end).map(move |lines| (round, lines))
    };
    rounds.iter().flat_map(of_round).collect()
}

fn joined(values: impl Iterator<Item = impl ToString>) -> String {
    values.map(|value| value.to_string()).collect::<Vec<_>>().join(",")
}

impl Player<'_> {
    fn label(&self, unit: &UnitStory) -> String {
        self.names.unit(&unit.id, &unit.name)
    }

    fn text(&self, line: &Line) -> String {
        shortened(&self.names.within(&line.text), LONGEST_LINE)
    }

    fn row(&self, place: usize, class: &str) -> Markup {
        let unit = &self.replay.units[place];
        let has_board = self.replay.map.is_some();
        let health = |&moment: &Moment| if has_board { unit.health_at(moment) } else { unit.health_after(moment.0) };
        let peak = self.frames.iter().map(health).fold(unit.peak_health(), i64::max);
        let label = self.tags.get(place).map(|tag| format!("{tag} · ")).unwrap_or_default() + &self.label(unit);
        html! { div.row.fighter data-health=(joined(self.frames.iter().map(health))) data-peak=(peak) {
            (named(&label, &unit.id))
            span.gauge {
                span.meter { span class=(class) style={ "width:" (percent(unit.health as f64 / peak as f64)) } {} }
                b { (unit.health) }
            }
            (self.strip(place, class))
        } }
    }

    fn strip(&self, place: usize, class: &str) -> Markup {
        let (unit, frames, time) = (&self.replay.units[place], &self.rounds, &self.time);
        let level = |round: u64| unit.health_after(round) as f64 / unit.peak_health() as f64;
        let turns = frames.iter().enumerate().filter(|&(frame, &round)| {
            frame == 0
                || frame + 1 == frames.len()
                || level(frames[frame - 1]) != level(round)
                || level(frames[frame + 1]) != level(round)
        });
        let outline = polygon_points(
            [(0.0, 0.0)]
                .into_iter()
                .chain(turns.map(|(_, &round)| (time.share(round as f64), level(round))))
                .chain([(1.0, 0.0)]),
        );
        let mut marks: Vec<&Line> = self.replay.log.iter().filter(|line| line.unit == Some(place)).collect();
        // Deaths and revivals come before skills, if not all fit.
        marks.order_by_key(|line| line.kind == LineKind::Mark);
        html! { svg.strip width="100%" height="30" role="img" {
            title { (self.label(unit)) ": from " (unit.history[0].1) " to " (unit.health) " health, at most " (unit.peak_health()) }
            rect.track width="100%" height="30" {}
            (stretched(html! { polygon class={ "area " (class) } points=(outline) {} }))
            line.cursor x1="100%" x2="100%" y1="0" y2="30" {}
            @for line in marks.into_iter().take(self.most_marks).rev() {
                text class={ "glyph " (kind(line).0) } x=(time.x(line.round as f64)) y=(if line.kind == LineKind::Mark { 12 } else { 26 }) { (kind(line).1) title { "Round " (line.round) ": " (shortened(&self.text(line), 120)) } }
            }
        } }
    }

    fn log(&self, most_lines: usize, is_open: bool) -> Markup {
        let rounds = shown_lines(self.replay, &self.rounds, most_lines);
        let shown: usize = rounds.iter().map(|lines| lines.len()).sum();
        let left_out = (self.replay.log.len() - shown) as u64 + self.replay.omitted_lines;
        html! {
            @if left_out > 0 { (summarised(&format!("the log leaves out {} lines.", grouped(left_out)))) }
            details.log open[is_open] {
                summary { "Log" }
                div.scroll tabindex="0" { @for lines in rounds.iter().filter(|lines| !lines.is_empty()) { div data-round=(lines[0].round) {
                    h3 { @if lines[0].round == 0 { "Before the fight" } @else { "Round " (grouped(lines[0].round)) } }
                    ul { @for line in *lines { li class=(kind(line).0) { (self.text(line)) } } }
                } } }
            }
        }
    }

    fn table(&self) -> Markup {
        let units = || self.units.iter().map(|&place| &self.replay.units[place]);
        let titles: Vec<String> = ["Round".into()].into_iter().chain(units().map(|unit| self.label(unit))).collect();
        let rows = self.rounds.iter().map(|&round| {
            [round.to_string()].into_iter().chain(units().map(|unit| unit.health_after(round).to_string())).collect()
        });
        table_view(&titles, rows)
    }
}

/// The lines of the rounds that are frames, with an equal share of `most` for each.
fn shown_lines<'a>(replay: &'a Replay, frames: &[u64], most: usize) -> Vec<&'a [Line]> {
    let rounds =
        replay.log.chunk_by(|a, b| a.round == b.round).filter(|lines| frames.binary_search(&lines[0].round).is_ok());
    let share = if replay.log.len() <= most { most } else { most / frames.len() };
    rounds.map(|lines| &lines[..lines.len().min(share)]).collect()
}

fn kind(line: &Line) -> (&'static str, &'static str) {
    match line.kind {
        LineKind::Log => ("plain", ""),
        LineKind::Trace => ("trace", ""),
        LineKind::Mark => ("mark", "◆"),
        LineKind::Choice => ("choice", ""),
        LineKind::Fall => ("fall", "✕"),
        LineKind::Rise => ("rise", "▲"),
    }
}
