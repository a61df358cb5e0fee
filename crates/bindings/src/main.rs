//! Takes a module, a folder for its bindings and their name. As a crate, this always has the version that the module was made with.
//!
//! It also writes the module in xz. That is a quarter smaller than in gzip, which is all that many static hosts offer.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use lzma_rust2::{XzOptions, XzWriter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a module, a folder and a name".into());
    };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindings.remove_name_section(true).remove_producers_section(true).generate(folder)?;
    let module = Path::new(folder).join(format!("{name}_bg.wasm"));
    let mut packed = XzWriter::new(File::create(module.with_extension("wasm.xz"))?, XzOptions::with_preset(6))?;
    packed.write_all(&fs::read(module)?)?;
    packed.finish()?;
    Ok(())
}
