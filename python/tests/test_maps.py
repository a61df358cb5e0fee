import warodds


def test_a_replay_has_its_map_and_each_units_moves():
    replay = warodds.load("hex-ford").replay(seed=1)
    assert (replay.map.grid, replay.map.columns, replay.map.rows) == ("hex_rows", 7, 5)
    assert replay.map.tiles[replay.map.cells[2][3]].name == "Shrine"
    start, step = replay.units[0].moves[:2]
    assert (start.round, start.at, step.round, step.at) == (0, (1, 3), 1, (4, 3))
    assert replay.log[0].cells[-1] == (4, 3)
    assert list(replay.to_pandas("moves").iloc[1]) == ["Knight", "guard", 1, 4, 3]


def test_a_fight_with_no_map_has_none():
    replay = warodds.load("risk").replay(seed=1)
    assert (replay.map, replay.units[0].moves) == (None, [])
