//! What a player that plays best says of a choice, whether it solves or searches.

/// One choice in a fight.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    pub decision: usize,
    pub side: usize,
    /// What each option is. The first is the default. See [`Draft::option_name`](crate::Draft::option_name).
    pub keys: &'a [i64],
    /// What each is worth to the side that chooses: a score from 0 to 1, or a [payoff](crate::Ending::payoff) where the
    /// play is for a measure. It is empty if they were not weighed.
    pub scores: &'a [f64],
    /// How likely each was to be taken. It is empty where the side sees all, and so need not mix.
    pub chances: &'a [f64],
    /// Where it may mix, a hash of all that it goes by.
    pub situation: u64,
    /// The place of the option that is taken.
    pub taken: usize,
}

/// An option that a side takes only if it has no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ban {
    pub side: usize,
    pub decision: usize,
    pub key: i64,
}
