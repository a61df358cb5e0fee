//! What each register is for, and how functions call each other.
//!
//! A function gets the host in `rax` if it needs that, and gives its status there. The fight also gets the place of its counters in `rdx`.
//! Those two are scratch registers otherwise. A caller saves what its callee changes.
//!
//! | Bytes of a frame | What they hold |
//! |---|---|
//! | 0 to 39 | The arguments of a helper, on Windows |
//! | 40 | The host |
//! | 48 | How many words the counters lie from the memory |
//! | 56 on | Slots for variables |

use super::assembler::{Arithmetic, Assembler, Label, Place, Register, Registers, Shift, set_of};
use super::blocks::{Base, Word};

use Register::*;

pub const MEMORY: Register = Rbx;
pub const DATA: Register = Rbp;
/// The registers for variables.
pub const FREE: Registers = set_of(&[Rcx, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15]);
/// One long life in each register would leave none for the many short ones within them.
pub const FOR_SHORT_LIVES: Registers = set_of(&[Rcx, Rsi, Rdi]);
/// What a helper may change on any platform.
pub const CHANGED_BY_C: Registers = set_of(&[Rcx, Rsi, Rdi, R8, R9, R10, R11]);
/// What a caller in C may rely on, on any platform.
const KEPT_FOR_C: [Register; 8] = [Rbx, Rbp, Rsi, Rdi, R12, R13, R14, R15];

pub const HOST: Place = in_frame(40);
pub const COUNTERS: Word = Word { base: Base::Frame, offset: 48, index: None };
const FIRST_SLOT: i32 = 56;

/// What the callers of a function know of it.
pub struct Callee {
    pub start: Label,
    pub changes: Registers,
    /// Whether it calls a helper, itself or through others.
    pub needs_host: bool,
}

pub const fn in_frame(offset: i32) -> Place {
    Place::Memory { base: Rsp, index: None, offset }
}

pub fn slot(number: u32) -> Place {
    in_frame(FIRST_SLOT + 8 * number as i32)
}

/// With the address to return to, a frame is a multiple of 16 bytes, as a call to C needs.
pub fn size_of_frame(slots: u32) -> i32 {
    (FIRST_SLOT + 8 * slots as i32) | 8
}

/// Where a function in C has an argument, by its place from 0.
pub fn argument(number: usize) -> Place {
    let registers: &[Register] = if cfg!(windows) { &[Rcx, Rdx, R8, R9] } else { &[Rdi, Rsi, Rdx, Rcx, R8] };
    registers.get(number).map_or(in_frame(8 * number as i32), |&register| register.into())
}

/// A function in C that takes the memory, the data, the host and the counters, and calls the `fight`.
pub fn enter_from_c(assembler: &mut Assembler, fight: Label) {
    KEPT_FOR_C.into_iter().for_each(|register| assembler.push(register));
    for (number, register) in [MEMORY, DATA, Rax, Rdx].into_iter().enumerate() {
        assembler.load(register, argument(number));
    }
    assembler.arithmetic(Arithmetic::Subtract, Rdx, MEMORY.into());
    assembler.shift_by(Shift::RightSigned, Rdx, 3);
    assembler.arithmetic_with(Arithmetic::Subtract, Rsp.into(), 8);
    assembler.call(fight);
    assembler.arithmetic_with(Arithmetic::Add, Rsp.into(), 8);
    KEPT_FOR_C.into_iter().rev().for_each(|register| assembler.pop(register));
    assembler.ret();
}
