//! The columns of words that [layout](super::layout) fills.

use num_integer::Integer;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Fixed(i64),
    Rolled {
        dice: u32,
        modifier: i64,
    },
    /// The number of an [`OpenWord`](super::variations::OpenWord). Only a probe has any.
    Open(usize),
    /// The number of a word that differs among the members of a family.
    Varying(usize),
}

/// A word for each row. Most stats are the same in every row, so the copies of the last word are only counted.
#[derive(Clone, Default)]
pub struct WordColumn {
    start: Vec<Word>,
    rows: usize,
}

impl WordColumn {
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The value of every row, if they have the same.
    pub fn constant(&self) -> Option<i64> {
        if let [Word::Fixed(value)] = self.start[..] { Some(value) } else { None }
    }

    pub fn words(&mut self) -> &mut Vec<Word> {
        if let Some(&last) = self.start.last() {
            self.start.resize(self.rows, last);
        }
        &mut self.start
    }

    /// Any rows that it skips get the same word.
    fn set(&mut self, row: usize, word: Word) {
        if row < self.rows {
            if self.start.get(row).or(self.start.last()) != Some(&word) {
                self.words()[row] = word;
            }
            return;
        }
        if self.start.last() != Some(&word) {
            self.words().push(word);
        }
        self.rows = row + 1;
    }
}

/// The values of one type: a column for each of their words.
#[derive(Clone, Default)]
pub struct Sheet {
    pub columns: Vec<WordColumn>,
    /// In a pool, the length of its longest list.
    pub longest: usize,
}

impl Sheet {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, WordColumn::rows)
    }

    pub fn set(&mut self, row: usize, words: &[Word]) {
        self.columns.resize_with(words.len(), WordColumn::default);
        self.columns.iter_mut().zip(words).for_each(|(column, &word)| column.set(row, word));
    }

    /// Gives how many words that adds.
    pub fn repeat_last_row(&mut self, times: usize) -> usize {
        self.columns.iter_mut().for_each(|column| column.rows += times);
        times * self.columns.len()
    }

    /// With one denominator for a whole column, arithmetic on it needs no division or reduction.
    /// `varying` has the words of each member, and gets those that this makes.
    pub fn share_denominator(&mut self, varying: &mut Vec<Vec<Word>>) -> Option<()> {
        const LARGEST_SHARED: i64 = 1_000_000;
        let [.., tops, bottoms] = &mut self.columns[..] else { return None };
        if bottoms.constant().is_some() {
            return Some(());
        }
        let (tops, bottoms) = (tops.words(), bottoms.words());
        let fixed = |word: &Word| if let Word::Fixed(value) = *word { Some(value) } else { None };
        let values_of = |word: &Word| -> Option<SmallVec<[i64; 1]>> {
            if let Word::Varying(number) = *word {
                varying[number].iter().map(fixed).collect()
            } else {
                Some(smallvec![fixed(word)?])
            }
        };
        let rows = tops.iter().zip(&*bottoms).map(|(top, bottom)| values_of(top).zip(values_of(bottom)));
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        let shared = rows.iter().flat_map(|(_, bottoms)| bottoms).try_fold(1, |shared: i64, &bottom| {
            (bottom <= LARGEST_SHARED).then(|| shared.lcm(&bottom)).filter(|&shared| shared <= LARGEST_SHARED)
        })?;
        let scaled = rows.iter().map(|(tops, bottoms)| {
            let members = tops.iter().cycle().zip(bottoms.iter().cycle()).take(tops.len().max(bottoms.len()));
            let words = members.map(|(top, bottom)| top.checked_mul(shared / bottom).map(Word::Fixed));
            let words: Vec<Word> = words.collect::<Option<_>>()?;
            if let [word] = words[..] {
                return Some(word);
            }
            varying.push(words);
            Some(Word::Varying(varying.len() - 1))
        });
        *tops = scaled.collect::<Option<_>>()?;
        bottoms.fill(Word::Fixed(shared));
        Some(())
    }
}
