"""Shared pages: their WebAssembly player against the native one."""

import base64
import gzip
import json
import os
import random
import re
import urllib.request
from pathlib import Path

from harness import AGOGE, BrowserTest, output_of, start_server, temporary_folder, train, wait_for

# Plays a person's first legal action some times over, and gives the last view.
SAME_GAME = """
const [request, turns, done] = arguments;
import("api.js").then(async ({ call }) => {
  const seat = `seats/${(await call("games", { body: request })).seats[0].token}`;
  for (let after = 0, turn = 0; ; ) {
    const { version, view } = await call(`${seat}?after=${after}`);
    after = version;
    if (view.ending || view.asked && turn++ === turns) return done(view);
    if (view.asked) await call(seat, { body: { action: "move", move: view.moves[0].uci } });
  }
});
"""
TURNS = 5


class Shared(BrowserTest):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        train(cls.folder, "shogi")
        cls.runs = ["shipped:spartan", "shipped:dark", "shogi-run", "shipped:staff"]
        for number, run in enumerate(cls.runs):
            output_of([AGOGE, "share", run, "--out", f"{number}.html"], cwd=cls.folder)
        cls.address = start_server(cls, cls.folder, cls.runs)
        cls.open_browser(cls.folder)
        cls.browser.set_script_timeout(120)

    def call(self, path, body=None):
        data = body and json.dumps(body).encode()
        request = urllib.request.Request(
            f"{self.address}api/{path}", data, {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def native_game(self, request):
        # The server mixes its own seed, which is 1, into a game's.
        token = self.call("games", request | {"seed": request["seed"] ^ 1})["seats"][0]["token"]
        version = 0
        for turn in range(TURNS + 1):
            while not (update := self.call(f"seats/{token}?after={version}"))["view"]["asked"]:
                version = update["version"]
                if update["view"]["ending"]:
                    return update["view"]
            version = update["version"]
            if turn < TURNS:
                self.call(
                    f"seats/{token}", {"action": "move", "move": update["view"]["moves"][0]["uci"]}
                )
        return update["view"]

    def pages(self, number):
        """The page, and a copy with the module that has just been built, if there is one."""
        page = self.folder / f"{number}.html"
        yield page
        if fresh := os.environ.get("AGOGE_WASM"):
            module = base64.b64encode(gzip.compress(Path(fresh).read_bytes(), 1)).decode()
            copy = page.with_name("fresh.html")
            copy.write_text(re.sub('(?<=id="module">)[^<]+', module, page.read_text()))
            yield copy

    def test_the_module_makes_the_native_programs_moves(self):
        for number in range(3):
            request = {"run": number, "people": ["black"], "advice": True, "seed": 7}
            expected = self.native_game(request)
            self.assertGreater(len(expected["history"]), 4)
            for page in self.pages(number):
                self.visit(page.as_uri())
                wait_for(lambda: self.find("form"))
                self.assertEqual(
                    self.browser.execute_async_script(SAME_GAME, request, TURNS), expected
                )

    def test_the_spartan_page_is_small_and_fetches_nothing(self):
        self.assertLess((self.folder / "0.html").stat().st_size, 5_000_000)
        self.visit((self.folder / "0.html").as_uri())
        wait_for(lambda: len(self.find("[name=level] option")) == 6)
        self.press("Start the game")
        self.next_turn()
        self.press("Hint")
        wait_for(lambda: self.find(".hinted"))
        fetched = "return performance.getEntriesByType('resource').map((r) => r.name)"
        self.assertEqual(
            [
                name
                for name in self.browser.execute_script(fetched)
                if not name.startswith(("data:", "blob:"))
            ],
            [],
        )

    def test_games_in_the_fog_are_played_to_their_ends(self):
        rng = random.Random(1)
        for number, act in [
            (1, lambda: self.move_at_random(rng)),
            (3, lambda: rng.choice(self.find(".orders :enabled")).click()),
        ]:
            self.visit((self.folder / f"{number}.html").as_uri())
            self.press("Start the game")
            self.next_turn()
            self.assertEqual(len(self.find(".board")), 1)
            self.hurry()
            while self.answer(act) != "over":
                pass
            self.assertGreater(len(self.find(".board")), 1)
