import json
import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def command():
    """Runs the program at WARODDS, and gives its JSON."""

    def run(*arguments):
        return json.loads(subprocess.check_output([os.environ["WARODDS"], *map(str, arguments), "--json"]))

    return run


@pytest.fixture
def house(tmp_path):
    """A scenario file whose rules, their base and its library are all files beside it."""
    (tmp_path / "base.rules").write_text(
        """
        sides us, them
        unit { hit: number }
        open fn blow() -> int { return 1 }
        battle {
            rounds {
                for u in units {
                    if u.alive and any(u.foes) and chance(u.hit) { first(u.foes).health -= blow() }
                }
            }
        }
        """
    )
    (tmp_path / "house.rules").write_text('extends "base.rules"\nreplace fn blow() -> int { return roll(d4) }\n')
    (tmp_path / "units.csv").write_text("name,health,hit,cost\nKnight,9,60%,3\nWolf,4,40%,1\nBear,12,30%,2\n")
    (tmp_path / "fight.toml").write_text(
        """
        rules = "house.rules"
        library = ["units.csv"]
        [sides]
        town = [{ like = "Knight" }]
        wild = [{ like = "Wolf", count = 2 }]
        [measures]
        "Left" = "Knight.health / 3"
        """
    )
    return tmp_path / "fight.toml"
