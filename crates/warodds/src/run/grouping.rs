//! Sorts the points of a study into families, each of which will share a program.
//!
//! One program for all would have every feature of every point, and be slow. One for each would take long to compile.
//! So for each entry of the scenario, such as the first monster of a duel, the sets of features that it has are merged
//! into clusters for as long as that is expected to save time. A family is the points that agree on every cluster.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::scenario::shape::{Features, Shape};

type Set<T> = IndexSet<T, FxBuildHasher>;
type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// A fight and the compiling of it both take time in proportion to its features and this many more.
const PLAIN_FEATURES: f64 = 30.0;
/// Compiling a fight takes about as long as this many runs of it.
const RUNS_TO_COMPILE: f64 = 60_000.0;
/// The most in one family, since each point's data is kept and travels with it.
const MOST_POINTS: usize = 256;
const MOST_UNITS: usize = 100_000;
/// Clustering takes cubic time, so it looks at only this many sets of features at once.
const MOST_CLUSTERED: usize = 400;

/// The points of one shape.
#[derive(Default)]
struct Alike {
    units: usize,
    /// For each holder, the different sets of features that it has.
    sets: Vec<Set<Features>>,
    /// The points, by which of those each holder has.
    points: Map<Vec<usize>, Vec<usize>>,
}

/// Sets of features that share code.
struct Cluster {
    sets: Vec<usize>,
    /// A bit for each feature of any of them.
    features: Vec<u64>,
    points: usize,
}

/// The number of a point, and the share of its family's features that it has.
type Sharer = (usize, f64);

/// The points of each family. `runs` is about how many each point gets.
pub(super) fn families(shapes: impl Iterator<Item = Option<Shape>>, runs: u64) -> Vec<Vec<Sharer>> {
    let mut by_shape = Map::<u64, Alike>::default();
    for (point, shape) in shapes.enumerate().filter_map(|(point, shape)| Some((point, shape?))) {
        let alike = by_shape.entry(shape.key).or_default();
        alike.units = shape.units.max(alike.units);
        alike.sets.resize(shape.features.len(), Set::default());
        let sets = shape.features.into_iter().zip(&mut alike.sets).map(|(own, all)| all.insert_full(own).0);
        alike.points.entry(sets.collect()).or_default().push(point);
    }
    by_shape.values().flat_map(|alike| alike.families(runs as f64)).collect()
}

impl Alike {
    fn families(&self, runs: f64) -> Vec<Vec<Sharer>> {
        let mut holders = Vec::from_iter((0..self.sets.len()).map(|holder| Holder::new(self, holder)));
        // In a full grid, every cluster of one holder meets every cluster of the others.
        let density = self.points.len() as f64 / self.sets.iter().map(|sets| sets.len() as f64).product::<f64>();
        loop {
            let programs = density * holders.iter().map(|holder| holder.clusters.len() as f64).product::<f64>();
            let size = PLAIN_FEATURES + holders.iter().map(Holder::mean_size).sum::<f64>();
            let merges = holders.iter().enumerate().filter_map(|(number, holder)| {
                let programs = (programs / holder.clusters.len() as f64).max(1.0);
                Some((holder.best_merge(programs * RUNS_TO_COMPILE, size - holder.mean_size(), runs)?, number))
            });
            let Some(((_, pair), holder)) = merges.max_by(|(a, _), (b, _)| a.0.total_cmp(&b.0)) else { break };
            holders[holder].merge(pair);
        }
        let (clusters, mut families) = (Vec::from_iter(holders.iter().map(Holder::cluster_of_set)), Map::default());
        for (sets, points) in &self.points {
            let key = Vec::from_iter(sets.iter().zip(&clusters).map(|(&set, clusters)| clusters[set]));
            let own: usize = sets.iter().zip(&self.sets).map(|(&set, all)| all[set].len()).sum();
            let all: f64 = key.iter().zip(&holders).map(|(&cluster, it)| it.clusters[cluster].size()).sum();
            let share = (PLAIN_FEATURES + own as f64) / (PLAIN_FEATURES + all);
            families.entry(key).or_insert_with(Vec::new).extend(points.iter().map(|&point| (point, share)));
        }
        let most = MOST_POINTS.min(MOST_UNITS / self.units.max(1)).max(1);
        let cut = |points: &Vec<Sharer>| {
            Vec::from_iter(points.chunks(points.len().div_ceil(points.len().div_ceil(most))).map(<[Sharer]>::to_vec))
        };
        families.values().flat_map(cut).collect()
    }
}

