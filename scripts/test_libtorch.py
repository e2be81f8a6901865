"""Set-up of LibTorch, against small wheels made on the spot."""

import hashlib
import os
import platform
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

import libtorch

WHEEL = "torch-2.11.0-py3-none-any.whl"


class SetUp(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.wheel = self.root / WHEEL
        with zipfile.ZipFile(self.wheel, "w") as wheel:
            for name in ("lib/libtorch_cpu.so", "lib/libtorch_cuda.so", "include/a.h", "a.py"):
                wheel.writestr(f"torch/{name}", name)
            info = "torch-2.11.0.dist-info"
            wheel.writestr(
                f"{info}/METADATA", "Metadata-Version: 2.1\nName: torch\nVersion: 2.11.0"
            )
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any")
        digest = hashlib.sha256(self.wheel.read_bytes()).hexdigest()
        target = libtorch.Target(("any",), (libtorch.Wheel("torch", "2.11.0", digest),))
        environment = {
            "AGOGE_CACHE": str(self.root / "cache"),
            "LIBTORCH": "",
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(self.root),
            "PIP_QUIET": "3",
        }
        for patch in (
            mock.patch.dict(libtorch.TARGETS, {(platform.system(), platform.machine()): target}),
            mock.patch.dict(os.environ, environment),
            mock.patch.object(libtorch, "say"),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def test_recovers_from_an_interrupted_download_and_then_needs_no_wheel(self):
        leftovers = self.root / "cache" / "download"
        (leftovers / "torch").mkdir(parents=True)
        (leftovers / "torch" / WHEEL).write_bytes(self.wheel.read_bytes()[:100])
        (leftovers / "unpacked" / "lib").mkdir(parents=True)
        (leftovers / "unpacked" / "lib" / "half-written.so").touch()

        home = libtorch.locate()
        files = sorted(str(path.relative_to(home)) for path in home.rglob("*.*"))
        self.assertEqual(files, ["include/a.h", "lib/libtorch_cpu.so"])
        self.assertFalse(leftovers.exists())
        self.wheel.unlink()
        self.assertEqual(libtorch.locate(), home)

    def test_refuses_a_wheel_with_another_checksum(self):
        with zipfile.ZipFile(self.wheel, "a") as wheel:
            wheel.writestr("torch/extra", "")
        with self.assertRaises(libtorch.SetupError):
            libtorch.locate()
        self.assertFalse((self.root / "cache" / "libtorch-2.11.0").exists())

    def test_refuses_a_libtorch_variable_that_points_at_nothing(self):
        os.environ["LIBTORCH"] = str(self.root)
        with self.assertRaisesRegex(libtorch.SetupError, "holds no LibTorch"):
            libtorch.locate()
