//! What a library says that a part gives, beside its stats.

use warodds_lang::diagnostic::{Result, collect_all};

use crate::common::text::folded;
use crate::scenario::document::{Node, Pair, Value};
use crate::scenario::values::flag;

pub(crate) const LET: &str = "let";
pub(crate) const QUALIFIES: &str = "qualifies";
const GIVES: &str = "gives";
/// The keys of a part that are the library's own business.
pub(super) const OF_PARTS: [&str; 3] = [GIVES, LET, QUALIFIES];

/// One table of `gives`.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// It takes the place of a block of this name in the part that its own is like.
    pub name: Option<String>,
    pub condition: Option<Node>,
    /// Those of a lower order are given first.
    pub order: i64,
    /// Whether it is given again after the unit's own keys, and after settings, to fill in what those leave out.
    pub fills: bool,
    /// The keys of a unit.
    pub keys: Node,
}

/// A part's own `left_out` is one more block.
pub(super) fn blocks(part: &Node) -> Result<Vec<Block>> {
    let mut tables = part.get(GIVES).map(Node::items).unwrap_or_default().into_owned();
    let left_out = part.pairs()?.iter().filter(|pair| folded(&pair.key) == "left_out");
    tables.extend(left_out.map(|pair| Node { value: Value::Table(vec![pair.clone()]), span: pair.node.span }));
    part.get(LET).map(Node::pairs).transpose()?;
    collect_all(tables.iter().map(block))
}

fn block(table: &Node) -> Result<Block> {
    let mut keys: Vec<Pair> = table.pairs()?.to_vec();
    let mut take = |key: &str| keys.extract_if(.., |pair| pair.key.eq_ignore_ascii_case(key)).next().map(|it| it.node);
    let [name, condition, order, fills] = ["name", "if", "order", "fills"].map(&mut take);
    if let Some(stray) = take("like").or(take("count")) {
        return Err(stray.span.error("a part gives stats, and cannot change what a unit is like, or its count"));
    }
    let whole = |order: Node| order.text()?.parse().map_err(|_| order.span.error("`order` is a whole number"));
    Ok(Block {
        name: name.map(|name| name.text().map(str::to_owned)).transpose()?,
        condition,
        order: order.map_or(Ok(0), whole)?,
        fills: fills.map_or(Ok(false), |fills| flag(&fills))?,
        keys: Node { value: Value::Table(keys), span: table.span },
    })
}
