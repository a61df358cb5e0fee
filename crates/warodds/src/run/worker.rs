//! The far end of a cluster: reads a job once, then serves its tasks.

use super::cluster::{decode, encode};
use super::family::{Families, Family};
use super::parcel;
use super::plan::{Monitor, Plan};
use super::question::{Job, Question, Reply, Task};
use crate::common::error::{Error, ErrorKind, Result};
use crate::scenario::Scenario;

/// Answers a task on one thread, unless the monitor stops it.
pub(crate) type Serve = Box<dyn Fn(&str, Option<Monitor>) -> Result<String> + Send + Sync>;

/// A question that a worker knows by its name.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    name: &'static str,
    prepare: fn(Scenario, Job) -> Result<Serve>,
}

pub(crate) const fn known<Q: Question>() -> Known {
    Known { name: Q::NAME, prepare: prepare::<Q> }
}

/// Reads a job that asks one of `questions`.
pub(crate) fn read_job(job: &str, mut questions: impl Iterator<Item = Known>) -> Result<Serve> {
    let job: Job = decode(job)?;
    let scenario = parcel::unpack(&job.scenario)?;
    match questions.find(|question| question.name == job.name) {
        Some(question) => (question.prepare)(scenario, job),
        None => Err(Error::input(format!("no job is called `{}`", job.name))),
    }
}

fn prepare<Q: Question>(scenario: Scenario, Job { question, plan, .. }: Job) -> Result<Serve> {
    let question: Q = decode(&question)?;
    let families = Families::default();
    Ok(Box::new(move |task, monitor| {
        let Task { family, points } = decode::<Task<Q::Point, Family>>(task)?;
        let (family, mut reply) = (family.map(|family| families.adopt(family.into())), Reply::<Q>::new());
        for (point, place) in points {
            let member = family.clone().and_then(|family| families.member(&(family, place), (&scenario, &question)));
            let plan = Plan { threads: 1, monitor: monitor.clone(), member, ..plan.clone() };
            match question.answer(&scenario, &point, &plan) {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                answer => reply.push(answer.map_err(Error::into_details)),
            }
        }
        Ok(encode(&reply))
    }))
}
