//! What each command does.

use std::io::{self, IsTerminal, stderr, stdin};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use warodds::{Appraisal, Odds, Options, Report, Scenario, Shipped, Tournament, War};

use crate::arguments::{Arguments, Command, Fight, Forms, Import, Roster, Settings, TableForms, with};
use crate::output::{self, Failure};
use crate::progress::watched;

pub fn run(command: Command) -> Result<(), Failure> {
    let outputs = outputs(&command);
    output::refuse_unwritable(&outputs)?;
    let load = |fight: &Fight| load_scenario(&fight.scenario, &fight.settings.values, &outputs);
    match command {
        Command::Odds { fight, fights: Some(file), forms, method, .. } => {
            let scenario = load(&fight)?;
            let odds = watched(method.options(), |options| write_fights(&scenario, &file, options))?;
            show_table(&odds, || odds.to_csv(), &forms)
        }
        Command::Odds { fight, histograms, fights: None, forms, method } => {
            let scenario = load(&fight)?;
            let odds = watched(method.options(), |options| scenario.odds_with_histograms(&histograms, options))?;
            show_table(&odds, || odds.to_csv(), &forms).and(unless_partial(odds.partial))
        }
        Command::Roll { dice, forms } => {
            output::refuse_to_overwrite([], &outputs)?;
            let rolls = warodds::roll(&dice)?;
            show_table(&rolls, || rolls.to_csv(), &forms)
        }
        Command::Replay { fight, run, wanted, trace, exact, running, forms } => {
            let scenario = load(&fight)?;
            let options = if exact { running.options().exact() } else { running.options() };
            let options = if trace { options.trace() } else { options };
            let replay = match wanted {
                Some(formula) => watched(options, |options| scenario.replay_where(&formula, run, options))?,
                None if running.has_best() || !scenario.best().is_empty() => {
                    watched(options, |options| scenario.replay(run, options))?
                }
                None => scenario.replay(run, &options)?,
            };
            show(&replay, &forms)?;
            replay.error.map_or(Ok(()), |error| Err(error.into()))
        }
        Command::War { input, output, settings, forms } => {
            output::refuse_to_overwrite([input.as_path()], &outputs)?;
            war(&load_war(&input, &settings)?, output.as_deref(), &forms)
        }
        Command::Compare { mut scenarios, with, settings, forms, method } => {
            if scenarios.len() == 1 && !with.is_empty() {
                scenarios.push(scenarios[0].clone());
            }
            let mut loaded = vec![load_scenario(&scenarios[0], &settings.values, &outputs)?];
            for path in &scenarios[1..] {
                let mut scenario = load_scenario(path, &settings.values, &outputs)?;
                for setting in &with {
                    scenario.set_by("with", setting)?;
                }
                output::refuse_to_overwrite(scenario.files(), &outputs)?;
                loaded.push(scenario);
            }
            let comparison = watched(method.options(), |options| warodds::compare(&loaded, options))?;
            show_table(&comparison, || comparison.to_csv(), &forms).and(unless_partial(comparison.partial))
        }
        Command::Test { paths, settings, forms, method } => {
            output::refuse_to_overwrite(paths.iter().map(PathBuf::as_path), &outputs)?;
            let run = watched(method.options(), |options| warodds::test(&paths, &settings.values, options))?;
            output::refuse_to_overwrite(run.sources(), &outputs)?;
            let shown = show_table(&run, || run.to_csv(), &forms);
            let has_error = run.files.iter().any(|file| file.error.is_some());
            // A closed pipe must not turn a failure into a success.
            match run.passed {
                true => shown,
                false => {
                    shown.err().map(Failure::report);
                    Err(Failure::Reported(if has_error { output::BAD_INPUT } else { output::OTHER_FAILURE }))
                }
            }
        }
        Command::Sweep { fight, varied, forms, method } => {
            let scenario = load(&fight)?;
            let sweep = watched(method.options(), |options| scenario.sweep(&varied.paths, options))?;
            show_table(&sweep, || sweep.to_csv(), &forms).and(unless_partial(sweep.partial))
        }
        Command::Tune { fight, varied, goals, budgets, fill, each, top, forms, method } => {
            let scenario = load(&fight)?;
            let search = |options: &_| match &fill {
                Some(fill) => scenario.propose((fill, each.as_deref()), &goals, &budgets, top.unwrap_or(3), options),
                None => scenario.shortlist(&varied.paths, &goals, &budgets, top.unwrap_or(1), options),
            };
            let tuning = watched(method.options(), search)?;
            show_table(&tuning, || tuning.to_csv(), &forms).and(unless_partial(tuning.partial))
        }
        Command::Advise { fight, name, step, all, forms, method } => {
            let scenario = load(&fight)?;
            let advise = if all { Scenario::advise_on_all } else { Scenario::advise };
            let advice = watched(method.options(), |options| advise(&scenario, &name, step.as_deref(), options))?;
            show(&advice, &forms).and(unless_partial(advice.partial))
        }
        Command::Credit { fight, side, forms, method } => {
            let scenario = load(&fight)?;
            let credit = watched(method.options(), |options| scenario.credit(&side, options))?;
            show_table(&credit, || credit.to_csv(), &forms).and(unless_partial(credit.partial))
        }
        Command::Rate { source, unit, by, among, varied, settings, forms, method } => {
            let mut appraisal = Appraisal::load(source, unit.as_deref())?;
            settings.values.iter().try_for_each(|setting| appraisal.set(setting))?;
            output::refuse_to_overwrite(appraisal.files(), &outputs)?;
            let appraisal = with(with(appraisal, by.as_deref(), Appraisal::by), among.as_deref(), Appraisal::among);
            let appraisal = varied.paths.iter().map(String::as_str).fold(appraisal, Appraisal::vary);
            let rating = watched(method.options(), |options| appraisal.rate(options))?;
            show_table(&rating, || rating.to_csv(), &forms).and(unless_partial(rating.partial))
        }
        Command::Plan { fight, forms, method } => {
            let scenario = load(&fight)?;
            let plan = watched(method.options(), |options| scenario.plan(options))?;
            show(&plan, &forms).and(unless_partial(plan.partial))
        }
        Command::Profile { fight, runs, seed, forms } => {
            let (scenario, options) = (load(&fight)?, with(Options::new().usual_seed(1), seed, Options::seed));
            show(&watched(with(options, runs, Options::runs), |options| scenario.profile(options))?, &forms)
        }
        Command::Matrix { roster, teams: Some(size), forms, method, .. } => {
            let tournament = load_roster(&roster, None, &outputs)?;
            let teams = watched(method.options(), |options| tournament.teams(size, options))?;
            show_table(&teams, || teams.to_csv(), &forms).and(unless_partial(teams.partial))
        }
        Command::Matrix { roster, against, teams: None, forms, method } => {
            let tournament = load_roster(&roster, against.as_deref(), &outputs)?;
            let matrix = watched(method.options(), |options| tournament.matrix(options))?;
            show_table(&matrix, || matrix.to_csv(), &forms).and(unless_partial(matrix.partial))
        }
        Command::Balance { roster, varied, goal, write, forms, method } => {
            let tournament = load_roster(&roster, None, &outputs)?;
            let balance = watched(method.options(), |options| tournament.balance(&varied, &goal, options))?;
            let shown = show_table(&balance, || balance.to_csv(), &forms);
            let Some(file) = write else { return shown };
            let library = balance.library()?;
            save(Some(&file), || library.into()).and(shown)
        }
        Command::Import(Import::Monsters { file }) => {
            let imported = warodds::read_monsters(file)?;
            output::print(&imported.library).map(|()| output::warn(&imported.warnings))
        }
        Command::Import(Import::Characters { files }) => import_characters(&files),
        Command::Libraries { name: Some(name), named, creature, rating }
            if named.is_some() || creature.is_some() || rating.is_some() =>
        {
            output::print(&warodds::list_units(&name, named.as_deref(), creature.as_deref(), rating.as_deref())?)
        }
        Command::Libraries { name, .. } => shipped(warodds::LIBRARIES, name),
        Command::Import(Import::War { file, no_moves, settings }) => {
            output::print(&load_war(&file, &settings)?.to_toml(!no_moves))
        }
        Command::Check { files, rules, columns } => check(&files, rules.as_deref(), &columns.titles),
        Command::Show { source, units, settings } => match units.split_first() {
            Some((name, stats)) if warodds::RULES.iter().any(|rules| source == Path::new(rules.name)) => {
                output::print(&warodds::show_unit(source, name, &[stats, &settings.values].concat())?)
            }
            _ => output::print(&load(&Fight { scenario: source, settings })?.show(&units)?),
        },
        Command::New { rules, edition } => new(&rules, edition),
        Command::Rules { name: name @ Some(_) } => shipped(&[warodds::RULES, warodds::MODULES].concat(), name),
        Command::Rules { name: None } => shipped(warodds::RULES, None),
        Command::Examples { name } => shipped(warodds::EXAMPLES, name),
        Command::Schema { rules: Some(rules), .. } => output::print(&warodds::scenario_schema(rules)?),
        Command::Schema { result, .. } => output::print(&warodds::result_schema(&result.unwrap_or_default())?),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "warodds", &mut script);
            output::write_to(None, |out| out.write_all(&script))
        }
    }
}

