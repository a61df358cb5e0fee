//! One monster, as each tool writes it.

use serde_json::json;

use crate::{assert_has, import, left_out, unit};

const BOOK: &str = "Ash Adept\nMedium fiend, lawful evil\nArmor Class 16\nHit Points 66 (12d8 + 12)\nSpeed 30 ft., fly 40 ft.
STR DEX CON INT WIS CHA\n16 14 12 17 10 8\nSaving Throws Int +6
Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks\nDamage Immunities fire
Condition Immunities poisoned\nChallenge 5 (1,800 XP)
Innate Spellcasting. Its spellcasting ability is Intelligence (spell save DC 14).\nAt will: fire bolt\n2/day each: fireball
Actions\nMultiattack. The adept makes two glaive attacks.
Glaive. Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 8 (1d10 + 3) slashing damage plus 3 (1d6) fire damage.
Ash Cloud (Recharge 5-6). Each creature in a 30-foot cone must make a DC 12 Constitution saving throw, taking 28 (8d6) fire damage on a failed save, or half as much damage on a successful one.
Legendary Actions\nThe adept can take 2 legendary actions.\nJab (Costs 2 Actions). The adept makes one glaive attack.";

const GLAIVE: &str = "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 8 (1d10 + 3) slashing damage plus 3 (1d6) fire damage.";
const CLOUD: &str = "Each creature in a 30-foot cone must make a DC 12 Constitution saving throw, taking 28 (8d6) fire damage on a failed save, or half as much damage on a successful one.";

#[track_caller]
fn assert_is_the_adept(text: &str) {
    let adept = unit(BOOK);
    assert_has(&adept, "legendary = 2, innate = [{ like = 'Fire Bolt' }, { like = 'Fireball', uses = 2 }]");
    assert_eq!(unit(text).to_string(), adept.to_string());
}

fn of_5etools() -> serde_json::Value {
    json!({
        "name": "Ash Adept", "source": "Mine", "type": { "type": "fiend", "tags": ["devil"] }, "ac": [{ "ac": 16, "from": ["{@item plate|phb}"] }],
        "hp": { "average": 66, "formula": "12d8 + 12" }, "speed": { "walk": 30, "fly": { "number": 40, "condition": "(hover)" } },
        "str": 16, "dex": 14, "con": 12, "int": 17, "wis": 10, "cha": 8, "save": { "int": "+6" }, "cr": { "cr": "5", "lair": "6" },
        "resist": ["cold", { "resist": ["bludgeoning", "piercing", "slashing"], "note": "from nonmagical attacks", "cond": true }],
        "immune": ["fire"], "conditionImmune": ["poisoned"], "legendaryActions": 2,
        "spellcasting": [{ "name": "Innate Spellcasting", "headerEntries": ["Its spellcasting ability is Intelligence (spell save {@dc 14})."],
            "will": ["{@spell fire bolt}"], "daily": { "2e": ["{@spell fireball|xphb}"] } }],
        "action": [
            { "name": "Multiattack", "entries": ["The adept makes two glaive attacks."] },
            { "name": "Glaive", "entries": ["{@atkr m} {@hit 6}, reach 10 ft. {@h}8 ({@damage 1d10 + 3}) Slashing damage plus 3 ({@damage 1d6}) Fire damage."] },
            { "name": "Ash Cloud {@recharge 5}", "entries": ["{@actSave con} {@dc 12}, each creature in a 30-foot {@variantrule Cone [Area of Effect]|XPHB|Cone}. {@actSaveFail} 28 ({@damage 8d6}) Fire damage. {@actSaveSuccess} Half damage."] }
        ],
        "legendary": [{ "name": "Jab (Costs 2 Actions)", "entries": ["The adept makes one glaive attack."] }]
    })
}

#[test]
fn fivetools() {
    assert_is_the_adept(&json!({ "_meta": {}, "monster": [of_5etools()] }).to_string());
}

