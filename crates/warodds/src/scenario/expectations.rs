//! The `[expect]` of a scenario: what its figures are meant to be.

use warodds_lang::diagnostic::{Result, Span, collect_all};

use super::document::{Node, Pair};
use super::wanted::Wanted;

const MOST: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Expected {
    /// A side or a measure. It is looked up with the fight, since other rules may have other measures.
    pub name: String,
    pub name_span: Span,
    pub written: String,
    pub wanted: Wanted,
    pub span: Span,
}

pub(super) fn read(table: &Node) -> Result<Vec<Expected>> {
    if table.pairs()?.len() > MOST {
        return Err(table.span.error(format!("a scenario may have at most {MOST} expectations")));
    }
    collect_all(table.pairs()?.iter().map(|Pair { key, key_span, node }| {
        let how = "write a range or a bound in quotes, as in \"70%..85%\" or \"<6\"";
        let written = node.text().map_err(|error| error.help(how))?.trim();
        match Wanted::parse(written) {
            Ok(Wanted::Most | Wanted::Least) => {
                Err(node.span.error("only a search can aim for the most or the least").help(how))
            }
            Ok(wanted) => Ok(Expected {
                name: key.clone(),
                name_span: *key_span,
                written: written.into(),
                wanted,
                span: node.span,
            }),
            Err(why) => Err(node.span.error(why).help(how)),
        }
    }))
}