/// The files that a command writes.
fn outputs(command: &Command) -> Vec<PathBuf> {
    let (output, forms) = match command {
        Command::Replay { forms, .. }
        | Command::Advise { forms, .. }
        | Command::Plan { forms, .. }
        | Command::Profile { forms, .. } => (&None, forms),
        Command::War { output, forms, .. } => (output, forms),
        Command::Odds { forms, .. }
        | Command::Roll { forms, .. }
        | Command::Compare { forms, .. }
        | Command::Test { forms, .. }
        | Command::Tune { forms, .. }
        | Command::Sweep { forms, .. }
        | Command::Credit { forms, .. }
        | Command::Rate { forms, .. }
        | Command::Balance { forms, .. }
        | Command::Matrix { forms, .. } => (&forms.csv, &forms.forms),
        _ => return Vec::new(),
    };
    let own =
        if let Command::Odds { fights: own, .. } | Command::Balance { write: own, .. } = command { own } else { &None };
    output.iter().chain(&forms.html).chain(own).cloned().collect()
}

fn load_scenario(path: &Path, settings: &[String], outputs: &[PathBuf]) -> Result<Scenario, Failure> {
    let mut scenario = Scenario::load(path)?;
    output::refuse_to_overwrite(scenario.files(), outputs)?;
    for setting in settings {
        scenario.set(setting)?;
    }
    // A setting may name other rules.
    output::refuse_to_overwrite(scenario.files(), outputs).map(|()| scenario)
}