#[test]
fn a_copy_in_5etools_has_its_models_figures_and_its_own_changes() {
    let changes = json!({
        "*": { "mode": "replaceTxt", "replace": "the adept", "with": "Vorn" },
        "action": [
            { "mode": "removeArr", "names": "Ash Cloud {@recharge 5}" },
            { "mode": "replaceArr", "replace": "Glaive", "items": { "name": "Glaive", "entries": ["{@atk mw} {@hit 9} to hit. {@h}9 ({@damage 2d8}) cold damage."] } }
        ]
    });
    let copy = |name, model| json!({ "name": name, "source": "Mine", "ac": [18], "_copy": { "name": model, "source": "Mine", "_mod": changes } });
    let units =
        import(&json!({ "monster": [copy("Vorn", "Ash Adept"), of_5etools(), copy("Grub", "Ogre")] }).to_string())
            .unwrap();
    assert_has(&units[0], "name = 'Vorn', health = 66, ac = 18");
    assert_has(&units[0]["attacks"][0], "hit = 9, count = 2");
    assert_eq!((units[0].get("actions"), units[0].get("left_out")), (None, None));
    assert_has(&units[2], "like = 'Ogre', ac = 18");
    assert!(left_out(&units[2]).contains("9 (2d8) cold"), "{}", units[2]);
}

#[test]
fn improved_initiative() {
    let feature = |name, text, usage| json!({ "Name": name, "Content": text, "Usage": usage });
    let adept = json!({
        "Name": "Ash Adept", "Type": "Medium fiend, lawful evil", "HP": { "Value": 66 }, "AC": { "Value": 16 }, "InitiativeModifier": 0,
        "Speed": ["30 ft.", "fly 40 ft."], "Abilities": { "Str": 16, "Dex": 14, "Con": 12, "Int": 17, "Wis": 10, "Cha": 8 },
        "Saves": [{ "Name": "Int", "Modifier": 6 }], "Challenge": "5", "DamageImmunities": ["fire"], "ConditionImmunities": ["poisoned"],
        "DamageResistances": ["cold", "bludgeoning", "piercing", "and slashing from nonmagical attacks"],
        "Traits": [feature("Innate Spellcasting", "Its spellcasting ability is Intelligence (spell save DC 14).\n\nAt will: fire bolt\n2/day each: fireball", "")],
        "Actions": [feature("Multiattack", "The adept makes two glaive attacks.", ""), feature("Glaive", GLAIVE, ""), feature("Ash Cloud", CLOUD, "Recharge 5-6")],
        "LegendaryActions": [feature("", "The adept can take 2 legendary actions.", ""), feature("Jab (Costs 2 Actions)", "The adept makes one glaive attack.", "")]
    });
    assert_is_the_adept(&adept.to_string());
    assert_is_the_adept(
        &json!({ "ImprovedInitiative.Settings": "{}", "ImprovedInitiative.Creatures.x1": adept.to_string() })
            .to_string(),
    );
}

#[test]
fn fantasy_statblocks() {
    let yaml = format!(
        "name: Ash Adept\nimage: [[adept.png]]\ntype: fiend\nac: 16 (plate)\nhp: 66\nspeed: 30 ft., fly 40 ft.\nstats: [16, 14, 12, 17, 10, 8]
saves:\n  - intelligence: +6\ndamage_resistances: cold; bludgeoning, piercing, and slashing from nonmagical attacks
damage_immunities: fire\ncondition_immunities: \"[[Conditions#Poisoned|poisoned]]\"\ncr: 5
spells:\n  - Its spellcasting ability is Intelligence (spell save DC 14).\n  - At will: fire bolt\n  - \"2/day each: [fireball](fireball.md)\"
actions:\n  - [Multiattack, The adept makes two glaive attacks.]\n  - name: Glaive\n    desc: \"{}\"\n  - name: Ash Cloud (Recharge 5-6)\n    desc: {CLOUD}
legendary_description: The adept can take 2 legendary actions.
legendary_actions:\n  - name: Jab (Costs 2 Actions)\n    desc: The adept makes one glaive attack.\n",
        GLAIVE.replace("1d6", "`dice: 1d6`")
    );
    assert_is_the_adept(&format!("---\ntags: [monster]\n---\n# Notes\n\n```statblock\n{yaml}```\n"));
    assert_is_the_adept(&format!("---\nstatblock: true\n{yaml}---\n```statblock\nmonster: Ash Adept\n```\n"));
    assert_is_the_adept(&format!("> [!note]\n> ```statblock\n> {}```\n", yaml.replace('\n', "\n> ")));
    assert_is_the_adept(&yaml);
    assert_has(
        &unit("```statblock\nmonster: Ogre\nname: Big Ogre\nhp: 80\n```"),
        "name = 'Big Ogre', like = 'Ogre', health = 80",
    );
    let fault = import("```statblock\nname: Imp\nactions:\n  - desc: Attack: +4 to hit: no\n```").unwrap_err();
    assert!(fault.message.starts_with("this is not YAML") && fault.at == Some(32), "{fault:?}");
}

