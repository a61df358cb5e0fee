//! Takes a module, a folder for its bindings and their name. As a crate, this always has the version that the module was made with.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a module, a folder and a name".into());
    };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindings.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