struct Holder {
    clusters: Vec<Cluster>,
    /// How many features each two of the first clusters have between them. One and itself have its own.
    unions: Vec<Vec<f64>>,
}

impl Holder {
    fn new(alike: &Alike, holder: usize) -> Self {
        let sets = &alike.sets[holder];
        let all = Set::from_iter(sets.iter().flatten());
        let mut clusters = Vec::from_iter(sets.iter().enumerate().map(|(number, set)| {
            let (own, mut features) = (FxHashSet::from_iter(set), vec![0; all.len().div_ceil(64)]);
            for (bit, _) in all.iter().enumerate().filter(|(_, feature)| own.contains(*feature)) {
                features[bit / 64] |= 1 << (bit % 64);
            }
            Cluster { sets: vec![number], features, points: 0 }
        }));
        alike.points.iter().for_each(|(sets, points)| clusters[sets[holder]].points += points.len());
        let first = &clusters[..clusters.len().min(MOST_CLUSTERED)];
        let unions = first.iter().map(|own| first.iter().map(|other| own.union(other)).collect()).collect();
        Self { clusters, unions }
    }

    fn mean_size(&self) -> f64 {
        (0..self.unions.len()).map(|cluster| self.unions[cluster][cluster]).sum::<f64>() / self.unions.len() as f64
    }

    /// The two clusters whose merging saves most, if it saves anything, and how much.
    /// Each is compiled at the cost of so many runs, with `others` features beside its own.
    fn best_merge(&self, compiling: f64, others: f64, runs: f64) -> Option<(f64, [usize; 2])> {
        let pairs = (0..self.unions.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let savings = pairs.map(|pair| {
            let (both, [a, b]) = (self.unions[pair[0]][pair[1]], pair.map(|own| self.unions[own][own]));
            let [at_a, at_b] = pair.map(|own| self.clusters[own].points as f64);
            (compiling * (others + a + b - both) - runs * (at_a * (both - a) + at_b * (both - b)), pair)
        });
        savings.filter(|(saving, _)| *saving > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The last cluster takes the place of the second.
    fn merge(&mut self, [first, second]: [usize; 2]) {
        let gone = self.clusters.swap_remove(second);
        let kept = &mut self.clusters[first];
        kept.features.iter_mut().zip(gone.features).for_each(|(own, other)| *own |= other);
        kept.sets.extend(gone.sets);
        kept.points += gone.points;
        let count = self.clusters.len().min(MOST_CLUSTERED);
        self.unions.truncate(count);
        for own in [first, second].into_iter().filter(|&own| own < count) {
            for other in 0..count {
                let union = self.clusters[own].union(&self.clusters[other]);
                (self.unions[own][other], self.unions[other][own]) = (union, union);
            }
        }
    }

    fn cluster_of_set(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.clusters.iter().map(|cluster| cluster.sets.len()).sum()];
        for (number, cluster) in self.clusters.iter().enumerate() {
            cluster.sets.iter().for_each(|&set| numbers[set] = number);
        }
        numbers
    }
}

impl Cluster {
    fn size(&self) -> f64 {
        self.union(self)
    }

    fn union(&self, other: &Self) -> f64 {
        self.features.iter().zip(&other.features).map(|(own, other)| (own | other).count_ones()).sum::<u32>().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(key: u64, features: std::ops::Range<u64>) -> Option<Shape> {
        Some(Shape { key, units: 2, features: vec![features.collect()] })
    }

    fn families(points: impl Iterator<Item = Option<Shape>>, runs: u64) -> Vec<Vec<usize>> {
        super::families(points, runs).iter().map(|family| family.iter().map(|&(point, _)| point).collect()).collect()
    }

    #[test]
    fn a_point_knows_its_share_of_the_features() {
        assert_eq!(super::families([point(1, 0..10), point(1, 0..50)].into_iter(), 1), [[(0, 0.5), (1, 1.0)]]);
    }

    #[test]
    fn points_share_if_they_have_one_shape() {
        let points = [point(1, 0..5), point(2, 0..5), None, point(1, 0..5), point(2, 0..6), point(3, 0..5)];
        assert_eq!(families(points.into_iter(), 1000), [vec![0, 3], vec![1, 4], vec![5]]);
    }

    #[test]
    fn many_plain_fights_are_kept_from_a_rich_one() {
        let points = || (0..100).map(|_| point(1, 0..5)).chain([point(1, 0..200), point(1, 0..201)]);
        assert_eq!(families(points(), 10_000), [Vec::from_iter(0..100), vec![100, 101]]);
        assert_eq!(families(points(), 1).len(), 1);
    }
}
