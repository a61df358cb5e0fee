//! What every layer needs: [`error`]s, [`text`] that is fit to show, a way to [`order`] a list, the number of the JSON [`format`](mod@format), and
//! the words that speak of the [`command`].

pub(crate) mod command;
pub(crate) mod error;
pub(crate) mod format;
pub(crate) mod text;
