"""Whole games in Chromium."""

import random
import unittest

from harness import (
    agoge,
    is_installed,
    start_chromium,
    start_server,
    temporary_folder,
    train,
    wait_for,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

NAME = "<img src=x onerror=alert(1)>"
RACE = f"[{NAME}:crazyhouse]\nstartFen = 4k3/P7/8/8/8/8/8/4K3[N] w - - 0 1\n"
RUNS = ["spartan", "fog", "staff", "tolstoy", "race.ini"]


@unittest.skipUnless(is_installed("chromium", "chromedriver"), "no browser")
class Browser(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = temporary_folder(cls)
        (folder / "race.ini").write_text(RACE)
        train(folder, *RUNS)
        agoge(folder, "report race-run --games 4 --nodes 2")
        cls.address = start_server(cls, folder, [f"{run.split('.')[0]}-run" for run in RUNS])
        cls.browser = start_chromium(folder)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.resize(1280, 900)
        self.rng = random.Random(1)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def read(self, selector, expression="textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => e.{expression})"
        return self.browser.execute_script(script, selector)

    def square(self, name):
        return self.find(f'[data-name="{name}"]')[0]

    def piece_on(self, name):
        return self.read(f'[data-name="{name}"]', "dataset.symbol")[0]

    def press(self, text):
        self.browser.find_element("xpath", f'//button[text()="{text}"]').click()

    def start(self, run, seat, level="1", friend=None):
        self.browser.get("about:blank")
        self.browser.get(f"{self.address}#/runs/{RUNS.index(run)}")
        wait_for(lambda: len(self.find("[name=level] option")) > 1)
        Select(self.find("[name=seat]")[0]).select_by_value(seat)
        Select(self.find("[name=level]")[0]).select_by_value(level)
        if friend:
            Select(self.find(f"[name={friend}]")[0]).select_by_value("person")
        self.press("Start the game")
        return self.next_turn()

    def next_turn(self):
        return wait_for(lambda: self.read(".status:not([data-state=waiting])", "dataset.state"))[0]

    def answer(self, act):
        """Does something, and waits until the page asks for more."""
        self.browser.execute_script("document.querySelector('.status').dataset.state = 'waiting'")
        act()
        return self.next_turn()

    def move_at_random(self):
        self.rng.choice(self.find(".movable")).click()
        self.rng.choice(self.find(".target")).click()
        if choices := self.find(".choices button"):
            choices[0].click()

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
        fetch = "return fetch(document.querySelector('a[href$=pgn]').href).then((r) => r.text())"
        self.assertRegex(self.browser.execute_script(fetch), r'(?s)\[Variant "spartan"\].*1\. e4')

    def test_a_promotion_a_drop_and_a_name_with_markup_on_a_phone(self):
        self.resize(360, 740)
        self.browser.get(self.address)
        self.assertIn(NAME, wait_for(lambda: self.read(".run h2")))
        self.assertEqual(len(self.find(".run a[href$=report]")), 1)
        self.start("race.ini", "white")
        self.square("a7").click()
        self.square("a8").click()
        self.answer(self.find(".choices button[title=rook]")[0].click)
        self.find(".held")[0].click()
        self.answer(self.square("h1").click)
        self.assertEqual([self.piece_on("a8"), self.piece_on("h1")], ["R~", "N"])
        self.assertEqual((self.find("img"), self.read("html", "scrollWidth")[0] <= 360), ([], True))

    def test_a_fog_game_ends_with_three_boards(self):
        self.start("fog", "black", level="")
        self.assertEqual((len(self.find(".fogged")), len(self.find(".ghost"))), (32, 16))
        while self.answer(self.move_at_random) != "over":
            self.assertTrue(self.read(".words li"))
        captions = ["The referee's board", "White's board", "Black's board"]
        self.assertEqual((self.read(".caption"), len(self.find(".board"))), (captions, 3))

    def test_a_friend_joins_by_a_link_and_a_hidden_move_leaves_no_trace(self):
        pages = []
        for hidden in ["h6", "Nf6"]:
            self.start("fog", "white", friend="black")
            own, link = self.browser.current_url, self.read(".invitations input", "value")[0]
            for address, move in [(own, "e4"), (link, hidden), (own, None)]:
                self.browser.get("about:blank")
                self.browser.get(address)
                self.next_turn()
                if move:
                    self.find(".controls input")[0].send_keys(move, Keys.ENTER)
                    wait_for(lambda: self.find(".status[data-state=waiting]"))
            requests = "return performance.getEntriesByType('resource').length"
            before = self.browser.execute_script(requests)
            self.square("f6").click()
            self.assertEqual(self.browser.execute_script(requests), before)
            pages.append(self.read("main", "innerHTML"))
        self.assertEqual(pages[0], pages[1])

    def test_a_whole_game_as_general(self):
        self.start("tolstoy", "white-general")
        self.assertEqual(self.read(".board [data-symbol]", "dataset.symbol"), [""] * 64)
        while self.answer(lambda: self.rng.choice(self.find(".orders :enabled")).click()) != "over":
            self.assertEqual(self.find(".false"), [])
        self.assertEqual(self.read(".caption")[:2], ["The truth", "What White's general believed"])
        self.assertTrue(self.find(".mail li"))
        self.assertIn(" False.", "".join(self.read(".mail li")))

    def test_a_whole_game_as_officer(self):
        asked, duties = self.start("staff", "black-centre"), set()
        self.assertEqual(sorted(self.read(".commanded", "dataset.name")), ["d7", "d8", "e7", "e8"])
        while asked != "over":
            duties.add(asked)
            asked = self.answer(
                self.move_at_random if asked == "move" else self.find(".notebook > button")[0].click
            )
        self.assertIn("report", duties)
        self.assertEqual(self.read(".caption")[::2], ["The truth", "What you saw"])
