//! Memory for weights and activations.

use memmap2::MmapMut;

const LINE_BYTES: usize = 64;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Memory that starts on a cache line, so that no vector load straddles two, and only grows.
pub(crate) struct Buffer {
    storage: Storage,
    start: usize,
    len: usize,
}

enum Storage {
    Heap(Vec<f32>),
    Mapped(MmapMut),
}

impl Default for Buffer {
    fn default() -> Buffer {
        Buffer { storage: Storage::Heap(Vec::new()), start: 0, len: 0 }
    }
}

impl Buffer {
    /// Makes the length `len`. What the buffer then holds is left over from earlier use.
    pub fn resize(&mut self, len: usize) -> &mut [f32] {
        if self.start + len > self.all().len() {
            *self = Buffer::on_huge_pages(len).unwrap_or_else(|| Buffer::on_heap(len));
        }
        self.len = len;
        self.values_mut()
    }

    pub fn values(&self) -> &[f32] {
        &self.all()[self.start..][..self.len]
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        let all = match &mut self.storage {
            Storage::Heap(values) => values.as_mut_slice(),
            Storage::Mapped(bytes) => bytemuck::cast_slice_mut(bytes),
        };
        &mut all[self.start..][..self.len]
    }

    fn all(&self) -> &[f32] {
        match &self.storage {
            Storage::Heap(values) => values,
            Storage::Mapped(bytes) => bytemuck::cast_slice(bytes),
        }
    }

    fn on_heap(len: usize) -> Buffer {
        let values = vec![0.0; len + LINE_BYTES / size_of::<f32>()];
        let start = gap(values.as_ptr().addr(), LINE_BYTES) / size_of::<f32>();
        Buffer { storage: Storage::Heap(values), start, len }
    }

    /// A batch touches more ordinary pages than the CPU keeps addresses for, and huge ones save
    /// about 4% of a run. Only those that would be two thirds full are asked for.
    fn on_huge_pages(len: usize) -> Option<Buffer> {
        let bytes = len * size_of::<f32>();
        let huge_bytes = (bytes + HUGE_PAGE_BYTES / 3) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
        if huge_bytes == 0 || !cfg!(target_os = "linux") {
            return None;
        }
        let map =
            MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE_BYTES) + HUGE_PAGE_BYTES).ok()?;
        let offset = gap(map.as_ptr().addr(), HUGE_PAGE_BYTES);
        #[cfg(target_os = "linux")]
        map.advise_range(memmap2::Advice::HugePage, offset, huge_bytes).ok()?;
        Some(Buffer { storage: Storage::Mapped(map), start: offset / size_of::<f32>(), len })
    }
}

/// The bytes from `address` to the next multiple of `alignment`.
fn gap(address: usize, alignment: usize) -> usize {
    address.next_multiple_of(alignment) - address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_of_any_size_is_aligned_and_holds_what_is_written() {
        let mut buffer = Buffer::default();
        for len in [1, 17, 5, 300_000, 1 << 19, 2_000_001, 3] {
            buffer.resize(len)[len - 1] = len as f32;
            assert_eq!(buffer.values().as_ptr().addr() % LINE_BYTES, 0);
            assert_eq!((buffer.values().len(), buffer.values()[len - 1]), (len, len as f32));
        }
    }
}
