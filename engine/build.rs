//! Embeds every rules file in `configs/`, so that adding a variant takes no code.

use std::{env, fmt::Write, fs, io, path::Path};

fn main() -> io::Result<()> {
    let configs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../configs");
    println!("cargo::rerun-if-changed=../configs");
    let mut files = Vec::new();
    for entry in fs::read_dir(configs)? {
        let path = entry?.path();
        if let (Some(stem), Some(extension)) = (path.file_stem(), path.extension())
            && extension == "ini"
        {
            files.push((stem.to_string_lossy().into_owned(), fs::read_to_string(&path)?));
        }
    }
    files.sort();
    let mut table = String::from("&[\n");
    for (name, text) in files {
        writeln!(table, "BuiltIn {{ name: {name:?}, text: {text:?} }},")
            .map_err(io::Error::other)?;
    }
    table.push(']');
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("no OUT_DIR"))?;
    fs::write(Path::new(&out_dir).join("catalogue.rs"), table)
}
