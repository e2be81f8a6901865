//! Lines of input, of bounded length.

use std::io::{self, BufRead, Read};

/// The next line, trimmed, or `None` at the end. What lies past `limit` bytes is thrown away, and
/// an ellipsis takes its place, so that the start of a line is never mistaken for all of it.
pub fn read_line(input: &mut impl BufRead, limit: u64) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.by_ref().take(limit).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == limit && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        bytes.extend(b"...");
    }
    let line = String::from_utf8_lossy(&bytes);
    Ok(Some(line.trim_start_matches('\u{feff}').trim().to_owned()))
}
