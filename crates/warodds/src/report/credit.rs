//! The words and the tables of a side's credit, which a terminal and a page both show.

use super::numbers::{Digits, signed};
use super::wording::partial;
use crate::common::text::counted;
use crate::odds::figures::Mean;
use crate::study::credit::result::{Absence, Credit, LAST_ROUND, PartCredit, UnitCredit, Work};

/// Rounds that fewer fights come to are only in the JSON and the CSV.
const RAREST_ROUND: f64 = 0.02;

/// Its titles and its rows. The first cell of each is a name, and the rest are figures.
pub(super) struct Sheet {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// A mean for one fight. Nothing at all is blank.
pub(super) fn amount(figure: Mean) -> String {
    match figure.mean.abs() {
        0.0 => String::new(),
        ..0.005 => "<0.01".into(),
        ..1.0 => format!("{:.2}", figure.mean),
        _ => format!("{:.1}", figure.mean),
    }
}

impl UnitCredit {
    pub(super) fn title(&self) -> String {
        match self.count {
            0 => format!("{} (summoned)", self.name),
            1 => self.name.clone(),
            count => format!("{} ×{count}", self.name),
        }
    }
}

impl Credit {
    pub(super) const KEY: [&str; 2] = [
        "Figures are means for one fight. Damage and healing count only what is really lost and gained.",
        "Worth is the points of its chance that the side loses without it, on the same luck. Of several alike, one is left out.",
    ];

    pub(super) fn method(&self) -> String {
        let chances = self.runs.map_or("exact odds".into(), |runs| format!("odds from up to {}", counted(runs, "run")));
        format!("{}{} followed, {chances}, seed {}", partial(self.partial), counted(self.followed, "fight"), self.seed)
    }

    fn digits(&self) -> Digits {
        if self.runs.is_some() { Digits::ROUGH } else { Digits::for_runs(None) }
    }

    /// Who deals the most, and who is missed the most if that is clear.
    pub(super) fn verdict(&self) -> String {
        let wins = self.digits().percent(self.wins.p);
        let mut sentences = vec![format!("Victory goes to {} in {wins} of fights.", self.name)];
        let each = |unit: &UnitCredit| unit.work.damage.mean / unit.count.max(1) as f64;
        let dealer = self.units.iter().rev().max_by(|a, b| each(a).total_cmp(&each(b))).filter(|unit| each(unit) > 0.0);
        let worth = |unit: &UnitCredit| unit.absence.worth.filter(|worth| worth.low > 0.0).map_or(0.0, |worth| worth.p);
        let missed =
            self.units.iter().rev().max_by(|a, b| worth(a).total_cmp(&worth(b))).filter(|unit| worth(unit) > 0.0);
        if self.units.iter().filter(|unit| unit.count > 0).count() > 1 {
            sentences.extend(match (dealer, missed) {
                (Some(dealer), Some(missed)) if dealer.name == missed.name => {
                    Some(format!("{} deals the most damage, and is missed the most.", dealer.name))
                }
                (Some(dealer), Some(missed)) => {
                    Some(format!("{} deals the most damage, and {} is missed the most.", dealer.name, missed.name))
                }
                (dealer, _) => dealer.map(|dealer| format!("{} deals the most damage.", dealer.name)),
            });
        }
        sentences.join(" ")
    }

    /// Each unit under its title, and then the rest if there is any.
    pub(super) fn doers(&self) -> impl Iterator<Item = (String, &UnitCredit)> + Clone {
        let rest = Some(&self.rest).filter(|rest| rest.work.is_some() || !rest.parts.is_empty());
        self.units.iter().map(|unit| (unit.title(), unit)).chain(rest.map(|rest| ("No unit".into(), rest)))
    }

