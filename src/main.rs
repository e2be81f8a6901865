//! The program that people run. It starts at once, since it does not link LibTorch.

fn main() -> std::process::ExitCode {
    agoge::main()
}
