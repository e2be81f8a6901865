"""Whole games in Chromium."""

import random
import time

from harness import BrowserTest, agoge, start_server, temporary_folder, train, wait_for
from selenium.webdriver import ActionChains, Keys

NAME = "<img src=x onerror=alert(1)>"
RACE = f"[{NAME}:crazyhouse]\nstartFen = 4k3/P7/8/8/8/8/8/4K3[N] w - - 0 1\n"
RUNS = ["spartan", "fog", "staff", "tolstoy", "race.ini", "duck", "lion.ini"]
LION = """[lion:chess]
customPiece1 = q:KcaK
startFen = 7k/7p/8/8/2p5/2p5/2Q5/7K w - - 0 1
"""


class Browser(BrowserTest):
    @classmethod
    def setUpClass(cls):
        folder = temporary_folder(cls)
        (folder / "race.ini").write_text(RACE)
        (folder / "lion.ini").write_text(LION)
        train(folder, *RUNS)
        agoge(folder, "report race-run --games 4 --nodes 2")
        cls.address = start_server(cls, folder, [f"{run.split('.')[0]}-run" for run in RUNS])
        cls.folder = folder
        cls.open_browser(folder)

    def setUp(self):
        super().setUp()
        self.rng = random.Random(1)

    def move_at_random(self):
        super().move_at_random(self.rng)

    def start(self, run, seat, level="1", friend=None):
        self.visit(f"{self.address}#/runs/{RUNS.index(run)}")
        wait_for(lambda: len(self.find("[name=level] option")) > 1)
        self.choose("seat", seat)
        self.choose("level", level)
        if friend:
            self.choose(friend, "person")
        self.press("Start the game")
        return self.next_turn()

    def type_move(self, text):
        return self.answer(
            lambda: self.browser.switch_to.active_element.send_keys(text, Keys.ENTER)
        )

    def test_typed_moves_the_evaluation_resigning_and_the_review(self):
        self.start("spartan", "white")
        self.find(".controls input")[0].click()
        for text in ["g1-f3", "g3", "Bg2", "0-0"]:
            self.type_move(text)
        self.assertEqual(self.read(".moves button")[::2], ["Nf3", "g3", "Bg2", "O-O"])
        self.press("Evaluation")
        self.wait_for_text(".evaluation", "White would score")
        present = self.read(".evaluation")
        self.press("«")
        self.assertNotEqual(self.read(".evaluation"), present)
        self.wait_for_text(".evaluation", "White would score")
        self.press("Evaluation")

        own = self.browser.current_url
        self.visit(self.address)
        self.assertIn(own, wait_for(lambda: self.read(".in-progress a", "href")))
        self.visit(own)
        self.next_turn()
        resign = self.browser.find_element("xpath", '//button[text()="Resign"]')
        self.browser.execute_script("arguments[0].click(); arguments[0].click()", resign)
        time.sleep(0.6)
        self.assertEqual(self.read(".status", "dataset.state"), ["move"])
        self.assertEqual(self.answer(resign.click), "over")
        self.assertEqual(self.answer(lambda: self.press("Undo")), "move")
        self.assertEqual(len(self.find(".moves button")), 8)
        self.press("Resign")
        time.sleep(0.6)
        self.answer(lambda: self.press("Really resign?"))
        self.find(".controls a")[0].click()
        wait_for(lambda: self.find(".review .chart"))
        self.assertEqual(len(self.find(".tree button")), 8)

    def test_a_choice_of_no_hints_survives_a_change_of_sides(self):
        self.visit(f"{self.address}#/runs/0")
        wait_for(lambda: self.find("[name=advice]"))[0].click()
        self.choose("seat", "black")
        self.assertEqual(self.read("[name=advice]", "checked"), [False])

    def test_eight_open_games_leave_the_page_a_connection(self):
        first = self.browser.current_window_handle
        for _ in range(8):
            self.browser.switch_to.new_window("window")
            self.start("fog", "white", friend="black")
        self.wait_for_text(".invitations", "only on this computer")
        self.assertEqual(self.read(".invitations button"), ["Copy"])
        waits = (
            "return performance.getEntriesByType('resource').map((r) => r.name.split('wait=')[1])"
        )
        wait_for(lambda: "0" in self.browser.execute_script(waits))
        for window in set(self.browser.window_handles) - {first}:
            self.browser.switch_to.window(window)
            self.browser.close()
        self.browser.switch_to.window(first)

    def test_a_spartan_game_by_click_drag_and_touch_to_its_end(self):
        self.start("spartan", "white", level="")
        self.assertIn("hoplite", self.read(".guide h3", "childNodes[1].textContent"))
        self.square("e2").click()
        self.assertEqual(sorted(self.read(".target", "dataset.name")), ["e3", "e4"])
        self.answer(self.square("e4").click)
        drag = ActionChains(self.browser).drag_and_drop(self.square("g1"), self.square("f3"))
        self.answer(drag.perform)
        self.browser.refresh()
        self.next_turn()
        self.assertEqual(self.read(".moves button")[::2], ["e4", "Nf3"])
        self.answer(lambda: self.press("Undo"))
        self.assertEqual((self.piece_on("g1"), len(self.find(".moves button"))), ("N", 2))

        def touch(kind, *names):
            boxes = [self.square(name).rect for name in names]
            points = [{"x": box["x"] + 20, "y": box["y"] + 20} for box in boxes]
            self.browser.execute_cdp_cmd(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points}
            )

        self.answer(
            lambda: (touch("touchStart", "b1"), touch("touchMove", "c3"), touch("touchEnd"))
        )
        self.assertEqual(self.read(".moves button")[2], "Nc3")
        self.press("Evaluation")
        wait_for(lambda: "White would score" in self.read(".evaluation")[0])
        self.press("Evaluation")
        self.press("Hint")
        wait_for(lambda: len(self.find(".hinted")) >= 2)
        while self.answer(self.move_at_random) != "over":
            pass
        self.press("PGN")
        saved = self.folder / "downloads/game.pgn"
        wait_for(saved.exists)
        self.assertRegex(saved.read_text(), r'(?s)\[Variant "spartan"\].*1\. e4')

    def test_a_promotion_a_drop_and_a_name_with_markup_on_a_phone(self):
        self.resize(360, 740)
        self.browser.get(self.address)
        self.assertIn(NAME, wait_for(lambda: self.read(".run h2")))
        self.assertEqual(len(self.find(".run a[href$=report]")), 1)
        self.start("race.ini", "white")
        self.square("a7").click()
        self.square("a8").click()
        wait_for(lambda: self.find(".choices :focus"))
        while not self.find(".choices [title=rook]:focus"):
            self.browser.switch_to.active_element.send_keys(Keys.ARROW_RIGHT)
        self.answer(lambda: self.browser.switch_to.active_element.send_keys(Keys.ENTER))
        self.find(".held")[0].click()
        self.assertLess(self.read(".touched", "getBoundingClientRect().bottom")[0], 740)
        self.answer(self.square("h1").click)
        self.assertEqual([self.piece_on("a8"), self.piece_on("h1")], ["R~", "N"])
        self.assertEqual((self.find("img"), self.read("html", "scrollWidth")[0] <= 360), ([], True))

    def test_a_second_touch_places_the_duck_or_ends_a_side_capture(self):
        self.start("duck", "white")
        for name in ["e2", "e4"]:
            self.square(name).click()
        self.assertEqual([self.piece_on("e2"), self.piece_on("e4")], ["", "P"])
        self.assertEqual(len(self.find(".target")), 32)
        self.look("duck")
        self.answer(self.square("e2").click)
        self.assertEqual(self.read(".moves button")[0], "e4,e2")

        self.start("lion.ini", "white")
        for name in ["c2", "c3"]:
            self.square(name).click()
        self.assertEqual(len(self.find(".target")), 8)
        self.answer(self.square("c4").click)
        self.assertEqual(self.read(".moves button")[0], "Qc2xc3xc4")

    def test_a_fog_game_ends_with_three_boards(self):
        self.start("fog", "black", level="")
        self.assertEqual(
            (len(self.find(".board .fogged")), len(self.find(".board .ghost"))), (32, 16)
        )
        while self.answer(self.move_at_random) != "over":
            self.assertTrue(self.read(".words li"))
        captions = ["The referee's board", "White's board", "Black's board"]
        self.assertEqual((self.read(".caption"), len(self.find(".board"))), (captions, 3))

    def test_a_friend_joins_by_a_link_and_a_hidden_move_leaves_no_trace(self):
        pages = []
        for hidden in ["h6", "Nf6"]:
            self.start("fog", "white", friend="black")
            own = self.browser.current_url
            link = wait_for(lambda: self.read(".invitations input", "value"))[0]
            for address, move in [(own, "e4"), (link, hidden), (own, None)]:
                self.visit(address)
                self.next_turn()
                if move:
                    self.find(".controls input")[0].send_keys(move, Keys.ENTER)
                    wait_for(lambda: self.find(".status[data-state=waiting]"))
            wait_for(lambda: self.find(".invitations input"))
            requests = "return performance.getEntriesByType('resource').filter((r) => !r.name.includes('after=')).length"
            before = self.browser.execute_script(requests)
            self.square("f6").click()
            self.assertEqual(self.browser.execute_script(requests), before)
            pages.append(self.read("main", "innerHTML"))
        self.assertEqual(pages[0], pages[1])

    def test_a_whole_game_as_general(self):
        self.start("tolstoy", "white-general")
        self.assertEqual(self.read(".board [data-symbol]", "dataset.symbol"), [""] * 64)
        self.assertEqual(self.read(".orders button", "dataset.files"), ["a-c", "d-e", "f-h"])
        # The page's clock stands still, so that a second tap is always half of a double tap.
        self.browser.execute_script("const then = Date.now(); Date.now = () => then")
        self.answer(self.find(".orders button")[0].click)
        self.find(".orders button")[0].click()
        time.sleep(0.5)
        self.assertEqual(
            self.read(".desk .heading"), ["Turn 2. Left answered your order of turn 1."]
        )
        self.hurry()
        while self.answer(lambda: self.rng.choice(self.find(".orders :enabled")).click()) != "over":
            self.assertEqual(self.find(".game .false"), [])
        self.assertEqual(self.read(".caption")[:2], ["The truth", "What White's general believed"])
        self.assertTrue(self.find(".mail li"))
        self.assertIn(" False.", "".join(self.read(".mail li")))
        self.assertIn("Never delivered", self.read(".mail li")[0])
        self.resize(360, 740)
        self.look("review")
        self.assertEqual(self.read(".banner", "innerText"), self.read(".status"))
        self.assertEqual(self.read(".steps", "getBoundingClientRect().bottom"), [740])

    def test_a_whole_game_as_officer(self):
        asked, duties = self.start("staff", "black-centre"), set()
        self.assertEqual(
            sorted(self.read(".board .commanded", "dataset.name")), ["d7", "d8", "e7", "e8"]
        )
        self.hurry()
        while asked != "over":
            duties.add(asked)
            asked = self.answer(
                self.move_at_random if asked == "move" else self.find(".notebook > button")[0].click
            )
        self.assertIn("report", duties)
        self.assertEqual(self.read(".caption")[::2], ["The truth", "What you saw"])
