//! Tells what kind of file something is, from its name and its first bytes.

use base64::prelude::{BASE64_STANDARD, Engine};
use infer::MatcherType;

use crate::exchange::Fault;

/// In lower case, without its dot.
pub fn ending(name: &str) -> String {
    name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

pub fn is_workbook(name: &str) -> bool {
    matches!(ending(name).as_str(), "xlsx" | "xlsm" | "ods")
}

/// Files are kept and sent as text, so a workbook's bytes go in base 64.
pub fn workbook_as_text(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// Why a file cannot be read, if it is of a known kind that is not text. The message is to follow the file's name.
pub fn unreadable_kind(name: &str, bytes: &[u8], is_text: bool) -> Option<Fault> {
    const PASTE: &str = "copy a stat block's text into a .txt file, or a table into a .csv file";
    const SAVE: &str = "save it as .xlsx, .ods or .csv";
    // Some signatures are as short as `BM`, which a text may start with too.
    let found = infer::get(bytes).filter(|found| !is_text || matches!(found.extension(), "pdf" | "rtf"));
    let (kind, help) = match (ending(name).as_str(), found.map(|found| (found.extension(), found.matcher_type()))) {
        ("ros" | "rosz" | "cat" | "catz" | "gst" | "gstz", _) => {
            ("a roster or a catalogue of BattleScribe", "put the profiles in a sheet, or use the sheets of Wahapedia")
        }
        (_, Some(("xlsx" | "ods", _))) => ("a workbook with another ending", "give it the ending .xlsx or .ods"),
        ("xls" | "xlsb" | "numbers", _) if !is_text => ("a workbook of an older or another format", SAVE),
        (_, Some(("pdf", _))) => ("a PDF", PASTE),
        (_, Some(("rtf", _) | (_, MatcherType::Doc | MatcherType::Book))) => ("a formatted document", PASTE),
        (_, Some((_, MatcherType::Image))) => ("a picture", "type the stat block, or copy it as text"),
        (_, Some(("sqlite", _))) => ("a database", "export a table as .csv or .json"),
        (_, Some((_, MatcherType::Archive))) => ("an archive", "unpack it, and name a file from inside"),
        (_, Some(_)) => ("a program, a font or a recording", "name a scenario, rules or a library"),
        _ => return None,
    };
    Some(Fault::new(None, format!("is {kind}, which warodds does not read")).help(help))
}
