"""Print the directory of a LibTorch that tch can link, fetching it first if needed.

LibTorch is cut out of PyTorch's own wheel, so a Python package mirror is all the network
access that set-up needs. With AGOGE_CUDA=1, the CUDA libraries come too. Progress goes to
standard error.
"""

from __future__ import annotations

import fcntl
import os
import platform
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

TORCH_VERSION = "2.11.0"

# Only the wheel's C++ parts are used, so one Python tag serves whatever Python runs this.
WHEEL_PYTHON = "3.11"

# Parts of the wheel that a CPU build never loads: about 550 MB.
UNUSED_LIBRARIES = (
    "libtorch_cuda",
    "libc10_cuda",
    "libcaffe2_nvrtc",
    "libtorch_python",
    "libtorch_nvshmem",
)

# On Linux libtorch_cpu needs these two even when there is no GPU.
CUDA_RUNTIME_LIBRARIES = ("libcudart.so.13", "libcupti.so.13")


@dataclass(frozen=True)
class Wheel:
    name: str
    version: str
    sha256: str


@dataclass(frozen=True)
class Target:
    platform_tags: tuple[str, ...]
    wheels: tuple[Wheel, ...]


def linux(machine: str, torch: str, runtime: str, cupti: str) -> Target:
    tags = ("manylinux_2_28", "manylinux_2_25", "manylinux2014")
    return Target(
        tuple(f"{tag}_{machine}" for tag in tags),
        (
            Wheel("nvidia-cuda-runtime", "13.0.96", runtime),
            Wheel("nvidia-cuda-cupti", "13.0.85", cupti),
            Wheel("torch", TORCH_VERSION, torch),
        ),
    )


TARGETS = {
    ("Linux", "x86_64"): linux(
        "x86_64",
        "7aa2f9bbc6d4595ba72138026b2074be1233186150e9292865e04b7a63b8c67a",
        "7f82250d7782aa23b6cfe765ecc7db554bd3c2870c43f3d1821f1d18aebf0548",
        "4eb01c08e859bf924d222250d2e8f8b8ff6d3db4721288cf35d14252a4d933c8",
    ),
    ("Linux", "aarch64"): linux(
        "aarch64",
        "d91aac77f24082809d2c5a93f52a5f085032740a1ebc9252a7b052ef5a4fddc6",
        "ef9bcbe90493a2b9d810e43d249adb3d02e98dd30200d86607d8d02687c43f55",
        "796bd679890ee55fb14a94629b698b6db54bcfd833d391d5e94017dd9d7d3151",
    ),
    ("Darwin", "arm64"): Target(
        ("macosx_11_0_arm64",),
        (
            Wheel(
                "torch",
                TORCH_VERSION,
                "7b6a60d48062809f58595509c524b88e6ddec3ebe25833d6462eeab81e5f2ce4",
            ),
        ),
    ),
}


