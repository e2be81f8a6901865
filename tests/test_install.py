"""An installed Agoge needs nothing from where it was built."""

import json
import os
import unittest

from harness import AGOGE, ROOT, output_of, temporary_folder


class Install(unittest.TestCase):
    def test_it_runs_with_its_own_libraries_wherever_it_is_moved(self):
        folder = temporary_folder(type(self))
        environment = {**os.environ, "CARGO_TARGET_DIR": str(AGOGE.parent.parent)}
        said = output_of(
            [ROOT / "scripts/install", "--prefix", "it's here"], cwd=folder, env=environment
        )
        found = output_of(["sh", "-c", f"{said.splitlines()[-1]}; command -v agoge"])
        self.assertEqual(found.strip(), str(folder.resolve() / "it's here/bin/agoge"))
        home = (folder / "it's here").rename(folder / "là bas")
        self.assertIn("--movetime", (home / "share/zsh/site-functions/_agoge").read_text())

        def run(arguments):
            return output_of([home / "bin/agoge", *arguments.split()], cwd=home, env={})

        self.assertIn("works", json.loads(run("doctor --json"))["libtorch"]["found"])
        if os.path.exists("/proc/self/maps"):
            self.assertIn("là bas/lib", run("doctor"))
        run("rate gardner --games 10 --nodes 10")
        self.assertEqual(len(list(home.glob("runs/*/report.html"))), 1)
