//! Makes up a small map for a case of `map.txt`, and puts units on it.

use warodds_lang::datum::Datum;
use warodds_lang::rules::map::cell_name;
use warodds_lang::rules::{FieldKind, Rules, Stat, unit_field};
use warodds_lang::types::RecordId;

use super::{Case, Random};

pub fn fill(case: &mut Case, random: &mut Random) {
    let (rules, columns, rows) = (&case.rules, 3 + random.below(3), 3 + random.below(2));
    let mut letters = Vec::from_iter((0..columns * rows).map(|_| random.pick(&b"......~~#+%1"[..]) as char));
    let place = |cell: usize| Datum::Text(cell_name(cell % columns + 1, cell / columns + 1).into());
    for (side, corner) in [0, columns * rows - 1].into_iter().enumerate() {
        letters[corner] = '.';
        let unit = |number: usize| {
            let mut stats = vec![("flies", Datum::Bool(random.one_in(3)))];
            if number == 0 && !random.one_in(3) {
                stats.push(("at", place(corner)));
                stats.extend((side == 0 && random.one_in(8)).then_some(("size", Datum::Int(2))));
            }
            let mut row = row(rules, RecordId::UNIT, &stats);
            row[unit_field::START_HEALTH] = Datum::Int(2 + random.below(3) as i64);
            row.into_iter().collect()
        };
        case.sides.push((0..2 - side * usize::from(case.seed.is_multiple_of(2))).map(unit).collect());
        let mut stats = vec![("scatter", Datum::Bool(random.one_in(8)))];
        stats.extend(random.one_in(2).then(|| ("zone", [corner, columns + 1].map(place).into_iter().collect())));
        case.side_stats.push(row(rules, RecordId::SIDE, &stats).into_iter().collect());
    }
    let drawing = Vec::from_iter(letters.chunks(columns).map(String::from_iter)).join("\n");
    let params = [
        ("map", Datum::Text(drawing.into())),
        ("grid", Datum::Variant(random.below(5))),
        ("cut_corners", Datum::Bool(random.one_in(2))),
        ("post", if random.one_in(2) { place(random.below(columns * rows)) } else { Datum::None }),
    ];
    case.params = row(rules, RecordId::PARAMS, &params).into_iter().collect();
    let thorny = row(rules, rules.traits[0].stats, &[]).into_iter().collect();
    case.catalog.records.insert((rules.any_trait.unwrap(), "Thorny".into()), thorny);
    case.moves = vec![Vec::new(); rules.decisions.len()];
}

/// The defaults, but for the stats that are `given`.
pub fn row(rules: &Rules, record: RecordId, given: &[(&str, Datum)]) -> Vec<Datum> {
    let stats = rules.record(record).fields.iter().map(|field| match &field.kind {
        FieldKind::Stat(_) if let Some((_, stat)) = given.iter().find(|(key, _)| *key == field.key) => stat.clone(),
        FieldKind::Stat(Stat { default, .. }) => default.clone().unwrap_or(Datum::Text("Kit".into())),
        _ => Datum::None,
    });
    stats.collect()
}
