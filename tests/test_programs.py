"""Agoge with other chess programs: as referee, as engine, as a writer of databases, in a terminal."""

import io
import json
import os
import pty
import re
import signal
import subprocess
import unittest

import chess
import chess.engine
import chess.pgn
import pyarrow.parquet
import pyffish
import zstandard
from harness import AGOGE, agoge, is_installed, output_of, temporary_folder, train, wait_for

CUSTOM = """[outpost:chess]
maxFile = 6
maxRank = 6
customPiece1 = x:WfF
customPiece2 = y:mRcpR
startFen = rxykxn/pppppp/6/6/PPPPPP/RXYKXN w - - 0 1
promotionRegionWhite = *6
promotionPieceTypes = rn
doubleStep = false
castling = false
"""
XBOARD = "xvfb-run -a xboard -noGUI -xponder -popupExitMessage false -saveSettingsOnExit false"


class Programs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        (cls.folder / "outpost.ini").write_text(CUSTOM)
        train(cls.folder, "chess", "spartan", "outpost.ini")

    def export(self, variant, name, more=""):
        agoge(self.folder, f"export {variant}-run --games 20 --nodes 8 --out {name} --force {more}")
        return self.folder / name

    def xboard(self, *arguments):
        """Gives the games that XBoard saved."""
        saved = self.folder / "xboard.pgn"
        saved.unlink(missing_ok=True)
        home = {**os.environ, "HOME": str(self.folder)}
        command = [*XBOARD.split(), "-sgf", saved, *arguments]
        output_of(command, cwd=self.folder, env=home, timeout=300)
        return saved.read_text()

    @unittest.skipUnless(is_installed("fairymax", "sjaakii"), "no engines")
    def test_fairy_max_and_sjaak_play_spartan_chess_to_the_end(self):
        for engine in ["fairymax", "sjaakii"]:
            match = f"match xboard:{engine} --against random --variant spartan --movetime 10"
            result = json.loads(agoge(".", f"{match} --games 2 --json"))
            self.assertEqual((result["forfeits"], result["losses"]), (0, 0))
            self.assertGreater(result["nodes"], 0)

    @unittest.skipUnless(is_installed("xboard", "xvfb-run", "sjaakii"), "no XBoard")
    def test_xboard_referees_spartan_chess_and_a_custom_variant(self):
        engine = f'"{AGOGE}" engine spartan-run outpost-run'
        for variant, opponent in [("spartan", "sjaakii"), ("outpost", engine)]:
            terms = f"-variant {variant} -mg 2 -matchPause 10 -tc 5 -depth 3 -xanimate -testLegality true"
            games = self.xboard(*terms.split(), "-fcp", engine, "-scp", opponent)
            self.assertEqual(len(re.findall(r'\[Result "(1-0|0-1|1/2-1/2)"', games)), 2, games)
            self.assertIn(f'[Variant "{variant}"]', games)
            self.assertNotRegex(games, "(?i)forfeit|illegal|false|on time|exited")

    @unittest.skipUnless(is_installed("xboard", "xvfb-run"), "no XBoard")
    def test_xboard_loads_exported_spartan_games(self):
        engine = f'"{AGOGE}" engine spartan-run'
        games = self.export("spartan", "spartan.pgn").read_text().split("[Event ")[1:]
        game = next(game for game in games if "checkmate" in game or "duple mate" in game)
        (self.folder / "one.pgn").write_text(f"[Event {game}")
        terms = "-variant spartan -lgf one.pgn -mg 1 -tc 5 -depth 1 -xanimate"
        loaded = self.xboard(*terms.split(), "-fcp", engine, "-scp", engine)

        def moves(text):
            return re.sub(r"(?s)\{.*?\}|\[.*?\]|\d+\.+|[+#]", " ", text).split()

        self.assertEqual(moves(loaded), moves(f"[Event {game}"))

    def test_python_chess_drives_it_through_games_over_uci(self):
        command = [str(AGOGE), "engine", "chess-run"]
        with chess.engine.SimpleEngine.popen_uci(command, cwd=self.folder, timeout=60) as engine:
            engine.configure({"UCI_ShowWDL": True, "Variety": True})
            clock = chess.engine.Limit(white_clock=0.1, black_clock=0.1, remaining_moves=40)
            for limit in [chess.engine.Limit(nodes=100), clock]:
                board = chess.Board()
                while not board.is_game_over(claim_draw=True):
                    board.push(engine.play(board, limit, game=id(limit)).move)
            lines = engine.analyse(chess.Board(), chess.engine.Limit(nodes=3000), multipv=3)
            self.assertEqual(len({line["pv"][0] for line in lines}), 3)
            self.assertEqual(lines[0]["wdl"].white().total(), 1000)
            with engine.analysis(chess.Board()) as endless:
                self.assertGreater(endless.get()["nodes"], 0)
                endless.stop()
                self.assertIn(endless.wait().move, chess.Board().legal_moves)

    def test_python_chess_drives_it_as_lichess_bot_does(self):
        options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/"}
        with chess.engine.SimpleEngine.popen_uci(str(AGOGE), cwd=self.folder, timeout=60) as engine:
            engine.configure({**options, "UCI_ShowWDL": True})
            clock = chess.engine.Limit(white_clock=2, black_clock=2, white_inc=0, black_inc=0)
            board = chess.Board()
            for turn in range(10):
                played = engine.play(board, clock, ponder=True, info=chess.engine.INFO_ALL, game=1)
                self.assertIn("wdl", played.info)
                board.push(played.move)
                if board.is_game_over():
                    break
                # Every other reply is the one that the engine is pondering.
                board.push(turn % 2 and played.ponder or next(iter(board.legal_moves)))
                if board.is_game_over():
                    break

    def test_python_chess_reads_games_with_their_evaluations_and_books(self):
        packed = zstandard.open(self.export("chess", "chess.pgn.zst"), "rt")
        with packed:
            text = io.StringIO(packed.read())
        games = list(iter(lambda: chess.pgn.read_game(text), None))
        self.assertEqual([game.errors for game in games], [[]] * 20)
        self.assertTrue(all(node.eval() for game in games for node in game.mainline()))
        book = self.export("chess", "chess.epd").read_text().splitlines()
        self.assertEqual({chess.Board.from_epd(line)[0].fullmove_number for line in book}, {7})

    @unittest.skipUnless(is_installed("pgn-extract"), "no pgn-extract")
    def test_pgn_extract_finds_no_fault(self):
        command = ["pgn-extract", "--quiet", "-s", self.export("chess", "chess.pgn")]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertEqual((done.stdout.count("[Event "), done.stderr), (20, ""))

    def test_parquet_holds_what_jsonl_does_and_pyffish_replays_it(self):
        rows = pyarrow.parquet.read_table(self.export("spartan", "games.parquet")).to_pylist()
        lines = self.export("spartan", "games.jsonl").read_text().splitlines()
        self.assertEqual(len(rows), 20)
        for row, line in zip(rows, lines, strict=True):
            row["evals"] = [round(value, 3) for value in row["evals"]]
            self.assertEqual(row, {**json.loads(line), "staff": []})
            self.assertTrue(pyffish.get_fen("spartan", row["start"], row["moves"]))

    def interrupt_export(self, name):
        """With many threads, some games have ended while earlier ones are still under way."""
        path = self.folder / name
        arguments = f"export spartan-run --games 100000000 --nodes 1 --threads 16 --out {name}"
        with subprocess.Popen(
            [AGOGE, *arguments.split()], cwd=self.folder, stderr=subprocess.DEVNULL
        ) as export:
            wait_for(lambda: path.exists() and path.stat().st_size > 1000)
            export.send_signal(signal.SIGINT)
        self.assertEqual(export.returncode, 130)
        return path

    def test_an_interrupted_export_is_whole(self):
        table = pyarrow.parquet.read_table(self.interrupt_export("cut.parquet"))
        self.assertEqual(table["game"].to_pylist(), list(range(1, len(table) + 1)))

    def test_an_interrupted_export_skips_no_game(self):
        for attempt in range(8):
            lines = self.interrupt_export(f"cut{attempt}.jsonl").read_text().splitlines()
            numbers = [json.loads(line)["game"] for line in lines]
            self.assertEqual(numbers, list(range(1, len(numbers) + 1)))

    def in_a_terminal(self, keys, **variables):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        command = [AGOGE, "play", "chess-run", "--level", "1"]
        with subprocess.Popen(command, cwd=self.folder, env=environment, **ends):
            os.close(theirs)
            screen = b""
            for number, line in enumerate([*keys, "quit"], 1):
                while f"move {number}> ".encode() not in screen:
                    screen += os.read(ours, 4096)
                os.write(ours, line.encode() + b"\r")
            while b"[PlyCount" not in screen:
                screen += os.read(ours, 4096)
        return screen.decode()

    def test_a_terminal_gets_colour_and_line_editing_unless_told_not_to(self):
        # Tab completes Nf3; then the cursor goes back over `3` to put in the `h`.
        screen = self.in_a_terminal(["Nf\t", "3\x1b[Dh"])
        self.assertIn("48;5;", screen)
        self.assertIn('[PlyCount "4"]', screen)
        self.assertNotIn("48;5;", self.in_a_terminal([], NO_COLOR="1"))
