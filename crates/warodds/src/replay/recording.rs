//! Keeps what the interpreter tells of one fight: its log, and what became of each unit and of the map.

use warodds_engine::map::Board;
use warodds_engine::replay::Event;

use super::board::{Map, Moment, Move, Place, TileChange};
use super::story::{Choice, Line, LineKind};
use crate::scenario::fight::Fight;

/// The most text that a replay keeps, counting each line as this many bytes more.
const LARGEST_LOG: usize = 32 << 20;
const LINE_OVERHEAD: usize = 64;
const MOST_CHANGES: usize = 25_000_000;

/// One unit's part.
pub(super) struct Track {
    pub history: Vec<(u64, i64)>,
    pub moves: Vec<Move>,
    pub wounds: Vec<(Moment, i64)>,
    size: usize,
}

pub(super) struct Recording<'a> {
    fight: &'a Fight<'a>,
    pub round: u64,
    pub tracks: Vec<Track>,
    changes: usize,
    pub log: Vec<Line>,
    room: usize,
    pub omitted: u64,
    pub choices: Vec<Choice>,
    /// How the present `together` started, and a number that tells it from the others.
    opening: Option<String>,
    blocks: usize,
    choices_met: usize,
    pub map: Option<Map>,
    /// The cells that the next line is about.
    marked: Vec<Place>,
}

impl<'a> Recording<'a> {
    /// Without a log, it has no map either.
    pub fn new(fight: &'a Fight, board: Option<&Board>, choices: Vec<Choice>, with_log: bool) -> Self {
        Self {
            fight,
            round: 0,
            tracks: Vec::new(),
            changes: 0,
            log: Vec::new(),
            room: if with_log { LARGEST_LOG } else { 0 },
            omitted: 0,
            choices,
            choices_met: 0,
            opening: None,
            blocks: 0,
            map: board.filter(|board| with_log && board.columns > 0).map(Map::of),
            marked: Vec::new(),
        }
    }

    pub fn has_overflowed(&self) -> bool {
        self.changes > MOST_CHANGES
    }

    pub fn record(&mut self, event: Event) {
        match event {
            Event::Start { health, .. } => {
                let wounds = Vec::from_iter(self.map.as_ref().map(|_| ((0, 0), health)));
                self.tracks.push(Track { history: vec![(0, health)], moves: Vec::new(), wounds, size: 1 })
            }
            Event::Round(round) => self.round = round as u64,
            Event::Health { .. } if self.has_overflowed() => {}
            Event::Health { unit, health } => self.change_health(unit, health),
            Event::Log { text, unit } => {
                self.add_line(if unit.is_some() { LineKind::Mark } else { LineKind::Log }, unit, text)
            }
            Event::Choice { seen, .. } => {
                self.choices_met += 1;
                if let Some(choice) = self.choices.get_mut(self.choices_met - 1) {
                    choice.place(self.round, seen, self.opening.as_deref().map(|opening| (self.blocks, opening)));
                    if let Some(line) = (choice.options.len() > 1).then(|| choice.line()) {
                        self.add_line(LineKind::Choice, None, &line);
                    }
                }
            }
            Event::Together(seen) => (self.opening, self.blocks) = (seen.map(Into::into), self.blocks + 1),
            Event::Place { .. } | Event::Size { .. } | Event::Tile { .. } | Event::Marked(_) => self.follow_map(event),
        }
    }

    fn change_health(&mut self, unit: usize, health: i64) {
        let has_room = self.map.is_some() && self.take_room(LINE_OVERHEAD / 4);
        let Track { history, wounds, .. } = &mut self.tracks[unit];
        let (round, before) = history[history.len() - 1];
        history.truncate(history.len() - usize::from(round == self.round));
        history.push((self.round, health));
        wounds.extend(has_room.then_some(((self.round, self.log.len()), health)));
        self.changes += usize::from(round != self.round);
        if before == 0 || health == 0 {
            let (kind, verb) = match self.fight.units[unit].template {
                _ if health == 0 => (LineKind::Fall, "falls"),
                Some(_) => (LineKind::Rise, "enters"),
                None => (LineKind::Rise, "is back"),
            };
            self.add_line(kind, Some(unit), &format!("{} {verb}", self.fight.units[unit].id));
        }
    }

    /// It stops where the log does.
    fn follow_map(&mut self, event: Event) {
        let (round, line, has_room) = (self.round, self.log.len(), self.take_room(LINE_OVERHEAD));
        let Some(map) = self.map.as_mut().filter(|_| has_room) else { return };
        let (track, at) = match event {
            Event::Marked(cell) => return self.marked.push(map.place(cell)),
            Event::Tile { cell, tile } => {
                return map.changes.push(TileChange { round, line, at: map.place(cell), tile });
            }
            Event::Place { unit, cell } => (&mut self.tracks[unit], cell.map(|cell| map.place(cell))),
            Event::Size { unit, size } => {
                let track = &mut self.tracks[unit];
                track.size = size.clamp(1, 100) as usize;
                let at = track.moves.last().and_then(|last| last.at);
                (track, at)
            }
            _ => return,
        };
        // Where a unit first stands is settled in several steps.
        track.moves.pop_if(|last| last.round == 0 && last.line == line && round == 0);
        if track.moves.last().map_or(at.is_some(), |last| (last.at, last.size) != (at, track.size)) {
            track.moves.push(Move { round, line, at, size: track.size });
        }
    }

    fn take_room(&mut self, bytes: usize) -> bool {
        self.room = self.room.saturating_sub(bytes);
        self.room > 0
    }

    pub fn add_line(&mut self, kind: LineKind, unit: Option<usize>, text: &str) {
        let cells = if kind == LineKind::Trace { Vec::new() } else { std::mem::take(&mut self.marked) };
        if self.take_room(text.len() + LINE_OVERHEAD) {
            self.log.push(Line { round: self.round, kind, unit, text: text.into(), cells });
        } else {
            self.omitted += 1;
        }
    }
}
