//! Holds WebAssembly's code to the other engines, run for run.

use super::odds::{Fought, row_of_ending};
use crate::compile::Exit;
use crate::compile::wasm::simulator::Simulator;
use crate::fuel;
use crate::program::windows::Windows;
use crate::program::{Ending, Program};
use crate::random::Stream;

const RUNS: usize = 24;

/// `runs` are the first of `seed`, as another engine fought them.
pub fn check(program: &Program, runs: &[Fought], seed: u64, max_steps: u64) {
    let (fuel, windows) = (fuel::for_steps(max_steps), Windows::of(program));
    let (mut simulator, mut counters) = (Simulator::new(program, fuel > fuel::SLICE), vec![0; windows.counters()]);
    for (run, expected) in (0..).zip(runs.iter().take(RUNS)) {
        let (exit, memory) = simulator.run(Stream::new(seed, run), fuel);
        match (exit, expected) {
            (Exit::Finished | Exit::Outlying | Exit::Uncounted, Ok(Some(row))) => {
                assert_eq!(row_of_ending(Ending { program, memory: &memory }), *row, "run {run}");
            }
            (Exit::CutOff, Ok(None)) => {}
            (Exit::Failed(site), Err(error)) => {
                assert_eq!(program.frame.failure(site, "").span, error.span, "run {run}")
            }
            _ => panic!("run {run} ends with {exit:?} in WebAssembly, and not {expected:?}"),
        }
        for (number, window) in
            windows.list.iter().enumerate().filter(|_| matches!(exit, Exit::Finished | Exit::Outlying))
        {
            let place = memory[window.cell].wrapping_sub(window.lowest).rem_euclid(windows.width as i64);
            counters[number * windows.stride() + place as usize] += 1;
        }
    }
    assert!(simulator.counters() == counters, "the counters differ");
}
