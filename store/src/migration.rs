//! The version of the stored formats, and how a file of an older version is brought up to date.
//!
//! Files are never rewritten: a payload is upgraded each time that it is read. To change a format,
//! add a step to [`MIGRATIONS`], which raises [`FORMAT`]. `tests/stored` has runs that must still open.

use crate::file_kind::FileKind;

/// Turns the unpacked payload of one format into that of the next, or says what is wrong with it.
type Migration = fn(FileKind, Vec<u8>) -> Result<Vec<u8>, String>;

/// The first step leads from format 1 to format 2, and so on.
const MIGRATIONS: &[Migration] = &[];

/// The version in which every file of a run is written.
pub const FORMAT: u32 = 1 + MIGRATIONS.len() as u32;

/// Converts a payload from `format`, which must not be newer than [`FORMAT`], to the current one.
pub(crate) fn upgrade(kind: FileKind, format: u32, payload: Vec<u8>) -> Result<Vec<u8>, String> {
    apply(MIGRATIONS, kind, format, payload)
}

fn apply(
    steps: &[Migration],
    kind: FileKind,
    format: u32,
    payload: Vec<u8>,
) -> Result<Vec<u8>, String> {
    let steps_taken = format.checked_sub(1).ok_or("there is no format 0")?;
    steps.iter().skip(steps_taken as usize).try_fold(payload, |payload, step| step(kind, payload))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payload_takes_every_step_after_its_own_format_in_order() {
        let steps: [Migration; 2] = [
            |_, payload| Ok([&payload[..], b"2"].concat()),
            |kind, payload| match kind {
                FileKind::Shard => Ok([&payload[..], b"3"].concat()),
                _ => Err("it cannot be read".to_owned()),
            },
        ];
        let upgraded = |format| apply(&steps, FileKind::Shard, format, Vec::new());
        assert_eq!([1, 2, 3].map(|format| upgraded(format).unwrap()), [&b"23"[..], b"3", b""]);
        assert!(upgraded(0).is_err() && apply(&steps, FileKind::Net, 1, Vec::new()).is_err());
    }
}
