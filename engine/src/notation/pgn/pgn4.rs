//! chess.com's PGN4, in which a board of 8x8 lies in the middle of a grid of 14x14.

/// The files and the ranks of the grid that come before a1.
const MARGIN: u8 = 3;

/// A move with each of its squares as the small board names it: `h5-h7` is `e2-e4`.
pub fn on_the_board(mv: &str) -> String {
    let (mut moved, mut chars) = (String::new(), mv.chars().peekable());
    while let Some(first) = chars.next() {
        if !('d'..='k').contains(&first) || !chars.peek().is_some_and(char::is_ascii_digit) {
            moved.push(first);
            continue;
        }
        let rank: String = std::iter::from_fn(|| chars.next_if(char::is_ascii_digit)).collect();
        let rank = rank.parse::<u8>().unwrap_or(0).saturating_sub(MARGIN);
        moved += &format!("{}{rank}", char::from(first as u8 - MARGIN));
    }
    moved
}
