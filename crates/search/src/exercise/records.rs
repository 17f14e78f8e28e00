//! The rows of a CSV file, whichever separator it has.

use csv::{ReaderBuilder, StringRecord};

/// Of separators that fit equally well, the last is taken.
const SEPARATORS: [u8; 3] = *b",;\t";
/// So many rows show which separator fits.
const MOST_SAMPLED: usize = 20;
const MOST_TITLES: usize = 3;
/// Each mended row has the rest of the file read again.
const MOST_MENDED: usize = 50;

/// A row that is not blank.
pub struct Record {
    /// As a spreadsheet numbers it, from 1.
    pub number: usize,
    pub cells: Vec<String>,
}

pub fn records(text: &str) -> Vec<Record> {
    // Excel takes a first line such as `sep=;` as its order, and shows no row for it.
    let (line, rest) = text.split_once(['\r', '\n']).unwrap_or((text, ""));
    if let Some(&[separator, ..]) =
        line.trim_start_matches('"').strip_prefix("sep=").map(str::as_bytes)
        && separator.is_ascii()
    {
        return read(rest.strip_prefix('\n').unwrap_or(rest), separator, usize::MAX);
    }
    let fit = |&separator: &u8| {
        let sample = read(text, separator, MOST_SAMPLED);
        // A title above the headings may have no separator at all.
        let widths = sample.iter().map(|it| it.cells.len());
        let width = widths.clone().take(MOST_TITLES + 1).find(|&width| width > 1).unwrap_or(0);
        (widths.filter(|&it| it == width).count(), width)
    };
    read(text, SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b','), usize::MAX)
}

fn read(mut text: &str, separator: u8, most: usize) -> Vec<Record> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    let (mut records, mut start, mut number, mut mended) = (Vec::new(), 0, 0, 0);
    while records.len() < most && reader.read_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        let begins = end - written.len();
        // The reader passes over empty lines, which a spreadsheet counts.
        let gap = text[..begins].rsplit(|it| !matches!(it, '\r' | '\n')).next().unwrap_or_default();
        let breaks = gap.matches('\n').count().max(gap.matches('\r').count());
        number += if number == 0 { breaks + 1 } else { breaks.max(1) };
        let mut cells: Vec<String> = record.iter().map(str::to_owned).collect();
        start = end;

        // A quotation mark that is never closed would swallow the rows after it.
        if let Some((line, _)) = written.trim_end().split_once(['\r', '\n'])
            && written.matches('"').count() % 2 == 1
            && mended < MOST_MENDED
        {
            cells = line
                .split(char::from(separator))
                .map(|it| it.trim_matches('"').to_owned())
                .collect();
            (text, start, mended) = (&text[begins + line.len()..], 0, mended + 1);
            reader = builder.from_reader(text.as_bytes());
        }
        if cells.iter().any(|cell| !cell.trim().is_empty()) {
            records.push(Record { number, cells });
        }
    }
    records
}
