//! Jump threading: where a bool is set on several paths only to be tested next, each path goes straight to its arm.
//!
//! That is how `a and b`, `any(…)` and a function with several `return`s reach an `if`. A path that sets the bool to a
//! constant then needs no test at all.

use super::copies::count_writes;
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Label, Scope, Statement};
use crate::program::draft::Draft;
use crate::program::op::{Op, Operator, Reg};

pub fn thread(draft: &mut Draft) {
    let (writes, mut reads) = (count_writes(draft), vec![0; draft.registers.len()]);
    let shared = code::shared_registers(&draft.functions, draft.registers.len());
    let mut functions = std::mem::take(&mut draft.functions);
    for body in &functions {
        code::for_each_statement(body, &mut |statement| match *statement {
            Statement::Op(op) => op.for_each_input(|reg| reads[reg.index()] += 1),
            Statement::If(condition, ..) => reads[condition.index()] += 1,
            _ => {}
        });
    }
    let flags = (0..reads.len()).map(|reg| (reads[reg] == 1 && !shared[reg]).then_some(writes[reg])).collect();
    let mut threading = Threading { draft, flags };
    functions.iter_mut().for_each(|body| threading.block(body));
    draft.functions = functions;
}

struct Threading<'a> {
    draft: &'a mut Draft,
    /// For each register that is read in only one place, in how many it is set.
    flags: Vec<Option<u32>>,
}

impl Threading<'_> {
    fn writes_of_flag(&self, reg: Reg) -> Option<u32> {
        self.flags.get(reg.index()).copied().flatten()
    }

    fn constant(&self, reg: Reg) -> Option<i64> {
        self.draft.registers[reg.index()].single()
    }

    /// Goes backwards, since threading one test leaves others inside what comes before it.
    fn block(&mut self, block: &mut Block) {
        let mut done = Block::with_capacity(block.len());
        while let Some(mut statement) = block.pop() {
            if let Statement::If(condition, yes, no) = &mut statement {
                while let Some((source, is_opposite)) = self.source_of(*condition, block.last()) {
                    block.pop();
                    *condition = source;
                    if is_opposite {
                        std::mem::swap(yes, no);
                    }
                }
                if let Some(known) = self.constant(*condition) {
                    block.append(if known == 0 { no } else { yes });
                    continue;
                }
                if self.thread_into(block, *condition, [yes, no]) {
                    continue;
                }
            }
            statement.blocks_mut().for_each(|inner| self.block(inner));
            done.push(statement);
        }
        done.reverse();
        *block = done;
    }

    /// The register that `flag` has just been made a copy of, or the opposite.
    fn source_of(&self, flag: Reg, before: Option<&Statement>) -> Option<(Reg, bool)> {
        let &Statement::Op(op) = before.filter(|_| self.writes_of_flag(flag) == Some(1))? else { return None };
        match op {
            Op::Copy { to, from } if to == flag => Some((from, false)),
            Op::Binary { to, operator: Operator::Equal, left, right, .. } if to == flag => {
                let is_bool = Bounds::BOOL.covers(self.draft.registers[left.index()]);
                (is_bool && self.constant(right) == Some(0)).then_some((left, true))
            }
            _ => None,
        }
    }

    /// Ends `block` with the `arms` of a test of `flag`, if its last statement sets that on its ways out. Says whether it did.
    fn thread_into(&mut self, block: &mut Block, flag: Reg, arms: [&mut Block; 2]) -> bool {
        let Some(writes) = self.writes_of_flag(flag) else { return false };
        let Some(last) = block.len().checked_sub(1).filter(|&last| block[last].blocks().next().is_some()) else {
            return false;
        };
        let (mut setter, mut found) = (block.split_off(last), 0);
        for_each_exit(&mut setter, true, &mut Vec::new(), flag, &mut |_, _, _| found += 1);
        let first_value = self.first_value(block, flag).filter(|_| writes == found + 1);
        if found == 0 || writes != found && first_value.is_none() {
            block.append(&mut setter);
            return false;
        }
        let (end, mut targets) = (self.draft.label(), Vec::new());
        for arm in &arms {
            targets.push(match arm[..] {
                [] => end,
                [Statement::Break(label)] => label,
                _ => self.draft.label(),
            });
        }
        for_each_exit(&mut setter, true, &mut Vec::new(), flag, &mut |block, set, exit| {
            self.test_at_exit(block, (set, exit), [targets[0], targets[1]]);
        });
        if let Some((set, value)) = first_value {
            block.remove(set);
            setter.push(Statement::Break(targets[usize::from(value == 0)]));
        }
        block.append(&mut setter);
        let mut setter = block.split_off(self.start_of_chain(block, last - usize::from(first_value.is_some())));
        for (arm, target) in arms.into_iter().zip(targets).filter(|(_, target)| target.0 > end.0) {
            setter = vec![Statement::Scope(target, Scope::Plain, setter)];
            setter.append(arm);
            setter.push(Statement::Break(end));
        }
        setter.pop_if(|last| matches!(*last, Statement::Break(label) if label == end));
        block.push(Statement::Scope(end, Scope::Plain, setter));
        true
    }

    /// The statement at `start` may test a flag too. What sets that must stay beside it, to be threaded in its turn.
    fn start_of_chain(&self, block: &Block, mut start: usize) -> usize {
        while let Statement::If(mut flag, ..) = block[start] {
            while let Some((source, _)) = self.source_of(flag, block[..start].last()) {
                (flag, start) = (source, start - 1);
            }
            let is_set_before = block[..start].last().is_some_and(|it| it.blocks().next().is_some());
            if !is_set_before || self.writes_of_flag(flag).is_none_or(|writes| writes < 2) {
                break;
            }
            start = last_setting(&block[..start - 1], flag).unwrap_or(start - 1);
        }
        start
    }

    /// Where the operations that end `block` set `flag` to a constant, and to which.
    fn first_value(&self, block: &Block, flag: Reg) -> Option<(usize, i64)> {
        let set = last_setting(block, flag)?;
        let Statement::Op(Op::Copy { from, .. }) = block[set] else { return None };
        Some((set, self.constant(from)?))
    }

    /// Statement `set` gives the flag its value, and the way out is at `exit`.
    fn test_at_exit(&mut self, block: &mut Block, (set, exit): (usize, usize), [yes, no]: [Label; 2]) {
        block.truncate(exit);
        let Statement::Op(op) = &mut block[set] else { unreachable!("an operation sets the flag") };
        if let Op::Copy { from, .. } = *op
            && let Some(known) = self.constant(from)
        {
            block.remove(set);
            return block.push(Statement::Break(if known == 0 { no } else { yes }));
        }
        let to = op.output_mut().expect("it sets the flag");
        *to = self.draft.register(self.draft.registers[to.index()]);
        self.flags.resize(to.index(), None);
        self.flags.push(Some(1));
        let test = Statement::If(*to, vec![Statement::Break(yes)], vec![Statement::Break(no)]);
        block.push(test);
    }
}

