//! What pieces are called.

use crate::definition::Slot;
use crate::{Bitboard, Kind, Rules};

/// The names by which players know some moves, in Betza notation.
const WELL_KNOWN: &str = "W:wazir, F:fers, D:dabbaba, A:alfil, N:knight, C:camel, Z:zebra, H:threeleaper, G:tripper, \
    K:commoner, R:rook, B:bishop, Q:queen, BN:archbishop, RN:chancellor, QN:amazon, KN:centaur, RF:dragon king, \
    BW:dragon horse, NN:nightrider, DD:dabbaba-rider, AA:alfil-rider, CC:camel-rider, BNN:unicorn, RNN:raven, \
    gQ:grasshopper, mRcpR:cannon, mBcpB:vao, mQcpQ:leo, nN:horse, nA:elephant, FA:elephant, NC:wildebeest, CZ:bison, \
    FC:wizard, WDA:champion, WA:phoenix, FD:kirin, WD:war machine, NDA:squirrel, DA:alibaba, FfW:silver, WfF:gold, \
    fR:lance, FyafsF:griffon, WyafsW:manticore, afsW:horse, afsF:moa, cafmQ:locust, \
    fmWfcF:pawn, fmWfcFifmnD:pawn, fmFfcW:berolina pawn, fmFfcWifmnA:berolina pawn";

impl<B: Bitboard> Rules<B> {
    /// The name that a piece's author gave it, or "king" for a royal `k`.
    pub(crate) fn given_name(&self, kind: Kind) -> Option<&str> {
        let info = self.kind(kind);
        let king = (self.is_royal(kind) && info.letter == 'k').then_some("king");
        self.def.labels.names.get(&info.slot).map(String::as_str).or(king)
    }

    /// A piece's name: its author's, or else its key's, or else the usual one for its moves.
    #[inline(never)]
    pub fn name_of(&self, kind: Kind) -> Option<String> {
        let info = self.kind(kind);
        if let Some(name) = self.given_name(kind) {
            Some(name.to_owned())
        } else if info.slot.is_custom() || info.slot == Slot::BERS {
            let mut known = WELL_KNOWN.split(", ").filter_map(|pair| pair.split_once(':'));
            known.find(|(moves, _)| info.moves_as(moves)).map(|(_, name)| name.to_owned())
        } else {
            Some(info.slot.name())
        }
    }
}
