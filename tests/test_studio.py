"""The studio and the analysis board, in Chromium and by their routes."""

import json
import os
import random
import signal
import unittest
import urllib.error
import urllib.request
from pathlib import Path

from harness import AGOGE, BrowserTest, launch_server, output_of, temporary_folder, wait_for
from selenium.webdriver import ActionChains, Keys

NAME = "<i>duel&co"
MATED = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0"


class Studio(BrowserTest):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        _, cls.address, cls.key_link = launch_server(
            cls, cls.folder, ["shipped:chess", "--port", "0"]
        )
        cls.open_browser(cls.folder)

    def text(self):
        return "\n".join(self.read(".cm-line"))

    def type_rule(self, *keys):
        self.find(".cm-content")[0].send_keys(Keys.CONTROL, Keys.END)
        ActionChains(self.browser).send_keys(*keys).perform()

    def edit(self, act, expected):
        """Does something on the board, and waits for it to show in the text."""
        act()
        wait_for(lambda: expected in self.text())

    def rate(self, number):
        self.browser.execute_script(
            "document.querySelector('[name=time]').selectedOptions[0].value = 6"
        )
        self.press("Rate it")
        wait_for(lambda: self.find(".job.running"))
        wait_for(lambda: self.find(".job .chart") or not self.find(".job"))
        self.look("rating")
        wait_for(lambda: len(self.find(".version .answers")) == number)

    def make_a_variant(self, name):
        self.visit(self.key_link)
        field = wait_for(lambda: self.find("[name=name]"))[0]
        field.clear()
        field.send_keys(name)
        self.choose("parent", "gardner")
        self.look("studio")
        self.press("Begin")
        wait_for(lambda: self.find(".array .board"))
        self.assertEqual(self.read("h1"), [name])

        self.type_rule("# my own note", Keys.ENTER, "nMoveRul")
        self.wait_for_text(".cm-tooltip-autocomplete", "nMoveRuleTypes")
        self.wait_for_text(".faults .error", "Line 4")
        self.look("completion")
        self.type_rule("e = 30", Keys.ENTER)
        wait_for(lambda: not self.find(".faults .error"))

        self.edit(lambda: self.press("Add it"), "z:")
        for target, betza in [("1 right, 1 forward", "z:F"), ("0 right, 2 forward", "z:FD")]:
            self.edit(
                wait_for(lambda t=target: self.find(f'[aria-label="z: {t}"]'))[0].click, betza
            )
        tray = self.find('.held[data-symbol="Z"]')[0]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'end'})", tray)
        self.edit(
            ActionChains(self.browser).drag_and_drop(tray, self.square("b1")).perform, "/RZBQK "
        )
        self.assertIn("# my own note\nnMoveRule = 30\n", self.text())
        self.look("workshop")

        self.press("Try it")
        wait_for(lambda: self.find(".movable"))
        self.square("b1").click()
        self.assertEqual(self.read(".target", "dataset.name"), ["b3"])
        self.square("b3").click()
        self.wait_for_text(".tree", "Zb3")
        self.look("trying")
        self.press("Set up")

    def from_an_empty_page_to_a_shared_game(self, name, folder):
        self.make_a_variant(name)
        self.rate(1)
        self.square("d5").click()
        self.edit(lambda: self.press("Remove the piece"), "rnb1k/")
        self.rate(2)
        self.assertIn("rnb1k/", self.read(".version .changes ins")[0])
        self.press("Compare")
        self.wait_for_text(".comparison table", "White's score")
        self.look("comparison")
        self.assertEqual(self.find("main i:not(.rank):not(.file)"), [])
        files = [f"variants/{folder}/{number}.ini" for number in [1, 2]]
        self.assertIn("startFen", output_of([AGOGE, "compare", *files], cwd=self.folder))

        self.press("Share")
        page = self.folder / f"downloads/{folder}-2.html"
        wait_for(page.exists)
        offline = {"offline": True, "latency": 0, "downloadThroughput": 0, "uploadThroughput": 0}
        self.browser.execute_cdp_cmd("Network.enable", {})
        self.browser.execute_cdp_cmd("Network.emulateNetworkConditions", offline)
        self.addCleanup(
            self.browser.execute_cdp_cmd,
            "Network.emulateNetworkConditions",
            offline | {"offline": False},
        )
        self.visit(page.as_uri())
        self.wait_for_text(".answers", "Are the sides equal?")
        self.look("shared")
        self.press("Start the game")
        self.next_turn()
        rng = random.Random(1)
        while self.answer(lambda: self.move_at_random(rng)) != "over":
            pass
        self.look("shared-end")
        self.press("The verdict")
        self.browser.switch_to.frame(self.find("iframe")[0])
        self.wait_for_text("h1", name)
        self.browser.switch_to.default_content()
        self.look("shared-verdict")

    def test_a_new_piece_at_a_desk_in_the_light(self):
        self.from_an_empty_page_to_a_shared_game(NAME, "_i_duel_co")

    def test_a_new_piece_on_a_phone_in_the_dark(self):
        self.resize(360, 740, "dark")
        self.from_an_empty_page_to_a_shared_game("pocket", "pocket")

    def test_a_file_opens_as_it_was_saved(self):
        path = self.folder / "two.ini"
        path.write_text("# Größe\r\n[one:chess]\r\n[two:gardner]\r\n", encoding="utf-16")
        self.visit(self.key_link)
        wait_for(lambda: self.find("[type=file]"))[0].send_keys(str(path))
        wait_for(lambda: len(self.find(".array .square")) == 25)
        self.assertEqual(
            (self.text().split("\n")[0], self.read("h1 option")), ("# Größe", ["one", "two"])
        )

    def test_the_analysis_board_reviews_a_game_and_follows_a_side_line(self):
        for size in [(1280, 900, "light"), (360, 740, "dark")]:
            self.resize(*size)
            self.visit(f"{self.address}#/analysis/0")
            self.wait_for_text(".openings", "the verdict's games")
            self.find("textarea")[0].send_keys(MATED)
            self.press("Load")
            self.wait_for_text(".review button", "3... Nf6 lost")
            self.assertEqual(self.find(".best-lines button"), [])
            self.press("‹")
            self.wait_for_text(".best-lines button", "#14. Qxf7#")
            self.press("‹")
            self.find(".controls input")[0].send_keys("g6", Keys.ENTER)
            self.wait_for_text(".aside", "3… g6")
            self.wait_for_text(".best-lines button", "4. Q")
            self.look("analysis")
        self.visit(f"{self.address}#/analysis/xiangqi")
        wait_for(lambda: len(self.find(".game .square")) == 90 and self.find(".movable"))


