//! Views of memory as rows.

use std::ops::Range;

/// The `index`th run of `len` positions.
#[inline]
pub(crate) fn nth(index: usize, len: usize) -> Range<usize> {
    index * len..(index + 1) * len
}

/// A matrix whose rows lie `stride` values apart.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    values: &'a [f32],
    pub(super) count: usize,
    pub(super) width: usize,
    stride: usize,
}

impl<'a> Rows<'a> {
    /// Rows that lie end to end.
    pub fn new(values: &'a [f32], width: usize) -> Rows<'a> {
        Rows { values, count: values.len() / width, width, stride: width }
    }

    pub fn count(self) -> usize {
        self.count
    }

    #[inline]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..self.width]
    }

    pub fn rows(self, rows: Range<usize>) -> Rows<'a> {
        assert!(rows.end <= self.count, "the rows are within the matrix");
        Rows { values: &self.values[rows.start * self.stride..], count: rows.len(), ..self }
    }

    pub fn columns(self, columns: Range<usize>) -> Rows<'a> {
        assert!(columns.end <= self.width, "the columns are within the matrix");
        Rows { values: &self.values[columns.start..], width: columns.len(), ..self }
    }
}

/// [`Rows`] that can be written.
pub(crate) struct RowsMut<'a> {
    pub(super) values: &'a mut [f32],
    pub(super) count: usize,
    pub(super) width: usize,
    pub(super) stride: usize,
}

impl<'a> RowsMut<'a> {
    /// Rows that lie end to end.
    pub fn new(values: &'a mut [f32], width: usize) -> RowsMut<'a> {
        RowsMut { count: values.len() / width, values, width, stride: width }
    }

    /// A block of the matrix.
    pub fn part(&mut self, rows: Range<usize>, columns: Range<usize>) -> RowsMut<'_> {
        assert!(rows.end <= self.count && columns.end <= self.width, "the block is within it");
        let values = &mut self.values[rows.start * self.stride + columns.start..];
        RowsMut { values, count: rows.len(), width: columns.len(), stride: self.stride }
    }
}
