//! Finds where each variable of a function is *live*: where it holds a value that may still be read.
//!
//! Instruction number n reads at *point* 2n, and writes at point 2n + 1. So a result can take the register of an input that is
//! read for the last time. From each read, the search goes back along every way to it until it meets a write.

use std::ops::Range;

use smallvec::SmallVec;

use super::blocks::{Function, Variable};

pub struct Liveness {
    /// Those of the blocks, numbered in the order of the source.
    points: Vec<Range<u32>>,
    predecessors: Vec<SmallVec<[u32; 2]>>,
    /// By variable, the point and the block of each read and write, in order.
    mentions: Vec<SmallVec<[(u32, u32); 2]>>,
    /// By block, the last variable that was found to be live at its start, and at its end.
    live_in: Vec<Option<Variable>>,
    live_out: Vec<Option<Variable>>,
}

pub struct Life {
    /// The points where it is live, in no order. They may overlap.
    pub stretches: SmallVec<[Range<u32>; 2]>,
    /// Whether some way from the function's start reads it before any write.
    pub is_read_unset: bool,
    /// The points of the writes that no read can follow.
    pub unread_writes: SmallVec<[u32; 2]>,
}

impl Liveness {
    pub fn of(function: &Function) -> Self {
        let (blocks, mut numbers) = (function.order.len(), vec![0; function.blocks.len()]);
        function.order.iter().enumerate().for_each(|(number, &block)| numbers[block] = number);
        let (mut points, mut predecessors) = (Vec::with_capacity(blocks), vec![SmallVec::new(); blocks]);
        let (mut mentions, mut point) = (vec![SmallVec::new(); function.variables], 0);
        for (block, number) in function.order.iter().map(|&block| &function.blocks[block]).zip(0..) {
            block.successors().for_each(|next| predecessors[numbers[next]].push(number));
            points.push(point..point + 2 * block.instructions.len() as u32);
            for instruction in &block.instructions {
                instruction.for_each_input(|variable| mentions[variable as usize].push((point, number)));
                if let Some(to) = instruction.output() {
                    mentions[to as usize].push((point + 1, number));
                }
                point += 2;
            }
        }
        Self { points, predecessors, mentions, live_in: vec![None; blocks], live_out: vec![None; blocks] }
    }

    pub fn points(&self) -> usize {
        self.points.last().map_or(0, |last| last.end as usize)
    }

    /// Each variable is asked about only once.
    pub fn life_of(&mut self, variable: Variable) -> Life {
        let mentions = std::mem::take(&mut self.mentions[variable as usize]);
        let (mut stretches, mut entered) = (SmallVec::<[Range<u32>; 2]>::new(), SmallVec::<[u32; 16]>::new());
        for (place, &(point, block)) in mentions.iter().enumerate() {
            let is_read = point.is_multiple_of(2);
            match stretches.last_mut() {
                Some(last) if is_read && mentions[place - 1].1 == block => last.end = point + 1,
                _ if is_read => {
                    stretches.push(self.points[block as usize].start..point + 1);
                    entered.push(block);
                }
                _ => stretches.push(point..point + 1),
            }
        }
        while let Some(block) = entered.pop() {
            if self.live_in[block as usize].replace(variable) == Some(variable) {
                continue;
            }
            for &before in &self.predecessors[block as usize] {
                if self.live_out[before as usize].replace(variable) == Some(variable) {
                    continue;
                }
                let Range { start, end } = self.points[before as usize];
                // If its last mention there is a read, the way back from that is searched as any other's is.
                let last = mentions[..mentions.partition_point(|&(point, _)| point < end)].last();
                match last.filter(|(_, block)| *block == before) {
                    Some(&(point, _)) => stretches.push(point..end),
                    None => {
                        stretches.push(start..end);
                        entered.push(before);
                    }
                }
            }
        }
        let is_read = |place: usize| match mentions.get(place + 1).filter(|next| next.1 == mentions[place].1) {
            Some(&(next, _)) => next.is_multiple_of(2),
            None => self.live_out[mentions[place].1 as usize] == Some(variable),
        };
        let unread = (0..mentions.len()).filter(|&place| !mentions[place].0.is_multiple_of(2) && !is_read(place));
        let unread_writes = unread.map(|place| mentions[place].0).collect();
        Life { stretches, is_read_unset: self.live_in[0] == Some(variable), unread_writes }
    }
}
