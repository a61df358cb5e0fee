//! Why a request has no answer.

use warodds::workbench::{self, Fault};

pub enum Refusal {
    Library(warodds::Error),
    Plain(String),
}

impl Refusal {
    pub fn faults(self) -> Vec<Fault> {
        match self {
            Self::Library(error) => workbench::faults(&error),
            Self::Plain(message) => vec![Fault { message, ..Fault::default() }],
        }
    }
}

impl From<warodds::Error> for Refusal {
    fn from(error: warodds::Error) -> Self {
        Self::Library(error)
    }
}
