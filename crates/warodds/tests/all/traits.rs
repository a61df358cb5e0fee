//! Events and traits, against fights worked out on paper.

use crate::*;

const HIT: &str = "event Hit { attacker: unit, target: unit, var damage: int }\nevent Tick\nvar x = 0\n";

/// A scenario with the units `a` and `b`, whose `traits` are given in TOML.
fn fight(declarations: &str, battle: &str, [a, b]: [&str; 2], more: &str) -> Result<Scenario> {
    let rules = format!(
        "{HIT}{declarations}\nbattle {{\nlet a = first(units)\nlet b = last(units)\n{battle}\n}}\n\
         fn hit(u: unit, foe: unit, damage: int) -> int {{\n\
             let done = raise Hit(attacker = u, target = foe, damage = damage)\n\
             return if done.cancelled then -1 else done.damage\n}}"
    );
    let sides = format!(
        "[sides]\nus = [{{ name = 'A', health = 10, traits = [{a}] }}]\nthem = [{{ name = 'B', health = 10, traits = [{b}] }}]"
    );
    custom(&rules, &format!("measures.x = 'x'\n{more}\n{sides}"))
}

#[track_caller]
fn x(declarations: &str, battle: &str, traits: [&str; 2]) -> f64 {
    measure(&exact(&fight(declarations, battle, traits, "").unwrap_or_else(|error| panic!("{error}"))), "x")
}

