//! Compressed files: a bound on what they unpack to, and a guard around their decoders.

mod ods;

use std::borrow::Cow;

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use crate::base::error::{Error, Result};
use crate::io::source::{caught, limits};

/// How tightly a file is packed matters only once it has unpacked to this much.
const SMALL_BYTES: u64 = 64 << 20;
const CHUNK_BYTES: usize = 64 << 10;

/// How much more one file may unpack to.
pub(super) struct UnpackBudget<'a> {
    name: &'a str,
    left_bytes: u64,
}

impl<'a> UnpackBudget<'a> {
    pub fn new(name: &'a str) -> UnpackBudget<'a> {
        UnpackBudget { name, left_bytes: limits::UNPACKED.most }
    }

    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        let refusal = || limits::UNPACKED.refusal(format!("{} unpacks to more", self.name));
        self.left_bytes = self.left_bytes.checked_sub(bytes).ok_or_else(refusal)?;
        Ok(())
    }

    /// Spends what `decoder` unpacks to, and keeps none of it. `packed` says how much it has read.
    fn measure<D: Read>(&mut self, mut decoder: D, packed: impl Fn(&D) -> u64) -> Result<u64> {
        let (mut chunk, mut total) = (vec![0; CHUNK_BYTES], 0);
        loop {
            let count = decoder.read(&mut chunk).map_err(|error| damaged(self.name, error))? as u64;
            if count == 0 {
                return Ok(total);
            }
            self.spend(count)?;
            total += count;
            if total > SMALL_BYTES {
                let ratio = total / packed(&decoder).max(1);
                limits::PACKING.check(ratio, format_args!("{} unpacks to more", self.name))?;
            }
        }
    }
}

/// What is inside `bytes` if they are gzip; else `bytes`.
pub(super) fn gunzip<'a>(bytes: &'a [u8], mut budget: UnpackBudget<'_>) -> Result<Cow<'a, [u8]>> {
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(Cow::Borrowed(bytes));
    }
    // Measured first, a file that is refused costs no memory.
    let decoder = || flate2::bufread::MultiGzDecoder::new(bytes);
    let size =
        budget.measure(decoder(), |decoder| (bytes.len() - decoder.get_ref().len()) as u64)?;
    let mut unpacked = Vec::new();
    let read = unpacked.try_reserve_exact(size as usize).map_err(io::Error::from);
    read.and_then(|()| decoder().read_to_end(&mut unpacked)).map_err(|error| {
        Error::input(format!("cannot unpack {}: {error}", budget.name))
            .with_help(limits::UNPACKED.cure)
    })?;
    Ok(Cow::Owned(unpacked))
}

/// Fails if a zip archive is damaged or unpacks to too much. The sizes that it states may be false.
pub(super) fn check_zip(bytes: &[u8], mut budget: UnpackBudget<'_>) -> Result<()> {
    let name = budget.name;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(name, e))?;
    let stated = archive.decompressed_size().unwrap_or(0);
    limits::UNPACKED.check(stated, format_args!("{name} unpacks to more"))?;
    (0..archive.len()).try_for_each(|index| {
        let member = archive.by_index(index).map_err(|e| damaged(name, e))?;
        let packed = member.compressed_size();
        budget.measure(member, |_| packed).map(drop)
    })?;
    ods::check_repeats(name, &mut archive)
}

pub(super) fn damaged(name: &str, cause: impl Display) -> Error {
    Error::input(format!("cannot read {name}: {cause}"))
        .with_help("the file may be damaged or cut short; save or fetch it again")
}

/// Runs a decoder that panics on some damaged files, and gives an error in place of the panic.
pub(super) fn guarded<T>(name: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    caught(decode).unwrap_or_else(|| Err(damaged(name, "its contents are malformed")))
}

#[cfg(test)]
mod tests {
    use super::super::samples::{gzip, zip};
    use super::*;

    #[test]
    fn a_file_may_unpack_to_its_budget_and_no_further() {
        let zeros = "0".repeat(1000);
        for (left_bytes, fits) in [(1000, true), (999, false)] {
            let budget = || UnpackBudget { name: "big", left_bytes };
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
