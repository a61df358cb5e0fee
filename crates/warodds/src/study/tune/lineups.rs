//! Mixes of a few kinds of unit that come to some strength.
//!
//! A unit's *weight* is the square root of the harm that it does alone. By Lanchester's square law, the harm of a group is
//! about the square of the sum of its weights. That is only a first guess, which fights then correct.

use warodds_engine::mix;
use warodds_lang::order::Order;

use crate::common::text::toml_string;

pub(super) const MOST_OF_A_KIND: usize = 8;
const MOST_IN_GROUP: usize = 12;
const MOST_LEADERS: f64 = 4.5;
/// What a mix pays, as a share of its strength, for going without its leader and without each other kind.
const FOR_LACKING: [f64; 2] = [0.6, 0.15];
/// It pays for each leader and each other unit too, so that a few lead and the rest follow.
const FOR_EACH: [f64; 2] = [0.04, 0.01];

pub(super) struct Kind {
    pub name: String,
    pub weight: f64,
}

/// A leader and up to two lesser kinds, as places among all.
pub(super) type Theme = Vec<usize>;

/// Some kinds, each with its count.
pub(super) type Group = Vec<(usize, usize)>;

/// A stat that tells the groups of a lineup apart, such as their wave, and its value for each.
pub(super) struct Grouping {
    pub key: String,
    pub values: Vec<String>,
}

/// A fixed shuffle of the numbers below `count`.
pub(super) fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.order_by_key(|&place| mix(mix(seed) ^ place as u64));
    places
}

/// Whether a kind is of a size to lead a group of this strength.
pub(super) fn can_lead(kind: &Kind, strength: f64) -> bool {
    (strength / MOST_LEADERS..strength * 0.9).contains(&kind.weight)
}

/// Each takes the kinds that have been taken least, so that they are as unlike as the kinds allow.
pub(super) fn themes(kinds: &[Kind], strength: f64, count: usize) -> Vec<Theme> {
    let (mut leads, mut uses) = (vec![0; kinds.len()], vec![0; kinds.len()]);
    // Where none is of a size to lead, the nearest does.
    let misfit = |kind: usize| match can_lead(&kinds[kind], strength) {
        true => 0,
        false => 1 + (10.0 * libm::log(kinds[kind].weight / strength * 3.0).abs()) as usize,
    };
    let theme = |_| {
        let leader = (0..kinds.len()).min_by_key(|&kind| (misfit(kind) / 4 + leads[kind], misfit(kind), uses[kind]))?;
        // A kind that is too light to lead needs whatever company there is, even of a heavier one.
        let heaviest = kinds[leader].weight.max(strength / MOST_LEADERS);
        let can_follow = |&kind: &usize| kind != leader && (strength / 25.0..=heaviest).contains(&kinds[kind].weight);
        let mut followers = Vec::from_iter((0..kinds.len()).filter(can_follow));
        followers.order_by_key(|&kind| uses[kind]);
        let theme = Vec::from_iter([leader].into_iter().chain(followers.into_iter().take(2)));
        leads[leader] += 1;
        theme.iter().for_each(|&kind| uses[kind] += 1);
        Some(theme)
    };
    (0..count).filter_map(theme).collect()
}

/// The counts of a theme's kinds that come nearest to a strength. Of those that come as near, it has most kinds and fewest units.
pub(super) fn group(kinds: &[Kind], theme: &Theme, strength: f64) -> Group {
    let choices = MOST_OF_A_KIND + 1;
    let counts =
        |number: usize| theme.iter().zip(0..).map(move |(&kind, digit)| (kind, number / choices.pow(digit) % choices));
    let size = |number: usize| counts(number).map(|(_, count)| count).sum::<usize>();
    let cost = |&number: &usize| {
        let weight: f64 = counts(number).map(|(kind, count)| kinds[kind].weight * count as f64).sum();
        let penalties = counts(number).enumerate().map(|(place, (_, count))| match count {
            0 => FOR_LACKING[place.min(1)],
            _ => FOR_EACH[place.min(1)] * count as f64,
        });
        libm::log(weight / strength).abs() + penalties.sum::<f64>()
    };
    let all = (1..choices.pow(theme.len() as u32)).filter(|&number| size(number) <= MOST_IN_GROUP);
    let best = all.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("a theme has a leader");
    counts(best).filter(|&(_, count)| count > 0).collect()
}

/// As a scenario lists a side.
pub(super) fn to_toml(kinds: &[Kind], groups: &[Group], grouping: Option<&Grouping>) -> String {
    let mut units = Vec::new();
    for (place, group) in groups.iter().enumerate() {
        let stat = grouping.map_or(String::new(), |Grouping { key, values }| match &values[place] {
            number if number.parse::<i64>().is_ok() => format!(", {key} = {number}"),
            word => format!(", {key} = {}", toml_string(word)),
        });
        for &(kind, count) in group {
            let count = if count == 1 { String::new() } else { format!(", count = {count}") };
            units.push(format!("{{ like = {}{count}{stat} }}", toml_string(&kinds[kind].name)));
        }
    }
    format!("[{}]", units.join(", "))
}

/// As in `Wight + 3 Ghoul`, with each group's own stat before it.
pub(super) fn in_words(kinds: &[Kind], groups: &[Group], grouping: Option<&Grouping>) -> String {
    let group = |(place, group): (usize, &Group)| {
        let named = |&(kind, count): &(usize, usize)| match count {
            1 => kinds[kind].name.clone(),
            _ => format!("{count} {}", kinds[kind].name),
        };
        let title = grouping.map_or(String::new(), |Grouping { key, values }| format!("{key} {}: ", values[place]));
        title + &Vec::from_iter(group.iter().map(named)).join(" + ")
    };
    Vec::from_iter(groups.iter().enumerate().map(group)).join("; ")
}
