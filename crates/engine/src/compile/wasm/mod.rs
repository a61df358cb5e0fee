//! The back end for WebAssembly.
//!
//! A program becomes a module that shares the memory of the engine, and imports one function from it. `emit` writes each
//! function's code, with the wide `products` that WebAssembly lacks. In a browser, `link` has it compiled and makes it callable.
//! The tests run the same module in `simulator`.

mod emit;
#[cfg(target_arch = "wasm32")]
pub mod link;
mod products;
#[cfg(test)]
pub(crate) mod simulator;

use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, FunctionSection, ImportSection, MemoryType, Module, TypeSection,
};

use super::host::{self, Host};
use super::translate::Translation;
use crate::program::Program;
use emit::{Emitter, FIRST_FUNCTION, helper};

const ENGINE: &str = "engine";
const MEMORY: &str = "memory";
const HELP: &str = "help";
const FIGHT: &str = "fight";

/// Its `fight` takes the addresses of the memory, the data, the host and the counters, and gives a status.
fn module(program: &Program, translation: &mut Translation) -> Vec<u8> {
    let (mut types, [fight_type, help_type]) = (TypeSection::new(), [0, 1]);
    types.ty().function([I32; 4], [I64]);
    types.ty().function([I32, I32, I32, I64, I64], [I64]);
    let mut imports = ImportSection::new();
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    imports.import(ENGINE, MEMORY, memory).import(ENGINE, HELP, EntityType::Function(help_type));
    let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
    for function in 0..program.functions.len() {
        let mut emitter = Emitter::default();
        translation.write(function, &mut emitter);
        functions.function(fight_type);
        code.function(&emitter.finish());
    }
    let (mut exports, mut module) = (ExportSection::new(), Module::new());
    exports.export(FIGHT, ExportKind::Func, FIRST_FUNCTION);
    module.section(&types).section(&imports).section(&functions).section(&exports).section(&code);
    module.finish()
}

/// What a module's one import does.
#[inline]
fn help(host: &Host, memory: &mut [i64], number: i32, first: i64, second: i64) -> i64 {
    match number {
        helper::GCD => host::gcd(first, second),
        helper::ROOT => host::root(first, second),
        helper::RATIO => host::ratio(first, second),
        helper::REFILL => host.tank.refill(first),
        ..=helper::REAL => host::real((helper::REAL - number) as usize, first, second),
        op => host.run_op(memory, op as usize, first, second),
    }
}
