//! Follows a fight step by step, and knows which of the rules' calls it is in.
//!
//! One [`Tracer`] serves for `replay --trace`, for saying how an error came about, and for the rules' own tests, whose
//! rolls are fixed. It needs a draft with [`Notes`].

use std::collections::VecDeque;

use warodds_lang::FixedRoll;
use warodds_lang::diagnostic::{Diagnostic, Span};

use super::stack::{Stack, walk};
use super::{Event, Interpreter, Status};
use crate::fuel::{self, Tank};
use crate::program::draft::Draft;
use crate::program::listing::Instruction;
use crate::program::notes::{Call, Named, Notes};
use crate::program::op::{Draw, Op, Reg, Sort, SortKey};
use crate::program::{Program, Purpose, cell};
use crate::random::Stream;

/// What a trace tells, in order. Each of its own lines has the number of calls that it is inside.
pub enum Step<'a> {
    Event(Event<'a>),
    Line(usize, String),
}

/// An error in a fight, and how that came about.
pub struct Fault {
    pub diagnostic: Diagnostic,
    pub round: i64,
    /// From the innermost out, each with where it is made if that is known.
    pub calls: Vec<(String, Option<Span>)>,
    /// The names in scope, as in `damage = 4`.
    pub values: Vec<String>,
}

pub struct Tracer<'a> {
    notes: &'a Notes,
    program: Program,
    /// As for an [`Interpreter`].
    pub answers: Vec<u32>,
    pub last_round: i64,
    /// With these, each roll is the next of them, and one that can go several ways is an error when none is left.
    pub fixed: Option<VecDeque<(FixedRoll, Span)>>,
    /// Where an error in those is shown, if it has no other place.
    pub span: Span,
}

/// A draw as the rules see it.
struct Roll {
    text: String,
    /// What it can come to.
    outcomes: Outcomes,
    span: Option<Span>,
}

enum Outcomes {
    /// Whether it can fail, and whether it can succeed.
    Chance([bool; 2]),
    /// The dice with this number, and their modifier.
    Dice(usize, i64),
    /// The first, and how many there are.
    Range(i64, i64),
}

impl<'a> Tracer<'a> {
    pub fn new(draft: &'a Draft) -> Self {
        let notes = draft.notes.as_deref().expect("it was lowered with notes");
        Self {
            notes,
            program: crate::optimise::pack(draft.clone(), Purpose::Trace),
            answers: Vec::new(),
            last_round: i64::MAX,
            fixed: None,
            span: Span::default(),
        }
    }

    /// Fights run number `run` of `seed`, and says whether that finished. With `has_lines`, it tells of calls and rolls too.
    pub fn fight(
        &mut self,
        (seed, run, max_steps): (u64, u64, u64),
        has_lines: bool,
        observe: &mut dyn FnMut(Step),
    ) -> Result<bool, Box<Fault>> {
        let (mut interpreter, mut stream) = (Interpreter::new(&self.program), Stream::new(seed, run));
        let tank = Tank::new(fuel::for_steps(max_steps), &|| true);
        (interpreter.answers, interpreter.last_round) = (self.answers.clone(), self.last_round);
        interpreter.start(&mut stream, &tank, &mut |event| observe(Step::Event(event)));
        let mut watch = Watch {
            notes: self.notes,
            fixed: &mut self.fixed,
            has_lines,
            observe,
            fault: None,
            span: self.span,
            fields: Vec::new(),
        };
        let (status, stack) = walk(&mut interpreter, &mut stream, &tank, &mut watch);
        let (diagnostic, in_scope) = match (watch.fault, status) {
            (Some(diagnostic), _) => (diagnostic, &[][..]),
            (None, Status::Failed(site)) => {
                let in_scope = self.notes.sites.get(&site).map_or(&[][..], Vec::as_slice);
                (self.program.frame.failure(site, &interpreter.line), in_scope)
            }
            (None, status) => return Ok(status == Status::Finished),
        };
        let calls = stack.calls().rev().map(|call| &self.notes.calls[call]);
        // A test's units have the names that it calls them by.
        let is_news = |named: &&Named| named.value(&interpreter.registers) != named.name;
        Err(Box::new(Fault {
            diagnostic,
            round: interpreter.memory[cell::ROUNDS],
            calls: calls.map(|call| (heading(call, &interpreter.registers), call.span)).collect(),
            values: in_scope.iter().filter(is_news).map(|named| assignment(named, &interpreter.registers)).collect(),
        }))
    }
}

