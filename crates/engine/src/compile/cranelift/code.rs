//! Machine code, and a small cache of it. The points of a study mostly differ in data alone, and so share code.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

const MOST_CACHED: usize = 16;

/// The functions that each piece of code was made from, most recently used first.
static CACHE: Mutex<VecDeque<(Vec<Function>, Arc<Code>)>> = Mutex::new(VecDeque::new());

pub struct Code {
    /// Of the first function.
    pub address: usize,
    care: Care,
    /// Owns the code. It is used only to free it; the lock makes it shareable.
    module: Mutex<Option<JITModule>>,
}

/// How hard Cranelift works on a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    Plain,
    Optimised,
}

impl Care {
    pub fn for_program(instructions: usize, runs: u64) -> Self {
        /// The optimiser doubles the time to compile. It speeds tight loops up by a fifth, and longer code not at all.
        const MOST_OPTIMISED: usize = 2000;
        const RUNS_THAT_REPAY_IT: u64 = 20_000;
        if instructions <= MOST_OPTIMISED && runs >= RUNS_THAT_REPAY_IT { Self::Optimised } else { Self::Plain }
    }

    /// This processor, if Cranelift knows it.
    pub fn target(self) -> Option<&'static OwnedTargetIsa> {
        static TARGETS: [OnceLock<Option<OwnedTargetIsa>>; 2] = [const { OnceLock::new() }; 2];
        let detect = || {
            let mut flags = settings::builder();
            for (name, value) in [
                ("opt_level", if self == Self::Optimised { "speed" } else { "none" }),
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
    pub fn of(functions: Vec<Function>, care: Care) -> Option<Arc<Self>> {
        let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = {
            let mut cache = cache();
            let place = cache.iter().position(|(other, code)| code.care == care && *other == functions);
            place.and_then(|place| cache.remove(place))
        };
        let code = match cached {
            Some((_, code)) => code,
            None => Arc::new(Self::compile(&functions, care)?),
        };
        let mut cache = cache();
        cache.push_front((functions, code.clone()));
        cache.truncate(MOST_CACHED);
        Some(code)
    }

    fn compile(functions: &[Function], care: Care) -> Option<Self> {
        let mut module =
            JITModule::new(JITBuilder::with_isa(care.target()?.clone(), cranelift_module::default_libcall_names()));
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
        module.finalize_definitions().ok()?;
        let address = module.get_finalized_function(ids[0]) as usize;
        Some(Self { address, care, module: Mutex::new(Some(module)) })
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: whoever calls the code holds this value, so no call is under way or can follow.
            unsafe { module.free_memory() };
        }
    }
}
