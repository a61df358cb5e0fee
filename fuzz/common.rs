//! What the targets share: files from one input, and mutations that keep most of a text well formed.

use std::path::PathBuf;
use std::sync::LazyLock;

use fastrand::Rng;

/// The line between the files of one input.
pub const BREAK: &str = "\n%%\n";

const EDGES: &str = "0 1 2 3 63 64 65 255 1000 1025 4097 10000 2147483648 4294967296 1000000000000000 0.5 35% 1/3 \
    (-1) (-1000000000000000) d2 d6! 2d20kh1 4d6r1 1000d100 none true false round over";
const OPERATORS: [&str; 14] = ["+", "-", "*", "/", " mod ", "<", "<=", "==", "!=", ">", "..", "+=", "*=", "="];
const WRAPPERS: [&str; 14] = [
    "roll(0..@)",
    "roll(@, d6)",
    "abs(@)",
    "pow(@, roll(d4))",
    "floor(sqrt(@))",
    "floor(@ / roll(d3))",
    "(@ * @)",
    "(0 - @)",
    "max(@, roll(d4))",
    "successes(@, 1/3)",
    "sum(pool(@, d4))",
    "[1, 2, 3][@]",
    "(if chance(1/2) then @ else 0)",
    "sum(i in 1..@ of i)",
];

/// Saves the next file of an input.
pub fn save(name: &str, text: &str) -> PathBuf {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, text).unwrap();
    path
}

/// Changing bytes at random rarely gets past the type checker, so three mutations in four change a word or a line.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let text = std::str::from_utf8(&data[..size]).ok().filter(|text| !text.is_empty() && rng.u8(..4) > 0);
    let changed = text.map(|text| if rng.bool() { change_word(text, &mut rng) } else { change_line(text, &mut rng) });
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

fn change_word(text: &str, rng: &mut Rng) -> String {
    let class = |byte: &u8| match byte {
        b'+' | b'-' | b'*' | b'/' | b'<' | b'>' | b'=' | b'!' => 1,
        _ if byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii() => 2,
        _ => 0,
    };
    let chunks = text.as_bytes().chunk_by(|a, b| class(a) == class(b));
    let mut words: Vec<&str> = chunks.map(|chunk| std::str::from_utf8(chunk).unwrap()).collect();
    let starting = |test: &dyn Fn(&u8) -> bool| (0..words.len()).filter(|&at| test(&words[at].as_bytes()[0])).collect();
    let [numbers, operators, names]: [Vec<usize>; 3] =
        [starting(&u8::is_ascii_digit), starting(&|byte| class(byte) == 1), starting(&u8::is_ascii_alphabetic)];
    let (among, kind) = (rng.choice([&numbers, &operators, &names]).unwrap(), rng.u8(..3));
    let Some(&at) = rng.choice(among) else { return text.into() };
    let new = match kind {
        _ if among == &operators => rng.choice(OPERATORS).unwrap().into(),
        0 => rng.choice(WRAPPERS).unwrap().replace('@', words[at]),
        1 if among == &names => words[*rng.choice(among).unwrap()].into(),
        _ => rng.choice(EDGES.split_whitespace().collect::<Vec<_>>()).unwrap().into(),
    };
    words[at] = &new;
    words.concat()
}

fn change_line(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let from = rng.usize(..lines.len());
    let to = rng.usize(from.saturating_sub(12)..lines.len().min(from + 12));
    match rng.u8(..4) {
        0 => drop(lines.remove(from)),
        1 => lines.swap(from, to),
        2 => lines.insert(to, lines[from]),
        _ => {
            let heads = ["if chance(1/2) {\n", "for x in units {\n", "while chance(1/2) {\n", "for x in 1..3 {\n"];
            lines.splice(from..=from, [rng.choice(heads).unwrap(), lines[from], "}\n"]);
        }
    }
    lines.concat()
}

/// Defines a target that takes text, and mutates it as [`mutate`] does.
#[macro_export]
macro_rules! text_target {
    ($test:expr) => {
        libfuzzer_sys::fuzz_target!(|text: &str| {
            let _ = $test(text);
        });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(data, size, most, seed)
        });
    };
}
