//! Runs a program's module in an interpreter of WebAssembly, so that the tests need no browser.

use std::sync::Arc;

use wasmi::{Caller, Engine, Linker, Memory, MemoryType, Module, Store, TypedFunc};

use super::{ENGINE, FIGHT, HELP, MEMORY};
use crate::compile::Exit;
use crate::compile::host::Host;
use crate::compile::translate::{self, Translation};
use crate::fuel::Tank;
use crate::program::windows::Windows;
use crate::program::{Program, cell};
use crate::random::Stream;

/// The fight's memory, the data and the counters lie in this order, from here on.
const START: usize = 64;

pub struct Simulator {
    program: Arc<Program>,
    store: Store<Tank<'static>>,
    memory: Memory,
    fight: TypedFunc<(i32, i32, i32, i32), i64>,
    counters: usize,
}

fn read(bytes: &[u8], start: usize, len: usize) -> Vec<i64> {
    bytes[start..][..8 * len].as_chunks().0.iter().map(|&word| i64::from_le_bytes(word)).collect()
}

fn write(bytes: &mut [u8], start: usize, words: &[i64]) {
    for (place, word) in bytes[start..].as_chunks_mut().0.iter_mut().zip(words) {
        *place = word.to_le_bytes();
    }
}

impl Simulator {
    pub fn new(program: &Program, refills: bool) -> Self {
        let (program, windows, engine) = (Arc::new(program.clone()), Windows::of(program), Engine::default());
        let mut translation = Translation::new(&program, &windows, refills);
        let module = Module::new(&engine, super::module(&program, &mut translation)).expect("the module is valid");
        let (mut store, mut linker, counters) =
            (Store::new(&engine, Tank::empty()), Linker::new(&engine), windows.counters());
        let pages = (START + 8 * (program.memory.len() + program.data.len() + counters)).div_ceil(1 << 16);
        let memory = Memory::new(&mut store, MemoryType::new(pages as u32, None)).unwrap();
        write(memory.data_mut(&mut store), START + 8 * program.memory.len(), &program.data);
        let (own, called_out) = (program.clone(), translation.called_out);
        let help = move |mut caller: Caller<Tank<'static>>,
                         _: i32,
                         start: i32,
                         number: i32,
                         first: i64,
                         second: i64| {
            let (bytes, tank) = memory.data_and_store_mut(&mut caller);
            let mut cells = read(bytes, start as usize, own.memory.len());
            let answer =
                super::help(&Host { program: &own, called_out: &called_out, tank }, &mut cells, number, first, second);
            write(bytes, start as usize, &cells);
            answer
        };
        linker.define(ENGINE, MEMORY, memory).unwrap().func_wrap(ENGINE, HELP, help).unwrap();
        let fight = linker.instantiate_and_start(&mut store, &module).unwrap().get_typed_func(&store, FIGHT).unwrap();
        Self { program, store, memory, fight, counters }
    }

    /// Fights a whole fight, and gives its last memory.
    pub fn run(&mut self, mut stream: Stream, fuel: i64) -> (Exit, Vec<i64>) {
        let (mut cells, tank) = (self.program.memory.clone(), Tank::new(fuel, &|| true));
        if !translate::rolls_stats(&self.program) {
            self.program.roll_stats(&mut cells, &mut stream);
        }
        (cells[cell::FUEL], cells[cell::STREAM]) = (tank.take_slice(), stream.0 as i64);
        *self.store.data_mut() = tank;
        write(self.memory.data_mut(&mut self.store), START, &cells);
        let addresses = (START as i32, (START + 8 * cells.len()) as i32, 0, self.counters_start() as i32);
        let status = self.fight.call(&mut self.store, addresses).expect("the code never traps");
        (Exit::of(status), read(self.memory.data(&self.store), START, cells.len()))
    }

    /// Over all its fights.
    pub fn counters(&self) -> Vec<i64> {
        read(self.memory.data(&self.store), self.counters_start(), self.counters)
    }

    fn counters_start(&self) -> usize {
        START + 8 * (self.program.memory.len() + self.program.data.len())
    }
}
