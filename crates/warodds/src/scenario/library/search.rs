//! The items of all the libraries, and which of them a name means.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use warodds_import::LINKING_TITLE;
use warodds_lang::diagnostic::{self, Diagnostic, Span};
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::blocks::QUALIFIES;
use super::built_in::BuiltIn;
use super::item::{LibraryItem, ONLY_WITH, PRICE, Rank};
use super::tables;
use super::written::Written;
use crate::common::text::{folded, folds_to, listed, words};
use crate::scenario::document::{Node, Pair, Value, position};
use crate::scenario::values;
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;

/// The most units or records of libraries that one builds on.
pub(crate) const MOST_MODELS: usize = 16;

/// A built-in item whose name starts so is there only for others to be like.
const MODEL: &str = "Any ";

type Files = Arc<[BuiltIn<LibraryItem>]>;

#[derive(Clone, Debug)]
pub(crate) struct Libraries {
    pub rules: Arc<Rules>,
    /// The scenario's own records, and then the items of the libraries that were named, in order.
    pub items: Vec<LibraryItem>,
    /// The keys, folded, under which a unit can have a price.
    pub prices: Vec<String>,
    by_name: FxHashMap<(RecordId, String), Vec<usize>>,
    /// By their bare name, the full names of the namesakes that an importer has told apart.
    told_apart: FxHashMap<(RecordId, String), Vec<String>>,
    /// The scenario's own units, as templates: each name and table, and whether it is under `summons`. Those come first.
    cast: Vec<(String, Node, bool)>,
    pub(super) built_in: Files,
    /// The built-in files of any other variant come last.
    pub(super) variant: Option<&'static str>,
    /// The rules' own traits, which come after every library's.
    traits: Vec<LibraryItem>,
}

/// Where a unit to summon is described.
#[derive(Clone, Copy)]
pub(crate) enum Template<'a> {
    OfScenario { name: &'a str, node: &'a Node, is_listed: bool },
    OfLibrary(&'a LibraryItem),
}

impl<'a> Template<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::OfScenario { name, .. } => name,
            Self::OfLibrary(item) => &item.name,
        }
    }
}

impl Libraries {
    pub fn none(rules: Arc<Rules>) -> Self {
        let prices = vec![PRICE.into()];
        let traits =
            rules.any_trait.iter().flat_map(|&any| rules.traits.iter().map(move |own| LibraryItem::of_trait(any, own)));
        Self {
            traits: traits.collect(),
            rules,
            items: Vec::new(),
            prices,
            by_name: FxHashMap::default(),
            told_apart: FxHashMap::default(),
            cast: Vec::new(),
            built_in: Arc::default(),
            variant: None,
        }
    }

    /// Starts with the libraries that come with the rules.
    pub fn new(loader: &mut Loader, rulebook: &Rulebook) -> Self {
        /// What has been read of these need not be read again for the same rules.
        static LAST: Mutex<Option<(Arc<Rules>, Files)>> = Mutex::new(None);
        let mut built_in = Files::from(rulebook.game.map(|game| BuiltIn::all_for(game, loader)).unwrap_or_default());
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        match &*last {
            Some((rules, read)) if Arc::ptr_eq(rules, &rulebook.rules) && *read == built_in => built_in = read.clone(),
            _ => *last = Some((rulebook.rules.clone(), built_in.clone())),
        }
        drop(last);
        let libraries = Self { built_in, ..Self::none(rulebook.rules.clone()) };
        Self { variant: libraries.usual_variant(), ..libraries }
    }

    /// What a scenario describes itself. `other_keys` are those that it can have beside its lists of records.
    pub fn add_own(
        &mut self,
        records: &[Pair],
        other_keys: &[&str],
        summons: Option<&Node>,
        sides: Option<&Node>,
    ) -> diagnostic::Result<()> {
        for written in tables::records(&self.rules, records, ("a scenario", other_keys), tables::record_called)? {
            self.push(LibraryItem::new(written, &self.rules, &[PRICE], Rank::Scenario));
        }
        if let Some(summons) = summons.filter(|_| self.rules.most_summons.is_none()) {
            return Err(summons.span.error("these rules summon nothing"));
        }
        let sides =
            sides.and_then(|sides| sides.pairs().ok()).unwrap_or_default().iter().map(|side| (&side.node, false));
        let has_templates = self.rules.most_summons.is_some();
        for (units, is_listed) in
            summons.map(|summons| (summons, true)).into_iter().chain(sides).filter(|_| has_templates)
        {
            for node in units.items().iter() {
                let name = node.get("name").or(node.get("like")).and_then(|name| name.text().ok());
                match name {
                    None if is_listed => return Err(node.span.error("a summon is a table with a `name` or a `like`")),
                    Some(name) if is_listed && self.listed_templates().any(|other| folded(other) == folded(name)) => {
                        return Err(node.span.error(format!("`{name}` is listed twice")));
                    }
                    _ => self.cast.extend(name.map(|name| (name.to_owned(), node.clone(), is_listed))),
                }
            }
        }
        Ok(())
    }

