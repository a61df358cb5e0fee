//! A scenario, a CSV library, a setting and a range to vary, on the built-in rules and into every report.
#![no_main]

use warodds::{Options, Report, Result, Scenario};
use warodds_fuzz::{BREAK, save};

warodds_fuzz::text_target!(|text| test(text).map_err(|error| error.to_string()));

fn test(text: &str) -> Result<()> {
    let mut parts = text.split(BREAK).chain(std::iter::repeat("")).map(str::trim_end);
    let [scenario, library, setting, varied] = std::array::from_fn(|_| parts.next().unwrap());
    save("units.csv", library);
    let mut scenario = Scenario::load(save("fight.toml", scenario))?;
    let options = Options::new().runs(2).seed(1).threads(1).max_steps(200);
    if !setting.is_empty() {
        scenario.set(setting)?;
    }
    show(&scenario.replay(1, &options)?);
    // The monitor stops a large grid after its first points.
    show(&scenario.sweep(&[varied], &options.monitor(|progress| progress.done < 2))?);
    Ok(())
}

fn show(report: &impl Report) {
    for text in [report.to_json(), report.to_text(), report.to_html()] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{text:?}");
    }
}
