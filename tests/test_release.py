"""What the first release promised, held against the program from outside.

The files in `pins/` were recorded from that release. Flags and keys may be added but never
removed, and stored or seeded games never change. `stored/README.md` says how to record them.
"""

import hashlib
import http.client
import json
import os
import re
import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from harness import AGOGE, ROOT, output_of, start_server, temporary_folder, wait_for
from pyarrow import parquet

PINS = ROOT / "tests/pins"
STORED = ROOT / "tests/stored"
IS_RECORDING = "AGOGE_RECORD_PINS" in os.environ
RUNS = ["sparse", "resnet", "officers", "spartan", "shogi", "drops", "fog", "tolstoy"]
RATED = ["spartan", "fog", "tolstoy"]
SEEDED = "--seed 1 --threads 1"
GAME_KEYS = ["game", "variant", "white", "black", "start", "moves", "result", "reason", "views"]
JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
JSON_TYPES |= {list: "list", dict: "object"}

MATCHES = [
    "./spartan --against untrained --nodes 30",
    "./spartan --against greedy --level 2",
    "./shogi --against random --nodes 4",
    "./drops --against ./drops --nodes 30 --against-nodes 1",
    "./fog --against belief --nodes 40",
    "./tolstoy --against greedy",
    "./officers --against untrained",
    "untrained --against greedy --variant capahouse --nodes 8",
    "greedy --against random --variant chess",
    "greedy --against random --variant dark",
    "greedy --against random --variant staff",
    "untrained --against random --variant contacts",
]
EXPORTS = [
    "./spartan --nodes 20",
    "./spartan --level 1,2",
    "./drops --nodes 20",
    "./resnet --nodes 20",
    "./fog --nodes 30 --views",
    "./tolstoy",
]


def each(function, items):
    """Most of a short command's time goes to loading LibTorch, so several are run at once."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def shape(path, value):
    """A fact for each key under `value`, and one for its type unless it is null."""
    facts = {path}
    if value is not None:
        facts.add(f"{path}: {JSON_TYPES[type(value)]}")
    if isinstance(value, dict):
        for key, inner in value.items():
            # The tree of openings has the same keys at every depth.
            facts |= shape(f"{path}.{key}", [] if key == "replies" else inner)
    elif isinstance(value, list):
        for inner in value:
            facts |= shape(f"{path}[]", inner)
    return facts


def essence(game):
    """The keys of an exported game that the release had, less its evaluations."""
    staff = [
        [
            turn["officer"],
            [[r["officer"], r["text"], r["ply"], r["is_false"]] for r in turn["reports"]],
        ]
        for turn in game.get("staff", [])
    ]
    return [*(game.get(key) for key in GAME_KEYS), staff]


def evaluations(game):
    return [None if value is None else round(value, 2) for value in game.get("evals", [])]


def move_texts(pgn):
    """Each game's moves and result on one line, without tags, comments or move numbers."""
    games = re.split(r"(?:^\[\w+ \".*\n)+", pgn, flags=re.MULTILINE)[1:]
    return [" ".join(re.sub(r"\{[^}]*\}|\d+\.+", " ", game).split()) for game in games]


def entries(help_text, heading):
    """The entries of one section of a help page, each on one line."""
    section = re.search(rf"^{heading}:\n(.*?)(?=^\S|\Z)", help_text, re.MULTILINE | re.DOTALL)
    parts = re.split(r"^ {2,6}(?=\S)", section[1], flags=re.MULTILINE) if section else []
    return [" ".join(part.split()) for part in parts if part.strip()]


def choices(entry):
    """The default and the possible values of a flag or an argument."""
    # A default that is given in words may be reworded, so only a number at its head is kept.
    defaults = re.findall(r"\[default: ([^\s\]]+(?=\])|\d+(?:,\d+)*)", entry)
    facts = [f"default {value}" for value in defaults]
    for values in re.findall(r"\[possible values: ([^]]+)\]", entry):
        facts += [f"takes {value}" for value in values.split(", ")]
    return facts


