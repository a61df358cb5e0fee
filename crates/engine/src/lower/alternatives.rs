//! Lays out a scenario together with changes to it, so that one program stands for them all.
//!
//! A word that some change alters is *open*: it has its own value, and another for each such change. A change is followed
//! down to the smallest parts that differ, so `saves.int` opens one entry of a table, and not the whole table.
//! In a family such a word *varies* instead, and has a value for each member.

use rustc_hash::FxHashMap;
use warodds_lang::datum::Datum;
use warodds_lang::rules::trait_field;
use warodds_lang::types::{RecordId, Type};

use super::layout::{Derivation, Encoded, Layout};
use super::sheet::Word;
use super::variations::{Membership, OpenWord, Other, Shortened, is_same};
use crate::program::bounds::Bounds;

/// The place of the one item that `shorter` lacks, if that is all that tells it from `list`.
fn omitted_place(list: &[Datum], shorter: &[Datum]) -> Option<usize> {
    let place = list.iter().zip(shorter).take_while(|(own, other)| own == other).count();
    (list.len() == shorter.len() + 1 && list[place + 1..] == shorter[place..]).then_some(place)
}

impl Layout<'_> {
    /// As `encode`, with open words where `others` differ.
    pub fn encode_among(&mut self, ty: &Type, datum: &Datum, others: &[Other]) -> Encoded {
        if let Some(family) = self.family {
            return self.encode_for_members(family, ty, datum, others);
        }
        let (mut alike, mut omissions, mut unlike) = (Vec::new(), Vec::new(), Vec::new());
        for &(change, other) in others.iter().filter(|(_, other)| *other != datum) {
            let is_list = matches!((ty, other), (Type::List(_), Datum::Parts(_)));
            if self.has_same_shape(ty.present(), datum, other) {
                alike.push((change, other));
            } else if let Some(place) = omitted_place(datum.parts(), other.parts()).filter(|_| is_list) {
                omissions.push((change, place));
            } else {
                unlike.push((change, other));
            }
        }
        let mut words = if !omissions.is_empty() {
            self.encode_shortened(ty, datum.parts(), &alike, &omissions)
        } else {
            self.encode_with_alike(ty, datum, &alike)
        };
        for (change, other) in unlike {
            match (ty, datum, other) {
                // A formula can come to anything.
                (Type::Int, Datum::Int(_), Datum::Derived(_)) => self.open(&mut words[0], change, Bounds::ANY),
                (Type::Bool, Datum::Bool(_), Datum::Derived(_)) => self.open(&mut words[0], change, Bounds::BOOL),
                (_, Datum::Derived(_), _) | (_, _, Datum::Derived(_)) => self.untraced.push(change),
                _ => {
                    for (word, other) in words.iter_mut().zip(self.encode(ty, other)) {
                        self.open(word, change, self.open_word(other).own);
                    }
                }
            }
        }
        words
    }

    fn encode_with_alike(&mut self, ty: &Type, datum: &Datum, alike: &[Other]) -> Encoded {
        if alike.is_empty() {
            return self.encode(ty, datum);
        }
        let is_there = matches!(ty, Type::Optional(_)).then_some(Word::Fixed(1));
        is_there.into_iter().chain(self.encode_parts(ty.present(), datum.parts(), alike)).collect()
    }

    fn encode_for_members(&mut self, family: &Membership, ty: &Type, datum: &Datum, others: &[Other]) -> Encoded {
        let differing = others.iter().copied().filter(|(_, other)| !is_same(other, datum));
        let (alike, unlike): (Vec<Other>, Vec<Other>) =
            differing.partition(|(_, other)| self.has_same_shape(ty.present(), datum, other));
        if unlike.is_empty() {
            return self.encode_with_alike(ty, datum, &alike);
        }
        let has_rows = !matches!(ty.present(), Type::Int | Type::Number | Type::Bool | Type::Enum(_) | Type::Dice);
        let (rolls, rows) =
            (self.rolls, Vec::from_iter(self.records.iter().filter(|_| has_rows).map(|(rows, _)| *rows)));
        let mut words = self.encode_with_alike(ty, datum, &alike);
        let mut known = FxHashMap::<&Datum, Encoded>::default();
        for &(change, other) in &unlike {
            let others = known.entry(other).or_insert_with(|| self.encode(ty, other));
            for (word, &other) in words.iter_mut().zip(&*others).filter(|(word, other)| **word != **other) {
                self.vary(word, family, change, other);
            }
        }
        // A member would roll for the rows of others, and so use other random words than it does alone.
        self.is_unshareable |= has_rows && self.rolls > rolls;
        self.is_unshareable |= *datum == Datum::Blank || unlike.iter().any(|(_, other)| **other == Datum::Blank);
        let grown = (0..rows.len()).filter(|&id| self.records[id].0 > rows[id]);
        self.partly_reached.extend(grown.map(RecordId));
        words
    }

    fn vary(&mut self, word: &mut Word, family: &Membership, change: usize, other: Word) {
        let number = if let Word::Varying(number) = *word {
            number
        } else {
            self.varying.push(vec![*word; family.size]);
            self.varying.len() - 1
        };
        family.of_change[change].iter().for_each(|&member| self.varying[number][member] = other);
        *word = Word::Varying(number);
    }

    /// `None` if the stat is given, to every member.
    pub fn derivation(&self, own: &Datum, others: &[Other]) -> Option<Derivation> {
        let adjustment = |datum: &Datum| if let Datum::Derived(it) = *datum { Some(it) } else { None };
        let mut derivation = Derivation::from_elem(adjustment(own), 1);
        for &(change, other) in others.iter().filter(|(_, other)| adjustment(other) != adjustment(own)) {
            let Some(family) = self.family else { break };
            derivation.resize(family.size, adjustment(own));
            family.of_change[change].iter().for_each(|&member| derivation[member] = adjustment(other));
        }
        derivation.iter().any(Option::is_some).then_some(derivation)
    }

    /// What each member has, or one word if they all have the same.
    pub fn of_members<'w>(&'w self, word: &'w Word) -> &'w [Word] {
        if let Word::Varying(number) = *word { &self.varying[number] } else { std::slice::from_ref(word) }
    }

    /// Records of one name, tables, and lists of one length can be compared part by part.
    fn has_same_shape(&self, ty: &Type, own: &Datum, other: &Datum) -> bool {
        let (Datum::Parts(own), Datum::Parts(other)) = (own, other) else { return false };
        match *ty {
            // Where the rules ask whether two records are equal, any stat can tell them apart.
            Type::Record(id) if self.rules.record(id).is_compared => false,
            Type::Record(id) if self.rules.record(id).is_in_bags && self.family.is_some() => false,
            Type::Record(_) if self.rules.is_trait(ty) => {
                own[..trait_field::BUILT_IN] == other[..trait_field::BUILT_IN]
            }
            Type::Record(id) => self.rules.record(id).name_field().is_none_or(|name| own[name] == other[name]),
            Type::List(_) | Type::Table(..) => own.len() == other.len(),
            _ => false,
        }
    }

    /// Without one item, each place of a list has its own item or the next. So the start moves on by one.
    fn encode_shortened(
        &mut self,
        ty: &Type,
        items: &[Datum],
        alike: &[Other],
        omissions: &[(usize, usize)],
    ) -> Encoded {
        let item = ty.item().expect("only a list is shortened");
        let mut rows = self.encode_items(item, items, alike);
        // A spare row at each end keeps either start from being that of another list.
        rows.insert(0, rows[0].clone());
        rows.push(rows[items.len()].clone());
        let (start, len) = (self.add_to_pool(item, &rows) + 1, items.len());
        let mut words: Encoded = [start, len].map(|word| Word::Fixed(word as i64))[..].into();
        for &(change, _) in omissions {
            self.open(&mut words[0], change, Bounds::exactly(start as i64 + 1));
            self.open(&mut words[1], change, Bounds::exactly(len as i64 - 1));
        }
        let omitted = omissions.iter().map(|&(change, place)| (change, start + place)).collect();
        self.shortened.push(Shortened { item: item.clone(), rows: start..start + len, omitted });
        words
    }

    fn open(&mut self, word: &mut Word, change: usize, other: Bounds) {
        let mut open = self.open_word(*word);
        if open.own.single().is_none() || open.own != other {
            open.others.push((change, other));
            self.open_words.push(open);
            *word = Word::Open(self.open_words.len() - 1);
        }
    }

    pub fn open_word(&self, word: Word) -> OpenWord {
        let own = match word {
            Word::Open(number) => return self.open_words[number].clone(),
            Word::Varying(_) => unreachable!("that is the word of no one member"),
            Word::Fixed(value) => Bounds::exactly(value),
            Word::Rolled { dice, modifier } => {
                let faces = &self.dice[dice as usize].faces;
                Bounds::new(faces.lowest() + modifier, faces.highest() + modifier)
            }
        };
        OpenWord { own, others: Vec::new() }
    }
}

impl OpenWord {
    /// All that it can be, under any change.
    pub fn bounds(&self) -> Bounds {
        self.others.iter().map(|&(_, other)| other).fold(self.own, Bounds::hull)
    }
}
