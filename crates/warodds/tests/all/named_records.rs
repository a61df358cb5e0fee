//! Records that scenarios and libraries describe by name.

use crate::*;

const RULES: &str = "record Card { name: text, damage = 0, adds: [Card] = [] }\n\
                     unit { deck: bag of Card = {}, held: [Card] = [] }\n\
                     fn worth(u: unit) -> int = sum(c in u.deck of c.damage + sum(a in c.adds of 100 * a.damage)) + sum(c in u.held of c.damage)\n\
                     battle { }";
const CARDS: &str = "[[cards]]\nname = 'Strike'\ndamage = 6\n[[cards]]\nname = 'Heavy Blow'\nlike = 'strike'\nadds = 'Heavy Blow'\n\
                     [[cards]]\nname = 'Spare'\ndamage = 1\n";
const SHEET: &str = "Name;Damage;Like;Adds;Notes\nStrike;6;;;\nHeavy Blow;;Strike;Heavy Blow;again\nSpare;1;;;\n";
const SIDES: &str = "[sides]\nus = { name = 'A', health = 1, deck = { strike = 2, 'Heavy Blow' = 1 } }\n\
                     them = { name = 'B', health = 1, held = ['Strike', { like = 'Strike', damage = 1 }] }\n\
                     [measures]\na = 'worth(A)'\nb = 'worth(B)'\n";

fn open(top: &str, rest: &str, files: &[(&str, &str)]) -> Result<Scenario> {
    let scenario = format!("rules = 'g.rules'\n{top}\n{rest}");
    let own = [("s.toml", scenario.as_str()), ("g.rules", RULES)];
    load(&own.iter().chain(files).map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>())
}

fn worths(scenario: &Scenario) -> [f64; 2] {
    ["a", "b"].map(|name| measure(&exact(scenario), name))
}

#[test]
fn records_come_from_the_scenario_a_library_or_a_sheet() {
    let sheet = "library = [{ file = 'c.csv', of = 'Card' }]";
    let files = [("c.toml", CARDS), ("c.csv", SHEET), ("both.toml", sheet)];
    for top in [CARDS, "library = 'c.toml'", sheet, "library = 'both.toml'"] {
        assert_eq!(worths(&open(top, SIDES, &files).unwrap()), [618.0, 7.0], "{top}");
    }
    let own = "library = 'c.toml'\n[[Card]]\nname = 'Strike'\nlike = 'Strike'\nadds = 'Spare'";
    assert_eq!(worths(&open(own, SIDES, &files).unwrap()), [818.0, 7.0]);
}

#[test]
fn a_cell_gives_a_bag_as_people_write_one() {
    let sides = "[sides]\na = { like = 'A' }\nb = { like = 'B' }\n[measures]\na = 'worth(A)'\nb = 'worth(B)'";
    for cell in
        ["2 Strike, Spare", "2x strike; 1 Spare", "Strike ×2, Spare", "Strike (2), Spare: 1", "Strike, Spare, Strike"]
    {
        let units = format!("name,health,deck\nA,1,\"{cell}\"\nB,1,");
        assert_eq!(
            worths(&open("library = ['u.csv', 'c.toml']", sides, &[("u.csv", &units), ("c.toml", CARDS)]).unwrap()),
            [13.0, 0.0]
        );
    }
    let files = [("u.csv", "name,health,deck.Strike,deck.Spare\nA,1,2,1\nB,1,,3"), ("c.toml", CARDS)];
    assert_eq!(worths(&open("library = ['u.csv', 'c.toml']", sides, &files).unwrap()), [13.0, 3.0]);
}

#[test]
fn settings_reach_a_record_for_all_or_for_one() {
    let with = |settings: &[&str]| {
        let mut scenario = open(CARDS, SIDES, &[]).unwrap();
        settings.iter().try_for_each(|setting| scenario.set(setting)).map(|()| worths(&scenario))
    };
    assert_eq!(with(&["Strike.damage+=1"]).unwrap(), [620.0, 8.0]);
    assert_eq!(with(&["cards.*.damage=2"]).unwrap(), [206.0, 3.0]);
    assert_eq!(with(&["B.held[1].damage=9"]).unwrap(), [618.0, 10.0]);
    assert_eq!(with(&["A.deck.Strike-=2", "A.deck.spare=3", "Card.Spare.damage=2"]).unwrap(), [612.0, 7.0]);
    assert!(with(&["Spare.damage=2"]).unwrap_err().message().contains("nothing in this fight has `Spare`"));
    assert!(with(&["A.deck.Strike-=3"]).unwrap_err().message().contains("whole number of copies"));
}

