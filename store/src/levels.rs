//! A run's `levels.json`.

use std::io::BufReader;

use agoge_arena::levels::{Ladder, Strength};
use serde::{Deserialize, Serialize};

use crate::{FORMAT, Run, RunError};

const FILE: &str = "levels.json";

#[derive(Serialize, Deserialize)]
struct LevelsFile {
    format: u32,
    #[serde(flatten)]
    ladder: Ladder,
}

impl Run {
    /// The run's levels, as far as they have been measured since its last training.
    pub fn ladder(&self) -> Result<Ladder, RunError> {
        self.newest_net_number()?;
        let (nets, file) = (self.nets().numbers()?, self.open_file(FILE).ok().map(BufReader::new));
        let stored = file.and_then(|file| serde_json::from_reader::<_, LevelsFile>(file).ok());
        let stored = stored.filter(|stored| stored.format <= FORMAT && stored.ladder.fits(&nets));
        let game_type = self.variant().definition().game_type();
        Ok(stored.map_or_else(|| Ladder::new(&nets, game_type), |stored| stored.ladder))
    }

    /// Saves the levels if it can. They can be measured again, so a run that cannot be written to
    /// is no failure.
    pub fn keep_ladder(&self, ladder: &Ladder) {
        if let Ok(json) =
            serde_json::to_vec_pretty(&LevelsFile { format: FORMAT, ladder: ladder.clone() })
        {
            let _ = self.write_file(FILE, &json);
        }
    }

    /// The strength of the level `max`.
    pub fn greatest_strength(&self) -> Result<Strength, RunError> {
        Ok(Strength::greatest(self.newest_net_number()?, self.variant().definition().game_type()))
    }
}
