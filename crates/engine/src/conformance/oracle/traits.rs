//! Traits and events. Every bearer has places for every trait, and a copy that is lost is never cleared.

use warodds_lang::diagnostic::Span;
use warodds_lang::rules::{Builtin, Expr, FieldKind, Gift, Handler, Lasting, Stacking, Trait, trait_field};
use warodds_lang::types::{RecordId, Type};

use super::arithmetic::add;
use super::value::Value;
use super::{Fight, Run, failure};

/// The places of one bearer. The last is for the copy that its `where` gives it.
fn width(declared: &Trait) -> usize {
    if let Stacking::Apart(most) = declared.stacking { most as usize + 1 } else { 2 }
}

impl Fight<'_> {
    pub(super) fn create_copies(&mut self) {
        for declared in &self.rules.traits {
            let (copies, fields) = (
                self.world.rows[declared.bearer.0].len() * width(declared),
                self.rules.record(declared.copies).fields.len(),
            );
            self.world.rows[declared.copies.0] = vec![vec![Value::Unset; fields]; copies];
            self.world.is_held.push(vec![false; copies]);
            self.world.copied_from.push(vec![0; copies]);
        }
        for record in (0..self.rules.records.len()).map(RecordId) {
            for bearer in 0..self.world.rows[record.0].len() {
                self.list_traits(record, bearer);
            }
        }
    }

    /// Leaves a bearer with just the copies that it starts with. Their variables are for the caller to start.
    pub(super) fn list_traits(&mut self, record: RecordId, bearer: usize) {
        let Some(field) = self.rules.record(record).traits else { return };
        let listed = self.world.field(record, bearer, field).items().to_vec();
        for (number, declared) in self.rules.traits.iter().enumerate().filter(|(_, declared)| declared.bearer == record)
        {
            let own = Vec::from_iter(listed.iter().filter(|value| self.number_of(value) == number));
            for (place, copy) in self.places(number, bearer).enumerate() {
                self.world.is_held[number][copy] = place < own.len();
                if let Some(value) = own.get(place) {
                    self.copy_stats(number, copy, value.row());
                }
            }
            if let Some(innate) = declared.innate {
                self.copy_stats(number, self.places(number, bearer).end, self.world.constants[innate.stats].row());
            }
        }
    }

    /// Those of a bearer's copies that get first values as it enters.
    pub(super) fn starting_copies(&self, number: usize, bearer: usize) -> Vec<usize> {
        let innate = self.rules.traits[number].innate.map(|_| self.places(number, bearer).end);
        self.places(number, bearer).filter(|&copy| self.world.is_held[number][copy]).chain(innate).collect()
    }

    fn places(&self, number: usize, bearer: usize) -> std::ops::Range<usize> {
        let width = width(&self.rules.traits[number]);
        bearer * width..(bearer + 1) * width - 1
    }

    fn bearer_of(&self, number: usize, copy: usize) -> Value {
        Value::Row(copy / width(&self.rules.traits[number]))
    }

    fn number_of(&self, value: &Value) -> usize {
        self.world.field(self.rules.any_trait.unwrap(), value.row(), trait_field::NUMBER).int() as usize
    }

    fn copy_stats(&mut self, number: usize, copy: usize, from: usize) {
        let Trait { stats, copies, .. } = self.rules.traits[number];
        let values = self.world.rows[stats.0][self.world.stats_of_traits[&from]].clone();
        self.world.rows[copies.0][copy][..values.len()].clone_from_slice(&values);
        self.world.copied_from[number][copy] = from;
    }

    fn innate_copy(&mut self, number: usize, bearer: &Value) -> Run<Option<usize>> {
        let (places, Some(innate)) = (self.places(number, bearer.row()), self.rules.traits[number].innate) else {
            return Ok(None);
        };
        let has_other = places.clone().any(|copy| self.world.is_held[number][copy]);
        Ok((!has_other && self.call_with(innate.condition, vec![bearer.clone()])?.holds()).then_some(places.end))
    }

    fn copies(&mut self, number: usize, bearer: &Value) -> Run<Vec<usize>> {
        let innate = self.innate_copy(number, bearer)?;
        Ok(self.places(number, bearer.row()).filter(|&copy| self.world.is_held[number][copy]).chain(innate).collect())
    }

    pub(super) fn trait_function(&mut self, builtin: Builtin, arguments: &[Value]) -> Run<Value> {
        let first = &arguments[0];
        Ok(match builtin {
            Builtin::CopyOf(number) => {
                self.copies(number, first)?.first().map_or(Value::None, |&copy| Value::Row(copy))
            }
            Builtin::CopiesOf(number) => {
                Value::Items(self.copies(number, first)?.into_iter().map(Value::Row).collect())
            }
            Builtin::StillHeld(_) if *first == Value::None => Value::None,
            Builtin::StillHeld(number) => {
                let is_innate = first.row() == self.places(number, self.bearer_of(number, first.row()).row()).end;
                if is_innate || self.world.is_held[number][first.row()] { first.clone() } else { Value::None }
            }
            Builtin::BearerOf(number) => self.bearer_of(number, first.row()),
            Builtin::AsTrait(number) | Builtin::WhichTrait(number) => self.as_trait(number, first.row()),
            Builtin::Traits(record) => {
                let mut all = Vec::new();
                for number in (0..self.rules.traits.len()).filter(|&number| self.rules.traits[number].bearer == record)
                {
                    all.extend(self.copies(number, first)?.into_iter().map(|copy| self.as_trait(number, copy)));
                }
                Value::Items(all)
            }
            Builtin::Lose(record) => {
                let number = arguments[1].int() as usize;
                let Trait { bearer, copies, source, .. } = self.rules.traits[number];
                for copy in self.places(number, first.row()).filter(|_| bearer == record) {
                    if arguments.get(2).is_none_or(|wanted| self.world.field(copies, copy, source.unwrap()) == wanted) {
                        self.lose(number, copy)?;
                    }
                }
                Value::Unset
            }
            Builtin::LoseCopy(number) => self.lose(number, first.row()).map(|()| Value::Unset)?,
            _ => panic!("{builtin:?} is not of traits"),
        })
    }

    /// It has the present value of each stat that changes, under that stat's place in its own trait.
    fn as_trait(&self, number: usize, copy: usize) -> Value {
        let copies = self.rules.traits[number].copies;
        let twins =
            self.rules.record(copies).fields.iter().enumerate().filter_map(|(field, it)| Some((field, it.twin?)));
        let stats = twins.map(|(field, twin)| (field, self.world.field(copies, copy, twin).clone()));
        Value::Made(self.world.copied_from[number][copy], stats.collect())
    }

    fn lose(&mut self, number: usize, copy: usize) -> Run<()> {
        if !std::mem::take(&mut self.world.is_held[number][copy]) {
            return Ok(());
        }
        self.run_hooks(&self.rules.traits[number].on_loss, number, copy)
    }

    fn run_hooks(&mut self, hooks: &[usize], number: usize, copy: usize) -> Run<()> {
        hooks.iter().try_for_each(|&hook| {
            self.call_handler(hook, vec![Value::Row(copy), self.bearer_of(number, copy)]).map(drop)
        })
    }

    fn call_handler(&mut self, function: usize, arguments: Vec<Value>) -> Run<Value> {
        if self.world.handlers_running == self.rules.event_depth {
            return Err(failure(self.rules.functions[function].span, "would be inside"));
        }
        self.world.handlers_running += 1;
        let left = self.call_with(function, arguments);
        self.world.handlers_running -= 1;
        left
    }

    pub(super) fn give(&mut self, gift: &Gift, span: Span) -> Run<bool> {
        let (bearer, value) = (self.value(&gift.bearer)?.row(), self.value(&gift.value)?);
        let number = self.number_of(&value);
        let declared = &self.rules.traits[number];
        let mut stats = self.world.rows[declared.stats.0][self.world.stats_of_traits[&value.row()]].clone();
        if let Value::Made(_, changed) = &value {
            changed.iter().for_each(|(&field, now)| stats[field] = now.clone());
        }
        for (field, own) in &gift.stats {
            stats[*field] = self.value(own)?;
        }
        let duration = gift.duration.as_ref().map(|duration| self.value(duration)).transpose()?;
        let source = self.value(&gift.source)?;
        match (duration, declared.duration) {
            _ if gift.bearer.ty != Type::Record(declared.bearer) => return Err(failure(span, "is a trait of")),
            (Some(duration), Some(field)) => stats[field] = duration,
            (Some(Value::Int(_)), None) => return Err(failure(span, "no `lasts`")),
            _ => {}
        }
        let (mut places, fields) = (self.places(number, bearer), &self.rules.record(declared.copies).fields);
        let (first, is_held) = (places.start, self.world.is_held[number][places.start]);
        let present =
            |this: &Self, field: usize| this.world.field(declared.copies, first, fields[field].twin.unwrap()).clone();
        let copy = match &declared.stacking {
            Stacking::Apart(_) => places.find(|&copy| !self.world.is_held[number][copy]),
            Stacking::Never if is_held => None,
            Stacking::By(added) if is_held => {
                for &field in added {
                    let sum = match (present(self, field), &stats[field]) {
                        (Value::Int(old), Value::Int(new)) => Value::Int(add(old, *new, span)?),
                        _ => Value::None,
                    };
                    self.world.rows[declared.copies.0][first][fields[field].twin.unwrap()] =
                        in_range(sum, &fields[field].kind);
                }
                self.world.rows[declared.copies.0][first][declared.source.unwrap()] = source;
                return Ok(true);
            }
            Stacking::Renew if is_held => {
                let left =
                    |duration: &Value| if let Value::Int(left) = *duration { i128::from(left) } else { i128::MAX };
                let stays = declared.duration.is_some_and(|field| left(&present(self, field)) > left(&stats[field]));
                if !stays {
                    self.lose(number, first)?;
                }
                (!stays).then_some(first)
            }
            _ => Some(first),
        };
        let Some(copy) = copy else { return Ok(false) };
        self.start_copy(number, copy, (value.row(), stats), source)?;
        self.run_hooks(&declared.on_gain, number, copy).map(|()| true)
    }

    fn start_copy(&mut self, number: usize, copy: usize, (from, stats): (usize, Vec<Value>), source: Value) -> Run<()> {
        let declared = &self.rules.traits[number];
        let (fields, locals) = (&self.rules.record(declared.copies).fields, std::mem::take(&mut self.locals));
        self.world.is_held[number][copy] = true;
        self.copy_stats(number, copy, from);
        for &variable in &self.rules.first_values {
            let Lasting::Field(record, field) = variable else { continue };
            if record != declared.copies {
                continue;
            }
            self.world.rows[record.0][copy][field] = match fields.iter().position(|stat| stat.twin == Some(field)) {
                Some(stat) if matches!(&declared.stacking, Stacking::By(added) if added.contains(&stat)) => {
                    in_range(stats[stat].clone(), &fields[stat].kind)
                }
                Some(stat) => stats[stat].clone(),
                None if Some(field) == declared.source => source.clone(),
                None => {
                    self.start_field(record, field, [copy])?;
                    continue;
                }
            };
        }
        self.locals = locals;
        Ok(())
    }

    pub(super) fn raise(&mut self, number: usize, event: &Expr) -> Run<Value> {
        let (declared, mut event) = (&self.rules.events[number], self.value(event)?);
        for handler in &declared.handlers {
            self.hear(number, handler, &mut event, false)?;
        }
        for countdown in &declared.countdowns {
            self.hear(number, countdown, &mut event, true)?;
        }
        Ok(event)
    }

    fn hear(&mut self, number: usize, handler: &Handler, event: &mut Value, is_countdown: bool) -> Run<()> {
        let declared = &self.rules.events[number];
        let is_over = |this: &Self, event: &Value| {
            !is_countdown && this.world.stat(event, declared.record, declared.cancelled()).holds()
        };
        let Some(owner) = handler.owner else {
            if !is_over(self, event) {
                *event = self.call_handler(handler.function, vec![event.clone()])?;
            }
            return Ok(());
        };
        let mut last = None;
        while !is_over(self, event) {
            let Some(bearer) = self.next_bearer(handler, (declared.record, event), last.as_ref()) else { break };
            let innate = self.innate_copy(owner, &bearer)?.filter(|_| !is_countdown);
            for copy in self.places(owner, bearer.row()).chain(innate) {
                if (self.world.is_held[owner][copy] || Some(copy) == innate) && !is_over(self, event) {
                    let left =
                        self.call_handler(handler.function, vec![Value::Row(copy), bearer.clone(), event.clone()])?;
                    *event = if is_countdown { event.clone() } else { left };
                }
            }
            last = Some(bearer);
        }
        Ok(())
    }

    fn next_bearer(
        &self,
        handler: &Handler,
        (record, event): (RecordId, &Value),
        last: Option<&Value>,
    ) -> Option<Value> {
        let last = last.map(Value::row);
        match (handler.role, self.rules.traits[handler.owner?].bearer) {
            (Some(role), _) => {
                Some(self.world.stat(event, record, role)).filter(|bearer| *bearer != Value::None && last.is_none())
            }
            (None, RecordId::SIDE) => {
                Some(last.map_or(0, |side| side + 1)).filter(|&side| side < self.setup.sides.len()).map(Value::Row)
            }
            (None, _) => {
                self.world.after(last).iter().find(|&&unit| self.world.is_active(unit)).map(|&unit| Value::Row(unit))
            }
        }
    }
}

fn in_range(value: Value, kind: &FieldKind) -> Value {
    let (Value::Int(mut amount), FieldKind::Stat(stat)) = (value.clone(), kind) else { return value };
    amount = stat.least.map_or(amount, |least| amount.max(least.ceil().to_integer()));
    Value::Int(stat.most.map_or(amount, |most| amount.min(most.floor().to_integer())))
}
