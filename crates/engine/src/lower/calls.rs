//! Calls: each is filled in where it stands, or goes to a copy of the function that many calls share.
//!
//! Filled in, a call folds whatever its arguments fix, so that is how small rules are lowered. Once a program is large,
//! a function that has a large copy already is filled in only where its arguments make it small. If a program is known
//! beforehand to be large, the calls that are [made most often](super::inlining) are filled in.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::Expr;
use warodds_lang::types::Type;

use super::Lowering;
use super::context::Context;
use super::inlining::{CallCounts, CallSites};
use super::loops::Exits;
use super::probes::Interface;
use super::rows::{Store, row_type};
use super::values::{Binding, Join, List, Value};
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Label, Scope, Statement};
use crate::program::notes::{CallId, HeldTrait};
use crate::program::op::{FunctionId, Op, Reg, TableId};

/// The function being filled in, or the battle.
pub struct Call {
    pub locals: Vec<Binding>,
    pub exit: Label,
    pub returns: Type,
    pub result: Join,
    /// The builder's depth at the top of its body.
    pub depth: usize,
    /// The innermost loop of the rules, for `break` and `continue`.
    pub innermost: Option<Exits>,
    /// For the [scenes](super::scenes) of a handler.
    pub held: Option<HeldTrait>,
    pub is_handler: bool,
}

impl Call {
    pub fn new(exit: Label, returns: Type, locals: Vec<Binding>) -> Self {
        let (result, depth) = (Join::default(), usize::MAX);
        Self { locals, exit, returns, result, depth, innermost: None, held: None, is_handler: false }
    }
}

#[derive(Default)]
pub struct Calls {
    /// Sharing waits until every variable has its registers.
    pub may_share: bool,
    /// The handlers that the code being lowered is inside, outermost first.
    pub handlers: Vec<usize>,
    /// The most that were nested in the call being lowered. It is past the rules' limit if one was refused.
    pub most_handlers: usize,
    /// A rough lowering notes these, and the real one may have the counts of them.
    pub sites: CallSites,
    pub counts: Option<Rc<CallCounts>>,
    has_large_copy: FxHashSet<usize>,
    /// The calls that were tried, and came out large: each function, and all that was known of its arguments.
    came_out_large: FxHashSet<(usize, Vec<Known>)>,
    /// The calls with constant arguments that folded to a constant, each with how deep its handlers went.
    constants: FxHashMap<(usize, usize, Vec<i64>), (Value, usize)>,
    /// For each function of one unit that has been tried, its [table](super::unit_facts) if it has one.
    pub unit_facts: FxHashMap<usize, Option<TableId>>,
    shared: FxHashMap<Signature, Rc<Shared>>,
    /// The code of the shared copies. The fight itself will come before them, as function 0.
    pub functions: Vec<Block>,
    /// How many statements those have.
    pub size: usize,
}

/// The bounds of a value's words, and where it lies if it is a list.
type Known = (Option<Store>, Vec<Bounds>);

/// What the calls of one shared copy have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    function: usize,
    in_rounds: bool,
    /// Only a copy that meets the limit on nested handlers is bound to one depth.
    event_depth: Option<usize>,
    /// For each list among the arguments: whether it is part of the scenario's data, and the room that it needs.
    lists: Vec<(bool, i64)>,
}

struct Shared {
    id: FunctionId,
    /// Where it reads each argument. A list is first copied there, unless it is data.
    parameters: Vec<Value>,
    result: Value,
    /// Whether it ended the fight, if it can.
    ended: Option<Reg>,
    size: usize,
    /// How many levels deep it nests.
    depth: usize,
    /// How many handlers it nests, and how many it was inside when it was first called.
    handlers: usize,
    first_event_depth: usize,
}

impl Calls {
    /// Notes that the code goes so many handlers further in from here.
    pub fn nest_handlers(&mut self, more: usize) {
        self.most_handlers = self.most_handlers.max(self.handlers.len() + more);
    }

    /// The shared copies that run inside two handlers or more. Any handler might follow any other there, so counting
    /// every such chain would make rules with many abilities seem far larger than any fight finds them.
    pub fn reactions(&self) -> Vec<FunctionId> {
        self.shared.values().filter(|shared| shared.first_event_depth > 1).map(|shared| shared.id).collect()
    }

