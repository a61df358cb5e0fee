//! What each side that plays best has seen, written out in full.

use warodds_lang::rules::{Block, FieldKind};
use warodds_lang::types::RecordId;

use super::statements::Flow;
use super::value::Value;
use super::{Fight, Run};
use crate::Secrecy;

/// A choice of a side that plays best: all that it had seen with the question, and the option that it took.
pub struct Asked {
    pub side: usize,
    pub situation: String,
    pub option: String,
}

#[derive(Default)]
pub struct Views {
    /// By side: all that it has seen, what it will see when `together` ends, and how the fight last looked to it.
    seen: [String; 2],
    held_back: [String; 2],
    last: [String; 2],
    depth: usize,
    pub asked: Vec<Asked>,
}

impl Fight<'_> {
    fn hides(&self) -> bool {
        self.setup.secrecy() != Secrecy::Open
    }

    fn let_see(&mut self, side: usize, what: &str) {
        let Views { seen, held_back, depth, .. } = &mut self.views;
        (if *depth == 0 { seen } else { held_back })[side] += what;
    }

    /// Shows each side its variables, if they have changed.
    pub(super) fn look_around(&mut self) {
        if !self.hides() {
            return;
        }
        for side in 0..2 {
            let globals = self.rules.globals.iter().zip(&self.world.globals).filter(|(global, _)| !global.is_secret);
            let mut picture = format!("{} {:?}", self.world.round, Vec::from_iter(globals.map(|(_, value)| value)));
            for record in [RecordId::UNIT, RecordId::SIDE] {
                for (row, values) in self.world.rows[record.0].iter().enumerate() {
                    let is_own = side == if record == RecordId::UNIT { self.world.side_of[row] } else { row };
                    let fields = self.rules.record(record).fields.iter().zip(values);
                    let seen = fields
                        .filter(|(field, _)| !matches!(field.kind, FieldKind::Tally) && (is_own || !field.is_secret));
                    picture += &format!("{:?}", Vec::from_iter(seen.map(|(_, value)| value)));
                }
            }
            if picture != self.views.last[side] {
                self.let_see(side, &picture);
                self.views.last[side] = picture;
            }
        }
    }

    pub(super) fn note_local(&mut self, name: &str, value: &Value) {
        if self.hides() && name.starts_with("open_") {
            (0..2).for_each(|side| self.let_see(side, &format!("{name} {value:?}")));
        }
    }

    pub(super) fn note_choice(&mut self, decision: usize, [who, side]: [usize; 2], taken: &Value) {
        if !self.hides() {
            return;
        }
        let (name, option) = (&self.rules.decisions[decision].name, format!("{taken:?}"));
        let (question, is_hidden) =
            (format!(" {name} of {who}: "), name.starts_with("hid_") && self.rules.has_secrets());
        if self.setup.best.contains(&side) {
            let situation = self.views.seen[side].clone() + &question;
            self.views.asked.push(Asked { side, situation, option: option.clone() });
        }
        self.views.seen[side] += &(question.clone() + &option);
        self.let_see(1 - side, &(question + if is_hidden { "" } else { &option }));
    }

    pub(super) fn together(&mut self, body: &Block) -> Run<Flow> {
        self.views.depth += 1;
        let flow = self.block(body)?;
        self.views.depth -= 1;
        if self.views.depth == 0 {
            let Views { seen, held_back, .. } = &mut self.views;
            seen.iter_mut().zip(held_back).for_each(|(seen, held_back)| *seen += &std::mem::take(held_back));
        }
        Ok(flow)
    }
}
