//! Compiles a program to machine code with Cranelift. All of the project's `unsafe` is in this module.
//!
//! The code reads and writes only its own memory and the program's data. Lowering proves each index in bounds or
//! clamps it, and [`Native::compile`] checks that again before it emits anything.
#![allow(unsafe_code)]

mod groups;
mod helpers;
mod translate;

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

use crate::program::bounds::Bounds;
use crate::program::op::{Draw, Op, SiteId};
use crate::program::{Instruction, Program};
use crate::random::Stream;
use crate::replay::Status;

/// Compiling more instructions than this would take seconds, so they are interpreted.
const MOST_INSTRUCTIONS: usize = 40_000;

const FINISHED: i64 = -1;
const CUT_OFF: i64 = -2;

/// Takes the memory, the data, the random stream and the program. Gives `FINISHED`, `CUT_OFF` or a site.
type Fight = unsafe extern "C" fn(*mut i64, *const i64, u64, *const Program) -> i64;

pub struct Native<'a> {
    program: &'a Program,
    fight: Fight,
    /// Owns the code. It is used only to free it; the lock makes it shareable.
    module: Mutex<Option<JITModule>>,
}

impl<'a> Native<'a> {
    /// `None` if Cranelift lacks this processor, the system allows no new code, or the program is too long.
    pub fn compile(program: &'a Program) -> Option<Self> {
        if program.code.len() > MOST_INSTRUCTIONS || size_of::<usize>() != 8 {
            return None;
        }
        assert!(indexes_are_in_bounds(program), "a program has an index that is not proved safe");
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("enable_verifier", verify), ("unwind_info", "false")] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params = vec![AbiParam::new(types::I64); 4];
        context.func.signature.returns = vec![AbiParam::new(types::I64)];
        translate::translate(program, &mut context.func, module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was built just above with this signature, in the platform's C convention.
        let fight = unsafe { std::mem::transmute::<*const u8, Fight>(module.get_finalized_function(id)) };
        Some(Self { program, fight, module: Mutex::new(Some(module)) })
    }

    /// Runs one fight in `memory`, and leaves its final state there.
    #[inline]
    pub fn run(&self, memory: &mut [i64], mut stream: Stream, fuel: i64) -> Status {
        self.program.begin(memory, &mut stream);
        memory[crate::program::cell::FUEL] = fuel;
        // SAFETY: `begin` has checked the length of `memory` and filled it with values within their bounds. The code
        // was compiled from this program, whose indexes stay within that memory and its data.
        match unsafe { (self.fight)(memory.as_mut_ptr(), self.program.data.as_ptr(), stream.0, self.program) } {
            FINISHED => Status::Finished,
            CUT_OFF => Status::CutOff,
            site => Status::Failed(SiteId(site as u32)),
        }
    }
}

impl Drop for Native<'_> {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: only `run` calls the code, and it borrows `self`, so no call is under way or can follow.
            unsafe { module.free_memory() };
        }
    }
}

fn indexes_are_in_bounds(program: &Program) -> bool {
    let fits = |reg: crate::program::op::Reg, len: usize| {
        len > 0 && Bounds::indexes(len).covers(program.registers[reg.index()])
    };
    program.code.iter().all(|instruction| match *instruction {
        Instruction::Op(Op::Lookup { table, index, .. }) => fits(index, program.tables[table.index()].len()),
        Instruction::Op(
            Op::Load { array, index, .. } | Op::Store { array, index, .. } | Op::Tally { array, unit: index, .. },
        ) => fits(index, program.cells(array).len()),
        Instruction::Op(Op::SetActive { unit, .. }) => fits(unit, program.frame.roster.units()),
        Instruction::Op(Op::Query { group, .. }) => {
            program.frame.roster.groups().covers(program.registers[group.index()])
        }
        Instruction::Op(Op::Draw { draw: Draw::Dice(dice), .. }) => fits(dice, program.frame.dice.len()),
        _ => true,
    })
}
