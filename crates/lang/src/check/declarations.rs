//! Joins files into one set of rules, a kind of declaration at a time. Each pass may use the names of those before it.

use super::checker::{Checker, Items};
use super::parts::{self, Parts};
use super::{Body, Cast, Findings, dependencies, effects, hidden, presentation, records, word};
use crate::datum::Datum;
use crate::diagnostic::{Errors, Result, Span};
use crate::order::Order;
use crate::rules::names::{ModuleId, Symbol};
use crate::rules::*;
use crate::syntax::{self, Declaration, Item, Members, Module, Name, Role, Test};
use crate::types::{RecordId, Type};

/// Checks `modules`. Each comes after those that it imports, and the last builds on them all. Their tests are left out.
pub fn check(modules: &[Module]) -> Result<Rules> {
    check_with(modules, None)
}

/// As `check`, with a test of module number `module` in place of the battle.
pub fn check_test(modules: &[Module], module: usize, test: &Test) -> Result<Rules> {
    // The language's own names come before the first file.
    check_with(modules, Some((ModuleId(module + 1), test)))
}

/// A stat that is assigned to anywhere is a variable everywhere, in the code that came before too. So if the check
/// meets more of those than it began with, it runs again.
fn check_with(modules: &[Module], test: Option<(ModuleId, &Test)>) -> Result<Rules> {
    let (mut checker, items, records) = Checker::with_declarations(modules)?;
    let mut scout = checker.clone();
    scout.variables(&items, &records)?;
    scout.find_changing_stats(&items);
    checker.changing = std::mem::take(&mut scout.changing);
    drop(scout);
    loop {
        let twins = checker.changing.len();
        checker.variables(&items, &records)?;
        checker.code(&items, test)?;
        if checker.changing.len() == twins {
            checker.place_carried_stats()?;
            let doc = modules.iter().rev().map(|module| module.doc.clone()).find(|doc| !doc.is_empty());
            let has_together = checker.rules.find_together();
            return Ok(Rules { doc: doc.unwrap_or_default(), has_together, ..checker.rules });
        }
        checker = Checker { changing: checker.changing, ..Checker::with_declarations(modules)?.0 };
    }
}

impl<'a> Checker<'a> {
    /// Checks all but the variables and the code. Also gives the items, and the record that each is a part of.
    fn with_declarations(modules: &'a [Module]) -> Result<(Self, Box<Items<'a>>, Vec<Option<RecordId>>)> {
        let mut checker = Checker::new();
        let items = checker.add_modules(modules);
        let parts = Parts::find(&checker.rules.names.modules, &items)?;
        checker.sides_and_enums(&items, &parts)?;
        checker.name_traits(&items)?;
        let records = checker.records_and_constants(&items, &parts)?;
        checker.stats_and_params(&items, &records)?;
        checker.signatures(&items)?;
        checker.declare_handlers(&items)?;
        Ok((checker, items.into(), records))
    }

    fn add_modules(&mut self, modules: &'a [Module]) -> Vec<(ModuleId, &'a Item)> {
        let (mut ids, mut items) = (Vec::new(), Vec::new());
        for module in modules {
            let imports: Vec<ModuleId> = module.imports.iter().map(|import| ids[import.module]).collect();
            let extends = module.imports.iter().find(|import| import.extends).map(|import| ids[import.module]);
            let id = self.rules.names.modules.add(&module.name, module.is_built_in, &imports, extends);
            ids.push(id);
            items.extend(module.items.iter().map(|item| (id, item)));
        }
        items
    }

    fn sides_and_enums(&mut self, items: &Items, parts: &Parts) -> Result<()> {
        for &(module, item) in items {
            self.module = module;
            if let Item::Sides(roles) = item {
                self.sides(roles)?;
            }
        }
        for parts in &parts.of_type {
            if let Some(first) = parts.first().filter(|first| matches!(first.syntax.members, Members::Variants(_))) {
                self.module = first.module;
                self.declare_enum(parts)?;
            }
        }
        Ok(())
    }

    fn sides(&mut self, roles: &[Name]) -> Result<()> {
        if !self.rules.roles.is_empty() || roles.len() < 2 {
            return Err(roles[0].span.error("`sides` is given once, with two or more names"));
        }
        for (side, role) in roles.iter().enumerate() {
            self.declare_value(role, Symbol::Side(side))?;
            self.rules.roles.push(role.text.clone());
        }
        Ok(())
    }

