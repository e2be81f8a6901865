"""The sea battle in Chromium."""

import random
import re

from harness import AGOGE, BrowserTest, output_of, start_server, temporary_folder, train, wait_for

# Few enough ships for a whole game by clicks, on the whole board.
PATROL = """[patrol:seabattle]
startFen = 17/17/17/17/17/17/17/17/17/17/17/17/17/17/17/17[FTTDAfttda] w
dropRegionWhite = *6 *7
dropRegionBlack = *10 *11
nMoveRule = 6
"""


class Ranks(BrowserTest):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        (cls.folder / "patrol.ini").write_text(PATROL)
        train(cls.folder, "seabattle", "patrol.ini")
        output_of([AGOGE, "share", "patrol-run", "--out", "patrol.html"], cwd=cls.folder)
        cls.address = start_server(cls, cls.folder, ["seabattle-run", "patrol-run"])
        cls.open_browser(cls.folder)

    def start(self, address, seat, friend=None):
        self.visit(address)
        wait_for(lambda: self.find("[name=seat]"))
        self.choose("seat", seat)
        if friend:
            self.choose(friend, "person")
        self.press("Start the game")
        wait_for(lambda: self.find(".movable"))

    def symbols(self):
        return [symbol for symbol in self.read(".board .square", "dataset.symbol") if symbol]

    def play_boldly(self, rng):
        """Meets an enemy if a piece that it tries can, and else moves at random."""
        for piece in self.find(".movable"):
            piece.click()
            if enemies := self.find('.target:not([data-symbol=""])'):
                return enemies[0].click()
        self.browser.execute_script(
            "document.querySelector('.square:not(.target)').dispatchEvent("
            "new PointerEvent('pointerdown', {bubbles: true}))"
        )
        self.move_at_random(rng)
        if self.find(".board.meeting"):
            self.find(".target:not(.selected)")[0].click()

    def test_a_fleet_is_arranged_and_an_enemy_is_marked(self):
        self.start(f"{self.address}#/runs/0", "white")
        self.assertEqual(len(self.symbols()), 38)
        self.look("set-up")
        fort = self.read('.board [data-symbol="F"]', "dataset.name")[0]
        other = self.read('.board [data-symbol="B"]', "dataset.name")[0]
        self.square(fort).click()
        self.assertEqual(len(self.find(".target")), 84)
        self.square(other).click()
        self.assertEqual([self.piece_on(fort), self.piece_on(other)], ["B", "F"])
        self.press("Begin with these")
        wait_for(lambda: self.read(".status", "dataset.state") == ["move"])
        self.assertEqual([self.piece_on(fort), self.piece_on(other)], ["B", "F"])
        self.assertEqual([symbol for symbol in self.symbols() if symbol.islower()], ["?x"] * 38)

        self.find('.board [data-symbol="?x"]')[0].click()
        self.assertEqual(len(self.find(".guesses [value]")), 10)
        self.look("guessing")
        self.find('.guesses [value="f"]')[0].click()
        self.browser.refresh()
        self.wait_for_text(".board .guess", "F?")

    def test_whole_games_at_a_desk_on_a_phone_and_from_a_shared_page(self):
        rng = random.Random(1)
        served, shared = f"{self.address}#/runs/1", (self.folder / "patrol.html").as_uri()
        for address, seat, size in [(served, "white", (1280, 900)), (shared, "black", (390, 800))]:
            self.resize(*size)
            self.start(address, seat)
            self.press("Begin with these")
            wait_for(lambda: self.read(".status", "dataset.state")[0] in ["move", "over"])
            state = self.next_turn()
            while state != "over":
                self.assertEqual(len(self.find(".board")), 1)
                state = self.answer(lambda: self.play_boldly(rng))
            self.assertEqual(self.read(".caption")[0], "The referee's board")
            self.assertFalse(
                re.search(
                    r"\?", "".join(self.read(".game > div > .table .square", "dataset.symbol"))
                )
            )
            self.look("truth")

    def test_friends_arrange_their_fleets_in_either_order(self):
        self.start(f"{self.address}#/runs/1", "black", friend="white")
        own, theirs = (
            self.browser.current_url,
            wait_for(lambda: self.read(".invitations input", "value"))[0],
        )
        self.press("Begin with these")
        self.wait_for_text(".status", "Waiting")
        self.assertEqual(len(self.symbols()), 5)
        self.visit(theirs)
        wait_for(lambda: self.find(".movable"))
        self.assertEqual(sorted(self.symbols()), list("ADFTT"))
        self.press("Begin with these")
        wait_for(lambda: self.read(".status", "dataset.state") == ["move"])
        self.visit(own)
        wait_for(lambda: sorted(self.symbols()) == ["?X"] * 5 + list("adftt"))
