//! Notes each [`Scene`] in which a health or a tally may change, if this lowering is for a ledger.
//!
//! A scene is a scope around code that is there already, so the fight has the same operations.

use warodds_lang::rules::{Function, RecordKind};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::values::Value;
use crate::program::code::{self, Block, Scope, Statement};
use crate::program::notes::{HeldTrait, Named, Scene, SceneKind};
use crate::program::op::Op;

impl Lowering<'_> {
    pub(super) fn has_scenes(&self) -> bool {
        self.builder.notes.as_ref().is_some_and(|notes| notes.scenes.is_some())
    }

    /// Puts a function's arguments in scope. A handler has the units of its event there too.
    pub(super) fn open_scene(&mut self, function: &Function, arguments: &[Value]) {
        if !self.has_scenes() || !function.may_change() {
            return;
        }
        for ((name, ty), value) in function.parameters.iter().zip(arguments) {
            let named = match (self.rules.kind_of(ty), ty) {
                (RecordKind::Event(event), &Type::Record(id)) => {
                    let fields = self.fields(id, 0..self.rules.events[event].cancelled(), value);
                    fields.into_iter().filter(|field| field.ty == Type::UNIT).collect()
                }
                _ => self.named(name, ty, value),
            };
            self.builder.in_scope.extend(named);
        }
        self.call.is_handler = function.is_handler;
        self.call.held = function.owner.and_then(|number| self.held_trait(number, arguments));
    }

    /// The trait of a record has none, since that record is what does the work.
    fn held_trait(&mut self, number: usize, arguments: &[Value]) -> Option<HeldTrait> {
        let (declared, [copy, bearer, ..]) = (&self.rules.traits[number], arguments) else { return None };
        let source = declared.source.map(|field| self.state.fields[declared.copies.0][field].arrays());
        [RecordId::UNIT, RecordId::SIDE].contains(&declared.bearer).then(|| HeldTrait {
            declared_name: declared.name.as_str().into(),
            copy: self.named("", &Type::Record(declared.copies), copy).pop(),
            bearer: (declared.bearer == RecordId::UNIT).then(|| bearer.word()),
            source: source.and_then(|arrays| Some((copy.word(), arrays[..].try_into().ok()?))),
        })
    }

    /// Makes a scene of the body of a function that may change the fight.
    pub(super) fn close_scene(&mut self, function: &Function, body: &mut Block) {
        if self.has_scenes() && function.may_change() {
            self.wrap_in_scene(body, 0, SceneKind::Call);
        }
    }

    /// Makes a scene of what has been lowered from `start` on, if a ledger could see it do anything.
    pub(super) fn note_scene(&mut self, start: usize, kind: SceneKind) {
        if !self.has_scenes() {
            return;
        }
        let (mut block, mut is_seen) = (std::mem::take(&mut self.builder.block), false);
        code::for_each_statement(block.get(start..).unwrap_or_default(), &mut |statement| {
            is_seen |= match *statement {
                Statement::Op(Op::Store { array, .. }) => array == self.builder.frame.health,
                _ => matches!(statement, Statement::Op(Op::Tally { .. }) | Statement::Call(_)),
            }
        });
        if is_seen {
            self.wrap_in_scene(&mut block, start, kind);
        }
        self.builder.block = block;
    }

    /// A last `Break` stays outside, where it shows that nothing follows.
    fn wrap_in_scene(&mut self, block: &mut Block, start: usize, kind: SceneKind) {
        let end = block.len() - usize::from(matches!(block.last(), Some(Statement::Break(_))));
        if start >= end {
            return;
        }
        let is_record = |named: &&Named| {
            matches!(named.ty, Type::Record(id) if id > RecordId::PARAMS)
                && self.rules.kind_of(&named.ty) == RecordKind::Plain
        };
        let scene = Scene {
            units: self.builder.in_scope.iter().filter(|named| named.ty == Type::UNIT).cloned().collect(),
            records: self.builder.in_scope.iter().filter(is_record).cloned().collect(),
            held: self.call.held.clone(),
            is_in_handler: self.call.is_handler,
            kind,
        };
        let label = self.builder.label();
        let scenes = self.builder.notes.as_mut().and_then(|notes| notes.scenes.as_mut()).expect("it has scenes");
        scenes.push(scene);
        let body = block.drain(start..end).collect();
        block.insert(start, Statement::Scope(label, Scope::Call(Some(scenes.len() as u32 - 1)), body));
    }
}
