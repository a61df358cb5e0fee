//! Checks the built-in games, so that the program need not do so each time that it starts. See `sources/prechecked.rs`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use warodds_lang::Module;
use warodds_lang::diagnostic::FileId;
use warodds_lang::rules::map::MAP_MODULE;

const FOLDER: &str = "games/rules";

/// The files of one game.
#[derive(Default)]
struct Files {
    /// In the order that they were opened.
    names: Vec<String>,
    /// Each after those that it builds on.
    modules: Vec<Module>,
}

impl Files {
    /// Gives the file's place among the modules.
    fn read(&mut self, name: &str) -> Option<usize> {
        let title = format!("{name} (built in)");
        if self.names.iter().any(|other| other == name) {
            return self.modules.iter().position(|module| module.name == title);
        }
        let text = match name {
            "map" => MAP_MODULE.into(),
            _ => fs::read_to_string(format!("{FOLDER}/{name}.rules")).ok()?,
        };
        self.names.push(name.into());
        // The file that names the game is number 0.
        let mut module = warodds_lang::parse(&text, FileId(self.names.len() as u32)).ok()?;
        (module.name, module.is_built_in) = (title, true);
        for import in &mut module.imports {
            import.module = self.read(&import.name)?;
        }
        self.modules.push(module);
        Some(self.modules.len() - 1)
    }
}

/// A game with an error is left out. The program then checks it, and shows the error in its place.
fn checked(path: &Path) -> Option<(String, Vec<u8>)> {
    let (name, mut files) = (path.file_name()?.to_str()?.strip_suffix(".rules")?, Files::default());
    files.read(name)?;
    let rules = warodds_lang::check(&files.modules).ok().filter(|rules| rules.has_battle)?;
    Some((name.into(), postcard::to_allocvec(&(&files.names[1..], rules)).ok()?))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut games = Vec::new();
    // A page loads less by checking the text, which it has anyway.
    if env::var("CARGO_CFG_TARGET_ARCH")? != "wasm32" {
        // The checker recurses deeply, and on Windows a main thread has a small stack.
        let paths: Vec<_> = fs::read_dir(FOLDER)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
        let check_all = move || Vec::from_iter(paths.iter().filter_map(|path| checked(path)));
        games = std::thread::Builder::new().stack_size(64 << 20).spawn(check_all)?.join().expect("no check panics");
    }
    games.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("games.postcard"), postcard::to_allocvec(&games)?)?)
}
