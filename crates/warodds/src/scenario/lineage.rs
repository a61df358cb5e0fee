//! Finds the library's parts that a name means. That may be several, as in `+1 Glaive`, where one qualifies another.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::types::RecordId;

use super::document::Node;
use super::library::blocks::QUALIFIES;
use super::library::item::LibraryItem;
use super::library::search::{Libraries, MOST_MODELS};
use super::values::flag;

const MOST_WORDS: usize = 8;

/// The name as the libraries spell it, and the parts that it builds on, nearest first.
pub(crate) type Chain<'a> = (String, Vec<&'a LibraryItem>);

/// `variant` is as for [`Libraries::find_under`].
pub(crate) fn chain<'a>(
    libraries: &'a Libraries,
    of: RecordId,
    (name, span): (&str, Span),
    variant: Option<&str>,
) -> Result<Chain<'a>> {
    Search { libraries, of, span, variant }.chain(name, None, 0)
}

/// That of one of the libraries' parts. A qualifier has only itself in it.
pub(crate) fn models<'a>(libraries: &'a Libraries, item: &LibraryItem) -> Result<Chain<'a>> {
    let (name, span) = (libraries.known_as(item), item.known.span);
    let search = Search { libraries, of: item.of, span, variant: None };
    let own = search.item(&name, None).ok_or_else(|| libraries.unknown(item.of, &name, span))?;
    Ok((name, search.models(own, 0)?))
}

struct Search<'a, 'v> {
    libraries: &'a Libraries,
    of: RecordId,
    span: Span,
    variant: Option<&'v str>,
}

impl<'a> Search<'a, '_> {
    fn item(&self, name: &str, asker: Option<&LibraryItem>) -> Option<&'a LibraryItem> {
        self.libraries.look_up(self.of, name, asker, self.variant)
    }

    fn chain(&self, name: &str, asker: Option<&LibraryItem>, depth: usize) -> Result<Chain<'a>> {
        if depth > MOST_MODELS {
            return Err(self
                .span
                .error(format!("`{name}` is like itself, or builds on more than {MOST_MODELS} others")));
        }
        let Some(item) = self.item(name, asker) else { return self.compound(name, depth) };
        let search = Search { variant: self.libraries.split_variant(name).1.or(self.variant), ..*self };
        let (name, mut items) = (self.libraries.known_as(item), search.models(item, depth)?);
        // Alone, a qualifier is on the part that it names.
        match item.whole.get(QUALIFIES).map(|usual| (usual, flag(usual))) {
            Some((_, Ok(true))) => {
                let error = self.span.error(format!("`{name}` goes with the name of another part"));
                return Err(error.help("write the two as one name"));
            }
            Some((usual, Err(_))) => items.extend(self.at(usual).chain(usual.text()?, None, depth + 1)?.1),
            _ => {}
        }
        Ok((name, items))
    }

    fn at(&self, node: &Node) -> Self {
        Self { span: node.span, ..*self }
    }

    /// An item, and then those that it is like.
    fn models(&self, item: &'a LibraryItem, depth: usize) -> Result<Vec<&'a LibraryItem>> {
        let mut items = vec![self.libraries.usable(item)?];
        if let Some(like) = item.known.get("like") {
            items.extend(self.at(like).chain(like.text()?, Some(item), depth + 1)?.1);
        }
        Ok(items)
    }

    fn compound(&self, whole: &str, depth: usize) -> Result<Chain<'a>> {
        let (name, tag) = self.libraries.split_variant(whole);
        let (search, mut fault) = (Search { variant: tag.or(self.variant), ..*self }, None);
        let words = Vec::from_iter(name.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()));
        for cut in (1..words.len()).filter(|_| words.len() <= MOST_WORDS) {
            let (start, end) = (words[..cut].join(" "), words[cut..].join(" "));
            for (qualifier, rest, is_first) in [(&start, &end, true), (&end, &start, false)] {
                let qualifier = search.item(qualifier, None).filter(|item| item.whole.get(QUALIFIES).is_some());
                let Some(qualifier) = qualifier else { continue };
                match search.chain(rest, None, depth + 1) {
                    Ok((rest, base)) => {
                        let items = [search.models(qualifier, depth)?, base].concat();
                        return Ok((self.joined(&qualifier.name, &rest, is_first), items));
                    }
                    Err(error) => _ = fault.get_or_insert(error),
                }
            }
        }
        Err(fault.unwrap_or_else(|| self.libraries.unknown(self.of, whole, self.span)))
    }

    /// A variant in brackets stays at the end.
    fn joined(&self, qualifier: &str, rest: &str, is_first: bool) -> String {
        let (rest, tag) = self.libraries.split_variant(rest);
        let name = if is_first { [qualifier, rest] } else { [rest, qualifier] }.join(" ");
        tag.map_or(name.clone(), |tag| format!("{name} ({tag})"))
    }
}
