//! The back end's instructions as Cranelift's.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I128};
use cranelift_codegen::ir::{
    AbiParam, AliasRegionData, Block, BlockArg, ExtFuncData, ExternalName, FuncRef, Function, InstBuilder,
    MemFlagsData, Signature, StackSlot, StackSlotData, StackSlotKind, UserExternalName, Value,
};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;

use crate::compile::backend::{Address, Backend, Binary, Helper, Overflowing, Region, Unary};
use crate::compile::helpers::{self, Argument};
use crate::program::op::FunctionId;

/// Arrays are told apart for alias analysis, up to this many.
const ARRAY_REGIONS: u32 = 200;

/// The places of the host and the counters in their stack slot.
const HOST: i32 = 0;
const COUNTERS: i32 = 8;

/// Every function takes the memory, the data, the host and the counters.
const PARAMETERS: usize = 4;

pub struct Emitter<'a> {
    builder: FunctionBuilder<'a>,
    memory: Value,
    data: Value,
    /// The addresses of the host and the counters. They are seldom needed, so they are kept out of the registers.
    rarely_used: StackSlot,
    /// Takes the status of a function that stops early, and returns it.
    early_exit: Block,
    open: Vec<OpenScope>,
    /// Whether the current block has ended.
    has_left: bool,
    callees: FxHashMap<FunctionId, FuncRef>,
}

struct OpenScope {
    /// For a loop.
    start: Option<Block>,
    /// Made when the scope is first left.
    end: Option<Block>,
}

/// The function that `write` describes. It calls the others by their numbers.
pub fn function(target: &OwnedTargetIsa, write: impl FnOnce(&mut Emitter)) -> Function {
    let (mut function, mut context) = (Function::new(), FunctionBuilderContext::new());
    function.signature = signature(target.default_call_conv(), PARAMETERS);
    let mut emitter = Emitter::new(FunctionBuilder::new(&mut function, &mut context));
    write(&mut emitter);
    let Emitter { mut builder, early_exit, .. } = emitter;
    builder.switch_to_block(early_exit);
    builder.seal_block(early_exit);
    builder.set_cold_block(early_exit);
    let status = builder.block_params(early_exit)[0];
    builder.ins().return_(&[status]);
    builder.finalize(target.frontend_config());
    function
}

fn signature(call_conv: CallConv, words: usize) -> Signature {
    Signature { params: vec![AbiParam::new(I64); words], returns: vec![AbiParam::new(I64)], call_conv }
}

