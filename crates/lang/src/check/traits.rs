//! Declares traits and events. `handlers` checks their code, and `gifts` what other code does with traits.

use super::checker::{Checker, Items};
use super::effects::Restriction;
use super::{Body, builtin, hidden};
use crate::datum::Datum;
use crate::diagnostic::{Errors, Result, Span};
use crate::rules::names::{Origin, Symbol};
use crate::rules::*;
use crate::syntax::{self, Declaration, Item, Name, Role};
use crate::types::{RecordId, Type};

const MOST_TRAITS: usize = 2000;
const MOST_COPIES: i64 = 100;
const DEEPEST_EVENTS: i64 = 12;
/// What a handler, `give` or a scenario means by these comes before any field of a trait.
const TRAIT_WORDS: [&str; 5] = ["like", "source", "bearer", "event", "self"];

/// `HeatedBody` and `Heated_Body` are both `Heated Body`.
fn spaced(name: &str) -> String {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.replace('_', " ").chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
        previous = letter;
    }
    spaced
}

fn shown_name(syntax: &syntax::Trait) -> Result<String> {
    let Some(field) = syntax.fields.iter().find(|field| field.name.text == "name") else {
        return Ok(spaced(&syntax.name.text));
    };
    match field.value.as_ref().map(|value| &value.kind) {
        Some(syntax::ExprKind::Literal(Datum::Text(name))) if !name.trim().is_empty() && field.role == Role::Stat => {
            Ok(name.to_string())
        }
        _ => Err(field.name.span.error("a trait's `name` is text, as in `name = \"Hunter's Mark\"`")),
    }
}

fn built_in_fields(name: Option<&str>, number: Option<usize>) -> Vec<Field> {
    let with = |default| FieldKind::Stat(Stat { default, ..Stat::default() });
    vec![
        Field::new("name", Type::Text, with(name.map(|name| Datum::Text(name.into())))),
        Field::new("", Type::Int, with(number.map(|number| Datum::Int(number as i64)))),
    ]
}

