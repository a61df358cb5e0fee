//! Searches a space that is too large to go through.

use super::breeder::{Breeder, Place};
use super::search::Search;
use crate::run::plan::Request;

impl Search<'_> {
    /// Many points get a few runs each. The best of those get more, and the best of those the study's full method.
    pub fn race(&mut self) -> Vec<Place> {
        const GENERATIONS: usize = 10;
        const PARENTS: usize = 12;
        const LONGEST_POLISH: usize = 50;
        let mut breeder =
            Breeder::new(self.grid.axes.iter().map(|axis| axis.values.len()).collect(), self.study.plan.seed);
        let budgets = self.budgets;
        let afford = |breeder: &mut Breeder, point| breeder.trimmed(point, &budgets.axes, |point| budgets.allow(point));
        let scattered = breeder.scatter(self.points / 3).into_iter().filter_map(|point| afford(&mut breeder, point));
        let scattered: Vec<Place> = scattered.collect();
        let (first, rest) = scattered.split_at(scattered.len().min(1));
        self.try_all(first, None);
        let is_exact = self.study.plan.request == Request::Exact
            || self.tried.values().flatten().any(|trial| trial.runs.is_none());
        let share = |parts: u64| (!is_exact).then(|| (self.study.runs() / parts).max(self.study.runs().min(500)));
        let (few, more) = (share(16), share(3));
        self.try_all(rest, few);
        for _ in 0..GENERATIONS {
            let parents = self.best(self.tried.keys(), PARENTS);
            let (parents, wanted) = (parents.iter().collect::<Vec<_>>(), 2 * self.points / 3 / GENERATIONS);
            let mut children: Vec<Place> = Vec::new();
            for _ in (0..20 * wanted).filter(|_| !parents.is_empty()) {
                let child = breeder.child(&parents);
                let Some(child) = afford(&mut breeder, child) else { continue };
                if children.len() < wanted && !self.tried.contains_key(&child) && !children.contains(&child) {
                    children.push(child);
                }
            }
            self.try_all(&children, few);
        }
        let contenders = self.best(self.tried.keys(), 24.max(3 * self.top));
        self.try_all(if is_exact { &[] } else { &contenders }, more);
        let mut finalists = self.best(&contenders, 6.max(self.top + 2));
        self.try_all(if is_exact { &[] } else { &finalists }, None);
        // The winner's neighbours get the full method too, until none is better or a smaller change.
        for _ in 0..LONGEST_POLISH {
            let mut fresh: Vec<Place> =
                self.best(&finalists, 1).iter().flat_map(|best| breeder.neighbours(best)).collect();
            if budgets.any() {
                // At the edge of a budget, one thing must be sold to buy another.
                let dearer: Vec<Place> = fresh.iter().filter(|place| !budgets.allow(place)).cloned().collect();
                fresh.extend(dearer.iter().flat_map(|place| breeder.neighbours(place)));
                fresh.sort();
                fresh.dedup();
            }
            fresh.retain(|place| !finalists.contains(place) && budgets.allow(place));
            if fresh.is_empty() {
                break;
            }
            self.try_all(&fresh, None);
            finalists.extend(fresh);
        }
        finalists
    }
}
