//! Compiles a definition into rules. The start position is read halfway, since reading a FEN needs
//! some of the tables, and other tables need the start position.

use crate::definition::{Definition, WallingRule};
use crate::notation::fen;
use crate::rules::{Conflict, conflicts, other_pawns};
use crate::{Bitboard, Color, Position, Rules, ranks};

/// Compiled rules, and warnings of what loads but may surprise the author.
type Compiled<B> = (Box<Rules<B>>, Vec<Conflict>);

/// Builds the rules, or fails with every conflict found.
pub fn compile<B: Bitboard>(def: Definition) -> Result<Compiled<B>, Vec<Conflict>> {
    let mut conflicts = conflicts::among_keys(&def);
    let mut rules = match Rules::<B>::without_start(def) {
        Ok(rules) => rules,
        Err(conflict) => return Err(conflicts.into_iter().chain([conflict]).collect()),
    };
    conflicts.extend(conflicts::of_side_captures(&rules));
    conflicts.extend(ranks::conflicts::among_keys(&rules));
    let mut warnings = Vec::new();
    match fen::parse_start(&rules, &mut warnings) {
        Ok(start) if conflicts.is_empty() => rules.start = start,
        Ok(_) => return Err(conflicts),
        Err(error) => {
            conflicts.push(Conflict::new("startFen", error.to_string()));
            return Err(conflicts);
        }
    }
    if rules.def.has_fog() && rules.start.walls().any() {
        return Err(vec![Conflict::new("sight", "a fog does not combine with walls (`*`)")]);
    }
    if let Some(conflict) = ranks::conflicts::of_start(&rules) {
        return Err(vec![conflict]);
    }
    rules.def.start_fen = fen::write(&rules, &rules.start);
    rules.build_start_tables();
    rules.other_starts =
        other_starts(&rules).map_err(|cause| vec![Conflict::new("otherStartFens", cause)])?;
    rules.def.other_start_fens =
        rules.other_starts.iter().map(|start| fen::write(&rules, start)).collect();
    if rules.def.walling_rule == Some(WallingRule::Duck) && rules.start.walls().count() > 1 {
        warnings.push(
            "the duck is the only wall, so its first move takes all of these away".to_owned(),
        );
    }
    let warnings = warnings.into_iter().map(|warning| Conflict::new("startFen", warning));
    let has_third_pawns =
        Color::BOTH.into_iter().any(|side| other_pawns(&rules.def, &rules.kinds, side).len() > 1);
    let forgotten = "a promoted piece remembers which of two kinds of pawn it was; any third kind goes to hand as the first";
    let third_pawns = has_third_pawns.then(|| Conflict::new("capturesToHand", forgotten));
    let warnings =
        warnings.chain(conflicts::ignored_in_fog(&rules.def)).chain(third_pawns).collect();
    Ok((rules, warnings))
}

/// Reads `otherStartFens`. Each must be a game that has yet to end, among the pieces of `startFen`.
fn other_starts<B: Bitboard>(rules: &Rules<B>) -> Result<Vec<Position<B>>, String> {
    let read = |text: &String| {
        let mut warnings = Vec::new();
        let start = fen::parse_with_warnings(rules, text, &mut warnings)
            .map_err(|error| error.to_string())?;
        if let Some(warning) = warnings.first() {
            let hint = if warning.contains("has left") {
                "; to castle from other files than in startFen, set `chess960 = true`"
            } else {
                ""
            };
            return Err(format!("{warning}{hint}"));
        }
        if let Some(piece) = rules.stranger(&start) {
            return Err(format!(
                "{} has no `{}` in a game from startFen",
                piece.color(),
                rules.symbol(piece)
            ));
        } else if start.side != rules.start.side || start.walls() != rules.start.walls() {
            return Err("its side to move and its walls must be those of startFen".to_owned());
        }
        start.outcome(rules).map_or(Ok(start), |_| Err("the game is already over".to_owned()))
    };
    let fens = (1..).zip(&rules.def.other_start_fens);
    fens.map(|(nth, text)| read(text).map_err(|cause| format!("FEN {nth}: {cause}"))).collect()
}
