//! The progress bar, and Ctrl-C.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use warodds::{Odds, Options, Progress};

/// A job shorter than this shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(400);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs a job that shows its progress on a terminal. Ctrl-C makes it stop with what it has; a second one ends it.
pub fn watched<T>(options: Options, job: impl FnOnce(&Options) -> T) -> T {
    // Without a handler, Ctrl-C simply ends the program.
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
    let (bar, start, shown) = (Arc::new(OnceLock::new()), Instant::now(), std::io::stderr().is_terminal());
    let (drawn, labelled) = (Arc::clone(&bar), Arc::clone(&bar));
    let label = move |odds: &Odds| labelled.get_or_init(ProgressBar::no_length).set_prefix(so_far(odds));
    let options = if shown { options.estimates(label) } else { options };
    let result = job(&options.monitor(move |progress| {
        if shown && start.elapsed() > QUIET_TIME {
            draw(drawn.get_or_init(ProgressBar::no_length), progress);
        }
        !INTERRUPTED.load(Relaxed)
    }));
    if let Some(bar) = bar.get() {
        bar.finish_and_clear();
    }
    result
}

/// How often the first side that plays best wins, on a line above the bar.
fn so_far(odds: &Odds) -> String {
    let side = odds.play.iter().flat_map(|play| &play.best).find_map(|side| odds.wins.get_key_value(side));
    side.map_or_else(String::new, |(side, wins)| {
        let [p, low, high] = [wins.p, wins.low, wins.high].map(|chance| (100.0 * chance).round());
        format!("So far {} wins {p}%, and likely {low}% to {high}%. Ctrl-C stops here.\n", side.escape_debug())
    })
}

fn draw(bar: &ProgressBar, progress: Progress) {
    if bar.length() != progress.total || bar.message() != progress.unit {
        let template = if progress.total.is_some() {
            "{prefix}{bar:30} {human_pos}/{human_len} {msg}, {eta} left"
        } else {
            "{prefix}{spinner} {human_pos} {msg}"
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        progress.total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
        bar.set_message(progress.unit);
        bar.set_position(progress.done);
        bar.reset_eta();
    }
    bar.set_position(progress.done);
}
