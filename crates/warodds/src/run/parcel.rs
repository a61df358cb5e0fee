//! A scenario as one text that holds every file it was read from, so that reading it again needs no disk.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cluster::{decode, encode};
use crate::common::error::{Error, Result};
use crate::scenario::{Scenario, Source, armies, read};
use crate::sources::files::{File, Packed};
use crate::sources::loader::Loader;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Parcel {
    name: String,
    source: Source,
    files: Vec<File>,
    settings: Vec<String>,
    is_judged: bool,
    under_other_rules: BTreeMap<String, Parcel>,
}

impl Parcel {
    fn of(scenario: &Scenario) -> Self {
        let others = scenario.under_other_rules.iter().map(|(rules, other)| (rules.clone(), Self::of(other)));
        Self {
            name: scenario.name.clone(),
            source: scenario.source.clone(),
            files: scenario.sources.packed(),
            settings: scenario.settings.clone(),
            is_judged: scenario.is_judged,
            under_other_rules: others.collect(),
        }
    }

    fn open(self) -> Result<Scenario> {
        let Self { name, source, files, settings, is_judged, under_other_rules } = self;
        let (loader, name) = (Loader::new(Packed(files.into())), Path::new(&name));
        let mut scenario = match &source {
            Source::Scenario { rules, .. } => {
                Scenario { source: source.clone(), ..read::open(loader, name, rules.as_deref())? }
            }
            Source::Library { lineup, .. } => armies::open(loader, name, lineup)?,
        };
        for (rules, other) in under_other_rules {
            scenario.under_other_rules.insert(rules, other.open()?.into());
        }
        scenario.is_judged = is_judged;
        for setting in &settings {
            armies::change(&mut scenario, setting)?;
        }
        Ok(if let Source::Library { pair: Some(pair), .. } = source { armies::duel(&scenario, pair) } else { scenario })
    }
}

/// The same scenario, as it would be if its own file, which is the first, had this text.
pub(crate) fn with_own_text(scenario: &Scenario, text: &str) -> Result<Scenario> {
    let mut parcel = Parcel::of(scenario);
    parcel.files.iter_mut().take(1).for_each(|file| file.text = text.into());
    parcel.open()
}

/// A text from which [`unpack`] makes the same scenario, in the same version of warodds.
pub fn pack(scenario: &Scenario) -> String {
    format!("{VERSION} {}", encode(&Parcel::of(scenario)))
}

/// Reads what [`pack`] wrote.
///
/// # Errors
/// If another version packed it, since random streams differ between versions.
pub fn unpack(text: &str) -> Result<Scenario> {
    let (version, parcel) = text.split_once(' ').unwrap_or_default();
    if version != VERSION {
        return Err(Error::input(format!("this scenario comes from warodds {version}, and this is warodds {VERSION}"))
            .hint("install the same version everywhere".to_owned()));
    }
    decode::<Parcel>(parcel)?.open()
}

/// A further scenario that a question takes along to a cluster.
pub(crate) struct Companion(pub Scenario);

impl Serialize for Companion {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        Parcel::of(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Companion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Parcel::deserialize(deserializer)?.open().map(Self).map_err(serde::de::Error::custom)
    }
}