    /// Each sees only those above it, so that none can contain itself. Gives the record that each item is a part of.
    fn records_and_constants(&mut self, items: &Items, parts: &Parts) -> Result<Vec<Option<RecordId>>> {
        let mut records = vec![None; parts.of_type.len()];
        (records[parts::UNIT], records[parts::SIDE]) = (Some(RecordId::UNIT), Some(RecordId::SIDE));
        let mut traits = 0;
        for (&(module, item), &ty) in items.iter().zip(&parts.type_of_item) {
            self.module = module;
            match (item, ty) {
                (Item::Type(syntax), Some(ty))
                    if matches!(syntax.members, Members::Fields(..)) && records[ty].is_none() =>
                {
                    for ty in parts.with_needs(ty) {
                        if records[ty].is_none() {
                            self.module = parts.of_type[ty][0].module;
                            records[ty] = Some(self.declare_record(&parts.of_type[ty])?);
                        }
                    }
                }
                (Item::Const(declaration), _) => self.constant(declaration)?,
                (Item::Event(syntax), _) => self.declare_event(syntax)?,
                (Item::AllTraits(syntax), _) => self.add_shared_stats(syntax, traits == 0)?,
                (Item::Trait(syntax), _) => {
                    self.declare_trait(traits, syntax)?;
                    traits += 1;
                }
                _ => {}
            }
        }
        Ok(parts.type_of_item.iter().map(|&ty| records[ty?]).collect())
    }

    fn constant(&mut self, declaration: &Declaration) -> Result<()> {
        let (ty, Stat { default: Some(datum), .. }) = self.with_body(|body| body.typed_default(declaration, false))?
        else {
            return Err(declaration.name.span.error("a `const` needs a value"));
        };
        self.declare_value(&declaration.name, Symbol::Constant(self.rules.constants.len()))?;
        self.rules.constants.push((ty, datum));
        Ok(())
    }

    fn stats_and_params(&mut self, items: &Items, records: &[Option<RecordId>]) -> Result<()> {
        let mut errors = Errors::default();
        for (&(module, item), &record) in items.iter().zip(records) {
            self.module = module;
            errors.note(match (item, record) {
                (Item::Param(declaration), _) => self.param(declaration),
                (Item::NewDefault(name, value), _) => self.replace_default(name, value),
                (&Item::Map(span), _) => self.declare_map(span),
                (Item::EventDepth(most), _) => self.event_depth(most),
                (Item::Summons(most, is_for_each), _) => {
                    self.rules.summons_are_for_each = *is_for_each;
                    self.body().capacity(most).map(|most| self.rules.most_summons = Some(most as usize))
                }
                (Item::Type(syntax), Some(record @ (RecordId::UNIT | RecordId::SIDE))) => {
                    self.add_stats(record, syntax)
                }
                _ => Ok(()),
            });
        }
        errors.finish()?;
        self.add_list_of_traits(RecordId::UNIT)?;
        self.add_list_of_traits(RecordId::SIDE)
    }

    fn param(&mut self, declaration: &Declaration) -> Result<()> {
        let field = self.rules.record(RecordId::PARAMS).fields.len();
        self.add_stat(RecordId::PARAMS, declaration, false)?;
        self.declare_value(&declaration.name, Symbol::Param(field))
    }

    fn replace_default(&mut self, name: &Name, value: &syntax::Expr) -> Result<()> {
        let field = self.param_named(name)?;
        let datum = self.value_of_param(field, value)?;
        if let FieldKind::Stat(stat) = &mut self.rules.records[RecordId::PARAMS.0].fields[field].kind {
            stat.default = Some(datum);
        }
        self.set_formula((RecordId::PARAMS, field), None)
    }

    fn param_named(&self, name: &Name) -> Result<usize> {
        let found = self.body().field_named(RecordId::PARAMS, name)?;
        Ok(found.ok_or_else(|| name.span.error(format!("these rules have no param `{}`", name.text)))?.1)
    }

    fn value_of_param(&self, param: usize, value: &syntax::Expr) -> Result<Datum> {
        let field = &self.rules.record(RecordId::PARAMS).fields[param];
        let datum = self.body().evaluate(value, Some(&field.ty))?.1;
        match &field.kind {
            FieldKind::Stat(stat) if let Some(range) = stat.breach(&datum) => {
                Err(value.span.error(format!("`{}` must be {range}", field.name)))
            }
            _ => Ok(datum),
        }
    }

    /// A later one for the same param takes its place.
    fn assume(&mut self, name: &Name, alternatives: &[(Name, syntax::Expr)]) -> Result<()> {
        const MOST: usize = 20;
        let param = self.param_named(name)?;
        let values =
            alternatives.iter().map(|(label, value)| Ok((label.text.clone(), self.value_of_param(param, value)?)));
        let assumption = Assumption { param, alternatives: values.collect::<Result<_>>()? };
        self.rules.assumptions.retain(|earlier| earlier.param != param);
        self.rules.assumptions.push(assumption);
        match self.rules.assumptions.iter().map(|it| it.alternatives.len()).sum() {
            ..=MOST => Ok(()),
            _ => Err(name
                .span
                .error(format!("the assumptions of a set of rules have at most {MOST} alternatives in all"))),
        }
    }