impl<'a> Emitter<'a> {
    fn new(mut builder: FunctionBuilder<'a>) -> Self {
        let (entry, early_exit) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.append_block_param(early_exit, I64);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let [memory, data, host, counters] = [0, 1, 2, 3].map(|place| builder.block_params(entry)[place]);
        let rarely_used = builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16, 3));
        let slot = builder.ins().stack_addr(I64, rarely_used, 0);
        // The last store would be forwarded to its load, and hold a register all along. The host is seldom loaded.
        builder.ins().store(MemFlagsData::trusted(), counters, slot, COUNTERS);
        builder.ins().store(MemFlagsData::trusted(), host, slot, HOST);
        let (open, callees) = (Vec::new(), FxHashMap::default());
        Self { builder, memory, data, rarely_used, early_exit, open, has_left: false, callees }
    }

    /// What follows a block's end can never run, but still needs a block to stand in.
    fn reopen(&mut self) -> &mut FunctionBuilder<'a> {
        if self.has_left {
            let unreached = self.builder.create_block();
            self.go_on_in(unreached);
        }
        &mut self.builder
    }

    fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.reopen().ins()
    }

    /// Every way into `block` has been made.
    fn go_on_in(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
        self.has_left = false;
    }

    fn jump(&mut self, block: Block) {
        if !std::mem::replace(&mut self.has_left, true) {
            self.builder.ins().jump(block, &[]);
        }
    }

    fn end_of(&mut self, depth: usize) -> Block {
        let scope = self.open.len() - 1 - depth;
        *self.open[scope].end.get_or_insert_with(|| self.builder.create_block())
    }

    fn rarely_used(&mut self, place: i32) -> Value {
        let rarely_used = self.rarely_used;
        let slot = self.ins().stack_addr(I64, rarely_used, 0);
        self.ins().load(I64, MemFlagsData::trusted(), slot, place)
    }

    /// The flags, the base and the offset of an access.
    fn locate(&mut self, Address { region, start, index }: Address<Value>) -> (MemFlagsData, Value, i32) {
        let (flags, base) = match region {
            Region::Array(array) => (self.in_region(array.0 % ARRAY_REGIONS), self.memory),
            Region::Engine => (self.in_region(ARRAY_REGIONS), self.memory),
            Region::Data => (MemFlagsData::trusted().with_readonly().with_can_move(), self.data),
            Region::Counters => (self.in_region(ARRAY_REGIONS + 1), self.rarely_used(COUNTERS)),
        };
        let offset = i32::try_from(8 * start).expect("the limit on a fight's values keeps it under 2 GB");
        let Some(index) = index else { return (flags, base, offset) };
        let bytes = self.ins().ishl_imm_u(index, 3);
        (flags, self.ins().iadd(base, bytes), offset)
    }

    fn in_region(&mut self, number: u32) -> MemFlagsData {
        let region = AliasRegionData { user_id: number, description: "cells".into() };
        MemFlagsData::trusted().with_alias_region(Some(self.builder.func.dfg.alias_regions.insert(region)))
    }

    fn compare(&mut self, condition: IntCC, left: Value, right: Value) -> Value {
        let flag = self.ins().icmp(condition, left, right);
        self.ins().uextend(I64, flag)
    }

    fn import(&mut self, FunctionId(index): FunctionId) -> FuncRef {
        let name = self.builder.func.declare_imported_user_function(UserExternalName { namespace: 0, index });
        let signature = self.builder.import_signature(self.builder.func.signature.clone());
        self.builder.import_function(ExtFuncData {
            name: ExternalName::user(name),
            signature,
            colocated: false,
            patchable: false,
        })
    }
}