    pub(super) fn push(&mut self, item: LibraryItem) {
        self.by_name.entry((item.of, folded(&item.name))).or_default().push(self.items.len());
        let is_imported = item.header.as_ref().is_some_and(|header| position(&header.titles, LINKING_TITLE).is_some());
        if let Some((bare, _)) = item.name.rsplit_once(" (").filter(|_| is_imported) {
            self.told_apart.entry((item.of, folded(bare))).or_default().push(item.name.clone());
        }
        self.items.push(item);
    }

    /// Those of the libraries that were named.
    pub fn units(&self) -> impl Iterator<Item = &LibraryItem> {
        self.items.iter().filter(|item| item.of == RecordId::UNIT && item.rank != Rank::Aside)
    }

    /// The items that a bare name can mean, the likeliest first. Built-in second names and mere models are left out.
    pub fn choices(&self, of: RecordId, with_built_in: bool) -> impl Iterator<Item = &LibraryItem> {
        let is_alias = |item: &LibraryItem| {
            item.whole.get("like").is_some() && item.whole.pairs().is_ok_and(|pairs| pairs.len() == 2)
        };
        let is_whole = move |item: &LibraryItem| {
            let needs_another = item.whole.get(QUALIFIES).is_some_and(|it| values::flag(it).is_ok());
            let has_figures = ["health", "like", "levels"].iter().any(|key| item.whole.get(key).is_some());
            !needs_another && !item.name.starts_with(MODEL) && (of != RecordId::UNIT || has_figures)
        };
        let built_in = self
            .items_of(self.files(self.variant).filter(|file| self.suits(file, self.variant)), of)
            .filter(move |item| !is_alias(item) && is_whole(item) && item.whole.get(ONLY_WITH).is_none());
        let is_listed = move |item: &LibraryItem| with_built_in || of != RecordId::UNIT || item.rank != Rank::Aside;
        let named = self.items.iter().filter(move |item| item.of == of && !item.name.is_empty() && is_listed(item));
        named.chain(with_built_in.then_some(built_in).into_iter().flatten())
    }

    /// The parts that change another whose name they go with. Mere words, such as `Oath of`, are left out.
    pub fn qualifiers(&self, of: RecordId) -> impl Iterator<Item = &LibraryItem> {
        let all = self.items.iter().filter(move |item| item.of == of).chain(self.built_in(of));
        all.filter(|item| item.whole.get(QUALIFIES).is_some() && item.whole.pairs().is_ok_and(|pairs| pairs.len() > 2))
    }

    /// The built-in units that a name means only beside some stat.
    pub fn with_a_stat(&self) -> impl Iterator<Item = &LibraryItem> {
        self.built_in(RecordId::UNIT).filter(|item| item.whole.get(ONLY_WITH).is_some())
    }

    fn built_in(&self, of: RecordId) -> impl Iterator<Item = &LibraryItem> {
        self.items_of(self.files(self.variant), of)
    }

