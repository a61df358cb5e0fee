//! Events, and the traits that handle them.
//!
//! A *trait* is declared once. A *bearer*, which is a unit, a side or a record, has *copies* of it. Three kinds of record
//! stand for these:
//!
//! | Record | A row is | Fields |
//! |---|---|---|
//! | `trait` | Any trait with its stats, as a scenario lists it or `give` takes it | Its name, its number, and the stats that all traits share |
//! | A trait's `stats` | The same, once its number is known | Those, and then its own stats |
//! | A trait's `copies` | What one bearer has | The same again, and then its variables |
//!
//! Each starts with the fields of the one above, so one [`Datum`] serves for the first two.

use serde::{Deserialize, Serialize};

use super::{Expr, Rules};
use crate::datum::Datum;
use crate::diagnostic::Span;
use crate::types::{RecordId, Type};

/// Where the built-in fields of a trait stand.
pub mod trait_field {
    pub const NAME: usize = 0;
    /// Its place among the traits of the rules. No scenario and no rule can name it.
    pub const NUMBER: usize = 1;
    pub const BUILT_IN: usize = 2;
}

/// What a record is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordKind {
    #[default]
    Plain,
    AnyTrait,
    TraitStats(usize),
    TraitCopies(usize),
    Event(usize),
    /// Its rows are the cells of the map.
    Cell,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trait {
    /// What scenarios and replays call it.
    pub name: String,
    pub doc: String,
    pub span: Span,
    pub bearer: RecordId,
    pub stats: RecordId,
    pub copies: RecordId,
    pub innate: Option<Innate>,
    pub stacking: Stacking,
    /// The stat that counts down, if it `lasts`.
    pub duration: Option<usize>,
    /// The variable of a copy that says who gave it. A record's traits have none.
    pub source: Option<usize>,
    /// Each stat that changes in a fight, and its place among [`Rules::carried`]. A `trait` that is made of a copy takes
    /// those values along. Traits share the places, so that a `trait` stays small however many there are.
    pub carried: Vec<(usize, usize)>,
    /// Functions that take a copy and its bearer.
    pub on_gain: Vec<usize>,
    pub on_loss: Vec<usize>,
}

/// A trait's `where`. A bearer that meets it has a copy while it has no other.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Innate {
    /// A function from a bearer to a bool.
    pub condition: usize,
    /// The constant with the stats of that copy.
    pub stats: usize,
}

/// What happens when a bearer is given a trait that it has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stacking {
    /// The old copy is lost, unless it would outlast the new.
    Renew,
    Never,
    /// These stats are added to the old copy's, within their ranges.
    By(Vec<usize>),
    /// It can have this many copies.
    Apart(i64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub record: RecordId,
    /// Whether its handlers only answer, with no roll and no change to the fight.
    pub is_question: bool,
    /// The fields that a handler can change. The last is `cancelled`.
    pub changing: Vec<usize>,
    /// In the order that they run. Each gives the event as it leaves it.
    pub handlers: Vec<Handler>,
    /// Those that count durations down. They run last, even if the event is cancelled, and give nothing.
    pub countdowns: Vec<Handler>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Handler {
    /// It takes a copy, its bearer and the event, or outside a trait only the event.
    pub function: usize,
    pub owner: Option<usize>,
    /// The field of the event that is its bearer. Without one, it runs for every active bearer.
    pub role: Option<usize>,
}

/// `give(bearer, Poisoned(amount = 2), source = u)`. Its parts are worked out in this order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gift {
    pub bearer: Expr,
    pub value: Expr,
    /// Which trait that is, if the text says. Only then can it have `stats`, and only otherwise a `duration`.
    pub known: Option<usize>,
    pub stats: Vec<(usize, Expr)>,
    pub duration: Option<Expr>,
    /// An optional unit.
    pub source: Expr,
}

impl Event {
    pub fn cancelled(&self) -> usize {
        self.changing[self.changing.len() - 1]
    }
}

impl Rules {
    /// How many events can be under way at once, unless the rules say.
    pub const USUAL_EVENT_DEPTH: usize = 5;

    /// Only rules that declare a trait have this type.
    pub fn trait_type(&self) -> Option<Type> {
        self.any_trait.map(Type::Record)
    }

    /// How many fields every trait starts with. They stay as the rules declare them.
    pub fn shared_trait_fields(&self) -> usize {
        self.any_trait.map_or(0, |any| self.record(any).fields.len())
    }

    pub fn is_trait(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Record(id) if Some(id) == self.any_trait)
    }

    /// Which trait a value of the type `trait` is, unless it is a name that only a library can explain.
    pub fn trait_of(&self, datum: &Datum) -> Option<usize> {
        match (datum, datum.parts().get(trait_field::NUMBER)) {
            (Datum::Named(name), _) => self.traits.iter().position(|known| known.name == **name),
            (_, Some(&Datum::Int(number))) => Some(number as usize),
            _ => None,
        }
    }

    /// The record whose stats `datum` has. For a trait that is written out, that is the trait's own.
    pub fn record_of(&self, id: RecordId, datum: &Datum) -> RecordId {
        match datum {
            Datum::Parts(_) if Some(id) == self.any_trait => {
                self.trait_of(datum).map_or(id, |number| self.traits[number].stats)
            }
            _ => id,
        }
    }

    /// The records that a scenario or a library can describe.
    pub fn describable_records(&self) -> impl DoubleEndedIterator<Item = RecordId> + Clone {
        let declared = (RecordId::PARAMS.0 + 1..self.records.len()).map(RecordId);
        declared.filter(|&id| matches!(self.record(id).kind, RecordKind::Plain | RecordKind::AnyTrait))
    }
}
