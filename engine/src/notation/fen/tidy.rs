//! Reduces a position as people paste it, or a line of EPD, to the fields of a FEN.

/// The board, the side to move, the castling rights and the en passant square.
const EPD_FIELDS: usize = 4;
/// The operations that may stand without their closing `;`.
const OPCODES: [&str; 6] = ["bm", "am", "id", "c0", "hmvc", "fmvn"];

pub fn fields(text: &str) -> String {
    let text = text.replace(['–', '—', '−'], "-").replace('_', " ").replace(" [", "[");
    let (head, operations) = text.split_once(';').unzip();
    let words = head.unwrap_or(&text).split_whitespace();
    let is_label = |word: &&str| ["fen", "fen:", "position"].contains(&&*word.to_lowercase());
    let words = words.map(|word| word.trim_matches(['"', '\'', '“', '”'])).skip_while(is_label);
    let mut fields: Vec<&str> = words.collect();
    // An operation begins with a letter, as no clock does.
    let is_opcode = |word: &&str| {
        OPCODES.contains(word) || head.is_some() && word.starts_with(char::is_alphabetic)
    };
    let count = fields.iter().skip(EPD_FIELDS).position(is_opcode).map(|n| EPD_FIELDS + n);
    let first = fields.split_off(count.unwrap_or(fields.len())).join(" ");
    let operand = |opcode: &str| {
        let mut all = [first.as_str()].into_iter().chain(operations.unwrap_or_default().split(';'));
        all.find_map(|operation| operation.trim().strip_prefix(opcode)?.split_whitespace().next())
    };
    while fields.len() > EPD_FIELDS && fields.last() == Some(&"-") {
        fields.pop();
    }
    let has_clocks = fields.iter().skip(EPD_FIELDS).any(|field| !field.contains('+'));
    if !has_clocks && operand("hmvc ").or(operand("fmvn ")).is_some() {
        fields.extend([operand("hmvc ").unwrap_or("0"), operand("fmvn ").unwrap_or("1")]);
    }
    fields.join(" ")
}