    fn signatures(&mut self, items: &Items<'a>) -> Result<()> {
        let mut errors = Errors::default();
        for &(module, item) in items {
            self.module = module;
            if let Item::Function(syntax) = item {
                errors.note(self.declare_function(syntax));
            }
        }
        errors.finish()
    }

    /// Gives each stat that changes a `var` that starts from it.
    fn add_twins(&mut self) -> Result<()> {
        for &(record, index) in &self.changing {
            let fields = &self.rules.record(record).fields;
            let (Field { ty, room, origin, .. }, twin) = (fields[index].clone(), fields.len());
            let owner = Box::new(Expr { kind: ExprKind::Local(0), ty: Type::Record(record), span: origin.span });
            let initial = Expr { kind: ExprKind::Stat(owner, record, index), ty: ty.clone(), span: origin.span };
            self.body().require_storable(&initial)?;
            let owner = &mut self.rules.records[record.0];
            owner.add(Field { room, origin, ..Field::new("", ty, FieldKind::Var(initial)) });
            owner.fields[index].twin = Some(twin);
            self.first_values.push((Lasting::Field(record, twin), Vec::new()));
        }
        Ok(())
    }

    fn variables(&mut self, items: &Items, records: &[Option<RecordId>]) -> Result<()> {
        self.add_twins()?;
        for (&(module, item), &record) in items.iter().zip(records) {
            self.module = module;
            match (item, record) {
                (Item::Var(declaration), _) => {
                    let (ty, initial) = self.first_value(declaration, None)?;
                    self.declare_value(&declaration.name, Symbol::Global(self.rules.globals.len()))?;
                    let room = self.body().room(declaration.ty.as_ref())?;
                    let (name, is_secret) = (declaration.name.text.clone(), declaration.is_secret);
                    self.rules.globals.push(Global { name, ty, initial, room, is_secret });
                }
                (Item::Type(syntax), Some(record)) => self.variable_fields(record, &syntax.members)?,
                _ => {}
            }
        }
        let traits = items
            .iter()
            .filter_map(|&(module, item)| if let Item::Trait(syntax) = item { Some((module, syntax)) } else { None });
        for (number, (module, syntax)) in traits.enumerate() {
            self.module = module;
            self.trait_variables(number, syntax)?;
        }
        Ok(())
    }

    fn variable_fields(&mut self, record: RecordId, members: &syntax::Members) -> Result<()> {
        let Members::Fields(fields, requirements) = members else { return Ok(()) };
        for field in fields {
            let (ty, kind) = match field.role {
                Role::Stat => continue,
                Role::Var => {
                    let (ty, initial) = self.first_value(field, Some(record))?;
                    (ty, FieldKind::Var(initial))
                }
                Role::Tally => (Type::Int, FieldKind::Tally),
            };
            let tally_key = if field.role == Role::Tally { self.body().tally_key(record, field)? } else { None };
            self.add_field(record, field, ty, kind)?.tally_key = tally_key;
        }
        self.add_requirements(record, requirements)
    }

    pub fn add_requirements(&mut self, record: RecordId, requirements: &[(syntax::Expr, String)]) -> Result<()> {
        for (condition, message) in requirements {
            let condition = self.with_body(|body| body.requirement(condition, record))?;
            self.rules.records[record.0].requirements.push((condition, message.clone()));
        }
        Ok(())
    }

    /// Checks the variable that is declared next: a global, or a field of `owner`.
    pub fn first_value(&mut self, declaration: &Declaration, owner: Option<RecordId>) -> Result<(Type, Expr)> {
        let variable = match owner {
            Some(record) => Lasting::Field(record, self.rules.record(record).fields.len()),
            None => Lasting::Global(self.rules.globals.len()),
        };
        let earlier_uses = self.uses.len();
        let checked = self.with_body(|body| body.first_value(declaration, owner))?;
        self.first_values.push((variable, self.uses[earlier_uses..].to_vec()));
        Ok(checked)
    }

    fn battle(&mut self, items: &Items) -> Result<()> {
        for &(module, item) in items {
            let Item::Battle(span, battle) = item else { continue };
            if std::mem::replace(&mut self.rules.has_battle, true) {
                let error = span.error("these rules already have a `battle`");
                return Err(error.help("replace one of its `open` functions instead"));
            }
            self.module = module;
            self.rules.battle = self.with_body(|body| body.block(battle))?;
            self.rules.battle_span = *span;
        }
        Ok(())
    }

    /// Puts each `setup` before the battle, in the order of the files.
    fn add_setups(&mut self, items: &Items) -> Result<()> {
        let mut setups = Block::new();
        for &(module, item) in items {
            let Item::Setup(setup) = item else { continue };
            self.module = module;
            let (block, always) = (self.with_body(|body| body.block(setup))?, word(1, Type::Bool, Span::default()));
            setups.push(Statement::If(always, block, Block::new()));
        }
        self.rules.battle.splice(..0, setups);
        Ok(())
    }

