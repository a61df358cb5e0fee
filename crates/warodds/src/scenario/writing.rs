//! Writes values as a scenario or a setting gives them.

use warodds_lang::datum::Datum;
use warodds_lang::number;
use warodds_lang::rules::Rules;
use warodds_lang::types::Type;

use super::values::stats;
use crate::common::text::{toml_key, toml_string};

/// Stands for a value that only the fight works out.
pub(crate) const WORKED_OUT: &str = "…";

/// A value as a scenario writes it.
pub(crate) fn to_toml(rules: &Rules, ty: &Type, datum: &Datum) -> String {
    let table =
        |pairs: Vec<String>| if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) };
    match (ty.present(), datum) {
        (_, Datum::Int(_) | Datum::Bool(_)) | (Type::Record(_), Datum::Text(_)) => to_plain(rules, ty, datum),
        (Type::List(item), _) => {
            format!("[{}]", datum.parts().iter().map(|part| to_toml(rules, item, part)).collect::<Vec<_>>().join(", "))
        }
        (Type::Bag(item), _) if datum.copies().all(|(item, _)| !matches!(item, Datum::Parts(_))) => table(
            datum
                .copies()
                .map(|(part, copies)| format!("{} = {copies}", toml_key(&to_plain(rules, item, part))))
                .collect(),
        ),
        (Type::Bag(item), _) => {
            let items = datum.copies().flat_map(|(part, copies)| std::iter::repeat_n(part.clone(), copies as usize));
            to_toml(rules, &(**item).clone().list(), &items.collect())
        }
        (Type::Table(_, entry), Datum::Parts(parts))
            if parts.iter().all(|part| *part == parts[0] && part.parts().is_empty()) =>
        {
            to_toml(rules, entry, &parts[0])
        }
        (Type::Table(key, entry), Datum::Parts(parts)) if **entry == Type::Bool => {
            let keys = rules.variant_keys(*key).iter().zip(&**parts).filter(|(_, part)| **part == Datum::Bool(true));
            format!("[{}]", keys.map(|(key, _)| toml_string(key)).collect::<Vec<_>>().join(", "))
        }
        (Type::Table(key, entry), Datum::Parts(parts)) => table(
            rules
                .variant_keys(*key)
                .iter()
                .zip(&**parts)
                .map(|(key, part)| format!("{} = {}", toml_key(key), to_toml(rules, entry, part)))
                .collect(),
        ),
        (Type::Record(id), Datum::Parts(parts)) => {
            let own = rules.record_of(*id, datum);
            let like = (own != *id).then(|| format!("like = {}", toml_string(&rules.record(own).name)));
            let given = stats(rules, own).filter(|stat| stat.stat.default.as_ref() != Some(&parts[stat.index]));
            let given = given
                .map(|stat| format!("{} = {}", toml_key(stat.key), to_toml(rules, &stat.field.ty, &parts[stat.index])));
            table(like.into_iter().chain(given).collect())
        }
        _ => {
            let plain = to_plain(rules, ty, datum);
            let is_decimal =
                matches!(datum, Datum::Number(_) | Datum::Real(_) | Datum::Dice(_)) && plain.parse::<f64>().is_ok();
            if is_decimal { plain } else { toml_string(&plain) }
        }
    }
}

/// A value as `--set` takes it.
pub(crate) fn to_plain(rules: &Rules, ty: &Type, datum: &Datum) -> String {
    match (ty.present(), datum) {
        (_, Datum::Int(value)) => value.to_string(),
        (_, Datum::Number(value)) => number::show(*value),
        (_, Datum::Real(value)) => value.to_string(),
        (_, Datum::Bool(value)) => value.to_string(),
        (_, Datum::Derived(_)) => WORKED_OUT.into(),
        (_, Datum::Text(text) | Datum::Named(text)) => text.to_string(),
        (_, Datum::Dice(dice)) => dice.to_string(),
        (Type::Enum(id), Datum::Variant(variant)) => rules.variant_keys(*id)[*variant].clone(),
        (_, Datum::Parts(_)) => to_toml(rules, ty, datum),
        _ => "none".into(),
    }
}

/// What a path calls an item of a bag.
pub(crate) fn item_name(rules: &Rules, ty: &Type, datum: &Datum) -> String {
    match (ty, datum) {
        (Type::Record(id), Datum::Parts(stats)) => {
            rules.record(*id).name_field().map_or(String::new(), |name| to_plain(rules, &Type::Text, &stats[name]))
        }
        _ => to_plain(rules, ty, datum),
    }
}
