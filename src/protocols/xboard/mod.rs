//! The engine's side of the XBoard protocol, version 2.

mod betza;
mod lineup;
mod setup;
mod spelling;
mod time_control;

use std::time::Duration;

use agoge_engine::{Color, Outcome, Payoff, Reason};
use agoge_net::centipawns;
use setup::{Introduction, introduce};
use spelling::{PASS, Spelling};
use time_control::TimeControl;

use super::analyser::{Analysis, Limits};
use super::queue::{CommandQueue, Urgency};
use super::{Analyser, MAX_LINES, MAX_THREADS, NAME, say, usual_variant};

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
/// How long an engine that has lost by its own move is given to say so.
const TIME_TO_CONCEDE: Duration = Duration::from_millis(300);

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
    /// Whether the last variant, or the last position, was refused. The game that the engine holds is
    /// then not the GUI's.
    lacks_variant: bool,
    lacks_position: bool,
}

pub fn run(analysers: &mut [Box<dyn Analyser + '_>], queue: &mut CommandQueue, limits: Limits) {
    let mut conversation = Conversation {
        variants: analysers.iter().map(|analyser| introduce(analyser.variant())).collect(),
        chosen: usual_variant(analysers),
        analysers,
        mode: Mode::Playing(Color::Black),
        time_control: TimeControl::default(),
        limits,
        shows_thinking: false,
        faces_a_computer: false,
        lacks_variant: false,
        lacks_position: false,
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
    fn has_a_game(&self) -> bool {
        !self.lacks_variant && !self.lacks_position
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
                self.choose(usual_variant(self.analysers))?;
                (self.time_control.depth, self.faces_a_computer) = (None, false);
                if self.mode != Mode::Analysing {
                    self.mode = Mode::Playing(Color::Black);
                }
            }
            "variant" => {
                let found = self
                    .variants
                    .iter()
                    .position(|known| known.names.iter().any(|name| name == rest));
                self.lacks_variant = true;
                self.choose(found.ok_or_else(|| fault("unsupported variant"))?)?;
                self.variants[self.chosen].lines.iter().for_each(say);
            }
            "setboard" => {
                let is_start = self.variants[self.chosen].is_echo_of_start(rest);
                let set = analyser.set_game((!is_start).then_some(rest), &[]);
                self.lacks_position = set.is_err();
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
        let names: Vec<&str> =
            self.variants.iter().flat_map(|known| &known.names).map(String::as_str).collect();
        say(format_args!(
            "feature myname=\"{NAME}\" variants=\"{}\" setboard=1 usermove=1 ping=1 playother=1\n\
             feature sigint=0 sigterm=0 colors=0 analyze=1 smp=1 nps=1 draw=0\n\
             feature option=\"MultiPV -spin 1 1 {MAX_LINES}\" option=\"Variety -check 0\"\n\
             feature done=1",
            names.join(",")
        ));
    }

    fn choose(&mut self, variant: usize) -> Result<(), String> {
        (self.chosen, self.lacks_variant, self.lacks_position) = (variant, false, false);
        self.analysers[variant].forget();
        self.analysers[variant].set_game(self.variants[variant].start, &[])
    }

    fn take_move(&mut self, text: &str) -> Result<(), String> {
        let illegal = || format!("Illegal move: {text}");
        if !self.has_a_game() {
            return Err(illegal());
        }
        let analyser = &mut self.analysers[self.chosen];
        let mv = self.variants[self.chosen].spelling.read(text, &analyser.legal_moves());
        analyser.play(&mv).map_err(|_| illegal())
    }

    fn take_turn(&mut self, queue: &mut CommandQueue) {
        let (us, is_analysing) =
            (self.analysers[self.chosen].mover(), self.mode == Mode::Analysing);
        if !self.has_a_game() || !is_analysing && self.mode != Mode::Playing(us) {
            return;
        }
        let (analyser, spelling) =
            (&mut self.analysers[self.chosen], &self.variants[self.chosen].spelling);
        let faces_a_computer = self.faces_a_computer;
        // XBoard forfeits an engine that claims a draw or a win which it cannot see. So between engines a
        // draw is agreed, and the loser announces a win.
        let is_offer = |outcome: Outcome| {
            outcome.is_draw() && (faces_a_computer || outcome.reason != Reason::Stalemate)
        };
        let is_boast = |outcome: Outcome| faces_a_computer && outcome.payoff(us) == Payoff::Win;
        match analyser.outcome().filter(|_| !is_analysing) {
            Some(outcome) if is_offer(outcome) => say("offer draw"),
            Some(outcome) => {
                if is_boast(outcome) {
                    std::thread::sleep(TIME_TO_CONCEDE);
                }
                return announce(outcome);
            }
            None => {}
        }
        let (mut limits, legal) = (self.limits.clone(), analyser.legal_moves());
        if !is_analysing {
            let followed = legal.iter().filter(|legal| spelling.can_follow(legal));
            if followed.clone().count() < legal.len() {
                limits.moves = followed.map(|legal| legal.uci.clone()).collect();
            }
            self.time_control.limit(&mut limits, analyser.plies() / 2);
        }
        let shows_thinking = self.shows_thinking || is_analysing;
        let report = |analysis: &Analysis| {
            if shows_thinking {
                report(analysis, spelling);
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
        let (line, was_interrupted) =
            queue.during(is_analysing, |stop| analyser.think(&limits, stop, &report), triage);
        let best = legal.iter().find(|legal| line.first() == Some(&legal.uci));
        let Some(best) = best
            .filter(|best| !was_interrupted && !is_analysing && analyser.play(&best.uci).is_ok())
        else {
            return;
        };
        let outcome = analyser.outcome();
        if outcome.is_some_and(is_offer) {
            say("offer draw");
        }
        spelling.legs(best).iter().for_each(|leg| say(format_args!("move {leg}")));
        if let Some(outcome) = outcome.filter(|&end| !is_offer(end) && !is_boast(end)) {
            announce(outcome);
        }
    }
}

fn looks_like_a_move(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || word.starts_with("O-O") || word == PASS
}

fn announce(outcome: Outcome) {
    say(format_args!("{} {{{}}}", outcome.result(), outcome.sentence()));
}

fn report(analysis: &Analysis, spelling: &Spelling) {
    // The last line printed is taken for the best.
    for variation in analysis.variations.iter().rev() {
        let mate = variation.mate.map(|moves| moves + moves.signum() * MATE_SCORE);
        let score = mate.unwrap_or(centipawns(variation.evaluation.value));
        let moves: Vec<String> = variation.moves.iter().map(|mv| spelling.plainly(mv)).collect();
        let (centiseconds, nodes) = (analysis.time.as_millis() / 10, analysis.simulations);
        say(format_args!(
            "{} {score} {centiseconds} {nodes} {}",
            analysis.depth_of(variation),
            moves.join(" ")
        ));
    }
}
