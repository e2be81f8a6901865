//! The queue of the GUI's commands, which are read even while a search runs.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use agoge_search::Stop;

use crate::lines::read_line;

/// The longest command. It has room for a game of several thousand plies.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 1 << 12;

enum Event {
    Line(String),
    InputEnded,
    WorkEnded,
}

/// What a command means for the search that is under way.
pub enum Urgency {
    /// It has been dealt with.
    Done,
    /// It waits for the search to end.
    Later,
    /// The search is to end now.
    Finish,
    /// The search is to end, and then the command is carried out.
    Interrupt,
}

/// The lines of standard input, which a thread of its own reads.
pub struct CommandQueue {
    events: (SyncSender<Event>, Receiver<Event>),
    waiting: VecDeque<String>,
    has_ended: bool,
}

impl CommandQueue {
    pub fn open() -> Self {
        let events = mpsc::sync_channel(16);
        let sender = events.0.clone();
        thread::spawn(move || {
            while let Ok(Some(line)) = read_line(&mut io::stdin().lock(), MAX_LINE_BYTES) {
                let _ = sender.send(Event::Line(line));
            }
            let _ = sender.send(Event::InputEnded);
        });
        Self { events, waiting: VecDeque::new(), has_ended: false }
    }

    pub fn next(&mut self) -> Option<String> {
        if self.waiting.is_empty() && !self.has_ended {
            match self.events.1.recv() {
                Ok(Event::Line(line)) => return Some(line),
                _ => self.has_ended = true,
            }
        }
        self.waiting.pop_front()
    }

    pub fn put_back(&mut self, line: String) {
        self.waiting.push_front(line);
    }

    /// Does `work` on another thread, and meanwhile asks `triage` about each command. Work that is
    /// `endless` is stopped when the input ends. Also says whether a command interrupted it.
    pub fn during<T: Send>(
        &mut self,
        endless: bool,
        work: impl FnOnce(&Stop) -> T + Send,
        mut triage: impl FnMut(&str) -> Urgency,
    ) -> (T, bool) {
        /// Announces the end of the work when dropped, and so even if the work panics.
        struct EndSignal(SyncSender<Event>);
        impl Drop for EndSignal {
            fn drop(&mut self) {
                let _ = self.0.send(Event::WorkEnded);
            }
        }
        let (stop, end_signal) = (&Stop::default(), EndSignal(self.events.0.clone()));
        let (mut unheard, mut was_interrupted) = (std::mem::take(&mut self.waiting), false);
        let done = thread::scope(|scope| {
            let worker = scope.spawn(move || {
                let _end_signal = end_signal;
                work(stop)
            });
            loop {
                if endless && self.has_ended && unheard.is_empty() {
                    stop.request();
                }
                let line = match unheard
                    .pop_front()
                    .map(Event::Line)
                    .or_else(|| self.events.1.recv().ok())
                {
                    Some(Event::Line(line)) => line,
                    Some(Event::InputEnded) => {
                        self.has_ended = true;
                        continue;
                    }
                    _ => break worker.join(),
                };
                // What follows a stop is meant for the next search.
                let urgency = if stop.was_requested() { Urgency::Later } else { triage(&line) };
                if matches!(urgency, Urgency::Finish | Urgency::Interrupt) {
                    stop.request();
                }
                was_interrupted |= matches!(urgency, Urgency::Interrupt);
                if matches!(urgency, Urgency::Later | Urgency::Interrupt) {
                    self.waiting.push_back(line);
                    self.waiting.truncate(MAX_WAITING_LINES);
                }
            }
        });
        (done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), was_interrupted)
    }
}
