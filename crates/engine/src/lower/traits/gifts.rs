//! Gives traits and takes them away.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{ExprKind, FieldKind, Gift, Lasting, Stacking, Trait, trait_field};
use warodds_lang::types::{RecordId, Type};

use super::{Changing, Copies};
use crate::lower::Lowering;
use crate::lower::values::Value;
use crate::program::bounds::Bounds;
use crate::program::code::Scope;
use crate::program::op::{Operator, Reg};

/// A gift of one trait, with all its values worked out.
struct Given<'g> {
    number: usize,
    bearer: Reg,
    /// The row of its stats, and those that the gift sets itself. Of two for one field, the first counts.
    stats: Reg,
    own: Vec<(usize, Value)>,
    source: &'g Value,
    span: Span,
}

impl Lowering<'_> {
    pub(in crate::lower) fn give(&mut self, gift: &Gift, span: Span) -> Result<Reg> {
        let bearer = self.word(&gift.bearer)?;
        let value = match (&gift.value.kind, gift.known) {
            (&ExprKind::Constant(id), Some(_)) => self.constant_for(id, false),
            _ => self.expression(&gift.value)?,
        };
        let own = gift.stats.iter().map(|(field, value)| Ok((*field, self.expression(value)?)));
        let own = own.collect::<Result<Vec<_>>>()?;
        let duration = gift.duration.as_ref().map(|duration| self.expression(duration)).transpose()?;
        let source = &self.expression(&gift.source)?;
        let stats = self.builder.table(self.data.stats_of_traits.clone());
        let stats = self.builder.lookup(stats, value.word());
        if let Some(number) = gift.known {
            return self.give_one(&Given { number, bearer, stats, own, source, span });
        }
        let any = self.rules.any_trait.expect("there is a trait");
        let (which, is_taken) =
            (self.stat(&value, any, trait_field::NUMBER).word(), self.builder.variable_from(Bounds::BOOL, 0));
        for number in self.capacities.traits.for_open_gift() {
            let is_it = self.builder.binary_with(Operator::Equal, which, number as i64);
            self.when(is_it, |this| {
                let declared = &this.rules.traits[number];
                if this.require_fit(declared, &gift.bearer.ty, duration.as_ref(), span)? {
                    let stats = this.builder.clamp(stats, Bounds::indexes(this.data.rows[declared.stats.0]));
                    let mut own = Vec::from_iter(declared.duration.zip(duration.clone()));
                    own.extend(this.carried_stats(number, &value, stats));
                    let took = this.give_one(&Given { number, bearer, stats, own, source, span })?;
                    this.builder.assign(is_taken, took);
                }
                Ok(())
            })?;
        }
        Ok(self.builder.copy(is_taken))
    }

    /// What the checker sees to for a trait that the text names. Says whether it can ever be given so.
    fn require_fit(&mut self, declared: &Trait, bearer: &Type, duration: Option<&Value>, span: Span) -> Result<bool> {
        if *bearer != Type::Record(declared.bearer) {
            self.print_text(&format!(
                "`{}` is a trait of `{}`",
                declared.name,
                self.rules.record(declared.bearer).name
            ));
            self.fail(span, "");
            return Ok(false);
        }
        if let (Some(duration), None) = (duration, declared.duration) {
            self.when(duration.word(), |this| {
                this.print_text(&format!("`{}` is given a duration", declared.name));
                this.fail(span, ", and has no `lasts` to count it");
                Ok(())
            })?;
        }
        Ok(true)
    }

    /// Whether the bearer takes it.
    fn give_one(&mut self, given: &Given) -> Result<Reg> {
        let (label, what) = (self.builder.label(), ("give", &self.rules.traits[given.number]));
        let note = self.note_change_of_trait(what, given.bearer, &given.own, given.span);
        self.scope(label, Scope::Call(note), |this| this.stack_or_start(given))
    }

    fn stack_or_start(&mut self, given: &Given) -> Result<Reg> {
        let (receivers, [no, yes]) =
            (self.builder.bounds(given.bearer), [0, 1].map(|flag| self.builder.constant(flag)));
        let earlier = self.capacities.traits.of(given.number).given;
        self.capacities
            .traits
            .note(given.number, |used| used.given = Some(earlier.unwrap_or(receivers).hull(receivers)));
        // Without room for it, lowering will start again.
        let has_room = |copies: &Copies| copies.changing.is_some() && copies.places > 0;
        let Some(copies) = self.state.traits[given.number].filter(has_room) else { return Ok(no) };
        let (copy, stacking) = (self.copy_at(copies, given.bearer, no), &self.rules.traits[given.number].stacking);
        let is_there = self.is_there(copies, copy);
        let (copy, is_new) = match stacking {
            Stacking::Never => (copy, self.builder.not(is_there)),
            Stacking::Apart(_) => self.free_place(copies, given.bearer)?,
            Stacking::By(fields) => {
                self.when(is_there, |this| this.add_to_copy(given, copy, fields))?;
                (copy, self.builder.not(is_there))
            }
            Stacking::Renew => {
                let outlasts = self.outlasts(given, copy);
                let stays = self.builder.binary(Operator::Min, is_there, outlasts);
                (copy, self.builder.not(stays))
            }
        };
        self.when(is_new, |this| {
            if *stacking == Stacking::Renew && !this.rules.traits[given.number].on_loss.is_empty() {
                this.lose_copy(given.number, copy, given.span)?;
            }
            this.start_copy(given, copies, copy)
        })?;
        Ok(if let Stacking::By(_) = stacking { yes } else { is_new })
    }

    /// The first copy that is not there, and whether there is one.
    fn free_place(&mut self, copies: Copies, bearer: Reg) -> Result<(Reg, Reg)> {
        let (mut free, mut is_found) = (self.builder.constant(0), self.builder.constant(0));
        for place in (0..copies.places).rev() {
            let place = self.builder.constant(place);
            let copy = self.copy_at(copies, bearer, place);
            let is_there = self.is_there(copies, copy);
            let is_free = self.builder.not(is_there);
            free = self.builder.select(is_free, place, free);
            is_found = self.builder.binary(Operator::Max, is_found, is_free);
        }
        Ok((self.copy_at(copies, bearer, free), is_found))
    }

    fn new_stat(&mut self, given: &Given, field: usize) -> Value {
        match given.own.iter().find(|(own, _)| *own == field) {
            Some((_, value)) => value.clone(),
            None => self.stat(&given.stats.into(), self.rules.traits[given.number].stats, field),
        }
    }

    /// What a stat that changes is now.
    pub(super) fn present_stat(&mut self, number: usize, copy: Reg, field: usize) -> Value {
        let record = self.rules.traits[number].copies;
        let twin = self.rules.record(record).fields[field].twin.expect("the stat changes");
        self.read_row(&self.state.fields[record.0][twin].clone(), copy, &self.rules.record(record).fields[field].ty)
    }

    /// Whether the old copy would last longer than the new. One with no duration lasts for ever.
    fn outlasts(&mut self, given: &Given, copy: Reg) -> Reg {
        let Some(field) = self.rules.traits[given.number].duration else { return self.builder.constant(0) };
        let ([old_ends, old], [new_ends, new]) =
            (self.present_stat(given.number, copy, field).pair(), self.new_stat(given, field).pair());
        let (is_longer, yes) = (self.builder.binary(Operator::Less, new, old), self.builder.constant(1));
        let is_longer = self.builder.select(old_ends, is_longer, yes);
        self.builder.binary(Operator::Min, new_ends, is_longer)
    }

    /// A sum with `none` in it is `none`.
    fn add_to_copy(&mut self, given: &Given, copy: Reg, fields: &[usize]) -> Result<()> {
        let Trait { copies: record, source, .. } = self.rules.traits[given.number];
        for &field in fields {
            let (old, new) = (self.present_stat(given.number, copy, field), self.new_stat(given, field));
            let sum = match (old.words(), new.words()) {
                (&[has_old, old], &[has_new, new]) => {
                    let (has_both, zero) =
                        (self.builder.binary(Operator::Min, has_old, has_new), self.builder.constant(0));
                    let [old, new] = [old, new].map(|term| self.builder.select(has_both, term, zero));
                    Value::of([has_both, self.builder.checked(Operator::Add, old, new, given.span)])
                }
                _ => self.builder.checked(Operator::Add, old.word(), new.word(), given.span).into(),
            };
            let (sum, twin) = (self.within_range(record, field, sum), self.rules.record(record).fields[field].twin);
            self.store_row(&self.state.fields[record.0][twin.expect("the stat changes")].arrays(), copy, sum.words());
        }
        let source = source.expect("it can be given");
        self.store_row(&self.state.fields[record.0][source].arrays(), copy, given.source.words());
        Ok(())
    }

    /// An int, or an optional one.
    fn within_range(&mut self, record: RecordId, field: usize, value: Value) -> Value {
        let FieldKind::Stat(stat) = &self.rules.record(record).fields[field].kind else { unreachable!("it is a stat") };
        let least = stat.least.map_or(i64::MIN, |least| least.ceil().to_integer());
        let most = stat.most.map_or(i64::MAX, |most| most.floor().to_integer());
        let (&last, flag) = value.words().split_last().expect("an int is a word");
        let kept = self.builder.clamp(last, Bounds::new(least, most));
        Value::of(flag.iter().copied().chain([kept]))
    }

    fn start_copy(&mut self, given: &Given, copies: Copies, copy: Reg) -> Result<()> {
        let (declared, Changing { is_there, stats, .. }) =
            (&self.rules.traits[given.number], copies.changing.expect("it is given"));
        let (record, yes) = (declared.copies, self.builder.constant(1));
        self.builder.store(is_there, copy, yes);
        self.builder.store(stats, copy, given.stats);
        let (fields, locals) = (&self.rules.record(record).fields, std::mem::take(&mut self.call.locals));
        for &variable in &self.rules.first_values {
            let Lasting::Field(owner, index) = variable else { continue };
            let (true, Some(FieldKind::Var(initial))) = (owner == record, fields.get(index).map(|field| &field.kind))
            else {
                continue;
            };
            let value = match fields.iter().position(|field| field.twin == Some(index)) {
                Some(stat) if matches!(&declared.stacking, Stacking::By(added) if added.contains(&stat)) => {
                    let value = self.new_stat(given, stat);
                    self.within_range(record, stat, value)
                }
                Some(stat) => self.new_stat(given, stat),
                None if Some(index) == declared.source => given.source.clone(),
                None => self.first_value((record, copy), initial)?,
            };
            self.write_field(&self.state.fields[record.0][index].clone(), copy, &value, initial, true)?;
        }
        self.call.locals = locals;
        self.run_hooks(given.number, copy, &declared.on_gain, given.span)
    }

    /// `values` are a bearer, the number of a trait and perhaps a source.
    pub(super) fn lose(&mut self, record: RecordId, values: &[Value], span: Span) -> Result<()> {
        for (number, declared) in self.rules.traits.iter().enumerate().filter(|(_, declared)| declared.bearer == record)
        {
            let Some(copies) = self.state.traits[number] else { continue };
            let is_it = self.builder.binary_with(Operator::Equal, values[1].word(), number as i64);
            self.when(is_it, |this| {
                this.each_place(copies, values[0].word(), &mut |this, copy, _| {
                    let Some((wanted, field)) = values.get(2).zip(declared.source) else {
                        return this.lose_copy(number, copy, span);
                    };
                    let [has_source, source] =
                        this.read_row(&this.state.fields[declared.copies.0][field].clone(), copy, &Type::Int).pair();
                    let is_from_it = this.builder.binary(Operator::Equal, source, wanted.word());
                    let is_from_it = this.builder.binary(Operator::Min, has_source, is_from_it);
                    this.when(is_from_it, |this| this.lose_copy(number, copy, span))
                })
            })?;
        }
        Ok(())
    }

    pub(super) fn lose_copy(&mut self, number: usize, copy: Reg, span: Span) -> Result<()> {
        let Some(copies) = self.state.traits[number].filter(|copies| copies.places > 0) else { return Ok(()) };
        self.capacities.traits.note(number, |used| used.is_lost |= used.given.is_none());
        let Some(changing) = copies.changing else { return Ok(()) };
        let (is_there, no) = (self.is_there(copies, copy), self.builder.constant(0));
        self.when(is_there, |this| {
            let (declared, bearer) = (&this.rules.traits[number], this.bearer_of(number, copy));
            let (label, note) =
                (this.builder.label(), this.note_change_of_trait(("lose", declared), bearer, &[], span));
            this.scope(label, Scope::Call(note), |this| {
                this.builder.store(changing.is_there, copy, no);
                this.run_hooks(number, copy, &declared.on_loss, span)?;
                this.blank_if_gone(number, changing, copy)
            })
        })
    }

    /// Clears a copy that is lost, so that the solver does not tell states apart by what it held.
    pub(super) fn blank_if_gone(&mut self, number: usize, changing: Changing, copy: Reg) -> Result<()> {
        let [is_there, running] = [changing.is_there, changing.running].map(|array| self.builder.load(array, copy));
        let is_in_use = self.builder.binary(Operator::Max, is_there, running);
        let (is_gone, record) = (self.builder.not(is_in_use), self.rules.traits[number].copies);
        self.when(is_gone, |this| {
            let zero = this.builder.constant(0);
            this.builder.store(changing.stats, copy, zero);
            for (index, field) in this.rules.record(record).fields.iter().enumerate() {
                let store = this.state.fields[record.0][index].clone();
                if !matches!(field.kind, FieldKind::Var(_)) {
                    continue;
                }
                let (entry, entries) =
                    if this.holds_lists(&field.ty) { this.entries_of(&field.ty) } else { (&field.ty, 1) };
                for key in 0..entries {
                    let first = this.builder.binary_with(Operator::Multiply, copy, entries);
                    let row = this.builder.binary_with(Operator::Add, first, key);
                    this.clear_row(&store, row, entry)?;
                }
            }
            Ok(())
        })
    }

    /// A summon that enters has the traits that it lists, whatever became of the last one in its place.
    pub(in crate::lower) fn restart_traits(&mut self, unit: Reg) -> Result<()> {
        for number in (0..self.rules.traits.len()).filter(|&number| self.rules.traits[number].bearer == RecordId::UNIT)
        {
            let Some(copies @ Copies { changing: Some(changing), .. }) = self.state.traits[number] else { continue };
            self.each_place(copies, unit, &mut |this, copy, _| {
                let [is_listed, stats] =
                    [copies.is_listed, copies.first_stats].map(|table| this.builder.lookup(table, copy));
                this.builder.store(changing.is_there, copy, is_listed);
                this.when(is_listed, |this| {
                    this.builder.store(changing.stats, copy, stats);
                    Ok(())
                })?;
                this.blank_if_gone(number, changing, copy)
            })?;
        }
        Ok(())
    }
}
