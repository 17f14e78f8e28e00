//! Tells the encodings apart in which forms and spreadsheets save a table. The caller decodes, as a browser has
//! the tables for that already.

/// The label of a file's encoding, as the WHATWG Encoding Standard writes it.
pub fn encoding_of(bytes: &[u8]) -> &'static str {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => "utf-8",
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => "utf-16le",
        [0xfe, 0xff, ..] | [0, 1..=255, 0, _, ..] => "utf-16be",
        _ if is_mostly_utf8(bytes) => "utf-8",
        _ if is_mostly_gbk(bytes) => "gb18030",
        _ => "windows-1252",
    }
}

/// One damaged cell must not garble everyone's name.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|it| !it.is_ascii()).count();
        damaged += usize::from(!chunk.invalid().is_empty());
    }
    // Chinese in GBK often passes for a letter of UTF-8.
    sound >= 2 * damaged
}

/// A Chinese word is an even run of high bytes. An accented letter mostly stands alone, among plain ones.
fn is_mostly_gbk(bytes: &[u8]) -> bool {
    let runs: Vec<&[u8]> = bytes.chunk_by(|a, b| a.is_ascii() == b.is_ascii()).collect();
    let (mut chinese, mut latin) = (0, 0);
    for (place, run) in runs.iter().enumerate().filter(|(_, run)| !run[0].is_ascii()) {
        let before = place.checked_sub(1).and_then(|before| runs[before].last());
        let after = runs.get(place + 1).and_then(|run| run.first());
        let is_in_word = before.into_iter().chain(after).any(u8::is_ascii_alphabetic);
        match run.len() {
            4.. => chinese += run.len(),
            2 if !is_in_word => chinese += run.len(),
            _ => latin += run.len(),
        }
    }
    chinese > latin
}