/// The last of the operations at the end of `block` that sets `flag`.
fn last_setting(block: &[Statement], flag: Reg) -> Option<usize> {
    let ops = block
        .iter()
        .enumerate()
        .rev()
        .map_while(|(at, it)| if let Statement::Op(op) = it { Some((at, op)) } else { None });
    ops.filter(|(_, op)| op.output() == Some(flag)).map(|(at, _)| at).next()
}

/// Visits each way out that has just set `flag`, with its block, the place of that operation, and its own.
/// The ways out are the breaks to `labels`, and the end of `block` if it `ends_all`.
fn for_each_exit(
    block: &mut Block,
    ends_all: bool,
    labels: &mut Vec<Label>,
    flag: Reg,
    visit: &mut impl FnMut(&mut Block, usize, usize),
) {
    let exit = match block.last() {
        Some(Statement::Break(label)) => labels.contains(label).then_some(block.len() - 1),
        _ => ends_all.then_some(block.len()),
    };
    for (at, statement) in block.iter_mut().enumerate() {
        let (is_last, known) = (exit == Some(at + 1), labels.len());
        let (label, is_loop) = match *statement {
            Statement::Scope(label, scope, _) => (is_last.then_some(label), scope == Scope::Loop),
            _ => (None, false),
        };
        labels.extend(label);
        if is_last || !labels.is_empty() {
            statement.blocks_mut().for_each(|inner| for_each_exit(inner, is_last && !is_loop, labels, flag, visit));
        }
        labels.truncate(known);
    }
    if let Some((exit, set)) = exit.and_then(|exit| Some((exit, last_setting(&block[..exit], flag)?))) {
        visit(block, set, exit);
    }
}
