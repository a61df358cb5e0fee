//! One fight to test: its rules and its scenario.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{FileId, Span};
use warodds_lang::rules::map::MAP_MODULE;
use warodds_lang::rules::{Formula, Rules};
use warodds_lang::{Cast, Module};

use crate::{Aim, Catalog, Setup, Side, Unit};

pub struct Case {
    pub seed: u64,
    /// The rules, and then each measure.
    texts: Vec<String>,
    pub rules: Rules,
    measures: Vec<Formula>,
    pub params: Datum,
    /// The stats of each unit of each side.
    pub sides: Vec<Vec<Datum>>,
    /// A side that has none here has only a name.
    pub side_stats: Vec<Datum>,
    /// For each side, the units that it keeps for each template.
    pub reserves: Vec<Vec<Option<Vec<Datum>>>>,
    pub catalog: Catalog,
    pub moves: Vec<Vec<i32>>,
    pub best: Vec<usize>,
    pub aim: Option<Aim>,
}

impl Case {
    /// A case with no scenario yet.
    pub fn new(seed: u64, text: String, measures: &[String]) -> Self {
        let rules = warodds_lang::parse(&text, FileId(0))
            .and_then(|module| warodds_lang::check(&with_any_map(module)))
            .unwrap_or_else(|error| {
                panic!(
                    "seed {seed}: {error:?} at `{}`\n{text}",
                    &[MAP_MODULE, &text][usize::from(error.span.file == FileId(0))][error.span.bytes()]
                )
            });
        let mut case = Self {
            seed,
            texts: vec![text],
            rules,
            measures: Vec::new(),
            params: Datum::None,
            sides: Vec::new(),
            side_stats: Vec::new(),
            reserves: Vec::new(),
            catalog: Catalog::default(),
            moves: Vec::new(),
            best: Vec::new(),
            aim: None,
        };
        measures.iter().for_each(|measure| case.add_measure(measure, &Cast::default()));
        case
    }

    /// `cast` has the names of units and sides that it may use.
    pub fn add_measure(&mut self, measure: &str, cast: &Cast) {
        let span = Span::new(FileId(self.texts.len() as u32), 0..measure.len());
        let earlier = self.measures.iter().map(|formula| formula.constants.len()).sum();
        self.texts.push(measure.into());
        self.measures.push(warodds_lang::check_formula(&self.rules, cast, measure, span, earlier).unwrap());
    }

    pub fn setup(&self) -> Setup<'_> {
        let sides = self.sides.iter().enumerate().map(|(side, units)| {
            let (mut units, mut reserves) = (Vec::from_iter(units.iter().cloned().zip(0..)), Vec::new());
            for kept in self.reserves.get(side).into_iter().flatten() {
                reserves.push(kept.as_ref().map(|kept| units.len()..units.len() + kept.len()));
                units.extend(kept.iter().flatten().cloned().zip(reserves.len()..));
            }
            let units = units.iter().enumerate().map(|(number, (stats, place))| Unit {
                id: format!("u{side}-{number}").into(),
                stats: stats.clone(),
                template: Some((side + place) % 3).filter(|&template| template < self.catalog.templates.len()),
                span: Span::default(),
            });
            let name: std::sync::Arc<str> = format!("s{side}").into();
            let others = self.side_stats.get(side).map_or(&[][..], |stats| &stats.parts()[1..]);
            let stats = [Datum::Text(name.clone())].into_iter().chain(others.iter().cloned()).collect();
            Side { name, stats, units: units.collect(), reserves }
        });
        let (rules, params) = (&self.rules, self.params.clone());
        Setup {
            rules,
            params,
            sides: sides.collect(),
            catalog: &self.catalog,
            measures: &self.measures,
            reports_tallies: true,
            moves: &self.moves,
            best: &self.best,
            aim: self.aim,
        }
    }
}

/// The module `map` is the only one that a case may use.
fn with_any_map(mut module: Module) -> Vec<Module> {
    let Some(import) = module.imports.first_mut() else { return vec![module] };
    let mut map = warodds_lang::parse(MAP_MODULE, FileId(99)).unwrap();
    (map.is_built_in, import.module) = (true, 0);
    vec![map, module]
}

/// So that a panic anywhere, even inside an engine, shows the fight that caused it.
impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}\n{}", self.seed, self.texts.join("\nmeasure: "));
            eprintln!("params: {}\nmoves: {:?}", brief(&self.params), self.moves);
            for ((_, name), record) in &self.catalog.records {
                eprintln!("{name}: {}", brief(record));
            }
            for side in self.setup().sides {
                eprintln!("{}: {:?}", brief(&side.stats), side.reserves);
                for unit in side.units {
                    eprintln!("{}: {}", unit.id, brief(&unit.stats));
                }
            }
        }
    }
}

fn brief(datum: &Datum) -> String {
    match datum {
        Datum::Parts(parts) => format!("[{}]", parts.iter().map(brief).collect::<Vec<_>>().join(", ")),
        Datum::Dice(dice) => format!("Dice({dice})"),
        Datum::Number(number) => number.to_string(),
        Datum::Real(real) => real.to_string(),
        _ => format!("{datum:?}"),
    }
}
