//! Records, as constants and as they are made in a fight.

use super::Body;
use super::effects::{Deed, Use};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, Name};
use crate::types::{RecordId, Type};

/// The most stats that go with one copy of a record, counting those of the records in it.
const MOST_MADE: usize = 1000;

type Given = [(Name, syntax::Expr)];
type Blanks<'s> = Vec<(usize, &'s syntax::Expr)>;

impl Body<'_> {
    pub(super) fn evaluate_record(&self, name: &Name, given: &Given) -> Result<(Type, Datum)> {
        let (id, datum, _) = self.record_with_blanks(name, given, false)?;
        Ok((self.type_of_record(id), datum))
    }

    /// A trait with its stats has the type `trait`.
    fn type_of_record(&self, id: RecordId) -> Type {
        let is_trait = matches!(self.rules.record(id).kind, RecordKind::TraitStats(_));
        self.rules.trait_type().filter(|_| is_trait).unwrap_or(Type::Record(id))
    }

    /// The constants in it are a row like any other, and the rest is filled in.
    pub(super) fn record(&mut self, name: &Name, given: &Given, span: Span) -> Result<Expr> {
        let (id, datum, blanks) = self.record_with_blanks(name, given, true)?;
        let base = self.constant(self.type_of_record(id), datum, span);
        let Some((_, first)) = blanks.first() else { return Ok(base) };
        if self.rules.is_trait(&base.ty) {
            self.expression(first, None)?;
            let error = first.span.error("a trait takes what is worked out in a fight only as it is given");
            return Err(error.help(format!("write it inside `give`, as in `give(u, {}(…))`", name.text)));
        }
        self.note(Deed::Make(id), span);
        let mut stats = Vec::new();
        for (field, value) in blanks {
            stats.push((field, self.typed(value, &self.rules.record(id).fields[field].ty)?));
            self.give(id, field, value.span)?;
        }
        Ok(Expr { kind: ExprKind::Make(Box::new(base), id, stats), ty: Type::Record(id), span })
    }

    /// Also gives the stats that are left blank, each with its value.
    fn record_with_blanks<'s>(
        &self,
        name: &Name,
        given: &'s Given,
        allows_blanks: bool,
    ) -> Result<(RecordId, Datum, Blanks<'s>)> {
        let id = self.record_named(name)?;
        let fields = self.rules.record(id).fields.iter();
        let stats: Vec<_> = fields
            .filter_map(|field| if let FieldKind::Stat(stat) = &field.kind { Some((field, stat)) } else { None })
            .collect();
        let (mut values, mut blanks) = (vec![None; stats.len()], Vec::new());
        for (label @ Name { text, span }, value) in given {
            // The stats are a record's first fields.
            let place = self.field_named(id, label)?.map(|(_, field)| field).filter(|&field| field < stats.len());
            let place = place.ok_or_else(|| {
                let error = span.error(format!("`{}` has no stat `{text}`", name.text));
                error.suggest(text, stats.iter().map(|(field, _)| field.name.as_str()))
            })?;
            let flag = self.evaluate(value, Some(&Type::Bool)).ok().filter(|_| stats[place].1.is_switch);
            let switched = flag.and_then(|(_, flag)| stats[place].1.switched(flag == Datum::Bool(true)));
            let datum = match self.evaluate(value, Some(&stats[place].0.ty)) {
                _ if let Some(switched) = switched => switched,
                Err(_) if allows_blanks => {
                    blanks.push((place, value));
                    Datum::Blank
                }
                evaluated => evaluated?.1,
            };
            if let Some(range) = stats[place].1.breach(&datum) {
                return Err(value.span.error(format!("`{text}` must be {range}")));
            }
            if values[place].replace(datum).is_some() {
                return Err(span.error(format!("`{text}` is given twice")));
            }
        }
        let values = values.into_iter().zip(stats).map(|(value, (field, stat))| {
            let lacking = || name.span.error(format!("this lacks `{}`", field.name));
            match value.or_else(|| stat.default.clone()) {
                Some(Datum::Derived(_)) if !blanks.is_empty() => {
                    Err(lacking().help("its default is worked out only before the fight"))
                }
                value => value.ok_or_else(lacking),
            }
        });
        let datum: Datum = values.collect::<Result<_>>()?;
        if datum.is_too_large() {
            return Err(name.span.error("a constant may hold at most 100,000 values"));
        }
        Ok((id, datum, blanks))
    }

    fn record_named(&self, name: &Name) -> Result<RecordId> {
        match self.type_named(name)? {
            Some((_, Type::Record(id))) if let RecordKind::TraitCopies(number) = self.rules.record(id).kind => {
                Ok(self.rules.traits[number].stats)
            }
            Some((_, ty)) if self.rules.is_cell(&ty) => {
                Err(name.span.error("the map has all the cells that there are").help("find one with `cell_at(3, 4)`"))
            }
            Some((_, Type::Record(id))) if id > RecordId::PARAMS && Some(id) != self.rules.any_trait => Ok(id),
            _ if self.trait_named(name)?.is_some() => {
                Err(name.span.error(format!("the stats of `{}` are declared below this", name.text)))
            }
            _ => {
                let records = self.rules.records[RecordId::PARAMS.0 + 1..].iter().map(|record| record.name.as_str());
                let kinds = if self.rules.events.is_empty() { "record" } else { "record, event or trait" };
                Err(name.span.error(format!("there is no {kinds} `{}`", name.text)).suggest(&name.text, records))
            }
        }
    }
}

