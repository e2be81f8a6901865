//! Lets the binary find LibTorch with no environment variable. `trainer/build.rs` says where it is.

fn main() {
    let Ok(arguments) = std::env::var("DEP_AGOGE_TRAINER_LINK_ARGUMENTS") else { return };
    // An archive's own libraries come first, wherever it has been unpacked.
    let is_mac = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos");
    let here = if is_mac { "@executable_path" } else { "$ORIGIN" };
    println!("cargo::rustc-link-arg=-Wl,-rpath,{here}/../lib/agoge/torch/lib");
    arguments.split('\t').for_each(|argument| println!("cargo::rustc-link-arg={argument}"));
}
