//! Proposes whole lineups for a side, from the units that pass a filter.
//!
//! Each unit fights alone, which gives its weight. Unlike themes are made of those, and the strength of each is halved
//! in on with short samples until it suits the goals. The best lineup of each theme is a candidate for the search proper.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use warodds_lang::order::Order;
use warodds_lang::types::RecordId;

use super::budget;
use super::goal::{Goal, GoalKind};
use super::lineups::{self, Grouping, Kind, Theme};
use super::rank::Rank;
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::odds::figures::Mean;
use crate::run::plan::{Plan, Request};
use crate::run::question::Question;
use crate::scenario::selection::Selection;
use crate::scenario::{Scenario, path, values};
use crate::study::base::point::point_odds;
use crate::study::base::prowess::Prowess;
use crate::study::base::target::Target;
use crate::study::base::{Study, unless_all_failed, vary};

/// Units are weighed so many at a time, until there are enough to choose from.
const WEIGHED_AT_ONCE: usize = 40;
const MOST_WEIGHED: usize = 160;
const PACKS: usize = 3;
const RUNS_ALONE: u64 = 100;
const RUNS_TOGETHER: u64 = 400;
/// The most times that one theme is fought, and the factor by which its strength moves until it has passed the goals.
const MOST_TRIES: usize = 6;
const STRIDE: f64 = 1.3;
const MOST_GROUPS: i64 = 20;

/// The figures of a lineup.
#[derive(Serialize, Deserialize)]
pub(super) struct Tryouts {
    side: usize,
    figures: Vec<Target>,
    runs: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tryout {
    figures: Vec<Option<Mean>>,
    prowess: Prowess,
}

impl Question for Tryouts {
    const NAME: &str = "fill";
    type Point = String;
    type Answer = Tryout;

    fn fight_at(&self, scenario: &Scenario, setting: &String) -> Option<Scenario> {
        Prowess::measured(scenario, self.side).with(std::slice::from_ref(setting)).ok()
    }

    fn runs(&self) -> Option<u64> {
        Some(self.runs)
    }

    fn answer(&self, scenario: &Scenario, setting: &String, plan: &Plan) -> Result<Tryout> {
        let fight = Prowess::measured(scenario, self.side).with(std::slice::from_ref(setting))?;
        let odds = point_odds(&fight, 1, &Plan { request: Request::Runs(self.runs), ..plan.clone() })?;
        Ok(Tryout {
            figures: self.figures.iter().map(|it| it.of(&odds)).collect(),
            prowess: Prowess::of(&odds, self.side),
        })
    }
}

/// What a caller wants filled.
pub(super) struct Filling {
    side: usize,
    /// The side's name, as a setting starts with it.
    pub path: String,
    /// Those that pass the filter, with no weights yet.
    kinds: Vec<Kind>,
    grouping: Option<Grouping>,
}

/// The lineups that are worth a search, each as a value for the side and in words.
pub(super) struct Proposals {
    pub lineups: IndexMap<String, String>,
    /// The fights that it took to find them.
    pub runs: u64,
}

impl Filling {
    /// `fill` is as in `monsters=* where creature=undead`, and `each` as in `wave=1..3`.
    pub fn new(scenario: &Scenario, fill: &str, each: Option<&str>, seed: u64) -> Result<Self> {
        let mut sources = scenario.sources.clone();
        let span = sources.add_input("fill", fill);
        let kinds_of = || {
            let (steps, at) = path::parse(fill, span)?;
            let side = scenario.whole_side_at(&steps).ok_or_else(|| {
                let unknown = steps[0].1.error(format!("no side is called `{}`", fill[..at].trim()));
                unknown.help(command::HOW_TO_FILL)
            })?;
            let filter = fill[at..].strip_prefix('=').unwrap_or("*");
            let units =
                Selection::parse(filter, span)?.among(&scenario.catalog.libraries, &sources, RecordId::UNIT, true)?;
            let kind = |place: usize| Kind { name: units[place].name.clone(), weight: 0.0 };
            Ok((side, lineups::shuffled(units.len(), seed).into_iter().map(kind).collect()))
        };
        let (side, kinds) = kinds_of().map_err(|fault| sources.error(fault))?;
        let grouping = each.map(|each| grouping(scenario, each)).transpose()?;
        Ok(Self { side, path: path::quoted(&scenario.sides[side].name), kinds, grouping })
    }

