import json
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

import mbsum

FIRE = [
    "Fire crews are fighting a large blaze at the Orlock chemical depot, residents told to stay in",
    "Police have evacuated the streets around the Orlock chemical depot as the blaze spreads",
    "Huge blaze at the Orlock chemical depot, smoke over the whole estate",
    "Orlock chemical depot blaze: ten fire engines at the scene, roads closed",
    "A blaze has broken out at the Orlock depot where chemical drums are stored",
    "Can see the blaze at the Orlock chemical depot from my kitchen",
    "Firefighters say the Orlock chemical depot blaze will burn through the night",
    "Residents near the Orlock depot told to shut windows as chemical blaze rages",
]


@pytest.fixture(scope="session")
def stream():
    """The sample's records in time order, which end quietly."""
    lines = (mbsum.SAMPLE / "posts.jsonl").read_text(encoding="utf-8").splitlines()
    return sorted(map(json.loads, lines), key=lambda record: record["time"])


@pytest.fixture(scope="session")
def later(stream):
    """Makes posts by different accounts, a minute apart, some hours after the sample."""

    def posts(texts, hours=3):
        start = datetime.fromisoformat(stream[-1]["time"]) + timedelta(hours=hours)
        return [
            {
                "id": f"later-{hours}-{number}",
                "text": text,
                "time": (start + timedelta(minutes=number)).isoformat(),
                "author": f"witness{hours}x{number}",
            }
            for number, text in enumerate(texts)
        ]

    return posts


@pytest.fixture(scope="session")
def fire(later):
    return later(FIRE)


@pytest.fixture
def write(tmp_path):
    """Adds records to a file of JSON Lines."""

    def append(name, records):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        return path

    return append


@pytest.fixture
def start(tmp_path):
    """Starts the real command. What all print is gathered in ``printed``."""
    started = []

    def run(*words, **streams):
        with (tmp_path / "printed").open("a") as printed:
            command = [sys.executable, "-m", "mbsum", *map(str, words)]
            streams = {"stdin": subprocess.DEVNULL, "stdout": printed, **streams}
            started.append(subprocess.Popen(command, cwd=tmp_path, **streams))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()
