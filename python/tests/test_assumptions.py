import warodds


def test_odds_with_no_method_have_the_alternatives(tmp_path):
    rules = 'param n = 5\nassume n { "it is 8" = 8 }\nbattle { if chance(n, 10) { win sides[1] } }'
    (tmp_path / "game.rules").write_text(rules)
    sides = "a = [{ name = 'A', health = 1 }]\nb = [{ name = 'B', health = 1 }]"
    (tmp_path / "fight.toml").write_text(f"rules = 'game.rules'\n[sides]\n{sides}")
    [other] = warodds.load(tmp_path / "fight.toml").odds().assumptions
    assert (other.label, other.set, other.odds.wins["a"].p) == ("it is 8", {"n": 8}, 0.8)
