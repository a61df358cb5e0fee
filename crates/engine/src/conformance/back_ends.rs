//! Holds the code of every back end to the other engines, run for run, and not only that which a sampler would choose here.

use super::odds::{Fought, row_of_ending};
use crate::compile::wasm::simulator::Simulator;
use crate::compile::{Exit, Generator, Native};
use crate::fuel::{self, Tank};
use crate::program::windows::Windows;
use crate::program::{Ending, Program};
use crate::random::Stream;

const RUNS: usize = 24;

/// `runs` are the first of `seed`, as another engine fought them.
pub fn check(program: &Program, runs: &[Fought], seed: u64, max_steps: u64) {
    let (fuel, windows) = (fuel::for_steps(max_steps), Windows::of(program));
    let mut simulator = Simulator::new(program, fuel > fuel::SLICE);
    let counted = check_runs("WebAssembly", program, runs, |run| simulator.run(Stream::new(seed, run), fuel));
    assert!(simulator.counters() == counted, "the counters of WebAssembly differ");

    // Cranelift is slow, so each case takes one of its two levels. Every other pair of cases is rehearsed.
    let (mut generators, expected_runs) = (Generator::all(), if seed % 4 < 2 { 1 } else { u64::MAX });
    generators.remove(seed as usize % 2);
    for generator in generators {
        let native = Native::by(generator, program, &windows, fuel > fuel::SLICE, expected_runs).unwrap();
        let (mut memory, mut counters) = (program.memory.clone(), vec![0; windows.counters()]);
        let counted = check_runs(&format!("{generator:?}"), program, runs, |run| {
            let exit = native.run(&mut memory, &mut counters, Stream::new(seed, run), &Tank::new(fuel, &|| true));
            (exit, memory.clone())
        });
        assert!(counters.iter().map(|&it| it as i64).eq(counted), "the counters of {generator:?} differ");
    }
}

/// `fight` gives how a run ends, and its last memory. This gives what the counters should then hold.
fn check_runs(
    name: &str,
    program: &Program,
    runs: &[Fought],
    mut fight: impl FnMut(u64) -> (Exit, Vec<i64>),
) -> Vec<i64> {
    let windows = Windows::of(program);
    let mut counters = vec![0; windows.counters()];
    for (run, expected) in (0..).zip(runs.iter().take(RUNS)) {
        let (exit, memory) = fight(run);
        match (exit, expected) {
            (Exit::Finished | Exit::Outlying | Exit::Uncounted, Ok(Some(row))) => {
                assert_eq!(row_of_ending(Ending { program, memory: &memory }), *row, "run {run} in {name}");
            }
            (Exit::CutOff, Ok(None)) => {}
            (Exit::Failed(site), Err(error)) => {
                assert_eq!(program.frame.failure(site, "").span, error.span, "run {run} in {name}")
            }
            _ => panic!("run {run} ends with {exit:?} in {name}, and not {expected:?}"),
        }
        for (number, window) in
            windows.list.iter().enumerate().filter(|_| matches!(exit, Exit::Finished | Exit::Outlying))
        {
            let place = memory[window.cell].wrapping_sub(window.lowest).rem_euclid(windows.width as i64);
            counters[number * windows.stride() + place as usize] += 1;
        }
    }
    counters
}