fn load_roster(roster: &Roster, against: Option<&str>, outputs: &[PathBuf]) -> Result<Tournament, Failure> {
    let Roster { library, rules, scenario, units, budget, columns, settings } = roster;
    let [budget, units] = [budget, units].map(Option::as_deref);
    let mut tournament = match scenario {
        Some(scenario) => Tournament::load_within(library, scenario, budget, &columns.titles, units, against)?,
        None => Tournament::load_some(library, rules.as_deref(), budget, &columns.titles, units, against)?,
    };
    output::refuse_to_overwrite(tournament.files(), outputs)?;
    for setting in &settings.values {
        tournament.set(setting)?;
    }
    Ok(tournament)
}

fn load_war(path: &Path, settings: &Settings) -> warodds::Result<War> {
    let mut war = War::load(path)?;
    for setting in &settings.values {
        war.set(setting)?;
    }
    Ok(war)
}

fn save(path: Option<&Path>, text: impl FnOnce() -> String) -> Result<(), Failure> {
    path.map_or(Ok(()), |path| output::write_to(Some(path), |out| out.write_all(text().as_bytes())))
}

/// If a fight goes wrong, the file is left as it was.
fn write_fights(scenario: &Scenario, file: &Path, options: &Options) -> Result<Odds, Failure> {
    let (mut fights, mut failure) = (scenario.fights(options)?, None);
    let written = output::write_to(Some(file), |out| {
        fights.try_for_each(|rows| match rows {
            Ok(rows) => out.write_all(rows.as_bytes()),
            Err(error) => Err(io::Error::other(failure.insert(error).to_string())),
        })
    });
    failure.map_or(written, |error| Err(error.into())).map(|()| fights.odds)
}

