//! How sides and outcomes are spelled in `verdict.json`.

pub mod side {
    use agoge_engine::Color;
    use serde::{Deserialize, Deserializer, Serializer, de};

    fn name(side: Color) -> &'static str {
        side.pick("white", "black")
    }

    pub fn serialize<S: Serializer>(side: &Color, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(name(*side))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Color, D::Error> {
        let text = String::deserialize(deserializer)?;
        let side = Color::BOTH.into_iter().find(|&side| name(side) == text);
        side.ok_or_else(|| de::Error::unknown_variant(&text, &["white", "black"]))
    }
}

pub mod outcome {
    use agoge_engine::{Color, Outcome, Reason};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct Keys {
        result: String,
        reason: Reason,
    }

    /// The side that a PGN result such as `1-0` makes the winner.
    pub fn winner(result: &str) -> Option<Color> {
        Color::BOTH.into_iter().find(|side| side.pick("1-0", "0-1") == result)
    }

    pub fn serialize<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
        Keys { result: outcome.result().to_owned(), reason: outcome.reason }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Outcome, D::Error> {
        let Keys { result, reason } = Keys::deserialize(deserializer)?;
        Ok(Outcome { winner: winner(&result), reason })
    }
}
