//! A function as basic blocks, whose instructions work on any number of variables.

use rustc_hash::FxHashMap;

use crate::compile::backend::{Binary, Helper, Unary};
use crate::program::op::FunctionId;

/// Unlike a value of Cranelift's, it may be set many times.
pub type Variable = u32;
pub type BlockId = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Memory,
    Data,
    Frame,
}

/// The word at `base + offset + 8 × index`, in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word {
    pub base: Base,
    pub offset: i32,
    pub index: Option<Variable>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Constant(i64),
    Variable(Variable),
    Word(Word),
}

/// How two values compare. Each has the number that the processor knows it by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Overflow = 0x0,
    NoOverflow = 0x1,
    Below = 0x2,
    NotBelow = 0x3,
    Equal = 0x4,
    Unequal = 0x5,
    NotAbove = 0x6,
    Above = 0x7,
    Less = 0xc,
    AtLeast = 0xd,
    AtMost = 0xe,
    Greater = 0xf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Condition {
    pub relation: Relation,
    pub left: Operand,
    pub right: Operand,
    /// If so, what it compares is the bits that the two have in common, and 0.
    pub is_of_common_bits: bool,
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Copy {
        to: Variable,
        from: Operand,
    },
    Unary {
        to: Variable,
        operator: Unary,
        value: Operand,
    },
    /// It is no comparison. With a `status`, an overflow ends the function with that.
    Binary {
        to: Variable,
        operator: Binary,
        left: Operand,
        right: Operand,
        status: Option<i64>,
    },
    /// Gives 1 if the condition holds, and otherwise 0.
    Flag {
        to: Variable,
        condition: Condition,
    },
    Select {
        to: Variable,
        condition: Condition,
        yes: Operand,
        no: Operand,
    },
    Store {
        word: Word,
        value: Operand,
    },
    Call {
        to: Variable,
        function: FunctionId,
    },
    Help {
        to: Variable,
        helper: Helper,
        first: Operand,
        second: Operand,
    },
    ExitIf {
        condition: Condition,
        status: i64,
    },
    // Each block ends with one of these three.
    Jump(BlockId),
    Branch {
        condition: Condition,
        yes: BlockId,
        no: BlockId,
    },
    Exit(Operand),
}

#[derive(Default)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    /// About how often it runs, beside the others.
    pub weight: f32,
    pub is_cold: bool,
}

#[derive(Default)]
pub struct Function {
    /// The first is its start.
    pub blocks: Vec<Block>,
    /// The blocks that are in use, in the order of the source.
    pub order: Vec<BlockId>,
    pub variables: usize,
    /// For each bool that a few fights have worked out, the share of those times that it was true.
    pub shares_true: FxHashMap<Variable, f32>,
    /// Whether it uses the counters.
    pub counts: bool,
}

impl Relation {
    pub fn opposite(self) -> Self {
        use Relation::*;
        let pairs = [
            [Overflow, NoOverflow],
            [Below, NotBelow],
            [Equal, Unequal],
            [NotAbove, Above],
            [Less, AtLeast],
            [AtMost, Greater],
        ];
        self.partner_in(&pairs)
    }

    /// What holds with the two values swapped.
    pub fn mirrored(self) -> Self {
        use Relation::*;
        self.partner_in(&[[Below, Above], [NotBelow, NotAbove], [Less, Greater], [AtLeast, AtMost]])
    }

    fn partner_in(self, pairs: &[[Self; 2]]) -> Self {
        pairs.iter().find(|pair| pair.contains(&self)).map_or(self, |pair| pair[usize::from(pair[0] == self)])
    }
}

impl Condition {
    /// The processor takes a constant only on the right.
    pub fn new(relation: Relation, left: Operand, right: Operand) -> Self {
        match left {
            Operand::Constant(_) => {
                Self { relation: relation.mirrored(), left: right, right: left, is_of_common_bits: false }
            }
            _ => Self { relation, left, right, is_of_common_bits: false },
        }
    }

    pub fn not_zero(value: Operand) -> Self {
        Self::new(Relation::Unequal, value, Operand::Constant(0))
    }

    pub fn opposite(self) -> Self {
        Self { relation: self.relation.opposite(), ..self }
    }
}

impl Operand {
    /// The variable that it reads, as itself or as an index.
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::Constant(_) => None,
            Self::Variable(variable) => Some(variable),
            Self::Word(word) => word.index,
        }
    }
}

impl Instruction {
    pub fn output(mut self) -> Option<Variable> {
        self.output_mut().copied()
    }

    pub fn output_mut(&mut self) -> Option<&mut Variable> {
        match self {
            Self::Copy { to, .. }
            | Self::Unary { to, .. }
            | Self::Binary { to, .. }
            | Self::Flag { to, .. }
            | Self::Select { to, .. }
            | Self::Call { to, .. }
            | Self::Help { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn condition_mut(&mut self) -> Option<&mut Condition> {
        match self {
            Self::Flag { condition, .. }
            | Self::Select { condition, .. }
            | Self::ExitIf { condition, .. }
            | Self::Branch { condition, .. } => Some(condition),
            _ => None,
        }
    }

    pub fn for_each_input(&self, visit: impl FnMut(Variable)) {
        let operands: &[Operand] = match *self {
            Self::Copy { from: value, .. } | Self::Unary { value, .. } | Self::Exit(value) => &[value],
            Self::Binary { left, right, .. } | Self::Help { first: left, second: right, .. } => &[left, right],
            Self::Flag { condition, .. } | Self::ExitIf { condition, .. } | Self::Branch { condition, .. } => {
                &[condition.left, condition.right]
            }
            Self::Select { condition, yes, no, .. } => &[condition.left, condition.right, yes, no],
            Self::Store { word, value } => &[Operand::Word(word), value],
            Self::Call { .. } | Self::Jump(_) => &[],
        };
        operands.iter().filter_map(|operand| operand.variable()).for_each(visit);
    }

    /// Whether setting its output is all that it does.
    pub fn is_pure(&self) -> bool {
        use Instruction::*;
        matches!(self, Copy { .. } | Unary { .. } | Binary { status: None, .. } | Flag { .. } | Select { .. })
    }
}

impl Block {
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        let next = match self.instructions.last() {
            Some(&Instruction::Jump(next)) => [Some(next), None],
            Some(&Instruction::Branch { yes, no, .. }) => [Some(yes), Some(no)],
            _ => [None, None],
        };
        next.into_iter().flatten()
    }
}

impl Function {
    /// In the order of the source, each with how often it runs. An instruction's number is its place here.
    pub fn instructions(&self) -> impl Iterator<Item = (&Instruction, f32)> {
        let blocks = self.order.iter().map(|&block| &self.blocks[block]);
        blocks.flat_map(|block| block.instructions.iter().map(|instruction| (instruction, block.weight)))
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.instructions().filter_map(|(instruction, _)| match *instruction {
            Instruction::Call { function, .. } => Some(function),
            _ => None,
        })
    }
}
