//! A monster's legendary actions, in the order in which it tries them.

use serde_json::Value;

use super::{Repertoire, noted, ranked, read};
use crate::monsters::block::{Feature, Section};
use crate::monsters::convert::action::{self, Action};
use crate::monsters::convert::multiattack;
use crate::monsters::convert::omissions::Omissions;
use crate::monsters::convert::revised::{casting, turns};
use crate::monsters::convert::table::{Table, put};
use crate::monsters::limit::Limit;
use crate::pattern::pattern;

impl Repertoire<'_> {
    /// Those that cast a spell are in `unit` already, and are taken out of it.
    pub fn legendary_actions(&self, magical: bool, unit: &mut Table, left_out: &mut Omissions) -> Vec<Value> {
        let block = self.block;
        // A shapechanger's form has the legendary actions of all its forms, and the attacks of only one.
        let is_of_other_form =
            |it: &Feature| block.name.ends_with(" Form") && pattern!(r"^the \w+ makes one ").is_match(&it.text);
        let mut approaches = Vec::new();
        let taken = block.section(Section::Legendary).filter(|feature| casting::read(feature, block).is_none());
        let legendary = ranked(taken, |feature| {
            let mut action = self.legendary(feature, magical).or_else(|| action::power(feature, block));
            if block.is_revised {
                action = action.map(|action| turns::as_legendary(action, feature));
                approaches
                    .extend(action.as_ref().and_then(|action| turns::approach(feature, action)).map(Value::Object));
            }
            if action.is_none() && is_of_other_form(feature) { None } else { noted(action, feature, block, left_out) }
        });
        // A spell's worth is not known here. One that is allowed only once a round is taken to be the best choice.
        let spells = unit.shift_remove("legendary_actions").and_then(|spells| spells.as_array().cloned());
        let (rare, usual): (Vec<_>, Vec<_>) = spells.into_iter().flatten().partition(|it| it.get("recharge").is_some());
        [rare, legendary, approaches, usual].concat()
    }

    /// A legendary action has its own effect, or else is one use of an ordinary action.
    fn legendary(&self, feature: &Feature, magical: bool) -> Option<Action> {
        read(feature, self.block, magical).or_else(|| {
            let text = &feature.text[pattern!(r"\b(?:makes|uses|attacks) ").find(&feature.text)?.start()..];
            let plans = multiattack::read(text, &self.names, None).plans;
            let routines = plans.iter().flatten().flat_map(|step| [self.chosen(step, false), self.chosen(step, true)]);
            let routine = routines
                .rev()
                .filter(|routine| !routine.is_empty())
                .max_by(|a, b| self.worth(a).total_cmp(&self.worth(b)))?;
            let mut action = self.get(routine[0]).filter(|action| !action.is_limited)?.clone();
            let mut keys = action.keys();
            put(&mut keys, "count", (routine.len() > 1).then_some(routine.len()));
            (action.near, action.far, action.unread) = (Some(keys), None, vec!["regains".into()]);
            action.is_by_clauses = false;
            action.under(Limit::of(feature))
        })
    }
}
