//! Records where LibTorch is, so that binaries find it with no environment variable.

fn main() {
    // torch-sys exports this to the crates that depend on it directly.
    let Ok(libraries) = std::env::var("DEP_TCH_LIBTORCH_LIB") else { return };
    let mut arguments = vec![format!("-Wl,-rpath,{libraries}")];
    println!("cargo::rustc-env=AGOGE_LIBTORCH={libraries}");
    let cuda = std::path::Path::new(&libraries).join("libtorch_cuda.so");
    if cuda.exists() {
        // It only registers itself, so a linker would drop it as unused, and no GPU would be found.
        arguments.push("-Wl,--push-state,--no-as-needed,-ltorch_cuda,--pop-state".to_owned());
        println!("cargo::rustc-env=AGOGE_LINKS_CUDA=1");
    }
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg={argument}"));
    println!("cargo::metadata=link_arguments={}", arguments.join("\t"));
}
