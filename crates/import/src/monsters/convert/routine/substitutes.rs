//! What takes the place of one of a routine's attacks now and then: a power, a spell, a charge or another attack.

use serde_json::{Value, json};

use super::Repertoire;
use crate::monsters::block::Feature;
use crate::monsters::convert::multiattack::Multiattack;
use crate::monsters::convert::revised::casting;
use crate::monsters::convert::table::{Table, add_once, put, trait_called, with};
use crate::monsters::prose::lowered;

#[derive(Default)]
pub struct Substitutes {
    pub places: Vec<usize>,
    /// How many attacks each takes the place of.
    replaces: u32,
}

impl Repertoire<'_> {
    /// The powers and spells that a Multiattack allows in place of an attack, or besides, and that its routine lacks.
    pub fn substitutes(
        &self,
        multiattack: &Multiattack,
        routine: &[usize],
        is_used: impl Fn(usize) -> bool,
    ) -> Substitutes {
        let mut found = Substitutes::default();
        let steps = multiattack.plans.iter().flatten().filter(|step| step.count == 1);
        let steps =
            steps.map(|step| (&step.choices, u32::from(step.choices.iter().any(|place| routine.contains(place)))));
        // A step of an alternative that was not taken adds nothing.
        let steps = steps.filter(|&(_, replaces)| replaces > 0 || multiattack.plans.len() == 1);
        let swaps = multiattack.swaps.iter().map(|swap| (&swap.new, swap.count));
        for (choices, replaces) in swaps.chain(steps).filter(|_| self.block.is_revised) {
            for &place in choices.iter().filter(|&&place| !is_used(place)) {
                let feature = self.features[place];
                let casts = feature.key().contains("spellcasting") || casting::read(feature, self.block).is_some();
                if self.get(place).map_or(casts, |action| !action.has("hit")) && !found.places.contains(&place) {
                    found.places.push(place);
                    found.replaces = found.replaces.max(replaces.min(9));
                }
            }
        }
        found
    }

    pub fn add_substitutes(&self, substitutes: &Substitutes, multiattacks: &[&Feature], unit: &mut Table) {
        let innate = unit.get("innate").and_then(Value::as_array).into_iter().flatten();
        let spells = Vec::from_iter(innate.filter(|it| it["cast"].is_null()).filter_map(|it| it["like"].as_str()));
        let limited_to = multiattacks.iter().find_map(|it| it.text.split_once("spellcasting to cast ")).map(|it| it.1);
        let mut powers = Vec::new();
        for &place in &substitutes.places {
            let feature = self.features[place];
            if self.get(place).is_some() {
                powers.push(feature.name.as_str());
            } else {
                let text = limited_to.filter(|_| feature.key() == "spellcasting").unwrap_or(&feature.text);
                powers.extend(spells.iter().filter(|spell| text.contains(&lowered(spell))));
            }
        }
        let replaces = (substitutes.replaces != 1).then_some(substitutes.replaces);
        if let Some(keys) =
            with("Substitute", json!({ "powers": powers, "replaces": replaces })).filter(|_| !powers.is_empty())
        {
            add_once(unit, keys);
        }
    }

    /// An attack that it charges with, and otherwise does not use, may be one of several in a turn.
    pub fn fit_charge(&self, multiattack: &Multiattack, routine: &[usize], unit: &mut Table) -> Option<()> {
        let charge = trait_called(unit, "Charge").filter(|_| self.block.is_revised)?;
        let place = self.features.iter().position(|it| charge.get("attack").is_some_and(|name| *name == it.name))?;
        let step = multiattack.plans.iter().flatten().find(|step| step.choices.contains(&place))?;
        let usual = routine.iter().find(|other| step.choices.contains(other)).filter(|_| !routine.contains(&place))?;
        put(charge, "replaces", self.features[*usual].name.as_str());
        Some(())
    }
}

/// Takes out the attacks that are not its usual one and do better on a foe that it holds, to keep for such a foe.
pub fn take_for_the_held(attacks: &mut Vec<Value>) -> Vec<Value> {
    let is_for_the_held = |keys: &mut Value| {
        keys["count"] == 0
            && keys["traits"].as_array().is_some_and(|traits| traits.iter().any(|it| it["plight"] == "held"))
    };
    let mut taken = Vec::from_iter(attacks.extract_if(.., is_for_the_held));
    for keys in taken.iter_mut().filter_map(Value::as_object_mut) {
        keys.shift_remove("count");
        put(keys, "needs", vec!["grappled"]);
    }
    taken
}
