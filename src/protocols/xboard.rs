//! The engine's side of the XBoard protocol, version 2.

use agoge_arena::external::shift_ranks;
use agoge_engine::{Color, Outcome, Reason};
use agoge_net::centipawns;

use super::analyser::{Analysis, Limits};
use super::queue::{CommandQueue, Urgency};
use super::setup::{Introduction, introduce};
use super::time_control::TimeControl;
use super::{Analyser, MAX_LINES, MAX_THREADS, NAME, say};

/// Commands that need nothing done. Any other unknown word gets the protocol's error.
const IGNORED: [&str; 18] = [
    "", "xboard", "accepted", "rejected", "random", "hard", "easy", "otim", "name", "rating",
    "ics", "memory", "draw", "hint", "bk", "?", ".", "egtpath",
];
/// Commands after which a search under way is of no use.
const INTERRUPTING: [&str; 11] = [
    "new", "quit", "force", "result", "undo", "remove", "setboard", "usermove", "exit", "variant",
    "analyze",
];
/// XBoard reads a score of this plus N as a mate in N moves.
const MATE_SCORE: i32 = 100_000;
const PASS: &str = "@@@@";

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Watching,
    Playing(Color),
    Analysing,
}

/// The state that the GUI's commands have set.
struct Conversation<'s, 'a> {
    analysers: &'s mut [Box<dyn Analyser + 'a>],
    variants: Vec<Introduction>,
    chosen: usize,
    mode: Mode,
    time_control: TimeControl,
    limits: Limits,
    shows_thinking: bool,
    /// Whether the opponent is an engine too.
    faces_a_computer: bool,
}