fn actor(items: &serde_json::Value) -> String {
    let score = |value, proficient| json!({ "value": value, "proficient": proficient });
    let shield = json!({ "name": "Shield", "type": "equipment", "system": { "equipped": true, "type": { "value": "shield" }, "armor": { "value": 2 } } });
    let hide = json!({ "name": "Hide", "type": "equipment", "system": { "equipped": true, "armor": { "type": "medium", "value": 12, "dex": 2 } } });
    json!({ "name": "Ash Adept", "type": "npc", "items": ([items.as_array().unwrap().clone(), vec![shield, hide]].concat()), "system": {
        "abilities": { "str": score(16, 0), "dex": score(14, 0), "con": score(12, 0), "int": score(17, 1), "wis": score(10, 0), "cha": score(8, 0) },
        "attributes": { "ac": { "calc": "default" }, "hp": { "value": 3, "max": 66 }, "movement": { "walk": 30, "fly": 40 }, "spellcasting": "int" },
        "details": { "type": { "value": "fiend" }, "cr": 5 }, "resources": { "legact": { "max": 2 } },
        "traits": { "dr": { "value": ["cold", "bludgeoning", "piercing", "slashing"], "bypasses": ["mgc"] }, "di": { "value": ["fire"] }, "ci": { "value": ["poisoned"] } }
    }})
    .to_string()
}

fn item(name: &str, kind: &str, text: &str, mut system: serde_json::Value) -> serde_json::Value {
    system["description"] = json!({ "value": format!("<p>{text}</p>") });
    json!({ "_id": name, "name": name, "type": kind, "system": system })
}

#[test]
fn foundry_with_activities() {
    let doing = |kind, activation, cost| json!({ "type": kind, "activation": { "type": activation, "value": cost } });
    let dice = |number, faces, kind| json!({ "number": number, "denomination": faces, "types": [kind], "bonus": "" });
    let (mut attack, mut save) = (doing("attack", "action", 1), doing("save", "action", 1));
    attack["damage"] = json!({ "includeBase": true, "parts": [dice(1, 6, "fire")] });
    save["damage"] = json!({ "onSave": "half", "parts": [dice(8, 6, "fire")] });
    save["save"] = json!({ "ability": ["con"], "dc": { "calculation": "con", "formula": "99" } });
    save["target"] = json!({ "template": { "type": "cone", "size": "30" }, "affects": { "type": "creature" } });
    let cloud = "<em>Constitution Saving Throw:</em> DC [[lookup @save.dc.value activity=s]], each [[lookup @target.affects.type activity=s]] in a \
        [[lookup @target.template.size activity=s]]-foot Cone.</p><p><em>Failure:</em> [[/damage average]] damage.</p><p><em>Success:</em> Half damage.";
    let casting = "Its spellcasting ability is Intelligence (spell save DC [[lookup @attributes.spell.dc]]).</p><p><strong>At Will:</strong> \
        @UUID[Compendium.a.Item.b]{Fire Bolt}</p><p>2/Day Each: @UUID[Compendium.a.Item.c]{Fireball}";
    assert_is_the_adept(&actor(&json!([
        item(
            "Multiattack",
            "feat",
            "The [[lookup @name lowercase]] makes two [[/item .Glaive]] attacks.",
            json!({ "activities": { "u": doing("utility", "action", 1) } })
        ),
        item(
            "Glaive",
            "weapon",
            "[[/attack extended]]. [[/damage average extended]].",
            json!({
            "type": { "value": "martialM" }, "range": { "reach": 10 }, "damage": { "base": dice(1, 10, "slashing") }, "activities": { "a": attack } })
        ),
        item(
            "Ash Cloud",
            "feat",
            cloud,
            json!({ "uses": { "max": "1", "recovery": [{ "period": "recharge", "formula": "5" }] }, "activities": { "s": save } })
        ),
        item("Innate Spellcasting", "feat", casting, json!({ "properties": ["trait"], "activities": {} })),
        item(
            "Jab",
            "feat",
            "The adept makes one glaive attack.",
            json!({ "activities": { "u": doing("utility", "legendary", 2) } })
        ),
    ])));
}