    /// Those of some built-in files, and then the rules' own traits.
    fn items_of<'a>(
        &'a self,
        files: impl Iterator<Item = &'a BuiltIn<LibraryItem>>,
        of: RecordId,
    ) -> impl Iterator<Item = &'a LibraryItem> {
        let items = files.flat_map(move |file| file.all_of(&self.rules, of, |written| self.built_in_item(written)));
        items.chain(self.traits.iter().filter(move |item| item.of == of))
    }

    fn built_in_item(&self, written: Written) -> LibraryItem {
        LibraryItem::new(written, &self.rules, &[PRICE], Rank::BuiltIn).for_rules(&self.rules)
    }

    /// The built-in items with a folded name, the likeliest first.
    fn namesakes(&self, key: (RecordId, String), variant: Option<&str>) -> impl Iterator<Item = &LibraryItem> {
        let (of, name) = key.clone();
        let own = self.traits.iter().filter(move |item| item.of == of && folds_to(&item.name, &name));
        let files = self.files(variant.or(self.variant));
        files.filter_map(move |file| file.get(&self.rules, &key, |written| self.built_in_item(written))).chain(own)
    }

    /// The number of the rules' trait with this name. `HeatedBody` is as good as `Heated Body`.
    pub fn declared_trait(&self, name: &str) -> Option<usize> {
        let exact = self.traits.iter().position(|item| item.name == name);
        exact.or_else(|| {
            let wanted = words(name).concat();
            self.traits.iter().position(|item| words(&item.name).concat() == wanted)
        })
    }

    /// `asker` is the item that is `like` it, if any. One that is like its own name builds on one from further down.
    pub fn find(
        &self,
        of: RecordId,
        name: &str,
        span: Span,
        asker: Option<&LibraryItem>,
    ) -> diagnostic::Result<&LibraryItem> {
        self.find_under(None, of, (name, span), asker)
    }

    /// As `find`, with the built-in files of a `variant` in place of those of the fight's.
    pub fn find_under(
        &self,
        variant: Option<&str>,
        of: RecordId,
        (name, span): (&str, Span),
        asker: Option<&LibraryItem>,
    ) -> diagnostic::Result<&LibraryItem> {
        if !self.by_name.contains_key(&(of, folded(name))) {
            self.refuse_if_told_apart(of, name, span)?;
        }
        self.usable(self.look_up(of, name, asker, variant).ok_or_else(|| self.unknown(of, name, span))?)
    }

    /// As `find_under`, with no checks.
    pub fn look_up(
        &self,
        of: RecordId,
        name: &str,
        asker: Option<&LibraryItem>,
        variant: Option<&str>,
    ) -> Option<&LibraryItem> {
        let declared = (Some(of) == self.rules.any_trait).then(|| self.declared_trait(name)).flatten();
        let name = declared.map_or(name, |number| &self.traits[number].name);
        let key = (of, folded(name));
        let named =
            || self.by_name.get(&key).into_iter().flatten().map(|&item| &self.items[item]).filter(|_| !name.is_empty());
        let (bare, tag) = self.split_variant(name);
        let below = |rank: Option<Rank>| {
            let built_in = || self.namesakes((of, folded(bare)), tag.or(variant)).next();
            named().find(|item| Some(item.rank) > rank).or_else(built_in)
        };
        let own = asker.filter(|asker| folded(&asker.name) == key.1).map(|asker| asker.rank);
        below(own).or_else(|| below(None))
    }

    /// The name that means this item in the fight. It has a variant in brackets, if it needs that.
    pub fn known_as(&self, item: &LibraryItem) -> String {
        let means_it = |name: &String| self.look_up(item.of, name, None, None).is_some_and(|it| std::ptr::eq(it, item));
        let tagged = self.variants().map(|variant| format!("{} ({variant})", item.name));
        let mut names = [item.name.clone()].into_iter().chain(tagged).filter(|_| item.rank == Rank::BuiltIn);
        names.find(means_it).unwrap_or_else(|| item.name.clone())
    }

    /// The same, for a template.
    pub fn template_key(&self, template: Template) -> String {
        if let Template::OfLibrary(item) = template { self.known_as(item) } else { template.name().into() }
    }

    /// The error for a name that nothing has.
    pub fn unknown(&self, of: RecordId, name: &str, span: Span) -> Diagnostic {
        let names = self.items.iter().chain(self.built_in(of)).filter(|item| item.of == of && !item.name.is_empty());
        let (names, kind) = (Vec::from_iter(names.map(|item| item.name.as_str())), &self.rules.record(of).name);
        match (of, names.is_empty()) {
            (RecordId::UNIT, true) => span
                .error(format!("there is no library to find `{name}` in"))
                .help("name one at the top: library = [\"units.csv\"]"),
            (_, true) => span
                .error(format!("no {kind} is called `{name}`"))
                .help(format!("describe it below a line [[{kind}]], or write it out as a table")),
            _ if Some(of) == self.rules.any_trait => {
                let error = span.error(format!("no trait is called `{name}`")).suggest(name, names.iter().copied());
                if error.help.is_some() { error } else { error.help(format!("there are {}", listed(&names, 60))) }
            }
            (RecordId::UNIT, _) => span.error(format!("no library has a unit called `{name}`")).suggest(name, names),
            _ => {
                // Books put a wizard's name before a spell's.
                let ending = names
                    .iter()
                    .copied()
                    .find(|known| name.split_once("'s ").is_some_and(|(_, rest)| folded(rest) == folded(known)));
                let error = span.error(format!("no {kind} is called `{name}`")).suggest(ending.unwrap_or(name), names);
                if error.help.is_some() { error } else { error.help(format!("describe it below a line [[{kind}]]")) }
            }
        }
    }

    /// An importer tells the namesakes of a sheet apart by something in brackets. Their bare name then means none of them,
    /// and must not come to mean a built-in item.
    fn refuse_if_told_apart(&self, of: RecordId, name: &str, span: Span) -> diagnostic::Result<()> {
        let names = self.told_apart.get(&(of, folded(name))).map_or(&[][..], Vec::as_slice);
        match names.is_empty() {
            true => Ok(()),
            false => Err(span
                .error(format!("the libraries have more than one `{name}`"))
                .help(format!("say which: `{}`", names.join("`, `")))),
        }
    }

    /// The unit that another is `like`, and the stat that would have made it a namesake.
    pub fn model(
        &self,
        variant: Option<&str>,
        name: &Node,
        asker: Option<&LibraryItem>,
        has_stat: impl Fn(&str) -> bool,
    ) -> diagnostic::Result<(&LibraryItem, Option<&str>)> {
        let first = self.find_under(variant, RecordId::UNIT, (name.text()?, name.span), asker)?;
        let needed = first.whole.get(ONLY_WITH).filter(|_| first.rank == Rank::BuiltIn).map(|keys| &keys.value);
        let Some(Value::List(needed)) = needed else { return Ok((first, None)) };
        if needed.iter().any(|key| key.text().is_ok_and(&has_stat)) {
            return Ok((first, None));
        }
        let lacking = needed[0].text()?;
        let variant = self.split_variant(name.text()?).1.or(variant);
        let other = self.namesakes((RecordId::UNIT, folded(&first.name)), variant).nth(1);
        Ok(other.map_or((first, None), |other| (other, Some(lacking))))
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        self.built_in.iter().any(|file| file.has(span))
    }

    pub fn has_record(&self, name: &str) -> bool {
        let records = self.rules.describable_records().flat_map(|of| self.built_in(of));
        self.items.iter().chain(records).any(|item| item.of != RecordId::UNIT && folded(&item.name) == folded(name))
    }

    /// The scenario's summons come first, then its sides, and then the libraries.
    pub fn template(&self, name: &str, span: Span) -> diagnostic::Result<Template<'_>> {
        if let Some((name, node, is_listed)) = self.cast.iter().find(|(other, ..)| folded(other) == folded(name)) {
            return Ok(Template::OfScenario { name, node, is_listed: *is_listed });
        }
        self.find(RecordId::UNIT, name, span, None).map(Template::OfLibrary).map_err(|error| {
            let units = self.units().chain(self.built_in(RecordId::UNIT));
            let names = units.map(|item| item.name.as_str()).chain(self.cast.iter().map(|(name, ..)| name.as_str()));
            let unknown = span.error(format!("there is no unit called `{name}` to summon"));
            match diagnostic::near_name(name, names) {
                _ if error.span != span => error,
                Some(near) => unknown.help(format!("did you mean `{near}`?")),
                None => unknown.help("describe it below a line [[summons]], or in a library"),
            }
        })
    }

    pub fn names_of_sides_units(&self) -> impl Iterator<Item = &str> {
        self.cast
            .iter()
            .filter(|(.., is_listed)| !is_listed)
            .filter_map(|(name, ..)| Some(self.template(name, Span::default()).ok()?.name()))
    }

    pub fn listed_templates(&self) -> impl Iterator<Item = &str> {
        self.cast.iter().take_while(|(.., is_listed)| *is_listed).map(|(name, ..)| name.as_str())
    }

    /// Refuses an item that has no name, shares it, or could not be read.
    pub fn usable<'a>(&self, item: &'a LibraryItem) -> diagnostic::Result<&'a LibraryItem> {
        let namesakes = self.by_name.get(&(item.of, folded(&item.name))).into_iter().flatten();
        match (&item.fault, namesakes.map(|&other| &self.items[other]).filter(|other| other.rank == item.rank).nth(1)) {
            (Some(fault), _) => Err(fault.clone()),
            (None, Some(second)) => {
                let place = if item.rank == Rank::Scenario { "this scenario has" } else { "the libraries have" };
                Err(second
                    .known
                    .span
                    .error(format!("{place} more than one `{}`", item.name))
                    .help("rename one of them"))
            }
            _ => Ok(item),
        }
    }
}