/// Marks the stats that are given in a fight, and checks what follows from that.
pub fn mark_made<'a>(rules: &mut Rules, uses: impl Iterator<Item = &'a Use> + Clone) -> Result<()> {
    for used in uses.clone() {
        rules.copies_units |= used.deed == Deed::CopyUnit;
        match used.deed {
            Deed::Give(record, field) => rules.records[record.0].fields[field].is_made = true,
            Deed::Identify(record) => rules.records[record.0].is_compared = true,
            Deed::Bag(record) => rules.records[record.0].is_in_bags = true,
            _ => {}
        }
    }
    // A record holds only those above it.
    let mut sizes = Vec::new();
    for record in &rules.records {
        let mut size = 0;
        for field in record.fields.iter().filter(|field| field.is_made) {
            size += if let Type::Record(inner) = field.ty.present() { 1 + sizes[inner.0] } else { 1 };
            if size > MOST_MADE {
                return Err(field.origin.span.error("a record that is made in a fight has at most 1,000 stats in all"));
            }
        }
        sizes.push(size);
    }
    // That of a bag says most, so it comes first.
    check_uses(rules, uses.clone().filter(|used| matches!(used.deed, Deed::Bag(_))))?;
    check_uses(rules, uses)
}

fn wrap_it(name: &str) -> String {
    format!(
        "keep what differs between copies in a list of another record, as `record Played {{ card: {name}, bonus = 0 }}`"
    )
}

pub fn check_uses<'a>(rules: &Rules, uses: impl IntoIterator<Item = &'a Use>) -> Result<()> {
    for Use { deed, span, .. } in uses {
        let (Deed::Make(id) | Deed::Give(id, _) | Deed::Identify(id) | Deed::Bag(id) | Deed::Number(id)) = *deed else {
            continue;
        };
        let Record { name, fields, .. } = rules.record(id);
        match (*deed, fields.iter().find(|field| field.is_made)) {
            (Deed::Bag(_) | Deed::Identify(_), _) if Some(id) == rules.any_trait => {
                let error = span.error("traits cannot be kept in a bag, or taken out of a list with `-=`");
                return Err(error.help("write `held = list(it in held where it != gone)`"));
            }
            (Deed::Make(_), _) if rules.record(id).has_variables() => {
                let error = span.error(format!("`{name}` has a `var`, so it cannot be made in a fight"));
                return Err(error.help("make that a stat: the stats of a record that a `var` holds can be assigned"));
            }
            (Deed::Give(_, field), _) if !fields[field].is_made => {
                return Err(span.error("a formula can give a record only the stats that the rules give in a fight"));
            }
            (Deed::Bag(_), _) if id > RecordId::PARAMS && rules.record(id).has_variables() => {
                let error = span.error(format!("`{name}` has a `var`, which the copies in a bag would share"));
                return Err(error.help(wrap_it(name)));
            }
            (Deed::Bag(_), Some(made)) => {
                let error = span.error(format!(
                    "a bag cannot count copies of `{name}`, since the rules change its `{}`",
                    made.name
                ));
                return Err(error.help(wrap_it(name)));
            }
            (Deed::Number(_), Some(made)) => {
                let reason = format!("since the rules change its `{}`", made.name);
                return Err(span.error(format!("a measure cannot be of each `{name}`, {reason}")));
            }
            (Deed::Identify(_), Some(made)) => {
                let error =
                    span.error(format!("this compares two of `{name}`, and the rules change its `{}`", made.name));
                return Err(
                    error.help("compare one of its fields, or take an item out of a list by its number with `take`")
                );
            }
            _ => {}
        }
    }
    Ok(())
}