fn assignment(named: &Named, registers: &[i64]) -> String {
    if named.name.is_empty() { named.value(registers) } else { format!("{} = {}", named.name, named.value(registers)) }
}

fn heading(call: &Call, registers: &[i64]) -> String {
    let arguments = Vec::from_iter(call.arguments.iter().map(|named| assignment(named, registers)));
    format!("{}({})", call.title, arguments.join(", "))
}

struct Watch<'w> {
    notes: &'w Notes,
    fixed: &'w mut Option<VecDeque<(FixedRoll, Span)>>,
    has_lines: bool,
    observe: &'w mut dyn FnMut(Step),
    fault: Option<Diagnostic>,
    span: Span,
    /// For each event that is under way, its fields as they were last shown.
    fields: Vec<Vec<String>>,
}

impl super::stack::Watch for Watch<'_> {
    fn event(&mut self, event: Event) {
        (self.observe)(Step::Event(event));
    }

    fn enter(&mut self, call: usize, stack: &Stack, registers: &[i64]) {
        if !self.has_lines {
            return;
        }
        let call = &self.notes.calls[call];
        (self.observe)(Step::Line(stack.depth() - 1, heading(call, registers)));
        if call.function.is_none() {
            self.fields.push(call.arguments.iter().map(|named| assignment(named, registers)).collect());
        }
    }

    /// A function tells what it gives, and a handler what it has changed.
    fn leave(&mut self, call: usize, stack: &Stack, registers: &[i64]) {
        let Call { function, results, .. } = &self.notes.calls[call];
        let text = match (function, &results[..], self.fields.last_mut()) {
            _ if !self.has_lines => return,
            (None, ..) => return drop(self.fields.pop()),
            (_, [value], _) if value.name.is_empty() => format!("gives {}", value.value(registers)),
            (_, [fields @ .., cancelled], Some(shown)) => {
                let now = Vec::from_iter(fields.iter().map(|named| assignment(named, registers)));
                let changes = now.iter().filter(|field| !shown.contains(field)).map(|field| format!("sets {field}"));
                let changes = changes.chain((registers[cancelled.words[0].index()] != 0).then(|| "cancels it".into()));
                let text = Vec::from_iter(changes).join(", ");
                *shown = now;
                text
            }
            _ => return,
        };
        if !text.is_empty() {
            (self.observe)(Step::Line(stack.depth() + 1, text));
        }
    }

    fn instead(
        &mut self,
        instruction: &Instruction,
        stack: &Stack,
        interpreter: &mut Interpreter,
        stream: &mut Stream,
    ) -> Option<bool> {
        match *instruction {
            _ if !self.has_lines && self.fixed.is_none() => None,
            Instruction::Op(Op::Draw { to, draw }) => {
                let roll = self.describe(to, draw, interpreter);
                let drawn = crate::execute::draw(draw, interpreter.program, &interpreter.registers, stream);
                let word = self.settle(&roll, drawn, stack, interpreter.program);
                interpreter.registers[to.index()] = word.unwrap_or(drawn);
                Some(word.is_some())
            }
            Instruction::Op(Op::Sort(sort @ Sort { key: SortKey::Rolled(..), .. })) => {
                (!self.roll_keys(sort, stack, interpreter, *stream)).then_some(false)
            }
            _ => None,
        }
    }
}

