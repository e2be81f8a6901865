#!/usr/bin/env python3
"""Compares Agoge's reading of variants with Fairy-Stockfish's (pyffish 0.0.90).

pyffish plays seeded random games; Agoge replays them and must give the same legal moves and the
same result at every ply. Exit status: 0 if every variant agrees or is refused, 1 otherwise.

    scripts/compare_rules.py mygame.ini
    scripts/compare_rules.py --built-in --games 200 spartan
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

try:
    import pyffish
except ImportError:
    sys.exit("error: pyffish is missing: pip install pyffish==0.0.90")

ROOT = Path(__file__).resolve().parent.parent
HEADER = re.compile(r"^\[([^\]:\n]*)(?::([^\]\n]*))?\]", re.MULTILINE)
MOVE = re.compile(r"([a-l]\d+)([a-l]\d+)")
# pyffish ignores a section that has the name of one of its own variants.
PREFIX = "compared-"
AGREES, REFUSED, DIFFERS, UNCHECKED = "agrees", "refused", "DIFFERS", "UNCHECKED"
DRAW, PLAY_ON = "1/2-1/2", "*"
DEAD_REASONS = ("bare-kings", "insufficient-material")
# A pyffish call takes milliseconds, so games start short and double in length.
FIRST_GAME_PLIES, MOST_PLIES = 30, 600
SECONDS_A_GAME = 30


class Subject(NamedTuple):
    name: str
    agoge_name: str
    pyffish_name: str
    # Sections that pyffish must load first.
    config: str


class Verdict(NamedTuple):
    status: str
    detail: str
    positions: int = 0


class Ply(NamedTuple):
    moves: list[str]
    result: str


@dataclass
class Settings:
    agoge: str
    games: int
    seed: int

    def run(self, *args: str) -> subprocess.CompletedProcess[str]:
        command = [self.agoge, *args]
        return subprocess.run(
            command, check=False, capture_output=True, text=True, timeout=SECONDS_A_GAME
        )


def read_ini(path: Path) -> tuple[list[str], str]:
    """The names of a file's sections, and its text with each of them prefixed."""
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    names: list[str] = []

    def rename(header: re.Match[str]) -> str:
        name, parent = header[1].strip(), (header[2] or "").strip()
        inherits = f":{PREFIX if parent in names else ''}{parent}" if parent else ""
        names.append(name)
        return f"[{PREFIX}{name}{inherits}]"

    return names, HEADER.sub(rename, data.decode(encoding, errors="replace")) + "\n"


def file_subjects(path: Path) -> list[Subject]:
    names, config = read_ini(path)
    return [Subject(name, f"{path.resolve()}:{name}", PREFIX + name, config) for name in names]


def hides_information(built_in: str) -> bool:
    """By a key of its own, or of an ancestor's."""
    text = (ROOT / f"configs/{built_in}.ini").read_text(encoding="utf-8")
    parents = [parent for _, parent in HEADER.findall(text) if parent]
    hides = "\nsight = " in text or "\nhiddenRanks = " in text
    return hides or any(map(hides_information, parents))


def built_in_subjects(settings: Settings) -> Iterator[Subject]:
    for line in settings.run("variants").stdout.splitlines():
        name = line.split()[0]
        if name in pyffish.variants():
            yield Subject(name, name, name, "")
        elif not hides_information(name):  # pyffish hides nothing.
            yield Subject(name, name, PREFIX + name, read_ini(ROOT / f"configs/{name}.ini")[1])


def judge(variant: str, start: str, played: list[str]) -> Ply:
    """pyffish's moves and result. Mate outranks the draws that a player may claim."""
    moves = sorted(pyffish.legal_moves(variant, start, played))
    if moves:
        is_over, value = pyffish.is_optional_game_end(variant, start, played)
    else:
        is_over, value = True, pyffish.game_result(variant, start, played)
    if not is_over:
        return Ply(moves, PLAY_ON)
    white_moves = (start.split()[1:2] != ["b"]) == (len(played) % 2 == 0)
    return Ply(moves, DRAW if value == 0 else "1-0" if (value > 0) == white_moves else "0-1")


