//! Has the browser compile a module, and puts its fight in the engine's own table of functions.
//!
//! A function pointer in WebAssembly is a place in that table. So the engine calls the fight, and the fight calls back,
//! with no JavaScript between them. The table must be exported and growable, or else fights are interpreted.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{ENGINE, FIGHT, HELP, MEMORY};
use crate::compile::host::Host;
use crate::compile::translate::Translation;
use crate::program::Program;

/// A browser optimises code only once it has run a while, so that is worth keeping.
const MOST_CACHED: usize = 8;

thread_local! {
    /// The module that each piece of code was made from, most recently used first.
    static CACHE: RefCell<VecDeque<(Vec<u8>, Arc<Code>)>> = RefCell::default();
    static FREE_PLACES: RefCell<Vec<u32>> = RefCell::default();
}

pub struct Code {
    pub address: usize,
}

impl Drop for Code {
    fn drop(&mut self) {
        FREE_PLACES.with_borrow_mut(|free| free.push(self.address as u32));
    }
}

/// `None` if the browser refuses the module, as it does one that is too large.
pub fn compile(program: &Program, translation: &mut Translation, _runs: u64) -> Option<Arc<Code>> {
    let bytes = super::module(program, translation);
    CACHE.with_borrow_mut(|cache| {
        let cached = cache.iter().position(|(other, _)| *other == bytes).and_then(|place| cache.remove(place));
        let code = cached.map_or_else(|| link(&bytes).ok().map(Arc::new), |(_, code)| Some(code))?;
        cache.push_front((bytes, code.clone()));
        cache.truncate(MOST_CACHED);
        Some(code)
    })
}

fn link(bytes: &[u8]) -> Result<Code, JsValue> {
    let (table, engine, imports): (Table, _, _) =
        (wasm_bindgen::function_table().dyn_into()?, Object::new(), Object::new());
    Reflect::set(&engine, &MEMORY.into(), &wasm_bindgen::memory())?;
    Reflect::set(&engine, &HELP.into(), &table.get(help as *const () as u32)?.into())?;
    Reflect::set(&imports, &ENGINE.into(), &engine)?;
    let instance = Instance::new(&Module::new(&Uint8Array::from(bytes))?, &imports)?;
    let fight = Reflect::get(&instance.exports(), &FIGHT.into())?;
    let place = FREE_PLACES.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
    table.set(place, fight.unchecked_ref())?;
    Ok(Code { address: place as usize })
}

/// # Safety
/// `memory` is the memory of a running fight of the host's program, and nothing else uses it during the call.
unsafe extern "C" fn help(host: &Host, memory: *mut i64, number: i32, first: i64, second: i64) -> i64 {
    // SAFETY: by the caller's promise, and since a fight's memory is as long as its program's.
    let memory = unsafe { std::slice::from_raw_parts_mut(memory, host.program.memory.len()) };
    super::help(host, memory, number, first, second)
}
