"""What the tests that drive other programs share."""

import base64
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.select import Select

AGOGE = Path(os.environ["AGOGE"]).resolve()
ROOT = Path(__file__).resolve().parent.parent
os.environ["PATH"] += ":/usr/games:/usr/sbin"


def is_installed(*programs):
    return all(shutil.which(program) for program in programs)


def temporary_folder(test_class):
    folder = tempfile.TemporaryDirectory()
    test_class.addClassCleanup(folder.cleanup)
    return Path(folder.name)


def output_of(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    return done.stdout


def agoge(folder, arguments):
    return output_of([AGOGE, *arguments.split(), "--seed", "1"], cwd=folder)


def train(folder, *variants):
    """A brief run of each, in a folder of its name."""
    for variant in variants:
        agoge(folder, f"train {variant} --games 20 --out {Path(variant).stem}-run --threads 1")


def wait_for(condition, seconds=120):
    """The limit only keeps a broken test from hanging."""
    began = time.monotonic()
    while not (found := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "it never happened"
        # Asking a browser is costly, and takes processor time from the work that is awaited.
        time.sleep(min(0.02 + waited / 4, 0.4))
    return found


def start_chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    flags += [f"user-data-dir={folder}/chromium"] + ["no-sandbox"] * (os.geteuid() == 0)
    for flag in flags:
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def launch_server(test_class, folder, arguments, open_files=None):
    """Gives its process, its address, and the link that is the key to its studio."""
    command = [AGOGE, "serve", *arguments, "--seed", "1", "--threads", "1"]
    if open_files:
        command = ["sh", "-c", f'ulimit -n {open_files}; exec "$@"', "sh", *command]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    server = subprocess.Popen(command, cwd=folder, text=True, **pipes)
    test_class.addClassCleanup(
        lambda: (server.kill(), server.wait(), server.stdout.close(), server.stderr.close())
    )
    address = server.stdout.readline().strip()
    return server, address, next(line for line in server.stderr if "#/key/" in line).split()[-1]


def start_server(test_class, folder, runs, open_files=None):
    """Gives its address."""
    return launch_server(test_class, folder, [*runs, "--port", "0"], open_files)[1]


@unittest.skipUnless(is_installed("chromium", "chromedriver"), "no browser")
class BrowserTest(unittest.TestCase):
    """Tests in one Chromium, which must log no error. With AGOGE_SCREENS set to a folder, `look` saves
    screenshots there."""

    @classmethod
    def open_browser(cls, folder):
        cls.browser = start_chromium(folder)
        cls.addClassCleanup(cls.browser.quit)
        downloads = {"behavior": "allow", "downloadPath": str(folder / "downloads")}
        cls.browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)

    def setUp(self):
        self.resize(1280, 900)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def resize(self, width, height, scheme="light"):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def look(self, name):
        """Checks that the page fits the screen's width."""
        width = self.browser.execute_script("return innerWidth")
        if folder := os.environ.get("AGOGE_SCREENS"):
            page = {
                "x": 0,
                "y": 0,
                "width": width,
                "height": min(2400, self.read("html", "scrollHeight")[0]),
                "scale": 1,
            }
            shot = self.browser.execute_cdp_cmd(
                "Page.captureScreenshot", {"clip": page, "captureBeyondViewport": True}
            )
            Path(folder, f"{name}-{width}.png").write_bytes(base64.b64decode(shot["data"]))
        self.assertLessEqual(self.read("html", "scrollWidth")[0], width, name)

    def visit(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def read(self, selector, expression="textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => e.{expression})"
        return self.browser.execute_script(script, selector)

    def wait_for_text(self, selector, text):
        wait_for(lambda: any(text in found for found in self.read(selector)))

    def square(self, name):
        return self.find(f'[data-name="{name}"]')[0]

    def piece_on(self, name):
        return self.read(f'[data-name="{name}"]', "dataset.symbol")[0]

    def press(self, text):
        path = f'//*[self::button or self::a][text()="{text}"]'
        wait_for(lambda: self.browser.find_elements("xpath", path))[0].click()

    def choose(self, name, value):
        Select(self.find(f"[name={name}]")[0]).select_by_value(value)

    def hurry(self):
        """Makes the page's clock race, so that no tap is taken for half of a double tap."""
        self.browser.execute_script("let now = Date.now(); Date.now = () => (now += 1000)")

    def next_turn(self):
        return wait_for(lambda: self.read(".status:not([data-state=waiting])", "dataset.state"))[0]

    def answer(self, act):
        """Does something, and waits until the page asks for more."""
        self.browser.execute_script("document.querySelector('.status').dataset.state = 'waiting'")
        act()
        return self.next_turn()

    def move_at_random(self, rng):
        rng.choice(self.find(".movable")).click()
        rng.choice(self.find(".target")).click()
        if choices := self.find(".choices button"):
            choices[0].click()
