//! A standard output that was closed before the program began, as by `>&-`.

use std::io;

use rustix::stdio;

// Rust's own start-up would put /dev/null there, and all the results would be lost unnoticed. A pipe
// that nobody reads makes each write fail instead.
#[ctor::ctor]
fn break_it_if_closed() {
    if rustix::io::fcntl_getfd(stdio::stdout()).is_err()
        && let Ok((reader, writer)) = io::pipe()
    {
        // The reader may itself have been given the number of standard output.
        drop(reader);
        let _ = stdio::dup2_stdout(&writer);
        std::mem::forget(writer);
    }
}
