"""Labels can be read at every width: none lies on another, or outside its section."""

import pytest

SAMPLED = "--runs 200 --seed 1"
DICE = "1d4,1d6,1d8,1d10,1d12,2d6+10,3d6+100,4d6kh3"
CJK = "伝説の勇者アレクサンドロス大王の近衛騎士団長"
CROWDED = [
    f"sweep skirmish --vary Fighter.ac=15..18 --vary 'Fighter.attacks[1].damage={DICE}' {SAMPLED}",
    f"sweep skirmish --vary 'Fighter.attacks[1].damage={DICE}' {SAMPLED}",
    f"sweep dragon-rescue --vary Timmy.health=-40%..+40%:10% --vary Pirate.health=-40%..+40%:10% {SAMPLED}",
    f"sweep dragon-rescue --vary Timmy.health=1000..30000:1000 --vary Harold.health=100000..130000:1000 {SAMPLED}",
    f"sweep lottery.toml --vary One.health=1,2 --vary motto={CJK},{CJK}二世,哥布林,暗黒竜騎士団の副団長",
    f"tune dragon-rescue --vary Pirate.health=-20%..+20%:5% --vary Timmy.health=20,30 --goal heroes=75% {SAMPLED}",
    f"matrix names.csv --rules gauntlet {SAMPLED}",
    "matrix d20 --runs 10 --seed 1",
    "matrix names.csv --rules gauntlet --teams 2 --runs 1 --seed 1",
    f"balance names.csv --rules gauntlet --vary *.health=-50%..+50%:25% --goal scores=40%..60% {SAMPLED}",
    "matrix d20 --units Ogre,Troll --against name=*3 --budget cost=2000 --runs 10 --seed 1",
    f"tune party --vary 'Ogre.like=* where name=*zombie' --goal party=80%..100% --top 2 {SAMPLED}",
    f"plan risk --best defender --set Blue.name={CJK * 3}",
    f"advise risk --for attacker --set Blue.name={CJK * 3}",
    f"odds dragon-rescue --set Pirate.health=200000 --set Pirate.count=2 --set Pirate.name={CJK * 3} {SAMPLED}",
    f"replay dragon-rescue --set Pirate.name={CJK * 3} --seed 1",
    "odds lottery.toml",
    "roll 4d6dl1 3d6! d%*1000 '2d20kh1+5 >= 15' '8d10cs>=8 + 4d6r<3kh3 + 2d8[bludgeoning] >= 3d20 + 2d{1,2,3}' 7",
    "roll 'd6+100000000000'",
]
FAULTS = """() => {
    const labels = [...document.querySelectorAll(".tick, .cell, .axis, .name, .value, .legend")]
        .filter((label) => label.checkVisibility())
        .map((label) => {
            const text = document.createRange();
            text.selectNodeContents(label);
            const section = label.closest("section").getBoundingClientRect();
            return { text: label.textContent, box: text.getBoundingClientRect(), section };
        });
    // A line's box is a little taller than its letters.
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return labels.flatMap(({ text, box, section }, place) => [
        ...(box.left < section.left || box.right > section.right ? [`${text} spills out`] : []),
        ...labels.slice(0, place).filter((other) => meet(box, other.box)).map((other) => `${text} on ${other.text}`),
    ]);
}"""


@pytest.mark.parametrize("command", CROWDED)
def test_no_label_lies_on_another_or_spills_out(visit, command):
    page, _ = visit(command)
    for width in [1200, 700, 390, 320]:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator(".tick.x:visible").count() >= 2
        assert page.evaluate(FAULTS) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_phone_keeps_every_name_along_an_axis(visit):
    page, _ = visit(CROWDED[0], width=390)
    assert page.locator(".plot").first.locator(".tick.x:visible").all_inner_texts() == DICE.split(",")


def test_a_phone_keeps_the_figures_and_the_names_of_ten_units_in_a_matrix(visit):
    page, matrix = visit(f"matrix names.csv --rules gauntlet {SAMPLED}", width=390)
    assert page.locator(".cell:visible").count() == 90
    labels = page.locator(".map .tick.y span").all_inner_texts()
    assert len(set(labels)) == len(matrix["ranking"]) and "Ancient Red Dragon Wyrmling" in labels


def test_warnings_come_before_the_headline_on_the_first_screen(visit):
    page, odds = visit(f"odds dragon-rescue --set '*.armour=12' --max-steps 100 {SAMPLED}", width=390)
    assert page.locator(".warnings li").all_inner_texts() == odds["warnings"] != []
    assert page.locator(".warnings").bounding_box()["y"] < page.locator("#headline").bounding_box()["y"] < 700
