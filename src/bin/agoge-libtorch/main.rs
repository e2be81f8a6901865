//! The whole program, linked to LibTorch. `agoge` hands it the commands that need that.

mod linked;

fn main() -> std::process::ExitCode {
    agoge_jobs::libtorch::install(&linked::Linked);
    agoge::main()
}
