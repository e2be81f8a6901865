//! Lets the binary find LibTorch with no environment variable. `trainer/build.rs` says where it is.

fn main() {
    if let Ok(libraries) = std::env::var("DEP_AGOGE_TRAINER_LIBTORCH") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    }
}
