//! Lays out a scenario together with changes to it, so that one program stands for them all.
//!
//! A word that some change alters is *open*: it has its own value, and another for each such change. A change is followed
//! down to the smallest parts that differ, so `saves.int` opens one entry of a table, and not the whole table.

use warodds_lang::datum::Datum;
use warodds_lang::rules::trait_field;
use warodds_lang::types::Type;

use super::layout::{Encoded, Layout, Word};
use super::variations::{OpenWord, Other, Shortened};
use crate::program::bounds::Bounds;

/// The place of the one item that `shorter` lacks, if that is all that tells it from `list`.
fn omitted_place(list: &[Datum], shorter: &[Datum]) -> Option<usize> {
    let place = list.iter().zip(shorter).take_while(|(own, other)| own == other).count();
    (list.len() == shorter.len() + 1 && list[place + 1..] == shorter[place..]).then_some(place)
}

impl Layout<'_> {
    /// As `encode`, with open words where `others` differ.
    pub fn encode_among(&mut self, ty: &Type, datum: &Datum, others: &[Other]) -> Encoded {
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
        } else if alike.is_empty() {
            self.encode(ty, datum)
        } else {
            let is_there = matches!(ty, Type::Optional(_)).then_some(Word::Fixed(1));
            is_there.into_iter().chain(self.encode_parts(ty.present(), datum.parts(), &alike)).collect()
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

    /// Records of one name, tables, and lists of one length can be compared part by part.
    fn has_same_shape(&self, ty: &Type, own: &Datum, other: &Datum) -> bool {
        let (Datum::Parts(own), Datum::Parts(other)) = (own, other) else { return false };
        match *ty {
            // Where the rules ask whether two records are equal, any stat can tell them apart.
            Type::Record(id) if self.rules.record(id).is_compared => false,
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
            Word::Fixed(value) => Bounds::exactly(value),
            Word::Rolled { dice, modifier } => {
                let faces = &self.dice[dice].faces;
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