    fn alone(&self, kind: usize) -> String {
        self.of_one_kind(kind, 1)
    }

    fn of_one_kind(&self, kind: usize, count: usize) -> String {
        format!("{}={}", self.path, lineups::to_toml(&self.kinds, &[vec![(kind, count)]], self.grouping.as_ref()))
    }

    /// The scenario with one of the units, since its own side may have none.
    pub fn example(&self, scenario: &Scenario, plan: &Plan) -> Result<Scenario> {
        let with = |kind| scenario.with(&[self.alone(kind)]).and_then(|it| plan.fight(&it).map(drop).map(|()| it));
        with(0)
            .or_else(|error| (1..self.kinds.len().min(WEIGHED_AT_ONCE)).find_map(|kind| with(kind).ok()).ok_or(error))
    }

    /// Finds up to `count` lineups, each of another theme.
    pub fn propose(
        self,
        (scenario, study): (&Scenario, &Study),
        (goals, budgets): (&[Goal], &[&str]),
        count: usize,
    ) -> Result<Proposals> {
        let groups = self.grouping.as_ref().map_or(1, |grouping| grouping.values.len());
        let mut scout = Scout { scenario, study, goals, side: self.side, tried: IndexMap::new(), runs: 0 };
        let (kinds, strength) = self.weigh(&mut scout, count * groups)?;
        // Earlier groups wear the foes down for the later ones.
        let strength = strength / libm::cbrt(groups as f64);
        let themes = lineups::themes(&kinds, strength, count * groups);
        let bracket = |themes: &[Theme]| Bracket { themes: themes.to_vec(), strength, ends: [None; 2], best: None };
        let (mut brackets, grouping) = (Vec::from_iter(themes.chunks(groups).map(bracket)), self.grouping.as_ref());
        let mut open = Vec::from_iter(brackets.iter_mut());
        for _ in 0..MOST_TRIES {
            let mut settings = Vec::new();
            for bracket in &mut open {
                // A lineup that has been fought, or is too dear, moves the bracket on with no new fight.
                for _ in 0..MOST_TRIES * MOST_TRIES {
                    let value = lineups::to_toml(&kinds, &bracket.groups(&kinds), grouping);
                    let setting = format!("{}={value}", self.path);
                    match scout.tried.get(&setting) {
                        Some(tryout) => bracket.hear(&kinds, tryout.as_ref(), &scout),
                        None if !budget::are_kept(budgets, &scenario.with(std::slice::from_ref(&setting))?)? => {
                            bracket.hear(&kinds, None, &scout)
                        }
                        None => {
                            settings.push(setting);
                            break;
                        }
                    }
                }
            }
            scout.try_all(settings, RUNS_TOGETHER);
            for bracket in &mut open {
                let setting = format!("{}={}", self.path, lineups::to_toml(&kinds, &bracket.groups(&kinds), grouping));
                bracket.hear(&kinds, scout.tried.get(&setting).and_then(Option::as_ref), &scout);
            }
            open.retain(|bracket| !bracket.best.as_ref().is_some_and(|(rank, _)| rank.leaves_nothing_to_gain(goals)));
        }
        let mut best = Vec::from_iter(brackets.into_iter().filter_map(|bracket| bracket.best));
        best.order_by_key(|(rank, _)| *rank);
        let written = |(_, groups): &(_, Vec<_>)| {
            (lineups::to_toml(&kinds, groups, grouping), lineups::in_words(&kinds, groups, grouping))
        };
        match IndexMap::from_iter(best.iter().map(written)) {
            _ if study.is_partial() => Err(Error::interrupted()),
            lineups if lineups.is_empty() => {
                Err(Error::input("no lineup of these units is within the budget and can be fought"))
            }
            lineups => Ok(Proposals { lineups, runs: scout.runs }),
        }
    }