def random_game(variant: str, number: int, rng: random.Random) -> tuple[list[str], list[Ply]]:
    start = pyffish.start_fen(variant)
    length = min(FIRST_GAME_PLIES << number, MOST_PLIES)
    # Random play seldom repeats a position, so some games end by taking moves back.
    dithers_from = rng.randrange(length // 2) if number % 4 == 0 else length
    played: list[str] = []
    plies = [judge(variant, start, played)]
    while plies[-1].result == PLAY_ON and len(played) < length:
        last = MOVE.fullmatch(played[-2]) if len(played) > dithers_from + 1 else None
        back = last[2] + last[1] if last else ""
        played.append(back if back in plies[-1].moves else rng.choice(plies[-1].moves))
        plies.append(judge(variant, start, played))
    return played, plies


def is_fairly_dead(fen: str, rest: list[Ply]) -> bool:
    """pyffish plays on where nobody can win. Agoge may call that a draw only with three pieces
    or fewer, none in hand, and if pyffish's game goes on to no decision."""
    board, _, hands = fen.split()[0].partition("[")
    few = sum(map(str.isalpha, board)) <= 3 and not any(map(str.isalpha, hands))
    return few and all(ply.result in (PLAY_ON, DRAW) for ply in rest)


def difference(settings: Settings, name: str, played: list[str], plies: list[Ply]) -> str | None:
    def trace(moves: list[str]) -> subprocess.CompletedProcess[str]:
        return settings.run("inspect", name, "--trace", "--json", "--moves", " ".join(moves))

    answer = trace(played)
    rejected = re.search(r"move (\d+) of --moves", answer.stderr)
    if rejected:
        answer = trace(played[: int(rejected[1]) - 1])
    seen = [json.loads(line) for line in answer.stdout.splitlines()]
    for index, (ours, theirs) in enumerate(zip(seen, plies)):
        dead = ours["reason"] in DEAD_REASONS and is_fairly_dead(ours["fen"], plies[index:])
        if sorted(ours["moves"]) != theirs.moves:
            extra = Counter(ours["moves"]) - Counter(theirs.moves)
            missing = Counter(theirs.moves) - Counter(ours["moves"])
            cause = f"only Agoge has {sorted(extra)}, only pyffish has {sorted(missing)}"
        elif ours["result"] != theirs.result and not dead:
            cause = f"Agoge says {ours['result']} ({ours['reason']}), pyffish {theirs.result}"
        else:
            continue
        return f"{cause}\n    in {ours['fen']}\n    after {' '.join(played[:index]) or 'no move'}"
    return None if len(seen) == len(plies) else f"Agoge failed: {answer.stderr.strip()}"


def compare(settings: Settings, subject: Subject) -> Verdict:
    loaded = settings.run("inspect", subject.agoge_name)
    if loaded.returncode == 2:
        return Verdict(REFUSED, "; ".join(re.findall(r"^error: (.*)", loaded.stderr, re.MULTILINE)))
    if subject.config:
        pyffish.load_variant_config(subject.config)
    if subject.pyffish_name not in pyffish.variants():
        return Verdict(UNCHECKED, "pyffish does not load it")
    rng = random.Random(f"{settings.seed} {subject.name}")
    positions = 0
    for number in range(settings.games):
        played, plies = random_game(subject.pyffish_name, number, rng)
        found = difference(settings, subject.agoge_name, played, plies)
        if found:
            return Verdict(DIFFERS, found)
        positions += len(plies)
    return Verdict(AGREES, f"{positions} positions", positions)


def child(settings: Settings, subject: Subject, parent: Connection) -> None:
    # pyffish complains on standard error about sections other than the one in hand.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    try:
        parent.send(compare(settings, subject))
    except (OSError, ValueError, SystemError, subprocess.SubprocessError) as error:
        parent.send(Verdict(UNCHECKED, repr(error)))


def compare_all(
    settings: Settings, subjects: list[Subject], jobs: int
) -> Iterator[tuple[str, Verdict]]:
    """A process for each variant, since pyffish crashes or hangs on some."""
    context = multiprocessing.get_context("fork")
    waiting = subjects[::-1]
    running: dict[Connection, tuple[str, BaseProcess, float]] = {}
    while waiting or running:
        while waiting and len(running) < jobs:
            subject = waiting.pop()
            reader, writer = context.Pipe(duplex=False)
            started = context.Process(target=child, args=(settings, subject, writer), daemon=True)
            started.start()
            writer.close()
            deadline = time.monotonic() + SECONDS_A_GAME * settings.games
            running[reader] = (subject.name, started, deadline)
        ready = wait(list(running), timeout=1)
        for reader, (name, process, deadline) in list(running.items()):
            if reader not in ready and time.monotonic() < deadline:
                continue
            try:
                verdict = reader.recv() if reader in ready else Verdict(UNCHECKED, "pyffish hung")
            except EOFError:
                verdict = Verdict(UNCHECKED, "pyffish crashed")
            process.kill()
            process.join()
            del running[reader]
            yield name, verdict


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", metavar="FILE.ini [NAME]", help="default: every NAME")
    parser.add_argument("--built-in", action="store_true", help="the catalogue, in place of a file")
    parser.add_argument("--agoge", default=str(ROOT / "target/release/agoge"), metavar="PATH")
    parser.add_argument("--games", type=int, default=10, help="for each variant (default: 10)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="default: all cores")
    args = parser.parse_intermixed_args()
    if args.games < 1 or args.jobs < 1:
        parser.error("--games and --jobs are at least 1")
    if not args.built_in and not args.words:
        parser.error("give a rules file, or --built-in")
    settings = Settings(args.agoge, args.games, args.seed)
    names = args.words if args.built_in else args.words[1:]
    try:
        settings.run("--version")
        found = built_in_subjects(settings) if args.built_in else file_subjects(Path(args.words[0]))
        subjects = [subject for subject in found if not names or subject.name in names]
    except OSError as error:
        parser.error(str(error))
    unknown = sorted(set(names) - {subject.name for subject in subjects})
    if unknown or not subjects:
        parser.error(f"no variant is named {', '.join(unknown)}" if unknown else "no variants")

    counts: Counter[str] = Counter()
    positions = 0
    for name, verdict in compare_all(settings, subjects, args.jobs):
        print(f"{name}: {verdict.status} ({verdict.detail})", flush=True)
        counts[verdict.status] += 1
        positions += verdict.positions
    print(
        f"{len(subjects)} variants: {counts[AGREES]} agree ({args.games} games each, "
        f"{positions} positions), {counts[REFUSED]} refused, {counts[DIFFERS]} differ, "
        f"{counts[UNCHECKED]} unchecked"
    )
    return 1 if counts[DIFFERS] or counts[UNCHECKED] else 0


if __name__ == "__main__":
    sys.exit(main())