    fn test_in_place_of_battle(&mut self, module: ModuleId, test: &Test) -> Result<()> {
        self.module = module;
        (self.rules.battle, self.rules.tallies_read) =
            self.with_body(|body| Ok((body.test(test)?, std::mem::take(&mut body.found.tallies))))?;
        (self.rules.has_battle, self.rules.battle_span) = (true, test.span);
        Ok(())
    }

    /// A later measure or table takes the place of one with its name, and a later verdict that of any.
    fn reports(&mut self, items: &Items) -> Result<()> {
        let nobody = Cast::default();
        for &(module, item) in items {
            if let Item::Assumption(name, alternatives) = item {
                self.module = module;
                self.assume(name, alternatives)?;
            }
            presentation::add(&mut self.rules, item)?;
            let mut body = Body { cast: Some(&nobody), ..Body::new(&self.rules, module) };
            let found = match item {
                Item::Measure(name, syntax, given) => {
                    let (value, given) = body.measure(syntax, given.as_ref(), syntax.span)?;
                    let mut found = body.found;
                    let tallies = std::mem::take(&mut found.tallies);
                    let formula = Formula { value, given, constants: Vec::new(), tallies };
                    self.rules.measures.retain(|(earlier, _)| *earlier != name.text);
                    self.rules.measures.push((name.text.clone(), formula));
                    found
                }
                Item::MeasureOfEach(syntax) => {
                    let (measure, found) = (body.measure_of_each(syntax)?, body.found);
                    self.rules.measures_of_each.push(measure);
                    found
                }
                Item::Table(syntax) => {
                    let (table, found) = (body.table(syntax)?, body.found);
                    self.rules.tables.retain(|earlier| earlier.name != table.name);
                    self.rules.tables.push(table);
                    found
                }
                Item::Verdict(syntax) => {
                    let (verdict, found) = (body.verdict(syntax)?, body.found);
                    self.rules.verdict = Some(verdict).filter(|verdict| !verdict.signs.is_empty());
                    found
                }
                Item::Knobs(syntax) => {
                    let (knobs, found) = (body.knobs(syntax)?, body.found);
                    self.rules.knobs.push(knobs);
                    found
                }
                Item::Rating(syntax) => {
                    self.rules.rating = Some(body.rating(syntax)?);
                    continue;
                }
                Item::Standings(words) => {
                    self.rules.standings = Some(words.clone());
                    continue;
                }
                _ => continue,
            };
            let Findings { constants, uses, .. } = found;
            self.rules.constants.extend(constants);
            self.uses.extend(uses);
        }
        Ok(())
    }

    /// Checks the battle and the bodies of the functions, and then what depends on all the code.
    fn code(&mut self, items: &Items, test: Option<(ModuleId, &Test)>) -> Result<()> {
        let (mut uses, mut errors) = (Vec::new(), Errors::default());
        errors.note(self.battle(items));
        errors.note(self.reports(items));
        if let Some((module, test)) = test {
            errors.note(self.test_in_place_of_battle(module, test));
        }
        errors.note(self.add_setups(items));
        let outside_functions = std::mem::take(&mut self.uses);
        for (id, definition) in self.definitions.clone().into_iter().enumerate() {
            self.module = definition.module;
            let body = self.with_body(|body| body.function(id, definition.syntax, definition.base));
            self.rules.functions[id].body = errors.note(body).unwrap_or_default();
            uses.push(std::mem::take(&mut self.uses));
        }
        for (id, pending) in (self.definitions.len()..).zip(self.pending.clone()) {
            self.module = pending.module;
            let body = self.with_body(|body| body.pending(id, pending));
            self.rules.functions[id].body = errors.note(body).unwrap_or_default();
            uses.push(std::mem::take(&mut self.uses));
        }
        errors.finish()?;
        let callees_first = dependencies::callees_first(&self.rules, &uses)?;
        effects::propagate(&mut self.rules, &uses, &callees_first);
        let all_uses = || uses.iter().flatten().chain(&outside_functions);
        effects::check_restrictions(&self.rules, all_uses())?;
        records::mark_made(&mut self.rules, all_uses())?;
        self.refuse_changing_tiles()?;
        self.first_values.order_by_key(|(variable, _)| *variable);
        self.rules.first_values = dependencies::first_values(&self.rules, &self.first_values, &uses)?;
        hidden::assign_keys(&mut self.rules)?;
        let warnings = hidden::warnings(&self.rules, &self.definitions, all_uses());
        self.rules.warnings.extend(warnings);
        self.warn_of_unraised_events(all_uses());
        Ok(())
    }
}
