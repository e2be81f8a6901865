"""Agoge with other programs: its report in Chromium, and matches against real engines."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver

AGOGE = Path(os.environ["AGOGE"]).resolve()
NAME = "<img src=x onerror=alert(1)>&amp"
RULES = f"""[{NAME}]
maxRank = 3
maxFile = 3
customPiece1 = p:mfWcfF
flagRegionWhite = *3
flagRegionBlack = *1
stalemateValue = loss
startFen = ppp/3/PPP w
"""


def is_installed(*programs):
    path = os.environ["PATH"] + ":/usr/games"
    return all(shutil.which(program, path=path) for program in programs)


def agoge(folder, arguments):
    command = [AGOGE, *arguments.split(), "--seed", "1"]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def start_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    flags += [f"user-data-dir={folder}/chromium"] + ["no-sandbox"] * (os.geteuid() == 0)
    for flag in flags:
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


@unittest.skipUnless(is_installed("chromium", "chromedriver"), "no browser")
class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        (cls.folder / "game.ini").write_text(RULES)
        agoge(cls.folder, "rate game.ini --games 1000 --out run --threads 1")
        cls.browser = start_chromium(cls.folder)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, width, height, scheme="light"):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get((self.folder / "run/report.html").as_uri())

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def test_the_four_answers_are_on_the_first_screen(self):
        self.open(1280, 800)
        answers = self.find(".answers article")
        self.assertEqual(len(answers), 4)
        for answer in answers:
            self.assertIn("Evidence:", answer.text)
            self.assertLess(answer.rect["y"] + answer.rect["height"], 800)
        self.assertIn("Black wins by force", answers[1].text)

    def test_a_name_with_markup_stays_text_and_nothing_is_fetched(self):
        self.open(1280, 800)
        self.assertEqual(self.find("h1")[0].text, NAME)
        self.assertEqual(self.find("img, link, iframe, script[src]"), [])
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_it_fits_a_phone_in_light_and_dark(self):
        backgrounds = set()
        for scheme in ["light", "dark"]:
            self.open(360, 740, scheme)
            page = self.find("html")[0]
            self.assertLessEqual(page.get_property("scrollWidth"), 360)
            backgrounds.add(self.find("body")[0].value_of_css_property("background-color"))
        self.assertEqual(len(backgrounds), 2)

    def test_a_flags_game_can_be_stepped_through(self):
        self.open(1280, 800)
        link = self.find(".findings a")[-1]
        game = link.get_dom_attribute("href")
        link.click()

        def board():
            discs = (
                square.find_elements("tag name", "b") for square in self.find(f"{game} .board div")
            )
            return "".join(
                ".Pp"[len(d) and 1 + ("black" in d[0].get_attribute("class"))] for d in discs
            )

        _, back, forward, end = self.find(f"{game} .steps button")
        self.assertEqual(board(), "ppp...PPP")
        forward.click()
        self.assertEqual((board()[3:6].count("P"), len(self.find(f"{game} .marked"))), (1, 2))
        back.click()
        self.assertEqual(board(), "ppp...PPP")
        end.click()
        self.assertEqual(self.find(f"{game} .current"), self.find(f"{game} .moves button")[-1:])


@unittest.skipUnless(is_installed("fairymax", "sjaakii"), "no engines")
class Engines(unittest.TestCase):
    def test_fairy_max_and_sjaak_play_spartan_chess_to_the_end(self):
        for engine in ["fairymax", "sjaakii"]:
            match = f"match xboard:{engine} --against random --variant spartan --movetime 10"
            result = json.loads(agoge(".", f"{match} --games 2 --json"))
            self.assertEqual((result["forfeits"], result["losses"]), (0, 0))
            self.assertGreater(result["nodes"], 0)