pub fn run(analysers: &mut [Box<dyn Analyser + '_>], queue: &mut CommandQueue, threads: usize) {
    let mut conversation = Conversation {
        variants: analysers.iter().map(|analyser| introduce(analyser.variant())).collect(),
        analysers,
        chosen: 0,
        mode: Mode::Playing(Color::Black),
        time_control: TimeControl::default(),
        limits: Limits { threads, lines: 1, ..Limits::default() },
        shows_thinking: false,
        faces_a_computer: false,
    };
    while let Some(line) = queue.next() {
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        if command == "quit" {
            return;
        }
        let is_cue = conversation.obey(command, rest.trim()).map_err(say).unwrap_or(false);
        if is_cue || conversation.mode == Mode::Analysing {
            conversation.take_turn(queue);
        }
    }
}

impl Conversation<'_, '_> {
    fn ranks(&self) -> u8 {
        self.analysers[self.chosen].variant().definition().board().ranks
    }

    /// Carries out a command, and says whether it may now be the engine's turn. An error is the
    /// line to send back.
    fn obey(&mut self, command: &str, rest: &str) -> Result<bool, String> {
        let fault =
            |kind: &str| format!("Error ({kind}): {}", format!("{command} {rest}").trim_end());
        let unreadable = || fault("bad argument");
        let analyser = &mut self.analysers[self.chosen];
        match command {
            "protover" => self.list_features(),
            "ping" => say(format_args!("pong {rest}")),
            "new" => {
                self.choose(
                    self.variants.iter().position(|known| known.name == "normal").unwrap_or(0),
                )?;
                (self.time_control.depth, self.faces_a_computer) = (None, false);
                if self.mode != Mode::Analysing {
                    self.mode = Mode::Playing(Color::Black);
                }
            }
            "variant" => {
                let found = self.variants.iter().position(|known| known.name == rest);
                self.choose(found.ok_or_else(|| fault("unsupported variant"))?)?;
                self.variants[self.chosen].lines.iter().for_each(say);
            }
            "setboard" => {
                let set = analyser.set_game(Some(rest), &[]);
                set.map_err(|cause| format!("tellusererror Illegal position: {cause}"))?;
            }
            "force" | "result" | "exit" => self.mode = Mode::Watching,
            "analyze" => self.mode = Mode::Analysing,
            "playother" => self.mode = Mode::Playing(!analyser.mover()),
            "go" => {
                self.mode = Mode::Playing(analyser.mover());
                return Ok(true);
            }
            "undo" => analyser.take_back(1),
            "remove" => analyser.take_back(2),
            "post" | "nopost" => self.shows_thinking = command == "post",
            "computer" => self.faces_a_computer = true,
            "level" | "st" | "sd" | "nps" | "time" => {
                self.time_control.set(command, rest).ok_or_else(unreadable)?
            }
            "cores" => {
                self.limits.threads =
                    rest.parse::<usize>().map_err(|_| unreadable())?.clamp(1, MAX_THREADS)
            }
            "option" => {
                match rest.split_once('=').map(|(name, value)| (name, value.parse::<usize>())) {
                    Some(("MultiPV", Ok(lines))) => self.limits.lines = lines.clamp(1, MAX_LINES),
                    Some(("Variety", Ok(switch))) => self.limits.varies = switch != 0,
                    _ => return Err(unreadable()),
                }
            }
            "usermove" => return self.take_move(rest).map(|()| true),
            _ if IGNORED.contains(&command) => {}
            _ if rest.is_empty() && looks_like_a_move(command) => {
                return self.take_move(command).map(|()| true);
            }
            _ => return Err(fault("unknown command")),
        }
        Ok(false)
    }

    fn list_features(&self) {
        let names: Vec<&str> = self.variants.iter().map(|known| known.name.as_str()).collect();
        say(format_args!(
            "feature myname=\"{NAME}\" variants=\"{}\" setboard=1 usermove=1 ping=1 playother=1\n\
             feature sigint=0 sigterm=0 colors=0 analyze=1 smp=1 nps=1 draw=0\n\
             feature option=\"MultiPV -spin 1 1 {MAX_LINES}\" option=\"Variety -check 0\"\n\
             feature done=1",
            names.join(",")
        ));
    }

    fn choose(&mut self, variant: usize) -> Result<(), String> {
        self.chosen = variant;
        self.analysers[variant].forget();
        self.analysers[variant].set_game(None, &[])
    }

    fn take_move(&mut self, text: &str) -> Result<(), String> {
        // A closing `=` declines a promotion.
        let mv = shift_ranks(text.trim_end_matches('='), self.ranks(), 1);
        let played = self.analysers[self.chosen].play(if text == PASS { "--" } else { &mv });
        played.map_err(|_| format!("Illegal move: {text}"))
    }

    fn take_turn(&mut self, queue: &mut CommandQueue) {
        let (ranks, is_analysing) = (self.ranks(), self.mode == Mode::Analysing);
        let analyser = &mut self.analysers[self.chosen];
        if !is_analysing && self.mode != Mode::Playing(analyser.mover()) {
            return;
        }
        match analyser.outcome().filter(|_| !is_analysing) {
            Some(outcome) if is_claim(outcome) => say("offer draw"),
            Some(outcome) => return announce(outcome),
            None => {}
        }
        let mut limits = self.limits.clone();
        if !is_analysing {
            self.time_control.limit(&mut limits, analyser.plies() / 2);
        }
        let shows_thinking = self.shows_thinking || is_analysing;
        let report = |analysis: &Analysis| {
            if shows_thinking {
                report(analysis, ranks);
            }
        };
        let triage = |line: &str| match line.split_whitespace().next().unwrap_or_default() {
            "?" if !is_analysing => Urgency::Finish,
            "ping" if is_analysing => {
                say(line.replacen("ping", "pong", 1));
                Urgency::Done
            }
            word if IGNORED.contains(&word) => Urgency::Done,
            word if is_analysing || INTERRUPTING.contains(&word) => Urgency::Interrupt,
            _ => Urgency::Later,
        };
        let (mv, was_interrupted) =
            queue.during(is_analysing, |stop| analyser.think(&limits, stop, &report), triage);
        let Some(mv) =
            mv.filter(|mv| !was_interrupted && !is_analysing && analyser.play(mv).is_ok())
        else {
            return;
        };
        let outcome = analyser.outcome();
        if outcome.is_some_and(is_claim) {
            say("offer draw");
        }
        say(format_args!("move {}", spell(&mv, ranks)));
        // XBoard forfeits an engine that claims a win which it cannot see. A losing engine says so itself.
        let is_plain =
            |outcome: &Outcome| matches!(outcome.reason, Reason::Checkmate | Reason::Stalemate);
        if let Some(outcome) =
            outcome.filter(|&end| !is_claim(end) && (is_plain(&end) || !self.faces_a_computer))
        {
            announce(outcome);
        }
    }
}

fn looks_like_a_move(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || word.starts_with("O-O") || word == PASS
}

/// Whether an outcome is a draw that must be claimed. If XBoard does not agree, play goes on.
fn is_claim(outcome: Outcome) -> bool {
    outcome.is_draw() && outcome.reason != Reason::Stalemate
}

fn announce(outcome: Outcome) {
    say(format_args!("{} {{{}}}", outcome.result(), outcome.sentence()));
}

fn spell(mv: &str, ranks: u8) -> String {
    let (from, to) = mv.split_at(mv.len() / 2);
    if from == to { PASS.to_owned() } else { shift_ranks(mv, ranks, -1) }
}

fn report(analysis: &Analysis, ranks: u8) {
    // The last line printed is taken for the best.
    for variation in analysis.variations.iter().rev() {
        let mate = variation.mate.map(|moves| moves + moves.signum() * MATE_SCORE);
        let score = mate.unwrap_or(centipawns(variation.evaluation.value));
        let moves: Vec<String> = variation.moves.iter().map(|mv| spell(mv, ranks)).collect();
        let (centiseconds, nodes) = (analysis.time.as_millis() / 10, analysis.simulations);
        say(format_args!("{} {score} {centiseconds} {nodes} {}", moves.len(), moves.join(" ")));
    }
}
