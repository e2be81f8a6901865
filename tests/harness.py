"""What the tests that drive other programs share."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from selenium import webdriver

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
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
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


def start_server(test_class, folder, runs, open_files=None):
    """Gives its address."""
    command = [AGOGE, "serve", *runs, "--port", "0", "--seed", "1", "--threads", "1"]
    if open_files:
        command = ["sh", "-c", f'ulimit -n {open_files}; exec "$@"', "sh", *command]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(command, cwd=folder, text=True, **pipes)
    test_class.addClassCleanup(lambda: (server.kill(), server.communicate()))
    return server.stdout.readline().strip()
