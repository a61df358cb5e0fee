//! Machine code, and a small cache of it. The points of a study mostly differ in data alone, and so share code.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};

const MOST_CACHED: usize = 16;

/// What a piece of code was made from.
type Source = (Optimisation, Vec<Function>);

/// The most recently used comes first.
static CACHE: Mutex<VecDeque<(Source, Arc<Code>)>> = Mutex::new(VecDeque::new());

pub struct Code {
    /// Of the first function.
    pub address: usize,
    /// Owns the code. It is used only to free it; the lock makes it shareable.
    module: Mutex<Option<JITModule>>,
}

/// How hard Cranelift works on a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimisation {
    None,
    Speed,
}

impl Optimisation {
    /// This processor, if Cranelift knows it.
    pub fn target(self) -> Option<&'static OwnedTargetIsa> {
        static TARGETS: [OnceLock<Option<OwnedTargetIsa>>; 2] = [const { OnceLock::new() }; 2];
        let detect = || {
            let mut flags = settings::builder();
            for (name, value) in [
                ("opt_level", if self == Self::Speed { "speed" } else { "none" }),
                ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
                ("unwind_info", "false"),
                // Windows grows a stack by one page at a time, so a large frame must touch each in turn.
                ("enable_probestack", if cfg!(windows) { "true" } else { "false" }),
                ("probestack_strategy", "inline"),
            ] {
                flags.set(name, value).ok()?;
            }
            cranelift_native::builder()
                .ok()?
                .finish(settings::Flags::new(flags))
                .ok()
                .filter(|isa| isa.pointer_bits() == 64)
        };
        TARGETS[self as usize].get_or_init(detect).as_ref()
    }
}

impl Code {
    pub fn of(functions: Vec<Function>, level: Optimisation) -> Option<Arc<Self>> {
        let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = {
            let mut cache = cache();
            let place = cache.iter().position(|((made_at, other), _)| *made_at == level && *other == functions);
            place.and_then(|place| cache.remove(place))
        };
        let code = match cached {
            Some((_, code)) => code,
            None => Arc::new(Self::compile(&functions, level)?),
        };
        let mut cache = cache();
        cache.push_front(((level, functions), code.clone()));
        cache.truncate(MOST_CACHED);
        Some(code)
    }

    /// Makes another generator's machine code ready to run. It must start with the fight, and work at any address.
    #[cfg(target_arch = "x86_64")]
    pub fn of_bytes(bytes: &[u8]) -> Option<Self> {
        const CACHE_LINE: u64 = 64;
        let mut module = new_module(Optimisation::None)?;
        let id = module.declare_anonymous_function(&module.make_signature()).ok()?;
        module.define_function_bytes(id, CACHE_LINE, bytes, &[]).ok()?;
        Self::starting_at(id, module)
    }

    fn starting_at(fight: FuncId, mut module: JITModule) -> Option<Self> {
        module.finalize_definitions().ok()?;
        Some(Self { address: module.get_finalized_function(fight) as usize, module: Mutex::new(Some(module)) })
    }

    fn compile(functions: &[Function], level: Optimisation) -> Option<Self> {
        let mut module = new_module(level)?;
        // A new module numbers its functions from 0, which is how they call each other.
        let ids = functions.iter().map(|function| module.declare_anonymous_function(&function.signature).ok());
        let ids: Vec<_> = ids.collect::<Option<_>>()?;
        let mut context = Context::new();
        for (&id, function) in ids.iter().zip(functions) {
            context.clear();
            context.func = function.clone();
            let defined = module.define_function(id, &mut context);
            debug_assert!(defined.is_ok(), "{defined:?}");
            defined.ok()?;
        }
        Self::starting_at(ids[0], module)
    }
}

fn new_module(level: Optimisation) -> Option<JITModule> {
    Some(JITModule::new(JITBuilder::with_isa(level.target()?.clone(), cranelift_module::default_libcall_names())))
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: whoever calls the code holds this value, so no call is under way or can follow.
            unsafe { module.free_memory() };
        }
    }
}
