//! Workbooks as libraries, and files of kinds that are not read.

use std::io::{Cursor, Write};

use crate::*;

const RULES: &str =
    "record Weapon { power: int }\nunit { armour = 0, crit: number = 0, weapons: [Weapon] = [] }\nbattle {}";

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each sheet has its name, and its rows with bars between the cells. A name that starts with a dot is hidden.
/// A formula is `=B2*2 -> 14`, or has no arrow if it has no saved value.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str, place: String| match text
        .strip_prefix('=')
        .map(|formula| formula.split_once(" -> ").unwrap_or((formula, "")))
    {
        _ if text.is_empty() => String::new(),
        Some((formula, error)) if error.starts_with('#') => {
            format!("<c r='{place}' t='e'><f>{formula}</f><v>{error}</v></c>")
        }
        Some((formula, value)) => format!("<c r='{place}'><f>{formula}</f><v>{value}</v></c>"),
        None if text.parse::<f64>().is_ok() => format!("<c r='{place}'><v>{text}</v></c>"),
        None => format!("<c r='{place}' t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for ((name, rows), id) in sheets.iter().zip(1..) {
        let rows = rows.lines().zip(1..).map(|(row, number)| {
            let cells = row.split('|').zip('A'..).map(|(text, column)| cell(text, format!("{column}{number}")));
            format!("<row r='{number}'>{}</row>", String::from_iter(cells))
        });
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", String::from_iter(rows)),
        ));
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        listed += &format!("<sheet name='{name}' sheetId='{id}' state='{state}' r:id='s{id}'/>");
        links += &format!("<Relationship Id='s{id}' Type='{LINKS}/worksheet' Target='worksheets/{id}.xml'/>");
    }
    const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let root = format!(
        "<Relationships><Relationship Id='w' Type='{LINKS}/officeDocument' Target='xl/workbook.xml'/></Relationships>"
    );
    parts.push(("_rels/.rels".into(), root));
    parts.push(("xl/workbook.xml".into(), format!("<workbook xmlns:r='{LINKS}'><sheets>{listed}</sheets></workbook>")));
    parts.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")));
    zipped(&parts)
}

fn open(entry: &str, file: &str, bytes: &[u8]) -> Result<Scenario> {
    let scenario = format!(
        "rules = 'g.rules'\nlibrary = [{{ file = '{file}', {entry} }}]\nsides = {{ a = {{ like = 'Imp' }}, b = {{ name = 'B', health = 1 }} }}\n\
         measures.m = '100 * Imp.health + 10 * Imp.armour + sum(w in Imp.weapons of w.power) + Imp.crit'"
    );
    load(&[("s.toml", scenario.as_bytes()), ("g.rules", RULES.as_bytes()), (file, bytes)])
}

#[test]
fn each_sheet_holds_units_or_the_records_that_it_is_called_after() {
    let book = xlsx(&[
        ("Read me", "Ask before changing anything"),
        (
            "Foes",
            "My game; v2\n\n|Name|HP|Armor|Crit|Weapons\n|Imp|=0.1*30 -> 3.0000000000000004|2|0.125|Fork, Fork||a note",
        ),
        ("Weapons", "Name|Power\nFork|=1+1 -> 2"),
        (".Old", "Name|HP\nImp|9"),
    ]);
    let scenario = open("", "game.XLSX", &book).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(measure(&exact(&scenario), "m"), 324.125);
    assert!(matches!(&scenario.warnings()[..], [warning] if warning.contains("(sheet Read me)")));
    assert_eq!(measure(&exact(&open("sheet = '.old'", "game.xlsx", &book).unwrap()), "m"), 900.0);
    let far = warodds::cluster::unpack(&warodds::cluster::pack(&scenario)).unwrap();
    assert_eq!(measure(&exact(&far), "m"), 324.125);
    for (entry, message) in [("sheet = 'Units'", "it has `Read me`, `Foes`"), ("of = 'Weapon'", "which sheet")] {
        assert!(open(entry, "game.xlsx", &book).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn a_formula_with_no_value_is_refused_at_its_row() {
    for (cell, message) in
        [("=B3*2", "the formula `=B3*2` has no value"), ("=1/0 -> #DIV/0!", "#DIV/0!"), ("=Z9 -> #REF!", "#REF!")]
    {
        let error = open("", "game.xlsx", &xlsx(&[("Units", &format!("Name|HP|Armor\n\nImp|3|{cell}"))])).unwrap_err();
        let (file, row, _) = error.place().unwrap();
        assert!(error.message().contains(message) && file.ends_with("game.xlsx (sheet Units)") && row == 3, "{error}");
    }
}

#[test]
fn an_open_document_is_read_alike() {
    let text =
        |text: &str| format!("<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>");
    let book = |armour: &str| {
        let content = format!(
            "<office:document-content><office:body><office:spreadsheet><table:table table:name='Units'>\
             <table:table-row>{}</table:table-row><table:table-row>{}<table:table-cell office:value-type='float' office:value='3'/>\
             <table:table-cell table:formula='of:=[.B2]-1' {armour}/></table:table-row></table:table></office:spreadsheet></office:body></office:document-content>",
            ["Name", "HP", "Armour"].map(text).concat(),
            text("Imp")
        );
        let parts = [
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", "<manifest/>"),
            ("content.xml", &content),
        ];
        open("", "game.ods", &zipped(&parts.map(|(name, text)| (name.into(), text.into()))))
    };
    assert_eq!(measure(&exact(&book("office:value-type='float' office:value='2'").unwrap()), "m"), 320.0);
    assert!(book("").unwrap_err().message().contains("has no value"));
}

#[test]
fn a_file_of_another_kind_is_named() {
    let archive = zipped(&[("list.ros".into(), "<roster/>".into())]);
    let book = xlsx(&[("Units", "Name|HP\nImp|3")]);
    for (file, bytes, message) in [
        ("army.rosz", &archive[..], "a roster"),
        ("army.ros", b"<?xml version=\"1.0\"?><roster/>", "a roster"),
        ("units.csv", &archive, "an archive"),
        ("imp.pdf", b"%PDF-1.4\n1 0 obj", "a PDF"),
        ("imp.png", b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        ("old.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "save it as .xlsx"),
        ("game.xlsx", b"Name,HP\nImp,3", "cannot be read as a workbook"),
        ("game.xlsx", &book[..book.len() / 2], "cannot be read as a workbook"),
        ("bomb.xlsx", &zipped(&[("a".into(), " ".repeat(65 << 20))]), "too large"),
    ] {
        let error = open("", file, bytes).unwrap_err().to_string();
        assert!(error.contains(message) && error.contains(file) && !error.contains("UTF-8"), "{error}");
    }
    assert!(open("", "units.csv", b"BMX,Name,HP\n1,Imp,3").is_ok());
}