class Pinned(unittest.TestCase):
    maxDiff = None

    def pinned(self, name, lines):
        if IS_RECORDING:
            (PINS / name).write_text("".join(f"{line}\n" for line in lines))
        pinned = (PINS / name).read_text().splitlines()
        self.assertTrue(pinned, name)
        return pinned

    def assert_same(self, name, lines):
        self.assertEqual(lines, self.pinned(name, lines), name)

    def assert_none_lost(self, name, facts):
        implied = {fact.rpartition(": ")[0] for fact in facts}
        lost = set(self.pinned(name, sorted(facts - implied))) - facts
        self.assertEqual(sorted(lost), [], f"these lines of {name} no longer hold")


class Commands(Pinned):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        for run in RUNS:
            shutil.copytree(STORED / run, cls.folder / run)
        cls.stored_games = dict(zip(RUNS, each(lambda run: cls.games(f"./{run} --training"), RUNS)))

    @classmethod
    def agoge(cls, arguments):
        return output_of([AGOGE, *arguments.split()], cwd=cls.folder)

    def json(self, arguments):
        return json.loads(self.agoge(f"{arguments} --json"))

    @classmethod
    def games(cls, arguments):
        lines = cls.agoge(f"export {arguments} --out - --format jsonl {SEEDED}").splitlines()
        return [json.loads(line) for line in lines]

    def copy(self, run):
        """For a test that changes a run."""
        return shutil.copytree(STORED / run, temporary_folder(type(self)) / run)

    def flags_of(self, command):
        text, facts = self.agoge(f"{command} -h"), set()
        names = {entry.split()[0] for entry in entries(text, "Commands")} - {"help"}
        facts.update(*each(lambda name: self.flags_of(f"{command} {name}".strip()), names))
        arguments = entries(text, "Arguments")
        for number, entry in enumerate(arguments, 1):
            name = entry.split()[0]
            traits = ["may be left out"] * name.startswith("[") + ["repeats"] * name.endswith("...")
            facts |= {f"argument {number}"}
            facts |= {f"argument {number}: {fact}" for fact in traits + choices(entry)}
        for entry in entries(text, "Options"):
            short, flag, value = re.match(r"(?:(-\w), )?(--[\w-]+)( <)?", entry).groups()
            traits = ["has a value" if value else "is a switch"] + [f"or {short}"] * bool(short)
            usage = re.search(r"^Usage:.*", text, re.MULTILINE)[0].split()
            traits += ["may be left out"] * (flag not in usage and bool(value))
            facts |= {f"{flag}: {fact}" for fact in traits + choices(entry)}
        prefix = f"agoge {command}".strip()
        return {fact if fact.startswith("agoge") else f"{prefix} {fact}" for fact in facts}

    def test_commands_keep_their_flags_and_defaults(self):
        self.assert_none_lost("flags.txt", self.flags_of(""))

    def test_built_in_variants_keep_their_names(self):
        names = {line.split()[0] for line in self.agoge("variants").splitlines() if line.strip()}
        self.assert_none_lost("variants.txt", names)

    def test_a_new_run_keeps_its_settings_and_its_files(self):
        self.agoge(f"train {STORED}/sparse/rules.ini --games 2 --out new {SEEDED}")
        run = self.folder / "new"
        keys = re.findall(r"^(\w+) = ", (run / "settings.toml").read_text(), re.MULTILINE)
        paths = [re.sub(r"\d+", "N", str(path.relative_to(run))) for path in run.rglob("*")]
        facts = {f"setting {key}" for key in keys} | {f"path {path}" for path in paths}
        self.assert_none_lost("run.txt", facts)

    def test_commands_keep_their_json_keys(self):
        commands = [
            "bench ./sparse",
            "bench ./resnet --net resnet --device cpu",
            f"match ./sparse --against untrained --games 40 --nodes 1 {SEEDED}",
            f"match ./sparse --against random --nodes 1 --games 400 --sprt 0,200 {SEEDED}",
            "inspect fog --moves e4",
            "levels ./spartan --up-to 2 --threads 1",
            "compare ./spartan ./fog",
            "doctor",
        ]
        facts = set().union(*each(lambda line: shape(line.split()[0], self.json(line)), commands))
        for line in self.agoge("inspect chess --moves e4 --trace --json").splitlines():
            facts |= shape("inspect", json.loads(line))
        # Whether there is advice depends on the machine.
        facts -= {fact for fact in facts if re.fullmatch(r"doctor\.\w+\.advice: \w+", fact)}
        self.assert_none_lost("command-keys.txt", facts)

    def test_verdicts_keep_their_keys(self):
        def keys(name):
            run = self.copy(name)
            # The gain from search needs two levels of it.
            nodes = 50 if name == "sparse" else 2
            self.agoge(f"report {run} --games 4 --nodes {nodes} {SEEDED}")
            self.assertIn("</html>", (run / "report.html").read_text())
            return shape("verdict", json.loads((run / "verdict.json").read_text()))

        facts = set().union(*each(keys, ["spartan", "sparse", "officers"]))
        self.assert_none_lost("verdict-keys.txt", facts)

    def test_databases_keep_their_keys_columns_and_tags(self):
        games = self.stored_games["tolstoy"] + self.games("./fog --training --views")
        facts = shape("jsonl", games + self.stored_games["spartan"])
        for run in ["spartan", "tolstoy"]:
            export = f"export ./{run} --training --games 2 --threads 1"
            self.agoge(f"{export} --out {run}.parquet")
            table = parquet.read_table(self.folder / f"{run}.parquet")
            facts |= {f"parquet {field.name}: {field.type}" for field in table.schema}
            pgn = self.agoge(f"{export} --out - --format pgn")
            facts |= {f"pgn {tag}" for tag in re.findall(r"^\[(\w+) ", pgn, re.MULTILINE)}
        epd = self.agoge("export ./spartan --training --threads 1 --out - --format epd")
        facts |= {f"epd {opcode}" for opcode in re.findall(r"(\w+) [^ ;]+;", epd)}
        self.assert_none_lost("database-keys.txt", facts)

    def test_stored_games_are_read_as_they_were_written(self):
        lines = []
        for run, games in self.stored_games.items():
            plies = sum(len(game["moves"]) for game in games)
            play, values = (
                digest([part(game) for game in games]) for part in (essence, evaluations)
            )
            lines.append(f"{run}: {len(games)} games, {plies} plies, {play}, evaluations {values}")
        self.assert_same("stored-games.txt", lines)

    def test_stored_games_on_large_boards_have_drops_and_promotions(self):
        for run in ["shogi", "drops"]:
            moves = " ".join(move for game in self.stored_games[run] for move in game["moves"])
            self.assertRegex(moves, r"@[a-i][89]", run)
            self.assertRegex(moves, r"[a-i][89]\+", run)

    def test_stored_rules_are_checked_and_a_stored_game_replays_by_them(self):
        stamp = (STORED / "drops/rules.ini").read_text().splitlines()[0]
        self.assertIn(stamp.split()[-1], self.agoge("check drops/rules.ini"))
        game = self.stored_games["drops"][0]
        position = ["--fen", game["start"], "--moves", " ".join(game["moves"])]
        end = output_of([AGOGE, "inspect", STORED / "drops/rules.ini", *position, "--json"])
        self.assert_same("drops-end.txt", [json.loads(end)["fen"]])

    def test_stored_verdicts_are_read(self):
        compared = self.json(f"compare {' '.join(f'./{run}' for run in RATED)}")
        values = {measure["key"]: measure["values"] for measure in compared["measures"]}
        for number, run in enumerate(RATED):
            verdict = json.loads((STORED / run / "verdict.json").read_text())
            self.assertEqual(compared["runs"][number]["flags"], verdict["flags"])
            for key in ["white_score", "draw_rate"]:
                self.assertAlmostEqual(values[key][number]["low"], verdict[key]["low"])
        self.agoge(f"atlas {' '.join(f'./{run}' for run in RATED)} --out atlas")
        self.assertIn("spartan", (self.folder / "atlas/index.html").read_text())

    def test_stored_levels_are_read_and_are_measured_alike_again(self):
        def levels(run):
            found = self.json(f"levels {run} --up-to 2 --threads 1")["levels"][:2]
            keys = ["level", "net", "simulations", "temperature", "games"]
            return [
                f"{[level[key] for key in keys]}, {level['elo']['value']:.0f} Elo"
                for level in found
            ]

        self.assert_same("levels.txt", levels("./spartan"))
        run = self.copy("spartan")
        (run / "levels.json").unlink()
        self.assert_same("levels.txt", levels(run))

    def test_training_goes_on_from_every_stored_run(self):
        def resume(name):
            run = self.copy(name)
            # Most checkpoints are too large to store. A run with no nets learns from its games.
            if not (run / "checkpoints").exists():
                shutil.rmtree(run / "nets")
            self.agoge(f"train {run} --games 1 {SEEDED}")
            return int(max((run / "nets").iterdir()).stem)

        games = [len(self.stored_games[name]) + 1 for name in RUNS]
        self.assertEqual(each(resume, RUNS), games)

    def test_seeded_matches_play_the_same_games(self):
        def play(players):
            pgn = self.folder / f"match-{MATCHES.index(players)}.pgn"
            result = self.json(f"match {players} --games 2 --pgn {pgn} {SEEDED}")
            keys = ["wins", "draws", "losses", "unfinished", "moves", "nodes"]
            counts = ", ".join(f"{result[key]} {key}" for key in keys)
            return [f"# {players}: {counts}", *move_texts(pgn.read_text())]

        self.assert_same("matches.txt", [line for lines in each(play, MATCHES) for line in lines])

    def test_seeded_exports_hold_the_same_games(self):
        lines = []
        exported = each(lambda players: self.games(f"{players} --games 2"), EXPORTS)
        for players, games in zip(EXPORTS, exported):
            lines.append(f"# {players}")
            for game in games:
                digests = f"{digest(essence(game))}, evaluations {digest(evaluations(game))}"
                lines.append(
                    f"{' '.join(game['moves'])} {game['result']} {game['reason']}, {digests}"
                )
        self.assert_same("exports.txt", lines)


