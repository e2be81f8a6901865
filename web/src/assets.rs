//! The files of `web/page/`, which are in the program as they stand.

use agoge_engine::picture::SPRITE;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

/// The scripts of a game, which the server's pages and a shared page both use.
pub const PLAYING: &[(&str, &str)] = files!(
    "api.js" "board.js" "desk.js" "dom.js" "evaluation.js" "game.js" "guide.js" "invitations.js"
    "lobby.js" "pieces.js" "ranks.js"
);
/// The scripts that only a shared page uses.
pub const SHARING: &[(&str, &str)] = files!("offline.js" "shared.js");
const SERVED: &[(&str, &str)] = files!(
    "index.html" "app.css" "studio.css" "icon.svg" "app.js" "analysis.js" "array.js" "chart.js"
    "editor.js" "home.js" "insight.js" "jobs.js" "lines.js" "studio.js" "versions.js" "workbench.js"
    "workshop.js" "vendor/codemirror.js"
);

/// A served file's type and its text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let mut all = SERVED.iter().chain(PLAYING).chain(&[("pieces.svg", SPRITE)]);
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    all.find(|(known, _)| *known == name).map(|&(_, text)| (kind, text))
}
