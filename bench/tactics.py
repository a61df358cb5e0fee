"""Small fifth-edition fights, on which the default tactics are held to a search."""

# Each is a party of classes at one level, its foes, and any params.
FIGHTS: list[tuple[list[str], int, dict[str, int], str]] = [
    (["Paladin", "Cleric"], 3, {"Owlbear": 1, "Wolf": 1}, ""),
    (["Fighter", "Wizard"], 3, {"Orc": 5}, ""),
    (["Rogue", "Bard"], 4, {"Bugbear": 2, "Goblin": 5}, ""),
    (["Barbarian", "Druid"], 3, {"Ogre": 1, "Dire Wolf": 2}, ""),
    (["Monk", "Sorcerer"], 5, {"Troll": 1, "Ghoul": 1}, ""),
    (["Ranger", "Warlock", "Fighter"], 2, {"Priest": 1, "Thug": 2}, ""),
    (["Paladin", "Wizard"], 5, {"Young White Dragon": 1}, ""),
    (["Fighter", "Cleric"], 2, {"Hobgoblin": 2, "Skeleton": 2}, "distance = 60"),
    # The weights in `d20/worth` were fitted on the fights above, and not on these.
    (["Rogue", "Cleric"], 4, {"Gnoll": 5}, ""),
    (["Barbarian", "Sorcerer"], 4, {"Ettin": 1, "Worg": 2}, ""),
    (["Paladin", "Druid"], 2, {"Ghoul": 1, "Zombie": 4}, ""),
    (["Fighter", "Warlock"], 5, {"Veteran": 2}, "map = 'room'"),
]

# What is taken from a character, to see that it never does better without.
GIFTS = ["spells=[]", "innate=[]", "smite=false", "bonus_actions=[]"]


def scenario(party: list[str], level: int, foes: dict[str, int], params: str) -> str:
    heroes = ", ".join(f'{{ like = "{name}", level = {level} }}' for name in party)
    monsters = ", ".join(f'{{ like = "{name}", count = {count} }}' for name, count in foes.items())
    return f'rules = "d20"\n[params]\n{params}\n[sides]\nparty = [{heroes}]\nmonsters = [{monsters}]\n'
