"""What happened on the map of a replay."""

from dataclasses import dataclass, field
from typing import Literal

Place = tuple[int, int]
"""A column and a row, counted from 1 at the top left."""


@dataclass(frozen=True)
class Tile:
    """A kind of ground."""

    name: str
    letter: str
    colour: str
    cost: int
    solid: bool
    opaque: bool
    cover: int


@dataclass(frozen=True)
class TileChange:
    """A cell gets another tile, after `line` lines of the log. `tile` is a place in `Map.tiles`."""

    round: int
    line: int
    at: Place
    tile: int


@dataclass(frozen=True)
class Move:
    """A unit is put on a cell or changes its size, after `line` lines of the log. `at` is `None` if it leaves."""

    round: int
    line: int
    at: Place | None
    size: int


@dataclass(frozen=True)
class Map:
    """The map of a fight."""

    grid: Literal["squares", "alternating", "orthogonal", "hex_rows", "hex_columns"]
    columns: int
    rows: int
    drawing: list[str]
    tiles: list[Tile] = field(repr=False)
    cells: list[list[int]] = field(repr=False)
    """By row and then by column, the place among `tiles` of each cell's as the fight starts."""
    changes: list[TileChange] = field(repr=False)
