//! Lowers the choice of a side that plays best: lists the distinct options, with the default first, and picks one.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Expr, ExprKind, Owner, Reduction};
use warodds_lang::types::Type;

use super::Lowering;
use super::decisions::Choosing;
use super::rows::Store;
use super::values::Value;
use crate::program::Secrecy;
use crate::program::bounds::Bounds;
use crate::program::op::{ArrayId, Choice, NONE_KEY, Op, Operator, Reg};

/// The options so far.
struct Menu<'t> {
    /// The type of the choice, which may be optional.
    ty: &'t Type,
    values: Vec<ArrayId>,
    keys: ArrayId,
    count: Reg,
    /// Where the hashes start among the keys, if anything is hidden. See [`Choice`].
    hashes: Option<i64>,
}

impl Lowering<'_> {
    pub(super) fn unscripted(&mut self, choosing: Choosing) -> Result<Value> {
        let default = self.expression(choosing.default)?;
        let Some(owner) = choosing.owner.filter(|_| !self.setup.best.is_empty()) else { return Ok(default) };
        let default = self.snapshot(default);
        let [who, side] = self.owner_and_side(owner)?;
        let best = (0..self.setup.sides.len()).map(|side| self.setup.best.contains(&side).into());
        let best = self.builder.table(best.collect());
        let plays_best = self.builder.lookup(best, side);
        let pick = |this: &mut Self| this.pick_best(choosing, &default, (owner, who, side));
        let taken = self.either(plays_best, &choosing.default.ty, pick, |_| Ok(default.clone()))?;
        self.show_choice(choosing, &taken, [who, side]).map(|()| taken)
    }

    pub(super) fn owner_and_side(&mut self, owner: &Owner) -> Result<[Reg; 2]> {
        let who = self.word(&owner.who)?;
        let who = self.builder.snapshot(who);
        Ok([who, if owner.who.ty == Type::UNIT { self.builder.lookup(self.lookups.side_of, who) } else { who }])
    }

    fn hides(&self) -> bool {
        self.builder.frame.secrecy != Secrecy::Open
    }

    fn pick_best(
        &mut self,
        choosing: Choosing,
        default: &Value,
        (owner, who, side): (&Owner, Reg, Reg),
    ) -> Result<Value> {
        let choose = |this: &mut Self, keys, count| {
            this.describe_situation(owner, [who, side])?;
            let choice = |to| Op::Choose(Choice { to, decision: choosing.decision as u32, side, keys, count });
            Ok(this.builder.effect(Bounds::new(0, this.builder.bounds(count).high.max(2) - 1), choice))
        };
        // A plain yes or no is the commonest choice, and the solver comes to it very often.
        if choosing.default.ty == Type::Bool && self.has_both_bools(choosing.options) && !self.hides() {
            let (keys, other) = (self.scratch(&[Bounds::BOOL], 2)[0], self.builder.not(default.word()));
            let [first, second, count] = [0, 1, 2].map(|number| self.builder.constant(number));
            self.builder.store(keys, first, default.word());
            self.builder.store(keys, second, other);
            let place = choose(self, keys, count)?;
            return Ok(self.builder.load(keys, place).into());
        }
        let Menu { values, keys, count, ty, hashes } = self.menu(choosing, default, owner.may_pass)?;
        let one = self.builder.constant(1);
        // To have one option here and two there would show a player something, so then it is asked all the same.
        let is_real = if self.hides() { one } else { self.builder.binary(Operator::Less, one, count) };
        if let Some(start) = hashes {
            let (view, start) = (self.view_of(side), self.builder.constant(start));
            let question = self.hash_of(choosing.decision as i64, &[who, view]);
            self.builder.store(keys, start, question);
            self.builder.frame.choice_spans.insert(keys, choosing.span);
        }
        let picked = |this: &mut Self| {
            choose(this, keys, count).map(|place| this.read_row(&Store::of_arrays(&values), place, ty))
        };
        self.either(is_real, ty, picked, |_| Ok(default.clone()))
    }

    fn has_both_bools(&self, options: &Expr) -> bool {
        let ExprKind::Constant(id) = options.kind else { return false };
        let items = self.rules.constants.get(id).filter(|_| matches!(options.ty, Type::List(_)));
        items.is_some_and(
            |(_, items)| matches!(items.parts(), [Datum::Bool(first), Datum::Bool(second)] if first != second),
        )
    }

    fn menu<'t>(&mut self, choosing: Choosing<'t>, default: &Value, may_pass: bool) -> Result<Menu<'t>> {
        // Options that are only narrowed need no list of their own.
        let query = match &choosing.options.kind {
            ExprKind::Query(Reduction::List, query) if query.keys.is_empty() && query.value.is_none() => Some(&**query),
            _ => None,
        };
        let (options, ty) = (query.map_or(choosing.options, |query| &query.source), &choosing.default.ty);
        let (item, source) = (ty.present(), self.expression(options)?);
        let most = if let Type::Bag(_) = options.ty { self.kinds(item) } else { self.len(&source, &options.ty)? };
        let most = if options.ty == Type::Range { self.bounded_len(most, options.span) } else { most };
        let room = self.builder.bounds(most).high + 1 + i64::from(may_pass);
        let values = self.scratch(&self.word_bounds(ty), room);
        let (is_own_key, hashes) = (item == ty && !item.can_be_named(), self.hides().then_some(room));
        let keys = match hashes {
            Some(_) => self.scratch(&[Bounds::ANY], 2 * room + 1)[0],
            None if is_own_key => values[0],
            None => self.scratch(&[Bounds::ANY], room)[0],
        };
        let menu = Menu { ty, values, keys, count: self.builder.variable_from(Bounds::new(0, room), 0), hashes };
        self.add_option(&menu, default);
        if may_pass {
            self.when(default.word(), |this| {
                let none = this.placeholder(ty);
                this.add_option(&menu, &none);
                Ok(())
            })?;
        }
        // Only a list can have an item twice.
        let may_repeat = matches!(options.ty, Type::List(_));
        let offer = |this: &mut Self, value: Value| {
            let is_offered = match query {
                Some(query) => this.keeps(query, &value)?,
                None => this.builder.constant(1),
            };
            this.when(is_offered, |this| {
                let value = if item == ty { value } else { Value::optional(this.builder.constant(1), &value) };
                let is_known = if may_repeat { this.is_on_menu(&menu, &value)? } else { this.is_same(&value, default) };
                let is_new = this.builder.not(is_known);
                this.when(is_new, |this| {
                    this.add_option(&menu, &value);
                    Ok(())
                })
            })
        };
        if let Type::Bag(_) = options.ty {
            self.count_up(most, &mut |this, kind, _| {
                let copies = this.copies(source.list(), kind);
                let is_held = this.builder.is_positive(copies);
                this.when(is_held, |this| {
                    let value = this.of_kind(kind, item);
                    offer(this, value)
                })
            })?;
        } else {
            self.each(&source, &options.ty, item, &mut |this, value, _| offer(this, value))?;
        }
        Ok(menu)
    }

    fn add_option(&mut self, menu: &Menu, value: &Value) {
        let item = menu.ty.present();
        let (is_there, inner) = if item == menu.ty { (self.builder.constant(1), value.clone()) } else { value.split() };
        let (key, none) = (self.printed_words(&inner, item).word(), self.builder.constant(NONE_KEY));
        let key = self.builder.select(is_there, key, none);
        self.store_row(&menu.values, menu.count, value.words());
        if menu.keys != menu.values[0] {
            self.builder.store(menu.keys, menu.count, key);
        }
        if let Some(start) = menu.hashes {
            let place = self.builder.binary_with(Operator::Add, menu.count, start + 1);
            let hash = self.hash_of_value(value, menu.ty);
            self.builder.store(menu.keys, place, hash);
        }
        self.builder.increment(menu.count);
    }

    fn is_same(&mut self, value: &Value, other: &Value) -> Reg {
        let mut is_same = self.builder.constant(1);
        for (&word, &other) in value.words().iter().zip(other.words()) {
            let is_equal = self.builder.binary(Operator::Equal, word, other);
            is_same = self.builder.binary(Operator::Min, is_same, is_equal);
        }
        is_same
    }

    fn is_on_menu(&mut self, menu: &Menu, value: &Value) -> Result<Reg> {
        let found = self.builder.variable_from(Bounds::BOOL, 0);
        self.count_up(menu.count, &mut |this, place, _| {
            let other = this.read_row(&Store::of_arrays(&menu.values), place, menu.ty);
            let is_same = this.is_same(value, &other);
            let so_far = this.builder.binary(Operator::Max, found, is_same);
            this.builder.assign(found, so_far);
            Ok(())
        })?;
        Ok(found)
    }
}
