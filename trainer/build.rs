//! Records where LibTorch is, so that binaries find it with no environment variable.

fn main() {
    // torch-sys exports this to the crates that depend on it directly.
    if let Ok(libraries) = std::env::var("DEP_TCH_LIBTORCH_LIB") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
        println!("cargo::metadata=libtorch={libraries}");
    }
}
