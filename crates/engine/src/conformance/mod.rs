//! One suite of generated fights, run on every engine.
//!
//! `generate` makes a `case` from a seed, and the `oracle` runs its checked rules down every path of chance. Those
//! paths add up to the `odds`, which the solver must match in `solved`, and the other two engines in `sampled`.
//! The code of all `back_ends` must fight the same runs, and so must a fight that is `traced`. Where a side plays `best`, the paths fork at its choices too.
//! Where something is `hidden` from it, they make a linear program.
//! `changes` that are said to do nothing must leave the odds as they are. `coverage` sees that the cases use all of the language, and `large` has rules too large to generate.
//! `geometry` asks larger maps than a case has, and a `family` of changed cases must fight the runs that each does alone.
//!
//! A new part of the language needs its meaning in `oracle`, its name in `coverage` and its forms in `generate`.

#[cfg(feature = "native")]
mod back_ends;
mod best;
mod case;
mod changes;
mod coverage;
mod family;
mod generate;
mod geometry;
mod hidden;
mod large;
mod odds;
mod oracle;
mod sampled;
mod solved;
mod traced;

use case::Case;
use generate::Style;
use odds::Odds;

use crate::Secrecy;
use crate::lower::lower_in_sizes;
use crate::program::code;
use crate::program::draft::Sizes;
use crate::program::op::Op;

/// So small that any case has shared calls and code cut into functions.
const TINY: Sizes = Sizes {
    filled_in: 0,
    small_call: 4,
    turns: 20_000,
    function: 30,
    many_functions: 0,
    counted: 600,
    least_saving: 1e-5,
    is_rough: false,
};

const CASES_ON_MAPS: u64 = 60;

fn usual_cases(style: Style) -> u64 {
    match style {
        Style::Short => 250,
        Style::Long => 80,
        Style::Wild => 50,
        Style::Played => 200,
    }
}

/// What a search came upon. Without enough of each, it would pass for want of trying.
#[derive(Debug, Default)]
struct Seen {
    cases: u64,
    /// The cases that the oracle followed to the end, and those of them that have chance or can fail.
    followed: u64,
    uncertain: u64,
    failing: u64,
    /// The cases that have a shared call at the tiny sizes.
    sharing: u64,
    /// The cases in which a filter became a group, and those with a search for a leader.
    sifting: u64,
    leading: u64,
    /// The cases with a run that was cut off.
    cut_off: u64,
    /// The cases in which the best play scores otherwise than the defaults.
    gaining: u64,
}

/// `WARODDS_CASES` asks for other seeds: `10000` for that many, or `17..18` for those.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let asked = std::env::var("WARODDS_CASES").unwrap_or_else(|_| usual.to_string());
    let (start, end) = asked.split_once("..").unwrap_or(("0", &asked));
    start.parse().unwrap()..end.parse().unwrap()
}

fn search(style: Style) -> Seen {
    let mut seen = Seen::default();
    for seed in seeds(usual_cases(style)) {
        check(&generate::case(seed, style), &mut seen);
    }
    println!("{style:?}: {seen:?}");
    seen
}

fn check(case: &Case, seen: &mut Seen) {
    let setup = case.setup();
    let paths = oracle::paths(&setup, &mut |_| ());
    seen.cases += 1;
    if let Some(paths) = &paths {
        seen.followed += 1;
        seen.uncertain += u64::from(paths.len() > 1);
        seen.failing += u64::from(paths.iter().any(|path| path.end.is_err()));
    }
    if let Some((paths, &hero)) = paths.as_ref().zip(case.best.first()) {
        seen.gaining +=
            u64::from((best::score(paths, 0, hero, &case.best) - best::score(paths, 0, hero, &[])).abs() > 1e-9);
    }
    let (mut shares, mut sifts, mut leads, mut is_cut_off) = (false, false, false, false);
    for (sizes, is_usual) in [(Sizes::default(), true), (TINY, false)] {
        let draft = match lower_in_sizes(&setup, sizes) {
            Ok(draft) => draft,
            Err(error) => {
                // A scenario is refused before any fight only if it breaks a requirement whatever is rolled.
                let mut requirements = case.rules.records.iter().flat_map(|record| &record.requirements);
                assert!(requirements.any(|(_, message)| error.message.ends_with(message)), "{error:?}");
                assert!(paths.iter().flatten().all(|path| path.end.is_err()), "{error:?}");
                continue;
            }
        };
        if !case.best.is_empty() {
            best::check_pauses(&draft, case.seed);
            if let Some(paths) = &paths {
                best::check(&draft, &case.best, paths, case.seed);
            }
            continue;
        }
        let odds = paths.as_ref().map(|paths| Odds::new(paths, &draft.frame));
        let runs = sampled::check(&draft, odds.as_ref(), case.seed);
        if let Some(odds) = &odds {
            solved::check(&draft, odds);
        }
        if is_usual {
            traced::check(&setup, &draft, case.seed);
        }
        shares |= draft.functions.len() > 1;
        sifts |= draft.frame.roster.groups_and_subsets() != draft.frame.roster.groups();
        code::for_each_op(&draft.functions[0], &mut |op| leads |= matches!(op, Op::Lead(_)));
        is_cut_off |= runs.contains(&Ok(None));
    }
    seen.sharing += u64::from(shares);
    seen.sifting += u64::from(sifts);
    seen.leading += u64::from(leads);
    seen.cut_off += u64::from(is_cut_off);
}

