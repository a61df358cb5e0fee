//! `--set PATH=VALUE`.

use warodds_lang::diagnostic::{self, Span};
use warodds_lang::types::RecordId;

use super::document::Node;
use super::edit::{Edit, Shift};
use super::{Scenario, numbers, path, values};
use crate::common::error::Result;
use crate::common::text::folded;

/// Whether a value after `=` changes what is there by a share of it, as `+10%` does.
pub(crate) fn is_signed_share(value: &str) -> bool {
    value.starts_with(['+', '-']) && value.ends_with('%')
}

/// Splits at the commas that are outside brackets and quotes.
pub(crate) fn split(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0, false);
    let separates = move |c: char| {
        quoted ^= c == '"';
        depth += if quoted { 0 } else { i32::from("([{".contains(c)) - i32::from(")]}".contains(c)) };
        c == ',' && depth == 0 && !quoted
    };
    list.split(separates).map(str::trim)
}

pub(crate) fn unquoted(value: &str) -> &str {
    let inside = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    inside.unwrap_or(value)
}

impl Scenario {
    /// What follows `rules=`, if the setting starts so and no param has that name.
    pub(crate) fn rules_named<'a>(&self, setting: &'a str) -> Option<&'a str> {
        let (path, value) = setting.split_once('=')?;
        let is_param = values::stats(&self.rules, RecordId::PARAMS).any(|param| folded(param.key) == "rules");
        (folded(path) == "rules" && !is_param).then(|| value.trim())
    }

    /// Applies a setting, or on an error leaves the scenario as it is. Rules that it names must have been read.
    pub(crate) fn change(&mut self, setting: &str) -> Result<()> {
        if let Some(other) = self.rules_named(setting).and_then(|name| self.under_other_rules.get(unquoted(name))) {
            let earlier = self.settings.iter().filter(|earlier| self.rules_named(earlier).is_none());
            let changed = other.with(&earlier.cloned().collect::<Vec<_>>())?;
            let settings = [&self.settings[..], &[setting.into()]].concat();
            *self = Self { settings, under_other_rules: self.under_other_rules.clone(), ..changed };
            return Ok(());
        }
        let mut changed = self.clone();
        let span = changed.sources.add_input("set", setting);
        let applied = changed.apply(setting, span);
        changed.check(applied)?;
        changed.settings.push(setting.into());
        *self = changed;
        Ok(())
    }

    pub(crate) fn with(&self, settings: &[String]) -> Result<Self> {
        let mut changed = self.clone();
        for setting in settings {
            changed.change(setting)?;
        }
        Ok(changed)
    }

    fn apply(&mut self, setting: &str, span: Span) -> diagnostic::Result<()> {
        let (path, at) = path::parse(setting, span)?;
        let operator = ["=", "+=", "-="].into_iter().find(|operator| setting[at..].starts_with(operator));
        let operator = operator.ok_or_else(|| span.error("a setting is PATH=VALUE, as in `Hero.health=40`"))?;
        let start = setting.len() - setting[at + operator.len()..].trim_start().len();
        let node = Node::typed(setting, Span::new(span.file, start..setting.len()))?;
        let text = node.text().unwrap_or_default();
        let shift = match operator {
            "=" if is_signed_share(text) => Some(Shift::Share(numbers::exact_number(&node)?)),
            "=" if text.starts_with('+') => {
                let path = setting[..at].trim();
                let warning = format!("`{setting}` replaces the value: to add to it, write `{path}+={}`", &text[1..]);
                self.file_warnings.push(crate::common::text::visible(&warning).into_owned());
                None
            }
            "=" => None,
            _ => {
                let amount = numbers::exact_number(&node)? * if operator == "-=" { -1 } else { 1 };
                Some(if text.ends_with('%') { Shift::Share(amount) } else { Shift::By(amount) })
            }
        };
        let edit = Edit { written: node, shift };
        self.edit(&path, &edit)?;
        self.look_up_names(edit.span())
    }
}
