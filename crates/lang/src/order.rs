//! A stable sort that is compiled once for all types.
//!
//! The standard one is compiled again for each call, at about 4 KB a time, and the workbench has to be downloaded. This one
//! is slower, so it is not for inner loops.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for Vec<T> {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let places = in_order(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        let mut items = Vec::from_iter(self.drain(..).map(Some));
        self.extend(places.into_iter().filter_map(|place| items[place].take()));
    }
}

#[inline(never)]
fn in_order(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..len);
    places.sort_by(|&a, &b| compare(a, b));
    places
}
