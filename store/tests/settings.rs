use agoge_store::settings::{PRESETS, Settings};

fn read(text: &str) -> Result<Settings, String> {
    Settings::default().with_toml("my.toml", text).map_err(|error| error.to_string())
}

#[test]
fn the_default_preset_documents_every_setting_as_the_code_has_it() {
    assert_eq!(PRESETS[0], ("default", Settings::default().to_toml().as_str()));
}

#[test]
fn presets_load_and_survive_being_written_out() {
    for (name, text) in PRESETS {
        let settings = read(text).unwrap();
        assert_eq!(settings == Settings::default(), name == "default");
        assert_eq!(read(&settings.to_toml()), Ok(settings));
    }
}

#[test]
fn every_fault_is_given_with_its_line() {
    let faults =
        read("simulatons = 8\n\nlambda = 1.5\nbatch = \"big\"\nwidth = 200\nreuse = nan\n")
            .unwrap_err();
    let expected = [
        "my.toml:1: unknown setting `simulatons`. Did you mean `simulations`?",
        "my.toml:3: `lambda` is a number from 0 to 1",
        "my.toml:4: `batch` is a whole number from 16 to 16384",
        "my.toml:5: `width` is a multiple of 128",
        "my.toml:6: `reuse` is a number from 0.1 to 32",
    ];
    assert_eq!(faults.lines().collect::<Vec<_>>(), expected);
    assert!(read("\nbatch = = 3").unwrap_err().starts_with("my.toml:2: "));
}

#[test]
fn the_window_grows_slower_than_the_run_and_has_a_limit() {
    let settings =
        read("window_start\u{a0}= 1_000\nwindow_growth = 0.5\nwindow_limit = 50_000").unwrap();
    assert_eq!(
        [10, 100_000, 1 << 40].map(|played| settings.stage(played).window),
        [1000, 10_000, 50_000]
    );
}

#[test]
fn the_net_and_the_search_grow_once_the_run_is_no_longer_young() {
    let text = "youth = 1000\nwidth_growth = 0.5\nsimulations = 10\nsimulations_growth = 0.25";
    let stage = |played| read(text).unwrap().stage(played);
    let sizes =
        [0, 1000, 16_000, 1 << 60].map(|played| (stage(played).width, stage(played).simulations));
    assert_eq!(sizes, [(128, 10), (128, 10), (512, 20), (1024, 10_000)]);
}