impl Backend for Emitter<'_> {
    type Value = Value;
    type Variable = Variable;

    fn variable(&mut self) -> Variable {
        self.builder.declare_var(I64)
    }

    fn get(&mut self, variable: Variable) -> Value {
        self.reopen().use_var(variable)
    }

    fn set(&mut self, variable: Variable, value: Value) {
        self.reopen().def_var(variable, value);
    }

    fn constant(&mut self, value: i64) -> Value {
        self.ins().iconst(I64, value)
    }

    fn unary(&mut self, operator: Unary, value: Value) -> Value {
        match operator {
            Unary::CountOnes => self.ins().popcnt(value),
            Unary::LeadingZeros => self.ins().clz(value),
            Unary::TrailingZeros => self.ins().ctz(value),
        }
    }

    fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        match operator {
            Binary::Add => self.ins().iadd(left, right),
            Binary::Subtract => self.ins().isub(left, right),
            Binary::Multiply => self.ins().imul(left, right),
            Binary::MultiplyHigh => self.ins().umulhi(left, right),
            Binary::DivideUnsigned => self.ins().udiv(left, right),
            Binary::And => self.ins().band(left, right),
            Binary::AndNot => self.ins().band_not(left, right),
            Binary::Or => self.ins().bor(left, right),
            Binary::Xor => self.ins().bxor(left, right),
            Binary::ShiftLeft => self.ins().ishl(left, right),
            Binary::ShiftRight => self.ins().ushr(left, right),
            Binary::ShiftRightSigned => self.ins().sshr(left, right),
            Binary::Min => self.ins().smin(left, right),
            Binary::MinUnsigned => self.ins().umin(left, right),
            Binary::Max => self.ins().smax(left, right),
            Binary::Equal => self.compare(IntCC::Equal, left, right),
            Binary::Unequal => self.compare(IntCC::NotEqual, left, right),
            Binary::Less => self.compare(IntCC::SignedLessThan, left, right),
            Binary::AtMost => self.compare(IntCC::SignedLessThanOrEqual, left, right),
            Binary::LessUnsigned => self.compare(IntCC::UnsignedLessThan, left, right),
        }
    }

    fn overflowing(&mut self, operator: Overflowing, left: Value, right: Value) -> [Value; 2] {
        match operator {
            Overflowing::Add => self.ins().sadd_overflow(left, right).into(),
            Overflowing::Subtract => self.ins().ssub_overflow(left, right).into(),
            Overflowing::Multiply => self.ins().smul_overflow(left, right).into(),
        }
    }

    fn wide_product(&mut self, left: Value, right: Value) -> [Value; 2] {
        let [left, right] = [left, right].map(|factor| self.ins().uextend(I128, factor));
        let product = self.ins().imul(left, right);
        let (low, high) = self.ins().isplit(product);
        [high, low]
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.ins().select(condition, yes, no)
    }

    fn load(&mut self, address: Address<Value>) -> Value {
        let (flags, base, offset) = self.locate(address);
        self.ins().load(I64, flags, base, offset)
    }

    fn store(&mut self, address: Address<Value>, value: Value) {
        let (flags, base, offset) = self.locate(address);
        self.ins().store(flags, value, base, offset);
    }

    fn open(&mut self, is_loop: bool) {
        let start = is_loop.then(|| self.reopen().create_block());
        if let Some(start) = start {
            self.jump(start);
            self.builder.switch_to_block(start);
            self.has_left = false;
        }
        self.open.push(OpenScope { start, end: None });
    }

    fn close(&mut self) {
        let OpenScope { start, end } = self.open.pop().expect("a scope is open");
        if let Some(start) = start {
            self.jump(start);
            self.builder.seal_block(start);
        }
        if let Some(end) = end {
            self.jump(end);
            self.go_on_in(end);
        }
    }

    fn leave(&mut self, depth: usize) {
        let end = self.end_of(depth);
        self.jump(end);
    }

    fn leave_if(&mut self, condition: Value, when: bool, depth: usize) {
        let (end, next) = (self.end_of(depth), self.builder.create_block());
        let (yes, no) = if when { (end, next) } else { (next, end) };
        self.ins().brif(condition, yes, &[], no, &[]);
        self.go_on_in(next);
    }

    fn mark_cold(&mut self) {
        let entry = self.builder.func.layout.entry_block();
        if let Some(block) = self.builder.current_block().filter(|&block| !self.has_left && Some(block) != entry) {
            self.builder.set_cold_block(block);
        }
    }

    fn call(&mut self, function: FunctionId) -> Value {
        let callee = self.callees.get(&function).copied().unwrap_or_else(|| self.import(function));
        self.callees.insert(function, callee);
        // Only the fight itself counts, so the callee gets no counters.
        let arguments = [self.memory, self.data, self.rarely_used(HOST), self.constant(0)];
        let call = self.ins().call(callee, &arguments);
        self.builder.inst_results(call)[0]
    }

    fn call_helper(&mut self, helper: Helper, first: Value, second: Value) -> Value {
        let (address, leading) = helpers::of(helper);
        let mut arguments = Vec::from_iter(leading.into_iter().map(|argument| match argument {
            Argument::Host => self.rarely_used(HOST),
            Argument::Memory => self.memory,
            Argument::Number(number) => self.constant(number),
        }));
        arguments.extend([first, second]);
        let signature = signature(self.builder.func.signature.call_conv, arguments.len());
        let (signature, address) = (self.builder.import_signature(signature), self.constant(address as i64));
        let call = self.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    fn exit(&mut self, status: Value) {
        let early_exit = self.early_exit;
        if self.open.is_empty() {
            self.ins().return_(&[status]);
        } else {
            self.ins().jump(early_exit, &[BlockArg::Value(status)]);
        }
        self.has_left = true;
    }

    fn exit_if(&mut self, condition: Value, status: i64) {
        self.open(false);
        self.leave_if(condition, false, 0);
        self.mark_cold();
        let status = self.constant(status);
        self.exit(status);
        self.close();
    }
}
