//! Compiled fights go in the module's own table of functions, and lowering recurses as deep as it does on a main thread.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        for argument in ["--export-table", "--growable-table", "-zstack-size=8388608"] {
            println!("cargo::rustc-link-arg-cdylib={argument}");
        }
    }
}
