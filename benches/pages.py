"""How quickly the studio marks a fault, and how quickly a shared page opens and searches.

AGOGE=target/release/agoge $(scripts/python-tools)/python benches/pages.py
"""

import json
import statistics
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from harness import AGOGE, launch_server, output_of, start_chromium, wait_for
from selenium.webdriver import Keys

TRIES = 7
PLIES = 20
# Types a wrong line, and gives the milliseconds until its fault is listed.
FAULT = """
const [line, done] = arguments;
const began = performance.now();
document.querySelector(".cm-content").focus();
document.execCommand("insertText", false, line);
const look = () => document.querySelector(".faults").textContent.includes(line.split(" ")[0])
  ? done(performance.now() - began) : setTimeout(look, 2);
look();
"""
# Begins a game as Black, and gives the milliseconds from opening the page to the net's first move.
FIRST_MOVE = """
const done = arguments[0];
const look = () => {
  const form = document.querySelector("form");
  if (document.querySelector(".status[data-state=move]")) return done(performance.now());
  if (form?.level.length > 1 && !form.dataset.sent) {
    [form.seat.value, form.level.value, form.dataset.sent] = ["black", "", "yes"];
    form.requestSubmit();
  }
  setTimeout(look, 2);
};
look();
"""
# Plays hints for some turns, and gives the milliseconds that both sides' searches took.
SEARCHES = """
const [turns, done] = arguments;
import("api.js").then(async ({ call }) => {
  const game = { people: ["white"], advice: true, seed: 0 };
  const seat = `seats/${(await call("games", { body: game })).seats[0].token}`;
  const began = performance.now();
  for (let after = 0, turn = 0; ; ) {
    const { version, view } = await call(`${seat}?after=${after}`);
    after = version;
    if (view.asked && turn++ === turns) return done(performance.now() - began);
    if (!view.asked) continue;
    const { hint } = await call(seat, { body: { action: "advice" } });
    await call(seat, { body: { action: "move", move: hint.uci } });
  }
});
"""


def native_searches(address: str) -> float:
    """The milliseconds of the same searches in the server."""

    def call(path: str, body: object = None) -> dict:
        data = json.dumps(body).encode() if body else None
        headers = {"Content-Type": "application/json"}
        with urllib.request.urlopen(urllib.request.Request(address + path, data, headers)) as reply:
            return json.load(reply)

    game = call("api/games", {"run": 0, "people": ["white"], "advice": True, "seed": 1})
    seat, began, version = f"api/seats/{game['seats'][0]['token']}", time.monotonic(), 0
    for turn in range(PLIES // 2 + 1):
        while not (update := call(f"{seat}?after={version}"))["view"]["asked"]:
            version = update["version"]
        version = update["version"]
        if turn < PLIES // 2:
            call(seat, {"action": "move", "move": call(seat, {"action": "advice"})["hint"]["uci"]})
    return 1000 * (time.monotonic() - began)


def report(what: str, times: list[float]) -> None:
    print(f"{what}: {statistics.median(times):.0f} ms ({min(times):.0f} to {max(times):.0f})")


def main() -> None:
    with ExitStack() as cleanups:
        folder = Path(cleanups.enter_context(tempfile.TemporaryDirectory()))
        owner = SimpleNamespace(addClassCleanup=cleanups.callback)
        _, address, key_link = launch_server(owner, folder, ["shipped:spartan", "--port", "0"])
        browser = start_chromium(folder)
        cleanups.callback(browser.quit)

        browser.get(key_link)
        wait_for(lambda: browser.find_elements("css selector", "form button"))[0].click()
        wait_for(lambda: browser.find_elements("css selector", ".array"))
        browser.find_element("css selector", ".cm-content").send_keys(Keys.CONTROL, Keys.END)
        lines = [f"wrong{number}key = 1\n" for number in range(TRIES)]
        report("A fault is marked", [browser.execute_async_script(FAULT, line) for line in lines])

        page = folder / "spartan.html"
        output_of([AGOGE, "share", "shipped:spartan", "--out", page])
        print(f"The Spartan page: {page.stat().st_size / 1e6:.2f} MB")
        first_moves, shared, native = [], [], []
        for _ in range(TRIES):
            browser.get("about:blank")
            browser.get(page.as_uri())
            first_moves.append(browser.execute_async_script(FIRST_MOVE))
            browser.execute_script("location.hash = '#/'")
            shared.append(browser.execute_async_script(SEARCHES, PLIES // 2))
            native.append(native_searches(address))
        report("Its first move, at the strongest level", first_moves)
        report(f"{PLIES} searches on the page", shared)
        report(f"{PLIES} searches in the server", native)


main()
