//! The points of a question as tasks, on threads or on a cluster.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indexmap::IndexMap;

use super::cluster::{Cluster, TASKS_FOR_EACH_SLOT, decode, encode};
use super::family::{Families, Seat};
use super::parcel;
use super::plan::{Member, Plan, Progress};
use super::question::{Job, Question, Reply, Task};
use super::tasks::{Hand, Tasks};
use crate::common::error::{Error, ErrorKind, Result};
use crate::scenario::Scenario;

/// The answer at each point. Those that were given up are `None`.
pub(crate) type Answers<Q> = Vec<Option<Result<<Q as Question>::Answer>>>;

pub(crate) struct Survey<'a, Q: Question> {
    scenario: &'a Scenario,
    question: &'a Q,
    points: &'a [Q::Point],
    plan: &'a Plan,
    before: Progress,
    families: Option<&'a Families>,
    /// For each point.
    seats: Vec<Option<Seat>>,
    is_cancelled: AtomicBool,
}

/// What a thread does at a time.
#[derive(Clone, Copy)]
enum Step {
    /// Makes the program of this point's family ready.
    Prepare(usize),
    Answer(usize),
}

impl<'a, Q: Question> Survey<'a, Q> {
    /// `before` is how far the job has got without these points.
    pub fn new(
        scenario: &'a Scenario,
        question: &'a Q,
        points: &'a [Q::Point],
        before: Progress,
        plan: &'a Plan,
    ) -> Self {
        Self { scenario, question, points, plan, before, families: None, seats: Vec::new(), is_cancelled: false.into() }
    }

    /// Has those of its points that are in one of these families share its program.
    pub fn among(&mut self, families: &'a Families) -> &Self {
        self.families = Some(families);
        self.seats = self.points.iter().map(|point| families.seat_of(point)).collect();
        self
    }

    /// Gives each thread a point at a time.
    pub fn side_by_side(&self) -> Answers<Q> {
        self.here(&self.steps(self.plan.threads), self.plan.threads, 1)
    }

    /// Gives each point in turn all the threads, or the whole cluster.
    pub fn in_turn(&self) -> Answers<Q> {
        // One program takes one thread to compile, so those come first and side by side.
        let programs = self.groups().into_iter().map(|points| points[0]).filter(|&point| self.seat(point).is_some());
        let programs = Vec::from_iter(programs.map(Step::Prepare));
        if programs.len() > 1 {
            self.here(&programs, self.plan.threads, 1);
        }
        if self.is_cancelled() { self.unanswered() } else { self.here(&self.steps(1), 1, self.plan.threads) }
    }

    pub fn on(&self, cluster: &dyn Cluster) -> Answers<Q> {
        let hire = || Remote { survey: self, cluster, answers: self.unanswered() };
        self.with_tasks(self.points.len(), |tasks| tasks.run(1, hire).pop()).unwrap_or_default()
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    fn with_tasks<T>(&self, count: usize, work: impl FnOnce(&Arc<Tasks>) -> T) -> T {
        let tasks = Arc::new(Tasks::new(0..count as u64, self.before, self.plan));
        if count > 0 {
            tasks.report(0);
        }
        let done = work(&tasks);
        self.is_cancelled.store(tasks.is_cancelled(), Relaxed);
        done
    }

    fn here(&self, steps: &[Step], hands: usize, threads: usize) -> Answers<Q> {
        let parts = self.with_tasks(steps.len(), |tasks| {
            // A point's own progress is not shown, but it is the moment to hear of cancelling.
            let own = tasks.clone();
            let plan = Plan { threads, monitor: Some(Arc::new(move |_| own.report(0))), ..self.plan.clone() };
            tasks.run(hands, || Local { survey: self, steps, plan: &plan, answers: Vec::new() })
        });
        let mut answers = self.unanswered();
        for (point, answer) in parts.into_iter().flatten() {
            answers[point] = Some(answer);
        }
        answers
    }

    fn seat(&self, point: usize) -> Option<&Seat> {
        self.seats.get(point)?.as_ref()
    }

    /// The points of each family, and of each stretch that has none.
    fn groups(&self) -> Vec<Vec<usize>> {
        let (mut groups, mut stretch) = (IndexMap::<_, Vec<usize>>::new(), 0);
        for point in 0..self.points.len() {
            let family = self.seat(point).map(|(family, _)| Arc::as_ptr(family));
            stretch = if family.is_some() { point } else { stretch };
            groups.entry(family.ok_or(stretch)).or_default().push(point);
        }
        groups.into_values().collect()
    }

    /// Each family is prepared some way ahead of its points, so that one hand need not wait while another compiles.
    fn steps(&self, hands: usize) -> Vec<Step> {
        let (groups, mut steps) = (self.groups(), Vec::new());
        let prepare = |group: usize| groups.get(group).map(|points| points[0]).filter(|&it| self.seat(it).is_some());
        steps.extend((0..hands - 1).filter_map(prepare).map(Step::Prepare));
        for (group, points) in groups.iter().enumerate() {
            steps.extend(prepare(group + hands - 1).map(Step::Prepare));
            steps.extend(points.iter().copied().map(Step::Answer));
        }
        steps
    }

    fn member(&self, point: usize) -> Option<Member> {
        self.families?.member(self.seat(point)?, (self.scenario, self.question))
    }

    fn unanswered(&self) -> Answers<Q> {
        self.points.iter().map(|_| None).collect()
    }
}

struct Local<'a, Q: Question> {
    survey: &'a Survey<'a, Q>,
    steps: &'a [Step],
    plan: &'a Plan,
    answers: Vec<(usize, Result<Q::Answer>)>,
}

