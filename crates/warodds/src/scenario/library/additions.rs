//! Keeps a built-in library loading as it did when a house rule adds stats or values, or a copy of the rules lacks some.

use warodds_lang::rules::Rules;
use warodds_lang::types::Type;

use crate::scenario::document::{Node, Value};
use crate::scenario::values::{self, StatField};

/// A built-in library is written for the built-in rules. This gives its keys the names that they have where a house
/// rule hides them.
pub(super) fn rename_hidden_keys(rules: &Rules, ty: &Type, node: &mut Node) {
    let rename = |owner: &Type, name: &mut String| {
        if let Some(key) = rules.built_in_key(owner, name) {
            *name = key.into();
        }
    };
    let is_conditional = node.conditional().is_some();
    match (ty.present(), &mut node.value) {
        (item, Value::Table(pairs)) if is_conditional => {
            for pair in pairs.iter_mut().filter(|pair| pair.key == "then") {
                rename_hidden_keys(rules, &item.clone().list(), &mut pair.node);
            }
        }
        (ty @ Type::List(_), Value::Table(pairs)) if pairs.iter().all(|pair| pair.key.starts_with("add")) => {
            for pair in pairs {
                rename_hidden_keys(rules, ty, &mut pair.node);
            }
        }
        (ty @ Type::Enum(_), Value::Scalar(name)) => rename(ty, name),
        (ty @ Type::Record(_), Value::Table(pairs)) => {
            for pair in pairs {
                rename(ty, &mut pair.key);
                if let Some(stat) = stat_called(rules, ty, &pair.key) {
                    rename_hidden_keys(rules, &stat.field.ty, &mut pair.node);
                }
            }
        }
        (Type::Table(key, entry), Value::Table(pairs)) => {
            for pair in pairs {
                rename(&Type::Enum(*key), &mut pair.key);
                rename_hidden_keys(rules, entry, &mut pair.node);
            }
        }
        (Type::Table(key, entry), _) if **entry == Type::Bool => {
            rename_hidden_keys(rules, &Type::Enum(*key).list(), node);
        }
        (Type::Bag(item), Value::Table(pairs)) if let Type::Enum(_) = **item => {
            for pair in pairs {
                rename(item, &mut pair.key);
            }
        }
        (Type::List(item) | Type::Bag(item), Value::List(items)) => {
            for node in items {
                rename_hidden_keys(rules, item, node);
            }
        }
        (Type::List(inner) | Type::Table(_, inner), _) => rename_hidden_keys(rules, inner, node),
        _ => {}
    }
}

/// Rules that were copied from an older version, or that use only a part of a game, lack some of its stats. This takes
/// those out of an item, and gives the keys of any lists among its own, since a list holds things that a unit does.
pub(super) fn drop_unknown_keys(rules: &Rules, ty: &Type, node: &mut Node) -> Vec<String> {
    let (is_conditional, mut lists) = (node.conditional().is_some(), Vec::new());
    match (ty.present(), &mut node.value) {
        (Type::List(item), Value::List(items)) => {
            items.iter_mut().for_each(|node| _ = drop_unknown_keys(rules, item, node))
        }
        (item, Value::Table(pairs)) if is_conditional => {
            for pair in pairs.iter_mut().filter(|pair| pair.key == "then") {
                drop_unknown_keys(rules, &item.clone().list(), &mut pair.node);
            }
        }
        (ty @ Type::Record(_), Value::Table(pairs)) if !rules.is_trait(ty) => pairs.retain_mut(|pair| {
            let stat = stat_called(rules, ty, &pair.key);
            stat.inspect(|stat| _ = drop_unknown_keys(rules, &stat.field.ty, &mut pair.node));
            let is_known = stat.is_some() || pair.key == "name" || values::UNIT_KEYS.contains(&&*pair.key);
            lists.extend((!is_known && matches!(pair.node.value, Value::List(_))).then(|| pair.key.clone()));
            is_known
        }),
        _ => {}
    }
    lists
}

pub(crate) fn stat_called<'a>(rules: &'a Rules, ty: &Type, key: &str) -> Option<StatField<'a>> {
    let Type::Record(id) = ty else { return None };
    values::stat_of(rules, *id, key)
}
