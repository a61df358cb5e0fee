//! The JSON and YAML in a file: the whole of it, its front matter, or its fenced blocks.

use serde_json::Value;

use crate::exchange::Fault;
use crate::pattern::pattern;

pub struct Document {
    /// Where it starts in the file.
    pub at: usize,
    pub data: Value,
    /// Whether the file says that it is a stat block, whatever keys it has.
    pub is_monster: bool,
}

/// The documents, and the text with spaces in their place.
pub fn split(text: &str) -> Result<(Vec<Document>, String), Fault> {
    if is_json(text) {
        return Ok((json(text, 0)?, String::new()));
    }
    if pattern!(r"(?m)^(?:- | {2})?(?:stats|system|hit_points):").is_match(text)
        && !text.contains("```")
        && !text.starts_with("---")
    {
        return Ok((vec![Document { at: 0, data: yaml(text, 0)?, is_monster: false }], String::new()));
    }
    let (mut documents, mut rest) = (Vec::new(), text.as_bytes().to_vec());
    let mut blank_out = |place: std::ops::Range<usize>| rest[place].fill(b'\n');
    // Other notes have front matter too, so one that cannot be read is an error only if it says that it is a stat block.
    if let Some(matter) = pattern!(r"\A---\s*\n((?s:.*?))\n---").captures(text).and_then(|found| found.get(1)) {
        let is_monster = pattern!(r#"(?m)^statblock: *"?true"#).is_match(matter.as_str());
        match yaml(matter.as_str(), matter.start()) {
            Ok(data) if is_monster || data.get("stats").is_some() => {
                documents.push(Document { at: matter.start(), data, is_monster });
                blank_out(matter.range());
            }
            Err(fault) if is_monster => return Err(fault),
            _ => {}
        }
    }
    for fence in
        pattern!(r"(?m)^([> \t]*)(?:```|~~~)+[ \t]*(\w*)[^\n]*\n((?s:.*?))^[> \t]*(?:```|~~~)").captures_iter(text)
    {
        let (Some(whole), Some(inside)) = (fence.get(0), fence.get(3)) else { continue };
        let at = inside.start();
        if is_json(inside.as_str()) {
            documents.extend(json(inside.as_str(), at)?);
        } else if matches!(fence[2].to_lowercase().as_str(), "statblock" | "yaml" | "yml") {
            // Inside a callout, each line has the fence's own marks before it.
            let lines = inside
                .as_str()
                .lines()
                .map(|line| line.strip_prefix(&fence[1]).unwrap_or(line.trim_start_matches('>')));
            let data = yaml(&Vec::from_iter(lines).join("\n"), at)?;
            documents.push(Document { at, data, is_monster: fence[2].eq_ignore_ascii_case("statblock") });
        } else {
            continue;
        }
        blank_out(whole.range());
    }
    // A note that keeps its monster in the front matter shows it with a block that only names it.
    let names = Vec::from_iter(documents.iter().map(|document| document.data["name"].clone()));
    documents.retain(|Document { data, .. }| {
        data.get("name").is_some() || data["monster"].is_null() || !names.contains(&data["monster"])
    });
    Ok((documents, String::from_utf8(rest).expect("whole characters were replaced")))
}

/// Markdown may start with a bracket too.
fn is_json(text: &str) -> bool {
    pattern!(r#"^(?:\s*//.*\n)*\s*(?:\{\s*(?:["}/]|$)|\[\s*(?:[{\]"/]|\d+,|$))"#).is_match(text)
}

fn start_of_line(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// It may have comments. A file may have a monster on each line.
fn json(text: &str, at: usize) -> Result<Vec<Document>, Fault> {
    let has_lines = pattern!(r"\A\s*\{.*\}\s*\n\s*\{").is_match(text);
    let (mut all, mut start) = (Vec::new(), at);
    for part in text.split_inclusive(|c| has_lines && c == '\n') {
        let parsed = jsonc_parser::parse_to_ast(part, &Default::default(), &Default::default())
            .map_err(|error| Fault::new(start + error.range().start, format!("this is not JSON: {}", error.kind())))?;
        all.extend(parsed.value.map(Value::from));
        start += part.len();
    }
    let data = if all.len() == 1 { all.remove(0) } else { Value::Array(all) };
    Ok(vec![Document { at, data, is_monster: false }])
}

fn yaml(text: &str, at: usize) -> Result<Value, Fault> {
    // What is copied from a web page may be indented with spaces that do not break.
    serde_saphyr::from_str(&text.replace('\u{a0}', " ")).map_err(|error| {
        let line = error.location().map_or(1, |place| place.line() as usize);
        let cause = error.without_snippet().to_string();
        let message = format!("this is not YAML: {}", cause.split(" at line").next().unwrap_or(&cause));
        Fault::new(at + start_of_line(text, line), message).help("a text with `:` or `*` in it needs quotes")
    })
}
