//! Goes through the code once, with every call filled in, and notes how its values flow.

use super::address;
use super::flow::{Flow, Node, SECRET};
use crate::diagnostic::Result;
use crate::rules::*;

/// A game that is small enough to solve comes nowhere near these.
const MOST_NODES: usize = 500_000;
const DEEPEST: usize = 400;

pub fn trace(rules: &Rules) -> Result<Flow> {
    let mut flow = Flow::default();
    let (running, frame) = (flow.node([]), Frame::default());
    let mut tracer = Tracer {
        rules,
        flow,
        frame,
        calls: Vec::new(),
        conditions: Vec::new(),
        running,
        depth: 0,
        has_given_up: false,
    };
    tracer.first_values();
    tracer.in_frame(&rules.battle, &[]);
    if tracer.has_given_up {
        return Err(rules.battle_span.error("these rules are too large to work out what their secrets hide"));
    }
    Ok(tracer.flow)
}

/// One call.
#[derive(Default)]
struct Frame {
    /// Each with how many conditions it was declared under.
    locals: Vec<(Node, usize)>,
    result: (Node, usize),
    /// That the code runs at each `return` so far, and at each `break` or `continue` of the innermost loop.
    returns: Vec<Node>,
    breaks: Vec<Node>,
    in_hand: Vec<(usize, [Node; 2])>,
}

struct Tracer<'a> {
    rules: &'a Rules,
    flow: Flow,
    frame: Frame,
    /// The functions under way. A handler can lead to itself.
    calls: Vec<usize>,
    /// Those that the code is inside, its callers' too.
    conditions: Vec<Node>,
    /// That the code runs at all.
    running: Node,
    depth: usize,
    has_given_up: bool,
}