#[test]
fn foundry_before_activities() {
    let action = json!({ "type": "action", "cost": 1 });
    let glaive = json!({ "activation": action, "actionType": "mwak", "ability": "", "range": { "value": 10 },
        "damage": { "parts": [["1d10 + @mod", "slashing"], ["1d6[fire]", "fire"]] } });
    // Its description may be empty, or out of date.
    for text in [String::new(), GLAIVE.replace("+6", "+2").replace("1d10 + 3", "1d4")] {
        assert_is_the_adept(&actor(&json!([
            item("Multiattack", "feat", "The adept makes two glaive attacks.", json!({ "activation": action })),
            item("Glaive", "weapon", &text, glaive.clone()),
            item(
                "Ash Cloud",
                "feat",
                "",
                json!({ "activation": action, "actionType": "save", "recharge": { "value": 5 },
                "target": { "type": "cone", "value": 30 }, "save": { "ability": "con", "dc": 12, "scaling": "flat" }, "damage": { "parts": [["8d6", "fire"]] } })
            ),
            item(
                "Jab",
                "feat",
                "The adept makes one glaive attack.",
                json!({ "activation": { "type": "legendary", "cost": 2 } })
            ),
            item("Fire Bolt", "spell", "", json!({ "level": 0, "preparation": { "mode": "atwill" } })),
            item(
                "Fireball",
                "spell",
                "",
                json!({ "level": 3, "preparation": { "mode": "innate" }, "uses": { "max": "2", "per": "day" } })
            ),
        ])));
    }
}

#[test]
fn foundry_has_limits_and_labels_in_its_figures() {
    let cloud = |more: serde_json::Value| {
        let mut system = json!({
            "activation": { "type": "action" }, "actionType": "save", "damage": { "parts": [["8d6", "fire"]] },
            "save": { "ability": "con", "dc": 12, "scaling": "flat" }
        });
        system.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        unit(&actor(&json!([item("Ash Cloud", "feat", CLOUD, system)])))
    };
    let bloodied = cloud(json!({ "activation": { "type": "action", "condition": "Only while bloodied" } }));
    assert!(bloodied.get("attacks").is_none() && left_out(&bloodied).contains("only while bloodied"));
    assert_has(
        &cloud(json!({ "consume": { "type": "charges", "target": "pool", "amount": 1 } }))["actions"][0],
        "uses = 1",
    );
    let costly = json!({ "uses": { "max": 6, "per": "day" }, "consume": { "type": "charges", "amount": 3 } });
    assert_has(&cloud(costly)["actions"][0], "uses = 2");
    let mixed = cloud(json!({ "damage": { "parts": [["5d6[fire] + 4d6[cold]", ""]] } }));
    assert_has(&mixed["attacks"][0], "damage = '5d6', type = 'fire', plus = [{ damage = '4d6', type = 'cold' }]");
}

#[test]
fn homebrewery_and_html() {
    let labelled = regex_lite::Regex::new(
        r"(?m)^(Armor Class|Hit Points|Speed|Saving Throws|Damage \w+|Condition \w+|Challenge) ",
    )
    .unwrap();
    let body = labelled
        .replace_all(BOOK, "**$1** :: ")
        .replace("(12d8 + 12)", "12d8+12")
        .replace("\nActions", "\n:\n### Actions");
    assert_is_the_adept(&format!(
        "{{{{monster,frame,wide\n## {} {{{{bonus **Proficiency Bonus** +3}}}}\n{}\n}}}}\n\\page",
        body.split_once("\nInnate").unwrap().0,
        &body[body.find("Innate").unwrap()..]
    ));
    let paragraphs = BOOK.replace('+', "&#43;").replace('\n', "</p>\n\n      <p class=\"a\">");
    assert_is_the_adept(&format!(
        "<html><head><title>My Site</title><style>\np {{ color: red }}\n</style></head>\n<body><p>{paragraphs}</p></body></html>"
    ));
}

#[test]
fn the_files_of_other_games_are_named() {
    for (data, kind) in [
        (
            json!({ "name": "A", "system": { "saves": { "fortitude": {} }, "attributes": { "hp": {} }, "abilities": {} } }),
            "Pathfinder",
        ),
        (
            json!({ "name": "A", "type": "character", "system": { "attributes": { "hp": {} }, "abilities": {} } }),
            "a player's character",
        ),
        (json!({ "roster": { "forces": [] } }), "BattleScribe"),
    ] {
        assert!(import(&data.to_string()).unwrap_err().message.contains(kind), "{data}");
    }
}
