//! Embeds the runs in `shipped/`, and lets `agoge-libtorch` find LibTorch with no environment variable.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    link_libtorch();
    println!("cargo::rerun-if-changed=shipped");
    let mut files = Vec::new();
    collect(Path::new("shipped"), &mut files)?;
    files.sort();
    let entry = |path: &PathBuf| {
        format!(
            "({path:?}, include_bytes!(concat!(env!({:?}), '/', {path:?}))),",
            "CARGO_MANIFEST_DIR"
        )
    };
    let table = format!("&[{}]", files.iter().map(entry).collect::<String>());
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("no OUT_DIR"))?;
    if let Some(programs) = Path::new(&out_dir).ancestors().nth(3) {
        println!("cargo::rustc-env=AGOGE_BUILT_IN={}", programs.display());
    }
    fs::write(Path::new(&out_dir).join("shipped.rs"), table)
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| collect(&entry?.path(), files));
    }
    files.push(path.to_owned());
    Ok(())
}

/// `trainer/build.rs` says where it is.
fn link_libtorch() {
    let Ok(arguments) = env::var("DEP_AGOGE_TRAINER_LINK_ARGUMENTS") else { return };
    // An archive's own libraries come first, wherever it has been unpacked.
    let is_mac = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos");
    let here = if is_mac { "@executable_path" } else { "$ORIGIN" };
    let own = format!("-Wl,-rpath,{here}/../lib/agoge/torch/lib");
    for argument in [own.as_str()].into_iter().chain(arguments.split('\t')) {
        println!("cargo::rustc-link-arg-bin=agoge-libtorch={argument}");
        println!("cargo::rustc-link-arg-tests={argument}");
    }
}
