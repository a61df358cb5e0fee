//! Any text is fought as a war or refused. A war that is fought is the same war once imported.
#![no_main]

use warodds::{Options, Scenario, War};

warodds_fuzz::text_target!(test);

fn test(text: &str) -> Result<(), String> {
    let war = War::parse(text.into(), "war.in").map_err(|error| error.to_string())?;
    let replay = war.fight(true, &Options::new()).map_err(|error| error.to_string())?;
    War::write_result(&replay, &mut std::io::sink()).unwrap();
    let imported = Scenario::from_toml(&war.to_toml(true), "").unwrap().replay(1, &Options::new()).unwrap();
    assert_eq!((replay.winner, replay.rounds), (imported.winner, imported.rounds));
    Ok(())
}