impl Watch<'_> {
    fn describe(&self, to: Reg, draw: Draw, interpreter: &Interpreter) -> Roll {
        let (note, get) = (self.notes.draws.get(&to), |reg| interpreter.get(reg));
        let (span, offset) = (note.map(|note| note.span), note.and_then(|note| note.offset).map(get));
        let (text, outcomes) = match (draw, offset) {
            (Draw::Chance(top, bottom), _) => {
                let share =
                    warodds_lang::number::Fraction::new(get(top).clamp(0, get(bottom).max(1)), get(bottom).max(1));
                (
                    format!("a chance of {}", warodds_lang::number::show(share)),
                    Outcomes::Chance([get(top) < get(bottom), get(top) > 0]),
                )
            }
            (Draw::Dice(dice), _) => return dice_roll(self.notes, get(dice) as usize, offset.unwrap_or(0), span),
            (Draw::Below(count), Some(low)) => {
                (format!("{low}..{}", low + (get(count) - 1)), Outcomes::Range(low, get(count)))
            }
            (Draw::Below(count), None) => (format!("a pick of 1 to {}", get(count)), Outcomes::Range(1, get(count))),
        };
        Roll { text, outcomes, span }
    }

    /// The sort rolls each key itself, in this order. A test's are rolled here, and reach it as flat dice.
    fn roll_keys(&mut self, sort: Sort, stack: &Stack, interpreter: &mut Interpreter, mut stream: Stream) -> bool {
        let (program, len) = (interpreter.program, interpreter.get(sort.len));
        for ([dice, modifier], item) in
            Vec::from_iter(crate::sorting::keyed_items(sort, len, program, &interpreter.memory))
        {
            let (roll, drawn) =
                (dice_roll(self.notes, dice as usize, modifier, None), program.roll(dice as usize, &mut stream));
            let Some(faces) = self.settle(&roll, drawn, stack, program) else { return false };
            if self.fixed.is_some() {
                for (array, word) in sort.key.arrays().into_iter().zip([0, faces.saturating_add(modifier)]) {
                    interpreter.memory[program.cell(array, item)] = word;
                }
            }
        }
        true
    }

    /// The word that a draw comes to, or `None` if a test has no roll that fits it.
    fn settle(&mut self, roll: &Roll, drawn: i64, stack: &Stack, program: &Program) -> Option<i64> {
        if !roll.outcomes.are_several(program) {
            return Some(drawn);
        }
        let word = match self.fixed.as_mut().map(VecDeque::pop_front) {
            None => Ok(drawn),
            Some(None) => {
                let error =
                    roll.span.unwrap_or(self.span).error(format!("the test has no roll left for {}", roll.text));
                Err(error.help(format!("add {} to its `rolls`", roll.outcomes.wanted(program))))
            }
            Some(Some((fixed, span))) => roll.outcomes.word_for(fixed, program).ok_or_else(|| {
                span.error(format!("the roll `{fixed}` is for {}", roll.text))
                    .help(format!("that takes {}", roll.outcomes.wanted(program)))
            }),
        };
        let word = word.map_err(|error| self.fault = Some(error)).ok()?;
        if self.has_lines {
            (self.observe)(Step::Line(stack.depth(), format!("roll {}: {}", roll.text, roll.outcomes.show(word))));
        }
        Some(word)
    }
}

fn dice_roll(notes: &Notes, dice: usize, modifier: i64, span: Option<Span>) -> Roll {
    let text = notes
        .notations
        .get(dice)
        .map_or("doubled dice".into(), |notation| warodds_lang::dice::show(notation, modifier));
    Roll { text, outcomes: Outcomes::Dice(dice, modifier), span }
}

impl Outcomes {
    fn are_several(&self, program: &Program) -> bool {
        match *self {
            Self::Chance([can_fail, can_succeed]) => can_fail && can_succeed,
            Self::Dice(dice, _) => program.frame.dice[dice].lowest() < program.frame.dice[dice].highest(),
            Self::Range(_, count) => count > 1,
        }
    }

    /// A test gives what the dice show, before their modifier.
    fn word_for(&self, fixed: FixedRoll, program: &Program) -> Option<i64> {
        match (self, fixed) {
            (Self::Chance(_), FixedRoll::Chance(succeeds)) => Some(succeeds.into()),
            (&Self::Dice(dice, _), FixedRoll::Number(faces)) => {
                program.frame.dice[dice].outcomes().any(|(value, share)| value == faces && share > 0.0).then_some(faces)
            }
            (&Self::Range(first, count), FixedRoll::Number(value)) => {
                value.checked_sub(first).filter(|word| (0..count).contains(word))
            }
            _ => None,
        }
    }

    fn wanted(&self, program: &Program) -> String {
        match *self {
            Self::Chance(_) => "`true` or `false`".into(),
            Self::Dice(dice, _) => {
                let faces = &program.frame.dice[dice];
                format!("what the dice can show, from {} to {}", faces.lowest(), faces.highest())
            }
            Self::Range(first, count) => format!("a number from {first} to {}", first + (count - 1)),
        }
    }

    fn show(&self, word: i64) -> String {
        match *self {
            Self::Chance(_) => (word != 0).to_string(),
            Self::Dice(_, 0) => word.to_string(),
            Self::Dice(_, modifier) => format!("{word}{modifier:+} = {}", word.saturating_add(modifier)),
            Self::Range(first, _) => (first + word).to_string(),
        }
    }
}
