//! XBoard's names for variants, and its numbers for ranks.

const KNOWN: &str = include_str!("../../../configs/xboard.txt");
/// XBoard takes any name that holds one of these for its own variant.
const RESERVED_ANYWHERE: &str = "normal wild nocastle fischer bughouse crazyhouse losers suicide giveaway \
                                 twokings kriegspiel atomic 3check shatranj frc 960";
/// It does the same for a name that begins with one of these, unless a letter follows.
const RESERVED_FIRST: &str = "shogi chu courier gothic capablanca knightmate fairy cylinder falcon \
                              caparandom berolina janus super great twilight makruk seirawan grand spartan \
                              xiangqi asean lion elven unknown";

/// A built-in variant that XBoard has too.
#[derive(Clone, Copy)]
pub struct Known {
    pub ours: &'static str,
    pub theirs: &'static str,
    /// XBoard's start position, where that is another than Agoge's.
    pub start: Option<&'static str>,
}

pub fn known() -> impl Iterator<Item = Known> {
    KNOWN.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let mut parts = line.splitn(3, ' ');
        let ours = parts.next().unwrap_or_default();
        Known { ours, theirs: parts.next().unwrap_or(ours), start: parts.next() }
    })
}

/// A lower-case name with a hyphen put into each word that XBoard would take for a variant of its own.
pub fn unreserved(name: &str) -> String {
    let hyphenated = |word: &str| format!("{}-{}", &word[..1], &word[1..]);
    let mut name = name.to_owned();
    for word in RESERVED_FIRST.split(' ') {
        let rest = name.strip_prefix(word).filter(|rest| !rest.starts_with(char::is_alphabetic));
        if let Some(rest) = rest {
            name = hyphenated(word) + rest;
        }
    }
    // `w17` is how chess servers name a variant.
    let numbered = ('0'..='9').map(|digit| format!("w{digit}"));
    for word in RESERVED_ANYWHERE.split(' ').map(str::to_owned).chain(numbered) {
        name = name.replace(&word, &hyphenated(&word));
    }
    name
}

/// The name for rules whose own name XBoard cannot use at all.
pub fn nameless(rules_hash: u64) -> String {
    format!("custom{:04x}", rules_hash >> 48)
}

/// Adds `by` to each rank number in a move, on a board of ten ranks only: there XBoard counts ranks
/// from 0.
pub fn shift_ranks(mv: &str, ranks: u8, by: i32) -> String {
    let mut shifted = String::new();
    let mut rest = mv;
    while let Some(start) =
        rest.find(|c: char| c.is_ascii_digit()).filter(|_| ranks == 10 && !mv.starts_with("0-"))
    {
        let end =
            rest[start..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |n| start + n);
        let rank = rest[start..end].parse::<i32>().unwrap_or(-1);
        shifted += &format!("{}{}", &rest[..start], rank.saturating_add(by));
        rest = &rest[end..];
    }
    shifted + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_ranks_are_counted_from_zero() {
        assert_eq!(
            [shift_ranks("a9a10q", 10, -1), shift_ranks("a8a9q", 10, 1)],
            ["a8a9q", "a9a10q"]
        );
        assert_eq!([shift_ranks("e2e4", 8, -1), shift_ranks("0-0", 10, 1)], ["e2e4", "0-0"]);
    }

    #[test]
    fn only_names_that_xboard_would_mistake_are_changed() {
        let names = ["spartan-2", "nocheckatomic", "fairy", "draw2", "minishogi", "grandiose"];
        let expected =
            ["s-partan-2", "nochecka-tomic", "f-airy", "draw-2", "minishogi", "grandiose"];
        assert_eq!(names.map(unreserved), expected);
    }
}