class SetupError(Exception):
    """A failure that the user can mend, with the way to mend it."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def cache_root() -> Path:
    if chosen := os.environ.get("AGOGE_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agoge"


def pip_command(workspace: Path) -> list[str]:
    """Some distributions ship Python without pip; a throwaway environment has one."""
    own = [sys.executable, "-m", "pip"]
    if subprocess.run([*own, "--version"], capture_output=True, check=False).returncode == 0:
        return own
    environment = workspace / "venv"
    create = [sys.executable, "-m", "venv", "--clear", str(environment)]
    if subprocess.run(create, stdout=sys.stderr, check=False).returncode != 0:
        raise SetupError("this Python has neither pip nor venv: install python3-pip")
    return [str(environment / "bin" / "python"), "-m", "pip"]


def download(wheel: Wheel, target: Target, workspace: Path) -> Path:
    """Fetch one wheel. pip keeps an earlier copy only if its checksum is right."""
    folder = workspace / wheel.name
    scratch = folder / "partial"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    requirement = folder / "requirement.txt"
    requirement.write_text(f"{wheel.name}=={wheel.version} --hash=sha256:{wheel.sha256}\n")
    command = [
        *pip_command(workspace),
        *("download", "--no-deps", "--no-cache-dir", "--disable-pip-version-check"),
        *("--only-binary=:all:", "--python-version", WHEEL_PYTHON),
        *(f"--platform={tag}" for tag in target.platform_tags),
        *("--require-hashes", "--requirement", str(requirement), "--dest", str(folder)),
    ]
    # A killed pip leaves its partial file behind: keep it where the next attempt clears it.
    environment = {**os.environ, "TMPDIR": str(scratch)}
    if subprocess.run(command, stdout=sys.stderr, env=environment, check=False).returncode != 0:
        raise SetupError(
            f"could not download {wheel.name} {wheel.version}. Check the network and the free "
            "disk space (2 GB), then run the same command again"
        )
    return next(folder.glob("*.whl"))


def destination(member: str) -> PurePosixPath | None:
    """Where a file of a wheel belongs in the LibTorch directory, if it is needed."""
    path = PurePosixPath(member)
    if member.endswith("/") or path.name.startswith(UNUSED_LIBRARIES):
        return None
    if path.parts[:2] in (("torch", "lib"), ("torch", "include")):
        return path.relative_to("torch")
    if path.name in CUDA_RUNTIME_LIBRARIES:
        return PurePosixPath("lib", path.name)
    return None


def unpack(wheel: Path, into: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.namelist():
            if relative := destination(member):
                output = into / relative
                output.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, output.open("wb") as sink:
                    shutil.copyfileobj(source, sink)


def install(home: Path) -> None:
    """Build `home` beside its final place and rename it, so that it is whole or absent."""
    system = (platform.system(), platform.machine())
    target = TARGETS.get(system)
    if target is None:
        raise SetupError(
            f"PyTorch {TORCH_VERSION} has no wheel for {' '.join(system)}: "
            f"set LIBTORCH to a LibTorch {TORCH_VERSION} directory"
        )
    say(f"Fetching LibTorch {TORCH_VERSION} into {home} (once; up to 550 MB)")
    workspace = home.parent / "download"
    wheels = [download(wheel, target, workspace) for wheel in target.wheels]
    staging = workspace / "unpacked"
    shutil.rmtree(staging, ignore_errors=True)
    for wheel in wheels:
        say(f"Unpacking {wheel.name}")
        unpack(wheel, staging)
    shutil.rmtree(home, ignore_errors=True)
    staging.rename(home)
    shutil.rmtree(workspace)


def install_with_cuda(home: Path) -> None:
    """PyTorch's libraries find NVIDIA's where pip puts them, so pip's layout is kept."""
    system, machine = platform.system(), platform.machine()
    target = TARGETS.get((system, machine))
    if target is None or system != "Linux":
        raise SetupError(f"there is no CUDA for {system} {machine}: unset AGOGE_CUDA")
    say(f"Fetching LibTorch {TORCH_VERSION} with CUDA into {home} (once; 3 GB, and 8 GB free)")
    workspace = home.parent / "download"
    wheel, staging = download(target.wheels[-1], target, workspace), workspace / "unpacked"
    shutil.rmtree(staging, ignore_errors=True)
    tags = [f"manylinux_2_{minor}" for minor in range(5, 29)] + ["manylinux2014", "manylinux2010"]
    command = [
        *pip_command(workspace),
        *("install", "--no-cache-dir", "--no-compile", "--disable-pip-version-check"),
        *("--only-binary=:all:", "--python-version", WHEEL_PYTHON, "--ignore-requires-python"),
        *(f"--platform={tag}_{machine}" for tag in tags),
        *("--target", str(staging), str(wheel)),
    ]
    environment = {**os.environ, "TMPDIR": str(wheel.parent / "partial")}
    if subprocess.run(command, stdout=sys.stderr, env=environment, check=False).returncode != 0:
        raise SetupError("could not fetch the CUDA libraries. Check the network and the disk")
    kept = workspace / "kept"
    shutil.rmtree(kept, ignore_errors=True)
    (kept / "torch").mkdir(parents=True)
    for part in ("torch/lib", "torch/include", "nvidia"):
        (staging / part).rename(kept / part)
    shutil.rmtree(home, ignore_errors=True)
    kept.rename(home)
    shutil.rmtree(workspace)


def is_libtorch(folder: Path) -> bool:
    return any((folder / "lib").glob("libtorch_cpu.*")) and (folder / "include").is_dir()


def locate() -> Path:
    if chosen := os.environ.get("LIBTORCH"):
        if not is_libtorch(Path(chosen)):
            raise SetupError(
                f"LIBTORCH={chosen} holds no LibTorch (lib/libtorch_cpu and include/): "
                "correct it, or unset it to have LibTorch fetched"
            )
        return Path(chosen).absolute()
    wants_cuda = os.environ.get("AGOGE_CUDA", "") not in ("", "0")
    home = cache_root() / f"libtorch-{TORCH_VERSION}{'-cuda' if wants_cuda else ''}"
    libtorch = home / "torch" if wants_cuda else home
    if not is_libtorch(libtorch):
        home.parent.mkdir(parents=True, exist_ok=True)
        with (home.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not is_libtorch(libtorch):
                (install_with_cuda if wants_cuda else install)(home)
    return libtorch


def main() -> int:
    try:
        print(locate())
    except (SetupError, OSError, zipfile.BadZipFile) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say("Interrupted. The same command goes on from the wheels already fetched.")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
