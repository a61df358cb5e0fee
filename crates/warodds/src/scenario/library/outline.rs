//! Finds where each item of a built-in library stands, by its lines and with no parsing.
//!
//! That works because those files are all laid out in one way, which a test holds them to. The lists come first, and then
//! the items that have a heading. Every item starts with its name.
//!
//! ```toml
//! spells = [
//!     { name = "Light", level = 0 },
//! ]
//!
//! [[units]]
//! name = "Acolyte"
//! ```

use std::ops::Range;

use warodds_lang::diagnostic::Span;

use crate::scenario::document::{Node, Value};

/// The text of one item.
#[derive(Debug)]
pub(super) struct Section {
    /// That of its list or its heading.
    pub key: &'static str,
    pub name: &'static str,
    bytes: Range<usize>,
}

pub(super) fn sections(text: &'static str) -> Vec<Section> {
    let headings = starts_of(text, "\n[[").filter(|&start| !between(&text[start..], "[[", ']').contains('.'));
    let headings = Vec::from_iter(headings.chain([text.len()]));
    let mut sections = in_lists(&text[..headings[0]]);
    sections.extend(headings.windows(2).map(|ends| {
        let (bytes, own) = (ends[0]..ends[1], &text[ends[0]..ends[1]]);
        Section { key: between(own, "[[", ']'), name: between(own, "name = \"", '"'), bytes }
    }));
    sections
}

/// An item of a list may go on over lines that are indented further, or that close it.
fn in_lists(text: &'static str) -> Vec<Section> {
    let (mut sections, mut key, mut start) = (Vec::<Section>::new(), "", 0);
    for line in text.split_inclusive('\n') {
        let end = start + line.rfind('}').map_or(0, |brace| brace + 1);
        if let Some(list) = line.trim_end().strip_suffix(" = [").filter(|_| !line.starts_with(' ')) {
            key = list;
        } else if line.starts_with("    { name = \"") {
            sections.push(Section { key, name: between(line, "\"", '"'), bytes: start + "    ".len()..end });
        } else if let Some(last) = sections.last_mut().filter(|_| line.starts_with("    ]")) {
            last.bytes.end = end;
        }
        start += line.len();
    }
    sections
}

/// Where the lines start that `pattern` finds. It begins with the end of the line before.
fn starts_of(text: &str, pattern: &str) -> impl Iterator<Item = usize> {
    text.match_indices(pattern).map(|(at, _)| at + 1)
}

/// What follows the first `opening`, up to `closing`.
fn between<'a>(text: &'a str, opening: &str, closing: char) -> &'a str {
    text.split_once(opening).and_then(|(_, rest)| rest.split(closing).next()).unwrap_or_default()
}

impl Section {
    /// `file` is the span of the whole `text`.
    pub fn parse(&self, text: &str, file: Span) -> Node {
        const SOUND: &str = "a test has parsed every built-in item";
        let span = Span::new(file.file, self.bytes.clone());
        if text[self.bytes.clone()].starts_with('{') {
            return Node::typed(text, span).expect(SOUND);
        }
        let Value::Table(mut pairs) = Node::document(text, span).expect(SOUND).value else { unreachable!("{SOUND}") };
        let Value::List(mut items) = pairs.remove(0).node.value else { unreachable!("{SOUND}") };
        items.remove(0)
    }
}

#[cfg(test)]
mod tests {
    use warodds_lang::diagnostic::FileId;

    use super::*;
    use crate::sources::shipped::LIBRARIES;

    #[test]
    fn the_sections_of_every_built_in_library_are_its_items_as_a_parser_reads_them() {
        for library in LIBRARIES {
            let file = Span::new(FileId::default(), 0..library.text.len());
            let document = Node::document(library.text, file).unwrap();
            let lists = document.pairs().unwrap().iter().filter(|pair| matches!(pair.node.value, Value::List(_)));
            let mut expected = Vec::new();
            for list in lists.filter(|list| list.key != "library") {
                for item in list.node.items().iter() {
                    let name = item.get("name").unwrap().text().unwrap();
                    expected.push((item.span.start, format!("{} {name} {item:?}", list.key)));
                }
            }
            expected.sort();
            let found = sections(library.text);
            assert_eq!(found.len(), expected.len(), "{}", library.name);
            for (section, (_, expected)) in found.iter().zip(expected) {
                assert_eq!(
                    format!("{} {} {:?}", section.key, section.name, section.parse(library.text, file)),
                    expected
                );
            }
        }
    }
}
