//! The real binary, run in a directory of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a briefly trained run of the variant in `run`.
    pub fn trained(variant: &str) -> Self {
        let sandbox = Self::new();
        sandbox.ok(&format!(
            "train {variant} --games 20 --out run --threads 1 --seed 1 --config quick"
        ));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are split at spaces; `_` inside one stands for a space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agoge"));
        command
            .current_dir(self.0.path())
            .args(arguments.split(' ').map(|word| word.replace('_', " ")));
        command
    }

    pub fn ok(&self, arguments: &str) -> String {
        stdout_of(self.command(arguments).output().unwrap())
    }

    /// With `text` on standard input.
    pub fn typed(&self, arguments: &str, text: &str) -> String {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        stdout_of(command.write_stdin(text).output().unwrap())
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(arguments)).unwrap()
    }

    /// Asserts exit status 2, a message that holds `cause`, and that no file has changed.
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let before = self.files();
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
        assert!(message.contains(cause), "{arguments}: {message}");
        assert!(output.stdout.is_empty() && before == self.files(), "{arguments} left traces");
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn collect(path: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            files.insert(path.to_owned(), fs::read(path).unwrap_or_default());
            for entry in fs::read_dir(path).into_iter().flatten() {
                collect(&entry.unwrap().path(), files);
            }
        }
        let mut files = BTreeMap::new();
        collect(self.0.path(), &mut files);
        files
    }

    /// The finished files of a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.'));
        paths.sort();
        paths
    }
}

fn stdout_of(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
