//! Encodes the few instructions of x86-64 that the back end uses. All work on 64 bits.
//!
//! An instruction is its prefixes, an opcode, and a ModRM byte that names a register and a [`Place`]. Volume 2, chapter 2 of
//! Intel's manual has the layout.

use super::blocks::Relation;

/// In the order of their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Register { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15 }

/// A set, with a bit for each.
pub type Registers = u16;

/// A register, or the word at `base + offset + 8 × index`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    Memory { base: Register, index: Option<Register>, offset: i32 },
}

/// These three have the numbers that tell them apart in an opcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add = 0,
    Or = 1,
    And = 4,
    Subtract = 5,
    Xor = 6,
    Compare = 7,
}

#[derive(Clone, Copy)]
pub enum Shift {
    Left = 4,
    Right = 5,
    RightSigned = 7,
}

#[derive(Clone, Copy)]
pub enum Count {
    Ones = 0xb8,
    TrailingZeros = 0xbc,
    LeadingZeros = 0xbd,
}

#[derive(Clone, Copy)]
pub struct Label(usize);

/// A jump or a call. It has no bytes until the end, when its distance says how many it needs.
struct Transfer {
    at: usize,
    to: Label,
    kind: TransferKind,
    is_short: bool,
}

#[derive(Clone, Copy)]
enum TransferKind {
    Jump,
    JumpIf(Relation),
    Call,
}

#[derive(Default)]
pub struct Assembler {
    bytes: Vec<u8>,
    transfers: Vec<Transfer>,
    /// For each, how many bytes and how many transfers come before it.
    labels: Vec<Option<(usize, usize)>>,
}

impl Register {
    pub const fn bit(self) -> Registers {
        1 << self as u8
    }
}

impl From<Register> for Place {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

pub const fn set_of(registers: &[Register]) -> Registers {
    match registers {
        [first, rest @ ..] => first.bit() | set_of(rest),
        [] => 0,
    }
}

/// From the lowest.
pub fn members(set: Registers) -> impl Iterator<Item = Register> {
    use Register::*;
    let all = [Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15];
    all.into_iter().filter(move |register| set & register.bit() != 0)
}

impl Place {
    /// The fourth bits of the numbers in an instruction, as its prefix has them: of `reg`, the index and the base.
    fn high_bits(self, reg: u8) -> u8 {
        let (index, base) = match self {
            Self::Register(register) => (0, register as u8),
            Self::Memory { base, index, .. } => (index.map_or(0, |index| index as u8), base as u8),
        };
        reg >> 3 << 2 | index >> 3 << 1 | base >> 3
    }
}

impl Transfer {
    fn size(&self) -> usize {
        match self.kind {
            _ if self.is_short => 2,
            TransferKind::JumpIf(_) => 6,
            TransferKind::Jump | TransferKind::Call => 5,
        }
    }
}

impl Assembler {
    /// `reg` is a register, or more of the opcode.
    fn instruction(&mut self, opcode: &[u8], reg: u8, place: Place) {
        const REX_W: u8 = 0x48;
        self.bytes.push(REX_W | place.high_bits(reg));
        self.bytes.extend_from_slice(opcode);
        self.operands(reg, place);
    }

    fn operands(&mut self, reg: u8, place: Place) {
        /// As a base this says that a SIB byte follows, and as an index that there is none.
        const ESCAPE: u8 = 4;
        let byte = |top: u8, middle: u8, bottom: u8| top << 6 | (middle & 7) << 3 | bottom & 7;
        let (base, index, offset) = match place {
            Place::Register(register) => return self.bytes.push(byte(3, reg, register as u8)),
            Place::Memory { base, index, offset } => (base as u8, index, offset),
        };
        let (mode, length) = if i8::try_from(offset).is_ok() { (1, 1) } else { (2, 4) };
        match index {
            Some(index) => self.bytes.extend([byte(mode, reg, ESCAPE), byte(3, index as u8, base)]),
            None if base & 7 == ESCAPE => self.bytes.extend([byte(mode, reg, ESCAPE), byte(0, ESCAPE, base)]),
            None => self.bytes.push(byte(mode, reg, base)),
        }
        self.bytes.extend_from_slice(&offset.to_le_bytes()[..length]);
    }

