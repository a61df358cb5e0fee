//! All that a worker can be asked.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use warodds::{Options, Scenario, Shipped, War, workbench};

use crate::document::{self, Edit};
use crate::opening;
use crate::question::{self, Method, Question};
use crate::refusal::Refusal;

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Kind {
    Catalogue,
    BuiltInRules { name: String },
    Scenarios { is_folder: bool },
    Needs { path: String },
    WarResult { path: String, run: u64, seed: u64 },
    Settings { path: String, settings: Vec<String> },
    Edit { text: String, edits: Vec<Edit> },
    Outline { path: String, rules: String },
    Check { path: String, rules: Option<String> },
    Monsters { path: String },
    Study { question: Box<Question>, method: Method },
}

pub fn answer(kind: Kind, files: &BTreeMap<String, String>) -> Result<Value, Refusal> {
    workbench::lay_out(files);
    Ok(match kind {
        Kind::Catalogue => catalogue(),
        Kind::BuiltInRules { name } => Shipped::find(warodds::RULES, &name)?.standalone().into(),
        Kind::Scenarios { is_folder } => opening::scenarios(files, is_folder)?,
        Kind::Needs { path } => opening::needs(&path)?,
        Kind::WarResult { path, run, seed } => {
            let (replay, mut lines) = (Scenario::load(path)?.replay(run, &Options::new().seed(seed))?, Vec::new());
            War::write_result(&replay, &mut lines).expect("memory can be written to");
            String::from_utf8_lossy(&lines).into()
        }
        Kind::Settings { path, settings } => workbench::edits_for(&path, &settings)?.into(),
        Kind::Edit { text, edits } => document::edit(&text, &edits).map_err(Refusal::Plain)?,
        Kind::Outline { path, rules } => workbench::outline(&path, &rules)?,
        Kind::Check { path, rules } => warodds::check(path, rules.as_deref().map(AsRef::as_ref))?.warnings.into(),
        Kind::Monsters { path } => {
            let library = warodds::import_monsters(path)?;
            document::edit(&library, &[]).map_err(Refusal::Plain)?
        }
        Kind::Study { question, method } => question::answer(*question, method)?,
    })
}

fn catalogue() -> Value {
    let listed =
        |all: &[Shipped]| Vec::from_iter(all.iter().map(|it| json!({ "name": it.name, "summary": it.summary() })));
    let examples = warodds::EXAMPLES.iter().map(|example| {
        let rules = document::edit(example.text, &[]).map(|read| read["document"]["rules"].clone()).unwrap_or_default();
        json!({ "name": example.name, "summary": example.summary(), "text": example.text, "rules": rules })
    });
    json!({ "examples": Vec::from_iter(examples), "rules": listed(warodds::RULES), "libraries": listed(warodds::LIBRARIES) })
}
