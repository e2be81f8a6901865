//! Spells a set of legs in Betza notation.

use std::collections::BTreeSet;

use super::betza::{Gait, Leg, parse};

/// The direction modifiers, the plainest first.
const DIRECTIONS: &str = " v s f b l r fs bs fh bh lh rh lv rv fl fr bl br lf rf lb rb";
const ATOMS: [(char, (i8, i8)); 9] = [
    ('W', (1, 0)),
    ('F', (1, 1)),
    ('D', (2, 0)),
    ('N', (2, 1)),
    ('A', (2, 2)),
    ('H', (3, 0)),
    ('C', (3, 1)),
    ('Z', (3, 2)),
    ('G', (3, 3)),
];

/// A leg's term, but for its direction: the modifiers, then the capital and its range.
fn undirected(leg: &Leg) -> Result<(String, String), String> {
    let (x, y) = (leg.step.0.abs(), leg.step.1.abs());
    let atom = ATOMS.iter().find(|(_, shape)| *shape == (x.max(y), x.min(y)));
    let &(atom, _) = atom.ok_or("a leap is at most three squares each way")?;
    let modifiers = [
        (leg.initial, 'i'),
        (!leg.captures, 'm'),
        (!leg.moves, 'c'),
        (leg.gait == Gait::Lame, 'n'),
        (leg.gait == Gait::Hop, 'p'),
        (leg.gait == Gait::Grasshop, 'g'),
        (leg.wraps, 'o'),
    ];
    let rider = [('W', 'R'), ('F', 'B')].into_iter().find(|pair| pair.0 == atom).map(|pair| pair.1);
    let capital = match (leg.gait, leg.range, rider) {
        (Gait::Leap | Gait::Lame, ..) => atom.to_string(),
        (_, u8::MAX, Some(rider)) => rider.to_string(),
        (_, u8::MAX, None) => format!("{atom}{atom}"),
        (_, range, _) => format!("{}{range}", rider.unwrap_or(atom)),
    };
    Ok((modifiers.iter().filter(|(holds, _)| *holds).map(|&(_, letter)| letter).collect(), capital))
}

/// A short string that [`parse`] reads as these legs, or why the notation cannot hold them together.
pub fn write(legs: &[Leg]) -> Result<String, String> {
    let wanted: BTreeSet<Leg> = legs.iter().copied().collect();
    let (mut left, mut terms) = (wanted.clone(), Vec::new());
    while let Some(&leg) = left.first() {
        let (modifiers, capital) = undirected(&leg)?;
        let fitting = DIRECTIONS.split(' ').filter_map(|direction| {
            let legs = parse(&format!("{direction}{modifiers}{capital}")).ok()?;
            let fits = legs.contains(&leg) && legs.iter().all(|leg| wanted.contains(leg));
            fits.then_some((direction, legs))
        });
        let gain = |legs: &[Leg]| legs.iter().filter(|leg| left.contains(leg)).count();
        let widest = fitting.min_by_key(|(_, legs)| std::cmp::Reverse(gain(legs)));
        let (direction, covered) = widest.ok_or("Betza notation cannot spell that move")?;
        left.retain(|leg| !covered.contains(leg));
        terms.push((format!("{direction}{modifiers}"), capital));
    }
    for (parts, whole) in [(["W", "F"], "K"), (["R", "B"], "Q")] {
        let parts = parts.map(|capital| (String::new(), capital.to_owned()));
        if parts.iter().all(|part| terms.contains(part)) {
            terms.retain(|term| !parts.contains(term));
            terms.push((String::new(), whole.to_owned()));
        }
    }
    let place = |capital: &str| "QRBKWFDNAHCZG".find(&capital[..1]);
    terms.sort_by_key(|(modifiers, capital)| (place(capital), modifiers.len()));
    let text: String = terms.into_iter().map(|(modifiers, capital)| modifiers + &capital).collect();
    let is_exact = parse(&text)?.into_iter().collect::<BTreeSet<_>>() == wanted;
    is_exact.then_some(text).ok_or_else(|| "Betza notation cannot spell these moves".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn familiar_pieces_get_their_familiar_strings() {
        for text in ["", "K", "Q", "QN", "BN", "WD", "fN", "fmWfcF", "mRcpR", "nN", "R3", "NN"] {
            assert_eq!(write(&parse(text).unwrap()).as_deref(), Ok(text));
        }
    }

    #[test]
    fn every_subset_of_every_leap_can_be_spelled() {
        for (atom, _) in ATOMS {
            let all = parse(&atom.to_string()).unwrap();
            for subset in 0..1u32 << all.len() {
                let chosen = (0..all.len()).filter(|nth| subset >> nth & 1 == 1);
                let legs: Vec<Leg> = chosen.map(|nth| all[nth]).collect();
                let read = parse(&write(&legs).unwrap()).unwrap();
                assert_eq!(BTreeSet::from_iter(read), BTreeSet::from_iter(legs));
            }
        }
    }
}
