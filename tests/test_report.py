"""The report and the atlas, in Chromium."""

import json
import unittest

from harness import AGOGE, agoge, is_installed, output_of, start_chromium, temporary_folder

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


@unittest.skipUnless(is_installed("chromium", "chromedriver"), "no browser")
class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        (cls.folder / "game.ini").write_text(RULES)
        agoge(cls.folder, "rate game.ini --games 1000 --out run --threads 1")
        cls.browser = start_chromium(cls.folder)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, width, height, scheme="light", page="run/report.html"):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get((self.folder / page).as_uri())

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def test_the_five_answers_are_on_the_first_screen(self):
        self.open(1280, 800)
        answers = self.find(".answers article")
        self.assertEqual(len(answers), 5)
        for answer in answers:
            self.assertIn("Evidence:", answer.text)
            self.assertLess(answer.rect["y"] + answer.rect["height"], 800)
        self.assertIn("No: Black wins by force", answers[0].text)
        self.assertIn("Black wins by force", answers[2].text)

    def test_a_name_with_markup_stays_text_and_nothing_is_fetched(self):
        self.open(1280, 800)
        self.assertEqual(self.find("h1")[0].text, NAME)
        self.assertEqual(self.find("img, link, iframe, script[src]"), [])
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_it_fits_a_phone_in_light_and_dark(self):
        backgrounds = set()
        for scheme in ["light", "dark"]:
            self.open(360, 740, scheme)
            last = self.find(".answers article")[-1].rect
            self.assertLess(last["y"] + last["height"], 740)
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
                square.find_elements("css selector", ".piece")
                for square in self.find(f"{game} .board div")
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

    def test_the_atlas_sorts_and_keeps_markup_as_text(self):
        verdict = json.loads((self.folder / "run/verdict.json").read_text())
        for name, draws in [("b", 0.09), ("a", 0.8), ("c", 0.1)]:
            changed = {"variant": name, "draw_rate": {"value": draws, "low": 0, "high": 1}}
            (self.folder / f"{name}.json").write_text(json.dumps(verdict | changed))
        verdicts = ["run", "b.json", "a.json", "c.json"]
        output_of([AGOGE, "atlas", *verdicts, "--out", "site"], cwd=self.folder)
        self.open(360, 740, page="site/index.html")
        self.assertLessEqual(self.find("html")[0].get_property("scrollWidth"), 360)

        def names():
            return [link.text for link in self.find("tbody a")]

        self.assertEqual(names(), [NAME, "a", "b", "c"])
        self.open(1280, 800, page="site/index.html")
        (draws,) = (button for button in self.find("th button") if button.text == "Draws")
        draws.click()
        self.assertEqual(names(), [NAME, "b", "c", "a"])
        draws.click()
        self.assertEqual(names(), ["a", "c", "b", NAME])
        self.find("tbody a")[-1].click()
        self.assertEqual(self.find("h1")[0].text, NAME)
        self.assertIn("Black wins by force", self.find(".answers")[0].text)
        self.assertEqual(self.find("img"), [])
        self.assertEqual(len(self.find("#rules .board .piece")), 6)
        self.assertTrue(self.find("a[href='play.html']"))
        self.find("a[href='report.html']")[0].click()
        self.assertTrue(self.find(".replay"))
