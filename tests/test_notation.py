"""Random games of every variant read the same in each notation that pyffish writes."""

import json
import random
import unittest

import pyffish
from harness import AGOGE, output_of, temporary_folder

SHOGI_NOTATIONS = [
    pyffish.NOTATION_SHOGI_HODGES,
    pyffish.NOTATION_SHOGI_HODGES_NUMBER,
    pyffish.NOTATION_SHOGI_HOSKING,
]
PLIES = 80


def random_game(variant, rng):
    """Drops and promotions are preferred, since their notation varies most."""
    fen, played = pyffish.start_fen(variant), []
    while len(played) < PLIES and (moves := pyffish.legal_moves(variant, fen, played)):
        special = [move for move in moves if not move[-1].isdigit() or "@" in move]
        played.append(rng.choice(special if special and rng.random() < 0.3 else moves))
    return fen, played


def distinct_texts(variant, fen, played, notation):
    """The moves' texts, up to a drop that pyffish writes just as it does another one."""
    texts = pyffish.get_san_moves(variant, fen, played, False, notation)
    for ply, move in enumerate(played):
        if move.startswith("+"):
            before = pyffish.get_fen(variant, fen, played[:ply])
            drops = [
                drop
                for drop in pyffish.legal_moves(variant, before, [])
                if drop[1:] != move[1:] and drop.endswith(move[2:])
            ]
            if texts[ply] in [
                pyffish.get_san(variant, before, drop, False, notation) for drop in drops
            ]:
                return texts[:ply]
    return texts


class Notation(unittest.TestCase):
    def test_a_game_reads_the_same_in_every_notation(self):
        file = temporary_folder(type(self)) / "game.pgn"
        names = [line.split()[0] for line in output_of([AGOGE, "variants"]).splitlines()]
        shared = [name for name in names if name in pyffish.variants()]
        self.assertGreater(len(shared), 50)

        def positions(variant, *source):
            lines = output_of([AGOGE, "inspect", variant, "--trace", "--json", *source])
            return [json.loads(line)["fen"] for line in lines.splitlines()]

        for variant in shared:
            fen, played = random_game(variant, random.Random(variant))
            expected = positions(variant, "--moves", " ".join(played))
            notations = [pyffish.NOTATION_SAN, pyffish.NOTATION_LAN]
            for notation in notations + SHOGI_NOTATIONS * ("shogi" in variant):
                with self.subTest(variant=variant, notation=notation):
                    moves = distinct_texts(variant, fen, played, notation)
                    file.write_text(" ".join(moves) + " *")
                    self.assertEqual(
                        positions(variant, "--pgn", file), expected[: len(moves) + 1], moves
                    )