    /// The kinds that do some harm alone, and a first guess at the strength that suits the goals.
    fn weigh(&self, scout: &mut Scout, themes: usize) -> Result<(Vec<Kind>, f64)> {
        /// A side of this strength takes about 40% of its foes' health.
        const USUAL_STRENGTH: f64 = 0.65;
        let (mut kinds, mut strength) = (Vec::new(), USUAL_STRENGTH);
        for some in Vec::from_iter(0..self.kinds.len().min(MOST_WEIGHED)).chunks(WEIGHED_AT_ONCE) {
            let failures = scout.try_all(some.iter().map(|&kind| self.alone(kind)).collect(), RUNS_ALONE);
            if kinds.is_empty() {
                unless_all_failed(&failures)?;
                // Units that are alike cannot show which way a figure moves with strength, but a pack of them does.
                let pack = |&kind: &usize| self.of_one_kind(kind, lineups::MOST_OF_A_KIND);
                scout.try_all(some.iter().take(PACKS).map(pack).collect(), RUNS_ALONE);
            }
            let weighed = (0..=some[some.len() - 1]).filter_map(|kind| {
                let tryout = scout.tried.get(&self.alone(kind))?.as_ref()?;
                let Prowess { score, foes_health_left, .. } = tryout.prowess;
                let weight = libm::sqrt(1.0 - foes_health_left.mean.min(1.0)) + score.mean;
                Some((Kind { name: self.kinds[kind].name.clone(), weight }, scout.wants_stronger(tryout)))
            });
            let mut weighed = Vec::from_iter(weighed.filter(|(kind, _)| kind.weight > 0.0));
            // As many kinds lie below the strength as are too weak alone.
            let mut weights = Vec::from_iter(weighed.iter().map(|(kind, _)| kind.weight));
            weights.order_by(f64::total_cmp);
            let too_weak = weighed.iter().filter(|(_, wants_stronger)| *wants_stronger).count();
            let [below, above] = [too_weak.wrapping_sub(1), too_weak].map(|place| weights.get(place).copied());
            strength = USUAL_STRENGTH.max(below.unwrap_or(0.0)).min(above.unwrap_or(f64::INFINITY));
            kinds = weighed.drain(..).map(|(kind, _)| kind).collect();
            if kinds.iter().filter(|kind| lineups::can_lead(kind, strength)).count() >= 2 * themes {
                break;
            }
        }
        if kinds.is_empty() {
            return Err(Error::input(
                "none of these units does any harm in this fight, so no lineup can be made of them",
            ));
        }
        Ok((kinds, strength))
    }
}

fn grouping(scenario: &Scenario, each: &str) -> Result<Grouping> {
    let wrong = |why: String| Error::input(why).hint(command::HOW_TO_GROUP.to_owned());
    let (key, list) = each.split_once('=').ok_or_else(|| wrong(format!("`{each}` has no values")))?;
    let stat = values::stat_of_unit(&scenario.rules, key.trim());
    let stat = stat.ok_or_else(|| wrong(format!("`{}` is no stat of a unit", key.trim())))?;
    let items = crate::scenario::set::split(list).map(|item| vary::expand(item, i64::from(u16::MAX)));
    let values = items.collect::<std::result::Result<Vec<_>, _>>().map_err(wrong)?.concat();
    if values.len() as i64 > MOST_GROUPS {
        return Err(wrong(format!("`{each}` has {} values", values.len())));
    }
    Ok(Grouping { key: stat.key.into(), values })
}

/// Fights lineups, and learns from them which way each figure moves with a side's strength.
struct Scout<'a> {
    scenario: &'a Scenario,
    study: &'a Study,
    goals: &'a [Goal],
    side: usize,
    /// By setting. `None` is one that is invalid.
    tried: IndexMap<String, Option<Tryout>>,
    runs: u64,
}

