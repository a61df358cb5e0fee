//! Runs the tests inside a rules file.

use warodds_engine::replay::{Event, Step, Tracer};
use warodds_lang::{END_OF_TEST, Test};

use super::result::{RulesTest, TestedFile};
use crate::common::error::{Error, Result};
use crate::common::text::counted;
use crate::run::plan::Plan;
use crate::scenario::{Scenario, of_test};
use crate::sources::loader::{Loader, Opened};
use crate::sources::rulebook::Modules;

/// Those of the file, and `with_modules` those of the files that it uses too. A user's file never runs the built-in ones.
pub(crate) fn test_file(loader: &mut Loader, opened: &Opened, with_modules: bool, plan: &Plan) -> Result<TestedFile> {
    let (modules, mut tests) = (Modules::read(loader, opened)?, Vec::new());
    modules.checked(loader)?;
    for (module, test) in modules.own_tests().filter(|(_, test)| with_modules || test.span.file == opened.span.file) {
        if !plan.report("tests", tests.len() as u64, None) {
            return Err(Error::interrupted());
        }
        let scenario =
            modules.for_test(loader, module, test).and_then(|rules| of_test::scenario(loader, opened, rules, test));
        let (error, place) =
            (scenario.and_then(|scenario| run(&scenario, test, plan)).err(), loader.sources.file_and_line(test.span));
        let trace = error.iter().flat_map(Error::trace).cloned().collect();
        tests.push(RulesTest {
            name: test.name.clone(),
            place,
            passed: error.is_none(),
            failure: error.map(|error| error.summary()),
            trace,
        });
    }
    Ok(TestedFile { tests, ..TestedFile::default() })
}

fn run(scenario: &Scenario, test: &Test, plan: &Plan) -> Result<()> {
    let fight = scenario.fight(plan.max_steps)?;
    let draft = fight.with_notes()?;
    let (mut tracer, mut has_ended) = (Tracer::new(&draft), false);
    (tracer.fixed, tracer.span) = (Some(test.rolls.iter().copied().collect()), test.span);
    let is_finished = tracer
        .fight((plan.seed, 0, fight.max_steps), false, &mut |step| {
            has_ended |= matches!(step, Step::Event(Event::Log { text: END_OF_TEST, .. }));
        })
        .map_err(|fault| scenario.error_of(*fault))?;
    scenario.check(match tracer.fixed.unwrap_or_default().front() {
        _ if !is_finished => {
            Err(test.span.error(format!("it did not end within {}", counted(fight.max_steps, "step"))))
        }
        _ if !has_ended => {
            Err(test.span.error("it stopped before its last line").help("`win`, `draw` and `return` end a test"))
        }
        Some((_, span)) => Err(span.error("nothing used this roll").help("a roll that can go only one way takes none")),
        None => Ok(()),
    })
}
