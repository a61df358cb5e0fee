//! Makes the scenario of a test in a rules file, from the lines that set it up.

use warodds_lang::diagnostic::{self, Span};
use warodds_lang::rules::Rules;
use warodds_lang::{Name, Test, TestPart};

use super::document::{Node, Pair, Value};
use super::{Scenario, read, side_stats};
use crate::common::error::Result;
use crate::sources::loader::{Loader, Opened};
use crate::sources::rulebook::Rulebook;

/// `opened` is the file that has the test, and `rulebook` has that in place of its battle.
pub(crate) fn scenario(loader: &mut Loader, opened: &Opened, rulebook: Rulebook, test: &Test) -> Result<Scenario> {
    let document = loader.check(document(loader.sources.text(test.span.file), &rulebook.rules, test))?;
    let head = read::head_of(loader, rulebook, &document, test.span)?;
    read::with_head(loader, head, opened, test.name.clone(), None)
}

fn document(source: &str, rules: &Rules, test: &Test) -> diagnostic::Result<Node> {
    let pair = |Name { text, span }: &Name, node| Pair { key: text.clone(), key_span: *span, node };
    let named = |key: &str, value| Pair { key: key.into(), key_span: test.span, node: Node { value, span: test.span } };
    let mut sides =
        Vec::from_iter(rules.roles.iter().map(|role| (Name { text: role.clone(), span: test.span }, Vec::new())));
    let (mut params, mut stats, mut libraries) = (Vec::new(), Vec::new(), Vec::new());
    for part in &test.parts {
        match part {
            TestPart::Param(name, value) => params.push(pair(name, Node::typed(source, *value)?)),
            TestPart::Side(name, value) => stats.push(pair(name, Node::typed(source, *value)?)),
            TestPart::Library(name) => libraries.push(Node::typed(source, *name)?),
            TestPart::Unit { name, side, stats } => {
                let place = side_called(&mut sides, side, rules)?;
                sides[place].1.push(unit(source, name, *stats)?);
            }
        }
    }
    if let Some((side, _)) = sides.iter().find(|(_, units)| units.is_empty()) {
        return Err(test.span.error(format!("this test has no unit in `{}`", side.text)).help("every side needs one"));
    }
    let sides = sides.into_iter().map(|(side, units)| pair(&side, Node { value: Value::List(units), span: side.span }));
    let keys = vec![
        named("sides", Value::Table(sides.collect())),
        named("params", Value::Table(params)),
        named(side_stats::KEY, Value::Table(stats)),
        named("library", Value::List(libraries)),
        named("measures", Value::Table(Vec::new())),
    ];
    Ok(Node { value: Value::Table(keys), span: test.span })
}

/// Rules that do not name their sides have any that the test does.
fn side_called(sides: &mut Vec<(Name, Vec<Node>)>, side: &Name, rules: &Rules) -> diagnostic::Result<usize> {
    if let Some(place) = sides.iter().position(|(known, _)| known.text == side.text) {
        return Ok(place);
    }
    if !rules.roles.is_empty() {
        let error = side.span.error(format!("there is no side `{}`", side.text));
        return Err(error.help(format!("these rules have {}", rules.roles.join(" and "))));
    }
    sides.push((side.clone(), Vec::new()));
    Ok(sides.len() - 1)
}

fn unit(source: &str, name: &Name, stats: Span) -> diagnostic::Result<Node> {
    let written = Node::typed(source, stats)?;
    if let Some(own) = written.get("name") {
        return Err(own.span.error(format!("this unit is called `{}` already", name.text)));
    }
    let own = Pair { key: "name".into(), key_span: name.span, node: Node::scalar(&name.text, name.span) };
    Ok(Node { value: Value::Table([&[own], written.pairs()?].concat()), span: stats })
}