impl Seen {
    /// Whether `count` is about this share of the cases or more. A search of a few seeds is let off.
    fn has(&self, count: u64, percent: u64) -> bool {
        count >= self.cases * percent / 100 || self.cases < 20
    }
}

#[test]
fn short_fights_go_as_the_oracle_says() {
    let seen = search(Style::Short);
    assert!(seen.has(seen.uncertain, 50) && seen.has(seen.failing, 5) && seen.has(seen.sharing, 50), "{seen:?}");
    assert!(seen.has(seen.sifting, 20) && seen.has(seen.leading, 10), "{seen:?}");
}

#[test]
fn long_fights_go_as_the_oracle_says() {
    let seen = search(Style::Long);
    assert!(seen.has(seen.followed, 60) && seen.has(seen.sharing, 50), "{seen:?}");
}

#[test]
fn fights_on_maps_go_as_the_oracle_says() {
    let mut seen = Seen::default();
    seeds(CASES_ON_MAPS).for_each(|seed| check(&generate::case_on_a_map(seed), &mut seen));
    assert!(seen.has(seen.followed, 70) && seen.has(seen.uncertain, 30) && seen.has(seen.gaining, 3), "{seen:?}");
    assert!(seen.has(seen.cases - seen.failing, 60), "{seen:?}");
}

#[test]
fn the_best_play_scores_as_the_oracle_says() {
    let seen = search(Style::Played);
    assert!(seen.has(seen.followed, 60) && seen.has(seen.gaining, 10), "{seen:?}");
}

#[test]
fn hidden_play_scores_as_a_linear_program_says() {
    let mut seen = Seen::default();
    for case in seeds(150).map(generate::case_with_hiding) {
        let setup = case.setup();
        seen.cases += 1;
        let Some(paths) = oracle::paths(&setup, &mut |_| ()).filter(|_| setup.secrecy() != Secrecy::Open) else {
            continue;
        };
        let expected = hidden::value(&case, &paths);
        seen.followed += 1;
        // The paths alone give the score of players who see all.
        let with_all_seen = best::score(&paths, 0, case.best[0], &case.best);
        seen.gaining += u64::from(case.aim.is_none() && (expected - with_all_seen).abs() > 1e-3);
        for sizes in [Sizes::default(), TINY] {
            let draft = lower_in_sizes(&setup, sizes).unwrap();
            best::check_pauses(&draft, case.seed);
            hidden::check(&case, &draft, &paths, expected);
        }
    }
    assert!(seen.has(seen.followed, 70) && seen.has(seen.gaining, 10), "{seen:?}");
}

#[test]
fn a_change_that_is_said_to_do_nothing_leaves_the_odds() {
    // Each case has a dozen changes to trace, so fewer are tried.
    let seeds = seeds(usual_cases(Style::Short)).step_by(4);
    let (cases, proved) = (seeds.clone().count() as u64, seeds.map(changes::check).sum::<u64>());
    assert!(cases < 20 || proved > cases, "only {proved} changes were proved to do nothing");
}

#[test]
fn a_shared_program_gives_the_runs_of_a_specialised_one() {
    let seeds = seeds(usual_cases(Style::Short)).step_by(3);
    let (cases, members) = (seeds.clone().count(), seeds.map(family::check).sum::<usize>());
    assert!(cases < 20 || members > 4 * cases, "only {members} fights shared a program");
}

#[test]
fn a_program_for_several_counts_gives_the_runs_of_a_specialised_one() {
    let seeds = seeds(usual_cases(Style::Short)).step_by(3);
    let (cases, members) = (seeds.clone().count(), seeds.map(family::check_counts).sum::<usize>());
    assert!(cases < 20 || members > cases, "only {members} fights shared a program");
}

#[test]
fn a_program_that_is_given_other_numbers_gives_the_runs_of_a_new_one() {
    let seeds = seeds(usual_cases(Style::Short)).step_by(4);
    let (cases, adjusted) = (seeds.clone().count(), seeds.map(family::check_adjusted).sum::<usize>());
    assert!(cases < 20 || adjusted > 2 * cases, "only {adjusted} fights could use the code of another");
}

#[test]
fn wild_fights_go_the_same_compiled_and_interpreted() {
    let seen = search(Style::Wild);
    assert!(seen.has(seen.cut_off, 5), "{seen:?}");
}