class Routes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)

    def launch(self, *runs):
        self.server, self.address, link = launch_server(
            type(self), self.folder, [*runs, "--port", "0"]
        )
        self.key = link.split("/")[-1]

    def call(self, path, body=None, key=None):
        headers = {
            "Content-Type": "application/json",
            "Authorization": f"Bearer {self.key if key is None else key}",
        }
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.address}api/{path}", data, headers)
        try:
            with urllib.request.urlopen(request) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.code

    def wait_for_status(self, status):
        return wait_for(
            lambda: [job for job in self.call("studio/jobs")[:1] if job["status"] == status]
        )[0]

    def wait_for_training(self):
        wait_for(lambda: (self.wait_for_status("running")["progress"] or {}).get("games"))
        tasks = Path(f"/proc/{self.server.pid}/task").glob("*/children")
        return int("".join(task.read_text() for task in tasks))

    def test_nobody_but_the_owner_gets_in(self):
        self.launch("shipped:chess")
        token = self.call("games", {"run": 0, "people": ["white"]})["seats"][0]["token"]
        draft = {"text": "[guest:chess]", "folder": "guest", "number": 1, "seconds": 5}
        reads = ["keys", "variants", "variants/guest", "variants/guest/1", "jobs", "shared/0"]
        writes = ["decode", "draft", "draft/board", "variants", "comparison", "jobs", "jobs/1"]
        for key in ["", token, self.key[:-1]]:
            found = [self.call(f"studio/{path}", None, key) for path in reads]
            found += [self.call(f"studio/{path}", draft, key) for path in writes]
            self.assertEqual(set(found), {403})
        self.assertFalse((self.folder / "variants/guest").exists())
        self.assertEqual(
            self.call("studio/variants", {"text": "[../up:chess]"}),
            {"folder": "___up", "number": 1},
        )

    def test_a_runs_key_outlasts_its_place_in_the_list(self):
        self.launch("shipped:chess", "shipped:fog")
        key = self.call("runs")[1]["key"]
        self.launch("shipped:fog", "shipped:chess")
        token = self.call("games", {"run": key, "people": ["white"]})["seats"][0]["token"]
        self.assertEqual(self.call("runs")[self.call(f"seats/{token}")["run"]]["name"], "fog")

    @unittest.skipUnless(Path("/proc/self/task").exists(), "no /proc")
    def test_a_job_is_stopped_crashes_outlives_the_server_and_goes_on(self):
        self.launch("shipped:chess")
        version = self.call("studio/variants", {"text": "[hardy:gardner]"})
        self.call("studio/jobs", version | {"seconds": 600})
        self.call("studio/jobs", version | {"seconds": 600})
        self.call("studio/jobs/2", {"order": "remove"})
        self.wait_for_training()
        self.call("studio/jobs/1", {"order": "stop"})
        self.wait_for_status("stopped")
        self.call("studio/jobs/1", {"order": "resume"})
        os.kill(self.wait_for_training(), signal.SIGKILL)
        self.assertIn("ended early", self.wait_for_status("failed")["message"])
        self.call("studio/jobs/1", {"order": "resume"})
        orphan = Path(f"/proc/{self.wait_for_training()}/cwd")
        self.server.kill()
        wait_for(lambda: not orphan.exists())

        self.launch("shipped:chess")
        self.wait_for_status("stopped")
        self.call("studio/jobs/1", {"order": "resume"})
        self.wait_for_training()
        self.call("studio/jobs/1", {"order": "stop"})
        self.wait_for_status("stopped")
        run = self.call("studio/variants/hardy")[0]["run"]
        openings = self.call(f"analysis/runs/{run}/openings", {})
        self.assertGreater(sum(move["games"] for move in openings["moves"]), 0)
