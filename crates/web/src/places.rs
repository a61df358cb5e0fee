//! Finds the value that a fault is about, so that its form can show the fault.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_edit::{Document, Item};
use warodds::workbench::{Fault, Step};

/// A fault in a TOML file also gets the `path` of its value, and that in words.
pub fn placed(mut fault: Fault, files: &BTreeMap<String, String>) -> Fault {
    if let Some((text, (line, column, _))) = fault.file.as_ref().and_then(|file| files.get(file)).zip(fault.place) {
        (fault.path, fault.within) = steps(text, line, column).into_iter().unzip();
    }
    fault
}

fn steps(text: &str, line: usize, column: usize) -> Vec<(Step, String)> {
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let offset = start + text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>();
    Document::parse(text).ok().and_then(|document| find(document.as_item(), offset)).unwrap_or_default()
}

/// Each step down to the innermost value at `offset`, with what it is called.
fn find(item: &Item, offset: usize) -> Option<Vec<(Step, String)>> {
    let holds = |span: Option<Range<usize>>| span.is_some_and(|span| span.contains(&offset));
    let below = |step: Step, word: &str, rest: Vec<(Step, String)>| Some([vec![(step, word.into())], rest].concat());
    if let Some(table) = item.as_table_like() {
        for (key, child) in table.iter() {
            if let Some(rest) = find(child, offset).or(holds(table.key(key)?.span()).then(Vec::new)) {
                return below(key.into(), key, rest);
            }
        }
    }
    for (index, child) in (0..).map_while(|index: usize| item.get(index)).enumerate() {
        if let Some(rest) = find(child, offset) {
            let name = child.get("name").or(child.get("like")).and_then(Item::as_str);
            return below(index.into(), name.unwrap_or(&(index + 1).to_string()), rest);
        }
    }
    holds(item.span()).then(Vec::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_leads_to_its_value_however_that_is_written() {
        let text = "[sides]\nus = [{ name = 'É' }, { like = 'Orc', ac = 'x' }]\n[[sides.them]]\nspells = ['a', 'b']";
        let at = |line, column| Vec::from_iter(steps(text, line, column).into_iter().map(|(_, word)| word)).join(" ");
        assert_eq!(at(2, 44), "sides us Orc ac");
        assert_eq!(at(2, 39), "sides us Orc ac");
        assert_eq!(at(2, 23), "sides us Orc");
        assert_eq!(at(4, 16), "sides them 1 spells 2");
    }
}
