//! The sheets of a workbook, each as CSV. A formula stands for the value that was saved with it.

use std::io::{Cursor, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use crate::exchange::{Fault, Worksheet};

/// A few kilobytes can unpack to gigabytes.
const MOST_BYTES: u64 = 64 << 20;

/// A cell's row and column from 0, and its text.
type Cell = ((u32, u32), String);

/// `text` is the file in base 64.
pub fn sheets(text: &str) -> Result<Vec<Worksheet>, Fault> {
    let bytes = BASE64_STANDARD.decode(text).map_err(damaged)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(&bytes)).map_err(damaged)?;
    let mut room = MOST_BYTES;
    for place in 0..archive.len() {
        let mut part = archive.by_index(place).map_err(damaged)?.take(room + 1);
        let size = std::io::copy(&mut part, &mut std::io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    if archive.index_for_name("content.xml").is_some() {
        each_sheet(Ods::new(Cursor::new(&bytes[..])).map_err(damaged)?, cells_of_ods)
    } else {
        each_sheet(Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?, cells_of_xlsx)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault::new(None, format!("cannot be read as a workbook: {cause}"))
        .help("it may be damaged, or have a password. Open it, and save it again with none")
}

fn too_large() -> Fault {
    Fault::new(None, format!("is too large: unpacked, a workbook may have {} MB", MOST_BYTES >> 20))
}

fn each_sheet<'a, Book: Reader<Cursor<&'a [u8]>>>(
    mut book: Book,
    cells: fn(&mut Book, &str) -> Result<Vec<Cell>, Fault>,
) -> Result<Vec<Worksheet>, Fault> {
    let (mut sheets, mut room) = (Vec::new(), MOST_BYTES as usize);
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let csv = to_csv(cells(&mut book, &sheet.name)?, room)?;
        room -= csv.len();
        sheets.push(Worksheet { name: sheet.name, is_hidden: sheet.visible != SheetVisible::Visible, csv });
    }
    Ok(sheets)
}

/// The cells are read one by one, since a stray one in a far corner would make a whole range huge.
fn cells_of_xlsx(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Cell>, Fault> {
    let (mut reader, mut cells) = (book.worksheet_cells_reader(sheet).map_err(damaged)?, Vec::new());
    // Many cells can share one long text.
    let mut room = MOST_BYTES as usize;
    while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
        let text = written(&cell.value.into(), cell.formula.as_deref());
        room = room.checked_sub(text.len()).ok_or_else(too_large)?;
        cells.push((cell.pos, text));
    }
    Ok(cells)
}

fn cells_of_ods(book: &mut Ods<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<Cell>, Fault> {
    let values = book.worksheet_range(sheet).map_err(damaged)?;
    let formulas = book.worksheet_formula(sheet).map_err(damaged)?;
    let from = |start: Option<(u32, u32)>, row: usize, column: usize| {
        let (top, left) = start.unwrap_or_default();
        (top + row as u32, left + column as u32)
    };
    let saved =
        values.used_cells().map(|(row, column, value)| (from(values.start(), row, column), written(value, None)));
    let unsaved = formulas.used_cells().filter_map(|(row, column, formula)| {
        let place = from(formulas.start(), row, column);
        let has_value = values.get_value(place).is_some_and(|value| *value != Data::Empty);
        (!has_value).then(|| (place, written(&Data::Empty, Some(formula.trim_start_matches("of:=")))))
    });
    Ok(saved.chain(unsaved).collect())
}

/// A formula with no saved value is written out. No stat takes that, whereas an empty cell would be the default.
fn written(value: &Data, formula: Option<&str>) -> String {
    match (value, formula) {
        (Data::Empty, Some(formula)) => format!("={formula}"),
        // A spreadsheet keeps 15 digits, so to its user 0.1 * 30 is 3.
        (Data::Float(number), _) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        (Data::DateTime(date), _) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        _ => value.to_string().replace(char::is_control, " "),
    }
}

/// It is an error for the text to take more than `room` bytes.
fn to_csv(mut cells: Vec<Cell>, room: usize) -> Result<String, Fault> {
    cells.retain(|(_, text)| !text.is_empty());
    cells.sort_by_key(|&(place, _)| place);
    cells.dedup_by_key(|&mut (place, _)| place);
    let (mut csv, mut last_row, mut last_column) = (String::new(), 0, 0);
    for ((row, column), text) in cells {
        let (lines, commas) = (row - last_row, if row == last_row { column - last_column } else { column });
        let needs_quotes = text.contains([',', '"']);
        let text = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
        if u64::from(lines) + u64::from(commas) + (csv.len() + text.len()) as u64 > room as u64 {
            return Err(too_large());
        }
        csv += &("\n".repeat(lines as usize) + &",".repeat(commas as usize) + &text);
        (last_row, last_column) = (row, column);
    }
    Ok(csv)
}
