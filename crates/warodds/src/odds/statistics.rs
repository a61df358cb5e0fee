//! 95% intervals, and the runs needed to make them narrow enough.

use super::figures::{Mean, Probability};

/// The 97.5th percentile of the normal distribution.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval: (p + z²/2n ± z √(p(1 - p)/n + z²/4n²)) / (1 + z²/n).
pub(crate) fn wilson(p: f64, runs: f64, z: f64) -> Probability {
    let pull = z * z / runs;
    let (centre, reach) =
        ((p + pull / 2.0) / (1.0 + pull), (pull * (p * (1.0 - p) + pull / 4.0)).sqrt() / (1.0 + pull));
    Probability {
        p,
        low: if p == 0.0 { 0.0 } else { centre - reach },
        high: if p == 1.0 { 1.0 } else { centre + reach },
    }
}

/// The exact bounds of Clopper and Pearson on a chance. At either, so few or so many `times` have the probability `tail`.
///
/// Wilson's interval is far too narrow this far out, where an event is rare.
pub(crate) fn clopper_pearson(times: f64, runs: f64, tail: f64) -> (f64, f64) {
    let lowest = |times: f64| {
        let (mut low, mut high) = (0.0, times / runs);
        for _ in 0..if times > 0.0 { 64 } else { 0 } {
            let middle = (low + high) / 2.0;
            *(if is_rarer(times, runs, middle, tail) { &mut low } else { &mut high }) = middle;
        }
        low
    };
    (lowest(times), 1.0 - lowest(runs - times))
}

/// Whether `times` or more of `runs` have a probability below `tail`, for a chance below their share. The terms then fall.
fn is_rarer(times: f64, runs: f64, chance: f64, tail: f64) -> bool {
    let ways = libm::lgamma(runs + 1.0) - libm::lgamma(times + 1.0) - libm::lgamma(runs - times + 1.0);
    let mut term = libm::exp(ways + times * libm::log(chance) + (runs - times) * libm::log1p(-chance));
    let (mut sum, mut count) = (0.0, times);
    while term > 1e-12 * sum && sum < tail {
        sum += term;
        term *= (runs - count) / (count + 1.0) * chance / (1.0 - chance);
        count += 1.0;
    }
    sum < tail
}

impl Probability {
    /// A share of some runs, with its interval.
    pub(crate) fn sampled(share: f64, runs: u64) -> Self {
        wilson(share, runs as f64, Z)
    }
}

pub(crate) fn proportion(times: u64, runs: u64) -> Probability {
    Probability::sampled(times as f64 / runs as f64, runs)
}

/// Student's interval, from the sum of squared distances from the mean.
pub(crate) fn mean(mean: f64, spread: f64, runs: u64) -> Mean {
    let freedom = runs.saturating_sub(1).max(1) as f64;
    let margin = student(freedom) * (spread / freedom / runs as f64).sqrt();
    Mean { mean, low: mean - margin, high: mean + margin }
}

/// The 97.5th percentile of Student's t: closed forms, then Fisher's expansion in 1/ν (Abramowitz and Stegun 26.7.5).
fn student(freedom: f64) -> f64 {
    match freedom as u64 {
        1 => 12.706_204_736,
        2 => 4.302_652_730,
        _ => {
            let z = |power| std::iter::repeat_n(Z, power).product::<f64>();
            let terms = [
                (z(3) + Z) / 4.0,
                (5.0 * z(5) + 16.0 * z(3) + 3.0 * Z) / 96.0,
                (3.0 * z(7) + 19.0 * z(5) + 17.0 * z(3) - 15.0 * Z) / 384.0,
                (79.0 * z(9) + 776.0 * z(7) + 1482.0 * z(5) - 1920.0 * z(3) - 945.0 * Z) / 92160.0,
            ];
            Z + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / freedom)
        }
    }
}

/// The runs after which a probability near `p` is known to within `margin`.
///
/// An end of Wilson's interval is a q with (q - p)² = z² q(1 - q) / n, and the far end lies towards one half.
pub(crate) fn runs_for(p: f64, margin: f64) -> u64 {
    let end = (p.min(1.0 - p) + margin).min(0.5);
    (Z * Z * end * (1.0 - end) / (margin * margin)).ceil() as u64
}

/// As [`runs_for`], for the worst probability that lies within `caution` standard errors of a pilot.
pub(crate) fn runs_after_pilot(times: u64, pilot: u64, margin: f64, caution: f64) -> u64 {
    let plausible = wilson(times as f64 / pilot as f64, pilot as f64, caution);
    runs_for(0.5f64.clamp(plausible.low, plausible.high), margin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_newcombe() {
        // Newcombe (1998), Statistics in Medicine 17, table I, method 3.
        for (times, runs, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
            let interval = proportion(times, runs);
            assert!((interval.low - low).abs() < 5e-5 && (interval.high - high).abs() < 5e-5, "{interval:?}");
        }
    }

    #[test]
    fn exact_bounds_match_newcombe() {
        // The same table, method 5.
        for (times, runs, low, high) in [(81, 263, 0.2527, 0.3676), (0, 20, 0.0, 0.1684), (1, 29, 0.0009, 0.1776)] {
            let bounds = clopper_pearson(times.into(), runs.into(), 0.025);
            assert!((bounds.0 - low).abs() < 5e-5 && (bounds.1 - high).abs() < 5e-5, "{bounds:?}");
        }
    }

    #[test]
    fn student_matches_the_tables() {
        for (freedom, t) in [(3.0, 3.182), (5.0, 2.571), (10.0, 2.228), (100.0, 1.984)] {
            assert!((student(freedom) - t).abs() < 5e-3, "{freedom}");
        }
    }

    #[test]
    fn the_runs_for_a_margin_reach_it() {
        for p in [0.0, 0.001, 0.2, 0.4999, 0.5, 0.93, 1.0] {
            assert!(wilson(p, runs_for(p, 0.001) as f64, Z).estimate().margin() <= 0.001 + 1e-12, "{p}");
        }
    }
}
