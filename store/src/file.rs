//! The frame round every binary file of a run, and writing files whole or not at all.
//! `docs/runs.md` gives the layout.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::file_kind::FileKind;
use crate::source::Source;
use crate::{FORMAT, RunError, migration};

const HEADER_BYTES: usize = 32;
/// The limit on a file's size, compressed or not. No sound file of a run comes near it.
const MAX_BYTES: usize = 2 << 30;
/// The start of the name of a file that is still being written.
pub(crate) const TEMPORARY_PREFIX: &str = ".partial-";

/// Makes `path` appear with all of `bytes` or not at all, even if the machine goes down.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), RunError> {
    let folder =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        let mut partial = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            // tempfile's own way of creating a file would let only its owner read it.
            .make_in(folder, |path| File::create_new(path))?;
        partial.as_file_mut().write_all(bytes)?;
        partial.as_file().sync_all()?;
        partial.persist(path)?;
        File::open(folder)?.sync_all()
    };
    write().map_err(RunError::io(path))
}

/// The name under which the `nth` damaged file at `path` is kept.
pub(crate) fn aside(path: &Path, nth: u32) -> PathBuf {
    PathBuf::from([path.as_os_str(), format!(".damaged-{nth}").as_ref()].join("".as_ref()))
}

/// Renames a damaged file so that it is kept, but no longer read. Gives its new name.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf, RunError> {
    let aside = (1..).map(|nth| aside(path, nth)).find(|aside| !aside.exists()).unwrap_or_default();
    fs::rename(path, &aside).map_err(RunError::io(path))?;
    Ok(aside)
}

/// Writes `value` atomically, behind a header with its kind, its format, the hash of its `rules_hash`
/// and a checksum.
pub(crate) fn write(
    path: &Path,
    kind: FileKind,
    rules_hash: u64,
    value: &impl Serialize,
) -> Result<(), RunError> {
    let encoded = bincode::serde::encode_to_vec(value, bincode::config::standard());
    let mut payload = encoded.map_err(std::io::Error::other).map_err(RunError::io(path))?;
    if kind.is_compressed() {
        payload = zstd::bulk::compress(&payload, 1).map_err(RunError::io(path))?;
    }
    let mut bytes = Vec::with_capacity(HEADER_BYTES + payload.len());
    bytes.extend(kind.magic());
    bytes.extend(FORMAT.to_le_bytes());
    bytes.extend(rules_hash.to_le_bytes());
    bytes.extend((payload.len() as u64).to_le_bytes());
    bytes.extend(checksum(&bytes, &payload).to_le_bytes());
    bytes.extend(payload);
    write_atomically(path, &bytes)
}

/// Gives a file that never changes a second name, unless that name is taken.
pub(crate) fn link(original: &Path, path: &Path) -> Result<(), RunError> {
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(RunError::io(path))?;
    if path.exists() || fs::hard_link(original, path).is_ok() {
        return Ok(());
    }
    // Some file systems, such as exFAT, have no links.
    write_atomically(path, &fs::read(original).map_err(RunError::io(original))?)
}

fn checksum(header: &[u8], payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(payload);
    hasher.finalize()
}

/// The format and the payload of a file that [`write()`] made, checked against its checksum, its `kind`
/// and its `rules_hash`.
pub(crate) fn open(
    source: Source,
    path: &Path,
    kind: FileKind,
    rules_hash: u64,
) -> Result<(u32, Vec<u8>), RunError> {
    let damaged = |cause: &str| RunError::damaged(path, cause);
    let (mut file, length) = source.open(path).map_err(RunError::io(path))?;
    let mut header = [0; HEADER_BYTES];
    if length < HEADER_BYTES as u64 {
        return Err(damaged("it is cut short"));
    }
    file.read_exact(&mut header).map_err(RunError::io(path))?;
    let number = |at: usize, size: usize| {
        header[at..at + size].iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    if !header.starts_with(kind.magic()) {
        return Err(damaged("it does not begin as a file of its kind does"));
    } else if number(20, 8) != length - HEADER_BYTES as u64 {
        return Err(damaged("it is not as long as it says"));
    } else if length > MAX_BYTES as u64 {
        return Err(damaged("it is too large to be a file of Agoge's"));
    }
    let mut payload = Vec::new();
    file.read_to_end(&mut payload).map_err(RunError::io(path))?;
    // The checksum comes first, or a flipped bit could pass for a newer format.
    if number(28, 4) != u64::from(checksum(&header[..28], &payload)) {
        return Err(damaged("its checksum is wrong"));
    } else if number(8, 4) > u64::from(FORMAT) {
        return Err(RunError::newer(path, number(8, 4) as u32));
    } else if number(12, 8) != rules_hash {
        return Err(damaged("it was made under other rules"));
    }
    Ok((number(8, 4) as u32, payload))
}

/// Reads a file that [`open`] accepts, and migrates it to the current format.
pub(crate) fn read<T: DeserializeOwned>(
    source: Source,
    path: &Path,
    kind: FileKind,
    rules_hash: u64,
) -> Result<T, RunError> {
    let (format, mut payload) = open(source, path, kind, rules_hash)?;
    if kind.is_compressed() {
        let mut unpacked = Vec::new();
        zstd::Decoder::new(&payload[..])
            .and_then(|decoder| decoder.take(MAX_BYTES as u64).read_to_end(&mut unpacked))
            .map_err(|error| RunError::damaged(path, error))?;
        payload = unpacked;
    }
    let payload = migration::upgrade(kind, format, payload)
        .map_err(|cause| RunError::damaged(path, cause))?;
    let config = bincode::config::standard().with_limit::<MAX_BYTES>();

    let decoded = bincode::serde::decode_from_slice(&payload, config);
    decoded.map(|(value, _)| value).map_err(|error| RunError::damaged(path, error))
}
