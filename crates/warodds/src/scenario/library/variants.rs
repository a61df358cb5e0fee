//! A game may have variants, such as editions. A built-in file says which it is for, as in `variant = { edition = 2024 }`,
//! and is then searched first only where that param has that value. A name can ask for another, as in `Ogre (2014)`.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::{RecordId, Type};

use super::built_in::BuiltIn;
use super::item::LibraryItem;
use super::search::Libraries;
use crate::scenario::values::{self, StatField};
use crate::scenario::writing::to_plain;

impl Libraries {
    pub fn variant_param(&self) -> Option<StatField<'_>> {
        let (name, _) = self.built_in.iter().find_map(|file| file.variant)?;
        let key = self.rules.built_in_key(&Type::Record(RecordId::PARAMS), name)?;
        values::stats(&self.rules, RecordId::PARAMS).find(|param| param.key == key)
    }

    /// Some are there more than once.
    pub fn variants(&self) -> impl Iterator<Item = &'static str> {
        self.built_in.iter().filter_map(|file| Some(file.variant?.1))
    }

    pub fn usual_variant(&self) -> Option<&'static str> {
        let param = self.variant_param()?;
        self.variant_of(param, param.stat.default.as_ref()?)
    }

    fn variant_of(&self, param: StatField, value: &Datum) -> Option<&'static str> {
        let value = to_plain(&self.rules, &param.field.ty, value);
        self.variants().find(|variant| *variant == value)
    }

    /// The libraries as some params would have them, unless that is as they are.
    pub fn under(&self, params: &Datum, span: Span) -> Result<Option<Self>> {
        let Some(param) = self.variant_param() else { return Ok(None) };
        let Some(variant) = self.variant_of(param, &params.parts()[param.index]) else {
            let known = Vec::from_iter(std::collections::BTreeSet::from_iter(self.variants()));
            return Err(span.error(format!("`{}` must be {}", param.key, known.join(" or "))));
        };
        if Some(variant) == self.variant {
            return Ok(None);
        }
        let mut changed = self.clone();
        changed.variant = Some(variant);
        Ok(Some(changed))
    }

    /// The bare name in `Ogre (2014)`, and the variant.
    pub fn split_variant<'n>(&self, name: &'n str) -> (&'n str, Option<&'static str>) {
        let split = name.trim().strip_suffix(')').and_then(|name| name.rsplit_once('('));
        let found =
            split.and_then(|(bare, tag)| Some((bare.trim_end(), self.variants().find(|it| *it == tag.trim())?)));
        found.map_or((name, None), |(bare, variant)| (bare, Some(variant)))
    }

    pub(super) fn suits(&self, file: &BuiltIn<LibraryItem>, variant: Option<&str>) -> bool {
        file.variant.is_none_or(|(_, own)| Some(own) == variant)
    }

    /// The built-in files, in the order that they are searched.
    pub(super) fn files(&self, variant: Option<&str>) -> impl Iterator<Item = &BuiltIn<LibraryItem>> + use<'_> {
        let (first, last): (Vec<_>, Vec<_>) = self.built_in.iter().partition(|file| self.suits(file, variant));
        first.into_iter().chain(last)
    }
}
