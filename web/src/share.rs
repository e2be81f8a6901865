//! One page with the rules, the verdict, and a board on which the net plays in WebAssembly.

use std::io::Write;

use agoge_arena::NetPlay;
use agoge_arena::levels::Strength;
use agoge_engine::picture::SPRITE;
use agoge_engine::with_rules;
use agoge_net::StoredNet;
use agoge_store::Run;
use agoge_verdict::Verdict;
use anyhow::Result;
use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use crate::assets::{PLAYING, SHARING};

const MODULE: &[u8] = include_bytes!("../wasm/player.wasm.gz");
/// The most simulations for a residual net, which takes milliseconds for each.
const MOST_RESIDUAL_SIMULATIONS: u32 = 64;

/// A level of a shared page. All use the newest net, so that the page carries only one.
struct Level {
    words: &'static str,
    simulations: u32,
    temperature: f32,
    random_share: f32,
}

const LEVELS: [Level; 5] = [
    Level {
        words: "a third of its moves at random",
        simulations: 1,
        temperature: 1.0,
        random_share: 0.33,
    },
    Level { words: "no looking ahead", simulations: 1, temperature: 1.0, random_share: 0.0 },
    Level { words: "a glance ahead", simulations: 16, temperature: 1.0, random_share: 0.0 },
    Level { words: "a short search", simulations: 128, temperature: 0.0, random_share: 0.0 },
    Level { words: "a long search", simulations: 2000, temperature: 0.0, random_share: 0.0 },
];

#[derive(Template)]
#[template(path = "shared.html")]
struct Page<'a> {
    name: &'a str,
    imports: Value,
    about: Value,
    /// These three are gzipped, and in Base64 or, for the net, [`base85`]. The net comes with its rules.
    module: String,
    net: String,
    report: String,
}

/// The scripts as an import map. A script in a `data:` address can import only by bare names.
fn imports() -> Value {
    let entry = |&(name, text): &(&str, &str)| {
        let encoded = BASE64_STANDARD.encode(text.replace("from \"./", "from \""));
        (name.to_owned(), format!("data:text/javascript;base64,{encoded}").into())
    };
    json!({ "imports": PLAYING.iter().chain(SHARING).map(entry).collect::<Map<_, _>>() })
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes)?;
    Ok(packed.finish()?)
}

/// Five digits for each four bytes, after one that counts the padding. The net is most of a page, and this is a
/// sixteenth shorter than Base64. The usual alphabets have `<`, which could end the element; this one skips it.
fn base85(bytes: &[u8]) -> String {
    let padding = bytes.len().next_multiple_of(4) - bytes.len();
    let padded = [bytes, &[0; 3][..padding]].concat();
    let words = padded.as_chunks::<4>().0.iter().map(|&word| u32::from_be_bytes(word));
    let digits =
        words.flat_map(|word| [4, 3, 2, 1, 0].map(|place| (word / 85u32.pow(place) % 85) as u8));
    let letter = |digit: u8| char::from(b'#' + digit + u8::from(b'#' + digit >= b'<'));
    [padding as u8].into_iter().chain(digits).map(letter).collect()
}

fn levels(strongest: Strength) -> Vec<Value> {
    let weaker = LEVELS.iter().filter(|level| level.simulations < strongest.simulations.max(2));
    let level = |(number, &Level { words, simulations, temperature, random_share }): (u32, _)| {
        let search = Strength { simulations, temperature, ..strongest }.options();
        json!({ "level": number, "words": words, "play": NetPlay { random_share, ..NetPlay::new(search) } })
    };
    (1..).zip(weaker).map(level).collect()
}

/// The page for a run's newest net.
pub fn shared_page(run: &Run, verdict: Option<&Verdict>) -> Result<String> {
    let (variant, mut strongest) = (run.variant(), run.greatest_strength()?);
    // A net that does not fit its rules is refused here, and not in a reader's browser.
    with_rules!(variant, |rules| drop(run.load_net(strongest.net, rules, None)?));
    let net = run.nets().read(strongest.net)?.net;
    if matches!(net, StoredNet::Residual(_)) {
        strongest.simulations = MOST_RESIDUAL_SIMULATIONS;
    }
    let net = bincode::serde::encode_to_vec((variant.to_ini(), net), bincode::config::standard())?;
    let report = match verdict {
        Some(verdict) => {
            let html = with_rules!(variant, |rules| agoge_verdict::html(verdict, rules))?;
            BASE64_STANDARD.encode(gzip(html.as_bytes())?)
        }
        None => String::new(),
    };
    let mut card = agoge_play::card(variant);
    card["training_games"] = json!(strongest.net);
    let page = Page {
        name: &variant.name,
        imports: imports(),
        about: json!({
            "card": card,
            "levels": levels(strongest),
            "strongest": NetPlay::new(strongest.options()),
            "answers": verdict.into_iter().flat_map(Verdict::all_answers).collect::<Vec<_>>(),
            "worker": include_str!("../page/worker.js"),
        }),
        module: BASE64_STANDARD.encode(MODULE),
        net: base85(&gzip(&net)?),
        report,
    };
    Ok(page.render()?)
}

#[cfg(test)]
mod tests {
    use super::base85;

    #[test]
    fn base_85_counts_its_padding_and_has_no_letter_that_html_would_read() {
        assert_eq!([base85(&[]), base85(&[0, 0, 0, 86]), base85(&[0])], ["#", "####$$", "&#####"]);
        let digits: String = (0..85).map(|digit| base85(&[0, 0, 0, digit]).remove(5)).collect();
        assert!(digits.as_bytes().is_sorted_by(|a, b| a < b) && !digits.contains('<'), "{digits}");
    }
}