    /// With the first opcode if the number fits a byte, and otherwise with the second.
    fn with_number(&mut self, [short, long]: [u8; 2], reg: u8, place: Place, number: i32) {
        let (opcode, length) = if i8::try_from(number).is_ok() { (short, 1) } else { (long, 4) };
        self.instruction(&[opcode], reg, place);
        self.bytes.extend_from_slice(&number.to_le_bytes()[..length]);
    }

    /// For an opcode that has its register in its last three bits.
    fn with_register(&mut self, opcode: u8, register: Register, is_wide: bool) {
        let prefix = 0x40 | u8::from(is_wide) << 3 | register as u8 >> 3;
        self.bytes.extend((prefix != 0x40).then_some(prefix));
        self.bytes.push(opcode | register as u8 & 7);
    }

    /// No move changes the flags.
    pub fn load(&mut self, to: Register, from: Place) {
        if from != to.into() {
            self.instruction(&[0x8b], to as u8, from);
        }
    }

    pub fn store(&mut self, to: Place, from: Register) {
        if to != from.into() {
            self.instruction(&[0x89], from as u8, to);
        }
    }

    pub fn load_number(&mut self, to: Register, number: i64) {
        if let Ok(negative @ ..0) = i32::try_from(number) {
            return self.store_number(to.into(), negative);
        }
        let is_wide = u32::try_from(number).is_err();
        self.with_register(0xb8, to, is_wide);
        self.bytes.extend_from_slice(&number.to_le_bytes()[..if is_wide { 8 } else { 4 }]);
    }

    pub fn store_number(&mut self, to: Place, number: i32) {
        self.instruction(&[0xc7], 0, to);
        self.bytes.extend(number.to_le_bytes());
    }

    pub fn load_if(&mut self, relation: Relation, to: Register, from: Place) {
        self.instruction(&[0x0f, 0x40 | relation as u8], to as u8, from);
    }

    /// Gives 1 if the flags show the relation, and otherwise 0. It changes `rax`.
    pub fn load_flag(&mut self, relation: Relation, to: Register) {
        self.bytes.extend([0x0f, 0x90 | relation as u8, 0xc0]);
        self.instruction(&[0x0f, 0xb6], to as u8, Register::Rax.into());
    }

    /// Leaves the flags, and `from`, as they are.
    pub fn load_sum(&mut self, to: Register, from: Register, offset: i32) {
        self.instruction(&[0x8d], to as u8, Place::Memory { base: from, index: None, offset });
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, to: Register, other: Place) {
        self.instruction(&[(operator as u8) << 3 | 3], to as u8, other);
    }

    pub fn arithmetic_with(&mut self, operator: Arithmetic, to: Place, number: i32) {
        self.with_number([0x83, 0x81], operator as u8, to, number);
    }

    /// Sets the flags by the bits that the two have in common.
    pub fn test(&mut self, one: Register, other: Place) {
        self.instruction(&[0x85], one as u8, other);
    }

    pub fn test_with(&mut self, place: Place, number: i32) {
        self.instruction(&[0xf7], 0, place);
        self.bytes.extend(number.to_le_bytes());
    }

    pub fn multiply(&mut self, to: Register, other: Place) {
        self.instruction(&[0x0f, 0xaf], to as u8, other);
    }

    pub fn multiply_by(&mut self, to: Register, from: Place, number: i32) {
        self.with_number([0x6b, 0x69], to as u8, from, number);
    }

    /// Of `rax`, unsigned. The high half goes to `rdx`.
    pub fn multiply_wide(&mut self, other: Place) {
        self.instruction(&[0xf7], 4, other);
    }

    /// Of `rdx` and `rax` as one unsigned number. The quotient goes to `rax`.
    pub fn divide_wide(&mut self, divisor: Place) {
        self.instruction(&[0xf7], 6, divisor);
    }