/// Every form is tried, so that a closed pipe or a full disk does not lose the others.
fn show(result: &impl Report, forms: &Forms) -> Result<(), Failure> {
    let printed =
        if forms.json { output::print(&(result.to_json() + "\n")) } else { output::print_styled(&result.to_ansi()) };
    output::warn(result.warnings());
    save(forms.html.as_deref(), || result.to_html()).and(printed)
}

fn show_table(result: &impl Report, csv: impl FnOnce() -> String, forms: &TableForms) -> Result<(), Failure> {
    save(forms.csv.as_deref(), csv).and(show(result, &forms.forms))
}

/// A script must not take an interrupted job for a whole one.
fn unless_partial(partial: bool) -> Result<(), Failure> {
    if partial { Err(Failure::Reported(output::OTHER_FAILURE)) } else { Ok(()) }
}

fn war(war: &War, path: Option<&Path>, forms: &Forms) -> Result<(), Failure> {
    let replay = war.fight(forms.json || forms.html.is_some(), &Options::new())?;
    if path.is_some() || !forms.json {
        output::write_to(path, |out| War::write_result(&replay, out))?;
    }
    if forms.json { show(&replay, forms) } else { save(forms.html.as_deref(), || replay.to_html()) }
}

fn check(files: &[PathBuf], rules: Option<&Path>, columns: &[String]) -> Result<(), Failure> {
    let mut result = Ok(());
    for file in files {
        match warodds::check_with_columns(file, rules, columns) {
            Ok(checked) => {
                output::print(&format!("{}: ok, {}\n", file.display().to_string().escape_debug(), checked.summary))?;
                output::warn(&checked.warnings);
            }
            Err(error) => {
                output::list_errors(&error, file);
                result = Err(Failure::Reported(output::BAD_INPUT));
            }
        }
    }
    result
}

fn shipped(among: &[Shipped], name: Option<String>) -> Result<(), Failure> {
    let Some(name) = name else {
        let width = among.iter().map(|shipped| shipped.name.len()).max().unwrap_or(0);
        return output::print(
            &among
                .iter()
                .map(|shipped| format!("{:width$}  {}\n", shipped.name, shipped.summary()))
                .collect::<String>(),
        );
    };
    output::print(&Shipped::find(among, &name)?.standalone())
}

/// Several files give one library.
fn import_characters(files: &[PathBuf]) -> Result<(), Failure> {
    let all = files.iter().map(warodds::read_characters).collect::<warodds::Result<Vec<_>>>()?;
    let later = all[1..].iter().filter_map(|it| it.library.find("\n[[units]]").map(|start| &it.library[start..]));
    output::print(&String::from_iter([all[0].library.as_str()].into_iter().chain(later)))?;
    all.iter().for_each(|imported| output::warn(&imported.warnings));
    Ok(())
}

/// At a terminal it asks for the edition, if the rules have several and none is given.
fn new(rules: &Path, mut edition: Option<String>) -> Result<(), Failure> {
    let editions = warodds::editions(rules)?;
    if edition.is_none() && editions.len() > 1 && stdin().is_terminal() && stderr().is_terminal() {
        eprint!("Which edition, {}? [{}] ", editions.join(" or "), editions[0]);
        let answer = stdin().lines().next().and_then(|line| line.ok()).unwrap_or_default();
        edition = Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty());
    }
    output::print(&warodds::starter_for(rules, edition.as_deref())?)
}
