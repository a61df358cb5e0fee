//! All that a worker can be asked, and what it answers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use warodds::workbench::{self, Edit, Fault, Forms, Outline, Renaming};
use warodds::{Options, Scenario, Shipped, War};

use crate::document::{self, Parsed};
use crate::estimates::{self, Live};
use crate::method::{Method, USUAL_SEED};
use crate::opening::{self, Sorted};
use crate::question::{self, Question};
use crate::refusal::Refusal;

/// Texts by their paths.
pub type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
pub struct Request {
    #[serde(default)]
    pub files: Files,
    #[serde(flatten)]
    pub asked: Asked,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Asked {
    Catalogue,
    BuiltInRules {
        name: String,
    },
    Sort,
    #[serde(rename_all = "camelCase")]
    KindOfFile {
        name: String,
        start: Vec<u8>,
        is_text: bool,
    },
    Needs {
        path: String,
    },
    Missing {
        path: String,
    },
    WarResult {
        path: String,
        run: u64,
    },
    Settings {
        path: String,
        settings: Vec<String>,
    },
    Rename {
        path: String,
        renaming: Renaming,
    },
    Edit {
        text: String,
        edits: Vec<Edit>,
    },
    Outline {
        path: String,
        rules: String,
    },
    Differences {
        old: String,
        new: String,
    },
    Check {
        path: String,
        rules: Option<String>,
        columns: Vec<String>,
    },
    Columns {
        path: String,
        rules: String,
        columns: Vec<String>,
    },
    Shares {
        path: String,
        side: String,
        method: Method,
    },
    Live {
        path: String,
        method: Method,
    },
    MayBeSolved {
        path: String,
    },
    Monsters {
        path: String,
    },
    Characters {
        path: String,
    },
    Study {
        question: Box<Question>,
        method: Method,
    },
}

/// Its kind is that of what was asked, unless it is a refusal.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", content = "value", rename_all = "camelCase")]
pub enum Answer {
    Catalogue(Catalogue),
    BuiltInRules(String),
    Sort(Sorted),
    KindOfFile(Vec<Fault>),
    Needs(Vec<String>),
    Missing(Vec<String>),
    WarResult(String),
    Settings(Vec<Edit>),
    Rename(Vec<Edit>),
    Edit(Parsed),
    Outline(Box<Outline>),
    Differences(Vec<String>),
    Check(Vec<String>),
    Columns(Vec<(String, Option<String>)>),
    Shares(Vec<(String, f64, f64)>),
    Live(Live),
    MayBeSolved(bool),
    Monsters(Parsed),
    Characters(Parsed),
    Study(Box<Forms>),
    Refusal(Vec<Fault>),
}

#[derive(Serialize, Tsify)]
pub struct Catalogue {
    examples: Vec<Example>,
    rules: Vec<Listed>,
    libraries: Vec<Listed>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Listed {
    name: String,
    summary: String,
    /// Whether it is a library with units, and not only records or parts.
    has_units: bool,
}

#[derive(Serialize, Tsify)]
struct Example {
    name: String,
    summary: String,
    text: String,
    rules: String,
}

pub fn answer(asked: Asked, files: &Files) -> Result<Answer, Refusal> {
    workbench::lay_out(files);
    Ok(match asked {
        Asked::Catalogue => Answer::Catalogue(catalogue()),
        Asked::BuiltInRules { name } => Answer::BuiltInRules(Shipped::find(warodds::RULES, &name)?.standalone()),
        Asked::Sort => Answer::Sort(opening::sort(files)),
        Asked::KindOfFile { name, start, is_text } => Answer::KindOfFile(
            workbench::refuse_other_kinds(&name, &start, is_text).err().iter().flat_map(workbench::faults).collect(),
        ),
        Asked::Needs { path } => Answer::Needs(opening::needs(&path)?),
        Asked::Missing { path } => Answer::Missing(opening::missing(&path)),
        Asked::WarResult { path, run } => {
            let options = Options::new().usual_seed(USUAL_SEED);
            let (replay, mut lines) = (Scenario::load(path)?.replay(run, &options)?, Vec::new());
            War::write_result(&replay, &mut lines).expect("memory can be written to");
            Answer::WarResult(String::from_utf8_lossy(&lines).into())
        }
        Asked::Settings { path, settings } => Answer::Settings(workbench::edits_for_settings(&path, &settings)?),
        Asked::Rename { path, renaming } => Answer::Rename(workbench::edits_for_renaming(&path, &renaming)?),
        Asked::Edit { text, edits } => Answer::Edit(document::edit(&text, &edits).map_err(Refusal::Plain)?),
        Asked::Outline { path, rules } => Answer::Outline(workbench::outline(&path, &rules)?.into()),
        Asked::Differences { old, new } => Answer::Differences(workbench::differences(&old, &new)?),
        Asked::Check { path, rules, columns } => {
            Answer::Check(warodds::check_with_columns(path, rules.as_deref().map(AsRef::as_ref), &columns)?.warnings)
        }
        Asked::Columns { path, rules, columns } => Answer::Columns(workbench::columns(&path, &rules, &columns)?),
        Asked::Shares { path, side, method } => {
            Answer::Shares(workbench::shares(&Scenario::load(path)?, &side, &method.options())?)
        }
        Asked::Live { path, method } => Answer::Live(estimates::live(&path, method)?),
        Asked::MayBeSolved { path } => Answer::MayBeSolved(workbench::may_be_solved(&Scenario::load(path)?)?),
        Asked::Monsters { path } => {
            Answer::Monsters(document::edit(&warodds::import_monsters(path)?, &[]).map_err(Refusal::Plain)?)
        }
        Asked::Characters { path } => {
            Answer::Characters(document::edit(&warodds::read_characters(path)?.library, &[]).map_err(Refusal::Plain)?)
        }
        Asked::Study { question, method } => Answer::Study(question::answer(*question, method)?.into()),
    })
}

fn catalogue() -> Catalogue {
    let has_units = |it: &Shipped| it.text.contains("\n[[units]]") || it.text.contains("\nunits = ");
    let entry = |it: &Shipped| Listed { name: it.name.into(), summary: it.summary().into(), has_units: has_units(it) };
    let listed = |all: &[Shipped]| all.iter().map(entry).collect();
    let examples = warodds::EXAMPLES.iter().map(|example| {
        let rules =
            document::edit(example.text, &[]).ok().and_then(|read| read.document["rules"].as_str().map(Into::into));
        let (name, summary, text) = (example.name.into(), example.summary().into(), example.text.into());
        Example { name, summary, text, rules: rules.unwrap_or_default() }
    });
    Catalogue { examples: examples.collect(), rules: listed(warodds::RULES), libraries: listed(warodds::LIBRARIES) }
}
