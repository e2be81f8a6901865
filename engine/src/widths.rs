//! Generic code that is compiled once for each bitboard type, in its own crate.
//!
//! Rust otherwise compiles a generic function, and all that it calls, anew in every crate and test that uses it.
//! It spares only one that is marked `#[inline(never)]` and that a dependency has already compiled.

use crate::{Bitboard, U320};

/// A type that depends on the bitboard type.
pub trait PerWidth {
    type Of<B: Bitboard>;
}

/// A value for each bitboard type.
pub type Widths<F> =
    (<F as PerWidth>::Of<u64>, <F as PerWidth>::Of<u128>, <F as PerWidth>::Of<U320>);

/// A pointer, of the given type, to a generic function's copy for the bitboard type `B`. The copies are compiled
/// where this stands.
#[macro_export]
macro_rules! compiled_once {
    ($function:ident::<$b:ident> as $pointer:ty) => {{
        struct Pointer;

        impl $crate::widths::PerWidth for Pointer {
            type Of<$b: $crate::Bitboard> = $pointer;
        }

        #[inline(never)]
        fn copies() -> $crate::widths::Widths<Pointer> {
            ($function::<u64>, $function::<u128>, $function::<$crate::U320>)
        }

        <$b as $crate::Bitboard>::choose::<Pointer>(copies())
    }};
}
