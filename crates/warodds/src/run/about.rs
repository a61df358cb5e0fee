//! Where a result came from, kept with it so that it can report itself.

use std::sync::Arc;

use warodds_lang::diagnostic::FileId;
use warodds_lang::rules::Rules;

use super::plan::{Plan, Request};
use super::result::Play;
use crate::common::command::{self, Input};
use crate::scenario::{Scenario, Source};
use crate::sources::texts::Sources;

pub(crate) struct About {
    pub title: String,
    pub settings: Vec<String>,
    /// What was asked for, such as `sweep`.
    pub verb: &'static str,
    /// What the caller called the scenario, and then any unit that it asked about.
    arguments: Vec<String>,
    /// All else that it takes to ask again.
    inputs: Vec<Input>,
    pub sources: Sources,
    pub file: FileId,
    /// For odds, which replay some of their fights in a page.
    pub scenario: Option<Scenario>,
    pub plan: Plan,
    pub play: Option<Play>,
    rules: Arc<Rules>,
}

impl About {
    /// `own` are the inputs that only this verb takes.
    pub fn new(
        scenario: &Scenario,
        verb: &'static str,
        own: &[(&'static str, &str)],
        seed: Option<u64>,
        plan: &Plan,
    ) -> Self {
        let mut inputs: Vec<Input> = own.iter().map(|&(name, value)| (name, Some(value.into()))).collect();
        inputs.extend(scenario.settings.iter().map(|setting| ("set", Some(setting.clone()))));
        inputs.extend(method_inputs(seed, plan));
        Self {
            title: scenario.title().into(),
            settings: scenario.settings_in_force(),
            verb,
            arguments: vec![scenario.name.clone()],
            inputs,
            sources: scenario.sources.clone(),
            file: scenario.origin.file,
            scenario: None,
            plan: Plan { monitor: None, cluster: None, ..plan.clone() },
            play: None,
            rules: scenario.rules.clone(),
        }
    }

    /// What the rules call a stat, or `unit`.
    pub fn label<'a>(&'a self, key: &'a str) -> &'a str {
        self.rules.presentation.label(key)
    }

    /// The same, to start a title or a sentence.
    pub fn heading(&self, key: &str) -> String {
        let mut letters = self.label(key).chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub fn with(self, play: Option<Play>) -> Self {
        Self { play, ..self }
    }

    pub fn of_unit(self, source: &str, name: &str) -> Self {
        Self { arguments: vec![source.into(), name.into()], ..self }
    }

    /// With one more input, which takes no value.
    pub fn with_switch(mut self, name: &'static str) -> Self {
        self.inputs.insert(0, (name, None));
        self
    }

    pub fn of_odds(scenario: &Scenario, seed: Option<u64>, play: Option<Play>, plan: &Plan) -> Self {
        Self { scenario: Some(scenario.clone()), play, ..Self::new(scenario, "odds", &[], seed, plan) }
    }

    /// For a study of all the armies of a library.
    pub fn of_library(all: &Scenario, verb: &'static str, own: &[(&'static str, &str)], plan: &Plan) -> Self {
        let mut inputs = own.to_vec();
        if let Source::Library { lineup, .. } = &all.source {
            for (name, text) in [
                ("rules", &lineup.rules),
                ("scenario", &lineup.scenario),
                ("budget", &lineup.budget),
                ("units", &lineup.units),
                ("against", &lineup.against),
            ] {
                inputs.extend(text.as_deref().map(|text| (name, text)));
            }
            inputs.extend(lineup.columns.iter().map(|column| ("column", column.as_str())));
        }
        Self::new(all, verb, &inputs, Some(plan.seed), plan)
    }

    /// The command that repeats it.
    pub fn command(&self) -> String {
        command::line(self.verb, &Vec::from_iter(self.arguments.iter().map(String::as_str)), &self.inputs)
    }
}

impl std::fmt::Debug for About {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.command())
    }
}

/// What it takes to ask for the same method again.
pub(crate) fn method_inputs(seed: Option<u64>, plan: &Plan) -> Vec<Input> {
    let mut inputs = Vec::new();
    match plan.request {
        Request::Auto => {}
        Request::Exact => inputs.push(("exact", None)),
        Request::Runs(runs) => inputs.push(("runs", Some(runs.to_string()))),
        Request::Within(margin) => inputs.push(("within", Some(format!("{}%", (margin * 100.0) as f32)))),
    }
    inputs.extend(plan.best.iter().map(|side| ("best", Some(side.clone()))));
    let flag = |is_lowest| if is_lowest { "minimise" } else { "maximise" };
    inputs.extend(plan.aim.iter().map(|aim| (flag(aim.is_lowest), Some(aim.measure.clone()))));
    inputs.extend(plan.think.map(|think| ("think", Some(think.to_string()))));
    inputs.extend(plan.has_trace.then_some(("trace", None)));
    inputs.extend(seed.map(|seed| ("seed", Some(seed.to_string()))));
    inputs.extend(plan.max_steps.map(|steps| ("max-steps", Some(steps.to_string()))));
    inputs
}
