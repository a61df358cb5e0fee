//! `--set PATH=VALUE`.

use warodds_lang::diagnostic::{self, Span};
use warodds_lang::types::RecordId;

use super::document::Node;
use super::edit::{Edit, Operator};
use super::path::Step;
use super::{Scenario, path, values};
use crate::common::error::Result;
use crate::common::text::{folded, visible};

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
    ///
    /// `flag` is what an error calls the setting's source, such as `set`.
    pub(crate) fn change(&mut self, flag: &str, setting: &str) -> Result<()> {
        if let Some(other) = self.rules_named(setting).and_then(|name| self.under_other_rules.get(unquoted(name))) {
            let mut changed = Scenario::clone(other);
            for earlier in self.settings.iter().filter(|earlier| self.rules_named(earlier).is_none()) {
                changed.change("set", earlier)?;
            }
            let settings = [&self.settings[..], &[setting.into()]].concat();
            let under_other_rules = self.under_other_rules.clone();
            *self = Self { settings, under_other_rules, is_judged: self.is_judged, ..changed };
            return Ok(());
        }
        let mut changed = self.clone();
        let span = changed.sources.add_input(flag, setting);
        let applied = changed.apply(setting, span);
        changed.check(applied)?;
        changed.settings.push(setting.into());
        // All the points of a study have the same measures.
        if flag != "vary" {
            changed.find_items_measured();
        }
        *self = changed;
        Ok(())
    }

    /// A point of a study.
    pub(crate) fn with(&self, settings: &[String]) -> Result<Self> {
        let mut changed = self.clone();
        for setting in settings {
            changed.change("vary", setting)?;
        }
        Ok(changed)
    }

    /// The last place: in a setting, or else in the file.
    pub(crate) fn where_param_is_given(&self, param: usize) -> Option<Span> {
        let key = folded(&self.rules.record(RecordId::PARAMS).fields[param].key);
        let mut edits = self.edits.get(&None).into_iter().flatten().rev();
        let set = edits.find(|made| matches!(&made.path[0].0, Step::Name(name) if folded(name) == key));
        set.map(|made| made.edit.span()).or_else(|| Some(self.written_params.as_ref()?.get(&key)?.span))
    }

    /// Whether any setting is of a param or a named record.
    pub(crate) fn has_general_settings(&self) -> bool {
        self.edits.values().any(|edits| !edits.is_empty())
    }

    /// The settings, but for those of a unit that a lower count has since taken away.
    pub(crate) fn settings_in_force(&self) -> Vec<String> {
        let mut settings = self.settings.clone();
        for entry in self.entries().chain(self.summons()) {
            for made in entry.edits.iter().filter(|made| made.member.is_some_and(|member| member >= entry.count)) {
                settings.retain(|setting| setting != self.sources.text(made.edit.span().file));
            }
        }
        settings
    }

    fn apply(&mut self, setting: &str, span: Span) -> diagnostic::Result<()> {
        let (path, at) = path::parse(setting, span)?;
        let signs = [("=", Operator::Replace), ("+=", Operator::Add), ("-=", Operator::Subtract)];
        let found = signs.into_iter().find(|(sign, _)| setting[at..].starts_with(sign));
        let (sign, operator) = found.ok_or_else(|| span.error("a setting is PATH=VALUE, as in `Hero.health=40`"))?;
        let start = setting.len() - setting[at + sign.len()..].trim_start().len();
        let edit = Edit { operator, written: Node::typed(setting, Span::new(span.file, start..setting.len()))? };
        if let Some(amount) =
            edit.written.text().ok().and_then(|text| text.strip_prefix('+')).filter(|_| edit.replaces())
        {
            let warning =
                format!("`{setting}` replaces the value: to add to it, write `{}+={amount}`", setting[..at].trim());
            self.file_warnings.push(visible(&warning).into_owned());
        }
        match self.whole_side_at(&path) {
            Some(side) => self.recast_side(side, &edit)?,
            None => self.edit(&path, &edit)?,
        }
        self.follow_variant(edit.span())?;
        self.look_up_names(edit.span())
    }
}
