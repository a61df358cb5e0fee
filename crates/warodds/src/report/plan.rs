//! The words and figures of a plan, which the terminal and the page share.

use super::numbers::Digits;
use std::collections::BTreeSet;

use crate::common::text::{counted, how_often, listed};
use crate::odds::figures::Mean;
use crate::study::plan::result::{Decision, GamePlan, Mistake, Mix, OptionUse, SideScore};

pub(super) const OPTION_TITLES: [&str; 6] = ["option", "on offer", "best", "taken", "a ban costs", ""];
/// A situation lists at most this many units.
const MOST_LINES: usize = 12;

impl GamePlan {
    pub(super) fn method(&self) -> String {
        let partial = if self.partial { "PARTIAL, " } else { "" };
        format!("{partial}{} watched, seed {}", counted(self.runs, "fight"), self.seed)
    }

    /// In points of score, or as a value of the measure that is played for. It has a margin unless it is exact.
    pub(super) fn points(&self, figure: Mean) -> String {
        let (scale, places) = if self.play.aim.is_some() { (1.0, 3) } else { (100.0, 2) };
        let (value, margin) = (scale * figure.mean + 0.0, scale * figure.margin());
        match margin < libm::pow(0.1, places as f64 + 1.0) {
            true => format!("{value:.places$}"),
            false => format!("{value:.0$} ±{margin:.0$}", places - 1),
        }
    }

    /// What those are in.
    pub(super) fn unit(&self) -> &str {
        self.play.aim.as_ref().map_or("points", |aim| &aim.measure)
    }

    /// For each side that may mix: a title, and for each situation what it knows and what it does.
    pub(super) fn mixing(&self) -> Vec<(String, Vec<[String; 2]>)> {
        let of_side = |mixes: &[Mix]| {
            let rows = mixes.iter().map(|mix| [mix.known(mixes), mix.advice(self)]);
            (format!("How {} plays", mixes[0].side), rows.collect())
        };
        self.mixes.chunk_by(|a, b| a.side == b.side).map(of_side).collect()
    }

    /// The options that are no real choice.
    pub(super) fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        for decision in &self.decisions {
            let names = |is_it: fn(&OptionUse) -> bool| -> Vec<&str> {
                decision.options.iter().filter(|option| is_it(option)).map(|option| option.name.as_str()).collect()
            };
            let (always, never) = (names(|option| option.is_always_best), names(|option| option.is_never_best));
            let title = decision.title(self);
            findings.extend(
                (!always.is_empty())
                    .then(|| format!("{title}: always best, or as good as any: {}.", listed(&always, 8))),
            );
            findings.extend((!never.is_empty()).then(|| format!("{title}: never best: {}.", listed(&never, 8))));
            let threats = names(|option| option.is_never_best && option.ban_costs.is_some_and(|cost| cost.low > 0.0));
            if !threats.is_empty() {
                findings.push(format!(
                    "{title}: the other side plays around {}, so a ban would still cost.",
                    listed(&threats, 8)
                ));
            }
            if decision.options.iter().all(|option| option.best == 0.0) {
                findings.push(format!("{title}: it never matters which option is taken."));
            }
        }
        findings
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = vec![match &self.play.aim {
            Some(aim) => {
                format!("A score is the mean of {}, which is 0 in a fight that has no value for it.", aim.measure)
            }
            None => "A score is 100 points for a win, and 50 for a draw or a fight with no end.".into(),
        }];
        if !self.mixes.is_empty() {
            notes.push(
                "These are the situations that come up most, and the commonest with a mix. Other mixes may do as well."
                    .into(),
            );
        }
        if !self.mixes.is_empty() && !self.decisions.is_empty() {
            notes.push("Each option in a mix counts as best. Options are judged against the other side's mix, and may rank otherwise against another that is as good.".into());
        }
        if !self.decisions.is_empty() {
            notes.push("\"Best\" and \"taken\" are shares of an option's offers. Where all options are equal, no option counts as best.".into());
        }
        let options = || self.decisions.iter().flat_map(|decision| &decision.options);
        if options().any(|option| option.ban_costs.is_none()) {
            notes.push("A ban marked – was not worked out, since that option is seldom or never taken.".into());
        }
        if options().any(|option| option.ban_costs.is_some_and(|cost| cost.high < 0.0)) {
            notes.push(
                "A ban that costs less than nothing shows that the search misjudges that option: let it think more."
                    .into(),
            );
        }
        notes
    }
}

impl SideScore {
    pub(super) fn verdict(&self, plan: &GamePlan) -> String {
        let [default, best, gain] = [self.default, self.best, self.gain].map(|it| plan.points(it));
        let sign = if self.gain.mean >= 0.0 { "+" } else { "" };
        let [how, usually] = if plan.sides.len() > 1 {
            ["when both play best", "when neither does"]
        } else {
            ["with the best play", "by default"]
        };
        if plan.play.aim.is_none() {
            return format!("{} scores {best} {how}, and {default} {usually}: {sign}{gain} points", self.side);
        }
        // A side may want its measure low, so a sign alone would not say who gains.
        let (way, gain) =
            if self.gain.mean >= 0.0 { ("better", &*gain) } else { ("worse", gain.trim_start_matches('-')) };
        format!("{} averages {best} {how}, and {default} {usually}: {gain} {way} for {}", plan.unit(), self.side)
    }
}

impl Decision {
    pub(super) fn title(&self, plan: &GamePlan) -> String {
        if plan.sides.len() > 1 { format!("{}, for {}", self.name, self.side) } else { self.name.clone() }
    }