    /// The registers by which each function of the draft takes and gives values.
    pub fn interfaces(&self) -> Vec<Interface> {
        let words = |value: &Value| match value {
            Value::Words(words) => words.to_vec(),
            Value::List(list) => vec![list.start, list.len],
        };
        let mut interfaces: Vec<_> = (0..=self.functions.len()).map(|_| Interface::default()).collect();
        for Shared { id, parameters, result, ended, .. } in self.shared.values().map(Rc::as_ref) {
            let results = words(result).into_iter().chain(*ended).collect();
            interfaces[id.index()] = Interface { parameters: parameters.iter().flat_map(words).collect(), results };
        }
        interfaces
    }
}

/// Whether a list lies in the data, where it never changes and so needs no copy.
fn is_data(list: &List) -> bool {
    matches!(list.items, Store::Data(_))
}

impl Lowering<'_> {
    pub(super) fn call(&mut self, function: usize, arguments: &[Expr], span: Span) -> Result<Value> {
        let arguments = arguments.iter().map(|argument| self.expression(argument)).collect::<Result<Vec<_>>>()?;
        self.call_with(function, arguments, span)
    }

    /// How many handlers a call is inside, if that can matter to it.
    fn event_depth(&self, function: usize) -> usize {
        if self.rules.functions[function].raises { self.calls.handlers.len() } else { 0 }
    }

    pub(super) fn call_with(&mut self, function: usize, arguments: Vec<Value>, span: Span) -> Result<Value> {
        let words: Option<Vec<_>> = arguments.iter().map(|argument| self.known_words(argument)).collect();
        let Some(key) =
            words.filter(|_| self.calls.may_share).map(|words| (function, self.event_depth(function), words.concat()))
        else {
            let fact = self.unit_fact(function, &arguments)?;
            return fact.map_or_else(|| self.inline_or_share(function, arguments, span), Ok);
        };
        if let Some((value, handlers)) = self.calls.constants.get(&key).cloned() {
            self.calls.nest_handlers(handlers);
            return Ok(value);
        }
        let statements = self.builder.block.len();
        let (value, handlers) = self.counting_handlers(|this| this.inline_or_share(function, arguments, span))?;
        if self.builder.block.len() == statements && self.known_words(&value).is_some() {
            self.calls.constants.insert(key, (value.clone(), handlers));
        }
        Ok(value)
    }

    /// Also gives how many more handlers `lower` nested.
    fn counting_handlers<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, usize)> {
        let inside = self.calls.handlers.len();
        let outer = std::mem::replace(&mut self.calls.most_handlers, inside);
        let value = lower(self)?;
        let more = std::mem::replace(&mut self.calls.most_handlers, outer) - inside;
        self.calls.nest_handlers(more);
        Ok((value, more))
    }

    fn inline_or_share(&mut self, function: usize, arguments: Vec<Value>, span: Span) -> Result<Value> {
        if self.is_probing() && self.calls.may_share {
            return self.call_shared(function, &arguments, span);
        }
        let counts = self.calls.counts.as_ref().filter(|_| self.calls.may_share);
        let filled_in =
            |it: &Rc<CallCounts>| it.share_if_filled_in((span, function), self.context.share, self.sizes.small_call);
        if let Some(share) = counts.and_then(filled_in) {
            return self.within(Context { share, ..self.context }, |this| this.inline(function, arguments, Some(span)));
        }
        let counts_calls = counts.is_some();
        if (self.sizes.is_rough || counts_calls) && self.calls.may_share {
            let shared = self.shared_copy(function, &arguments)?;
            return match shared.size <= self.sizes.small_call {
                true => self.inline(function, arguments, Some(span)),
                false if counts_calls && shared.size <= 4 * self.sizes.small_call && self.has_constant(&arguments) => {
                    self.share_unless_small(function, &arguments, span)
                }
                false => self.call_shared(function, &arguments, span),
            };
        }
        let emitted = self.builder.emitted;
        if emitted < self.sizes.filled_in || !self.calls.may_share || !self.calls.has_large_copy.contains(&function) {
            let value = self.inline(function, arguments, Some(span))?;
            if self.builder.emitted - emitted > self.sizes.small_call {
                self.calls.has_large_copy.insert(function);
            }
            return Ok(value);
        }
        self.share_unless_small(function, &arguments, span)
    }

    /// A call with such an argument, as in `has(u, prone)`, may fold to much less than its shared copy.
    fn has_constant(&self, arguments: &[Value]) -> bool {
        arguments.iter().any(|argument| self.known_words(argument).is_some())
    }

    pub(super) fn share_unless_small(&mut self, function: usize, arguments: &[Value], span: Span) -> Result<Value> {
        match if self.is_probing() { None } else { self.inline_if_small(function, arguments, span)? } {
            Some(value) => Ok(value),
            None => self.call_shared(function, arguments, span),
        }
    }

    /// `span` is that of the call, unless many share this copy.
    pub(super) fn inline(&mut self, id: usize, arguments: Vec<Value>, span: Option<Span>) -> Result<Value> {
        let (function, noted) =
            (&self.rules.functions[id], if self.builder.notes.is_some() { arguments.clone() } else { Vec::new() });
        let arguments = arguments.into_iter().zip(&function.parameters);
        let locals = arguments.map(|(argument, (_, ty))| Binding::Fixed(self.marked_unit(argument, ty))).collect();
        let (since, exit) = (self.checkpoint(), self.builder.label());
        let call = Call { depth: self.builder.depth + 1, ..Call::new(exit, function.returns.clone(), locals) };
        let caller = std::mem::replace(&mut self.call, call);
        let in_scope = std::mem::take(&mut self.builder.in_scope);
        self.open_scene(function, &noted);
        let (mut body, ()) = self.capture(Block::new(), |this| this.block(&function.body))?;
        if matches!(body.last(), Some(Statement::Break(label)) if *label == exit) {
            body.pop();
        }
        self.close_scene(function, &mut body);
        self.builder.in_scope = in_scope;
        let result = std::mem::replace(&mut self.call, caller).result;
        let value = self.joined(result, &function.returns);
        if self.is_needless(since, &body, &value) {
            return Ok(self.without_code(since, value));
        }
        if !body.is_empty() {
            let note = self.note_site(id, span).or_else(|| self.note_call(id, &noted, &value, span));
            self.builder.push(Statement::Scope(exit, Scope::Call(note), body));
        }
        Ok(value)
    }

    fn note_site(&mut self, function: usize, span: Option<Span>) -> CallId {
        self.calls.sites.note((span.filter(|_| self.sizes.is_rough && self.marks.is_none())?, function))
    }

    /// By the rules' functions, that of the largest shared copy.
    pub(super) fn sizes_of_functions(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.rules.functions.len()];
        for (&Signature { function, .. }, shared) in &self.calls.shared {
            sizes[function] = shared.size.max(sizes[function]);
        }
        sizes
    }

    fn inline_if_small(&mut self, function: usize, arguments: &[Value], span: Span) -> Result<Option<Value>> {
        let known = arguments.iter().map(|argument| match argument {
            Value::Words(words) => (None, words.iter().map(|&word| self.builder.bounds(word)).collect()),
            Value::List(list) => {
                (Some(list.items.clone()), [list.start, list.len].map(|word| self.builder.bounds(word)).into())
            }
        });
        let (tried, emitted) = ((function, known.collect()), self.builder.emitted);
        if self.calls.came_out_large.contains(&tried) {
            return Ok(None);
        }
        let (block, value) =
            self.capture(Block::new(), |this| this.inline(function, arguments.to_vec(), Some(span)))?;
        if code::size(&block) <= self.sizes.small_call {
            self.builder.block.extend(block);
            return Ok(Some(value));
        }
        self.builder.emitted = emitted;
        self.calls.came_out_large.insert(tried);
        Ok(None)
    }

    /// The copy of a function that fits these arguments. It is lowered if there is none yet.
    #[inline(never)]
    fn shared_copy(&mut self, function: usize, arguments: &[Value]) -> Result<Rc<Shared>> {
        let mut signature =
            Signature { function, in_rounds: self.context.in_rounds, event_depth: None, lists: Vec::new() };
        for argument in arguments {
            if let Value::List(list) = argument {
                let room = (self.builder.bounds(list.len).high as u64).next_power_of_two();
                signature.lists.push((is_data(list), room as i64));
            }
        }
        let inside = self.calls.handlers.len();
        let fitting = self.calls.shared.get(&signature).filter(|it| inside + it.handlers <= self.rules.event_depth);
        let bound = || self.calls.shared.get(&Signature { event_depth: Some(inside), ..signature.clone() });
        match fitting.or_else(bound) {
            Some(shared) => Ok(shared.clone()),
            None => self.share(signature),
        }
    }

    #[inline(never)]
    fn call_shared(&mut self, function: usize, arguments: &[Value], span: Span) -> Result<Value> {
        let (declared, shared) = (&self.rules.functions[function], self.shared_copy(function, arguments)?);
        self.calls.nest_handlers(shared.handlers);
        self.effort.nest(shared.depth, span)?;
        for ((argument, parameter), (_, ty)) in arguments.iter().zip(&shared.parameters).zip(&declared.parameters) {
            self.pass(argument, parameter, ty)?;
        }
        let call = match self.note_site(function, Some(span)) {
            None => Statement::Call(shared.id),
            site => Statement::Scope(self.builder.label(), Scope::Call(site), vec![Statement::Call(shared.id)]),
        };
        self.builder.push(call);
        if let Some(ended) = shared.ended {
            self.builder.break_if(ended, self.context.battle_exit);
        }
        self.taken_out(shared.result.clone(), &declared.returns)
    }

    fn share(&mut self, mut signature: Signature) -> Result<Rc<Shared>> {
        let mut lists = signature.lists.iter().copied();
        let declared = self.rules.functions[signature.function].parameters.iter();
        let parameters: Vec<_> = declared.map(|(_, ty)| self.parameter(ty, &mut lists)).collect();
        let arguments = parameters.clone();

        let (exit, ended) = (self.builder.label(), self.builder.register(Bounds::BOOL));
        let share = self.calls.counts.as_ref().map_or(1.0, |counts| counts.share_if_shared(signature.function));
        let (emitted, context) =
            (self.builder.emitted, Context { battle_exit: exit, repeats: 1, share, is_folding: false, ..self.context });
        let lower = |this: &mut Self| {
            // Shared copies can multiply the work of a fight without any loop.
            this.builder.op(Op::Step { parts: 1 });
            this.inline(signature.function, arguments, None)
        };
        let lower = |this: &mut Self| this.within(context, |this| this.capture(Block::new(), lower));
        let (((mut body, result), depth), handlers) = self.counting_handlers(|this| this.measuring_depth(lower))?;
        self.builder.emitted = emitted;

        let ended = code::leaves(&body, exit).then_some(ended);
        if let Some(to) = ended {
            let [no, yes] = [0, 1].map(|value| Statement::Op(Op::Copy { to, from: self.builder.constant(value) }));
            body.push(no);
            body = vec![yes, Statement::Scope(exit, Scope::Plain, body)];
        }
        let size = code::size(&body);
        self.calls.size += size;
        self.calls.functions.push(body);
        let (id, inside) = (FunctionId(self.calls.functions.len() as u32), self.calls.handlers.len());
        let first_event_depth = self.event_depth(signature.function);
        let shared = Rc::new(Shared { id, parameters, result, ended, size, depth, handlers, first_event_depth });
        // The key is taken already if the function was shared while this copy was being lowered.
        let is_bound = inside + handlers > self.rules.event_depth || self.calls.shared.contains_key(&signature);
        signature.event_depth = is_bound.then_some(inside);
        self.calls.shared.insert(signature, shared.clone());
        Ok(shared)
    }

    fn parameter(&mut self, ty: &Type, lists: &mut impl Iterator<Item = (bool, i64)>) -> Value {
        let Some(item) = ty.item() else {
            return Value::of(self.word_bounds(ty).into_iter().map(|bounds| self.builder.register(bounds)));
        };
        let (is_data, room) = lists.next().expect("the signature has each list");
        let len = if let Type::Bag(_) = ty { self.kinds(item) } else { self.builder.register(Bounds::new(0, room)) };
        if is_data {
            let (rows, columns) = self.data.pool(item);
            let start = self.builder.register(Bounds::indexes(rows));
            return Value::List(List { items: Store::Data(columns), start, len });
        }
        let items = self.new_items(ty, room);
        Value::List(self.list_in(&items, len))
    }

    fn pass(&mut self, argument: &Value, parameter: &Value, ty: &Type) -> Result<()> {
        let (Value::List(argument), Value::List(parameter)) = (argument, parameter) else {
            self.builder.assign_all(parameter.words(), argument.words());
            return Ok(());
        };
        if let Type::List(_) = ty {
            self.builder.assign(parameter.len, argument.len);
        }
        if is_data(parameter) {
            self.builder.assign(parameter.start, argument.start);
            return Ok(());
        }
        self.discard(&parameter.items);
        self.copy_list(argument, row_type(ty), &parameter.items)
    }

    /// A copy of a shared function's result, which the next call of it would overwrite.
    fn taken_out(&mut self, result: Value, ty: &Type) -> Result<Value> {
        Ok(match result {
            Value::List(list) if is_data(&list) => {
                Value::List(List { start: self.builder.copy(list.start), len: self.builder.copy(list.len), ..list })
            }
            Value::List(_) => self.copied(result, ty)?,
            Value::Words(words) => Value::of(words.into_iter().map(|word| self.builder.copy(word))),
        })
    }
}
