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

/// The longest line that is read whole. A longer one is read as several.
const MAX_LINE_BYTES: u64 = 1 << 16;
/// The most lines of output that are buffered before the engine has to wait.
const LINES_IN_TRANSIT: usize = 256;
/// How often a read checks for a stop.
const STOP_INTERVAL: Duration = Duration::from_millis(100);
/// How long an engine has to obey `quit` before it is killed.
const TIME_TO_QUIT: Duration = Duration::from_millis(200);
/// Where Debian puts chess engines. It is often left off the PATH.
const GAMES_FOLDER: &str = "/usr/games";

/// A running engine. Threads do its reading and writing, and it is killed when this is dropped.
pub struct Process {
    child: Child,
    to: Sender<String>,
    from: Receiver<String>,
}

fn spawn(program: &Path, arguments: &[String]) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // The engine gets its own process group. In ours it would die of our Ctrl-C, and seem to have
    // crashed.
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

    /// Sends a line without waiting. If the process has gone, the next read reports it.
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

    /// Reads lines until `wanted` gives a value for one. `awaited` names that line for the error
    /// message.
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
        // Kill the whole group, since the engine may be the child of a script.
        #[cfg(unix)]
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
