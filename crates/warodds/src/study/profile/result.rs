//! Where a fight's work goes. Its JSON is these types, field for field.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::run::about::About;

/// Where the work of a fight goes. Work is counted in operations of the optimised program, for the mean fight.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Profile {
    /// The fights that were counted.
    pub runs: u64,
    /// Their seed.
    pub seed: u64,
    /// The work of one fight.
    pub work: f64,
    /// The operations that the program has.
    pub size: usize,
    /// The bytes of state that each fight starts by setting.
    pub memory: usize,
    /// The functions, handlers and events that have any code, with the most work of their own first.
    pub parts: Vec<ProfilePart>,
    /// The traits that have any code, with the most work first.
    pub traits: Vec<ProfileTrait>,
    /// What to know before trusting it.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) about: Arc<About>,
}

/// A function, a handler or an event.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ProfilePart {
    /// Such as `strike`, `Thorns on Hit` or `raise Hit`.
    pub name: String,
    /// The file and line that declare it, unless it is an event.
    pub place: Option<String>,
    /// How often it runs. A call whose answer is known before the fight does not.
    pub calls: f64,
    /// Its work without what it calls. That of an event is finding its handlers.
    pub own_work: f64,
    /// Its work with all that it calls.
    pub work: f64,
    /// Its own operations, in all the places where it is filled in.
    pub size: usize,
}

/// All the handlers of one trait.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ProfileTrait {
    /// Its name.
    pub name: String,
    /// Their work with all that they call, but for the handlers of other traits.
    pub work: f64,
}
