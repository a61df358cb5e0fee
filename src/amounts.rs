//! Counts, sizes and margins, as people type them after a flag.

/// A number with an optional k, M or G, each `step` times the one before.
fn scaled(text: &str, step: f64) -> Option<f64> {
    let text = text.trim().replace('_', "").to_lowercase();
    let power = text.chars().last().and_then(|last| "kmg".find(last)).map_or(0, |place| place as i32 + 1);
    let value = text[..text.len() - usize::from(power > 0)].trim().parse::<f64>().ok()? * step.powi(power);
    (0.0..9e15).contains(&value).then_some(value)
}

pub fn count(text: &str) -> Result<u64, &'static str> {
    let groups: Vec<&str> = text.split(',').collect();
    let text = if groups[1..].iter().all(|group| group.len() == 3) { groups.concat() } else { text.to_owned() };
    let whole = scaled(&text, 1000.0).filter(|value| (value - value.round()).abs() < 1e-6);
    whole.map(|value| value.round() as u64).ok_or("expected a whole number below 9e15, such as 5000, 100k or 2M")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().trim_end_matches(['b', 'B']).trim_end_matches('i');
    let size = scaled(text, 1024.0).filter(|_| text.ends_with(char::is_alphabetic));
    size.map(|size| size as u64).ok_or("expected a size with a unit, such as 500M or 8G")
}

pub fn points(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .trim_end_matches('%')
        .trim()
        .parse::<f64>()
        .map(|points| points / 100.0)
        .map_err(|_| "expected percentage points, such as 0.1%")
}