    pub(super) fn summary(&self) -> String {
        let right = Digits::ROUGH.percent(self.default_is_best);
        format!("{:.2} times a fight. The default is as good as any in {right}", self.per_fight)
    }
}

impl OptionUse {
    pub(super) fn cells(&self, plan: &GamePlan) -> Vec<String> {
        let [offered, best, taken] = [self.offered, self.best, self.taken].map(|share| Digits::ROUGH.percent(share));
        let verdict = if self.is_always_best {
            "always best"
        } else if self.is_never_best {
            "never best"
        } else {
            ""
        };
        vec![
            self.name.clone(),
            offered,
            best,
            taken,
            self.ban_costs.map_or("–".into(), |cost| plan.points(cost)),
            verdict.into(),
        ]
    }
}

impl Mix {
    /// What sets it apart from the side's other situations, which are among `all`.
    fn known(&self, all: &[Mix]) -> String {
        let has_secrets = all.iter().any(|other| !other.secrets.is_empty());
        let is_alike = |other: &&Mix| (&other.secrets, &other.after) == (&self.secrets, &self.after);
        // Secrets and choices mostly say all. The open variables have the first line, and no colon.
        let rivals = |line: &str| match has_secrets && line.contains(": ") {
            true => Vec::from_iter(all.iter().filter(is_alike)),
            false => Vec::from_iter(all),
        };
        let is_telling = |line: &&String| rivals(line).iter().any(|other| !other.situation.contains(line));
        // A unit that was left out among others would seem to have fallen.
        let lists_all = !has_secrets
            && self.situation.len() <= MOST_LINES
            && self.situation.iter().filter(is_telling).any(|line| line.contains(": "));
        let open = self.situation.iter().filter(|line| lists_all || is_telling(line));
        let secrets = self.secrets.iter().filter(|&secret| all.iter().any(|other| !other.secrets.contains(secret)));
        let facts = Vec::from_iter(secrets.chain(open).cloned().chain(self.unset(all)));
        let after = Vec::from_iter(self.after.iter().map(|[owner, option]| format!("{owner}'s {option}")));
        let parts = [
            (!has_secrets && self.round > 0).then(|| format!("in round {}", self.round)),
            (!facts.is_empty()).then(|| format!("with {}", facts.join("; "))),
            (!after.is_empty()).then(|| format!("after {}", after.join(", "))),
        ];
        let known = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        if known.is_empty() { "every time".into() } else { known }
    }

    /// The open variables that are 0 or false here, and not in another situation of the same decision.
    fn unset(&self, all: &[Mix]) -> impl Iterator<Item = String> {
        let others = all.iter().filter(|other| other.decision == self.decision).flat_map(Mix::open_variables);
        let unset = others.filter(|name| self.open_variables().all(|own| own != *name));
        BTreeSet::from_iter(unset).into_iter().map(|name| format!("no {name}"))
    }

    /// Their line is as in `creak, pot 2, hand (ace, two)`.
    fn open_variables(&self) -> impl Iterator<Item = &str> {
        let line = self.situation.first().filter(|line| !line.contains(": "));
        let outside_lists = line.into_iter().flat_map(|line| line.split(['(', ')']).step_by(2));
        outside_lists.flat_map(|text| text.split(", ")).filter_map(|variable| variable.split_whitespace().next())
    }

    fn advice(&self, plan: &GamePlan) -> String {
        const UNTELLING: [&str; 5] = ["none", "yes", "no", "true", "false"];
        let own = || plan.mixes.iter().filter(|other| other.side == self.side);
        let often = how_often(&Vec::from_iter(self.chances.values().copied()));
        let options = self.chances.keys().zip(&often).enumerate().map(|(place, (name, often))| {
            let often = if place == 0 { often } else { often.trim_end_matches(" of the time") };
            if name.ends_with(|it: char| it.is_ascii_digit()) {
                format!("{name} ({often})")
            } else {
                format!("{name} {often}")
            }
        });
        // An option such as `fold` says what it answers, and one such as `2` does not.
        let is_clear = |mix: &Mix| {
            let is_word = |name: &String| name.starts_with(char::is_alphabetic) && !UNTELLING.contains(&name.as_str());
            let is_its_own =
                |name| own().all(|other| other.decision == mix.decision || !other.chances.contains_key(name));
            mix.owner == self.owner && mix.chances.keys().all(|name| is_word(name) && is_its_own(name))
        };
        let asked = if own().all(is_clear) { String::new() } else { format!("{}'s {}: ", self.owner, self.decision) };
        asked + &Vec::from_iter(options).join(", ")
    }
}

impl Mistake {
    pub(super) fn title(&self, plan: &GamePlan) -> String {
        let side = if plan.sides.len() > 1 { format!(", for {}", self.side) } else { String::new() };
        format!("{}{side}: {}, where {} is better", self.decision, self.default, self.better)
    }

    pub(super) fn summary(&self, plan: &GamePlan) -> String {
        let loss =
            if plan.play.aim.is_some() { format!("{:.2}", self.loss) } else { format!("{:.1}", 100.0 * self.loss) };
        format!("{:.2} times a fight, for {loss} {} each", self.per_fight, plan.unit())
    }

    pub(super) fn example(&self) -> String {
        format!("At worst, in round {} of run {}, {}", self.worst.round, self.run, self.worst.line())
    }

    pub(super) fn situation(&self) -> Vec<String> {
        let lines = &self.worst.situation;
        let rest = (lines.len() > MOST_LINES).then(|| format!("… and {} more", lines.len() - MOST_LINES));
        lines.iter().take(MOST_LINES).cloned().chain(rest).collect()
    }
}