class Routes(Pinned):
    """Apart from the commands, since a server measures levels for as long as it runs."""

    def test_routes_keep_their_keys(self):
        folder = temporary_folder(type(self))
        copies = [shutil.copytree(STORED / run, folder / run) for run in ["spartan", "tolstoy"]]
        host = urlsplit(start_server(type(self), folder, copies)).netloc

        def request(path, body=None):
            connection = http.client.HTTPConnection(host)
            self.addCleanup(connection.close)
            method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
            connection.request(method, path, text, {"Content-Type": "application/json"})
            return connection.getresponse().read().decode()

        def promised(seat):
            """A view's other keys are for the page, and may change."""
            answer = json.loads(request(seat))
            asked, moves, ending = (answer["view"][key] for key in ["asked", "moves", "ending"])
            moves = [{key: move[key] for key in ["uci", "san"]} for move in moves]
            ending = ending and {key: ending[key] for key in ["result", "reason"]}
            view = {"asked": asked, "moves": moves, "ending": ending}
            return {"version": answer["version"], "seat": answer["seat"], "view": view}

        runs = json.loads(request("/api/runs"))
        facts = {f"seat {run['name']} {seat['id']}" for run in runs for seat in run["seats"]}
        for run in runs:
            kept = {key: run[key] for key in ["id", "name", "shipped", "seats"]}
            facts |= shape("/api/runs[]", kept)
        facts |= shape("/api/runs/ID/levels", json.loads(request("/api/runs/0/levels")))
        facts |= shape("refusal", json.loads(request("/api/seats/none")))
        self.assertEqual(request("/runs/0/report"), (STORED / "spartan/report.html").read_text())
        terms = {"run": 0, "people": ["white"], "level": 1, "advice": True, "seed": 1}
        game = json.loads(request("/api/games", terms))
        seat = f"/api/seats/{game['seats'][0]['token']}"
        facts |= shape("/api/games", game) | shape("/api/seats/TOKEN", promised(seat))
        request(seat, {"action": "move", "move": "e2e4"})
        wait_for(lambda: promised(seat)["view"]["asked"])
        request(seat, {"action": "resign"})
        facts |= shape("/api/seats/TOKEN", promised(seat))
        self.assertRegex(move_texts(request(f"{seat}/pgn"))[0], r"^e4 \S+ 0-1$")
        self.assert_none_lost("route-keys.txt", facts)
