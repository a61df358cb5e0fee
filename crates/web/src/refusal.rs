//! Why a request has no answer.

pub enum Refusal {
    Library(warodds::Error),
    Plain(String),
}

impl From<warodds::Error> for Refusal {
    fn from(error: warodds::Error) -> Self {
        Self::Library(error)
    }
}
