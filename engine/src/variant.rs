//! A named game, whatever the size of its board.

use crate::definition::Definition;
use crate::{Rules, U320};

/// [`Rules`] for the narrowest bitboard type that holds the board. [`with_rules!`] runs generic
/// code on them.
pub enum AnyRules {
    Narrow(Box<Rules<u64>>),
    Wide(Box<Rules<u128>>),
    Widest(Box<Rules<U320>>),
}

/// A loaded variant: its name, its compiled rules and the warnings from loading it.
pub struct Variant {
    pub name: String,
    pub rules: AnyRules,
    /// Messages about lines that were read as Fairy-Stockfish reads them, but may not be what the
    /// author meant.
    pub warnings: Vec<String>,
}

/// Evaluates an expression with `rules` bound to the variant's `&Rules<B>`, for any width.
#[macro_export]
macro_rules! with_rules {
    ($variant:expr, |$rules:ident| $body:expr) => {
        match &$variant.rules {
            $crate::AnyRules::Narrow(boxed) => {
                let $rules: &$crate::Rules<u64> = boxed;
                $body
            }
            $crate::AnyRules::Wide(boxed) => {
                let $rules: &$crate::Rules<u128> = boxed;
                $body
            }
            $crate::AnyRules::Widest(boxed) => {
                let $rules: &$crate::Rules<$crate::U320> = boxed;
                $body
            }
        }
    };
}

impl Variant {
    pub fn definition(&self) -> &Definition {
        with_rules!(self, |rules| rules.definition())
    }

    /// A hash that identifies the rules. The name, comments, order of keys and defaults play no
    /// part.
    pub fn hash(&self) -> u64 {
        self.definition().hash()
    }

    /// The rules and the labels as one section that needs no parent.
    pub fn to_ini(&self) -> String {
        let def = self.definition();
        format!("[{}]\n{}{}", self.name, def.canonical(), def.label_lines())
    }
}