impl Scout<'_> {
    fn try_all(&mut self, mut settings: Vec<String>, runs: u64) -> Vec<Option<Result<()>>> {
        settings.sort();
        settings.dedup();
        let figures = self.goals.iter().map(|goal| goal.figure.clone()).collect();
        let question = Tryouts { side: self.side, figures, runs: runs.min(self.study.runs()) };
        let answers = self.study.ask(self.scenario, &question, &settings);
        self.runs += question.runs * settings.len() as u64;
        let outcome = |(setting, answer): (String, Option<Result<Tryout>>)| {
            self.tried.insert(setting, answer.clone().and_then(Result::ok));
            answer.map(|answer| answer.map(drop))
        };
        settings.into_iter().zip(answers).map(outcome).collect()
    }

    /// It goes by a goal that is missed, or else the most or the least, or else the middle of a range.
    fn wants_stronger(&self, tryout: &Tryout) -> bool {
        let goals = self.goals.iter().zip(&tryout.figures).enumerate();
        let goals = goals.filter_map(|(number, (goal, value))| Some((number, goal, (*value)?)));
        let urgent = goals.min_by_key(|(_, goal, value)| {
            (goal.band().holds(value.mean), !goal.is_unclear(*value), !goal.is_objective(), goal.kind != GoalKind::Near)
        });
        let push =
            urgent.map_or(0.0, |(number, goal, value)| (goal.ideal() - value.mean).signum() * self.trend(number));
        // If nothing has moved that figure yet, a more even fight will.
        if push == 0.0 { tryout.prowess.overall() < 0.0 } else { push > 0.0 }
    }

    /// The covariance of a goal's figure with the side's prowess, over all that has been tried.
    fn trend(&self, goal: usize) -> f64 {
        let points =
            self.tried.values().flatten().filter_map(|it| Some([it.figures[goal]?.mean, it.prowess.overall()]));
        let (Some([first, _]), count) = (points.clone().next(), points.clone().count() as f64) else { return 0.0 };
        let mean = points.clone().map(|[_, prowess]| prowess).sum::<f64>() / count;
        points.map(|[figure, prowess]| (figure - first) * (prowess - mean)).sum()
    }
}

/// The search for the strength of one lineup.
struct Bracket {
    /// One for each group.
    themes: Vec<Theme>,
    strength: f64,
    /// The strengths that were too little and too much.
    ends: [Option<f64>; 2],
    best: Option<(Rank, Vec<lineups::Group>)>,
}

impl Bracket {
    fn groups(&self, kinds: &[Kind]) -> Vec<lineups::Group> {
        self.themes.iter().map(|theme| lineups::group(kinds, theme, self.strength)).collect()
    }

    /// Moves on from how its present lineup did. One that could not be fought counts as too much.
    fn hear(&mut self, kinds: &[Kind], tryout: Option<&Tryout>, scout: &Scout) {
        let rank = tryout.map(|tryout| Rank::new(scout.goals, &tryout.figures, 0.0));
        if let Some(rank) = rank.filter(|&rank| self.best.as_ref().is_none_or(|(best, _)| rank < *best)) {
            self.best = Some((rank, self.groups(kinds)));
        }
        self.ends[usize::from(!tryout.is_some_and(|tryout| scout.wants_stronger(tryout)))] = Some(self.strength);
        self.strength = match self.ends {
            [Some(low), Some(high)] => libm::sqrt(low * high),
            [Some(_), None] => self.strength * STRIDE,
            _ => self.strength / STRIDE,
        };
    }
}
