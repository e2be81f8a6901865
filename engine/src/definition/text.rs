//! Decodes text files as people really save them.

/// Reads UTF-8, UTF-16 (with or without a byte order mark) or Latin-1, and gives every line a
/// plain `\n` ending.
pub fn decode(bytes: &[u8]) -> String {
    let zeros_at = |parity: usize| {
        let sample = bytes.iter().take(512).skip(parity).step_by(2);
        2 * sample.clone().filter(|&&byte| byte == 0).count() > sample.count()
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes),
        _ if zeros_at(1) => utf16(bytes, u16::from_le_bytes),
        _ if zeros_at(0) => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_latin1(bytes),
    };
    // Files joined with `cat` have a byte order mark in the middle too.
    let invisible = ['\u{feff}', '\u{200b}'];
    let text = text.trim_end_matches(['\u{1a}', '\0']).replace(invisible, "");
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    String::from_utf16_lossy(&units)
}

/// Reads UTF-8, and any byte that is not valid there as Latin-1. One file can hold both, when two
/// editors have touched it.
fn utf8_or_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}
