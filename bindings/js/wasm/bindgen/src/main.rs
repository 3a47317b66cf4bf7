//! `bindgen NAME MODULE.wasm FOLDER` writes a module's JavaScript glue and its types.
//!
//! It is what the `wasm-bindgen` command does. That would have to be installed at the right
//! version, and takes several times as long to compile.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [name, module, folder] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        bail!("usage: bindgen NAME MODULE.wasm FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