    pub fn not(&mut self, register: Register) {
        self.instruction(&[0xf7], 2, register.into());
    }

    pub fn count(&mut self, count: Count, to: Register, from: Place) {
        self.bytes.push(0xf3);
        self.instruction(&[0x0f, count as u8], to as u8, from);
    }

    pub fn shift_by(&mut self, shift: Shift, register: Register, bits: u8) {
        self.instruction(&[0xc1], shift as u8, register.into());
        self.bytes.push(bits);
    }

    /// It has a VEX prefix, in which the numbers of registers are inverted.
    pub fn shift(&mut self, shift: Shift, register: Register, bits: Register) {
        let kind = match shift {
            Shift::Left => 1,
            Shift::RightSigned => 2,
            Shift::Right => 3,
        };
        let high_bits = Place::from(register).high_bits(register as u8);
        self.bytes.extend([0xc4, !high_bits << 5 | 2, 0x80 | (!(bits as u8) & 0xf) << 3 | kind, 0xf7]);
        self.operands(register as u8, register.into());
    }

    pub fn push(&mut self, register: Register) {
        self.with_register(0x50, register, false);
    }

    pub fn pop(&mut self, register: Register) {
        self.with_register(0x58, register, false);
    }

    pub fn ret(&mut self) {
        self.bytes.push(0xc3);
    }

    pub fn call_rax(&mut self) {
        self.bytes.extend([0xff, 0xd0]);
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label.0] = Some((self.bytes.len(), self.transfers.len()));
    }

    pub fn call(&mut self, to: Label) {
        self.transfer(TransferKind::Call, to);
    }

    pub fn jump(&mut self, to: Label) {
        self.transfer(TransferKind::Jump, to);
    }

    pub fn jump_if(&mut self, relation: Relation, to: Label) {
        self.transfer(TransferKind::JumpIf(relation), to);
    }

    fn transfer(&mut self, kind: TransferKind, to: Label) {
        self.transfers.push(Transfer { at: self.bytes.len(), to, kind, is_short: false });
    }

    /// For each transfer, from its end to its label, with the sizes that all have now.
    fn distances(&self) -> Vec<i32> {
        let sums = self.transfers.iter().scan(0, |sum, transfer| {
            *sum += transfer.size();
            Some(*sum)
        });
        let added = Vec::from_iter([0].into_iter().chain(sums));
        let distance = |(place, transfer): (usize, &Transfer)| {
            let (bytes, transfers) = self.labels[transfer.to.0].expect("each label that is jumped to has been placed");
            let distance = (bytes + added[transfers]) as isize - (transfer.at + added[place + 1]) as isize;
            i32::try_from(distance).expect("the limit on operations keeps code far under 2 GB")
        };
        self.transfers.iter().enumerate().map(distance).collect()
    }

    pub fn finish(mut self) -> Vec<u8> {
        // To shorten one jump brings no other further from its label.
        let distances = self.distances();
        for (transfer, distance) in self.transfers.iter_mut().zip(distances) {
            transfer.is_short = i8::try_from(distance).is_ok() && !matches!(transfer.kind, TransferKind::Call);
        }
        let (mut code, mut copied) = (Vec::with_capacity(self.bytes.len() + 6 * self.transfers.len()), 0);
        for (transfer, distance) in self.transfers.iter().zip(self.distances()) {
            code.extend_from_slice(&self.bytes[std::mem::replace(&mut copied, transfer.at)..transfer.at]);
            match (transfer.kind, transfer.is_short) {
                (TransferKind::Call, _) => code.push(0xe8),
                (TransferKind::Jump, true) => code.push(0xeb),
                (TransferKind::Jump, false) => code.push(0xe9),
                (TransferKind::JumpIf(relation), true) => code.push(0x70 | relation as u8),
                (TransferKind::JumpIf(relation), false) => code.extend([0x0f, 0x80 | relation as u8]),
            }
            code.extend_from_slice(&distance.to_le_bytes()[..if transfer.is_short { 1 } else { 4 }]);
        }
        code.extend_from_slice(&self.bytes[copied..]);
        code
    }
}