#[test]
fn studies_vary_records_and_copies() {
    let scenario = open(CARDS, SIDES, &[]).unwrap();
    let sweep = scenario.sweep(&["Strike.damage=1,2", "A.deck.Spare=0,1"], &Options::new().exact()).unwrap();
    let found: Vec<f64> = sweep.points.iter().map(|point| measure(point.odds.as_ref().unwrap(), "a")).collect();
    assert_eq!(found, [608.0, 609.0, 610.0, 611.0]);
    let advice = scenario.advise("a", None, &Options::new().exact()).unwrap();
    let best: Vec<_> = advice
        .changes
        .iter()
        .take(4)
        .map(|change| (change.set.keys().next().unwrap().as_str(), change.delta.p))
        .collect();
    assert_eq!(
        best,
        [
            ("A.deck.\"Heavy Blow\"", 606.0),
            ("\"Heavy Blow\".damage", 101.0),
            ("A.deck.Strike", 6.0),
            ("Strike.damage", 2.0)
        ]
    );
}

#[test]
fn a_move_chooses_a_record_by_its_name() {
    let rules = "record Card { name: text, damage = 0 }\nvar x = 0\nconst hand: [Card] = ['Strike', 'Spare']\n\
                 battle { rounds 2 { x = 10 * x + (choose card in hand else hand[1]).damage } }";
    let scenario = |name: &str| {
        format!(
            "moves = [{{ card = '{name}' }}]\n{PAIR}[measures]\nx = 'x'\n{}",
            CARDS.replace("adds = 'Heavy Blow'", "")
        )
    };
    assert_eq!(measure(&exact(&custom(rules, &scenario("spare")).unwrap()), "x"), 16.0);
    assert!(refusal(rules, &scenario("Heavy Blow")).contains("not one of the options"));
    assert!(refusal(rules, PAIR).contains("the rules name `Strike`"));
}

#[test]
fn a_wrong_name_or_a_circle_is_refused() {
    let error = |top: &str| open(top, SIDES, &[]).unwrap_err().to_string();
    assert!(error(&CARDS.replace("'Strike'", "'Strikes'")).contains("did you mean `Strikes`"));
    assert!(error(&CARDS.replace("[[cards]]", "[[crads]]")).contains("has no `crads`"));
    assert!(error(&CARDS.replace("damage = 6", "like = 'Heavy Blow'")).contains("like itself"));
    assert!(
        error(&CARDS.replace("damage = 6", "adds = [{ like = 'Strike' }, { like = 'Strike' }]"))
            .contains("contains it")
    );
    assert!(error(&CARDS.replace("'Spare'", "'strike'")).contains("more than one"));
}

#[test]
fn one_deck_does_not_change_the_order_of_another() {
    let sides = SIDES
        .replace("held = ['Strike', { like = 'Strike', damage = 1 }]", "deck = 'Strike, 2 Spare'")
        .replace("worth(B)", "first(B.deck).damage");
    let mut scenario = open(CARDS, &sides, &[]).unwrap();
    assert_eq!(worths(&scenario)[1], 1.0);
    scenario.set("A.deck=Spare, Strike").unwrap();
    assert_eq!(worths(&scenario), [7.0, 1.0]);
}

#[test]
fn moves_can_be_records_beside_a_script() {
    let rules = "record Move { name: text, power = 0 }\nunit { moves: [Move] = [] }\n\
                 battle { rounds 1 { last(units).health -= (choose pick in first(units).moves else first(units).moves[1]).power } }";
    let rest = "moves = [{ name = 'Jab', power = 1 }, { name = 'Kick', power = 4 }, { pick = 'Kick' }]\nmeasures.m = 'B.health'\n\
                [sides]\nus = { name = 'A', health = 9, moves = ['Jab', 'Kick'] }\nthem = { name = 'B', health = 9 }";
    assert_eq!(measure(&exact(&custom(rules, rest).unwrap()), "m"), 5.0);
}

#[test]
fn a_measure_can_name_a_record_whether_or_not_anybody_has_it() {
    let rules = "record Relic { name: text }\nunit { relics: [Relic] = [] }\nbattle {}";
    let fight = |name: &str| {
        let rest = format!(
            "relics = [{{ name = 'Sword' }}, {{ name = 'Ring' }}]\nmeasures.m = '\"{name}\" in A.relics'\n\
             [sides]\nus = {{ name = 'A', health = 9, relics = 'Sword' }}\nthem = {{ name = 'B', health = 9 }}"
        );
        custom(rules, &rest)?.odds(&Options::new().exact())
    };
    assert_eq!(["Sword", "Ring"].map(|name| measure(&fight(name).unwrap(), "m")), [1.0, 0.0]);
    assert!(fight("Swrod").unwrap_err().to_string().contains("did you mean `Sword`?"));
}
