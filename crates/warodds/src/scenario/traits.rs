//! Reads traits. Each is a record whose stats depend on which trait it is, so that is found first.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Result;
use warodds_lang::rules::trait_field;
use warodds_lang::types::RecordId;

use super::document::{Node, Pair, Value};
use super::library::{LibraryItem, MOST_MODELS};
use super::reader::Reader;
use super::values::stats;

impl Reader<'_> {
    /// Which of the rules' traits a table describes: the one that is named at the end of its chain of `like`.
    pub(crate) fn trait_described(&self, any: RecordId, node: &Node, item: Option<&LibraryItem>) -> Result<usize> {
        let (mut last, mut asker) = (node, item);
        for _ in 0..MOST_MODELS {
            let Some(like) = last.get("like") else { break };
            let model = self.libraries.find(any, like.text()?, like.span, asker)?;
            (last, asker) = (&model.known, Some(model));
        }
        let declared = |name: &str| self.libraries.declared_trait(name);
        let Some(number) = last.get("name").and_then(|name| declared(name.text().ok()?)) else {
            let example = self.rules.traits.first().map_or("Thorns", |first| &first.name);
            let help = format!("say which of the rules' traits it is, as in `like = \"{example}\"`");
            return Err(last.span.error("this is not one of the rules' traits").help(help));
        };
        match item.and_then(|item| declared(&item.name)).filter(|&own| own != number) {
            Some(own) => {
                let [own, other] = [own, number].map(|number| &self.rules.traits[number].name);
                Err(node.span.error(format!("`{own}` is a trait of the rules, so it cannot be like `{other}`")))
            }
            None => Ok(number),
        }
    }

    /// `Thorns 3` or `Thorns (3)`: a trait, and its first stat.
    pub(super) fn trait_with_value(&self, any: RecordId, node: &Node) -> Option<Result<Datum>> {
        let (name, value) = node.text().ok()?.trim().trim_end_matches(')').rsplit_once([' ', '(', ':'])?;
        let model = self.libraries.find(any, name.trim_end_matches([' ', ':']), node.span, None).ok()?;
        let number = self.trait_described(any, &model.known, Some(model)).ok()?;
        let Some(first) =
            stats(self.rules, self.rules.traits[number].stats).find(|stat| stat.index != trait_field::NAME)
        else {
            let error = node.span.error(format!("`{}` has no stat to take `{value}`", model.name));
            return value.starts_with(|c: char| c.is_ascii_digit()).then_some(Err(error));
        };
        let pair = |key: &str, text: &str| Pair { key: key.into(), key_span: node.span, node: node.with_text(text) };
        let table = Value::Table(vec![pair("like", &model.name), pair(first.key, value)]);
        Some(self.written_record(any, &Node { value: table, span: node.span }, None))
    }
}