    /// The places of the figures that some of `works` have. A tally that only repeats the damage is left out.
    fn columns<'w>(&self, works: impl Iterator<Item = &'w Work> + Clone) -> Vec<usize> {
        let figure = |work: &Work, place: usize| work.figures().nth(place).map_or(0.0, |(_, figure)| figure.mean);
        let repeats_damage = |place: usize| {
            let is_near = |work: &Work| (figure(work, place) - work.damage.mean).abs() <= 0.1 * work.damage.mean;
            place > 1 && self.units.iter().all(|unit| is_near(&unit.work))
        };
        let is_shown = |&place: &usize| works.clone().any(|work| figure(work, place) != 0.0) && !repeats_damage(place);
        (0..self.rest.work.figures().count()).filter(is_shown).collect()
    }

    fn titles(&self, columns: &[usize]) -> Vec<String> {
        let names = Vec::from_iter(self.rest.work.figures().map(|(name, _)| name));
        columns.iter().map(|&place| names[place].replace('_', " ")).collect()
    }

    /// The chance without it, its worth, and the margin of that.
    pub(super) fn absence(&self, Absence { without, worth, .. }: &Absence) -> [String; 3] {
        let Some((without, worth)) = without.zip(*worth) else { return Default::default() };
        let [points, margin] = signed(100.0 * worth.p, self.runs.map(|_| 100.0 * worth.estimate().margin()), 1);
        [self.digits().percent(without.p), points, margin]
    }

    pub(super) fn by_unit(&self) -> Sheet {
        let columns = self.columns(self.doers().map(|(_, unit)| &unit.work));
        let row = |(title, unit): (String, &UnitCredit)| {
            [&[title][..], &cells(&unit.work, &columns), &self.absence(&unit.absence)].concat()
        };
        let titles = [
            vec![self.about.heading("unit")],
            self.titles(&columns),
            ["wins without", "worth", ""].map(String::from).into(),
        ];
        Sheet { titles: titles.concat(), rows: self.doers().map(row).collect() }
    }

    /// One for each unit that has any parts. All have the same columns.
    pub(super) fn by_part(&self) -> Vec<Sheet> {
        let columns = self.columns(self.doers().flat_map(|(_, unit)| &unit.parts).map(|part| &part.work));
        let row = |PartCredit { name, uses, work, absence }: &PartCredit| {
            [&[name.clone(), amount(*uses)][..], &cells(work, &columns), &self.absence(absence)].concat()
        };
        let sheet = |(title, unit): (String, &UnitCredit)| Sheet {
            titles: [
                vec![title, "uses".into()],
                self.titles(&columns),
                ["wins without", "worth", ""].map(String::from).into(),
            ]
            .concat(),
            rows: unit.parts.iter().map(row).collect(),
        };
        self.doers().filter(|(_, unit)| !unit.parts.is_empty()).map(sheet).collect()
    }

    /// The side's figures, and then the damage of each unit if there are a few.
    pub(super) fn by_round(&self) -> Sheet {
        let columns = self.columns(self.rounds.iter().map(|round| &round.work));
        let dealers = Vec::from_iter(self.doers().filter(|(_, unit)| unit.work.damage.mean > 0.0));
        let dealers = if (2..=6).contains(&dealers.len()) { dealers } else { Vec::new() };
        let rows =
            self.rounds.iter().enumerate().filter(|(_, round)| round.reached >= RAREST_ROUND).map(|(place, round)| {
                let name = match round.round {
                    0 => "before".into(),
                    number if number < LAST_ROUND => number.to_string(),
                    number => format!("{number} on"),
                };
                let own = dealers.iter().map(|(_, unit)| amount(unit.rounds[place].damage));
                [name, Digits::WHOLE.percent(round.reached)]
                    .into_iter()
                    .chain(cells(&round.work, &columns))
                    .chain(own)
                    .collect()
            });
        let titles = ["Round", "reached"].map(String::from).into_iter().chain(self.titles(&columns));
        Sheet {
            rows: rows.collect(),
            titles: titles.chain(dealers.iter().map(|(title, _)| format!("by {title}"))).collect(),
        }
    }
}

fn cells(work: &Work, columns: &[usize]) -> Vec<String> {
    let figures = Vec::from_iter(work.figures());
    columns.iter().map(|&place| amount(figures[place].1)).collect()
}
