//! A child process, spoken to a line at a time. Nothing that it does can block the caller.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

use crate::player::Withdrawal;
use agoge_search::Stop;

/// A longer line is read as several.
const MAX_LINE_BYTES: u64 = 1 << 16;
const LINES_IN_TRANSIT: usize = 256;
const STOP_INTERVAL: Duration = Duration::from_millis(100);
const TIME_TO_QUIT: Duration = Duration::from_millis(200);
/// Where Debian puts chess engines. It is often left off the PATH.
const GAMES_FOLDER: &str = "/usr/games";

pub struct Process {
    child: Child,
    to: Sender<String>,
    from: Receiver<String>,
}

fn spawn(program: &Path, arguments: &[String]) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // In our group it would die of our Ctrl-C, and seem to have crashed.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn()
}

impl Process {
    pub fn start(command: &[String]) -> Result<Self, Withdrawal> {
        let (program, arguments) =
            command.split_first().ok_or(Withdrawal::Forfeits("names no program".to_owned()))?;
        let mut child = spawn(Path::new(program), arguments)
            .or_else(|error| match error.kind() {
                ErrorKind::NotFound if !program.contains('/') => {
                    spawn(&Path::new(GAMES_FOLDER).join(program), arguments)
                }
                _ => Err(error),
            })
            .map_err(|error| Withdrawal::Forfeits(format!("could not be started: {error}")))?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (to, outgoing) = mpsc::channel::<String>();
        thread::spawn(move || {
            outgoing.iter().try_for_each(|line| input.write_all(line.as_bytes()))
        });
        let (incoming, from) = mpsc::sync_channel(LINES_IN_TRANSIT);
        thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .is_ok_and(|bytes| bytes > 0)
                && incoming.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { child, to, from })
    }

    /// If the process has gone, the next read says so.
    pub fn send(&self, line: impl AsRef<str>) {
        let _ = self.to.send(format!("{}\n", line.as_ref()));
    }

    /// The next line, or `None` once the deadline has passed or a stop has fallen due.
    pub fn read(&self, deadline: Instant, stop: &Stop) -> Result<Option<String>, Withdrawal> {
        while let Some(left) =
            deadline.checked_duration_since(Instant::now()).filter(|_| !stop.is_due())
        {
            match self.from.recv_timeout(left.min(STOP_INTERVAL)) {
                Ok(line) => return Ok(Some(line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Withdrawal::Forfeits("crashed or quit".to_owned()));
                }
            }
        }
        Ok(None)
    }

    /// Reads until `wanted` makes something of a line. `awaited` says in words what that is.
    pub fn wait_for<T>(
        &self,
        awaited: &str,
        deadline: Instant,
        stop: &Stop,
        mut wanted: impl FnMut(&str) -> Result<Option<T>, Withdrawal>,
    ) -> Result<T, Withdrawal> {
        while let Some(line) = self.read(deadline, stop)? {
            if let Some(found) = wanted(&line)? {
                return Ok(found);
            }
        }
        Err(Withdrawal::Forfeits(format!("hung: {awaited} never came")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + TIME_TO_QUIT;
        while let Ok(Some(_)) = self.read(deadline, &Stop::default()) {}
        // The whole group, since the engine may be the child of a script.
        #[cfg(unix)]
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
