//! Compressed files: a bound on what they unpack to, and a guard around their decoders.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::error::{Error, Result};

/// The most that a compressed file may unpack to.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;

/// How much more one file may unpack to.
pub(super) struct Budget<'a> {
    name: &'a str,
    left_bytes: u64,
}

impl<'a> Budget<'a> {
    pub fn new(name: &'a str) -> Budget<'a> {
        Budget { name, left_bytes: MAX_UNPACKED_BYTES }
    }

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        self.left_bytes = self.left_bytes.checked_sub(bytes).ok_or_else(|| {
            let limit = MAX_UNPACKED_BYTES >> 30;
            Error::input(format!("{} unpacks to more than the limit of {limit} GiB", self.name))
                .with_help("split it, or keep a sample of its rows")
        })?;
        Ok(())
    }

    fn copy(&mut self, reader: impl Read, writer: &mut impl io::Write) -> Result<()> {
        let copied = io::copy(&mut reader.take(self.left_bytes + 1), writer);
        self.spend(copied.map_err(|error| damaged(self.name, error))?)
    }
}

/// What is inside `bytes` if they are gzip; else `bytes`.
pub(super) fn gunzip<'a>(bytes: &'a [u8], mut budget: Budget<'_>) -> Result<Cow<'a, [u8]>> {
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(Cow::Borrowed(bytes));
    }
    let mut unpacked = Vec::new();
    budget.copy(flate2::bufread::MultiGzDecoder::new(bytes), &mut unpacked)?;
    Ok(Cow::Owned(unpacked))
}

/// Fails if a zip archive is damaged or unpacks to too much. The sizes that it states may be false.
pub(super) fn check_zip(bytes: &[u8], mut budget: Budget<'_>) -> Result<()> {
    let name = budget.name;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(name, e))?;
    (0..archive.len()).try_for_each(|index| {
        budget.copy(archive.by_index(index).map_err(|e| damaged(name, e))?, &mut io::sink())
    })
}

pub(super) fn damaged(name: &str, cause: impl Display) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
        .with_help("the file may be damaged or cut short; save or fetch it again")
}

/// Runs a decoder that panics on some damaged files, and gives an error in place of the panic.
pub(super) fn guarded<T>(name: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                report(info);
            }
        }));
    });
    IS_GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(damaged(name, "its contents are malformed")))
}

#[cfg(test)]
mod tests {
    use super::super::samples::{gzip, zip};
    use super::*;

    #[test]
    fn a_file_may_unpack_to_its_budget_and_no_further() {
        let zeros = "0".repeat(1000);
        for (left_bytes, fits) in [(1000, true), (999, false)] {
            let budget = || Budget { name: "big", left_bytes };
            let archive = zip(&[("a", &zeros[..500]), ("b", &zeros[500..])]);
            let outcomes = [
                gunzip(&gzip(zeros.as_bytes()), budget()).map(drop),
                check_zip(&archive, budget()),
            ];
            for outcome in outcomes {
                let refusal =
                    outcome.err().map(|error| error.message().contains("more than the limit"));
                assert_eq!(refusal, (!fits).then_some(true));
            }
        }
    }
}
