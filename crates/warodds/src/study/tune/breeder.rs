//! Picks the points of a large grid that are worth trying. It assumes nothing about which way the odds move.
//!
//! It scatters points over the whole grid, then breeds new ones from the best so far: a step or a leap along one
//! axis, a trade between two axes, or a move by the difference between two good points, which follows a valley.

use warodds_engine::mix;

pub(super) type Place = Vec<usize>;

pub(super) struct Breeder {
    sizes: Vec<usize>,
    state: u64,
}

impl Breeder {
    pub fn new(sizes: Vec<usize>, seed: u64) -> Self {
        Self { sizes, state: mix(seed) }
    }

    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_add(1);
        (mix(self.state) % count as u64) as usize
    }

    /// A Latin hypercube: each axis is covered evenly, in an order of its own.
    pub fn scatter(&mut self, count: usize) -> Vec<Place> {
        let mut points = vec![Place::new(); count];
        for size in self.sizes.clone() {
            let mut places: Vec<usize> = (0..count).map(|slice| (slice * size + self.below(size)) / count).collect();
            for last in (1..count).rev() {
                places.swap(last, self.below(last + 1));
            }
            for (point, place) in points.iter_mut().zip(places) {
                point.push(place);
            }
        }
        points
    }

    /// A point near one of `parents`, which are best first.
    pub fn child(&mut self, parents: &[&Place]) -> Place {
        let mut pick = || parents[self.below(parents.len()).min(self.below(parents.len()))];
        let (mut child, other, third) = (pick().clone(), pick(), pick());
        let kind = self.below(8);
        for _ in 0..if kind < 3 { 1 } else { 2 } {
            let axis = self.below(child.len());
            // Steps of every scale are equally likely, so both plateaus and fine detail are crossed.
            let scale = self.below(self.sizes[axis].ilog2() as usize + 1);
            let step = (1 + self.below(1 << scale)) as isize * [-1, 1][self.below(2)];
            child[axis] = child[axis].saturating_add_signed(if kind == 7 { step.signum() } else { step });
        }
        if kind == 6 || kind == 7 {
            for (place, (to, from)) in child.iter_mut().zip(other.iter().zip(third)) {
                *place = (*place + to).saturating_sub(*from);
            }
        }
        child.iter().zip(&self.sizes).map(|(&place, size)| place.min(size - 1)).collect()
    }

    /// Lowers a point along some `axes`, a little at a time, until it `is_allowed`.
    pub fn trimmed(&mut self, mut point: Place, axes: &[usize], is_allowed: impl Fn(&Place) -> bool) -> Option<Place> {
        while !is_allowed(&point) {
            let open: Vec<usize> = axes.iter().copied().filter(|&axis| point[axis] > 0).collect();
            let axis = *open.get(self.below(open.len().max(1)))?;
            point[axis] -= 1 + self.below(point[axis].div_ceil(4));
        }
        Some(point)
    }

    /// The points one step away along one axis.
    pub fn neighbours(&self, point: &Place) -> Vec<Place> {
        let steps = (0..point.len()).flat_map(|axis| [-1, 1].map(|step| (axis, point[axis].checked_add_signed(step))));
        let moved = steps.filter_map(|(axis, place)| {
            let mut moved = point.clone();
            moved[axis] = place.filter(|&place| place < self.sizes[axis])?;
            Some(moved)
        });
        moved.collect()
    }
}