impl Checker<'_> {
    /// Gives each trait its number and its name, so that any default can list it.
    pub fn name_traits(&mut self, items: &Items) -> Result<()> {
        let (mut names, mut docs) = (Vec::new(), Vec::new());
        for &(module, item) in items {
            self.module = module;
            if let Item::AllTraits(syntax) = item {
                self.bearers.entry("unit".into()).or_insert(Origin { module, span: syntax.span });
            }
            let Item::Trait(syntax) = item else { continue };
            if names.len() == MOST_TRAITS {
                return Err(syntax.name.span.error("rules may have at most 2,000 traits"));
            }
            self.declare_value(&syntax.name, Symbol::Trait(names.len()))?;
            let (origin, name) = (self.origin(&syntax.name), shown_name(syntax)?);
            let is_taken = |(other, taken): &(Origin, String)| {
                other.module == module && taken.to_lowercase() == name.to_lowercase()
            };
            if names.iter().any(is_taken) {
                return Err(origin.span.error(format!("another trait is called `{name}`")));
            }
            names.push((origin, name));
            docs.push(syntax.doc.clone());
            let bearer = syntax.bearer.as_ref().map_or("unit", |bearer| &bearer.text);
            self.bearers.entry(bearer.into()).or_insert(origin);
        }
        if self.bearers.is_empty() {
            return Ok(());
        }
        hidden::set_apart(&self.rules.names.modules, names.iter_mut().map(|(origin, name)| (*origin, name)).collect())?;
        let any = self.add_record("trait", RecordKind::AnyTrait, built_in_fields(None, None));
        self.rules.any_trait = Some(any);
        self.rules.names.types.add("trait", Origin::default(), Type::Record(any));
        // Each gets its own records where it is declared, since its stats can use the types above it.
        let undeclared = |((origin, name), doc): ((Origin, String), String)| Trait {
            name,
            doc,
            span: origin.span,
            bearer: RecordId::UNIT,
            stats: any,
            copies: any,
            innate: None,
            stacking: Stacking::Renew,
            duration: None,
            source: None,
            carried: Vec::new(),
            on_gain: Vec::new(),
            on_loss: Vec::new(),
        };
        self.rules.traits = names.into_iter().zip(docs).map(undeclared).collect();
        Ok(())
    }

    fn add_record(&mut self, name: &str, kind: RecordKind, fields: Vec<Field>) -> RecordId {
        self.rules.records.push(Record::new(name, kind, fields));
        RecordId(self.rules.records.len() - 1)
    }

    /// Gives a unit, a side or a record the stat `traits`, if some trait is for it.
    pub fn add_list_of_traits(&mut self, id: RecordId) -> Result<()> {
        let (Some(&origin), Some(any)) = (self.bearers.get(&self.rules.record(id).name), self.rules.trait_type())
        else {
            return Ok(());
        };
        let record = &mut self.rules.records[id.0];
        if let Some(own) =
            record.fields.iter().find(|field| field.name == "traits" && field.origin.module == origin.module)
        {
            let error =
                own.origin.span.error(format!("`{}` already has `traits`, since a trait is for it", record.name));
            return Err(error.help("leave this out: a scenario can list them as it is"));
        }
        let stat = Stat { default: Some(Datum::from_iter([])), ..Stat::default() };
        let modules = &self.rules.names.modules;
        record.traits = Some(record.fields.len());
        record.add(Field {
            doc: "Its traits.".into(),
            origin,
            is_addition: modules.is_house_rule(origin.module) || modules.is_built_in(origin.module),
            ..Field::new("traits", any.list(), FieldKind::Stat(stat))
        });
        Ok(())
    }

    pub fn declare_trait(&mut self, number: usize, syntax: &syntax::Trait) -> Result<()> {
        let (name, bearer) = (self.rules.traits[number].name.clone(), self.bearer(syntax)?);
        let shared = &self.rules.record(self.rules.traits[number].stats).fields[trait_field::BUILT_IN..];
        let fields = [&built_in_fields(Some(&name), Some(number)), shared].concat();
        let stats = self.add_record(&name, RecordKind::TraitStats(number), fields);
        let mut errors = Errors::default();
        for field in syntax.fields.iter().filter(|field| field.name.text != "name") {
            if errors.note(self.set_shared_stat(stats, field)) == Some(false) {
                errors.note(self.add_trait_field(stats, field));
            }
        }
        errors.finish()?;
        let duration = syntax.lasts.as_ref().map(|_| self.rules.record(stats).fields.len());
        if let Some(lasts) = &syntax.lasts {
            self.add_stat(stats, &lasts.duration, false)?;
        }
        let copies = self.add_record(&name, RecordKind::TraitCopies(number), self.rules.record(stats).fields.clone());
        self.rules.names.types.declare(&syntax.name.text, self.origin(&syntax.name), Type::Record(copies))?;
        let stacking = self.stacking(copies, syntax)?;
        if let Stacking::By(added) = &stacking {
            self.changing.extend(added.iter().map(|&field| (copies, field)));
        }
        self.changing.extend(duration.map(|field| (copies, field)));
        let declared = &mut self.rules.traits[number];
        (declared.bearer, declared.stats, declared.copies) = (bearer, stats, copies);
        (declared.stacking, declared.duration) = (stacking, duration);
        Ok(())
    }

    fn bearer(&self, syntax: &syntax::Trait) -> Result<RecordId> {
        let Some(name) = &syntax.bearer else { return Ok(RecordId::UNIT) };
        let id = match self.body().type_named(name)? {
            Some((_, Type::Record(id))) if self.rules.record(id).kind == RecordKind::Plain => id,
            _ => {
                return Err(name
                    .span
                    .error("a trait is of `unit`, of `side`, or of a record that is declared above it"));
            }
        };
        let variables = syntax.fields.iter().filter(|field| field.role == Role::Var).map(|field| field.name.span);
        match variables.chain(syntax.lasts.iter().map(|lasts| lasts.countdown.span)).next() {
            Some(span) if id > RecordId::PARAMS => Err(fixed_for_a_record(span)),
            _ => Ok(id),
        }
    }

    pub fn add_trait_field(&mut self, stats: RecordId, field: &Declaration) -> Result<()> {
        let Name { text, span } = &field.name;
        match field.role {
            _ if TRAIT_WORDS.contains(&text.as_str()) => Err(span.error(format!("a trait already has `{text}`"))),
            Role::Tally => Err(span.error("a tally belongs to `unit`").help("add to it as `bearer.kills += 1`")),
            Role::Var => Ok(()),
            Role::Stat => {
                self.add_stat(stats, field, false)?;
                match self.rules.record(stats).fields.last().map(|added| &added.kind) {
                    Some(FieldKind::Stat(Stat { default: None, .. })) => {
                        Err(span.error("a trait's stat needs a default, so that the trait's name alone can give it"))
                    }
                    _ => Ok(()),
                }
            }
        }
    }

    fn stacking(&self, copies: RecordId, syntax: &syntax::Trait) -> Result<Stacking> {
        let body = self.body();
        let added = |name: &Name| match body.field_named(copies, name)? {
            Some((_, field)) if field < self.rules.shared_trait_fields() => Err(name.span.error("this cannot change")),
            Some((_, field)) if *self.rules.record(copies).fields[field].ty.present() == Type::Int => Ok(field),
            Some(_) => Err(name.span.error("a trait stacks only by stats that are ints")),
            None => Err(name.span.error(format!("this trait has no stat `{}`", name.text))),
        };
        Ok(match &syntax.stacking {
            None => Stacking::Renew,
            Some((syntax::Stacking::Never, _)) => Stacking::Never,
            Some((syntax::Stacking::By(names), _)) => {
                let mut fields = names.iter().map(added).collect::<Result<Vec<_>>>()?;
                fields.sort_unstable();
                fields.dedup();
                Stacking::By(fields)
            }
            Some((syntax::Stacking::Apart(most), _)) => match body.capacity(most)? {
                most @ ..=MOST_COPIES => Stacking::Apart(most),
                _ => return Err(most.span.error(format!("a trait stacks up to at most {MOST_COPIES}"))),
            },
        })
    }

    /// A copy's `source` and the trait's own variables, and what it requires of its stats.
    pub fn trait_variables(&mut self, number: usize, syntax: &syntax::Trait) -> Result<()> {
        let Trait { bearer, stats, copies, .. } = self.rules.traits[number];
        if bearer < RecordId::PARAMS {
            let (ty, record) = (Type::UNIT.optional(), &mut self.rules.records[copies.0]);
            let nobody = builtin(Builtin::Absent, [], ty.clone(), syntax.name.span);
            self.rules.traits[number].source = Some(record.fields.len());
            self.first_values.push((Lasting::Field(copies, record.fields.len()), Vec::new()));
            record.add(Field::new("source", ty, FieldKind::Var(nobody)));
        }
        for field in syntax.fields.iter().filter(|field| field.role == Role::Var) {
            let (ty, initial) = self.first_value(field, Some(copies))?;
            let is_constant = |value| self.body().evaluate(value, Some(&ty)).is_ok();
            if syntax.condition.is_some() && !field.value.as_ref().is_some_and(is_constant) {
                return Err(initial.span.error("in a trait with `where`, a variable starts as a constant"));
            }
            self.add_field(copies, field, ty, FieldKind::Var(initial))?;
        }
        self.add_requirements(stats, &syntax.requirements)
    }

    pub fn declare_event(&mut self, syntax: &syntax::Event) -> Result<()> {
        let record = self.add_record(&syntax.name.text, RecordKind::Event(self.rules.events.len()), Vec::new());
        let (mut changing, mut errors) = (Vec::new(), Errors::default());
        for field in &syntax.fields {
            errors.note(self.add_event_field(record, field));
            changing
                .extend((field.role == Role::Var).then(|| self.rules.record(record).fields.len().saturating_sub(1)));
        }
        errors.finish()?;
        let event = &mut self.rules.records[record.0];
        let no = Stat { default: Some(Datum::Bool(false)), ..Stat::default() };
        changing.push(event.fields.len());
        event.add(Field::new("cancelled", Type::Bool, FieldKind::Stat(no)));
        for &field in &changing {
            let span = fields_span(self.rules.record(record), field, syntax.name.span);
            self.with_body(|body| body.give(record, field, span))?;
        }
        // A measure may ask a question with any of its fields, whichever ones the rules give.
        for field in (0..self.rules.record(record).fields.len()).filter(|_| syntax.is_question) {
            self.with_body(|body| body.give(record, field, syntax.name.span)).ok();
        }
        let (handlers, countdowns) = (Vec::new(), Vec::new());
        self.rules.events.push(Event { record, is_question: syntax.is_question, changing, handlers, countdowns });
        self.rules.names.types.declare(&syntax.name.text, self.origin(&syntax.name), Type::Record(record))
    }

    fn add_event_field(&mut self, record: RecordId, field: &Declaration) -> Result<()> {
        let span = field.name.span;
        if field.role == Role::Tally || field.name.text == "cancelled" {
            return Err(span.error("an event has no tallies, and has `cancelled` already"));
        }
        if field.least.is_some() {
            return Err(span.error("an event's field has no range"));
        }
        let (ty, stat) = self.with_body(|body| body.typed_default(field, true))?;
        if field.role == Role::Var && matches!(ty.present(), Type::Table(..)) {
            return Err(span.error("a handler cannot change a table"));
        }
        self.add_field(record, field, ty, FieldKind::Stat(stat)).map(drop)
    }

    pub fn event_depth(&mut self, most: &syntax::Expr) -> Result<()> {
        let depth = self.body().capacity(most)?;
        if depth > DEEPEST_EVENTS {
            return Err(most.span.error(format!("events nest at most {DEEPEST_EVENTS} deep")));
        }
        self.rules.event_depth = depth as usize;
        Ok(())
    }
}

fn fields_span(record: &Record, field: usize, otherwise: Span) -> Span {
    Some(record.fields[field].origin.span).filter(|span| *span != Span::default()).unwrap_or(otherwise)
}

pub(super) fn fixed_for_a_record(span: Span) -> crate::diagnostic::Diagnostic {
    span.error("a record's traits stay as the scenario gives them")
        .help("what changes in a fight is a trait of a unit or a side")
}

impl Body<'_> {
    /// A trait's `where`, as the body of a function.
    pub(super) fn innate_condition(&mut self, bearer: RecordId, syntax: &syntax::Expr) -> Result<Block> {
        self.declare(&Name { text: "bearer".into(), span: syntax.span }, Type::Record(bearer), false)?;
        self.restriction = Some(Restriction::Innate);
        Ok(vec![Statement::Return(Some(self.condition(syntax)?))])
    }
}