#[track_caller]
fn assert_refused(declarations: &str, battle: &str, traits: &str, words: &str) {
    let odds = fight(declarations, battle, [traits, ""], "").and_then(|it| it.odds(&Options::new().exact()));
    let error = odds.map(drop).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

const ARMOUR: &str = "trait HeavyArmour { amount: int in 0.. = 1, on Hit as target { event.damage -= amount } }\n";

#[test]
fn handlers_run_by_order_and_then_as_declared_however_they_are_listed() {
    let digit = |name: &str, order: i32, digit: i32| {
        format!(
            "trait {name} {{ on Hit as attacker order {order} {{ event.damage = 10 * event.damage + {digit} }} }}\n"
        )
    };
    let traits = digit("One", 0, 1) + &digit("Two", 5, 2) + &digit("Three", 0, 3) + &digit("Four", -1, 4);
    assert_eq!(x(&traits, "x = hit(a, b, 0)", ["'Two', 'Three', 'One', 'Four'", ""]), 4132.0);
    assert_eq!(x(&traits, "x = hit(b, a, 0)", ["'Two', 'Three', 'One', 'Four'", "'Two'"]), 2.0);
}

#[test]
fn cancel_stops_later_handlers_and_return_only_its_own() {
    let traits = "trait Dodge { on Hit as target order -1 where chance(1, 4) { cancel } }\n\
                  trait Idle { on Hit as target { if event.damage > 0 { return }; event.damage = 99 } }\n\
                  trait Count { on Hit as attacker { x += 1 } }";
    assert_near(x(traits, "hit(a, b, 3)", ["'Count'", "'Dodge', 'Idle'"]), 0.75);
    assert_near(x(traits, "x = hit(a, b, 3)", ["", "'Dodge', 'Idle'"]), 0.75 * 3.0 - 0.25);
}

#[test]
fn an_aura_acts_only_while_its_bearer_is_active() {
    let aura = "trait Aura { on Hit as anyone { event.damage += 1 } }";
    assert_eq!(x(aura, "x = hit(a, a, 0); b.health = 0; x = 10 * x + hit(a, a, 0)", ["'Aura'", "'Aura'"]), 21.0);
}

#[test]
fn a_trait_is_listed_in_any_of_the_usual_ways() {
    for listed in ["'Heavy Armour 3'", "'heavyarmour (3)'", "{ like = 'heavy_armour', amount = 3 }", "'Plate'"] {
        let named = "traits = [{ name = 'Plate', like = 'Heavy Armour', amount = 3 }]";
        let scenario = fight(ARMOUR, "x = hit(a, b, 5)", ["", listed], named).unwrap();
        assert_eq!(measure(&exact(&scenario), "x"), 2.0, "{listed}");
    }
}

#[test]
fn settings_reach_traits_and_their_stats() {
    let base = fight(ARMOUR, "x = 10 * hit(a, b, 5) + hit(b, a, 5)", ["'Heavy Armour'"; 2], "").unwrap();
    for (setting, expected) in [
        ("B.traits.\"Heavy Armour\".amount=3", 24.0),
        ("\"Heavy Armour\".amount+=1", 33.0),
        ("A.traits-=Heavy Armour", 45.0),
        ("B.traits=Heavy Armour 4", 14.0),
    ] {
        let mut scenario = base.clone();
        scenario.set(setting).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(measure(&exact(&scenario), "x"), expected, "{setting}");
    }
    let sweep = base.sweep(&["B.traits[1].amount=0..2"], &Options::new().exact()).unwrap();
    let found = sweep.points.iter().map(|point| measure(point.odds.as_ref().unwrap(), "x"));
    assert_eq!(Vec::from_iter(found), [54.0, 44.0, 34.0]);
}

#[test]
fn each_way_of_stacking_does_as_it_says() {
    for (stacking, expected) in [("", 3.0), ("stacks never", 1.0), ("stacks by amount", 5.0), ("stacks up to 2", 3.0)] {
        let poison = format!("trait Poison {{ amount: int in 0..5 = 1\n{stacking}\non Tick {{ x += amount }} }}");
        let battle = "for n in 1..3 { give(a, Poison(amount = n)) }; raise Tick";
        assert_eq!(x(&poison, battle, ["", ""]), expected, "{stacking}");
    }
}

#[test]
fn a_duration_counts_its_event_and_a_shorter_gift_does_not_cut_it() {
    let burn = "trait Burn { lasts 2 of Tick, on Tick { x += 1 }, on loss { x += 100 } }";
    let ticks = "for n in 1..5 { raise Tick }";
    assert_eq!(x(burn, ticks, ["'Burn'", ""]), 102.0);
    assert_eq!(x(burn, &format!("give(a, Burn, duration = 4); give(a, Burn); {ticks}"), ["", ""]), 104.0);
    assert_eq!(x(burn, &format!("give(a, Burn); give(a, Burn, duration = 3); {ticks}"), ["", ""]), 203.0);
    assert_eq!(x(burn, &format!("give(a, Burn, duration = none); {ticks}"), ["", ""]), 5.0);
    assert_near(x(burn, &format!("give(a, Burn, duration = roll(d6)); {ticks}"), ["", ""]), (500.0 + 20.0) / 6.0);
}

#[test]
fn a_trait_that_is_passed_on_has_its_stats_as_they_are_now() {
    let burn = "trait Burn { amount = 1; heat: dice = 1; lasts 5 of Tick; on Hit as target { give(event.attacker, self) } }\n\
                trait Chill { amount = 1 }";
    let read = "x = 100 * b.Burn.amount + 10 * b.Burn.heat.max + (b.Burn.duration or 0)";
    for passing in [
        "give(b, first(a.traits))",
        "give(b, a.Burn)",
        "hit(b, a, 0)",
        "for held in a.traits { lose(a, held); give(b, held) }",
        "let kept = first(a.traits); a.Burn.amount = 9; give(b, kept)",
    ] {
        let battle = format!(
            "give(a, Burn(heat = d8)); give(a, Chill(amount = 7)); a.Burn.amount += 2; raise Tick\n{passing}\n{read}"
        );
        assert_eq!(x(burn, &battle, ["", ""]), 384.0, "{passing}");
    }
    let from_the_start = format!("a.Burn.amount = 9; give(b, first(a.start_traits))\n{read}");
    assert_eq!(x(burn, &from_the_start, ["'Burn 2'", ""]), 215.0);
}

#[test]
fn traits_can_be_of_kinds_and_a_kind_can_be_suppressed() {
    let traits = "enum Kind { ability, item, status }\n\
                  trait { kind: Kind = ability, suppressed where kind == ability and bearer.Gagged }\n\
                  trait Loud { amount = 1, on Tick { x += amount } }\n\
                  trait Bell { kind = item, on Tick { x += 10 } }\n\
                  trait Gagged { kind = status, lasts 2 of Tick }";
    assert_eq!(x(traits, "give(a, Gagged); for n in 1..3 { raise Tick }", ["'Loud 2', 'Bell'", "'Loud'"]), 35.0);
    let cure = "for held in a.traits where held.kind != item { lose(a, held) }; raise Tick; x += count(a.traits)";
    assert_eq!(x(traits, cure, ["'Loud 2', 'Bell', 'Gagged'", ""]), 11.0);
    assert_eq!(x("trait {}", "x = count(a.traits)", ["", ""]), 0.0);
}

#[test]
fn a_sheet_lists_traits_under_their_own_title_or_among_abilities() {
    let rules = format!(
        "{HIT}{ARMOUR}trait Flying\nbattle {{ x = sum(u in units of (u.HeavyArmour.amount or 0) + 10 * count(u.traits)) }}"
    );
    let sheet = "Name,Health,Traits,Abilities\nA,1,\"Flying, Heavy Armour 2\",\nB,1,flying,heavy armour 3; Sings";
    let fight = "rules = 'g.rules'\nlibrary = 'u.csv'\nmeasures.x = 'x'\nsides = { us = { like = 'A' }, them = { like = 'B' } }";
    let odds = exact(
        &load(&[("f.toml", fight.as_bytes()), ("g.rules", rules.as_bytes()), ("u.csv", sheet.as_bytes())]).unwrap(),
    );
    assert_eq!(measure(&odds, "x"), 45.0);
    assert!(
        odds.warnings.iter().any(|warning| warning.contains("Sings") && !warning.contains("armour")),
        "{:?}",
        odds.warnings
    );
}

#[test]
fn a_handler_that_cannot_run_and_a_trait_that_hides_another_get_warnings() {
    let warnings = fight("trait T { on Tick { x += 1 } }", "", ["", ""], "").unwrap().warnings();
    assert!(warnings.iter().any(|warning| warning.contains("nothing raises `Tick`")), "{warnings:?}");
    let rest = "[sides]\na = { like = 'Mite' }\nb = { like = 'Mite' }";
    let warnings = custom("extends \"autobattler\"\ntrait Shield", rest).unwrap().warnings();
    assert!(warnings.iter().any(|warning| warning.contains("`Shield` is a new trait")), "{warnings:?}");
}

#[test]
fn a_source_takes_back_only_its_own_gifts() {
    let bless = "trait Bless { amount = 1, stacks up to 3 }";
    let battle = "give(a, Bless, source = a); give(a, Bless(amount = 10), source = b); give(a, Bless(amount = 100))\n\
                  lose(a, Bless, source = b); x = sum(copy in a.Bless of copy.amount)";
    assert_eq!(x(bless, battle, ["", ""]), 101.0);
}

#[test]
fn a_where_is_asked_anew_each_time_and_yields_to_a_listed_copy() {
    let rage = "trait Rage where bearer.health < 5 { amount = 2, on Hit as attacker { event.damage += amount } }";
    let battle = "x = hit(a, b, 0); a.health = 4; x = 10 * x + hit(a, b, 0)";
    assert_eq!(x(rage, battle, ["", ""]), 2.0);
    assert_eq!(x(rage, battle, ["'Rage 3'", ""]), 33.0);
}

#[test]
fn sides_and_records_have_traits_too() {
    let rules = "record Weapon { name: text }\nunit { weapon: Weapon }\nside { tier = 1 }\n\
                 question Damage { weapon: Weapon, camp: side, var value: int }\n\
                 trait Keen of Weapon { on Damage as weapon { event.value += 10 } }\n\
                 trait Banner of side { on Damage as camp { event.value += bearer.tier } }\nbattle {}\n\
                 fn damage(u: unit) -> int = ask Damage(weapon = u.weapon, camp = u.side, value = 0).value";
    let rest = "measures = { a = 'damage(A)', b = 'damage(B)' }\nside_stats.them = { tier = 3, traits = ['Banner'] }\n[sides]\n\
                us = [{ name = 'A', health = 1, weapon = { name = 'Axe', traits = ['Keen'] } }]\n\
                them = [{ name = 'B', health = 1, weapon = { name = 'Club' } }]";
    let mut scenario = custom(rules, rest).unwrap();
    assert_eq!(["a", "b"].map(|name| measure(&exact(&scenario), name)), [10.0, 3.0]);
    scenario.set("them.tier=5").unwrap();
    assert_eq!(measure(&exact(&scenario), "b"), 5.0);
}

#[test]
fn thorns_against_thorns_end_by_themselves_or_at_the_stated_depth() {
    let thorns = "trait Thorns { on Hit as target where event.damage > 0 { x += 1; hit(bearer, event.attacker, event.damage - 1) } }";
    assert_eq!(x(thorns, "hit(a, b, 4)", ["'Thorns'"; 2]), 4.0);
    assert_eq!(x(&format!("events up to 8\n{thorns}"), "hit(a, b, 7)", ["'Thorns'"; 2]), 7.0);
    assert_refused(thorns, "hit(a, a, 7)", "'Thorns'", "events up to 8");
}

#[test]
fn forty_traits_that_could_each_answer_any_other_are_not_too_large() {
    let echo = |n| {
        format!(
            "trait Echo{n} {{ on Hit as target where event.damage > 1 {{ x += hit(bearer, event.attacker, 1) }} }}\n"
        )
    };
    let listed = Vec::from_iter((0..40).map(|n| format!("'Echo{n}'"))).join(", ");
    let scenario =
        fight(&String::from_iter((0..40).map(echo)), "hit(a, b, roll(2..3))", [listed.as_str(); 2], "").unwrap();
    assert_eq!(measure(&scenario.odds(&Options::new().runs(10)).unwrap(), "x"), 40.0);
}

#[test]
fn traits_that_nobody_has_add_nothing_to_the_program() {
    let spare = |n: i32| {
        let innate = if n % 2 == 0 { "where bearer.start_health > 99" } else { "" };
        format!(
            "trait Spare{n} {innate} {{ var uses = 0, on Hit as anyone {{ uses += roll(d6); give(bearer, Spare0) }} }}\n"
        )
    };
    let profile = |more: String| {
        let battle = "rounds { b.health -= hit(a, b, roll(d6)) }";
        let scenario = fight(&(more + ARMOUR), battle, ["", "'Heavy Armour'"], "").unwrap();
        let profile = scenario.profile(&Options::new().runs(20).seed(1)).unwrap();
        (profile.size, profile.memory, profile.work, profile.traits.len())
    };
    assert_eq!(profile((0..200).map(spare).collect()), profile(String::new()));
}

#[test]
fn a_house_rule_adds_a_trait_and_replaces_nothing() {
    let rules = "extends \"autobattler\"\n\
                 trait Scavenger { on Death as anyone where event.minion.side == bearer.side { bearer.attack += 2 } }";
    // The pup and the ogre trade 1 for 9. The hyena then hits for 2, and dies too.
    let rest = "[sides]\nplayer = [{ name = 'Pup', attack = 1, health = 1, taunt = true },\n\
                { name = 'Hyena', attack = 0, health = 1, traits = ['Scavenger'] }]\n\
                opponent = [{ name = 'Ogre', attack = 9, health = 9 }]";
    assert_near(exact(&custom(rules, rest).unwrap()).units[2].health.as_ref().unwrap().mean, 6.0);
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let names =
        "event trait question ask raise cancel on test expect give lose source bearer stacks lasts rolls traits";
    for name in names.split(' ') {
        let code = format!(
            "unit {{ {name} = 2 }}\nfn {name}_of({name}: int) -> int = {name} + 1\n---\n\
             var {name} = first(units).{name}\n{name} += 1\nx = {name} * {name}_of({name})"
        );
        assert_eq!(mean_of_x(&code), 12.0, "{name}");
        assert_eq!(mean_of_x(&format!("fn {name}(n: int) {{ x += n }}\n---\n{name}(3)")), 3.0, "{name}");
    }
}

#[test]
fn mistakes_are_named() {
    for (declarations, battle, traits, words) in [
        (ARMOUR, "", "'Heavy Armor'", "did you mean `Heavy Armour`"),
        (ARMOUR, "", "{ like = 'Heavy Armour', amont = 2 }", "did you mean `amount`"),
        (ARMOUR, "", "'Heavy Armour -2'", "at least 0"),
        (ARMOUR, "", "'Heavy Armour', 'Heavy Armour 2'", "2 times"),
        (ARMOUR, "give(a, HeavyArmour, duration = 2)", "", "lasts 1 of"),
        ("trait T { on Hit { x += 1 } }", "", "", "`as attacker` or `as target` or `as anyone`"),
        ("trait T { on Hti as target {} }", "", "", "did you mean `Hit`"),
        ("trait T { on Hit as target { event.attacker = bearer } }", "", "", "var"),
        ("question Q { who: unit }\ntrait T { on Q as who { x += 1 } }", "", "", "question"),
        ("trait T { amount: int }", "", "", "needs a default"),
        ("trait U\ntrait T of side", "", "'T'", "trait of `side`"),
        ("trait T", "", "'T 2'", "no stat to take `2`"),
        ("trait T { on Tick if x > 0 {} }", "", "", "follows `where`"),
        ("", "raise Hit(a)", "", "with its name"),
        ("", "Hit(attacker = a, target = b, damage = 1)", "", "`raise`"),
        ("", "x = count(a.traits)", "", "`trait {}`"),
        ("trait T\ntrait { kind = 1 }", "", "", "above the first trait"),
        ("trait { kind = 1 }\ntrait T", "", "{ like = 'T', kind = 2 }", "kind"),
        ("trait T { next: trait? = none }", "give(a, T(next = first(a.traits)))", "", "cannot change"),
    ] {
        assert_refused(declarations, battle, traits, words);
    }
}