impl Tracer<'_> {
    fn hinted_by(&mut self, from: impl IntoIterator<Item = Node>) -> Node {
        let node = self.flow.node([]);
        self.flow.hints.extend(from.into_iter().map(|from| [from, node]));
        node
    }

    fn roll(&mut self, from: impl IntoIterator<Item = Node>) -> Node {
        let node = self.hinted_by(from);
        self.flow.rolls.push(node);
        node
    }

    fn bind(&mut self, local: usize, value: Node) {
        let own = (self.flow.node([value]), self.conditions.len());
        self.frame.locals.resize(local, own);
        self.frame.locals.push(own);
    }

    /// One of these can be a choice.
    fn first_values(&mut self) {
        let globals = self.rules.globals.iter().map(|global| (&global.initial, global.is_secret));
        let fields =
            self.rules.records.iter().flat_map(|record| &record.fields).filter_map(|field| match &field.kind {
                FieldKind::Var(initial) => Some((initial, field.is_secret)),
                _ => None,
            });
        for (initial, _) in globals.chain(fields).filter(|&(_, is_secret)| is_secret) {
            self.bind(0, self.running);
            let value = self.expression(initial);
            self.flow.secrets.push((value, Vec::new()));
        }
    }

    fn in_frame(&mut self, body: &Block, arguments: &[Node]) -> Node {
        let (result, running, choices) = (self.flow.node([]), self.running, self.flow.choices.len());
        let outer =
            std::mem::replace(&mut self.frame, Frame { result: (result, self.conditions.len()), ..Frame::default() });
        arguments.iter().enumerate().for_each(|(local, &value)| self.bind(local, value));
        self.block(body);
        let own = std::mem::replace(&mut self.frame, outer);
        // What a function has in hand matters to a player only while a choice is made.
        if self.flow.choices.len() > choices {
            self.flow.in_hand.extend(own.in_hand);
        }
        self.running = running;
        result
    }

    fn call(&mut self, function: usize, arguments: &[Node]) -> Node {
        if self.calls.contains(&function) {
            return self.flow.node(arguments.iter().copied());
        }
        self.calls.push(function);
        let result = self.in_frame(&self.rules.functions[function].body, arguments);
        self.calls.pop();
        result
    }

    /// Gives the event as they leave it.
    fn handle(&mut self, event: &Event, value: Node) -> Node {
        event.handlers.iter().chain(&event.countdowns).fold(value, |value, handler| {
            let innate = handler.owner.and_then(|owner| self.rules.traits[owner].innate);
            let holds = innate.map_or(value, |innate| self.call(innate.condition, &[value]));
            let arguments = vec![value; self.rules.functions[handler.function].parameters.len()];
            let running = self.running;
            if innate.is_some() {
                self.running = self.hinted_by([running, holds]);
            }
            let left = self.call(handler.function, &arguments);
            self.running = running;
            self.flow.node([value, left])
        })
    }

    fn under<T>(&mut self, condition: Node, trace: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, jumps) = (self.running, [self.frame.returns.len(), self.frame.breaks.len()]);
        self.running = self.hinted_by([outer, condition]);
        self.conditions.push(condition);
        let traced = trace(self);
        self.conditions.pop();
        // What follows runs only if none of those jumps is taken.
        let jumps = [&self.frame.returns[jumps[0]..], &self.frame.breaks[jumps[1]..]].concat();
        self.running = self.hinted_by(jumps.into_iter().chain([outer]));
        traced
    }

    fn repeat(&mut self, condition: Node, body: &Block) {
        self.under(condition, |this| {
            let (start, outer) = (this.running, std::mem::take(&mut this.frame.breaks));
            this.block(body);
            this.flow.hints.push([this.running, start]);
            this.frame.breaks = outer;
        });
    }

    /// A value that the function keeps, or goes by.
    fn held(&mut self, expr: &Expr) -> Node {
        let value = self.expression(expr);
        self.frame.in_hand.push((address(expr), [value, self.running]));
        value
    }

    fn set(&mut self, (local, conditions): (Node, usize), value: Node) {
        self.flow.values.extend(self.conditions[conditions..].iter().chain([&value]).map(|&from| [from, local]));
        self.flow.hints.push([self.running, local]);
    }

    fn is_secret(&self, variable: &Variable) -> bool {
        match *variable {
            Variable::Local(_) => false,
            Variable::Global(global) => self.rules.globals[global].is_secret,
            Variable::Field(_, record, field) => self.rules.record(record).fields[field].is_secret,
        }
    }

    /// Gives what the place holds, and what picks the part of it.
    fn locate(&mut self, place: &Place) -> [Node; 2] {
        let variable = match &place.variable {
            Variable::Local(local) => self.frame.locals[*local].0,
            Variable::Global(_) => self.flow.node([]),
            Variable::Field(owner, ..) => self.expression(owner),
        };
        let indexes = self.all(place.indexes());
        let indexes = self.flow.node(indexes);
        [if self.is_secret(&place.variable) { SECRET } else { self.flow.node([variable, indexes]) }, indexes]
    }

    /// Gives what the place holds.
    fn write(&mut self, place: &Place, values: &[Expr], is_draw: bool) -> Node {
        let is_local = matches!(place.variable, Variable::Local(_));
        let values = Vec::from_iter(values.iter().map(|it| if is_local { self.held(it) } else { self.expression(it) }));
        let [held, indexes] = self.locate(place);
        let mut value = self.flow.node(values.into_iter().chain([indexes]));
        if is_draw {
            value = self.roll([value, held]);
        }
        match place.variable {
            Variable::Local(local) => self.set(self.frame.locals[local], value),
            _ if self.is_secret(&place.variable) => self.flow.secrets.push((value, self.conditions.clone())),
            _ => {}
        }
        self.flow.node([held, value])
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            match statement {
                Statement::Let { local, value, .. } => {
                    let value = self.held(value);
                    self.bind(*local, value);
                }
                Statement::Assign { place, value, .. } => _ = self.write(place, std::slice::from_ref(value), false),
                Statement::If(condition, yes, no) => {
                    let condition = self.held(condition);
                    self.under(condition, |this| [yes, no].map(|block| this.block(block)));
                }
                Statement::While(condition, body) => {
                    let condition = self.held(condition);
                    self.repeat(condition, body);
                }
                Statement::For(query, body) => {
                    let items = self.query(query);
                    self.bind(query.item, items);
                    self.repeat(items, body);
                }
                Statement::Rounds { limit, body, at_limit, .. } => {
                    let limit = Vec::from_iter(limit.iter().map(|limit| self.held(limit)));
                    let limit = self.flow.node(limit);
                    self.repeat(limit, body);
                    at_limit.iter().for_each(|block| self.block(block));
                }
                Statement::Together(body, _) => self.block(body),
                Statement::Return(value) => {
                    let value = self.all(value);
                    let value = self.flow.node(value);
                    self.set(self.frame.result, value);
                    self.frame.returns.push(self.running);
                }
                Statement::Break | Statement::Continue => self.frame.breaks.push(self.running),
                // Everybody sees that a fight goes on, so `win` hides nothing that follows.
                _ => drop(self.all(statement.expressions())),
            }
        }
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Node> {
        exprs.into_iter().map(|expr| self.expression(expr)).collect()
    }

    fn query(&mut self, query: &Query) -> Node {
        let source = self.held(&query.source);
        self.bind(query.item, source);
        let clauses = self.under(source, |this| this.all(query.clauses()));
        self.flow.node(clauses.into_iter().chain([source]))
    }

    fn expression(&mut self, expr: &Expr) -> Node {
        self.has_given_up |= self.flow.nodes > MOST_NODES || self.depth > DEEPEST;
        if self.has_given_up {
            return SECRET;
        }
        self.depth += 1;
        let value = self.value_of(expr);
        self.depth -= 1;
        if expr.is_roll() && !matches!(expr.kind, ExprKind::Change(..)) { self.roll([value]) } else { value }
    }

    fn value_of(&mut self, expr: &Expr) -> Node {
        let parts = match &expr.kind {
            ExprKind::Local(local) => vec![self.frame.locals[*local].0],
            ExprKind::Let(local, value, body) => {
                let value = self.expression(value);
                self.bind(*local, value);
                vec![self.expression(body)]
            }
            ExprKind::Read(place) => vec![self.locate(place)[0]],
            ExprKind::Change(_, place, _, arguments) => vec![self.write(place, arguments, expr.is_roll())],
            ExprKind::If(condition, ..) | ExprKind::OrElse(condition, _) => {
                let condition = self.expression(condition);
                let others = self.under(condition, |this| this.all(expr.parts().into_iter().skip(1)));
                [others, vec![condition]].concat()
            }
            ExprKind::Call(function, arguments) => {
                let arguments = Vec::from_iter(arguments.iter().map(|argument| self.held(argument)));
                vec![self.call(*function, &arguments)]
            }
            ExprKind::Raise(event, value) => {
                let value = self.held(value);
                vec![self.handle(&self.rules.events[*event], value)]
            }
            ExprKind::Give(_) | ExprKind::Builtin(Builtin::Lose(_) | Builtin::LoseCopy(_), _) => {
                let parts = self.all(expr.parts());
                let value = self.flow.node(parts);
                for &function in self.rules.traits.iter().flat_map(|it| it.on_gain.iter().chain(&it.on_loss)) {
                    self.call(function, &[value; 2]);
                }
                vec![value]
            }
            ExprKind::Query(_, query) => vec![self.query(query)],
            ExprKind::Choose { decision, owner: Some(_), .. } => {
                // Of all that goes into a choice, others can see only what comes of it.
                self.under(SECRET, |this| this.all(expr.parts()));
                let choice = self.flow.node([]);
                self.flow.choices.push((choice, expr.span, *decision));
                vec![choice]
            }
            _ => self.all(expr.parts()),
        };
        self.flow.node(parts)
    }
}