impl<Q: Question> Hand for Local<'_, Q> {
    type Done = Vec<(usize, Result<Q::Answer>)>;

    fn appetite(&self, _: u64) -> u64 {
        1
    }

    fn work(&mut self, numbers: Range<u64>, tasks: &Tasks) {
        let Survey { scenario, question, points, .. } = self.survey;
        let step @ (Step::Prepare(point) | Step::Answer(point)) = self.steps[numbers.start as usize];
        let plan = Plan { member: self.survey.member(point), ..self.plan.clone() };
        if let Step::Prepare(_) = step {
            return;
        }
        let answer = question.answer(scenario, &points[point], &plan);
        match &answer {
            Err(error) if error.kind() == ErrorKind::Interrupted => return,
            Err(_) if Q::STOPS_AT_ERROR => tasks.close(),
            _ => {}
        }
        self.answers.push((point, answer));
        tasks.report(Q::weight(&points[point]));
    }

    fn finish(self) -> Self::Done {
        self.answers
    }
}

struct Remote<'a, Q: Question> {
    survey: &'a Survey<'a, Q>,
    cluster: &'a dyn Cluster,
    answers: Answers<Q>,
}

impl<Q: Question> Hand for Remote<'_, Q> {
    type Done = Answers<Q>;

    /// A cluster takes every point at once, and shares them out itself.
    fn appetite(&self, _: u64) -> u64 {
        u64::MAX
    }

    fn work(&mut self, _: Range<u64>, tasks: &Tasks) {
        let &Survey { scenario, question, points, plan, .. } = self.survey;
        let job = Job {
            scenario: parcel::pack(scenario),
            name: Q::NAME.into(),
            question: encode(question),
            plan: plan.clone(),
        };
        let size = points.len().div_ceil(self.cluster.slots().max(1) * TASKS_FOR_EACH_SLOT);
        let (groups, slots) = (self.survey.groups(), self.cluster.slots().max(1));
        let batches = Vec::from_iter(groups.iter().flat_map(|group| {
            // Each worker that gets some of a family compiles it, so a family is cut only as far as keeps them busy.
            let parts = (TASKS_FOR_EACH_SLOT / 4 * slots).div_ceil(groups.len());
            group.chunks(if self.survey.seat(group[0]).is_some() { group.len().div_ceil(parts) } else { size })
        }));
        let task = |batch: &&[usize]| {
            let place = |point: usize| self.survey.seat(point).map_or(0, |&(_, place)| place);
            let points = batch.iter().map(|&point| (&points[point], place(point))).collect();
            encode(&Task { family: self.survey.seat(batch[0]).map(|(family, _)| &**family), points })
        };
        self.cluster.run(encode(&job), batches.iter().map(task).collect(), &mut |heard| {
            let more = heard.map_or(0, |(batch, reply)| self.record(batches[batch], &reply));
            tasks.report(more) && !self.is_settled_by_error()
        });
    }

    fn finish(self) -> Self::Done {
        self.answers
    }
}

impl<Q: Question> Remote<'_, Q> {
    /// Keeps a worker's answers to some points, and gives their weight.
    fn record(&mut self, batch: &[usize], reply: &str) -> u64 {
        let answers = match decode::<Reply<Q>>(reply) {
            Ok(reply) => reply.into_iter().map(|answer| answer.map_err(Error::from_details)).collect(),
            Err(error) => batch.iter().map(|_| Err(error.clone())).collect::<Vec<_>>(),
        };
        let mut weight = 0;
        for (&point, answer) in batch.iter().zip(answers) {
            self.answers[point] = Some(answer);
            weight += Q::weight(&self.survey.points[point]);
        }
        weight
    }

    /// Only the lowest error counts, so every point before it must be answered.
    fn is_settled_by_error(&self) -> bool {
        Q::STOPS_AT_ERROR && self.answers.iter().map_while(Option::as_ref).any(Result::is_err)
    }
}
