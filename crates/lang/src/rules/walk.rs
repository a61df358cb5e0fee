//! Goes through the parts of a block or an expression.

use super::*;

/// At any depth, each before those inside it.
pub fn statements_in(block: &Block) -> Vec<&Statement> {
    block.iter().flat_map(|it| [it].into_iter().chain(it.blocks().into_iter().flat_map(statements_in))).collect()
}

impl Statement {
    fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(_, yes, no) => vec![yes, no],
            Self::While(_, body) | Self::For(_, body) | Self::Together(body, _) => vec![body],
            Self::Rounds { body, at_limit, .. } => [body].into_iter().chain(at_limit).collect(),
            _ => Vec::new(),
        }
    }

    /// Its own, and not those of its blocks or its messages.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Let { value, .. } | Self::Evaluate(value) => vec![value],
            Self::Assign { place, value, .. } => place.parts().chain([value]).collect(),
            Self::Tally { unit, key, amount, .. } => [unit].into_iter().chain(key).chain([amount]).collect(),
            Self::If(condition, ..) | Self::While(condition, _) | Self::Require(condition, _) => vec![condition],
            Self::For(query, _) => [&query.source].into_iter().chain(query.clauses()).collect(),
            Self::Rounds { limit: value, .. } | Self::Return(value) | Self::End(value) => Vec::from_iter(value),
            Self::Together(..) | Self::Break | Self::Continue | Self::Log(..) => Vec::new(),
        }
    }
}

impl Expr {
    /// Whether it takes any luck of its own, apart from its parts and its calls.
    pub(crate) fn is_roll(&self) -> bool {
        use Builtin::*;
        match &self.kind {
            ExprKind::Builtin(builtin, _) => matches!(
                builtin,
                RollFace
                    | RollFaces
                    | Roll
                    | RollMany
                    | RollKeep(_)
                    | RollCount(_)
                    | RollDoubled
                    | Pool
                    | Chance
                    | Successes
            ),
            ExprKind::Change(change, ..) => matches!(change, Change::Draw | Change::DrawMany),
            ExprKind::Query(reduction, query) => *reduction == Reduction::Random || query.draws_lots,
            _ => false,
        }
    }

    /// The expressions directly inside it.
    pub(crate) fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Word(_) | ExprKind::Constant(_) | ExprKind::Local(_) => Vec::new(),
            ExprKind::Read(place) => place.parts().collect(),
            ExprKind::Stat(part, ..) | ExprKind::Raise(_, part) => vec![part],
            ExprKind::Give(gift) => {
                let stats = gift.stats.iter().map(|(_, value)| value);
                [&gift.bearer, &gift.value, &gift.source].into_iter().chain(stats).chain(&gift.duration).collect()
            }
            ExprKind::Let(_, first, second) | ExprKind::Index(first, second) | ExprKind::OrElse(first, second) => {
                vec![first, second]
            }
            ExprKind::Choose { options, default, owner, .. } => {
                [&**options, default].into_iter().chain(owner.as_ref().map(|owner| &owner.who)).collect()
            }
            ExprKind::List(parts) | ExprKind::Builtin(_, parts) | ExprKind::Call(_, parts) => parts.iter().collect(),
            ExprKind::Make(base, _, stats) => stats.iter().map(|(_, value)| value).chain([&**base]).collect(),
            ExprKind::Change(_, place, _, arguments) => arguments.iter().chain(place.parts()).collect(),
            ExprKind::If(condition, yes, no) => vec![condition, yes, no],
            ExprKind::Query(_, query) => query.clauses().chain([&query.source]).collect(),
        }
    }
}

impl Formula {
    /// The highest number among the units that it names.
    pub fn last_unit(&self) -> Option<usize> {
        fn last_in(expr: &Expr) -> Option<usize> {
            match expr.kind {
                ExprKind::Word(unit) if expr.ty == Type::UNIT => Some(unit as usize),
                _ => expr.parts().into_iter().filter_map(last_in).max(),
            }
        }
        last_in(&self.value).max(self.given.as_ref().and_then(|(given, _)| last_in(given)))
    }
}

impl Place {
    fn parts(&self) -> impl Iterator<Item = &Expr> {
        let owner = if let Variable::Field(owner, ..) = &self.variable { Some(&**owner) } else { None };
        owner.into_iter().chain(self.indexes())
    }

    pub fn indexes(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().filter_map(|step| if let Step::Entry(index) = step { Some(index) } else { None })
    }
}

impl Query {
    /// What is worked out for each item.
    pub fn clauses(&self) -> impl Iterator<Item = &Expr> {
        self.filter.iter().chain(self.keys.iter().map(|(key, _)| key)).chain(&self.weight).chain(&self.value)
    }
}

impl Rules {
    pub(crate) fn find_together(&self) -> bool {
        let bodies = self.functions.iter().map(|function| &function.body).chain([&self.battle]);
        bodies.flat_map(statements_in).any(|statement| matches!(statement, Statement::Together(..)))
    }

    /// The stat of a unit that asks for a trait: the first that the trait's `where` reads, as `smite` is in
    /// `where bearer.smite and any(bearer.slots)`.
    pub fn switch_of(&self, declared: &Trait) -> Option<usize> {
        let condition = &self.functions[declared.innate.filter(|_| declared.bearer == RecordId::UNIT)?.condition];
        let [Statement::Return(Some(value))] = &condition.body[..] else { return None };
        let fields = &self.record(RecordId::UNIT).fields;
        let mut leftmost = std::iter::successors(Some(value), |expr| expr.parts().first().copied());
        leftmost.find_map(|expr| match expr.kind {
            ExprKind::Stat(_, RecordId::UNIT, stat) => Some(stat),
            ExprKind::Read(Place { variable: Variable::Field(_, RecordId::UNIT, twin), .. }) => {
                fields.iter().position(|field| field.twin == Some(twin))
            }
            _ => None,
        })
    }

    /// Whether working it out can change any variable.
    pub fn may_change(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Change(..) | ExprKind::Give(_) => true,
            ExprKind::Builtin(Builtin::Summon(_) | Builtin::Lose(_) | Builtin::LoseCopy(_), _) => true,
            ExprKind::Raise(event, _) if !self.events[event].is_question => true,
            ExprKind::Call(function, _) if self.functions[function].may_change() => true,
            _ => expr.parts().into_iter().any(|part| self.may_change(part)),
        }
    }
}
