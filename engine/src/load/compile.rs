//! Compiles a definition into rules. The start position is read halfway, since reading a FEN needs
//! some of the tables, and other tables need the start position.

use crate::definition::Definition;
use crate::notation::fen;
use crate::rules::{Conflict, conflicts};
use crate::{Bitboard, Rules};

/// Compiled rules, and warnings of what loads but may surprise the author.
type Compiled<B> = (Box<Rules<B>>, Vec<Conflict>);

/// Builds the rules, or fails with every conflict found.
pub fn compile<B: Bitboard>(def: Definition) -> Result<Compiled<B>, Vec<Conflict>> {
    let mut conflicts = conflicts::among_keys(&def);
    let mut rules = match Rules::<B>::without_start(def) {
        Ok(rules) => rules,
        Err(conflict) => return Err(conflicts.into_iter().chain([conflict]).collect()),
    };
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
    rules.def.start_fen = fen::write(&rules, &rules.start);
    rules.build_start_tables();
    let warnings = warnings.into_iter().map(|warning| Conflict::new("startFen", warning));
    let warnings = warnings.chain(conflicts::ignored_in_fog(&rules.def)).collect();
    Ok((rules, warnings))
}
